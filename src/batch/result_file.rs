//! A file that a run writes its results to, with the `.meta` beside it.

use std::collections::BTreeMap;
use std::io::{BufReader, Seek};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::resume::{self, Held};
use super::retry::Retried;
use super::{Failure, Meta, Output, Selection};
use crate::record::{Form, Schema};

/// Text is sealed this often, or so seldom that sealing takes one part in this many of the time.
const SEAL_GAP: Duration = Duration::from_millis(100);
const SEAL_SHARE: u32 = 20;

/// It is locked against other runs for as long as it is open.
pub struct ResultFile {
    pub output: Output,
    pub path: PathBuf,
    pub schema: Schema,
    pub meta: Option<Meta>,
    pub held: Held,
    next_seal: Instant,
}

impl ResultFile {
    pub fn lock(mut output: Output, path: PathBuf, schema: Schema) -> Result<ResultFile, Failure> {
        output.file()?;
        let next_seal = Instant::now() + SEAL_GAP;
        Ok(ResultFile { output, path, schema, meta: None, held: Held::default(), next_seal })
    }

    /// Cuts the file to what it is known to hold.
    pub fn begin(&mut self) -> Result<(), Failure> {
        if self.output.is_begun() {
            return Ok(());
        }
        (self.output.header, self.output.kept) = (self.schema.header(), self.held.bytes);
        // The file is cut first, so that no crash leaves old results under the new `.meta`.
        self.output.begin()?;
        self.save_meta()
    }

    /// Adds so many `results`, which end with that of case `last`.
    pub fn append(&mut self, results: u64, last: u64, bytes: &[u8]) -> Result<(), Failure> {
        if results > 0 {
            self.begin()?;
            self.output.write(bytes)?;
            self.held.add(results, last, bytes);
        }
        Ok(())
    }

    /// Whether the run has lasted long enough to be worth a `.meta`, or a new seal.
    pub fn is_due(&self) -> bool {
        self.output.is_begun() && Instant::now() >= self.next_seal
    }

    /// A line of text does not name its case, so only a seal can show later that none was lost.
    pub fn seal_if_behind(&mut self) -> Result<(), Failure> {
        let Some(meta) = &self.meta else { return Ok(()) };
        let is_text = matches!(self.schema.form, Form::Text { .. });
        if meta.seal.as_ref().is_none_or(|seal| is_text && seal.results < self.held.results) {
            let started = Instant::now();
            self.output.sync()?;
            self.save_meta()?;
            self.next_seal = started + SEAL_GAP.max(SEAL_SHARE * started.elapsed());
        }
        Ok(())
    }

    /// Puts each of `retried` in the place of the result that it improves, all at once.
    pub fn fold(&mut self, selection: &Selection, retried: &BTreeMap<u64, Retried>) -> Result<(), Failure> {
        self.begin()?;
        let ResultFile { output, path, schema, meta: Some(meta), held, .. } = self else { return Ok(()) };
        let failed = |error| Failure::io("read", path, error);
        let mut old = BufReader::with_capacity(1 << 16, output.file()?.try_clone().map_err(failed)?);
        let (mut new, mut result, mut bytes) = (Held::default(), Vec::new(), Vec::new());
        old.rewind().map_err(failed)?;
        output.replace(|draft| {
            if schema.form == Form::Csv {
                schema.form.read_result(&mut old, &mut bytes).map_err(failed)?;
            }
            for number in selection.numbers().take_while(|&number| number <= held.last) {
                if !schema.form.read_result(&mut old, &mut result).map_err(failed)? {
                    return Err(resume::refusal(path, "it was cut short during the retry"));
                }
                let again = retried.get(&number).map(|again| again.result.as_bytes());
                let best = again.filter(|again| schema.improves(again, &result, number)).unwrap_or(&result);
                new.add(1, number, best);
                bytes.extend(best);
                if bytes.len() >= 1 << 16 {
                    draft.write(std::mem::take(&mut bytes))?;
                }
            }
            draft.write(&bytes)?;
            // Two files cannot change at once, so for a moment the `.meta` must fit old and new alike.
            (meta.finished, meta.seal, meta.checkpoints) = (false, None, None);
            meta.save(path)
        })?;
        self.held = new;
        self.save_meta()
    }

    /// Makes the results safe on disk, and only then says that they are those of all `cases`.
    pub fn finish(&mut self, cases: u64) -> Result<(), Failure> {
        if self.held.last > cases {
            return Err(resume::refusal(&self.path, "it has more results than the suite has cases"));
        }
        self.begin()?;
        let Some(meta) = &mut self.meta else { return Ok(()) };
        (meta.finished, meta.cases) = (true, Some(cases));
        self.output.sync()?;
        self.save_meta()
    }

    /// Says in the `.meta`, if there is one, how far the results go, and which are `ahead` of that.
    pub fn suspend(&mut self, ahead: BTreeMap<u64, String>) -> Result<(), Failure> {
        let Some(meta) = &mut self.meta else { return Ok(()) };
        meta.ahead.extend(ahead);
        if self.output.is_begun() { self.save_meta() } else { Ok(()) }
    }

    pub fn save_meta(&mut self) -> Result<(), Failure> {
        let Some(meta) = &mut self.meta else { return Ok(()) };
        meta.ahead = meta.ahead.split_off(&(self.held.last + 1));
        meta.reseal(self.held.seal());
        meta.save(&self.path)
    }
}
