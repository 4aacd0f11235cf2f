//! Makes cases to a recipe.
//!
//! A choice here may depend on the seed and on facts about a board, never on how the solver found
//! them, so that a faster solver gives the same suite. That is why a question that passes the node
//! limit is an error and not a reason to draw again. Only `climb` looks at the solver's work.

mod climb;
mod layout;
mod suite;

use std::ops::RangeInclusive;

pub use self::climb::Climb;
pub use self::layout::{Kind, Layout};
pub use self::suite::{Lines, Order, SuiteMaker, Tickets};
use super::random::Random;
use crate::batch::Failure;
use crate::format::{Case, Format};
use crate::model::{Board, Reason, Rule, Verdict};
use crate::solver::Solver;

/// Draws for one case before the recipe counts as impossible: at most this many...
const MOST_DRAWS: u64 = 100_000;
/// ...and at most this many cells in all, so that large boards give up in time too.
const MOST_CELLS: u64 = 20_000_000;

/// How a case gets its length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lengths {
    None,
    /// From 1 to the open cells.
    Random,
    Between(RangeInclusive<u64>),
    /// A percentage of the open cells, with the right parity.
    Share(RangeInclusive<u64>),
    /// The longest length, the one before it, or the one after.
    Hard,
}

#[derive(Clone, Debug)]
pub struct Recipe {
    pub layout: Layout,
    /// The rule, without a length.
    pub pattern: Rule,
    pub lengths: Lengths,
    pub format: Format,
    /// Keeps only the cases that have exactly one path.
    pub one_path: bool,
    pub climb: Option<Climb>,
}

pub struct Generator {
    recipe: Recipe,
    solver: Solver,
    /// Stands in for the solver that `climb` makes boards hard for.
    victim: Option<Solver>,
}

impl Generator {
    pub fn new(recipe: Recipe, solver: Solver) -> Generator {
        let victim = recipe.climb.map(|climb| climb.victim(&solver));
        Generator { recipe, solver, victim }
    }

    /// A case that meets the recipe, with the verdict `wanted` if one is.
    #[inline]
    pub fn make(&mut self, wanted: Option<Verdict>, random: &mut Random) -> Result<Case, Failure> {
        let layout = &self.recipe.layout;
        let most_draws = (MOST_CELLS / (layout.rows.end() * layout.cols.end())).clamp(20, MOST_DRAWS);
        for draw in 0..most_draws {
            let Some(board) = self.recipe.layout.board(random) else { continue };
            let Some(case) = self.with_length(board, wanted.is_some(), random)? else { continue };
            // A no that counting cannot settle either is better, but some boards have none.
            let is_dull = wanted == Some(Verdict::No) && draw < most_draws / 50 && is_plain_no(&case);
            if !is_dull && self.accepts(&case, wanted)? {
                return if self.victim.is_some() { self.climb(case, wanted, random) } else { Ok(case) };
            }
        }
        let demand = match wanted {
            _ if self.recipe.one_path => "exactly one path",
            Some(Verdict::Yes) => "the answer yes",
            Some(_) => "the answer no, and the right parity",
            None => "a path, or two open cells,",
        };
        Err(format!(
            "no case with {demand} turned up in {most_draws} draws: try other sizes, walls or lengths"
        )
        .into())
    }

    /// `None` if the board has no length of the kind asked for.
    #[inline]
    fn with_length(
        &mut self,
        board: Board,
        needs_parity: bool,
        random: &mut Random,
    ) -> Result<Option<Case>, Failure> {
        let Recipe { pattern, lengths, format, .. } = &self.recipe;
        let (open, step) = (board.open_count() as u64, pattern.length_step() as u64);
        let (range, needs_parity) = match lengths {
            Lengths::None => return Ok(Some(Case::new(board, pattern.clone(), *format))),
            Lengths::Random => (1..=open, needs_parity),
            Lengths::Between(range) => (range.clone(), needs_parity),
            Lengths::Share(share) => ((open * share.start()).div_ceil(100)..=open * share.end() / 100, true),
            Lengths::Hard => {
                let longest = self.solver.longest(&board, pattern);
                settled(longest.reason, "the longest length", &board)?;
                let Some(longest) = longest.path.map(|path| path.len() as u64) else { return Ok(None) };
                (longest.saturating_sub(step)..=longest + step, true)
            }
        };
        let length = match needs_parity.then(|| pattern.least_length(&board).map(|least| least as u64)) {
            None => random.within(&range),
            Some(Some(least)) if *range.end() >= least => {
                let steps = range.start().saturating_sub(least).div_ceil(step)..=(range.end() - least) / step;
                if steps.is_empty() {
                    return Ok(None);
                }
                least + step * random.within(&steps)
            }
            Some(_) => return Ok(None),
        };
        Ok(Some(Case::new(board, pattern.clone().with_length(Some(length)), *format)))
    }

    #[inline]
    fn accepts(&mut self, case: &Case, wanted: Option<Verdict>) -> Result<bool, Failure> {
        if self.recipe.one_path {
            let (is_unique, reason) = self.solver.has_one_path(&case.board, &case.rule);
            return settled(reason, "the number of paths", &case.board).map(|()| is_unique);
        }
        wanted.map_or(Ok(true), |wanted| Ok(self.verdict(case)? == wanted))
    }

    pub fn verdict(&mut self, case: &Case) -> Result<Verdict, Failure> {
        let outcome = self.solver.solve(&case.board, &case.rule);
        settled(outcome.reason, "the answer", &case.board).map(|()| outcome.verdict())
    }
}

/// Whether the cell count or the Manhattan distance refutes the case.
fn is_plain_no(Case { board, rule, .. }: &Case) -> bool {
    let (start, target) = (board.start(), board.target());
    let possible = start.row.abs_diff(target.row) + start.col.abs_diff(target.col)..board.open_count();
    rule.length().is_some_and(|length| !possible.contains(&(length as usize)))
}

fn settled(reason: Reason, question: &str, board: &Board) -> Result<(), Failure> {
    if !reason.is_limit() {
        return Ok(());
    }
    let size = format!("{}×{}", board.rows(), board.cols());
    Err(format!("{question} of a {size} board is out of reach ({reason}): raise that limit, or ask for smaller boards or easier lengths").into())
}
