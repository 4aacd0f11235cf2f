//! A count as the sum over the parts, until one pass over the whole case promises less work.
//!
//! No estimate knows what bounds and small separators will spare the parts. So the first of them are
//! counted, and what they took says how much such a pass may take.

use num_bigint::BigUint;

use super::Solver;
use super::part::{Part, Repeats};
use super::queue::Queue;
use super::rival::Rival;
use super::schedule::{Task, unless_short_of_memory};
use crate::budget::{Meter, Stop};
use crate::engine::Goal;
use crate::engine::frontier::{Attempt, FreeCount};
use crate::engine::walks::Walks;
use crate::model::{Board, ByLength, Count, Problem, Reason, Rule};

/// The most parts to look ahead at: several times as many as a sweep of an open board is worth.
const LOOKAHEAD: usize = 256;
/// What the reduction of a part takes for each cell, in nodes.
const NODES_PER_CELL: usize = 4;
/// A pass that gave up is tried again with this many times the allowance.
const GROWTH: usize = 4;

/// What is wanted of a count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    All,
    /// Any number from this up will do, if there are that many.
    UpTo(u64),
    /// Of a rule with no length.
    ByLength,
    /// Only by the means that can also find the path at a rank.
    ForDraws,
}

impl Solver {
    pub(crate) fn count_paths(
        &mut self,
        board: &Board,
        rule: &Rule,
        counting: Counting,
    ) -> Result<Count, Stop> {
        let (counts, reason) = self.sum_parts(board, rule, counting)?;
        let count = Count::exact(counts.values().sum(), reason);
        Ok(Count { by_length: (counting == Counting::ByLength).then_some(counts), ..count })
    }

    /// Unless it is by length, all paths may stand under one.
    fn sum_parts(
        &mut self,
        board: &Board,
        rule: &Rule,
        counting: Counting,
    ) -> Result<(ByLength, Reason), Stop> {
        let (is_by_length, enough) = (
            counting == Counting::ByLength,
            if let Counting::UpTo(most) = counting { Some(most) } else { None },
        );
        let mut queue =
            Queue::new(self, board, rule, if is_by_length { Repeats::Sifted } else { Repeats::ByLength })?;
        let mut passes = self.techniques().is_none().then(|| Passes::new(board, rule, counting));
        let mut rival = (!is_by_length)
            .then(|| Rival::new(self, &queue, Goal::Count(queue.whole.problem.length()), enough));
        let (mut sum, mut last, mut done, mut spent) = (ByLength::new(), None, 0, 0.0);
        while enough.is_none_or(|enough| sum.values().sum::<BigUint>() < enough.into())
            && let Some(part) = queue.next(&mut self.meter)?
        {
            if let Some(rival) = &mut rival
                && let Some(standing) = rival.catch_up(self, &queue)?
            {
                return Ok(([(0, standing.count)].into(), Reason::Deduction));
            }
            let before = self.meter.activity.nodes;
            self.meter.spend(queue.toll())?;
            let mut task = Task::new(&part.problem, Goal::Count(part.problem.length()));
            (task.standing.enough, task.standing.by_length) = (enough, is_by_length.then(ByLength::new));
            self.schedule(&part, &mut task)?;
            last = task.standing.reason().map(|reason| part.reason(reason));
            if let Some(counts) = task.standing.by_length {
                let counts = self.count_each_length(&part, &task.standing.count, counts)?;
                let counts = counts.into_iter().map(|(own, count)| (part.length(own), count));
                for (length, count) in counts.filter(|(length, _)| length.is_multiple_of(part.multiple)) {
                    *sum.entry(length).or_default() += count;
                }
            } else {
                *sum.entry(0).or_default() += task.standing.count;
            }

            let Some(passes) = passes.as_mut().filter(|passes| passes.may_apply()) else { continue };
            done += 1;
            spent += (self.meter.activity.nodes - before) as f64
                + (NODES_PER_CELL * part.problem.board.cells()) as f64;
            let ahead = queue.look_ahead(LOOKAHEAD, &mut self.meter)?;
            // With no end in sight, the more there have been, the more are likely to come.
            let left = if ahead < LOOKAHEAD { ahead } else { ahead + GROWTH * done };
            let allowance = left as f64 * spent / done as f64;
            if let Some(counted) = passes.attempt(&queue.whole.problem, left, allowance, &mut self.meter)? {
                return Ok(counted);
            }
        }
        Ok((sum, queue.reason(last)))
    }

    /// Completes `counts` to the part's `total`, where the engine that found that could not tell the lengths apart.
    fn count_each_length(
        &mut self,
        part: &Part,
        total: &BigUint,
        mut counts: ByLength,
    ) -> Result<ByLength, Stop> {
        let (mut left, mut length, mut one) = (total - counts.values().sum::<BigUint>(), 0, part.clone());
        while let Some(ladder) = part.problem.ladder().filter(|_| left != BigUint::ZERO) {
            length = ladder.above(length);
            assert!(length <= part.problem.free_cells(), "each path has a length");
            one.problem.rule = part.problem.rule.clone().with_length(Some(length as u64));
            let count = self.settle(&one, Goal::Count(Some(length)))?.count;
            left -= &count;
            counts.extend((count != BigUint::ZERO).then_some((length, count)));
        }
        Ok(counts)
    }
}

/// The ways to count for all ends at once.
struct Passes<'a> {
    sweep: Option<FreeCount<'a>>,
    /// The allowance that was too little for it.
    tried: f64,
    /// With the nodes that they promise to take. They are set up at the first attempt, if they may apply.
    walks: Option<(Walks, f64)>,
    may_walk: bool,
}

impl<'a> Passes<'a> {
    fn new(board: &'a Board, rule: &'a Rule, counting: Counting) -> Passes<'a> {
        let mut sweep = FreeCount::of(board, rule);
        sweep.iter_mut().for_each(|sweep| sweep.is_by_length = counting == Counting::ByLength);
        Passes {
            sweep,
            tried: 0.0,
            walks: None,
            may_walk: counting != Counting::ForDraws && !board.has_fixed_ends(),
        }
    }

    fn may_apply(&self) -> bool {
        self.sweep.is_some() || self.walks.is_some() || self.may_walk
    }

    /// The counts, if they take less than the `allowance` of the parts that are `left`.
    fn attempt(
        &mut self,
        whole: &Problem,
        left: usize,
        allowance: f64,
        meter: &mut Meter,
    ) -> Result<Option<(ByLength, Reason)>, Stop> {
        if left > 0
            && std::mem::take(&mut self.may_walk)
            && let Some(mut walks) = unless_short_of_memory(Walks::of(whole, meter), None)?
        {
            let work = walks.work(meter)?;
            self.walks = Some((walks, work));
        }
        let for_sweep = self.walks.as_ref().map_or(allowance, |(_, work)| work.min(allowance));
        if let Some(sweep) = &self.sweep
            && left >= sweep.least_candidates()
            && for_sweep >= GROWTH as f64 * self.tried
        {
            match unless_short_of_memory(sweep.attempt(for_sweep, meter), Attempt::TooLarge)? {
                Attempt::Counted(counts) => return Ok(Some((counts, Reason::Frontier))),
                Attempt::NotYet => self.tried = for_sweep,
                Attempt::TooLarge => self.sweep = None,
            }
        }
        let Some((walks, work)) = self.walks.as_mut().filter(|(_, work)| *work < allowance) else {
            return Ok(None);
        };
        *work = GROWTH as f64 * work.max(1.0);
        Ok(meter.turn(*work as u64, |meter| walks.count(meter))?.map(|counts| (counts, Reason::Exhausted)))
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
