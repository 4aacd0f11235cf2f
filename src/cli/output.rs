//! Where results go: a file, or standard output.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::batch::{Failure, create_output, is_stdout};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputKind {
    Text,
    Jsonl,
    Csv,
}

/// Writes at once, with no buffer: callers bring whole pieces.
pub struct Output {
    writer: Box<dyn Write>,
    name: PathBuf,
    pub is_terminal: bool,
}

impl Output {
    pub fn open(path: Option<&Path>) -> Result<Output, Failure> {
        Ok(match path.filter(|path| !is_stdout(path)) {
            Some(path) => {
                Output { writer: Box::new(create_output(path)?), name: path.into(), is_terminal: false }
            }
            None => Output::stdout(),
        })
    }

    pub fn stdout() -> Output {
        Output {
            writer: Box::new(io::stdout()),
            name: "the output".into(),
            is_terminal: io::stdout().is_terminal(),
        }
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        let written = self.writer.write_all(bytes.as_ref()).and_then(|()| self.writer.flush());
        written.map_err(|error| Failure::io("write", &self.name, error))
    }
}

/// Writes a whole file.
pub fn save(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    Output::open(Some(path))?.write(bytes)
}
