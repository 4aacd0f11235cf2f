//! Chooses between the two sweeps that count, and says when one is worth its turn.
//!
//! The dense sweep is far faster for each state, but follows the rows. The hashed one follows the
//! corridors, and holds only the states that can still make the length.

use super::dense::Strip;
use super::{Plan, has_reach};
use crate::budget::{Meter, Stop};
use crate::engine::{Job, Turn};
use crate::grid::bound::Costs;
use crate::grid::chain::Chain;
use crate::grid::reduction::Reduction;
use crate::model::{ByLength, Reason};

/// What a hashed state takes, and each cost in its value, in counts added by the dense sweep.
const STATE_WORK: f64 = 30.0;
const COST_WORK: f64 = 15.0;
/// How many times too high a plan's estimate tends to be.
const OVERESTIMATE: f64 = 6.0;
/// Below this estimate, the hashed sweep is over before a dense one is planned.
pub const FEW_STATES: f64 = 30_000.0;
/// A count has no beam, so it waits until the turns are this many times short of its states.
const PATIENCE: f64 = 32.0;
/// A trial gets at most one part in this many of the states that the sure way takes.
const TRIAL_PARTS: f64 = 3.0;

/// What came of a try at a count.
pub enum Attempt {
    /// Where no length matters, all paths may stand under one.
    Counted(ByLength),
    /// It needs a larger allowance.
    NotYet,
    TooLarge,
}

/// The paths that are counted: those that cost as much as one of a length, or those that cost no more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lengths {
    Only(usize),
    AsFarAs(usize),
}

pub fn turn(job: &mut Job, reduction: &Reduction, length: Option<usize>) -> Result<Turn, Stop> {
    let (costs, lengths) = match job.standing.by_length {
        Some(_) => (Costs::Waste(&reduction.bound), Lengths::AsFarAs(reduction.chain.shortest.len() - 1)),
        None => {
            let (costs, length) = costs_of_count(reduction, length);
            (costs, Lengths::Only(length))
        }
    };
    let allowance = if job.is_alone { f64::INFINITY } else { PATIENCE * job.nodes as f64 };
    let wins = |bid| job.standing.bid_for_count(bid) || job.is_alone;
    match attempt(&reduction.chain, costs, lengths, allowance, wins, job.meter)? {
        Attempt::Counted(counts) => job.standing.set_counts(counts, Reason::Frontier),
        Attempt::NotYet => return Ok(Turn::Paused),
        Attempt::TooLarge => {}
    }
    Ok(Turn::Retired)
}

/// The costs to count under, and the length that sets their cap.
pub fn costs_of_count(
    Reduction { chain, bound, .. }: &Reduction,
    length: Option<usize>,
) -> (Costs<'_>, usize) {
    match length {
        None => (Costs::Free, 0),
        // Whichever leaves a state fewer costs to tell apart.
        Some(length) if 2 * length < chain.shortest.len() - 1 + bound.longest() => (Costs::Length, length),
        Some(length) => (Costs::Waste(bound), length),
    }
}

/// Counts if that takes about `allowance` states at most. A sweep that cannot give up runs only if
/// its estimate `wins`.
pub fn attempt(
    chain: &Chain,
    costs: Costs,
    lengths: Lengths,
    allowance: f64,
    wins: impl FnOnce(f64) -> bool,
    meter: &mut Meter,
) -> Result<Attempt, Stop> {
    let (Lengths::Only(length) | Lengths::AsFarAs(length)) = lengths;
    let is_one = lengths == Lengths::Only(length);
    let Some(plan) = Plan::for_count(chain, costs, length, false, meter)? else {
        return Ok(Attempt::TooLarge);
    };
    let is_large = plan.estimate >= FEW_STATES;
    let strip =
        faster_strip(&plan, length, meter)?.filter(|strip| !only_hashing_may_fit(strip, &plan, meter));
    let states = strip.as_ref().map_or(plan.estimate, |strip| strip.work / state_work(&plan));
    let bid = if strip.is_some() { OVERESTIMATE * states } else { plan.estimate };
    let is_due = wins(bid) && states <= allowance;

    // No estimate knows how many states a length rules out, but the layers soon show it.
    let (mut count, trial_states) = (None, allowance.min(states / TRIAL_PARTS));
    if is_large
        && has_reach(chain, costs)
        && let Some(wave) = Plan::for_count(chain, costs, length, true, meter)?
    {
        count = trial(&wave, trial_states, meter)?;
    }
    if count.is_none() && is_one && !matches!(costs, Costs::Free) && (strip.is_some() || !is_due) {
        count = trial(&plan, trial_states, meter)?;
    }
    if count.is_none() && is_due {
        count = match strip {
            Some(mut strip) => {
                strip.keeps_cheaper = !is_one;
                Some(strip.count(meter)?)
            }
            None => plan.count(usize::MAX, meter)?,
        };
    }
    count.iter_mut().for_each(|counts| counts.retain(|&own, _| !is_one || own == length));
    Ok(count.map_or(Attempt::NotYet, Attempt::Counted))
}

fn state_work(plan: &Plan) -> f64 {
    STATE_WORK + COST_WORK * plan.counts().costs as f64
}

/// The dense sweep for the same paths, if that promises to be the faster.
pub fn faster_strip<'a>(
    plan: &Plan<'a>,
    length: usize,
    meter: &mut Meter,
) -> Result<Option<Strip<'a>>, Stop> {
    if plan.estimate < FEW_STATES {
        return Ok(None);
    }
    let strip = Strip::new(plan.graph.chain, plan.costs, length, meter)?;
    Ok(strip.filter(|strip| strip.work < state_work(plan) * plan.estimate / OVERESTIMATE))
}

/// Where neither sweep can fit, the dense one is still the better, as it says so at once.
fn only_hashing_may_fit(strip: &Strip, plan: &Plan, meter: &Meter) -> bool {
    let (memory, uncapped_bytes) = (meter.limits.memory, strip.states * plan.bytes_per_state() as f64);
    strip.bytes > memory && (!matches!(plan.costs, Costs::Free) || uncapped_bytes <= memory as f64)
}

/// The count, unless some layer outgrows its share of `states`, or the memory.
pub fn trial(plan: &Plan, states: f64, meter: &mut Meter) -> Result<Option<ByLength>, Stop> {
    match plan.count((states / plan.steps.len() as f64) as usize, meter) {
        Err(Stop::Memory) => Ok(None),
        counted => counted,
    }
}
