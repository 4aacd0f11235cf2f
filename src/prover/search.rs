//! The evidence of last resort: every position of a depth-first search, each closed by a short
//! argument or by its moves. It is complete under every rule.

use fxhash::FxHashSet;

use super::position::{PathFound, Position};
use super::short::prices;
use super::size::bytes_of;
use crate::budget::{Lease, Meter, Stop};
use crate::grid::reduction::Reduction;
use crate::model::Rule;
use crate::model::evidence::{Argument, Evidence, Fault};

pub struct Search {
    rule: Rule,
    pub is_from_target: bool,
    /// The positions still to be closed, the next one last.
    open: Vec<Position>,
    /// Those with a choice of moves. None can come up again below itself, so each has failed by then.
    branched: FxHashSet<Position>,
    positions: Vec<Evidence>,
    lease: Lease,
}

impl Search {
    pub fn new(first: Position, rule: Rule, is_from_target: bool, meter: &Meter) -> Search {
        let (branched, positions) = Default::default();
        Search {
            rule,
            is_from_target,
            open: vec![first],
            branched,
            positions,
            lease: meter.lease_for_proof(),
        }
    }

    /// Goes on where the meter last stopped it.
    pub fn run(&mut self, meter: &mut Meter) -> Result<Result<Argument, PathFound>, Stop> {
        while let Some(next) = self.open.last() {
            // Each argument is a pass over the board. A turn can end only here.
            meter.spend(next.board.cells())?;
            let Some(position) = self.open.pop() else { break };
            match self.close(position, meter)? {
                Ok(evidence) => {
                    self.lease.grow(bytes_of(&evidence))?;
                    self.positions.push(evidence);
                }
                Err(found) => return Ok(Err(found)),
            }
        }
        let positions = std::mem::take(&mut self.positions);
        Ok(Ok(Argument::Search { is_from_target: self.is_from_target, positions }))
    }

    fn close(
        &mut self,
        mut position: Position,
        meter: &mut Meter,
    ) -> Result<Result<Evidence, PathFound>, Stop> {
        let mut pockets = Vec::new();
        if position.moves(&self.rule).is_ok_and(|moves| moves.len() > 1) {
            if let Some(mut argument) = position.plain_argument(&self.rule, meter)? {
                // Those cells are only for a picture.
                if let Argument::Leg(leg) = &mut argument
                    && let Fault::Closed(cells) = &mut leg.fault
                {
                    *cells = Vec::new();
                }
                return Ok(Ok(argument.into()));
            }
            let chain;
            (pockets, chain) = position.close_pockets(&self.rule, meter)?;
            let argument = if let Some(cell) = position.lost() {
                Some(Argument::Lost(cell))
            } else if self.branched.contains(&position) {
                Some(Argument::Again)
            } else if position.least > chain.color_bound() as u64 {
                position.too_few_of_a_color()
            } else if position.least >= chain.shortest.len() as u64 {
                let reduction = Reduction::new(chain, meter)?;
                (position.least > reduction.bound.longest() as u64)
                    .then(|| Argument::Prices(prices(&reduction)))
            } else {
                None
            };
            if let Some(argument) = argument {
                return Ok(Ok(Evidence { pockets, argument }));
            }
        }
        let Ok(moves) = position.moves(&self.rule) else { return Ok(Err(PathFound)) };
        if moves.len() > 1 {
            self.lease.grow(moves.len() * position.bytes())?;
            self.branched.insert(position);
        }
        self.open.extend(moves.into_iter().rev().map(|(_, next)| next));
        Ok(Ok(Evidence { pockets, argument: Argument::Moves }))
    }
}
