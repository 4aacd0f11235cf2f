//! The distance map: for each place and phase, the fewest cells stepped on by a walk from some origins,
//! or toward them.
//!
//! A walk may reuse cells, so no path is shorter. The phase fixes the stride, so every state in
//! one layer of the BFS is equally far, and no priority queue is needed.

use super::{Bits, CellSet, Shape, flood};
use crate::budget::{Meter, Stop};
use crate::model::{Board, Direction, Rule, Side};

const UNREACHED: u32 = u32::MAX;

/// Walks under a pattern, over places that are numbered from 0: as a rule, cells.
#[derive(Clone, Copy)]
pub struct Walks<'a> {
    pub places: usize,
    pub strides: &'a [u32],
    /// The index of the stride that follows the origins.
    pub phase: usize,
    /// They are followed back from where they end.
    pub is_backward: bool,
}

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
    pub fn of(board: &Board, strides: &[u32], meter: &mut Meter) -> Result<DistanceMap, Stop> {
        DistanceMap::over(board, &super::Growable::from_words(board.words()), strides, meter)
    }

    /// The same for walks that cross no fence, and no side the wrong way.
    pub fn past_sides(board: &Board, rule: &Rule, meter: &mut Meter) -> Result<DistanceMap, Stop> {
        let (strides, target, mut map, mut lease) =
            (rule.strides(), board.target(), DistanceMap::default(), meter.lease());
        lease.grow(DistanceMap::bytes(board.cells(), strides.len()))?;
        let landing = |end: usize, phase: usize, back: Direction| {
            let from = (0..strides[phase]).try_fold(board.cell_at(end as u32), |cell, _| {
                let step = Side::new(cell, back).flipped();
                Some(step.cell())
                    .filter(|&from| board.is_open(from) && from != target && !rule.clues().bars(step))
            });
            from.map(|from| from.row * board.cols() + from.col)
        };
        let walks = Walks { places: board.cells(), strides, phase: 0, is_backward: true };
        map.flood(walks, [board.target_index()], landing, |_, _| true, meter).map(|()| map)
    }

    /// The map over the `free` cells of `board`, from those and from its start.
    pub fn over(
        board: &Board,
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
        let through = |cell: usize| cell != target && free.contains(cell);
        let landing = |cell, phase: usize, direction| {
            shape
                .slide(cell, direction, strides[phase], through)
                .filter(|&from| through(from) || from == origin)
        };
        let walks = Walks { places: shape.cells, strides, phase: 0, is_backward: true };
        self.flood(walks, [target], landing, |from, _| through(from), meter)
    }

    /// Maps `walks` from `origins`. `landing` says where the move with the stride of a phase leads from a
    /// place, and `goes_on` whether walks go on from a place that they have newly reached after so many steps.
    #[inline]
    pub fn flood(
        &mut self,
        Walks { places, strides, mut phase, is_backward }: Walks,
        origins: impl IntoIterator<Item = usize>,
        landing: impl Fn(usize, usize, Direction) -> Option<usize>,
        mut goes_on: impl FnMut(usize, u32) -> bool,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.cells = places;
        self.by_phase.clear();
        self.by_phase.reserve_exact(places * strides.len());
        // Under a long pattern on a large board, even clearing the map can outlast a time limit.
        for phases in 1..=strides.len() {
            meter.tick(places / 16)?;
            self.by_phase.resize(phases * places, UNREACHED);
        }
        let mut layer: Vec<u32> = origins.into_iter().map(|origin| origin as u32).collect();
        layer.iter().for_each(|&origin| self.by_phase[phase * places + origin as usize] = 0);
        let (mut distance, mut next_layer) = (0u32, Vec::new());
        while !layer.is_empty() {
            let moved = if is_backward { flood::phase_before(phase, strides) } else { phase };
            phase = if is_backward { moved } else { (phase + 1) % strides.len() };
            distance = distance.saturating_add(strides[moved]).min(UNREACHED - 1);
            meter.tick(layer.len() * strides[moved] as usize)?;
            let entries = &mut self.by_phase[phase * places..];
            for place in layer.drain(..) {
                for direction in Direction::ALL {
                    let Some(next) = landing(place as usize, moved, direction) else { continue };
                    if entries[next] == UNREACHED {
                        entries[next] = distance;
                        if goes_on(next, distance) {
                            next_layer.push(next as u32);
                        }
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next_layer);
        }
        Ok(())
    }

    /// Each place and phase that is reached, with its distance.
    pub fn reached(&self) -> impl Iterator<Item = (usize, usize, u32)> {
        let states = self.by_phase.iter().enumerate().filter(|&(_, &distance)| distance != UNREACHED);
        states.map(|(state, &distance)| (state % self.cells, state / self.cells, distance))
    }
}
