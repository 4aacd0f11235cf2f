//! The flags that say what a contest asks, and within what limits.

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::flags::{self, EndFlags, ReadFlags};
use super::messages;
use crate::batch::Failure;
use crate::contest::Contest;
use crate::format::{Format, Unit};
use crate::generate::{Judge, LengthChoice, Span};
use crate::model::Rule;
use crate::parse;
use crate::solver::{CountOf, Question};

impl ValueEnum for Question {
    fn value_variants<'a>() -> &'a [Question] {
        use Question::{Count, Lengths, Longest, Solve};
        &[Solve, Longest, Lengths, Count(CountOf::OwnLength)]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(
            PossibleValue::new(self.name())
                .aliases(matches!(self, Question::Count(_)).then_some("count-own")),
        )
    }
}

#[derive(Args)]
pub struct QuestionFlag {
    /// What the answers are to: the command of that name
    #[arg(long, default_value = "solve", ignore_case = true)]
    pub question: Question,
}

impl QuestionFlag {
    /// The question for a suite that is read with these flags.
    pub fn on(&self, read: &ReadFlags) -> Question {
        if matches!(self.question, Question::Count(_)) { read.count_question() } else { self.question }
    }
}

impl ValueEnum for Judge {
    fn value_variants<'a>() -> &'a [Judge] {
        &Judge::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.id()).help(match self {
            Judge::Hdu1010 => "--format length --size 2-6x2-6 --lengths 1-49",
            Judge::Scau17973 => "--format stride --size 1-8x1-8 --max-cases 20",
        }))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct ContestFlags {
    /// A known judge's format and limits, which other flags may tighten
    #[arg(long, ignore_case = true)]
    judge: Option<Judge>,
    /// Rows x columns, each a number or a range, as in 1-12x1-12
    #[arg(long, value_parser = parse::size)]
    size: Option<[Span; 2]>,
    /// The cases' lengths, as in 1-49; all, for paths that use every open cell; or none
    #[arg(long, visible_alias = "length", value_name = "RANGE", value_parser = lengths)]
    lengths: Option<LengthChoice>,
    /// What lengths count: `steps`, or `cells` with the start
    #[arg(long, default_value = "steps")]
    unit: Unit,
    /// The stride pattern, as in 1,2
    #[arg(long, value_name = "PATTERN", value_parser = flags::strides)]
    strides: Option<Rule>,
    #[command(flatten)]
    ends: EndFlags,
    /// length, stride, grid or jsonl
    #[arg(long, ignore_case = true, hide_possible_values = true)]
    format: Option<Format>,
    /// The most cases in one file
    #[arg(long, value_name = "N", value_parser = flags::positive_amount)]
    max_cases: Option<u64>,
}

impl ContestFlags {
    /// `None` if none of the flags is given.
    pub fn contest(&self) -> Result<Option<Contest>, Failure> {
        let own = Contest {
            judge: None,
            format: self.format,
            size: self.size.clone(),
            lengths: self.lengths.clone(),
            unit: self.unit,
            pattern: self.strides.clone(),
            ends: [self.ends.start, self.ends.target],
            looping: self.ends.looping,
            most_cases: self.max_cases,
        };
        if let Some(judge) = self.judge {
            return Ok(Some(own.under(judge)?));
        }
        own.recipe()?;
        Ok(Some(own).filter(|own| *own != Contest::default()))
    }
}

fn lengths(text: &str) -> Result<LengthChoice, &'static str> {
    let is_limit = |choice: &LengthChoice| {
        matches!(choice, LengthChoice::None | LengthChoice::All | LengthChoice::Between(_))
    };
    parse::lengths(text, &mut messages::notice)
        .ok()
        .filter(is_limit)
        .ok_or("expected a length, a range such as 1-49, all or none")
}
