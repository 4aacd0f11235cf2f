//! Bit sets and numbers in runs of words, lowest first: what the sweeps and the separators keep for each cost.

use num_bigint::BigUint;

#[inline]
pub fn has_bit(set: &[u64], bit: usize) -> bool {
    set.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
}

/// Adds each member of `from`, raised by `shift`. Those past the end of `into` are dropped.
#[inline(always)]
pub fn unite_shifted(into: &mut [u64], from: &[u64], shift: usize) {
    let (bits, mut carry) = (shift as u32 % 64, 0);
    let mut words = into.iter_mut().skip(shift / 64);
    for (&source, word) in from.iter().zip(&mut words) {
        *word |= source << bits | carry;
        carry = source.unbounded_shr(64 - bits);
    }
    words.take(1).for_each(|word| *word |= carry);
}

pub fn number(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

#[inline]
pub fn trimmed(words: &[u64]) -> &[u64] {
    &words[..words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1)]
}

/// Whether `rank` is below `count`, which has no more limbs. If not, it falls by that much.
pub fn falls_within(rank: &mut [u64], count: &[u64]) -> bool {
    let (low, high) = rank.split_at(count.len());
    if high.iter().all(|&limb| limb == 0) && low.iter().rev().lt(count.iter().rev()) {
        return true;
    }
    let mut borrow = false;
    for (limb, &other) in rank.iter_mut().zip(count.iter().chain(std::iter::repeat(&0))) {
        let (difference, first) = limb.overflowing_sub(other);
        let (difference, second) = difference.overflowing_sub(borrow.into());
        (*limb, borrow) = (difference, first | second);
    }
    false
}

/// Wrapping addition of numbers whose lowest limb comes first.
#[inline(always)]
pub fn add_limbs(into: &mut [u64], from: &[u64]) {
    let mut carry = false;
    for (limb, &other) in into.iter_mut().zip(from) {
        let (sum, first) = limb.overflowing_add(other);
        let (sum, second) = sum.overflowing_add(carry.into());
        (*limb, carry) = (sum, first | second);
    }
}

/// `sum` must have room for the result.
#[inline]
pub fn multiply_add(sum: &mut [u64], first: &[u64], second: &[u64]) {
    for (place, &factor) in first.iter().enumerate() {
        let mut carry = 0;
        for (index, limb) in sum.iter_mut().skip(place).enumerate() {
            if index >= second.len() && carry == 0 {
                break;
            }
            let product = u128::from(factor) * u128::from(second.get(index).copied().unwrap_or(0));
            let total = u128::from(*limb) + product + carry;
            (*limb, carry) = (total as u64, total >> 64);
        }
    }
}
