//! `color`: cuts when too few usable cells of either checkerboard color are left.
//!
//! Sound because steps alternate colors, beginning with the one that the position does not have.

use std::borrow::Borrow;

use super::Technique;
use crate::budget::Stop;
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Tip};

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    Ok(state.on.has(Technique::Color)
        && tip.left > state.terrain.shape.longest_alternation(tip.cell, state.usable().borrow()))
}
