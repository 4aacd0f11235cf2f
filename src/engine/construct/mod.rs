//! Builds long paths without searching. It only ever finds paths: a failure here proves nothing.
//!
//! `cover` turns the matching into one long path, and `detour` moves a path toward any length.

mod cover;
mod detour;
mod pushes;
mod turns;
mod worm;

pub use pushes::{pushes_in, without_pushes};
pub use turns::{grow, start};

use fastrand::Rng;

use crate::grid::field::{Ways, first_way};
use crate::model::Direction;

/// One direction of a set that is not empty.
#[inline]
fn random_way(ways: Ways, rng: &mut Rng) -> Direction {
    let turn = rng.u32(..) % 4;
    Direction::from_bits(first_way((ways | ways << 4) >> turn) as usize + turn as usize)
}
