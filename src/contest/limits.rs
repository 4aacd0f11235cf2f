//! The limits that a problem's statement sets: a contest's own, or those of a known judge.

use crate::format::{End, Format, Unit};
use crate::generate::{GenerateError, Judge, LengthChoice, Recipe, Span, SuiteRequest};
use crate::model::Rule;

/// `None` is a limit that is not set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contest {
    pub judge: Option<Judge>,
    pub format: Option<Format>,
    /// Rows, and columns.
    pub size: Option<[Span; 2]>,
    /// A range, all cells, or none at all.
    pub lengths: Option<LengthChoice>,
    pub unit: Unit,
    /// The rule, without a length.
    pub pattern: Option<Rule>,
    /// The start and the target, where the statement gives them.
    pub ends: [Option<End>; 2],
    pub looping: bool,
    pub most_cases: Option<u64>,
}

impl Contest {
    /// These limits and those of `judge` together. It fails if these allow what the judge does not.
    pub fn under(self, judge: Judge) -> Result<Contest, GenerateError> {
        let own = Contest { judge: Some(judge), most_cases: self.most_cases.or(judge.most_cases()), ..self };
        let Recipe { layout, lengths, format, .. } = Contest { unit: Unit::Steps, ..own.clone() }.recipe()?;
        let size = Some([layout.rows, layout.cols]);
        Ok(Contest { size, lengths: Some(lengths), format: Some(format), ..own })
    }

    pub fn of(judge: Judge) -> Contest {
        Contest::default().under(judge).expect("a judge's own limits agree")
    }

    pub fn name(&self) -> &'static str {
        self.judge.map_or("the contest", Judge::name)
    }

    /// How its cases are made, with the generator's choices for what is not set. It fails if the
    /// limits contradict each other.
    pub fn recipe(&self) -> Result<Recipe, GenerateError> {
        let usual = SuiteRequest { rows: 2..=6, cols: 2..=6, ..SuiteRequest::default() };
        let usual = self.judge.map_or(usual, Judge::request);
        let ([rows, cols], [start, target]) =
            (self.size.clone().unwrap_or([usual.rows, usual.cols]), self.ends);
        let request = SuiteRequest {
            count: self.most_cases.unwrap_or(usual.count),
            rows,
            cols,
            strides: self.pattern.as_ref().map(|pattern| pattern.strides().to_vec()).or(usual.strides),
            lengths: self.lengths.clone().or(usual.lengths),
            format: self.format.or(usual.format),
            ..usual
        };
        // A statement says what is asked, so the format need not.
        let format = Some(request.recipe()?.format);
        SuiteRequest { start, target, looping: self.looping, unit: self.unit, format, ..request }.recipe()
    }
}
