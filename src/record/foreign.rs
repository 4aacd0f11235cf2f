//! A record that another program wrote: a case, a verdict and a time, and whatever else it knows.

use serde::Deserialize;

use super::fields::{Record, Work};
use crate::engine::Stats;
use crate::format::Tags;
use crate::model::Verdict;

/// Read as a record whose other fields are null.
#[derive(Deserialize)]
#[serde(try_from = "Fields")]
pub struct Foreign(pub Record);

#[derive(Deserialize)]
#[serde(expecting = "an object such as {\"case\": 1, \"verdict\": \"yes\", \"seconds\": 0.25}")]
struct Fields {
    case: u64,
    verdict: String,
    #[serde(alias = "solver")]
    config: Option<String>,
    name: Option<String>,
    rows: Option<u64>,
    cols: Option<u64>,
    open: Option<u64>,
    walls: Option<u64>,
    length: Option<u64>,
    moves: Option<String>,
    reason: Option<String>,
    #[serde(default)]
    tags: Tags,
    #[serde(flatten)]
    costs: Costs,
    stats: Option<Costs>,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Costs {
    nodes: Option<u64>,
    micros: Option<f64>,
    #[serde(alias = "ms")]
    millis: Option<f64>,
    #[serde(alias = "time")]
    seconds: Option<f64>,
}

impl Costs {
    fn micros(self) -> Option<f64> {
        self.micros.or(self.millis.map(|millis| millis * 1e3)).or(self.seconds.map(|seconds| seconds * 1e6))
    }
}

impl TryFrom<Fields> for Foreign {
    type Error = String;

    fn try_from(fields: Fields) -> Result<Foreign, String> {
        let Fields {
            case,
            verdict,
            config,
            name,
            rows,
            cols,
            open,
            walls,
            length,
            moves,
            reason,
            tags,
            costs,
            stats,
        } = fields;
        let verdict = Verdict::named(&verdict)
            .ok_or_else(|| format!("`verdict` is yes, no or unknown, not {verdict:?}"))?;
        let nested = stats.unwrap_or_default();
        let micros =
            nested.micros().or(costs.micros()).filter(|micros| (0.0..f64::INFINITY).contains(micros));
        let micros =
            micros.ok_or("a record needs a time of 0 or more, as `seconds`, `millis` or `micros`")?;
        Ok(Foreign(Record {
            config,
            case,
            id: None,
            name,
            rows,
            cols,
            strides: Vec::new(),
            verdict,
            length,
            moves,
            reason,
            longest: None,
            bound: None,
            lengths: None,
            count: None,
            by_length: None,
            at_least: None,
            estimate_log10: None,
            relative_error: None,
            stats: Work {
                nodes: nested.nodes.or(costs.nodes),
                micros,
                ..Work::new(&Stats::default(), 0, false)
            },
            open,
            walls,
            tags,
            memo_size: None,
            file: None,
            start: None,
            question: None,
            free: None,
            is_loop: None,
        }))
    }
}
