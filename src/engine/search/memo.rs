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
/// Clearing one mark by itself takes as long as clearing this many in a row.
const MARKS_A_WRITE: usize = 64;

#[derive(Default)]
pub struct Memo {
    table: Vec<u64>,
    marks: Vec<u8>,
    /// The entries in use. The marks past them are vacant.
    slots: usize,
    writes: usize,
    /// The slots of the first writes.
    log: Vec<usize>,
    /// Its pages have been written, and it stays from case to case whatever its size.
    is_resident: bool,
    _lease: Option<Lease>,
}

/// Where a state belongs: its slot, above one byte for its mark.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place(usize);

impl Place {
    /// That of a state which was not looked up, and is not to be stored.
    pub const NOWHERE: Place = Place(usize::MAX);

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
        let writes = std::mem::take(&mut self.writes);
        if writes <= self.slots / MARKS_A_WRITE {
            self.log[..writes].iter().for_each(|&slot| self.marks[slot] = VACANT);
        } else {
            self.marks[..self.slots].fill(VACANT);
        }
        let entry_words = HEAD + key_words;
        let words = (meter.limits.memo_bytes() / 8).min(most_entries.saturating_mul(entry_words));
        if words > self.table.len() {
            self.enlarge(words, meter);
        }
        self.slots = words.min(self.table.len()) / entry_words;
        self.slots > 0
    }

    /// Does now what the next search would pay for: clearing up after the last one, and getting
    /// the pages of the table from the system.
    pub fn set_up(&mut self, meter: &Meter) {
        self.begin(1, usize::MAX, meter);
        if !std::mem::replace(&mut self.is_resident, true) {
            std::hint::black_box(&mut self.table).fill(0);
            std::hint::black_box(&mut self.marks).fill(VACANT);
            std::hint::black_box(&mut self.log).fill(0);
        }
    }

    /// Gives the table back, if it has more than `bytes` and was not set up to stay.
    #[inline]
    pub fn keep_at_most(&mut self, bytes: usize) {
        if size_of_val(&self.table[..]) + self.marks.len() > bytes && !self.is_resident {
            *self = Memo::default();
        }
    }

    /// Keeps the smaller table if memory is short: a memo only saves time.
    #[cold]
    fn enlarge(&mut self, words: usize, meter: &Meter) {
        let (mut lease, most_slots) = (meter.lease(), words / (HEAD + 1));
        if let Ok(marks) = lease.table(most_slots, VACANT)
            && let Ok(log) = lease.table(most_slots / MARKS_A_WRITE, 0)
            && let Ok(table) = lease.table(words, 0)
        {
            *self = Memo { table, marks, log, _lease: Some(lease), ..Memo::default() };
        }
    }

    #[inline(always)]
    pub fn locate(&self, tip: Tip, cells: &[u64]) -> Place {
        Place(hash::slot(cells, Some(tag(tip)), self.slots << 8))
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

#[test]
fn after_setting_up_a_search_has_nothing_to_clear_or_allocate() {
    let (mut memo, mut meter) = (Memo::default(), Meter::unlimited());
    let tip = Tip { cell: 1, before: 0, phase: 0, left: 9, depth: 0 };
    // Few writes are cleared by the log, and many at one stroke.
    for (bytes, keys) in [(1 << 20, 10), (1 << 10, 5000), (1 << 20, 5000), (1 << 10, 0), (1 << 20, 0)] {
        meter.limits.memo = bytes;
        memo.keep_at_most(0);
        memo.set_up(&meter);
        assert!(memo.writes == 0 && memo.marks.iter().all(|&mark| mark == VACANT));
        assert!(memo.begin(1, usize::MAX, &meter) && memo.is_resident);
        assert_eq!((memo.slots, memo.table.len()), (bytes / 24, 1 << 17));
        (0..keys).for_each(|key| _ = memo.store(memo.locate(tip, &[key]), tip, &[key]));
    }
}
