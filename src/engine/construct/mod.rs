//! Builds long paths without searching. It only ever finds paths: a failure here proves nothing.
//!
//! `cover` turns the matching into one long path, `tour` finds one through waypoints, and `detour` moves
//! a path toward any length.

mod cover;
mod detour;
mod pushes;
mod tour;
mod turns;
mod worm;

pub use pushes::{pushes_in, spare_pushes, without_pushes};
pub use turns::{ENGINE, attempt, grow};
