//! The length that a generated case asks for.

use std::ops::RangeInclusive;

use crate::model::Ladder;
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

impl Ladder {
    #[inline]
    pub fn draw(self, range: &RangeInclusive<u64>, random: &mut Random) -> Option<u64> {
        let (least, step) = (self.least as u64, self.step as u64);
        let steps =
            range.start().saturating_sub(least).div_ceil(step)..=range.end().checked_sub(least)? / step;
        (!steps.is_empty()).then(|| least + step * random.within(&steps))
    }

    /// One within `share` percent of `open` cells, or else the nearest that the cells have room for.
    /// Of two as near it is the shorter.
    #[inline]
    pub fn draw_share(self, share: &RangeInclusive<u64>, open: u64, random: &mut Random) -> u64 {
        let (least, step) = (self.least as u64, self.step as u64);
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
