//! How hard a puzzle or a fill level with one solution is, and suites that rise in that.

use std::collections::{BTreeMap, VecDeque};

use super::suite::Made;
use super::{GenerateError, Generator, LengthChoice, Recipe, fill, out_of_reach};
use crate::engine::deduce::Puzzle;
use crate::format::Case;
use crate::model::{Board, Direction, Problem, Reason};

pub const TAG: &str = "difficulty";

/// A rising suite is chosen from this many cases more than it has.
pub const SPARE_CASES: u64 = 200;

impl Recipe {
    pub fn is_rated(&self) -> bool {
        let has_plain_steps = self.pattern.is_unit() && !self.pattern.revisit_start();
        self.puzzle.is_some() || self.one_path && self.lengths == LengthChoice::All && has_plain_steps
    }
}

impl Generator {
    /// 1 if forced moves alone solve it. Each level above stands for twice as many trials that fail
    /// before the solution is found and shown to be the only one.
    pub(super) fn difficulty(&mut self, case: &Case) -> Result<u32, GenerateError> {
        let problem = as_a_player_sees_it(case);
        let mut trials = 0;
        let rated = self.solver.aside(|meter| {
            let mut puzzle = Puzzle::new(&problem, problem.length(), meter)?;
            let ended = std::iter::from_fn(|| puzzle.next_path(meter).transpose()).find_map(Result::err);
            trials = puzzle.trials();
            ended.map_or(Ok(()), Err)
        });
        match rated {
            Err(reason) if reason != Reason::NodeLimit || trials == 0 => {
                Err(out_of_reach(reason, "the difficulty", &case.board))
            }
            _ => Ok(1 + u64::BITS - trials.leading_zeros()),
        }
    }
}

/// The same solution as a path in one direction, with the ends that anyone sees at a glance.
fn as_a_player_sees_it(Case { board, rule, .. }: &Case) -> Problem {
    let [start, target] = if rule.is_loop() {
        // The first open cell has only two neighbors, so the loop can be cut open beside it.
        let first =
            (0..board.cells() as u32).map(|index| board.cell_at(index)).find(|&cell| board.is_open(cell));
        [first, first.map(|cell| Direction::Down.from(cell))]
    } else if rule.has_clues() {
        board.ends()
    } else {
        let mut dead_ends = fill::spare_dead_ends(board, false);
        board.ends().map(|end| end.or_else(|| dead_ends.next()))
    };
    let board: Board = board.clone().with_ends(start, target).expect("both are open, and they differ");
    Problem::new(&board, &rule.clone().opened().with_all_cells())
}

/// `count` of `pool`, easiest first, shared as evenly among its difficulties as they allow.
pub fn rising(pool: Vec<Made>, count: u64) -> Vec<Made> {
    let difficulty = |made: &Made| made.case.tags.get(TAG).and_then(|value| value.as_u64());
    let mut levels = BTreeMap::<_, VecDeque<Made>>::new();
    pool.into_iter().for_each(|made| levels.entry(difficulty(&made)).or_default().push_back(made));
    let mut chosen = Vec::new();
    while (chosen.len() as u64) < count && !levels.is_empty() {
        let mut round: Vec<_> = levels.values_mut().collect();
        let (last, wanted) =
            (round.len() - 1, (count - chosen.len() as u64).min(round.len() as u64) as usize);
        chosen.extend((0..wanted).flat_map(|place| round[place * last / (wanted - 1).max(1)].pop_front()));
        levels.retain(|_, level| !level.is_empty());
    }
    chosen.sort_by_key(difficulty);
    (0..).zip(&mut chosen).for_each(|(index, made)| made.ticket.index = index);
    chosen
}
