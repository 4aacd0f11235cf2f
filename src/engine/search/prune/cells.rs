//! `cells`: cuts when fewer cells are free than the length left.
//!
//! Sound because each step uses up one free cell.

use crate::engine::search::state::Node;

#[inline(always)]
pub fn cuts(node: Node, free_cells: usize) -> bool {
    free_cells < node.left
}
