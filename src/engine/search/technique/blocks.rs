//! `blocks`: keeps only the biconnected block of an imagined edge from position to target.
//!
//! Sound because any other cell lies behind a cut cell, which a path could not pass twice.

use crate::budget::Stop;
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Tip};

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    if state.may_return(tip) {
        return Ok(false);
    }
    let State { terrain, usable, tables, meter, .. } = state;
    let shape = terrain.shape;
    let neighbor =
        |cell, way| shape.step(cell, way).filter(|&next| next == tip.cell || usable.contains(next));
    let Some(block) = tables.blocks.between(shape.cells, (tip.cell, terrain.target), neighbor, meter)? else {
        return Ok(true);
    };
    usable.clear();
    block.iter().for_each(|&cell| usable.insert(cell as usize));
    super::color::cuts(state, tip)
}
