//! Decides whether a grid with walls has a self-avoiding path from start to target of an exact
//! length, or under a repeating stride pattern.
//!
//! ```
//! use exactpath::{Board, Rule, Solver, Verdict, check_path};
//!
//! let board: Board = "S.X.
//!                     ..X.
//!                     ...D".parse()?;
//! let mut solver = Solver::default();
//!
//! let outcome = solver.solve(&board, &Rule::exact(7));
//! assert_eq!(outcome.verdict(), Verdict::Yes);
//! assert_eq!(check_path(&board, &Rule::exact(7), &outcome.path.unwrap()), Ok(()));
//! assert_eq!(solver.solve(&board, &Rule::exact(9)).verdict(), Verdict::No);
//! # Ok::<(), exactpath::Error>(())
//! ```
//!
//! A yes carries a path, a no is a proof, and a case that reaches one of the [`Limits`] is
//! unknown. [`Reader`] streams whole suites. The default `cli` feature only adds the binary: turn
//! it off to leave out its dependencies.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// Each module imports only those above it.
mod budget;

mod model;

mod format;

mod check;

mod grid;

mod engine;

mod solver;

#[cfg(feature = "cli")]
mod record;

#[cfg(feature = "cli")]
mod batch;

#[cfg(feature = "cli")]
mod cache;

#[cfg(feature = "cli")]
mod lab;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzz;

#[cfg(test)]
mod testing;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use budget::Limits;
pub use check::{Violation, check_path};
pub use engine::{Config, MemoStats, Stats, Technique};
pub use format::{Alphabet, Case, Format, InputError, ReadOptions, Reader};
pub use model::{
    Board, Cell, Count, Direction, Error, Lengths, Longest, Outcome, Path, Reason, Rule, Verdict,
};
pub use num_bigint::BigUint;
pub use solver::Solver;
