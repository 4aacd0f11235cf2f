//! `region`: keys the memo by the usable cells, so that paths which differ elsewhere share an entry.
//!
//! Sound because the rest of a path steps on usable cells alone.

use super::Technique;
use crate::budget::Stop;
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Tip};

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    Ok(state.on.has(Technique::Memo) && state.remembers_failure(tip))
}
