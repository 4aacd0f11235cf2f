//! Which form of each technique a cell set gets: whole words for a bitboard, and single cells for
//! a growable set. The search itself is the same for both.

use super::Query;
use super::state::{Terrain, Tip};
use super::technique::{deadend, reach};
use crate::budget::{Meter, Stop};
use crate::engine::Technique;
use crate::grid::blocks::BlockFinder;
use crate::grid::distance::DistanceMap;
use crate::grid::{Bits, CellSet, Growable, Shape};

pub trait SearchSet: CellSet + Default {
    /// What a frame keeps of its usable cells. A copy of a large set in each frame would take
    /// quadratic memory, so that keeps nothing and works them out again.
    type Kept: Copy + Default;
    type Scratch: Default;

    fn keep(&self) -> Self::Kept;
    fn restore(kept: Self::Kept) -> Option<Self>;
    fn prepare(_scratch: &mut Self::Scratch, _phases: usize) {}
    fn map_distances(
        &self,
        terrain: &Terrain<Self>,
        start: usize,
        map: &mut DistanceMap,
        scratch: &mut Self::Scratch,
        meter: &mut Meter,
    ) -> Result<(), Stop>;
    fn keep_reached(
        &mut self,
        terrain: &Terrain<Self>,
        tip: Tip,
        scratch: &mut Self::Scratch,
        meter: &mut Meter,
    ) -> Result<bool, Stop>;
    fn peel(&mut self, terrain: &Terrain<Self>, tip: Tip);
    /// Gives the number of neighbors that a cell has in this set.
    fn degrees(&self, shape: &Shape<Self>) -> impl Fn(usize) -> usize;
}

impl<const N: usize> SearchSet for Bits<N> {
    type Kept = Self;
    /// Two masks for each phase: one for each direction of a flood.
    type Scratch = Vec<Self>;

    #[inline(always)]
    fn keep(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn restore(kept: Self) -> Option<Self> {
        Some(kept)
    }

    #[inline(always)]
    fn prepare(walks: &mut Vec<Self>, phases: usize) {
        walks.resize(2 * phases, Self::EMPTY);
    }

    #[inline(always)]
    fn map_distances(
        &self,
        terrain: &Terrain<Self>,
        start: usize,
        map: &mut DistanceMap,
        walks: &mut Vec<Self>,
        _: &mut Meter,
    ) -> Result<(), Stop> {
        map.fill_by_layers(terrain.shape, terrain.strides, *self, (start, terrain.target), walks);
        Ok(())
    }

    #[inline(always)]
    fn keep_reached(
        &mut self,
        terrain: &Terrain<Self>,
        tip: Tip,
        walks: &mut Vec<Self>,
        _: &mut Meter,
    ) -> Result<bool, Stop> {
        *self = reach::by_words(terrain, tip, *self, walks);
        Ok(self.contains(terrain.target))
    }

    #[inline(always)]
    fn peel(&mut self, terrain: &Terrain<Self>, tip: Tip) {
        *self = deadend::by_words(terrain, tip, *self);
    }

    #[inline(always)]
    fn degrees(&self, shape: &Shape<Self>) -> impl Fn(usize) -> usize {
        let sides = shape.shifts([*self; 4]);
        move |cell| sides.iter().map(|side| usize::from(side.contains(cell))).sum()
    }
}

impl SearchSet for Growable {
    type Kept = ();
    type Scratch = DistanceMap;

    fn keep(&self) {}

    fn restore((): ()) -> Option<Self> {
        None
    }

    fn map_distances(
        &self,
        terrain: &Terrain<Self>,
        start: usize,
        map: &mut DistanceMap,
        _: &mut DistanceMap,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        map.fill_by_cells(terrain.shape, terrain.strides, self, (start, terrain.target), meter)
    }

    fn keep_reached(
        &mut self,
        terrain: &Terrain<Self>,
        tip: Tip,
        walks: &mut DistanceMap,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        *self = reach::by_cells(terrain, tip, self, walks, meter)?;
        Ok(self.contains(terrain.target))
    }

    fn peel(&mut self, terrain: &Terrain<Self>, tip: Tip) {
        deadend::by_cells(terrain, tip, self);
    }

    fn degrees(&self, shape: &Shape<Self>) -> impl Fn(usize) -> usize {
        move |cell| shape.degree(cell, self)
    }
}

/// The bytes that a search on a growable set needs, apart from its stack and its memo.
pub fn growable_bytes(query: &Query) -> usize {
    let (cells, phases) = (query.board.cells(), query.rule.strides().len());
    let when = |technique, bytes| if query.techniques.has(technique) { bytes } else { 0 };
    cells
        + when(Technique::Distance, DistanceMap::bytes(cells, phases))
        + when(Technique::Reach, DistanceMap::bytes(cells, phases + 1))
        + when(Technique::Blocks, cells * BlockFinder::BYTES_PER_CELL)
}
