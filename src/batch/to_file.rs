//! A program's cases, answered into a result file like those of the command line.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use super::suite_run::{Console, RunEnd, SuiteRun};
use super::{Failure, Outputs, Remedy, Replaces, Runner, Selection, Start, Suite, form_by_ending};
use crate::format::Case;
use crate::record::flat::Record;
use crate::record::{Form, Schema};

/// Why a result file cannot be written, resumed or read.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct FileError {
    message: String,
    /// The ways to start that would get past it.
    pub remedies: &'static [Start],
    /// Whether the file holds something else, and is not just out of reach.
    pub is_refusal: bool,
}

impl From<Failure> for FileError {
    fn from(failure: Failure) -> FileError {
        let remedies: &[Start] = match failure {
            Failure::Mendable(_, Remedy::ResumeOrForce) => &[Start::Resume, Start::Forced],
            Failure::Mendable(_, Remedy::Retry) => &[Start::Retry],
            Failure::Mendable(..) => &[Start::Forced],
            _ => &[],
        };
        FileError { message: failure.to_string(), remedies, is_refusal: !remedies.is_empty() }
    }
}

struct Follower<F>(F);

impl<F: FnMut(u64, u64)> Console for Follower<F> {
    /// Only text and proofs give rise to any.
    fn notice(&mut self, _: &str) {}

    fn tick(&mut self, done: u64, expected: Option<u64>) -> Result<bool, Failure> {
        (self.0)(done, expected.unwrap_or(done));
        Ok(true)
    }
}

impl Runner<'_> {
    /// Writes the results of `cases` to `path` as they come: as CSV if its name ends so, and otherwise
    /// as JSON Lines. The command line can resume and retry such a file, and this one of its files.
    ///
    /// `progress` is told every so often how many cases are done, and how many this run has to do.
    /// Returns all the records of the file, which are only the first ones if the run was stopped.
    pub fn run_to_file(
        self,
        cases: impl IntoIterator<Item: Into<Case>>,
        path: &Path,
        start: Start,
        progress: impl FnMut(u64, u64),
    ) -> Result<impl Iterator<Item = Result<Record, FileError>> + 'static, FileError> {
        let form = form_by_ending(path, &["jsonl", "csv"]).map(|form| [Form::Jsonl, Form::Csv][form]);
        let form = form.map_err(|failure| FileError { is_refusal: true, ..failure.into() })?;
        let replaces = if start.keeps_results() { Replaces::UnfinishedRun } else { Replaces::NothingDear };
        let out = Outputs::new(&[], start == Start::Forced).claim(Some(path), replaces)?;
        out.plain_path().ok_or_else(|| Failure::from(format!("{} is not a plain file", path.display())))?;
        let mut schema = Schema::new(form, self.question());
        let run = SuiteRun {
            suite: Suite::Cases(cases.into_iter().map(Into::into).collect()),
            selection: Selection::ALL,
            form,
            start,
            // Without a `.meta`, nothing would say what limits it had.
            keeps_meta: true,
            options: self.describe(form),
            sums_work: false,
            on_remark: |_, _| {},
        };
        let RunEnd { totals, resumed, is_complete, .. } =
            run.run(self, out, None, &mut Follower(progress))?;
        let has_results = is_complete? || totals.cases() + resumed > 0;

        let name = path.to_owned();
        let failed = move |error| FileError::from(Failure::io("read", &name, error));
        let mut input =
            has_results.then(|| File::open(path)).transpose().map_err(&failed)?.map(BufReader::new);
        let mut result = Vec::new();
        if let Some(input) = input.as_mut().filter(|_| form == Form::Csv) {
            form.read_result(input, &mut result).map_err(&failed)?;
            schema = Schema::of_header(&result).unwrap_or(schema);
        }
        Ok(std::iter::from_fn(move || {
            let record = form.read_result(input.as_mut()?, &mut result).and_then(|is_whole| {
                is_whole.then(|| schema.record(&result).ok_or(io::ErrorKind::InvalidData.into())).transpose()
            });
            record.map(|record| record.map(Record)).map_err(&failed).transpose()
        }))
    }
}
