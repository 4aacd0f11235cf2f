//! Sums over the cases of a run.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use super::Answered;
use crate::engine::Stats;
use crate::model::{Reason, Verdict};

#[derive(Clone, Debug, Default)]
pub struct Totals {
    verdicts: [u64; 3],
    pub reasons: BTreeMap<Reason, u64>,
    pub stats: Stats,
    pub nanos: u64,
    pub cache_misses: u64,
    /// The number of the first case that was left unknown by a panic.
    pub first_panic: Option<u64>,
}

impl Totals {
    #[inline]
    pub fn add_verdict(&mut self, verdict: Verdict) {
        self.verdicts[verdict as usize] += 1;
    }

    /// Adds all but the verdict.
    pub fn add_work(&mut self, answered: &Answered, missed_cache: bool) {
        self.cache_misses += u64::from(missed_cache);
        *self.reasons.entry(answered.answer.reason()).or_default() += 1;
        self.stats += answered.stats;
        self.nanos += answered.nanos;
    }

    pub fn with(&self, verdict: Verdict) -> u64 {
        self.verdicts[verdict as usize]
    }

    pub fn cases(&self) -> u64 {
        self.verdicts.iter().sum()
    }
}

impl AddAssign<&Totals> for Totals {
    fn add_assign(&mut self, other: &Totals) {
        self.verdicts.iter_mut().zip(other.verdicts).for_each(|(total, cases)| *total += cases);
        other.reasons.iter().for_each(|(&reason, cases)| *self.reasons.entry(reason).or_default() += cases);
        self.stats += &other.stats;
        self.nanos += other.nanos;
        self.cache_misses += other.cache_misses;
        self.first_panic = self.first_panic.or(other.first_panic);
    }
}
