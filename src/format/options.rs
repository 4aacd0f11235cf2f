//! What a reader is told beside its input.

use std::path::PathBuf;

use super::{Alphabet, End, Format, Numbers, Unit};
use crate::model::{Clues, Rule};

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
    /// Whether the lengths in the input are dropped, so that a path may have any.
    pub any_length: bool,
    /// What `length`, and the lengths in the input, count.
    pub unit: Unit,
    /// Whether every case asks for a loop. One with a pattern, or with `revisit_start`, is an error.
    pub looping: bool,
    /// Whether paths may step on the start once more.
    pub revisit_start: bool,
    /// The start of every board. A marked start becomes an open cell.
    pub start_at: Option<End>,
    /// The target of every board. A marked target becomes an open cell.
    pub target_at: Option<End>,
    /// Symbols in place of the format's own.
    pub symbols: Option<Alphabet>,
    /// What the numbers on a board mean. Without it they are symbols.
    pub numbers: Option<Numbers>,
    /// Clues for every case, after its own.
    pub clues: Clues,
    /// Where to look for the maps that a Moving AI scenario names. With none, no file is opened.
    pub folder: Option<PathBuf>,
    /// The unknown JSON keys that have had their notice.
    pub(crate) noted_keys: Vec<String>,
    /// Refuses a case with no length, pattern, loop or clue.
    pub(crate) needs_question: bool,
}

impl ReadOptions {
    /// The start and the target that it gives.
    pub(super) fn ends(&self) -> [Option<End>; 2] {
        [self.start_at, self.target_at]
    }

    /// Whether it leaves the cells and the ends of each board as a judge's format gives them.
    pub(super) fn keeps_boards(&self) -> bool {
        let has_clues = self.numbers.is_some() || self.clues != *Clues::NONE;
        self.symbols.is_none() && self.ends() == [None; 2] && !self.looping && !has_clues
    }

    /// Whether it overrides the length of every case.
    pub(super) fn gives_length(&self) -> bool {
        self.length.is_some() || self.all_cells || self.any_length
    }
}
