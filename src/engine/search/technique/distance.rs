//! `distance`: cuts when the distance map has no entry for the node, or exceeds the length left.
//!
//! Sound because the map holds the shortest walk over the cells that were free at the root. The
//! rest of any path is such a walk.

use crate::budget::Stop;
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Tip};

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    let most = if state.is_exact { tip.left } else { usize::MAX };
    Ok(state.tables.distances.get(tip.cell, tip.phase).is_none_or(|distance| distance as usize > most))
}
