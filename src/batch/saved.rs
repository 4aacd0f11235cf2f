//! Reads saved JSON Lines results back.

use std::io::{BufRead, BufReader, Read};

use super::{Failure, Input};
use crate::format::{Line, json_error};
use crate::record::fields::Record;

/// Longer than any record: all the lengths of the largest board take under 80 MiB.
const LONGEST_LINE: u64 = 192 << 20;

pub struct SavedRecords {
    pub name: String,
    input: BufReader<Box<dyn Read + Send>>,
    /// The line of the last record, as UTF-8, without its line end.
    pub line: Vec<u8>,
    number: usize,
}

impl SavedRecords {
    pub fn open(input: &Input) -> Result<SavedRecords, Failure> {
        // PowerShell saves redirected output as UTF-16.
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input.open()?);
        Ok(SavedRecords {
            name: input.name(),
            input: BufReader::with_capacity(1 << 16, Box::new(decoded)),
            line: Vec::new(),
            number: 0,
        })
    }

    pub fn next(&mut self) -> Result<Option<Record>, Failure> {
        loop {
            self.line.clear();
            self.number += 1;
            let read = self.input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.line);
            if read.map_err(|error| Failure::io("read", self.name.as_ref(), error))? == 0 {
                return Ok(None);
            }
            self.line.truncate(self.line.trim_ascii_end().len());
            if !self.line.is_empty() {
                return serde_json::from_slice(&self.line).map(Some).map_err(|error| {
                    let head = &self.line[..self.line.len().min(error.column() + 200)];
                    let error = json_error(&Line::new(self.number, &String::from_utf8_lossy(head)), &error);
                    Failure::Input(
                        self.name.clone(),
                        error.with_hint("results are saved with --output jsonl"),
                    )
                });
            }
        }
    }
}
