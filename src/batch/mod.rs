//! Runs whole suites: streaming input, threads, and results in input order.

mod answer;
mod failure;
mod files;
pub mod pipeline;
mod suite;
mod totals;
pub mod verify;

pub use answer::{Answer, Answered, Question};
pub use failure::Failure;
pub use files::{Input, create_output, guard_inputs};
pub use suite::{Numbered, SuiteFeed, SuiteGauge};
pub use totals::Totals;
