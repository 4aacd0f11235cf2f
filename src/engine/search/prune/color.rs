//! `color`: cuts when too few usable cells of either checkerboard color are left.
//!
//! Sound because steps alternate colors, beginning with the one that the position does not have.

use crate::engine::search::state::Node;
use crate::grid::{CellSet, Shape};

#[inline(always)]
pub fn cuts<C: CellSet>(shape: &Shape<C>, node: Node, usable: &C) -> bool {
    node.left > shape.longest_alternation(node.cell, usable)
}
