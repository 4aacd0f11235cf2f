//! Summaries of saved records, in memory that does not grow with their number.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::comparison::csv_of;
use super::convert::Records;
use super::latex;
use super::table::{Table, amount, percent, time};
use crate::batch::{Failure, Totals};
use crate::model::Verdict;
use crate::record::fields::Record;
use crate::record::json_line;
use crate::study::Spread;
use crate::study::groups::{Group, GroupBy, absent_keys, check_rows};
use crate::study::rows::Fields;

const PERCENTILES: [(&str, f64); 4] = [("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("max", 1.0)];

const VERDICTS: [Verdict; 3] = [Verdict::Yes, Verdict::No, Verdict::Unknown];

/// The records of one group.
#[derive(Default)]
struct Part {
    totals: Totals<String>,
    nodes: Spread,
    nanos: Spread,
}

impl Part {
    /// False for the records of a program that gives no nodes.
    fn has_nodes(&self) -> bool {
        self.nodes.len > 0 || self.totals.cases() == 0
    }

    /// Of the memo, and of the cache.
    fn hit_rates(&self) -> [f64; 2] {
        let cached = self.totals.reasons.get("cache").copied().unwrap_or(0);
        [self.totals.stats.memo().hit_rate(), cached as f64 / self.totals.cases().max(1) as f64]
    }

    fn reasons_text(&self) -> String {
        let mut reasons: Vec<_> = self.totals.reasons.iter().collect();
        reasons.sort_by_key(|&(_, cases)| std::cmp::Reverse(cases));
        reasons.into_iter().map(|(reason, cases)| format!("{reason} {cases}")).collect::<Vec<_>>().join(", ")
    }

    fn figures(&self, group: &Group, by: &[GroupBy]) -> Fields {
        let (totals, mut figures) = (&self.totals, Fields::new());
        let nodes = |nodes: u64| json!(self.has_nodes().then_some(nodes));
        let micros = |nanos: u64| json!(nanos as f64 / 1e3);
        let mut add = |name: &str, value| figures.push((name.into(), value));
        add("group", json!(group.to_string()));
        add("cases", json!(totals.cases()));
        VERDICTS.into_iter().for_each(|verdict| add(verdict.name(), json!(totals.with(verdict))));
        add("nodes", nodes(totals.stats.nodes()));
        PERCENTILES
            .into_iter()
            .for_each(|(name, at)| add(&format!("nodes_{name}"), nodes(self.nodes.at(at))));
        add("micros", micros(totals.nanos));
        PERCENTILES
            .into_iter()
            .for_each(|(name, at)| add(&format!("micros_{name}"), micros(self.nanos.at(at))));
        add("memo_hit_rate", json!(self.hit_rates()[0]));
        add("cache_hit_rate", json!(self.hit_rates()[1]));
        add("reasons", json!(totals.reasons));
        figures.extend(group.fields(by));
        figures
    }
}

pub struct Summary {
    by: Vec<GroupBy>,
    groups: BTreeMap<Group, Part>,
}

impl Summary {
    pub fn new(by: &[GroupBy]) -> Summary {
        Summary { by: by.to_vec(), groups: by.is_empty().then(Default::default).into_iter().collect() }
    }

    pub fn of(mut records: Records, by: &[GroupBy]) -> Result<Summary, Failure> {
        let mut summary = Summary::new(by);
        while let Some((mut record, _)) = records.next().transpose()? {
            record.file = record.file.or_else(|| records.file().map(String::from));
            summary.add(&record)?;
        }
        Ok(summary)
    }

    pub fn add(&mut self, record: &Record) -> Result<(), Failure> {
        let Part { totals, nodes, nanos } = self.groups.entry(Group::of(record, None, &self.by)).or_default();
        totals.add_verdict(record.verdict);
        totals.add_cost(record.reason.clone(), record.stats.counts().as_ref(), record.stats.nanos());
        record.stats.nodes.into_iter().for_each(|count| nodes.add(count));
        nanos.add(record.stats.nanos());
        check_rows(self.groups.len())
    }

    pub fn warnings(&self) -> Vec<String> {
        absent_keys(&self.by, self.groups.keys())
    }

    fn tables(&self) -> [Table; 3] {
        let table =
            |title: &str, header: &[&str], ends_in_words, cells: &dyn Fn(&Part) -> Vec<String>| Table {
                title: title.into(),
                header: ["group"].iter().chain(header).map(|&name| name.into()).collect(),
                rows: self
                    .groups
                    .iter()
                    .map(|(group, part)| [vec![group.to_string()], cells(part)].concat())
                    .collect(),
                labels: 1,
                ends_in_words,
            };
        let spread = |total: u64, spread: &Spread, show: &dyn Fn(f64) -> String| {
            let (total, percentiles) = (total as f64, PERCENTILES.map(|(_, at)| spread.at(at) as f64));
            [total, total / spread.len.max(1) as f64].into_iter().chain(percentiles).map(show).collect()
        };
        let spread_header = ["total", "mean", "p50", "p90", "p99", "max"];
        let verdicts = table(
            "Verdicts",
            &["cases", "yes", "no", "unknown", "memo hits", "cache hits", "reasons"],
            true,
            &|part| {
                let counts = [part.totals.cases()]
                    .into_iter()
                    .chain(VERDICTS.map(|verdict| part.totals.with(verdict)));
                counts
                    .map(|cases| cases.to_string())
                    .chain(part.hit_rates().map(percent))
                    .chain([part.reasons_text()])
                    .collect()
            },
        );
        let nodes = table("Nodes", &spread_header, false, &|part| {
            let show = |nodes| if part.has_nodes() { amount(nodes) } else { "-".into() };
            spread(part.totals.stats.nodes(), &part.nodes, &show)
        });
        let times = table("Time", &spread_header, false, &|part| {
            spread(part.totals.nanos, &part.nanos, &|nanos| time(nanos / 1e3))
        });
        [verdicts, nodes, times]
    }

    pub fn text(&self) -> String {
        self.tables().map(|table| table.text()).join("\n")
    }

    pub fn latex(&self) -> String {
        latex::tables(&self.tables())
    }

    pub fn jsonl(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for (group, part) in &self.groups {
            json_line(&Value::from_iter(part.figures(group, &self.by)), &mut out);
        }
        out
    }

    pub fn csv(&self) -> Vec<u8> {
        let rows = self.groups.iter().map(|(group, part)| part.figures(group, &self.by));
        csv_of(Part::default().figures(&Group::default(), &self.by), rows)
    }
}
