//! The first stages of `auto`, for boards of up to 64 cells: the root, then a brief search.

use super::{Engines, Solver};
use crate::budget::{Meter, Stop};
use crate::engine::quick::{self, Settled};
use crate::engine::search::Query;
use crate::engine::{Technique, Techniques};
use crate::model::{Board, Outcome, Reason, Rule};

/// About what the next stage costs to set up, in nodes.
const BRIEF_NODES: u64 = 120;
/// On a board this small, this many nodes of the barest search nearly always do.
const TINY_CELLS: usize = 40;
const TINY_NODES: u64 = 120;

impl Solver {
    /// Settles a whole case at the root, if it can be. Most cases end here, in less time than
    /// starting the meter would take.
    #[inline(always)]
    pub(super) fn solve_at_root(&mut self, board: &Board, rule: &Rule) -> Option<Settled> {
        if self.config.techniques().is_some() {
            return None;
        }
        let settled = self.engines.settle_at_root(board, rule)?;
        let nodes = 1 + u64::from(settled.length) + u64::from(settled.splits);
        if self.meter.limits.nodes.is_some_and(|limit| nodes > limit) {
            return None;
        }
        self.engines.stats.reset_to_root(nodes, technique_behind(settled.reason));
        Some(settled)
    }
}

#[inline(always)]
fn technique_behind(reason: Reason) -> Option<Technique> {
    match reason {
        Reason::Parity => Some(Technique::Parity),
        Reason::Cells => Some(Technique::Cells),
        Reason::Distance => Some(Technique::Distance),
        Reason::Reach => Some(Technique::Reach),
        Reason::Color => Some(Technique::Color),
        _ => None,
    }
}

impl Engines {
    #[inline(always)]
    fn settle_at_root(&mut self, board: &Board, rule: &Rule) -> Option<Settled> {
        match rule.length() {
            _ if board.cells() > 64 || rule.revisit_start() => None,
            Some(length) if rule.is_unit() => quick::settle_length(board, length),
            None if super::misfit(board, rule).is_none() => self.walker.settle(board, rule.strides()),
            _ => None,
        }
    }

    /// Settles an easy small case. `None` if it is large, or needs more.
    #[inline]
    pub(super) fn search_briefly(
        &mut self,
        board: &Board,
        rule: &Rule,
        meter: &mut Meter,
    ) -> Result<Option<Outcome>, Stop> {
        if board.cells() > 64 {
            return Ok(None);
        }
        if board.cells() <= TINY_CELLS
            && rule.is_unit()
            && let Some(outcome) = meter
                .turn(TINY_NODES, |meter| self.search(Query::new(board, rule, Techniques::BARE), meter))?
        {
            return Ok(Some(outcome));
        }
        let mut search = |board: &Board, rule: &Rule| {
            let query = Query {
                memo_entries: 2 * BRIEF_NODES as usize,
                ..Query::new(board, rule, Techniques::LIGHT)
            };
            meter.turn(BRIEF_NODES, |meter| self.search(query, meter))
        };
        // Under strides 1,2 the long last move hems a path in most, so it is better made first.
        if rule.is_unit() || rule.revisit_start() {
            return search(board, rule);
        }
        Ok(search(&board.reversed(), &rule.reversed())?.map(Outcome::reversed))
    }
}
