//! Reads saved JSON Lines results back.

use std::io::Read;

use super::{Failure, Input};
use crate::format::{InputError, Source, json_error};
use crate::record::fields::Record;
use crate::record::foreign::Foreign;

/// Longer than any record: all the lengths of the largest board take under 80 MiB.
const LONGEST_LINE: usize = 192 << 20;

pub struct SavedRecords {
    pub name: String,
    source: Source<Box<dyn Read + Send>>,
    /// The line of the last record, as UTF-8, without its line end.
    pub line: Vec<u8>,
}

impl SavedRecords {
    pub fn open(input: &Input) -> Result<SavedRecords, Failure> {
        let source = Source::new(input.open()?).with_longest_line(LONGEST_LINE);
        Ok(SavedRecords { name: input.name(), source, line: Vec::new() })
    }

    pub fn next(&mut self) -> Result<Option<Record>, Failure> {
        self.read(|text| serde_json::from_str(text))
    }

    /// Like `next`, but it takes the records of other programs too.
    pub fn next_of_any_program(&mut self) -> Result<Option<Record>, Failure> {
        self.read(|text| {
            serde_json::from_str(text).or_else(|_| serde_json::from_str(text).map(|Foreign(record)| record))
        })
    }

    fn read(&mut self, parse: fn(&str) -> serde_json::Result<Record>) -> Result<Option<Record>, Failure> {
        let located = |error: InputError| Failure::Input(self.name.clone(), error);
        let Some(line) = self.source.next_filled_line().map_err(located)? else { return Ok(None) };
        let text = line.raw().trim_end();
        self.line.clear();
        self.line.extend(text.as_bytes());
        let hinted = |error| json_error(&line, &error).with_hint("results must be saved as JSON Lines");
        parse(text).map(Some).map_err(hinted).map_err(located)
    }
}
