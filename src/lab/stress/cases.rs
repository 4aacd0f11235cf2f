//! The cases of a stress test: a mix in which each common fault has some kind that shows it.

use crate::batch::Failure;
use crate::format::Case;
use crate::lab::Judge;
use crate::lab::generate::{BoardKind, Generator, Layout, LengthChoice, Recipe};
use crate::lab::random::Random;
use crate::model::Rule;
use crate::solver::Solver;

pub struct CaseSource {
    judge: Judge,
    pattern: Rule,
    random: Random,
}

impl CaseSource {
    pub fn new(judge: Judge, revisit_start: bool, seed: u64) -> CaseSource {
        CaseSource {
            judge,
            pattern: judge.pattern().with_revisit_start(revisit_start),
            random: Random::new(seed, 0),
        }
    }

    /// A case of at most `rows` by `cols` cells, within the judge's limits.
    pub fn draw(&mut self, rows: u64, cols: u64) -> Result<Case, Failure> {
        let kinds = [
            // The cell count is tight, and a path must be found or refuted in full.
            LengthChoice::Hard,
            LengthChoice::Hard,
            LengthChoice::Share(1..=100),
            LengthChoice::Share(1..=100),
            LengthChoice::Random,
            // Most of these are refused at the header.
            self.judge.lengths().map_or(LengthChoice::None, LengthChoice::Between),
        ];
        let lengths = self
            .judge
            .lengths()
            .map_or(LengthChoice::None, |_| kinds[self.random.index(kinds.len())].clone());
        let walls = [0..=0, 0..=20, 10..=35, 10..=50][self.random.index(4)].clone();
        let least = *self.judge.sides().start();
        let layout =
            Layout { kind: BoardKind::Scatter, rows: least..=rows, cols: least..=cols, walls, loops: 0 };
        let recipe = Recipe {
            layout,
            pattern: self.pattern.clone(),
            lengths,
            format: self.judge.format(),
            one_path: false,
            climb: None,
        };
        Ok(Generator::new(recipe, Solver::default()).make(None, &mut self.random)?)
    }
}
