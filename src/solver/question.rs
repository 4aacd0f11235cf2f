//! The four questions under one name, so that one runner serves them all.

use super::Solver;
use crate::format::Case;
use crate::model::{Count, Lengths, Longest, Outcome, Path, Reason, Verdict};

/// What is asked of each case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// As [`Solver::solve`].
    Solve,
    /// As [`Solver::longest`].
    Longest,
    /// As [`Solver::lengths`].
    Lengths,
    /// As [`Solver::count`].
    Count(CountOf),
}

/// Which paths are counted, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CountOf {
    /// All, whatever length the rule has.
    AllLengths,
    /// Those of the rule's length, or all if it has none.
    #[default]
    OwnLength,
    /// As [`Solver::count_by_length`].
    ByLength,
    /// As [`Solver::count_at_most`].
    AtMost(u64),
    /// As [`Solver::estimate`].
    Estimate {
        /// The seed of its random choices.
        seed: u64,
    },
}

impl Question {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Question::Solve => "solve",
            Question::Longest => "longest",
            Question::Lengths => "lengths",
            Question::Count(_) => "count",
        }
    }

    /// The length that the question is about, if it is about one.
    pub(crate) fn length(self, case: &Case) -> Option<u64> {
        match self {
            Question::Longest
            | Question::Lengths
            | Question::Count(CountOf::AllLengths | CountOf::ByLength) => None,
            Question::Solve | Question::Count(_) => case.rule.length(),
        }
    }

    /// Has `solver` answer this question about a case.
    #[inline(always)]
    pub fn ask(self, solver: &mut Solver, Case { board, rule, .. }: &Case) -> Answer {
        match self {
            Question::Solve => Answer::Solve(solver.solve(board, rule)),
            Question::Longest => Answer::Longest(solver.longest(board, rule)),
            Question::Lengths => Answer::Lengths(solver.lengths(board, rule)),
            Question::Count(of) => Answer::Count(match of {
                CountOf::AllLengths => solver.count(board, &rule.clone().with_length(None)),
                CountOf::OwnLength => solver.count(board, rule),
                CountOf::ByLength => solver.count_by_length(board, rule),
                CountOf::AtMost(most) => solver.count_at_most(board, rule, most),
                CountOf::Estimate { seed } => solver.estimate(board, rule, seed),
            }),
        }
    }
}

/// The answer to the [`Question`] of the same name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// Whether there is a path.
    Solve(Outcome),
    /// The longest path.
    Longest(Longest),
    /// Every feasible length.
    Lengths(Lengths),
    /// The number of paths.
    Count(Count),
}

impl Answer {
    /// Yes if there is a path and the answer is complete, and unknown if it is not complete.
    #[inline]
    pub fn verdict(&self) -> Verdict {
        match self {
            Answer::Solve(outcome) => outcome.verdict(),
            Answer::Longest(longest) => longest.verdict(),
            Answer::Lengths(lengths) => lengths.verdict(),
            Answer::Count(count) => count.verdict(),
        }
    }

    /// What settled the case, or the limit that left it open.
    #[inline]
    pub fn reason(&self) -> Reason {
        match *self {
            Answer::Solve(Outcome { reason, .. })
            | Answer::Longest(Longest { reason, .. })
            | Answer::Lengths(Lengths { reason, .. })
            | Answer::Count(Count { reason, .. }) => reason,
        }
    }

    /// The path, if the question asks for one and one was found.
    #[inline]
    pub fn path(&self) -> Option<&Path> {
        match self {
            Answer::Solve(Outcome { path, .. }) | Answer::Longest(Longest { path, .. }) => path.as_ref(),
            Answer::Lengths(_) | Answer::Count(_) => None,
        }
    }
}
