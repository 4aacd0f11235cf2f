//! The engines. None imports another: `solver` puts them together.

pub mod construct;
pub mod frontier;
pub mod quick;
pub mod relax;
pub mod search;
mod stats;

pub(crate) use search::config::Techniques;
pub use search::config::{Config, Technique};
pub use stats::{MemoStats, Stats};
