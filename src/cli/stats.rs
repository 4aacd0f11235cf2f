//! `stats`: summarizes saved results, or converts them.

use std::path::PathBuf;

use clap::ValueEnum;

use super::output::{self, ForceFlag, Output, Replaces};
use super::report::ReportFlags;
use super::{Status, messages};
use crate::batch::{Failure, Input};
use crate::report::convert::Records;
use crate::report::findings;
use crate::report::rematch::Rematch;
use crate::report::summary::Summary;
use crate::study::groups::GroupBy;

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
    /// The summary, as booktabs tables
    #[value(alias = "tex")]
    Latex,
}

#[derive(clap::Args)]
pub struct Args {
    /// Results saved as JSON Lines, by exactpath or by another program [default: standard input]
    results: Vec<PathBuf>,
    /// Group by size, verdict, reason, config, length, open, walls, strides, file or tags.NAME; give
    /// several
    #[arg(long, visible_alias = "group-by", value_name = "KEY", value_delimiter = ',')]
    by: Vec<GroupBy>,
    /// What to write [default: by the ending of --out, or else text]
    #[arg(long, value_name = "FORM")]
    output: Option<Kind>,
    /// Write here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    report: ReportFlags,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let inputs = Input::all(&args.results)?;
    let (kind, mut outputs) = (output::form(args.output, args.out.as_deref())?, args.force.outputs(&inputs));
    let output = outputs.claim(args.out.as_deref(), Replaces::NothingDear)?;
    let report = args.report.claim(&mut outputs)?;
    let mut rematch = args.report.is_wanted().then(|| Rematch::new(&args.by)).transpose()?;
    let mut warnings = write(args, Records::new(inputs, rematch.as_mut()), kind, output)?;
    let mut disputes = 0;
    if let Some(rematch) = rematch {
        let (compared, gaps) = rematch.finish()?;
        let cases = format!("{}, from saved results", compared.cases());
        args.report.write(
            report,
            &compared,
            &[("Cases", gaps.iter().fold(cases, |cases, gaps| cases + "; " + gaps))],
        )?;
        warnings = gaps.into_iter().chain(findings::warnings(&compared)).collect();
        disputes = compared.disputes.len() as u64;
    }
    warnings.iter().for_each(|warning| messages::warning(warning));
    Ok(Status::of(disputes, 0))
}

/// Writes the summary or the records, and returns any warnings.
fn write(args: &Args, records: Records, kind: Kind, mut output: Output) -> Result<Vec<String>, Failure> {
    match (kind, output.path(), args.by.is_empty()) {
        (Kind::Parquet, Some(_), true) => records.into_rows()?.write_parquet(output)?,
        (Kind::Parquet, ..) => {
            return Err("Parquet holds every record, in a file: give --out, and no --by".into());
        }
        (Kind::Csv, _, true) => records.into_rows()?.write_csv(|bytes| output.write(bytes))?,
        _ => {
            let summary = Summary::of(records, &args.by)?;
            let written = output.save(match kind {
                Kind::Jsonl => summary.jsonl(),
                Kind::Csv => summary.csv(),
                Kind::Latex => summary.latex().into_bytes(),
                Kind::Text | Kind::Parquet => summary.text().into_bytes(),
            });
            // The report is still wanted when nobody reads the summary to its end.
            return match written {
                Ok(()) | Err(Failure::OutputClosed) => Ok(summary.warnings()),
                Err(failure) => Err(failure),
            };
        }
    }
    Ok(Vec::new())
}
