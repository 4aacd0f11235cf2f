//! Writes cases in the formats that can hold a suite.

use super::{Case, Format};
use crate::model::{Board, Role, Symbols};

impl Format {
    /// What stands between two cases.
    pub(crate) fn separator(self) -> &'static [u8] {
        if matches!(self, Format::Stride | Format::Grid) { b"\n" } else { b"" }
    }

    /// What stands after the last case.
    pub(crate) fn terminator(self) -> &'static [u8] {
        if self == Format::Length { b"0 0 0\n" } else { b"" }
    }
}

/// Appends `case` in its own format. What that format cannot say of the rule is left out.
pub(crate) fn write_case(case: &Case, out: &mut Vec<u8>) {
    let Case { board, rule, tags, format, .. } = case;
    let size = [board.rows() as u64, board.cols() as u64];
    match format {
        Format::Length => write_header(&[size[0], size[1], rule.length().unwrap_or(0)], out),
        Format::Stride => write_header(&size, out),
        Format::Grid | Format::Map => {}
        Format::Jsonl => {
            let length = rule.length().map(|length| format!(",\"length\":{length}")).unwrap_or_default();
            let tags = if tags.is_empty() { String::new() } else { format!(",\"tags\":{tags}") };
            let (board, strides) = (serde_json::json!(board), serde_json::json!(rule.strides()));
            return out
                .extend(format!("{{\"board\":{board},\"strides\":{strides}{length}{tags}}}\n").as_bytes());
        }
    }
    write_rows(board, if *format == Format::Stride { Symbols::STRIDE } else { Symbols::GRID }, out);
}

/// A whole file of `cases`, which share one format.
pub(crate) fn write_suite(cases: &[Case]) -> Vec<u8> {
    let mut out = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        out.extend(if index > 0 { case.format.separator() } else { b"" });
        write_case(case, &mut out);
    }
    out.extend(cases.iter().take(1).flat_map(|case| case.format.terminator()));
    out
}

fn write_header(numbers: &[u64], out: &mut Vec<u8>) {
    for &number in numbers {
        out.extend(itoa::Buffer::new().format(number).as_bytes());
        out.push(b' ');
    }
    out.pop();
    out.push(b'\n');
}

/// Writes eight cells at a time, over the end of a row if need be: the next row covers that.
fn write_rows(board: &Board, symbols: Symbols, out: &mut Vec<u8>) {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let (wall, open) = (u64::from(symbols.first(Role::Wall)), u64::from(symbols.first(Role::Open)));
    let (first, cols, words) = (out.len(), board.cols(), board.words());
    let end = first + board.rows() * (cols + 1);
    out.resize(end + 8, 0);
    for row in 0..board.rows() {
        let line = first + row * (cols + 1);
        for col in (0..cols).step_by(8) {
            let index = row * cols + col;
            let pair = u128::from(words[index / 64])
                | u128::from(words.get(index / 64 + 1).copied().unwrap_or(0)) << 64;
            let bits = u64::from((pair >> (index % 64)) as u8);
            // Byte k keeps bit k of a copy, and the addition carries that bit to its top.
            let is_open = (((bits * ONES) & 0x8040_2010_0804_0201) + 0x7F * ONES) >> 7 & ONES;
            out[line + col..][..8]
                .copy_from_slice(&((wall * ONES) ^ (is_open * (wall ^ open))).to_le_bytes());
        }
        out[line + cols] = b'\n';
    }
    out.truncate(end);
    for (cell, role) in [(board.start(), Role::Start), (board.target(), Role::Target)] {
        out[first + cell.row * (cols + 1) + cell.col] = symbols.first(role);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{ReadOptions, Reader, Rule, testing};

    proptest! {
        #![proptest_config(testing::seeded(200))]

        #[test]
        fn what_is_written_reads_back(boards in prop::collection::vec(testing::board(300), 1..4), length in 0..500u64) {
            let both = Rule::pattern(&[2, 1, 3]).unwrap().with_length(Some(length));
            let rules = [(Format::Length, Rule::exact(length)), (Format::Stride, Rule::ONE_TWO), (Format::Grid, Rule::default()), (Format::Jsonl, both)];
            for (format, rule) in rules {
                let cases: Vec<Case> = boards.iter().map(|board| Case::new(board.clone(), rule.clone(), format)).collect();
                let read: Result<Vec<Case>, _> = Reader::new(&write_suite(&cases)[..], ReadOptions::default()).collect();
                prop_assert_eq!(read, Ok(cases));
            }
        }
    }
}
