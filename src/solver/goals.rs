//! Each question as goals for the scheduler, and its answer put together from the parts'.

use num_bigint::BigUint;

use super::easy::misfit;
use super::lowering::{Lowering, Part};
use super::schedule::Task;
use super::{Solver, exit};
use crate::budget::Stop;
use crate::engine::search::Query;
use crate::engine::{Goal, Techniques};
use crate::model::{Board, Longest, Outcome, Path, Reason, Rule};

/// Nodes of search for a second path, before all paths are counted.
const SECOND_PATH_NODES: u64 = 20_000;

impl Solver {
    /// A named configuration is measured on the case as it was given.
    pub(super) fn lower(&self, board: &Board, rule: &Rule, sifts_lengths: bool) -> Lowering {
        match (misfit(board, rule), self.techniques()) {
            (Some(reason), _) => Lowering::empty(reason),
            (None, Some(_)) => Lowering::none(board, rule),
            (None, None) => Lowering::of(board, rule, sifts_lengths),
        }
    }

    pub(super) fn find_path(&mut self, board: &Board, rule: &Rule) -> Result<Outcome, Stop> {
        if let Some(outcome) = self.search_briefly(board, rule)? {
            return Ok(outcome);
        }
        if !rule.is_plain_on(board) {
            return self.find_path_by_ends(board, rule);
        }
        if let Some(techniques) = self.techniques() {
            // Not scheduled, as that would add to the times that the lab reports for small boards.
            let outcome =
                self.search(Query::new(board, rule, techniques), u64::MAX)?.ok_or(Stop::Nodes)?.outcome();
            let root_cut = self.stats.cuts().next().filter(|_| self.meter.activity.nodes == 1);
            return Ok(root_cut.map_or(outcome, |(technique, _)| Outcome::without_path(technique.into())));
        }
        let (lowering, length) =
            (self.lower(board, rule, false), rule.length().map(|length| length as usize));
        if let Some(path) = lowering.direct_of(length) {
            return Ok(Outcome::found(path.clone(), Reason::Construction));
        }
        let mut tasks =
            lowering.tasks(|part| length.map_or(Goal::Any, |length| Goal::Exactly(part.own_length(length))));
        self.schedule(&mut tasks)?;
        Ok(match tasks.iter_mut().find(|task| task.standing.has_wanted_path()) {
            Some(Task { part, standing, .. }) => Outcome {
                reason: standing.reason().unwrap_or(Reason::Path),
                path: standing.best.take().map(|path| part.path(path)),
            },
            None => Outcome::without_path(lowering.reason_of(&tasks)),
        })
    }

    /// Keeps `longest` true at every point, so that a limit loses nothing. A path of `beaten` steps
    /// or fewer is of no use, and may be missed.
    pub(super) fn find_longest(
        &mut self,
        board: &Board,
        rule: &Rule,
        beaten: usize,
        longest: &mut Longest,
    ) -> Result<(), Stop> {
        if !rule.is_plain_on(board) {
            return self.find_longest_by_ends(board, rule, longest);
        }
        let lowering = self.lower(board, rule, true);
        let mut tasks = lowering.tasks(|_| Goal::Longest);
        tasks.iter_mut().for_each(|task| task.standing.beaten = task.part.own_length(beaten));
        // One part's path cannot beat another's while its length may yet be sifted out.
        let together = if lowering.multiple == 1 { tasks.len().max(1) } else { 1 };
        let mut ended = tasks.chunks_mut(together).try_for_each(|tasks| self.schedule(tasks));
        let (mut best, mut bound) = (lowering.direct.clone(), 0);
        for task in &tasks {
            let mut found = None;
            let descended = self.descend(task, lowering.multiple, |paths| {
                found = paths.lengths().next().map(|length| paths.path(length));
                found.is_none()
            });
            ended = ended.and(descended);
            best = best.into_iter().chain(found).max_by_key(Path::len);
            bound = bound.max(task.part.length(task.standing.bound) / lowering.multiple * lowering.multiple);
        }
        let length = best.as_ref().map_or(0, Path::len);
        let reason = match lowering.reason_of(&tasks) {
            // A path that leaves no cell over meets the matching bound too.
            Reason::Cells if length > 0 => Reason::Matching,
            _ if lowering.multiple > 1 && !tasks.is_empty() && length < bound => Reason::Split,
            reason => reason,
        };
        let bound = if ended.is_ok() { length } else { bound.max(length) };
        *longest = Longest { path: best.map(|path| exit::path(board, rule, path)), bound, reason };
        ended
    }

    pub(super) fn count_paths(&mut self, board: &Board, rule: &Rule) -> Result<(BigUint, Reason), Stop> {
        if !rule.is_plain_on(board) {
            return self.count_paths_by_ends(board, rule);
        }
        let (lowering, length) = (self.lower(board, rule, true), rule.length().map(|length| length as usize));
        let is_direct = lowering.direct_of(length).is_some();
        let (mut count, mut reasons) = (BigUint::from(u8::from(is_direct)), Vec::new());
        for part in &lowering.parts {
            let mut reason = Reason::Pattern;
            for length in lowering.own_lengths(part, length) {
                let mut task = [Task::new(part, Goal::Count(length))];
                self.schedule(&mut task)?;
                let [Task { standing, .. }] = task;
                reason =
                    if lowering.multiple > 1 { Reason::Split } else { standing.reason().unwrap_or(reason) };
                count += standing.count;
            }
            reasons.push(reason);
        }
        Ok((count, if is_direct { Reason::Split } else { lowering.reason(reasons) }))
    }

    /// Whether exactly one path obeys `rule`, with what settled that or the limit reached.
    pub(crate) fn has_one_path(&mut self, board: &Board, rule: &Rule) -> (bool, Reason) {
        if !rule.is_plain_on(board) {
            return match self.measure(|solver| solver.sole_candidate(board, rule)) {
                Ok(Some((board, rule))) => self.has_one_path(&board, &rule),
                Ok(None) => (false, Reason::Split),
                Err(limit) => (false, limit),
            };
        }
        let outcome = self.solve(board, rule);
        if outcome.path.is_none() {
            return (false, outcome.reason);
        }
        let query = Query { count_up_to: Some(2), ..Query::new(board, rule, Techniques::LIGHT) };
        if let Ok(Some(found)) = self.measure(|solver| solver.search(query, SECOND_PATH_NODES)) {
            return (found.count == 1, Reason::Exhausted);
        }
        let counted = self.count(board, rule);
        (counted.count == Some(1u8.into()), counted.reason)
    }
}

impl Lowering {
    pub(super) fn tasks(&self, goal: impl Fn(&Part) -> Goal) -> Vec<Task<'_>> {
        self.parts.iter().map(|part| Task::new(part, goal(part))).collect()
    }

    pub(super) fn reason_of(&self, tasks: &[Task]) -> Reason {
        self.reason(tasks.iter().filter_map(|task| task.standing.reason()))
    }
}
