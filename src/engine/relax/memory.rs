//! The cells that a walk remembers at each stop.

use fxhash::FxHashMap;

use crate::budget::{Lease, Meter, Stop};
use crate::grid::{CellSet, Growable};

/// A walk's memory is one bit for each cell on a list.
const LONGEST_LIST: usize = u64::BITS as usize;
/// A generous share of the map for each list.
const BYTES_PER_LIST: usize = 96;

pub struct Lists {
    /// Spares most cells a look in the map.
    has_list: Growable,
    sorted: FxHashMap<u32, Vec<u32>>,
    lease: Lease,
}

impl Lists {
    pub fn new(cells: usize, meter: &Meter) -> Result<Lists, Stop> {
        let mut lease = meter.lease();
        lease.grow(cells / 8)?;
        Ok(Lists { has_list: Growable::empty(cells), sorted: FxHashMap::default(), lease })
    }

    #[inline]
    fn at(&self, stop: usize) -> &[u32] {
        if self.has_list.contains(stop) { &self.sorted[&(stop as u32)] } else { &[] }
    }

    /// Puts `cell` on the list of each of `stops`. False if one is full.
    pub fn add(&mut self, cell: usize, stops: impl Iterator<Item = usize>) -> Result<bool, Stop> {
        for stop in stops {
            let list = self.sorted.entry(stop as u32).or_default();
            self.has_list.insert(stop);
            if let Err(place) = list.binary_search(&(cell as u32)) {
                if list.len() == LONGEST_LIST {
                    return Ok(false);
                }
                self.lease.grow(if list.is_empty() { BYTES_PER_LIST } else { 2 * size_of::<u32>() })?;
                list.insert(place, cell as u32);
            }
        }
        Ok(true)
    }

    /// What a walk remembers at `to`, after a move from `from` over `stepped`. `None` if it
    /// remembers having used one of those cells.
    #[inline]
    pub fn carry(
        &self,
        from: usize,
        used: u64,
        stepped: impl Iterator<Item = usize>,
        to: usize,
    ) -> Option<u64> {
        let (before, after) = (self.at(from), self.at(to));
        let bit = |list: &[u32], cell: u32| list.binary_search(&cell).map_or(0, |place| 1u64 << place);
        let mut carried = 0;
        for cell in stepped.map(|cell| cell as u32) {
            if used & bit(before, cell) != 0 {
                return None;
            }
            carried |= bit(after, cell);
        }
        let mut rest = used;
        while rest != 0 {
            carried |= bit(after, before[rest.trailing_zeros() as usize]);
            rest &= rest - 1;
        }
        Some(carried)
    }
}
