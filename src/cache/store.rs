//! The SQLite database.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior};

use super::codec::{self, Key};
use super::facts::Facts;

const FILE_NAME: &str = "exactpath.sqlite3";
/// The endings of SQLite's write-ahead log, and of the index of it that its users share.
pub const LOG: &str = "-wal";
pub const LOG_INDEX: &str = "-shm";
pub const SCHEMA: &str = include_str!("../../cache/schema.sql");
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
    #[error("another user left {FILE_NAME}{LOG} and {FILE_NAME}{LOG_INDEX} there, and must remove them")]
    OthersLog,
    #[error("it changed while it was read, so try again")]
    Changed,
    #[error(
        "neither its disk nor TMPDIR has room for the {0} bytes that would be kept, so it is left as it was"
    )]
    NoRoom(usize),
    #[error("it is trimmed and sound, but {FILE_NAME} is a link to {path}, which could not be moved back: {1}", path = .0.display())]
    Away(PathBuf, Box<Fault>),
    #[error("there is no cache there")]
    Absent,
    #[error("an entry is damaged; `exactpath cache clear` starts afresh")]
    Damaged,
}

/// Why a [`Cache`](crate::Cache) cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the cache in {}: {fault}", folder.display())]
pub struct CacheError {
    folder: PathBuf,
    fault: Fault,
}

impl Fault {
    pub fn at(self, folder: &Path) -> CacheError {
        CacheError { folder: folder.into(), fault: self }
    }

    /// A quota, or a disk too full for the log's index, is not reported as a full disk.
    pub fn may_be_lack_of_room(&self) -> bool {
        matches!(self.code(), Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure))
    }

    fn is_write_refused(&self) -> bool {
        matches!(self, Fault::ReadOnly | Fault::OthersLog)
            || matches!(self.code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
    }

    fn code(&self) -> Option<ErrorCode> {
        if let Fault::Sqlite(error) = self { error.sqlite_error_code() } else { None }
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

/// The database, or with an `ending` one of the files that SQLite keeps beside it.
pub fn file_in(folder: &Path, ending: &str) -> PathBuf {
    folder.join(format!("{FILE_NAME}{ending}"))
}

pub struct Store {
    pub connection: Connection,
    /// For a visit that takes no lock: the database, and when it was last written.
    unlocked: Option<(PathBuf, SystemTime)>,
}

impl Store {
    /// Opens the cache in `folder` for reading and writing, and creates it if there is none.
    pub fn create(folder: &Path) -> Result<Store, Fault> {
        fs::create_dir_all(folder)?;
        let started = Instant::now();
        loop {
            // When two processes turn on the log at once, SQLite fails one without waiting.
            match Store::try_create(folder) {
                Err(fault)
                    if fault.code() == Some(ErrorCode::DatabaseBusy) && started.elapsed() < PATIENCE =>
                {
                    std::thread::sleep(RETRY);
                }
                result => return result,
            }
        }
    }

    fn try_create(folder: &Path) -> Result<Store, Fault> {
        let mut store = Store::connect_to_write(folder, OpenFlags::SQLITE_OPEN_CREATE)?;
        let is_new = store.is_new()?;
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

    /// Opens a cache that must exist, only to read it. That needs no right to write, and no room.
    pub fn read(folder: &Path) -> Result<Store, Fault> {
        if !file_in(folder, "").try_exists()? {
            return Err(Fault::Absent);
        }
        match Store::connect_to_write(folder, OpenFlags::empty()).and_then(Store::existing) {
            Err(fault) if fault.is_write_refused() || fault.may_be_lack_of_room() => Store::visit(folder),
            opened => opened,
        }
    }

    /// Opens a cache for this connection alone. The log's index is then in memory, and needs no room.
    pub fn lock(folder: &Path) -> Result<Store, Fault> {
        let store = Store::connect_to_write(folder, OpenFlags::empty())?;
        store.connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")?;
        store.existing()
    }

    /// Reads without making a file. A log that a visitor made could be neither removed by the
    /// visitor nor written by the owner.
    fn visit(folder: &Path) -> Result<Store, Fault> {
        let file = file_in(folder, "");
        let written = fs::metadata(&file)?.modified()?;
        let has_log = fs::metadata(file_in(folder, LOG)).is_ok_and(|log| log.len() > 0);
        let open = |options| Store::connect(folder, options, OpenFlags::SQLITE_OPEN_READ_ONLY);
        if has_log && file_in(folder, LOG_INDEX).exists() {
            return open("readonly_shm=1")?.existing();
        }
        // Nobody is writing. Of the two ways to read with no index, only the first sees a log.
        let without_locks = if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" };
        let store = open(if has_log { without_locks } else { "immutable=1" })?;
        store.connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        Store { unlocked: Some((file, written)), ..store }.existing()
    }

    fn existing(self) -> Result<Store, Fault> {
        if self.is_new()? { Err(Fault::Absent) } else { Ok(self) }
    }

    /// Fails if a writer came during a visit with no lock: what was read may then look damaged.
    pub fn confirm_unchanged(&self) -> Result<(), Fault> {
        match &self.unlocked {
            Some((file, written)) if fs::metadata(file)?.modified()? != *written => Err(Fault::Changed),
            _ => Ok(()),
        }
    }

    /// It refuses a read-only database before the first query, which would make a log.
    fn connect_to_write(folder: &Path, flags: OpenFlags) -> Result<Store, Fault> {
        let store = Store::connect(folder, "", flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        if store.connection.is_readonly(rusqlite::MAIN_DB)? {
            return Err(Fault::ReadOnly);
        }
        remove_visitors_log(folder).map(|()| store)
    }

    fn connect(folder: &Path, options: &str, flags: OpenFlags) -> Result<Store, Fault> {
        let flags = flags | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let path = std::path::absolute(file_in(folder, ""))?;
        let escaped: String =
            path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
        let opened = Connection::open_with_flags(format!("file:{escaped}?{options}"), flags);
        // The message would have the escaped name in it.
        let mut connection = opened.map_err(|error| match error {
            rusqlite::Error::SqliteFailure(code, _) => rusqlite::Error::SqliteFailure(code, None),
            other => other,
        })?;
        // SQLite's own back-off sleeps so long that a busy writer could starve this one.
        connection.busy_handler(Some(|tries: i32| {
            std::thread::sleep(RETRY);
            RETRY * tries.unsigned_abs() < PATIENCE
        }))?;
        Ok(Store { connection, unlocked: None })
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
            facts.merge(news, key);
            let value = codec::encode(key, &facts);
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
        visit: impl FnMut(Option<(Key, Facts, u64)>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let scanned = self.scan_rows(visit);
        self.confirm_unchanged().and(scanned)
    }

    fn scan_rows(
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

/// Removes the empty log that a program with no right to write leaves, as `sqlite3` does.
fn remove_visitors_log(folder: &Path) -> Result<(), Fault> {
    let log = file_in(folder, LOG);
    let is_left = || {
        fs::metadata(&log).is_ok_and(|log| log.len() == 0)
            && File::options()
                .write(true)
                .open(&log)
                .is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
    };
    if is_left() {
        // Two writers may find it at once, and the second must not remove the log of the first.
        let turn = File::open(folder)?;
        turn.lock()?;
        if is_left() {
            remove_files([file_in(folder, LOG_INDEX), log]).map_err(|_| Fault::OthersLog)?;
        }
    }
    Ok(())
}

/// False if none of them was there.
pub fn remove_files(files: impl IntoIterator<Item = PathBuf>) -> Result<bool, Fault> {
    files.into_iter().try_fold(false, |removed, file| match fs::remove_file(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(removed),
        result => Ok(result.map(|()| true)?),
    })
}

fn read(connection: &Connection, key: &Key) -> Result<Option<Facts>, Fault> {
    let mut statement = connection.prepare_cached("SELECT checksum, value FROM boards WHERE key = ?1")?;
    let row = statement.query_row([&key.bytes], |row| <(i64, Vec<u8>)>::try_from(row)).optional()?;
    row.map(|(checksum, value)| verified(key, checksum, &value).ok_or(Fault::Damaged)).transpose()
}

fn verified(key: &Key, checksum: i64, value: &[u8]) -> Option<Facts> {
    (checksum == codec::checksum(&key.bytes, value)).then(|| codec::decode(key, value))?
}
