//! `manhattan`: cuts when the Manhattan distance to the target exceeds the length left.
//!
//! Sound because a step shortens that distance by at most one.

use crate::budget::Stop;
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Tip};

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    Ok(state.terrain.manhattan(tip.cell) > tip.left)
}
