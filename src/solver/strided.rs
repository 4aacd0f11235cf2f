//! The portfolio for stride patterns: the relaxation and the search in turns, from both ends.
//!
//! A path read backward obeys the reversed pattern, and an obstacle near the target that takes the
//! forward search an age is met at once by the backward one.

use super::unit::{Reduced, survey};
use super::{Engines, Progress};
use crate::budget::{Meter, Stop};
use crate::engine::relax::{Relaxation, Relaxed};
use crate::engine::search::Query;
use crate::engine::{Technique, Techniques};
use crate::grid::chain::Chain;
use crate::model::{Board, Outcome, Reason, Rule};

/// The techniques whose cost for a node does not grow with the board.
const CONSTANT_TIME: Techniques = Techniques::TEXTBOOK.with(Technique::Distance).with(Technique::Order);
/// Boards up to this size are searched a few words at a time.
const BITBOARD_CELLS: usize = 256;

/// A case, as seen from one end.
struct Side {
    board: Board,
    rule: Rule,
    is_backward: bool,
    relaxation: Option<Relaxation>,
    /// The relaxation cannot settle the case.
    is_stuck: bool,
}

impl Side {
    fn relax(&mut self, nodes: u64, meter: &mut Meter) -> Result<Option<Outcome>, Stop> {
        let relaxation = match &mut self.relaxation {
            _ if self.is_stuck => return Ok(None),
            Some(relaxation) => relaxation,
            empty => empty.insert(Relaxation::new(&self.board, &self.rule, meter)?),
        };
        match meter.turn(nodes, |meter| relaxation.run(meter))? {
            Some(Relaxed::NoWalk) => return Ok(Some(Outcome::without_path(Reason::Relaxation))),
            Some(Relaxed::Path(path))
                if self.rule.length().is_none_or(|length| length == path.len() as u64) =>
            {
                return Ok(Some(Outcome::found(path, Reason::Relaxation)));
            }
            Some(_) => (self.is_stuck, self.relaxation) = (true, None),
            None => {}
        }
        Ok(None)
    }
}

impl Engines {
    pub(super) fn solve_strided(
        &mut self,
        board: &Board,
        rule: &Rule,
        meter: &mut Meter,
    ) -> Result<Outcome, Stop> {
        let side =
            |board, rule, is_backward| Side { board, rule, is_backward, relaxation: None, is_stuck: false };
        let mut sides = vec![side(board.clone(), rule.clone(), false)];
        // A free start would be a free target from the other end, which is another rule.
        if !rule.revisit_start() {
            sides.push(side(board.reversed(), rule.reversed(), true));
        }
        // On a small board the search is nearly always the faster, and the relaxation a safety net.
        let (mut nodes, search_share) =
            if board.cells() <= 64 { (256, 8) } else { (4 * board.cells() as u64, 1) };
        loop {
            for side in &mut sides {
                let outcome = match side.relax(nodes, meter)? {
                    None => self.search_in_turn(
                        Query::new(&side.board, &side.rule, Techniques::LIGHT),
                        nodes.saturating_mul(search_share),
                        meter,
                    )?,
                    outcome => outcome,
                };
                if let Some(outcome) = outcome {
                    return Ok(if side.is_backward { outcome.reversed() } else { outcome });
                }
            }
            nodes = nodes.saturating_mul(3);
        }
    }

    /// Searches for about as long as another engine takes over `nodes` states.
    pub(super) fn search_in_turn(
        &mut self,
        query: Query,
        nodes: u64,
        meter: &mut Meter,
    ) -> Result<Option<Outcome>, Stop> {
        let cells = query.board.cells();
        let mut search = |techniques, nodes: u64, meter: &mut Meter| {
            let query =
                Query { techniques, memo_entries: usize::try_from(nodes).unwrap_or(usize::MAX), ..query };
            meter.turn(nodes, |meter| self.search(query, meter))
        };
        if cells <= BITBOARD_CELLS {
            return search(query.techniques, nodes, meter);
        }
        if query.rule.length().is_some()
            && let Some(outcome) = search(CONSTANT_TIME, nodes, meter)?
        {
            return Ok(Some(outcome));
        }
        search(query.techniques, nodes / cells as u64, meter)
    }

    pub(super) fn longest_strided(
        &mut self,
        board: &Board,
        rule: &Rule,
        progress: &mut Progress,
        meter: &mut Meter,
    ) -> Result<Reason, Stop> {
        let first = match self.solve_auto(board, rule, meter)? {
            Outcome { path: None, reason } => return Ok(reason),
            Outcome { path, .. } => path,
        };
        progress.offer(first);
        // A path under a pattern is also one of single steps, so their bound holds for it.
        if !rule.revisit_start()
            && let Some((field, shortest)) = survey(board, meter)?
        {
            let chain = Chain::new(field, shortest, None, meter)?;
            progress.lower_bound(Reduced::new(chain, meter)?.bound.longest());
        }
        self.longest_by_search(board, rule, Techniques::LIGHT, progress, meter)
    }

    pub(super) fn lengths_strided(
        &mut self,
        board: &Board,
        rule: &Rule,
        meter: &mut Meter,
    ) -> Result<(Vec<usize>, Reason), Stop> {
        let mut progress = Progress::new(board, rule);
        let reason = self.longest_strided(board, rule, &mut progress, meter)?;
        Ok((progress.lengths(rule, |rule| self.solve_auto(board, rule, meter))?, reason))
    }
}
