//! Looking after a cache: `info`, `check`, `merge`, `trim` and `clear`.

use std::fs;
use std::path::{Path, PathBuf};

pub use super::store::Fault;
use super::store::{LOG, LOG_INDEX, Store, VERSION, file_in, remove_files};
pub use super::trim::{Trimmed, trim};

/// Entries written in one transaction of a merge, so that other writers get their turn.
const MERGE_BATCH: usize = 64;

#[derive(Default)]
pub struct Info {
    pub version: i64,
    pub bytes: u64,
    pub boards: u64,
    pub precomputed: u64,
    pub paths: u64,
    pub counts: u64,
    pub damaged: u64,
}

/// The database, and the files that SQLite keeps beside it.
pub fn files_in(folder: &Path) -> [PathBuf; 4] {
    [LOG, LOG_INDEX, "-journal", ""].map(|ending| file_in(folder, ending))
}

pub(super) fn bytes_in(folder: &Path) -> u64 {
    files_in(folder).iter().filter_map(|file| fs::metadata(file).ok()).map(|metadata| metadata.len()).sum()
}

/// Reads every entry, which checks its checksum and its paths.
pub fn info(folder: &Path) -> Result<Info, Fault> {
    let mut info = Info { version: VERSION, bytes: bytes_in(folder), ..Info::default() };
    Store::read(folder)?.scan(|entry| {
        info.boards += 1;
        info.damaged += u64::from(entry.is_none());
        if let Some((key, facts, _)) = entry {
            info.precomputed += u64::from(facts.is_precomputed(&key));
            info.paths += facts.paths.len() as u64;
            info.counts += facts.counts.len() as u64;
        }
        Ok(())
    })?;
    Ok(info)
}

/// The number of boards, or the damage found.
pub fn check(folder: &Path) -> Result<Result<u64, String>, Fault> {
    match structural_faults(folder).and_then(|faults| Ok((faults, info(folder)?))) {
        Ok((faults, _)) if !faults.is_empty() => Ok(Err(faults.join("; "))),
        Ok((_, Info { boards, damaged: 0, .. })) => Ok(Ok(boards)),
        Ok((_, Info { boards, damaged, .. })) => Ok(Err(format!("{damaged} of {boards} boards"))),
        Err(fault) if fault.is_damage() => Ok(Err(fault.to_string())),
        Err(fault) => Err(fault),
    }
}

/// SQLite's own complaints about the file's structure.
fn structural_faults(folder: &Path) -> Result<Vec<String>, Fault> {
    let store = Store::read(folder)?;
    let mut statement = store.connection.prepare("PRAGMA integrity_check(5)")?;
    let lines: Result<Vec<String>, _> = statement.query_map([], |row| row.get(0))?.collect();
    store.confirm_unchanged()?;
    Ok(lines?.into_iter().filter(|line| line != "ok").collect())
}

/// Adds the entries of `source` to the cache in `folder`. Returns how many were sound and damaged.
pub fn merge(folder: &Path, source: &Path) -> Result<(u64, u64), Fault> {
    let (source, mut store) = (Store::read(source)?, Store::create(folder)?);
    let (mut batch, mut sound, mut damaged) = (Vec::new(), 0, 0);
    let mut flush = |batch: &mut Vec<_>| {
        let (keys, news): (Vec<_>, Vec<_>) =
            batch.drain(..).map(|(key, facts, cost)| (key, (facts, cost))).unzip();
        store.add(keys.iter().zip(news).map(|(key, (facts, cost))| (key, facts, cost)))
    };
    let scanned = source.scan(|entry| {
        *if entry.is_some() { &mut sound } else { &mut damaged } += 1;
        let is_large = entry.as_ref().is_some_and(|(key, ..)| key.bytes.len() > 1 << 10);
        batch.extend(entry);
        if batch.len() < MERGE_BATCH && !is_large { Ok(()) } else { flush(&mut batch) }
    });
    flush(&mut batch).and(scanned).map(|()| (sound, damaged))
}

/// Removes the cache's own files, damaged or not, and nothing else. False if there were none.
pub fn clear(folder: &Path) -> Result<bool, Fault> {
    if let Err(fault @ (Fault::Newer(_) | Fault::Foreign)) = Store::read(folder) {
        return Err(fault);
    }
    remove_files(files_in(folder))
}
