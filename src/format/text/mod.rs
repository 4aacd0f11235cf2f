//! The `length`, `stride` and `grid` formats. They share one parser, because only the first board
//! tells them apart.

mod between;

use std::collections::VecDeque;

use super::alphabet::{Alphabet, Legend};
use super::draft::{DIGITS_HINT, Draft, cell_count};
use super::{Case, Format, InputError, Line, ReadOptions, Remark, header};
use crate::model::{Rule, Symbols};

/// What a parser hands on.
#[derive(Default)]
pub(super) struct Parsed {
    pub cases: VecDeque<Case>,
    pub notices: Vec<Remark>,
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
    /// Whether the first board so far has only `stride` symbols, has upper case, and has a `t`.
    fits_stride: bool,
    has_upper_case: bool,
    has_stride_target: bool,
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
            has_stride_target: false,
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
        let follows_header = offset > line.indent();
        let several_rows =
            if draft.rows == 0 { row_ends(before_number, rows, cols, follows_header) } else { None };
        let (ends, next) = match several_rows {
            Some(ends) => {
                let rest = line.words(offset + ends.last().unwrap_or(&0)).next().map(|(at, _)| at);
                (ends, rest)
            }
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
                self.fits_stride &= has_only_stride_symbols(text);
                self.has_upper_case |= text.contains(['S', 'T']);
                self.has_stride_target |= text.contains('t');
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
        let looks_like_stride = self.has_stride_target && !self.has_upper_case && options.symbols.is_none();
        if self.format.is_none() && !self.fits_stride && looks_like_stride {
            out.notices.push("the first board has symbols other than `s`, `t`, `#` and `*`, so this is read as `grid`, not `stride`".into());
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

    /// Ends the input.
    pub fn finish(&mut self, options: &ReadOptions, out: &mut Parsed) -> Result<(), InputError> {
        if let (State::Between, Some(title)) = (&self.state, &self.title) {
            return Err(title.error(title.indent(), self.expected_header("text that no board follows")));
        }
        self.finish_board(options, out)?;
        self.check_count()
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

fn has_only_stride_symbols(text: &str) -> bool {
    text.chars().all(|symbol| symbol == ' ' || Symbols::STRIDE.role(symbol).is_some())
}

/// Where each row ends, if `text` is several rows and not one. On a line of its own, only a word
/// for each row shows that: anything else may be a long row, or a header that is swapped.
fn row_ends(text: &str, rows: usize, cols: usize, follows_header: bool) -> Option<Vec<usize>> {
    let cells = text.char_indices().filter(|&(_, symbol)| symbol != ' ');
    let cell_ends = cells.map(|(at, symbol)| at + symbol.len_utf8());
    let ends_word = |&end: &usize| text.as_bytes().get(end).is_none_or(|&next| next == b' ');
    let (cells, words) = (cell_count(text), cell_ends.clone().filter(ends_word).count());
    let ends: Vec<usize> = cell_ends.clone().skip(cols - 1).step_by(cols).take(rows).collect();
    let is_whole = cells == rows * cols && (words == 1 || ends.iter().all(ends_word));
    if is_whole && (follows_header || (words == rows && cols > 1)) {
        return Some(ends);
    }
    // Words are then rows, so that the fault is put down to the right one.
    (follows_header && cells > words && cells != cols)
        .then(|| cell_ends.filter(ends_word).take(rows).collect())
}
