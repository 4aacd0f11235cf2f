//! The plots of a comparison, each a whole SVG document.

mod axis;
mod cases;
mod memo;
mod panel;
mod ratios;
mod svg;
mod sweep;

use self::panel::{MOST_LINES, Panel, Pen};
use crate::study::Comparison;
use crate::study::ablations::presets;

/// The names of all plots, which are those of their files.
pub const NAMES: [&str; 11] = [
    "memo-size",
    "sweep",
    "heat-map",
    "sweep-time",
    "memo-hits",
    "cactus",
    "scatter",
    "added",
    "left-out",
    "savings",
    "memo",
];

pub struct Plot {
    pub name: &'static str,
    pub caption: String,
    panels: Vec<Panel>,
}

impl Plot {
    /// With its panels side by side.
    pub fn svg(&self) -> String {
        svg::document(&self.panels)
    }

    /// Each panel by itself, so that a page can stack them.
    pub fn svg_panels(&self) -> Vec<String> {
        self.panels.chunks(1).map(svg::document).collect()
    }
}

/// Every plot that the comparison has data for. `pair` is the two entrants of the scatter plot.
pub fn all(comparison: &Comparison, pair: [usize; 2]) -> Vec<Plot> {
    let mut plots = sweep::all(comparison, pair[1]);
    plots.extend(memo::by_size(comparison));
    plots.extend([cases::cactus(comparison), cases::scatter(comparison, pair)]);
    plots.extend(ratios::all(comparison));
    plots.extend(memo::by_depth(comparison));
    plots.sort_by_key(|plot| NAMES.iter().position(|&name| name == plot.name));
    plots
}

/// The entrants that get a line, each with the pen that it has in every plot: all if there are pens
/// enough, and otherwise the presets, the outside programs and any that is `also` wanted.
fn featured(comparison: &Comparison, also: impl Fn(usize) -> bool) -> Vec<(usize, Pen)> {
    let entrants = comparison.entrants();
    let is_usual =
        |&index: &usize| entrants[index].is_outside || presets().any(|preset| entrants[index].is(preset));
    // Of several sizes of memo, the ends of the range stand for all.
    let sizes = || entrants.iter().filter_map(|entrant| entrant.memo_size);
    let is_end = |&index: &usize| [None, sizes().min(), sizes().max()].contains(&entrants[index].memo_size);
    let (mut shown, others): (Vec<usize>, Vec<usize>) =
        (0..entrants.len()).filter(is_end).partition(is_usual);
    let shows_all = shown.len() + others.len() <= MOST_LINES || shown.is_empty();
    shown.extend(others.into_iter().filter(|&index| shows_all || also(index)));
    shown.into_iter().zip((0..MOST_LINES).map(Pen::nth)).collect()
}

/// A sentence for a caption, if not all lines are drawn.
fn left_off(shown: usize, all: usize) -> String {
    if shown < all { format!(" {shown} of {all} lines are shown.") } else { String::new() }
}
