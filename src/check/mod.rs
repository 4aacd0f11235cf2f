//! The path checker and a plain reference search. They share no code with any engine.

mod path;
#[cfg(test)]
pub(crate) mod reference;

pub use path::{Violation, check_path};
