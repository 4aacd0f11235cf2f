//! `precompute`: fills the cache for a suite's boards.

use std::path::PathBuf;

use super::flags::{self, ReadFlags, SolverFlags};
use super::output::Output;
use super::progress_line::ProgressLine;
use super::select::SharingFlags;
use super::signals::Signals;
use super::{Status, messages};
use crate::batch::precompute::{Stored, precompute};
use crate::batch::{Failure, Input, SuiteFeed};
use crate::cache::Cache;
use crate::report::table::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Suites to read, in order [default: standard input]
    files: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    sharing: SharingFlags,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let folder = flags::cache_folder(&args.sharing.cache).ok_or(flags::NO_CACHE)?;
    args.read.note_unused_length("`precompute`, which stores every length");
    let feed = SuiteFeed::new(Input::all(&args.files)?, args.read.options(false), messages::remark)
        .select(&args.sharing.select.selection());
    let (cache, solvers) = (Cache::open_or_warn(folder, messages::warning), args.solver.solvers());
    let (mut progress, gauge, signals) = (ProgressLine::new(&solvers), feed.gauge(), Signals::catch()?);
    let stored @ Stored { already, whole, part } = precompute(cache, feed, solvers, |boards| {
        progress.show(boards, gauge.expected_cases());
        progress.goes_on(&signals)
    })?;
    drop(progress);
    Output::stdout().write(format!(
        "{}: {whole} stored whole, {part} in part, {already} already there\n",
        counted(stored.boards(), "board")
    ))?;
    Ok(signals.status().unwrap_or(Status::of(0, part)))
}
