//! The parts of a case, made one at a time, and the turns that they take so that a hard one cannot hide
//! an easy one.
//!
//! A part that outlasts its turn waits without its engines, and later begins again with a longer turn.
//! That wastes a fraction of its work, and a part that waits takes little more memory than its board.

use std::collections::VecDeque;

use super::Solver;
use super::ends::Candidates;
use super::misfit::misfit;
use super::part::{Part, Repeats, with_one_length};
use crate::budget::{Lease, Meter, Stop};
use crate::model::{Board, Reason, Rule};

/// Turns grow by this factor, and so does the number of parts that wait.
const GROWTH: u64 = 4;

pub struct Queue {
    pub whole: Part,
    /// `None` under a named configuration, which is measured on the case as it was given.
    repeats: Option<Repeats>,
    /// The pairs of ends that are still to come, unless the case has just one.
    ends: Option<Candidates>,
    ready: Vec<Part>,
    waiting: VecDeque<Ticket>,
    /// How many more may be left waiting before the first of them has its next turn.
    places: u64,
    /// The greatest bound of those that ran out of memory.
    given_up: Option<usize>,
    is_split: bool,
}

/// A part whose turn has come, and how many first turns that is worth.
pub struct Ticket {
    pub part: Part,
    pub effort: u64,
    lease: Option<Lease>,
}

impl Ticket {
    pub fn new(part: Part, effort: u64) -> Ticket {
        Ticket { part, effort, lease: None }
    }
}

impl Queue {
    pub fn new(solver: &mut Solver, board: &Board, rule: &Rule, repeats: Repeats) -> Result<Queue, Stop> {
        let (whole, repeats) = (Part::whole(board, rule), solver.techniques().is_none().then_some(repeats));
        let (ready, waiting) = Default::default();
        let mut queue =
            Queue { whole, repeats, ends: None, ready, waiting, places: 1, given_up: None, is_split: true };
        if board.has_fixed_ends() && !rule.is_loop() {
            let mut part = queue.whole.clone();
            part.problem.rule = with_one_length(board, rule, [board.start(), board.target()]);
            queue.add(part);
            queue.is_split = queue.ready.len() > 1 || repeats.is_some() && rule.revisit_start();
        } else {
            queue.ends = Some(Candidates::new(board, rule, repeats.is_some(), &mut solver.meter)?);
        }
        Ok(queue)
    }

    fn add(&mut self, part: Part) {
        match self.repeats {
            _ if misfit(&part.problem.board, &part.problem.rule).is_some() => {}
            Some(repeats) => part.lower(repeats, &mut self.ready),
            None => self.ready.push(part),
        }
    }

    /// The next part that has had no turn. They always come in the same order.
    pub fn next(&mut self, meter: &mut Meter) -> Result<Option<Part>, Stop> {
        while let Some(ends) = self.ends.as_mut().filter(|_| self.ready.is_empty()) {
            let Some(pick) = ends.pick(meter)? else { break };
            let window = ends.window(pick);
            self.whole.between(pick, window).into_iter().for_each(|part| self.add(part));
            meter.spend(usize::from(self.ready.is_empty()))?;
            meter.tick(window.size().iter().product::<usize>() / 4)?;
        }
        Ok(self.ready.pop())
    }

    /// The nodes that it takes to set a part up, beside those of its engines.
    pub fn toll(&self) -> usize {
        usize::from(self.ends.is_some())
    }

    /// How many pairs of ends are still to come, up to `most`.
    pub fn look_ahead(&mut self, most: usize, meter: &mut Meter) -> Result<usize, Stop> {
        self.ends.as_mut().map_or(Ok(0), |ends| ends.look_ahead(most, meter))
    }

    /// From now on, passes over the parts with no path of `length` or more.
    pub fn want_at_least(&mut self, length: usize) {
        self.ends.iter_mut().for_each(|ends| ends.want_at_least(length));
        self.ready.retain(|part| part.bound >= length);
        self.waiting.retain(|ticket| ticket.part.bound >= length);
        self.given_up = self.given_up.filter(|&bound| bound >= length);
    }

    /// No path of the parts that it still holds is longer.
    pub fn bound(&self) -> usize {
        let made =
            self.ready.iter().chain(self.waiting.iter().map(|ticket| &ticket.part)).map(|part| part.bound);
        made.chain(self.given_up).chain(self.ends.as_ref().map(Candidates::bound)).max().unwrap_or(0)
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
            && self.ready.is_empty()
            && self.ends.as_ref().is_none_or(Candidates::is_empty)
    }

    /// What settled the case once all its parts are settled, given what settled the last.
    pub fn reason(&self, last: Option<Reason>) -> Reason {
        let problem = &self.whole.problem;
        match (last.filter(|_| !self.is_split), problem.length()) {
            (Some(reason), _) => reason,
            (_, Some(length)) if self.is_split && length > problem.free_cells() => Reason::Cells,
            (_, Some(length)) if problem.rule.is_loop() && length % 2 == 1 => Reason::Parity,
            _ => misfit(&problem.board, &problem.rule).unwrap_or(if self.is_split {
                Reason::Split
            } else {
                Reason::Pattern
            }),
        }
    }

    /// The part whose turn it is.
    pub fn take(&mut self, meter: &mut Meter) -> Result<Option<Ticket>, Stop> {
        let newcomer = if self.places > 0 || self.waiting.is_empty() { self.next(meter)? } else { None };
        Ok(newcomer.map(|part| Ticket::new(part, 1)).or_else(|| self.waiting.pop_front()))
    }

    /// Lets a part wait for a longer turn. It does so even if it cannot be paid for.
    pub fn put_back(&mut self, Ticket { part, effort, lease }: Ticket, meter: &Meter) -> Result<(), Stop> {
        let (lease, paid) = match lease.map_or_else(|| part.lease(meter), Ok) {
            Ok(lease) => (Some(lease), Ok(())),
            Err(stop) => (None, Err(stop)),
        };
        self.places = if effort == 1 { self.places.saturating_sub(1) } else { GROWTH - 1 };
        self.waiting.push_back(Ticket { part, effort: effort.saturating_mul(GROWTH), lease });
        paid
    }

    /// Lets `settle` work on the next part for one turn. It may lower the part's bound. False if all are settled.
    pub fn play(
        &mut self,
        solver: &mut Solver,
        settle: impl FnOnce(&mut Solver, &mut Part) -> Result<(), Stop>,
    ) -> Result<bool, Stop> {
        let Some(mut ticket) = self.take(&mut solver.meter)? else {
            return self.given_up.map_or(Ok(false), |_| Err(Stop::Memory));
        };
        let first = ticket.part.first_turn();
        let nodes = if self.is_empty() { u64::MAX } else { ticket.effort.saturating_mul(first) };
        match solver
            .meter
            .spend(self.toll())
            .and_then(|()| solver.turn(nodes, |solver| settle(solver, &mut ticket.part)))
        {
            Ok(Some(())) => {}
            Err(Stop::Memory) => self.given_up = self.given_up.max(Some(ticket.part.bound)),
            ended => ended.map(drop).and(self.put_back(ticket, &solver.meter))?,
        }
        Ok(true)
    }
}
