//! Plots of the memo: by its size, and by depth.

use std::collections::BTreeSet;

use super::axis::Axis;
use super::panel::{COLORS, MOST_LINES, Mark, Panel, Pen, Series};
use super::{Plot, featured, left_off};
use crate::engine::{MemoStats, Technique};
use crate::report::table::{amount, rounded};
use crate::study::ablations::left_out;
use crate::study::depths::AtDepth;
use crate::study::groups::pattern_name;
use crate::study::paired::{Cost, Estimate};
use crate::study::rows::{Row, memo_curves};
use crate::study::{Comparison, size_name};

/// A hit rate over fewer probes is noise.
const FEWEST_PROBES: u64 = 100;
/// So is that of a depth which fewer than one case in this many reach.
const RAREST_DEPTH: u64 = 10;
const MOST_PATTERNS: usize = 4;

fn hit_rate(memo: MemoStats) -> Option<Estimate> {
    (memo.probes >= FEWEST_PROBES).then(|| Estimate { value: 100.0 * memo.hit_rate(), interval: None })
}

fn hit_rates(title: &str, x: Axis, series: Vec<Series>) -> Panel {
    let y = Axis::linear("probes that hit (%)", Series::heights(&series).chain([0.0, 1.0]), rounded);
    Panel::of_lines(title, x, y, series)
}

/// A panel for each pattern. `None` if no depths are known.
pub fn by_depth(comparison: &Comparison) -> Option<Plot> {
    let entrants = comparison.entrants();
    let shown = featured(comparison, |index| entrants[index].is(left_out(Technique::Region)));
    let panel = |(strides, by_entrant): (&Vec<u32>, &Vec<Vec<AtDepth>>)| {
        let probing = shown.iter().map(|&(index, _)| index).filter(|&index| !by_entrant[index].is_empty());
        let lines =
            probing.enumerate().flat_map(|entrant| (0..strides.len()).map(move |phase| (entrant, phase)));
        let line = |(nth, ((color, index), phase)): (usize, ((usize, usize), usize))| {
            let (name, depths) = (entrants[index].name(), &by_entrant[index]);
            let most_cases = depths.iter().map(|at| at.cases).max().unwrap_or(0);
            let of_phase = depths.iter().enumerate().skip(phase).step_by(strides.len());
            let common = of_phase.filter(|(_, at)| at.cases * RAREST_DEPTH >= most_cases);
            // While the pens last, an entrant has a color and a phase a kind of line.
            let has_shape = strides.len() * COLORS.len() <= MOST_LINES && color < COLORS.len();
            Series {
                name: if strides.len() == 1 { name.into() } else { format!("{name}, phase {phase}") },
                pen: Pen::nth(if has_shape { color + phase * COLORS.len() } else { nth }),
                points: common.filter_map(|(depth, at)| Some((depth as f64, hit_rate(at.memo)?))).collect(),
            }
        };
        let series: Vec<Series> = lines.enumerate().take(MOST_LINES).map(line).collect();
        let depths = series.iter().flat_map(|series| &series.points).map(|&(depth, _)| depth);
        let x = Axis::linear("depth (moves made)", depths.chain([0.0, 8.0]), amount);
        hit_rates(&format!("Memo hit rate by depth, strides {}", pattern_name(strides)), x, series)
    };
    let patterns = &comparison.depths.by_pattern;
    let mut caption = format!(
        "The share of memo probes that found a failure, at each depth that has {FEWEST_PROBES} probes and that \
         one in {RAREST_DEPTH} of the probing cases reaches. In phase 0 the pattern's first stride comes next."
    );
    if patterns.len() > MOST_PATTERNS {
        caption += &format!(" {MOST_PATTERNS} of {} patterns are shown.", patterns.len());
    }
    let panels = patterns.iter().take(MOST_PATTERNS).map(panel).collect();
    (!patterns.is_empty()).then_some(Plot { name: "memo", caption, panels })
}

/// None unless several sizes were run.
pub fn by_size(comparison: &Comparison) -> Vec<Plot> {
    let sizes = BTreeSet::from_iter(comparison.entrants().iter().filter_map(|entrant| entrant.memo_size));
    let name = |size: u64| if size == 0 { "none".into() } else { size_name(size) };
    let Some(&least) = sizes.first() else { return Vec::new() };
    let (x, curves) = (Axis::named("memo size", sizes.iter().copied().map(name)), memo_curves(comparison));
    // So that the intervals at one size do not hide each other.
    let aside = |index: usize| 0.2 * ((index as f64 + 0.5) / curves.len().min(MOST_LINES) as f64 - 0.5);
    let lines = |height: &dyn Fn(Row) -> Option<Estimate>| -> Vec<Series> {
        let point = |&row: &Row| Some((sizes.range(..row.entrant().memo_size?).count() as f64, height(row)?));
        let line = |(index, (name, rows)): (usize, &(String, Vec<Row>))| Series {
            name: name.clone(),
            pen: Pen::nth(index),
            points: rows.iter().filter_map(point).map(|(x, y)| (x + aside(index), y)).collect(),
        };
        curves.iter().enumerate().take(MOST_LINES).map(line).collect()
    };
    let base = if least == 0 { "no memo".into() } else { format!("a memo of {}", size_name(least)) };
    let ratios = [(Cost::Nanos, "Time"), (Cost::Nodes, "Nodes")].map(|(cost, title)| {
        let series = lines(&|row| row.memo_ratio(cost));
        let y = Axis::log("ratio", Series::heights(&series).chain([1.0]), |ratio| rounded(ratio) + "×");
        let mut panel = Panel::of_lines(&format!("{title}, as a ratio to {base}"), x.clone(), y, series);
        let rule = (Pen::BLACK, Mark::Rule([(-0.5, 1.0), (sizes.len() as f64 - 0.5, 1.0)]));
        panel.marks.splice(..0, (!panel.marks.is_empty()).then_some(rule));
        panel
    });
    let left_off = left_off(curves.len().min(MOST_LINES), curves.len());
    let rates = lines(&|row| hit_rate(row.score().stats().memo()));
    vec![
        Plot {
            name: "memo-size",
            caption: format!(
                "The cost at each size over that with {base}: below 1 the size pays. Geometric means over the \
                 cases, with 95% intervals unless too few cases differ. A case at the limit counts with what \
                 was spent on it.{left_off}"
            ),
            panels: ratios.into(),
        },
        Plot {
            name: "memo-hits",
            caption: format!("The share of all memo probes that found a failure.{left_off}"),
            panels: vec![hit_rates("Memo hit rate by size", x, rates)],
        },
    ]
}
