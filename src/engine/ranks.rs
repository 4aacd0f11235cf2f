//! A rank is the place of a path in some fixed order of all that a count has counted.

use num_bigint::BigUint;

use crate::budget::{Meter, Stop};
use crate::grid::reduction::Reduction;
use crate::model::Path;

/// The paths of a length, or of all lengths, at some ranks in an engine's own order. Each rank must
/// be below their count. `None` if the board is too wide for the engine.
pub type Unrank = fn(&Reduction, Option<usize>, &[BigUint], &mut Meter) -> Result<Option<Vec<Path>>, Stop>;

/// Hands rising ranks to one set of paths after another.
pub struct Dealer<'a> {
    /// Those not yet dealt.
    pub ranks: &'a [BigUint],
    /// The paths of the sets so far.
    pub passed: BigUint,
}

impl Dealer<'_> {
    pub fn of(ranks: &[BigUint]) -> Dealer<'_> {
        Dealer { ranks, passed: BigUint::ZERO }
    }

    /// The ranks within the next `count` paths.
    pub fn deal(&mut self, count: &BigUint) -> Vec<BigUint> {
        let end = &self.passed + count;
        let (within, later) = self.ranks.split_at(self.ranks.partition_point(|rank| *rank < end));
        let within = within.iter().map(|rank| rank - &self.passed).collect();
        (self.ranks, self.passed) = (later, end);
        within
    }
}
