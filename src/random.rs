//! Seeded random numbers. A seed must give the same suite on every machine and in every release,
//! so only the generator's raw stream is used, and how it is drawn on must never change.

use std::ops::RangeInclusive;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub struct Random(SplitMix64);

impl Random {
    /// Stream number `stream` of `seed`. Each case has its own, so any thread can make any case.
    #[inline]
    pub fn new(seed: u64, stream: u64) -> Random {
        Random(SplitMix64::seed_from_u64(xxh3_64_with_seed(&stream.to_le_bytes(), seed)))
    }

    /// A number below `bound`, or 0 if that is 0.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    #[inline]
    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    #[inline]
    pub fn within(&mut self, range: &RangeInclusive<u64>) -> u64 {
        range.start() + self.below(range.end().saturating_sub(*range.start()).saturating_add(1))
    }

    /// 64 bits, each set with a chance of `percent` in 100, to the nearest 256th.
    #[inline]
    pub fn bits(&mut self, percent: u64) -> u64 {
        let chance = (percent * 256 + 50) / 100;
        // Each binary digit of the chance, lowest first, halves the chance so far and adds its own.
        let drawn = (0..8).fold(0, |bits, digit| {
            let coin = self.0.next_u64();
            if chance >> digit & 1 == 1 { bits | coin } else { bits & coin }
        });
        if chance >= 256 { u64::MAX } else { drawn }
    }
}
