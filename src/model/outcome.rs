//! The answers to the four questions, and what settled them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Path;
use crate::budget::Stop;

/// Whether a path exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// A path was found.
    Yes,
    /// It is proved that there is none.
    No,
    /// A limit was reached first.
    Unknown,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        ["yes", "no", "unknown"][self as usize]
    }

    /// The verdict with this name, in any letter case.
    pub(crate) fn named(name: &str) -> Option<Verdict> {
        [Verdict::Yes, Verdict::No, Verdict::Unknown]
            .into_iter()
            .find(|verdict| verdict.name().eq_ignore_ascii_case(name))
    }

    pub(super) fn new(found: bool, reason: Reason) -> Verdict {
        match (reason.is_limit(), found) {
            (true, _) => Verdict::Unknown,
            (false, true) => Verdict::Yes,
            (false, false) => Verdict::No,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What settled a case, or the limit that left it open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The search found a path.
    Path,
    /// A path was built without a search.
    Construction,
    /// The search tried every way on.
    Exhausted,
    /// The length has the wrong parity.
    Parity,
    /// The board has too few open cells.
    Cells,
    /// The length is below the Manhattan distance.
    Manhattan,
    /// No walk to the target is as short as the length.
    Distance,
    /// No walk reaches the target.
    Reach,
    /// Too few of the cells that the start reaches have one of the checkerboard's colors.
    Color,
    /// Too few cells of one color are left without the dead ends.
    Deadend,
    /// Too few cells of one color lie in the blocks between start and target.
    Blocks,
    /// The pattern does not fit the board, the endpoints or the length.
    Pattern,
    /// The length is above the matching bound. For the longest path, the path meets that bound.
    Matching,
    /// The frontier dynamic program found a path, or showed that there is none.
    Frontier,
    /// The relaxation found a path, or showed that there is none.
    Relaxation,
    /// The answer was in the cache.
    Cache,
    /// The node limit was reached.
    NodeLimit,
    /// The time limit was reached.
    TimeLimit,
    /// The memory limit was reached.
    MemoryLimit,
    /// The run was told to stop.
    Interrupted,
    /// Solving it panicked, and the run went on with the other cases.
    Panic,
    /// The case was split, as by its first move, and each part was settled.
    Split,
    /// The dynamic program over a tree of separators found a path, or showed that there is none.
    Separators,
    /// The cores lowered the bound below the length, or to that of the longest path, or found a path.
    Cores,
    /// A clue lies where no path can meet it.
    Clues,
    /// Deduction from the clues, with trial where that is not enough, found a path or showed that there is none.
    Deduction,
    /// The count was estimated from a random choice of its paths.
    Estimate,
    /// A limit was reached before the exact count, and the case is of a kind that cannot be estimated.
    NoEstimate,
}

impl Reason {
    pub(crate) fn is_limit(self) -> bool {
        matches!(
            self,
            Reason::NodeLimit
                | Reason::TimeLimit
                | Reason::MemoryLimit
                | Reason::Interrupted
                | Reason::Panic
                | Reason::NoEstimate
        )
    }
}

impl From<Stop> for Reason {
    fn from(stop: Stop) -> Reason {
        match stop {
            Stop::Turn | Stop::Nodes => Reason::NodeLimit,
            Stop::Time => Reason::TimeLimit,
            Stop::Memory | Stop::Crowded => Reason::MemoryLimit,
            Stop::Interrupted => Reason::Interrupted,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The answer of [`Solver::solve`](crate::Solver::solve).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// A path that obeys the rule, if one was found.
    pub path: Option<Path>,
    /// What settled the case, or the limit that did not let it be settled.
    pub reason: Reason,
}

impl Outcome {
    #[inline]
    pub(crate) fn found(path: Path, reason: Reason) -> Outcome {
        Outcome { path: Some(path), reason }
    }

    #[inline]
    pub(crate) fn without_path(reason: Reason) -> Outcome {
        Outcome { path: None, reason }
    }

    /// The outcome of the same case seen from its other end.
    pub(crate) fn reversed(self) -> Outcome {
        Outcome { path: self.path.map(|path| path.reversed()), ..self }
    }

    /// Whether a path exists.
    #[inline]
    pub fn verdict(&self) -> Verdict {
        Verdict::new(self.path.is_some(), self.reason)
    }
}

/// The answer of [`Solver::longest`](crate::Solver::longest).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Longest {
    /// The longest path found.
    pub path: Option<Path>,
    /// No path is longer than this. It is the path's length once that is proved the longest, and
    /// 0 once it is proved that there is no path.
    pub bound: usize,
    /// What settled the case, or the limit that did not let it be settled.
    pub reason: Reason,
}

impl Longest {
    /// [`Verdict::Yes`] if the path is proved the longest.
    pub fn verdict(&self) -> Verdict {
        Verdict::new(self.path.is_some(), self.reason)
    }
}

/// The answer of [`Solver::lengths`](crate::Solver::lengths).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lengths {
    /// Every feasible length, rising. `None` past a limit.
    pub lengths: Option<Vec<usize>>,
    /// What settled the case, or the limit that did not let it be settled.
    pub reason: Reason,
}

impl Lengths {
    /// [`Verdict::Yes`] if the list is complete and not empty.
    pub fn verdict(&self) -> Verdict {
        Verdict::new(self.lengths.as_ref().is_some_and(|lengths| !lengths.is_empty()), self.reason)
    }
}
