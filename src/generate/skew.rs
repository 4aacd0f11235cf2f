//! How far a suite is from a fair sample of its sizes and walls.

use std::fmt;
use std::ops::AddAssign;

/// Why a board that was drawn is not in the suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    TooSmall,
    NoPath,
    NoFittingLength,
    PlainNo,
    OtherAnswer,
    NotOnePath,
    Repeat,
    Shorter,
    NoRoom,
}

/// The words for each `Rejection`, in its order.
const WORDS: [&str; 9] = [
    "with fewer than two open cells",
    "with no path",
    "where parity or the pattern allows no length asked for",
    "that counting cells or the distance settles",
    "with the other answer",
    "without exactly one path",
    "that repeated an earlier board",
    "in favor of a board with one long path",
    "with no room for the ends or the loop",
];

/// The boards that were rejected or changed to meet a [`SuiteRequest`](crate::SuiteRequest). With
/// none, the suite is a fair sample of its sizes and walls. It displays each cause with its count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skew {
    rejected: [u64; WORDS.len()],
    pub(super) climbed: u64,
    /// Fill levels for which no path of the length wanted was found.
    pub(super) crowded: u64,
}

impl Skew {
    /// The boards that were drawn and left out.
    pub fn rejected(&self) -> u64 {
        self.rejected.iter().sum()
    }

    /// The boards whose walls or endpoints a climb moved.
    pub fn climbed(&self) -> u64 {
        self.climbed
    }

    pub(super) fn reject(&mut self, why: Rejection) {
        self.rejected[why as usize] += 1;
    }
}

impl AddAssign for Skew {
    #[inline]
    fn add_assign(&mut self, other: Skew) {
        self.rejected.iter_mut().zip(other.rejected).for_each(|(total, boards)| *total += boards);
        self.climbed += other.climbed;
        self.crowded += other.crowded;
    }
}

impl fmt::Display for Skew {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let causes = self.rejected.iter().zip(WORDS).filter(|&(&boards, _)| boards > 0);
        let causes: Vec<String> = causes.map(|(boards, words)| format!("{boards} {words}")).collect();
        write!(f, "{} rejected", self.rejected())?;
        if !causes.is_empty() {
            write!(f, " ({})", causes.join("; "))?;
        }
        if self.crowded > 0 {
            write!(f, ", {} with more walls than were asked for", self.crowded)?;
        }
        if self.climbed > 0 { write!(f, ", {} changed by the climb", self.climbed) } else { Ok(()) }
    }
}
