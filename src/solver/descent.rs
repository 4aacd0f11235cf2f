//! The feasible lengths of a part, by one walk down from its longest path.

use super::Solver;
use super::part::Part;
use super::schedule::Task;
use crate::budget::Stop;
use crate::engine::Goal;
use crate::engine::construct::{pushes_in, without_pushes};
use crate::model::{Path, Reason};

/// A path of a part, and the shorter ones that it becomes as its pushes are undone.
pub struct Shortenings<'a> {
    part: &'a Part,
    own: &'a Path,
    pushes: usize,
}

impl Shortenings<'_> {
    /// Its lengths in the whole case, longest first.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        let lengths = (0..=self.pushes).map(|undone| self.part.length(self.own.len() - 2 * undone));
        lengths.filter(|length| length.is_multiple_of(self.part.multiple))
    }

    pub fn path(&self, length: usize) -> Path {
        self.part.path(without_pushes(self.own, (self.own.len() - self.part.own_length(length)) / 2))
    }
}

impl Solver {
    /// Gives `visit` paths whose shortenings have every length of the part up to that of the task's best
    /// path, longest first, for as long as it returns true.
    pub(super) fn descend(
        &mut self,
        part: &Part,
        longest: &Task,
        mut visit: impl FnMut(Shortenings) -> bool,
    ) -> Result<(), Stop> {
        let ladder = longest.standing.ladder;
        let Some(mut last) = longest.standing.best.clone() else { return Ok(()) };
        // Undoing a push is no work of the search alone.
        let undoes_pushes = part.problem.features().can_lose_detours() && self.techniques().is_none();
        let mut length = last.len();
        while length >= ladder.least {
            if length < last.len() && part.length(length).is_multiple_of(part.multiple) {
                let mut task = Task::new(&part.problem, Goal::Exactly(length));
                // A short path has a reduction of its own, without the cells that are too far away.
                task.reduction = longest.reduction.clone().filter(|whole| {
                    2 * length >= whole.chain.cells() && length >= whole.chain.shortest.len()
                });
                task.standing.offer(last.clone(), Reason::Construction);
                self.schedule(part, &mut task)?;
                if task.standing.reason() == Some(Reason::Distance) {
                    break;
                }
                last = task.standing.into_outcome().path.unwrap_or(last);
            }
            if length == last.len() {
                let pushes = if undoes_pushes { pushes_in(&last) } else { 0 };
                if !visit(Shortenings { part, own: &last, pushes }) {
                    break;
                }
                length -= 2 * pushes;
            }
            length = length.saturating_sub(ladder.step);
        }
        Ok(())
    }
}
