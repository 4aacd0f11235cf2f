//! The SQLite database.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior};

use super::codec::{self, Key};
use super::facts::Facts;

const FILE_NAME: &str = "exactpath.sqlite3";
const SCHEMA: &str = include_str!("../../cache/schema.sql");
const APPLICATION_ID: i64 = 0x4558_5054;
pub const VERSION: i64 = 1;
/// How long another process may hold the lock before the cache counts as locked.
const PATIENCE: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_millis(1);

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("it has format version {0}, from a newer exactpath than this one, and is left untouched")]
    Newer(i64),
    #[error("{FILE_NAME} is another program's database, and is left untouched")]
    Foreign,
    #[error("it is read-only")]
    ReadOnly,
    #[error("there is no cache there")]
    Absent,
    #[error("an entry is damaged; `exactpath cache clear` starts afresh")]
    Damaged,
}

impl Fault {
    /// What to tell the user of the cache in `folder`.
    pub fn message(&self, folder: &Path) -> String {
        format!("cannot use the cache in {}: {self}", folder.display())
    }

    /// Whether the cache is damaged, and not only out of reach.
    pub fn is_damage(&self) -> bool {
        use ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, PermissionDenied, ReadOnly, SystemIoFailure};
        match self {
            Fault::Sqlite(error) => !matches!(
                error.sqlite_error_code(),
                Some(CannotOpen | DatabaseBusy | DiskFull | PermissionDenied | ReadOnly | SystemIoFailure)
            ),
            other => matches!(other, Fault::Damaged | Fault::Foreign),
        }
    }
}

pub fn file_in(folder: &Path) -> PathBuf {
    folder.join(FILE_NAME)
}

pub struct Store {
    pub connection: Connection,
}

impl Store {
    /// Opens the cache in `folder` for reading and writing, and creates it if there is none.
    pub fn create(folder: &Path) -> Result<Store, Fault> {
        std::fs::create_dir_all(folder)?;
        let started = Instant::now();
        loop {
            // When two processes turn on the log at once, SQLite fails one without waiting.
            match Store::try_create(folder) {
                Err(Fault::Sqlite(error))
                    if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                        && started.elapsed() < PATIENCE =>
                {
                    std::thread::sleep(RETRY);
                }
                result => return result,
            }
        }
    }

    fn try_create(folder: &Path) -> Result<Store, Fault> {
        let mut store = Store::connect(folder, OpenFlags::SQLITE_OPEN_CREATE)?;
        let is_new = store.is_new()?;
        if store.connection.is_readonly(rusqlite::MAIN_DB)? {
            return Err(Fault::ReadOnly);
        }
        // An empty cache is not worth waiting for the disk.
        store.connection.pragma_update(None, "synchronous", if is_new { "OFF" } else { "NORMAL" })?;
        store.connection.pragma_update(None, "journal_mode", "WAL")?;
        if is_new {
            let transaction = store.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            transaction.execute_batch(SCHEMA)?;
            transaction.commit()?;
            store.connection.pragma_update(None, "synchronous", "NORMAL")?;
        }
        Ok(store)
    }

    /// Opens a cache that must exist.
    pub fn open(folder: &Path) -> Result<Store, Fault> {
        if !file_in(folder).exists() {
            return Err(Fault::Absent);
        }
        let store = Store::connect(folder, OpenFlags::empty())?;
        if store.is_new()? { Err(Fault::Absent) } else { Ok(store) }
    }

    fn connect(folder: &Path, flags: OpenFlags) -> Result<Store, Fault> {
        let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        // An absolute path cannot be mistaken for a `file:` URI.
        let mut connection = Connection::open_with_flags(std::path::absolute(file_in(folder))?, flags)?;
        // SQLite's own back-off sleeps so long that a busy writer could starve this one.
        connection.busy_handler(Some(|tries: i32| {
            std::thread::sleep(RETRY);
            RETRY * tries.unsigned_abs() < PATIENCE
        }))?;
        Ok(Store { connection })
    }

    /// Whether the database is still empty. It is a fault if it holds anything but this format.
    fn is_new(&self) -> Result<bool, Fault> {
        let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
        match self.connection.query_row(query, [], |row| <(i64, i64, i64)>::try_from(row))? {
            (0, 0, 0) => Ok(true),
            (APPLICATION_ID, VERSION, _) => Ok(false),
            (APPLICATION_ID, version, _) if version > VERSION => Err(Fault::Newer(version)),
            (APPLICATION_ID, ..) => Err(Fault::Damaged),
            _ => Err(Fault::Foreign),
        }
    }

    pub fn get(&self, key: &Key) -> Result<Option<Facts>, Fault> {
        read(&self.connection, key)
    }

    /// Adds each of `entries` to what is known of its board, all at once or not at all.
    pub fn add<'a>(&mut self, entries: impl IntoIterator<Item = (&'a Key, Facts, u64)>) -> Result<(), Fault> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for (key, news, cost) in entries {
            let mut facts = read(&transaction, key)?.unwrap_or_default();
            facts.merge(news, &key.rule);
            let value = codec::encode(&facts);
            if value.len() <= codec::MOST_BYTES {
                let upsert = "INSERT INTO boards (key, checksum, cost, value) VALUES (?1, ?2, ?3, ?4)
                              ON CONFLICT (key) DO UPDATE SET checksum = ?2, cost = max(cost, ?3), value = ?4";
                let cost = i64::try_from(cost).unwrap_or(i64::MAX);
                transaction.prepare_cached(upsert)?.execute((
                    &key.bytes,
                    codec::checksum(&key.bytes, &value),
                    cost,
                    &value,
                ))?;
            }
        }
        Ok(transaction.commit()?)
    }

    /// Shows `visit` every entry with its cost, or `None` for one that is damaged.
    pub fn scan(
        &self,
        mut visit: impl FnMut(Option<(Key, Facts, u64)>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut statement = self.connection.prepare("SELECT key, checksum, value, cost FROM boards")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let entry = <(Vec<u8>, i64, Vec<u8>, u64)>::try_from(row).ok().and_then(
                |(key, checksum, value, cost)| {
                    let key = Key::decode(&key)?;
                    verified(&key, checksum, &value).map(|facts| (key, facts, cost))
                },
            );
            visit(entry)?;
        }
        Ok(())
    }
}

fn read(connection: &Connection, key: &Key) -> Result<Option<Facts>, Fault> {
    let mut statement = connection.prepare_cached("SELECT checksum, value FROM boards WHERE key = ?1")?;
    let row = statement.query_row([&key.bytes], |row| <(i64, Vec<u8>)>::try_from(row)).optional()?;
    row.map(|(checksum, value)| verified(key, checksum, &value).ok_or(Fault::Damaged)).transpose()
}

fn verified(key: &Key, checksum: i64, value: &[u8]) -> Option<Facts> {
    (checksum == codec::checksum(&key.bytes, value)).then(|| codec::decode(key, value))?
}
