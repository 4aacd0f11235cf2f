//! `solve`, `longest`, `lengths` and `count`: one question, asked of every case.

mod worker;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use self::worker::{Results, Task};
use super::flags::{self, ReadFlags, SharingFlags, SolverFlags};
use super::output::{self, Output, OutputKind};
use super::progress::Progress;
use super::signals::Signals;
use super::{Status, messages};
use crate::batch::pipeline::{self, Ending, Run, Sink};
use crate::batch::{
    Failure, Input, Meta, Question, SuiteFeed, SuiteGauge, Totals, fingerprint, guard_inputs,
};
use crate::cache::{Cache, admin};
use crate::export::resume::Journal;
use crate::export::{Form, run_stats};
use crate::model::Verdict;

/// A suite up to this size can still be fingerprinted in the moment after a signal.
const QUICK_TO_READ: u64 = 256 << 20;
/// A run with no files to keep catches signals only after this long: that takes a thread, which a
/// run of a few milliseconds would notice.
const WORTH_SAVING: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub struct WithPath {
    /// Add the moves after each answer, one of UDLR a cell
    #[arg(long)]
    pub path: bool,
    #[command(flatten)]
    pub rest: Args,
}

#[derive(clap::Args)]
pub struct Args {
    /// Suites to read, in order [default: standard input]
    files: Vec<PathBuf>,
    /// The form of the results
    #[arg(long, value_name = "FORM", default_value = "text")]
    output: OutputKind,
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

    /// Opens the output. With `--shard` or `--resume`, a file gets a journal.
    fn open(
        &self,
        question: Question,
        form: Form,
        inputs: &mut [Input],
    ) -> Result<(Output, Option<Journal>), Failure> {
        let file = self.out.as_deref().filter(|path| path.is_file() || !path.exists());
        let journaled = file.filter(|_| self.resume || self.sharing.shard.is_some());
        let cache_files = flags::cache_folder(&self.sharing.cache).into_iter().flat_map(admin::files_in);
        let protected: Vec<Input> = inputs.iter().cloned().chain(cache_files.map(Input::File)).collect();
        guard_inputs(
            &protected,
            &[self.out.as_deref(), self.stats.as_deref(), journaled.map(Meta::path_for).as_deref()],
        )?;
        if let Some(path) = journaled {
            let meta = Meta::new(fingerprint(inputs)?, self.describe(question, form), self.sharing.shard());
            let journal = Journal::open(path, meta, form, question, self.resume)?;
            let writer = journal.file.try_clone().map_err(|error| Failure::io("write", path, error))?;
            return Ok((Output::to_file(writer, path), Some(journal)));
        }
        if self.resume {
            return Err("--resume needs --out to be a plain file".into());
        }
        // What an earlier run said of this file is about to become false.
        if let Some(path) = file.filter(|path| matches!(Meta::load(path), Ok(Some(_)))).map(Meta::path_for) {
            std::fs::remove_file(&path).map_err(|error| Failure::io("remove", &path, error))?;
        }
        let mut output = Output::open(self.out.as_deref())?;
        output.write(form.header(question)).map(|()| (output, None))
    }

    /// Lets `--resume` go on with a run that had no journal, if that can be done in time.
    fn save_late_meta(
        &self,
        path: &Path,
        inputs: &mut [Input],
        options: Value,
        ahead: BTreeMap<u64, String>,
    ) -> Result<(), Failure> {
        let is_quick =
            inputs.iter().map(Input::size).sum::<Option<u64>>().is_some_and(|bytes| bytes <= QUICK_TO_READ);
        if !is_quick || !path.is_file() || Meta::path_for(path).exists() {
            return Ok(());
        }
        let mut meta = Meta::new(fingerprint(inputs)?, options, self.sharing.shard());
        meta.ahead = ahead;
        meta.save(path)
    }
}

struct Writer {
    output: Output,
    totals: Totals,
    progress: Progress,
    gauge: Arc<SuiteGauge>,
    signals: Signals,
}

impl Sink<Results> for Writer {
    fn write(&mut self, run: Run<Results>) -> Result<(), Failure> {
        self.progress.write(&mut self.output, run.piece.bytes)?;
        self.totals += &run.piece.totals;
        Ok(())
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        if self.progress.elapsed() >= WORTH_SAVING {
            self.signals.start_catching()?;
        }
        self.progress.show(self.totals.cases(), self.gauge.expected_cases());
        Ok(self.progress.goes_on(&self.signals))
    }
}

/// Each result of `runs` with its case number, given the number of the run's item at each index.
fn by_number(runs: Vec<Run<Results>>, form: Form, number_at: impl Fn(u64) -> u64) -> BTreeMap<u64, String> {
    let (mut results, mut record) = (BTreeMap::new(), Vec::new());
    for Run { first, piece, .. } in runs {
        let (mut bytes, mut index) = (&piece.bytes[..], first);
        while let Ok(true) = form.read_result(&mut bytes, &mut record) {
            results.insert(number_at(index), String::from_utf8_lossy(&record).into_owned());
            index += 1;
        }
    }
    results
}

pub fn run(question: Question, args: &Args, with_path: bool) -> Result<Status, Failure> {
    let started = Instant::now();
    let form = match args.output {
        OutputKind::Text => Form::Text { with_path },
        OutputKind::Jsonl => Form::Jsonl,
        OutputKind::Csv => Form::Csv,
    };
    let (mut inputs, shard) = (Input::all(&args.files)?, args.sharing.shard());
    let signals =
        if args.out.is_some() || args.stats.is_some() { Signals::catch()? } else { Signals::default() };
    let (output, journal) = args.open(question, form, &mut inputs)?;
    let (resumed, resumed_undecided) =
        journal.as_ref().map_or((0, 0), |journal| (journal.done, journal.undecided));
    let warn = |fault: &str| messages::warning(&format!("{fault}; going on without it"));
    let task = Task {
        question,
        form,
        sums_work: args.stats.is_some(),
        cache: flags::cache_folder(&args.sharing.cache).map(|folder| Arc::new(Cache::open(folder, warn))),
        ahead: Arc::new(journal.as_ref().map(|journal| journal.meta.ahead.clone()).unwrap_or_default()),
    };

    let feed =
        SuiteFeed::new(inputs.clone(), args.read.options(question == Question::Solve), messages::notice)
            .only(shard, resumed);
    let solvers = args.solver.solvers();
    let jobs = solvers.len();
    let mut writer = Writer {
        output,
        totals: Totals::default(),
        progress: Progress::new(&solvers),
        gauge: feed.gauge(),
        signals,
    };
    let ending = pipeline::run(
        feed,
        solvers.into_iter().map(|solver| task.clone().worker(solver)).collect(),
        &mut writer,
    );
    let Writer { totals, gauge, signals, progress, .. } = writer;
    drop(progress);

    let (ending, ahead) = match ending {
        Ok(Ending::Stopped(runs)) => {
            (Ok(false), by_number(runs, form, |index| shard.case_at(resumed + index)))
        }
        other => (other.map(|_| true), BTreeMap::new()),
    };
    let mut options = args.describe(question, form);
    let saved = match (journal, &args.out, &ending) {
        (Some(mut journal), ..) => {
            journal.done += totals.cases();
            journal.meta.ahead.extend(ahead);
            journal.close(matches!(ending, Ok(true)).then(|| gauge.cases_read()))
        }
        (None, Some(path), Ok(false)) => args.save_late_meta(path, &mut inputs, options.clone(), ahead),
        _ => Ok(()),
    };
    task.cache.inspect(|cache| cache.close());
    if let Some(path) = &args.stats {
        (options["jobs"], options["shard"], options["resumed"]) = (json!(jobs), json!(shard), json!(resumed));
        output::save(path, format!("{:#}\n", run_stats::document(&totals, options, started.elapsed())))?;
    }
    let is_finished = ending.and_then(|is_finished| saved.map(|()| is_finished))?;
    let status = Status::of(0, resumed_undecided + totals.with(Verdict::Unknown));
    Ok(signals.status().filter(|_| !is_finished).unwrap_or(status))
}
