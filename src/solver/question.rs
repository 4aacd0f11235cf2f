//! The four questions under one name, so that one runner serves them all.

use super::Solver;
use crate::format::Case;
use crate::model::{Count, Lengths, Longest, Outcome, Path, Reason, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Solve,
    Longest,
    Lengths,
    Count(CountOf),
}

/// Which paths are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountOf {
    /// All, whatever length the rule has.
    AllLengths,
    /// Those of the rule's length, or all if it has none.
    OwnLength,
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
            Question::Solve | Question::Count(CountOf::OwnLength) => case.rule.length(),
            Question::Longest | Question::Lengths | Question::Count(CountOf::AllLengths) => None,
        }
    }

    #[inline(always)]
    pub fn ask(self, solver: &mut Solver, Case { board, rule, .. }: &Case) -> Answer {
        match self {
            Question::Solve => Answer::Solve(solver.solve(board, rule)),
            Question::Longest => Answer::Longest(solver.longest(board, rule)),
            Question::Lengths => Answer::Lengths(solver.lengths(board, rule)),
            Question::Count(CountOf::OwnLength) => Answer::Count(solver.count(board, rule)),
            Question::Count(CountOf::AllLengths) => {
                Answer::Count(solver.count(board, &rule.clone().with_length(None)))
            }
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
