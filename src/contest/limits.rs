//! The limits that a problem's statement sets: a contest's own, or those of a known judge.

use crate::format::{End, Format};
use crate::generate::{GenerateError, LengthChoice, Recipe, Span, SuiteRequest};
use crate::model::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judge {
    Hdu1010,
    Scau17973,
}

/// `None` is a limit that is not set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contest {
    pub judge: Option<Judge>,
    pub format: Option<Format>,
    /// Rows, and columns.
    pub size: Option<[Span; 2]>,
    /// A range, all cells, or none at all.
    pub lengths: Option<LengthChoice>,
    /// The rule, without a length.
    pub pattern: Option<Rule>,
    /// The start and the target, where the statement gives them.
    pub ends: [Option<End>; 2],
    pub looping: bool,
    pub most_cases: Option<u64>,
}

impl Judge {
    pub fn name(self) -> &'static str {
        ["HDU 1010", "SCAU 17973"][self as usize]
    }

    pub fn contest(self) -> Contest {
        let (format, sides, lengths, most_cases) = match self {
            Judge::Hdu1010 => (Format::Length, 2..=6, LengthChoice::Between(1..=49), None),
            Judge::Scau17973 => (Format::Stride, 1..=8, LengthChoice::None, Some(20)),
        };
        Contest {
            judge: Some(self),
            format: Some(format),
            size: Some([sides.clone(), sides]),
            lengths: Some(lengths),
            most_cases,
            ..Contest::default()
        }
    }
}

impl Contest {
    pub fn name(&self) -> &'static str {
        self.judge.map_or("the contest", Judge::name)
    }

    /// How its cases are made, with the generator's choices for what is not set. It fails if the
    /// limits contradict each other.
    pub fn recipe(&self) -> Result<Recipe, GenerateError> {
        let [rows, cols] = self.size.clone().unwrap_or([2..=6, 2..=6]);
        let strides = self.pattern.as_ref().map(|pattern| pattern.strides().to_vec());
        let (lengths, format) = (self.lengths.clone(), self.format);
        let (request, [start, target]) =
            (SuiteRequest { rows, cols, strides, lengths, format, ..SuiteRequest::default() }, self.ends);
        // A statement says what is asked, so the format need not.
        let format = Some(request.recipe()?.format);
        SuiteRequest { start, target, looping: self.looping, format, ..request }.recipe()
    }
}
