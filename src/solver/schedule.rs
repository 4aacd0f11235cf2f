//! The scheduler: round after round, each engine of each open problem takes a turn.
//!
//! Turns are measured in nodes and grow, so the hand-over is the same on every machine,
//! and the engine that settles a case has had a fair share of the work.

use std::rc::Rc;

use super::lowering::Part;
use super::{Solver, prelude};
use crate::budget::Stop;
use crate::engine::{Engine, Goal, Job, Standing, Turn, search};
use crate::grid::reduction::Reduction;

/// The size of the first turn, for each cell.
const FIRST_NODES: u64 = 16;
/// Turns grow fourfold for this many rounds and then twofold, so that a time limit leaves no engine far behind.
const STEEP_ROUNDS: u32 = 3;

/// One goal on one part of a case.
pub struct Task<'a> {
    pub part: &'a Part,
    pub standing: Standing,
    /// Given in advance, it spares the prelude.
    pub reduction: Option<Rc<Reduction>>,
    engines: Vec<Box<dyn Engine>>,
    round: u32,
}

impl Task<'_> {
    pub fn new(part: &Part, goal: Goal) -> Task<'_> {
        Task {
            part,
            standing: Standing::new(&part.problem, goal),
            reduction: None,
            engines: Vec::new(),
            round: 0,
        }
    }

    /// Whether another round could settle it.
    fn is_live(&self) -> bool {
        !self.standing.is_settled()
            && (self.round == 0 || self.engines.iter().any(|engine| engine.can_refute()))
    }
}

impl Solver {
    /// Runs until one task has a wanted path, or all are settled.
    pub(super) fn schedule(&mut self, tasks: &mut [Task]) -> Result<(), Stop> {
        while tasks.iter().any(Task::is_live) {
            for index in 0..tasks.len() {
                let ended = if tasks[index].is_live() { self.play_round(&mut tasks[index]) } else { Ok(()) };
                share_longest(tasks, index);
                let is_settled = |task: &Task| task.standing.is_settled();
                if tasks[index].standing.has_wanted_path() || tasks.iter().all(is_settled) {
                    return Ok(());
                }
                ended?;
            }
        }
        // An engine that could settle a task retires only when its tables would not fit.
        if tasks.iter().all(|task| task.standing.is_settled()) { Ok(()) } else { Err(Stop::Memory) }
    }

    fn play_round(&mut self, task: &mut Task) -> Result<(), Stop> {
        let Task { part: Part { problem, lead, scale }, standing, reduction, engines, round } = task;
        let (named, Solver { meter, stats, searcher, engines: table, .. }) = (self.techniques(), self);
        (meter.activity.lead, meter.activity.scale) = (lead.len(), *scale);
        if *round == 0 && named.is_none() && reduction.is_none() {
            *reduction =
                unless_short_of_memory(prelude::reduce(problem, standing, meter), None)?.map(Rc::new);
        }
        let reduction = reduction.as_deref();
        let cells = reduction.map_or(problem.board.cells(), |reduction| reduction.chain.cells());
        let nodes = (FIRST_NODES * cells as u64)
            .saturating_mul(2u64.saturating_pow(*round + STEEP_ROUNDS.min(*round)));
        let mut job = Job {
            problem,
            reduction,
            standing,
            round: *round,
            nodes,
            is_alone: false,
            meter,
            stats,
            searcher,
        };
        if *round == 0 && !job.standing.is_settled() {
            *engines = match named {
                Some(techniques) => vec![search::alone(techniques)],
                None => table.iter().filter_map(|start| start(&job)).collect(),
            };
        }
        *round += 1;
        let mut index = 0;
        while index < engines.len() && !job.standing.is_settled() {
            job.is_alone = engines.len() == 1;
            job.meter.activity.best = job.standing.best.as_ref().map(|best| best.len());
            job.meter.activity.bound = Some(job.standing.bound).filter(|&bound| bound < usize::MAX);
            match unless_short_of_memory(engines[index].turn(&mut job), Turn::Retired)? {
                Turn::Paused => index += 1,
                Turn::Retired => drop(engines.remove(index)),
            }
        }
        if job.standing.is_settled() {
            engines.clear();
        }
        Ok(())
    }
}

/// What runs out of memory drops out, and the rest goes on.
pub fn unless_short_of_memory<T>(result: Result<T, Stop>, instead: T) -> Result<T, Stop> {
    if matches!(result, Err(Stop::Memory)) { Ok(instead) } else { result }
}

/// Tells the tasks for the longest path that they must beat the best path of the one at `index`.
fn share_longest(tasks: &mut [Task], index: usize) {
    let Task { part, standing: Standing { goal: Goal::Longest, best: Some(best), .. }, .. } = &tasks[index]
    else {
        return;
    };
    let length = part.length(best.len());
    for Task { part, standing, .. } in tasks {
        standing.beaten = standing.beaten.max(part.own_length(length));
    }
}
