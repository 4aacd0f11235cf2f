//! Finds the evidence for a no or for a longest length, whichever engine gave the answer.

mod position;
mod search;
mod short;

use self::position::{PathFound, Position};
use self::search::Search;
use super::Solver;
use crate::budget::{Meter, Stop};
use crate::grid::reduction::Reduction;
use crate::model::evidence::{Argument, Evidence, Statement};
use crate::model::{Board, Reason, Rule};

impl Solver {
    /// The simplest evidence for `statement`, found within the limits of one case. The error is the
    /// limit that was reached, or [`Reason::Path`] if the statement is false.
    pub(crate) fn evidence(
        &mut self,
        board: &Board,
        rule: &Rule,
        statement: Statement,
    ) -> Result<Evidence, Reason> {
        let Some(first) = Position::first(board, rule, statement) else {
            let (start, target) = (board.start(), board.target());
            let parity = (start.row + start.col + target.row + target.col) as u64 % 2;
            let is_odd_one =
                statement == Statement::NoPath && rule.length().is_some_and(|length| length % 2 != parity);
            return Ok(if is_odd_one { Argument::Parity } else { Argument::Pattern }.into());
        };
        let refuted =
            self.measure(|solver| refute(first.clone(), rule, !rule.revisit_start(), &mut solver.meter));
        refuted?.map_err(|PathFound| Reason::Path)
    }
}

/// `is_whole` says that no move has been made, so that the path can be read backward too.
fn refute(
    mut position: Position,
    rule: &Rule,
    is_whole: bool,
    meter: &mut Meter,
) -> Result<Result<Evidence, PathFound>, Stop> {
    meter.activity.engine = "proof";
    let strides = rule.strides();
    if let Some(argument) = position.plain_argument(strides, meter)? {
        return Ok(Ok(argument.into()));
    }
    if position.may_revisit {
        let Ok(moves) = position.moves(strides) else { return Ok(Err(PathFound)) };
        let mut parts = Vec::new();
        for (way, next) in moves {
            let Ok(evidence) = refute(next, rule, false, meter)? else { return Ok(Err(PathFound)) };
            parts.push((way, evidence));
        }
        return Ok(Ok(Argument::Split(parts).into()));
    }

    let (pockets, mut chain) = position.close_pockets(meter)?;
    if let Some(argument) = position.too_few_of_a_color() {
        return Ok(Ok(Evidence { pockets, argument }));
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
        return Ok(Ok(Evidence { pockets, argument: Argument::Prices(short::prices(&reduction)) }));
    }

    let mut searches = vec![Search::new(position.clone(), strides.to_vec(), false, meter)];
    if is_whole {
        let backward = Position { board: position.board.reversed(), ..position.clone() };
        searches.push(Search::new(backward, rule.reversed().strides().to_vec(), true, meter));
    }
    let mut nodes = 16 * position.board.cells() as u64;
    loop {
        for search in &mut searches {
            if let Some(ended) = meter.turn(nodes, |meter| search.run(meter))? {
                return Ok(ended.map(|argument| Evidence { pockets, argument }));
            }
        }
        nodes = nodes.saturating_mul(2);
    }
}
