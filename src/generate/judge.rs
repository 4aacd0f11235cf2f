//! The known judges, and their limits.

use super::{GenerateError, LengthChoice, Recipe, Span, SuiteRequest};
use crate::format::{End, Format};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judge {
    Hdu1010,
    Scau17973,
}

impl Judge {
    pub const ALL: [Judge; 2] = [Judge::Hdu1010, Judge::Scau17973];

    pub fn id(self) -> &'static str {
        ["hdu1010", "scau17973"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["HDU 1010", "SCAU 17973"][self as usize]
    }

    pub fn format(self) -> Format {
        [Format::Length, Format::Stride][self as usize]
    }

    pub fn most_cases(self) -> Option<u64> {
        [None, Some(20)][self as usize]
    }

    /// The request for a file of any cases that it allows.
    pub fn request(self) -> SuiteRequest {
        let (sides, strides, lengths) = match self {
            Judge::Hdu1010 => (2..=6, vec![1], LengthChoice::Between(1..=49)),
            Judge::Scau17973 => (1..=8, vec![1, 2], LengthChoice::None),
        };
        let usual = SuiteRequest::default();
        SuiteRequest {
            judge: Some(self),
            count: self.most_cases().unwrap_or(usual.count),
            format: Some(self.format()),
            rows: sides.clone(),
            cols: sides,
            strides: Some(strides),
            lengths: Some(lengths),
            ..usual
        }
    }

    /// Holds a recipe for `count` cases to its limits. A range that begins below the judge's, as
    /// `1-4` does for "at most 4", begins where the judge's does. Anything else outside is refused.
    pub(super) fn confine(self, recipe: &mut Recipe, count: u64) -> Result<(), GenerateError> {
        let all = self.request();
        let refusal = |limit: &str| Err(GenerateError(format!("{} allows only {limit}", self.name())));
        let confine = |what: &str, own: &mut Span, all: &Span| {
            *own = *own.start().max(all.start())..=*own.end();
            let is_within = all.contains(own.end());
            if is_within { Ok(()) } else { refusal(&format!("{what} from {} to {}", all.start(), all.end())) }
        };
        confine("rows", &mut recipe.layout.rows, &all.rows)?;
        confine("columns", &mut recipe.layout.cols, &all.cols)?;
        match (&mut recipe.lengths, &all.lengths) {
            (LengthChoice::Between(own), Some(LengthChoice::Between(all))) => confine("lengths", own, all)?,
            (own, Some(LengthChoice::None)) if *own != LengthChoice::None => refusal("cases with no length")?,
            // A length that is chosen by the board is within the judge's, as its boards are small.
            _ => {}
        }
        match self.most_cases() {
            _ if recipe.format != self.format() => refusal(&format!("the {} format", self.format())),
            _ if Some(recipe.pattern.strides()) != all.strides.as_deref() => refusal("its own strides"),
            _ if recipe.ends.contains(&Some(End::Any)) => {
                refusal("paths from a marked start to a marked target")
            }
            Some(most) if count > most => refusal(&format!("{most} cases in a file")),
            _ => Ok(()),
        }
    }
}
