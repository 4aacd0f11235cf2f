//! The paths of a case one by one: all of them, or a sample.

mod all;
mod at_most;
mod branch;
mod descent;
mod sampling;
mod trail;

use std::fmt;
use std::iter::FusedIterator;
use std::time::Duration;

use web_time::Instant;

use self::all::Listing;
use self::sampling::Sampling;
use crate::budget::Stop;
use crate::engine::{Config, Stats};
use crate::model::{Board, Path, Reason, Rule};
use crate::solver::{Solver, exit};

impl Solver {
    /// Every path that obeys `rule`, each once: those of its length if it has one, and all otherwise.
    ///
    /// They are found as they are asked for, in memory that does not grow with their number. The
    /// first is the one that [`solve`](Solver::solve) finds under `auto`.
    ///
    /// ```
    /// use exactpath::{Path, Reason, Rule, Solver};
    ///
    /// let board = "S..
    ///              ...
    ///              ..D".parse()?;
    /// let solver = Solver::default();
    /// let all: Result<Vec<Path>, Reason> = solver.paths(&board, &Rule::default()).collect();
    /// assert_eq!(all.map(|paths| paths.len()), Ok(12));
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn paths(&self, board: &Board, rule: &Rule) -> Paths {
        Paths::new(self, board, rule, Source::Listing(None))
    }

    /// `draws` paths that obey `rule`, or none if there is none. Each is exactly uniform over all
    /// such paths and independent of the others, so some may be the same.
    ///
    /// A seed gives the same paths on every machine, and more draws only add to them.
    ///
    /// ```
    /// use exactpath::{Board, Cell, Rule, Solver};
    ///
    /// let board = Board::new(8, 8, Cell::new(0, 0), Cell::new(7, 7), |_| true)?;
    /// for path in Solver::default().sample(&board, &Rule::exact(30), 5, 1) {
    ///     assert_eq!(path.expect("no limit is reached").len(), 30);
    /// }
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn sample(&self, board: &Board, rule: &Rule, draws: u64, seed: u64) -> Paths {
        let source =
            if draws == 0 { Source::Ended(None) } else { Source::Sampling(Sampling::new(draws, seed)) };
        Paths::new(self, board, rule, source)
    }
}

/// The iterator of [`Solver::paths`] and [`Solver::sample`].
///
/// If a limit cuts it short, its last item is an error that names the limit. The limits are those of
/// one case, and hold for all its paths together. The time between two calls of `next` is not counted.
///
/// It borrows nothing, and can move between threads. It shares the solver's memory limit and
/// [`Handle`](crate::Handle), and always runs `auto`, without prunes of your own.
///
/// Paths are found in batches. The lower bound of `size_hint` is 0 just when `next` may take long.
#[must_use = "no path is found until it is asked for"]
pub struct Paths {
    solver: Solver,
    board: Board,
    rule: Rule,
    source: Source,
    /// The path that `solve` found, once it has been asked.
    first: Option<Path>,
    ready: std::vec::IntoIter<Path>,
    elapsed: Duration,
}

enum Source {
    /// It is set up once there is a first path.
    Listing(Option<Box<Listing>>),
    Sampling(Sampling),
    /// With the limit that is still to be reported.
    Ended(Option<Reason>),
}

/// A case that has a path.
#[derive(Clone, Copy)]
struct Feasible<'a> {
    board: &'a Board,
    rule: &'a Rule,
}

impl Paths {
    fn new(parent: &Solver, board: &Board, rule: &Rule, source: Source) -> Paths {
        let mut solver = parent.sibling(Config::default(), parent.limits());
        solver.meter.handle = parent.handle();
        let (board, rule, ready) = (board.clone(), rule.clone().on(board), Vec::new().into_iter());
        Paths { solver, board, rule, source, first: None, ready, elapsed: Duration::ZERO }
    }

    /// The work done so far.
    pub fn stats(&self) -> &Stats {
        self.solver.stats()
    }

    /// Solves the case, so that one without a path takes no longer than that.
    fn begin(&mut self) -> Vec<Path> {
        let outcome = self.solver.solve(&self.board, &self.rule);
        self.first = outcome.path;
        if self.first.is_none() {
            self.source = Source::Ended(Some(outcome.reason).filter(|reason| reason.is_limit()));
        }
        self.first.iter().filter(|_| matches!(self.source, Source::Listing(_))).cloned().collect()
    }

    fn next_batch(&mut self) -> Vec<Path> {
        let Paths { solver, board, rule, source, first: Some(first), elapsed, .. } = self else {
            return self.begin();
        };
        let (case, earlier, mut found) = (Feasible { board, rule }, solver.stats.clone(), Vec::new());
        let goes_on = solver.measure(|solver| {
            solver.resume(&earlier, *elapsed)?;
            match source {
                Source::Listing(Some(listing)) => listing.refill(solver, &mut found),
                Source::Listing(unset) => Listing::new(solver, board, rule, Some(first)).map(|listing| {
                    *unset = Some(Box::new(listing));
                    true
                }),
                Source::Sampling(sampling) => sampling.refill(solver, case, &mut found),
                Source::Ended(_) => Ok(false),
            }
        });
        if matches!(source, Source::Listing(_)) {
            found.retain(|path| path != first);
        }
        if goes_on != Ok(true) {
            *source = Source::Ended(goes_on.err());
        }
        found.into_iter().map(|path| exit::path(board, rule, path)).collect()
    }
}

impl Solver {
    /// Goes on with a case that has already taken this much.
    fn resume(&mut self, earlier: &Stats, elapsed: Duration) -> Result<(), Stop> {
        self.stats.clone_from(earlier);
        self.meter.activity.nodes = earlier.nodes();
        self.meter.activity.since = Instant::now().checked_sub(elapsed);
        // A batch can be too short to reach a poll by itself.
        self.meter.tick(usize::MAX)
    }
}

impl Iterator for Paths {
    type Item = Result<Path, Reason>;

    fn next(&mut self) -> Option<Result<Path, Reason>> {
        loop {
            if let Some(path) = self.ready.next() {
                return Some(Ok(path));
            }
            if let Source::Ended(limit) = &mut self.source {
                return limit.take().map(Err);
            }
            let began = Instant::now();
            self.ready = self.next_batch().into_iter();
            self.elapsed += began.elapsed();
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready.len(), None)
    }
}

impl FusedIterator for Paths {}

impl fmt::Debug for Paths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Paths").field("board", &self.board).field("rule", &self.rule).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
