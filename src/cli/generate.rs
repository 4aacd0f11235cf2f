//! `generate`: writes a suite.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::contest_flags::QuestionFlag;
use super::flags::{self, EndFlags, JobsFlag};
use super::output::Output;
use super::progress_line::ProgressLine;
use super::{Status, messages};
use crate::batch::{Failure, guard_inputs};
use crate::engine::Config;
use crate::format::{Format, Tags};
use crate::generate::Span;
use crate::generate::{
    BoardKind, Hardness, LengthChoice, Recipe, Skew, Suite, SuiteRequest, SuiteSink, Swept, Unsaid,
};
use crate::model::Rule;
use crate::parse;
use crate::solver::{CountOf, Question};

#[derive(clap::Args)]
pub struct Args {
    /// How many cases
    #[arg(long, value_name = "N", default_value = "100", value_parser = flags::amount)]
    count: u64,
    /// The same seed and options give the same bytes
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// length, stride, grid or jsonl [default: the first that holds the rule]
    #[arg(long, ignore_case = true, hide_possible_values = true)]
    format: Option<Format>,
    /// Write the suite here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write one answer a line here
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    question: QuestionFlag,
    /// Make --count cases at each value of size, walls, loops or lengths, as JSON Lines with the value
    /// in `tags`: a list as in size=6x6,8x8, or FROM:TO:STEP as in walls=0:40:5; give several for a grid
    #[arg(long, value_name = "NAME=VALUES", value_parser = sweep)]
    sweep: Vec<std::vec::Vec<Swept>>,

    /// Rows x columns, each a number or a range, as in 2-6x2-6
    #[arg(long, default_value = "8x8", value_parser = parse::size, help_heading = "Boards")]
    size: [Span; 2],
    /// How walls are laid out
    #[arg(long, default_value = "scatter", help_heading = "Boards")]
    kind: BoardKind,
    /// Scattered walls in percent, as in 20 or 10-30 [default: 0-30, or 0 in rooms and mazes]
    #[arg(long, value_name = "PERCENT", value_parser = percents, help_heading = "Boards")]
    walls: Option<Span>,
    /// The percentage of a maze's inner walls that are opened, with --kind maze [default: 10]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u64).range(..=100), help_heading = "Boards")]
    loops: Option<u64>,

    /// The stride pattern [default: 1, or 1,2 in the stride format]
    #[arg(long, value_name = "PATTERN", value_parser = flags::strides, help_heading = "Rule")]
    strides: Option<Rule>,
    /// Let a path step on the start once more
    #[arg(long, conflicts_with = "looping", help_heading = "Rule")]
    revisit_start: bool,
    #[command(flatten, next_help_heading = "Rule")]
    ends: EndFlags,
    /// random; hard (the longest, or one step either side); a length or range such as 10-20; a
    /// share of the open cells such as 70-100%; all, for levels whose path uses every open cell; or none [default: random, or none with --strides]
    #[arg(long, visible_alias = "length", value_name = "HOW", value_parser = lengths, help_heading = "Rule")]
    lengths: Option<LengthChoice>,

    /// Make this share of the answers yes, as in 0.5 or 50%, with no case that parity settles
    #[arg(long, value_name = "SHARE", value_parser = parse::share, help_heading = "Choosing")]
    yes_share: Option<f64>,
    /// No two boards equal under rotation or mirroring
    #[arg(long, help_heading = "Choosing")]
    distinct: bool,
    /// Only cases with exactly one path; where both ends are free, its reverse is no other
    #[arg(long, conflicts_with = "yes_share", help_heading = "Choosing")]
    one_path: bool,
    /// Draw this many more boards for each case, and keep the one whose only path is longest
    #[arg(long, value_name = "DRAWS", num_args = 0..=1, default_missing_value = "1000", value_parser = flags::amount, requires = "one_path", help_heading = "Choosing")]
    favor_long: Option<u64>,
    /// Hill-climb each case toward many nodes under this configuration
    #[arg(long, visible_alias = "config", value_name = "C", help_heading = "Choosing")]
    hard_for: Option<Config>,
    /// Changes tried on each case in a climb
    #[arg(long, value_name = "N", default_value = "300", value_parser = flags::amount, requires = "hard_for", help_heading = "Choosing")]
    climb_steps: u64,
    /// A climb ends when the case takes this many nodes
    #[arg(long, value_name = "N", default_value = "1M", value_parser = flags::amount, requires = "hard_for", help_heading = "Choosing")]
    climb_nodes: u64,

    #[command(flatten)]
    jobs: JobsFlag,
    /// Nodes for each question about a board; past them the command fails
    #[arg(long, value_name = "N", default_value = "200M", value_parser = flags::amount, help_heading = "Solving")]
    node_limit: u64,
}

impl ValueEnum for BoardKind {
    fn value_variants<'a>() -> &'a [BoardKind] {
        &[BoardKind::Scatter, BoardKind::Rooms, BoardKind::Maze]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            BoardKind::Scatter => PossibleValue::new("scatter").help("Each cell is a wall by chance"),
            BoardKind::Rooms => PossibleValue::new("rooms").help("Rooms joined by doors"),
            BoardKind::Maze => PossibleValue::new("maze").help("Corridors, with some loops"),
        })
    }
}

impl Args {
    fn request(&self) -> SuiteRequest {
        let [rows, cols] = self.size.clone();
        SuiteRequest {
            count: self.count,
            seed: self.seed,
            rows,
            cols,
            kind: self.kind,
            walls: self.walls.clone(),
            loops: self.loops.unwrap_or(SuiteRequest::default().loops),
            strides: self.strides.as_ref().map(|pattern| pattern.strides().to_vec()),
            revisit_start: self.revisit_start,
            start: self.ends.start,
            target: self.ends.target,
            looping: self.ends.looping,
            lengths: self.lengths.clone(),
            format: self.format,
            yes_share: self.yes_share,
            distinct: self.distinct,
            one_path: self.one_path,
            favor_long: self.favor_long.unwrap_or(0),
            hard_for: self.hard_for,
            climb_steps: self.climb_steps,
            climb_nodes: self.climb_nodes,
            node_limit: self.node_limit,
            tags: Tags::default(),
        }
    }
}

struct Outputs {
    suite: Output,
    answers: Option<Output>,
    progress: ProgressLine,
    count: u64,
    /// The cases of the sweep's earlier points.
    earlier: u64,
}

impl SuiteSink for Outputs {
    fn write(&mut self, cases: &[u8], answers: &[u8]) -> Result<(), Failure> {
        self.progress.write(&mut self.suite, cases)?;
        self.answers.as_mut().map_or(Ok(()), |output| output.write(answers))
    }

    fn tick(&mut self, written: u64) {
        self.progress.show(self.earlier + written, Some(self.count));
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let requests = args.request().swept(&args.sweep)?;
    requests.iter().try_for_each(|request| Suite::new(request).map(drop))?;
    let recipe = Suite::new(&requests[0])?.recipe;
    let question = question(args, &recipe)?;
    if args.loops.is_some() && args.kind != BoardKind::Maze {
        messages::notice(
            "--loops has no effect without --kind maze; to ask for paths that are loops, use --loop",
        );
    }
    say_how_to_read(&recipe);
    let count = args.count.saturating_mul(requests.len() as u64);
    guard_inputs(&[], &[args.out.as_deref(), args.answers.as_deref()])?;
    let mut outputs = Outputs {
        suite: Output::open(args.out.as_deref())?,
        answers: args.answers.as_deref().map(|path| Output::open(Some(path))).transpose()?,
        progress: ProgressLine::new([]),
        count,
        earlier: 0,
    };
    let (mut skew, mut hardness) = (Skew::default(), Hardness::default());
    for request in &requests {
        let written = Suite::new(request)?.write(args.jobs.count(), question, &mut outputs);
        let written = written.map_err(|failure| match failure {
            Failure::Message(why) if !request.tags.is_empty() => format!("at {}: {why}", request.tags).into(),
            failure => failure,
        })?;
        skew += written.skew;
        hardness += written.hardness;
        outputs.earlier += args.count;
    }
    drop(outputs);
    if skew != Skew::default() {
        let drawn = count + skew.rejected();
        messages::notice(&format!("not a fair sample of the sizes and walls: of {drawn} drawn, {skew}"));
    }
    if let Some(config) = args.hard_for.filter(|_| hardness.cases > 0) {
        say_how_hard(config, hardness, args.climb_nodes);
    }
    Ok(Status::Done)
}

/// What `--answers` answers: the same as that command does when it reads the suite.
fn question(args: &Args, recipe: &Recipe) -> Result<Option<Question>, Failure> {
    let question = args.question.with_length_flag(recipe.has_given_length());
    if args.answers.is_none() && question != Question::Solve {
        return Err("--question says what --answers holds: give --answers FILE too".into());
    }
    if question == Question::Count(CountOf::AllLengths)
        && !matches!(recipe.lengths, LengthChoice::None | LengthChoice::All)
    {
        messages::notice(
            "the answers count paths of all lengths: to count only those of each case's length, use --question count-own",
        );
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
    let Unsaid { pattern, length, all_cells, revisit_start, free_ends, looping } = recipe.unsaid();
    let flags = [
        pattern.map(|pattern| format!(" --strides {}", flags::strides_text(pattern))),
        length.map(|length| format!(" --length {length}")),
        all_cells.then(|| " --length all".into()),
        revisit_start.then(|| " --revisit-start".into()),
        free_ends[0].then(|| " --start any".into()),
        free_ends[1].then(|| " --target any".into()),
        looping.then(|| " --loop".into()),
    ];
    let (flags, format): (String, _) = (flags.into_iter().flatten().collect(), recipe.format);
    if !flags.is_empty() {
        messages::notice(&format!(
            "the {format} format does not hold the whole rule: read this suite with{flags}"
        ));
    }
}

fn percents(text: &str) -> Result<Span, &'static str> {
    parse::percents(text, &mut messages::notice)
}

pub(super) fn lengths(text: &str) -> Result<LengthChoice, &'static str> {
    parse::lengths(text, &mut messages::notice)
}

fn sweep(text: &str) -> Result<Vec<Swept>, String> {
    parse::sweep(text, &mut messages::notice)
}
