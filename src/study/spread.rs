//! The distribution of some whole numbers, to three significant digits.

use std::collections::BTreeMap;

/// Values that agree in this many leading bits are counted together.
const BITS: u32 = 11;

/// Sparse, because a summary has thousands of these: a dense histogram of times takes 200 kB.
#[derive(Clone, Debug, Default)]
pub struct Spread {
    pub len: u64,
    most: u64,
    /// By the highest value of each bucket.
    counts: BTreeMap<u64, u64>,
}

impl Spread {
    pub fn add(&mut self, value: u64) {
        self.len += 1;
        self.most = self.most.max(value);
        let low_bits = u64::MAX.checked_shr(value.leading_zeros() + BITS).unwrap_or(0);
        *self.counts.entry(value | low_bits).or_default() += 1;
    }

    /// Rising values, each with how many are no larger.
    pub fn ranks(&self) -> impl Iterator<Item = (u64, u64)> {
        self.counts.iter().scan(0, |rank, (&value, count)| {
            *rank += count;
            Some((value.min(self.most), *rank))
        })
    }

    /// The least value that this share of them do not exceed, or 0 if there are none.
    pub fn at(&self, quantile: f64) -> u64 {
        let wanted = (quantile * self.len as f64).ceil() as u64;
        self.ranks().find(|&(_, rank)| rank >= wanted).map_or(0, |(value, _)| value)
    }
}

#[test]
fn quantiles_are_right_to_three_digits() {
    let mut spread = Spread::default();
    let values: Vec<u64> = (0..999).map(|index: u64| index.pow(4)).chain([u64::MAX]).collect();
    values.iter().for_each(|&value| spread.add(value));
    for (quantile, index) in [(0.001, 0), (0.005, 4), (0.5, 499), (0.99, 989), (1.0, 999)] {
        assert!(spread.at(quantile) - values[index] <= values[index] / 1000, "{quantile}");
    }
}
