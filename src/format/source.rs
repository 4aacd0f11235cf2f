//! Bytes to lines: buffering, text encodings and line ends.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Read};

use encoding_rs::{Decoder, GBK, UTF_16BE, UTF_16LE, WINDOWS_1252};
use serde::de::IgnoredAny;

use super::line::{Line, tidy};
use super::{InputError, header};

const CHUNK: usize = 64 << 10;
pub(super) const MAX_LINE: usize = 32 << 20;
/// Enough for a file's signature.
const HEAD: usize = 12;
/// Bytes kept past the data, so that `clean` can load a whole board at any data byte.
pub(super) const PADDING: usize = 72;

/// A stream of lines that reads only when told to, so that a caller can finish its work on what
/// has arrived before it waits for more.
pub(crate) struct Source<R> {
    input: R,
    longest_line: usize,
    /// The first bytes of the input, as they came.
    head: Vec<u8>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Bytes from `start` known to hold no line end.
    scanned: usize,
    sniffed: bool,
    utf16: Option<Decoder>,
    at_end: bool,
    /// The last line ended in CR, so an LF that comes next belongs to it.
    after_cr: bool,
    lines: usize,
    /// Lines split off at a Unicode line separator.
    pending: VecDeque<Line>,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Source<R> {
        Source {
            input,
            longest_line: MAX_LINE,
            head: Vec::new(),
            buffer: vec![0; CHUNK + PADDING],
            start: 0,
            end: 0,
            scanned: 0,
            sniffed: false,
            utf16: None,
            at_end: false,
            after_cr: false,
            lines: 0,
            pending: VecDeque::new(),
        }
    }

    /// Allows lines of up to `bytes`, a whole number of MiB.
    pub fn with_longest_line(self, bytes: usize) -> Source<R> {
        Source { longest_line: bytes, ..self }
    }

    pub(super) fn head(&self) -> &[u8] {
        &self.head
    }

    /// Whether the input has ended. Lines may still be buffered.
    pub fn at_end(&self) -> bool {
        self.at_end
    }

    /// The unread bytes followed by `PADDING` stale ones, when they start at a line.
    #[inline]
    pub(super) fn padded_bytes(&self) -> Option<&[u8]> {
        (self.pending.is_empty() && !self.after_cr).then(|| &self.buffer[self.start..self.end + PADDING])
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
        if !self.sniffed {
            return None;
        }
        self.skip_line_feed();
        let unread = &self.buffer[self.start..self.end];
        let len = match memchr::memchr2(b'\n', b'\r', &unread[self.scanned..]) {
            Some(found) => self.scanned + found,
            None if self.at_end && !unread.is_empty() => unread.len(),
            None => {
                self.scanned = unread.len();
                return None;
            }
        };
        let text = decode(&unread[..len]);
        let text = text.trim_start_matches('\u{FEFF}');
        let separators = ['\u{85}', '\u{2028}', '\u{2029}'];
        // JSON allows these in a string, so a line that is one whole object stays one.
        if text.is_ascii() || !text.contains(separators) || serde_json::from_str::<IgnoredAny>(text).is_ok() {
            self.lines += 1;
            self.pending.push_back(Line::new(self.lines, text));
        } else {
            for text in text.split(separators) {
                self.lines += 1;
                self.pending.push_back(Line::new(self.lines, text));
            }
        }
        self.after_cr = unread.get(len) == Some(&b'\r');
        self.skip((len + 1).min(unread.len()), 0);
        self.skip_line_feed();
        self.pending.pop_front()
    }

    fn skip_line_feed(&mut self) {
        if self.after_cr && self.start < self.end {
            self.after_cr = false;
            self.start += usize::from(self.buffer[self.start] == b'\n');
        }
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
        self.make_room(room);
        let mut fresh = self.end;
        let read = loop {
            match self.input.read(&mut self.buffer[self.end..self.end + room]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result.map_err(|error| self.error(format!("cannot read: {error}")))?,
            }
        };
        self.head.extend(self.buffer[self.end..self.end + read].iter().take(HEAD - self.head.len()));
        self.end += read;
        self.at_end = read == 0;
        if !self.sniffed && (self.end >= 4 || self.at_end) {
            self.sniff()?;
            fresh = 0;
        }
        self.transcode(fresh);
        Ok(())
    }

    fn make_room(&mut self, bytes: usize) {
        if self.buffer.len() < self.end + bytes + PADDING {
            self.buffer.resize(self.end + bytes + PADDING, 0);
        }
    }

    fn sniff(&mut self) -> Result<(), InputError> {
        self.sniffed = true;
        let refuse = |message: &str| Err(InputError::new(message, 1, 1, ""));
        let encoding = match self.buffer[..self.end] {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                return refuse("this is UTF-32: save it as UTF-8");
            }
            [0x1F, 0x8B, ..]
            | [b'P', b'K', 3, 4, ..]
            | [0x28, 0xB5, 0x2F, 0xFD, ..]
            | [0xFD, b'7', b'z', b'X', ..] => {
                return refuse(
                    "this is a compressed file, not text: unpack it first, or save a workbook as CSV",
                );
            }
            [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => UTF_16LE,
            [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => UTF_16BE,
            _ => return Ok(()),
        };
        self.utf16 = Some(encoding.new_decoder_with_bom_removal());
        Ok(())
    }

    /// Rewrites the bytes from `fresh` on as UTF-8, if the input is UTF-16.
    fn transcode(&mut self, fresh: usize) {
        let Some(decoder) = &mut self.utf16 else { return };
        let mut text = String::with_capacity(3 * (self.end - fresh) + 16);
        // The room is enough for all of it, and bad code units become U+FFFD, an unknown symbol.
        let _ = decoder.decode_to_string(&self.buffer[fresh..self.end], &mut text, self.at_end);
        self.end = fresh;
        self.make_room(text.len());
        self.end += text.len();
        self.buffer[fresh..self.end].copy_from_slice(text.as_bytes());
    }

    fn error(&self, message: String) -> InputError {
        let head = &self.buffer[self.start..self.end.min(self.start + 60)];
        InputError::new(message, self.lines + 1, 1, &String::from_utf8_lossy(head))
    }
}

/// A line that is not UTF-8 comes from a legacy code page: Chinese, like both judges, or Western.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let western = WINDOWS_1252.decode_without_bom_handling(bytes).0;
    if tidy(&western).is_ascii() {
        return western;
    }
    GBK.decode_without_bom_handling_and_without_replacement(bytes).unwrap_or(western)
}
