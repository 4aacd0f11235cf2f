//! Deduction from clues, for single steps: what each cell's edges force, trial where that ends, and a
//! clause learned from each contradiction. It needs no fixed ends.

mod formula;
mod learner;
mod puzzle;
mod rings;

pub use self::puzzle::Puzzle;
use super::{Engine, Entry, Goal, Job, Turn};
use crate::budget::Stop;
use crate::model::{Features, Reason};

/// Its first turn is this many times that of the others, which seldom settle a puzzle.
const HEAD_START: u64 = 32;
/// Each path that is counted leaves a clause, so many are better left to the search.
const MOST_COUNTED: u64 = 2048;

pub const ENGINE: Entry = Entry { honors: Features::CLUES.and(Features::FREE_END), start };
/// Finds a path of any length through the clues, for the construction to bring to the length.
pub const OF_ANY_LENGTH: Entry =
    Entry { honors: Features::SIDES.and(Features::VIA).and(Features::ORDER), start: start_loosely };

fn start(job: &Job) -> Option<Box<dyn Engine>> {
    let (features, goal) = (job.problem.features(), job.standing.goal);
    let applies = goal != Goal::Lengths
        && !features.take_any_route()
        && (goal == Goal::Any || !features.can_be_swept());
    // With a step clue each length is a puzzle of its own. Only a longest path is sought from the top.
    let length = goal.length().or(features.meet(Features::AT).then_some(job.standing.ladder.least));
    applies.then(|| Box::new(Lengths { length, puzzle: None, count: 0 }) as _)
}

fn start_loosely(job: &Job) -> Option<Box<dyn Engine>> {
    let applies = matches!(job.standing.goal, Goal::Exactly(_) | Goal::Longest)
        && !job.problem.features().take_any_route();
    (applies && !job.problem.is_puzzle()).then(|| Box::new(AnyLength(None)) as _)
}

struct AnyLength(Option<Puzzle>);

impl Engine for AnyLength {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        if job.standing.best.is_some() {
            return Ok(Turn::Retired);
        }
        let puzzle = match &mut self.0 {
            Some(puzzle) => puzzle,
            unset => unset.insert(Puzzle::new(job.problem, None, job.meter)?),
        };
        match job.meter.turn(4 * job.nodes, |meter| puzzle.next_path(meter))? {
            None => return Ok(Turn::Paused),
            Some(Some(path)) => job.standing.offer(path, Reason::Deduction),
            Some(None) => job.standing.cap(0, Reason::Deduction),
        }
        Ok(Turn::Retired)
    }
}

/// Takes the lengths that the goal allows one after another, or all at once.
struct Lengths {
    length: Option<usize>,
    puzzle: Option<Puzzle>,
    count: u64,
}

impl Engine for Lengths {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        let Job { problem, standing, meter, round, nodes, is_alone, .. } = job;
        let share = match standing.goal {
            _ if *is_alone => u64::MAX,
            _ if problem.is_puzzle() => nodes.saturating_mul(4.max(HEAD_START >> (*round).min(8))),
            Goal::Count(_) => *nodes / 8,
            _ => *nodes,
        };
        let until = meter.activity.nodes.saturating_add(share);
        while !standing.is_settled() && self.count < MOST_COUNTED {
            if standing.goal == Goal::Longest && self.length != Some(standing.bound) {
                (self.length, self.puzzle) = (Some(standing.bound), None);
            }
            let left = until.saturating_sub(meter.activity.nodes);
            let puzzle = match &mut self.puzzle {
                Some(puzzle) => puzzle,
                None if left < Puzzle::size(problem, self.length) => return Ok(Turn::Paused),
                unset => unset.insert(Puzzle::new(problem, self.length, meter)?),
            };
            let Some(found) = meter.turn(left, |meter| puzzle.next_path(meter))? else {
                return Ok(Turn::Paused);
            };
            self.count += u64::from(found.is_some());
            let next = self
                .length
                .filter(|_| standing.goal.length().is_none())
                .map(|length| standing.ladder.above(length));
            match (found, standing.goal) {
                (Some(_), Goal::Count(_)) if Some(self.count) != standing.enough => {}
                (Some(_), Goal::Count(_)) => standing.set_count(self.count.into(), Reason::Deduction),
                (Some(path), _) => standing.offer(path, Reason::Deduction),
                (None, Goal::Longest) => standing.cap(standing.bound - 1, Reason::Deduction),
                (None, _) if next.is_some_and(|next| next <= problem.free_cells()) => {
                    (self.length, self.puzzle) = (next, None)
                }
                (None, _) => standing.set_count(self.count.into(), Reason::Deduction),
            }
        }
        Ok(Turn::Retired)
    }
}
