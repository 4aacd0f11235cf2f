//! Lists every path, by turning aside from the last one as late as possible.
//!
//! Late in a path little is left, and a brief search lists all of it. Where that finds nothing, the
//! solver either refutes the branch or gives a path to turn aside from. And a branch that is hard
//! for the solver too waits, so that it hides no easy ones.

use super::Feasible;
use super::pieces::{Branch, Branches, Piece};
use super::trail::{ALL_WAYS, Trail};
use crate::budget::{Lease, Stop};
use crate::grid::field::{Ways, way};
use crate::model::{Direction, Path};
use crate::solver::Solver;

/// A batch that has a path ends after this many nodes.
const BATCH_NODES: u64 = 8192;
/// Each further try at a hard branch has this many times the nodes.
const GROWTH: u64 = 4;

/// How long a listing tries each thing before the next.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    pub search_nodes: u64,
    /// For the solver's first try at a branch, on top of as many as the search had.
    pub nodes_per_cell: u64,
    /// With this many branches waiting no new part is begun, and with twice as many no more may wait.
    pub waiting: usize,
}

impl Default for Patience {
    fn default() -> Patience {
        Patience { search_nodes: 2048, nodes_per_cell: 16, waiting: 256 }
    }
}

/// A piece that has yet to give a path, and how many times the first nodes it gets next.
struct Waiting {
    piece: Piece,
    effort: u64,
    _lease: Option<Lease>,
}

/// Each step leaves it whole if memory is refused, so that it can be tried again alone.
#[derive(Default)]
pub struct Listing {
    pub patience: Patience,
    branches: Branches,
    is_drained: bool,
    trail: Option<Trail>,
    /// The trail's branch, if the search found nothing there.
    unsolved: Option<Waiting>,
    /// The branches left waiting since the last path. Each gives the trail's next one more effort, in
    /// case all of them need it.
    setbacks: u64,
    /// The oldest comes first.
    waiting: Vec<Waiting>,
}

impl Listing {
    /// Adds the next paths to `found`. False if there are no more.
    pub fn refill(
        &mut self,
        solver: &mut Solver,
        case: Feasible,
        found: &mut Vec<Path>,
    ) -> Result<bool, Stop> {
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
                None if self.is_drained && self.waiting.is_empty() => return Ok(false),
                None => self.begin_trail(solver, case, found)?,
            }
        }
    }

    /// Takes up a new part or a waiting piece. The one that has waited *k*th longest gets a *k*th of
    /// the oldest one's effort, so neither many hard pieces nor many new ones hold up the rest.
    fn begin_trail(
        &mut self,
        solver: &mut Solver,
        case: Feasible,
        found: &mut Vec<Path>,
    ) -> Result<(), Stop> {
        let has_room = !self.is_drained && self.waiting.len() < self.patience.waiting;
        let efforts = self.waiting.iter().map(|waiting| waiting.effort).chain(has_room.then_some(1));
        let due = efforts.enumerate().min_by_key(|&(index, effort)| effort.saturating_mul(index as u64 + 1));
        let index = due.map_or(0, |(index, _)| index);
        if index == self.waiting.len() {
            match self.branches.next(solver, case)? {
                Some(Branch::Many(piece)) => self.waiting.push(Waiting { piece, effort: 1, _lease: None }),
                Some(Branch::One(path)) => found.push(path),
                None => self.is_drained = true,
            }
        }
        let Some(Waiting { piece, .. }) = self.waiting.get(index) else { return Ok(()) };
        let trail = self.trail.insert(Trail::new(piece, &mut solver.meter)?);
        let Waiting { piece, effort, .. } = self.waiting.remove(index);
        if piece.part.lead.is_empty() && case.rule.is_plain_on(case.board) {
            // This is the whole case, which has been solved.
            trail.follow(case.first.steps().step_by(piece.part.scale), other_ways);
            return Ok(());
        }
        let is_last = self.is_drained && self.waiting.is_empty();
        self.search(if is_last { u64::MAX } else { effort }, solver, found)
    }

    /// Lists the trail's branch as far as a brief search gets.
    fn search(&mut self, effort: u64, solver: &mut Solver, found: &mut Vec<Path>) -> Result<(), Stop> {
        let Some(trail) = &mut self.trail else { return Ok(()) };
        match trail.branch(&mut solver.meter)? {
            None => {}
            Some(Branch::One(path)) => found.push(path),
            Some(Branch::Many(piece)) => {
                let before = found.len();
                let is_complete = piece.search(self.patience.search_nodes, solver, found);
                let last = found[before..].last().cloned();
                found[before..].iter_mut().for_each(|path| *path = piece.path(std::mem::take(path)));
                match last {
                    _ if is_complete? => {}
                    Some(last) => trail.follow(last.steps(), later_ways),
                    None => self.unsolved = Some(Waiting { piece, effort, _lease: None }),
                }
            }
        }
        Ok(())
    }

    fn ask_solver(&mut self, solver: &mut Solver, found: &mut Vec<Path>) -> Result<(), Stop> {
        let (Some(trail), Some(Waiting { piece, effort, .. })) = (&mut self.trail, &self.unsolved) else {
            return Ok(());
        };
        let may_wait = self.waiting.len() < 2 * self.patience.waiting;
        let Patience { search_nodes, nodes_per_cell, .. } = self.patience;
        let nodes =
            effort.saturating_mul(search_nodes + nodes_per_cell * piece.part.problem.board.cells() as u64);
        match piece.solve(if may_wait { nodes } else { u64::MAX }, solver)? {
            Some(None) => {}
            Some(Some(own)) => {
                trail.follow(own.steps(), other_ways);
                found.push(piece.path(own));
            }
            None => {
                let (effort, lease) = (effort.saturating_mul(GROWTH), piece.lease(&solver.meter)?);
                self.waiting.push(Waiting { piece: piece.clone(), effort, _lease: Some(lease) });
                self.setbacks += 1;
            }
        }
        self.unsolved = None;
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
