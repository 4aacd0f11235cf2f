//! The lab: generating suites, comparing techniques, and judging other programs and their tests.

pub mod checker;
pub mod claim;
mod contest;
pub mod generate;
pub mod parse;
pub mod proved;
mod random;
pub mod stress;
mod validate;
pub mod verify;

pub use contest::{Contest, Judge, Span};
pub use validate::validate;
