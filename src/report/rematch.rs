//! A comparison made again from saved records.
//!
//! The records of one case may lie in any files in any order, and there may be more of them than
//! memory holds. So they are sorted by case in a temporary SQLite database.

use std::collections::BTreeMap;

use rusqlite::Connection;

use super::table::counted;
use crate::batch::Failure;
use crate::model::Verdict;
use crate::record::fields::{Record, Work};
use crate::study::groups::{Group, GroupBy, check_rows};
use crate::study::paired::Cost;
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
    /// Records do not say their limits, but a case that one stopped has spent it.
    limits: [Option<u64>; 2],
}

/// What a comparison needs of a record: its entrant, group, name, strides, verdict and work.
type Kept = (usize, usize, Option<String>, Vec<u32>, Verdict, Work);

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
            limits: [None; 2],
        })
    }

    /// A record that names no configuration is that of the entrant `source`. Its `file` then tells
    /// entrants apart, and not cases.
    pub fn add(&mut self, record: &Record, file: &str, source: &str) -> Result<(), Failure> {
        let Record { config, name, strides, verdict, stats: work, .. } = record;
        let entrant = self.entrant(config.as_deref().unwrap_or(source), record)?;
        let (known_groups, group) =
            (self.groups.len(), Group::of(record, config.as_ref().and(Some(file)), &self.by));
        let group = *self.groups.entry(group).or_insert(known_groups);
        check_rows(self.groups.len())?;
        let (Work { nodes, pruned, memo, .. }, nanos) = (work, work.nanos());
        let counts = [&memo.probes, &memo.hits, &memo.stores, &memo.evictions, &nanos];
        self.total = (counts.into_iter().chain(pruned.values()).chain(nodes))
            .try_fold(self.total, |total, &count| total.checked_add(count))
            .ok_or_else(|| format!("the counts of case {} are too large to add up", record.case))?;
        let stopped_by = match record.reason.as_deref() {
            Some("node-limit") => Some((Cost::Nodes, *nodes)),
            Some("time-limit" | "crash" | "no-verdict") | None => Some((Cost::Nanos, Some(nanos))),
            _ => None,
        };
        if let Some((cost, spent)) = stopped_by.filter(|_| *verdict == Verdict::Unknown) {
            self.limits[cost as usize] = self.limits[cost as usize].max(spent);
        }
        let bytes = serde_json::to_vec(&(entrant, group, name, strides, verdict, work)).map_err(unsorted)?;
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
        let mut comparison = Comparison::new(&self.entrants, &self.by, self.limits);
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
            let (number, kept) = (number.cast_unsigned(), serde_json::from_slice(&bytes).map_err(unsorted)?);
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
    strides: Vec<u32>,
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
            strides: Vec::new(),
            trials: (0..entrants).map(|_| None).collect(),
        }
    }

    fn add(&mut self, id: Option<String>, kept: Kept, entrants: &[Entrant]) -> Result<(), Failure> {
        let (entrant, group, name, strides, verdict, work) = kept;
        let (nanos, stats, depths) =
            (work.nanos(), work.counts(), [work.memo.probes_by_depth, work.memo.hits_by_depth]);
        if self.trials[entrant]
            .replace((Trial { verdict, nanos, stats, depths, fault: None }, group))
            .is_some()
        {
            let (number, name) = (self.number, entrants[entrant].name());
            return Err(format!(
                "`{name}` has two records of case {number}: give each run its own `config` or file name"
            )
            .into());
        }
        self.has_bare_record |= id.is_none();
        (self.id, self.name) = (id, self.name.take().or(name));
        if !strides.is_empty() {
            self.strides = strides;
        }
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
        Heat { number: self.number, name: self.name, strides: self.strides, group, trials }
    }
}
