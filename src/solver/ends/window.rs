//! The part of a board that a short path can reach, so that each candidate costs no more than that.

use std::ops::Range;

use crate::model::{Board, Cell};

pub struct Window {
    rows: Range<usize>,
    cols: Range<usize>,
}

impl Window {
    /// Holds every path of up to `steps` steps between the two cells.
    pub fn between(board: &Board, [from, to]: [Cell; 2], steps: usize) -> Window {
        // To stray a row beyond both takes a step out and a step back.
        let span = |from: usize, to: usize, side: usize| {
            let spare = steps.saturating_sub(from.abs_diff(to)) / 2;
            from.min(to).saturating_sub(spare)..side.min(from.max(to) + 1 + spare)
        };
        Window { rows: span(from.row, to.row, board.rows()), cols: span(from.col, to.col, board.cols()) }
    }

    /// Holds every path of up to `steps` steps from `cell`.
    pub fn around(board: &Board, cell: Cell, steps: usize) -> Window {
        Window::between(board, [cell; 2], steps.saturating_mul(2))
    }

    pub fn cells(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    /// Where a cell of the window is on the whole board.
    pub fn outer(&self, cell: Cell) -> Cell {
        Cell::new(cell.row + self.rows.start, cell.col + self.cols.start)
    }

    /// Where a cell of the whole board is in the window, which must hold it.
    pub fn inner(&self, cell: Cell) -> Cell {
        Cell::new(cell.row - self.rows.start, cell.col - self.cols.start)
    }

    /// The open cells of `board` in the window that `is_kept` accepts. They include the `ends`.
    pub fn cut(&self, board: &Board, ends: [Option<Cell>; 2], is_kept: impl Fn(Cell) -> bool) -> Board {
        let inner = |cell| self.inner(cell);
        let is_open = |cell| board.is_open(self.outer(cell)) && is_kept(self.outer(cell));
        Board::without_ends(self.rows.len(), self.cols.len(), is_open)
            .and_then(|walls| walls.with_ends(ends[0].map(inner), ends[1].map(inner)))
            .expect("the ends are two open cells of the window")
    }
}
