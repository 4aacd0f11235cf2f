//! Checks a file of answers against its suite.

use std::io::Read;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::pipeline::Feed;
use super::{Failure, Input, Numbered, SuiteFeed};
use crate::check::check_path;
use crate::format::{InputError, Line, Source, json_error};
use crate::model::{Path, Verdict};
use crate::solver::Solver;

/// One line of an answer file.
#[derive(Deserialize)]
pub struct Claim {
    verdict: Verdict,
    moves: Option<String>,
    length: Option<u64>,
    case: Option<u64>,
    id: Option<String>,
    #[serde(alias = "bound", alias = "lengths", alias = "count", default, deserialize_with = "is_present")]
    other_question: bool,
}

fn is_present<'de, D: serde::Deserializer<'de>>(field: D) -> Result<bool, D::Error> {
    IgnoredAny::deserialize(field).map(|_| true)
}

impl Claim {
    pub fn parse(line: &Line) -> Result<Claim, InputError> {
        if line.text().trim_start().starts_with('{') {
            let claim: Claim = serde_json::from_str(line.text()).map_err(|error| json_error(line, &error))?;
            return match claim.other_question {
                true => Err(line
                    .error(0, "expected a result of `solve`, found one of `longest`, `lengths` or `count`")),
                false => Ok(claim),
            };
        }
        let after_label = line.text().find(':').map_or(0, |colon| colon + 1);
        let case =
            line.text()[..after_label].trim_matches(|symbol: char| !symbol.is_ascii_digit()).parse().ok();
        let mut words = line.words(after_label);
        let (offset, word) = words.next().unwrap_or((after_label, ""));
        let verdict = Verdict::named(word)
            .ok_or_else(|| line.error(offset, "expected YES, NO or UNKNOWN, or a JSON record"))?;
        let moves = words.next().map(|(_, moves)| moves.to_owned());
        match words.next() {
            Some((offset, _)) => {
                Err(line.error(offset, "expected one verdict a line, and at most its moves"))
            }
            None => Ok(Claim { verdict, moves, length: None, case, id: None, other_question: false }),
        }
    }
}

/// Pairs each case with its answer. Either side may run out first.
pub struct ClaimFeed {
    suite: SuiteFeed,
    cases: Vec<Numbered>,
    answers: Source<Box<dyn Read + Send>>,
    answers_name: String,
}

impl ClaimFeed {
    pub fn new(suite: SuiteFeed, answers: &Input) -> Result<ClaimFeed, Failure> {
        Ok(ClaimFeed {
            suite,
            cases: Vec::new(),
            answers: Source::new(answers.open()?),
            answers_name: answers.name(),
        })
    }
}

impl Feed for ClaimFeed {
    type Item = (Option<Numbered>, Option<Claim>);

    fn fill(&mut self, batch: &mut Vec<Self::Item>) -> Result<(), Failure> {
        self.suite.fill(&mut self.cases)?;
        let mut next_claim = || {
            let claim =
                self.answers.next_filled_line().and_then(|line| line.as_ref().map(Claim::parse).transpose());
            claim.map_err(|error| Failure::Input(self.answers_name.clone(), error))
        };
        for case in self.cases.drain(..) {
            batch.push((Some(case), next_claim()?));
        }
        if batch.is_empty() {
            batch.extend(next_claim()?.map(|claim| (None, Some(claim))));
        }
        Ok(())
    }
}

#[derive(Debug)]
pub enum Finding {
    Right,
    Wrong(String),
    /// The answer is `UNKNOWN`, or a limit kept it from being checked.
    Undecided,
    MissingAnswer,
    SurplusAnswer,
}

pub fn judge(solver: &mut Solver, item: &(Option<Numbered>, Option<Claim>)) -> Finding {
    let (Numbered { number, case }, claim) = match item {
        (Some(item), Some(claim)) => (item, claim),
        (Some(_), None) => return Finding::MissingAnswer,
        (None, _) => return Finding::SurplusAnswer,
    };
    let wrong = |message: String| Finding::Wrong(format!("case {number}: {message}"));
    if let Some(other) = claim.case.filter(|other| other != number) {
        return wrong(format!(
            "the answer in its place is for case {other}; answers go in order, and shards need `merge` first"
        ));
    }
    if claim.id.as_ref().is_some_and(|id| u64::from_str_radix(id, 16) != Ok(case.id())) {
        return wrong("the record's id is that of another board or rule".into());
    }
    let length = case.rule.length().or(claim.moves.as_ref().map(|moves| moves.len() as u64));
    if let Some((claimed, length)) = claim.length.zip(length).filter(|(claimed, length)| claimed != length) {
        return wrong(format!("the record's length is {claimed}, not {length}"));
    }
    match (claim.verdict, &claim.moves) {
        // A valid path proves a yes, with no need to solve.
        (Verdict::Yes, Some(moves)) => {
            match moves.parse::<Path>().map(|path| check_path(&case.board, &case.rule, &path)) {
                Ok(Ok(())) => Finding::Right,
                Ok(Err(violation)) => wrong(format!("bad path: {violation}")),
                Err(error) => wrong(format!("bad path: {error}")),
            }
        }
        (verdict, Some(_)) => wrong(format!("the answer is {verdict}, yet it has a path")),
        (Verdict::Unknown, None) => Finding::Undecided,
        (verdict, None) => match solver.solve(&case.board, &case.rule) {
            outcome if outcome.verdict() == verdict => Finding::Right,
            outcome if outcome.verdict() == Verdict::Unknown => Finding::Undecided,
            outcome => wrong(match outcome.path {
                Some(path) => format!("the answer is no, but there is a path: {path}"),
                None => format!("the answer is yes, but there is no path ({})", outcome.reason),
            }),
        },
    }
}
