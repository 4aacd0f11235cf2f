//! Fills a cache for a suite's boards.

use std::sync::Arc;

use super::pipeline::{self, Outlet, Run, Sink};
use super::{Failure, Numbered, SuiteFeed};
use crate::cache::{Cache, Precomputed};
use crate::solver::Solver;

/// The boards of each kind of `Precomputed`.
#[derive(Clone, Copy, Default)]
pub struct Stored {
    pub already: u64,
    pub whole: u64,
    pub part: u64,
}

impl Stored {
    pub fn boards(self) -> u64 {
        self.already + self.whole + self.part
    }
}

type Results = Vec<Option<Precomputed>>;

struct Counter<F> {
    stored: Stored,
    goes_on: F,
}

impl<F: FnMut(u64) -> bool> Sink<Results> for Counter<F> {
    fn write(&mut self, run: Run<Results>) -> Result<(), Failure> {
        for result in run.piece {
            *match result.ok_or("nothing more can be precomputed without the cache")? {
                Precomputed::Already => &mut self.stored.already,
                Precomputed::Whole => &mut self.stored.whole,
                Precomputed::Part => &mut self.stored.part,
            } += 1;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        Ok((self.goes_on)(self.stored.boards()))
    }
}

/// Runs each solver on a thread. `goes_on` is told the boards done every so often, and can stop it.
pub fn precompute(
    cache: Cache,
    feed: SuiteFeed,
    solvers: Vec<Solver>,
    goes_on: impl FnMut(u64) -> bool,
) -> Result<Stored, Failure> {
    let cache = Arc::new(cache);
    let workers = solvers.into_iter().map(|mut solver| {
        let cache = cache.clone();
        move |item: &Numbered, outlet: Outlet<Results>| {
            let result = cache.precompute(&mut solver, &item.case);
            outlet.put(|results| results.push(result));
        }
    });
    let mut counter = Counter { stored: Stored::default(), goes_on };
    let ending = pipeline::run(feed, workers.collect(), &mut counter);
    cache.close();
    ending.map(|_| counter.stored)
}
