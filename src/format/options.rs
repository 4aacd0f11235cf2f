//! What a reader is told beside its input.

use std::path::PathBuf;

use super::Alphabet;
use super::Format;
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
    /// Whether paths may step on the start once more.
    pub revisit_start: bool,
    /// The start of every board. A marked start becomes an open cell.
    pub start: Option<Cell>,
    /// The target of every board. A marked target becomes an open cell.
    pub target: Option<Cell>,
    /// Symbols in place of the format's own.
    pub symbols: Option<Alphabet>,
    /// Where to look for the maps that a Moving AI scenario names. With none, no file is opened.
    pub folder: Option<PathBuf>,
    /// Asks for one notice that a case's own length will go unused.
    pub(crate) ignores_length: bool,
    /// Refuses a case with neither a length nor a pattern.
    pub(crate) needs_question: bool,
}

impl ReadOptions {
    /// The rule of a case whose input gives this pattern and length. `None` if it must ask
    /// something and does not.
    #[inline]
    pub(super) fn rule(&self, pattern: Option<Rule>, length: Option<u64>) -> Option<Rule> {
        let (pattern, length) = (self.pattern.clone().or(pattern), self.length.or(length));
        if self.needs_question && pattern.is_none() && length.is_none() {
            return None;
        }
        Some(pattern.unwrap_or_default().with_length(length).with_revisit_start(self.revisit_start))
    }
}
