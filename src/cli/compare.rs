//! `compare`: runs several configurations on one suite.

use std::path::PathBuf;
use std::sync::Arc;

use super::flags::{BudgetFlags, ReadFlags};
use super::output::{self, Output, OutputKind};
use super::progress::Progress;
use super::{Status, machine, messages};
use crate::batch::pipeline::{self, Outlet, Piece, Run, Sink};
use crate::batch::{Answered, Failure, Input, Numbered, SuiteFeed, SuiteGauge, guard_inputs};
use crate::engine::Config;
use crate::lab::compare::{Comparison, FULL, Trial, default_configs, run_trials};
use crate::record::columns::{self, Column};
use crate::record::fields::Record;
use crate::record::{csv, json_line};
use crate::report::table::counted;
use crate::report::{comparison, effects, html, plots};
use crate::solver::{Answer, Question, Solver};

/// High enough to tell the techniques apart, and low enough for `none` to get through a suite.
const DEFAULT_NODE_LIMIT: u64 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// Suites to read, in order [default: standard input]
    files: Vec<PathBuf>,
    /// A configuration to run; give several [default: the presets, each technique added to
    /// textbook, and each left out of full]
    #[arg(long, value_name = "C", value_delimiter = ',')]
    config: Vec<Config>,
    /// The form of the summary
    #[arg(long, value_name = "FORM", default_value = "text")]
    output: OutputKind,
    /// Write the summary here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write one HTML file with the plots and the tables
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write each plot into this folder as SVG
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// The two configurations of the scatter plot [default: the baseline, and full or the last]
    #[arg(long, value_name = "C,C", value_delimiter = ',')]
    scatter: Vec<Config>,
    /// Write a record for each case and configuration: CSV if FILE ends in .csv, else JSON Lines
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Accepted and ignored: a comparison never uses the cache
    #[arg(long, value_name = "DIR", hide = true)]
    cache: Option<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    budget: BudgetFlags,
}

#[derive(Default)]
struct Trials {
    by_case: Vec<(u64, Vec<Trial>)>,
    rows: Vec<u8>,
    bytes: usize,
}

impl Piece for Trials {
    fn weight(&self) -> usize {
        self.bytes + self.rows.len()
    }
}

struct Collector {
    comparison: Comparison,
    rows: Option<Output>,
    disagreements: Vec<String>,
    progress: Progress,
    gauge: Arc<SuiteGauge>,
}

impl Sink<Trials> for Collector {
    fn write(&mut self, run: Run<Trials>) -> Result<(), Failure> {
        for (number, trials) in run.piece.by_case {
            let disagreement = self.comparison.add(&trials);
            self.disagreements.extend(disagreement.map(|[yes, no]| {
                format!("The configurations disagree on case {number}: {yes} says yes, and {no} says no.")
            }));
        }
        self.rows.as_mut().map_or(Ok(()), |rows| rows.write(run.piece.rows))
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        self.progress.show(self.comparison.cases(), self.gauge.expected_cases());
        Ok(true)
    }
}

/// The form of the rows for each case: the columns of CSV, or none for JSON Lines.
type RowForm = Option<Vec<&'static Column>>;

fn worker(
    mut solver: Solver,
    configs: Vec<Config>,
    row_form: Option<RowForm>,
) -> impl FnMut(&Numbered, Outlet<Trials>) {
    move |item, outlet| {
        let trials = run_trials(&mut solver, &configs, item);
        outlet.put(|piece| {
            for (Trial { outcome, stats, nanos }, config) in trials.iter().zip(&configs) {
                piece.bytes += size_of::<Trial>() + size_of_val(stats.memo_by_depth());
                let Some(row_form) = &row_form else { continue };
                let answered = Answered {
                    item,
                    question: Question::Solve,
                    answer: &Answer::Solve(outcome.clone()),
                    stats,
                    nanos: *nanos,
                };
                let record = Record { config: Some(config.to_string()), ..Record::new(&answered) };
                match row_form {
                    Some(columns) => csv::write(&record, columns.iter().copied(), &mut piece.rows),
                    None => json_line(&record, &mut piece.rows),
                }
            }
            piece.by_case.push((item.number, trials));
        });
    }
}

fn scatter_pair(chosen: &[Config], compared: &Comparison) -> Result<[usize; 2], Failure> {
    const USAGE: &str = "--scatter takes two of the configurations that are compared, as in textbook,full";
    let index = |config: Config| compared.entrants.iter().position(|entrant| entrant.config == config);
    match *chosen {
        [] => {
            let last = (0..compared.entrants.len()).rfind(|&index| index != compared.baseline).unwrap_or(0);
            Ok([compared.baseline, index(FULL).filter(|&full| full != compared.baseline).unwrap_or(last)])
        }
        [x, y] => index(x).zip(index(y)).map(Into::into).ok_or(USAGE.into()),
        _ => Err(USAGE.into()),
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let configs = if args.config.is_empty() { default_configs() } else { args.config.clone() };
    let mut limits = args.budget.limits();
    if limits.time.is_none() {
        limits.nodes.get_or_insert(DEFAULT_NODE_LIMIT);
    }
    let compared = Comparison::new(&configs, limits);
    let pair = scatter_pair(&args.scatter, &compared)?;
    let inputs = Input::all(&args.files)?;
    let plot_path = |name: &str| args.plots.as_ref().map(|folder| folder.join(name).with_extension("svg"));
    args.plots.iter().try_for_each(|folder| {
        std::fs::create_dir_all(folder).map_err(|error| Failure::io("create", folder, error))
    })?;
    guard_inputs(
        &inputs,
        &[args.out.as_deref(), args.report.as_deref(), args.cases.as_deref(), plot_path("cactus").as_deref()],
    )?;
    let budget = comparison::describe_limits(limits);
    messages::notice(&format!("{}, {budget}", counted(configs.len() as u64, "configuration")));

    let is_csv = |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
    let row_form = args
        .cases
        .as_ref()
        .map(|path| is_csv(path).then(|| columns::of(Question::Solve, true).collect::<Vec<_>>()));
    let mut rows = args.cases.as_deref().map(|path| Output::open(Some(path))).transpose()?;
    if let (Some(rows), Some(Some(columns))) = (&mut rows, &row_form) {
        rows.write(csv::header(columns.iter().copied()))?;
    }
    let feed = SuiteFeed::new(inputs, args.read.options(true), messages::remark);
    let solvers = vec![Solver::new(Config::default(), limits); args.budget.jobs.count()];
    let mut collector = Collector {
        comparison: compared,
        rows,
        disagreements: Vec::new(),
        progress: Progress::new(&solvers),
        gauge: feed.gauge(),
    };
    let workers = solvers.into_iter().map(|solver| worker(solver, configs.clone(), row_form.clone()));
    let ending = pipeline::run(feed, workers.collect(), &mut collector);
    let Collector { comparison: compared, disagreements, progress, .. } = collector;
    drop(progress);
    // The work on the cases before a bad one is not thrown away.
    if ending.is_err() && compared.cases() == 0 {
        return ending.map(|_| Status::Done);
    }

    if args.report.is_some() || args.plots.is_some() {
        let plots = plots::all(&compared, pair)?;
        plots
            .iter()
            .filter_map(|plot| Some((plot_path(plot.name)?, &plot.svg)))
            .try_for_each(|(path, svg)| output::save(&path, svg))?;
        let facts = [
            ("Command", machine::command_line()),
            ("Cases", format!("{}, {budget}", compared.cases())),
            ("Version", format!("exactpath {}", env!("CARGO_PKG_VERSION"))),
            ("Machine", machine::describe(args.budget.jobs.count())),
        ];
        args.report.iter().try_for_each(|path| {
            output::save(path, html::report(&compared, &plots, pair, &facts, &disagreements))
        })?;
    }
    disagreements.iter().for_each(|disagreement| messages::warning(disagreement));
    Output::open(args.out.as_deref())?.write(match args.output {
        OutputKind::Text => {
            let tables: String = comparison::tables(&compared).map(|table| table.text() + "\n").collect();
            format!(
                "{} cases, {budget}\n\n{tables}{}\n",
                compared.cases(),
                effects::findings(&compared, pair).join("\n")
            )
            .into_bytes()
        }
        OutputKind::Jsonl => comparison::jsonl(&compared),
        OutputKind::Csv => comparison::csv(&compared),
    })?;
    // Weak configurations are meant to reach the limit, so undecided cases do not count here.
    ending.map(|_| Status::of(disagreements.len() as u64, 0))
}
