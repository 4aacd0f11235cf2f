//! `memo`: cuts when the search has failed before from this position, phase and set of free cells.
//!
//! Sound because those fix the whole future of the search, and are compared in full.

use super::Technique;
use crate::budget::Stop;
use crate::engine::search::memo::Place;
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Tip};

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    state.last_place = Place::NOWHERE;
    Ok(!state.on.has(Technique::Region) && may_save_nodes(state, tip) && state.remembers_failure(tip))
}

/// Two paths over the same cells meet for good at some node, and a hit there is the only one that matters.
/// They enter it from different neighbors, and each passes through the other's. So it has two used
/// neighbors, and the cell before it has three. With no free neighbor, there is nothing below it to save.
#[inline(always)]
fn may_save_nodes<C: SearchSet>(State { terrain, free, open, .. }: &State<C>, tip: Tip) -> bool {
    let Some(open) = open else { return true };
    let used = |cell| open.neighbors(terrain, cell) & !free.neighbors(terrain, cell);
    let but_one = |cells: u64| cells & cells.wrapping_sub(1);
    // The last two make one branch, as neither would be predicted.
    free.neighbors(terrain, tip.cell) != 0
        && but_one(used(tip.cell)).min(but_one(but_one(used(tip.before)))) != 0
}
