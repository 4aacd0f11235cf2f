//! Checks a file of answers against its suite, and solves where an answer carries no proof.

use std::io::Read;

use super::claim::{Agreement, Claim, SavedClaims};
use crate::batch::pipeline::Feed;
use crate::batch::{Failure, Input, Numbered, SuiteFeed};
use crate::model::Verdict;
use crate::solver::{Question, Solver};

/// Pairs each case with its answer. Either side may run out first.
pub struct ClaimFeed {
    suite: SuiteFeed,
    cases: Vec<Numbered>,
    answers: SavedClaims<Box<dyn Read + Send>>,
}

impl ClaimFeed {
    pub fn new(suite: SuiteFeed, answers: &Input, question: Question) -> Result<ClaimFeed, Failure> {
        let answers = SavedClaims::new(answers.name(), answers.open()?, question);
        Ok(ClaimFeed { suite, cases: Vec::new(), answers })
    }
}

impl Feed for ClaimFeed {
    type Item = (Option<Numbered>, Option<Claim>);

    fn fill(&mut self, batch: &mut Vec<Self::Item>) -> Result<(), Failure> {
        self.suite.fill(&mut self.cases)?;
        for item in self.cases.drain(..) {
            let claim = self.answers.next(Some(&item.case))?;
            batch.push((Some(item), claim));
        }
        if batch.is_empty() {
            batch.extend(self.answers.next(None)?.map(|claim| (None, Some(claim))));
        }
        Ok(())
    }
}

#[derive(Debug)]
pub enum Finding {
    Right,
    Wrong(String),
    /// The answer is not complete, or a limit kept it from being checked.
    Undecided,
    MissingAnswer,
    SurplusAnswer,
}

pub fn judge(solver: &mut Solver, question: Question, pair: &(Option<Numbered>, Option<Claim>)) -> Finding {
    let (item, claim) = match pair {
        (Some(item), Some(claim)) => (item, claim),
        (Some(_), None) => return Finding::MissingAnswer,
        (None, _) => return Finding::SurplusAnswer,
    };
    let agreement = match claim.check(question, item) {
        Err(flaw) => Agreement::Differs(flaw.to_string()),
        Ok(()) if claim.carries_proof() => Agreement::Same,
        Ok(()) if claim.statement.verdict() == Verdict::Unknown => Agreement::Undecided,
        Ok(()) => claim.against(&Claim::of(&question.ask(solver, &item.case), &item.case)),
    };
    match agreement {
        Agreement::Same => Finding::Right,
        Agreement::Undecided => Finding::Undecided,
        Agreement::Differs(why) => Finding::Wrong(format!("case {}: {why}", item.number)),
        Agreement::Refutes(why) => {
            Finding::Wrong(format!("case {}: by a bug, exactpath finds that {why}", item.number))
        }
    }
}
