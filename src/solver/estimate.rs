//! The exact count if it comes in time, and otherwise the mean of many thinned sweeps.

use std::time::Duration;

use fastrand::Rng;

use super::count::Counting;
use super::part::Repeats;
use super::queue::Queue;
use super::{Solver, prelude};
use crate::budget::{Meter, Stop};
use crate::engine::frontier::{FreeCount, Thinned, costs_of_count, log_sum};
use crate::engine::{Goal, Standing};
use crate::model::{Board, Count, Estimate, Reason, Rule};

/// The time that it takes if no limit says otherwise.
const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// A frontier of more corridors is all but never swept exactly.
const EXACT_SLOTS: usize = 23;
/// A run's beam is one part in this many of all before it. So whenever a limit comes, a few dozen runs
/// carry most of the weight, and each is nearly as wide as the budget allows.
const BEAM_PARTS: usize = 20;
const FIRST_BEAM: usize = 32;
/// A wider beam leaves the cache.
const WIDEST_BEAM: usize = 1 << 14;
/// If the mean rests on fewer runs' worth than this, their spread says too little about its error.
const LEAST_RUNS: f64 = 16.0;

impl Solver {
    /// As [`count`](Solver::count) if that comes in time, and otherwise an [`Estimate`]. It spends the limit
    /// on time or nodes, or 10 s if there is neither. With a limit on nodes alone, a seed fixes the answer.
    ///
    /// An estimate whose error cannot be trusted is not given. Where none can be made, the reason is
    /// [`Reason::NoEstimate`].
    ///
    /// ```
    /// use exactpath::{Board, Cell, Rule, Solver};
    ///
    /// let board = Board::new(3, 3, Cell::new(0, 0), Cell::new(2, 2), |_| true)?;
    /// let counted = Solver::default().estimate(&board, &Rule::default(), 0);
    /// assert_eq!((counted.count, counted.estimate), (Some(12u8.into()), None));
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn estimate(&mut self, board: &Board, rule: &Rule, seed: u64) -> Count {
        let given = self.meter.limits;
        let time = given.time.or(given.nodes.is_none().then_some(DEFAULT_TIME));
        let counted =
            self.measure(|solver| Budget { solver, time, limit: Stop::Time }.count(board, rule, seed));
        self.meter.limits.time = given.time;
        counted.unwrap_or_else(Count::none)
    }

    /// The sweeps whose counts add up to the case's. `None` if they cannot tell its paths, or are too wide.
    fn thinned_sweeps(&mut self, board: &Board, rule: &Rule) -> Result<Option<Vec<Thinned>>, Stop> {
        if let Some(whole) = FreeCount::of(board, rule) {
            return whole.thinned(&mut self.meter);
        } else if board.fixed_start().is_none() || board.fixed_target().is_none() && !rule.is_loop() {
            return Ok(None);
        }
        let (mut queue, mut sweeps) = (Queue::new(self, board, rule, Repeats::ByLength)?, Vec::new());
        while let Some(part) = queue.next(&mut self.meter)? {
            let (problem, length) = (&part.problem, part.problem.length());
            let mut standing = Standing::new(problem, Goal::Count(length));
            if !problem.features().can_be_swept() {
                return Ok(None);
            }
            let reduction = prelude::reduce(problem, &mut standing, &mut self.meter)?;
            let Some(reduction) = reduction.filter(|_| !standing.is_settled()) else { continue };
            let (costs, length) = costs_of_count(&reduction, length);
            let Some(sweep) = Thinned::new(&reduction.chain, costs, length, &mut self.meter)? else {
                return Ok(None);
            };
            sweeps.push(sweep);
        }
        Ok(Some(sweeps))
    }
}

/// The limits of one case, handed out in tenths.
struct Budget<'a> {
    solver: &'a mut Solver,
    time: Option<Duration>,
    /// What ended the last work.
    limit: Stop,
}

impl Budget<'_> {
    fn count(&mut self, board: &Board, rule: &Rule, seed: u64) -> Result<Count, Stop> {
        let exact = |solver: &mut Solver| solver.count_paths(board, rule, Counting::All);
        if let Some(count) = self.until(1, exact)? {
            return Ok(count);
        }
        let Some(sweeps) = self.until(10, |solver| solver.thinned_sweeps(board, rule))? else {
            return Err(self.limit);
        };
        let Some(sweeps) = sweeps else {
            return Ok(self.until(10, exact)?.unwrap_or(Count::none(Reason::NoEstimate)));
        };
        let mut runs = Runs { done: Vec::new(), beams: 0, rng: Rng::with_seed(seed) };
        self.until(3, |solver| runs.add(&sweeps, &mut solver.meter))?;
        let is_narrow = sweeps.iter().all(|sweep| sweep.slots <= EXACT_SLOTS);
        if (is_narrow || runs.done.iter().all(|run| run.log_count == f64::NEG_INFINITY))
            && let Some(count) = self.until(10, exact)?
        {
            return Ok(count);
        }
        self.until(10, |solver| runs.add(&sweeps, &mut solver.meter))?;
        Ok(Count { estimate: Some(runs.estimate().ok_or(self.limit)?), ..Count::none(Reason::Estimate) })
    }

    /// Runs `work` until the case has used so many tenths of its limits. `None` if it needed more, or more memory.
    fn until<T>(
        &mut self,
        tenths: u32,
        work: impl FnOnce(&mut Solver) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let Meter { limits, activity, .. } = &mut self.solver.meter;
        limits.time = self.time.map(|time| time / 10 * tenths);
        let nodes = limits
            .nodes
            .map_or(u64::MAX, |nodes| (nodes / 10 * u64::from(tenths)).saturating_sub(activity.nodes));
        self.limit = match self.solver.turn(nodes, work) {
            Ok(None) => Stop::Nodes,
            Err(limit @ (Stop::Nodes | Stop::Time | Stop::Memory)) => limit,
            ended => return ended,
        };
        Ok(None)
    }
}

struct Run {
    beam: usize,
    log_count: f64,
}

struct Runs {
    done: Vec<Run>,
    /// The sum of their beams.
    beams: usize,
    rng: Rng,
}

impl Runs {
    /// Adds runs until a limit is reached.
    fn add(&mut self, sweeps: &[Thinned], meter: &mut Meter) -> Result<(), Stop> {
        let (widest, mut lease) =
            (WIDEST_BEAM.min(meter.limits.memory / 2 / Thinned::BYTES_PER_STATE), meter.lease());
        while !sweeps.is_empty() {
            let beam = (self.beams / BEAM_PARTS).min(widest).max(FIRST_BEAM);
            let add =
                |sum, sweep: &Thinned| sweep.run(beam, &mut self.rng, meter).map(|log| log_sum(sum, log));
            let log_count = sweeps.iter().try_fold(f64::NEG_INFINITY, add)?;
            lease.reserve(&mut self.done, 1)?;
            self.done.push(Run { beam, log_count });
            self.beams = self.beams.saturating_add(beam);
        }
        Ok(())
    }

    /// A run's variance falls as its beam grows, so that is its weight in the mean.
    fn estimate(&self) -> Option<Estimate> {
        let top = self.done.iter().map(|run| run.log_count).fold(f64::NEG_INFINITY, f64::max);
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            self.done
                .iter()
                .map(|run| term(run.beam as f64 / self.beams as f64, (run.log_count - top).exp()))
                .sum()
        };
        let mean = sum(&|weight, count| weight * count);
        let variance = sum(&|weight, count| (weight * (count - mean)).powi(2) / (1.0 - weight).powi(2));
        let runs_worth = mean * mean / sum(&|weight, count| (weight * count).powi(2));
        (runs_worth >= LEAST_RUNS).then(|| Estimate {
            log10: (top + mean.ln()) / std::f64::consts::LN_10,
            // A few dozen runs tend to miss the rare high ones, and so to spread too little.
            relative_error: variance.sqrt() / mean * (1.0 + 3.0 / runs_worth),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Cell, Clues, Direction, Side};

    #[test]
    fn nine_counts_in_ten_lie_within_two_standard_errors() {
        let walled = Board::without_ends(8, 8, |cell| (cell.row * 8 + cell.col) % 17 != 9).unwrap();
        let with_ends = |target| walled.clone().with_ends(Some(Cell::new(0, 0)), target).unwrap();
        let (fences, via) =
            (vec![Side::new(Cell::new(4, 4), Direction::Down)], vec![Cell::new(0, 7), Cell::new(5, 2)]);
        let cases = [
            (with_ends(Some(Cell::new(7, 7))), Rule::default()),
            (with_ends(Some(Cell::new(7, 7))), Rule::exact(36)),
            (
                with_ends(Some(Cell::new(6, 4))),
                Rule::default().with_clues(Clues { fences, via, ..Clues::default() }).unwrap(),
            ),
            (with_ends(None), Rule::default()),
            (walled.clone(), Rule::exact(45)),
            (walled.clone(), Rule::looping()),
        ];
        let (mut solver, mut within) = (Solver::default(), Vec::new());
        for (board, rule) in &cases {
            let count: f64 = solver.count(board, rule).count.unwrap().to_string().parse().unwrap();
            let sweeps = solver.thinned_sweeps(board, rule).unwrap().unwrap();
            for seed in 0..10 {
                let mut runs = Runs { done: Vec::new(), beams: 0, rng: Rng::with_seed(seed) };
                let nodes = 120_000 * sweeps.len() as u64;
                assert_eq!(solver.meter.turn(nodes, |meter| runs.add(&sweeps, meter)), Ok(None));
                let Estimate { log10, relative_error } = runs.estimate().unwrap();
                assert!(relative_error < 0.2, "{rule:?}: {relative_error}");
                within.push((count / 10f64.powf(log10) - 1.0).abs() <= 2.0 * relative_error);
            }
        }
        assert!(10 * within.iter().filter(|&&is_within| is_within).count() >= 9 * within.len(), "{within:?}");
    }

    #[test]
    fn a_mean_that_rests_on_few_runs_is_no_estimate() {
        let runs = |found: usize| {
            let run =
                |number| Run { beam: 1, log_count: if number < found { 7.0 } else { f64::NEG_INFINITY } };
            Runs { done: (0..100).map(run).collect(), beams: 100, rng: Rng::with_seed(0) }.estimate()
        };
        assert_eq!([0, 3, 50].map(|found| runs(found).is_some()), [false, false, true]);
    }
}
