//! One path of a case, and its longest, from the turns of its parts.

use super::ends::guess;
use super::part::{Part, Repeats};
use super::queue::Queue;
use super::rival::Rival;
use super::schedule::{Task, unless_short_of_memory};
use super::{Solver, exit};
use crate::budget::Stop;
use crate::engine::{Goal, Standing};
use crate::model::{Board, Features, Longest, Outcome, Path, Problem, Reason, Rule};

impl Solver {
    pub(super) fn find_path(&mut self, board: &Board, rule: &Rule) -> Result<Outcome, Stop> {
        if let Some(outcome) = self.search_at_once(board, rule)? {
            return Ok(outcome);
        }
        let is_plain = rule.is_plain_on(board);
        self.find_in_parts(board, rule, &mut |solver, part| {
            let Problem { board, rule, first_phase } = &part.problem;
            if !is_plain
                && *first_phase == 0
                && let Some(outcome) = solver.settle_part_at_once(board, rule)?
            {
                return Ok(outcome);
            }
            solver.settle(part, Goal::path(part.problem.length())).map(Standing::into_outcome)
        })
    }

    /// The first path that `solve` finds in a part.
    pub(super) fn find_in_parts(
        &mut self,
        board: &Board,
        rule: &Rule,
        solve: &mut dyn FnMut(&mut Solver, &Part) -> Result<Outcome, Stop>,
    ) -> Result<Outcome, Stop> {
        if rule.length().is_none() && Features::of(board, rule).can_be_cut_short() {
            // One round of the pattern does. If that would stop on a revisited start, the second does not.
            for rounds in 1..=1 + u64::from(rule.revisit_start()) {
                let outcome = self.find_in_parts(
                    board,
                    &rule.clone().with_length(Some(rounds * rule.period())),
                    solve,
                )?;
                if outcome.path.is_some() {
                    return Ok(outcome);
                }
            }
            return Ok(Outcome::without_path(Reason::Split));
        }
        if self.techniques().is_none()
            && let Some(part) = guess(board, rule)
        {
            let guessed = self.turn(part.first_turn(), |solver| solve(solver, &part));
            if let Some(Outcome { path: Some(path), reason }) = unless_short_of_memory(guessed, None)? {
                return Ok(Outcome::found(part.path(path), reason));
            }
        }
        let (mut queue, mut found, mut last) = (Queue::new(self, board, rule, Repeats::Kept)?, None, None);
        let mut rival = Rival::new(self, &queue, Goal::path(queue.whole.problem.length()), None);
        loop {
            if let Some(standing) = rival.catch_up(self, &queue)? {
                return Ok(standing.into_outcome());
            }
            let played = queue.play(self, |solver, part| {
                let Outcome { path, reason } = solve(solver, part)?;
                (found, last) =
                    (path.map(|path| Outcome::found(part.path(path), reason)), Some(part.reason(reason)));
                Ok(())
            })?;
            if !played || found.is_some() {
                return Ok(found.unwrap_or_else(|| Outcome::without_path(queue.reason(last))));
            }
        }
    }

    /// Keeps `longest` true at every point, so that a limit loses nothing.
    pub(super) fn find_longest(
        &mut self,
        board: &Board,
        rule: &Rule,
        longest: &mut Longest,
    ) -> Result<(), Stop> {
        let (mut queue, mut last) = (Queue::new(self, board, rule, Repeats::Sifted)?, None);
        let length = |longest: &Longest| longest.path.as_ref().map_or(0, Path::len);
        loop {
            let beaten = length(longest);
            let played = queue.play(self, |solver, part| {
                let mut task = Task::new(&part.problem, Goal::Longest);
                task.standing.beaten = part.own_length(beaten);
                let ended = solver.schedule(part, &mut task);
                part.bound = part.bound.min(part.length(task.standing.bound)) / part.multiple * part.multiple;
                last = task.standing.reason().map(|reason| part.reason(reason));
                ended.and(solver.descend(part, &task, |found| {
                    let Some(length) = found.lengths().next() else { return true };
                    if length > beaten {
                        longest.path = Some(exit::path(board, rule, found.path(length)));
                    }
                    last = last.map(|reason| {
                        if length < part.bound && part.multiple > 1 { Reason::Split } else { reason }
                    });
                    false
                }))
            });
            queue.want_at_least(length(longest) + 1);
            // Going through all that wait takes too long to do after every turn.
            if played != Ok(true) || length(longest) > beaten {
                (longest.bound, longest.reason) = (queue.bound().max(length(longest)), queue.reason(last));
                self.meter.activity.of_case =
                    Some([length(longest), longest.bound]).filter(|_| !queue.is_empty());
            }
            // A limit that comes as the last bound is met takes nothing away.
            if played.is_err() && longest.bound == length(longest) || !played? {
                return Ok(());
            }
        }
    }
}
