//! All feasible lengths, by one walk down from the longest path.

use std::collections::BTreeSet;

use super::lowering::{Lowering, Part};
use super::schedule::{Task, unless_short_of_memory};
use super::{Solver, exit};
use crate::budget::Stop;
use crate::engine::Goal;
use crate::engine::construct::{pushes_in, spare_pushes, without_pushes};
use crate::model::{Board, Path, Reason, Rule};

/// A path of a part, and the shorter ones that it becomes as its pushes are undone.
pub struct Shortenings<'a> {
    part: &'a Part,
    own: Path,
    pushes: usize,
    multiple: usize,
}

impl Shortenings<'_> {
    /// Its lengths in the whole case, longest first.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        let lengths = (0..=self.pushes).map(|undone| self.part.length(self.own.len() - 2 * undone));
        lengths.filter(|length| length.is_multiple_of(self.multiple))
    }

    pub fn path(&self, length: usize) -> Path {
        self.part.path(without_pushes(&self.own, (self.own.len() - self.part.own_length(length)) / 2))
    }
}

/// All that was learned of a board's lengths within one case's limits.
#[derive(Default)]
pub struct Census {
    /// No path is longer.
    pub bound: usize,
    /// Longest first. With single steps, a length between two is one of the longer without pushes.
    pub paths: Vec<Path>,
    pub infeasible: Vec<usize>,
    pub is_complete: bool,
}

impl Solver {
    /// Gives `visit` paths whose shortenings have every feasible length up to that of the task's best path and
    /// that is a `multiple`, longest first, for as long as it returns true.
    pub(super) fn descend(
        &mut self,
        longest: &Task,
        multiple: usize,
        mut visit: impl FnMut(Shortenings) -> bool,
    ) -> Result<(), Stop> {
        let (part, ladder) = (longest.part, longest.standing.ladder);
        let Some(mut last) = longest.standing.best.clone() else { return Ok(()) };
        // Undoing a push takes an edge that may be fenced, and is no work of the search alone.
        let undoes_pushes =
            part.problem.is_unit() && part.problem.fences.is_empty() && self.techniques().is_none();
        let mut length = last.len();
        while length >= ladder.least {
            if length < last.len() && part.length(length).is_multiple_of(multiple) {
                let mut task = [Task::new(part, Goal::Exactly(length))];
                // A short path has a reduction of its own, without the cells that are too far away.
                task[0].reduction = longest.reduction.clone().filter(|whole| {
                    2 * length >= whole.chain.cells() && length >= whole.chain.shortest.len()
                });
                task[0].standing.offer(last.clone(), Reason::Construction);
                self.schedule(&mut task)?;
                let [Task { standing, .. }] = task;
                if standing.reason() == Some(Reason::Distance) {
                    break;
                }
                last = if standing.has_wanted_path() { standing.best.unwrap_or(last) } else { last };
            }
            if length == last.len() {
                let pushes = if undoes_pushes { pushes_in(&last) } else { 0 };
                if !visit(Shortenings { part, own: last.clone(), pushes, multiple }) {
                    break;
                }
                length -= 2 * pushes;
            }
            length = length.saturating_sub(ladder.step);
        }
        Ok(())
    }

    pub(super) fn list_lengths(&mut self, board: &Board, rule: &Rule) -> Result<(Vec<usize>, Reason), Stop> {
        if !rule.is_plain_on(board) {
            return self.list_lengths_by_ends(board, rule);
        }
        let lowering = self.lower(board, rule, true);
        let Lowering { parts, direct, multiple, .. } = &lowering;
        let (mut lengths, mut reasons): (Vec<usize>, _) =
            (direct.iter().map(Path::len).collect(), Vec::new());
        for part in parts {
            let mut task = [Task::new(part, Goal::Lengths)];
            if self.techniques().is_none() {
                unless_short_of_memory(self.schedule(&mut task), ())?;
            }
            lengths.extend(task[0].standing.lengths.iter().map(|&own| part.length(own)));
            // Where no one pass is cheap, each path gives a run of lengths, so few need solving.
            if !task[0].standing.is_settled() {
                task = [Task::new(part, Goal::Longest)];
                self.schedule(&mut task)?;
                self.descend(&task[0], *multiple, |found| {
                    lengths.extend(found.lengths());
                    found
                        .lengths()
                        .take(1)
                        .for_each(|length| drop(exit::path(board, rule, found.path(length))));
                    true
                })?;
            }
            reasons.extend(task[0].standing.reason());
        }
        lengths.retain(|length| length.is_multiple_of(*multiple));
        lengths.sort_unstable();
        lengths.dedup();
        let reason = lowering.reason(reasons);
        let reason = if reason == Reason::Cells && !lengths.is_empty() { Reason::Matching } else { reason };
        Ok((lengths, reason))
    }

    /// Settles every length of `board`, with a path for each. `rule` has no length.
    pub(crate) fn census(&mut self, board: &Board, rule: &Rule) -> Census {
        let mut census = Census { bound: board.cells(), ..Census::default() };
        if !rule.is_plain_on(board) {
            census.is_complete =
                self.measure(|solver| solver.take_census_by_ends(board, rule, &mut census)).is_ok();
            return census;
        }
        let (mut feasible, mut settled_from) = (BTreeSet::new(), usize::MAX);
        let ended = self.measure(|solver| {
            let lowering = solver.lower(board, rule, true);
            let mut add = |path: Path, feasible: &mut BTreeSet<usize>| {
                let pushes = spare_pushes(&path, rule);
                feasible.extend((0..=pushes).map(|undone| path.len() - 2 * undone));
                census.paths.push(exit::path(board, rule, path));
            };
            lowering.direct.iter().for_each(|path| add(path.clone(), &mut feasible));
            let mut tasks = lowering.tasks(|_| Goal::Longest);
            let mut ended = tasks.chunks_mut(1).try_for_each(|task| solver.schedule(task));
            (census.bound, settled_from) = (feasible.last().copied().unwrap_or(0), 0);
            for task in &tasks {
                let bound = task.part.length(task.standing.bound);
                let mut reached = bound + 1;
                let descended = solver.descend(task, lowering.multiple, |found| {
                    for length in found.lengths() {
                        if !feasible.contains(&length) {
                            add(found.path(length), &mut feasible);
                        }
                        reached = if ended.is_ok() { length } else { reached };
                    }
                    ended.is_ok()
                });
                ended = ended.and(descended);
                (census.bound, settled_from) =
                    (census.bound.max(bound), settled_from.max(if ended.is_ok() { 0 } else { reached }));
            }
            ended
        });
        census.is_complete = ended.is_ok();
        if census.is_complete {
            census.bound = feasible.last().copied().unwrap_or(0);
        }
        census.infeasible =
            (settled_from.max(1)..=census.bound).filter(|length| !feasible.contains(length)).collect();
        census.paths.sort_by_key(|path| std::cmp::Reverse(path.len()));
        census
    }
}
