//! Text to numbered lines.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read};

use serde::de::IgnoredAny;

use super::decoded::{Decoded, line_text};
use super::{InputError, Line, header};

const CHUNK: usize = 64 << 10;
pub(super) const MAX_LINE: usize = 32 << 20;
/// Bytes kept past the data, so that `clean` can load a whole board at any data byte.
pub(super) const PADDING: usize = 72;

/// A stream of lines that reads only when told to, so that a caller can finish its work on what
/// has arrived before it waits for more.
pub(crate) struct Source<R> {
    input: Decoded<R>,
    pub(super) longest_line: usize,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Bytes from `start` known to hold no line end.
    scanned: usize,
    at_end: bool,
    lines: usize,
    /// Lines split off at a Unicode line separator.
    pending: VecDeque<Line>,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Source<R> {
        Source {
            input: Decoded::new(input),
            longest_line: MAX_LINE,
            buffer: vec![0; CHUNK + PADDING],
            start: 0,
            end: 0,
            scanned: 0,
            at_end: false,
            lines: 0,
            pending: VecDeque::new(),
        }
    }

    /// Allows lines of up to `bytes`, a whole number of MiB.
    pub fn with_longest_line(self, bytes: usize) -> Source<R> {
        Source { longest_line: bytes, ..self }
    }

    /// Whether the input has ended. Lines may still be buffered.
    pub fn at_end(&self) -> bool {
        self.at_end
    }

    /// The unread bytes followed by `PADDING` stale ones, when they start at a line.
    #[inline]
    pub(super) fn padded_bytes(&self) -> Option<&[u8]> {
        self.pending.is_empty().then(|| &self.buffer[self.start..self.end + PADDING])
    }

    #[inline]
    pub(super) fn skip(&mut self, bytes: usize, lines: usize) {
        self.start += bytes;
        self.lines += lines;
        self.scanned = self.scanned.saturating_sub(bytes);
    }

    /// The next line that is not blank or a code fence, waiting for it if need be.
    pub fn next_filled_line(&mut self) -> Result<Option<Line>, InputError> {
        loop {
            match self.buffered_line() {
                Some(line) if line.is_blank() || header::is_fence(line.text()) => {}
                None if !self.at_end => self.fill()?,
                line => return Ok(line),
            }
        }
    }

    /// The next line, if the whole of it has arrived.
    pub(super) fn buffered_line(&mut self) -> Option<Line> {
        if let Some(line) = self.pending.pop_front() {
            return Some(line);
        }
        let unread = &self.buffer[self.start..self.end];
        let len = match memchr::memchr(b'\n', &unread[self.scanned..]) {
            Some(found) => self.scanned + found,
            None if self.at_end && !unread.is_empty() => unread.len(),
            None => {
                self.scanned = unread.len();
                return None;
            }
        };
        let text = line_text(&unread[..len]);
        let text = text.trim_start_matches('\u{FEFF}');
        let separators = ['\u{85}', '\u{2028}', '\u{2029}'];
        // JSON allows these in a string, so a line that is one whole object stays one.
        let is_whole =
            text.is_ascii() || !text.contains(separators) || serde_json::from_str::<IgnoredAny>(text).is_ok();
        for text in text.splitn(if is_whole { 1 } else { usize::MAX }, separators) {
            self.lines += 1;
            self.pending.push_back(Line::new(self.lines, text));
        }
        self.skip((len + 1).min(unread.len()), 0);
        self.pending.pop_front()
    }

    /// Waits for more input.
    pub(super) fn fill(&mut self) -> Result<(), InputError> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        // One byte past the limit is enough to know that a line is too long.
        let room = CHUNK.min((self.longest_line + 1).saturating_sub(self.end));
        if room == 0 {
            return Err(
                self.error(format!("this line is longer than the limit of {} MiB", self.longest_line >> 20))
            );
        }
        self.buffer.resize(self.buffer.len().max(self.end + room + PADDING), 0);
        match self.input.read(&mut self.buffer[self.end..self.end + room]) {
            Ok(read) => (self.end, self.at_end) = (self.end + read, read == 0),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return Err(InputError::new(error.to_string(), 1, 1, ""));
            }
            Err(error) => return Err(self.error(format!("cannot read: {error}"))),
        }
        Ok(())
    }

    fn error(&self, message: String) -> InputError {
        let head = &self.buffer[self.start..self.end.min(self.start + 60)];
        InputError::new(message, self.lines + 1, 1, &String::from_utf8_lossy(head))
    }
}
