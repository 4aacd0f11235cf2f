//! The first stage of `auto`, for boards of up to 64 cells: the root, then a brief search.

use super::Engines;
use crate::engine::quick;
use crate::engine::search::Query;
use crate::model::{Board, Meter, Outcome, Reason, Rule, Stop, Technique, Techniques};

/// `blocks` costs more than it saves in a brief search, and `distance` covers `manhattan`.
pub const LIGHT: Techniques = Techniques::FULL.without(Technique::Blocks).without(Technique::Manhattan);
/// About what the next stage costs to set up, in nodes.
const BRIEF_NODES: u64 = 300;

impl Engines {
    /// Settles an easy small case. `None` if it is large, or needs more.
    #[inline]
    pub(super) fn solve_briefly(
        &mut self,
        board: &Board,
        rule: &Rule,
        meter: &mut Meter,
    ) -> Result<Option<Outcome>, Stop> {
        if board.cells() > 64 {
            return Ok(None);
        }
        let at_root = match rule.length() {
            _ if rule.revisit_start() => None,
            Some(length) if rule.is_unit() => quick::settle_length(board, length),
            Some(_) => None,
            None => self.walker.settle(board, rule.strides()),
        };
        let Some(outcome) = at_root else { return self.search_briefly(board, rule, meter) };
        meter.spend(1 + outcome.path.as_ref().map_or(0, |path| path.len()))?;
        let technique = match outcome.reason {
            Reason::Parity => Technique::Parity,
            Reason::Cells => Technique::Cells,
            Reason::Distance => Technique::Distance,
            Reason::Reach => Technique::Reach,
            Reason::Color => Technique::Color,
            _ => return Ok(Some(outcome)),
        };
        self.stats.cut(technique);
        Ok(Some(outcome))
    }

    fn search_briefly(
        &mut self,
        board: &Board,
        rule: &Rule,
        meter: &mut Meter,
    ) -> Result<Option<Outcome>, Stop> {
        let query = Query { memo_entries: 2 * BRIEF_NODES as usize, ..Query::new(board, rule, LIGHT) };
        meter.turn(BRIEF_NODES, |meter| self.search(query, meter))
    }
}
