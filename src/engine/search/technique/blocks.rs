//! `blocks`: keeps only the biconnected block of an imagined edge from position to target.
//!
//! Sound because any other cell lies behind a cut cell, which a path could not pass twice.

use crate::budget::{Meter, Stop};
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Terrain, Tip};
use crate::grid::CellSet;
use crate::grid::blocks::BlockFinder;

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    if state.may_return(tip) {
        return Ok(false);
    }
    let State { terrain, usable, tables, meter, .. } = state;
    Ok(!usable.keep_block(terrain, tip, &mut tables.blocks, meter)? || super::color::cuts(state, tip)?)
}

/// False if position and target are not joined.
pub fn by_cells<C: CellSet>(
    terrain: &Terrain<C>,
    tip: Tip,
    usable: &mut C,
    finder: &mut BlockFinder,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    let shape = terrain.shape;
    let neighbor =
        |cell, way| shape.step(cell, way).filter(|&next| next == tip.cell || usable.contains(next));
    let Some(block) = finder.between(shape.cells, (tip.cell, terrain.target), neighbor, meter)? else {
        return Ok(false);
    };
    usable.clear();
    block.iter().for_each(|&cell| usable.insert(cell as usize));
    Ok(true)
}
