//! The memo's table: a fixed number of states from which the search has failed.
//!
//! Under `region`, paths of different lengths share a key, so an entry is a bit set of the lengths
//! left that failed.

use super::state::Tip;
use crate::budget::{Lease, Meter};
use crate::model::hash;

/// An entry is a tag, the failed lengths, and then the words of the cell set.
const HEAD: usize = 2;
const GENERATION_SHIFT: u32 = 49;

#[derive(Default)]
pub struct Memo {
    table: Vec<u64>,
    /// Words that may have been written since the table was last zeroed.
    dirty: usize,
    entries: usize,
    entry_words: usize,
    /// Entries of any other generation are empty, so a new search need not clear the table.
    generation: u64,
    lease: Option<Lease>,
}

impl Memo {
    /// Empties the table for keys of `key_words` words. False if it has no room for one entry.
    #[inline(always)]
    pub fn begin(&mut self, key_words: usize, most_entries: usize, meter: &Meter) -> bool {
        let entry_words = HEAD + key_words;
        // The other engines' tables need room under the memory limit too.
        let bytes = meter.limits.memo.min(meter.limits.memory / 4);
        let words = (bytes / 8).min(most_entries.saturating_mul(entry_words));
        if words > self.table.len() {
            self.enlarge(words, meter);
        }
        self.generation += 1;
        if entry_words != self.entry_words || self.generation >> (64 - GENERATION_SHIFT) != 0 {
            self.table[..self.dirty].fill(0);
            (self.entry_words, self.generation, self.dirty) = (entry_words, 1, 0);
        }
        self.entries = words.min(self.table.len()) / entry_words;
        self.dirty = self.dirty.max(self.entries * entry_words);
        self.entries > 0
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.table[..])
    }

    /// Keeps the smaller table if memory is short: a memo only saves time.
    #[cold]
    fn enlarge(&mut self, words: usize, meter: &Meter) {
        let mut lease = meter.lease();
        if let Ok(table) = lease.table(words, 0) {
            (self.table, self.lease, self.dirty) = (table, Some(lease), 0);
        }
    }

    /// The entry for a key, its tag, and the bit of the length left.
    #[inline(always)]
    fn locate(&mut self, tip: Tip, cells: &[u64]) -> (&mut [u64], u64, u64) {
        // 24 bits of cell, 6 of phase and 19 of length lie below the generation.
        let state = tip.cell as u64 | (tip.phase as u64) << 24 | (tip.left as u64 / 64) << 30;
        let slot = hash::slot(cells, Some(state), self.entries);
        let entry = &mut self.table[slot * (HEAD + cells.len())..][..HEAD + cells.len()];
        (entry, state | self.generation << GENERATION_SHIFT, 1 << (tip.left % 64))
    }

    #[inline(always)]
    pub fn has_failed(&mut self, tip: Tip, cells: &[u64]) -> bool {
        let (entry, tag, length) = self.locate(tip, cells);
        entry[0] == tag && entry[1] & length != 0 && entry[HEAD..] == *cells
    }

    /// Stores a failure. True if it replaced another state of this search.
    #[inline(always)]
    pub fn store(&mut self, tip: Tip, cells: &[u64]) -> bool {
        let (entry, tag, length) = self.locate(tip, cells);
        if entry[0] == tag && entry[HEAD..] == *cells {
            entry[1] |= length;
            return false;
        }
        let evicts = entry[0] >> GENERATION_SHIFT == tag >> GENERATION_SHIFT;
        (entry[0], entry[1]) = (tag, length);
        entry[HEAD..].copy_from_slice(cells);
        evicts
    }
}
