//! The `length`, `stride` and `grid` formats. They share one parser, because only the first board
//! tells them apart.

use std::collections::VecDeque;

use super::alphabet::{Alphabet, Legend};
use super::draft::{DIGITS_HINT, Draft, cell_count};
use super::header::{self, Numbers};
use super::{Case, Format, InputError, Line, ReadOptions};
use crate::model::{Rule, Symbols};

/// What a parser hands on.
#[derive(Default)]
pub(super) struct Parsed {
    pub cases: VecDeque<Case>,
    pub notices: Vec<String>,
}

enum State {
    Between,
    /// Inside a board whose header gives these rows and this length.
    Headed(Draft, usize, Option<u64>),
    /// Inside a board that a blank line ends.
    Bare(Draft),
    Terminated,
}

pub(super) struct TextParser {
    /// `None` until the first board settles it.
    format: Option<Format>,
    legend: Legend,
    /// Digits are cells, so no line is a header.
    digit_cells: bool,
    state: State,
    cases: u64,
    /// The leading case count, and its line.
    announced: Option<(u64, Line)>,
    /// A title that no board has followed yet.
    title: Option<Line>,
    /// The rows and columns of the board before.
    last_size: Option<(usize, usize)>,
    /// A board without a header may begin: none has ended since the last blank line or title.
    separated: bool,
    /// Whether the first board so far has only `stride` symbols, and has upper case.
    fits_stride: bool,
    has_upper_case: bool,
    /// Whether a board without a header has had a title, which gets one notice.
    has_bare_titles: bool,
}

impl TextParser {
    pub fn new(options: &ReadOptions) -> TextParser {
        let digit_cells = options.symbols.as_ref().is_some_and(Alphabet::has_digits);
        TextParser {
            format: options.format,
            legend: Legend::new(options.format.unwrap_or(Format::Grid).symbols(), options.symbols.as_ref()),
            digit_cells,
            state: State::Between,
            cases: 0,
            announced: None,
            title: None,
            last_size: None,
            separated: true,
            fits_stride: options.symbols.is_none(),
            has_upper_case: false,
            has_bare_titles: false,
        }
    }

    /// The judge's format, if a well-formed case may come next and be read without this parser.
    #[inline]
    pub fn expects_judge_case(&self) -> Option<Format> {
        let is_ready = matches!(self.state, State::Between) && self.has_room() && self.title.is_none();
        self.format.filter(|format| is_ready && matches!(format, Format::Length | Format::Stride))
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.announced.as_ref().is_none_or(|&(count, _)| self.cases < count)
    }

    /// Notes a finished case. False if it is the last that the case count announced.
    #[inline]
    pub fn count_case(&mut self, case: &Case) -> bool {
        self.cases += 1;
        self.last_size = Some((case.board.rows(), case.board.cols()));
        self.separated = false;
        self.has_room()
    }

    pub fn feed(&mut self, line: &Line, options: &ReadOptions, out: &mut Parsed) -> Result<(), InputError> {
        let mut offset = Some(line.indent());
        while let Some(at) = offset {
            offset = self.step(line, at, options, out).map_err(|error| self.suggest_symbols(error, line))?;
        }
        Ok(())
    }

    /// Reads from `offset` on, and returns where to go on if the line holds more.
    fn step(
        &mut self,
        line: &Line,
        offset: usize,
        options: &ReadOptions,
        out: &mut Parsed,
    ) -> Result<Option<usize>, InputError> {
        let text = &line.text()[offset..];
        match &mut self.state {
            State::Bare(_) if text.is_empty() || header::is_fence(text) => self.finish_board(options, out)?,
            State::Bare(draft) => {
                // A first line of several words of one length is a whole board.
                let mut widths = line.words(offset).map(|(_, word)| cell_count(word));
                let is_whole = draft.rows == 0
                    && widths.next().is_some_and(|first| first > 1 && widths.all(|width| width == first));
                for (from, row) in if is_whole { line.words(offset).collect() } else { vec![(offset, text)] }
                {
                    draft
                        .push_row(row, &self.legend)
                        .map_err(|(at, message)| line.error(from + at, message))?;
                }
                return Ok(None);
            }
            _ if text.is_empty() => {}
            State::Headed(..) => return self.headed_rows(line, offset, options, out),
            _ if header::is_fence(text) => {}
            State::Between => return self.between_boards(line, offset, options, out),
            State::Terminated => self.after_terminator(line, offset, out)?,
        }
        self.separated = true;
        Ok(None)
    }

    fn between_boards(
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
                out.notices.push(format!(
                    "line {} is taken for a title, as is any later text above a board",
                    title.number
                ));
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

    /// Reads one row under a header, or all of them from one line.
    fn headed_rows(
        &mut self,
        line: &Line,
        offset: usize,
        options: &ReadOptions,
        out: &mut Parsed,
    ) -> Result<Option<usize>, InputError> {
        let State::Headed(draft, rows, _) = &mut self.state else { return Ok(None) };
        let (rows, cols) = (*rows, draft.cols.unwrap_or(0));
        let is_number = |word: &str| !self.digit_cells && word.bytes().all(|byte| byte.is_ascii_digit());
        let first_number = line.words(offset).find(|&(_, word)| is_number(word)).map(|(at, _)| at);
        if first_number == Some(offset) {
            return Err(line.error(
                offset,
                format!("missing row: expected row {} of {rows}, found numbers", draft.rows + 1),
            ));
        }
        let before_number = &line.text()[offset..first_number.unwrap_or(line.text().len())];
        let whole_board = if draft.rows == 0 { row_ends(before_number, rows, cols) } else { None };
        let (ends, next) = match whole_board {
            Some(ends) => (ends, first_number),
            None => (vec![line.text().len() - offset], None),
        };
        let mut from = offset;
        for end in ends.into_iter().map(|end| offset + end) {
            let text = &line.text()[from..end];
            let first_word = text.split(' ').next().unwrap_or(text);
            let is_swapped = draft.rows == 0
                && rows != cols
                && (cell_count(text) == rows || cell_count(first_word) == rows);
            draft.push_row(text, &self.legend).map_err(|(at, message)| {
                match line.error(from + at, message) {
                    error if is_swapped && cell_count(text) != cols => {
                        error.with_hint("are `rows cols` swapped in the header?")
                    }
                    error if header::is_wordy(text, &self.legend) => {
                        error.with_hint(&format!("or is row {} of {rows} missing?", draft.rows + 1))
                    }
                    error => error,
                }
            })?;
            if self.format.is_none() {
                self.fits_stride &=
                    text.chars().all(|symbol| symbol == ' ' || Symbols::STRIDE.role(symbol).is_some());
                self.has_upper_case |= text.contains(['S', 'T']);
            }
            from = end;
        }
        if draft.rows == rows {
            self.finish_board(options, out)?;
        }
        Ok(next)
    }

    fn finish_board(&mut self, options: &ReadOptions, out: &mut Parsed) -> Result<(), InputError> {
        let (draft, length) = match std::mem::replace(&mut self.state, State::Between) {
            State::Headed(draft, rows, _) if draft.rows < rows => {
                return Err(draft.error(format!(
                    "missing row: the input ends after {} of this board's {rows} rows",
                    draft.rows
                )));
            }
            State::Headed(draft, _, length) => (draft, length),
            State::Bare(draft) => (draft, None),
            State::Between | State::Terminated => return Ok(()),
        };
        if self.format.is_none() && self.fits_stride && self.has_upper_case {
            out.notices.push(
                "this fits both `stride` and `grid`, and is read as `stride`; --format grid says otherwise"
                    .into(),
            );
        }
        let format = self.format.unwrap_or(if self.fits_stride { Format::Stride } else { Format::Grid });
        self.settle(format, options);
        let pattern = (format == Format::Stride).then_some(Rule::ONE_TWO);
        let case = draft.finish(format, (pattern, length), &self.legend, options)?;
        self.count_case(&case);
        out.cases.push_back(case);
        Ok(())
    }

    fn settle(&mut self, format: Format, options: &ReadOptions) {
        if self.format.replace(format).is_none() {
            self.legend = Legend::new(format.symbols(), options.symbols.as_ref());
        }
    }

    fn after_terminator(&mut self, line: &Line, offset: usize, out: &mut Parsed) -> Result<(), InputError> {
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
            out.notices.push(format!("the text after the terminator, from line {}, is ignored", line.number));
        }
        Ok(())
    }

    /// Ends the input.
    pub fn finish(&mut self, options: &ReadOptions, out: &mut Parsed) -> Result<(), InputError> {
        if let (State::Between, Some(title)) = (&self.state, &self.title) {
            return Err(title.error(title.indent(), self.expected_header("text that no board follows")));
        }
        self.finish_board(options, out)?;
        self.check_count()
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

    fn check_count(&self) -> Result<(), InputError> {
        match &self.announced {
            Some((count, line)) if self.cases != *count => {
                let message = format!("the case count is {count}, but {} cases follow", self.cases);
                Err(self.suggest_symbols(line.error(line.indent(), message), line))
            }
            _ => Ok(()),
        }
    }

    fn expected_header(&self, found: &str) -> String {
        let header = match self.format {
            Some(Format::Length) => "a header `rows cols T`",
            Some(Format::Stride) => "a header `rows cols`",
            Some(_) => "a board or a header `rows cols`",
            None => "a board, or a header `rows cols T` or `rows cols`",
        };
        format!("expected {header}, found {found}")
    }

    /// A file that fails at a line of digits before its first board may be drawn in digits.
    fn suggest_symbols(&self, error: InputError, line: &Line) -> InputError {
        let is_digits = line.text().bytes().all(|byte| byte.is_ascii_digit() || b" ,[]-".contains(&byte));
        if self.cases == 0
            && is_digits
            && !line.is_blank()
            && !self.digit_cells
            && !error.message().contains("--symbols")
        {
            return error.with_hint(DIGITS_HINT);
        }
        error
    }
}

/// Where each row ends, if `text` is a whole board whose words do not straddle rows.
fn row_ends(text: &str, rows: usize, cols: usize) -> Option<Vec<usize>> {
    if cell_count(text) != rows * cols {
        return None;
    }
    let cells = text.char_indices().filter(|&(_, symbol)| symbol != ' ');
    let ends: Vec<usize> =
        cells.skip(cols - 1).step_by(cols).map(|(at, symbol)| at + symbol.len_utf8()).collect();
    let ends_word = |&end: &usize| text.as_bytes().get(end).is_none_or(|&next| next == b' ');
    (!text.trim().contains(' ') || ends.iter().all(ends_word)).then_some(ends)
}
