//! `generate`: writes a suite.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::flags::{self, JobsFlag};
use super::output::Output;
use super::progress::Progress;
use super::{Status, messages};
use crate::batch::pipeline::{self, Outlet, Run, Sink};
use crate::batch::{Failure, guard_inputs};
use crate::budget::Limits;
use crate::engine::Config;
use crate::format::Format;
use crate::lab::generate::{
    Climb, Generator, Kind, Layout, Lengths, Lines, Order, Recipe, SuiteMaker, Tickets,
};
use crate::model::{Board, Rule};
use crate::solver::Solver;

type Span = RangeInclusive<u64>;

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
    /// Write one verdict a line here
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,

    /// Rows x columns, each a number or a range, as in 2-6x2-6
    #[arg(long, default_value = "8x8", value_parser = size, help_heading = "Boards")]
    size: [Span; 2],
    /// How walls are laid out
    #[arg(long, default_value = "scatter", help_heading = "Boards")]
    kind: Kind,
    /// Scattered walls in percent, as in 20 or 10-30 [default: 0-30, or 0 in rooms and mazes]
    #[arg(long, value_name = "PERCENT", value_parser = percents, help_heading = "Boards")]
    walls: Option<Span>,
    /// The percentage of a maze's inner walls that are opened
    #[arg(long, value_name = "PERCENT", default_value_t = 10, value_parser = clap::value_parser!(u64).range(..=100), help_heading = "Boards")]
    loops: u64,

    /// The stride pattern [default: 1, or 1,2 in the stride format]
    #[arg(long, value_name = "PATTERN", value_parser = flags::strides, help_heading = "Rule")]
    strides: Option<Rule>,
    /// Let a path step on the start once more
    #[arg(long, help_heading = "Rule")]
    revisit_start: bool,
    /// random; hard (the longest, or one step either side); a length or range such as 10-20; a
    /// share of the open cells such as 70-100%; or none [default: random, or none with --strides]
    #[arg(long, visible_alias = "length", value_name = "HOW", value_parser = lengths, help_heading = "Rule")]
    lengths: Option<Lengths>,

    /// Make this share of the answers yes, as in 0.5 or 50%, with no case that parity settles
    #[arg(long, value_name = "SHARE", value_parser = share, help_heading = "Choosing")]
    yes_share: Option<f64>,
    /// No two boards equal under rotation or mirroring
    #[arg(long, help_heading = "Choosing")]
    distinct: bool,
    /// Only cases with exactly one path
    #[arg(long, conflicts_with = "yes_share", help_heading = "Choosing")]
    one_path: bool,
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

impl Args {
    fn recipe(&self) -> Result<Recipe, Failure> {
        let pattern = self
            .strides
            .clone()
            .or((self.format == Some(Format::Stride)).then_some(Rule::ONE_TWO))
            .unwrap_or_default();
        let has_room_for_lengths = matches!(self.format, None | Some(Format::Length | Format::Jsonl));
        let wants_lengths =
            has_room_for_lengths && (pattern.is_unit() || self.format == Some(Format::Length));
        let lengths =
            self.lengths.clone().unwrap_or(if wants_lengths { Lengths::Random } else { Lengths::None });
        let format = self.format.unwrap_or(match lengths {
            Lengths::None if pattern == Rule::ONE_TWO => Format::Stride,
            _ if pattern.is_unit() && lengths != Lengths::None => Format::Length,
            _ => Format::Jsonl,
        });
        let fixed_length = match &lengths {
            Lengths::Between(range) if range.start() == range.end() => Some(*range.start()),
            _ => None,
        };
        let [rows, cols] = self.size.clone();
        match (format, &lengths) {
            (Format::Map, _) => {
                return Err("the map format cannot hold a suite: it marks no endpoints".into());
            }
            (Format::Length, Lengths::None) => {
                return Err("the length format needs lengths: use --format jsonl or grid".into());
            }
            _ if !has_room_for_lengths && lengths != Lengths::None && fixed_length.is_none() => {
                return Err(format!(
                    "the {format} format cannot hold a length for each case: use --format length or jsonl"
                )
                .into());
            }
            _ if self.kind == Kind::Maze && *rows.end().max(cols.end()) < 3 => {
                return Err("a maze needs a side of at least 3".into());
            }
            _ if rows.end() * cols.end() < 2 => {
                return Err("a board needs two cells, for its start and its target".into());
            }
            _ => {}
        }

        let implied = if format == Format::Stride { Rule::ONE_TWO } else { Rule::default() };
        let unsaid = [
            ((format != Format::Jsonl && pattern != implied)
                || (format == Format::Grid && fixed_length.is_none()))
            .then(|| format!(" --strides {}", flags::strides_text(&pattern))),
            fixed_length.filter(|_| !has_room_for_lengths).map(|length| format!(" --length {length}")),
            self.revisit_start.then(|| " --revisit-start".into()),
        ];
        let unsaid: String = unsaid.into_iter().flatten().collect();
        if !unsaid.is_empty() {
            messages::notice(&format!(
                "the {format} format does not hold the whole rule: read this suite with{unsaid}"
            ));
        }

        let walls = self.walls.clone().unwrap_or(if self.kind == Kind::Scatter { 0..=30 } else { 0..=0 });
        Ok(Recipe {
            layout: Layout { kind: self.kind, rows, cols, walls, loops: self.loops },
            pattern: pattern.with_revisit_start(self.revisit_start),
            lengths,
            format,
            one_path: self.one_path,
            climb: self.hard_for.map(|config| Climb {
                config,
                steps: self.climb_steps,
                enough_nodes: self.climb_nodes,
            }),
        })
    }
}

struct Writer {
    suite: Output,
    answers: Option<Output>,
    format: Format,
    /// Replaces repeated boards, if they are not wanted.
    sieve: Option<SuiteMaker>,
    progress: Progress,
    written: u64,
    count: u64,
}

impl Sink<Lines> for Writer {
    fn write(&mut self, Run { items, piece: mut lines, .. }: Run<Lines>) -> Result<(), Failure> {
        self.sieve.iter_mut().for_each(|sieve| sieve.replace_repeats(&mut lines));
        self.progress.write(&mut self.suite, lines.text)?;
        if let Some(answers) = &mut self.answers {
            answers.write(
                lines
                    .verdicts
                    .iter()
                    .flat_map(|&verdict| [self.format.word(verdict), "\n"])
                    .collect::<String>(),
            )?;
        }
        self.written += items;
        lines.failure.map_or(Ok(()), Err)
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        self.progress.show(self.written, Some(self.count));
        Ok(true)
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let recipe = args.recipe()?;
    guard_inputs(&[], &[args.out.as_deref(), args.answers.as_deref()])?;
    let solver = Solver::new(Config::default(), Limits { nodes: Some(args.node_limit), ..Limits::default() });
    let maker =
        || SuiteMaker::new(Generator::new(recipe.clone(), solver.clone()), args.seed, args.answers.is_some());
    let mut writer = Writer {
        suite: Output::open(args.out.as_deref())?,
        answers: args.answers.as_deref().map(|path| Output::open(Some(path))).transpose()?,
        format: recipe.format,
        sieve: args.distinct.then(maker),
        progress: Progress::new([]),
        written: 0,
        count: args.count,
    };
    let workers = (0..args.jobs.count()).map(|_| {
        let (mut maker, is_checked) = (maker(), !args.distinct);
        move |&order: &Order, outlet: Outlet<Lines>| {
            let made = maker.make(order);
            outlet.put(|lines| lines.add(made, is_checked));
        }
    });
    let tickets =
        Tickets::new(args.count, args.size[0].end() * args.size[1].end(), args.yes_share, args.seed);
    pipeline::run(tickets, workers.collect(), &mut writer)?;
    writer.progress.write(&mut writer.suite, recipe.format.terminator()).map(|()| Status::Done)
}

/// A number or a range, each end read by `number`.
fn span(text: &str, number: impl Fn(&str) -> Option<u64>) -> Option<Span> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    Some(number(low.trim())?..=number(high.trim())?).filter(|span| !span.is_empty())
}

fn size(text: &str) -> Result<[Span; 2], &'static str> {
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.parse().ok().filter(|side| (1..=Board::MAX_SIDE as u64).contains(side));
    span(rows, side)
        .zip(span(cols, side))
        .map(Into::into)
        .ok_or("expected a size such as 8x8 or 2-6x2-6, with sides from 1 to 4,096")
}

/// `20` and `20%` are percentages, and `0.2` is a share.
fn percents(text: &str) -> Result<Span, &'static str> {
    let percent = |end: &str| {
        let value: f64 = end.trim_end_matches('%').parse().ok()?;
        let value =
            if end.contains('.') && value <= 1.0 && !text.contains('%') { 100.0 * value } else { value };
        (0.0..=100.0).contains(&value).then(|| value.round() as u64)
    };
    span(text, percent).ok_or("expected a percentage from 0 to 100, or a range such as 10-30")
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text
        .strip_suffix('%')
        .map_or(text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    share
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, or from 0% to 100%")
}

fn lengths(text: &str) -> Result<Lengths, &'static str> {
    match text {
        "none" => Ok(Lengths::None),
        "random" => Ok(Lengths::Random),
        "hard" => Ok(Lengths::Hard),
        _ if text.ends_with('%') => percents(text).map(Lengths::Share),
        _ => span(text, |length| length.parse().ok())
            .map(Lengths::Between)
            .ok_or("expected random, hard, none, 12, 10-20 or 70-100%"),
    }
}
