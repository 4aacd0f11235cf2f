//! `reach`: keeps only the cells stepped on by a move that some walk to the target makes, and cuts
//! when there is no such walk.
//!
//! Sound because the rest of any path is a walk over the free cells.

use crate::budget::{Meter, Stop};
use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{State, Terrain, Tip};
use crate::grid::distance::DistanceMap;
use crate::grid::{Bits, CellSet, flood};
use crate::model::Direction;

#[inline(always)]
pub fn cuts<C: SearchSet>(state: &mut State<C>, tip: Tip) -> Result<bool, Stop> {
    Ok(!state.usable.keep_reached(&state.terrain, tip, &mut state.tables.scratch, state.meter)?)
}

/// The cells of `free` that stay usable. The target is among them only if it is reached.
#[inline(always)]
pub fn by_words<const N: usize>(
    terrain: &Terrain<Bits<N>>,
    tip: Tip,
    free: Bits<N>,
    scratch: &mut [Bits<N>],
) -> Bits<N> {
    let Terrain { shape, strides, .. } = terrain;
    let (position, target) = (Bits::only(tip.cell), Bits::only(terrain.target));
    let through = free - target;
    if let [1] = strides {
        // Single steps can be walked both ways, so one flood does.
        return shape.around(flood::fill(shape, position, through)) & free;
    }
    let (walks, seen) = scratch.split_at_mut(strides.len());
    flood::backward(shape, strides, [through, position, target], walks, |_, _, _| {});
    let (mut layer, mut phase, mut usable) = (position & walks[tip.phase], tip.phase, Bits::EMPTY);
    seen.fill(Bits::EMPTY);
    while !layer.is_empty() {
        seen[phase] |= layer;
        let next = terrain.phase_after(phase);
        let good = walks[next] & through | if next == 0 { target } else { Bits::EMPTY };
        let [up, down, left, right] = good.within_each(shape.slides([layer; 4], strides[phase], through));
        let landed = up | down | left | right;
        usable |= landed;
        let mut trail = [down, up, right, left];
        for _ in 1..strides[phase] {
            trail = shape.shifts(trail);
            usable |= trail[0] | trail[1] | trail[2] | trail[3];
        }
        (layer, phase) = (landed - target - seen[next], next);
    }
    usable
}

/// The same as `by_words`, a cell at a time.
pub fn by_cells<C: CellSet>(
    terrain: &Terrain<C>,
    tip: Tip,
    free: &C,
    walks: &mut DistanceMap,
    meter: &mut Meter,
) -> Result<C, Stop> {
    let Terrain { shape, strides, target, .. } = terrain;
    walks.fill_by_cells(shape, strides, free, (tip.cell, *target), meter)?;
    let through = |cell: usize| cell != *target && free.contains(cell);
    let mut usable = C::empty(shape.cells);
    let mut seen = vec![usable.clone(); strides.len()];
    let (mut layer, mut phase) = (vec![tip.cell as u32], tip.phase);
    while !layer.is_empty() {
        meter.tick(layer.len())?;
        let next = terrain.phase_after(phase);
        for from in std::mem::take(&mut layer) {
            for direction in Direction::ALL {
                let end = shape.slide(from as usize, direction, strides[phase], through);
                let Some(end) = end.filter(|&end| free.contains(end) && walks.get(end, next).is_some())
                else {
                    continue;
                };
                (0..strides[phase]).fold(from as usize, |cell, _| {
                    let cell = shape.beside(cell, direction);
                    usable.insert(cell);
                    cell
                });
                if end != *target && !seen[next].contains(end) {
                    seen[next].insert(end);
                    layer.push(end as u32);
                }
            }
        }
        phase = next;
    }
    Ok(usable)
}
