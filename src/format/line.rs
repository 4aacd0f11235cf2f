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
        '−' => ('-', 1),
        '“' | '”' => ('"', 1),
        '‘' | '’' => ('\'', 1),
        '\t' => ('\t', 1),
        '！'..='～' => (char::from((symbol as u32 - 0xFEE0) as u8), 1),
        // Invisible: end-of-file mark, soft hyphen, zero-width and direction marks, byte-order mark.
        '\u{1A}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' | '\u{FEFF}' => {
            (' ', 0)
        }
        // These only choose how an emoji is drawn.
        '\u{FE0E}' | '\u{FE0F}' => (' ', 0),
        _ if symbol.is_whitespace() => (' ', 1),
        _ => (symbol, 1),
    }
}

/// `text` with every character in its plain form, and every kind of space but a tab as a space.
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
    /// `None` while that is `raw`.
    punctuated: Option<Arc<str>>,
    /// `None` while that is `punctuated`. The two have the same offsets.
    spaced: Option<Arc<str>>,
}

/// An offset in a line, kept for an error that may come later.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub line: Line,
    pub offset: usize,
}

impl Place {
    pub fn error(&self, message: impl Into<Remark>) -> InputError {
        self.line.error(self.offset, message)
    }
}

impl Line {
    pub fn new(number: usize, text: &str) -> Line {
        let line = Line { number, raw: text.into(), punctuated: None, spaced: None };
        match tidy(text) {
            Cow::Borrowed(_) => line,
            Cow::Owned(tidied) => line.with_text(&tidied),
        }
    }

    /// The same line, under another plain form with the same offsets.
    pub(super) fn with_text(&self, text: &str) -> Line {
        let punctuated = (text != self.raw()).then(|| text.into());
        Line { punctuated, spaced: None, ..self.clone() }.with_spaces_for(|_| false)
    }

    /// The same line, with nothing undone.
    pub(super) fn as_written(&self) -> Line {
        self.with_text(self.raw())
    }

    /// The same line, where tabs and the ASCII marks that `is_mark` accepts read as spaces.
    pub(super) fn with_spaces_for(self, is_mark: impl Fn(char) -> bool) -> Line {
        let is_space = |symbol: char| symbol == '\t' || is_mark(symbol);
        let spaced =
            self.punctuated().contains(is_space).then(|| self.punctuated().replace(is_space, " ").into());
        Line { spaced, ..self }
    }

    /// The line as it was written.
    pub fn raw(&self) -> &str {
        &self.raw
    }

    /// The line in plain form, with the tabs and marks that stand between its words.
    pub(super) fn punctuated(&self) -> &str {
        self.punctuated.as_ref().unwrap_or(&self.raw)
    }

    /// The line in plain form, with only spaces between its words. Offsets refer to this.
    pub fn text(&self) -> &str {
        self.spaced.as_deref().unwrap_or(self.punctuated())
    }

    pub fn is_blank(&self) -> bool {
        self.text().trim_start().is_empty()
    }

    /// The offset of the first character that is not a space.
    pub fn indent(&self) -> usize {
        self.text().len() - self.text().trim_start().len()
    }

    /// The words from `offset` on, each with its offset.
    pub fn words(&self, offset: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
        let with_offsets = self.text()[offset..].split(' ').scan(offset, |next, word| {
            let at = std::mem::replace(next, *next + word.len() + 1);
            Some((at, word))
        });
        with_offsets.filter(|(_, word)| !word.is_empty())
    }

    pub(super) fn place(&self, offset: usize) -> Place {
        Place { line: self.clone(), offset }
    }

    /// An error at `offset` in the plain form.
    pub fn error(&self, offset: usize, message: impl Into<Remark>) -> InputError {
        let mut end = 0;
        let before = self.raw.chars().take_while(|&written| {
            let (symbol, times) = if self.punctuated.is_some() { plain(written) } else { (written, 1) };
            end += symbol.len_utf8() * times;
            end <= offset
        });
        InputError::new(message, self.number, before.count() + 1, &self.raw)
    }
}
