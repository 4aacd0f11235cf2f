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
//! unknown. [`Reader`] streams whole suites.
//!
//! With `default-features = false` it is the solver, the readers and [`SuiteRequest`], which generates
//! cases. That much, and `draw`, also build for WebAssembly. Each of these features adds a capability:
//!
//! | Feature | Adds |
//! |---|---|
//! | `batch` | `Runner`, which answers a stream of cases on several threads. |
//! | `cache` | `Cache`, on disk, with SQLite. |
//! | `lab` | `Lineup`, which compares solvers; generating on several threads; and `parse`. It includes `batch`. |
//! | `draw` | `Picture`, which draws boards and explains answers. |
//! | `cli` | The binary, and all of the above. On by default. |
//! | `parquet` | Parquet output in the binary. On by default. |

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// Some crate-private items serve only the features further down. The full build finds the dead ones.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module imports only those above it.
mod budget;

mod model;

mod format;

mod check;

mod grid;

mod engine;

mod solver;

mod listing;

mod prover;

#[cfg(feature = "batch")]
mod record;

#[cfg(feature = "cache")]
mod cache;

#[cfg(feature = "batch")]
mod batch;

mod random;

mod generate;

#[cfg(feature = "lab")]
pub mod parse;

#[cfg(feature = "lab")]
mod contest;

#[cfg(feature = "lab")]
mod study;

#[cfg(feature = "draw")]
mod draw;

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

#[cfg(feature = "batch")]
pub use batch::{FileError, RunError, Runner, Solved, Start};
pub use budget::{Handle, Limits, Progress};
#[cfg(feature = "cache")]
pub use cache::{Cache, CacheError};
pub use check::{ProofError, Violation, check_path, check_proof};
#[cfg(feature = "draw")]
pub use draw::{
    picture::{Panel, Picture},
    replay::Replay,
};
pub use engine::{Config, MemoStats, Node, Prune, Stats, Technique};
pub use format::{
    Alphabet, Case, End, Format, InputError, Numbers, ReadOptions, Reader, Remark, Setting, Tags, Unit,
};
pub use generate::{BoardKind, GenerateError, GeneratedCases, LengthChoice, Skew, SuiteRequest, Swept};
pub use listing::Paths;
pub use model::evidence::Statement;
pub use model::{
    Board, Cell, Clues, Count, Direction, Error, Estimate, Lengths, Longest, Outcome, Path, Reason, Rule,
    Side, Verdict,
};
pub use num_bigint::BigUint;
#[cfg(feature = "batch")]
pub use record::flat::{Field, Record};
pub use solver::{Answer, CountOf, Question, Solver};
#[cfg(feature = "lab")]
pub use study::{Comparison, Disagreement, Entrant, Lineup, Score};
