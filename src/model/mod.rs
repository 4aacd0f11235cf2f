//! Plain data that guards its own invariants: boards, rules, paths and outcomes.

mod board;
mod board_text;
mod clues;
mod count;
mod error;
pub(crate) mod evidence;
mod features;
pub(crate) mod hash;
mod ladder;
mod outcome;
mod path;
mod problem;
mod rule;
mod symbols;
mod transform;

pub use board::{Board, Cell};
pub use clues::{Clues, Side};
pub use count::{Count, Estimate};
pub use error::Error;
pub use outcome::{Lengths, Longest, Outcome, Reason, Verdict};
pub use path::{Direction, Path};
pub use rule::Rule;

pub(crate) use count::ByLength;
pub(crate) use features::Features;
pub(crate) use ladder::Ladder;
pub(crate) use problem::Problem;
pub(crate) use rule::{Extent, RuleParts};
pub(crate) use symbols::{Role, Symbols};
pub(crate) use transform::{Transform, canonical};
