//! Checks a file byte by byte against a contest's format and limits. It forgives nothing, so it
//! shares no code with the readers.

mod case;

use std::io::{self, BufRead, Read};
use std::ops::Range;

use self::case::{Object, Seen};
use super::Contest;
use crate::format::{Format, InputError};
use crate::generate::{Judge, LengthChoice, Span};
use crate::model::{Board, Role, Rule};

/// No valid line is this long, not even the largest board as JSON.
const LONGEST_LINE: u64 = 32 << 20;

/// A case that has passed.
pub struct Valid {
    /// Where it stands in the file.
    pub bytes: Range<usize>,
    /// Its rows, columns and length.
    pub numbers: [Option<u64>; 3],
}

/// Tells `each` of the cases, and gives the contest with their number or the first fault. With no
/// contest, the first line picks a judge.
pub fn validate(
    input: impl BufRead,
    contest: Option<&Contest>,
    each: impl FnMut(Valid),
) -> io::Result<(Contest, Result<u64, InputError>)> {
    let mut scanner = Scanner { input, line: Vec::new(), number: 0, offset: 0, at: 0 };
    let begun = scanner.next_line();
    let contest = contest.cloned().unwrap_or_else(|| match format_of(&scanner.line, &Contest::default()) {
        Format::Stride => Contest::of(Judge::Scau17973),
        _ => Contest::of(Judge::Hdu1010),
    });
    match begun.and_then(|()| scanner.suite(&contest, each)) {
        Ok(cases) => Ok((contest, Ok(cases))),
        Err(Halt::Fault(fault)) => Ok((contest, Err(fault))),
        Err(Halt::Io(error)) => Err(error),
    }
}

enum Halt {
    Fault(InputError),
    Io(io::Error),
}

struct Scanner<R> {
    input: R,
    /// The line in hand with its line end. It is empty at the end of the file.
    line: Vec<u8>,
    number: usize,
    /// The bytes before the line.
    offset: usize,
    at: usize,
}

/// The format of a file that begins with `line`, unless the contest's limits need another.
fn format_of(line: &[u8], contest: &Contest) -> Format {
    let has_lengths = contest
        .lengths
        .as_ref()
        .filter(|&lengths| *lengths != LengthChoice::All)
        .map(|lengths| *lengths != LengthChoice::None);
    let is_unit = contest.pattern.as_ref().map(Rule::is_unit).or(contest.looping.then_some(true));
    let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count();
    let seen = match line.first() {
        Some(b'{') => Some(Format::Jsonl),
        Some(b'S' | b'D' | b'X' | b'.') => (has_lengths != Some(true)).then_some(Format::Grid),
        _ if words == 2 => (has_lengths != Some(true) && is_unit != Some(true)).then_some(Format::Stride),
        _ => has_lengths.unwrap_or(is_unit != Some(false)).then_some(Format::Length),
    };
    contest.format.or(seen).or_else(|| Some(contest.recipe().ok()?.format)).unwrap_or(Format::Jsonl)
}

impl<R: BufRead> Scanner<R> {
    /// The first line is in hand.
    fn suite(&mut self, contest: &Contest, mut each: impl FnMut(Valid)) -> Result<u64, Halt> {
        let format = format_of(&self.line, contest);
        let any_side = 1..=Board::MAX_SIDE as u64;
        let size = &contest.size.clone().unwrap_or([any_side.clone(), any_side]);
        if self.line.starts_with(b"0 0") {
            return Err(self.fault("expected at least one case, found the terminator".into()));
        }
        let (mut cases, mut has_blank_lines) = (0, None);
        loop {
            if contest.most_cases == Some(cases) {
                let noun = if cases == 1 { "case" } else { "cases" };
                return Err(self.fault(format!("{} allows at most {cases} {noun}", contest.name())));
            }
            let (first_line, first_byte) = ((self.number, self.text()), self.offset);
            let mut seen = Seen::new(contest);
            match format {
                Format::Length | Format::Stride => self.headed_case(format, size, contest, &mut seen)?,
                Format::Grid | Format::Map => self.bare_case(size, &mut seen)?,
                Format::Jsonl => self.json_case(size, contest, &mut seen)?,
            }
            if let Err(message) = seen.check(contest) {
                return Err(Halt::Fault(InputError::new(message, first_line.0, 1, &first_line.1)));
            }
            each(Valid { bytes: first_byte..self.offset, numbers: seen.numbers() });
            cases += 1;
            match format {
                Format::Length if self.line.is_empty() || self.line.starts_with(b"0 ") => {
                    self.terminator()?;
                    return Ok(cases);
                }
                _ if self.line.is_empty() => return Ok(cases),
                Format::Stride | Format::Grid if *has_blank_lines.get_or_insert(self.line == b"\n") => {
                    self.expect(b'\n', "a blank line, as after the first case")?;
                    self.next_line()?;
                }
                _ => {}
            }
        }
    }

    fn terminator(&mut self) -> Result<(), Halt> {
        b"0 0 0".iter().try_for_each(|&byte| self.expect(byte, "the terminator `0 0 0`"))?;
        self.line_end()?;
        if self.line.is_empty() { Ok(()) } else { Err(self.expected("the end of the file")) }
    }

    fn headed_case(
        &mut self,
        format: Format,
        size: &[Span; 2],
        contest: &Contest,
        seen: &mut Seen,
    ) -> Result<(), Halt> {
        let rows = self.number("rows", &size[0])?;
        self.expect(b' ', "one space")?;
        let cols = self.number("cols", &size[1])?;
        if format == Format::Length {
            self.expect(b' ', "one space")?;
            seen.length = Some(match &contest.lengths {
                Some(LengthChoice::Between(lengths)) => self.number("T", lengths)?,
                _ => self.number("T", &(0..=u64::MAX))?,
            });
        }
        self.line_end()?;
        (0..rows).try_for_each(|_| self.row(format, Some(rows), cols, seen).and_then(|()| self.line_end()))
    }

    /// Rows as wide as the first, up to a blank line.
    fn bare_case(&mut self, size: &[Span; 2], seen: &mut Seen) -> Result<(), Halt> {
        let cols = self.line.iter().take_while(|byte| byte.is_ascii_graphic()).count() as u64;
        if cols == 0 {
            return Err(self.expected("a row"));
        }
        self.within("cols", &size[1], cols)?;
        let mut rows = 0;
        while !matches!(self.line[..], [] | [b'\n']) {
            self.row(Format::Grid, None, cols, seen)?;
            self.line_end()?;
            rows += 1;
        }
        self.within("rows", &size[0], rows)
    }

    fn json_case(&mut self, size: &[Span; 2], contest: &Contest, seen: &mut Seen) -> Result<(), Halt> {
        if self.line.first() != Some(&b'{') {
            return Err(self.expected("a JSON object"));
        }
        let text = self.line.trim_ascii_end().to_vec();
        let object: Object = serde_json::from_slice(&text).map_err(|error| {
            self.at = error.column().saturating_sub(1);
            self.fault(error.to_string().split(" at line ").next().unwrap_or_default().into())
        })?;
        seen.take_keys(&object).map_err(|message| self.fault(message))?;
        let Object { board, strides, length, .. } = object;
        let strides = strides.unwrap_or(vec![1]);
        let pattern = Rule::pattern(&strides).map_err(|error| self.fault(error.to_string()))?;
        if let Some(wanted) = contest.pattern.as_ref().filter(|&wanted| *wanted != pattern) {
            return Err(self.fault(format!("expected the strides {:?}, found {strides:?}", wanted.strides())));
        }
        if seen.is_loop && !pattern.is_unit() {
            return Err(self.fault(format!("a loop takes single steps, not the strides {strides:?}")));
        }
        match (&contest.lengths, seen.length, length) {
            (Some(LengthChoice::Between(lengths)), Some(length), _) => {
                self.within("a length", lengths, length)?
            }
            (Some(LengthChoice::None), _, Some(length)) => {
                return Err(self.fault(format!("expected no length, found {length}")));
            }
            (Some(LengthChoice::Between(lengths)), None, Some(word)) => {
                return Err(self.fault(format!("expected {}, found {word}", ranged("a length", lengths))));
            }
            (Some(LengthChoice::Between(_)), _, None) => {
                return Err(self.fault("this case has no length".into()));
            }
            _ => {}
        }
        let (rows, cols) = (board.len() as u64, board.first().map_or(0, |row| row.len() as u64));
        self.within("rows", &size[0], rows)?;
        self.within("cols", &size[1], cols)?;
        for row in board {
            self.at = row.as_ptr().addr() - text.as_ptr().addr();
            self.row(Format::Jsonl, Some(rows), cols, seen)?;
            self.expect(b'"', "the end of the row")?;
        }
        self.at = text.len();
        self.line_end()
    }

    fn row(&mut self, format: Format, rows: Option<u64>, cols: u64, seen: &mut Seen) -> Result<(), Halt> {
        seen.cols = cols as usize;
        let symbols = Role::ALL.map(|role| format.symbols().first(role));
        for _ in 0..cols {
            let Some(role) = symbols.iter().position(|symbol| self.line.get(self.at) == Some(symbol)) else {
                let rows = rows.map(|rows| format!("{rows} ")).unwrap_or_default();
                return Err(
                    self.expected(&format!("{rows}rows of {cols} cells from `{}`", symbols.escape_ascii()))
                );
            };
            if !seen.add(Role::ALL[role]) {
                return Err(self.fault(format!("a second {}", Role::ALL[role].name())));
            }
            self.at += 1;
        }
        Ok(())
    }

    fn number(&mut self, name: &str, range: &Span) -> Result<u64, Halt> {
        let digits = self.line[self.at..].iter().take_while(|byte| byte.is_ascii_digit());
        let digits: String = digits.take(24).map(|&byte| char::from(byte)).collect();
        match digits.parse() {
            _ if digits.is_empty() => Err(self.expected(&ranged(name, range))),
            Ok(number) if range.contains(&number) && (digits == "0" || !digits.starts_with('0')) => {
                self.at += digits.len();
                Ok(number)
            }
            _ => Err(self.fault(format!("expected {}, found {digits}", ranged(name, range)))),
        }
    }

    fn within(&self, name: &str, range: &Span, number: u64) -> Result<(), Halt> {
        let fault = || self.fault(format!("expected {}, found {number}", ranged(name, range)));
        range.contains(&number).then_some(()).ok_or_else(fault)
    }

    fn expect(&mut self, byte: u8, name: &str) -> Result<(), Halt> {
        if self.line.get(self.at) != Some(&byte) {
            return Err(self.expected(name));
        }
        self.at += 1;
        Ok(())
    }

    fn line_end(&mut self) -> Result<(), Halt> {
        self.expect(b'\n', "a line feed")?;
        self.next_line()
    }

    fn next_line(&mut self) -> Result<(), Halt> {
        self.offset += self.line.len();
        self.line.clear();
        (self.number, self.at) = (self.number + 1, 0);
        self.input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.line).map(drop).map_err(Halt::Io)
    }

    fn expected(&self, wanted: &str) -> Halt {
        let found = match self.line[self.at..] {
            [] => "the end of the file".into(),
            [b'\n', ..] if self.at == 0 => "a blank line".into(),
            [b'\n', ..] => "the end of the line".into(),
            [b'\r', ..] => "a carriage return".into(),
            [b' ', ..] => "a space".into(),
            [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] => "a byte-order mark".into(),
            [byte, ..] => format!("`{}`", byte.escape_ascii()),
        };
        self.fault(format!("expected {wanted}, found {found}"))
    }

    fn fault(&self, message: String) -> Halt {
        Halt::Fault(InputError::new(message, self.number, self.at + 1, &self.text()))
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.line).trim_end_matches(['\r', '\n']).into()
    }
}

fn ranged(name: &str, range: &Span) -> String {
    match (range.start(), range.end()) {
        (low, high) if low == high => format!("{name} to be {low}"),
        (low, &u64::MAX) => format!("{name} of {low} or more"),
        (low, high) => format!("{name} from {low} to {high}"),
    }
}
