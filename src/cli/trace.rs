//! `trace`: the search on one case, as lines or as a page.

use std::path::PathBuf;

use super::flags::{self, BudgetFlags, ReadFlags};
use super::output::{self, ForceFlag, Output, Replaces};
use super::{Status, messages};
use crate::batch::{CaseList, Failure, Input, Numbered, Selection, SuiteFeed};
use crate::draw::gallery::heading;
use crate::draw::replay::Replay;
use crate::engine::Config;
use crate::model::Verdict;
use crate::report::trace;
use crate::solver::Solver;

/// The events of each search that a page holds, unless told otherwise.
const PAGE_EVENTS: u64 = 20_000;
/// More would not fit in a browser.
const MOST_PAGE_EVENTS: u64 = 1_000_000;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Text,
    Jsonl,
}

#[derive(clap::Args)]
pub struct Args {
    /// Suites to read, in order [default: standard input]
    files: Vec<PathBuf>,
    /// none, textbook, classic or full, then any +technique or -technique; a page takes two
    #[arg(long, value_name = "C", default_value = "full", value_parser = one_search)]
    config: Vec<Config>,
    /// The case to trace, counted from 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::positive_amount)]
    case: u64,
    /// The form of the events [default: by the ending of --out, or else text]
    #[arg(long, value_name = "FORM")]
    output: Option<Form>,
    /// Write the events here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a page that replays the search, and print no events
    #[arg(long, value_name = "FILE", conflicts_with_all = ["output", "out"])]
    html: Option<PathBuf>,
    /// Keep only the first N events [default: 20k on a page, and all otherwise]
    #[arg(long, value_name = "N", value_parser = flags::positive_amount)]
    max_events: Option<u64>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    budget: BudgetFlags,
}

fn one_search(text: &str) -> Result<Config, String> {
    let config = text.parse::<Config>().map_err(|error| error.to_string())?;
    config
        .techniques()
        .map(|_| config)
        .ok_or("`auto` is not one search: name a preset, such as `full`".into())
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    if args.config.len() > 1 + usize::from(args.html.is_some()) {
        return Err("give one --config, or two with --html".into());
    }
    if args.html.is_some() && args.max_events > Some(MOST_PAGE_EVENTS) {
        return Err(format!("a page holds at most {MOST_PAGE_EVENTS} events: lower --max-events").into());
    }
    let inputs = Input::all(&args.files)?;
    let mut outputs = args.force.outputs(&inputs).reading(args.read.options(false));
    let form = output::form(args.output, args.out.as_deref())?;
    let mut output = match &args.html {
        Some(page) => outputs.or_stdout(Some(page), "html")?,
        None => outputs.claim(args.out.as_deref(), Replaces::NothingDear)?,
    };
    let selection = Selection { cases: Some(CaseList::one(args.case)), ..Selection::ALL };
    let feed = SuiteFeed::new(inputs, args.read.options(true), messages::remark).select(&selection);
    let undecided = feed.each(|item| match args.html {
        Some(_) => write_page(args, &item, &mut output),
        None => print_events(args, &item, form, &mut output),
    })?;
    output.finish().map(|()| Status::of(0, undecided))
}

/// True if a limit ended a search within its recording.
fn write_page(args: &Args, item: &Numbered, output: &mut Output) -> Result<bool, Failure> {
    let most_events = args.max_events.unwrap_or(PAGE_EVENTS);
    let replay = Replay::new(
        heading(item.number, &item.case),
        &item.case,
        &args.config,
        args.budget.limits(),
        most_events,
    )?;
    output.write(replay.page())?;
    for run in replay.runs.iter().filter(|run| run.is_capped) {
        let advice = if run.event_count() as u64 == most_events { "see --max-events" } else { "it is full" };
        messages::notice(&format!(
            "the page has only the first {} events of {}; {advice}",
            run.event_count(),
            run.config
        ));
    }
    Ok(replay.runs.iter().any(|run| !run.is_capped && run.verdict == Verdict::Unknown))
}

/// True if a limit ended the search.
fn print_events(args: &Args, item: &Numbered, form: Form, output: &mut Output) -> Result<bool, Failure> {
    let mut solver = Solver::new(args.config[0], args.budget.limits());
    let line = match form {
        Form::Text => trace::text_line,
        Form::Jsonl => trace::json_line,
    };
    let most_events = args.max_events.unwrap_or(u64::MAX);
    let Some(outcome) =
        trace::stream(&mut solver, &item.case, most_events, line, |piece| output.write(piece))?
    else {
        messages::notice(&format!("these are only the first {most_events} events"));
        return Ok(false);
    };
    let is_undecided = outcome.verdict() == Verdict::Unknown;
    if is_undecided {
        messages::notice(&format!("the search ended undecided ({})", outcome.reason));
    } else if solver.stats().nodes() == 0 {
        messages::notice(&format!("the answer is no without a search ({})", outcome.reason));
    }
    Ok(is_undecided)
}
