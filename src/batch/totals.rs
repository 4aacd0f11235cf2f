//! Sums over some cases: those of a run, of a group of saved results, or of one entrant of a study.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use super::Answered;
use crate::engine::Stats;
use crate::model::{Reason, Verdict};

/// The reasons of saved results are text, since they may be another program's.
#[derive(Clone, Debug)]
pub struct Totals<R = Reason> {
    verdicts: [u64; 3],
    pub reasons: BTreeMap<R, u64>,
    pub stats: Stats,
    pub nanos: u64,
    pub cache_misses: u64,
    /// The number of the first case that was left unknown by a panic.
    pub first_panic: Option<u64>,
    /// The same for want of a way to estimate it.
    pub first_without_estimate: Option<u64>,
}

impl<R> Default for Totals<R> {
    fn default() -> Totals<R> {
        let (verdicts, reasons, stats) = Default::default();
        Totals {
            verdicts,
            reasons,
            stats,
            nanos: 0,
            cache_misses: 0,
            first_panic: None,
            first_without_estimate: None,
        }
    }
}

impl Totals {
    /// Adds all but the verdict.
    pub fn add_work(&mut self, answered: &Answered, missed_cache: bool) {
        self.cache_misses += u64::from(missed_cache);
        self.add_cost(Some(answered.answer.reason()), Some(answered.stats), answered.nanos);
    }
}

impl<R: Ord> Totals<R> {
    #[inline]
    pub fn add_verdict(&mut self, verdict: Verdict) {
        self.verdicts[verdict as usize] += 1;
    }

    pub fn add_cost(&mut self, reason: Option<R>, stats: Option<&Stats>, nanos: u64) {
        reason.into_iter().for_each(|reason| *self.reasons.entry(reason).or_default() += 1);
        stats.into_iter().for_each(|stats| self.stats += stats);
        self.nanos = self.nanos.saturating_add(nanos);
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
        self.first_without_estimate = self.first_without_estimate.or(other.first_without_estimate);
    }
}
