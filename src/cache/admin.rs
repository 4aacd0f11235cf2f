//! Looking after a cache: `info`, `check`, `merge`, `trim` and `clear`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub use super::store::Fault;
use super::store::{Store, VERSION, file_in};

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
    ["-wal", "-shm", "-journal", ""].map(|ending| crate::batch::beside(&file_in(folder), ending))
}

fn bytes_in(folder: &Path) -> u64 {
    files_in(folder).iter().filter_map(|file| fs::metadata(file).ok()).map(|metadata| metadata.len()).sum()
}

/// Reads every entry, which checks its checksum and its paths.
pub fn info(folder: &Path) -> Result<Info, Fault> {
    let mut info = Info { version: VERSION, bytes: bytes_in(folder), ..Info::default() };
    Store::open(folder)?.scan(|entry| {
        info.boards += 1;
        info.damaged += u64::from(entry.is_none());
        if let Some((key, facts, _)) = entry {
            info.precomputed += u64::from(facts.is_precomputed(&key.rule));
            info.paths += facts.paths.len() as u64;
            info.counts += facts.counts.len() as u64;
        }
        Ok(())
    })?;
    Ok(info)
}

/// SQLite's own complaints about the file's structure.
pub fn structural_faults(folder: &Path) -> Result<Vec<String>, Fault> {
    let store = Store::open(folder)?;
    let mut statement = store.connection.prepare("PRAGMA integrity_check(5)")?;
    let lines: Vec<String> = statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    Ok(lines.into_iter().filter(|line| line != "ok").collect())
}

/// Adds the entries of `source` to the cache in `folder`. Returns how many were sound and damaged.
pub fn merge(folder: &Path, source: &Path) -> Result<(u64, u64), Fault> {
    let (source, mut store) = (Store::open(source)?, Store::create(folder)?);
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

/// Drops the entries that took the least work for their size, until the cache fits in `most_bytes`
/// or is empty. Returns how many it dropped, and the size now.
pub fn trim(folder: &Path, most_bytes: u64) -> Result<(u64, u64), Fault> {
    const ROW_BYTES: &str = "(2 * length(key) + length(value) + 32)";
    let connection = Store::open(folder)?.connection;
    let mut dropped = 0;
    loop {
        connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")?;
        let sizes = format!(
            "SELECT page_count * page_size, (SELECT total({ROW_BYTES}) FROM boards) FROM pragma_page_count, pragma_page_size"
        );
        let (bytes, row_bytes) = connection.query_row(&sizes, [], |row| <(u64, f64)>::try_from(row))?;
        if bytes <= most_bytes || row_bytes == 0.0 {
            return Ok((dropped, bytes));
        }
        // A little more than the share by which the file is too large, so that few rounds do.
        let excess = row_bytes * (1.02 - most_bytes as f64 / bytes as f64);
        let delete = format!(
            "DELETE FROM boards WHERE rowid IN (
                 SELECT id FROM (SELECT rowid AS id, sum({ROW_BYTES}) OVER (ORDER BY 1.0 * cost / {ROW_BYTES}, rowid) - {ROW_BYTES} AS before FROM boards)
                 WHERE before < ?1)"
        );
        dropped += connection.execute(&delete, [excess])? as u64;
    }
}

/// Removes the cache's own files, damaged or not, and nothing else. False if there were none.
pub fn clear(folder: &Path) -> Result<bool, Fault> {
    if let Err(fault @ (Fault::Newer(_) | Fault::Foreign)) = Store::open(folder) {
        return Err(fault);
    }
    let mut removed = false;
    for file in files_in(folder) {
        match fs::remove_file(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            result => removed = result.map(|()| true)?,
        }
    }
    Ok(removed)
}
