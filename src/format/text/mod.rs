//! The `length`, `stride` and `grid` formats. They share one parser, because only the first board
//! tells them apart.

mod bare;
mod between;
mod blank;
mod enclosed;
mod headed;
mod list;

use self::bare::Doubt;
use self::blank::has_separator;
use super::alphabet::Legend;
use super::asked::Asked;
use super::draft::Draft;
use super::drawing::Stroke;
use super::header;
use super::line::Place;
use super::parsed::Parsed;
use super::row::{self, QUOTES, Row, SEPARATORS};
use super::terrain::MISPLACED;
use super::{Format, InputError, Line, ReadOptions, Remark, Setting};
use crate::model::{Rule, Symbols};

enum State {
    Between,
    /// Inside a board whose header gives this length.
    Headed(Draft, Option<u64>),
    /// After a line that may begin a board without a header.
    First(Place),
    /// Inside a board that a blank line ends.
    Bare(Draft),
    Terminated,
}

pub(super) struct TextParser {
    /// `None` until the first board settles it.
    format: Option<Format>,
    legend: Legend,
    lists: list::Scanner,
    /// The lines of a drawing that has not ended.
    drawing: Vec<Stroke>,
    state: State,
    doubt: Option<Doubt>,
    cases: u64,
    /// The leading case count, and its line.
    announced: Option<(u64, Line)>,
    /// A title that no board has followed yet.
    title: Option<Line>,
    /// The last blank line that ended a board, or stood among its rows.
    gap: Option<Line>,
    /// The rows and columns of the board before.
    last_size: Option<(usize, usize)>,
    /// A board without a header may begin: none has ended since the last blank line or title.
    separated: bool,
    /// Whether the first board so far has only `stride` symbols, has upper case, and has a `t`.
    fits_stride: bool,
    has_upper_case: bool,
    has_stride_target: bool,
    has_headers: bool,
    /// The board before needed no marks for its ends, so half of it would have passed for a board.
    has_no_marks: bool,
    /// A board was a list, so the text round it may be a program, or the rest of a problem statement.
    has_lists: bool,
}

impl TextParser {
    pub fn new(options: &ReadOptions) -> TextParser {
        TextParser {
            format: options.format,
            legend: Legend::new(options.format.unwrap_or(Format::Grid), options),
            lists: list::Scanner::default(),
            drawing: Vec::new(),
            state: State::Between,
            doubt: None,
            cases: 0,
            announced: None,
            title: None,
            gap: None,
            last_size: None,
            separated: true,
            fits_stride: options.symbols.is_none() && options.numbers.is_none(),
            has_upper_case: false,
            has_stride_target: false,
            has_headers: false,
            has_no_marks: false,
            has_lists: false,
        }
    }

    /// The judge's format, if a well-formed case may come next and be read without this parser.
    #[inline]
    pub fn expects_judge_case(&self) -> Option<Format> {
        let is_ready = matches!(self.state, State::Between)
            && self.has_room()
            && self.title.is_none()
            && !self.lists.is_open()
            && self.drawing.is_empty();
        self.format.filter(|format| is_ready && matches!(format, Format::Length | Format::Stride))
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.announced.as_ref().is_none_or(|&(count, _)| self.cases < count)
    }

    /// Notes a finished case, by its rows and columns. False if it is the last that the case count announced.
    #[inline]
    pub fn count_case(&mut self, size: (usize, usize)) -> bool {
        self.cases += 1;
        self.last_size = Some(size);
        self.separated = false;
        self.has_room()
    }

    pub fn feed(&mut self, line: &Line, out: &mut Parsed) -> Result<(), InputError> {
        self.read_in_doubt(Some(line), out).map_err(|error| self.suggest_symbols(error))
    }

    fn read(&mut self, line: &Line, out: &mut Parsed) -> Result<(), InputError> {
        if self.takes_stroke(line, out)? {
            return Ok(());
        }
        let is_mark = |symbol: char| SEPARATORS.contains(&symbol) || QUOTES.contains(&symbol);
        let spaced;
        let mut line = line;
        if let Some(start) = if self.lists.is_open() { Some(0) } else { list::start(line, &self.legend) } {
            return self.read_list(line, start, out);
        } else if header::is_table_markup(line, &self.legend) {
            return Ok(());
        } else if line
            .text()
            .bytes()
            .fold(false, |any, byte| any | matches!(byte, b',' | b';' | b'|' | b'"' | b'\''))
        {
            spaced =
                line.clone().with_spaces_for(|symbol| is_mark(symbol) && self.legend.role(symbol).is_none());
            line = &spaced;
        }
        self.steps(line, Some(line.indent()), out)
    }

    fn steps(&mut self, line: &Line, mut offset: Option<usize>, out: &mut Parsed) -> Result<(), InputError> {
        while let Some(at) = offset {
            offset = self.step(line, at, out)?;
        }
        Ok(())
    }

    /// Reads from `offset` on, and returns where to go on if the line holds more.
    fn step(&mut self, line: &Line, offset: usize, out: &mut Parsed) -> Result<Option<usize>, InputError> {
        let text = &line.text()[offset..];
        let is_empty = text.is_empty() && !self.is_row_of_blanks(line);
        let is_break = is_empty || header::is_fence(text);
        match &self.state {
            State::First(first) if is_break && self.cannot_be_row(first) => return Ok(None),
            State::First(_) | State::Bare(_) if is_break => {
                self.gap = is_empty.then(|| line.clone());
                self.finish_board(out)?;
            }
            State::First(_) => {
                return self.settle_first_line(Some(self.next_row(line)), out).map(|()| Some(offset));
            }
            State::Bare(draft) if self.is_next_side(draft, line) => {
                return self.finish_board(out).map(|()| Some(offset));
            }
            State::Bare(_) => {
                return self.push_row(&Row::of_line(line, offset, &self.legend)?, line, out).map(|()| None);
            }
            State::Headed(draft, _) if is_empty && has_separator(line) && draft.rows() > 0 => {
                self.gap = Some(line.clone());
            }
            _ if is_empty => {}
            State::Headed(..) => return self.headed_rows(line, offset, out),
            _ if is_break => {}
            State::Between => return self.between_boards(line, offset, out),
            State::Terminated => self.after_terminator(line, offset, out)?,
        }
        self.separated = true;
        Ok(None)
    }

    fn push_row(&mut self, row: &Row, line: &Line, out: &mut Parsed) -> Result<(), InputError> {
        let (State::Headed(draft, _) | State::Bare(draft)) = &mut self.state else { return Ok(()) };
        draft.push(row, line, &self.legend)?;
        if self.format.is_none() {
            let text = line.text().get(row.offset(0)..row.end).unwrap_or("");
            self.fits_stride &= text
                .chars()
                .all(|symbol| self.legend.role(symbol).is_none() || Symbols::STRIDE.role(symbol).is_some());
            self.has_upper_case |= text.contains(['S', 'T']);
            self.has_stride_target |= text.contains('t');
        }
        if draft.is_whole() { self.finish_board(out) } else { Ok(()) }
    }

    fn finish_board(&mut self, out: &mut Parsed) -> Result<(), InputError> {
        self.settle_first_line(None, out)?;
        let (draft, length) = match std::mem::replace(&mut self.state, State::Between) {
            State::Headed(draft, length) => (draft, length),
            State::Bare(draft) => (draft, None),
            other => {
                self.state = other;
                return Ok(());
            }
        };
        let format = self.format.unwrap_or_else(|| self.first_format(out));
        self.settle(format, &out.options);
        let asked = Asked {
            pattern: (format == Format::Stride).then_some(Rule::ONE_TWO),
            length,
            ..Asked::default()
        };
        let origin = draft.origin.clone();
        let case = draft.finish(&self.legend, out);
        let case =
            case.and_then(|terrain| terrain.into_case(&origin, format, asked, &self.legend, &out.options));
        let case = case.map_err(|error| self.blame_blank_line(error, &origin))?;
        self.has_no_marks =
            !out.options.ends().contains(&None) || !case.board.has_fixed_ends() || self.legend.has_numbers();
        self.count_case((case.board.rows(), case.board.cols()));
        self.doubt = None;
        out.push(case);
        Ok(())
    }

    /// The format that the symbols of a first board under `rows cols` show.
    fn first_format(&self, out: &mut Parsed) -> Format {
        if self.fits_stride && self.has_upper_case {
            let notice = Remark::from("this fits both `stride` and `grid`, and is read as `stride`");
            out.notice("format", notice.with_remedy("to say otherwise", Setting::Format(Format::Grid)));
        } else if !self.fits_stride
            && self.has_stride_target
            && !self.has_upper_case
            && out.options.symbols.is_none()
        {
            out.notice("format", "the first board has symbols other than `s`, `t`, `#` and `*`, so this is read as `grid`, not `stride`");
        }
        if self.fits_stride { Format::Stride } else { Format::Grid }
    }

    fn settle(&mut self, format: Format, options: &ReadOptions) {
        if self.format.replace(format).is_none() {
            self.legend = Legend::new(format, options);
        }
    }

    /// Ends the input.
    pub fn finish(&mut self, out: &mut Parsed) -> Result<(), InputError> {
        self.read_in_doubt(None, out).map_err(|error| self.suggest_symbols(error))
    }

    fn read_end(&mut self, out: &mut Parsed) -> Result<(), InputError> {
        self.finish_drawing(out)?;
        self.lists.finish()?;
        self.check_last_title()?;
        self.finish_board(out)?;
        self.check_count()
    }

    /// A file that fails at a line of digits before its first board may be drawn in digits.
    fn suggest_symbols(&self, error: InputError) -> InputError {
        let text = error.excerpt().0;
        let is_digits = text.bytes().all(|byte| byte.is_ascii_digit() || b" \t,;|\"[]-._X#".contains(&byte))
            && text.contains(|symbol: char| symbol.is_ascii_digit());
        let is_explained =
            error.remark().settings().next().is_some() || error.message().starts_with(MISPLACED);
        if self.cases == 0 && is_digits && !self.legend.has_digits() && !is_explained {
            return error.reworded(row::suggest_digits);
        }
        error
    }
}

fn note_other_text(line: &Line, out: &mut Parsed) {
    out.notice("other text", format!("the text beside the lists, from line {}, is ignored", line.number));
}
