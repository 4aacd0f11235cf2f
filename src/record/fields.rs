//! The record of one case, as JSON Lines writes it and `stats` reads it back.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::Answered;
use crate::engine::{MemoStats, Stats};
use crate::model::{Reason, Verdict};
use crate::solver::{Answer, CountOf, Question};

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    /// Only in the rows of `compare`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
    pub case: u64,
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub rows: u64,
    pub cols: u64,
    #[serde(default)]
    pub strides: Vec<u32>,
    pub verdict: Verdict,
    /// The length asked for, or else that of the path.
    pub length: Option<u64>,
    pub moves: Option<String>,
    /// Text, so that the reasons of later releases can be read.
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub longest: Own<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub bound: Own<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub lengths: Own<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub count: Own<String>,
    pub stats: Work,
}

/// A field that only one command writes: absent for the others, and null where it has no value.
pub type Own<T> = Option<Option<T>>;

pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(field: D) -> Result<Own<T>, D::Error> {
    Option::deserialize(field).map(Some)
}

/// The `stats` object.
#[derive(Debug, Serialize, Deserialize)]
pub struct Work {
    pub nodes: u64,
    pub micros: f64,
    pub cached: bool,
    pub pruned: BTreeMap<Cow<'static, str>, u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub off: Vec<Cow<'static, str>>,
    pub memo: Memo,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Memo {
    pub probes: u64,
    pub hits: u64,
    pub stores: u64,
    pub evictions: u64,
    pub hit_rate: f64,
}

impl From<MemoStats> for Memo {
    fn from(memo: MemoStats) -> Memo {
        let MemoStats { probes, hits, stores, evictions } = memo;
        Memo { probes, hits, stores, evictions, hit_rate: memo.hit_rate() }
    }
}

impl Work {
    pub fn new(stats: &Stats, nanos: u64, cached: bool) -> Work {
        Work {
            nodes: stats.nodes(),
            micros: nanos as f64 / 1e3,
            cached,
            pruned: stats.cuts().map(|(technique, cuts)| (technique.name().into(), cuts)).collect(),
            off: stats.techniques_off().map(|technique| technique.name().into()).collect(),
            memo: stats.memo().into(),
        }
    }
}

impl Record {
    /// The command that wrote it.
    pub fn question(&self) -> Question {
        match self {
            Record { longest: Some(_), .. } => Question::Longest,
            Record { lengths: Some(_), .. } => Question::Lengths,
            Record { count: Some(_), .. } => Question::Count(CountOf::AllLengths),
            _ => Question::Solve,
        }
    }

    pub fn new(answered: &Answered) -> Record {
        let Answered { item, question, answer, stats, nanos } = *answered;
        let path_length = answer.path().map(|path| path.len() as u64);
        let mut record = Record {
            config: None,
            case: item.number,
            id: format!("{:016x}", item.case.id()),
            name: item.case.name.clone(),
            rows: item.case.board.rows() as u64,
            cols: item.case.board.cols() as u64,
            strides: item.case.rule.strides().to_vec(),
            verdict: answer.verdict(),
            length: question.length(&item.case).or(path_length),
            moves: answer.path().map(ToString::to_string),
            reason: answer.reason().to_string(),
            longest: None,
            bound: None,
            lengths: None,
            count: None,
            stats: Work::new(stats, nanos, answer.reason() == Reason::Cache),
        };
        match answer {
            Answer::Solve(_) => {}
            Answer::Longest(longest) => {
                record.longest = Some(path_length);
                record.bound = Some((record.verdict != Verdict::No).then_some(longest.bound as u64));
            }
            Answer::Lengths(lengths) => record.lengths = Some(lengths.lengths.clone()),
            Answer::Count(count) => record.count = Some(count.count.as_ref().map(ToString::to_string)),
        }
        record
    }
}
