//! The fast path: a well-formed judge case of up to 64 cells, read straight into masks, a vector
//! of bytes at a time. Anything else is left, unread, to the parser in `text`.

use wide::{u8x16, u64x2};

use super::asked::Asked;
use super::source::PADDING;
use super::text::TextParser;
use super::{Case, Format, ReadOptions, Taker};
use crate::model::{Board, Role, Rule};

/// Reads cases from the front of `padded` until one is not clean, or `taker` wants no more. Returns
/// the bytes and the lines that they took, and whether it does want more.
#[inline(always)]
pub(super) fn read_cases(
    padded: &[u8],
    format: Format,
    options: &ReadOptions,
    parser: &mut TextParser,
    taker: &mut impl Taker,
) -> (usize, usize, bool) {
    let symbols = Role::ALL.map(|role| u8x16::splat(format.symbols().first(role)));
    // The rule is the same for all, but for a length from the header.
    let (pattern, length) =
        if format == Format::Length { (None, Some(0)) } else { (Some(Rule::ONE_TWO), None) };
    let asked = Asked { pattern, length, ..Asked::default() }.under(options);
    let Ok(rule) = asked.rule(options) else { return (0, 0, true) };
    let has_own_length = !options.gives_length();
    let mut cursor = Cursor { padded, end: padded.len() - PADDING, at: 0, lines: 0 };
    let mut read = (0, 0, true);
    while let Some(((rows, cols), (open, start, target), length)) =
        cursor.case(format == Format::Length, &symbols)
    {
        let has_room = parser.count_case((rows, cols));
        let wants_more = taker.take(
            #[inline(always)]
            || {
                let board = Board::from_word(rows, cols, open, start, target);
                let length =
                    length.filter(|_| has_own_length).map(|length| options.unit.steps(length, false));
                let rule = match asked.all_cells {
                    true => rule.clone().on(&board),
                    false => rule.clone().with_length(length.or(rule.length())),
                };
                Case { unit: options.unit, ..Case::new(board, rule, format) }
            },
        );
        read = (cursor.at, cursor.lines, wants_more);
        if !(wants_more && has_room) {
            break;
        }
    }
    read
}

/// The open cells, and the indices of the start and the target.
type Cells = (u64, usize, usize);

/// It may look at stale bytes past `end`, but a case counts only if it ends before them.
struct Cursor<'a> {
    padded: &'a [u8],
    end: usize,
    at: usize,
    lines: usize,
}

impl Cursor<'_> {
    #[inline(always)]
    fn case(
        &mut self,
        has_length: bool,
        symbols: &[u8x16; 4],
    ) -> Option<((usize, usize), Cells, Option<u64>)> {
        while self.line_end().is_some() {}
        let rows = self.number()?;
        self.space()?;
        let cols = self.number()?;
        let length = if has_length { Some(self.space().and_then(|()| self.number())? as u64) } else { None };
        self.line_end()?;
        let cells = match (rows, cols) {
            (1..=8, 1..=8) => self.square_rows(rows, cols, symbols)?,
            _ if (1..=64).contains(&(rows * cols)) => self.any_rows(rows, cols, symbols)?,
            _ => return None,
        };
        (self.at <= self.end).then_some(((rows, cols), cells, length))
    }

    /// Always loads eight rows of eight, so that no branch depends on the size.
    #[inline(always)]
    fn square_rows(&mut self, rows: usize, cols: usize, symbols: &[u8x16; 4]) -> Option<Cells> {
        let bytes: &[u8; 72] = self.padded.get(self.at..)?.first_chunk()?;
        let line = cols.min(8) + 1;
        let [start, target, wall, open] = *symbols;
        // The first two masks tell the four symbols apart.
        let (mut is_end, mut is_start_or_open, mut is_known, mut line_ends) = (0, 0, 0, 0u32);
        for pair in (0..4).rev() {
            let (upper, lower) = (&bytes[2 * pair * line..], &bytes[(2 * pair + 1) * line..]);
            let words =
                [u64::from_ne_bytes(*upper.first_chunk()?), u64::from_ne_bytes(*lower.first_chunk()?)];
            let cells: u8x16 = wide::bytemuck::cast(u64x2::new(words));
            let ends = cells.simd_eq(start) | cells.simd_eq(target);
            let starts_or_open = cells.simd_eq(start) | cells.simd_eq(open);
            is_end = is_end << 16 | u64::from(ends.to_bitmask());
            is_start_or_open = is_start_or_open << 16 | u64::from(starts_or_open.to_bitmask());
            is_known = is_known << 16 | u64::from((ends | starts_or_open | cells.simd_eq(wall)).to_bitmask());
            line_ends = line_ends << 2
                | u32::from(upper[line - 1] == b'\n')
                | u32::from(lower[line - 1] == b'\n') << 1;
        }
        self.at += rows * line;
        self.lines += rows;
        let inside = (u64::MAX >> (64 - 8 * rows)) & (0x0101_0101_0101_0101 * ((1 << cols) - 1));
        let index = |mask: u64| only_cell(mask).map(|place| place / 8 * cols + place % 8);
        if inside & !is_known != 0 || (line_ends.trailing_ones() as usize) < rows {
            return None;
        }
        Some((
            close_up((is_end | is_start_or_open) & inside, cols),
            index(is_end & is_start_or_open & inside)?,
            index(is_end & !is_start_or_open & inside)?,
        ))
    }

    fn any_rows(&mut self, rows: usize, cols: usize, symbols: &[u8x16; 4]) -> Option<Cells> {
        let mut marked = [0; 4];
        for row in 0..rows {
            for col in (0..cols).step_by(16) {
                let cells = u8x16::new(*self.padded.get(self.at + col..)?.first_chunk()?);
                let in_row = (1 << (cols - col).min(16)) - 1;
                (0..4).for_each(|role| {
                    marked[role] |=
                        u64::from(cells.simd_eq(symbols[role]).to_bitmask() & in_row) << (row * cols + col)
                });
            }
            self.at += cols;
            self.line_end()?;
        }
        let [start, target, wall, open] = marked;
        let is_whole = start | target | wall | open == u64::MAX >> (64 - rows * cols);
        Some((start | target | open, only_cell(start)?, only_cell(target)?)).filter(|_| is_whole)
    }

    #[inline(always)]
    fn space(&mut self) -> Option<()> {
        (self.padded.get(self.at) == Some(&b' ')).then(|| self.at += 1)
    }

    #[inline(always)]
    fn line_end(&mut self) -> Option<()> {
        (self.padded.get(self.at) == Some(&b'\n'))
            .then(|| (self.at, self.lines) = (self.at + 1, self.lines + 1))
    }

    /// A number of one or two digits, read without a branch on which.
    #[inline(always)]
    fn number(&mut self) -> Option<usize> {
        let [first, second] =
            self.padded.get(self.at..)?.first_chunk()?.map(|byte| usize::from(byte.wrapping_sub(b'0')));
        let has_two = second < 10;
        self.at += 1 + usize::from(has_two);
        (first < 10).then_some(std::hint::select_unpredictable(has_two, first * 10 + second, first))
    }
}

#[inline(always)]
fn only_cell(mask: u64) -> Option<usize> {
    (mask != 0 && mask & (mask - 1) == 0).then_some(mask.trailing_zeros() as usize)
}

/// From a byte a row to `cols` bits a row, by joining neighboring rows, then pairs, then fours.
#[inline(always)]
fn close_up(mask: u64, cols: usize) -> u64 {
    let join = |mask: u64, low_halves: u64, gap: usize| mask & low_halves | (mask & !low_halves) >> gap;
    let gap = 8 - cols;
    join(join(join(mask, 0x00FF_00FF_00FF_00FF, gap), 0x0000_FFFF_0000_FFFF, 2 * gap), 0xFFFF_FFFF, 4 * gap)
}
