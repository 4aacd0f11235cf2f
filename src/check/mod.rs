//! The checkers of paths and of proofs, and a plain reference search. They share no code with any engine.

mod path;
mod proof;
#[cfg(test)]
pub(crate) mod reference;

pub use path::{Violation, check_path};
pub(crate) use proof::{Lines, check_steps};
pub use proof::{ProofError, check_proof};
