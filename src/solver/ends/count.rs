//! A count as the sum over the candidates, until one sweep of the whole case promises less work.
//!
//! No estimate knows what bounds and small separators will spare the candidates. So the first of
//! them are counted, and what they took says how much the sweep may take.

use num_bigint::BigUint;

use super::Candidates;
use super::questions::{plain_rule, reason_for_all};
use crate::budget::{Meter, Stop};
use crate::engine::frontier::{Attempt, FreeCount};
use crate::model::{Board, Reason, Rule};
use crate::solver::Solver;
use crate::solver::schedule::unless_short_of_memory;

/// The most candidates to look ahead at: several times as many as a sweep of an open board is worth.
const LOOKAHEAD: usize = 256;
/// What the reduction of a candidate takes for each cell, in nodes.
const NODES_PER_CELL: usize = 4;
/// A sweep that gave up is tried again with this many times the allowance.
const GROWTH: usize = 4;

impl Candidates {
    /// How many are left, up to `most`.
    fn look_ahead(&mut self, most: usize, meter: &mut Meter) -> Result<usize, Stop> {
        let mut ahead = std::mem::take(&mut self.ready);
        while ahead.len() < most
            && let Some(pick) = self.pick(meter)?
        {
            ahead.push_back(pick);
        }
        self.ready = ahead;
        Ok(self.ready.len())
    }
}

impl Solver {
    pub(in crate::solver) fn count_paths_by_ends(
        &mut self,
        board: &Board,
        rule: &Rule,
    ) -> Result<(BigUint, Reason), Stop> {
        if let Some(rule) = plain_rule(board, rule) {
            return self.count_paths(board, &rule);
        }
        let mut sweep = FreeCount::of(board, rule).filter(|_| self.techniques().is_none());
        let (mut candidates, mut count) = (self.candidates(board, rule)?, BigUint::ZERO);
        let (mut done, mut spent, mut tried) = (0, 0.0, 0.0);
        while let Some(candidate) = candidates.next(&mut self.meter)? {
            let before = self.meter.activity.nodes;
            self.meter.spend(1)?;
            count += self.count_paths(&candidate.board, &candidate.rule)?.0;
            let Some(whole) = &sweep else { continue };
            done += 1;
            spent += (self.meter.activity.nodes - before) as f64
                + (NODES_PER_CELL * candidate.board.cells()) as f64;
            let ahead = candidates.look_ahead(LOOKAHEAD, &mut self.meter)?;
            // With no end in sight, the more there have been, the more are likely to come.
            let left = if ahead < LOOKAHEAD { ahead } else { ahead + GROWTH * done };
            let allowance = left as f64 * spent / done as f64;
            if left >= whole.least_candidates() && allowance >= GROWTH as f64 * tried {
                match unless_short_of_memory(whole.attempt(allowance, &mut self.meter), Attempt::TooLarge)? {
                    Attempt::Counted(count) => return Ok((count, Reason::Frontier)),
                    Attempt::NotYet => tried = allowance,
                    Attempt::TooLarge => sweep = None,
                }
            }
        }
        Ok((count, reason_for_all(board, rule)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Limits;
    use crate::engine::Config;
    use crate::model::Cell;

    fn count(board: &Board, rule: &Rule, limits: Limits) -> (Option<BigUint>, Reason, u64) {
        let mut solver = Solver::new(Config::default(), limits);
        let counted = solver.count(board, rule);
        (counted.count, counted.reason, solver.stats().nodes())
    }

    #[test]
    fn both_ends_free_take_a_few_dozen_times_the_nodes_of_one_pair() {
        let (board, rule) =
            (Board::without_ends(10, 10, |_| true).unwrap(), Rule::default().with_all_cells());
        let pair = board.clone().with_ends(Some(Cell::new(0, 0)), Some(Cell::new(9, 0))).unwrap();
        let [(paths, _, nodes), (.., pair_nodes)] =
            [board, pair].map(|board| count(&board, &rule, Limits::default()));
        // OEIS A096969.
        assert_eq!(paths, Some(1_460_089_659_025_264u64.into()));
        assert!(nodes < 30 * pair_nodes, "{nodes} and {pair_nodes}");
    }

    #[test]
    fn the_candidates_go_on_where_the_sweep_does_not_fit() {
        let board =
            Board::without_ends(9, 9, |_| true).unwrap().with_ends(Some(Cell::new(0, 0)), None).unwrap();
        let (paths, reason, _) = count(&board, &Rule::default(), Limits::default());
        assert_eq!(reason, Reason::Frontier);
        let within = |memory| count(&board, &Rule::default(), Limits { memory, ..Limits::default() });
        let limits = std::iter::successors(Some(1 << 21), |memory| Some(memory * 3 / 4));
        let (same_paths, reason, _) =
            limits.map(within).find(|(_, reason, _)| *reason != Reason::Frontier).unwrap();
        assert_eq!((same_paths, reason), (paths, Reason::Split));
    }

    #[test]
    fn a_few_candidates_are_not_worth_a_sweep() {
        // The path must end in the pocket.
        let board: Board = "S...... ....... ....... ....... ....... XXXXXX. target=any".parse().unwrap();
        let (paths, reason, _) = count(&board, &Rule::default().with_all_cells(), Limits::default());
        let pair = board.with_ends(Some(Cell::new(0, 0)), Some(Cell::new(5, 6))).unwrap();
        assert_eq!((paths, reason), (count(&pair, &Rule::exact(35), Limits::default()).0, Reason::Split));
    }
}
