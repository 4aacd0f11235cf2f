//! What is true of a board, whichever engine asks: cell sets, floods, distances, blocks and bounds.

pub mod block_tree;
pub mod blocks;
pub mod bound;
mod cell_set;
pub mod chain;
pub mod distance;
pub mod field;
pub mod flood;
pub mod free_ends;
pub mod junctions;
pub mod matching;
pub mod reduction;
pub mod separators;
mod shape;

pub use cell_set::{Bits, CellSet, Growable, Word, words};
pub use shape::{Shape, WordCells};
