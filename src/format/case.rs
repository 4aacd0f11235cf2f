//! A case as read from a suite.

use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

use super::{Tags, Unit};
use crate::model::{Board, Cell, Clues, Extent, Rule, RuleParts, Side, Symbols, Verdict};

/// The forms that a suite can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// HDU 1010: `rows cols T`, then rows of `S`, `D`, `X` and `.`.
    Length,
    /// SCAU 17973: `rows cols`, then rows of `s`, `t`, `#` and `*`.
    Stride,
    /// Boards with blank lines between them.
    Grid,
    /// JSON objects, one a line or in an array.
    Jsonl,
    /// A Moving AI `.map` file, or a `.scen` file of cases on such maps.
    Map,
}

impl Format {
    pub(crate) fn symbols(self) -> Symbols {
        match self {
            Format::Length => Symbols::LENGTH,
            Format::Stride => Symbols::STRIDE,
            Format::Grid | Format::Jsonl => Symbols::GRID,
            Format::Map => Symbols::MAP,
        }
    }

    /// A verdict in the words of this format's judge.
    #[inline]
    pub(crate) const fn word(self, verdict: Verdict) -> &'static str {
        let words =
            if matches!(self, Format::Stride) { ["Yes", "No", "UNKNOWN"] } else { ["YES", "NO", "UNKNOWN"] };
        words[verdict as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        ["length", "stride", "grid", "jsonl", "map"][self as usize]
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A board and its rule, as read from a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case {
    /// The board.
    pub board: Board,
    /// The rule, with the reader's overrides applied.
    pub rule: Rule,
    /// The name given in a `jsonl` suite.
    pub name: Option<String>,
    /// The tags given in a `jsonl` suite.
    pub tags: Tags,
    /// The format that it was read in.
    pub format: Format,
    /// What its lengths count in text: in its suite, and in its answers.
    pub unit: Unit,
}

impl From<(Board, Rule)> for Case {
    /// A case with no name, in [`Format::Jsonl`], which can hold any rule.
    fn from((board, rule): (Board, Rule)) -> Case {
        Case::new(board, rule, Format::Jsonl)
    }
}

impl Case {
    #[inline]
    pub(crate) fn new(board: Board, rule: Rule, format: Format) -> Case {
        Case { board, rule, name: None, tags: Tags::default(), format, unit: Unit::Steps }
    }

    /// A length of so many steps, in this case's [`unit`](Case::unit).
    pub fn written_length(&self, steps: u64) -> u64 {
        steps.saturating_add(self.unit.surplus(self.rule.is_loop()))
    }

    /// The steps of a length in this case's unit.
    pub(crate) fn steps(&self, written: u64) -> u64 {
        self.unit.steps(written, self.rule.is_loop())
    }

    /// A fingerprint of the board and rule, the same on every machine and in every release.
    pub fn id(&self) -> u64 {
        let Case { board, rule, .. } = self;
        let RuleParts { strides, extent, revisit_start, is_loop, clues } = rule.parts();
        let length = extent.length();
        let flags = [revisit_start, length.is_some(), extent == Extent::AllCells, is_loop];
        let head = [
            board.rows() as u64,
            board.cols() as u64,
            board.start_index() as u64,
            board.target_index() as u64,
            (0..).zip(flags).map(|(bit, is_set)| u64::from(is_set) << bit).sum(),
            length.unwrap_or(0),
        ];
        let strides = strides.iter().map(|&stride| u64::from(stride));
        let mut bytes = Vec::with_capacity(8 * (head.len() + board.words().len() + strides.len()));
        for word in head.into_iter().chain(board.words().iter().copied()).chain(strides) {
            bytes.extend(word.to_le_bytes());
        }
        if rule.has_clues() {
            let Clues { fences, one_way, via, in_order, at } = clues;
            let place = |cell: Cell| (cell.row as u64) << 32 | cell.col as u64;
            let side = |side: &Side| place(side.cell()) << 2 | side.direction() as u64;
            // No stride is 0, and each list says how long it is.
            let head =
                [0, fences.len(), one_way.len(), via.len(), usize::from(*in_order)].map(|size| size as u64);
            let words = head
                .into_iter()
                .chain(fences.iter().chain(one_way).map(side))
                .chain(via.iter().map(|&cell| place(cell)));
            bytes.extend(
                words
                    .chain(at.iter().flat_map(|&(step, cell)| [step, place(cell)]))
                    .flat_map(u64::to_le_bytes),
            );
        }
        // In hexadecimal it then begins with a letter, so no spreadsheet takes it for a number.
        xxh3_64(&bytes) | 0xC << 60
    }
}
