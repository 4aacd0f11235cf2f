//! The cases of a suite that a run takes: a shard of them, a list, or what is in both.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    pub shard: Shard,
    pub cases: Option<CaseList>,
}

impl Selection {
    pub const ALL: Selection = Selection { shard: Shard::WHOLE, cases: None };

    /// The numbers of its cases, rising.
    pub fn numbers(&self) -> Numbers {
        self.numbers_after(0, &[])
    }

    /// Some of its cases up to case `last`, `again`, and then all that follow.
    pub fn numbers_after(&self, last: u64, again: &[u64]) -> Numbers {
        let ranges = self.cases.as_ref().map_or(&[[1, OPEN]][..], |cases| &cases.0);
        let later = ranges.iter().map(|&[from, to]| [self.shard.first_from(from.max(last + 1)), to]);
        let ranges: Vec<_> = again.iter().map(|&number| [number; 2]).chain(later).collect();
        Numbers { range: [1, 0], step: self.shard.of, rest: ranges.into_iter() }
    }
}

pub struct Numbers {
    range: [u64; 2],
    step: u64,
    rest: std::vec::IntoIter<[u64; 2]>,
}

impl Iterator for Numbers {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        while self.range[0] > self.range[1] {
            self.range = self.rest.next()?;
        }
        let number = self.range[0];
        self.range[0] = number.saturating_add(self.step);
        Some(number)
    }
}

/// The end of a range that goes on to the last case.
const OPEN: u64 = u64::MAX - 1;

/// Rising ranges of case numbers, with their ends, and with a gap between each two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseList(Vec<[u64; 2]>);

impl CaseList {
    pub fn one(number: u64) -> CaseList {
        CaseList(vec![[number.min(OPEN - 1); 2]])
    }

    pub fn contains(&self, number: u64) -> bool {
        self.0.get(self.0.partition_point(|&[_, to]| to < number)).is_some_and(|&[from, _]| from <= number)
    }

    /// No later case need be read.
    pub fn end(&self) -> u64 {
        self.0.last().map_or(0, |&[_, to]| to)
    }

    /// The first number written in it that a suite of so many `cases` lacks.
    pub fn first_past(&self, cases: u64) -> Option<u64> {
        self.0.iter().flatten().copied().find(|&number| number > cases && number != OPEN)
    }
}

impl FromStr for CaseList {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<CaseList, &'static str> {
        let number = |text: &str| text.trim().parse().ok().filter(|number| (1..OPEN).contains(number));
        let range = |text: &str| match text.trim().split_once('-') {
            None => number(text).map(|number| [number; 2]),
            Some((from, "")) => Some([number(from)?, OPEN]),
            Some((from, to)) => Some([number(from)?, number(to)?]).filter(|[from, to]| from <= to),
        };
        let ranges: Option<Vec<_>> = text.split(',').map(range).collect();
        let mut ranges =
            ranges.ok_or("expected whole numbers of 1 or more, or rising ranges, as in 3,10-20")?;
        ranges.sort_unstable();
        ranges.dedup_by(|[from, to], [_, end]| {
            let joins = *from <= *end + 1;
            if joins {
                *end = (*end).max(*to);
            }
            joins
        });
        Ok(CaseList(ranges))
    }
}

impl fmt::Display for CaseList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.0.iter().map(|&[from, to]| match to {
            OPEN => format!("{from}-"),
            _ if from == to => from.to_string(),
            _ => format!("{from}-{to}"),
        });
        f.write_str(&ranges.collect::<Vec<_>>().join(","))
    }
}

/// Every `of`th case, from case `part`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    pub part: u64,
    pub of: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { part: 1, of: 1 };

    /// Its first case that is not before case `number`.
    fn first_from(self, number: u64) -> u64 {
        self.part.saturating_add(number.saturating_sub(self.part).div_ceil(self.of).saturating_mul(self.of))
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, &'static str> {
        let shard = text
            .split_once('/')
            .and_then(|(part, of)| Some(Shard { part: part.parse().ok()?, of: of.parse().ok()? }));
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.part))
            .ok_or("expected K/N with K from 1 to N, as in 2/8")
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Shard, &'static str> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.of)
    }
}
