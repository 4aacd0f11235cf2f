//! Judges a claim in two steps, neither of which solves: by itself, and then against a reference,
//! which is the solver's answer or the jury's.

use super::{Claim, Statement};
use crate::batch::Numbered;
use crate::check::{Violation, check_path};
use crate::model::{Path, Verdict};
use crate::solver::Question;

/// Why a claim is wrong, whatever the right answer is.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("bad path: {0}")]
    NotMoves(String),
    #[error("{0}")]
    Untrue(String),
}

/// How a claim with no flaw stands to a reference.
#[derive(Debug, PartialEq, Eq)]
pub enum Agreement {
    Same,
    /// Either of them is incomplete, and they do not conflict.
    Undecided,
    Differs(String),
    /// The claim's path shows that the reference is wrong.
    Refutes(String),
}

impl Claim {
    /// Checks the path by the rules, and that the claim is of this case and agrees with itself.
    pub fn check(&self, question: Question, Numbered { number, case }: &Numbered) -> Result<(), Flaw> {
        let untrue = |message: String| Err(Flaw::Untrue(message));
        let Claim { statement, moves, .. } = self;
        if let Some(other) = self.case.filter(|other| other != number) {
            return untrue(format!(
                "the answer in its place is for case {other}; answers go in order, and shards need `merge` first"
            ));
        }
        if self.id.as_ref().is_some_and(|id| u64::from_str_radix(id, 16) != Ok(case.id())) {
            return untrue("the record's id is that of another board or rule".into());
        }
        if let Some(verdict) = self.verdict.filter(|&verdict| verdict != statement.verdict()) {
            return untrue(format!("the record's verdict is {verdict}, yet its answer is {statement}"));
        }
        let path = moves.as_deref().map(str::parse::<Path>).transpose();
        let path = path.map_err(|error| Flaw::NotMoves(error.to_string()))?;
        let length = question.length(case).or(path.as_ref().map(|path| path.len() as u64));
        if let Some((claimed, length)) = self.length.zip(length).filter(|(claimed, length)| claimed != length)
        {
            return untrue(format!("the record's length is {claimed}, not {length}"));
        }
        let Some(path) = path else { return Ok(()) };
        if let Some((claimed, start)) =
            self.start.zip(path.start()).filter(|(claimed, start)| claimed != start)
        {
            return untrue(format!("the record's start is {claimed}, yet its path begins at {start}"));
        }
        let rule = match *statement {
            Statement::HasPath(true) => case.rule.clone(),
            Statement::Longest(length @ Some(_)) | Statement::LongestWithin(length @ Some(_), _) => {
                case.rule.clone().with_length(length.map(|length| case.steps(length)))
            }
            _ => return untrue(format!("the answer is {statement}, yet it has a path")),
        };
        let start = path.start().or(self.start);
        check_path(&case.board, &rule, &path.with_start(start)).map_err(|violation| match violation {
            Violation::NamesNoStart => Flaw::NotMoves(violation.to_string()),
            _ => Flaw::Untrue(format!("bad path: {violation}")),
        })
    }

    /// Whether passing `check` makes it right, with no need of a reference.
    pub fn carries_proof(&self) -> bool {
        self.statement == Statement::HasPath(true) && self.moves.is_some()
    }

    /// Compares a claim that passed `check` with a reference for the same question.
    pub fn against(&self, reference: &Claim) -> Agreement {
        use Statement::{Count, HasPath, Lengths, Longest, LongestWithin};
        let path = reference.moves.as_ref().map(|moves| format!(": {moves}")).unwrap_or_default();
        let (is_more, fact) = match (&self.statement, &reference.statement) {
            (own, _) if own.verdict() == Verdict::Unknown => return Agreement::Undecided,
            (own, other) if own == other => return Agreement::Same,
            (_, HasPath(true)) => (false, format!("there is a path{path}")),
            (_, HasPath(false) | Longest(None)) => {
                let reason = reference.reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
                (true, format!("there is no path{reason}"))
            }
            (&Longest(own), &Longest(Some(best))) => {
                (own > Some(best), format!("the longest path has length {best}{path}"))
            }
            (&Longest(own), &LongestWithin(Some(best), _)) if own < Some(best) => {
                (false, format!("there is a path of length {best}{path}"))
            }
            (&Longest(own), &LongestWithin(_, bound)) if own > Some(bound) => {
                (true, format!("no path is longer than {bound}"))
            }
            (Lengths(own), Lengths(all)) => return Agreement::Differs(first_difference(own, all)),
            (_, count @ Count(_)) => (false, format!("the count is {count}")),
            _ => return Agreement::Undecided,
        };
        match &self.moves {
            Some(moves) if is_more => Agreement::Refutes(format!("{fact}, yet this path is valid: {moves}")),
            _ => Agreement::Differs(format!("the answer is {}, but {fact}", self.statement)),
        }
    }
}

fn first_difference(own: &[u64], all: &[u64]) -> String {
    let same = own.iter().zip(all).take_while(|(own, right)| own == right).count();
    match (own.get(same), all.get(same)) {
        (Some(given), _) if !all.contains(given) => {
            format!("the answer lists {given}, but no path has that length")
        }
        (_, Some(right)) if !own.contains(right) => format!("the answer leaves out the length {right}"),
        _ => "the lengths must rise, with each given once".into(),
    }
}
