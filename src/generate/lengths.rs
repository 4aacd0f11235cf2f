//! The length that a generated case asks for.

use std::ops::RangeInclusive;

use crate::model::{Board, Rule};
use crate::random::Random;

/// How a generated case gets its length.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LengthChoice {
    /// It has none.
    None,
    /// From 1 to the open cells.
    Random,
    /// From this range.
    Between(RangeInclusive<u64>),
    /// From this range of percentages of the open cells, with the right parity. Where the range
    /// holds no such length, it is the nearest one.
    Share(RangeInclusive<u64>),
    /// The longest length, the one before it, or the one after.
    Hard,
    /// The path uses every open cell. Every case has such a path, unless
    /// [`yes_share`](super::SuiteRequest::yes_share) says otherwise.
    All,
}

impl LengthChoice {
    /// The length of every case, if all have the same.
    pub(super) fn fixed(&self) -> Option<u64> {
        match self {
            LengthChoice::Between(range) if range.start() == range.end() => Some(*range.start()),
            _ => None,
        }
    }
}

/// The lengths that parity and the pattern allow on a board: `least`, and whole steps above it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fitting {
    pub least: u64,
    pub step: u64,
}

impl Fitting {
    /// `None` if there is no such length.
    #[inline]
    pub fn of(rule: &Rule, board: &Board) -> Option<Fitting> {
        let (least, step) = match board.has_fixed_ends() {
            _ if rule.is_loop() => (4, 2),
            true => (rule.least_length(board)? as u64, rule.length_step() as u64),
            false => (rule.period(), rule.period()),
        };
        Some(Fitting { least, step })
    }

    #[inline]
    pub fn draw(self, range: &RangeInclusive<u64>, random: &mut Random) -> Option<u64> {
        let Fitting { least, step } = self;
        let steps =
            range.start().saturating_sub(least).div_ceil(step)..=range.end().checked_sub(least)? / step;
        (!steps.is_empty()).then(|| least + step * random.within(&steps))
    }

    /// One within `share` percent of `open` cells, or else the nearest that the cells have room for.
    /// Of two as near it is the shorter.
    #[inline]
    pub fn draw_share(self, share: &RangeInclusive<u64>, open: u64, random: &mut Random) -> u64 {
        let Fitting { least, step } = self;
        // In hundredths of a cell.
        let (low, high) = (open * share.start(), open * share.end());
        self.draw(&(low.div_ceil(100)..=high / 100), random).unwrap_or_else(|| {
            let Some(past_least) = (low / 100).checked_sub(least) else { return least };
            let below = low / 100 - past_least % step;
            let above = below + step;
            if above < open && 100 * above - high < low - 100 * below { above } else { below }
        })
    }
}
