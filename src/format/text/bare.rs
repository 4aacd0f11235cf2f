//! The first line of a board without a header. What it is shows only on the line after it: a row,
//! a whole board, or, where digits are cells, a header after all.

use super::{Parsed, State, TextParser};
use crate::format::draft::Draft;
use crate::format::header::{self, Numbers, cell_count};
use crate::format::line::Place;
use crate::format::row::Row;
use crate::format::{Format, InputError, Line, ReadOptions};

/// What is known of the row after a first line.
pub(super) struct NextRow {
    pub symbols: usize,
    /// Its cells, if blanks are cells too.
    pub marks: usize,
    pub may_be_header: bool,
}

impl TextParser {
    pub(super) fn next_row(&self, line: &Line) -> NextRow {
        let row = Row::of_line(line, 0, &self.legend).map(|row| (row.symbols(), row.marks.len()));
        let (symbols, marks) = row.unwrap_or_else(|_| (cell_count(line.text()), line.text().len()));
        NextRow { symbols, marks, may_be_header: matches!(Numbers::alone(line).len(), 2 | 3) }
    }

    /// Whether `first` can only be a header or a case count, so that a blank line does not end it.
    pub(super) fn cannot_be_row(&self, first: &Place) -> bool {
        (1..=3).contains(&Numbers::alone(&first.line).len())
            && (!self.separated || Row::of_line(&first.line, first.offset, &self.legend).is_err())
    }

    /// Reads the first line, if one is waiting.
    pub(super) fn settle_first_line(
        &mut self,
        next: Option<NextRow>,
        options: &ReadOptions,
        out: &mut Parsed,
    ) -> Result<(), InputError> {
        let State::First(first) = &self.state else { return Ok(()) };
        let first = first.clone();
        let Place { line, offset } = &first;
        self.state = State::Between;
        let row = Row::of_line(line, *offset, &self.legend);
        if let Some(next) = &next
            && (self.cannot_be_row(&first) || row.as_ref().is_ok_and(|row| row.symbols() != next.symbols))
            && match Numbers::alone(line)[..] {
                [_] => next.may_be_header && self.cases == 0,
                [rows, cols] | [rows, cols, _] => rows > 0 && cols == next.symbols as u64,
                _ => false,
            }
        {
            return self.numbers(line, &Numbers::at(line, *offset), options).map(drop);
        }
        // Stray spaces are no row of floor.
        if line.is_blank()
            && row.as_ref().is_ok_and(|row| next.as_ref().is_none_or(|next| row.marks.len() < next.marks))
        {
            return Ok(());
        }
        let is_misfit_header = row.is_err() && next.is_some() && Numbers::alone(line).len() == 2;
        self.check_title(line, out)?;
        let mut draft = self.begin_bare_board(first.clone(), options)?;
        // Above a wider row, the words are parts of a row that has spaces in it.
        let are_rows = |rows: &Vec<Row>| next.as_ref().is_none_or(|next| next.marks == rows[0].symbols());
        match self.rows_in_words(&first).filter(are_rows) {
            Some(rows) => rows.iter().try_for_each(|row| draft.push(row, line, &self.legend))?,
            None if is_misfit_header => {
                row.map_err(|error| {
                    error.with_hint("as a header `rows cols`, it does not fit the row below")
                })?;
            }
            None => draft.push(&row?, line, &self.legend)?,
        }
        self.state = State::Bare(draft);
        Ok(())
    }

    /// The rows of a line that has several words of one width.
    fn rows_in_words(&self, first: &Place) -> Option<Vec<Row>> {
        let words = first.line.words(first.offset).filter(|_| self.legend.space().is_none());
        let row = |(at, word)| {
            Row::of_symbols(word, at, &self.legend).ok().filter(|_| self.legend.number(word).is_none())
        };
        let rows: Vec<Row> = words
            .map(|word| row(word).filter(|row| row.symbols() > 1))
            .take(1 << 13)
            .collect::<Option<_>>()?;
        (rows.len() > 1 && rows.iter().all(|row| row.symbols() == rows[0].symbols())).then_some(rows)
    }

    fn needs_header(&self) -> bool {
        matches!(self.format, Some(Format::Length | Format::Stride)) && !self.legend.has_digits()
    }

    pub(super) fn begin_bare_board(
        &mut self,
        origin: Place,
        options: &ReadOptions,
    ) -> Result<Draft, InputError> {
        if self.needs_header() || !self.separated {
            return Err(match (&self.title, self.last_size) {
                (Some(title), _) => title.error(title.indent(), self.expected_header("this text")),
                (None, Some((rows, _))) => {
                    origin.error(format!("surplus row: the header above announces {rows} rows"))
                }
                (None, None) => origin.error(self.expected_header("a row")),
            });
        }
        self.check_room(&origin.line, origin.offset)?;
        self.format.get_or_insert(Format::Grid);
        self.title = None;
        Ok(Draft::new(origin, None, options))
    }

    /// Refuses a title above `row` that may be the board's first row, with bad symbols in it.
    fn check_title(&self, row: &Line, out: &mut Parsed) -> Result<(), InputError> {
        let Some(title) = self.title.as_ref().filter(|_| !self.needs_header()) else { return Ok(()) };
        let (text, width) = (title.text().trim(), cell_count(row.text()));
        let is_wordy = header::is_wordy(text, &self.legend);
        if text.starts_with(|first: char| first.is_ascii_digit()) && !is_wordy {
            return Err(title.error(title.indent(), self.expected_header("this text")));
        }
        let is_laid_out_alike = match row.text().trim().contains(' ') {
            true => text.split_whitespace().count() == width && header::has_plain_cell(text, &self.legend),
            false => !text.contains(' ') && !text.ends_with(':'),
        };
        if !is_wordy
            || header::leading_cells(text, &self.legend) >= width.max(2)
            || cell_count(text) == width && is_laid_out_alike
            || header::holds_cells(text, &self.legend, Some(width))
        {
            Row::of_line(title, 0, &self.legend)?;
        }
        note_title(title, out);
        Ok(())
    }
}

pub(super) fn note_title(title: &Line, out: &mut Parsed) {
    out.notice(
        "title",
        format!("line {} is taken for a title, as is any later text above a board", title.number),
    );
}
