//! How one entrant did on some cases.

use std::time::Duration;

use super::paired::{Cost, Paired};
use crate::batch::Totals;
use crate::engine::Stats;
use crate::model::Verdict;

/// One entrant on one case.
pub struct Trial {
    pub verdict: Verdict,
    pub nanos: u64,
    /// `None` for an outside program.
    pub stats: Option<Stats>,
    /// The memo's probes and hits by depth, where those are known.
    pub depths: [Vec<u64>; 2],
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
    pub(crate) totals: Totals,
    /// The nodes and the nanoseconds of the cases that it decided.
    decided_costs: [f64; 2],
    /// The cases that every entrant decided, and sums of logarithms of ratios on those.
    pub(crate) common: u64,
    log_time_ratio: f64,
    log_node_ratio: f64,
}

impl Score {
    /// The cases that it covers.
    pub fn cases(&self) -> u64 {
        self.totals.cases()
    }

    /// Those that got a yes or a no within the limits.
    pub fn decided(&self) -> u64 {
        self.cases() - self.totals.with(Verdict::Unknown)
    }

    /// The work on all of them.
    pub fn stats(&self) -> &Stats {
        &self.totals.stats
    }

    /// The CPU time on all of them.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.totals.nanos)
    }

    /// The nodes that each technique and each prune of your own cut, by its name, the most first.
    pub fn cuts(&self) -> Vec<(&str, u64)> {
        let built_in = self.stats().cuts().map(|(technique, cuts)| (technique.name(), cuts));
        let mut cuts: Vec<_> = built_in.chain(self.stats().own_cuts()).collect();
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

    /// The mean cost, with an undecided case at twice the `limit`. With no limit on this cost, what
    /// such a case spent would only say how fast the entrant gave up, so there is then no figure.
    pub(crate) fn par2(&self, cost: Cost, limit: Option<u64>) -> Option<f64> {
        let undecided = self.totals.with(Verdict::Unknown);
        let penalty = if undecided == 0 { 0.0 } else { 2.0 * limit? as f64 * undecided as f64 };
        Some((self.decided_costs[cost as usize] + penalty) / self.cases().max(1) as f64)
    }

    pub(super) fn add(&mut self, trial: &Trial, baseline: Option<&Trial>) {
        self.totals.add_verdict(trial.verdict);
        self.totals.add_cost(None, trial.stats.as_ref(), trial.nanos);
        if trial.is_decided() {
            self.decided_costs[Cost::Nodes as usize] += trial.nodes().unwrap_or(0) as f64;
            self.decided_costs[Cost::Nanos as usize] += trial.nanos as f64;
        }
        if let Some(baseline) = baseline {
            let ([their_nodes, their_time], [nodes, time]) = (Paired::logs(baseline), Paired::logs(trial));
            self.common += 1;
            self.log_time_ratio += their_time - time;
            self.log_node_ratio += their_nodes - nodes;
        }
    }
}
