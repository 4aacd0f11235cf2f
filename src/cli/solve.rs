//! `solve`, `longest`, `lengths` and `count`: one question, asked of every case.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use serde_json::{Value, json};

use super::flags::{self, ReadFlags, SolverFlags};
use super::output::{self, ForceFlag, Output, Replaces};
use super::progress_line::ProgressLine;
use super::select::SharingFlags;
use super::signals::Signals;
use super::{Status, messages};
use crate::batch::suite_run::{Console, RunEnd, SuiteRun};
use crate::batch::{Failure, Input, Meta, Runner, Start, Suite, run_stats};
use crate::cache::{Cache, admin};
use crate::record::Form;
use crate::solver::{CountOf, Question};

/// A run with no files to keep catches signals only after this long: that takes a thread, which a
/// run of a few milliseconds would notice.
const WORTH_SAVING: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, clap::ValueEnum)]
enum OutputKind {
    Text,
    Jsonl,
    Csv,
}

#[derive(clap::Args)]
pub struct WithPath {
    /// Add the moves after each answer, one of UDLR a cell
    #[arg(long)]
    pub path: bool,
    /// Also write a proof of each answer here, for `verify --proof`
    #[arg(long, value_name = "FILE")]
    pub proof: Option<PathBuf>,
    #[command(flatten)]
    pub rest: Args,
}

#[derive(clap::Args)]
#[command(mut_arg("length", |flag| flag.help(
    "Count only the paths of this length; `all` for those that use every open cell; or `any` for every length [default: `own`, the case's length if it has one]"
)))]
pub struct CountArgs {
    /// Stop at N paths, and then print `N+`. With 2, it tells whether a solution is the only one
    #[arg(long, value_name = "N", group = "mode", value_parser = clap::value_parser!(u64).range(1..))]
    at_most: Option<u64>,
    /// Print LENGTH:COUNT for each length that has a path, whatever length the case gives
    #[arg(long, group = "mode")]
    by_length: bool,
    /// Where the exact count does not come within --time-limit (here 10s by default) or --node-limit, print an estimate and its standard error
    #[arg(long, group = "mode")]
    estimate: bool,
    /// The seed of an estimate [default: 0]
    #[arg(long, value_name = "S", requires = "estimate", conflicts_with_all = ["at_most", "by_length"])]
    seed: Option<u64>,
    #[command(flatten)]
    pub rest: Args,
}

impl CountArgs {
    pub fn question(&self) -> Question {
        match *self {
            CountArgs { at_most: Some(most), .. } => Question::Count(CountOf::AtMost(most)),
            CountArgs { by_length: true, .. } => Question::Count(CountOf::ByLength),
            CountArgs { estimate: true, seed, .. } => {
                Question::Count(CountOf::Estimate { seed: seed.unwrap_or(0) })
            }
            _ => self.rest.read.count_question(),
        }
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// Suites to read, in order [default: standard input]
    files: Vec<PathBuf>,
    /// The form of the results [default: by the ending of --out, or else text]
    #[arg(long, value_name = "FORM")]
    output: Option<OutputKind>,
    /// Write the results here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the run's totals here, as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Go on with the --out file of an interrupted run, or start it if there is none
    #[arg(long, requires = "out")]
    resume: bool,
    /// As --resume, but the limits may differ, and the undecided cases are worked again
    #[arg(long, requires = "out")]
    retry: bool,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    pub read: ReadFlags,
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    sharing: SharingFlags,
}

impl Args {
    fn start(&self) -> Start {
        match *self {
            Args { retry: true, .. } => Start::Retry,
            Args { resume: true, .. } => Start::Resume,
            _ if self.force.force => Start::Forced,
            _ => Start::Afresh,
        }
    }

    /// A file that is gone on with keeps its form, whatever its name.
    fn form(&self, with_path: bool) -> Result<Form, Failure> {
        let earlier = self
            .out
            .iter()
            .filter(|_| self.start().keeps_results())
            .find_map(|path| Meta::load(path).ok()?);
        let kept =
            earlier.and_then(|meta| OutputKind::from_str(meta.options["output"].as_str()?, false).ok());
        Ok(match output::form(self.output.or(kept), self.out.as_deref())? {
            OutputKind::Text => Form::Text { with_path },
            OutputKind::Jsonl => Form::Jsonl,
            OutputKind::Csv => Form::Csv,
        })
    }
}

struct Terminal {
    progress: ProgressLine,
    signals: Signals,
}

impl Console for Terminal {
    fn print(&mut self, output: &mut Output, results: &[u8]) -> Result<(), Failure> {
        self.progress.write(output, results)
    }

    fn notice(&mut self, notice: &str) {
        messages::notice(notice);
    }

    fn tick(&mut self, done: u64, expected: Option<u64>) -> Result<bool, Failure> {
        if self.progress.elapsed() >= WORTH_SAVING {
            self.signals.start_catching()?;
        }
        self.progress.show(done, expected);
        Ok(self.signals.status().is_none())
    }

    /// A signal that is caught needs a tick to act on it.
    fn can_wait_for_input(&self) -> bool {
        !self.signals.is_catching
    }
}

pub fn run(
    question: Question,
    args: &Args,
    with_path: bool,
    proofs: Option<&Path>,
) -> Result<Status, Failure> {
    let started = Instant::now();
    let (form, start, inputs) = (args.form(with_path)?, args.start(), Input::all(&args.files)?);
    let selection = args.sharing.select.selection();
    args.read.note_length_unused_by(question);
    let keeps_files = args.out.is_some() || args.stats.is_some() || proofs.is_some();
    let signals = if keeps_files { Signals::catch()? } else { Signals::default() };
    let cache_files = flags::cache_folder(&args.sharing.cache).into_iter().flat_map(admin::files_in);
    let protected: Vec<Input> = inputs.iter().cloned().chain(cache_files.map(Input::File)).collect();
    let mut outputs = args.force.outputs(&protected).reading(args.read.options(false));
    let replaces = if start.keeps_results() { Replaces::UnfinishedRun } else { Replaces::NothingDear };
    let out = outputs.claim(args.out.as_deref(), replaces)?;
    let (stats, proofs) = (outputs.file(args.stats.as_deref(), "json")?, outputs.file(proofs, "text")?);
    let keeps_meta = start.keeps_results() || args.sharing.select.shard.is_some();
    match out.plain_path() {
        Some(path) if keeps_meta => drop(outputs.claim(Some(&Meta::path_for(path)), Replaces::NothingDear)?),
        None if start.keeps_results() => {
            return Err("--resume and --retry need --out to be a plain file".into());
        }
        _ => {}
    }
    if proofs.as_ref().is_some_and(|proofs| proofs.path().is_none()) {
        return Err("--proof needs a file of its own".into());
    }

    let solvers = args.solver.solvers();
    let jobs = solvers.len();
    let mut terminal = Terminal { progress: ProgressLine::new(&solvers), signals };
    let warn = |fault: &str| messages::warning(&format!("{fault}; going on without it"));
    let cache =
        flags::cache_folder(&args.sharing.cache).map(|folder| Arc::new(Cache::open_or_warn(folder, warn)));
    let runner = cache.iter().cloned().fold(Runner::with_solvers(question, solvers), Runner::cache);

    let mut options = Value::Null;
    if keeps_files {
        options = runner.describe(form);
        args.read.describe(&mut options);
    }

    let shard = selection.shard;
    let suite_run = SuiteRun {
        suite: Suite::Files(inputs, args.read.options_for(question)),
        selection,
        form,
        start,
        keeps_meta,
        options: options.clone(),
        sums_work: stats.is_some(),
        on_remark: messages::remark,
    };
    let end = suite_run.run(runner, out, proofs, &mut terminal);
    drop(terminal);
    cache.inspect(|cache| cache.close());
    let RunEnd { totals, resumed, undecided, is_complete } = end?;
    // The totals of nothing are not worth an old file, unless nothing was all there was to do.
    let is_worth = |stats: &Output| {
        totals.cases() > 0
            || matches!(is_complete, Ok(true))
            || (is_complete.is_ok() && !stats.path().is_some_and(Path::is_file))
    };
    if let Some(stats) = stats.filter(is_worth) {
        (options["jobs"], options["shard"], options["resumed"]) = (json!(jobs), json!(shard), json!(resumed));
        stats.save(format!("{:#}\n", run_stats::document(&totals, options, started.elapsed())))?;
    }
    is_complete?;
    if let Some(case) = totals.first_without_estimate {
        messages::notice(&format!(
            "case {case} has no estimate: that needs single steps, no clue but fences and waypoints in any order, and a board at most 60 wide"
        ));
    }
    match totals.first_panic {
        Some(case) => {
            Err(format!("case {case} is left unknown by a panic, which is a bug in exactpath").into())
        }
        None => Ok(Status::of(0, undecided)),
    }
}
