//! A case with its answer.

use crate::engine::Stats;
use crate::format::Case;
use crate::solver::{Answer, Question};

/// A case, with its number from 1 across the whole input.
pub struct Numbered {
    pub number: u64,
    pub case: Case,
}

/// Everything that a result says of one case.
pub struct Answered<'a> {
    pub item: &'a Numbered,
    pub question: Question,
    pub answer: &'a Answer,
    pub stats: &'a Stats,
    /// 0 when nobody asked for times.
    pub nanos: u64,
}
