//! Ratios between entrants, as bars with their intervals.

use super::Plot;
use super::axis::Axis;
use super::panel::{HEIGHT, Mark, Panel, Pen, Shape};
use crate::report::effects::{self, Effect};
use crate::report::table::amount;
use crate::study::Comparison;
use crate::study::paired::Estimate;

const METHOD: &str = "Geometric means over the cases, with 95% intervals unless too few cases differ. A pale bar \
could be chance, among this many bars. A case at the limit counts with what was spent on it.";

pub fn all(comparison: &Comparison) -> Vec<Plot> {
    const FEWER: &str = "times fewer nodes, or less time";
    let mut plots = Vec::new();
    let (savings, costs) = (effects::savings(comparison), effects::costs(comparison));
    if !savings.is_empty() {
        let meaning =
            "textbook over textbook with the technique, and with any that it feeds. Above 1 it helps.";
        plots.push(bars("added", "Added to textbook", FEWER, meaning, &savings));
    }
    if !costs.is_empty() {
        let meaning =
            "full without the technique over full. In brackets are those that feed it, and lose that use.";
        plots.push(bars("left-out", "Left out of full", "times more nodes, or more time", meaning, &costs));
    }
    let has_outsiders = comparison.entrants().iter().any(|entrant| entrant.is_outside);
    if comparison.entrants().len() > 1 && (plots.is_empty() && !comparison.has_memo_sizes() || has_outsiders)
    {
        let title = format!("Against {}", comparison.entrants()[comparison.baseline].name);
        let meaning = "The baseline's cost over that of each other configuration.";
        plots.push(bars("savings", &title, FEWER, meaning, &effects::over_baseline(comparison)));
    }
    plots
}

fn bars(name: &'static str, title: &str, scale: &str, meaning: &str, effects: &[Effect]) -> Plot {
    let ends = |ratio: Estimate| ratio.interval.unwrap_or([ratio.value; 2]);
    let reach = || effects.iter().flat_map(|effect| [effect.nodes, effect.time]).flatten().flat_map(ends);
    let (least, most) = (reach().fold(1.0, f64::min), reach().fold(1.0, f64::max));
    let x = Axis::log(scale, [least, most], |ratio| amount(ratio) + "×");
    let mut panel =
        Panel::new(title, x, Axis::named("", effects.iter().rev().map(|effect| effect.label.clone())));
    panel.height = HEIGHT.min(160.0 + 28.0 * effects.len() as f64).max(82.0 + 30.0 * effects.len() as f64);
    let pens = [0, 5].map(|index| Pen { shape: Shape::Square, ..Pen::nth(index) });
    for (row, effect) in (0..).map(f64::from).zip(effects.iter().rev()) {
        for (ratio, pen, y) in [(effect.nodes, pens[0], row + 0.2), (effect.time, pens[1], row - 0.2)] {
            let Some(ratio) = ratio else { continue };
            let cautious = ratio.among(2 * effects.len());
            let is_supported = cautious.is_above(1.0) || cautious.inverse().is_above(1.0);
            let pen = if is_supported { pen } else { pen.faded(0.35) };
            panel.marks.push((pen, Mark::Block([(1.0, y + 0.18), (ratio.value, y - 0.18)])));
            panel.marks.extend(ratio.interval.map(|ends| (Pen::BLACK, Mark::ErrorBar(ends.map(|x| (x, y))))));
            panel.marks.push((Pen::BLACK, Mark::Aside(y, amount(ratio.value) + "×")));
        }
    }
    if !panel.marks.is_empty() {
        panel.marks.push((Pen::BLACK, Mark::Rule([(1.0, -0.5), (1.0, effects.len() as f64 - 0.5)])));
        panel.legend = vec![(pens[0], "nodes".into()), (pens[1], "time".into())];
    }
    Plot { name, caption: format!("{meaning} {METHOD}"), panels: vec![panel] }
}
