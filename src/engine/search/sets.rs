//! Which form of each technique a cell set gets: whole words for a bitboard, and single cells for
//! a growable set. The search itself is the same for both.

use std::borrow::Borrow;

use super::Query;
use super::state::{Terrain, Tip};
use super::technique::order::{self, Landings};
use super::technique::{blocks, deadend, reach};
use crate::budget::{Meter, Stop};
use crate::engine::Technique;
use crate::grid::blocks::{BlockFinder, between_by_words};
use crate::grid::distance::DistanceMap;
use crate::grid::{Bits, CellSet, Growable, Shape};
use crate::model::Direction;

pub trait SearchSet: CellSet + Default {
    /// What a frame keeps of its usable cells. A copy of a large set in each frame would take
    /// quadratic memory, so that keeps nothing and works them out again.
    type Kept: Copy + Default;
    type Scratch: Default;
    type BlockScratch: Default;
    const IS_WORD: bool = false;

    fn keep(&self) -> Self::Kept;
    fn restore(kept: Self::Kept) -> Option<Self>;
    /// `first` if `is_first`. A bitboard gives a copy: a choice between two addresses would keep the
    /// whole state of the search out of registers.
    fn either<'a>(is_first: bool, first: &'a Self, second: &'a Self) -> impl Borrow<Self> + 'a;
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
    /// False if it is known to have dropped nothing.
    fn peel(&mut self, terrain: &Terrain<Self>, tip: Tip) -> bool;
    /// False if position and target are not joined.
    fn keep_block(
        &mut self,
        terrain: &Terrain<Self>,
        tip: Tip,
        scratch: &mut Self::BlockScratch,
        meter: &mut Meter,
    ) -> Result<bool, Stop>;
    #[inline(always)]
    fn landings(&self, terrain: &Terrain<Self>, tip: Tip) -> Landings {
        order::landings_by_cells(terrain, tip, self)
    }
    /// One bit for each neighbor that `cell` has in this set, on a board with no fences.
    #[inline(always)]
    fn neighbors(&self, terrain: &Terrain<Self>, cell: usize) -> u64 {
        if Self::IS_WORD {
            return terrain.word_cells.neighbors[cell % 64] & self.words()[0];
        }
        let is_in = |way| terrain.shape.step(cell, way).is_some_and(|next| self.contains(next));
        let [up, down, left, right] = Direction::each(|way| u64::from(is_in(way)) << way as u32);
        up | down | left | right
    }
    /// Gives the number of neighbors that a cell has in this set.
    fn degrees(&self, shape: &Shape<Self>) -> impl Fn(usize) -> usize;
}

impl<const N: usize> SearchSet for Bits<N> {
    type Kept = Self;
    /// Two masks for each phase: one for each direction of a flood.
    type Scratch = Vec<Self>;
    type BlockScratch = Vec<[Self; 3]>;
    const IS_WORD: bool = N == 1;

    #[inline(always)]
    fn keep(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn restore(kept: Self) -> Option<Self> {
        Some(kept)
    }

    #[inline(always)]
    fn either<'a>(is_first: bool, first: &'a Self, second: &'a Self) -> impl Borrow<Self> + 'a {
        let mask = Bits([u64::from(is_first).wrapping_neg(); N]);
        (*first & mask) | (*second - mask)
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
    fn peel(&mut self, terrain: &Terrain<Self>, tip: Tip) -> bool {
        std::mem::replace(self, deadend::by_words(terrain, tip, *self)) != *self
    }

    #[inline(always)]
    fn keep_block(
        &mut self,
        terrain: &Terrain<Self>,
        tip: Tip,
        stack: &mut Vec<[Self; 3]>,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        meter.tick(8 * N)?;
        stack.resize(64 * N, [Self::EMPTY; 3]);
        let ends = (Self::only(tip.cell), Self::only(terrain.target));
        Ok(between_by_words(|cell| terrain.shape.around(cell), *self, ends, stack)
            .map(|block| *self = block)
            .is_some())
    }

    #[inline(always)]
    fn landings(&self, terrain: &Terrain<Self>, tip: Tip) -> Landings {
        if N == 1 {
            order::landings_by_words(terrain, tip, *self)
        } else {
            order::landings_by_cells(terrain, tip, self)
        }
    }

    #[inline(always)]
    fn degrees(&self, shape: &Shape<Self>) -> impl Fn(usize) -> usize {
        // The three binary digits of every cell's degree.
        let [up, down, left, right] = shape.shifts([*self; 4]);
        let ones = up ^ down ^ left ^ right;
        let twos = (up & down) ^ (left & right) ^ ((up ^ down) & (left ^ right));
        let fours = up & down & left & right;
        move |cell| {
            [fours, twos, ones].iter().fold(0, |degree, digit| 2 * degree + usize::from(digit.contains(cell)))
        }
    }
}

impl SearchSet for Growable {
    type Kept = ();
    type Scratch = DistanceMap;
    type BlockScratch = BlockFinder;

    fn keep(&self) {}

    fn restore((): ()) -> Option<Self> {
        None
    }

    #[inline(always)]
    fn either<'a>(is_first: bool, first: &'a Self, second: &'a Self) -> impl Borrow<Self> + 'a {
        if is_first { first } else { second }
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

    fn peel(&mut self, terrain: &Terrain<Self>, tip: Tip) -> bool {
        deadend::by_cells(terrain, tip, self);
        true
    }

    fn keep_block(
        &mut self,
        terrain: &Terrain<Self>,
        tip: Tip,
        finder: &mut BlockFinder,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        blocks::by_cells(terrain, tip, self, finder, meter)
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
