//! The hash of search and frontier states. It is not stable, so nothing stored may depend on it.

use std::hash::Hasher;

use fxhash::FxHasher64;

/// Where `words`, with a `tag` if any, belong in a table of `slots` slots.
///
/// The low bits of fxhash depend only on the low bits of a bitboard, so this takes the high ones.
#[inline(always)]
pub(crate) fn slot(words: &[u64], tag: Option<u64>, slots: usize) -> usize {
    let mut hasher = FxHasher64::default();
    for &word in words {
        hasher.write_u64(word);
    }
    tag.inspect(|&tag| hasher.write_u64(tag));
    ((u128::from(hasher.finish()) * slots as u128) >> 64) as usize
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn bitboards_that_differ_in_a_few_bits_anywhere_spread_over_the_table() {
        for shift in [0, 16, 32, 48] {
            let slots: HashSet<usize> =
                (0..1u64 << 16).map(|bits| super::slot(&[7, !(bits << shift)], None, 1 << 16)).collect();
            // Random slots would fill 63% of the table.
            assert!(slots.len() > 30_000, "shift {shift}: {} slots", slots.len());
        }
    }
}
