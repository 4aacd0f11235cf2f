//! What is true of a board, whichever engine asks: cell sets, floods, distances and blocks.

pub mod blocks;
mod cell_set;
pub mod distance;
pub mod flood;
mod shape;

pub use cell_set::{Bits, CellSet, Growable, Word};
pub use shape::Shape;
