//! `manhattan`: cuts when the Manhattan distance to the target exceeds the length left.
//!
//! Sound because a step shortens that distance by at most one.

use crate::engine::search::state::{Node, Terrain};
use crate::grid::CellSet;

#[inline(always)]
pub fn cuts<C: CellSet>(terrain: &Terrain<C>, node: Node) -> bool {
    terrain.shape.manhattan(node.cell, terrain.target) > node.left
}
