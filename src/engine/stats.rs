//! Counts of the work done on a case.

use std::ops::AddAssign;
use std::sync::Arc;

use super::{Technique, Techniques};

/// How the failure memo was used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoStats {
    /// Look-ups.
    pub probes: u64,
    /// Look-ups that found a failure.
    pub hits: u64,
    /// Failures written.
    pub stores: u64,
    /// Writes that replaced another state of the same search.
    pub evictions: u64,
}

impl MemoStats {
    /// Hits over probes, or 0 without probes.
    pub fn hit_rate(&self) -> f64 {
        self.hits as f64 / self.probes.max(1) as f64
    }
}

impl AddAssign for MemoStats {
    fn add_assign(&mut self, other: MemoStats) {
        self.probes = self.probes.saturating_add(other.probes);
        self.hits = self.hits.saturating_add(other.hits);
        self.stores = self.stores.saturating_add(other.stores);
        self.evictions = self.evictions.saturating_add(other.evictions);
    }
}

/// The work done on one case. Add several with `+=`, which saturates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub(crate) nodes: u64,
    pub(crate) off: Techniques,
    cuts: [u64; Technique::ALL.len()],
    own_cuts: Vec<(Arc<str>, u64)>,
    memo_by_depth: Vec<MemoStats>,
}

impl Stats {
    /// Search nodes, and the states of the other engines.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Each technique that cut a node, with the number that it cut.
    pub fn cuts(&self) -> impl Iterator<Item = (Technique, u64)> + '_ {
        Technique::ALL.into_iter().zip(self.cuts).filter(|&(_, cuts)| cuts > 0)
    }

    /// Each prune of your own that cut a node, by name, with the number that it cut.
    pub fn own_cuts(&self) -> impl Iterator<Item = (&str, u64)> {
        self.own_cuts.iter().map(|(name, cuts)| (&**name, *cuts))
    }

    /// The techniques of the configuration that were off, because the rule gave them no footing.
    pub fn techniques_off(&self) -> impl Iterator<Item = Technique> + '_ {
        self.off.iter()
    }

    /// The memo's figures over all depths.
    pub fn memo(&self) -> MemoStats {
        let mut total = MemoStats::default();
        self.memo_by_depth.iter().for_each(|&at_depth| total += at_depth);
        total
    }

    /// The memo's figures by the number of moves made.
    pub fn memo_by_depth(&self) -> &[MemoStats] {
        &self.memo_by_depth
    }

    #[inline]
    pub(crate) fn cut(&mut self, technique: Technique) {
        self.cuts[technique as usize] += 1;
    }

    pub(crate) fn add_own_cuts(&mut self, name: &Arc<str>, cuts: u64) {
        match self.own_cuts.iter_mut().find(|(known, _)| known == name) {
            Some((_, total)) => *total = total.saturating_add(cuts),
            None => self.own_cuts.extend((cuts > 0).then(|| (name.clone(), cuts))),
        }
    }

    #[inline(always)]
    pub(crate) fn memo_at(&mut self, depth: usize) -> &mut MemoStats {
        if depth < self.memo_by_depth.len() { &mut self.memo_by_depth[depth] } else { self.deepen(depth) }
    }

    #[cold]
    fn deepen(&mut self, depth: usize) -> &mut MemoStats {
        self.memo_by_depth.resize(depth + 1, MemoStats::default());
        &mut self.memo_by_depth[depth]
    }

    /// Puts the memo's figures of all depths at depth 0.
    pub(crate) fn forget_depths(&mut self) {
        let total = self.memo();
        self.memo_by_depth.truncate(1);
        self.memo_by_depth.fill(total);
    }

    /// The statistics of a case that was settled at the root, perhaps by a cut.
    #[inline]
    pub(crate) fn reset_to_root(&mut self, nodes: u64, cut: Option<Technique>) {
        self.reset();
        self.nodes = nodes;
        self.cuts[cut.map_or(0, |technique| technique as usize)] = u64::from(cut.is_some());
    }

    /// Zeroes the counts and keeps the allocation.
    #[inline]
    pub(crate) fn reset(&mut self) {
        self.nodes = 0;
        self.off = Techniques::NONE;
        self.cuts = Default::default();
        self.own_cuts.clear();
        self.memo_by_depth.clear();
    }
}

impl AddAssign<&Stats> for Stats {
    fn add_assign(&mut self, other: &Stats) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.off = self.off.union(other.off);
        self.cuts.iter_mut().zip(other.cuts).for_each(|(total, cuts)| *total += cuts);
        other.own_cuts.iter().for_each(|(name, cuts)| self.add_own_cuts(name, *cuts));
        for (depth, &memo) in other.memo_by_depth.iter().enumerate().rev() {
            *self.memo_at(depth) += memo;
        }
    }
}
