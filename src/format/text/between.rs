//! The lines between boards: case counts, titles, headers and the terminator.

use super::{Parsed, State, TextParser, has_only_stride_symbols};
use crate::format::draft::{Draft, cell_count};
use crate::format::header::{self, Numbers};
use crate::format::{Format, InputError, Line, ReadOptions};

impl TextParser {
    pub(super) fn between_boards(
        &mut self,
        line: &Line,
        offset: usize,
        options: &ReadOptions,
        out: &mut Parsed,
    ) -> Result<Option<usize>, InputError> {
        let text = &line.text()[offset..];
        let numbers = Numbers::at(line, offset);
        let rest = &line.text()[numbers.rest..];
        let is_numbered_title = numbers.values.len() == 1 && header::is_wordy(rest, &self.legend);
        if !numbers.values.is_empty() && !self.digit_cells && !is_numbered_title {
            return self.numbers(line, &numbers, options);
        }
        if let Some(after) = header::after_label(line).filter(|&after| after > offset && !self.digit_cells) {
            return Ok(Some(after));
        }
        let width = self.last_size.map(|(_, cols)| cols);
        let is_word =
            self.format.is_none() && options.symbols.is_none() && header::spells_a_word(text, &self.legend);
        let is_row = header::looks_like_row(text, &self.legend, width) && !is_word;
        let is_wordy = header::is_wordy(text, &self.legend);
        if !is_row && (is_wordy || !self.digit_cells) {
            if header::holds_cells(text, &self.legend, width) {
                return Err(line.error(offset, self.expected_header("board cells among other text")));
            }
            // Unless it has words, a line above a row is that board's first row, with bad symbols.
            if self.title.as_ref().is_none_or(|title| header::is_wordy(title.text(), &self.legend)) {
                self.title = Some(line.clone());
            }
            self.separated = true;
            return Ok(None);
        }
        self.begin_bare_board(line, offset, options, out)?;
        Ok(Some(offset))
    }

    fn begin_bare_board(
        &mut self,
        line: &Line,
        offset: usize,
        options: &ReadOptions,
        out: &mut Parsed,
    ) -> Result<(), InputError> {
        let needs_header = matches!(self.format, Some(Format::Length | Format::Stride)) && !self.digit_cells;
        if needs_header || !self.separated {
            return Err(match (&self.title, self.last_size) {
                (Some(title), _) => title.error(title.indent(), self.expected_header("this text")),
                (None, Some((rows, _))) => {
                    line.error(offset, format!("surplus row: the header above announces {rows} rows"))
                }
                (None, None) => line.error(offset, self.expected_header("a row")),
            });
        }
        if let Some(title) = self.title.take() {
            let text = title.text().trim();
            if text.starts_with(|first: char| first.is_ascii_digit()) && !header::is_wordy(text, &self.legend)
            {
                return Err(title.error(title.indent(), self.expected_header("this text")));
            }
            let fits_board =
                cell_count(text) == cell_count(line.text()) && !text.contains(' ') && !text.ends_with(':');
            if fits_board
                || header::holds_cells(text, &self.legend, Some(cell_count(line.text())))
                || !header::is_wordy(text, &self.legend)
            {
                let mut draft = Draft::new(&title, 0, None, options);
                draft
                    .push_row(title.text(), &self.legend)
                    .map_err(|(at, message)| title.error(at, message))?;
            }
            if !std::mem::replace(&mut self.has_bare_titles, true) {
                out.notices.push(
                    format!("line {} is taken for a title, as is any later text above a board", title.number)
                        .into(),
                );
            }
        }
        self.check_room(line, offset)?;
        self.format.get_or_insert(Format::Grid);
        self.state = State::Bare(Draft::new(line, offset, None, options));
        Ok(())
    }

    /// Reads a terminator, a case count or a header.
    fn numbers(
        &mut self,
        line: &Line,
        numbers: &Numbers,
        options: &ReadOptions,
    ) -> Result<Option<usize>, InputError> {
        let offset = numbers.values[0].0;
        let is_alone = numbers.rest == line.text().len();
        let may_be_count = self.cases == 0 && self.announced.is_none();
        let is_stride_board = || {
            let rest = &line.text()[numbers.rest..];
            let cells = rest.split(|next: char| next.is_ascii_digit()).next().unwrap_or("");
            options.symbols.is_none() && cells.contains(['t', 'T']) && has_only_stride_symbols(cells)
        };
        self.title = None;
        if numbers.values.len() <= 3
            && line.text()[numbers.rest..].starts_with(|next: char| {
                next.is_ascii_digit() || "+-".contains(next) && self.legend.role(next).is_none()
            })
        {
            return Err(line.error(numbers.rest, "expected a whole number of 0 or more, in digits"));
        }
        let (rows, cols, length) = match (&numbers.values[..], self.format) {
            _ if numbers.are_zeros() => {
                self.check_count()?;
                self.state = State::Terminated;
                return Ok(Some(numbers.rest));
            }
            (&[(_, count)], _) if may_be_count && is_alone => {
                self.announced = Some((count, line.clone()));
                return Ok(None);
            }
            (&[(_, count), (next, _), _, _], None | Some(Format::Length)) if may_be_count && !is_alone => {
                self.announced = Some((count, line.clone()));
                return Ok(Some(next));
            }
            (&[(_, count), (next, _), _], None | Some(Format::Stride))
                if may_be_count && is_stride_board() =>
            {
                self.announced = Some((count, line.clone()));
                return Ok(Some(next));
            }
            (&[rows, cols, (_, length)], None | Some(Format::Length)) => (rows, cols, Some(length)),
            (&[rows, cols], None | Some(Format::Stride | Format::Grid)) => (rows, cols, None),
            (values, _) => {
                let found = match values.len() {
                    1 => "one whole number",
                    2 => "two whole numbers",
                    3 => "three whole numbers",
                    _ => "more numbers",
                };
                return Err(line.error(offset, self.expected_header(found)));
            }
        };
        let (rows, cols) = (header::side(line, rows, "rows")?, header::side(line, cols, "columns")?);
        self.check_room(line, offset)?;
        if length.is_some() {
            self.settle(Format::Length, options);
        }
        self.state = State::Headed(Draft::new(line, offset, Some(cols), options), rows, length);
        Ok(Some(numbers.rest))
    }

    pub(super) fn after_terminator(
        &mut self,
        line: &Line,
        offset: usize,
        out: &mut Parsed,
    ) -> Result<(), InputError> {
        let (text, numbers) = (&line.text()[offset..], Numbers::at(line, offset));
        if numbers.are_zeros() && numbers.rest == line.text().len() {
            return Ok(());
        }
        if !numbers.values.is_empty()
            || header::after_label(line).is_some()
            || header::looks_like_row(text, &self.legend, None)
        {
            return Err(line.error(offset, "a board after the terminator: expected the end of the input; remove the line of zeros above to read on"));
        }
        if self.title.replace(line.clone()).is_none() {
            out.notices
                .push(format!("the text after the terminator, from line {}, is ignored", line.number).into());
        }
        Ok(())
    }

    fn check_room(&self, line: &Line, offset: usize) -> Result<(), InputError> {
        match &self.announced {
            Some((count, first)) if self.cases == *count => Err(line.error(
                offset,
                format!("one case too many: the case count on line {} is {count}", first.number),
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn check_count(&self) -> Result<(), InputError> {
        match &self.announced {
            Some((count, line)) if self.cases != *count => {
                let message = format!("the case count is {count}, but {} cases follow", self.cases);
                Err(self.suggest_symbols(line.error(line.indent(), message), line))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn expected_header(&self, found: &str) -> String {
        let header = match self.format {
            Some(Format::Length) => "a header `rows cols T`",
            Some(Format::Stride) => "a header `rows cols`",
            Some(_) => "a board or a header `rows cols`",
            None => "a board, or a header `rows cols T` or `rows cols`",
        };
        format!("expected {header}, found {found}")
    }
}
