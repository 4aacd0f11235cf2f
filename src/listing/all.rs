//! Lists every path, by turning aside from the last one as late as possible.
//!
//! Late in a path little is left, and a brief search lists all of it. Where that finds nothing, the
//! solver either refutes the branch or gives a path to turn aside from. And a branch that is hard
//! for the solver too waits in the queue, so that it hides no easy ones.

use super::branch::Branch;
use super::trail::{ALL_WAYS, Trail};
use crate::budget::Stop;
use crate::engine::Goal;
use crate::grid::field::{Ways, way};
use crate::model::{Board, Direction, Path, Rule};
use crate::solver::{Queue, Repeats, Solver, Ticket};

/// A batch that has a path ends after this many nodes.
const BATCH_NODES: u64 = 8192;

/// How long a listing tries each thing before the next.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    pub search_nodes: u64,
    /// For the solver's first try at a branch, on top of as many as the search had.
    pub nodes_per_cell: u64,
    /// With this many branches waiting, no more may.
    pub waiting: usize,
}

/// Each step leaves it whole if memory is refused, so that it can be tried again alone.
pub struct Listing {
    pub patience: Patience,
    queue: Queue,
    /// A path of a case that is its own one part, which spares finding one.
    first: Option<Path>,
    /// A part whose turn it is, before its trail is laid.
    due: Option<Ticket>,
    trail: Option<Trail>,
    /// The trail's branch, if the search found nothing there.
    unsolved: Option<Ticket>,
    /// The branches left waiting since the last path. Each gives the trail's next one more effort, in
    /// case all of them need it.
    setbacks: u64,
}

impl Listing {
    /// It may leave out `first`, which the caller has already.
    pub fn new(
        solver: &mut Solver,
        board: &Board,
        rule: &Rule,
        first: Option<&Path>,
    ) -> Result<Listing, Stop> {
        Ok(Listing {
            patience: Patience { search_nodes: 2048, nodes_per_cell: 16, waiting: 512 },
            queue: Queue::new(solver, board, rule, Repeats::Kept)?,
            first: first.filter(|_| rule.is_plain_on(board) && !rule.revisit_start()).cloned(),
            due: None,
            trail: None,
            unsolved: None,
            setbacks: 0,
        })
    }

    /// Adds the next paths to `found`. False if there are no more.
    pub fn refill(&mut self, solver: &mut Solver, found: &mut Vec<Path>) -> Result<bool, Stop> {
        let until = solver.meter.activity.nodes.saturating_add(BATCH_NODES);
        loop {
            let may_take_long = self.trail.is_none() || self.unsolved.is_some();
            if !found.is_empty() && (may_take_long || solver.meter.activity.nodes > until) {
                self.setbacks = 0;
                return Ok(true);
            }
            match &mut self.trail {
                Some(_) if self.unsolved.is_some() => self.ask_solver(solver, found)?,
                Some(trail) => match trail.turn_aside() {
                    true => self.search(1 + self.setbacks, solver, found)?,
                    false => self.trail = None,
                },
                None => {
                    if !self.begin_trail(solver, found)? {
                        return Ok(false);
                    }
                }
            }
        }
    }

    /// False if no part is left.
    fn begin_trail(&mut self, solver: &mut Solver, found: &mut Vec<Path>) -> Result<bool, Stop> {
        if self.due.is_none() {
            self.due = self.queue.take(&mut solver.meter)?;
        }
        let Some(Ticket { part, effort, .. }) = &self.due else { return Ok(false) };
        let trail = self.trail.insert(Trail::new(part, &mut solver.meter)?);
        let (scale, effort) = (part.scale, if self.queue.is_empty() { u64::MAX } else { *effort });
        self.due = None;
        match self.first.take() {
            Some(first) => trail.follow(first.steps().step_by(scale), other_ways),
            None => self.search(effort, solver, found)?,
        }
        Ok(true)
    }

    /// Lists the trail's branch as far as a brief search gets.
    fn search(&mut self, effort: u64, solver: &mut Solver, found: &mut Vec<Path>) -> Result<(), Stop> {
        let Some(trail) = &mut self.trail else { return Ok(()) };
        match trail.branch(&mut solver.meter)? {
            None => {}
            Some(Branch::One(path)) => found.push(path),
            Some(Branch::Many(part)) => {
                let before = found.len();
                let is_complete = solver.list_briefly(&part, self.patience.search_nodes, found);
                let last = found[before..].last().cloned();
                found[before..].iter_mut().for_each(|path| *path = part.path(std::mem::take(path)));
                match last {
                    _ if is_complete? => {}
                    Some(last) => trail.follow(last.steps(), later_ways),
                    None => self.unsolved = Some(Ticket::new(part, effort)),
                }
            }
        }
        Ok(())
    }

    fn ask_solver(&mut self, solver: &mut Solver, found: &mut Vec<Path>) -> Result<(), Stop> {
        let (Some(trail), Some(Ticket { part, effort, .. })) = (&mut self.trail, &self.unsolved) else {
            return Ok(());
        };
        let Patience { search_nodes, nodes_per_cell, waiting } = self.patience;
        let effort = if self.queue.waiting() < waiting { *effort } else { u64::MAX };
        let nodes = effort.saturating_mul(search_nodes + nodes_per_cell * part.problem.board.cells() as u64);
        let settled = solver.turn(nodes, |solver| solver.settle(part, Goal::path(part.problem.length())))?;
        let Some(ticket) = self.unsolved.take() else { return Ok(()) };
        let Some(standing) = settled else {
            self.setbacks += 1;
            return self.queue.put_back(ticket, &solver.meter);
        };
        if let Some(own) = standing.into_outcome().path {
            trail.follow(own.steps(), other_ways);
            found.push(ticket.part.path(own));
        }
        Ok(())
    }
}

fn other_ways(direction: Direction) -> Ways {
    ALL_WAYS ^ way(direction)
}

/// Those that the search tries after `direction`.
fn later_ways(direction: Direction) -> Ways {
    ALL_WAYS & !(2 * way(direction) - 1)
}
