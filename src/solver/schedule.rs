//! The portfolio on one problem: round after round, each engine that honors it takes a turn.
//!
//! Turns are measured in nodes and grow, so the hand-over is the same on every machine,
//! and the engine that settles a case has had a fair share of the work.

use std::rc::Rc;

use super::part::Part;
use super::{Solver, prelude};
use crate::budget::Stop;
use crate::engine::{Engine, Goal, Job, Standing, Turn, search};
use crate::grid::reduction::Reduction;
use crate::model::{Problem, Reason};

/// The size of the first turn, for each cell.
const FIRST_NODES: u64 = 16;
/// Turns grow fourfold for this many rounds and then twofold, so that a time limit leaves no engine far behind.
const STEEP_ROUNDS: u32 = 3;
/// The relaxation of a problem begins this many rounds later, and so gets a fraction of the work.
const RELAXED_DELAY: u32 = 2;

/// One goal on one problem.
pub struct Task {
    pub standing: Standing,
    /// Given in advance, it spares the prelude.
    pub reduction: Option<Rc<Reduction>>,
    engines: Vec<Box<dyn Engine>>,
    relaxed: Option<Box<(Problem, Task)>>,
    round: u32,
}

impl Task {
    pub fn new(problem: &Problem, goal: Goal) -> Task {
        Task {
            standing: Standing::new(problem, goal),
            reduction: None,
            engines: Vec::new(),
            relaxed: None,
            round: 0,
        }
    }

    /// Whether another round could settle it.
    pub fn is_live(&self) -> bool {
        !self.standing.is_settled()
            && (self.round == 0 || self.engines.iter().any(|engine| engine.can_refute()))
    }
}

impl Solver {
    /// Runs until the task is settled. What it has found outlives a limit.
    pub(crate) fn schedule(&mut self, part: &Part, task: &mut Task) -> Result<(), Stop> {
        (self.meter.activity.lead, self.meter.activity.scale) = (part.length(0), part.scale);
        while task.is_live() {
            self.play_round(&part.problem, task)
                .or_else(|stop| if task.standing.is_settled() { Ok(()) } else { Err(stop) })?;
        }
        // An engine that could settle a task retires only when its tables would not fit.
        if task.standing.is_settled() { Ok(()) } else { Err(Stop::Memory) }
    }

    /// The standing once `goal` is settled.
    pub(crate) fn settle(&mut self, part: &Part, goal: Goal) -> Result<Standing, Stop> {
        let mut task = Task::new(&part.problem, goal);
        self.schedule(part, &mut task).map(|()| task.standing)
    }

    pub(super) fn play_round(&mut self, problem: &Problem, task: &mut Task) -> Result<(), Stop> {
        let Task { standing, reduction, engines, round, .. } = task;
        let (named, Solver { meter, stats, searcher, engines: table, .. }) = (self.techniques(), &mut *self);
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
            let (features, honoring) = (problem.features(), table.iter());
            *engines = match named {
                Some(techniques) => vec![search::alone(techniques)],
                None => honoring
                    .filter(|entry| features.are_within(entry.honors))
                    .filter_map(|entry| (entry.start)(&job))
                    .collect(),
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
        if task.is_live() && task.round >= RELAXED_DELAY {
            self.play_relaxed(problem, task)?;
        }
        if task.standing.is_settled() {
            (task.engines, task.relaxed) = Default::default();
        }
        Ok(())
    }

    /// Dropping a clue only adds paths. So a bound without it holds with it, and a path may meet it by luck.
    fn play_relaxed(
        &mut self,
        problem: &Problem,
        Task { standing, relaxed, round, .. }: &mut Task,
    ) -> Result<(), Stop> {
        if *round == RELAXED_DELAY && standing.goal != Goal::Lengths && problem.board.has_fixed_ends() {
            let goal =
                if let Goal::Count(length) = standing.goal { Goal::path(length) } else { standing.goal };
            *relaxed = problem.relaxed().map(|looser| {
                let task = Task::new(&looser, goal);
                Box::new((looser, task))
            });
        }
        let Some((looser, task)) = relaxed.as_deref_mut().filter(|(_, task)| task.is_live()) else {
            return Ok(());
        };
        task.standing.beaten = standing.length().max(standing.beaten);
        let ended = self.play_round(looser, task);
        let found = &task.standing;
        if let Some(path) = found.best.as_ref().filter(|path| problem.is_met_by(path)) {
            standing.offer(path.clone(), Reason::Construction);
        }
        match found.reason() {
            Some(reason) if found.goal != Goal::Longest && !found.has_wanted_path() => {
                standing.exhaust(reason)
            }
            reason => standing.cap(found.bound, reason.unwrap_or(Reason::Matching)),
        }
        ended
    }
}

/// What runs out of memory drops out, and the rest goes on.
pub fn unless_short_of_memory<T>(result: Result<T, Stop>, instead: T) -> Result<T, Stop> {
    if matches!(result, Err(Stop::Memory)) { Ok(instead) } else { result }
}
