//! Bytes to text, for everything that is read: suites, answers, results and proofs.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};

use encoding_rs::{GBK, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::foreign;
use super::line::tidy;

/// Enough for a file's signature.
const HEAD: usize = 12;

/// An input as UTF-8 with `\n` for every line end. It hands on what has arrived, and waits for no more.
pub(crate) struct Decoded<R> {
    input: DecodeReaderBytes<R, Vec<u8>>,
    head: Vec<u8>,
    previous: u8,
    previous_symbol: u8,
}

impl<R: Read> Decoded<R> {
    pub fn new(input: R) -> Decoded<R> {
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Decoded { input, head: Vec::new(), previous: b'\n', previous_symbol: b'\n' }
    }

    /// Rewrites the line ends of `bytes` in place, and returns how many bytes are left.
    fn with_line_feeds(&mut self, bytes: &mut [u8]) -> usize {
        if self.previous_symbol != b'\r' && memchr::memchr2(b'\r', 0, bytes).is_none() {
            self.previous = b'\n';
            return bytes.len();
        }
        let mut kept = 0;
        for index in 0..bytes.len() {
            let byte = bytes[index];
            // A lone NUL is half of a character of UTF-16 that has no mark. A run of them is damage.
            let is_half = (std::mem::replace(&mut self.previous, byte) != 0) & (byte == 0);
            if !is_half && (std::mem::replace(&mut self.previous_symbol, byte), byte) != (b'\r', b'\n') {
                bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
        }
        kept
    }
}

impl<R: Read> Read for Decoded<R> {
    /// Fails with `InvalidData`, and says what the input is, if that is not text.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let read @ 1.. = self.input.read(buffer)? {
            self.head.extend(buffer[..read].iter().take(HEAD - self.head.len()));
            if let Some(message) = foreign::not_text(&self.head) {
                return Err(io::Error::new(ErrorKind::InvalidData, message));
            }
            if let kept @ 1.. = self.with_line_feeds(&mut buffer[..read]) {
                return Ok(kept);
            }
        }
        Ok(0)
    }
}

/// A line that is not UTF-8 is Western if that makes it a board's symbols, and otherwise Chinese, like
/// both judges. A general detector needs words, and takes a row of `。` for Polish.
pub(super) fn line_text(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        let western = WINDOWS_1252.decode_without_bom_handling(bytes).0;
        let chinese = GBK.decode_without_bom_handling_and_without_replacement(bytes);
        chinese.filter(|_| !tidy(&western).is_ascii()).unwrap_or(western)
    })
}
