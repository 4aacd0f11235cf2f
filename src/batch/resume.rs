//! Going on with a result file: whether it is that of this run, and which of its results can be trusted.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

use super::result_file::ResultFile;
use super::saved::restored;
use super::{Failure, Meta, Remedy, Seal, Selection, Suite};
use crate::model::Verdict;
use crate::record::{Form, Schema};
use crate::solver::Question;

/// The first results of a file.
#[derive(Clone, Default)]
pub struct Held {
    pub results: u64,
    /// The number of the last one's case, or 0.
    pub last: u64,
    /// Up to their end.
    pub bytes: u64,
    hasher: Xxh3Default,
}

impl Held {
    pub fn add(&mut self, results: u64, last: u64, bytes: &[u8]) {
        (self.results, self.last) = (self.results + results, last);
        self.bytes += bytes.len() as u64;
        self.hasher.update(bytes);
    }

    pub fn seal(&self) -> Seal {
        Seal::new(self.results, &self.hasher)
    }
}

pub fn refusal(path: &Path, why: &str) -> Failure {
    Failure::Mendable(format!("cannot resume {}: {why}", path.display()), Remedy::AnotherOutput)
}

/// The run that means to go on with a file.
pub struct Heir<'a> {
    pub suite: &'a Suite,
    pub selection: &'a Selection,
    pub question: Question,
    pub meta: Meta,
}

impl Heir<'_> {
    /// Checks that `file`, with its `earlier` meta, is that of this run, and has it keep the results
    /// that can be trusted. Returns the cases that those leave undecided.
    pub fn take_over(
        mut self,
        file: &mut ResultFile,
        earlier: Option<Meta>,
        notify: &mut dyn FnMut(&str),
    ) -> Result<Vec<u64>, Failure> {
        let (path, opened) = (&file.path, file.output.file()?);
        let is_empty = opened.metadata().map_err(|error| Failure::io("read", path, error))?.len() == 0;
        let earlier = match earlier {
            Some(earlier) => earlier,
            None if is_empty || self.meta.retried => self.meta.vouching_for_nothing(),
            None => return Err(refusal(path, "it has no .meta file to say what it was made from")),
        };
        if let Some(difference) = earlier.difference(&self.meta) {
            self.meta.retried = true;
            let remedy = match earlier.difference(&self.meta) {
                None => Remedy::Retry,
                Some(_) => Remedy::AnotherOutput,
            };
            let why = format!("cannot resume {}: it was made from {difference}", path.display());
            return Err(Failure::Mendable(why, remedy));
        }
        if earlier.shard != self.meta.shard {
            return Err(refusal(path, &format!("it is shard {}, not {}", earlier.shard, self.meta.shard)));
        }
        if let Some(restored) = restored(path, &earlier) {
            let (mut bytes, failed) = (restored.open()?, |error| Failure::io("write", path, error));
            file.output.swap(|mut draft| io::copy(&mut bytes, &mut draft).map_err(failed))?;
            notify(&format!(
                "{} had been saved in another way, and is put back as it was written",
                path.display()
            ));
        }
        let opened = file.output.file()?;
        let Found { sealed, mut held, mut undecided } =
            self.read(path, opened, &earlier, &mut file.schema)?;
        let is_text = matches!(file.schema.form, Form::Text { .. });
        let is_by_ids = !(earlier.knows_suite() && self.meta.knows_suite());
        if is_by_ids && held.results > 0 {
            self.check_ids(path, opened, &file.schema, &held, !undecided.is_empty())?;
        }
        // A record names its case. A line of text does not, so past the last seal one may have been lost.
        if is_text && held.results > sealed.results {
            let is_cut_short = earlier.seals().any(|seal| seal.results > held.results);
            // A run that kept no checkpoints sealed nothing on its way, and all its work would be lost.
            let is_kept = earlier.checkpoints.is_none() && !earlier.finished && !is_cut_short;
            notify(&format!(
                "{}: the results from case {} on cannot be checked against a .meta file, and are {}",
                path.display(),
                self.selection.numbers_after(sealed.last, &[]).next().unwrap_or_default(),
                if is_kept { "kept as they are" } else { "worked out again" }
            ));
            if !is_kept {
                held = sealed;
                undecided.retain(|&number| number <= held.last);
            }
        }
        let checkpoints = earlier.seals().filter(|seal| seal.results < held.results);
        self.meta.checkpoints = Some(checkpoints.cloned().collect());
        self.meta.retried |= earlier.retried;
        if !(is_text && is_by_ids) {
            self.meta.ahead = earlier.ahead;
        }
        (file.held, file.meta) = (held, Some(self.meta));
        Ok(undecided)
    }

    /// `schema` becomes that of the file.
    fn read(&self, path: &Path, mut file: &File, meta: &Meta, schema: &mut Schema) -> Result<Found, Failure> {
        let failed = |error| Failure::io("read", path, error);
        file.rewind().map_err(failed)?;
        let (mut input, mut result) = (BufReader::with_capacity(1 << 16, file), Vec::new());
        let (form, mut held, mut undecided) = (schema.form, Held::default(), Vec::new());
        if form == Form::Csv && form.read_result(&mut input, &mut result).map_err(failed)? {
            *schema = Schema::of_header(&result)
                .ok_or_else(|| refusal(path, "its header is damaged, or is that of a newer exactpath"))?;
            held.bytes = result.len() as u64;
        }
        let (mut seals, mut sealed, mut numbers) =
            (meta.seals().peekable(), held.clone(), self.selection.numbers());
        while form.read_result(&mut input, &mut result).map_err(failed)? {
            let number = numbers.next().ok_or_else(|| refusal(path, "it has more results than cases"))?;
            match schema.verdict_of(&result, number) {
                Some(verdict) => undecided.extend((verdict == Verdict::Unknown).then_some(number)),
                None if held.bytes > 0 && input.fill_buf().map_err(failed)?.is_empty() => break,
                None => {
                    return Err(refusal(
                        path,
                        &format!("the result of case {number} is damaged or out of place"),
                    ));
                }
            }
            held.add(1, number, &result);
            if let Some(seal) = seals.next_if(|seal| seal.results == held.results) {
                if *seal != held.seal() {
                    return Err(refusal(
                        path,
                        "its results are not those that its .meta file was saved with",
                    ));
                }
                sealed = held.clone();
            }
        }
        Ok(Found { sealed, held, undecided })
    }

    /// Where no fingerprint ties the file to the suite, each record's id must. Text has none, so it
    /// passes only if no line will be changed or added.
    fn check_ids(
        &self,
        path: &Path,
        mut file: &File,
        schema: &Schema,
        held: &Held,
        has_undecided: bool,
    ) -> Result<(), Failure> {
        let failed = |error: io::Error| Failure::io("read", path, error);
        file.rewind().map_err(failed)?;
        let (form, mut input, mut result) = (schema.form, BufReader::new(file), Vec::new());
        if form == Form::Csv {
            form.read_result(&mut input, &mut result).map_err(failed)?;
        }
        let checked = self.suite.feed(|_, _| {}).select(self.selection).each(|item| {
            if matches!(form, Form::Text { .. }) && (has_undecided || item.number > held.last) {
                let why =
                    "it is text, which does not name its cases, and no .meta file says what suite it is of";
                return Err(refusal(path, why));
            }
            if item.number <= held.last
                && form.read_result(&mut input, &mut result).map_err(failed)?
                && !schema.may_answer(&result, self.question, &item.case)
            {
                let why =
                    format!("it was made from another suite or question, as case {} shows", item.number);
                return Err(refusal(path, &why));
            }
            Ok(item.number <= held.last)
        })?;
        if checked < held.results {
            Err(refusal(path, "it has more results than the suite has cases"))
        } else {
            Ok(())
        }
    }
}

struct Found {
    /// The results up to the last seal that the file reaches.
    sealed: Held,
    /// All its whole results.
    held: Held,
    undecided: Vec<u64>,
}
