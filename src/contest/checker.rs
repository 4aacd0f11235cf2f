//! Judges a contestant's output against the jury's answers, without solving.

use std::io::{BufRead, Read};

use super::claim::{Agreement, Claim, Flaw, Grammar, Misprint, PrintedClaims, SavedClaims, Statement};
use crate::batch::{Failure, Numbered};
use crate::format::Case;
use crate::model::Verdict;
use crate::solver::Question;

/// Why an output is not accepted. A fault of the jury or the set-up is a `Failure` instead.
#[derive(Debug)]
pub struct Rejected {
    /// The output cannot be read as answers, as opposed to being wrong.
    pub is_misprint: bool,
    /// The number of the case, or `None` for output past the last answer.
    pub case: Option<u64>,
    pub why: String,
}

#[derive(Clone, Copy)]
pub struct Checker {
    grammar: Grammar,
    requires_path: bool,
    has_exact_case: bool,
}

impl Checker {
    pub fn new(grammar: Grammar, requires_path: bool) -> Result<Checker, Failure> {
        if requires_path && !grammar.takes_paths() {
            let question = grammar.question.name();
            return Err(format!("an answer to `{question}` has no path, so none can be required").into());
        }
        Ok(Checker { grammar, requires_path, has_exact_case: false })
    }

    /// Demands the jury's own letter case.
    pub fn with_exact_case(self) -> Checker {
        Checker { has_exact_case: true, ..self }
    }

    /// The known judges have no checker: they compare words, so a path after a verdict is one too many.
    pub fn of_known_judge(mut self) -> Checker {
        self.grammar.is_bare = self.question() == Question::Solve && !self.requires_path;
        self.with_exact_case()
    }

    pub fn question(self) -> Question {
        self.grammar.question
    }

    /// Judges `output` by the jury's file, and gives the number of cases if it is accepted.
    pub fn check_by_file(
        self,
        cases: impl Iterator<Item = Result<Case, Failure>>,
        mut jury: SavedClaims<impl Read>,
        output: impl BufRead,
    ) -> Result<Result<u64, Rejected>, Failure> {
        let mut count = 0;
        let answered = cases.map(|case| {
            count += 1;
            let item = Numbered { number: count, case: case? };
            let fault = |what: &str| format!("case {count}: the jury's answer is {what}");
            let answer = jury.next(Some(&item.case))?.ok_or_else(|| fault("missing"))?;
            answer.check(self.question(), &item).map_err(|flaw| fault(&format!("wrong: {flaw}")))?;
            if answer.statement.verdict() == Verdict::Unknown {
                return Err(fault("not complete").into());
            }
            Ok((item, answer))
        });
        let rejected = self.check(answered, output)?;
        match jury.next(None)? {
            _ if count == 0 => Err("the input has no case".into()),
            Some(_) => Err("the jury has more answers than the input has cases".into()),
            None => Ok(rejected.map_or(Ok(count), Err)),
        }
    }

    /// The first fault of `output`. It goes on to the last case even so, since a fault of the jury
    /// outranks it.
    pub fn check(
        self,
        answered: impl Iterator<Item = Result<(Numbered, Claim), Failure>>,
        output: impl BufRead,
    ) -> Result<Option<Rejected>, Failure> {
        let (mut output, mut first, mut is_readable) = (PrintedClaims::new(output), None, true);
        for pair in answered {
            let (item, answer) = pair?;
            if !is_readable {
                continue;
            }
            let rejected = match output.next(self.grammar, &item.case, answer.label.as_deref()) {
                Ok(claim) => self.judge(&item, &claim, &answer)?,
                Err(misprint) => {
                    is_readable = false;
                    Some(misprinted(Some(item.number), misprint)?)
                }
            };
            first = first.or(rejected);
        }
        match first {
            None => output.end().err().map(|misprint| misprinted(None, misprint)).transpose(),
            first => Ok(first),
        }
    }

    fn judge(self, item: &Numbered, claim: &Claim, answer: &Claim) -> Result<Option<Rejected>, Failure> {
        let lacks_path =
            self.requires_path && claim.moves.is_none() && claim.statement.verdict() == Verdict::Yes;
        let (is_misprint, why) = match claim.check(self.question(), item).map(|()| claim.against(answer)) {
            Err(flaw) => (matches!(flaw, Flaw::NotMoves(_)), flaw.to_string()),
            Ok(Agreement::Same) if lacks_path => (true, "expected a path after the answer".into()),
            Ok(Agreement::Same) => {
                match self.has_exact_case.then(|| miscased(&item.case, claim, answer)).flatten() {
                    Some(why) => (false, why),
                    None => return Ok(None),
                }
            }
            Ok(Agreement::Undecided) => {
                (true, format!("expected a complete answer, got {}", claim.statement))
            }
            Ok(Agreement::Differs(_)) if matches!(answer.statement, Statement::HasPath(_)) => {
                let [expected, got] =
                    [answer, claim].map(|side| item.case.format.word(side.statement.verdict()));
                (false, format!("expected {expected}, got {got}"))
            }
            Ok(Agreement::Differs(why)) => (false, why),
            Ok(Agreement::Refutes(why)) => {
                return Err(format!("case {}: the jury says that {why}", item.number).into());
            }
        };
        Ok(Some(Rejected { is_misprint, case: Some(item.number), why }))
    }
}

/// How a right claim differs from the jury's in letter case. Records are spelled as `solve` prints them.
fn miscased(case: &Case, claim: &Claim, answer: &Claim) -> Option<String> {
    let usual = match answer.statement {
        Statement::HasPath(_) => case.format.word(answer.statement.verdict()),
        _ => "none",
    };
    let (label, capitals) =
        (answer.label.as_deref().unwrap_or_default(), claim.moves.as_deref().map(str::to_uppercase));
    let label = label.split_whitespace().collect::<Vec<_>>().join(" ");
    let pairs = [
        (&claim.label, &*label),
        (&claim.word, answer.word.as_deref().unwrap_or(usual)),
        (&claim.moves, capitals.as_deref().unwrap_or_default()),
    ];
    pairs.into_iter().find_map(|(got, expected)| {
        got.as_ref().filter(|&got| got != expected).map(|got| format!("expected {expected}, got {got}"))
    })
}

fn misprinted(case: Option<u64>, misprint: Misprint) -> Result<Rejected, Failure> {
    match misprint {
        Misprint::Unexpected { expected, found } => {
            Ok(Rejected { is_misprint: true, case, why: format!("expected {expected}, got {found}") })
        }
        Misprint::Io(error) => Err(format!("cannot read the output: {error}").into()),
    }
}
