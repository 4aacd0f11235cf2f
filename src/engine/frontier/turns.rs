//! The sweep as an engine. A turn's size sets its beam, and each turn sweeps from the other side.

use super::{Plan, Swept, Wanted, counting};
use crate::budget::Stop;
use crate::engine::{Engine, Entry, Goal, Job, Turn};
use crate::grid::bound::Costs;
use crate::grid::reduction::Reduction;
use crate::model::{Features, Reason};

/// A frontier of more corridors than this is seldom swept to the end.
const NARROW: usize = 24;
/// States for each cell up to which one sweep finds all lengths sooner than building them does.
const CHEAP_SWEEP: f64 = 200.0;

pub const ENGINE: Entry = Entry { honors: Features::FENCES.and(Features::VIA), start };

fn start(job: &Job) -> Option<Box<dyn Engine>> {
    (job.standing.goal != Goal::Any).then(|| Box::new(Sweeps) as _)
}

struct Sweeps;

impl Engine for Sweeps {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        let Some(reduction) = job.reduction else { return Ok(Turn::Retired) };
        job.standing.has_favorite = false;
        match job.standing.goal {
            Goal::Any => Ok(Turn::Retired),
            Goal::Exactly(length) => find(job, reduction, length).map(|()| Turn::Paused),
            Goal::Longest => close_in(job, reduction).map(|()| Turn::Paused),
            Goal::Lengths => list_lengths(job, reduction).map(|()| Turn::Retired),
            Goal::Count(length) => counting::turn(job, reduction, length),
        }
    }
}

fn find(job: &mut Job, reduction: &Reduction, length: usize) -> Result<(), Stop> {
    if sweep(job, reduction, reduction.costs_for(length), length, Wanted::AtCap)? {
        job.standing.exhaust(Reason::Frontier);
    }
    Ok(())
}

/// A sweep is cheap when it allows little waste, so the allowance grows as each fails.
fn close_in(job: &mut Job, reduction: &Reduction) -> Result<(), Stop> {
    while !job.standing.is_settled() {
        let bound = job.standing.bound;
        let allowance = (reduction.bound.longest() - bound) / 4 * 2;
        let least = bound.saturating_sub(allowance).max(job.standing.next_length());
        if !sweep(job, reduction, Costs::Waste(&reduction.bound), least, Wanted::Cheapest)? {
            break;
        }
        job.standing.cap(job.standing.length().max(least - 1), Reason::Frontier);
    }
    Ok(())
}

/// Sweeps the paths that cost no more than one of `length`. True if the beam dropped none.
fn sweep(
    job: &mut Job,
    reduction: &Reduction,
    costs: Costs,
    length: usize,
    wanted: Wanted,
) -> Result<bool, Stop> {
    let Some(plan) = Plan::new(&reduction.chain, costs, length, job.round % 2 == 1, job.meter)? else {
        return Ok(false);
    };
    let nodes = if plan.slots <= NARROW { job.nodes } else { job.nodes / 8 };
    let Swept { found, is_exact } = plan.find(wanted, plan.beam_for(nodes), job.meter)?;
    if let Some(route) = found {
        job.standing.offer(reduction.chain.field.path(&route), Reason::Frontier);
    }
    job.standing.has_favorite = plan.slots <= NARROW;
    Ok(is_exact)
}

fn list_lengths(job: &mut Job, Reduction { chain, bound, .. }: &Reduction) -> Result<(), Stop> {
    let plan = Plan::new(chain, Costs::Waste(bound), chain.shortest.len() - 1, false, job.meter)?;
    if let Some(plan) = plan.filter(|plan| plan.estimate < CHEAP_SWEEP * chain.cells() as f64) {
        job.standing.set_lengths(plan.lengths(job.meter)?, Reason::Frontier);
    }
    Ok(())
}
