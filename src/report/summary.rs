//! Summaries of saved records, in memory that does not grow with their number.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::convert::Records;
use super::latex;
use super::table::{Table, amount, percent, time};
use crate::batch::Failure;
use crate::record::fields::Record;
use crate::record::{csv, json_line};
use crate::study::Spread;
use crate::study::groups::{Group, GroupBy, absent_keys, check_rows};

const PERCENTILES: [(&str, f64); 4] = [("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("max", 1.0)];

#[derive(Default)]
struct Totals {
    verdicts: [u64; 3],
    nodes: Spread,
    nanos: Spread,
    probes: f64,
    hits: f64,
    cached: u64,
    reasons: BTreeMap<String, u64>,
}

impl Totals {
    fn cases(&self) -> u64 {
        self.verdicts.iter().sum()
    }

    /// False for the records of a program that gives no nodes.
    fn has_nodes(&self) -> bool {
        self.nodes.len > 0 || self.cases() == 0
    }

    fn reasons_text(&self) -> String {
        let mut reasons: Vec<_> = self.reasons.iter().collect();
        reasons.sort_by_key(|&(_, cases)| std::cmp::Reverse(cases));
        reasons.into_iter().map(|(reason, cases)| format!("{reason} {cases}")).collect::<Vec<_>>().join(", ")
    }

    fn figures(&self, group: &Group, by: &[GroupBy]) -> Vec<(String, Value)> {
        let [yes, no, unknown] = self.verdicts;
        let mut figures = vec![("group".to_owned(), json!(group.to_string()))];
        let nodes = |nodes: u64| json!(self.has_nodes().then_some(nodes));
        let mut add = |name: &str, value| figures.push((name.into(), value));
        [("cases", self.cases()), ("yes", yes), ("no", no), ("unknown", unknown)]
            .into_iter()
            .for_each(|(name, cases)| add(name, json!(cases)));
        add("nodes", nodes(u64::try_from(self.nodes.total).unwrap_or(u64::MAX)));
        PERCENTILES
            .into_iter()
            .for_each(|(name, at)| add(&format!("nodes_{name}"), nodes(self.nodes.at(at))));
        add("micros", json!(self.nanos.total as f64 / 1e3));
        PERCENTILES
            .into_iter()
            .for_each(|(name, at)| add(&format!("micros_{name}"), json!(self.nanos.at(at) as f64 / 1e3)));
        add("memo_hit_rate", json!(self.hits / self.probes.max(1.0)));
        add("cache_hit_rate", json!(self.cached as f64 / self.cases().max(1) as f64));
        add("reasons", json!(self.reasons));
        figures.extend(group.fields(by));
        figures
    }
}

pub struct Summary {
    by: Vec<GroupBy>,
    groups: BTreeMap<Group, Totals>,
}

impl Summary {
    pub fn new(by: &[GroupBy]) -> Summary {
        Summary { by: by.to_vec(), groups: by.is_empty().then(Default::default).into_iter().collect() }
    }

    pub fn of(mut records: Records, by: &[GroupBy]) -> Result<Summary, Failure> {
        let mut summary = Summary::new(by);
        records.try_for_each(|record| summary.add(&record?.0)).map(|()| summary)
    }

    pub fn add(&mut self, record: &Record) -> Result<(), Failure> {
        let totals = self.groups.entry(Group::of(record, &self.by)).or_default();
        totals.verdicts[record.verdict as usize] += 1;
        record.stats.nodes.into_iter().for_each(|nodes| totals.nodes.add(nodes));
        totals.nanos.add(record.stats.nanos());
        totals.probes += record.stats.memo.probes as f64;
        totals.hits += record.stats.memo.hits as f64;
        totals.cached += u64::from(record.stats.cached);
        if let Some(reason) = &record.reason {
            *totals.reasons.entry(reason.clone()).or_default() += 1;
        }
        check_rows(self.groups.len())
    }

    pub fn warnings(&self) -> Vec<String> {
        absent_keys(&self.by, self.groups.keys())
    }

    fn tables(&self) -> [Table; 3] {
        let table =
            |title: &str, header: &[&str], ends_in_words, cells: &dyn Fn(&Totals) -> Vec<String>| Table {
                title: title.into(),
                header: ["group"].iter().chain(header).map(|&name| name.into()).collect(),
                rows: self
                    .groups
                    .iter()
                    .map(|(group, totals)| [vec![group.to_string()], cells(totals)].concat())
                    .collect(),
                labels: 1,
                ends_in_words,
            };
        let spread = |spread: &Spread, show: &dyn Fn(f64) -> String| {
            let (total, percentiles) = (spread.total as f64, PERCENTILES.map(|(_, at)| spread.at(at) as f64));
            [total, total / spread.len.max(1) as f64].into_iter().chain(percentiles).map(show).collect()
        };
        let spread_header = ["total", "mean", "p50", "p90", "p99", "max"];
        let verdicts = table(
            "Verdicts",
            &["cases", "yes", "no", "unknown", "memo hits", "cache hits", "reasons"],
            true,
            &|totals| {
                let counts =
                    [totals.cases()].into_iter().chain(totals.verdicts).map(|cases| cases.to_string());
                let rates = [
                    totals.hits / totals.probes.max(1.0),
                    totals.cached as f64 / totals.cases().max(1) as f64,
                ];
                counts.chain(rates.map(percent)).chain([totals.reasons_text()]).collect()
            },
        );
        let nodes = table("Nodes", &spread_header, false, &|totals| {
            spread(&totals.nodes, &|nodes| if totals.has_nodes() { amount(nodes) } else { "-".into() })
        });
        let times =
            table("Time", &spread_header, false, &|totals| spread(&totals.nanos, &|nanos| time(nanos / 1e3)));
        [verdicts, nodes, times]
    }

    pub fn text(&self) -> String {
        self.tables().map(|table| table.text()).join("\n")
    }

    pub fn latex(&self) -> String {
        latex::tables(self.tables())
    }

    pub fn jsonl(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for (group, totals) in &self.groups {
            json_line(&Value::from_iter(totals.figures(group, &self.by)), &mut out);
        }
        out
    }

    pub fn csv(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let header = Totals::default().figures(&Group::default(), &self.by);
        csv::write_row(header.into_iter().map(|(name, _)| name), &mut out);
        for (group, totals) in &self.groups {
            csv::write_row(
                totals.figures(group, &self.by).iter().map(|(_, value)| csv::field(value)),
                &mut out,
            );
        }
        out
    }
}
