//! The value that a sweep carries for each state: something about its partial paths, by cost.
//!
//! The costs of the partial paths in one state differ by whole steps (see `Costs::step_log2`), so a
//! value is indexed by the cost in steps, rounded down.

use crate::engine::limbs::{add_limbs, unite_shifted};

/// A value kept in a fixed number of words.
pub trait Tally: Copy {
    /// The first word of the empty path's value.
    const ONE: u64 = 1;
    /// Whether a value is of one cost alone, so that a state has a row for each.
    const IS_OF_ONE_COST: bool = false;

    fn words(self) -> usize;
    /// Adds `from` to `into`, with every cost `shift` steps higher. Costs past the end are dropped.
    fn add(self, into: &mut [u64], from: &[u64], shift: usize);
}

/// Which costs occur, below 64: the usual case near the longest length.
#[derive(Clone, Copy)]
pub struct FewCosts;

impl Tally for FewCosts {
    #[inline(always)]
    fn words(self) -> usize {
        1
    }

    #[inline(always)]
    fn add(self, into: &mut [u64], from: &[u64], shift: usize) {
        into[0] |= from[0] << shift;
    }
}

/// Which costs occur, as a bit set of this many words.
#[derive(Clone, Copy)]
pub struct ManyCosts(pub usize);

impl Tally for ManyCosts {
    #[inline(always)]
    fn words(self) -> usize {
        self.0
    }

    #[inline(always)]
    fn add(self, into: &mut [u64], from: &[u64], shift: usize) {
        unite_shifted(into, from, shift);
    }
}

/// How many partial paths have each cost. A count wraps round past its limbs, which is harmless so
/// long as the final one fits: nothing but addition is done.
#[derive(Clone, Copy)]
pub struct Counts {
    pub costs: usize,
    pub limbs: usize,
}

impl Tally for Counts {
    #[inline(always)]
    fn words(self) -> usize {
        self.costs * self.limbs
    }

    #[inline(always)]
    fn add(self, into: &mut [u64], from: &[u64], shift: usize) {
        for cost in shift..self.costs {
            add_limbs(
                &mut into[cost * self.limbs..][..self.limbs],
                &from[(cost - shift) * self.limbs..][..self.limbs],
            );
        }
    }
}

/// About how many partial paths there are, as a float.
#[derive(Clone, Copy)]
pub struct Weight;

impl Weight {
    #[inline(always)]
    pub fn of(value: &[u64]) -> f64 {
        f64::from_bits(value[0])
    }
}

impl Tally for Weight {
    const ONE: u64 = 1f64.to_bits();
    const IS_OF_ONE_COST: bool = true;

    #[inline(always)]
    fn words(self) -> usize {
        1
    }

    #[inline(always)]
    fn add(self, into: &mut [u64], from: &[u64], _shift: usize) {
        into[0] = (Weight::of(into) + Weight::of(from)).to_bits();
    }
}
