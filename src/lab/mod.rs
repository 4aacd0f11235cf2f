//! The pruning lab: generating suites, comparing techniques, and testing other programs.

pub mod compare;
pub mod generate;
mod judge;
mod random;
pub mod stress;
mod validate;

pub use judge::Judge;
pub use validate::validate;
