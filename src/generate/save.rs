//! A program's own cases, as a suite for the command line.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::batch::{Outputs, Replaces, form_by_ending};
use crate::format::{Case, Format, ReadOptions, Reader, write_suite};

impl Format {
    /// `cases` as a suite in this format, with lengths in steps. Only JSON Lines keeps names and tags,
    /// and no format says that the start may be revisited. It fails if any other part of a case would
    /// not be read back.
    ///
    /// ```
    /// use exactpath::{Case, Format, Rule};
    ///
    /// let cases = [Case::from(("S.D".parse()?, Rule::exact(2)))];
    /// assert_eq!(Format::Length.suite(&cases).unwrap(), "1 3 2\nS.D\n0 0 0\n");
    /// assert!(Format::Grid.suite(&cases).is_err());
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn suite<'a>(self, cases: impl IntoIterator<Item = &'a Case>) -> Result<String, String> {
        let own = |case: &Case| Case { format: self, unit: Default::default(), ..case.clone() };
        let cases: Vec<Case> = cases.into_iter().map(own).collect();
        let revisit_start = cases.first().ok_or("there are no cases to write")?.rule.revisit_start();
        if cases.iter().any(|case| case.rule.revisit_start() != revisit_start) {
            return Err("only some of the cases may revisit the start, which one suite cannot say".into());
        }
        let text = write_suite(&cases)?;
        let options = ReadOptions { format: Some(self), revisit_start, ..ReadOptions::default() };
        let mut read = Reader::new(&text[..], options).map(|case| case.map(|case| case.id()));
        match cases.iter().position(|case| read.next() != Some(Ok(case.id()))) {
            Some(index) => Err(format!("the {self} format cannot hold case {}", index + 1)),
            None => Ok(String::from_utf8_lossy(&text).into()),
        }
    }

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
