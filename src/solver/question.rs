//! The four questions under one name, so that one runner serves them all.

use super::Solver;
use crate::format::Case;
use crate::model::{Count, Lengths, Longest, Outcome, Path, Reason, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Solve,
    Longest,
    Lengths,
    /// Counts the paths of this length, or all. A length in the input is ignored.
    Count(Option<u64>),
}

impl Question {
    pub fn name(self) -> &'static str {
        match self {
            Question::Solve => "solve",
            Question::Longest => "longest",
            Question::Lengths => "lengths",
            Question::Count(_) => "count",
        }
    }

    /// The length that the question is about, if it is about one.
    pub fn length(self, case: &Case) -> Option<u64> {
        match self {
            Question::Solve => case.rule.length(),
            Question::Longest | Question::Lengths => None,
            Question::Count(length) => length,
        }
    }

    #[inline(always)]
    pub fn ask(self, solver: &mut Solver, Case { board, rule, .. }: &Case) -> Answer {
        match self {
            Question::Solve => Answer::Solve(solver.solve(board, rule)),
            Question::Longest => Answer::Longest(solver.longest(board, rule)),
            Question::Lengths => Answer::Lengths(solver.lengths(board, rule)),
            Question::Count(length) => Answer::Count(solver.count(board, &rule.clone().with_length(length))),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Answer {
    Solve(Outcome),
    Longest(Longest),
    Lengths(Lengths),
    Count(Count),
}

impl Answer {
    #[inline]
    pub fn verdict(&self) -> Verdict {
        match self {
            Answer::Solve(outcome) => outcome.verdict(),
            Answer::Longest(longest) => longest.verdict(),
            Answer::Lengths(lengths) => lengths.verdict(),
            Answer::Count(count) => count.verdict(),
        }
    }

    #[inline]
    pub fn reason(&self) -> Reason {
        match *self {
            Answer::Solve(Outcome { reason, .. })
            | Answer::Longest(Longest { reason, .. })
            | Answer::Lengths(Lengths { reason, .. })
            | Answer::Count(Count { reason, .. }) => reason,
        }
    }

    #[inline]
    pub fn path(&self) -> Option<&Path> {
        match self {
            Answer::Solve(Outcome { path, .. }) | Answer::Longest(Longest { path, .. }) => path.as_ref(),
            Answer::Lengths(_) | Answer::Count(_) => None,
        }
    }
}
