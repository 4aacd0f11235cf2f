//! Reads a proof one line at a time, and no line past a limit.

use std::io::{BufRead, Read};

use super::{Flaw, ProofError, require};
use crate::budget::Meter;
use crate::model::Board;
use crate::model::evidence::{PROOF_MARK, PROOF_VERSION};

/// Bytes in a line, besides those for each cell of the board.
const LEAST_LIMIT: usize = 1 << 16;
const BYTES_PER_CELL: usize = 2048;
/// A line and its numbers take a small multiple of its length, so it gets this part of the memory.
const MEMORY_PARTS: usize = 32;

pub struct Lines<R> {
    input: R,
    /// Of the last line read.
    pub number: u64,
    limit: usize,
    line: Vec<u8>,
    numbers: Vec<i64>,
    is_put_back: bool,
    is_within_line: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        let (line, numbers) = Default::default();
        Lines {
            input,
            number: 0,
            limit: LEAST_LIMIT,
            line,
            numbers,
            is_put_back: false,
            is_within_line: false,
        }
    }

    /// Sets the limit to what a proof about `board` can need.
    pub fn fit(&mut self, board: &Board, meter: &Meter) {
        self.limit = LEAST_LIMIT + (BYTES_PER_CELL * board.cells()).min(meter.limits.memory / MEMORY_PARTS);
    }

    /// What the next line says after the mark and the version, or `None` at the end.
    pub fn header(&mut self) -> Result<Option<String>, ProofError> {
        let about = self.text().and_then(|text| {
            let Some(mut words) = text.map(str::split_ascii_whitespace) else { return Ok(None) };
            require(words.next() == Some(PROOF_MARK), "a proof begins with `exactpath-proof`")?;
            require(words.next() == Some(PROOF_VERSION), "this release reads only version 1 of the format")?;
            Ok(Some(words.take(4).collect::<Vec<_>>().join(" ")))
        });
        about.map_err(|flaw| flaw.at(self.number))
    }

    /// The moves of the next line, if it is a path.
    pub fn moves(&mut self) -> Result<Option<String>, ProofError> {
        let moves = self.text().map(|text| Some(text?.trim().strip_prefix("path ")?.trim().to_owned()));
        self.is_put_back = matches!(moves, Ok(None));
        moves.map_err(|flaw| flaw.at(self.number))
    }

    /// The next line, or `None` at the end.
    fn text(&mut self) -> Result<Option<&str>, Flaw> {
        while !std::mem::take(&mut self.is_put_back) {
            if std::mem::take(&mut self.is_within_line) {
                self.input.skip_until(b'\n').map_err(Flaw::Io)?;
            }
            self.line.clear();
            let read = (&mut self.input).take(self.limit as u64).read_until(b'\n', &mut self.line);
            self.number += u64::from(read.map_err(Flaw::Io)? > 0);
            self.is_within_line = self.line.len() == self.limit && !self.line.ends_with(b"\n");
            require(!self.is_within_line, "the line is too long for this board and memory limit")?;
            self.is_put_back = self.line.is_empty() || !self.line.trim_ascii().is_empty();
        }
        let text = str::from_utf8(&self.line).map_err(|_| Flaw::Invalid("the line is not UTF-8 text"))?;
        Ok((!text.is_empty()).then(|| text.trim_start_matches('\u{feff}')))
    }

    /// Makes the last line the next one.
    pub fn put_back(&mut self) {
        self.is_put_back = true;
    }

    /// Reads the next line if it is `word`.
    pub(super) fn skips(&mut self, word: &str, meter: &mut Meter) -> Result<bool, Flaw> {
        self.is_put_back = self.step(meter)?.0 != word;
        Ok(!self.is_put_back)
    }

    /// The next line as a word and its numbers.
    pub(super) fn step(&mut self, meter: &mut Meter) -> Result<(&str, &mut [i64]), Flaw> {
        if self.text()?.is_none_or(|text| text.starts_with(PROOF_MARK)) {
            self.put_back();
            return Err(Flaw::Invalid("the proof is cut short"));
        }
        meter.tick(1 + self.line.len() / 8)?;
        let mut words = str::from_utf8(&self.line).unwrap_or_default().split_ascii_whitespace();
        let word = words.next().unwrap_or_default();
        self.numbers.clear();
        for number in words {
            let number: i32 =
                number.parse().map_err(|_| Flaw::Invalid("expected whole numbers of 32 bits"))?;
            self.numbers.push(number.into());
        }
        Ok((word, &mut self.numbers))
    }
}
