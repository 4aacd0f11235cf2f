//! The memo's probes by depth. Patterns are kept apart, since a depth means another phase in each.

use std::collections::BTreeMap;

use serde_json::json;

use super::groups::pattern_name;
use super::rows::Fields;
use super::{Comparison, Heat};
use crate::engine::MemoStats;

#[derive(Clone, Copy, Debug, Default)]
pub struct AtDepth {
    /// Those that probed at this depth.
    pub cases: u64,
    pub memo: MemoStats,
}

#[derive(Clone, Debug, Default)]
pub struct Depths {
    /// For each entrant, by the moves made.
    pub by_pattern: BTreeMap<Vec<u32>, Vec<Vec<AtDepth>>>,
}

impl Depths {
    pub(super) fn add(&mut self, Heat { strides, trials, .. }: &Heat) {
        for (entrant, trial) in trials.iter().enumerate() {
            let Some([probes, hits]) = trial.as_ref().map(|trial| &trial.depths) else { continue };
            if probes.is_empty() || strides.is_empty() {
                continue;
            }
            let sums =
                self.by_pattern.entry(strides.clone()).or_insert_with(|| vec![Vec::new(); trials.len()]);
            let sums = &mut sums[entrant];
            sums.resize(sums.len().max(probes.len()), AtDepth::default());
            for (sum, (&probes, &hits)) in sums.iter_mut().zip(probes.iter().zip(hits)) {
                sum.cases += u64::from(probes > 0);
                sum.memo += MemoStats { probes, hits, ..MemoStats::default() };
            }
        }
    }
}

pub fn fields(config: &str, strides: &[u32], depth: usize, AtDepth { cases, memo }: AtDepth) -> Fields {
    let fields = [
        ("config", json!(config)),
        ("strides", json!(pattern_name(strides))),
        ("depth", json!(depth)),
        ("phase", json!(depth % strides.len())),
        ("cases", json!(cases)),
        ("probes", json!(memo.probes)),
        ("hits", json!(memo.hits)),
        ("hit_rate", json!(memo.hit_rate())),
    ];
    fields.map(|(name, value)| (name.into(), value)).into()
}

impl Comparison {
    /// The memo's figures, by name: a row for each pattern, entrant and depth that has probes.
    /// `auto` has none, since its searches begin at either end and in any phase.
    pub fn memo_by_depth(&self) -> impl Iterator<Item = Vec<(String, serde_json::Value)>> {
        self.depths.by_pattern.iter().flat_map(move |(strides, sums)| {
            self.entrants().iter().zip(sums).flat_map(move |(entrant, sums)| {
                let probed = sums.iter().enumerate().filter(|(_, at)| at.cases > 0);
                probed.map(move |(depth, &at)| fields(entrant.name(), strides, depth, at))
            })
        })
    }
}
