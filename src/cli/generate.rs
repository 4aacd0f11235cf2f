//! `generate`: writes a suite.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};

use super::contest_flags::QuestionFlag;
use super::flags::{self, JobsFlag};
use super::output::{ForceFlag, Output, Replaces};
use super::progress_line::ProgressLine;
use super::{Status, messages};
use crate::batch::{Failure, form_by_ending};
use crate::engine::Config;
use crate::format::Format;
use crate::generate::{BoardKind, Hardness, Recipe, Skew, Suite, SuiteRequest, Swept, Text, Unsaid};
use crate::parse::{self, REQUEST_OPTIONS};
use crate::solver::Question;

#[derive(clap::Args)]
pub struct Args {
    /// Write the suite here, and not to standard output; a name that ends in .jsonl picks that format
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write one answer a line here
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    question: QuestionFlag,
    /// Make --count cases at each value of size, rows, cols, kind, walls, loops, strides or lengths, as JSON
    /// Lines with the value in `tags`: a list as in size=6x6,8x8, FROM:TO:STEP as in walls=0:40:5, or
    /// patterns between slashes as in strides=1/1,2; give several for a grid
    #[arg(long, value_name = "NAME=VALUES", value_parser = sweep)]
    sweep: Vec<std::vec::Vec<Swept>>,
    #[command(flatten)]
    request: RequestFlags,
    #[command(flatten)]
    jobs: JobsFlag,
}

/// A flag for each of the generator's options.
struct RequestFlags(SuiteRequest);

impl clap::Args for RequestFlags {
    fn augment_args(command: Command) -> Command {
        command.args(REQUEST_OPTIONS.iter().map(|option| {
            let name = option.names[0];
            let checked = |text: &str| {
                option
                    .set(&mut SuiteRequest::default(), text, &mut messages::notice)
                    .map(|()| text.to_owned())
            };
            Arg::new(name)
                .long(name)
                .visible_aliases(&option.names[1..])
                .help(option.help)
                .help_heading(option.heading)
                .value_name(option.value_name)
                .value_parser(checked)
                .num_args(usize::from(option.bare.is_none())..=usize::from(option.value_name.is_some()))
                .default_missing_values(option.bare)
                .allow_hyphen_values(option.value_name == Some("ROW,COL"))
                .action(if name == "tag" { ArgAction::Append } else { ArgAction::Set })
                .requires_all(name.starts_with("climb-").then_some("hard-for"))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        RequestFlags::augment_args(command)
    }
}

impl FromArgMatches for RequestFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<RequestFlags, clap::Error> {
        let mut flags = RequestFlags(SuiteRequest::default());
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for option in REQUEST_OPTIONS {
            for text in matches.get_many::<String>(option.names[0]).into_iter().flatten() {
                let set = option.set(&mut self.0, text, &mut |_| {});
                set.map_err(|why| clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, why))?;
            }
        }
        Ok(())
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let mut request = args.request.0.clone();
    if let (None, Some(path)) = (request.format, &args.out) {
        request.format = [None, Some(Format::Jsonl)][form_by_ending(path, &["text", "jsonl"])?];
    }
    let points = request.clone().swept(&args.sweep)?;
    let recipe = points[0].recipe()?;
    let question = question(args)?;
    if request.loops != SuiteRequest::default().loops
        && points.iter().all(|point| point.kind != BoardKind::Maze)
    {
        messages::notice(
            "--loops has no effect without --kind maze; to ask for paths that are loops, use --loop",
        );
    }
    say_how_to_read(&recipe);
    let count = request.count.saturating_mul(points.len() as u64);
    let mut outputs = args.force.outputs(&[]);
    let mut suite = outputs.claim(args.out.as_deref(), Replaces::Suite)?;
    let mut answers = outputs.file(args.answers.as_deref(), "text")?;
    let (mut progress, mut skew, mut hardness) =
        (ProgressLine::new([]), Skew::default(), Hardness::default());
    for (earlier, point) in (0..).zip(&points) {
        let made = Suite::new(point)?.make(args.jobs.count(), question, |text: Text, made| {
            progress.write(&mut suite, text.cases)?;
            progress.show(earlier * request.count + made, Some(count));
            answers.as_mut().map_or(Ok(()), |output| output.write(text.answers))
        })??;
        skew += made.0;
        hardness += made.1;
    }
    drop(progress);
    suite.save(recipe.format.terminator())?;
    answers.map_or(Ok(()), Output::finish)?;
    if skew != Skew::default() {
        let drawn = request.pool() * points.len() as u64 + skew.rejected();
        messages::notice(&format!("not a fair sample of the sizes and walls: of {drawn} drawn, {skew}"));
    }
    if let Some(config) = request.hard_for.filter(|_| hardness.cases > 0) {
        say_how_hard(config, hardness, request.climb_nodes);
    }
    Ok(Status::Done)
}

/// What `--answers` answers: the same as that command does when it reads the suite.
fn question(args: &Args) -> Result<Option<Question>, Failure> {
    let question = args.question.question;
    if args.answers.is_none() && question != Question::Solve {
        return Err("--question says what --answers holds: give --answers FILE too".into());
    }
    Ok(args.answers.is_some().then_some(question))
}

fn say_how_hard(config: Config, Hardness { cases, fell_short, least, most, total }: Hardness, goal: u64) {
    if fell_short == 0 {
        return messages::notice(&format!("every case reached {goal} nodes under {config}"));
    }
    let mean = total / cases;
    messages::notice(&format!("the cases reached {least} to {most} nodes under {config}, {mean} on average"));
    messages::warning(&format!(
        "{fell_short} of {cases} fell short of {goal} nodes: raise --climb-steps or --size, or lower --climb-nodes"
    ));
}

fn say_how_to_read(recipe: &Recipe) {
    let Unsaid { numbers, pattern, length, all_cells, revisit_start, free_ends, looping } = recipe.unsaid();
    let flags = [
        numbers.map(|numbers| format!(" --numbers {numbers}")),
        pattern.map(|pattern| format!(" --strides {}", flags::strides_text(pattern))),
        length.map(|length| format!(" --length {length}")),
        all_cells.then(|| " --length all".into()),
        revisit_start.then(|| " --revisit-start".into()),
        free_ends[0].then(|| " --start any".into()),
        free_ends[1].then(|| " --target any".into()),
        looping.then(|| " --loop".into()),
        (recipe.unit != Default::default()).then(|| format!(" --unit {}", recipe.unit)),
    ];
    let (flags, format): (String, _) = (flags.into_iter().flatten().collect(), recipe.format);
    if !flags.is_empty() {
        messages::notice(&format!(
            "the {format} format does not hold the whole rule: read this suite with{flags}"
        ));
    }
}

fn sweep(text: &str) -> Result<Vec<Swept>, String> {
    parse::sweep(text, &mut messages::notice)
}
