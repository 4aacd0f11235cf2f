//! A program's own cases, as a suite for the command line.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::batch::{Outputs, Replaces, form_by_ending};
use crate::format::Format;

impl Format {
    /// Writes the text of a [`suite`](Format::suite) to `path`, whole or not at all. Without `force`, a
    /// file that holds anything else stays as it is, and the error is [`ErrorKind::AlreadyExists`].
    pub fn save(suite: &str, path: &Path, force: bool) -> io::Result<()> {
        form_by_ending(path, &["text", "jsonl"]).map_err(io::Error::other)?;
        let size = fs::metadata(path).ok().filter(fs::Metadata::is_file).map_or(0, |file| file.len());
        if !force && size > 0 && (size != suite.len() as u64 || fs::read(path)? != suite.as_bytes()) {
            return Err(io::Error::new(
                ErrorKind::AlreadyExists,
                format!("{} would be lost", path.display()),
            ));
        }
        let output = Outputs::new(&[], true).claim(Some(path), Replaces::Suite);
        output.and_then(|mut output| output.replace(|draft| draft.write(suite))).map_err(io::Error::other)
    }
}
