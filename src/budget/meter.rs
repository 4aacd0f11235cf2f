//! Counts the work done on a case, and says when to stop.

use std::sync::LazyLock;
use std::time::Duration;

use web_time::Instant;

use super::handle::Activity;
use super::memory::{Loan, Reservation};
use super::{Account, Handle, Lease, Limits};

/// Steps of work between two looks at the clock: some tens of microseconds.
const STEPS_PER_POLL: usize = 2048;
const PROOF_PARTS: usize = 16;

/// Why an engine stopped before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The engine's turn is over. [`Meter::turn`] catches this one.
    Turn,
    Nodes,
    Time,
    Memory,
    /// The memory is there, but other solvers hold it.
    Crowded,
    Interrupted,
}

/// The budget of the case in hand.
#[derive(Debug)]
pub(crate) struct Meter {
    pub limits: Limits,
    pub account: Account,
    pub handle: Handle,
    pub activity: Activity,
    /// A clock that is slower than the wall's, and what it must show too before the time is up.
    pub deadline: Option<(fn() -> Duration, Duration)>,
    /// The node count at which the turn or the case ends.
    ceiling: u64,
    until_poll: usize,
    /// The next case goes on with the time and the nodes that this one leaves.
    pub carries_over: bool,
}

/// What the meter goes back to when a turn ends.
#[must_use]
pub(crate) struct OpenTurn {
    outer: u64,
    has_own_ceiling: bool,
}

impl Meter {
    pub fn new(limits: Limits, account: Account) -> Meter {
        let (ceiling, handle, activity) =
            (limits.nodes.unwrap_or(u64::MAX), Handle::default(), Activity::default());
        Meter {
            limits,
            account,
            handle,
            activity,
            deadline: None,
            ceiling,
            until_poll: STEPS_PER_POLL,
            carries_over: false,
        }
    }

    /// Begins a case, with a fresh budget.
    #[inline]
    pub fn begin(&mut self) -> Result<(), Stop> {
        let Activity { since, nodes, .. } = std::mem::take(&mut self.activity);
        if self.carries_over {
            self.limits.nodes = self.limits.nodes.map(|left| left.saturating_sub(nodes));
            self.activity.since = since;
        } else {
            self.until_poll = STEPS_PER_POLL;
        }
        self.ceiling = self.limits.nodes.unwrap_or(u64::MAX);
        self.account.begin_case(&self.handle)
    }

    /// Ends a case, and returns its nodes.
    #[inline]
    pub fn finish(&mut self) -> u64 {
        if self.activity.since.is_some() {
            self.handle.publish(Activity::default());
        }
        self.account.end_case();
        self.activity.nodes
    }

    pub fn wait_to_be_alone(&self) -> Result<Reservation, Stop> {
        self.account.reserve_pool(&self.handle)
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

    /// Counts one node, and in advance as many more as could reach no limit or poll. Returns how
    /// many more, so that a tight loop can count them down by itself and [`refund`](Meter::refund) the rest.
    #[cold]
    pub fn spend_ahead(&mut self) -> Result<usize, Stop> {
        self.spend(1)?;
        let ahead = (self.ceiling - self.activity.nodes).min(self.until_poll as u64 / 2);
        self.spend(ahead as usize).map(|()| ahead as usize)
    }

    /// Takes back nodes that were counted in advance and not used.
    #[inline]
    pub fn refund(&mut self, nodes: usize) {
        self.activity.nodes -= nodes as u64;
        self.until_poll += nodes;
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
        self.handle.publish(self.activity);
        if self.handle.is_stopped() {
            Err(Stop::Interrupted)
        } else if self.limits.time.is_some_and(|limit| since.elapsed() >= limit)
            && self.deadline.is_none_or(|(clock, end)| clock() >= end)
        {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Runs `engine` for at most `nodes` nodes. `None` if it needed more.
    pub fn turn<T>(
        &mut self,
        nodes: u64,
        engine: impl FnOnce(&mut Meter) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let turn = self.begin_turn(nodes);
        let result = engine(self);
        self.end_turn(turn, result)
    }

    /// For work that needs more than the meter. Turns may lie within turns.
    #[inline]
    pub fn begin_turn(&mut self, nodes: u64) -> OpenTurn {
        let outer = self.ceiling;
        self.ceiling = outer.min(self.activity.nodes.saturating_add(nodes));
        OpenTurn { outer, has_own_ceiling: self.ceiling < outer }
    }

    #[inline]
    pub fn end_turn<T>(&mut self, turn: OpenTurn, result: Result<T, Stop>) -> Result<Option<T>, Stop> {
        self.ceiling = turn.outer;
        match result {
            Err(Stop::Turn) if turn.has_own_ceiling => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn lease(&self) -> Lease {
        self.account.lease()
    }

    /// For the record of a search for a proof. That can grow without end, so it gets only a part of the limit.
    pub fn lease_for_proof(&self) -> Lease {
        self.lease().up_to(self.limits.memory / PROOF_PARTS)
    }

    /// Up to `wanted` more threads for this case. Borrow briefly, as other cases may begin.
    pub fn borrow_threads(&self, wanted: usize) -> Loan {
        // Threads past the cores would only take turns, and each pass would pay for starting them.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.account
            .borrow_threads(wanted, if self.limits.threads > 1 { self.limits.threads.min(*CORES) } else { 1 })
    }

    /// A meter with the default limits.
    #[cfg(test)]
    pub fn unlimited() -> Meter {
        let limits = Limits::default();
        Meter::new(limits, Account::new(limits.memory))
    }
}
