//! What the parsers of one input share: their options, and what they hand on.

use std::collections::VecDeque;

use super::{Case, ReadOptions, Remark};

#[derive(Default)]
pub(super) struct Parsed {
    pub options: ReadOptions,
    pub cases: VecDeque<Case>,
    pub notices: Vec<Remark>,
    /// Whether the input has had a case so far.
    pub has_cases: bool,
    topics: Vec<&'static str>,
}

impl Parsed {
    pub fn new(options: ReadOptions) -> Parsed {
        Parsed { options, ..Parsed::default() }
    }

    pub fn push(&mut self, case: Case) {
        self.has_cases = true;
        self.cases.push_back(case);
    }

    /// Gives a notice, unless this input has had one on `topic`.
    pub fn notice(&mut self, topic: &'static str, remark: impl Into<Remark>) {
        if !self.topics.contains(&topic) {
            self.topics.push(topic);
            self.notices.push(remark.into());
        }
    }
}
