//! The shape of a file of results: writing one, and telling a sound result in it from damage.

use std::io::{self, BufRead};

use super::columns::{self, Column};
use super::fields::Record;
use super::{Answered, Form, csv, json_line, text};
use crate::format::Case;
use crate::model::Verdict;
use crate::solver::Question;

/// A form, with its columns if it is CSV.
#[derive(Clone)]
pub struct Schema {
    pub form: Form,
    columns: Vec<&'static Column>,
}

impl Schema {
    pub fn new(form: Form, question: Question) -> Schema {
        let columns = if form == Form::Csv { columns::of(question, false).collect() } else { Vec::new() };
        Schema { form, columns }
    }

    /// That of a saved CSV file. One of an earlier release lacks the columns that came since.
    pub fn of_header(header: &[u8]) -> Option<Schema> {
        let mut known = columns::all();
        let find = |name: &[u8]| known.find(|column| column.name.as_bytes() == name);
        let columns: Vec<&Column> = raw_fields(header).map(find).collect::<Option<_>>()?;
        let has = |name: &str| columns.iter().any(|column| column.name == name);
        (has("case") && has("verdict")).then_some(Schema { form: Form::Csv, columns })
    }

    /// The schema with the columns of both.
    pub fn union(&self, other: &Schema) -> Schema {
        let columns = columns::all().filter(|column| self.has(column) || other.has(column)).collect();
        Schema { form: self.form, columns }
    }

    fn has(&self, column: &Column) -> bool {
        self.columns.iter().any(|&own| std::ptr::eq(own, column))
    }

    /// What comes before the first result.
    pub fn header(&self) -> Vec<u8> {
        if self.form == Form::Csv { csv::header(self.columns.iter().copied()) } else { Vec::new() }
    }

    /// Appends one result.
    #[inline]
    pub fn write(&self, answered: &Answered, out: &mut Vec<u8>) {
        match self.form {
            Form::Text { with_path } => text::write(answered, with_path, out),
            _ => self.write_record(&Record::new(answered), out),
        }
    }

    /// Appends a record as CSV if that is the form, and otherwise as JSON.
    pub fn write_record(&self, record: &Record, out: &mut Vec<u8>) {
        match self.form {
            Form::Csv => csv::write(record, self.columns.iter().copied(), out),
            _ => json_line(record, out),
        }
    }

    /// Appends a CSV `row` of this schema as one of `wider`, with the columns that it lacks empty.
    pub fn widen(&self, row: &[u8], wider: &Schema, out: &mut Vec<u8>) {
        let mut fields = self.columns.iter().zip(raw_fields(row)).peekable();
        for &column in &wider.columns {
            let field = fields.next_if(|&(&own, _)| std::ptr::eq(own, column));
            out.extend(field.map_or(&[][..], |(_, field)| field));
            out.push(b',');
        }
        out.pop();
        out.push(b'\n');
    }

    /// The verdict of a saved result, if it is sound and is that of case `number`. Text has no
    /// numbers, so a sound line passes for that of any case.
    pub fn verdict_of(&self, result: &[u8], number: u64) -> Option<Verdict> {
        match self.form {
            Form::Jsonl => {
                let record: Record = serde_json::from_slice(result).ok()?;
                (record.case == number).then_some(record.verdict)
            }
            Form::Csv => self.verdict_of_row(result, number),
            Form::Text { .. } => verdict_of_line(result),
        }
    }

    /// The record of a saved result. Text has none.
    pub fn record(&self, result: &[u8]) -> Option<Record> {
        match self.form {
            Form::Jsonl => serde_json::from_slice(result).ok(),
            Form::Csv => csv::read(result, self.columns.iter().copied()),
            Form::Text { .. } => None,
        }
    }

    /// Whether nothing in a saved result speaks against its being that of `question` about `case`.
    pub fn may_answer(&self, result: &[u8], question: Question, case: &Case) -> bool {
        matches!(self.form, Form::Text { .. })
            || self.record(result).is_some_and(|record| {
                record.id == Some(format!("{:016x}", case.id()))
                    && record.question().name() == question.name()
                    && (record.count.is_none() || record.length == question.length(case))
            })
    }

    /// Whether the `new` result of case `number` should replace the `old`. An answer is never
    /// replaced, and the best path of an undecided `longest` not by a shorter one.
    pub fn improves(&self, new: &[u8], old: &[u8], number: u64) -> bool {
        let best = |result: &[u8]| match self.record(result) {
            Some(record) => record.longest?,
            None => str::from_utf8(result).ok()?.split_once("..")?.0.parse().ok(),
        };
        self.verdict_of(old, number) == Some(Verdict::Unknown)
            && self
                .verdict_of(new, number)
                .is_some_and(|verdict| verdict != Verdict::Unknown || best(new) >= best(old))
    }

    fn verdict_of_row(&self, row: &[u8], number: u64) -> Option<Verdict> {
        let (mut fields, mut verdict) = (raw_fields(row), None);
        for column in &self.columns {
            let field = fields.next()?;
            match column.name.as_str() {
                "case" if str::from_utf8(field).ok()?.parse() != Ok(number) => return None,
                "verdict" => verdict = Verdict::named(str::from_utf8(field).ok()?),
                // Users' text, which is quoted or is a name, may hold anything.
                "name" => {}
                _ if !field.starts_with(b"\"") && !is_printable(field) => return None,
                _ => {}
            }
        }
        verdict.filter(|_| fields.next().is_none())
    }
}

impl Form {
    /// Reads one whole result, or a header, into `result`. False at the end, or at a torn last one.
    pub fn read_result(self, input: &mut impl BufRead, result: &mut Vec<u8>) -> io::Result<bool> {
        result.clear();
        let mut is_quoted = false;
        loop {
            let start = result.len();
            if input.read_until(b'\n', result)? == 0 || !result.ends_with(b"\n") {
                return Ok(false);
            }
            // A name in CSV may hold line ends, between quotes.
            is_quoted ^= self == Form::Csv && memchr::memchr_iter(b'"', &result[start..]).count() % 2 == 1;
            if !is_quoted {
                return Ok(true);
            }
        }
    }
}

fn verdict_of_line(line: &[u8]) -> Option<Verdict> {
    let line = str::from_utf8(line).ok()?.strip_suffix('\n')?;
    let is_number = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    match line
        .split_whitespace()
        .next()
        .filter(|_| line.split('±').all(|part| is_printable(part.as_bytes())))?
    {
        range if range.contains("..") => Some(Verdict::Unknown),
        "none" | "0" => Some(Verdict::No),
        // A number, a lower bound, a length with its count, or an estimate.
        word => Verdict::named(word).or(word
            .trim_end_matches('+')
            .split([':', '.', 'e'])
            .all(is_number)
            .then_some(Verdict::Yes)),
    }
}

fn is_printable(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| (b' '..=b'~').contains(byte))
}

/// The fields of a CSV row as they were written, quotes and all.
fn raw_fields(row: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut is_quoted = false;
    row.strip_suffix(b"\n").unwrap_or(row).split(move |&byte| {
        is_quoted ^= byte == b'"';
        byte == b',' && !is_quoted
    })
}
