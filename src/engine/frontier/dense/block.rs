//! The counts of all states whose strands lie in the same columns.

use std::ops::Range;

use super::words::Map;
use crate::engine::limbs::add_limbs;

/// The costs that a partial path may have and still end at exactly the cap.
#[derive(Clone, Copy)]
pub struct Window {
    pub floor: u32,
    pub cap: u32,
    pub step_log2: u32,
}

/// Some levels of a block, and the cost that the first of them comes to.
pub struct Levels {
    least: u32,
    range: Range<usize>,
}

impl Levels {
    pub fn len(&self) -> usize {
        self.range.len()
    }
}

/// One *level* for each cost from the least, a step apart. A level has a count for each word, and
/// its *size* is the limbs of them all. With no levels, no partial path has these columns.
#[derive(Clone, Default)]
pub struct Block {
    least: u32,
    levels: u32,
    pub counts: Vec<u64>,
}

impl Block {
    /// The empty path, which has the first of so many words.
    pub fn first(words: usize) -> Block {
        Block { least: 0, levels: 1, counts: (0..words).map(|word| u64::from(word == 0)).collect() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.levels == 0
    }

    /// The levels that are within `window` once `cost` is added, if any.
    #[inline]
    pub fn within(&self, window: Window, cost: u32) -> Option<Levels> {
        let Window { floor, cap, step_log2 } = window;
        let least = self.least + cost;
        let end = self.levels.min((cap.checked_sub(least)? >> step_log2) + 1);
        let first = (floor.saturating_sub(least) + (1 << step_log2) - 1) >> step_log2;
        (first < end)
            .then(|| Levels { least: least + (first << step_log2), range: first as usize..end as usize })
    }

    /// Drops all but `kept`.
    #[inline]
    pub fn keep(&mut self, kept: &Levels, size: usize) {
        self.counts.truncate(kept.range.end * size);
        if kept.range.start > 0 {
            self.counts.drain(..kept.range.start * size);
        }
        (self.least, self.levels) = (kept.least, kept.len() as u32);
    }

    #[inline]
    pub fn levels(&self, levels: &Levels, size: usize) -> &[u64] {
        &self.counts[levels.range.start * size..levels.range.end * size]
    }

    /// The counts at `cost`, if it has that level.
    pub fn level(&self, cost: u32, size: usize, step_log2: u32) -> Option<&[u64]> {
        self.within(Window { floor: cost, cap: cost, step_log2 }, 0).map(|levels| self.levels(&levels, size))
    }

    /// Makes this empty block a copy of `levels`, whose counts are `counts`.
    #[inline]
    pub fn copy(&mut self, levels: &Levels, counts: &[u64]) {
        self.counts.reserve_exact(counts.len());
        self.counts.extend_from_slice(counts);
        (self.least, self.levels) = (levels.least, levels.len() as u32);
    }

    /// This block's counts at the costs of another's `levels`, with zeros for those it lacked. The
    /// columns of the strands fix a cost up to whole steps, so the two blocks' levels line up.
    #[inline]
    pub fn at_costs_of(&mut self, levels: &Levels, size: usize, step_log2: u32) -> &mut [u64] {
        if self.is_empty() {
            self.least = levels.least;
        }
        debug_assert_eq!(self.least % (1 << step_log2), levels.least % (1 << step_log2));
        let missing = (self.least.saturating_sub(levels.least) >> step_log2) as usize;
        let first = (levels.least.saturating_sub(self.least) >> step_log2) as usize;
        let total = (missing + self.levels as usize).max(first + levels.len());
        if total > self.levels as usize {
            let old_len = self.counts.len();
            self.counts.reserve_exact(total * size - old_len);
            self.counts.resize(total * size, 0);
            if missing > 0 {
                self.counts.copy_within(..old_len, missing * size);
                self.counts[..missing * size].fill(0);
            }
            (self.least, self.levels) = (self.least.min(levels.least), total as u32);
        }
        &mut self.counts[first * size..][..levels.len() * size]
    }

    /// Gives each count more limbs.
    pub fn widen(&mut self, limbs: usize, wider: usize) {
        let mut counts = vec![0; self.counts.len() / limbs * wider];
        for (into, from) in counts.chunks_exact_mut(wider).zip(self.counts.chunks_exact(limbs)) {
            into[..limbs].copy_from_slice(from);
        }
        self.counts = counts;
    }
}

/// Adds each count of `from` to the one of `into` that `map` names, or else to that in its place.
#[inline]
pub fn add_counts(into: &mut [u64], from: &[u64], map: Option<&Map>, limbs: usize) {
    match limbs {
        1 => add_in::<1>(into, from, map),
        2 => add_in::<2>(into, from, map),
        3 => add_in::<3>(into, from, map),
        4 => add_in::<4>(into, from, map),
        5 => add_in::<5>(into, from, map),
        _ => each_pair(from.len() / limbs, map, |own, other| {
            add_limbs(&mut into[other * limbs..][..limbs], &from[own * limbs..][..limbs]);
        }),
    }
}

#[inline(always)]
fn add_in<const LIMBS: usize>(into: &mut [u64], from: &[u64], map: Option<&Map>) {
    let (into, from) = (into.as_chunks_mut::<LIMBS>().0, from.as_chunks::<LIMBS>().0);
    each_pair(from.len().min(into.len()), map, |own, other| add_limbs(&mut into[other], &from[own]));
}

#[inline(always)]
fn each_pair(len: usize, map: Option<&Map>, mut add: impl FnMut(usize, usize)) {
    match map {
        Some(map) => map.iter().for_each(|&(own, other)| add(own as usize, other as usize)),
        None => (0..len).for_each(|own| add(own, own)),
    }
}
