//! Counts that take one word each, however large they grow.

use num_bigint::BigUint;

use crate::budget::{Lease, Stop};

/// A word with this bit is not a count, but the index of one.
const LARGE: u64 = 1 << 63;

pub struct Counts {
    large: Vec<BigUint>,
    lease: Lease,
}

impl Counts {
    pub fn new(lease: Lease) -> Counts {
        Counts { large: Vec::new(), lease }
    }

    #[inline(always)]
    pub fn add(&mut self, a: u64, b: u64) -> Result<u64, Stop> {
        let sum = a.wrapping_add(b);
        if (a | b | sum) & LARGE == 0 || a == 0 || b == 0 { Ok(sum) } else { self.add_large(a, b) }
    }

    #[cold]
    fn add_large(&mut self, a: u64, b: u64) -> Result<u64, Stop> {
        let sum = self.get(a) + self.get(b);
        self.lease.reserve(&mut self.large, 1)?;
        // Its digits may have room for as many again.
        self.lease.grow(2 * size_of::<u64>() * sum.iter_u64_digits().len())?;
        self.large.push(sum);
        Ok(LARGE | (self.large.len() - 1) as u64)
    }

    pub fn get(&self, count: u64) -> BigUint {
        if count & LARGE == 0 { count.into() } else { self.large[(count - LARGE) as usize].clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Meter;

    #[test]
    fn sums_stay_exact_past_a_word() {
        let mut counts = Counts::new(Meter::unlimited().lease());
        let (mut words, mut truth) = ((0, 1), (BigUint::ZERO, BigUint::from(1u8)));
        for _ in 0..300 {
            words = (counts.add(0, words.1).unwrap(), counts.add(words.0, words.1).unwrap());
            truth = (truth.1.clone(), truth.0 + truth.1);
            assert_eq!(counts.get(words.1), truth.1);
        }
    }
}
