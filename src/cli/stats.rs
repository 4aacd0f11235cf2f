//! `stats`: summarizes saved results, or converts them.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::Status;
use super::output::Output;
use crate::batch::{Failure, Input, guard_inputs};
use crate::report::convert::Records;
use crate::report::summary::{GroupBy, Summary};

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

impl ValueEnum for GroupBy {
    fn value_variants<'a>() -> &'a [GroupBy] {
        &[GroupBy::Size, GroupBy::Verdict, GroupBy::Reason, GroupBy::Config]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            GroupBy::Size => "size".into(),
            GroupBy::Verdict => "verdict".into(),
            GroupBy::Reason => "reason".into(),
            GroupBy::Config => PossibleValue::new("config").help("For the rows that `compare --cases` saves"),
        })
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let by_ending = || Kind::from_str(args.out.as_ref()?.extension()?.to_str()?, true).ok();
    let kind = args.output.or_else(by_ending).unwrap_or(Kind::Text);
    let inputs = Input::all(&args.results)?;
    guard_inputs(&inputs, &[args.out.as_deref()])?;
    let (records, out) = (Records::new(inputs), args.out.as_deref());
    match (kind, out, args.by.is_empty()) {
        (Kind::Parquet, Some(path), true) => records.into_rows()?.write_parquet(path),
        (Kind::Parquet, ..) => Err("Parquet holds every record, in a file: give --out, and no --by".into()),
        (Kind::Csv, _, true) => {
            let (rows, mut output) = (records.into_rows()?, Output::open(out)?);
            rows.write_csv(|bytes| output.write(bytes))
        }
        _ => {
            let summary = Summary::of(records, &args.by)?;
            Output::open(out)?.write(match kind {
                Kind::Jsonl => summary.jsonl(),
                Kind::Csv => summary.csv(),
                Kind::Text | Kind::Parquet => summary.text().into_bytes(),
            })
        }
    }
    .map(|()| Status::Done)
}
