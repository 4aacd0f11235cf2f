//! Makes a cache smaller, even on a disk that has no room left.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::types::Value;
use rusqlite::{Connection, MAIN_DB};

use super::admin::bytes_in;
use super::store::{Fault, LOG, LOG_INDEX, SCHEMA, Store, file_in, remove_files};

/// About what a row takes in the file. Its key is in the index too.
const ROW_BYTES: &str = "(2 * length(key) + length(value) + 32)";

pub struct Trimmed {
    pub dropped: u64,
    /// What its files take now.
    pub bytes: u64,
    /// What they will take once no other process has them open.
    pub bytes_when_closed: u64,
}

/// Drops the entries that took the least work for their size, until the cache fits in `most_bytes`
/// or is empty. The cache is sound at every moment.
pub fn trim(folder: &Path, most_bytes: u64) -> Result<Trimmed, Fault> {
    let (before, _) = measure(&Store::read(folder)?.connection)?;
    // The log needs room for two copies of what is kept.
    let (after, bytes_when_closed) =
        match Store::create(folder).and_then(|store| shrink(&store.connection, most_bytes)) {
            Err(fault) if fault.may_be_lack_of_room() => rebuild(folder, most_bytes)?,
            trimmed => trimmed?,
        };
    Ok(Trimmed { dropped: before.saturating_sub(after), bytes: bytes_in(folder), bytes_when_closed })
}

/// Builds the smaller cache in memory, and puts it in the place of the old one.
///
/// SQLite looks for the log beside the file that a link leads to. So one rename, of a link to a copy,
/// gives up the old database and its log together, and their room with them.
fn rebuild(folder: &Path, most_bytes: u64) -> Result<(u64, u64), Fault> {
    let mut old = Store::lock(folder)?.connection;
    let mut new = Connection::open_in_memory()?;
    for connection in [&mut old, &mut new] {
        connection.pragma_update(None, "temp_store", "MEMORY")?;
    }
    new.execute_batch(SCHEMA)?;
    let kept = format!("SELECT key, checksum, cost, value FROM boards WHERE rowid NOT IN ({})", surplus());
    for row in old
        .prepare(&kept)?
        .query_map([most_bytes as f64], |row| <(Value, Value, Value, Value)>::try_from(row))?
    {
        new.prepare_cached("INSERT INTO boards VALUES (?1, ?2, ?3, ?4)")?.execute(row?)?;
    }
    let trimmed = shrink(&new, most_bytes)?;
    let image = new.serialize(MAIN_DB)?;

    let home = fs::canonicalize(file_in(folder, ""))?;
    let beside = |ending: &str| {
        let mut name = home.clone().into_os_string();
        name.push(ending);
        std::path::PathBuf::from(name)
    };
    let (draft, link, mode) = (beside("-draft"), beside("-link"), fs::metadata(&home)?.permissions());
    let write = |path: &Path| {
        let mut file = File::create_new(path)?;
        _ = file.set_permissions(mode.clone());
        file.write_all(&image).and_then(|()| file.sync_all()).inspect_err(|_| _ = fs::remove_file(path))
    };
    remove_files([draft.clone(), link.clone()])?;
    let away = std::env::temp_dir().join(format!("exactpath-{}.sqlite3", std::process::id()));
    let copy = [&draft, &std::path::absolute(away)?].into_iter().find(|path| write(path).is_ok()).cloned();
    let copy = copy.ok_or(Fault::NoRoom(image.len()))?;
    symlink(&copy, &link)
        .and_then(|()| fs::rename(&link, &home))
        .inspect_err(|_| _ = fs::remove_file(&copy))?;
    old.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    drop(old);

    let come_home = || -> Result<(), Fault> {
        // What another process added to the copy would be left behind.
        let _alone = Store::lock(folder)?;
        remove_files([beside(LOG), beside(LOG_INDEX)])?;
        if copy != draft {
            write(&draft)?;
        }
        fs::rename(&draft, &home)?;
        remove_files([copy.clone()]).map(drop)
    };
    come_home().map_err(|fault| Fault::Away(copy.clone(), Box::new(fault)))?;
    // This turns the log on again. If there is still no room for that, the next writer does it.
    drop(Store::create(folder));
    Ok(trimmed)
}

fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(not(unix))]
    Err(io::ErrorKind::StorageFull.into())
}

/// The rows that are left over once those worth the most have filled `?1` bytes.
fn surplus() -> String {
    format!(
        "SELECT id FROM (
             SELECT rowid AS id, sum({ROW_BYTES}) OVER (ORDER BY 1.0 * cost / {ROW_BYTES} DESC, rowid DESC) AS filled
             FROM boards)
         WHERE filled > ?1"
    )
}

/// Returns the entries that are left, and their size.
fn shrink(connection: &Connection, most_bytes: u64) -> Result<(u64, u64), Fault> {
    let mut room = most_bytes as f64;
    loop {
        if measure(connection)?.1 > most_bytes {
            connection.execute(&format!("DELETE FROM boards WHERE rowid IN ({})", surplus()), [room])?;
        }
        connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")?;
        let (boards, bytes) = measure(connection)?;
        if bytes <= most_bytes || boards == 0 {
            return Ok((boards, bytes));
        }
        let row_bytes: f64 =
            connection.query_row(&format!("SELECT total({ROW_BYTES}) FROM boards"), [], |row| row.get(0))?;
        // A little less than the share of the file that fits, so that few rounds do.
        room = row_bytes * (most_bytes as f64 / bytes as f64 - 0.02);
    }
}

/// The entries, and the bytes of the database.
fn measure(connection: &Connection) -> Result<(u64, u64), Fault> {
    let query = "SELECT (SELECT count(*) FROM boards), page_count * page_size FROM pragma_page_count, pragma_page_size";
    Ok(connection.query_row(query, [], |row| row.try_into())?)
}
