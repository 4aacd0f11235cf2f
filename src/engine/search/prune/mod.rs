//! One technique a file. Each opens with what it cuts, and why that loses no path.
//!
//! Under every pattern a path is a simple path of single steps, so what is true of those holds.
//! The one exception is the root under `--revisit-start`, which the search itself takes care of.

pub mod blocks;
pub mod cells;
pub mod color;
pub mod deadend;
pub mod distance;
pub mod manhattan;
pub mod parity;
pub mod reach;
