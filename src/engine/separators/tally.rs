//! What a row knows of its partial paths besides their least cost.
//!
//! The costs within a row differ by whole steps (see `Costs::step_log2`), so its value is indexed by
//! the steps above the least.

use num_bigint::BigUint;

use crate::budget::{Meter, Stop};
use crate::engine::limbs::{has_bit, multiply_add, number, trimmed, unite_shifted};

/// Operations on words that take as long as one node.
const WORDS_PER_NODE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tally {
    /// Nothing.
    Cheapest,
    /// Which costs occur, as a bit set.
    Costs,
    /// How many have each cost, as numbers whose lowest limb comes first.
    Counts,
}

/// The form of the values of one table.
#[derive(Clone, Copy)]
pub struct Layout {
    pub tally: Tally,
    pub words: usize,
    /// The words of one count.
    pub limbs: usize,
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub words: &'a [u64],
    pub limbs: usize,
}

impl Layout {
    pub fn new(tally: Tally, costs: usize, limbs: usize) -> Layout {
        let words = match tally {
            Tally::Cheapest => 0,
            Tally::Costs => costs.div_ceil(64),
            Tally::Counts => costs * limbs,
        };
        Layout { tally, words, limbs }
    }

    /// Indexes `value` from a least cost that is `steps` lower.
    pub fn raise(self, value: &mut [u64], steps: usize) {
        let (words, bits) = if self.tally == Tally::Counts {
            (steps * self.limbs, 0)
        } else {
            (steps / 64, steps as u32 % 64)
        };
        for index in (0..value.len()).rev() {
            let below = |by: usize| index.checked_sub(by).map_or(0, |index| value[index]);
            value[index] = below(words) << bits | below(words + 1).unbounded_shr(64 - bits);
        }
    }

    /// Adds each partial path of `first` together with each of `second`, `steps` higher. Costs past
    /// the end are dropped.
    #[inline]
    pub fn add_product(
        self,
        into: &mut [u64],
        [first, second]: [Value; 2],
        steps: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        match self.tally {
            Tally::Cheapest => Ok(()),
            Tally::Costs => add_sums(into, first.words, second.words, steps, meter),
            Tally::Counts => {
                let mut work = 0;
                for (steps, factor) in
                    (steps..self.words / self.limbs).zip(first.words.chunks_exact(first.limbs))
                {
                    let factor = trimmed(factor);
                    if !factor.is_empty() {
                        let sums = into[steps * self.limbs..].chunks_exact_mut(self.limbs);
                        for (sum, other) in sums.zip(second.words.chunks_exact(second.limbs)) {
                            let other = trimmed(other);
                            multiply_add(sum, factor, other);
                            work += 2 + factor.len() * other.len();
                        }
                        meter.spend(work / WORDS_PER_NODE)?;
                        work %= WORDS_PER_NODE;
                    }
                }
                Ok(())
            }
        }
    }
}

impl Value<'_> {
    /// Whether a set of costs holds this one. An empty value stands for the least cost alone.
    pub fn has(self, steps: usize) -> bool {
        if self.words.is_empty() { steps == 0 } else { has_bit(self.words, steps) }
    }

    pub fn count(self, steps: usize) -> BigUint {
        number(self.words.chunks_exact(self.limbs).nth(steps).unwrap_or_default())
    }
}

/// Adds the sums of a member of each set, plus `steps`.
fn add_sums(
    into: &mut [u64],
    first: &[u64],
    second: &[u64],
    steps: usize,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let size = |set: &[u64]| set.iter().map(|word| word.count_ones()).sum::<u32>();
    let (few, many) =
        if size(first) < size(second) { (first, trimmed(second)) } else { (second, trimmed(first)) };
    for (index, mut word) in few.iter().copied().enumerate() {
        meter.spend(word.count_ones() as usize * (many.len() + 2) / WORDS_PER_NODE)?;
        while word != 0 {
            let shift = steps + 64 * index + word.trailing_zeros() as usize;
            word &= word - 1;
            unite_shifted(into, many, shift);
        }
    }
    Ok(())
}
