//! `precompute`: fills the cache for a suite's boards.

use std::path::PathBuf;
use std::sync::Arc;

use super::flags::{self, ReadFlags, SharingFlags, SolverFlags};
use super::output::Output;
use super::progress::Progress;
use super::signals::Signals;
use super::{Status, messages};
use crate::batch::pipeline::{self, Outlet, Run, Sink};
use crate::batch::{Failure, Input, Numbered, SuiteFeed, SuiteGauge};
use crate::cache::{Cache, Precomputed};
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

type Results = Vec<Result<Precomputed, Failure>>;

struct Counter {
    /// The cases of each kind of `Precomputed`.
    cases: [u64; 3],
    progress: Progress,
    gauge: Arc<SuiteGauge>,
    signals: Signals,
}

impl Sink<Results> for Counter {
    fn write(&mut self, run: Run<Results>) -> Result<(), Failure> {
        run.piece.into_iter().try_for_each(|result| result.map(|kind| self.cases[kind as usize] += 1))
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        self.progress.show(self.cases.iter().sum(), self.gauge.expected_cases());
        Ok(self.progress.goes_on(&self.signals))
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let folder = flags::cache_folder(&args.sharing.cache).ok_or(flags::NO_CACHE)?;
    let feed = SuiteFeed::new(Input::all(&args.files)?, args.read.options(false), messages::remark)
        .only(args.sharing.shard(), 0);
    let cache = Arc::new(Cache::open(folder, messages::warning));
    let solvers = args.solver.solvers();
    let mut counter = Counter {
        cases: [0; 3],
        progress: Progress::new(&solvers),
        gauge: feed.gauge(),
        signals: Signals::catch()?,
    };
    let workers = solvers.into_iter().map(|mut solver| {
        let cache = cache.clone();
        move |item: &Numbered, outlet: Outlet<Results>| {
            let result = cache.precompute(&mut solver, &item.case);
            outlet.put(|results| results.push(result));
        }
    });
    let ending = pipeline::run(feed, workers.collect(), &mut counter);
    cache.close();
    ending?;
    let Counter { cases: [already, whole, part], progress, signals, .. } = counter;
    drop(progress);
    Output::stdout().write(format!(
        "{}: {whole} stored whole, {part} in part, {already} already there\n",
        counted(already + whole + part, "board")
    ))?;
    Ok(signals.status().unwrap_or(Status::of(0, part)))
}
