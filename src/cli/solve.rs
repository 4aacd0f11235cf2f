//! `solve`, `longest`, `lengths` and `count`: one question, asked of every case.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use super::flags::{ReadFlags, SolverFlags};
use super::output::{self, Output, OutputKind};
use super::progress::Progress;
use super::{Status, messages};
use crate::batch::pipeline::{self, Outlet, Piece, Run, Sink};
use crate::batch::{
    Answered, Failure, Input, Numbered, Question, SuiteFeed, SuiteGauge, Totals, guard_inputs,
};
use crate::export::{Form, run_stats};
use crate::model::Verdict;
use crate::solver::Solver;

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
    #[command(flatten)]
    pub read: ReadFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

impl Args {
    /// Every option that bears on the results.
    fn describe(&self, question: Question) -> Value {
        let mut options = json!({"command": question.name(), "config": self.solver.config.to_string()});
        self.read.describe(&mut options);
        self.solver.budget.describe(&mut options);
        options
    }
}

/// The results of consecutive cases.
#[derive(Default)]
struct Results {
    bytes: Vec<u8>,
    totals: Totals,
}

impl Piece for Results {
    fn weight(&self) -> usize {
        self.bytes.len() + size_of_val(self.totals.stats.memo_by_depth())
    }
}

struct Writer {
    output: Output,
    totals: Totals,
    progress: Progress,
    gauge: Arc<SuiteGauge>,
}

impl Sink<Results> for Writer {
    fn write(&mut self, run: Run<Results>) -> Result<(), Failure> {
        self.totals += &run.piece.totals;
        self.progress.write(&mut self.output, run.piece.bytes)
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        self.progress.show(self.totals.cases(), self.gauge.expected_cases());
        Ok(true)
    }
}

fn worker(
    mut solver: Solver,
    question: Question,
    form: Form,
    sums_work: bool,
) -> impl FnMut(&Numbered, Outlet<Results>) {
    // Reading the clock costs as much as an easy case.
    let is_timed = sums_work || !matches!(form, Form::Text { .. });
    move |item, outlet| {
        let started = is_timed.then(Instant::now);
        let answer = &question.ask(&mut solver, &item.case);
        let nanos = started.map_or(0, |started| started.elapsed().as_nanos() as u64);
        let answered = Answered { item, question, answer, stats: solver.stats(), nanos };
        outlet.put(|results| {
            form.write(&answered, &mut results.bytes);
            results.totals.add_verdict(answer.verdict());
            if sums_work {
                results.totals.add_work(&answered);
            }
        });
    }
}

pub fn run(question: Question, args: &Args, with_path: bool) -> Result<Status, Failure> {
    let started = Instant::now();
    let form = match args.output {
        OutputKind::Text => Form::Text { with_path },
        OutputKind::Jsonl => Form::Jsonl,
        OutputKind::Csv => Form::Csv,
    };
    let inputs = Input::all(&args.files)?;
    guard_inputs(&inputs, &[args.out.as_deref(), args.stats.as_deref()])?;
    let mut output = Output::open(args.out.as_deref())?;
    output.write(form.header(question))?;

    let feed = SuiteFeed::new(inputs, args.read.options(question == Question::Solve), messages::notice);
    let solvers = args.solver.solvers();
    let jobs = solvers.len();
    let mut writer =
        Writer { output, totals: Totals::default(), progress: Progress::new(&solvers), gauge: feed.gauge() };
    let workers = solvers.into_iter().map(|solver| worker(solver, question, form, args.stats.is_some()));
    let ending = pipeline::run(feed, workers.collect(), &mut writer);

    if let Some(path) = &args.stats {
        let mut options = args.describe(question);
        options["jobs"] = json!(jobs);
        output::save(
            path,
            format!("{:#}\n", run_stats::document(&writer.totals, options, started.elapsed())),
        )?;
    }
    ending.map(|_| Status::of(0, writer.totals.with(Verdict::Unknown)))
}
