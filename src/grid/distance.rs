//! The distance map: for each cell and phase, the fewest cells stepped on by a walk to the target.
//!
//! A walk may reuse cells, so no path is shorter. The phase fixes the stride, so every state in
//! one layer of the BFS is equally far, and no priority queue is needed.

use std::collections::VecDeque;

use super::{Bits, CellSet, Shape, flood};
use crate::budget::{Meter, Stop};
use crate::model::Direction;

const UNREACHED: u32 = u32::MAX;

#[derive(Debug, Default)]
pub struct DistanceMap {
    cells: usize,
    by_phase: Vec<u32>,
}

impl DistanceMap {
    /// The most bytes that a map and its queue take.
    pub fn bytes(cells: usize, phases: usize) -> usize {
        (phases + 1) * cells * size_of::<u32>()
    }

    /// The map over all the open cells of `board`.
    pub fn of(board: &crate::model::Board, strides: &[u32], meter: &mut Meter) -> Result<DistanceMap, Stop> {
        DistanceMap::over(board, &super::Growable::from_words(board.words()), strides, meter)
    }

    /// The map over the `free` cells of `board`, from those and from its start.
    pub fn over(
        board: &crate::model::Board,
        free: &super::Growable,
        strides: &[u32],
        meter: &mut Meter,
    ) -> Result<DistanceMap, Stop> {
        let mut lease = meter.lease();
        lease.grow(board.cells() + DistanceMap::bytes(board.cells(), strides.len()))?;
        let mut map = DistanceMap::default();
        map.fill_by_cells(
            &Shape::of(board),
            strides,
            free,
            (board.start_index(), board.target_index()),
            meter,
        )?;
        Ok(map)
    }

    #[inline(always)]
    pub fn get(&self, cell: usize, phase: usize) -> Option<u32> {
        Some(self.by_phase[phase * self.cells + cell]).filter(|&distance| distance != UNREACHED)
    }

    /// Maps the walks over `free` cells, from those cells and from `origin`, a layer at a time.
    #[inline(always)]
    pub fn fill_by_layers<const N: usize>(
        &mut self,
        shape: &Shape<Bits<N>>,
        strides: &[u32],
        free: Bits<N>,
        (origin, target): (usize, usize),
        walks: &mut [Bits<N>],
    ) {
        self.cells = shape.cells;
        self.by_phase.clear();
        self.by_phase.resize(shape.cells * strides.len(), UNREACHED);
        self.by_phase[target] = 0;
        let (origin, target) = (Bits::only(origin), Bits::only(target));
        flood::backward(shape, strides, [free - target, origin, target], walks, |layer, phase, distance| {
            layer.for_each(|cell| self.by_phase[phase * shape.cells + cell] = distance);
        });
    }

    /// The same map as `fill_by_layers`, a cell at a time.
    pub fn fill_by_cells<C: CellSet>(
        &mut self,
        shape: &Shape<C>,
        strides: &[u32],
        free: &C,
        (origin, target): (usize, usize),
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.cells = shape.cells;
        self.by_phase.clear();
        self.by_phase.reserve_exact(shape.cells * strides.len());
        // Under a long pattern on a large board, even clearing the map can outlast a time limit.
        for phase in 1..=strides.len() {
            meter.tick(shape.cells / 16)?;
            self.by_phase.resize(phase * shape.cells, UNREACHED);
        }
        self.by_phase[target] = 0;
        let through = |cell: usize| cell != target && free.contains(cell);
        let mut queue = VecDeque::from([target as u32]);
        let (mut phase, mut distance) = (0, 0u32);
        while !queue.is_empty() {
            phase = flood::phase_before(phase, strides);
            distance = distance.saturating_add(strides[phase]).min(UNREACHED - 1);
            for _ in 0..queue.len() {
                meter.tick(strides[phase] as usize)?;
                let Some(cell) = queue.pop_front() else { break };
                for direction in Direction::ALL {
                    let Some(from) = shape.slide(cell as usize, direction, strides[phase], through) else {
                        continue;
                    };
                    let entry = &mut self.by_phase[phase * shape.cells + from];
                    if *entry == UNREACHED && (through(from) || from == origin) {
                        *entry = distance;
                        queue.extend(through(from).then_some(from as u32));
                    }
                }
            }
        }
        Ok(())
    }
}
