//! Runs whole suites: streaming input, threads, results in input order, and shards.

mod failure;
mod files;
pub mod merge;
mod meta;
pub mod pipeline;
pub mod resume;
pub mod run_stats;
pub mod saved;
mod shard;
mod suite;
mod totals;
pub mod verify;

pub use crate::record::{Answered, Numbered};
pub use failure::Failure;
pub use files::{
    Input, beside, create_output, fingerprint, guard_inputs, is_plain_output, is_stdout, replace_file,
};
pub use meta::{Meta, Seal};
pub use shard::Shard;
pub use suite::{SuiteFeed, SuiteGauge};
pub use totals::Totals;
