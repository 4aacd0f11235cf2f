//! Judges answers by their paths and proofs alone. Nothing here can solve.

use super::claim::{self, Claim};
use super::verify::{ClaimFeed, Finding};
use crate::batch::pipeline::{Feed, Run, Sink};
use crate::batch::proofs::{Checked, ProofReader};
use crate::batch::{Failure, Input, Numbered};
use crate::budget::{Account, Limits, Meter};
use crate::model::evidence::Statement;
use crate::solver::Question;

/// Each case's proof is taken from the first of `proofs` that has one. They are read in step with
/// the answers, and so on one thread.
pub fn verify(
    mut feed: ClaimFeed,
    question: Question,
    proofs: &[Input],
    limits: Limits,
    sink: &mut impl Sink<Vec<Finding>>,
) -> Result<(), Failure> {
    let mut files = proofs.iter().map(ProofReader::new).collect::<Result<Vec<_>, _>>()?;
    let (mut meter, mut batch) = (Meter::new(limits, Account::new(limits.memory)), Vec::new());
    loop {
        feed.fill(&mut batch)?;
        if batch.is_empty() {
            return Ok(());
        }
        let mut run = Run::<Vec<Finding>>::default();
        for pair in batch.drain(..) {
            run.piece.push(match pair {
                (Some(item), Some(claim)) => judge(&item, claim, question, &mut files, &mut meter)?
                    .unwrap_or_else(|why| Finding::Wrong(format!("case {}: {why}", item.number))),
                (Some(_), None) => Finding::MissingAnswer,
                (None, _) => Finding::SurplusAnswer,
            });
        }
        sink.write(run)?;
        sink.tick()?;
    }
}

fn judge(
    item: &Numbered,
    mut claim: Claim,
    question: Question,
    files: &mut [ProofReader],
    meter: &mut Meter,
) -> Checked<Finding> {
    if let Err(flaw) = claim.check(question, item) {
        return Ok(Err(flaw.to_string()));
    }
    let (needs_path, statement) = match claim.statement {
        _ if claim.carries_proof() => return Ok(Ok(Finding::Right)),
        claim::Statement::HasPath(true) => (true, None),
        claim::Statement::HasPath(false) => (false, Some(Statement::NoPath)),
        claim::Statement::Longest(length) => {
            (length.is_some(), Some(Statement::NoneLonger(item.case.steps(length.unwrap_or(0)) as usize)))
        }
        _ => return Ok(Ok(Finding::Undecided)),
    };
    let mut missing = Ok(Finding::Undecided);
    if statement.is_some() {
        missing = Err(format!("the answer is {}, but it has no proof", claim.statement));
    }
    for file in files {
        match file.seek(item, meter)? {
            Ok(true) => return check_entry(item, &mut claim, question, (needs_path, statement), file, meter),
            Ok(false) => {}
            Err(why) => missing = Err(why),
        }
    }
    Ok(missing)
}

fn check_entry(
    item: &Numbered,
    claim: &mut Claim,
    question: Question,
    (needs_path, statement): (bool, Option<Statement>),
    file: &mut ProofReader,
    meter: &mut Meter,
) -> Checked<Finding> {
    match file.moves()? {
        Ok(Some(moves)) if claim.moves.is_none() => {
            claim.moves = Some(moves);
            if let Err(flaw) = claim.check(question, item) {
                return Ok(Err(format!("by its proof, {flaw}")));
            }
        }
        Ok(_) => {}
        Err(why) => return Ok(Err(why)),
    }
    if needs_path && claim.moves.is_none() {
        return Ok(Err(format!("the answer is {}, but its proof has no path", claim.statement)));
    }
    let checked = statement.map_or(Ok(Ok(())), |statement| file.check(&item.case, statement, meter))?;
    Ok(checked.map(|()| Finding::Right))
}
