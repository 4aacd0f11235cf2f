//! Runs whole suites: streaming input, threads, results in input order, and shards.

mod answer;
mod failure;
mod files;
pub mod merge;
mod meta;
pub mod pipeline;
pub mod resume;
pub mod run_stats;
mod shard;
mod suite;
mod totals;
pub mod verify;

pub use answer::Answered;
pub use failure::Failure;
pub use files::{
    Input, beside, create_output, fingerprint, guard_inputs, is_plain_output, is_stdout, replace_file,
};
pub use meta::{Meta, Seal};
pub use shard::Shard;
pub use suite::{Numbered, SuiteFeed, SuiteGauge};
pub use totals::Totals;
