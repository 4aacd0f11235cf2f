//! A file of proofs: one entry for each case that has an answer, in the order of the cases.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::files::lock_output;
use super::resume::{Held, refusal};
use super::runner::Asker;
use super::{Failure, Input, Numbered, Shard};
use crate::budget::Meter;
use crate::check::{Lines, ProofError, check_steps};
use crate::format::Case;
use crate::model::evidence::{PROOF_MARK, PROOF_VERSION, Statement};
use crate::model::{Reason, Verdict};
use crate::solver::Answer;

/// The entries of consecutive cases.
#[derive(Default)]
pub struct Entries {
    pub text: String,
    /// The cases that got none, each with the limit that was reached.
    pub unproved: Vec<(u64, Reason)>,
}

impl Entries {
    /// The entry of one case, proved afresh wherever the answer came from. `None` if the run was stopped.
    pub(super) fn of(
        asker: &mut Asker,
        Numbered { number, case }: &Numbered,
        answer: &Answer,
    ) -> Option<Entries> {
        let statement = match answer {
            _ if answer.verdict() == Verdict::Unknown => return Some(Entries::default()),
            Answer::Longest(longest) => Some(Statement::NoneLonger(longest.bound)),
            _ => answer.path().is_none().then_some(Statement::NoPath),
        };
        let mut text = format!("{PROOF_MARK} {PROOF_VERSION} case {number} {:016x}\n", case.id());
        text.extend(answer.path().map(|path| format!("path {path}\n")));
        let proved = statement.map_or(Some(Ok(())), |statement| {
            asker.guarded(|asker| asker.solver.add_proof(&case.board, &case.rule, statement, &mut text))
        });
        match proved.unwrap_or(Err(Reason::Panic)) {
            Ok(()) => Some(Entries { text, unproved: Vec::new() }),
            Err(Reason::Interrupted) => None,
            Err(reason) => Some(Entries { text: String::new(), unproved: vec![(*number, reason)] }),
        }
    }

    pub fn append(&mut self, later: Entries) {
        self.text += &later.text;
        self.unproved.extend(later.unproved);
    }
}

/// Like the results, it replaces an old file only once the run has begun well.
pub(super) struct ProofWriter<'a> {
    pub path: &'a Path,
    pub file: Option<File>,
    pub on_notice: fn(&str),
    pub unproved: u64,
}

impl ProofWriter<'_> {
    /// Keeps the entries of the results that an earlier run left in `out`, and drops those after them.
    pub fn resume(&mut self, out: &Path, held: &Held, shard: Shard) -> Result<(), Failure> {
        let answered = held.results - held.undecided;
        if answered == 0 {
            return Ok(());
        } else if !self.path.is_file() {
            return Err(refusal(out, &format!("there is no file {} with its proofs", self.path.display())));
        }
        let (mut file, failed) = (lock_output(self.path)?, |error| Failure::io("write", self.path, error));
        let Some((entries, bytes)) = first_entries(&file, shard, held.results).map_err(failed)? else {
            return Err(refusal(out, &format!("{} does not hold its proofs", self.path.display())));
        };
        file.set_len(bytes).and_then(|()| file.seek(SeekFrom::End(0))).map_err(failed)?;
        (self.file, self.unproved) = (Some(file), answered.saturating_sub(entries));
        if self.unproved > 0 {
            let (name, missing) = (self.path.display(), self.unproved);
            (self.on_notice)(&format!("{name} has no proof for {missing} of the answers that were kept"));
        }
        Ok(())
    }

    pub fn write(&mut self, entries: &Entries) -> Result<(), Failure> {
        for (case, reason) in &entries.unproved {
            (self.on_notice)(&format!("case {case}: no proof was found ({reason})"));
            self.unproved += 1;
        }
        let file = self.file.take().map_or_else(|| super::create_output(self.path), Ok)?;
        let written = self.file.insert(file).write_all(entries.text.as_bytes());
        written.map_err(|error| Failure::io("write", self.path, error))
    }
}

/// The number and the bytes of the entries for the first `results` cases of `shard`.
/// `None` if the file begins with anything else, or has an entry of another shard or out of order.
fn first_entries(file: &File, shard: Shard, results: u64) -> io::Result<Option<(u64, u64)>> {
    let header = format!("{PROOF_MARK} {PROOF_VERSION} case ");
    let mut cases = (0..).map(|index| shard.case_at(index));
    let (mut input, mut line, mut entries, mut bytes) = (BufReader::new(file), Vec::new(), 0, 0);
    // A last line with no end was being written when the run stopped.
    while input.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        let about = str::from_utf8(&line).ok().and_then(|line| line.strip_prefix(&header));
        match about.and_then(|about| about.split(' ').next()?.parse::<u64>().ok()) {
            Some(number) if number >= shard.case_at(results) => break,
            Some(number) if cases.find(|&case| case >= number) == Some(number) => entries += 1,
            None if entries > 0 => {}
            _ => return Ok(None),
        }
        bytes += line.len() as u64;
        line.clear();
    }
    Ok(Some((entries, bytes)))
}

/// Reads entries as they are asked for, and holds one line at a time.
pub struct ProofReader {
    name: String,
    lines: Lines<BufReader<Box<dyn Read + Send>>>,
    /// Lines that begin no entry are expected only within one.
    is_within_entry: bool,
}

/// What is wrong with an entry, or why there is none; or else the file cannot be read.
pub type Checked<T> = Result<Result<T, String>, Failure>;

impl ProofReader {
    pub fn new(input: &Input) -> Result<ProofReader, Failure> {
        Ok(ProofReader {
            name: input.name(),
            lines: Lines::new(BufReader::new(input.open()?)),
            is_within_entry: false,
        })
    }

    /// Goes to the entry of a case, which must come after those asked for before. False if there is none.
    pub fn seek(&mut self, Numbered { number, case }: &Numbered, meter: &Meter) -> Checked<bool> {
        self.lines.fit(&case.board, meter);
        loop {
            let about = match self.lines.header() {
                Ok(None) => return Ok(Ok(false)),
                Ok(Some(about)) => about,
                Err(ProofError::Invalid(..)) if self.is_within_entry => continue,
                Err(error) => {
                    self.is_within_entry = true;
                    return self.worded(Err(error));
                }
            };
            self.is_within_entry = true;
            let words: Vec<&str> = about.split_ascii_whitespace().collect();
            let (own, id) = match words[..] {
                ["case", own, id] => (own.parse::<u64>().ok(), u64::from_str_radix(id, 16).ok()),
                _ => (None, None),
            };
            let flaw = match own {
                Some(own) if own < *number => continue,
                Some(own) if own > *number => {
                    self.lines.put_back();
                    return Ok(Ok(false));
                }
                Some(_) if id == Some(case.id()) => return Ok(Ok(true)),
                Some(_) => "the proof is about another board or rule",
                None => "expected `case`, its number and its id",
            };
            return self.worded(Err(ProofError::Invalid(self.lines.number, flaw)));
        }
    }

    /// The moves of the entry's path, if it has one.
    pub fn moves(&mut self) -> Checked<Option<String>> {
        let moves = self.lines.moves();
        self.worded(moves)
    }

    /// Checks the rest of the entry, within the limits of one case.
    pub fn check(&mut self, case: &Case, statement: Statement, meter: &mut Meter) -> Checked<()> {
        let checked = check_steps(&case.board, &case.rule, statement, &mut self.lines, meter);
        self.worded(checked)
    }

    fn worded<T>(&self, result: Result<T, ProofError>) -> Checked<T> {
        match result {
            Err(ProofError::Io(error)) => Err(Failure::io("read", self.name.as_ref(), error)),
            result => Ok(result.map_err(|error| format!("bad proof: {}, {error}", self.name))),
        }
    }
}
