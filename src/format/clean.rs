//! The fast path: a well-formed judge case of up to 64 cells, read straight into masks, a vector
//! of bytes at a time. Anything else is left, unread, to the parser in `text`.

use wide::u8x16;

use super::source::PADDING;
use super::{Case, Format, ReadOptions};
use crate::model::{Board, Role, Rule};

/// The case at the front of `padded`, with the bytes and lines that it takes.
#[inline]
pub(super) fn read(padded: &[u8], format: Format, options: &ReadOptions) -> Option<(Case, usize, usize)> {
    let mut cursor = Cursor { bytes: &padded[..padded.len() - PADDING], at: 0 };
    let mut blank_lines = 0;
    while cursor.line_end().is_some() {
        blank_lines += 1;
    }
    let rows = cursor.number()?;
    cursor.space()?;
    let cols = cursor.number()?;
    let (pattern, length) = match format {
        Format::Length => (None, Some(cursor.space().and_then(|()| cursor.number())? as u64)),
        _ => (Some(Rule::ONE_TWO), None),
    };
    cursor.line_end()?;
    if !(1..=64).contains(&(rows * cols)) {
        return None;
    }

    let symbols = match format {
        Format::Length => *b"SDX.",
        _ => *b"st#*",
    };
    let [start_symbol, target_symbol, wall_symbol, open_symbol] = symbols.map(u8x16::splat);
    debug_assert_eq!(symbols, Role::ALL.map(|role| format.symbols().first(role)));
    let (mut start, mut target, mut open, mut unknown) = (0, 0, 0, 0);
    let mut cell = 0;
    for _ in 0..rows {
        let mut left = cols;
        while left > 0 {
            let chunk = u8x16::new(*padded.get(cursor.at..)?.first_chunk()?);
            let width = left.min(16);
            let in_row = (1 << width) - 1;
            let cells = |lanes: u8x16| u64::from(lanes.to_bitmask() & in_row) << cell;
            let (is_start, is_target) = (chunk.simd_eq(start_symbol), chunk.simd_eq(target_symbol));
            let is_open = is_start | is_target | chunk.simd_eq(open_symbol);
            start |= cells(is_start);
            target |= cells(is_target);
            open |= cells(is_open);
            unknown |= !(is_open | chunk.simd_eq(wall_symbol)).to_bitmask() & in_row;
            cursor.at += width;
            cell += width;
            left -= width;
        }
        cursor.line_end()?;
    }
    let board = Board::from_masks(rows, cols, open, start, target).filter(|_| unknown == 0)?;
    Some((Case::new(board, options.rule(pattern, length)?, format), cursor.at, blank_lines + 1 + rows))
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Cursor<'_> {
    #[inline]
    fn space(&mut self) -> Option<()> {
        (self.bytes.get(self.at) == Some(&b' ')).then(|| self.at += 1)
    }

    #[inline]
    fn line_end(&mut self) -> Option<()> {
        self.at += match self.bytes.get(self.at..)? {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return None,
        };
        Some(())
    }

    /// A number of one or two digits, read without a branch on which.
    #[inline]
    fn number(&mut self) -> Option<usize> {
        let [first, second] =
            self.bytes.get(self.at..)?.first_chunk()?.map(|byte| usize::from(byte.wrapping_sub(b'0')));
        let has_two = second < 10;
        self.at += 1 + usize::from(has_two);
        (first < 10).then_some(if has_two { first * 10 + second } else { first })
    }
}
