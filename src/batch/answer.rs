//! A case with its answer.

use super::Numbered;
use crate::engine::Stats;
use crate::solver::{Answer, Question};

/// Everything that a result says of one case.
pub struct Answered<'a> {
    pub item: &'a Numbered,
    pub question: Question,
    pub answer: &'a Answer,
    pub stats: &'a Stats,
    /// 0 when nobody asked for times.
    pub nanos: u64,
}
