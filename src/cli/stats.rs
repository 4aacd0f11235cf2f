//! `stats`: summarizes saved results, or converts them.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::Status;
use super::output::Output;
use crate::batch::saved::SavedRecords;
use crate::batch::{Failure, Input, guard_inputs};
use crate::record::columns::{self, Column};
use crate::record::csv;
use crate::record::fields::Record;
use crate::report::summary::{GroupBy, Summary};
use crate::solver::Question;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    /// The summary, as tables
    Text,
    /// The summary, one object a group
    Jsonl,
    /// Every record; with --by, the summary
    Csv,
    /// Every record; needs --out
    Parquet,
}

#[derive(clap::Args)]
pub struct Args {
    /// Results saved with --output jsonl [default: standard input]
    results: Vec<PathBuf>,
    /// Group the summary by these
    #[arg(long, visible_alias = "group-by", value_name = "FIELD", value_delimiter = ',')]
    by: Vec<GroupBy>,
    /// What to write [default: by the ending of --out, or else text]
    #[arg(long, value_name = "FORM")]
    output: Option<Kind>,
    /// Write here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// The records of several files, each with the length of its line.
struct Records {
    inputs: std::vec::IntoIter<Input>,
    current: Option<SavedRecords>,
}

impl Iterator for Records {
    type Item = Result<(Record, usize), Failure>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(file) = &mut self.current
                && let Some(record) = file.next().transpose()
            {
                return Some(record.map(|record| (record, file.line.len())));
            }
            match SavedRecords::open(&self.inputs.next()?) {
                Ok(file) => self.current = Some(file),
                Err(failure) => return Some(Err(failure)),
            }
        }
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let by_ending = || Kind::from_str(args.out.as_ref()?.extension()?.to_str()?, true).ok();
    let kind = args.output.or_else(by_ending).unwrap_or(Kind::Text);
    let inputs = Input::all(&args.results)?;
    guard_inputs(&inputs, &[args.out.as_deref()])?;
    let mut records = Records { inputs: inputs.into_iter(), current: None };
    if kind == Kind::Parquet || (kind == Kind::Csv && args.by.is_empty()) {
        return convert(args, kind, records).map(|()| Status::Done);
    }
    let mut summary = Summary::new(&args.by);
    records.try_for_each(|record| record.map(|(record, _)| summary.add(&record)))?;
    Output::open(args.out.as_deref())?.write(match kind {
        Kind::Jsonl => summary.jsonl(),
        Kind::Csv => summary.csv(),
        Kind::Text | Kind::Parquet => summary.text().into_bytes(),
    })?;
    Ok(Status::Done)
}

fn convert(args: &Args, kind: Kind, mut records: Records) -> Result<(), Failure> {
    let first = records.next().transpose()?;
    let shape = |record: &Record| (record.question(), record.config.is_some());
    let (question, has_config) = first.as_ref().map_or((Question::Solve, false), |(record, _)| shape(record));
    let columns: Vec<&Column> = columns::of(question, has_config).collect();
    let records = first.map(Ok).into_iter().chain(records).map(|record| match record? {
        (record, _) if shape(&record) != (question, has_config) => Err(format!(
            "case {} comes from another command than the records before it, and has other columns",
            record.case
        )
        .into()),
        record => Ok(record),
    });
    match (kind, &args.out) {
        (Kind::Parquet, Some(path)) if args.by.is_empty() => write_parquet(path, columns, records),
        (Kind::Parquet, _) => Err("Parquet holds every record, in a file: give --out, and no --by".into()),
        (_, path) => write_csv(Output::open(path.as_deref())?, &columns, records),
    }
}

fn write_csv(
    mut output: Output,
    columns: &[&'static Column],
    mut records: impl Iterator<Item = Result<(Record, usize), Failure>>,
) -> Result<(), Failure> {
    let mut bytes = csv::header(columns.iter().copied());
    let converted = records.try_for_each(|record| {
        csv::write(&record?.0, columns.iter().copied(), &mut bytes);
        if bytes.len() < 1 << 16 { Ok(()) } else { output.write(std::mem::take(&mut bytes)) }
    });
    output.write(bytes).and(converted)
}

#[cfg(feature = "parquet")]
fn write_parquet(
    path: &Path,
    columns: Vec<&'static Column>,
    mut records: impl Iterator<Item = Result<(Record, usize), Failure>>,
) -> Result<(), Failure> {
    let failed = |error| Failure::io("write", path, error);
    let mut writer = crate::record::parquet::ParquetWriter::new(crate::batch::create_output(path)?, columns)
        .map_err(failed)?;
    let converted = records
        .try_for_each(|record| record.and_then(|(record, bytes)| writer.add(record, bytes).map_err(failed)));
    converted.and(writer.finish().map_err(failed))
}

#[cfg(not(feature = "parquet"))]
fn write_parquet<T>(_: &Path, _: Vec<&Column>, _: T) -> Result<(), Failure> {
    Err("this build has no Parquet support: install it with the `parquet` feature".into())
}
