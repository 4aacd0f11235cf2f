//! The plots of a comparison, each a whole SVG document.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::effects::{self, Effect};
use super::table::{amount, rounded, time};
use crate::lab::compare::{Comparison, Standing, presets};
use crate::model::Verdict;

const SIZE: (u32, u32) = (560, 420);
/// The Okabe–Ito colors, which the color-blind can tell apart, without the yellow.
const COLORS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(0, 0, 0),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const GRID: RGBColor = RGBColor(225, 225, 225);
const FONT: (&str, u32) = ("sans-serif", 15);
/// A hit rate over fewer probes is noise.
const FEWEST_PROBES: u64 = 30;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub struct Plot {
    /// The name of its file, without the ending.
    pub name: &'static str,
    pub caption: String,
    pub svg: String,
}

/// Every plot that the comparison has data for. `pair` is the two entrants of the scatter plot.
pub fn all(comparison: &Comparison, pair: [usize; 2]) -> Result<Vec<Plot>, String> {
    let mut plots = Vec::new();
    let mut add = |name, caption: &str, draw: &dyn Fn(&Area) -> Drawn| {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        let drawn = area.fill(&WHITE).and_then(|()| draw(&area)).and_then(|()| area.present());
        drop(area);
        plots.push(Plot { name, caption: caption.into(), svg });
        drawn.map_err(|error| format!("cannot draw the {name} plot: {error}"))
    };
    add(
        "cactus",
        "How many cases each configuration decides within a given time for each. Lower and further right is better.",
        &|area| cactus(area, comparison),
    )?;
    let sampled = if comparison.sample_gap > 1 {
        format!(" One case in {} is shown.", comparison.sample_gap)
    } else {
        String::new()
    };
    add(
        "scatter",
        &format!(
            "One mark a case. Below the diagonal, the configuration on the left axis took fewer nodes.{sampled}"
        ),
        &|area| scatter(area, comparison, pair),
    )?;
    let (savings, costs) = (effects::savings(comparison), effects::costs(comparison));
    if !savings.is_empty() {
        let caption = "The totals of textbook over those of textbook with the technique, and with any that it feeds. Above 1 it helps.";
        add("added", caption, &|area| {
            bars(area, "Added to textbook", "times fewer nodes, or less time (log scale)", &savings)
        })?;
    }
    if !costs.is_empty() {
        let caption = "The totals of full without the technique over those of full. Above 1 it is missed; below 1 it costs more than it saves.";
        add("left-out", caption, &|area| {
            bars(area, "Left out of full", "times more nodes, or more time (log scale)", &costs)
        })?;
    }
    if savings.is_empty() && costs.is_empty() {
        let title = format!("Against {}", comparison.standings[comparison.baseline].name);
        let effects = effects::over_baseline(comparison);
        add("savings", "The baseline's totals over those of each configuration.", &|area| {
            bars(area, &title, "times fewer nodes, or less time (log scale)", &effects)
        })?;
    }
    let caption = format!(
        "The share of memo probes that found a failure, at each depth with at least {FEWEST_PROBES} probes."
    );
    add("memo", &caption, &|area| memo_by_depth(area, comparison))?;
    Ok(plots)
}

fn frame<'a, 'b>(area: &'a Area<'b>, title: &str, label_width: u32) -> ChartBuilder<'a, 'a, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(area);
    builder
        .caption(title, ("sans-serif", 19))
        .margin(10)
        .margin_right(24)
        .x_label_area_size(46)
        .y_label_area_size(label_width);
    builder
}

/// Draws a chart's axes and grid.
macro_rules! axes {
    ($chart:expr, $x:expr, $y:expr) => {
        $chart
            .configure_mesh()
            .x_desc($x)
            .y_desc($y)
            .label_style(FONT)
            .axis_desc_style(FONT)
            .bold_line_style(GRID)
            .light_line_style(TRANSPARENT)
    };
}

macro_rules! legend {
    ($chart:expr, $position:ident) => {
        $chart
            .configure_series_labels()
            .position(SeriesLabelPosition::$position)
            .label_font(FONT)
            .background_style(WHITE.mix(0.85))
            .border_style(GRID)
            .draw()
    };
}

/// Draws one labeled line for each entrant. Once the colors are used up, they return dashed.
macro_rules! lines {
    ($chart:expr, $comparison:expr, $series:expr) => {
        let mut others = 0;
        let presets: Vec<_> = presets().filter(|&preset| $comparison.find(preset).is_some()).collect();
        for (entrant, points) in $series {
            // A preset keeps its color from plot to plot.
            let index =
                presets.iter().position(|&preset| entrant.is(preset)).unwrap_or(presets.len() + others);
            others += usize::from(index >= presets.len());
            let style = COLORS[index % COLORS.len()].stroke_width(2);
            let (dash, gap) = if index < COLORS.len() { (1000, 0) } else { (5, 4) };
            let drawn = if gap == 0 {
                $chart.draw_series(LineSeries::new(points, style))
            } else {
                $chart.draw_series(DashedLineSeries::new(points, dash, gap, style))
            };
            drawn?
                .label(entrant.name())
                .legend(move |(x, y)| DashedPathElement::new([(x, y), (x + 20, y)], dash, gap, style));
        }
    };
}

/// The whole powers of ten round `values`.
fn decades(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (least, most) = values
        .fold((f64::MAX, f64::MIN_POSITIVE), |(least, most), value| (least.min(value), most.max(value)));
    let least = least.min(most).max(1e-3).log10().floor();
    10f64.powf(least)..10f64.powf(most.log10().ceil().max(least + 1.0))
}

/// The entrants that get a line: all if they are few, and otherwise the first few, presets first.
fn featured<'a>(entrants: impl Iterator<Item = &'a Standing>, few: usize) -> Vec<&'a Standing> {
    let mut entrants: Vec<&Standing> = entrants.collect();
    if entrants.len() > 2 * COLORS.len() {
        entrants.sort_by_key(|entrant| presets().all(|preset| !entrant.is(preset)));
        entrants.truncate(few);
    }
    entrants
}

fn cactus(area: &Area, comparison: &Comparison) -> Drawn {
    let curve = |entrant: &Standing| {
        // Some hundreds of points are enough, if the steep end has its share.
        let (total, mut decided, mut last) = (entrant.times.len(), 0, (0, 0.0));
        let mut points = Vec::new();
        for bucket in entrant.times.iter_recorded() {
            decided += bucket.count_at_value();
            let micros = bucket.value_iterated_to().max(1) as f64 / 1e3;
            if decided == total || decided - last.0 > total / 200 || micros > 1.05 * last.1 {
                last = (decided, micros);
                points.push(last);
            }
        }
        points
    };
    let series: Vec<_> = featured(comparison.standings.iter(), 4)
        .into_iter()
        .map(|entrant| (entrant, curve(entrant)))
        .collect();
    let times = decades(series.iter().flat_map(|(_, points)| points).map(|&(_, micros)| micros));
    let cases = 0..comparison.cases() + comparison.cases() / 50 + 1;
    let mut chart = frame(area, "Cases decided", 76).build_cartesian_2d(cases, times.log_scale())?;
    axes!(chart, "cases decided", "time for one case (log scale)")
        .x_labels(6)
        .y_label_formatter(&|&micros| time(micros))
        .draw()?;
    lines!(chart, comparison, series);
    legend!(chart, UpperLeft)
}

fn scatter(area: &Area, comparison: &Comparison, pair: [usize; 2]) -> Drawn {
    let point = |nodes: &[u64]| (nodes[pair[0]].max(1) as f64, nodes[pair[1]].max(1) as f64);
    let most = comparison
        .samples
        .iter()
        .map(|sample| point(&sample.nodes))
        .fold(10.0, |most: f64, (x, y)| most.max(x).max(y));
    let range = || (0.7..most * 1.5).log_scale();
    let mut chart = frame(area, "Nodes, case by case", 66).build_cartesian_2d(range(), range())?;
    let [x, y] = pair.map(|index| format!("nodes of {} (log scale)", comparison.standings[index].name));
    axes!(chart, x, y)
        .x_label_formatter(&|&nodes| amount(nodes))
        .y_label_formatter(&|&nodes| amount(nodes))
        .draw()?;
    chart.draw_series(DashedLineSeries::new([(1.0, 1.0), (most, most)], 5, 4, BLACK.mix(0.5).into()))?;
    let with = |verdict| {
        comparison
            .samples
            .iter()
            .filter(move |sample| sample.verdict == verdict)
            .map(|sample| point(&sample.nodes))
    };
    let (yes, no, unknown) =
        (COLORS[0].mix(0.45).filled(), COLORS[1].mix(0.7).stroke_width(1), COLORS[3].mix(0.6).filled());
    chart
        .draw_series(with(Verdict::Yes).map(|at| Circle::new(at, 2, yes)))?
        .label("yes")
        .legend(move |(x, y)| Circle::new((x + 10, y), 3, yes));
    chart
        .draw_series(with(Verdict::No).map(|at| Cross::new(at, 2, no)))?
        .label("no")
        .legend(move |(x, y)| Cross::new((x + 10, y), 3, no));
    if with(Verdict::Unknown).next().is_some() {
        let marks = with(Verdict::Unknown).map(|at| TriangleMarker::new(at, 3, unknown));
        chart
            .draw_series(marks)?
            .label("undecided")
            .legend(move |(x, y)| TriangleMarker::new((x + 10, y), 4, unknown));
    }
    legend!(chart, UpperLeft)
}

fn bars(area: &Area, title: &str, axis: &str, effects: &[Effect]) -> Drawn {
    let ratios = || effects.iter().flat_map(|effect| [effect.nodes, effect.time]);
    let (least, most) = (ratios().fold(1.0, f64::min) / 1.2, ratios().fold(2.0, f64::max));
    let most = most * (most / least).powf(0.16);
    let label_width =
        30 + 7 * effects.iter().map(|effect| effect.label.len() as u32).max().unwrap_or(0).min(34);
    let rows = effects.len() as f64;
    let mut chart =
        frame(area, title, label_width).build_cartesian_2d((least..most).log_scale(), 0.0..rows)?;
    axes!(chart, axis, "")
        .disable_y_mesh()
        .y_labels(0)
        .x_labels(6)
        .x_label_formatter(&|&ratio| amount(ratio) + "×")
        .draw()?;
    for (series, (name, color)) in [("nodes", COLORS[0]), ("time", COLORS[5])].into_iter().enumerate() {
        let bar = |(row, effect): (usize, &Effect)| {
            (rows - row as f64 - 0.12 - 0.38 * series as f64, [effect.nodes, effect.time][series])
        };
        let shapes = effects
            .iter()
            .enumerate()
            .map(bar)
            .map(|(top, ratio)| Rectangle::new([(1.0, top), (ratio, top - 0.36)], color.filled()));
        chart
            .draw_series(shapes)?
            .label(name)
            .legend(move |(x, y)| Rectangle::new([(x, y - 5), (x + 16, y + 5)], color.filled()));
        let figure = |(top, ratio): (f64, f64)| {
            EmptyElement::at((ratio.max(1.0), top - 0.18))
                + Text::new(rounded(ratio), (4, -4), ("sans-serif", 12))
        };
        chart.draw_series(effects.iter().enumerate().map(bar).map(figure))?;
    }
    chart.draw_series(LineSeries::new([(1.0, 0.0), (1.0, rows)], BLACK))?;
    let right_aligned = TextStyle::from(FONT).pos(Pos::new(HPos::Right, VPos::Center));
    for (row, effect) in effects.iter().enumerate() {
        let (x, y) = chart.backend_coord(&(least, rows - row as f64 - 0.5));
        area.draw_text(&effect.label, &right_aligned, (x - 8, y))?;
    }
    legend!(chart, LowerRight)
}

fn memo_by_depth(area: &Area, comparison: &Comparison) -> Drawn {
    let rates = |entrant: &Standing| -> Vec<(usize, f64)> {
        let by_depth = entrant.scores[0].stats.memo_by_depth().iter().enumerate();
        by_depth
            .filter(|(_, memo)| memo.probes >= FEWEST_PROBES)
            .map(|(depth, memo)| (depth, 100.0 * memo.hit_rate()))
            .collect()
    };
    let is_about_memo = |entrant: &&Standing| {
        let name = entrant.name();
        comparison.standings.len() <= 2 * COLORS.len() || !name.contains(['+', '-']) || name == "full-region"
    };
    let entrants =
        comparison.standings.iter().filter(is_about_memo).filter(|entrant| !rates(entrant).is_empty());
    let series: Vec<_> =
        featured(entrants, COLORS.len()).into_iter().map(|entrant| (entrant, rates(entrant))).collect();
    let points = || series.iter().flat_map(|(_, points)| points);
    let (deepest, highest) = (
        points().map(|&(depth, _)| depth).max().unwrap_or(10),
        points().fold(1.0, |most: f64, &(_, rate)| most.max(rate)),
    );
    let title =
        if series.is_empty() { "Memo hit rate: too few probes to show" } else { "Memo hit rate by depth" };
    let mut chart = frame(area, title, 60).build_cartesian_2d(0..deepest + 1, 0.0..highest * 1.4)?;
    axes!(chart, "depth (moves made)", "probes that hit (%)")
        .x_labels(8)
        .y_labels(8)
        .y_label_formatter(&|&rate| rounded(rate))
        .draw()?;
    let has_lines = !series.is_empty();
    lines!(chart, comparison, series);
    if has_lines { legend!(chart, UpperLeft) } else { Ok(()) }
}
