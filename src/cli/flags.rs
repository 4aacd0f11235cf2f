//! The flags that several commands share, and the parsers of their values.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{OsStringValueParser, PossibleValue, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use serde_json::{Value, json};

use super::messages;
use crate::budget::Limits;
use crate::engine::Config;
use crate::format::{self, Alphabet, End, Format, Numbers, ReadOptions, Unit};
use crate::model::{Cell, Clues, Rule, Side};
pub use crate::parse::{amount, bytes, duration, length, strides};
use crate::solver::{CountOf, Question, Solver};

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Format] {
        &[Format::Length, Format::Stride, Format::Grid, Format::Jsonl, Format::Map]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

/// The value of `--length`.
#[derive(Clone, Copy)]
pub enum LengthFlag {
    Exactly(u64),
    All,
    Any,
    Own,
}

#[derive(Args, Clone, Copy)]
pub struct EndFlags {
    /// The start of every board, from 0,0 at the top left or -1,-1 at the bottom right; or `any` open cell
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true)]
    pub start: Option<End>,
    /// The target of every board, or `any`
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true)]
    pub target: Option<End>,
    /// Ask for a path that returns to its first cell, through the start if there is one
    #[arg(long = "loop")]
    pub looping: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct ReadFlags {
    /// The input's format [default: detected]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// The stride pattern of every case, as in 1,2
    #[arg(long, value_name = "PATTERN", value_parser = strides)]
    pub strides: Option<Rule>,
    /// The exact length of every case, `all` to use every open cell, or `any`
    #[arg(long, value_name = "T", value_parser = length_flag, allow_negative_numbers = true)]
    pub length: Option<LengthFlag>,
    /// What lengths count in the input, in --length and in text: `steps`, or `cells` with the start
    #[arg(long, default_value = "steps")]
    pub unit: Unit,
    /// Let a path step on the start once more
    #[arg(long, conflicts_with = "looping")]
    pub revisit_start: bool,
    #[command(flatten)]
    pub ends: EndFlags,
    /// Another alphabet, as in start=1,target=2,wall=#,open=0
    #[arg(long, value_name = "ROLES")]
    pub symbols: Option<Alphabet>,
    #[command(flatten)]
    clues: ClueFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Clues, which add to a case's own and may be repeated")]
struct ClueFlags {
    /// Read a board's numbers as a puzzle's: met in rising `order`, or as the `steps` of the path, from 1
    #[arg(long, value_name = "MEANING")]
    numbers: Option<Numbers>,
    /// A side of a cell, one of UDLR, that the path does not cross
    #[arg(long, value_name = "ROW,COL:DIR", value_parser = |text: &str| format::side(&text.into()))]
    fence: Vec<Side>,
    /// A side that it crosses only in that direction
    #[arg(long, value_name = "ROW,COL:DIR", value_parser = |text: &str| format::side(&text.into()))]
    one_way: Vec<Side>,
    /// A cell that it steps on
    #[arg(long, value_name = "ROW,COL", value_parser = |text: &str| format::cell(&text.into()))]
    via: Vec<Cell>,
    /// Meet the --via cells in the order given
    #[arg(long)]
    in_order: bool,
    /// The cell that it is on after that many steps; step 0 is the start
    #[arg(long, value_name = "STEP:ROW,COL", value_parser = |text: &str| format::step(&text.into()))]
    at: Vec<(u64, Cell)>,
}

impl ClueFlags {
    fn clues(&self) -> Clues {
        let (fences, one_way, via) = (self.fence.clone(), self.one_way.clone(), self.via.clone());
        Clues { fences, one_way, via, in_order: self.in_order, at: self.at.clone() }
    }

    fn describe(&self, options: &mut Value) {
        fn words<T: ToString>(list: impl IntoIterator<Item = T>) -> Value {
            json!(list.into_iter().map(|item| item.to_string()).reduce(|all, item| all + " " + &item))
        }
        let Clues { fences, one_way, via, in_order, at } = self.clues();
        options["numbers"] = words(self.numbers);
        options["fences"] = words(fences);
        options["one_way"] = words(one_way);
        options["via"] = words(via);
        options["in_order"] = json!(in_order.then_some(true));
        options["at"] = words(at.iter().map(|(step, cell)| format!("{step}:{cell}")));
    }
}

impl ReadFlags {
    /// With `needs_question`, a case with no length, pattern, loop or clue is an error.
    pub fn options(&self, needs_question: bool) -> ReadOptions {
        let ReadFlags { format, revisit_start, ends, unit, .. } = *self;
        let length = match self.length {
            Some(LengthFlag::Exactly(length)) => Some(length),
            _ => None,
        };
        let any_length = matches!(self.length, Some(LengthFlag::Any));
        let (pattern, symbols) = (self.strides.clone(), self.symbols.clone());
        ReadOptions {
            format,
            pattern,
            length,
            revisit_start,
            all_cells: matches!(self.length, Some(LengthFlag::All)),
            any_length,
            unit,
            looping: ends.looping,
            start_at: ends.start,
            target_at: ends.target,
            symbols,
            numbers: self.clues.numbers,
            clues: self.clues.clues(),
            needs_question: needs_question && !any_length,
            ..ReadOptions::default()
        }
    }

    pub fn options_for(&self, question: Question) -> ReadOptions {
        let mut options = self.options(question == Question::Solve);
        // A count passes over the length by itself, and so its records keep the id of the case as written.
        options.any_length &= question != Question::Count(CountOf::AllLengths);
        options
    }

    /// Says so if `--length` is given to `what`, which takes no heed of it.
    pub fn note_unused_length(&self, what: &str) {
        if self.length.is_some() {
            messages::notice(&format!("--length has no effect on {what}"));
        }
    }

    pub fn note_length_unused_by(&self, question: Question) {
        if matches!(question, Question::Longest | Question::Lengths) {
            self.note_unused_length(&format!("`{}`, which considers every length", question.name()));
        } else if question == Question::Count(CountOf::ByLength)
            && !matches!(self.length, Some(LengthFlag::Any))
        {
            self.note_unused_length("--by-length, which considers every length");
        }
    }

    pub fn count_question(&self) -> Question {
        Question::Count(if matches!(self.length, Some(LengthFlag::Any)) {
            CountOf::AllLengths
        } else {
            CountOf::OwnLength
        })
    }

    pub fn describe(&self, options: &mut Value) {
        options["format"] = json!(self.format.map(Format::name));
        options["strides"] = json!(self.strides.as_ref().map(Rule::strides));
        options["length"] = match self.length {
            Some(LengthFlag::Exactly(length)) => json!(length),
            Some(LengthFlag::All) => json!("all"),
            Some(LengthFlag::Any) => json!("any"),
            Some(LengthFlag::Own) => json!("own"),
            None => Value::Null,
        };
        options["revisit_start"] = json!(self.revisit_start);
        options["start"] = json!(self.ends.start.map(|end| end.to_string()));
        options["target"] = json!(self.ends.target.map(|end| end.to_string()));
        // Null while it is not in use, as it is in the files of releases that lacked it.
        options["loop"] = json!(self.ends.looping.then_some(true));
        options["unit"] = json!((self.unit != Unit::Steps).then(|| self.unit.to_string()));
        options["symbols"] = json!(self.symbols.as_ref().map(Alphabet::to_string));
        self.clues.describe(options);
    }
}

#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub struct JobsFlag {
    /// Threads [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl JobsFlag {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub struct LimitFlags {
    #[command(flatten)]
    pub jobs: JobsFlag,
    /// Nodes for each case, as in 5000 or 2M; past them the case is left undecided
    #[arg(long, value_name = "N", value_parser = amount)]
    pub node_limit: Option<u64>,
    /// Time for each case, as in 2.5s or 100ms; past it the case is left undecided
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// The cap on all tables of all threads together
    #[arg(long, value_name = "SIZE", default_value = "2GiB", value_parser = bytes)]
    memory_limit: usize,
}

#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub struct BudgetFlags {
    #[command(flatten)]
    pub common: LimitFlags,
    /// The cap on one memo table
    #[arg(long, value_name = "SIZE", default_value = "4MiB", value_parser = bytes)]
    memo_size: usize,
}

impl LimitFlags {
    pub fn with_memo(&self, memo: usize) -> Limits {
        Limits {
            nodes: self.node_limit,
            time: self.time_limit,
            memory: self.memory_limit,
            memo,
            threads: self.jobs.count(),
        }
    }
}

impl BudgetFlags {
    pub fn limits(&self) -> Limits {
        self.common.with_memo(self.memo_size)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Solving")]
pub struct SolverFlags {
    #[command(flatten)]
    pub budget: BudgetFlags,
    /// auto, or the search alone: none, textbook, classic or full, then any +technique or -technique
    #[arg(long, value_name = "C", default_value = "auto")]
    pub config: Config,
}

impl SolverFlags {
    /// One solver a thread, under one memory limit.
    pub fn solvers(&self) -> Vec<Solver> {
        vec![Solver::new(self.config, self.budget.limits()); self.budget.common.jobs.count()]
    }
}

pub const NO_CACHE: &str = "no cache is named: give --cache DIR, or set EXACTPATH_CACHE";

/// Takes the empty path too, which turns off a cache named in the environment.
pub fn any_path() -> impl TypedValueParser<Value = PathBuf> {
    OsStringValueParser::new().map(PathBuf::from)
}

pub fn cache_folder(flag: &Option<PathBuf>) -> Option<&Path> {
    flag.as_deref().filter(|folder| !folder.as_os_str().is_empty())
}

/// A pattern as `--strides` takes it.
pub fn strides_text(rule: &Rule) -> String {
    rule.strides().iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

fn length_flag(text: &str) -> Result<LengthFlag, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "all" => Ok(LengthFlag::All),
        "any" => Ok(LengthFlag::Any),
        "own" => Ok(LengthFlag::Own),
        _ => length(text)
            .map(LengthFlag::Exactly)
            .map_err(|_| "expected a whole number of 0 or more, `all`, `any` or `own`"),
    }
}

pub fn positive_amount(text: &str) -> Result<u64, &'static str> {
    amount(text).ok().filter(|&number| number > 0).ok_or("expected a whole number of 1 or more")
}
