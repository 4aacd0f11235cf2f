//! The record of one case, as JSON Lines writes it and `stats` reads it back.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::Answered;
use crate::engine::{MemoStats, Stats, Technique};
use crate::format::Tags;
use crate::model::{Count, Path, Reason, Verdict};
use crate::solver::{Answer, CountOf, Question};

/// Every release writes `id`, `rows`, `cols` and `reason`. They are `None` only in a foreign record.
#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    /// Only in the rows of `compare`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
    pub case: u64,
    #[serde(deserialize_with = "Option::deserialize")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub rows: Option<u64>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub cols: Option<u64>,
    #[serde(default)]
    pub strides: Vec<u32>,
    pub verdict: Verdict,
    /// The length asked for, or else that of the path.
    pub length: Option<u64>,
    pub moves: Option<String>,
    /// Text, so that the reasons of later releases can be read.
    #[serde(deserialize_with = "Option::deserialize")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub longest: Own<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub bound: Own<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub lengths: Own<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub count: Own<String>,
    pub stats: Work,
    /// The open cells, with the start and the target. The first release wrote neither this nor `walls`.
    pub open: Option<u64>,
    pub walls: Option<u64>,
    #[serde(default, skip_serializing_if = "Tags::is_empty")]
    pub tags: Tags,
    /// Only in the rows of a `compare` that runs several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memo_size: Option<u64>,
    /// The suite of the case. Only in the rows of a `compare` that reads several, or groups by file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The row and column of the path's first cell. Only where the start is free.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub start: Own<[u64; 2]>,
    /// `None` in the records of 0.1, whose other fields tell it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<Cow<'static, str>>,
    /// The ends that may be anywhere: `start`, `target` or `both`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub free: Option<Cow<'static, str>>,
    #[serde(default, rename = "loop", skip_serializing_if = "Option::is_none")]
    pub is_loop: Option<bool>,
    /// Only where a count has them. A lower bound and an estimate leave `count` null.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by_length: Option<BTreeMap<usize, String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_least: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimate_log10: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relative_error: Option<f64>,
}

/// A field that only some records have: absent from the others, and null where it has no value.
pub type Own<T> = Option<Option<T>>;

pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(field: D) -> Result<Own<T>, D::Error> {
    Option::deserialize(field).map(Some)
}

/// The `stats` object.
#[derive(Debug, Serialize, Deserialize)]
pub struct Work {
    /// `None` for another program, whose other counts then mean nothing.
    #[serde(deserialize_with = "Option::deserialize")]
    pub nodes: Option<u64>,
    pub micros: f64,
    pub cached: bool,
    pub pruned: BTreeMap<Cow<'static, str>, u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub off: Vec<Cow<'static, str>>,
    pub memo: Memo,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Memo {
    pub probes: u64,
    pub hits: u64,
    pub stores: u64,
    pub evictions: u64,
    pub hit_rate: f64,
    /// By the moves made, from 0. Only in the rows of `compare`, under a named configuration.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub probes_by_depth: Vec<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hits_by_depth: Vec<u64>,
}

impl From<MemoStats> for Memo {
    fn from(memo: MemoStats) -> Memo {
        let MemoStats { probes, hits, stores, evictions } = memo;
        Memo { probes, hits, stores, evictions, hit_rate: memo.hit_rate(), ..Memo::default() }
    }
}

impl Work {
    pub fn nanos(&self) -> u64 {
        (self.micros * 1e3).round() as u64
    }

    /// The counts again, with all the memo's at depth 0. `None` for another program.
    pub fn counts(&self) -> Option<Stats> {
        let (mut stats, Memo { probes, hits, stores, evictions, .. }) = (Stats::default(), &self.memo);
        stats.nodes = self.nodes?;
        self.pruned.iter().for_each(|(name, &cuts)| stats.add_own_cuts(&name.as_ref().into(), cuts));
        let off = Technique::ALL.into_iter().filter(|technique| self.off.contains(&technique.name().into()));
        stats.off = off.fold(stats.off, |off, technique| off.with(technique));
        *stats.memo_at(0) =
            MemoStats { probes: *probes, hits: *hits, stores: *stores, evictions: *evictions };
        Some(stats)
    }

    pub fn new(stats: &Stats, nanos: u64, cached: bool) -> Work {
        Work {
            nodes: Some(stats.nodes()),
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
        let (board, open) = (&item.case.board, item.case.board.open_count() as u64);
        let is_loop = item.case.rule.is_loop();
        // A loop has no target, free or not.
        let free = match (board.fixed_start().is_none(), board.fixed_target().is_none() && !is_loop) {
            (true, true) => Some("both"),
            (true, false) => Some("start"),
            (false, true) => Some("target"),
            (false, false) => None,
        };
        let mut record = Record {
            config: None,
            case: item.number,
            id: Some(format!("{:016x}", item.case.id())),
            name: item.case.name.clone(),
            rows: Some(board.rows() as u64),
            cols: Some(board.cols() as u64),
            strides: item.case.rule.strides().to_vec(),
            verdict: answer.verdict(),
            length: question.length(&item.case).or(path_length),
            moves: answer.path().map(ToString::to_string),
            reason: Some(answer.reason().to_string()),
            longest: None,
            bound: None,
            lengths: None,
            count: None,
            stats: Work::new(stats, nanos, answer.reason() == Reason::Cache),
            open: Some(open),
            walls: Some(board.cells() as u64 - open),
            tags: item.case.tags.clone(),
            memo_size: None,
            file: None,
            start: board
                .fixed_start()
                .is_none()
                .then(|| answer.path().and_then(Path::start).map(|cell| [cell.row as u64, cell.col as u64])),
            question: Some(question.name().into()),
            free: free.map(Cow::from),
            is_loop: is_loop.then_some(true),
            by_length: None,
            at_least: None,
            estimate_log10: None,
            relative_error: None,
        };
        match answer {
            Answer::Solve(_) => {}
            Answer::Longest(longest) => {
                record.longest = Some(path_length);
                record.bound = Some((record.verdict != Verdict::No).then_some(longest.bound as u64));
            }
            Answer::Lengths(lengths) => record.lengths = Some(lengths.lengths.clone()),
            Answer::Count(Count { count, by_length, at_least, estimate, .. }) => {
                (record.count, record.at_least) = (Some(count.as_ref().map(ToString::to_string)), *at_least);
                record.by_length = by_length.as_ref().map(|counts| {
                    counts.iter().map(|(&length, count)| (length, count.to_string())).collect()
                });
                (record.estimate_log10, record.relative_error) =
                    estimate.map(|estimate| (estimate.log10, estimate.relative_error)).unzip();
            }
        }
        record
    }
}
