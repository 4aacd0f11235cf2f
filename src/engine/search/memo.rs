//! The memo's table: a fixed number of states from which the search has failed.
//!
//! Under `region`, paths of different lengths share a key, so an entry is a bit set of the lengths
//! left that failed.
//!
//! The table is too large for the processor's nearer caches, and most look-ups miss. So each slot
//! also has a *mark*, one byte of its entry's hash, and only a matching mark leads to the entry.

use super::state::Tip;
use crate::budget::{Lease, Meter};
use crate::model::hash;

/// An entry is a tag, the failed lengths, and then the words of the cell set.
const HEAD: usize = 2;
const VACANT: u8 = 0;
/// After up to this many writes, the marks are cleared one by one.
const LOGGED: usize = 256;

#[derive(Default)]
pub struct Memo {
    table: Vec<u64>,
    /// One for each entry in use.
    marks: Vec<u8>,
    writes: usize,
    /// The slots of the first writes.
    log: Vec<usize>,
    _lease: Option<Lease>,
}

/// Where a state belongs: its slot, above one byte for its mark.
#[derive(Clone, Copy, Default)]
pub struct Place(usize);

impl Place {
    #[inline(always)]
    fn slot(self) -> usize {
        self.0 >> 8
    }

    #[inline(always)]
    fn mark(self) -> u8 {
        self.0 as u8 | 1
    }
}

/// 24 bits of cell, 6 of phase, and the rest of length.
#[inline(always)]
fn tag(tip: Tip) -> u64 {
    tip.cell as u64 | (tip.phase as u64) << 24 | (tip.left as u64 / 64) << 30
}

#[inline(always)]
fn length_bit(tip: Tip) -> u64 {
    1 << (tip.left % 64)
}

impl Memo {
    /// Empties the table for keys of `key_words` words. False if it has no room for one entry.
    pub fn begin(&mut self, key_words: usize, most_entries: usize, meter: &Meter) -> bool {
        match std::mem::take(&mut self.writes) {
            writes @ ..=LOGGED => self.log[..writes].iter().for_each(|&slot| self.marks[slot] = VACANT),
            _ => self.marks.fill(VACANT),
        }
        let entry_words = HEAD + key_words;
        // The other engines' tables need room under the memory limit too.
        let bytes = meter.limits.memo.min(meter.limits.memory / 4);
        let words = (bytes / 8).min(most_entries.saturating_mul(entry_words));
        if words > self.table.len() {
            self.enlarge(words, meter);
        }
        self.marks.resize(words.min(self.table.len()) / entry_words, VACANT);
        !self.marks.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.table[..]) + self.marks.capacity()
    }

    /// Keeps the smaller table if memory is short: a memo only saves time.
    #[cold]
    fn enlarge(&mut self, words: usize, meter: &Meter) {
        let mut lease = meter.lease();
        if let Ok(marks) = lease.table(words / (HEAD + 1), VACANT)
            && let Ok(table) = lease.table(words, 0)
        {
            *self = Memo { table, marks, writes: 0, log: vec![0; LOGGED], _lease: Some(lease) };
        }
    }

    #[inline(always)]
    pub fn locate(&self, tip: Tip, cells: &[u64]) -> Place {
        Place(hash::slot(cells, Some(tag(tip)), self.marks.len() << 8))
    }

    #[inline(always)]
    fn entry(&mut self, place: Place, cells: &[u64]) -> &mut [u64] {
        let first = place.slot() * (HEAD + cells.len());
        &mut self.table[first..first + HEAD + cells.len()]
    }

    /// The failed lengths of a state, if the table has it.
    #[inline(always)]
    fn lengths(&mut self, place: Place, tip: Tip, cells: &[u64]) -> Option<&mut u64> {
        if self.marks[place.slot()] != place.mark() {
            return None;
        }
        let entry = self.entry(place, cells);
        (entry[0] == tag(tip) && entry[HEAD..] == *cells).then(|| &mut entry[1])
    }

    #[inline(always)]
    pub fn has_failed(&mut self, place: Place, tip: Tip, cells: &[u64]) -> bool {
        self.lengths(place, tip, cells).is_some_and(|lengths| *lengths & length_bit(tip) != 0)
    }

    /// Stores a failure. True if it replaced another state of this search.
    #[inline(always)]
    pub fn store(&mut self, place: Place, tip: Tip, cells: &[u64]) -> bool {
        if let Some(lengths) = self.lengths(place, tip, cells) {
            *lengths |= length_bit(tip);
            return false;
        }
        let evicts = std::mem::replace(&mut self.marks[place.slot()], place.mark()) != VACANT;
        let entry = self.entry(place, cells);
        (entry[0], entry[1]) = (tag(tip), length_bit(tip));
        entry[HEAD..].copy_from_slice(cells);
        if let Some(logged) = self.log.get_mut(self.writes) {
            *logged = place.slot();
        }
        self.writes += 1;
        evicts
    }
}
