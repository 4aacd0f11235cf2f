//! The engines, one a folder. Each takes turns at a [`Job`], and they meet only in its [`Standing`].
//! None imports another, but for `rooms`, which sets two of them to work on parts of the board.

pub mod construct;
pub mod cores;
pub mod deduce;
pub mod frontier;
mod limbs;
pub mod quick;
pub mod ranks;
pub mod relax;
pub mod reroute;
pub mod rooms;
pub mod search;
pub mod separators;
mod standing;
mod stats;
pub mod walks;

pub use search::config::Config;
pub(crate) use search::config::Techniques;
pub use search::observer::{Node, Prune};
pub use search::technique::Technique;
pub use standing::{Goal, Standing};
pub use stats::{MemoStats, Stats};

use self::search::Searcher;
use crate::budget::{Meter, Stop};
use crate::grid::reduction::Reduction;
use crate::model::{Features, Problem};

/// An engine, as the scheduler knows it.
pub struct Entry {
    /// It is given no problem with any other feature.
    pub honors: Features,
    /// Sets it up for a job, if it applies to it.
    pub start: fn(&Job) -> Option<Box<dyn Engine>>,
}

/// The engines of `auto`, in the order of their turns.
pub const ENGINES: &[Entry] = &[
    construct::ENGINE,
    deduce::OF_ANY_LENGTH,
    deduce::ENGINE,
    frontier::ENGINE,
    separators::ENGINE,
    rooms::ENGINE,
    relax::ENGINE,
    reroute::ENGINE,
    cores::ENGINE,
    search::ENGINE,
];

/// An engine at work on one problem. It keeps its state between turns.
pub trait Engine {
    /// Works for about `job.nodes` nodes, and tells `job.standing` what it finds as it finds it, so
    /// that a limit loses nothing.
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop>;

    /// False if it only ever finds paths.
    fn can_refute(&self) -> bool {
        true
    }
}

#[derive(PartialEq, Eq)]
pub enum Turn {
    Paused,
    /// More turns would not help.
    Retired,
}

/// All that an engine has for one turn.
pub struct Job<'a> {
    pub problem: &'a Problem,
    /// Absent where the goal has no use for it, or memory was short.
    pub reduction: Option<&'a Reduction>,
    pub standing: &'a mut Standing,
    /// The turns that each engine has had.
    pub round: u32,
    /// The size of the turn. A node is about as much work as one state of a sweep.
    pub nodes: u64,
    /// No other engine waits for a turn.
    pub is_alone: bool,
    pub meter: &'a mut Meter,
    pub stats: &'a mut Stats,
    pub searcher: &'a mut Searcher,
}
