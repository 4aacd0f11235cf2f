//! What each technique was worth in a comparison, as ratios and in words.

use super::table::{amount, percent, rounded};
use crate::engine::{Config, Technique};
use crate::lab::compare::{Comparison, FULL, Score, Standing, TEXTBOOK, added, left_out};
use crate::model::Verdict;

/// How many times more nodes and time one configuration took than another, over all cases.
pub struct Effect {
    pub label: String,
    pub nodes: f64,
    pub time: f64,
}

fn effect(label: String, more: &Standing, fewer: &Standing) -> Effect {
    let (more, fewer) = (more.score(), fewer.score());
    let over = |a: u64, b: u64| a.max(1) as f64 / b.max(1) as f64;
    Effect {
        label,
        nodes: over(more.stats.nodes(), fewer.stats.nodes()),
        time: over(more.nanos, fewer.nanos),
    }
}

fn ratio(comparison: &Comparison, label: String, more: Config, fewer: Config) -> Option<Effect> {
    Some(effect(label, comparison.find(more)?, comparison.find(fewer)?))
}

fn largest_first(effects: impl Iterator<Item = Effect>) -> Vec<Effect> {
    let mut effects: Vec<Effect> = effects.collect();
    effects.sort_by(|a, b| b.nodes.total_cmp(&a.nodes));
    effects
}

/// What each technique saves when it is added to `textbook`.
pub fn savings(comparison: &Comparison) -> Vec<Effect> {
    largest_first(Technique::ALL.into_iter().filter_map(|technique| {
        let config = added(technique)?;
        ratio(comparison, config.to_string().replace("textbook+", ""), TEXTBOOK, config)
    }))
}

/// What each technique costs when it is left out of `full`.
pub fn costs(comparison: &Comparison) -> Vec<Effect> {
    largest_first(
        Technique::ALL
            .into_iter()
            .filter_map(|technique| ratio(comparison, technique.to_string(), left_out(technique), FULL)),
    )
}

/// What each configuration saves over the baseline.
pub fn over_baseline(comparison: &Comparison) -> Vec<Effect> {
    let baseline = &comparison.standings[comparison.baseline];
    largest_first(
        comparison.standings.iter().map(|standing| effect(standing.name.clone(), baseline, standing)),
    )
}

/// A few sentences on how the entrant `other` differs from the entrant `base`, and why.
pub fn findings(comparison: &Comparison, [base, other]: [usize; 2]) -> Vec<String> {
    let root_and_median = [base, other].map(|index| {
        let nodes = |verdict| {
            comparison
                .samples
                .iter()
                .filter(move |sample| sample.verdict == verdict)
                .map(move |sample| sample.nodes[index])
        };
        let mut of_yes: Vec<u64> = nodes(Verdict::Yes).collect();
        of_yes.sort_unstable();
        let at_root = nodes(Verdict::No).filter(|&nodes| nodes <= 1).count() as f64
            / nodes(Verdict::No).count().max(1) as f64;
        (percent(at_root), of_yes.get(of_yes.len() / 2).map(|&median| amount(median as f64)))
    });
    let [base, other] = [base, other].map(|index| &comparison.standings[index]);
    let (base_name, other_name) = (base.name(), other.name());
    let mut findings = Vec::new();
    if base_name != other_name {
        let effect = effect(String::new(), base, other);
        let (factor, way) =
            if effect.nodes >= 1.0 { (effect.nodes, "fewer") } else { (1.0 / effect.nodes, "more") };
        let [before, after] = [base, other].map(|standing| &standing.scores[0]);
        findings.push(format!(
            "{other_name} visits {} times {way} nodes than {base_name} ({} against {}), and decides {} of {} cases against {}.",
            rounded(factor),
            amount(after.stats.nodes() as f64),
            amount(before.stats.nodes() as f64),
            after.decided,
            after.cases,
            before.decided,
        ));
    }
    let [(base_root, base_median), (other_root, other_median)] = root_and_median;
    if base_name != other_name && base.scores[2].cases > 0 {
        findings.push(format!(
            "{other_name} refutes {other_root} of the no cases at the root, and {base_name} {base_root}."
        ));
    }
    if let Some((base_median, other_median)) =
        base_median.zip(other_median).filter(|_| base_name != other_name)
    {
        findings.push(format!(
            "On the median yes case {other_name} visits {other_median} nodes, and {base_name} {base_median}."
        ));
    }
    let Score { cases, decided, wasted_nodes, ref stats, .. } = base.scores[0];
    if decided < cases {
        findings.push(format!(
            "{base_name} spends {} of its nodes on the {} cases that it gives up at the limit, so a higher limit would raise its total further.",
            percent(wasted_nodes as f64 / stats.nodes().max(1) as f64),
            cases - decided,
        ));
    }
    let top = |effects: Vec<Effect>| {
        effects
            .iter()
            .take(3)
            .map(|effect| format!("{} ({}×)", effect.label, rounded(effect.nodes)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    for (lead, effects) in [
        ("Added to textbook, these cut the nodes most", savings(comparison)),
        ("Left out of full, these raise the nodes most", costs(comparison)),
    ] {
        findings.extend((!effects.is_empty()).then(|| format!("{lead}: {}.", top(effects))));
    }
    let hit_rate =
        |config| comparison.find(config).map(|standing| percent(standing.scores[0].stats.memo().hit_rate()));
    if let (Some(plain), Some(by_region)) = (hit_rate(left_out(Technique::Region)), hit_rate(FULL)) {
        findings.push(format!("In full, {by_region} of memo probes hit. Keyed by the visited cells and not by the usable ones, {plain} do."));
    }
    let off: Vec<&str> = other.scores[0].stats.techniques_off().map(Technique::name).collect();
    findings.extend(
        (!off.is_empty())
            .then(|| format!("Off in {other_name}, for lack of a length or a memo: {}.", off.join(", "))),
    );
    findings
}
