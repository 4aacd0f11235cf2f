//! What a contestant's program printed: any bytes at all, of which one word is held at a time.

use std::io::{self, BufRead};

use super::grammar::{Word, Words};
use super::{Claim, Grammar, clipped};
use crate::format::Case;
use crate::model::Board;

/// Longer than any path or count on the largest board.
const LONGEST_WORD: usize = Board::MAX_SIDE * Board::MAX_SIDE + 64;

pub enum Misprint {
    Unexpected { expected: String, found: String },
    Io(io::Error),
}

pub struct PrintedClaims<R> {
    input: R,
    /// The word in hand, with `?` for each byte that is not printable ASCII.
    word: String,
    begins_line: bool,
    has_begun: bool,
}

impl<R: BufRead> PrintedClaims<R> {
    pub fn new(input: R) -> PrintedClaims<R> {
        PrintedClaims { input, word: String::new(), begins_line: true, has_begun: false }
    }

    /// The answer to `case`, after the words of `label`.
    pub fn next(&mut self, grammar: Grammar, case: &Case, label: Option<&str>) -> Result<Claim, Misprint> {
        let mut own = Vec::new();
        for part in label.unwrap_or_default().split_whitespace() {
            if !self.peek()?.is_some_and(|word| word.text.eq_ignore_ascii_case(part)) {
                return Err(self.unexpected(&format!("`{part}`")));
            }
            own.push(self.word.clone());
            self.pass();
        }
        Ok(Claim { label: label.map(|_| own.join(" ")), ..grammar.read(self, Some(case))? })
    }

    pub fn end(&mut self) -> Result<(), Misprint> {
        if self.peek()?.is_some() { Err(self.unexpected("the end of the output")) } else { Ok(()) }
    }

    fn read_word(&mut self) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_begun, true)
            && self.input.fill_buf()?.starts_with("\u{FEFF}".as_bytes())
        {
            self.input.consume(3);
        }
        while self.word.len() < LONGEST_WORD
            && let Some(&byte) = self.input.fill_buf()?.first()
        {
            if !byte.is_ascii_whitespace() {
                self.word.push(if byte.is_ascii_graphic() { byte.into() } else { '?' });
            } else if self.word.is_empty() {
                self.begins_line |= matches!(byte, b'\n' | b'\r');
            } else {
                return Ok(());
            }
            self.input.consume(1);
        }
        Ok(())
    }
}

impl<R: BufRead> Words for PrintedClaims<R> {
    type Error = Misprint;

    fn peek(&mut self) -> Result<Option<Word<'_>>, Misprint> {
        if self.word.is_empty() {
            self.read_word().map_err(Misprint::Io)?;
        }
        if self.word.len() == LONGEST_WORD {
            return Err(self.unexpected("a shorter word"));
        }
        Ok((!self.word.is_empty()).then_some(Word { text: &self.word, begins_line: self.begins_line }))
    }

    fn pass(&mut self) {
        self.word.clear();
        self.begins_line = false;
    }

    fn unexpected(&self, expected: &str) -> Misprint {
        let found = if self.word.is_empty() { "nothing".into() } else { clipped(&self.word, 40) };
        Misprint::Unexpected { expected: expected.into(), found }
    }
}
