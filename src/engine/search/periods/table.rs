//! The values of finished nodes, in a table that doubles as it fills.

use super::lattice::Spot;
use crate::budget::{Lease, Meter, Stop};
use crate::model::hash;

const FIRST_SLOTS: usize = 256;
/// An entry lies in one of this many slots in a row.
const PROBES: usize = 4;
/// A table takes at most one part in this many of the memory limit.
const MEMORY_PARTS: usize = 8;

/// An entry is a tag, which is 0 if it is vacant, the value, and the words of the usable cells.
#[derive(Default)]
pub struct Table<const N: usize> {
    words: Vec<u64>,
    slots: usize,
    /// The writes until it doubles.
    room: usize,
    _lease: Option<Lease>,
}

impl<const N: usize> Table<N> {
    const ENTRY: usize = 2 + 2 * N;

    #[inline(always)]
    pub fn get(&self, spot: &Spot<N>, left: usize) -> Option<u64> {
        let (tag, cells) = key(spot, left);
        let entry = self.words.get(self.find(tag, cells.as_flattened())?..)?;
        (entry[0] == tag).then(|| entry[1])
    }

    #[inline(always)]
    pub fn set(&mut self, spot: &Spot<N>, left: usize, value: u64, meter: &mut Meter) -> Result<(), Stop> {
        if self.room == 0 {
            self.double(meter)?;
        }
        self.room -= 1;
        let (tag, cells) = key(spot, left);
        self.write(tag, value, cells.as_flattened());
        Ok(())
    }

    #[inline(always)]
    fn home(&self, tag: u64, cells: &[u64]) -> usize {
        hash::slot(cells, Some(tag), self.slots) * Self::ENTRY
    }

    /// The first word of the entry that has this key, or else of a vacant one.
    #[inline(always)]
    fn find(&self, tag: u64, cells: &[u64]) -> Option<usize> {
        let home = self.home(tag, cells);
        let mut entries = self.words.get(home..home + PROBES * Self::ENTRY)?.chunks_exact(Self::ENTRY);
        let is_it = |entry: &[u64]| entry[0] == 0 || entry[0] == tag && entry[2..] == *cells;
        entries.position(is_it).map(|probe| home + probe * Self::ENTRY)
    }

    #[inline(always)]
    fn write(&mut self, tag: u64, value: u64, cells: &[u64]) {
        let first = self.find(tag, cells).unwrap_or_else(|| self.home(tag, cells));
        if let Some(entry) = self.words.get_mut(first..first + Self::ENTRY) {
            (entry[0], entry[1]) = (tag, value);
            entry[2..].copy_from_slice(cells);
        }
    }

    /// If memory is short it stays as it is, and new entries replace old ones.
    #[cold]
    fn double(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let (slots, mut lease) = (FIRST_SLOTS.max(2 * self.slots), meter.lease());
        let fits = slots * Self::ENTRY * size_of::<u64>() <= meter.limits.memory / MEMORY_PARTS;
        let words =
            match if fits { lease.table((slots + PROBES) * Self::ENTRY, 0) } else { Err(Stop::Memory) } {
                Err(Stop::Memory) => {
                    self.room = usize::MAX;
                    return Ok(());
                }
                words => words?,
            };
        let room = (slots - self.slots) * 2 / 3;
        let old = std::mem::replace(self, Table { words, slots, room, _lease: Some(lease) });
        for entry in old.words.chunks_exact(Self::ENTRY).filter(|entry| entry[0] != 0) {
            meter.tick(1)?;
            self.write(entry[0], entry[1], &entry[2..]);
        }
        Ok(())
    }
}

#[inline(always)]
fn key<const N: usize>(spot: &Spot<N>, left: usize) -> (u64, [[u64; N]; 2]) {
    let tag = 1 | u64::from(spot.cell) << 1 | u64::from(spot.stage) << 17 | (left as u64) << 33;
    (tag, [spot.cells[0].0, spot.cells[1].0])
}
