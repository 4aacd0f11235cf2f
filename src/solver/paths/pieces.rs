//! The paths of a case, in disjoint sets that the engines can work on.

use std::sync::Arc;

use num_bigint::BigUint;

use super::Feasible;
use crate::budget::{Lease, Meter, Stop};
use crate::engine::search::{Found, Query, Sought};
use crate::engine::{Goal, Technique, Techniques};
use crate::grid::{Bits, Shape};
use crate::model::{Fence, Path, Reason};
use crate::solver::Solver;
use crate::solver::ends::{Candidate, Candidates};
use crate::solver::lowering::Part;
use crate::solver::schedule::Task;

/// The paths of one problem, with their way back to the case.
#[derive(Clone)]
pub struct Piece {
    pub candidate: Arc<Candidate>,
    pub part: Part,
    /// The length that the problem's own paths must have.
    pub length: Option<usize>,
}

/// Some of a case's paths.
pub enum Branch {
    One(Path),
    Many(Piece),
}

impl Piece {
    /// The path of the case that one of the problem stands for.
    pub fn path(&self, own: Path) -> Path {
        self.candidate.path(self.part.path(own))
    }

    /// Pays for keeping it.
    pub fn lease(&self, meter: &Meter) -> Result<Lease, Stop> {
        let (Part { problem, lead, .. }, mut lease) = (&self.part, meter.lease());
        let fences = problem.fences.len() * size_of::<Fence>();
        lease.grow(size_of::<Piece>() + size_of_val(problem.board.words()) + fences + lead.len() / 4)?;
        Ok(lease)
    }

    /// Searches for about `nodes` nodes, and adds the problem's own paths to `found` in the order of
    /// their moves: up, down, left, right. True if those are all.
    ///
    /// It does not try a board too large for a few words, where each node takes as long as building a path.
    pub fn search(&self, nodes: u64, solver: &mut Solver, found: &mut Vec<Path>) -> Result<bool, Stop> {
        let (problem, Solver { meter, searcher, stats, .. }) = (&self.part.problem, solver);
        if !Shape::<Bits<4>>::fits(&problem.board) {
            return Ok(false);
        }
        let sought = self.length.map_or(Sought::Any, Sought::Exactly);
        let techniques = Techniques::LIGHT.without(Technique::Order);
        let query = Query {
            count_up_to: Some(u64::MAX),
            memo_entries: nodes as usize,
            ..Query::of(problem, sought, techniques)
        };
        let mut listed = Found { listed: Some(std::mem::take(found)), ..Found::default() };
        let ended = meter.turn(nodes, |meter| searcher.run(query, &mut listed, meter, stats));
        *found = listed.listed.unwrap_or_default();
        Ok(ended?.is_some())
    }

    /// One of the problem's own paths, if it has any. `None` if that takes more than `nodes` nodes.
    pub fn solve(&self, nodes: u64, solver: &mut Solver) -> Result<Option<Option<Path>>, Stop> {
        let mut task = [Task::new(&self.part, self.length.map_or(Goal::Any, Goal::Exactly))];
        let turn = solver.meter.begin_turn(nodes);
        let ended = solver.schedule(&mut task);
        let ended = solver.meter.end_turn(turn, ended)?;
        let [Task { standing, .. }] = task;
        let is_wanted = standing.has_wanted_path();
        Ok(ended.map(|()| standing.best.filter(|_| is_wanted)))
    }
}

impl Branch {
    /// The number of its paths, and what counted them.
    pub fn count(&self, solver: &mut Solver) -> Result<(BigUint, Reason), Stop> {
        let Branch::Many(Piece { part, length, .. }) = self else { return Ok((1u8.into(), Reason::Path)) };
        let mut task = [Task::new(part, Goal::Count(*length))];
        solver.schedule(&mut task)?;
        let [Task { standing, .. }] = task;
        let reason = standing.reason().unwrap_or(Reason::Exhausted);
        Ok((standing.count, reason))
    }
}

/// The branches of a case: each part of each candidate, lazily and always in the same order.
#[derive(Default)]
pub struct Branches {
    /// Whether a pattern of single steps is split by length, as a count does.
    sifts_lengths: bool,
    candidates: Option<Candidates>,
    lowered: Vec<Branch>,
}

impl Branches {
    pub fn for_counts() -> Branches {
        Branches { sifts_lengths: true, ..Branches::default() }
    }

    pub fn next(&mut self, solver: &mut Solver, case: Feasible) -> Result<Option<Branch>, Stop> {
        while self.lowered.is_empty() {
            let candidates = match &mut self.candidates {
                Some(candidates) => candidates,
                none => none.insert(Candidates::of(case.board, case.rule, &mut solver.meter)?),
            };
            let Some(candidate) = candidates.next(&mut solver.meter)? else { break };
            self.lower(solver, Arc::new(candidate));
        }
        Ok(self.lowered.pop())
    }

    fn lower(&mut self, solver: &Solver, candidate: Arc<Candidate>) {
        let lowering = solver.lower(&candidate.board, &candidate.rule, self.sifts_lengths);
        let length = candidate.rule.length().map(|length| length as usize);
        for part in &lowering.parts {
            let piece = |length| Piece { candidate: candidate.clone(), part: part.clone(), length };
            self.lowered.extend(lowering.own_lengths(part, length).into_iter().map(piece).map(Branch::Many));
        }
        self.lowered.extend(lowering.direct_of(length).map(|path| Branch::One(candidate.path(path.clone()))));
    }
}
