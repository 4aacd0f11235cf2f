//! Reads saved JSON Lines results back.

use std::io::Read;

use super::{Failure, Input};
use crate::format::{InputError, Source, json_error};
use crate::record::fields::Record;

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
        self.read().map_err(|error| Failure::Input(self.name.clone(), error))
    }

    fn read(&mut self) -> Result<Option<Record>, InputError> {
        let Some(line) = self.source.next_filled_line()? else { return Ok(None) };
        let text = line.raw().trim_end();
        self.line.clear();
        self.line.extend(text.as_bytes());
        serde_json::from_str(text)
            .map(Some)
            .map_err(|error| json_error(&line, &error).with_hint("results must be saved as JSON Lines"))
    }
}
