//! What the techniques are shown: the board as the search sees it, and the node in hand.

use std::borrow::Borrow;

use super::config::Techniques;
use super::memo::{Memo, Place};
use super::sets::SearchSet;
use super::technique::Technique;
use crate::budget::Meter;
use crate::engine::Stats;
use crate::grid::distance::DistanceMap;
use crate::grid::{Shape, WordCells};

/// What does not change during a search.
pub struct Terrain<'a, C> {
    pub shape: &'a Shape<C>,
    pub strides: &'a [u32],
    pub target: usize,
    /// These two are for a board of one word alone.
    pub word_cells: &'a WordCells,
    pub word_distances: &'a [u8; 64],
}

impl<C: SearchSet> Terrain<'_, C> {
    /// The Manhattan distance from `cell` to the target.
    #[inline(always)]
    pub fn manhattan(&self, cell: usize) -> usize {
        if C::IS_WORD {
            self.word_distances[cell % 64].into()
        } else {
            self.shape.manhattan(cell, self.target)
        }
    }
}

impl<C> Terrain<'_, C> {
    #[inline(always)]
    pub fn phase_after(&self, phase: usize) -> usize {
        if phase + 1 >= self.strides.len() { 0 } else { phase + 1 }
    }
}

/// The end of the path so far. With the free cells, it fixes the whole future of the search.
#[derive(Clone, Copy)]
pub struct Tip {
    pub cell: usize,
    /// Where the last move began.
    pub before: usize,
    /// The index of the next move's stride.
    pub phase: usize,
    /// The length still to be spent: exactly or at least, as the search asks. 0 without a length.
    pub left: usize,
    /// The moves made.
    pub depth: usize,
}

/// The techniques' tables, which a search reuses.
#[derive(Default)]
pub struct Tables<C: SearchSet> {
    pub distances: DistanceMap,
    pub blocks: C::BlockScratch,
    pub scratch: C::Scratch,
}

pub struct State<'a, C: SearchSet> {
    pub terrain: Terrain<'a, C>,
    pub on: Techniques,
    /// The length sought, or 0.
    pub length: usize,
    /// Whether the length left must be met exactly.
    pub is_exact: bool,
    /// The open cells that the path has not used.
    pub free: C,
    pub free_at_root: usize,
    /// The open cells, if the memo can tell from them which nodes to pass over.
    pub open: Option<C>,
    /// The free cells that the rest of the path could use, if any technique narrows them.
    pub usable: C,
    pub tables: &'a mut Tables<C>,
    pub memo: &'a mut Memo,
    /// That of the memo's last look-up.
    pub last_place: Place,
    pub meter: &'a mut Meter,
    pub stats: &'a mut Stats,
}

impl<C: SearchSet> State<'_, C> {
    #[inline(always)]
    pub fn narrows(&self) -> bool {
        self.on.meets(Techniques::NARROWING)
    }

    #[inline(always)]
    pub fn usable(&self) -> impl Borrow<C> {
        C::either(self.narrows(), &self.usable, &self.free)
    }

    /// While the position is itself free, the path may come back to it, and is not simple.
    #[inline(always)]
    pub fn may_return(&self, tip: Tip) -> bool {
        self.free.contains(tip.cell)
    }

    #[inline(always)]
    pub fn keys_by_usable(&self) -> bool {
        self.narrows() && self.on.has(Technique::Region)
    }

    #[inline(always)]
    pub fn remembers_failure(&mut self, tip: Tip) -> bool {
        let key = C::either(self.keys_by_usable(), &self.usable, &self.free);
        self.last_place = self.memo.locate(tip, key.borrow().words());
        self.stats.memo_at(tip.depth).probes += 1;
        if !self.memo.has_failed(self.last_place, tip, key.borrow().words()) {
            return false;
        }
        self.stats.memo_at(tip.depth).hits += 1;
        true
    }

    /// `place` is where the node was looked up.
    #[inline(always)]
    pub fn store_failure(&mut self, tip: Tip, place: Place) {
        let key = C::either(self.keys_by_usable(), &self.usable, &self.free);
        let evicted = self.memo.store(place, tip, key.borrow().words());
        let stats = self.stats.memo_at(tip.depth);
        stats.stores += 1;
        stats.evictions += u64::from(evicted);
    }
}
