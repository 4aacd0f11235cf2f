//! The first line of a board without a header. What it is shows only on the line after it: a row,
//! a whole board, or, where digits are cells, a header after all.

use super::blank::with_floor_remedy;
use super::{Parsed, State, TextParser};
use crate::format::alphabet::Note;
use crate::format::draft::Draft;
use crate::format::header::{self, Figures, cell_count};
use crate::format::line::Place;
use crate::format::row::{Row, SEPARATORS};
use crate::format::{Format, InputError, Line, ReadOptions};

/// What is known of the row after a first line.
pub(super) struct NextRow {
    pub symbols: usize,
    /// Its cells, if blanks are cells too.
    pub marks: usize,
    /// How many numbers it has, if it has nothing else.
    pub numbers: usize,
}

/// A first line that can be a row or a header. It is a row, unless that gives no board.
pub(super) enum Doubt {
    /// Where it stands, the format before it, and the lines after it.
    AsRow(Place, Option<Format>, Vec<Line>),
    /// What was wrong with it as a row, which is told if it gives no board as a header either.
    AsHeader(InputError),
}

impl TextParser {
    /// Reads `line`, or the end of the input, and goes back to a doubtful header if that fails.
    pub(super) fn read_in_doubt(&mut self, line: Option<&Line>, out: &mut Parsed) -> Result<(), InputError> {
        let Err(error) = (match line {
            Some(line) => self.read(line, out),
            None => self.read_end(out),
        }) else {
            if let Some(Doubt::AsRow(.., lines)) = &mut self.doubt {
                lines.extend(line.cloned());
            }
            return Ok(());
        };
        match self.doubt.take() {
            None => Err(error),
            Some(Doubt::AsHeader(first_error)) => Err(first_error),
            Some(Doubt::AsRow(first, format, lines)) => {
                let cases = self.cases;
                (self.state, self.format, self.lists) = (State::Between, format, Default::default());
                self.drawing.clear();
                self.doubt = Some(Doubt::AsHeader(error.clone()));
                let mut lines = lines.iter().map(Some).chain([line]);
                let read = self.read_header(&first, out);
                read.and_then(|()| lines.try_for_each(|line| self.read_in_doubt(line, out)))
                    .map_err(|later| if self.cases == cases { error } else { later })
            }
        }
    }

    fn read_header(&mut self, Place { line, offset }: &Place, out: &mut Parsed) -> Result<(), InputError> {
        let numbers = Figures::before_digits(line, *offset, &self.legend);
        let rest =
            self.numbers(line, &numbers.unwrap_or_else(|| Figures::at(line, *offset)), &out.options)?;
        self.steps(line, rest, out)
    }

    /// Whether `first` fits what follows as a header, a square's side or a case count.
    fn may_be_header(&self, first: &Place, next: Option<&NextRow>) -> bool {
        let is_width =
            |number: u64| next.is_some_and(|next| [next.symbols, next.marks].contains(&(number as usize)));
        match Figures::alone(&first.line)[..] {
            [1..=9] | [(1..), _] | [(1..), _, _] if next.is_none() && !self.cannot_be_row(first) => true,
            _ if Figures::before_digits(&first.line, first.offset, &self.legend).is_some() => true,
            [number] => {
                // A long lone number is rather a row.
                let is_side =
                    |next: &NextRow| next.symbols <= 2 || next.symbols > cell_count(first.line.text());
                let is_header =
                    |next: &NextRow| matches!(next.numbers, 2 | 3) || next.numbers == 1 && is_side(next);
                is_width(number) || self.cases == 0 && next.is_some_and(is_header)
            }
            // A header that is swapped is read, for the error to say so.
            [rows @ (1..), cols] | [rows @ (1..), cols, _] => {
                is_width(cols) || is_width(rows) && self.cannot_be_row(first)
            }
            _ => false,
        }
    }

    pub(super) fn next_row(&self, line: &Line) -> NextRow {
        let row = Row::of_line(line, 0, &self.legend).map(|row| (row.symbols(), row.marks.len()));
        let (symbols, marks) = row.unwrap_or_else(|_| (cell_count(line.text()), line.text().len()));
        NextRow { symbols, marks, numbers: Figures::alone(line).len() }
    }

    /// Whether `first` can only be a header or a case count, so that a blank line does not end it.
    pub(super) fn cannot_be_row(&self, first: &Place) -> bool {
        (1..=3).contains(&Figures::alone(&first.line).len())
            && (!self.separated || Row::of_line(&first.line, first.offset, &self.legend).is_err())
    }

    /// Reads the first line, if one is waiting.
    pub(super) fn settle_first_line(
        &mut self,
        next: Option<NextRow>,
        out: &mut Parsed,
    ) -> Result<(), InputError> {
        let State::First(first) = &self.state else { return Ok(()) };
        let first = first.clone();
        let Place { line, offset } = &first;
        self.state = State::Between;
        let row = Row::of_line(line, *offset, &self.legend);
        let has_empty_cells =
            row.as_ref().is_ok_and(|row| row.notes.iter().any(|&(_, note)| note == Note::Empty));
        if !has_empty_cells && self.may_be_header(&first, next.as_ref()) {
            let is_as_wide = |row: &Row| next.as_ref().is_none_or(|next| next.symbols == row.symbols());
            if !self.separated || !row.as_ref().is_ok_and(is_as_wide) {
                return self.read_header(&first, out);
            }
            self.doubt = Some(Doubt::AsRow(first.clone(), self.format, Vec::new()));
        }
        // Stray spaces are no row of floor, but empty fields may be the last row of the board above.
        let is_stray =
            |row: &Row| next.as_ref().map_or(!has_empty_cells, |next| row.marks.len() < next.marks);
        if line.is_blank() && row.as_ref().is_ok_and(is_stray) {
            return Ok(());
        }
        let is_misfit_header = row.is_err() && next.is_some() && Figures::alone(line).len() == 2;
        self.check_title(line, out)?;
        if let Some(gap) = self.gap_beside(&first).filter(|_| self.has_no_marks) {
            let notice = format!("the blank line {} ends a board", gap.number);
            out.notice("blank line", with_floor_remedy(notice.into(), gap));
        }
        let mut draft = self.begin_bare_board(first.clone(), &out.options)?;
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
            Row::of_symbols(word, at, &self.legend).ok().filter(|_| self.legend.cell(word).is_none())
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
        // As in `NaN,0,0`: a row of a table with one bad field.
        let cells = text.split_whitespace().filter(|word| self.legend.cell(word).is_some()).count();
        if !is_wordy
            || title.punctuated().contains(SEPARATORS) && cells >= 2 && cells + 1 >= row.words(0).count()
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
