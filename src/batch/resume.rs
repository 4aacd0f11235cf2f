//! A result file with its `.meta`: starting one, or going on with it after an interruption.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3Default;

use super::{Failure, Meta, Seal};
use crate::model::Verdict;
use crate::record::Form;
use crate::record::fields::Record;
use crate::solver::Question;

/// An open result file, locked against other runs, with its end at a whole record.
pub struct Journal {
    pub file: File,
    pub path: PathBuf,
    pub meta: Meta,
    /// The results that it already holds, and how many of those are undecided.
    pub done: u64,
    pub undecided: u64,
    hasher: Xxh3Default,
}

impl Journal {
    /// With `resume`, keeps what an earlier run with the same `meta` wrote. Otherwise starts afresh.
    pub fn open(
        path: &Path,
        meta: Meta,
        form: Form,
        question: Question,
        resume: bool,
    ) -> Result<Journal, Failure> {
        let failed = |error| Failure::io("write", path, error);
        let existed = path.exists();
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(failed)?;
        // Some network file systems have no locks. That is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(format!("{} is being written by another run", path.display()).into());
        }
        let mut journal =
            Journal { file, path: path.into(), meta, done: 0, undecided: 0, hasher: Xxh3Default::new() };
        let header = form.header(question);
        let kept_bytes = if resume && existed { journal.take_over(form, &header)? } else { 0 };
        journal
            .file
            .set_len(kept_bytes)
            .and_then(|()| journal.file.seek(SeekFrom::End(0)))
            .map_err(failed)?;
        // The file is emptied first, so that no crash leaves old results under the new `.meta`.
        journal.save_meta()?;
        if kept_bytes == 0 {
            journal.file.write_all(&header).map_err(failed)?;
        }
        Ok(journal)
    }

    /// Checks that the file is this run's, counts its results, and returns the bytes to keep.
    fn take_over(&mut self, form: Form, header: &[u8]) -> Result<u64, Failure> {
        let refuse = |why: String| {
            Failure::from(format!(
                "cannot resume {}: {why}; remove it, or name another --out",
                self.path.display()
            ))
        };
        let failed = |error| Failure::io("read", &self.path, error);
        let is_empty = self.file.metadata().map_err(failed)?.len() == 0;
        let earlier = match Meta::load(&self.path)? {
            Some(earlier) => earlier,
            None if is_empty => return Ok(0),
            None => return Err(refuse("it has no .meta file to say what it was made from".into())),
        };
        if let Some(difference) = earlier.difference(&self.meta) {
            return Err(refuse(format!("it was made from {difference}")));
        }
        if earlier.shard != self.meta.shard {
            return Err(refuse(format!("it is shard {}, not {}", earlier.shard, self.meta.shard)));
        }
        let (mut input, mut record, mut kept_bytes) = (BufReader::new(&self.file), Vec::new(), 0);
        while form.read_result(&mut input, &mut record).map_err(failed)? {
            let number = self.meta.shard.case_at(self.done);
            if kept_bytes > 0 || record != header {
                match form.verdict_of(&record, number) {
                    Some(verdict) => self.undecided += u64::from(verdict == Verdict::Unknown),
                    None if input.fill_buf().map_err(failed)?.is_empty() && kept_bytes > 0 => break,
                    None => {
                        return Err(refuse(format!(
                            "the result of case {number} is damaged or out of place"
                        )));
                    }
                }
                self.done += 1;
                self.hasher.update(&record);
                if earlier.seal.as_ref().is_some_and(|seal| seal.results == self.done && *seal != self.seal())
                {
                    return Err(refuse(
                        "its results are not those that its .meta file was saved with".into(),
                    ));
                }
            }
            kept_bytes += record.len() as u64;
        }
        self.meta.ahead = earlier.ahead;
        Ok(kept_bytes)
    }

    /// Notes results that have been appended to the file.
    pub fn note(&mut self, results: u64, bytes: &[u8]) {
        self.done += results;
        self.hasher.update(bytes);
    }

    /// Makes the results safe on disk, and only then says in the `.meta` how far they go.
    pub fn close(mut self, cases_if_finished: Option<u64>) -> Result<(), Failure> {
        if cases_if_finished.is_some() {
            self.file.sync_data().map_err(|error| Failure::io("write", &self.path, error))?;
        }
        self.meta.ahead = self.meta.ahead.split_off(&self.meta.shard.case_at(self.done));
        (self.meta.finished, self.meta.cases) = (cases_if_finished.is_some(), cases_if_finished);
        self.save_meta()
    }

    fn seal(&self) -> Seal {
        Seal::new(self.done, &self.hasher)
    }

    fn save_meta(&mut self) -> Result<(), Failure> {
        self.meta.seal = Some(self.seal());
        self.meta.save(&self.path)
    }
}

impl Form {
    /// Reads one whole result into `record`. False at the end, or at a torn last one.
    pub fn read_result(self, input: &mut impl BufRead, record: &mut Vec<u8>) -> io::Result<bool> {
        record.clear();
        while input.read_until(b'\n', record)? > 0 && record.ends_with(b"\n") {
            // A name in CSV may hold line ends, between quotes.
            if self != Form::Csv || memchr::memchr_iter(b'"', record).count().is_multiple_of(2) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The verdict of a saved result, if it is sound and is that of case `number`.
    pub fn verdict_of(self, record: &[u8], number: u64) -> Option<Verdict> {
        match self {
            Form::Jsonl => serde_json::from_slice::<Record>(record)
                .ok()
                .filter(|record| record.case == number)
                .map(|record| record.verdict),
            Form::Csv => {
                let fields = csv::ReaderBuilder::new()
                    .has_headers(false)
                    .buffer_capacity(512)
                    .from_reader(record)
                    .into_records()
                    .next()?
                    .ok()?;
                let column = crate::record::columns::of(Question::Solve, false)
                    .position(|column| column.name == "verdict")?;
                Verdict::named(fields.get(column)?).filter(|_| fields[0].parse() == Ok(number))
            }
            Form::Text { .. } => match str::from_utf8(record).ok()?.split_whitespace().next()? {
                range if range.contains("..") => Some(Verdict::Unknown),
                "none" | "0" => Some(Verdict::No),
                word => Verdict::named(word)
                    .or(word.bytes().all(|byte| byte.is_ascii_digit()).then_some(Verdict::Yes)),
            },
        }
    }
}
