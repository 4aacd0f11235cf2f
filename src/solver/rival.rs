//! A puzzle with a free end, worked on whole beside its parts. Deduction learns once what holds for all
//! ends, while the parts have the bounds that deduction is blind to.

use super::Solver;
use super::queue::Queue;
use super::schedule::Task;
use crate::budget::Stop;
use crate::engine::{Goal, Standing};

/// The whole gets this many times the nodes of all parts together.
const LEAD: u64 = 8;

pub struct Rival {
    task: Option<Task>,
    began: u64,
    spent: u64,
}

impl Rival {
    pub fn new(solver: &Solver, queue: &Queue, goal: Goal, enough: Option<u64>) -> Rival {
        let problem = &queue.whole.problem;
        let applies = !problem.board.has_fixed_ends() && solver.techniques().is_none() && problem.is_puzzle();
        let mut task = (applies && !queue.is_empty()).then(|| Task::new(problem, goal));
        task.iter_mut().for_each(|task| task.standing.enough = enough);
        Rival { task, began: solver.meter.activity.nodes, spent: 0 }
    }

    /// Plays the rounds that are due to it. Gives its standing if they settle the case.
    pub fn catch_up(&mut self, solver: &mut Solver, queue: &Queue) -> Result<Option<Standing>, Stop> {
        let of_parts = solver.meter.activity.nodes - self.began - self.spent;
        while let Some(task) =
            self.task.as_mut().filter(|task| task.is_live() && self.spent / LEAD <= of_parts)
        {
            solver.play_round(&queue.whole.problem, task)?;
            self.spent = solver.meter.activity.nodes - self.began - of_parts;
        }
        Ok(self.task.take_if(|task| task.standing.is_settled()).map(|task| task.standing))
    }
}
