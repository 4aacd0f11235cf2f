//! A board reduced and bounded, which is where most engines begin.

use super::bound::{Bound, Costs};
use super::chain::Chain;
use super::field::{Field, Ways, way_count};
use super::matching::Matching;
use crate::budget::{Meter, Stop};

pub struct Reduction {
    pub chain: Chain,
    pub matching: Matching,
    pub bound: Bound,
}

impl Reduction {
    pub fn new(chain: Chain, meter: &mut Meter) -> Result<Reduction, Stop> {
        meter.activity.engine = "matching";
        let matching = Matching::grow(&chain, &chain.shortest, meter)?;
        let bound = Bound::new(&chain, &matching, meter)?;
        Ok(Reduction { chain, matching, bound })
    }

    /// For the paths that take every edge of `forced`. `None` if some cell has too many of those.
    pub fn forcing(field: Field, forced: &[Ways], meter: &mut Meter) -> Result<Option<Reduction>, Stop> {
        if forced.iter().enumerate().any(|(cell, &ways)| way_count(ways) > field.need(cell)) {
            return Ok(None);
        }
        Reduction::new(Chain::forcing(field, forced, meter)?, meter).map(Some)
    }

    /// The costs under which paths of `length` are cheapest, so that the most states are dropped.
    pub fn costs_for(&self, length: usize) -> Costs<'_> {
        if 2 * length > self.bound.longest() { Costs::Waste(&self.bound) } else { Costs::Length }
    }
}
