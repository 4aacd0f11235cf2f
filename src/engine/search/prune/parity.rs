//! `parity`: cuts when the length left and the Manhattan distance differ in parity.
//!
//! Sound because each step changes the checkerboard color, so the colors of the position and the
//! target fix the parity of every path between them.

use crate::engine::search::state::{Node, Terrain};
use crate::grid::CellSet;

#[inline(always)]
pub fn cuts<C: CellSet>(terrain: &Terrain<C>, node: Node) -> bool {
    let dark = &terrain.shape.dark;
    (dark.contains(node.cell) != dark.contains(terrain.target)) != (node.left % 2 == 1)
}
