//! Reads saved JSON results back: one a line as they were written, or as another tool has saved them.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::Arc;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Deserializer, Value};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Failure, Input, Meta, Seal};
use crate::format::{InputError, Line, Source, json_error};
use crate::record::fields::Record;
use crate::record::foreign::Foreign;
use crate::record::{Form, json_line};

/// Longer than any record: all the lengths of the largest board take under 80 MiB.
const LONGEST_LINE: usize = 192 << 20;

pub struct SavedRecords {
    pub name: String,
    source: Source<Box<dyn Read + Send>>,
    /// Text that has been read, from the line with this number, and how much of it has been used.
    pending: (String, usize),
    used: usize,
    /// The text of the last record, as UTF-8, without its line end.
    pub line: Vec<u8>,
}

impl SavedRecords {
    pub fn open(input: &Input) -> Result<SavedRecords, Failure> {
        let source = Source::new(input.open()?).with_longest_line(LONGEST_LINE);
        Ok(SavedRecords {
            name: input.name(),
            source,
            pending: Default::default(),
            used: 0,
            line: Vec::new(),
        })
    }

    pub fn next(&mut self) -> Result<Option<Record>, Failure> {
        self.read(parsed)
    }

    /// Like `next`, but it takes the records of other programs too.
    pub fn next_of_any_program(&mut self) -> Result<Option<Record>, Failure> {
        self.read(|text| parsed(text).or_else(|_| parsed(text).map(|Foreign(record)| record)))
    }

    fn read(&mut self, parse: fn(&str) -> serde_json::Result<Record>) -> Result<Option<Record>, Failure> {
        let read = self.next_value().and_then(|line| {
            let Some(line) = line else { return Ok(None) };
            let text = line.raw().trim_end();
            self.line.clear();
            self.line.extend(text.as_bytes());
            parse(text)
                .map(Some)
                .map_err(|error| json_error(&line, &error).with_hint("results must be saved as JSON Lines"))
        });
        read.map_err(|error| Failure::Input(self.name.clone(), error))
    }

    /// The next value as one line, though it be one of several in an array, or be spread over lines.
    fn next_value(&mut self) -> Result<Option<Line>, InputError> {
        loop {
            let (text, number) = &mut self.pending;
            let rest = text[self.used..]
                .trim_start_matches(|symbol: char| "[],".contains(symbol) || symbol.is_whitespace());
            self.used = text.len() - rest.len();
            let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            let (value, is_spent) = (values.next(), rest.is_empty());
            let end = match value {
                Some(Ok(_)) => Some(values.byte_offset()),
                Some(Err(error)) if !error.is_eof() || rest.len() > LONGEST_LINE => Some(rest.len()),
                _ => None,
            };
            if let Some(end) = end {
                self.used += end;
                return Ok(Some(Line::new(*number, &rest[..end])));
            }
            // A value cannot end before a line with a brace in it.
            loop {
                let Some(line) = self.source.next_filled_line()? else {
                    let torn = text.split_off(self.used);
                    return Ok((!torn.is_empty()).then(|| Line::new(*number, &torn)));
                };
                if is_spent {
                    (*text, *number, self.used) = (line.raw().into(), line.number, 0);
                    break;
                }
                *text += " ";
                *text += line.raw();
                if line.raw().contains('}') || text.len() > LONGEST_LINE {
                    break;
                }
            }
        }
    }
}

/// The bytes that a finished run wrote to `path`, if another tool has since saved the same records
/// in its own way. The seal in `meta` shows that they are the same.
pub fn restored(path: &Path, meta: &Meta) -> Option<Input> {
    let seal =
        meta.seal.as_ref().filter(|_| meta.finished && meta.options["output"] == Form::Jsonl.name())?;
    let (mut file, mut hasher) =
        (BufReader::with_capacity(1 << 16, File::open(path).ok()?), Xxh3Default::new());
    while let Ok(chunk @ [_, ..]) = file.fill_buf() {
        let bytes = chunk.len();
        hasher.update(chunk);
        file.consume(bytes);
    }
    if *seal == Seal::new(seal.results, &hasher) {
        return None;
    }
    hasher.reset();
    let mut records = SavedRecords::open(&Input::File(path.into())).ok()?;
    let (mut copy, mut line) = (BufWriter::new(tempfile::tempfile().ok()?), Vec::new());
    while let Some(record) = records.next().ok()? {
        line.clear();
        json_line(&record, &mut line);
        hasher.update(&line);
        copy.write_all(&line).ok()?;
    }
    let copy = Input::Spooled(records.name, Arc::new(copy.into_inner().ok()?));
    (*seal == Seal::new(seal.results, &hasher)).then_some(copy)
}

fn parsed<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(text).or_else(|error| {
        let mended = serde_json::from_str(text).map(|value| with_whole_numbers(value).to_string());
        mended.and_then(|text| serde_json::from_str(&text)).map_err(|_| error)
    })
}

/// A data frame saves a column of whole numbers that has a gap as `1.0`. Tags stay as they are.
fn with_whole_numbers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_whole_numbers).collect(),
        Value::Object(fields) => {
            let mended =
                |(key, value)| if key == "tags" { (key, value) } else { (key, with_whole_numbers(value)) };
            fields.into_iter().map(mended).collect()
        }
        _ => match value.as_f64() {
            Some(float) if value.is_f64() && float == (float as u64) as f64 => (float as u64).into(),
            _ => value,
        },
    }
}
