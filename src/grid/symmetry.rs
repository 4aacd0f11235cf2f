//! The eight symmetries of a board. Every rule is the same under each.

use crate::model::{Board, Cell, Direction, Path};

/// Mirrors the rows and the columns as it says, and then swaps the two if it says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    flips_rows: bool,
    flips_cols: bool,
    swaps: bool,
}

impl Symmetry {
    fn all() -> impl Iterator<Item = Symmetry> + Clone {
        (0..8).map(|bits| Symmetry {
            flips_rows: bits & 1 != 0,
            flips_cols: bits & 2 != 0,
            swaps: bits & 4 != 0,
        })
    }

    pub fn inverse(self) -> Symmetry {
        if self.swaps {
            Symmetry { flips_rows: self.flips_cols, flips_cols: self.flips_rows, swaps: true }
        } else {
            self
        }
    }

    fn size(self, board: &Board) -> (usize, usize) {
        if self.swaps { (board.cols(), board.rows()) } else { (board.rows(), board.cols()) }
    }

    fn cell(self, (rows, cols): (usize, usize), Cell { row, col }: Cell) -> Cell {
        let row = if self.flips_rows { rows - 1 - row } else { row };
        let col = if self.flips_cols { cols - 1 - col } else { col };
        if self.swaps { Cell::new(col, row) } else { Cell::new(row, col) }
    }

    fn ends(self, board: &Board) -> [Option<Cell>; 2] {
        [board.fixed_start(), board.fixed_target()]
            .map(|end| Some(self.cell((board.rows(), board.cols()), end?)))
    }

    fn board(self, board: &Board) -> Board {
        let (size, [start, target]) = (self.size(board), self.ends(board));
        let is_open = |cell| board.is_open(self.inverse().cell(size, cell));
        Board::without_ends(size.0, size.1, is_open)
            .and_then(|walls| walls.with_ends(start, target))
            .expect("the image of a board is a board")
    }

    /// The image of a path on `board`.
    pub fn path(self, board: &Board, path: &Path) -> Path {
        let image = |step: Direction| {
            let is_flipped = if (step as usize) < 2 { self.flips_rows } else { self.flips_cols };
            Direction::from_bits(step as usize ^ usize::from(is_flipped) ^ usize::from(self.swaps) << 1)
        };
        let start = path.start().map(|start| self.cell((board.rows(), board.cols()), start));
        path.steps().map(image).collect::<Path>().with_start(start)
    }
}

/// The one image that stands for all eight, and the symmetry that leads to it. Caches are keyed by
/// it, so the choice must never change: least by size, then start, then target, then words.
pub fn canonical(board: &Board) -> (Board, Symmetry) {
    let head = |symmetry: Symmetry| {
        (symmetry.size(board), symmetry.ends(board).map(|end| end.map(|cell| (cell.row, cell.col))))
    };
    let least = Symmetry::all().map(head).min();
    let images = Symmetry::all()
        .filter(|&symmetry| Some(head(symmetry)) == least)
        .map(|symmetry| (symmetry.board(board), symmetry));
    images.min_by(|(a, _), (b, _)| a.words().cmp(b.words())).expect("some symmetry has the least head")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Rule, Solver, check_path, testing};

    proptest! {
        #![proptest_config(testing::seeded(300))]

        #[test]
        fn all_images_have_one_canonical_form_and_paths_follow(board in testing::board(100)) {
            let (form, _) = canonical(&board);
            let path = Solver::default().longest(&form, &Rule::default()).path;
            for image in testing::images(&board) {
                let (same_form, symmetry) = canonical(&image);
                prop_assert_eq!(&same_form, &form);
                prop_assert!(path.iter().all(|path| check_path(&image, &Rule::default(), &symmetry.inverse().path(&form, path)).is_ok()));
            }
        }
    }
}
