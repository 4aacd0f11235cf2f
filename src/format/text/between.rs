//! The lines between boards: case counts, titles, headers and the terminator.

use super::{Parsed, State, TextParser, note_other_text};
use crate::format::draft::Draft;
use crate::format::header::{self, Figures};
use crate::format::row::Row;
use crate::format::{Format, InputError, Line, ReadOptions, Remark, Setting};
use crate::model::Symbols;

pub(super) const AFTER_TERMINATOR: &str =
    "a board after the terminator: expected the end of the input; remove the line of zeros above to read on";

impl TextParser {
    pub(super) fn between_boards(
        &mut self,
        line: &Line,
        offset: usize,
        out: &mut Parsed,
    ) -> Result<Option<usize>, InputError> {
        let text = &line.text()[offset..];
        let numbers = Figures::at(line, offset);
        let rest = &line.text()[numbers.rest..];
        let (has_digits, width) = (self.legend.has_digits(), self.last_size.map(|(_, cols)| cols));
        let is_numbered_title = numbers.values.len() == 1 && header::is_wordy(rest, &self.legend);
        // Where digits are cells, zeros end the input only after boards with headers.
        let is_terminator = self.has_headers
            && numbers.are_zeros()
            && (numbers.values.len() > 1 || text.trim() == "0")
            && (self.format == Some(Format::Length) || width != Some(numbers.values.len()));
        if !numbers.values.is_empty() && (!has_digits || is_terminator) && !is_numbered_title {
            return self.numbers(line, &numbers, &out.options);
        }
        if let Some(after) = header::after_label(line).filter(|&after| after > offset && !has_digits) {
            return Ok(Some(after));
        }
        let options = &out.options;
        let may_have_targets =
            (options.looping || options.ends()[1].is_some()) && text.contains(['.', '#', '*']);
        let is_word = self.format.is_none()
            && options.symbols.is_none()
            && !may_have_targets
            && header::spells_a_word(text, &self.legend);
        let is_row = header::looks_like_row(text, &self.legend, width) && !is_word
            || !self.separated && header::is_foreign_row(text, &self.legend, width)
            || has_digits && !Figures::alone(line).is_empty();
        if !is_row && self.has_lists && !header::holds_cells(text, &self.legend, None) {
            note_other_text(line, out);
        } else if is_row || has_digits && !header::is_wordy(text, &self.legend) {
            self.state = State::First(line.place(offset));
        } else if header::holds_cells(text, &self.legend, width) {
            self.check_wordless_title()?;
            return Err(line.error(offset, self.expected_header("board cells among other text")));
        } else {
            // Unless it has words, a line above a row is that board's first row, with bad symbols.
            if self.title.as_ref().is_none_or(|title| header::is_wordy(title.text(), &self.legend)) {
                self.title = Some(line.clone());
            }
            self.separated = true;
        }
        Ok(None)
    }

    /// Before the first board, a line with no words and no board under it is a row of unknown symbols.
    fn check_wordless_title(&self) -> Result<(), InputError> {
        let title =
            self.title.iter().find(|title| self.cases == 0 && !header::is_wordy(title.text(), &self.legend));
        title.map_or(Ok(()), |title| Row::of_line(title, 0, &self.legend).map(drop))
    }

    /// Refuses text at the end of the input: it may be a board in other symbols.
    pub(super) fn check_last_title(&self) -> Result<(), InputError> {
        let (State::Between, Some(title)) = (&self.state, &self.title) else { return Ok(()) };
        self.check_wordless_title()?;
        if header::leading_cells(title.text(), &self.legend) > 1 {
            Row::of_line(title, 0, &self.legend)?;
        }
        let remark = Remark::from(self.expected_header("text that no board follows"));
        let symbols = Setting::Symbols("start=A,target=B,wall=W,open=_");
        Err(title.error(title.indent(), remark.with_remedy("if it is a board, to name its symbols", symbols)))
    }

    /// Reads a terminator, a case count or a header.
    pub(super) fn numbers(
        &mut self,
        line: &Line,
        numbers: &Figures,
        options: &ReadOptions,
    ) -> Result<Option<usize>, InputError> {
        let offset = numbers.values[0].0;
        let is_alone = numbers.rest == line.text().len();
        let may_be_count = self.cases == 0 && self.announced.is_none();
        let is_stride_board = || {
            let rest = &line.text()[numbers.rest..];
            let cells = rest.split(|next: char| next.is_ascii_digit()).next().unwrap_or("");
            options.symbols.is_none()
                && cells.contains(['t', 'T'])
                && cells.chars().all(|symbol| symbol == ' ' || Symbols::STRIDE.role(symbol).is_some())
        };
        let was_side = self.count_was_side(self.last_size.filter(|_| self.cases == 1));
        self.title = None;
        if numbers.values.len() <= 3
            && !self.legend.has_digits()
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
            (&[side], None | Some(Format::Grid)) if is_alone => {
                self.announced.take_if(|_| was_side);
                self.settle(Format::Grid, options);
                (side, side, None)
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
        self.state = State::Headed(Draft::new(line.place(offset), Some((rows, cols)), options), length);
        self.has_headers = true;
        Ok(Some(numbers.rest))
    }

    pub(super) fn after_terminator(
        &mut self,
        line: &Line,
        offset: usize,
        out: &mut Parsed,
    ) -> Result<(), InputError> {
        let (text, numbers) = (&line.text()[offset..], Figures::at(line, offset));
        if numbers.are_zeros() && numbers.rest == line.text().len() {
            return Ok(());
        }
        if !numbers.values.is_empty()
            || header::after_label(line).is_some()
            || header::looks_like_row(text, &self.legend, None)
        {
            return Err(line.error(offset, AFTER_TERMINATOR));
        }
        out.notice("end", format!("the text after the terminator, from line {}, is ignored", line.number));
        Ok(())
    }

    /// Whether the lone number at the top is the side of the first board, which has this size. It
    /// is, if no board without a header follows.
    fn count_was_side(&self, size: Option<(usize, usize)>) -> bool {
        let side = self.announced.as_ref().map(|&(count, _)| count as usize);
        !self.has_headers && size.is_some() && size == side.zip(side)
    }

    /// Whether `line` is the side of the next square, right below the first.
    pub(super) fn is_next_side(&self, draft: &Draft, line: &Line) -> bool {
        self.cases == 0
            && self.count_was_side(Some((draft.rows(), draft.gapped_width())))
            && Figures::alone(line).len() == 1
            && header::cell_count(line.text()) != draft.rows()
    }

    pub(super) fn check_room(&self, line: &Line, offset: usize) -> Result<(), InputError> {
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
            _ if self.count_was_side(self.last_size.filter(|_| self.cases == 1)) => Ok(()),
            Some((count, line)) if self.cases != *count => {
                let message = format!("the case count is {count}, but {} cases follow", self.cases);
                Err(line.error(line.indent(), message))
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
