//! `compare`: runs several configurations on one suite.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flags::{BudgetFlags, ReadFlags};
use super::output::{self, Output, OutputKind};
use super::progress_line::ProgressLine;
use super::{Status, machine, messages};
use crate::batch::{Failure, Input, SuiteFeed, SuiteGauge, guard_inputs};
use crate::engine::Config;
use crate::lab::compare::{Comparison, Follower, Lineup, RowForm, default_configs};
use crate::report::table::counted;
use crate::report::{comparison, html, plots};
use crate::solver::Solver;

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

struct Outputs {
    rows: Option<(RowForm, Output)>,
    progress: ProgressLine,
    gauge: Arc<SuiteGauge>,
}

impl Follower for Outputs {
    fn row_form(&self) -> Option<RowForm> {
        self.rows.as_ref().map(|&(form, _)| form)
    }

    fn write_rows(&mut self, rows: &[u8]) -> Result<(), Failure> {
        self.rows.as_mut().map_or(Ok(()), |(_, output)| output.write(rows))
    }

    fn begin(&mut self, solvers: &[Solver]) {
        self.progress = ProgressLine::new(solvers);
    }

    fn tick(&mut self, cases: u64) {
        self.progress.show(cases, self.gauge.expected_cases());
    }
}

fn open_rows(path: &Path) -> Result<(RowForm, Output), Failure> {
    let is_csv = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
    Ok((if is_csv { RowForm::Csv } else { RowForm::Jsonl }, Output::open(Some(path))?))
}

fn scatter_pair(chosen: &[Config], compared: &Comparison) -> Result<[usize; 2], Failure> {
    let pair = match *chosen {
        [] => Some(compared.usual_pair()),
        [x, y] => compared.position(x).zip(compared.position(y)).map(Into::into),
        _ => None,
    };
    pair.ok_or("--scatter takes two of the configurations that are compared, as in textbook,full".into())
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let configs = if args.config.is_empty() { default_configs() } else { args.config.clone() };
    let mut limits = args.budget.limits();
    if limits.time.is_none() {
        limits.nodes.get_or_insert(DEFAULT_NODE_LIMIT);
    }
    let lineup = Lineup::of_configs(&configs, limits).jobs(args.budget.jobs.count());
    let mut compared = lineup.empty_comparison();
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

    let rows = args.cases.as_deref().map(open_rows).transpose()?;
    let feed = SuiteFeed::new(inputs, args.read.options(true), messages::remark);
    let mut outputs = Outputs { rows, progress: ProgressLine::new([]), gauge: feed.gauge() };
    let ending = lineup.feed(feed, &mut compared, &mut outputs);
    drop(outputs);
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
        args.report
            .iter()
            .try_for_each(|path| output::save(path, html::report(&compared, &plots, pair, &facts)))?;
    }
    compared.disagreements().iter().for_each(|disagreement| messages::warning(&disagreement.to_string()));
    Output::open(args.out.as_deref())?.write(match args.output {
        OutputKind::Text => comparison::text(&compared, limits, pair).into_bytes(),
        OutputKind::Jsonl => comparison::jsonl(&compared, limits),
        OutputKind::Csv => comparison::csv(&compared),
    })?;
    // Weak configurations are meant to reach the limit, so undecided cases do not count here.
    ending.map(|_| Status::of(compared.disagreements().len() as u64, 0))
}
