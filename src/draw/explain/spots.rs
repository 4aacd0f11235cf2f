//! The cores, as the spots where every path falls short of the matching bound.

use fxhash::FxHashSet;

use super::counted;
use crate::draw::figure::Figure;
use crate::model::Cell;
use crate::model::evidence::Cores;

/// More spots are only drawn.
const MOST_LISTED: usize = 8;

struct Spot {
    cells: FxHashSet<Cell>,
    half_steps: u32,
}

/// Cores that overlap make one spot.
fn spots(cores: &Cores) -> Vec<Spot> {
    let mut spots: Vec<Spot> = Vec::new();
    for core in &cores.cores {
        let mut spot = Spot { cells: core.cells.iter().copied().collect(), half_steps: core.waste };
        for met in spots.extract_if(.., |earlier| core.cells.iter().any(|cell| earlier.cells.contains(cell)))
        {
            spot.cells.extend(met.cells);
            spot.half_steps += met.half_steps;
        }
        spots.push(spot);
    }
    spots.sort_by_cached_key(|spot| spot.cells.iter().map(|cell| (cell.row, cell.col)).min());
    spots
}

pub fn tell(figure: &mut Figure, cores: &Cores, least: u64) {
    let spots = spots(cores);
    let mut losses = Vec::new();
    for (spot, letter) in spots.iter().zip(('a'..='z').cycle()) {
        for &cell in &spot.cells {
            figure.marks.note(cell, letter);
        }
        losses.push(format!("{} at {letter}", f64::from(spot.half_steps) / 2.0));
    }
    figure.say(format!(
        "Counting the cells of each color, and the neighbors that they compete for, allows up to {}.",
        counted(cores.prices.longest, "step")
    ));
    figure.say(format!(
        "But at the {}, every path must waste a cell or a step that this count relies on. Only a search of the \
         ways through shows that.",
        if spots.len() == 1 { "lettered spot".into() } else { format!("{} lettered spots", spots.len()) }
    ));
    if (1..=MOST_LISTED).contains(&losses.len()) {
        let has_half = spots.iter().map(|spot| spot.half_steps).sum::<u32>() % 2 == 1;
        let rounding = if has_half { ", and a length is a whole number" } else { "" };
        figure.say(format!("The count falls by at least {}{rounding}.", losses.join(", ")));
    }
    figure.say(format!(
        "So no path has more than {}, which is fewer than {least}.",
        counted(cores.longest, "step")
    ));
}
