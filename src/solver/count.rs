//! A count as the sum over the parts, until one sweep of the whole case promises less work.
//!
//! No estimate knows what bounds and small separators will spare the parts. So the first of them are
//! counted, and what they took says how much the sweep may take.

use num_bigint::BigUint;

use super::Solver;
use super::part::Repeats;
use super::queue::Queue;
use super::rival::Rival;
use super::schedule::{Task, unless_short_of_memory};
use crate::budget::Stop;
use crate::engine::Goal;
use crate::engine::frontier::{Attempt, FreeCount};
use crate::model::{Board, Reason, Rule};

/// The most parts to look ahead at: several times as many as a sweep of an open board is worth.
const LOOKAHEAD: usize = 256;
/// What the reduction of a part takes for each cell, in nodes.
const NODES_PER_CELL: usize = 4;
/// A sweep that gave up is tried again with this many times the allowance.
const GROWTH: usize = 4;

impl Solver {
    /// The number of paths, or any number from `enough` up if there are that many.
    pub(crate) fn count_paths(
        &mut self,
        board: &Board,
        rule: &Rule,
        enough: Option<u64>,
    ) -> Result<(BigUint, Reason), Stop> {
        let mut sweep = FreeCount::of(board, rule).filter(|_| self.techniques().is_none());
        let (mut queue, mut count, mut last) =
            (Queue::new(self, board, rule, Repeats::ByLength)?, BigUint::ZERO, None);
        let mut rival = Rival::new(self, &queue, Goal::Count(queue.whole.problem.length()), enough);
        let (mut done, mut spent, mut tried) = (0, 0.0, 0.0);
        while enough.is_none_or(|enough| count < enough.into())
            && let Some(part) = queue.next(&mut self.meter)?
        {
            if let Some(standing) = rival.catch_up(self, &queue)? {
                return Ok((standing.count, Reason::Deduction));
            }
            let before = self.meter.activity.nodes;
            self.meter.spend(queue.toll())?;
            let mut task = Task::new(&part.problem, Goal::Count(part.problem.length()));
            task.standing.enough = enough;
            self.schedule(&part, &mut task)?;
            last = task.standing.reason().map(|reason| part.reason(reason));
            count += task.standing.count;

            let Some(whole) = &sweep else { continue };
            done += 1;
            spent += (self.meter.activity.nodes - before) as f64
                + (NODES_PER_CELL * part.problem.board.cells()) as f64;
            let ahead = queue.look_ahead(LOOKAHEAD, &mut self.meter)?;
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
        Ok((count, queue.reason(last)))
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
