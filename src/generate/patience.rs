//! How long to look for a fill level among drawn boards, of which hardly any is one.

use super::{GenerateError, Generator, MOST_CELLS};
use crate::budget::Limits;
use crate::format::Case;
use crate::model::Verdict;

/// All the draws for one case share the node limit divided by this.
const NODE_DIVISOR: u64 = 100;

pub const ADVICE: &str = "few random boards have a path over every cell, so try smaller ones or a higher node \
    limit. Only with scattered walls, single steps and no revisit is a board built round its path";

/// What is left to spend on one case. To run out is an error, so no suite depends on the solver's speed.
pub struct Patience {
    questions: u64,
    nodes: u64,
}

impl Patience {
    pub fn new(cells: u64, limits: Limits) -> Patience {
        // Even with no search, to refute a board takes work that grows with about the square of its cells.
        let questions = (MOST_CELLS / cells / cells).max(20);
        Patience { questions, nodes: limits.nodes.unwrap_or(u64::MAX).div_ceil(NODE_DIVISOR) }
    }

    pub fn is_spent(&self) -> bool {
        self.questions == 0 || self.nodes == 0
    }
}

impl Generator {
    /// As `accepts`, but also false if that uses up the `patience`.
    pub(super) fn accepts_within(
        &mut self,
        patience: Option<&mut Patience>,
        case: &Case,
        wanted: Option<Verdict>,
    ) -> Result<bool, GenerateError> {
        let Some(patience) = patience else { return self.accepts(case, wanted) };
        let limits = self.solver.limits();
        self.solver.set_limits(Limits { nodes: Some(patience.nodes), ..limits });
        let is_accepted = self.accepts(case, wanted);
        self.solver.set_limits(limits);
        patience.questions -= 1;
        patience.nodes = patience.nodes.saturating_sub(self.solver.stats().nodes());
        is_accepted.or_else(|error| if patience.nodes == 0 { Ok(false) } else { Err(error) })
    }
}
