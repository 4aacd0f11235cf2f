//! Writes cases in the formats that can hold a suite.

use serde_json::{Value, json};

use super::{Case, Format, ReadOptions, Reader};
use crate::model::{Board, Clues, Role, Symbols};

impl Format {
    /// `cases` as a suite in this format, with lengths in steps. Only JSON Lines keeps names and tags,
    /// and no format says that the start may be revisited. It fails if any other part of a case would
    /// not be read back.
    ///
    /// ```
    /// use exactpath::{Case, Format, Rule};
    ///
    /// let cases = [Case::from(("S.D".parse()?, Rule::exact(2)))];
    /// assert_eq!(Format::Length.suite(&cases).unwrap(), "1 3 2\nS.D\n0 0 0\n");
    /// assert!(Format::Grid.suite(&cases).is_err());
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn suite<'a>(self, cases: impl IntoIterator<Item = &'a Case>) -> Result<String, String> {
        let own = |case: &Case| Case { format: self, unit: Default::default(), ..case.clone() };
        let cases: Vec<Case> = cases.into_iter().map(own).collect();
        let revisit_start = cases.first().ok_or("there are no cases to write")?.rule.revisit_start();
        if cases.iter().any(|case| case.rule.revisit_start() != revisit_start) {
            return Err("only some of the cases may revisit the start, which one suite cannot say".into());
        }
        let text = write_suite(&cases)?;
        let options = ReadOptions { format: Some(self), revisit_start, ..ReadOptions::default() };
        let mut read = Reader::new(&text[..], options).map(|case| case.map(|case| case.id()));
        match cases.iter().position(|case| read.next() != Some(Ok(case.id()))) {
            Some(index) => Err(format!("the {self} format cannot hold case {}", index + 1)),
            None => Ok(String::from_utf8_lossy(&text).into()),
        }
    }

    /// What stands between two cases.
    pub(crate) fn separator(self) -> &'static [u8] {
        if matches!(self, Format::Stride | Format::Grid) { b"\n" } else { b"" }
    }

    /// What stands after the last case.
    pub(crate) fn terminator(self) -> &'static [u8] {
        if self == Format::Length { b"0 0 0\n" } else { b"" }
    }
}

/// Appends `case` in its own format. What that format cannot say of the rule is left out, and a
/// free end has no mark: a statement can say those for all its cases. Clues are never left out.
pub(crate) fn write_case(case: &Case, out: &mut Vec<u8>) -> Result<(), String> {
    let Case { board, rule, format, .. } = case;
    let size = [board.rows() as u64, board.cols() as u64];
    match format {
        Format::Jsonl => {
            write_object(case, out);
            return Ok(());
        }
        _ if rule.has_clues() => {
            return Err(format!("the {format} format cannot hold clues: use JSON Lines"));
        }
        Format::Length => write_header(
            &[size[0], size[1], rule.length().map_or(0, |steps| case.written_length(steps))],
            out,
        ),
        Format::Stride => write_header(&size, out),
        Format::Grid | Format::Map => {}
    }
    write_rows(board, if *format == Format::Stride { Symbols::STRIDE } else { Symbols::GRID }, out);
    Ok(())
}

fn write_object(case: &Case, out: &mut Vec<u8>) {
    let Case { board, rule, tags, .. } = case;
    let length = rule.length().map(|steps| json!(case.written_length(steps)));
    let rows: Vec<String> = (0..board.rows()).map(|row| board.row_text(row, Symbols::GRID)).collect();
    let Clues { fences, one_way, via, in_order, at } = rule.clues();
    let list = |list: Value| Some(list).filter(|list| list.get(0).is_some());
    let keys = [
        ("name", case.name.as_ref().map(|name| json!(name))),
        ("board", Some(json!(rows))),
        ("strides", Some(json!(rule.strides()))),
        ("length", if rule.uses_all_cells() { Some(json!("all")) } else { length }),
        ("start", board.fixed_start().is_none().then(|| json!("any"))),
        ("target", (board.fixed_target().is_none() && !rule.is_loop()).then(|| json!("any"))),
        ("loop", rule.is_loop().then_some(json!(true))),
        ("fences", list(json!(fences))),
        ("one_way", list(json!(one_way))),
        ("via", list(via.iter().map(|cell| json!([cell.row, cell.col])).collect())),
        ("in_order", in_order.then_some(json!(true))),
        ("at", list(at.iter().map(|(step, cell)| json!([step, cell.row, cell.col])).collect())),
    ];
    let pairs = keys.into_iter().filter_map(|(key, value)| Some(format!("\"{key}\":{}", value?)));
    let tags = (!tags.is_empty()).then(|| format!("\"tags\":{tags}"));
    out.extend(format!("{{{}}}\n", pairs.chain(tags).collect::<Vec<_>>().join(",")).as_bytes());
}

/// A whole file of `cases`, which share one format.
pub(crate) fn write_suite(cases: &[Case]) -> Result<Vec<u8>, String> {
    let mut out = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        out.extend(if index > 0 { case.format.separator() } else { b"" });
        write_case(case, &mut out)?;
    }
    out.extend(cases.iter().take(1).flat_map(|case| case.format.terminator()));
    Ok(out)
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
    for (end, role) in [(board.fixed_start(), Role::Start), (board.fixed_target(), Role::Target)] {
        if let Some(cell) = end {
            out[first + cell.row * (cols + 1) + cell.col] = symbols.first(role);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{End, Rule, testing};

    proptest! {
        #![proptest_config(testing::seeded(200))]

        #[test]
        fn what_is_written_reads_back(boards in prop::collection::vec(testing::board(300), 1..4), length in 0..500u64) {
            let both = Rule::pattern(&[2, 1, 3]).unwrap().with_length(Some(length));
            let rules = [(Format::Length, Rule::exact(length)), (Format::Stride, Rule::ONE_TWO), (Format::Grid, Rule::default()), (Format::Jsonl, both)];
            for (format, rule) in rules {
                let cases: Vec<Case> = boards.iter().map(|board| Case::new(board.clone(), rule.clone(), format)).collect();
                let read: Result<Vec<Case>, _> = Reader::new(&write_suite(&cases).unwrap()[..], ReadOptions::default()).collect();
                prop_assert_eq!(read, Ok(cases));
            }
        }

        #[test]
        fn clues_read_back_or_are_refused((board, rule) in testing::clue_case(30)) {
            prop_assume!(rule.has_clues() && rule.clues().check_on(&board).is_ok());
            let board = board.clone().with_ends(board.fixed_start(), board.fixed_target().filter(|_| !rule.is_loop())).unwrap();
            let options = ReadOptions { revisit_start: rule.revisit_start(), ..ReadOptions::default() };
            let cases = vec![Case::from((board.clone(), rule.clone().on(&board)))];
            let read: Result<Vec<Case>, _> = Reader::new(&write_suite(&cases).unwrap()[..], options).collect();
            prop_assert_eq!(read, Ok(cases));
            prop_assert!(write_suite(&[Case::new(board, rule, Format::Grid)]).is_err());
        }

        #[test]
        fn free_ends_and_loops_read_back((board, rule) in testing::free_case(100), all_cells: bool) {
            let rule = if all_cells { rule.with_all_cells().on(&board) } else { rule.with_length(Some(6)) };
            let in_any_format = ReadOptions { revisit_start: rule.revisit_start(), ..ReadOptions::default() };
            let told = ReadOptions {
                pattern: Rule::pattern(rule.strides()).ok(),
                length: rule.length(),
                all_cells,
                looping: rule.is_loop(),
                start_at: board.fixed_start().is_none().then_some(End::Any),
                target_at: board.fixed_target().is_none().then_some(End::Any),
                ..in_any_format.clone()
            };
            for format in [Format::Length, Format::Stride, Format::Grid, Format::Jsonl] {
                let cases = vec![Case::new(board.clone(), rule.clone(), format); 3];
                let options = if format == Format::Jsonl { &in_any_format } else { &told };
                let read: Result<Vec<Case>, _> = Reader::new(&write_suite(&cases).unwrap()[..], options.clone()).collect();
                prop_assert_eq!(read, Ok(cases));
            }
        }
    }
}
