//! The totals of a run, as one JSON document.

use std::time::Duration;

use serde_json::{Value, json};

use super::Totals;
use crate::engine::Stats;
use crate::model::{Reason, Verdict};
use crate::record::fields::{Memo, Work};

/// The `stats` object of a record, summed, with the memo's figures by depth.
fn summed(totals: &Totals) -> Value {
    let mut summed = json!(Work::new(&totals.stats, totals.nanos, false));
    let (hits, misses) = (totals.reasons.get(&Reason::Cache).copied().unwrap_or(0), totals.cache_misses);
    summed["cached"] = json!(hits);
    summed["cache"] =
        json!({"hits": hits, "misses": misses, "hit_rate": hits as f64 / (hits + misses).max(1) as f64});
    summed["memo"] = memo(&totals.stats);
    summed["cases"] = json!(totals.cases());
    for verdict in [Verdict::Yes, Verdict::No, Verdict::Unknown] {
        summed[verdict.name()] = json!(totals.with(verdict));
    }
    summed["reasons"] = json!(totals.reasons);
    summed
}

pub fn document(totals: &Totals, options: Value, elapsed: Duration) -> Value {
    let mut document = summed(totals);
    document["version"] = json!(env!("CARGO_PKG_VERSION"));
    document["options"] = options;
    document["wall_seconds"] = json!(elapsed.as_secs_f64());
    document
}

/// The memo's figures, overall and by depth.
pub fn memo(stats: &Stats) -> Value {
    let rows = stats.memo_by_depth().iter().enumerate().map(|(depth, &memo)| {
        let mut row = json!(Memo::from(memo));
        row["depth"] = json!(depth);
        row
    });
    let mut memo = json!(Memo::from(stats.memo()));
    memo["by_depth"] = rows.collect();
    memo
}
