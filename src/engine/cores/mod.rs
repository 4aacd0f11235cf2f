//! Lowers the matching bound by core-guided MaxSAT over a path's waste.
//!
//! Each wish of the prices, such as that a cell be used, is an assumption with a weight. A *core* is
//! a set of wishes that no path meets together, so every path pays for one of them. Cores are sought
//! in windows of growing size, which keeps them small. That is sound, because a window holds only
//! some of the clauses. A model of the whole board that meets every wish left is a longest path.

mod clauses;
mod log;
mod rings;
mod steps;
mod turns;
mod window;
mod wishes;

pub use turns::{ENGINE, Passes, Prover};

use crate::grid::field::Field;
use crate::model::Cell;

/// A variable's number and whether it is negated, in the lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Literal(u32);

impl Literal {
    fn of(variable: usize) -> Literal {
        Literal(2 * variable as u32)
    }

    fn variable(self) -> usize {
        self.0 as usize / 2
    }

    fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl std::ops::Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// A rectangle of cells, from its first row and column to its last.
#[derive(Clone, Copy, Debug)]
struct Area {
    low: Cell,
    high: Cell,
}

impl Area {
    fn at(cell: Cell) -> Area {
        Area { low: cell, high: cell }
    }

    fn joined(self, other: Area) -> Area {
        let low = Cell::new(self.low.row.min(other.low.row), self.low.col.min(other.low.col));
        Area { low, high: Cell::new(self.high.row.max(other.high.row), self.high.col.max(other.high.col)) }
    }

    fn holds(self, other: Area) -> bool {
        (self.low.row <= other.low.row && other.high.row <= self.high.row)
            && (self.low.col <= other.low.col && other.high.col <= self.high.col)
    }

    fn widened(self, rim: usize) -> Area {
        let low = Cell::new(self.low.row.saturating_sub(rim), self.low.col.saturating_sub(rim));
        Area { low, high: Cell::new(self.high.row + rim, self.high.col + rim) }
    }

    /// The cells of `field` in it.
    fn cells(self, field: &Field) -> impl Iterator<Item = usize> + '_ {
        let cols = self.low.col..field.width.min(self.high.col + 1);
        let rows = self.low.row..(field.size() / field.width).min(self.high.row + 1);
        let cells = rows.flat_map(move |row| cols.clone().map(move |col| row * field.width + col));
        cells.filter(|&cell| field.links[cell] != 0)
    }
}
