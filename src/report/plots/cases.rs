//! Plots with a place for each case: the cactus and the scatter plot.

use super::axis::Axis;
use super::panel::{Mark, Panel, Pen, Series, Shape};
use super::{Plot, featured, left_off};
use crate::model::Verdict;
use crate::report::findings;
use crate::report::table::{amount, cost};
use crate::study::paired::{Cost, Estimate};
use crate::study::{Comparison, Spread};

/// Some hundreds of points are enough, if the steep end has its share.
fn curve(times: &Spread) -> Vec<(f64, Estimate)> {
    let (mut points, mut last) = (Vec::new(), (0, 0.0));
    for (nanos, decided) in times.ranks() {
        let value = nanos.max(1) as f64;
        if decided == times.len || decided - last.0 > times.len / 200 || value > 1.05 * last.1 {
            last = (decided, value);
            points.push((decided as f64, Estimate { value, interval: None }));
        }
    }
    points
}

pub fn cactus(comparison: &Comparison) -> Plot {
    let line = |(index, pen): (usize, Pen)| Series {
        name: comparison.entrants()[index].name.clone(),
        pen,
        points: curve(&comparison.times[index]),
    };
    let series: Vec<Series> = featured(comparison, |_| false).into_iter().map(line).collect();
    let mut x = Axis::linear("cases decided", [0.0, comparison.cases().max(1) as f64], amount);
    x.ticks.retain(|(cases, _)| cases.fract() == 0.0);
    let y = Axis::log("time for one case", Series::heights(&series), |nanos| cost(Cost::Nanos, nanos));
    let caption = format!(
        "How many cases each configuration decides within a given time for each. Lower and further right is better.{}{}",
        left_off(series.len(), comparison.entrants().len()),
        findings::start_up(comparison).map(|note| format!(" {note}")).unwrap_or_default(),
    );
    Plot { name: "cactus", caption, panels: vec![Panel::of_lines("Cases decided", x, y, series)] }
}

pub fn scatter(comparison: &Comparison, pair: [usize; 2]) -> Plot {
    let entrants = pair.map(|index| &comparison.entrants()[index]);
    let (measure, title, noun, less) = match entrants.iter().any(|entrant| entrant.is_outside) {
        true => (Cost::Nanos, "Time, case by case", "time", "less"),
        false => (Cost::Nodes, "Nodes, case by case", "nodes", "fewer"),
    };
    let place = |costs: &[[u64; 2]]| pair.map(|index| costs[index][measure as usize].max(1) as f64);
    let all = || comparison.samples.iter().flat_map(|sample| place(&sample.costs));
    let [x, y] = entrants.map(|entrant| {
        Axis::log(&format!("{noun} of {}", entrant.name), all(), |value| cost(measure, value))
    });
    let mut panel = Panel::new(title, x, y);
    if let (Some(least), Some(most)) = (all().reduce(f64::min), all().reduce(f64::max)) {
        let dashed = Pen { color: (128, 128, 128), shape: Shape::Cross };
        panel.marks.push((dashed, Mark::Rule([(least, least), (most, most)])));
    }
    for (verdict, name, pen) in [
        (Verdict::Yes, "yes", Pen::nth(0)),
        (Verdict::No, "no", Pen { shape: Shape::Cross, ..Pen::nth(1) }),
        (Verdict::Unknown, "undecided", Pen { shape: Shape::Triangle, ..Pen::BLACK }),
    ] {
        let mut samples = comparison.samples.iter().filter(|sample| sample.verdict == verdict).peekable();
        panel.legend.extend(samples.peek().map(|_| (pen, name.into())));
        panel.marks.extend(samples.map(|sample| (pen, Mark::Speck(place(&sample.costs).into()))));
    }
    let mut caption = format!(
        "One mark a case. Below the diagonal, the configuration on the left axis took {less} {noun}."
    );
    if comparison.sample_gap > 1 {
        caption += &format!(" One case in {} is shown.", comparison.sample_gap);
    }
    Plot { name: "scatter", caption, panels: vec![panel] }
}
