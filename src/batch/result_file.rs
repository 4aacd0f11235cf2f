//! A file that a run writes its results to, with the `.meta` beside it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::files::lock_output;
use super::resume::{self, Held};
use super::{Failure, Meta};
use crate::record::{Form, Schema};

/// Text is sealed this often, or so seldom that sealing takes one part in this many of the time.
const SEAL_GAP: Duration = Duration::from_millis(100);
const SEAL_SHARE: u32 = 20;

/// It is locked against other runs for as long as it is open.
pub struct ResultFile {
    file: File,
    path: PathBuf,
    pub schema: Schema,
    pub meta: Option<Meta>,
    pub held: Held,
    is_new: bool,
    /// Until then an old file is as it was, so that a run which fails at once does it no harm.
    is_begun: bool,
    next_seal: Instant,
}

impl ResultFile {
    pub fn lock(path: &Path, schema: Schema) -> Result<ResultFile, Failure> {
        Ok(ResultFile {
            is_new: fs::symlink_metadata(path).is_err(),
            file: lock_output(path)?,
            path: path.into(),
            schema,
            meta: None,
            held: Held::default(),
            is_begun: false,
            next_seal: Instant::now() + SEAL_GAP,
        })
    }

    /// With `resume`, keeps what an earlier run with the same `meta` wrote. Otherwise starts afresh.
    pub fn start_journal(
        &mut self,
        mut meta: Meta,
        resume: bool,
        on_notice: fn(&str),
    ) -> Result<(), Failure> {
        if resume && !self.is_new {
            self.held = resume::take_over(&self.path, &self.file, &mut meta, &mut self.schema, on_notice)?;
        }
        self.meta = Some(meta);
        // The file is cut first, so that no crash leaves old results under the new `.meta`.
        self.begin()?;
        self.save_meta()
    }

    /// The results that an earlier run finished out of order.
    pub fn ahead(&self) -> BTreeMap<u64, String> {
        self.meta.as_ref().map(|meta| meta.ahead.clone()).unwrap_or_default()
    }

    /// Cuts the file to what it is known to hold.
    fn begin(&mut self) -> Result<(), Failure> {
        self.is_begun = true;
        let header = if self.held.bytes == 0 { self.schema.header() } else { Vec::new() };
        let cut = self.file.set_len(self.held.bytes).and_then(|()| self.file.seek(SeekFrom::End(0)));
        cut.and_then(|_| self.file.write_all(&header)).map_err(|error| self.failed(error))
    }

    pub fn append(&mut self, results: u64, bytes: &[u8]) -> Result<(), Failure> {
        if !self.is_begun {
            // What an earlier run said of this file is about to become false.
            if let Ok(Some(_)) = Meta::load(&self.path) {
                let stale = Meta::path_for(&self.path);
                fs::remove_file(&stale).map_err(|error| Failure::io("remove", &stale, error))?;
            }
            self.begin()?;
        }
        self.file.write_all(bytes).map_err(|error| self.failed(error))?;
        self.held.add(results, bytes);
        Ok(())
    }

    /// A line of text does not name its case, so only a seal can show later that none was lost.
    pub fn seal_if_due(&mut self) -> Result<(), Failure> {
        let sealed = self.meta.as_ref().and_then(|meta| meta.seal.as_ref()).map(|seal| seal.results);
        let is_behind = sealed.is_some_and(|sealed| sealed < self.held.results);
        let started = Instant::now();
        if matches!(self.schema.form, Form::Text { .. }) && is_behind && started >= self.next_seal {
            self.sync()?;
            self.save_meta()?;
            self.next_seal = started + SEAL_GAP.max(SEAL_SHARE * started.elapsed());
        }
        Ok(())
    }

    /// Makes the results safe on disk, and only then says that they are those of all `cases`.
    pub fn finish(mut self, cases: u64) -> Result<(), Failure> {
        let Some(meta) = &mut self.meta else { return Ok(()) };
        if self.held.results.checked_sub(1).is_some_and(|last| meta.shard.case_at(last) > cases) {
            return Err(resume::refusal(&self.path, "it has more results than the suite has cases"));
        }
        (meta.finished, meta.cases) = (true, Some(cases));
        self.sync()?;
        self.save_meta()
    }

    /// Says in the `.meta`, if there is one, how far the results go, and which are `ahead` of that.
    pub fn suspend(mut self, ahead: BTreeMap<u64, String>) -> Result<(), Failure> {
        let Some(meta) = &mut self.meta else { return Ok(()) };
        meta.ahead.extend(ahead);
        self.save_meta()
    }

    fn sync(&self) -> Result<(), Failure> {
        self.file.sync_data().map_err(|error| self.failed(error))
    }

    fn save_meta(&mut self) -> Result<(), Failure> {
        let Some(meta) = &mut self.meta else { return Ok(()) };
        meta.ahead = meta.ahead.split_off(&meta.shard.case_at(self.held.results));
        meta.reseal(self.held.seal());
        meta.save(&self.path)
    }

    fn failed(&self, error: io::Error) -> Failure {
        Failure::io("write", &self.path, error)
    }
}

impl Drop for ResultFile {
    fn drop(&mut self) {
        // An empty file left behind would pass for a result. If it cannot be removed it does no harm.
        if self.is_new && !self.is_begun {
            _ = fs::remove_file(&self.path);
        }
    }
}
