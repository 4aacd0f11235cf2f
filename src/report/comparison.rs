//! A comparison as tables, JSON Lines and CSV.

use serde_json::{Value, json};

use super::effects;
use super::table::{Table, amount, percent, rounded, time};
use crate::batch::run_stats;
use crate::budget::Limits;
use crate::engine::Technique;
use crate::lab::compare::{Comparison, SPLITS, Score};
use crate::record::{csv, json_line};

pub fn describe_limits(limits: Limits) -> String {
    let nodes = limits.nodes.map(|nodes| format!("node limit {nodes}"));
    let seconds = limits.time.map(|limit| format!("time limit {}", time(limit.as_secs_f64() * 1e6)));
    nodes.into_iter().chain(seconds).collect::<Vec<_>>().join(" and ") + " a case"
}

/// The tables, and the findings on the two entrants of `pair`.
pub fn text(comparison: &Comparison, limits: Limits, pair: [usize; 2]) -> String {
    let tables: String = tables(comparison).map(|table| table.text() + "\n").collect();
    let findings = effects::findings(comparison, pair).join("\n");
    format!("{} cases, {}\n\n{tables}{findings}\n", comparison.cases(), describe_limits(limits))
}

/// One table for all cases, one for the yes cases and one for the no cases.
pub fn tables(comparison: &Comparison) -> impl Iterator<Item = Table> + '_ {
    let baseline = &comparison.standings[comparison.baseline];
    (0..SPLITS.len()).filter(|&split| split == 0 || baseline.scores[split].cases > 0).map(move |split| {
        let Score { cases, common, .. } = baseline.scores[split];
        let which = ["All cases", "Yes cases", "No cases"][split];
        let header =
            ["config", "decided", "nodes", "time", "PAR-2", "speed-up", "memo hits", "cuts by technique"];
        Table {
            title: format!(
                "{which}: {cases}. Speed-up is over {}, on the {common} that all decided.",
                baseline.name
            ),
            header: header.map(String::from).into(),
            rows: comparison
                .standings
                .iter()
                .map(|standing| row(standing.name.clone(), &standing.scores[split]))
                .collect(),
            ends_in_words: true,
        }
    })
}

fn row(config: String, score: &Score) -> Vec<String> {
    let memo = score.stats.memo();
    let cuts: Vec<String> =
        score.cuts().into_iter().map(|(name, cuts)| format!("{name} {}", amount(cuts as f64))).collect();
    vec![
        config,
        score.decided.to_string(),
        amount(score.stats.nodes() as f64),
        time(score.nanos as f64 / 1e3),
        time(score.par2_micros()),
        score.speedup().map_or("-".into(), |speedup| rounded(speedup) + "×"),
        if memo.probes > 0 { percent(memo.hit_rate()) } else { "-".into() },
        cuts.join(", "),
    ]
}

/// The figures of a score that are single numbers.
fn figures(score: &Score) -> [(&'static str, Value); 10] {
    [
        ("cases", json!(score.cases)),
        ("decided", json!(score.decided)),
        ("nodes", json!(score.stats.nodes())),
        ("micros", json!(score.nanos as f64 / 1e3)),
        ("par2_micros", json!(score.par2_micros())),
        ("par2_nodes", json!(score.par2_nodes())),
        ("decided_by_all", json!(score.common)),
        ("speedup", json!(score.speedup())),
        ("node_speedup", json!(score.node_speedup())),
        ("memo_hit_rate", json!(score.stats.memo().hit_rate())),
    ]
}

pub fn jsonl(comparison: &Comparison, limits: Limits) -> Vec<u8> {
    let mut out = Vec::new();
    for standing in &comparison.standings {
        let [mut object, yes, no] = standing.scores.each_ref().map(|score| {
            let mut object: Value = figures(score).into_iter().collect();
            object["pruned"] = score.cuts().into_iter().collect();
            object
        });
        let stats = &standing.scores[0].stats;
        (object["yes"], object["no"]) = (yes, no);
        object["config"] = json!(standing.name);
        object["baseline"] = json!(comparison.standings[comparison.baseline].name);
        object["node_limit"] = json!(limits.nodes);
        object["off"] = stats.techniques_off().map(Technique::name).collect();
        object["memo"] = run_stats::memo(stats);
        json_line(&object, &mut out);
    }
    out
}

/// One row a configuration. The columns of the yes and no cases begin with `yes_` and `no_`.
pub fn csv(comparison: &Comparison) -> Vec<u8> {
    let mut out = Vec::new();
    for (index, standing) in comparison.standings.iter().enumerate() {
        let mut fields = vec![("config".to_owned(), standing.name.clone())];
        for (prefix, score) in ["", "yes_", "no_"].into_iter().zip(&standing.scores) {
            fields
                .extend(figures(score).map(|(name, value)| (format!("{prefix}{name}"), csv::field(&value))));
            fields.extend(Technique::CUTTING.iter().map(|&technique| {
                let cuts =
                    score.stats.cuts().find(|&(cutter, _)| cutter == technique).map_or(0, |(_, cuts)| cuts);
                (format!("{prefix}pruned_{technique}"), cuts.to_string())
            }));
        }
        if index == 0 {
            csv::write_row(fields.iter().map(|(name, _)| name), &mut out);
        }
        csv::write_row(fields.iter().map(|(_, value)| value), &mut out);
    }
    out
}
