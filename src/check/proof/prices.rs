//! What prices say of a path's length.
//!
//! Each edge of a path adds 2 to twice its length: the prices of its two cells, and its *margin*,
//! which is the rest. So twice the length is the sum of each price times the path's edges at that
//! cell, and of the margins of its edges. That is the most that each term can be, less the *waste*.

use super::clauses::{taken, used};
use super::position::{DOWN, Position, RIGHT};
use super::{Flaw, require};
use crate::budget::{Lease, Meter};

const HIGHEST_PRICE: i64 = 1 << 20;

pub struct Waste {
    /// The most that a path of a wanted length can waste.
    pub affordable: i128,
    /// Literals, each with what a path wastes if it is false.
    pub wishes: Vec<(i64, i64)>,
    /// The literals of the edges that every path takes.
    pub bridges: Vec<i64>,
    _lease: Lease,
}

impl Waste {
    pub fn new(position: &Position, prices: &[i64], stages: &[i64], meter: &Meter) -> Result<Waste, Flaw> {
        position.require_simple()?;
        let mut lease = meter.lease();
        let prices = price_table(position, prices, &mut lease)?;
        let stages = by_cell(position, stages, position.cells() as i64, &mut lease)?;
        let live = || (0..position.cells()).filter(|&cell| position.is_live(cell));
        let edges = || {
            let ways = live().flat_map(|cell| [(cell, DOWN), (cell, RIGHT)]);
            ways.filter_map(|(cell, way)| Some((cell, way, position.beside(cell, way)?)))
        };

        // A path climbs from each stage to the next, from the head's to the target's.
        let mut climbs = lease.table(position.cells(), 0u32)?;
        for (cell, _, other) in edges().filter(|&(cell, _, other)| stages[cell] != stages[other]) {
            require(stages[cell].abs_diff(stages[other]) == 1, "an edge skips a stage")?;
            climbs[stages[cell].min(stages[other]) as usize] += 1;
        }
        let is_bridge = |from: i64, to: i64| {
            let climbed = || stages[position.head]..stages[position.target];
            from != to && climbed().contains(&from.min(to)) && climbs[from.min(to) as usize] == 1
        };

        lease.grow(position.cells() * 4 * size_of::<(i64, i64)>())?;
        let (mut doubled, mut wishes, mut bridges) = (0, Vec::new(), Vec::new());
        for cell in live() {
            let most = prices[cell] * if position.is_end(cell) { 1 } else { 2 };
            doubled += most;
            // An end is never skipped, so its wish may have any weight.
            wishes.push((used(cell), 2 * prices[cell]));
        }
        for (cell, way, other) in edges() {
            let (edge, margin) = (taken(cell, way, other), 2 - prices[cell] - prices[other]);
            if is_bridge(stages[cell], stages[other]) {
                doubled += margin;
                bridges.push(edge);
            } else {
                doubled += margin.max(0);
                wishes.push(if margin > 0 { (edge, margin) } else { (-edge, -margin) });
            }
        }
        Ok(Waste { affordable: i128::from(doubled) - 2 * position.least, wishes, bridges, _lease: lease })
    }
}

pub fn price_table(position: &Position, pairs: &[i64], lease: &mut Lease) -> Result<Vec<i64>, Flaw> {
    by_cell(position, pairs, HIGHEST_PRICE, lease)
}

/// Pairs of a cell and a value, as a table. Other cells have 0.
fn by_cell(position: &Position, pairs: &[i64], highest: i64, lease: &mut Lease) -> Result<Vec<i64>, Flaw> {
    let (pairs, rest) = pairs.as_chunks::<2>();
    require(rest.is_empty(), "expected pairs of numbers")?;
    let mut table = lease.table(position.cells(), 0)?;
    for &[cell, value] in pairs {
        require((0..=highest).contains(&value), "a price or a stage is out of range")?;
        table[position.cell(cell)?] = value;
    }
    Ok(table)
}
