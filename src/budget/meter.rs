//! Counts the work done on a case, and says when to stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::{Lease, Limits, MemoryPool};

/// Steps of work between two looks at the clock: some tens of microseconds.
const STEPS_PER_POLL: usize = 2048;

/// Why an engine stopped before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The engine's turn is over. [`Meter::turn`] catches this one.
    Turn,
    Nodes,
    Time,
    Memory,
    Interrupted,
}

/// What a solver is doing, for a progress display.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Activity {
    /// When the case first took long enough to be timed. `None` before that.
    pub since: Option<Instant>,
    pub engine: &'static str,
    pub nodes: u64,
    /// The length of the longest path so far.
    pub best: Option<usize>,
    pub bound: Option<usize>,
}

/// Lets another thread look at a solver, and stop it.
#[derive(Debug, Default)]
pub(crate) struct Watch {
    pub interrupt: AtomicBool,
    pub activity: Mutex<Activity>,
}

/// The budget of the case in hand.
#[derive(Debug)]
pub(crate) struct Meter {
    pub limits: Limits,
    pub pool: MemoryPool,
    pub watch: Arc<Watch>,
    pub activity: Activity,
    /// The node count at which the turn or the case ends.
    ceiling: u64,
    until_poll: usize,
}

impl Meter {
    pub fn new(limits: Limits, pool: MemoryPool) -> Meter {
        let ceiling = limits.nodes.unwrap_or(u64::MAX);
        Meter {
            limits,
            pool,
            watch: Arc::default(),
            activity: Activity::default(),
            ceiling,
            until_poll: STEPS_PER_POLL,
        }
    }

    /// Ends a case, and returns its nodes.
    #[inline]
    pub fn finish(&mut self) -> u64 {
        let (nodes, was_shown) = (self.activity.nodes, self.activity.since.is_some());
        self.activity = Activity::default();
        if was_shown {
            self.publish();
        }
        self.until_poll = STEPS_PER_POLL;
        nodes
    }

    /// Counts `nodes` search nodes or states.
    #[inline]
    pub fn spend(&mut self, nodes: usize) -> Result<(), Stop> {
        if nodes as u64 > self.ceiling - self.activity.nodes {
            self.activity.nodes = self.ceiling;
            return Err(if Some(self.ceiling) == self.limits.nodes { Stop::Nodes } else { Stop::Turn });
        }
        self.activity.nodes += nodes as u64;
        self.tick(nodes)
    }

    /// Notes `steps` of work that are not nodes, so that long passes also watch the clock.
    #[inline]
    pub fn tick(&mut self, steps: usize) -> Result<(), Stop> {
        match self.until_poll.checked_sub(steps) {
            Some(left) => {
                self.until_poll = left;
                Ok(())
            }
            None => self.poll(),
        }
    }

    /// The clock starts at the first poll, because reading it costs as much as an easy case.
    #[cold]
    fn poll(&mut self) -> Result<(), Stop> {
        self.until_poll = STEPS_PER_POLL;
        let since = *self.activity.since.get_or_insert_with(Instant::now);
        self.publish();
        if self.watch.interrupt.load(Relaxed) {
            Err(Stop::Interrupted)
        } else if self.limits.time.is_some_and(|limit| since.elapsed() >= limit) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    fn publish(&self) {
        *self.watch.activity.lock().unwrap_or_else(PoisonError::into_inner) = self.activity;
    }

    /// Runs `engine` for at most `nodes` nodes. `None` if it needed more.
    pub fn turn<T>(
        &mut self,
        nodes: u64,
        engine: impl FnOnce(&mut Meter) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let outer = self.ceiling;
        self.ceiling = outer.min(self.activity.nodes.saturating_add(nodes));
        let own_ceiling = self.ceiling < outer;
        let result = engine(self);
        self.ceiling = outer;
        match result {
            Err(Stop::Turn) if own_ceiling => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn lease(&self) -> Lease {
        self.pool.lease()
    }

    /// A meter with the default limits.
    #[cfg(test)]
    pub fn unlimited() -> Meter {
        let limits = Limits::default();
        Meter::new(limits, MemoryPool::new(limits.memory))
    }
}
