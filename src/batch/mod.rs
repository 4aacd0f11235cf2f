//! The whole runner. `pipeline` works on any stream with several threads, and keeps its order.
//! `Runner` asks one question through it: of a program's cases (`stream`), or of suite files, with
//! shards and results that can be resumed and merged (`suite_run`).

mod failure;
mod files;
pub mod merge;
mod meta;
mod output;
pub mod pipeline;
#[cfg(feature = "cache")]
pub mod precompute;
pub mod proof_file;
pub mod proofs;
mod result_file;
mod resume;
mod retry;
pub mod run_stats;
mod runner;
pub mod saved;
mod selection;
mod stream;
mod suite;
pub mod suite_run;
mod to_file;
mod totals;
mod worker;

pub use crate::record::{Answered, Numbered};
pub use failure::{Failure, Remedy};
pub use files::{Input, beside};
use files::{fingerprint, replace_file};
pub use meta::{Meta, Seal};
pub use output::{Output, Outputs, Replaces, form_by_ending};
pub use runner::Runner;
pub use selection::{CaseList, Selection, Shard};
pub use stream::{RunError, Solved, feed_from};
pub use suite::{Suite, SuiteFeed, SuiteGauge};
pub use suite_run::Start;
pub use to_file::FileError;
pub use totals::Totals;

#[cfg(test)]
mod tests;
