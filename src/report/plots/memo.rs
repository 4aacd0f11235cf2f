//! Plots of the memo: by depth, and by its size.

use std::collections::BTreeSet;

use super::axis::Axis;
use super::panel::{MOST_LINES, Panel, Pen, Series};
use super::{Sketch, featured, left_off};
use crate::engine::{MemoStats, Technique};
use crate::report::table::{amount, rounded};
use crate::study::ablations::left_out;
use crate::study::paired::{Cost, Estimate};
use crate::study::{Comparison, size_name};

/// A hit rate over fewer probes is noise.
const FEWEST_PROBES: u64 = 30;

fn hit_rate(memo: MemoStats) -> Option<Estimate> {
    (memo.probes >= FEWEST_PROBES).then(|| Estimate { value: 100.0 * memo.hit_rate(), interval: None })
}

fn hit_rates(title: &str, x: Axis, series: Vec<Series>) -> Panel {
    let y = Axis::linear("probes that hit (%)", Series::heights(&series).chain([0.0, 1.0]), rounded);
    Panel::of_lines(title, x, y, series)
}

/// `None` if the depths are not known, as in saved records.
pub fn by_depth(comparison: &Comparison) -> Option<Sketch> {
    let entrants = comparison.entrants();
    let line = |(index, pen): (usize, Pen)| {
        let depths = (0..).map(f64::from).zip(entrants[index].score().stats.memo_by_depth());
        let points = depths.filter_map(|(depth, &memo)| Some((depth, hit_rate(memo)?))).collect();
        Series { name: entrants[index].name.clone(), pen, points }
    };
    let shown = featured(comparison, |index| entrants[index].is(left_out(Technique::Region)));
    let series: Vec<Series> = shown.into_iter().map(line).collect();
    let depths = series.iter().flat_map(|series| &series.points).map(|&(depth, _)| depth);
    let x = Axis::linear("depth (moves made)", depths.chain([0.0, 8.0]), amount);
    comparison.has_depths.then(|| Sketch {
        name: "memo",
        caption: format!("The share of memo probes that found a failure, at each depth with at least {FEWEST_PROBES} probes."),
        panels: vec![hit_rates("Memo hit rate by depth", x, series)],
    })
}

/// `None` unless several sizes were run.
pub fn by_size(comparison: &Comparison) -> Option<Sketch> {
    let entrants = comparison.entrants();
    let sizes: BTreeSet<u64> = entrants.iter().filter_map(|entrant| entrant.memo_size).collect();
    sizes.first()?;
    let mut families: Vec<&str> = Vec::new();
    for entrant in entrants.iter().filter(|entrant| entrant.memo_size.is_some()) {
        families.extend(Some(entrant.family()).filter(|family| !families.contains(family)));
    }
    let lines = |height: &dyn Fn(usize) -> Option<Estimate>| -> Vec<Series> {
        let line = |(index, &family): (usize, &&str)| {
            let point = |(x, &size)| {
                let found = entrants
                    .iter()
                    .position(|entrant| entrant.family() == family && entrant.memo_size == Some(size));
                Some((x, height(found?)?))
            };
            let points = (0..).map(f64::from).zip(&sizes).filter_map(point).collect();
            Series { name: family.into(), pen: Pen::nth(index), points }
        };
        families.iter().enumerate().take(MOST_LINES).map(line).collect()
    };
    let x = Axis::named("memo size", sizes.iter().map(|&size| size_name(size)));
    let rates = lines(&|index| hit_rate(entrants[index].score().stats.memo()));
    let nodes = lines(&|index| comparison.whole.splits[0].ran.mean(Cost::Nodes, index));
    let y = Axis::log("nodes a case", Series::heights(&nodes), amount);
    Some(Sketch {
        name: "memo-size",
        caption: format!(
            "The share of all memo probes that found a failure, and the geometric mean of the nodes with its 95% interval.{}",
            left_off(nodes.len(), families.len())
        ),
        panels: vec![
            hit_rates("Memo hit rate by size", x.clone(), rates),
            Panel::of_lines("Nodes by memo size", x, y, nodes),
        ],
    })
}
