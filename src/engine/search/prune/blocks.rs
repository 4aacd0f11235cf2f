//! `blocks`: keeps only the biconnected block of an imagined edge from position to target.
//!
//! Sound because any other cell lies behind a cut cell, which a path could not pass twice.

use crate::budget::{Meter, Stop};
use crate::engine::search::state::{Node, Terrain};
use crate::grid::CellSet;
use crate::grid::blocks::BlockFinder;

/// Narrows `usable`. False if the position and the target are not joined.
#[inline]
pub fn narrow<C: CellSet>(
    terrain: &Terrain<C>,
    node: Node,
    usable: &mut C,
    finder: &mut BlockFinder,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    let shape = terrain.shape;
    let neighbor =
        |cell, way| shape.step(cell, way).filter(|&next| next == node.cell || usable.contains(next));
    let Some(block) = finder.between(shape.cells, (node.cell, terrain.target), neighbor, meter)? else {
        return Ok(false);
    };
    usable.clear();
    block.iter().for_each(|&cell| usable.insert(cell as usize));
    Ok(true)
}
