//! `memo`: cuts when the search has failed before from this position, phase and set of free cells.
//!
//! Sound because those fix the whole future of the search, and are compared in full.

use super::Technique;
use crate::budget::Stop;
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Tip};

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    Ok(!state.on.has(Technique::Region) && state.remembers_failure(tip))
}
