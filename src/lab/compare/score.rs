//! How one entrant did on some cases.

use std::time::Duration;

use crate::engine::Stats;
use crate::model::{Outcome, Verdict};

/// One entrant on one case.
pub struct Trial {
    pub outcome: Outcome,
    pub stats: Stats,
    pub nanos: u64,
}

/// The totals and means of one entrant of a [`Comparison`](crate::Comparison).
#[derive(Clone, Debug, Default)]
pub struct Score {
    pub(crate) cases: u64,
    pub(crate) decided: u64,
    pub(crate) stats: Stats,
    pub(crate) nanos: u64,
    /// Nodes spent on the cases that were not decided.
    pub(crate) wasted_nodes: u64,
    /// Sums in which an undecided case counts double.
    penalized_nanos: f64,
    /// The cases that every entrant decided, and sums of logarithms of ratios on those.
    pub(crate) common: u64,
    log_time_ratio: f64,
    log_node_ratio: f64,
}

impl Score {
    /// The cases that it covers.
    pub fn cases(&self) -> u64 {
        self.cases
    }

    /// Those that got a yes or a no within the limits.
    pub fn decided(&self) -> u64 {
        self.decided
    }

    /// The work on all of them.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The time on all of them.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.nanos)
    }

    /// The nodes that each technique and each prune of your own cut, by its name, the most first.
    pub fn cuts(&self) -> Vec<(&str, u64)> {
        let built_in = self.stats.cuts().map(|(technique, cuts)| (technique.name(), cuts));
        let mut cuts: Vec<_> = built_in.chain(self.stats.own_cuts()).collect();
        cuts.sort_by_key(|&(_, cuts)| std::cmp::Reverse(cuts));
        cuts
    }

    /// The geometric mean of the baseline's time over this one's, on the cases that all decided.
    pub fn speedup(&self) -> Option<f64> {
        self.geometric_mean(self.log_time_ratio)
    }

    /// The same in nodes, which unlike times are repeatable.
    pub fn node_speedup(&self) -> Option<f64> {
        self.geometric_mean(self.log_node_ratio)
    }

    fn geometric_mean(&self, logarithms: f64) -> Option<f64> {
        (self.common > 0).then(|| (logarithms / self.common as f64).exp())
    }

    /// The mean time, with an undecided case counted as twice the time it was allowed.
    pub(crate) fn par2_micros(&self) -> f64 {
        self.penalized_nanos / 1e3 / self.cases.max(1) as f64
    }

    pub(crate) fn par2_nodes(&self) -> f64 {
        (self.stats.nodes() + self.wasted_nodes) as f64 / self.cases.max(1) as f64
    }

    pub(super) fn add(&mut self, trial: &Trial, baseline: Option<&Trial>) {
        let is_decided = trial.outcome.verdict() != Verdict::Unknown;
        self.cases += 1;
        self.decided += u64::from(is_decided);
        self.stats += &trial.stats;
        self.nanos += trial.nanos;
        self.wasted_nodes += if is_decided { 0 } else { trial.stats.nodes() };
        self.penalized_nanos += trial.nanos as f64 * if is_decided { 1.0 } else { 2.0 };
        if let Some(baseline) = baseline {
            let log_ratio = |theirs: u64, own: u64| (theirs.max(1) as f64 / own.max(1) as f64).ln();
            self.common += 1;
            self.log_time_ratio += log_ratio(baseline.nanos, trial.nanos);
            self.log_node_ratio += log_ratio(baseline.stats.nodes(), trial.stats.nodes());
        }
    }
}
