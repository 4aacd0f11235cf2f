//! The matching bound, as prices that say where a path falls short of it.
//!
//! Give each cell any price y ≥ 0, and each optional edge the margin 2 − y − y′ of its two cells.
//! Summing over the edges of a path shows that twice its length is a constant less its *waste*:
//!
//! - 2y for each cell that it skips,
//! - the margin of each edge with a positive one that it does not take,
//! - minus the margin of each edge with a negative one that it takes.
//!
//! Waste is never negative, so half the constant bounds the length, whatever the prices. The
//! matching's cuts only supply the prices that make the constant least.

use super::chain::Chain;
use super::field::{each_way, way, way_count};
use super::matching::Matching;
use crate::budget::{Lease, Meter, Stop};
use crate::model::Direction;

pub struct Bound {
    prices: Vec<u8>,
    /// Twice the length of a path that wastes nothing.
    doubled: usize,
    _lease: Lease,
}

impl Bound {
    pub fn new(chain: &Chain, matching: &Matching, meter: &mut Meter) -> Result<Bound, Stop> {
        let mut lease = meter.lease();
        let mut bound =
            Bound { prices: matching.cut_counts(chain, &mut lease, meter)?, doubled: 0, _lease: lease };
        for cell in chain.field.cells() {
            let bridges = way_count(chain.field.links[cell] ^ chain.optional[cell]);
            let forward = each_way(chain.optional[cell] & (way(Direction::Down) | way(Direction::Right)));
            let margins: i32 = forward.map(|direction| bound.margin(chain, cell, direction).max(0)).sum();
            // A bridge is counted once from each of its cells.
            bound.doubled += usize::from(bridges + bound.prices[cell] * (chain.field.need(cell) - bridges))
                + margins as usize;
        }
        Ok(bound)
    }

    /// Prices by color alone, for paths whose ends have given colors and which, at `length`, skip so
    /// many cells of each. No edge has a margin, and the ends cost the same wherever they lie.
    pub fn of_colors(
        chain: &Chain,
        skipped: [usize; 2],
        length: usize,
        meter: &mut Meter,
    ) -> Result<Bound, Stop> {
        // The least waste leaves the fewest costs to tell apart. Even prices also watch both colors.
        let by_color: [u8; 2] = match skipped {
            [black, white] if black + 1 < white => [2, 0],
            [black, white] if white + 1 < black => [0, 2],
            _ => [1, 1],
        };
        let mut lease = meter.lease();
        let mut prices = lease.table(chain.field.size(), 0)?;
        chain.field.cells().for_each(|cell| prices[cell] = by_color[cell % 2]);
        let waste: usize = (0..2).map(|color| 2 * usize::from(by_color[color]) * skipped[color]).sum();
        Ok(Bound { prices, doubled: 2 * length + waste, _lease: lease })
    }

    /// No path is longer.
    pub fn longest(&self) -> usize {
        self.doubled / 2
    }

    /// The same if the path ends on a cell that is not one of the field's own ends.
    pub fn longest_to(&self, end: Option<usize>) -> usize {
        self.doubled.saturating_sub(end.map_or(0, |end| self.prices[end].into())) / 2
    }

    pub fn price(&self, cell: usize) -> u8 {
        self.prices[cell]
    }

    #[inline]
    fn margin(&self, chain: &Chain, cell: usize, direction: Direction) -> i32 {
        let is_optional = chain.optional[cell] & way(direction) != 0;
        let prices = self.prices[cell] + self.prices[chain.field.beside(cell, direction)];
        if is_optional { 2 - i32::from(prices) } else { 0 }
    }
}

/// A cost that adds up over a path's choices, never falls, and fixes the path's length. A sweep
/// can drop a state as soon as its cost is too high.
#[derive(Clone, Copy)]
pub enum Costs<'a> {
    /// Every path costs nothing.
    Free,
    Length,
    Waste(&'a Bound),
}

impl Costs<'_> {
    /// The costs of two paths differ by a multiple of 2 to this power.
    pub fn step_log2(self) -> u32 {
        match self {
            Costs::Free => 0,
            Costs::Length => 1,
            Costs::Waste(_) => 2,
        }
    }

    /// The cost of a path of `length`, which must not be above the bound.
    pub fn of_length(self, length: usize) -> u32 {
        match self {
            Costs::Free => 0,
            Costs::Length => length as u32,
            Costs::Waste(bound) => (bound.doubled - 2 * length) as u32,
        }
    }

    pub fn length_at(self, cost: u32) -> usize {
        match self {
            Costs::Waste(bound) => bound.doubled.saturating_sub(cost as usize) / 2,
            Costs::Free | Costs::Length => cost as usize,
        }
    }

    #[inline]
    pub fn of_skipping(self, cell: usize) -> u32 {
        match self {
            Costs::Waste(bound) => 2 * u32::from(bound.prices[cell]),
            Costs::Free | Costs::Length => 0,
        }
    }

    /// The costs of taking an edge and of not taking it.
    #[inline]
    pub fn of_edge(self, chain: &Chain, cell: usize, direction: Direction) -> (u32, u32) {
        match self {
            Costs::Free => (0, 0),
            Costs::Length => (1, 0),
            Costs::Waste(bound) => {
                let margin = bound.margin(chain, cell, direction);
                ((-margin).max(0) as u32, margin.max(0) as u32)
            }
        }
    }
}
