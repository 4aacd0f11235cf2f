//! One line of input, with what editors, blogs and input methods did to it undone.

use std::borrow::Cow;
use std::sync::Arc;

use super::{InputError, Remark};

/// The plain form of `symbol`, and how many times it stands there.
fn plain(symbol: char) -> (char, usize) {
    match symbol {
        '…' | '⋯' => ('.', 3),
        '‥' => ('.', 2),
        '。' | '｡' | '․' | '﹒' => ('.', 1),
        '∗' | '﹡' => ('*', 1),
        '﹟' => ('#', 1),
        '！'..='～' => (char::from((symbol as u32 - 0xFEE0) as u8), 1),
        // Invisible: end-of-file mark, soft hyphen, zero-width and direction marks, byte-order mark.
        '\u{1A}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' | '\u{FEFF}' => {
            (' ', 0)
        }
        _ if symbol.is_whitespace() => (' ', 1),
        _ => (symbol, 1),
    }
}

/// `text` with every character in its plain form, and every kind of space as a space.
pub(super) fn tidy(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte)) {
        return Cow::Borrowed(text);
    }
    text.chars().map(plain).flat_map(|(symbol, times)| std::iter::repeat_n(symbol, times)).collect()
}

/// A line and its number. It is cheap to clone, so a parser can keep one to point at later.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub number: usize,
    raw: Arc<str>,
    tidied: Arc<str>,
}

impl Line {
    pub fn new(number: usize, text: &str) -> Line {
        let raw: Arc<str> = text.into();
        let tidied = match tidy(text) {
            Cow::Borrowed(_) => raw.clone(),
            Cow::Owned(tidied) => tidied.into(),
        };
        Line { number, raw, tidied }
    }

    /// The line as it was written.
    pub fn raw(&self) -> &str {
        &self.raw
    }

    /// The line in plain form. Offsets refer to this.
    pub fn text(&self) -> &str {
        &self.tidied
    }

    pub fn is_blank(&self) -> bool {
        self.tidied.trim_start().is_empty()
    }

    /// The offset of the first character that is not a space.
    pub fn indent(&self) -> usize {
        self.tidied.len() - self.tidied.trim_start().len()
    }

    /// The words from `offset` on, each with its offset.
    pub fn words(&self, offset: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
        let with_offsets = self.tidied[offset..].split(' ').scan(offset, |next, word| {
            let at = std::mem::replace(next, *next + word.len() + 1);
            Some((at, word))
        });
        with_offsets.filter(|(_, word)| !word.is_empty())
    }

    /// An error at `offset` in the plain form.
    pub fn error(&self, offset: usize, message: impl Into<Remark>) -> InputError {
        let mut end = 0;
        let before = self.raw.chars().map(plain).take_while(|&(symbol, times)| {
            end += symbol.len_utf8() * times;
            end <= offset
        });
        InputError::new(message, self.number, before.count() + 1, &self.raw)
    }

    /// An error at `offset` in the line as it was written.
    pub fn raw_error(&self, offset: usize, message: impl Into<Remark>) -> InputError {
        let column = self.raw.char_indices().take_while(|&(at, _)| at < offset).count() + 1;
        InputError::new(message, self.number, column, &self.raw)
    }
}
