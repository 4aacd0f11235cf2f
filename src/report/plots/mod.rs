//! The plots of a comparison, each a whole SVG document.

mod axis;
mod cases;
mod memo;
mod panel;
mod ratios;
mod sweep;

use self::panel::{MOST_LINES, Panel, Pen};
use crate::study::ablations::presets;
use crate::study::{Comparison, Entrant};

/// The names of all plots, which are those of their files.
pub const NAMES: [&str; 10] = [
    "sweep",
    "heat-map",
    "sweep-time",
    "memo-size",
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
    pub svg: String,
    /// Whether it has two panels.
    pub is_wide: bool,
}

/// A plot before it is drawn.
struct Sketch {
    name: &'static str,
    caption: String,
    panels: Vec<Panel>,
}

/// Every plot that the comparison has data for. `pair` is the two entrants of the scatter plot.
pub fn all(comparison: &Comparison, pair: [usize; 2]) -> Result<Vec<Plot>, String> {
    let mut sketches = sweep::all(comparison, pair[1]);
    sketches.extend(memo::by_size(comparison));
    sketches.extend([cases::cactus(comparison), cases::scatter(comparison, pair)]);
    sketches.extend(ratios::all(comparison));
    sketches.extend(memo::by_depth(comparison));
    sketches.sort_by_key(|sketch| NAMES.iter().position(|&name| name == sketch.name));
    let draw = |Sketch { name, caption, panels }| {
        let svg = panel::svg(&panels).map_err(|error| format!("cannot draw the {name} plot: {error}"))?;
        Ok(Plot { name, caption, svg, is_wide: panels.len() > 1 })
    };
    sketches.into_iter().map(draw).collect()
}

/// The entrants that get a line, each with the pen that it has in every plot: all if there are pens
/// enough, and otherwise the presets, the outside programs and any that is `also` wanted.
fn featured(comparison: &Comparison, also: impl Fn(usize) -> bool) -> Vec<(usize, Pen)> {
    let entrants = comparison.entrants();
    let is_usual = |entrant: &Entrant| entrant.is_outside || presets().any(|preset| entrant.is(preset));
    let (mut shown, others): (Vec<usize>, Vec<usize>) =
        (0..entrants.len()).partition(|&index| is_usual(&entrants[index]));
    let shows_all = entrants.len() <= MOST_LINES || shown.is_empty();
    shown.extend(others.into_iter().filter(|&index| shows_all || also(index)));
    shown.into_iter().zip((0..MOST_LINES).map(Pen::nth)).collect()
}

/// A sentence for a caption, if not all lines are drawn.
fn left_off(shown: usize, all: usize) -> String {
    if shown < all { format!(" {shown} of {all} lines are shown.") } else { String::new() }
}
