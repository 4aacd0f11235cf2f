//! Every feasible length of a case, and on request a path for each.

use super::part::Repeats;
use super::queue::Queue;
use super::schedule::{Task, unless_short_of_memory};
use super::{Solver, exit};
use crate::budget::Stop;
use crate::engine::Goal;
use crate::engine::construct::spare_pushes;
use crate::model::{Board, Features, Longest, Path, Reason, Rule};

/// All that has been learned of a case's lengths. It is true at every point.
pub struct Census<'a> {
    board: &'a Board,
    rule: &'a Rule,
    is_feasible: Vec<bool>,
    /// Above this, a length that is not known to be feasible is not.
    pub unsettled: usize,
    /// If they are kept, a path for each length, or a longer one that can lose pushes down to it.
    pub paths: Option<Vec<Path>>,
}

impl<'a> Census<'a> {
    /// `rule` has no length.
    pub fn new(board: &'a Board, rule: &'a Rule, keeps_paths: bool) -> Census<'a> {
        Census {
            board,
            rule,
            is_feasible: Vec::new(),
            unsettled: board.open_count(),
            paths: keeps_paths.then(Vec::new),
        }
    }

    pub fn has(&self, length: usize) -> bool {
        self.is_feasible.get(length) == Some(&true)
    }

    /// No path is longer.
    pub fn bound(&self) -> usize {
        self.unsettled.max(self.is_feasible.len().saturating_sub(1))
    }

    fn note(&mut self, length: usize) {
        self.is_feasible.resize(self.is_feasible.len().max(length + 1), false);
        self.is_feasible[length] = true;
    }

    /// Notes falling lengths that all come of one path, which is checked.
    fn add(&mut self, lengths: impl Iterator<Item = usize>, path: impl Fn(usize) -> Path) {
        for (index, length) in lengths.enumerate() {
            if !self.has(length) && (index == 0 || self.paths.is_some()) {
                let path = exit::path(self.board, self.rule, path(length));
                if self.paths.is_some() {
                    (0..=spare_pushes(&path, self.board, self.rule))
                        .for_each(|undone| self.note(length - 2 * undone));
                    self.paths.get_or_insert_default().push(path);
                }
            }
            self.note(length);
        }
    }
}

impl Solver {
    /// Fills `census` as far as the limits of one case allow. Gives what settled it, or the limit reached.
    pub(crate) fn take_census(&mut self, census: &mut Census) -> Result<Reason, Reason> {
        self.measure(|solver| match Features::of(census.board, census.rule).can_be_cut_short() {
            true => solver.cut_longest_short(census),
            false => solver.descend_each_part(census),
        })
    }

    fn descend_each_part(&mut self, census: &mut Census) -> Result<Reason, Stop> {
        let (mut queue, mut last) = (Queue::new(self, census.board, census.rule, Repeats::Sifted)?, None);
        let (ladder, mut first_gap) = (queue.whole.problem.ladder(), 0);
        while let Some(part) = queue.next(&mut self.meter)? {
            let mut task = Task::new(&part.problem, Goal::Lengths);
            if self.techniques().is_none() && census.paths.is_none() {
                unless_short_of_memory(self.schedule(&part, &mut task), ())?;
            }
            let lengths = task.standing.lengths.iter().map(|&own| part.length(own));
            lengths
                .filter(|length| length.is_multiple_of(part.multiple))
                .for_each(|length| census.note(length));
            // Where no one pass is cheap, each path gives a run of lengths, so few need solving.
            if !task.standing.is_settled() {
                task = Task::new(&part.problem, Goal::Longest);
                let ended = self.schedule(&part, &mut task);
                let mut unsettled = part.length(task.standing.bound);
                let descended = self.descend(&part, &task, |found| {
                    census.add(found.lengths(), |length| found.path(length));
                    unsettled = found
                        .lengths()
                        .last()
                        .filter(|_| ended.is_ok())
                        .map_or(unsettled, |length| length - 1);
                    ended.is_ok()
                });
                ended.and(descended).inspect_err(|_| census.unsettled = unsettled.max(queue.bound()))?;
            }
            last = task.standing.reason().map(|reason| part.reason(reason));
            while let Some(next) =
                ladder.map(|ladder| ladder.above(first_gap)).filter(|&next| census.has(next))
            {
                first_gap = next;
            }
            queue.want_at_least(ladder.map_or(0, |ladder| ladder.above(first_gap)));
        }
        census.unsettled = 0;
        Ok(queue.reason(last))
    }

    fn cut_longest_short(&mut self, census: &mut Census) -> Result<Reason, Stop> {
        let Census { board, rule, .. } = *census;
        let mut longest = Longest { path: None, bound: board.open_count(), reason: Reason::Split };
        let ended = self.find_longest(board, rule, &mut longest);
        let (path, period) = (longest.path.unwrap_or_default(), rule.period() as usize);
        let cut = |length: usize| {
            let skipped = if board.fixed_target().is_none() { 0 } else { path.len() - length };
            let start = path.start().and_then(|start| path.cells(start).nth(skipped));
            path.steps().skip(skipped).take(length).collect::<Path>().with_start(start)
        };
        // It cannot stop on its start, so that one length needs a path of its own.
        let start = path.first_cell(board);
        let back =
            (1..).zip(path.cells(start).skip(1)).find_map(|(steps, cell)| (cell == start).then_some(steps));
        census.add(
            (1..=path.len() / period)
                .rev()
                .map(|rounds| rounds * period)
                .filter(|&length| Some(length) != back),
            cut,
        );
        census.unsettled = longest.bound;
        ended?;
        if let Some(back) = back
            && let Some(path) = self.find_path(board, &rule.clone().with_length(Some(back as u64)))?.path
        {
            census.add([back].into_iter(), |_| path.clone());
        }
        census.unsettled = 0;
        Ok(longest.reason)
    }
}
