//! `solve`, `longest`, `lengths` and `count`: one question, asked of every case.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::flags::{self, ReadFlags, SharingFlags, SolverFlags};
use super::output::{self, ForceFlag, Output, Replaces};
use super::progress_line::ProgressLine;
use super::signals::Signals;
use super::{Status, messages};
use crate::batch::suite_run::{Console, Destination, RunEnd, SuiteRun};
use crate::batch::{Failure, Input, Runner, run_stats};
use crate::cache::{Cache, admin};
use crate::record::Form;
use crate::solver::Question;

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
    "Count only the paths of this length; `all` for those that use every open cell; or `own` for each case's length in the input"
)))]
pub struct CountArgs {
    #[command(flatten)]
    pub rest: Args,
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
    /// Every option that bears on the results.
    fn describe(&self, question: Question, form: Form) -> Value {
        let mut options = json!({
            "command": question.name(),
            "config": self.solver.config.to_string(),
            "output": form.name(),
            "path": form == Form::Text { with_path: true },
        });
        self.read.describe(&mut options);
        self.solver.budget.describe(&mut options);
        options
    }
}

struct Terminal {
    output: Output,
    progress: ProgressLine,
    signals: Signals,
}

impl Console for Terminal {
    fn print(&mut self, results: &[u8]) -> Result<(), Failure> {
        self.progress.write(&mut self.output, results)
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
    let form = match output::form(args.output, args.out.as_deref())? {
        OutputKind::Text => Form::Text { with_path },
        OutputKind::Jsonl => Form::Jsonl,
        OutputKind::Csv => Form::Csv,
    };
    let (inputs, shard) = (Input::all(&args.files)?, args.sharing.shard());
    args.read.note_length_unused_by(question);
    let keeps_files = args.out.is_some() || args.stats.is_some() || proofs.is_some();
    let signals = if keeps_files { Signals::catch()? } else { Signals::default() };
    let cache_files = flags::cache_folder(&args.sharing.cache).into_iter().flat_map(admin::files_in);
    let protected: Vec<Input> = inputs.iter().cloned().chain(cache_files.map(Input::File)).collect();
    let mut outputs = args.force.outputs(&protected).reading(args.read.options(false));
    let out = outputs.claim(
        args.out.as_deref(),
        if args.resume { Replaces::UnfinishedRun } else { Replaces::NothingDear },
    )?;
    let stats = outputs.file(args.stats.as_deref(), "json")?;
    outputs.file(proofs, "text")?;
    let destination = match args.out.as_deref().filter(|_| out.plain_path().is_some()) {
        Some(path) if args.resume || args.sharing.shard.is_some() => {
            Destination::Journal { path, resume: args.resume }
        }
        None if args.resume => return Err("--resume needs --out to be a plain file".into()),
        file => file.map_or(Destination::Console, Destination::File),
    };
    let suite_run = SuiteRun {
        destination,
        proofs,
        inputs,
        read: args.read.options_for(question),
        shard,
        form,
        options: if keeps_files { args.describe(question, form) } else { Value::Null },
        sums_work: args.stats.is_some(),
        on_remark: messages::remark,
        on_notice: messages::notice,
    };
    let solvers = args.solver.solvers();
    let jobs = solvers.len();
    let mut terminal = Terminal { output: out, progress: ProgressLine::new(&solvers), signals };
    let warn = |fault: &str| messages::warning(&format!("{fault}; going on without it"));
    let cache =
        flags::cache_folder(&args.sharing.cache).map(|folder| Arc::new(Cache::open_or_warn(folder, warn)));
    let runner = cache.iter().cloned().fold(Runner::with_solvers(question, solvers), Runner::cache);

    let end = suite_run.run(runner, &mut terminal);
    drop(terminal);
    cache.inspect(|cache| cache.close());
    let RunEnd { totals, resumed, undecided, ended } = end?;
    if let Some(stats) = stats {
        let mut options = args.describe(question, form);
        (options["jobs"], options["shard"], options["resumed"]) = (json!(jobs), json!(shard), json!(resumed));
        stats.save(format!("{:#}\n", run_stats::document(&totals, options, started.elapsed())))?;
    }
    ended?;
    match totals.first_panic {
        Some(case) => {
            Err(format!("case {case} is left unknown by a panic, which is a bug in exactpath").into())
        }
        None => Ok(Status::of(0, undecided)),
    }
}
