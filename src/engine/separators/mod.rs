//! Dynamic programming over a tree of separators, for boards that one frontier cuts too widely:
//! rooms, mazes with loops, and dense walls.
//!
//! Partial paths that pair up a part's boundary in the same way have the same futures, so they
//! share a row of its table. `pairing` is the transition, `tally` the value carried, `join` makes
//! one table from two, and `ascent` does so all the way up the tree.

mod ascent;
mod join;
mod pairing;
mod table;
mod tally;
mod turns;
mod unrank;

#[cfg(test)]
pub use self::turns::AT_ONCE;
pub use self::turns::ENGINE;
pub use self::unrank::unrank;
