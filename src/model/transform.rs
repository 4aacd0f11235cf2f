//! The one way in which a problem becomes another with the same paths: cropped, scaled down, mirrored
//! or reversed.

use std::ops::Range;

use super::{Board, Cell, Clues, Direction, Path, Problem, Rule, RuleParts, Side};

/// Takes every `scale`th row and column of a window, mirrors them as it says, and then swaps the two
/// if it says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transform {
    corner: Cell,
    /// The rows and the columns that it takes.
    size: [usize; 2],
    scale: usize,
    flips: [bool; 2],
    swaps: bool,
    /// Paths are walked from their other end.
    reverses: bool,
}

impl Transform {
    pub fn crop(rows: Range<usize>, cols: Range<usize>) -> Transform {
        let (corner, size) = (Cell::new(rows.start, cols.start), [rows.len(), cols.len()]);
        Transform { corner, size, scale: 1, flips: [false; 2], swaps: false, reverses: false }
    }

    pub fn identity(board: &Board) -> Transform {
        Transform::crop(0..board.rows(), 0..board.cols())
    }

    /// The crop that holds every path of up to `steps` steps between two cells.
    pub fn between(board: &Board, [from, to]: [Cell; 2], steps: usize) -> Transform {
        // To stray a row beyond both takes a step out and a step back.
        let span = |from: usize, to: usize, side: usize| {
            let spare = steps.saturating_sub(from.abs_diff(to)) / 2;
            from.min(to).saturating_sub(spare)..side.min(from.max(to) + 1 + spare)
        };
        Transform::crop(span(from.row, to.row, board.rows()), span(from.col, to.col, board.cols()))
    }

    /// The crop that holds every path of up to `steps` steps from `cell`.
    pub fn around(board: &Board, cell: Cell, steps: usize) -> Transform {
        Transform::between(board, [cell; 2], steps.saturating_mul(2))
    }

    /// For strides that are all multiples of `scale`. Moves then begin and end only on every `scale`th
    /// row and column from the start, and each cell between two of those lies on one edge alone.
    pub fn scaling(board: &Board, scale: usize) -> Transform {
        let corner = Cell::new(board.start().row % scale, board.start().col % scale);
        let size = [board.rows() - corner.row, board.cols() - corner.col].map(|side| side.div_ceil(scale));
        Transform { corner, size, scale, ..Transform::identity(board) }
    }

    /// The eight rotations and mirrorings.
    pub fn symmetries(board: &Board) -> impl Iterator<Item = Transform> + Clone + use<> {
        let whole = Transform::identity(board);
        (0..8).map(move |bits| Transform {
            flips: [bits & 1 != 0, bits & 2 != 0],
            swaps: bits & 4 != 0,
            ..whole
        })
    }

    /// A step clue has an image only at an exact length.
    pub fn reversal(board: &Board) -> Transform {
        Transform { reverses: true, ..Transform::identity(board) }
    }

    /// The rows and the columns of an image.
    pub fn size(&self) -> [usize; 2] {
        self.swapped(self.size)
    }

    fn swapped(&self, [row, col]: [usize; 2]) -> [usize; 2] {
        if self.swaps { [col, row] } else { [row, col] }
    }

    fn flipped(&self, place: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| if self.flips[axis] { self.size[axis] - 1 - place[axis] } else { place[axis] })
    }

    /// The image of a cell, if it has one.
    pub fn cell(&self, cell: Cell) -> Option<Cell> {
        let along = |place: usize, first: usize, size: usize| {
            let offset = place.checked_sub(first).filter(|offset| offset.is_multiple_of(self.scale))?;
            Some(offset / self.scale).filter(|&place| place < size)
        };
        let place = [
            along(cell.row, self.corner.row, self.size[0])?,
            along(cell.col, self.corner.col, self.size[1])?,
        ];
        let [row, col] = self.swapped(self.flipped(place));
        Some(Cell::new(row, col))
    }

    /// The cell that `image` stands for.
    #[inline]
    pub fn source(&self, image: Cell) -> Cell {
        let [row, col] = self.flipped(self.swapped([image.row, image.col]));
        Cell::new(self.corner.row + row * self.scale, self.corner.col + col * self.scale)
    }

    fn direction(&self, step: Direction) -> Direction {
        let is_flipped = self.flips[step as usize / 2];
        Direction::from_bits(step as usize ^ usize::from(is_flipped) ^ usize::from(self.swaps) << 1)
    }

    /// The side of the image whose crossing makes this step.
    fn side(&self, step: Side) -> Option<Side> {
        let back = step.direction().opposite();
        let behind = std::iter::successors(Some(step.cell()), |&cell| Some(back.from(cell)));
        Some(Side::new(
            behind.take(self.scale).find_map(|cell| self.cell(cell))?,
            self.direction(step.direction()),
        ))
    }

    /// The image of a path under a symmetry.
    pub fn path(&self, path: &Path) -> Path {
        let start = path.start().and_then(|start| self.cell(start));
        path.steps().map(|step| self.direction(step)).collect::<Path>().with_start(start)
    }

    /// The symmetry that undoes this one.
    pub fn inverse(&self) -> Transform {
        let flips = if self.swaps { [self.flips[1], self.flips[0]] } else { self.flips };
        Transform { size: self.size(), flips, ..*self }
    }

    /// The image of the cells of `board` that `is_kept` accepts, with no ends.
    pub fn walls(&self, board: &Board, is_kept: impl Fn(Cell) -> bool) -> Board {
        let ([rows, cols], is_open) = (self.size(), |cell| board.is_open(cell) && is_kept(cell));
        Board::without_ends(rows, cols, |cell| is_open(self.source(cell))).expect("a window is not empty")
    }

    /// The image of a problem. `None` if that leaves out a cell, or a length, that every path needs.
    pub fn apply(&self, Problem { board, rule, first_phase }: &Problem) -> Option<Problem> {
        let mut image = self.onto(self.walls(board, |_| true), board.ends(), rule, *first_phase)?;
        if self.scale > 1 {
            let small = &image.board;
            let sides =
                |index| [Direction::Down, Direction::Right].map(|way| Side::new(small.cell_at(index), way));
            let is_walled = |side: &Side| {
                let next = |&cell: &Cell| Some(side.direction().from(cell));
                let mut between =
                    std::iter::successors(Some(self.source(side.cell())), next).take(self.scale);
                side.is_passage_on(small) && !between.all(|cell| board.is_open(cell))
            };
            let mut clues = image.rule.clues().clone();
            clues.fences.extend((0..small.cells() as u32).flat_map(sides).filter(is_walled));
            image.rule = image.rule.with_clues(clues).ok()?;
        }
        Some(image)
    }

    /// The image of these ends and this rule, on `walls` that are an image already.
    pub fn onto(
        &self,
        walls: Board,
        ends: [Option<Cell>; 2],
        rule: &Rule,
        first_phase: usize,
    ) -> Option<Problem> {
        let RuleParts { strides, extent, revisit_start: _, is_loop: _, clues } = rule.parts();
        let [start, target] = ends.map(|end| end.map_or(Some(None), |end| self.cell(end).map(Some)));
        let board =
            if self.reverses { walls.with_ends(target?, start?) } else { walls.with_ends(start?, target?) };
        let (board, mut rule, scale) = (board.ok()?, rule.clone(), self.scale as u64);
        if self.scale > 1 || self.reverses {
            let mut strides: Vec<u32> = strides.iter().map(|stride| stride / scale as u32).collect();
            if self.reverses {
                // So the paths from the other end too begin at `first_phase`.
                strides.rotate_left(first_phase);
                strides.reverse();
            }
            rule = rule.with_strides(&strides);
        }
        if let Some(length) = extent.length().filter(|_| self.scale > 1) {
            rule = rule.with_length(Some(length.is_multiple_of(scale).then_some(length / scale)?));
        }
        if rule.has_clues() {
            rule = rule.with_clues(self.clues(clues, extent.length(), &board)?).ok()?;
        }
        Some(Problem { board, rule, first_phase })
    }

    fn clues(&self, clues: &Clues, length: Option<u64>, image: &Board) -> Option<Clues> {
        let Clues { fences, one_way, via, in_order, at } = clues;
        let sides = |sides: &[Side]| -> Vec<Side> {
            sides
                .iter()
                .filter_map(|&side| self.side(side))
                .filter(|side| side.is_passage_on(image))
                .collect()
        };
        let (fences, mut one_way) = (sides(fences), sides(one_way));
        let cell = |&cell: &Cell| self.cell(cell).filter(|&cell| image.is_open(cell));
        let mut via: Vec<Cell> = via.iter().map(cell).collect::<Option<_>>()?;
        let step = |step: u64| if self.reverses { length?.checked_sub(step) } else { Some(step) };
        let at = at.iter().map(|(own, place)| Some((step(*own)?, cell(place)?))).collect::<Option<_>>()?;
        if self.reverses {
            one_way.iter_mut().for_each(|side| *side = side.flipped());
            via.reverse();
        }
        Some(Clues { fences, one_way, via, in_order: *in_order, at })
    }
}

/// The one image that stands for all eight, and the symmetry that leads to it. Caches are keyed by it,
/// so the choice must never change: least by size, then start, target, words and clues.
pub fn canonical(board: &Board, rule: &Rule) -> Option<(Problem, Transform)> {
    let head = |symmetry: &Transform| (symmetry.size(), board.ends().map(|end| symmetry.cell(end?)));
    let least = Transform::symmetries(board).map(|symmetry| head(&symmetry)).min();
    let image = |symmetry: Transform| {
        Some((symmetry.onto(symmetry.walls(board, |_| true), board.ends(), rule, 0)?, symmetry))
    };
    let images =
        Transform::symmetries(board).filter(|symmetry| Some(head(symmetry)) == least).filter_map(image);
    images.min_by(|(a, _), (b, _)| (a.board.words(), a.rule.clues()).cmp(&(b.board.words(), b.rule.clues())))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::check::reference::all_paths;
    use crate::testing;

    fn sorted(paths: impl IntoIterator<Item = Path>) -> Vec<String> {
        let mut texts: Vec<String> = paths.into_iter().map(String::from).collect();
        texts.sort();
        texts
    }

    proptest! {
        #![proptest_config(testing::seeded(200))]

        #[test]
        fn all_images_have_one_canonical_form_and_the_same_paths((board, rule) in testing::clue_case(20)) {
            let (form, _) = canonical(&board, &rule).unwrap();
            let paths = all_paths(&form.board, &form.rule);
            for turn in Transform::symmetries(&board) {
                let Problem { board, rule, .. } = turn.apply(&Problem::new(&board, &rule)).unwrap();
                let (same, symmetry) = canonical(&board, &rule).unwrap();
                prop_assert_eq!((&same.board, &same.rule), (&form.board, &form.rule));
                let (own, images) = (all_paths(&board, &rule), paths.iter().map(|path| symmetry.inverse().path(path)));
                prop_assert_eq!(own.len(), paths.len());
                // A loop is written from a cell, and in a direction, that depend on the orientation.
                prop_assert!(rule.is_loop() || sorted(images) == sorted(own));
            }
        }

        #[test]
        fn a_reversed_problem_has_the_reversed_paths((board, rule) in testing::clue_case(20), length in 1..12u64) {
            prop_assume!(rule.is_plain_on(&board) && !rule.revisit_start());
            let problem = Problem::new(&board, &rule.with_length(Some(length)));
            let reversed = problem.reversed().map_or_else(Vec::new, |image| all_paths(&image.board, &image.rule));
            prop_assert_eq!(sorted(reversed.iter().map(Path::reversed)), sorted(all_paths(&board, &problem.rule)));
        }
    }
}
