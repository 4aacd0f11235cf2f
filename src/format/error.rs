//! Errors that point at a place in the input.

use std::fmt;

use super::Remark;

/// Characters of a long line that are kept on each side of the fault.
const CONTEXT: usize = 60;

/// Input that cannot be read, or could mean two things.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    remark: Remark,
    message: String,
    line: usize,
    column: usize,
    text: String,
    /// Characters cut from the front of `text`.
    skipped: usize,
}

impl InputError {
    pub(crate) fn new(remark: impl Into<Remark>, line: usize, column: usize, text: &str) -> InputError {
        let remark = remark.into();
        let skipped = column.saturating_sub(2 * CONTEXT).min(column.saturating_sub(CONTEXT));
        let text = text.chars().skip(skipped).take(3 * CONTEXT).collect();
        InputError(Box::new(Details { message: remark.to_string(), remark, line, column, text, skipped }))
    }

    /// What was found, and what was expected.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The message with its remedies as data.
    pub fn remark(&self) -> &Remark {
        &self.0.remark
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The character in the line, from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The line itself, or the part of a long line round the fault, and the index of the
    /// character at fault in it.
    pub fn excerpt(&self) -> (&str, usize) {
        (&self.0.text, self.0.column - 1 - self.0.skipped)
    }

    pub(crate) fn with_hint(self, hint: &str) -> InputError {
        self.reworded(|remark| remark.with_hint(hint))
    }

    pub(super) fn reworded(mut self, change: impl FnOnce(Remark) -> Remark) -> InputError {
        self.0.remark = change(self.0.remark);
        self.0.message = self.0.remark.to_string();
        self
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line(), self.column(), self.message())
    }
}

impl std::error::Error for InputError {}
