//! The two judges, and the limits that their statements set.

use std::ops::RangeInclusive;

use crate::format::Format;
use crate::model::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judge {
    Hdu1010,
    Scau17973,
}

impl Judge {
    pub fn name(self) -> &'static str {
        ["HDU 1010", "SCAU 17973"][self as usize]
    }

    pub fn format(self) -> Format {
        [Format::Length, Format::Stride][self as usize]
    }

    /// The rule, without a length.
    pub fn pattern(self) -> Rule {
        if self == Judge::Hdu1010 { Rule::default() } else { Rule::ONE_TWO }
    }

    pub fn sides(self) -> RangeInclusive<u64> {
        if self == Judge::Hdu1010 { 2..=6 } else { 1..=8 }
    }

    pub fn lengths(self) -> Option<RangeInclusive<u64>> {
        (self == Judge::Hdu1010).then_some(1..=49)
    }

    pub fn most_cases(self) -> Option<u64> {
        (self == Judge::Scau17973).then_some(20)
    }
}
