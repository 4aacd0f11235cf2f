//! `paths`: every path of each case, or a sample of them.

use std::fmt::Write;
use std::path::PathBuf;

use super::flags::{self, BudgetFlags, ReadFlags};
use super::output::{ForceFlag, Output};
use super::select::SelectFlags;
use super::{Status, messages};
use crate::batch::{Failure, Input, Numbered, SuiteFeed};
use crate::engine::Config;
use crate::solver::Solver;

/// Lines that are ready wait for a write of about this many bytes.
const PIECE_BYTES: usize = 64 << 10;

#[derive(clap::Args)]
pub struct Args {
    /// Suites to read, in order [default: standard input]
    files: Vec<PathBuf>,
    /// Stop after N paths of each case
    #[arg(long, value_name = "N", value_parser = flags::amount)]
    limit: Option<u64>,
    /// Draw N paths of each case, each uniform over all its paths, with repeats
    #[arg(long, value_name = "N", value_parser = flags::amount)]
    sample: Option<u64>,
    /// The seed of the draws
    #[arg(long, value_name = "S", default_value = "0", requires = "sample")]
    seed: u64,
    /// Write the paths here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    select: SelectFlags,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    budget: BudgetFlags,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let inputs = Input::all(&args.files)?;
    let read = args.read.options(false);
    let mut output =
        args.force.outputs(&inputs).reading(read.clone()).or_stdout(args.out.as_deref(), "text")?;
    let feed = SuiteFeed::new(inputs, read, messages::remark).select(&args.select.selection());
    let solver = Solver::new(Config::default(), args.budget.limits());
    let undecided = feed.each(|item| print_paths(args, &solver, &item, &mut output))?;
    output.finish().map(|()| Status::of(0, undecided))
}

/// True if a limit cut them short.
fn print_paths(args: &Args, solver: &Solver, item: &Numbered, output: &mut Output) -> Result<bool, Failure> {
    let (Numbered { number, case }, most) = (item, args.limit.unwrap_or(u64::MAX));
    let mut paths = match args.sample {
        Some(draws) => solver.sample(&case.board, &case.rule, draws.min(most), args.seed),
        None => solver.paths(&case.board, &case.rule),
    };
    let (label, mut lines) = (format!("{number} "), String::new());
    for printed in 0..most {
        match paths.next() {
            None => break,
            Some(Ok(path)) => {
                lines += &label;
                _ = writeln!(lines, "{path}");
            }
            Some(Err(limit)) => {
                let paths = if printed == 1 { "path" } else { "paths" };
                messages::notice(&format!("case {number} was cut short after {printed} {paths} ({limit})"));
                return Ok(true);
            }
        }
        // No line waits while the solver works.
        if lines.len() >= PIECE_BYTES || paths.size_hint().0 == 0 || printed + 1 == most {
            output.write(&lines)?;
            lines.clear();
        }
    }
    Ok(false)
}
