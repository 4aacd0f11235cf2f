//! Checks a file byte by byte against a judge's format and limits. It forgives nothing, so it
//! shares no code with the readers.

use std::io::{self, BufRead, Read};
use std::ops::RangeInclusive;

use super::Judge;
use crate::format::{Format, InputError};
use crate::model::Role;

/// No valid line is nearly this long.
const LONGEST_LINE: u64 = 200;

/// The judge and the number of cases, or the first fault. With no judge, the first line decides.
pub fn validate(input: impl BufRead, judge: Option<Judge>) -> io::Result<Result<(Judge, u64), InputError>> {
    let mut scanner = Scanner { input, line: Vec::new(), number: 0, at: 0 };
    match scanner.suite(judge) {
        Ok(valid) => Ok(Ok(valid)),
        Err(Halt::Fault(fault)) => Ok(Err(fault)),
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
    at: usize,
}

impl<R: BufRead> Scanner<R> {
    fn suite(&mut self, judge: Option<Judge>) -> Result<(Judge, u64), Halt> {
        self.next_line()?;
        let has_two_numbers = String::from_utf8_lossy(&self.line).split_whitespace().count() == 2;
        let judge = judge.unwrap_or(if has_two_numbers { Judge::Scau17973 } else { Judge::Hdu1010 });
        if self.line.starts_with(b"0 0") {
            return Err(self.fault("expected at least one case, found the terminator".into()));
        }
        let (mut cases, mut has_blank_lines) = (0, None);
        loop {
            if judge.most_cases() == Some(cases) {
                return Err(self.fault(format!("{} allows at most {cases} cases", judge.name())));
            }
            self.case(judge)?;
            cases += 1;
            if judge.format() == Format::Length {
                if self.line.is_empty() || self.line.starts_with(b"0 ") {
                    b"0 0 0".iter().try_for_each(|&byte| self.expect(byte, "the terminator `0 0 0`"))?;
                    self.line_end()?;
                    return if self.line.is_empty() {
                        Ok((judge, cases))
                    } else {
                        Err(self.expected("the end of the file"))
                    };
                }
            } else if self.line.is_empty() {
                return Ok((judge, cases));
            } else if *has_blank_lines.get_or_insert(self.line == b"\n") {
                self.expect(b'\n', "a blank line, as after the first case")?;
                self.next_line()?;
            }
        }
    }

    fn case(&mut self, judge: Judge) -> Result<(), Halt> {
        let rows = self.number("rows", judge.sides())?;
        self.expect(b' ', "one space")?;
        let cols = self.number("cols", judge.sides())?;
        if let Some(lengths) = judge.lengths() {
            self.expect(b' ', "one space")?;
            self.number("T", lengths)?;
        }
        let header = (self.number, self.text());
        self.line_end()?;
        let symbols = Role::ALL.map(|role| judge.format().symbols().first(role));
        let mut is_marked = [false; 2];
        for _ in 0..rows {
            for _ in 0..cols {
                let Some(role) = symbols.iter().position(|symbol| self.line.get(self.at) == Some(symbol))
                else {
                    return Err(self.expected(&format!(
                        "{rows} rows of {cols} cells from `{}`",
                        symbols.escape_ascii()
                    )));
                };
                if is_marked.get_mut(role).is_some_and(|is_marked| std::mem::replace(is_marked, true)) {
                    return Err(self.fault(format!("a second {}", Role::ALL[role].name())));
                }
                self.at += 1;
            }
            self.line_end()?;
        }
        match is_marked.iter().position(|&is_marked| !is_marked) {
            Some(role) => Err(Halt::Fault(InputError::new(
                format!("this board has no {}", Role::ALL[role].name()),
                header.0,
                1,
                &header.1,
            ))),
            None => Ok(()),
        }
    }

    fn number(&mut self, name: &str, range: RangeInclusive<u64>) -> Result<u64, Halt> {
        let digits: String = self.line[self.at..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .map(|&byte| char::from(byte))
            .collect();
        let wanted = format!("{name} from {} to {}", range.start(), range.end());
        match digits.parse() {
            _ if digits.is_empty() => Err(self.expected(&wanted)),
            Ok(number) if range.contains(&number) && !digits.starts_with('0') => {
                self.at += digits.len();
                Ok(number)
            }
            _ => Err(self.fault(format!("expected {wanted}, found {digits}"))),
        }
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
