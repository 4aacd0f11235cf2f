//! Reads saved JSON results back: one a line as they were written, or as another tool has saved them.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::{Failure, Input, Meta, Seal};
use crate::format::{JsonValues, Source, json_error, parsed_record};
use crate::record::fields::Record;
use crate::record::foreign::Foreign;
use crate::record::{Form, json_line};

/// Longer than any record: all the lengths of the largest board take under 80 MiB.
const LONGEST_LINE: usize = 192 << 20;

pub struct SavedRecords {
    pub name: String,
    source: Source<Box<dyn Read + Send>>,
    values: JsonValues,
    /// The text of the last record, as UTF-8, without its line end.
    pub line: Vec<u8>,
}

impl SavedRecords {
    pub fn open(input: &Input) -> Result<SavedRecords, Failure> {
        let source = Source::new(input.open()?).with_longest_line(LONGEST_LINE);
        Ok(SavedRecords { name: input.name(), source, values: JsonValues::default(), line: Vec::new() })
    }

    pub fn next(&mut self) -> Result<Option<Record>, Failure> {
        self.read(parsed_record)
    }

    /// Like `next`, but it takes the records of other programs too.
    pub fn next_of_any_program(&mut self) -> Result<Option<Record>, Failure> {
        self.read(|text| parsed_record(text).or_else(|_| parsed_record(text).map(|Foreign(record)| record)))
    }

    fn read(&mut self, parse: fn(&str) -> serde_json::Result<Record>) -> Result<Option<Record>, Failure> {
        let read = self.values.next(&mut self.source).and_then(|line| {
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
