//! Makes a cache smaller, even on a disk that has no room left.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::types::Value;
use rusqlite::{Connection, MAIN_DB};

use super::store::{Fault, LOG, SCHEMA, Store, file_in};

/// About what a row takes in the file. Its key is in the index too.
const ROW_BYTES: &str = "(2 * length(key) + length(value) + 32)";

/// Drops the entries that took the least work for their size, until the cache fits in `most_bytes`
/// or is empty. Returns how many it dropped, and the size now.
pub fn trim(folder: &Path, most_bytes: u64) -> Result<(u64, u64), Fault> {
    let (before, _) = measure(&Store::read(folder)?.connection)?;
    let (after, bytes) = match trim_through_log(folder, most_bytes) {
        Err(fault) if fault.may_be_lack_of_room() => overwrite(folder, most_bytes)?,
        trimmed => trimmed?,
    };
    Ok((before.saturating_sub(after), bytes))
}

/// This survives a crash, but needs room for two copies of what is kept.
fn trim_through_log(folder: &Path, most_bytes: u64) -> Result<(u64, u64), Fault> {
    shrink(&Store::create(folder)?.connection, most_bytes)
}

/// Builds the smaller cache in memory and writes it over the old one, which needs no room at all.
fn overwrite(folder: &Path, most_bytes: u64) -> Result<(u64, u64), Fault> {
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

    // The old log must never be applied to the new pages.
    old.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let mut file = File::options().write(true).open(file_in(folder, ""))?;
    File::create(file_in(folder, LOG))?.sync_all()?;
    file.write_all(&image)?;
    file.set_len(image.len() as u64)?;
    file.sync_all()?;
    // Closing any handle of a file ends this process's locks on it, so both close last.
    drop((old, file));
    // This turns the log on again. If there is still no room for that, the next writer does it.
    drop(Store::create(folder));
    Ok(trimmed)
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
