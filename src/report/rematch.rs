//! A comparison made again from saved records.
//!
//! The records of one case may lie in any files in any order, and there may be more of them than
//! memory holds. So they are sorted by case in a temporary SQLite database.

use std::collections::BTreeMap;

use bincode::config::standard;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::table::counted;
use crate::batch::Failure;
use crate::engine::{MemoStats, Stats, Technique};
use crate::model::Verdict;
use crate::record::fields::{Record, Work};
use crate::study::groups::{Group, GroupBy, check_rows};
use crate::study::{Comparison, Entrant, Heat, Trial, by_authority};

const MOST_ENTRANTS: usize = 500;

pub struct Rematch {
    database: Connection,
    by: Vec<GroupBy>,
    entrants: Vec<Entrant>,
    /// Each group, with the number that stands for it in the database.
    groups: BTreeMap<Group, usize>,
    /// The sum of every count so far. While it fits, so do all the sums of a comparison.
    total: u64,
}

/// What a comparison needs of a record.
#[derive(Serialize, Deserialize)]
struct Kept {
    entrant: usize,
    group: usize,
    name: Option<String>,
    verdict: Verdict,
    nanos: u64,
    nodes: Option<u64>,
    cuts: Vec<(String, u64)>,
    off: Vec<String>,
    memo: [u64; 4],
}

impl Kept {
    fn trial(&self) -> Trial {
        let stats = self.nodes.map(|nodes| {
            let (mut stats, [probes, hits, stores, evictions]) = (Stats::default(), self.memo);
            stats.nodes = nodes;
            self.cuts.iter().for_each(|(name, cuts)| stats.add_own_cuts(&name.as_str().into(), *cuts));
            let off = Technique::ALL
                .into_iter()
                .filter(|technique| self.off.iter().any(|name| name == technique.name()));
            stats.off = off.fold(stats.off, |off, technique| off.with(technique));
            *stats.memo_at(0) = MemoStats { probes, hits, stores, evictions };
            stats
        });
        Trial { verdict: self.verdict, nanos: self.nanos, stats, fault: None }
    }
}

fn unsorted(error: impl std::fmt::Display) -> Failure {
    format!("cannot sort the records in a temporary file: {error}").into()
}

impl Rematch {
    pub fn new(by: &[GroupBy]) -> Result<Rematch, Failure> {
        // With no name it is on disk, and is removed however the process ends.
        let database = Connection::open("").map_err(unsorted)?;
        database.execute_batch("BEGIN; CREATE TABLE records (number, id, kept)").map_err(unsorted)?;
        Ok(Rematch {
            database,
            by: Comparison::keys(by),
            entrants: Vec::new(),
            groups: BTreeMap::new(),
            total: 0,
        })
    }

    /// A record that names no configuration is that of the entrant `source`.
    pub fn add(&mut self, record: &Record, source: &str) -> Result<(), Failure> {
        let Work { nodes, pruned, off, memo, .. } = &record.stats;
        let known_groups = self.groups.len();
        let kept = Kept {
            entrant: self.entrant(record.config.as_deref().unwrap_or(source), record)?,
            group: *self.groups.entry(Group::of(record, &self.by)).or_insert(known_groups),
            name: record.name.clone(),
            verdict: record.verdict,
            nanos: record.stats.nanos(),
            nodes: *nodes,
            cuts: pruned.iter().map(|(name, &cuts)| (name.to_string(), cuts)).collect(),
            off: off.iter().map(ToString::to_string).collect(),
            memo: [memo.probes, memo.hits, memo.stores, memo.evictions],
        };
        check_rows(self.groups.len())?;
        let mut counts = kept.memo.iter().chain(pruned.values()).chain(nodes).chain([&kept.nanos]);
        self.total = counts
            .try_fold(self.total, |total, &count| total.checked_add(count))
            .ok_or_else(|| format!("the counts of case {} are too large to add up", record.case))?;
        let bytes = bincode::serde::encode_to_vec(&kept, standard()).map_err(unsorted)?;
        let mut insert =
            self.database.prepare_cached("INSERT INTO records VALUES (?, ?, ?)").map_err(unsorted)?;
        insert.execute((record.case.cast_signed(), &record.id, bytes)).map(drop).map_err(unsorted)
    }

    fn entrant(&mut self, name: &str, record: &Record) -> Result<usize, Failure> {
        let index =
            self.entrants.iter().position(|entrant| entrant.name == name).unwrap_or(self.entrants.len());
        if index == MOST_ENTRANTS {
            return Err(format!("a report compares at most {MOST_ENTRANTS} configurations").into());
        } else if index == self.entrants.len() {
            self.entrants.push(Entrant { memo_size: record.memo_size, ..Entrant::new(name) });
        }
        self.entrants[index].is_outside |= record.stats.nodes.is_none();
        Ok(index)
    }

    /// The comparison, and a notice if cases are missing from the numbering.
    pub fn finish(mut self) -> Result<(Comparison, Option<String>), Failure> {
        if self.entrants.is_empty() {
            self.entrants.push(Entrant::new("-"));
        }
        let mut comparison = Comparison::new(&self.entrants, &self.by);
        comparison.has_depths = false;
        let groups: BTreeMap<usize, &Group> =
            self.groups.iter().map(|(group, &index)| (index, group)).collect();
        // Records with no `id` come first among those of their number.
        let mut select =
            self.database.prepare("SELECT * FROM records ORDER BY number, id").map_err(unsorted)?;
        let rows =
            select.query_map([], |row| <(i64, Option<String>, Vec<u8>)>::try_from(row)).map_err(unsorted)?;
        let (mut case, mut numbers): (Option<Gathered>, u64) = (None, 0);
        for row in rows {
            let (number, id, bytes) = row.map_err(unsorted)?;
            let (number, (kept, _)) = (
                number.cast_unsigned(),
                bincode::serde::decode_from_slice(&bytes, standard()).map_err(unsorted)?,
            );
            numbers += u64::from(case.as_ref().is_none_or(|case| case.number != number));
            if let Some(whole) =
                case.take_if(|case| case.number != number || case.id.is_some() && case.id != id)
            {
                if whole.number == number && whole.has_bare_record {
                    return Err(format!(
                        "several suites have a case {number}, and a record with no `id` fits each"
                    )
                    .into());
                }
                comparison.add(whole.heat(&groups), None)?;
            }
            case.get_or_insert_with(|| Gathered::new(number, self.entrants.len())).add(
                id,
                kept,
                &self.entrants,
            )?;
        }
        let last = case.as_ref().map_or(0, |case| case.number);
        case.into_iter().try_for_each(|case| comparison.add(case.heat(&groups), None))?;
        let notice = (numbers < last).then(|| {
            format!(
                "the records lack {} of the first {last}: a shard may be missing",
                counted(last - numbers, "case")
            )
        });
        Ok((comparison, notice))
    }
}

/// The records of one case.
struct Gathered {
    number: u64,
    id: Option<String>,
    has_bare_record: bool,
    name: Option<String>,
    /// For each entrant, its trial and the group of its record.
    trials: Vec<Option<(Trial, usize)>>,
}

impl Gathered {
    fn new(number: u64, entrants: usize) -> Gathered {
        Gathered {
            number,
            id: None,
            has_bare_record: false,
            name: None,
            trials: (0..entrants).map(|_| None).collect(),
        }
    }

    fn add(&mut self, id: Option<String>, kept: Kept, entrants: &[Entrant]) -> Result<(), Failure> {
        if self.trials[kept.entrant].replace((kept.trial(), kept.group)).is_some() {
            let (number, name) = (self.number, entrants[kept.entrant].name());
            return Err(format!(
                "`{name}` has two records of case {number}: give each run its own `config` or file name"
            )
            .into());
        }
        self.has_bare_record |= id.is_none();
        (self.id, self.name) = (id, self.name.take().or(kept.name));
        Ok(())
    }

    /// Each level of its group is that of the surest record which has one.
    fn heat(self, groups: &BTreeMap<usize, &Group>) -> Heat {
        let mut records: Vec<&(Trial, usize)> = self.trials.iter().flatten().collect();
        records.sort_by_key(|(trial, _)| by_authority(trial));
        let mut group = groups[&records[0].1].clone();
        for (index, level) in group.0.iter_mut().enumerate() {
            let known =
                records.iter().map(|(_, group)| &groups[group].0[index]).find(|level| !level.value.is_null());
            known.inspect(|&known| level.clone_from(known));
        }
        let trials = self.trials.into_iter().map(|entry| entry.map(|(trial, _)| trial)).collect();
        Heat { number: self.number, name: self.name, group, trials }
    }
}
