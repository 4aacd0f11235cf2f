//! `compare`: runs several configurations, and other programs, on one suite.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::flags::{self, LimitFlags, ReadFlags};
use super::output::{self, ForceFlag, Output, Replaces};
use super::progress_line::ProgressLine;
use super::report::ReportFlags;
use super::select::SelectFlags;
use super::signals::Signals;
use super::{Status, machine, messages};
use crate::batch::{Failure, Input, SuiteFeed, SuiteGauge, form_by_ending};
use crate::budget::Limits;
use crate::engine::Config;
use crate::record::fields::Record;
use crate::record::{columns, csv, json_line};
use crate::report::table::counted;
use crate::report::{comparison, findings};
use crate::solver::{Question, Solver};
use crate::study::groups::GroupBy;
use crate::study::{Follower, Lineup, Outside};

/// For outside programs, which no node limit can stop.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Text,
    Jsonl,
    Csv,
    Latex,
}

#[derive(clap::Args)]
pub struct Args {
    /// Suites to read, in order [default: standard input]
    files: Vec<PathBuf>,
    /// A configuration to run; give several [default: the presets, each technique added to
    /// textbook, and each left out of full; with several memo sizes, classic and full]
    #[arg(long, value_name = "C", value_delimiter = ',')]
    config: Vec<Config>,
    /// Another program, run with no shell for each case, under --time-limit or else 10s: it reads the
    /// case in the suite's format, and prints yes or no; give several
    #[arg(long, value_name = "NAME=COMMAND", value_parser = program)]
    solver: Vec<(String, Vec<OsString>)>,
    /// Also group the cases by size, verdict, reason, length, open, walls, strides, file or
    /// tags.NAME, and plot against the first; give several
    #[arg(long, visible_alias = "group-by", value_name = "KEY", value_delimiter = ',')]
    by: Vec<GroupBy>,
    /// Time each case this many times, and use the median
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeat: u16,
    /// The form of the summary [default: by the ending of --out, or else text]
    #[arg(long, value_name = "FORM")]
    output: Option<Kind>,
    /// Write the summary here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a record for each case and configuration: CSV if FILE ends in .csv, else JSON Lines,
    /// which `stats --report` draws again, and joins from shards
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    select: SelectFlags,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    budget: LimitFlags,
    /// The cap on one memo table; a list, as in 0,4KiB,4MiB, runs each size, and 0 is no memo
    #[arg(long, value_name = "SIZE", default_value = "4MiB", value_delimiter = ',', value_parser = flags::bytes)]
    memo_size: Vec<usize>,
}

fn program(text: &str) -> Result<(String, Vec<OsString>), &'static str> {
    let (name, command) = text.split_once('=').unwrap_or_default();
    let words = shlex::split(command).ok_or("a quote in the command is not closed")?;
    if name.trim().is_empty() || words.is_empty() {
        return Err("expected NAME=COMMAND, as in 'mine=python3 solve.py'");
    }
    Ok((name.trim().into(), words.into_iter().map(OsString::from).collect()))
}

impl Args {
    /// The line-up, and its limits in words.
    fn lineup(&self, limits: Limits) -> Result<(Lineup, String), Failure> {
        let sizes = &self.memo_size;
        let configs = match &self.config[..] {
            [] => Lineup::usual_configs(sizes.iter().any(|&size| size != sizes[0])),
            given => given.to_vec(),
        };
        let mut lineup = Lineup::of_configs(&configs, limits)
            .memo_sizes(sizes)
            .jobs(self.budget.jobs.count())
            .repeat(self.repeat.into());
        let time_limit = limits.time.unwrap_or(DEFAULT_TIME_LIMIT);
        for (name, command) in &self.solver {
            lineup = lineup.with_program(name, Outside { command: command.clone(), time_limit })?;
        }
        let mut budget = comparison::describe_limits(limits);
        if !self.solver.is_empty() && limits.time.is_none() {
            budget += &format!(", or {time_limit:?} for an outside program");
        }
        if self.repeat > 1 {
            budget += &format!(", the median of {} runs", self.repeat);
        }
        Ok((lineup, budget))
    }
}

type WriteRow = fn(&Record, &mut Vec<u8>);

struct Outputs {
    rows: Option<(WriteRow, Output)>,
    names_files: bool,
    progress: ProgressLine,
    gauge: Arc<SuiteGauge>,
    signals: Signals,
}

impl Follower for Outputs {
    fn wants_records(&self) -> bool {
        self.rows.is_some()
    }

    fn take_records(&mut self, records: Vec<Record>) -> Result<(), Failure> {
        let (Some((write, output)), mut bytes) = (&mut self.rows, Vec::new()) else { return Ok(()) };
        records.iter().for_each(|record| write(record, &mut bytes));
        output.write(bytes)
    }

    fn file_of(&self, number: u64) -> Option<String> {
        self.names_files.then(|| self.gauge.file_of(number))?
    }

    fn begin(&mut self, solvers: &[Solver]) {
        self.progress = ProgressLine::new(solvers);
    }

    fn tick(&mut self, cases: u64) -> bool {
        self.progress.show(cases, self.gauge.expected_cases());
        self.signals.status().is_none()
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let mut limits = args.budget.with_memo(args.memo_size[0]);
    if limits.time.is_none() {
        limits.nodes.get_or_insert(Lineup::USUAL_NODE_LIMIT);
    }
    let (lineup, budget) = args.lineup(limits)?;
    let mut compared = lineup.empty_comparison(&args.by)?;
    let pair = args.report.pair(&compared)?;
    let inputs = Input::all(&args.files)?;
    let program_files =
        args.solver.iter().flat_map(|(_, command)| command).map(|word| Input::File(word.into()));
    let guarded: Vec<Input> = inputs.iter().cloned().chain(program_files).collect();
    let mut files = args.force.outputs(&guarded).reading(args.read.options(false));
    let kind = output::form(args.output, args.out.as_deref())?;
    let summary = files.claim(args.out.as_deref(), Replaces::NothingDear)?;
    let mut rows = None;
    if let Some(path) = &args.cases {
        let is_csv = form_by_ending(path, &["jsonl", "csv"])? == 1;
        let mut output = files.claim(Some(path), Replaces::NothingDear)?;
        let mut write: WriteRow = |record, out| json_line(record, out);
        if is_csv {
            output.header = csv::header(columns::of(Question::Solve, true));
            write = |record, out| csv::write(record, columns::of(Question::Solve, true), out);
        }
        rows = Some((write, output));
    }
    let report = args.report.claim(&mut files)?;
    messages::notice(&format!("{}, {budget}", counted(compared.entrants().len() as u64, "configuration")));

    let names_files = inputs.len() > 1 || args.by.contains(&GroupBy::File);
    let feed = SuiteFeed::new(inputs, args.read.options(true), messages::remark);
    let feed = feed.select(&args.select.selection());
    // An outside program has a process group of its own, which a Ctrl-C does not reach.
    let signals = if args.solver.is_empty() { Signals::default() } else { Signals::catch()? };
    let mut outputs =
        Outputs { rows, names_files, progress: ProgressLine::new([]), gauge: feed.gauge(), signals };
    let ending = lineup.feed(feed, &mut compared, &mut outputs);
    if let Some(status) = outputs.signals.status() {
        return Ok(status);
    }
    drop(outputs.progress);
    // The work on the cases before a bad one is not thrown away.
    if ending.is_err() && compared.cases() == 0 {
        return ending.map(|_| Status::Done);
    }

    outputs.rows.map_or(Ok(()), |(_, output)| output.finish())?;
    let facts = [
        ("Cases", format!("{}, {budget}", compared.cases())),
        ("Machine", machine::describe(lineup.threads())),
    ];
    args.report.write(report, &compared, &facts)?;
    findings::warnings(&compared).iter().for_each(|warning| messages::warning(warning));
    summary.save(match kind {
        Kind::Text => comparison::text(&compared, &budget, pair).into_bytes(),
        Kind::Jsonl => comparison::jsonl(&compared, limits),
        Kind::Csv => comparison::csv(&compared, limits),
        Kind::Latex => comparison::latex(&compared).into_bytes(),
    })?;
    // Weak configurations are meant to reach the limit, so undecided cases do not count here.
    ending.map(|_| Status::of(compared.disputes.len() as u64, 0))
}
