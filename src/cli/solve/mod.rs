//! `solve`, `longest`, `lengths` and `count`: one question, asked of every case.

mod destination;
mod head_start;
mod worker;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use self::destination::Destination;
use self::worker::{Answerer, Results, Task};
use super::flags::{self, ReadFlags, SharingFlags, SolverFlags};
use super::output::{self, OutputKind};
use super::progress::Progress;
use super::signals::Signals;
use super::{Status, messages};
use crate::batch::pipeline::{self, Ending, Run, Sink};
use crate::batch::run_stats;
use crate::batch::{Failure, Input, SuiteFeed, SuiteGauge, Totals};
use crate::cache::Cache;
use crate::model::Verdict;
use crate::record::Form;
use crate::solver::Question;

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
}

struct Writer<'a> {
    destination: Destination<'a>,
    totals: Totals,
    progress: Progress,
    gauge: Arc<SuiteGauge>,
    signals: Signals,
}

impl Writer<'_> {
    fn add(&mut self, results: Results) -> Result<(), Failure> {
        self.progress.write(self.destination.output()?, &results.bytes)?;
        if let Some(journal) = &mut self.destination.journal {
            journal.note(results.totals.cases(), &results.bytes);
        }
        self.totals += &results.totals;
        Ok(())
    }
}

impl Sink<Results> for Writer<'_> {
    fn write(&mut self, run: Run<Results>) -> Result<(), Failure> {
        self.add(run.piece)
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
    let keeps_files = args.out.is_some() || args.stats.is_some();
    let signals = if keeps_files { Signals::catch()? } else { Signals::default() };
    let destination = Destination::new(args, question, form, &mut inputs)?;
    let journal = &destination.journal;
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

    let mut feed = SuiteFeed::new(inputs.clone(), args.read.options_for(question), messages::remark)
        .only(shard, resumed);
    let mut solvers = args.solver.solvers();
    let jobs = solvers.len();
    let mut writer = Writer {
        destination,
        totals: Totals::default(),
        progress: Progress::new(&solvers),
        gauge: feed.gauge(),
        signals,
    };
    // While a head start waits for input it cannot act on a signal, so it must have nothing to save.
    let head_start = if task.is_verdict_only() && !keeps_files {
        head_start::run(&mut feed, &mut solvers[0], |results| writer.add(results))
    } else {
        Ok(false)
    };
    let done_before = resumed + writer.totals.cases();
    let ending = head_start.and_then(|is_whole_suite| {
        if is_whole_suite {
            return Ok(Ending::Complete);
        }
        let workers = solvers.into_iter().map(|solver| Answerer { task: task.clone(), solver });
        pipeline::run(feed, workers.collect(), &mut writer)
    });
    let Writer { mut destination, totals, gauge, signals, progress } = writer;
    drop(progress);

    let (ending, ahead) = match ending.and_then(|ending| destination.output().map(|_| ending)) {
        Ok(Ending::Stopped(runs)) => {
            (Ok(false), by_number(runs, form, |index| shard.case_at(done_before + index)))
        }
        other => (other.map(|_| true), BTreeMap::new()),
    };
    let mut options = args.describe(question, form);
    let saved = match (destination.journal.take(), &ending) {
        (Some(mut journal), _) => {
            journal.meta.ahead.extend(ahead);
            journal.close(matches!(ending, Ok(true)).then(|| gauge.cases_read()))
        }
        (None, Ok(false)) => destination.save_late_meta(&mut inputs, options.clone(), ahead),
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
