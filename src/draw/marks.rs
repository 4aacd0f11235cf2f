//! The evidence that is marked on a board.

use fxhash::{FxHashMap, FxHashSet};

use crate::model::{Board, Cell};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tint {
    Dark,
    Light,
    StruckOut,
    Starred,
    /// For the cells that bear a label.
    Noted,
}

#[derive(Default)]
pub struct Marks {
    /// Cells with no tint of their own are colored like a checkerboard.
    pub is_checkered: bool,
    pub tints: FxHashMap<Cell, Tint>,
    pub labels: FxHashMap<Cell, String>,
    pub circled: FxHashSet<Cell>,
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        !self.is_checkered && self.tints.is_empty() && self.labels.is_empty()
    }

    pub fn tint(&self, board: &Board, cell: Cell) -> Option<Tint> {
        let color = if is_dark(board, cell) { Tint::Dark } else { Tint::Light };
        self.tints.get(&cell).copied().or((self.is_checkered && board.is_open(cell)).then_some(color))
    }

    /// Labels a cell, after any label that it has.
    pub fn note(&mut self, cell: Cell, label: impl ToString) {
        self.tints.insert(cell, Tint::Noted);
        let text = self.labels.entry(cell).and_modify(|text| text.push('/')).or_default();
        *text += &label.to_string();
    }

    /// A cell's label, or its star.
    pub fn text(&self, cell: Cell) -> &str {
        let star = if self.tints.get(&cell) == Some(&Tint::Starred) { "★" } else { "" };
        self.labels.get(&cell).map_or(star, String::as_str)
    }
}

/// The start is always dark, and if it is free the top left corner.
pub fn is_dark(board: &Board, cell: Cell) -> bool {
    let dark = board.fixed_start().unwrap_or(Cell::new(0, 0));
    (dark.row + dark.col + cell.row + cell.col).is_multiple_of(2)
}
