//! What a reader is told beside its input.

use std::path::PathBuf;

use super::{Alphabet, End, Format};
use crate::model::{Cell, Rule};

/// Settings that override what a suite says. The default overrides nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format, in place of the one detected.
    pub format: Option<Format>,
    /// A rule whose stride pattern replaces that of every case.
    pub pattern: Option<Rule>,
    /// The exact length of every case.
    pub length: Option<u64>,
    /// Whether every path uses all the open cells, in place of any length.
    pub all_cells: bool,
    /// Whether every case asks for a loop. One with a pattern, or with `revisit_start`, is an error.
    pub looping: bool,
    /// Whether paths may step on the start once more.
    pub revisit_start: bool,
    /// The start of every board. A marked start becomes an open cell.
    pub start: Option<Cell>,
    /// The target of every board. A marked target becomes an open cell.
    pub target: Option<Cell>,
    /// In place of `start`: one that may be free, or counted from the far side.
    pub start_at: Option<End>,
    /// In place of `target`: one that may be free, or counted from the far side.
    pub target_at: Option<End>,
    /// Symbols in place of the format's own.
    pub symbols: Option<Alphabet>,
    /// Where to look for the maps that a Moving AI scenario names. With none, no file is opened.
    pub folder: Option<PathBuf>,
    /// Asks for one notice that a case's own length will go unused.
    pub(crate) ignores_length: bool,
    /// Refuses a case with no length, pattern or loop.
    pub(crate) needs_question: bool,
}

impl ReadOptions {
    /// The start and the target that it gives.
    pub(super) fn ends(&self) -> [Option<End>; 2] {
        [self.start_at.or(self.start.map(End::from)), self.target_at.or(self.target.map(End::from))]
    }
}
