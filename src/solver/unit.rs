//! The portfolio for single steps: reduce and bound, then let the engines take turns.
//!
//! Turns are measured in nodes and grow fourfold, so the hand-over is the same on every machine,
//! and the engine that settles a case has had a fair share of the work.

use fastrand::Rng;

use super::{Engines, Progress};
use crate::budget::{Meter, Stop};
use crate::engine::Techniques;
use crate::engine::construct::{Detours, long_route};
use crate::engine::frontier::{Plan, Swept, Wanted};
use crate::engine::search::Query;
use crate::grid::bound::{Bound, Costs};
use crate::grid::chain::Chain;
use crate::grid::field::{Field, Route};
use crate::grid::matching::Matching;
use crate::model::{Board, Outcome, Reason, Rule};

const SEED: u64 = 1010;
/// A frontier of more corridors than this is seldom swept to the end.
const NARROW: usize = 24;
/// Passes without progress after which the detours give up.
const PATIENCE: u32 = 3;

/// A board reduced and bounded.
pub struct Reduced {
    pub chain: Chain,
    pub bound: Bound,
    matching: Matching,
}

impl Reduced {
    pub fn new(chain: Chain, meter: &mut Meter) -> Result<Reduced, Stop> {
        meter.activity.engine = "matching";
        let matching = Matching::grow(&chain, &chain.shortest, meter)?;
        let bound = Bound::new(&chain, &matching, meter)?;
        meter.activity.bound = Some(bound.longest());
        Ok(Reduced { chain, bound, matching })
    }

    /// The costs under which paths of `length` are cheapest, so that the most states are dropped.
    pub fn costs_for(&self, length: usize) -> Costs<'_> {
        if 2 * length > self.bound.longest() { Costs::Waste(&self.bound) } else { Costs::Length }
    }

    /// The nodes of each turn.
    pub fn turns(&self) -> impl Iterator<Item = u64> + use<> {
        std::iter::successors(Some(16 * self.chain.cells() as u64), |nodes| Some(nodes.saturating_mul(4)))
    }

    /// Makes attempts at a route of `length` until one succeeds or `nodes` are spent, and at least
    /// one. Returns the route nearest that length.
    pub fn construct(
        &self,
        length: usize,
        nodes: u64,
        rng: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Route, Stop> {
        let Reduced { chain, matching, .. } = self;
        let until = meter.activity.nodes.saturating_add(nodes);
        let gap = |route: &Route| (route.len() - 1).abs_diff(length);
        let mut detours = Detours::new(&chain.field, meter)?;
        let mut nearest = chain.shortest.clone();
        loop {
            let mut route =
                long_route(chain, matching, length, rng, meter)?.unwrap_or_else(|| chain.shortest.clone());
            detours.approach(&mut route, length, PATIENCE, rng, meter)?;
            if gap(&route) < gap(&nearest) {
                nearest = route;
            }
            if gap(&nearest) == 0 || meter.activity.nodes >= until {
                return Ok(nearest);
            }
        }
    }
}

/// The field of `board` with a shortest route, if it has one.
pub fn survey(board: &Board, meter: &mut Meter) -> Result<Option<(Field, Route)>, Stop> {
    meter.activity.engine = "reduction";
    let field = Field::of(board, meter)?;
    Ok(field.shortest(meter)?.map(|shortest| (field, shortest)))
}

/// Why no path has `length`, if the shortest alone shows it.
pub fn refute_by_shortest(shortest: &Route, length: usize) -> Option<Reason> {
    let steps = shortest.len() - 1;
    if steps % 2 != length % 2 { Some(Reason::Parity) } else { (length < steps).then_some(Reason::Distance) }
}

impl Engines {
    pub(super) fn solve_unit(
        &mut self,
        board: &Board,
        length: Option<usize>,
        meter: &mut Meter,
    ) -> Result<Outcome, Stop> {
        let refuted = |reason| Ok(Outcome::without_path(reason));
        let Some((field, shortest)) = survey(board, meter)? else { return refuted(Reason::Reach) };
        let length = length.unwrap_or(shortest.len() - 1);
        if let Some(reason) = refute_by_shortest(&shortest, length) {
            return refuted(reason);
        }
        // With this much room to spare, growing the shortest path is nearly sure to work.
        if length < shortest.len()
            || (board.cells() > 64 && 8 * (length - shortest.len()) < board.open_count())
        {
            let mut route = shortest.clone();
            if length < route.len()
                || Detours::new(&field, meter)?.approach(
                    &mut route,
                    length,
                    2,
                    &mut Rng::with_seed(SEED),
                    meter,
                )?
            {
                return Ok(Outcome::found(field.path(&route), Reason::Construction));
            }
        }
        let chain = Chain::new(field, shortest, Some(length), meter)?;
        if length > chain.color_bound() {
            return refuted(if length >= chain.cells() { Reason::Blocks } else { Reason::Color });
        }
        let reduced = Reduced::new(chain, meter)?;
        if length > reduced.bound.longest() {
            return refuted(Reason::Matching);
        }
        self.take_turns(board, &reduced, length, meter)
    }

    /// Settles a length between the shortest and the bound.
    pub(super) fn take_turns(
        &mut self,
        board: &Board,
        reduced: &Reduced,
        length: usize,
        meter: &mut Meter,
    ) -> Result<Outcome, Stop> {
        let (chain, rng) = (&reduced.chain, &mut Rng::with_seed(SEED));
        let mut building = 0;
        for (turn, nodes) in reduced.turns().enumerate() {
            let route = reduced.construct(length, building, rng, meter)?;
            if route.len() - 1 == length {
                return Ok(Outcome::found(chain.field.path(&route), Reason::Construction));
            }
            let plan = Plan::new(chain, reduced.costs_for(length), length, turn % 2 == 1, meter)?;
            if let Some(plan) = &plan {
                let Swept { found, is_exact } = plan.find(Wanted::AtCap, plan.beam_for(nodes), meter)?;
                if found.is_some() || is_exact {
                    return Ok(Outcome {
                        path: found.map(|route| chain.field.path(&route)),
                        reason: Reason::Frontier,
                    });
                }
            }
            let is_narrow = plan.is_some_and(|plan| plan.slots <= NARROW);
            building = if is_narrow { nodes / 2 } else { nodes.saturating_mul(4) };
            // The search is at its best near the shortest length, and is the last resort elsewhere.
            if !is_narrow || length < 2 * chain.shortest.len() {
                let rule = Rule::exact(length as u64);
                if let Some(outcome) =
                    self.search_in_turn(Query::new(board, &rule, Techniques::LIGHT), nodes / 4, meter)?
                {
                    return Ok(outcome);
                }
            }
        }
        unreachable!("the turns never end")
    }

    pub(super) fn longest_unit(
        &mut self,
        board: &Board,
        progress: &mut Progress,
        meter: &mut Meter,
    ) -> Result<Reason, Stop> {
        let Some((field, shortest)) = survey(board, meter)? else { return Ok(Reason::Reach) };
        progress.offer(Some(field.path(&shortest)));
        let chain = Chain::new(field, shortest, None, meter)?;
        progress.lower_bound(chain.color_bound());
        self.close_in(board, &Reduced::new(chain, meter)?, progress, meter)
    }

    /// Raises the best path and lowers the bound until they meet.
    pub(super) fn close_in(
        &mut self,
        board: &Board,
        reduced: &Reduced,
        progress: &mut Progress,
        meter: &mut Meter,
    ) -> Result<Reason, Stop> {
        let (chain, rng) = (&reduced.chain, &mut Rng::with_seed(SEED));
        progress.lower_bound(reduced.bound.longest());
        let (mut proof, mut building) = (Reason::Matching, 0);
        for (turn, nodes) in reduced.turns().enumerate() {
            progress.show(meter);
            progress.offer(Some(chain.field.path(&reduced.construct(
                progress.bound,
                building,
                rng,
                meter,
            )?)));
            let mut is_narrow = false;
            // A sweep is cheap when it allows little waste, so the allowance grows as each fails.
            while !progress.is_closed() {
                progress.show(meter);
                let allowance = (reduced.bound.longest() - progress.bound) / 4 * 2;
                let least = progress.bound.saturating_sub(allowance).max(progress.next_length());
                let Some(plan) = Plan::new(chain, Costs::Waste(&reduced.bound), least, turn % 2 == 1, meter)?
                else {
                    break;
                };
                let Swept { found, is_exact } = plan.find(Wanted::Cheapest, plan.beam_for(nodes), meter)?;
                progress.offer(found.map(|route| chain.field.path(&route)));
                is_narrow = plan.slots <= NARROW;
                if !is_exact {
                    break;
                }
                progress.lower_bound(progress.length().max(least - 1));
                proof = Reason::Frontier;
            }
            if progress.is_closed() {
                return Ok(proof);
            }
            building = if is_narrow { nodes / 2 } else { nodes.saturating_mul(4) };
            if !is_narrow {
                let search = |meter: &mut Meter| {
                    self.longest_by_search(board, &Rule::default(), Techniques::FULL, progress, meter)
                };
                if let Some(reason) = meter.turn(nodes / board.cells() as u64, search)? {
                    return Ok(reason);
                }
            }
        }
        unreachable!("the turns never end")
    }
}
