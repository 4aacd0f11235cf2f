//! `cells`: cuts when fewer cells are free than the length left.
//!
//! Sound because each step uses up one free cell.

use crate::budget::Stop;
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Tip};

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, _: Tip) -> Result<bool, Stop> {
    // Both fall by one with each step, so they compare as they did at the root.
    Ok(state.free_at_root < state.length)
}
