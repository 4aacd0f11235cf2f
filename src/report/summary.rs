//! Summaries of saved records, in memory that does not grow with their number.

use std::collections::BTreeMap;

use hdrhistogram::Histogram;
use serde_json::{Value, json};

use super::convert::Records;
use super::table::{Table, amount, percent, time};
use crate::batch::Failure;
use crate::lab::compare::{histogram, record};
use crate::record::fields::Record;
use crate::record::{csv, json_line};

const PERCENTILES: [(&str, f64); 4] = [("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("max", 1.0)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GroupBy {
    Size,
    Verdict,
    Reason,
    /// The entrant, in the records of a comparison.
    Config,
}

struct Spread {
    total: u128,
    most: u64,
    histogram: Histogram<u64>,
}

impl Default for Spread {
    fn default() -> Spread {
        Spread { total: 0, most: 0, histogram: histogram() }
    }
}

impl Spread {
    fn add(&mut self, value: u64) {
        self.total += u128::from(value);
        self.most = self.most.max(value);
        record(&mut self.histogram, value);
    }

    fn at(&self, quantile: f64) -> u64 {
        self.histogram.value_at_quantile(quantile).min(self.most)
    }
}

#[derive(Default)]
struct Group {
    verdicts: [u64; 3],
    nodes: Spread,
    nanos: Spread,
    probes: f64,
    hits: f64,
    cached: u64,
    reasons: BTreeMap<String, u64>,
}

impl Group {
    fn cases(&self) -> u64 {
        self.verdicts.iter().sum()
    }

    fn reasons_text(&self) -> String {
        let mut reasons: Vec<_> = self.reasons.iter().collect();
        reasons.sort_by_key(|&(_, cases)| std::cmp::Reverse(cases));
        reasons.into_iter().map(|(reason, cases)| format!("{reason} {cases}")).collect::<Vec<_>>().join(", ")
    }

    fn figures(&self, name: &str) -> Vec<(String, Value)> {
        let [yes, no, unknown] = self.verdicts;
        let mut figures = vec![("group".to_owned(), json!(name))];
        let mut add = |name: &str, value| figures.push((name.into(), value));
        [("cases", self.cases()), ("yes", yes), ("no", no), ("unknown", unknown)]
            .into_iter()
            .for_each(|(name, cases)| add(name, json!(cases)));
        add("nodes", json!(u64::try_from(self.nodes.total).unwrap_or(u64::MAX)));
        PERCENTILES
            .into_iter()
            .for_each(|(name, at)| add(&format!("nodes_{name}"), json!(self.nodes.at(at))));
        add("micros", json!(self.nanos.total as f64 / 1e3));
        PERCENTILES
            .into_iter()
            .for_each(|(name, at)| add(&format!("micros_{name}"), json!(self.nanos.at(at) as f64 / 1e3)));
        add("memo_hit_rate", json!(self.hits / self.probes.max(1.0)));
        add("cache_hit_rate", json!(self.cached as f64 / self.cases().max(1) as f64));
        add("reasons", json!(self.reasons));
        figures
    }
}

/// The groups, sorted by size and then by name.
pub struct Summary {
    by: Vec<GroupBy>,
    groups: BTreeMap<((u64, u64), String), Group>,
}

impl Summary {
    pub fn new(by: &[GroupBy]) -> Summary {
        let all = by.is_empty().then(|| (((0, 0), "all".into()), Group::default()));
        Summary { by: by.to_vec(), groups: all.into_iter().collect() }
    }

    pub fn of(mut records: Records, by: &[GroupBy]) -> Result<Summary, Failure> {
        let mut summary = Summary::new(by);
        records.try_for_each(|record| record.map(|(record, _)| summary.add(&record))).map(|()| summary)
    }

    pub fn add(&mut self, record: &Record) {
        let part = |by: &GroupBy| match by {
            GroupBy::Size => format!("{}x{}", record.rows, record.cols),
            GroupBy::Verdict => record.verdict.to_string(),
            GroupBy::Reason => record.reason.clone(),
            GroupBy::Config => record.config.clone().unwrap_or_else(|| "-".into()),
        };
        let name = if self.by.is_empty() {
            "all".into()
        } else {
            self.by.iter().map(part).collect::<Vec<_>>().join(" ")
        };
        let size = if self.by.contains(&GroupBy::Size) { (record.rows, record.cols) } else { (0, 0) };
        let group = self.groups.entry((size, name)).or_default();
        group.verdicts[record.verdict as usize] += 1;
        group.nodes.add(record.stats.nodes);
        group.nanos.add((record.stats.micros * 1e3).round() as u64);
        group.probes += record.stats.memo.probes as f64;
        group.hits += record.stats.memo.hits as f64;
        group.cached += u64::from(record.stats.cached);
        *group.reasons.entry(record.reason.clone()).or_default() += 1;
    }

    pub fn text(&self) -> String {
        let table = |title: &str, header: &[&str], ends_in_words, cells: &dyn Fn(&Group) -> Vec<String>| {
            let rows = self
                .groups
                .iter()
                .map(|((_, name), group)| [vec![name.clone()], cells(group)].concat())
                .collect();
            Table {
                title: title.into(),
                header: ["group"].iter().chain(header).map(|&name| name.into()).collect(),
                rows,
                ends_in_words,
            }
            .text()
        };
        let spread = |spread: &Spread, cases: u64, show: &dyn Fn(f64) -> String| {
            let (total, percentiles) = (spread.total as f64, PERCENTILES.map(|(_, at)| spread.at(at) as f64));
            [total, total / cases.max(1) as f64].into_iter().chain(percentiles).map(show).collect()
        };
        let spread_header = ["total", "mean", "p50", "p90", "p99", "max"];
        let verdicts = table(
            "Verdicts",
            &["cases", "yes", "no", "unknown", "memo hits", "cache hits", "reasons"],
            true,
            &|group| {
                let counts = [group.cases()].into_iter().chain(group.verdicts).map(|cases| cases.to_string());
                let rates =
                    [group.hits / group.probes.max(1.0), group.cached as f64 / group.cases().max(1) as f64]
                        .map(percent);
                counts.chain(rates).chain([group.reasons_text()]).collect()
            },
        );
        let nodes =
            table("Nodes", &spread_header, false, &|group| spread(&group.nodes, group.cases(), &amount));
        let times = table("Time", &spread_header, false, &|group| {
            spread(&group.nanos, group.cases(), &|nanos| time(nanos / 1e3))
        });
        [verdicts, nodes, times].join("\n")
    }

    pub fn jsonl(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.groups
            .iter()
            .for_each(|((_, name), group)| json_line(&Value::from_iter(group.figures(name)), &mut out));
        out
    }

    pub fn csv(&self) -> Vec<u8> {
        let mut out = Vec::new();
        csv::write_row(Group::default().figures("").into_iter().map(|(name, _)| name), &mut out);
        for ((_, name), group) in &self.groups {
            csv::write_row(group.figures(name).iter().map(|(_, value)| csv::field(value)), &mut out);
        }
        out
    }
}
