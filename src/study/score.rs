//! How one entrant did on some cases.

use std::time::Duration;

use super::paired::Paired;
use crate::engine::Stats;
use crate::model::Verdict;

/// One entrant on one case.
pub struct Trial {
    pub verdict: Verdict,
    pub nanos: u64,
    /// `None` for an outside program.
    pub stats: Option<Stats>,
    /// How an outside program failed.
    pub fault: Option<String>,
}

impl Trial {
    pub fn nodes(&self) -> Option<u64> {
        self.stats.as_ref().map(Stats::nodes)
    }

    pub fn is_decided(&self) -> bool {
        self.verdict != Verdict::Unknown
    }
}

/// Sorts first the trial that is most to be believed: one of our own, and a yes, which has a path.
pub fn by_authority(trial: &Trial) -> (bool, bool, usize) {
    (!trial.is_decided(), trial.stats.is_none(), trial.verdict as usize)
}

/// The totals and means of one entrant of a [`Comparison`](crate::Comparison).
#[derive(Clone, Debug, Default)]
pub struct Score {
    pub(crate) cases: u64,
    pub(crate) decided: u64,
    pub(crate) stats: Stats,
    pub(crate) nanos: u64,
    /// Nodes spent on the cases that were not decided.
    wasted_nodes: u64,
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
        Some((logarithms / self.common as f64).exp()).filter(|mean| mean.is_finite())
    }

    /// The mean time, with an undecided case counted as twice the time it was allowed.
    pub(crate) fn par2_micros(&self) -> f64 {
        self.penalized_nanos / 1e3 / self.cases.max(1) as f64
    }

    pub(crate) fn par2_nodes(&self) -> f64 {
        (self.stats.nodes() as f64 + self.wasted_nodes as f64) / self.cases.max(1) as f64
    }

    pub(super) fn add(&mut self, trial: &Trial, baseline: Option<&Trial>) {
        let is_decided = trial.is_decided();
        self.cases += 1;
        self.decided += u64::from(is_decided);
        trial.stats.iter().for_each(|stats| self.stats += stats);
        self.nanos = self.nanos.saturating_add(trial.nanos);
        self.wasted_nodes += trial.nodes().filter(|_| !is_decided).unwrap_or(0);
        self.penalized_nanos += trial.nanos as f64 * if is_decided { 1.0 } else { 2.0 };
        if let Some(baseline) = baseline {
            let ([their_nodes, their_time], [nodes, time]) = (Paired::logs(baseline), Paired::logs(trial));
            self.common += 1;
            self.log_time_ratio += their_time - time;
            self.log_node_ratio += their_nodes - nodes;
        }
    }
}
