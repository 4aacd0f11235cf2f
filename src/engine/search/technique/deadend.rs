//! `deadend`: drops the cells with fewer than two usable neighbors, until none is left.
//!
//! Sound because a path enters and leaves each of its cells by two different neighbors, apart from
//! the position and the target, which are never dropped.

use crate::budget::Stop;
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Terrain, Tip};
use crate::grid::{Bits, CellSet, flood};
use crate::model::Direction;

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    if state.may_return(tip) {
        return Ok(false);
    }
    Ok(state.usable.peel(&state.terrain, tip) && super::color::cuts(state, tip)?)
}

#[inline(always)]
pub fn by_words<const N: usize>(terrain: &Terrain<Bits<N>>, tip: Tip, usable: Bits<N>) -> Bits<N> {
    let position = Bits::only(tip.cell);
    flood::peel(terrain.shape, usable | position, position | Bits::only(terrain.target)) - position
}

pub fn by_cells<C: CellSet>(terrain: &Terrain<C>, tip: Tip, usable: &mut C) {
    let shape = terrain.shape;
    usable.insert(tip.cell);
    usable.clone().for_each(|first| {
        // A dead end has at most one neighbor, so dropping it exposes at most one more.
        let mut next = Some(first).filter(|&cell| usable.contains(cell));
        while let Some(cell) =
            next.filter(|&cell| cell != tip.cell && cell != terrain.target && shape.degree(cell, usable) < 2)
        {
            usable.remove(cell);
            next = Direction::ALL
                .into_iter()
                .filter_map(|way| shape.step(cell, way))
                .find(|&cell| usable.contains(cell));
        }
    });
    usable.remove(tip.cell);
}
