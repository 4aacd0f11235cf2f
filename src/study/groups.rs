//! What results are grouped by.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde_json::{Value, json};

use crate::batch::Failure;
use crate::record::fields::Record;

/// The most rows that a grouped table may have, which keeps the memory of a summary bounded.
const MOST_ROWS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GroupBy {
    Size,
    Verdict,
    Reason,
    /// The entrant, in the records of a comparison.
    Config,
    Length,
    Open,
    Walls,
    Strides,
    /// The suite, where a record names it, and otherwise the file that holds the record.
    File,
    Tag(String),
}

const NAMED: [(&str, GroupBy); 9] = [
    ("size", GroupBy::Size),
    ("verdict", GroupBy::Verdict),
    ("reason", GroupBy::Reason),
    ("config", GroupBy::Config),
    ("length", GroupBy::Length),
    ("open", GroupBy::Open),
    ("walls", GroupBy::Walls),
    ("strides", GroupBy::Strides),
    ("file", GroupBy::File),
];

impl GroupBy {
    fn level(&self, record: &Record, file: Option<&str>) -> Level {
        Level::new(match self {
            GroupBy::Size => json!(record.rows.zip(record.cols).map(|(rows, cols)| format!("{rows}x{cols}"))),
            GroupBy::Verdict => json!(record.verdict),
            GroupBy::Reason => json!(record.reason),
            GroupBy::Config => json!(record.config),
            GroupBy::Length => json!(record.length),
            GroupBy::Open => json!(record.open),
            GroupBy::Walls => json!(record.walls),
            GroupBy::Strides => json!((!record.strides.is_empty()).then(|| pattern_name(&record.strides))),
            GroupBy::File => json!(record.file.as_deref().or(file)),
            GroupBy::Tag(name) => json!(record.tags.get(name)),
        })
    }
}

/// As in `1,2`.
pub fn pattern_name(strides: &[u32]) -> String {
    strides.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

impl FromStr for GroupBy {
    type Err = String;

    fn from_str(text: &str) -> Result<GroupBy, String> {
        let tag = text.trim().strip_prefix("tags.").map(|name| GroupBy::Tag(name.into()));
        let named = || NAMED.into_iter().find(|(name, _)| *name == text.trim()).map(|(_, by)| by);
        tag.or_else(named)
            .ok_or_else(|| format!("expected {} or tags.NAME", NAMED.map(|(name, _)| name).join(", ")))
    }
}

impl fmt::Display for GroupBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            GroupBy::Tag(name) => write!(f, "tags.{name}"),
            _ => f.write_str(NAMED.iter().find(|(_, by)| by == self).ok_or(fmt::Error)?.0),
        }
    }
}

/// One value of something that is grouped by, or null for the records that lack it. Numbers come
/// first, and text that begins with numbers, such as `9x9` and `10-20%`, is sorted by those.
#[derive(Clone, Debug)]
pub struct Level {
    pub value: Value,
    place: [f64; 2],
}

impl Level {
    fn new(value: Value) -> Level {
        let mut parts = value.as_str().unwrap_or_default().trim_end_matches('%').split(['x', '-', ',']);
        let mut next = || parts.next()?.parse().ok().filter(|number: &f64| number.is_finite());
        let place = [value.as_f64().or_else(&mut next).unwrap_or(f64::INFINITY), next().unwrap_or(0.0)];
        Level { value, place }
    }

    /// Its place on a scale, if it is a number or a percentage.
    pub fn number(&self) -> Option<f64> {
        let percent = || self.value.as_str()?.strip_suffix('%')?.parse().ok();
        self.value.as_f64().or_else(percent).filter(|number| number.abs() < 1e15)
    }
}

impl Ord for Level {
    fn cmp(&self, other: &Level) -> Ordering {
        // Integers past 2^53 share a place, and are told apart exactly.
        fn rest(value: &Value) -> impl Ord {
            let is_large = value.as_f64().is_some_and(|number| number.abs() > 9e15);
            let exact = value.as_number().filter(|_| is_large).and_then(serde_json::Number::as_i128);
            (value.is_null(), value.as_bool(), value.as_str(), exact)
        }
        let by_place = self.place.partial_cmp(&other.place).unwrap_or(Ordering::Equal);
        by_place.then_with(|| rest(&self.value).cmp(&rest(&other.value)))
    }
}

impl PartialOrd for Level {
    fn partial_cmp(&self, other: &Level) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Level) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Level {}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Null => f.write_str("-"),
            Value::String(text) => f.write_str(text),
            other => other.fmt(f),
        }
    }
}

/// A group: one level for each thing that is grouped by.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group(pub Vec<Level>);

impl Group {
    pub fn of(record: &Record, file: Option<&str>, by: &[GroupBy]) -> Group {
        Group(by.iter().map(|by| by.level(record, file)).collect())
    }

    /// Each level under the name of its key.
    pub fn fields(&self, by: &[GroupBy]) -> impl Iterator<Item = (String, Value)> {
        let values = self.0.iter().map(|level| level.value.clone()).chain(std::iter::repeat(Value::Null));
        by.iter().map(GroupBy::to_string).zip(values)
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let levels: Vec<String> = self.0.iter().map(Level::to_string).collect();
        f.write_str(&if levels.is_empty() { "all".into() } else { levels.join(" ") })
    }
}

/// Refuses a grouped table of more `rows` than the limit.
pub fn check_rows(rows: usize) -> Result<(), Failure> {
    if rows > MOST_ROWS {
        return Err(format!("the groups make more than {MOST_ROWS} rows: group by something coarser").into());
    }
    Ok(())
}

/// A notice for each key that none of the `groups` has a value for, as when a tag is misspelled.
pub fn absent_keys<'a>(
    by: &[GroupBy],
    groups: impl ExactSizeIterator<Item = &'a Group> + Clone,
) -> Vec<String> {
    let is_absent =
        |index: usize| groups.len() > 0 && groups.clone().all(|group| group.0[index].value.is_null());
    (0..by.len())
        .filter(|&index| is_absent(index))
        .map(|index| format!("no case has `{}`", by[index]))
        .collect()
}
