//! The rows under a header: one a line, or all on one.

use super::{Parsed, State, TextParser};
use crate::format::alphabet::Legend;
use crate::format::row::Row;
use crate::format::{InputError, Line, header};

impl TextParser {
    /// Reads one row under a header, or all of them from one line.
    pub(super) fn headed_rows(
        &mut self,
        line: &Line,
        offset: usize,
        out: &mut Parsed,
    ) -> Result<Option<usize>, InputError> {
        let State::Headed(draft, _) = &self.state else { return Ok(None) };
        let ((rows, cols), read) = (draft.size.unwrap_or_default(), draft.rows());
        let follows_header = offset > line.indent();
        let whole = (!follows_header).then(|| Row::of_line(line, offset, &self.legend));
        if let Some(Ok(row)) = &whole
            && (read > 0 || row.symbols() == cols)
        {
            return self.push_row(row, line, out).map(|()| None);
        }
        let is_number =
            |word: &str| !self.legend.has_digits() && word.bytes().all(|byte| byte.is_ascii_digit());
        let first_number = line.words(offset).find(|&(_, word)| is_number(word)).map(|(at, _)| at);
        if first_number == Some(offset) {
            return Err(line
                .error(offset, format!("missing row: expected row {} of {rows}, found numbers", read + 1)));
        }
        let before_number = &line.text()[offset..first_number.unwrap_or(line.text().len())];
        let Some(ends) = (read == 0)
            .then(|| row_ends(before_number, (rows, cols), follows_header, &self.legend))
            .flatten()
        else {
            let row = whole.unwrap_or_else(|| Row::of_line(line, offset, &self.legend)).map_err(|error| {
                match header::is_wordy(&line.text()[offset..], &self.legend) {
                    true => error.with_hint(&format!("or is row {} of {rows} missing?", read + 1)),
                    false => error,
                }
            })?;
            return self.push_row(&row, line, out).map(|()| None);
        };
        let mut from = offset;
        for end in ends.into_iter().map(|end| offset + end) {
            let text = line.text()[from..end].trim_start();
            let row = Row::of_symbols(text, end - text.len(), &self.legend)
                .map_err(|(at, remark)| line.error(at, remark))?;
            self.push_row(&row, line, out)?;
            from = end;
        }
        Ok(line.words(from).next().map(|(at, _)| at))
    }
}

/// Where each row ends, if `text` is several rows and not one. On a line of its own, only a word
/// for each row shows that: anything else may be a long row, or a header that is swapped.
fn row_ends(
    text: &str,
    (rows, cols): (usize, usize),
    follows_header: bool,
    legend: &Legend,
) -> Option<Vec<usize>> {
    let cells = text.char_indices().filter(|&(_, symbol)| header::ends_cell(symbol, legend));
    let cell_ends = cells.map(|(at, symbol)| at + symbol.len_utf8());
    let ends_word = |&end: &usize| text.as_bytes().get(end).is_none_or(|&next| next == b' ');
    let (cells, words) = (cell_ends.clone().count(), cell_ends.clone().filter(ends_word).count());
    let ends: Vec<usize> = cell_ends.clone().skip(cols - 1).step_by(cols).take(rows).collect();
    let is_whole = cells == rows * cols && (words == 1 || ends.iter().all(ends_word));
    if is_whole && (follows_header || (words == rows && cols > 1)) {
        return Some(ends);
    }
    // Words are then rows, so that the fault is put down to the right one.
    (follows_header && cells > words && cells != cols)
        .then(|| cell_ends.filter(ends_word).take(rows).collect())
}
