//! The figures of a comparison, one row for each entrant and group.

use serde_json::{Value, json};

use super::groups::Group;
use super::paired::{Cost, Estimate};
use super::{Comparison, Entrant, Score, Tally};
use crate::budget::Limits;
use crate::engine::Technique;

/// Values by name, in the order of their columns.
pub type Fields = Vec<(String, Value)>;

/// One entrant, on one split of some cases.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub comparison: &'a Comparison,
    pub tally: &'a Tally,
    pub split: usize,
    /// Of the entrant.
    pub index: usize,
}

impl<'a> Row<'a> {
    pub fn each(comparison: &'a Comparison, tally: &'a Tally, split: usize) -> impl Iterator<Item = Row<'a>> {
        (0..tally.entrants.len()).map(move |index| Row { comparison, tally, split, index })
    }

    pub fn entrant(self) -> &'a Entrant {
        &self.tally.entrants[self.index]
    }

    pub fn baseline(self) -> &'a Entrant {
        &self.tally.entrants[self.entrant().baseline]
    }

    pub fn score(self) -> &'a Score {
        &self.entrant().scores[self.split]
    }

    /// `value`, unless the entrant is a program of which only verdicts and times are known.
    pub fn if_own<T>(self, value: T) -> Option<T> {
        (!self.entrant().is_outside).then_some(value)
    }

    pub fn ratio(self, cost: Cost) -> Option<Estimate> {
        self.tally.splits[self.split].ran.ratio(cost, [self.entrant().baseline, self.index])
    }

    pub fn speedup(self, cost: Cost) -> Option<Estimate> {
        self.tally.splits[self.split].decided.ratio(cost, [self.entrant().baseline, self.index])
    }

    /// Its cost over that of the same configuration with its smallest memo.
    pub fn memo_ratio(self, cost: Cost) -> Option<Estimate> {
        let smallest = smallest_memo(&self.tally.entrants, self.entrant())?;
        self.tally.splits[self.split].ran.ratio(cost, [self.index, smallest])
    }

    pub fn par2(self, cost: Cost) -> Option<f64> {
        let mean = self.score().par2(cost, self.comparison.limits[cost as usize])?;
        if cost == Cost::Nodes { self.if_own(mean) } else { Some(mean) }
    }

    pub fn splits(self) -> [Row<'a>; 3] {
        [0, 1, 2].map(|split| Row { split, ..self })
    }
}

/// Where several sizes were run, the entrant that is `entrant` with the smallest.
pub fn smallest_memo(entrants: &[Entrant], entrant: &Entrant) -> Option<usize> {
    let is_kin = |other: &Entrant| {
        other.memo_size.and(entrant.memo_size).is_some() && other.family() == entrant.family()
    };
    (0..entrants.len())
        .filter(|&index| is_kin(&entrants[index]))
        .min_by_key(|&index| entrants[index].memo_size)
}

/// For each group and configuration, its name and its rows by the rising size of their memo.
pub fn memo_curves(comparison: &Comparison) -> Vec<(String, Vec<Row<'_>>)> {
    let mut curves = Vec::new();
    for (group, tally) in comparison.tallies() {
        let levels = group.iter().flat_map(|group| comparison.by.iter().zip(&group.0));
        let levels: String = levels.map(|(key, level)| format!(", {key} {level}")).collect();
        let mut rows: Vec<Row> =
            Row::each(comparison, tally, 0).filter(|row| row.entrant().memo_size.is_some()).collect();
        rows.sort_by_key(|row| (smallest_memo(&tally.entrants, row.entrant()), row.entrant().memo_size));
        let families = rows.chunk_by(|a, b| a.entrant().family() == b.entrant().family());
        curves.extend(families.map(|rows| (rows[0].entrant().family().to_owned() + &levels, rows.to_vec())));
    }
    curves
}

/// The figures of a score that are single numbers.
pub fn figures(row: Row) -> [(&'static str, Value); 10] {
    let score = row.score();
    [
        ("cases", json!(score.cases())),
        ("decided", json!(score.decided())),
        ("nodes", json!(row.if_own(score.stats().nodes()))),
        ("micros", json!(score.totals.nanos as f64 / 1e3)),
        ("par2_micros", json!(row.par2(Cost::Nanos).map(|nanos| nanos / 1e3))),
        ("par2_nodes", json!(row.par2(Cost::Nodes))),
        ("decided_by_all", json!(score.common)),
        ("speedup", json!(score.speedup())),
        ("node_speedup", json!(score.node_speedup())),
        ("memo_hit_rate", json!(row.if_own(score.stats().memo().hit_rate()))),
    ]
}

/// The ratios over all cases, and the ends of every interval.
pub fn estimates(row: Row) -> Fields {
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
pub fn group_fields(comparison: &Comparison, group: &Group) -> Fields {
    let name = (!comparison.by.is_empty()).then(|| ("group".to_owned(), json!(group.to_string())));
    name.into_iter().chain(group.fields(&comparison.by)).collect()
}

/// Each entrant in each group, or on all cases if they are not grouped.
pub fn rows(comparison: &Comparison) -> impl Iterator<Item = (Fields, Row<'_>)> {
    comparison.tallies().flat_map(|(group, tally)| {
        let group = group.map(|group| group_fields(comparison, group)).unwrap_or_default();
        Row::each(comparison, tally, 0).map(move |row| (group.clone(), row))
    })
}

/// The columns of the yes and no cases begin with `yes_` and `no_`. A new column goes last.
pub fn flat_fields(mut fields: Fields, row: Row, limits: Limits, own_prunes: &[&str]) -> Fields {
    let entrant = row.entrant();
    let splits = || ["", "yes_", "no_"].into_iter().zip(row.splits());
    fields.push(("config".into(), json!(entrant.name)));
    for (prefix, row) in splits() {
        fields.extend(figures(row).map(|(name, value)| (format!("{prefix}{name}"), value)));
        fields.extend(Technique::CUTTING.iter().map(|&technique| {
            let cuts = row
                .score()
                .stats()
                .cuts()
                .find(|&(cutter, _)| cutter == technique)
                .map_or(0, |(_, cuts)| cuts);
            (format!("{prefix}pruned_{technique}"), json!(row.if_own(cuts)))
        }));
        fields.extend(own_prunes.iter().map(|&prune| {
            let cuts =
                row.score().stats().own_cuts().find(|&(name, _)| name == prune).map_or(0, |(_, cuts)| cuts);
            (format!("{prefix}pruned_{prune}"), json!(cuts))
        }));
    }
    fields.push(("memo_size".into(), json!(row.if_own(entrant.memo_size.unwrap_or(limits.memo as u64)))));
    for (prefix, row) in splits() {
        fields.extend(estimates(row).into_iter().map(|(name, value)| (format!("{prefix}{name}"), value)));
    }
    fields.push(("baseline".into(), json!(row.baseline().name)));
    fields
}
