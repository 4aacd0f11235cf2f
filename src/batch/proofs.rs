//! A file of proofs: one entry for each case that has an answer, in the order of the cases.

use std::io::{BufReader, Read};

use super::runner::Asker;
use super::{Failure, Input, Numbered};
use crate::budget::Meter;
use crate::check::{Lines, ProofError, check_steps};
use crate::format::{Case, Decoded};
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

/// Reads entries as they are asked for, and holds one line at a time.
pub struct ProofReader {
    name: String,
    lines: Lines<BufReader<Decoded<Box<dyn Read + Send>>>>,
    /// Lines that begin no entry are expected only within one.
    is_within_entry: bool,
}

/// What is wrong with an entry, or why there is none; or else the file cannot be read.
pub type Checked<T> = Result<Result<T, String>, Failure>;

impl ProofReader {
    pub fn new(input: &Input) -> Result<ProofReader, Failure> {
        Ok(ProofReader {
            name: input.name(),
            lines: Lines::new(BufReader::new(Decoded::new(input.open()?))),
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
