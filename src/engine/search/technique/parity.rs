//! `parity`: cuts when the length left and the Manhattan distance differ in parity.
//!
//! Sound because each step changes the checkerboard color, so the colors of the position and the
//! target fix the parity of every path between them.

use crate::budget::Stop;
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Tip};

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    let dark = &state.terrain.shape.dark;
    Ok((dark.contains(tip.cell) != dark.contains(state.terrain.target)) != (tip.left % 2 == 1))
}
