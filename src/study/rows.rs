//! The figures of a comparison, one row for each entrant and group.

use serde_json::{Value, json};

use super::groups::Group;
use super::paired::{Cost, Estimate};
use super::{Comparison, Score, Tally};
use crate::budget::Limits;
use crate::engine::Technique;

/// One entrant, on one split of some cases.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub tally: &'a Tally,
    pub split: usize,
    pub entrant: usize,
    pub baseline: usize,
}

impl<'a> Row<'a> {
    pub fn each(
        comparison: &Comparison,
        tally: &'a Tally,
        split: usize,
    ) -> impl Iterator<Item = Row<'a>> + use<'a> {
        let baseline = comparison.baseline;
        (0..tally.entrants.len()).map(move |entrant| Row { tally, split, entrant, baseline })
    }

    pub fn score(self) -> &'a Score {
        &self.tally.entrants[self.entrant].scores[self.split]
    }

    /// `value`, unless the entrant is a program of which only verdicts and times are known.
    pub fn if_own<T>(self, value: T) -> Option<T> {
        (!self.tally.entrants[self.entrant].is_outside).then_some(value)
    }

    pub fn ratio(self, cost: Cost) -> Option<Estimate> {
        self.tally.splits[self.split].ran.ratio(cost, [self.baseline, self.entrant])
    }

    pub fn speedup(self, cost: Cost) -> Option<Estimate> {
        self.tally.splits[self.split].decided.ratio(cost, [self.baseline, self.entrant])
    }

    pub fn splits(self) -> [Row<'a>; 3] {
        [0, 1, 2].map(|split| Row { split, ..self })
    }
}

/// The figures of a score that are single numbers.
pub fn figures(row: Row) -> [(&'static str, Value); 10] {
    let score = row.score();
    [
        ("cases", json!(score.cases)),
        ("decided", json!(score.decided)),
        ("nodes", json!(row.if_own(score.stats.nodes()))),
        ("micros", json!(score.nanos as f64 / 1e3)),
        ("par2_micros", json!(score.par2_micros())),
        ("par2_nodes", json!(row.if_own(score.par2_nodes()))),
        ("decided_by_all", json!(score.common)),
        ("speedup", json!(score.speedup())),
        ("node_speedup", json!(score.node_speedup())),
        ("memo_hit_rate", json!(row.if_own(score.stats.memo().hit_rate()))),
    ]
}

/// The ratios over all cases, and the ends of every interval.
pub fn estimates(row: Row) -> Vec<(String, Value)> {
    let ratios = [("node_ratio", row.ratio(Cost::Nodes)), ("time_ratio", row.ratio(Cost::Nanos))];
    let speedups = [("speedup", row.speedup(Cost::Nanos)), ("node_speedup", row.speedup(Cost::Nodes))];
    let values = ratios.map(|(name, ratio)| (name.to_owned(), json!(ratio.map(|ratio| ratio.value))));
    let ends = ratios.into_iter().chain(speedups).flat_map(|(name, ratio)| {
        let interval = ratio.and_then(|ratio| ratio.interval);
        [("low", 0), ("high", 1)]
            .map(|(end, index)| (format!("{name}_{end}"), json!(interval.map(|ends| ends[index]))))
    });
    values.into_iter().chain(ends).collect()
}

/// The fields that name a group, if the cases are grouped.
pub fn group_fields(comparison: &Comparison, group: &Group) -> Vec<(String, Value)> {
    let name = (!comparison.by.is_empty()).then(|| ("group".to_owned(), json!(group.to_string())));
    name.into_iter().chain(group.fields(&comparison.by)).collect()
}

/// Each entrant in each group, or on all cases if they are not grouped.
pub fn rows(comparison: &Comparison) -> impl Iterator<Item = (Vec<(String, Value)>, Row<'_>)> {
    let whole = comparison.by.is_empty().then_some((Vec::new(), &comparison.whole));
    let groups = comparison.groups.iter().map(|(group, tally)| (group_fields(comparison, group), tally));
    let tallies = whole.into_iter().chain(groups);
    tallies.flat_map(|(group, tally)| Row::each(comparison, tally, 0).map(move |row| (group.clone(), row)))
}

/// The columns of the yes and no cases begin with `yes_` and `no_`. A new column goes last.
pub fn flat_fields(
    mut fields: Vec<(String, Value)>,
    row: Row,
    limits: Limits,
    own_prunes: &[&str],
) -> Vec<(String, Value)> {
    let entrant = &row.tally.entrants[row.entrant];
    let splits = || ["", "yes_", "no_"].into_iter().zip(row.splits());
    fields.push(("config".into(), json!(entrant.name)));
    for (prefix, row) in splits() {
        fields.extend(figures(row).map(|(name, value)| (format!("{prefix}{name}"), value)));
        fields.extend(Technique::CUTTING.iter().map(|&technique| {
            let cuts =
                row.score().stats.cuts().find(|&(cutter, _)| cutter == technique).map_or(0, |(_, cuts)| cuts);
            (format!("{prefix}pruned_{technique}"), json!(row.if_own(cuts)))
        }));
        fields.extend(own_prunes.iter().map(|&prune| {
            let cuts =
                row.score().stats.own_cuts().find(|&(name, _)| name == prune).map_or(0, |(_, cuts)| cuts);
            (format!("{prefix}pruned_{prune}"), json!(cuts))
        }));
    }
    fields.push(("memo_size".into(), json!(row.if_own(entrant.memo_size.unwrap_or(limits.memo as u64)))));
    for (prefix, row) in splits() {
        fields.extend(estimates(row).into_iter().map(|(name, value)| (format!("{prefix}{name}"), value)));
    }
    fields
}
