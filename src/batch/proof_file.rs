//! Writing a file of proofs: going on with one, and joining several in the order of their cases.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use super::result_file::ResultFile;
use super::resume::refusal;
use super::{Failure, Meta, Output, Remedy, Selection, Suite};
use crate::model::evidence::PROOF_MARK;

pub(super) struct ProofFile {
    pub output: Output,
    path: PathBuf,
}

impl ProofFile {
    pub fn new(output: Output) -> Result<ProofFile, Failure> {
        Ok(ProofFile { path: output.path().ok_or("proofs need a file of their own")?.into(), output })
    }

    /// Checks that every entry is about a case of this run, and keeps those of the results that
    /// `results` keeps. Returns the cases that have an answer there and no proof here.
    pub fn take_over(
        &mut self,
        suite: &Suite,
        selection: &Selection,
        results: &ResultFile,
        undecided: &[u64],
        notify: &mut dyn FnMut(&str),
    ) -> Result<Vec<u64>, Failure> {
        let (name, held) = (self.path.display(), &results.held);
        let has_answers = held.results > undecided.len() as u64;
        if self.output.plain_path().is_none() || !self.path.is_file() {
            let why = format!("there is no file {name} with its proofs");
            return if has_answers { Err(refusal(&results.path, &why)) } else { Ok(Vec::new()) };
        }
        let failed = |error| Failure::io("read", &self.path, error);
        let mut entries = EntryReader::new(BufReader::new(self.output.file()?)).map_err(failed)?;
        let foreign = || match held.results {
            0 => Failure::Mendable(
                format!("{name} holds the proofs of another suite or shard"),
                Remedy::AnotherProofFile,
            ),
            _ => refusal(&results.path, &format!("{name} does not hold its proofs")),
        };
        if entries.about.is_none() && entries.line.ends_with(b"\n") && has_answers {
            return Err(foreign());
        }
        let (mut unproved, mut kept) = (Vec::new(), 0);
        suite.feed(|_, _| {}).select(selection).each(|item| {
            let is_held = item.number <= held.last;
            match entries.about.filter(|&(number, _)| number <= item.number) {
                Some(about) if about != (item.number, item.case.id()) => return Err(foreign()),
                Some(_) => entries
                    .pass(|line| kept += if is_held { line.len() as u64 } else { 0 })
                    .map_err(failed)?,
                None if is_held && undecided.binary_search(&item.number).is_err() => {
                    unproved.push(item.number)
                }
                None => {}
            }
            Ok(false)
        })?;
        if entries.about.is_some() {
            return Err(foreign());
        }
        if !unproved.is_empty() {
            notify(&format!("{name} has no proof for {} of the answers that were kept", unproved.len()));
        }
        self.output.kept = kept;
        Ok(unproved)
    }

    /// Puts `entries` in their places, all at once.
    pub fn insert(&mut self, entries: &str) -> Result<(), Failure> {
        self.output.begin()?;
        if self.output.plain_path().is_none() {
            return self.output.write(entries);
        }
        let failed = |error| Failure::io("read", &self.path, error);
        let mut old = self.output.file()?.try_clone().map_err(failed)?;
        old.rewind().map_err(failed)?;
        let sources: [Box<dyn Read>; 2] = [Box::new(old), Box::new(entries.as_bytes())];
        self.output.replace(|draft| join(sources.map(|source| (&*self.path, source)), draft))
    }
}

/// Whether these are files of proofs, and not of results.
pub fn are_proofs(paths: &[PathBuf]) -> bool {
    paths.iter().all(|path| {
        let entries = File::open(path).and_then(|file| EntryReader::new(BufReader::new(file)));
        !Meta::path_for(path).exists()
            && entries.is_ok_and(|file| file.about.is_some() || file.line.is_empty())
    })
}

/// Writes the entries of all `sources` in the order of their cases, and one for each case.
pub fn join<'a, R: Read>(
    sources: impl IntoIterator<Item = (&'a Path, R)>,
    output: &mut Output,
) -> Result<(), Failure> {
    let (mut waiting, mut bytes, mut last) = (BTreeMap::new(), Vec::new(), None);
    for (index, (path, source)) in sources.into_iter().enumerate() {
        let entries =
            EntryReader::new(BufReader::new(source)).map_err(|error| Failure::io("read", path, error))?;
        waiting.extend(entries.about.map(|about| ((about, index), (path, entries))));
    }
    while let Some(((about @ (number, _), index), (path, mut entries))) = waiting.pop_first() {
        if last.is_some_and(|last: (u64, u64)| last != about && last.0 >= number) {
            return Err(format!(
                "{} has a proof of case {number} that is of another suite, or out of order",
                path.display()
            )
            .into());
        }
        let is_new = last.replace(about) != Some(about);
        let passed = entries.pass(|line| bytes.extend(if is_new { line } else { &[] }));
        passed.map_err(|error| Failure::io("read", path, error))?;
        waiting.extend(entries.about.map(|about| ((about, index), (path, entries))));
        if bytes.len() >= 1 << 16 {
            output.write(std::mem::take(&mut bytes))?;
        }
    }
    output.write(bytes)
}

/// Goes from entry to entry, whatever is in them.
struct EntryReader<R> {
    input: R,
    line: Vec<u8>,
    /// The number and id of the case whose entry that line begins, if it begins one.
    about: Option<(u64, u64)>,
}

impl<R: BufRead> EntryReader<R> {
    fn new(input: R) -> io::Result<EntryReader<R>> {
        let mut reader = EntryReader { input, line: Vec::new(), about: None };
        reader.read_line().map(|_| reader)
    }

    /// False at the end. A last line with no end was being written when the run stopped.
    fn read_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.input.read_until(b'\n', &mut self.line)?;
        let is_whole = self.line.ends_with(b"\n");
        let header = self.line.strip_prefix(PROOF_MARK.as_bytes()).filter(|_| is_whole);
        self.about = header.and_then(|header| {
            let words: Vec<&str> = str::from_utf8(header).ok()?.split_ascii_whitespace().collect();
            let [_version, "case", number, id] = words[..] else { return None };
            Some((number.parse().ok()?, u64::from_str_radix(id, 16).ok()?))
        });
        Ok(is_whole)
    }

    /// Shows `visit` each line of the entry in hand, and goes to the next.
    fn pass(&mut self, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        visit(&self.line);
        while self.read_line()? && self.about.is_none() {
            visit(&self.line);
        }
        Ok(())
    }
}
