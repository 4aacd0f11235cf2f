//! What each technique was worth in a comparison.

use crate::engine::{Config, Technique};
use crate::study::Comparison;
use crate::study::ablations::{FULL, TEXTBOOK, added, feeders, left_out};
use crate::study::paired::{Cost, Estimate};

/// How many times more nodes and time one entrant took than another, case by case.
pub struct Effect {
    pub label: String,
    pub nodes: Option<Estimate>,
    pub time: Option<Estimate>,
}

impl Effect {
    pub fn new(comparison: &Comparison, label: String, more_and_fewer: [usize; 2]) -> Effect {
        let ratio = |cost| comparison.whole.splits[0].ran.ratio(cost, more_and_fewer);
        Effect { label, nodes: ratio(Cost::Nodes), time: ratio(Cost::Nanos) }
    }

    fn between(comparison: &Comparison, label: String, more: Config, fewer: Config) -> Option<Effect> {
        Some(Effect::new(comparison, label, [comparison.position(more)?, comparison.position(fewer)?]))
    }
}

fn largest_first(effects: impl Iterator<Item = Effect>) -> Vec<Effect> {
    let mut effects: Vec<Effect> = effects.collect();
    let size = |effect: &Effect| effect.nodes.map_or(0.0, |nodes| nodes.value);
    effects.sort_by(|a, b| size(b).total_cmp(&size(a)));
    effects
}

/// What each technique saves when it is added to `textbook`.
pub fn savings(comparison: &Comparison) -> Vec<Effect> {
    largest_first(Technique::ALL.into_iter().filter_map(|technique| {
        let config = added(technique)?;
        Effect::between(comparison, config.to_string().replace("textbook+", ""), TEXTBOOK, config)
    }))
}

/// What each technique costs when it is left out of `full`, and with it the use of its feeders.
pub fn costs(comparison: &Comparison) -> Vec<Effect> {
    largest_first(Technique::ALL.into_iter().filter_map(|technique| {
        let label = match feeders(technique).map(Technique::name).collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => technique.to_string(),
            feeders => format!("{technique} (with {feeders})"),
        };
        Effect::between(comparison, label, left_out(technique), FULL)
    }))
}

/// What each other entrant saves over the baseline.
pub fn over_baseline(comparison: &Comparison) -> Vec<Effect> {
    let others = comparison.entrants().iter().enumerate().filter(|&(index, _)| index != comparison.baseline);
    largest_first(
        others
            .map(|(index, other)| Effect::new(comparison, other.name.clone(), [comparison.baseline, index])),
    )
}
