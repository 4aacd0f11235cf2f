//! Plots against what the cases are grouped by. The first key runs along the bottom, and each value
//! of the others has a line, and a row of the heat map.

use std::collections::BTreeMap;

use super::axis::Axis;
use super::panel::{MOST_LINES, Mark, Panel, Pen, Series, Shape};
use super::{Plot, featured, left_off};
use crate::report::table::{cost, rounded};
use crate::study::groups::{Group, Level};
use crate::study::paired::{Cost, Estimate, share_interval};
use crate::study::{Comparison, Tally};

const MEANS: &str =
    "a geometric mean with its 95% interval, in which a case at the limit counts with what was spent on it";
/// A heat map with more columns or rows has no room for figures in its cells.
const MOST_LABELED: [usize; 2] = [11, 20];

/// Some groups, each with its column.
type Row<'a> = Vec<(usize, &'a Tally)>;

struct Sweep<'a> {
    comparison: &'a Comparison,
    /// The values of the first key, in order.
    columns: Vec<&'a Level>,
    /// One for each value of the other keys.
    rows: BTreeMap<Group, Row<'a>>,
    /// The names of the first key, and of the others.
    keys: [String; 2],
}

/// `chosen` is the entrant whose cost is shown where there is room for only one.
pub fn all(comparison: &Comparison, chosen: usize) -> Vec<Plot> {
    let Some(sweep) = Sweep::of(comparison) else { return Vec::new() };
    let entrants = comparison.entrants();
    let counted = [chosen, comparison.baseline].into_iter().find(|&index| !entrants[index].is_outside);
    let (nodes, nodes_left_off) = sweep.costs(Cost::Nodes, counted.unwrap_or(chosen));
    let (time, time_left_off) = sweep.costs(Cost::Nanos, chosen);
    let mut plots = vec![
        Plot {
            name: "sweep",
            caption: format!(
                "The share of yes among the decided cases. Its 95% interval allows either answer to the undecided. \
                 The nodes, as {MEANS}.{nodes_left_off}"
            ),
            panels: vec![sweep.yes_shares(), nodes],
        },
        Plot {
            name: "sweep-time",
            caption: format!("The time, as {MEANS}.{time_left_off}"),
            panels: vec![time],
        },
    ];
    if comparison.by.len() > 1 {
        let (entrant, measure) = counted.map_or((chosen, Cost::Nanos), |own| (own, Cost::Nodes));
        let mean = |tally: &Tally| tally.splits[0].ran.mean(measure, entrant).map(|mean| mean.value.ln());
        let title = format!("{} of {}", ["Nodes", "Time"][measure as usize], entrants[entrant].name);
        plots.push(Plot {
            name: "heat-map",
            caption: "The share of yes among the decided cases, and the geometric mean of the cost. Darker is more.".into(),
            panels: vec![
                sweep.heat_map("Share of yes (%)", 0, |tally| yes_share(tally).map(|share| share.value), |share| format!("{share:.0}")),
                sweep.heat_map(&title, 1, mean, |log| cost(measure, log.exp())),
            ],
        });
    }
    plots
}

/// In percent. The low end of its interval takes the undecided cases as no, the high end as yes.
fn yes_share(tally: &Tally) -> Option<Estimate> {
    let [all, yes, no] = tally.splits.each_ref().map(|split| split.cases);
    let interval = [share_interval(yes, all)[0], share_interval(all - no, all)[1]].map(|end| 100.0 * end);
    (yes + no > 0).then(|| Estimate {
        value: 100.0 * yes as f64 / (yes + no) as f64,
        interval: (all >= 5).then_some(interval),
    })
}

impl<'a> Sweep<'a> {
    fn of(comparison: &'a Comparison) -> Option<Sweep<'a>> {
        let (first, others) = comparison.by.split_first()?;
        let keys = [first.to_string(), others.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")];
        let mut sweep = Sweep { comparison, columns: Vec::new(), rows: BTreeMap::new(), keys };
        for (Group(levels), tally) in &comparison.groups {
            if sweep.columns.last() != Some(&&levels[0]) {
                sweep.columns.push(&levels[0]);
            }
            sweep.rows.entry(Group(levels[1..].into())).or_default().push((sweep.columns.len() - 1, tally));
        }
        Some(sweep)
    }

    fn named_columns(&self) -> Axis {
        Axis::named(&self.keys[0], self.columns.iter().map(ToString::to_string))
    }

    /// The bottom axis, and the place of each column on it. Only numbers are drawn to scale.
    fn scale(&self) -> (Axis, Vec<f64>) {
        let Some(numbers) = self.columns.iter().map(|level| level.number()).collect::<Option<Vec<f64>>>()
        else {
            return (self.named_columns(), (0..self.columns.len()).map(|column| column as f64).collect());
        };
        let unit = if self.columns.iter().any(|level| level.value.is_string()) { "%" } else { "" };
        let label = |number: f64| format!("{}{unit}", (number * 1e9).round() / 1e9 + 0.0);
        (Axis::linear(&self.keys[0], numbers.iter().copied(), label), numbers)
    }

    /// A line for each row, named after it if there are several keys, with the pen of its place.
    fn lines(&self, height: impl Fn(&Tally) -> Option<Estimate>) -> Vec<Series> {
        let (_, places) = self.scale();
        let line = |(index, (row, groups)): (usize, (&Group, &Row))| Series {
            name: if row.0.is_empty() {
                String::new()
            } else {
                format!("{} {row}", self.keys[1].trim_start_matches("tags."))
            },
            pen: if row.0.is_empty() { Pen::BLACK } else { Pen::nth(index) },
            points: groups
                .iter()
                .filter_map(|&(column, tally)| Some((places[column], height(tally)?)))
                .collect(),
        };
        self.rows.iter().enumerate().take(MOST_LINES).map(line).collect()
    }

    fn yes_shares(&self) -> Panel {
        let y = Axis::linear("cases with a path (%)", [0.0, 100.0], rounded);
        Panel::of_lines("Share of yes", self.scale().0, y, self.lines(yes_share))
    }

    /// With one key each entrant has a line, and with more each row has one, for the `chosen` entrant.
    /// Also gives a sentence on the lines left off.
    fn costs(&self, measure: Cost, chosen: usize) -> (Panel, String) {
        let entrants = self.comparison.entrants();
        let lines_of = |entrant| self.lines(|tally| tally.splits[0].ran.mean(measure, entrant));
        let (title, scale) =
            [("Search cost", "nodes a case"), ("Time", "time for one case")][measure as usize];
        let (title, series, all) = if self.comparison.by.len() > 1 {
            (format!("{title} of {}", entrants[chosen].name), lines_of(chosen), self.rows.len())
        } else {
            let own_line = |(index, pen): (usize, Pen)| {
                let points = lines_of(index).pop().map(|line| line.points).unwrap_or_default();
                Series { name: entrants[index].name.clone(), pen, points }
            };
            (
                title.into(),
                featured(self.comparison, |index| index == chosen).into_iter().map(own_line).collect(),
                entrants.len(),
            )
        };
        let label = |value| cost(measure, value);
        let (y, note) = (Axis::log(scale, Series::heights(&series), label), left_off(series.len(), all));
        (Panel::of_lines(&title, self.scale().0, y, series), note)
    }

    fn heat_map(
        &self,
        title: &str,
        hue: usize,
        heat: impl Fn(&Tally) -> Option<f64>,
        label: impl Fn(f64) -> String,
    ) -> Panel {
        let rows = (0..).map(f64::from).zip(self.rows.values());
        let groups = rows
            .flat_map(|(y, groups)| groups.iter().map(move |&(column, tally)| ((column as f64, y), tally)));
        let cells: Vec<_> = groups.filter_map(|(place, tally)| Some((place, heat(tally)?))).collect();
        let mut panel = Panel::new(
            title,
            self.named_columns(),
            Axis::named(&self.keys[1], self.rows.keys().map(Group::to_string)),
        );
        let heats = || cells.iter().map(|&(_, heat)| heat);
        let (Some(least), Some(most)) = (heats().reduce(f64::min), heats().reduce(f64::max)) else {
            return panel;
        };
        let strength =
            |heat: f64| if most > least { 0.08 + 0.92 * (heat - least) / (most - least) } else { 0.5 };
        let pen = |heat| Pen { shape: Shape::Square, ..Pen::nth(hue).faded(strength(heat)) };
        for &((x, y), heat) in &cells {
            panel.marks.push((pen(heat), Mark::Block([(x - 0.5, y + 0.5), (x + 0.5, y - 0.5)])));
            if self.columns.len() <= MOST_LABELED[0] && self.rows.len() <= MOST_LABELED[1] {
                let ink = Pen::BLACK.faded(if strength(heat) > 0.8 { 0.0 } else { 1.0 });
                panel.marks.push((ink, Mark::Over((x, y), label(heat))));
            }
        }
        let steps =
            (0..if most > least { 5 } else { 1 }).map(|step| least + (most - least) * f64::from(step) / 4.0);
        panel.legend = steps.map(|heat| (pen(heat), label(heat))).collect();
        panel
    }
}
