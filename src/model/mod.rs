//! Plain data that guards its own invariants: boards, rules, paths, outcomes and budgets.

mod board;
mod config;
mod error;
pub(crate) mod hash;
mod limits;
mod memory;
mod meter;
mod outcome;
mod path;
mod rule;
mod stats;
mod symbols;

pub use board::{Board, Cell};
pub use config::{Config, Technique};
pub use error::Error;
pub use limits::Limits;
pub use outcome::{Count, Lengths, Longest, Outcome, Reason, Verdict};
pub use path::{Direction, Path};
pub use rule::Rule;
pub use stats::{MemoStats, Stats};

pub(crate) use config::Techniques;
pub(crate) use memory::{Lease, MemoryPool};
#[cfg(feature = "cli")]
pub(crate) use meter::{Activity, Watch};
pub(crate) use meter::{Meter, Stop};
pub(crate) use symbols::{Role, Symbols};
