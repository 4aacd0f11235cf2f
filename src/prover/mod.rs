//! Finds the evidence for a no or for a longest length, whichever engine gave the answer.

mod free;
mod legs;
mod loops;
mod position;
mod reach;
mod rooms;
mod scope;
mod search;
mod short;
mod size;
mod text;
mod walk;

use self::position::{PathFound, Position, backward, has_more_than_fences};
use self::scope::{Scope, Wanted};
use self::search::Search;
use crate::budget::{Meter, Stop};
use crate::engine::cores;
use crate::grid::reduction::Reduction;
use crate::model::evidence::{Argument, Evidence, PROOF_MARK, PROOF_VERSION, Statement};
use crate::model::{Board, Problem, Reason, Rule};
use crate::solver::Solver;

/// The positions of a search's first turn.
const FIRST_POSITIONS: u64 = 16;
/// The cores get this many times the turn of one search.
const CORES_SHARE: u64 = 8;

impl Solver {
    /// A proof of `statement`, as text that [`check_proof`](crate::check_proof) accepts.
    ///
    /// It has the limits of one case, and the error is the one that it reached, or [`Reason::Path`]
    /// if it came upon a path that the statement denies. Solve first: that finds paths far sooner.
    /// A search is given up once its record takes a sixteenth of the memory limit.
    pub fn prove(&mut self, board: &Board, rule: &Rule, statement: Statement) -> Result<String, Reason> {
        let mut proof = format!("{PROOF_MARK} {PROOF_VERSION}\n");
        self.add_proof(board, rule, statement, &mut proof)?;
        Ok(proof)
    }

    /// Adds all of a proof but its first line to `text`.
    pub(crate) fn add_proof(
        &mut self,
        board: &Board,
        rule: &Rule,
        statement: Statement,
        text: &mut String,
    ) -> Result<(), Reason> {
        let evidence = self.evidence(board, rule, statement, u64::MAX)?.ok_or(Reason::NodeLimit)?;
        text::write(&evidence, board, rule, text);
        Ok(())
    }

    /// The simplest evidence for `statement`, unless it takes more than `nodes` nodes. The error is the
    /// limit of a case that was reached, or [`Reason::Path`] if the statement is false.
    pub(crate) fn evidence(
        &mut self,
        board: &Board,
        rule: &Rule,
        statement: Statement,
        nodes: u64,
    ) -> Result<Option<Evidence>, Reason> {
        let refute = |meter: &mut Meter| match refute_case(board, rule, statement, meter) {
            Ok(evidence) => Ok(Ok(evidence)),
            Err(Halt::PathFound) => Ok(Err(Reason::Path)),
            Err(Halt::Limit(stop)) => Err(stop),
        };
        self.aside(|meter| meter.turn(nodes, refute))?.transpose()
    }
}

/// Why no evidence was found.
enum Halt {
    Limit(Stop),
    PathFound,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Limit(stop)
    }
}

impl From<PathFound> for Halt {
    fn from(_: PathFound) -> Halt {
        Halt::PathFound
    }
}

fn refute_case(
    board: &Board,
    rule: &Rule,
    statement: Statement,
    meter: &mut Meter,
) -> Result<Evidence, Halt> {
    let rule = &match statement {
        Statement::NoPath => rule.clone().on(board),
        Statement::NoneLonger(_) => rule.clone().with_length(None),
    };
    if rule.needs_board() {
        let [leaving, returning] = rule.covers(board);
        let leaving = refute_case(board, &leaving, statement, meter)?;
        let mut lease = meter.lease();
        lease.grow(size::bytes_of(&leaving))?;
        let returning = refute_case(board, &returning, statement, meter)?;
        return Ok(Argument::Covers(Box::new([leaving, returning])).into());
    }
    if rule.is_loop() || !board.has_fixed_ends() {
        let wanted = Wanted::of(board, rule, statement);
        let evidence = match rule.is_loop() {
            true => loops::refute(board, rule, wanted, meter)?,
            false => free::refute(Scope::of(board, rule, wanted, meter)?, meter)?,
        };
        return Ok(Argument::Free(Box::new(evidence)).into());
    }
    let Some(first) = Position::first(board, rule, statement) else {
        let (start, target) = (board.start(), board.target());
        let parity = (start.row + start.col + target.row + target.col) as u64 % 2;
        let is_odd_one = rule.length().is_some_and(|length| length % 2 != parity);
        return Ok(if is_odd_one { Argument::Parity } else { Argument::Pattern }.into());
    };
    refute(first, rule, !rule.revisit_start(), meter)
}

/// `is_whole` says that no move has been made, so that the path can be read backward too.
fn refute(mut position: Position, rule: &Rule, is_whole: bool, meter: &mut Meter) -> Result<Evidence, Halt> {
    meter.activity.engine = "proof";
    if let Some(argument) = position.plain_argument(rule, meter)? {
        return Ok(argument.into());
    }
    if position.may_revisit {
        let (mut parts, mut lease) = (Vec::new(), meter.lease());
        for (way, next) in position.moves(rule)? {
            let part = refute(next, rule, false, meter)?;
            lease.grow(size::bytes_of(&part))?;
            parts.push((way, part));
        }
        return Ok(Argument::Split(parts).into());
    }

    let (pockets, mut chain) = position.close_pockets(rule, meter)?;
    if let Some(argument) = position.lost().map(Argument::Lost).or_else(|| position.too_few_of_a_color()) {
        return Ok(Evidence { pockets, argument });
    }
    // Prices are easier to follow without bridges.
    let optional = std::mem::replace(&mut chain.optional, chain.field.links.clone());
    let mut reduction = Reduction::new(chain, meter)?;
    let is_bounded = |reduction: &Reduction| position.least > reduction.bound.longest() as u64;
    if !is_bounded(&reduction) && optional != reduction.chain.optional {
        reduction.chain.optional = optional;
        reduction = Reduction::new(reduction.chain, meter)?;
    }
    if is_bounded(&reduction) {
        return Ok(Evidence { pockets, argument: Argument::Prices(short::prices(&reduction)) });
    }

    let argument = race(&position, rule, is_whole, &reduction, meter)??;
    Ok(Evidence { pockets, argument })
}

/// The cores and a search from each end take growing turns. What runs out of memory drops out.
fn race(
    position: &Position,
    rule: &Rule,
    is_whole: bool,
    reduction: &Reduction,
    meter: &mut Meter,
) -> Result<Result<Argument, PathFound>, Stop> {
    let mut searches = vec![Search::new(position.clone(), rule.clone(), false, meter)];
    if is_whole {
        let reversed = Position { board: position.board.reversed(), due: None, ..position.clone() };
        searches.push(Search::new(reversed, backward(rule), true, meter));
    }
    let problem = Problem { first_phase: position.phase, ..Problem::new(&position.board, rule) };
    // Cores lower the bound, or find that a pattern has no path. Neither helps with a length this short.
    let can_help = position.least >= reduction.chain.shortest.len() as u64 || position.most.is_none();
    let mut prover = match can_help.then(|| cores::Prover::new(&problem, reduction, meter)) {
        None | Some(Err(Stop::Memory)) => None,
        Some(prover) => prover?,
    };
    let mut nodes = FIRST_POSITIONS * position.board.cells() as u64;
    // Under a pattern, a brief search is easier to follow than the cores.
    let mut is_due = rule.is_unit();
    while prover.is_some() || !searches.is_empty() {
        if let Some(cores) = prover.as_mut().filter(|_| is_due) {
            match meter
                .turn(nodes.saturating_mul(CORES_SHARE), |meter| cores.run(reduction, position.least, meter))
            {
                Ok(Some(true)) => {
                    return Ok(Ok(Argument::Cores(Box::new(cores.finish(short::prices(reduction))))));
                }
                Ok(Some(false)) | Err(Stop::Memory) => prover = None,
                paused => drop(paused?),
            }
        }
        let mut index = 0;
        while index < searches.len() {
            match meter.turn(nodes, |meter| searches[index].run(meter)) {
                // That path need not meet the clues.
                Ok(Some(Err(PathFound))) if searches[index].is_from_target && has_more_than_fences(rule) => {
                    searches.remove(index);
                }
                Ok(Some(ended)) => return Ok(ended),
                Err(Stop::Memory) => drop(searches.remove(index)),
                paused => index += paused.map(|_| 1)?,
            }
        }
        (nodes, is_due) = (nodes.saturating_mul(2), true);
    }
    Err(Stop::Memory)
}

#[cfg(test)]
mod clue_tests;
#[cfg(test)]
mod free_tests;
#[cfg(test)]
mod tests;
