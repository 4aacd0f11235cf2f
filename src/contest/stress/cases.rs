//! The cases of a stress test: a mix in which each common fault has some kind that shows it.

use crate::batch::Failure;
use crate::format::{Case, End};
use crate::generate::Span;
use crate::generate::{Generator, Layout, LengthChoice, Recipe};
use crate::random::Random;
use crate::solver::Solver;

pub struct CaseSource {
    /// The contest's own, with its sizes.
    recipe: Recipe,
    /// `None` if the cases have none, or use every open cell.
    lengths: Option<Span>,
    solver: Solver,
    random: Random,
    /// The sizes at which a kind of length could not be had. To find that out again would be slow.
    hopeless: Vec<([u64; 2], LengthChoice)>,
}

impl CaseSource {
    pub fn new(recipe: Recipe, solver: Solver, seed: u64) -> CaseSource {
        let lengths = match &recipe.lengths {
            LengthChoice::None | LengthChoice::All => None,
            LengthChoice::Between(range) => Some(range.clone()),
            _ => Some(1..=recipe.layout.rows.end() * recipe.layout.cols.end()),
        };
        CaseSource { recipe, lengths, solver, random: Random::new(seed, 0), hopeless: Vec::new() }
    }

    /// The contest's rows and columns that are nearest to these.
    pub fn nearest_size(&self, rows: u64, cols: u64) -> [u64; 2] {
        let Layout { rows: all_rows, cols: all_cols, .. } = &self.recipe.layout;
        [(rows, all_rows), (cols, all_cols)].map(|(side, all)| side.clamp(*all.start(), *all.end()))
    }

    pub fn uses_all_cells(&self) -> bool {
        self.recipe.lengths == LengthChoice::All
    }

    pub fn allows(&self, Case { board, rule, .. }: &Case) -> bool {
        let (rows, cols) = (board.rows() as u64, board.cols() as u64);
        let is_in_place = |(given, end): (&Option<End>, _)| {
            given.is_none_or(|given| given.on(board.rows(), board.cols()) == Ok(end))
        };
        self.nearest_size(rows, cols) == [rows, cols]
            && board.open_count() >= 2
            && self.recipe.ends.iter().zip(board.ends()).all(is_in_place)
            && self.lengths.as_ref().zip(rule.length()).is_none_or(|(all, length)| all.contains(&length))
    }

    /// A case within the contest's limits, of at most `rows` by `cols` cells if those allow it.
    pub fn draw(&mut self, rows: u64, cols: u64) -> Result<Case, Failure> {
        let size = self.nearest_size(rows, cols);
        let Some(range) = self.lengths.clone() else { return self.make(size, self.recipe.lengths.clone()) };
        let kinds = [
            // The cell count is tight, and a path must be found or refuted in full.
            LengthChoice::Hard,
            LengthChoice::Hard,
            LengthChoice::Share(1..=100),
            LengthChoice::Share(1..=100),
            LengthChoice::Random,
            // Most of these are refused at the header.
            LengthChoice::Between(range.clone()),
        ];
        let kind = (size, kinds[self.random.index(kinds.len())].clone());
        if !self.hopeless.contains(&kind) {
            match self.make(size, kind.1.clone()) {
                Ok(case) if self.allows(&case) => return Ok(case),
                Ok(_) => {}
                Err(_) => self.hopeless.push(kind),
            }
        }
        self.make(size, LengthChoice::Between(range))
    }

    fn make(&mut self, [rows, cols]: [u64; 2], lengths: LengthChoice) -> Result<Case, Failure> {
        let walls = [0..=0, 0..=20, 10..=35, 10..=50][self.random.index(4)].clone();
        let all = &self.recipe.layout;
        let layout =
            Layout { rows: *all.rows.start()..=rows, cols: *all.cols.start()..=cols, walls, ..all.clone() };
        let recipe = Recipe { layout, lengths, ..self.recipe.clone() };
        Ok(Generator::new(recipe, self.solver.clone()).make(None, &mut self.random)?)
    }
}
