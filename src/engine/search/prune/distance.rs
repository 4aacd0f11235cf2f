//! `distance`: cuts when the distance map has no entry for the node, or exceeds the length left.
//!
//! Sound because the map holds the shortest walk over the cells that were free at the root. The
//! rest of any path is such a walk.

use crate::engine::search::state::Node;
use crate::grid::distance::DistanceMap;

#[inline(always)]
pub fn cuts(map: &DistanceMap, node: Node, is_exact: bool) -> bool {
    map.get(node.cell, node.phase).is_none_or(|distance| is_exact && distance as usize > node.left)
}
