//! Makes cases to a recipe.
//!
//! A choice here may depend on the seed and on facts about a board, never on how the solver found
//! them, so that a faster solver gives the same suite. That is why a question that passes the node
//! limit is an error and not a reason to draw again. Only `climb` and `difficulty` look at the solver's work.

mod climb;
mod difficulty;
mod fill;
mod judge;
mod layout;
mod lengths;
mod patience;
mod puzzle;
mod request;
#[cfg(feature = "lab")]
mod save;
mod skew;
mod suite;
mod sweep;
#[cfg(feature = "lab")]
mod threads;

use self::climb::Climb;
pub use self::climb::Hardness;
pub use self::judge::Judge;
pub use self::layout::{BoardKind, Layout};
pub use self::lengths::LengthChoice;
use self::patience::Patience;
pub use self::request::{SuiteRequest, Unsaid};
use self::skew::Rejection;
pub use self::skew::Skew;
pub use self::suite::{GeneratedCases, Suite};
pub use self::sweep::{MOST_POINTS, Swept};
#[cfg(feature = "lab")]
pub use self::threads::Text;
use crate::check::check_path;
use crate::format::{Case, End, Format, Numbers, Unit};
use crate::model::{Board, Cell, Ladder, Reason, Rule, Verdict};
use crate::random::Random;
use crate::solver::{Answer, Question, Solver};

pub type Span = std::ops::RangeInclusive<u64>;

/// Draws for one case before the recipe counts as impossible: at most this many...
const MOST_DRAWS: u64 = 100_000;
/// ...and at most this many cells in all, so that large boards give up in time too.
const MOST_CELLS: u64 = 20_000_000;
/// Building a fill level counts as drawing this many boards.
const LEVEL_COST: u64 = 200;

/// Why a [`SuiteRequest`] cannot be met.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct GenerateError(String);

#[derive(Clone, Debug)]
pub struct Recipe {
    pub layout: Layout,
    /// The start and the target, where they are not drawn. That of a loop is free.
    pub ends: [Option<End>; 2],
    /// The rule, without a length.
    pub pattern: Rule,
    pub lengths: LengthChoice,
    pub format: Format,
    pub unit: Unit,
    /// Keeps only the cases that have exactly one path.
    pub one_path: bool,
    /// Further draws for a case with a longer path.
    pub favor_long: u64,
    pub climb: Option<Climb>,
    pub puzzle: Option<Numbers>,
    /// The most fences in a puzzle.
    pub fences: u64,
}

pub struct Generator {
    recipe: Recipe,
    solver: Solver,
    /// Stands in for the solver that `climb` makes boards hard for.
    victim: Option<Solver>,
    skew: Skew,
    /// That of the last case alone.
    hardness: Hardness,
}

impl Generator {
    pub fn new(recipe: Recipe, solver: Solver) -> Generator {
        let victim = recipe.climb.map(|climb| climb.victim(&solver));
        Generator { recipe, solver, victim, skew: Skew::default(), hardness: Hardness::default() }
    }

    /// A case that meets the recipe, with the verdict `wanted` if one is.
    #[inline]
    pub fn make(&mut self, wanted: Option<Verdict>, random: &mut Random) -> Result<Case, GenerateError> {
        let layout = &self.recipe.layout;
        let is_built = self.recipe.builds_levels();
        let cost = layout.rows.end() * layout.cols.end() * if is_built { LEVEL_COST } else { 1 };
        let most_draws = (MOST_CELLS / cost).clamp(20, MOST_DRAWS);
        let failure = if self.recipe.one_path { Rejection::NotOnePath } else { Rejection::OtherAnswer };
        let is_sure = is_built && wanted != Some(Verdict::No);
        let is_rare = self.recipe.lengths == LengthChoice::All && !is_built && wanted != Some(Verdict::No);
        let mut patience = is_rare.then(|| Patience::new(cost, self.solver.limits()));
        let mut skew = Skew::default();
        for draw in 0..most_draws {
            // A no that counting cannot settle either is better, but some boards have none.
            let is_choosy = wanted == Some(Verdict::No) && draw < most_draws / 50;
            match self.draw(wanted, random)? {
                Err(why) => skew.reject(why),
                Ok(case) if is_choosy && self.is_plain_no(&case) => skew.reject(Rejection::PlainNo),
                Ok(case) if is_rare && fill::is_plainly_unfillable(&case) => skew.reject(failure),
                Ok(case) if is_sure || self.accepts_within(patience.as_mut(), &case, wanted)? => {
                    self.skew += skew;
                    let case =
                        if self.recipe.favor_long > 0 { self.longest_of_more(case, random)? } else { case };
                    self.skew.crowded += u64::from(is_built && self.recipe.is_crowded(&case.board));
                    return if self.victim.is_some() { self.climb(case, wanted, random) } else { Ok(case) };
                }
                Ok(_) if patience.as_ref().is_some_and(Patience::is_spent) => break,
                Ok(_) => skew.reject(failure),
            }
        }
        let demand = match wanted {
            Some(Verdict::Yes) => " with the answer yes",
            Some(_) => " with the answer no",
            None => "",
        };
        let advice = if is_rare { patience::ADVICE } else { "try other sizes, walls or lengths" };
        Err(GenerateError(format!("no case{demand} turned up among the boards drawn, {skew}: {advice}")))
    }

    #[inline]
    fn draw(
        &mut self,
        wanted: Option<Verdict>,
        random: &mut Random,
    ) -> Result<Result<Case, Rejection>, GenerateError> {
        let board = match self.recipe.builds_levels() {
            true => match (self.level(wanted, random), self.recipe.puzzle) {
                (Some((board, path)), Some(numbers)) => {
                    return self.go_on().and_then(|()| self.puzzle(numbers, board, &path, random));
                }
                (level, _) => level.map(|(board, _)| board).ok_or(Rejection::NoRoom),
            },
            false => self
                .recipe
                .layout
                .board(random)
                .ok_or(Rejection::TooSmall)
                .and_then(|board| self.with_ends(board)),
        };
        self.go_on()?;
        match board {
            Ok(board) => self.with_length(board, wanted.is_some(), random),
            Err(why) => Ok(Err(why)),
        }
    }

    /// A drawn board, with the ends that the recipe gives. A wall in the place of one is opened.
    #[inline]
    fn with_ends(&self, board: Board) -> Result<Board, Rejection> {
        if self.recipe.ends == [None; 2] {
            return Ok(board);
        }
        let (rows, cols, drawn) = (board.rows(), board.cols(), [board.start(), board.target()]);
        let placed = self.recipe.ends.map(|end| end?.on(rows, cols).ok()?);
        let [start, target] = [0, 1].map(|end| match self.recipe.ends[end] {
            Some(_) => placed[end],
            None => [drawn[end], drawn[1 - end]].into_iter().find(|&cell| !placed.contains(&Some(cell))),
        });
        Board::without_ends(rows, cols, |cell: Cell| board.is_open(cell) || placed.contains(&Some(cell)))
            .and_then(|walls| walls.with_ends(start, target))
            .map_err(|_| Rejection::NoRoom)
    }

    /// A solver heeds a stop only in a hard case, and a long run may have none.
    #[inline]
    fn go_on(&self) -> Result<(), GenerateError> {
        if self.solver.is_stopped() { Err(GenerateError("the run was stopped".into())) } else { Ok(()) }
    }

    /// Of `case` and some more draws, the first with the longest path among those that have only one.
    fn longest_of_more(&mut self, mut case: Case, random: &mut Random) -> Result<Case, GenerateError> {
        let mut longest = self.path_length(&case)?;
        for _ in 0..self.recipe.favor_long {
            // One cause for all that lose, since which test they fail first depends on the solver.
            self.skew.reject(Rejection::Shorter);
            let Ok(rival) = self.draw(Some(Verdict::Yes), random)? else { continue };
            if rival.rule.length().is_some_and(|length| length <= longest) {
                continue;
            }
            // Any short path rules a rival out: it is the only one, or there are several.
            let length = self.path_length(&rival)?;
            if length > longest && self.accepts(&rival, None)? {
                (case, longest) = (rival, length);
            }
        }
        Ok(case)
    }

    /// The length of some path, or 0.
    fn path_length(&mut self, case: &Case) -> Result<u64, GenerateError> {
        Ok(self.answer(Question::Solve, case)?.path().map_or(0, |path| path.len() as u64))
    }

    /// The case of `board`, unless it has no length of the kind asked for.
    #[inline]
    fn with_length(
        &mut self,
        board: Board,
        needs_parity: bool,
        random: &mut Random,
    ) -> Result<Result<Case, Rejection>, GenerateError> {
        let Recipe { pattern, lengths, format, unit, .. } = &self.recipe;
        let case = |board, rule| Case { unit: *unit, ..Case::new(board, rule, *format) };
        let (open, fitting) = (board.open_count() as u64, || Ladder::of(&board, pattern));
        let mut draw = |range, needs_parity| match needs_parity {
            true => fitting()?.draw(&range, random),
            false => Some(random.within(&range)),
        };
        let length = match lengths {
            LengthChoice::None => return Ok(Ok(case(board, pattern.clone()))),
            LengthChoice::All => {
                let rule = pattern.clone().with_all_cells().on(&board);
                let fits = rule.length().is_none_or(|length| draw(length..=length, needs_parity).is_some());
                return Ok(fits.then(|| case(board, rule)).ok_or(Rejection::NoFittingLength));
            }
            LengthChoice::Random => draw(1..=open, needs_parity),
            LengthChoice::Between(range) => draw(range.clone(), needs_parity),
            LengthChoice::Share(share) => fitting().map(|fitting| fitting.draw_share(share, open, random)),
            LengthChoice::Hard => {
                let longest = self.solver.longest(&board, pattern);
                settled(longest.reason, "the longest length", &board)?;
                let Some(longest) = longest.path.map(|path| path.len() as u64) else {
                    return Ok(Err(Rejection::NoPath));
                };
                fitting().and_then(|Ladder { step, .. }| {
                    let step = step as u64;
                    draw(longest.saturating_sub(step)..=longest + step, true)
                })
            }
        };
        let rule = length.map(|length| pattern.clone().with_length(Some(length)));
        Ok(rule.map(|rule| case(board, rule)).ok_or(Rejection::NoFittingLength))
    }

    #[inline]
    fn accepts(&mut self, case: &Case, wanted: Option<Verdict>) -> Result<bool, GenerateError> {
        if self.recipe.one_path {
            let (is_unique, reason) = self.has_one_solution(case);
            return settled(reason, "the number of paths", &case.board).map(|()| is_unique);
        }
        wanted.map_or(Ok(true), |wanted| Ok(self.answer(Question::Solve, case)?.verdict() == wanted))
    }

    /// Where both ends are free, a path and its reverse are one solution.
    fn has_one_solution(&mut self, Case { board, rule, .. }: &Case) -> (bool, Reason) {
        let mut paths = 1;
        if board.ends() == [None; 2] && !rule.is_loop() {
            let outcome = self.solver.solve(board, rule);
            let Some(path) = outcome.path else { return (false, outcome.reason) };
            let reverse = path.reversed().with_start(path.cells(path.first_cell(board)).last());
            paths += u64::from(check_path(board, rule, &reverse).is_ok());
        }
        let counted = self.solver.count_at_most(board, rule, paths + 1);
        (counted.count == Some(paths.into()), counted.reason)
    }

    /// Whether the cell count, the Manhattan distance or, in a fill level, a dead end refutes the case.
    fn is_plain_no(&self, Case { board, rule, .. }: &Case) -> bool {
        let least =
            board.fixed_start().zip(board.fixed_target()).map_or(1, |(start, target)| start.distance(target));
        let possible = least..board.open_count() + usize::from(rule.is_loop());
        rule.length().is_some_and(|length| !possible.contains(&(length as usize)))
            || self.recipe.builds_levels() && fill::has_spare_dead_end(board, rule.is_loop())
    }

    fn answer(&mut self, question: Question, case: &Case) -> Result<Answer, GenerateError> {
        let answer = question.ask(&mut self.solver, case);
        settled(answer.reason(), "the answer", &case.board).map(|()| answer)
    }
}

fn settled(reason: Reason, question: &str, board: &Board) -> Result<(), GenerateError> {
    if reason.is_limit() { Err(out_of_reach(reason, question, board)) } else { Ok(()) }
}

fn out_of_reach(reason: Reason, question: &str, board: &Board) -> GenerateError {
    let size = format!("{}×{}", board.rows(), board.cols());
    GenerateError(format!(
        "{question} of a {size} board is out of reach ({reason}): raise that limit, or ask for smaller boards or easier lengths"
    ))
}
