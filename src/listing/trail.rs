//! The first moves of a part's paths, and the smaller part that they leave.

use super::branch::Branch;
use crate::budget::{Lease, Meter, Stop};
use crate::grid::field::{Field, Ways, each_way, way};
use crate::model::{Board, Cell, Direction, Path, Problem, Transform};
use crate::solver::Part;

pub const ALL_WAYS: Ways = 0b1111;

pub struct Trail {
    part: Part,
    field: Field,
    is_used: Vec<bool>,
    steps: Vec<Direction>,
    tip: usize,
    /// For each move, the ways that are still to be tried in its place.
    untried: Vec<Ways>,
    /// The cells of the last flood, the tip first.
    reached: Vec<u32>,
    _lease: Lease,
}

impl Trail {
    /// A trail of no moves yet.
    pub fn new(part: &Part, meter: &mut Meter) -> Result<Trail, Stop> {
        let Problem { board, rule, .. } = &part.problem;
        let (field, mut lease) = (Field::of(board, &rule.clues().fences, meter)?, part.lease(meter)?);
        let mut is_used = lease.table(field.size(), false)?;
        is_used[field.start] = true;
        lease.grow(board.open_count() * (size_of::<Direction>() + size_of::<Ways>() + size_of::<u32>()))?;
        let (tip, (steps, untried, reached)) = (field.start, Default::default());
        Ok(Trail { part: part.clone(), field, is_used, steps, tip, untried, reached, _lease: lease })
    }

    /// The index of the next move's stride.
    fn phase(&self) -> usize {
        let problem = &self.part.problem;
        (problem.first_phase + self.untried.len()) % problem.rule.strides().len()
    }

    fn stride(&self) -> usize {
        self.part.problem.rule.strides()[self.phase()] as usize
    }

    /// Those of `ways` in which the walls and the pattern allow the next move.
    pub fn allowed(&self, ways: Ways) -> Ways {
        let (field, stride) = (&self.field, self.stride());
        let may_end = self.phase() + 1 == self.part.problem.rule.strides().len();
        let is_allowed = |&direction: &Direction| {
            let end = (0..stride).try_fold(self.tip, |cell, _| {
                let goes_on = cell != field.target && field.links[cell] & way(direction) != 0;
                goes_on.then(|| field.beside(cell, direction)).filter(|&next| !self.is_used[next])
            });
            end.is_some_and(|end| end != field.target || may_end)
        };
        each_way(ways).filter(is_allowed).map(way).sum()
    }

    /// Makes a move that is allowed, and leaves `others` to be tried in its place.
    pub fn push(&mut self, direction: Direction, others: Ways) {
        for _ in 0..self.stride() {
            self.tip = self.field.beside(self.tip, direction);
            self.is_used[self.tip] = true;
            self.steps.push(direction);
        }
        self.untried.push(others);
    }

    /// Makes the moves of `path`, and leaves the `others` of each to be tried.
    pub fn follow(&mut self, mut path: impl Iterator<Item = Direction>, others: fn(Direction) -> Ways) {
        while let Some(direction) = path.nth(self.stride() - 1) {
            self.push(direction, others(direction));
        }
    }

    /// Takes back moves until it can make one that is untried. False if there is none.
    pub fn turn_aside(&mut self) -> bool {
        while let Some(untried) = self.untried.pop() {
            for step in self.steps.drain(self.steps.len() - self.stride()..) {
                self.is_used[self.tip] = false;
                self.tip = self.field.beside(self.tip, step.opposite());
            }
            let ways = self.allowed(untried);
            if let Some(direction) = each_way(ways).next() {
                self.push(direction, ways ^ way(direction));
                return true;
            }
        }
        false
    }

    /// The paths that begin with its moves. `None` if a flood shows that there are none.
    pub fn branch(&mut self, meter: &mut Meter) -> Result<Option<Branch>, Stop> {
        let problem = &self.part.problem;
        if problem.length().is_some_and(|length| length < self.steps.len()) {
            return Ok(None);
        }
        let length = problem.length().map(|length| length - self.steps.len());
        if self.tip == self.field.target {
            meter.spend(1)?;
            let path =
                length.is_none_or(|left| left == 0).then(|| self.steps.iter().copied().collect::<Path>());
            let path = path.filter(|path| !problem.rule.has_clues() || problem.is_met_by(path));
            return Ok(path.map(|path| Branch::One(self.part.path(path))));
        }
        let reaches_target = self.flood(length.unwrap_or(usize::MAX));
        meter.spend(self.reached.len())?;
        if !reaches_target || length >= Some(self.reached.len()) {
            return Ok(None);
        }
        Ok(self.part_left().map(Branch::Many))
    }

    /// Finds the cells that the rest of a path of at most `most_steps` could use, and says whether the
    /// target is one. Sound because such a path is no shorter than the way to any of its cells and
    /// the Manhattan distance from there.
    fn flood(&mut self, most_steps: usize) -> bool {
        let Trail { field, is_used, reached, tip, .. } = self;
        let target = field.place(field.target);
        let distance = |cell: Cell| cell.distance(target);
        reached.clear();
        reached.push(*tip as u32);
        let (mut layer, mut steps) = (0..1, 1);
        while !layer.is_empty() {
            for index in layer.clone() {
                let cell = reached[index] as usize;
                for next in field.neighbors(cell).filter(|_| cell != field.target) {
                    if !is_used[next] && steps + distance(field.place(next)) <= most_steps {
                        is_used[next] = true;
                        reached.push(next as u32);
                    }
                }
            }
            (layer, steps) = (layer.end..reached.len(), steps + 1);
        }
        let reaches_target = is_used[field.target];
        reached[1..].iter().for_each(|&cell| is_used[cell as usize] = false);
        reaches_target
    }

    /// The flood's cells on a board of their own, which near the end of a path fits in a few words.
    fn part_left(&self) -> Option<Part> {
        let field = &self.field;
        let places = || self.reached.iter().map(|&cell| field.place(cell as usize));
        let [top, left, bottom, right] =
            places().fold([usize::MAX, usize::MAX, 0, 0], |sides, Cell { row, col }| {
                [sides[0].min(row), sides[1].min(col), sides[2].max(row), sides[3].max(col)]
            });
        let (rows, cols) = (bottom + 1 - top, right + 1 - left);
        let moved = |cell: Cell| Cell::new(cell.row - top, cell.col - left);
        let index = |cell: Cell| cell.row * cols + cell.col;
        let mut words = vec![0; (rows * cols).div_ceil(64)];
        places().map(moved).map(index).for_each(|index| words[index / 64] |= 1 << (index % 64));
        let walls = Board::from_words_without_ends(rows, cols, words).ok()?;
        self.part.after(&self.steps, self.phase(), Transform::crop(top..bottom + 1, left..right + 1), walls)
    }
}
