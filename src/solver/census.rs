//! All lengths, and exact counts, for single steps.

use bitvec::bitvec;
use num_bigint::BigUint;

use super::unit::{Reduced, refute_by_shortest, survey};
use super::{Engines, Progress};
use crate::budget::{Meter, Stop};
use crate::engine::Techniques;
use crate::engine::construct::pushes_in;
use crate::engine::frontier::Plan;
use crate::engine::frontier::dense::Strip;
use crate::grid::bound::Costs;
use crate::grid::chain::Chain;
use crate::model::{Board, Path, Reason, Rule};

/// States for each cell up to which one sweep finds all lengths sooner than building them does.
const CHEAP_SWEEP: f64 = 200.0;
/// How many times faster a dense array is than a hash table, for each state.
const DENSE_ADVANTAGE: f64 = 20.0;

impl Engines {
    pub(super) fn lengths_unit(
        &mut self,
        board: &Board,
        meter: &mut Meter,
    ) -> Result<(Vec<usize>, Reason), Stop> {
        let Some((field, shortest)) = survey(board, meter)? else { return Ok((Vec::new(), Reason::Reach)) };
        let reduced = Reduced::new(Chain::new(field, shortest, None, meter)?, meter)?;
        let chain = &reduced.chain;
        let plan = Plan::new(chain, Costs::Waste(&reduced.bound), chain.shortest.len() - 1, false, meter)?;
        match plan.filter(|plan| plan.estimate < CHEAP_SWEEP * chain.cells() as f64) {
            Some(plan) => Ok((plan.lengths(meter)?, Reason::Frontier)),
            None => self.lengths_by_paths(board, &reduced, meter),
        }
    }

    /// Each path gives a run of lengths as its pushes are undone, so few lengths need solving.
    pub(super) fn lengths_by_paths(
        &mut self,
        board: &Board,
        reduced: &Reduced,
        meter: &mut Meter,
    ) -> Result<(Vec<usize>, Reason), Stop> {
        let least = reduced.chain.shortest.len() - 1;
        let mut progress = Progress::new(board, &Rule::default());
        let reason = self.close_in(board, reduced, &mut progress, meter)?;
        let mut is_feasible = bitvec![0; progress.length() + 1];
        let mut path = progress.best;
        for length in (least..is_feasible.len()).rev().step_by(2) {
            if !is_feasible[length]
                && let Some(path) = path
                    .take()
                    .map_or_else(|| self.path_of(board, reduced, length, meter), |path| Ok(Some(path)))?
            {
                (0..=pushes_in(&path)).for_each(|undone| is_feasible.set(length - 2 * undone, true));
            }
        }
        Ok((is_feasible.iter_ones().collect(), reason))
    }

    fn path_of(
        &mut self,
        board: &Board,
        reduced: &Reduced,
        length: usize,
        meter: &mut Meter,
    ) -> Result<Option<Path>, Stop> {
        // A short path has a reduction of its own, without the cells that are too far away.
        let is_short = 2 * length < reduced.chain.cells();
        let outcome = if is_short {
            self.solve_unit(board, Some(length), meter)
        } else {
            self.take_turns(board, reduced, length, meter)
        };
        Ok(outcome?.path)
    }

    pub(super) fn count_unit(
        &mut self,
        board: &Board,
        length: Option<usize>,
        meter: &mut Meter,
    ) -> Result<(BigUint, Reason), Stop> {
        let Some((field, shortest)) = survey(board, meter)? else {
            return Ok((BigUint::ZERO, Reason::Reach));
        };
        if let Some(reason) = length.and_then(|length| refute_by_shortest(&shortest, length)) {
            return Ok((BigUint::ZERO, reason));
        }
        let chain = Chain::new(field, shortest, length, meter)?;
        let count = match length {
            None => count_all(&chain, meter)?,
            Some(length) => {
                let reduced = Reduced::new(chain, meter)?;
                if length > reduced.bound.longest() {
                    return Ok((BigUint::ZERO, Reason::Matching));
                }
                let plan = Plan::new(&reduced.chain, reduced.costs_for(length), length, false, meter)?;
                // A few short paths across a wide board are listed sooner than swept.
                let nodes = plan.as_ref().map_or(0.0, |plan| plan.estimate.min(1e8) / 64.0) as u64;
                let rule = Rule::exact(length as u64);
                let is_short = length < 2 * reduced.chain.shortest.len();
                if is_short
                    && let Some(counted) = meter
                        .turn(nodes, |meter| self.count_by_search(board, &rule, Techniques::CLASSIC, meter))?
                {
                    return Ok(counted);
                }
                plan.map(|plan| plan.count(meter)).transpose()?
            }
        };
        match count {
            Some(count) => Ok((count, Reason::Frontier)),
            None => self.count_by_search(
                board,
                &Rule::default().with_length(length.map(|length| length as u64)),
                Techniques::LIGHT,
                meter,
            ),
        }
    }
}

/// `None` if the frontier is too wide.
fn count_all(chain: &Chain, meter: &mut Meter) -> Result<Option<BigUint>, Stop> {
    let plan = Plan::new(chain, Costs::Free, 0, false, meter)?;
    let estimate = plan.as_ref().map_or(f64::INFINITY, |plan| plan.estimate);
    match Strip::of(chain).filter(|strip| strip.states() < DENSE_ADVANTAGE * estimate) {
        Some(strip) => strip.count(meter).map(Some),
        None => plan.map(|plan| plan.count(meter)).transpose(),
    }
}
