//! The log of a retry. Each new result is appended by the thread that found it, in any order, and
//! the result file is not touched until they all go into it at once. So a kill loses neither.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Failure, Meta};
use crate::record::json_line;

#[derive(Serialize, Deserialize)]
pub struct Retried {
    pub case: u64,
    /// As it would stand in the result file.
    pub result: String,
    /// Its entry in the file of proofs, or nothing.
    pub proof: String,
}

pub struct RetryLog {
    path: PathBuf,
    file: Mutex<File>,
}

impl RetryLog {
    /// Starts the log of `results`, or goes on with it.
    pub fn open(results: &Path) -> Result<RetryLog, Failure> {
        let path = Meta::retry_path_for(results);
        let failed = |error| Failure::io("write", &path, error);
        let mut file = File::options().append(true).create(true).open(&path).map_err(failed)?;
        // This ends a line that a kill has torn.
        file.write_all(b"\n").map_err(failed)?;
        Ok(RetryLog { path, file: Mutex::new(file) })
    }

    pub fn add(&self, retried: &Retried) -> Result<(), Failure> {
        let mut line = Vec::new();
        json_line(retried, &mut line);
        let written = self.file.lock().unwrap_or_else(PoisonError::into_inner).write_all(&line);
        written.map_err(|error| Failure::io("write", &self.path, error))
    }

    /// Its whole entries, by case.
    pub fn read(&self) -> Result<BTreeMap<u64, Retried>, Failure> {
        let read = || -> io::Result<_> {
            let mut entries = BTreeMap::new();
            for line in BufReader::new(File::open(&self.path)?).split(b'\n') {
                entries.extend(serde_json::from_slice(&line?).map(|entry: Retried| (entry.case, entry)));
            }
            Ok(entries)
        };
        read().map_err(|error| Failure::io("read", &self.path, error))
    }

    pub fn remove(&self) -> Result<(), Failure> {
        fs::remove_file(&self.path).map_err(|error| Failure::io("remove", &self.path, error))
    }
}
