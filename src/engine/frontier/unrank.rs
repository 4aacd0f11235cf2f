//! The paths at given ranks, by walking the layers of a count backward.
//!
//! The partial paths of a state and a cost are ordered by the row that they came from. So a rank
//! among them names one row of the layer before, and a rank within that.

use num_bigint::BigUint;

use super::counting::{FEW_STATES, costs_of_count, faster_strip, trial};
use super::draws::{Draws, Trace, Way};
use super::layer::Row;
use super::reach::{Cuts, Reach};
use super::state::{State, Step, Successors};
use super::sweep::{Need, NoNeed, Scope, Sweep};
use super::tally::Counts;
use super::{EXTRA_WIDE, Plan, WIDE, has_reach};
use crate::budget::{Meter, Stop};
use crate::grid::bound::Costs;
use crate::grid::chain::Chain;
use crate::grid::field::{Field, Route, Ways};
use crate::grid::reduction::Reduction;
use crate::model::Path;

/// Layers are all kept, and swept only once, if the plan's estimate of them is at most this. As a rule
/// they take a tenth of that.
const ALL_KEPT_BYTES: f64 = 4e9;

/// The paths are drawn from the hashed sweep while it has no more states than this, at its widest layer's
/// rate. That takes about a second. The two sweeps order them differently, so a change here changes what a
/// seed draws.
const QUICK_STATES: usize = 20_000_000;

/// An [`Unrank`](crate::engine::ranks::Unrank).
pub fn unrank(
    reduction: &Reduction,
    length: Option<usize>,
    ranks: &[BigUint],
    meter: &mut Meter,
) -> Result<Option<Vec<Path>>, Stop> {
    let (costs, length) = costs_of_count(reduction, length);
    let field = &reduction.chain.field;
    paths_at(&reduction.chain, costs, length, ranks, &|route| field.path(&route), meter)
}

/// What `path` makes of the route at each of `ranks`. A route leads from the start, or else from the
/// first free end, or else round a loop from its first cell, which it does not repeat.
pub fn paths_at(
    chain: &Chain,
    costs: Costs,
    length: usize,
    ranks: &[BigUint],
    path: &dyn Fn(Route) -> Path,
    meter: &mut Meter,
) -> Result<Option<Vec<Path>>, Stop> {
    let Some(plan) = Plan::for_count(chain, costs, length, false, meter)? else { return Ok(None) };
    let is_large = plan.estimate >= FEW_STATES;
    let wave = if is_large && has_reach(chain, costs) {
        Plan::for_count(chain, costs, length, true, meter)?
    } else {
        None
    };
    let follow = |edges: &[Ways], free_end| path(route(&chain.field, edges, free_end));
    // The allocator keeps the many small blocks of a dense count. Tables of its kind reuse them, but the
    // hashed layers would come on top, past the memory limit. So there is no falling back on those.
    if let Some(strip) =
        faster_strip(&plan, length, meter)?.filter(|strip| strip.bytes <= meter.limits.memory)
        && !is_any_quick(wave.iter().chain([&plan]), meter)?
    {
        return Ok(Some(
            strip.draw(ranks, meter)?.iter().map(|draw| follow(&draw.edges, draw.free_end)).collect(),
        ));
    }
    let plan = narrower(plan, wave, meter)?;
    let (mut scope, mut lease) = (plan.scope(usize::MAX), meter.lease());
    let traces = if has_reach(chain, costs) {
        let mut reach = Reach::new(&plan.graph, plan.slots, meter)?;
        scope.cap -= chain.shortest.len() as u32 - 1;
        lease.grow(plan.steps.len() * size_of::<Cuts>())?;
        let needs: Vec<Cuts> = plan.steps.iter().map(|step| reach.pass(step)).collect();
        if plan.slots > State::<WIDE>::SLOTS {
            traces::<EXTRA_WIDE, _>(&plan, scope, &needs, ranks, meter)
        } else {
            with_state!(plan, traces(&plan, scope, &needs, ranks, meter))
        }
    } else {
        with_state!(plan, traces(&plan, scope, &vec![NoNeed; plan.steps.len()], ranks, meter))
    }?;
    let path = |Trace { corridors, free_end }: &Trace| {
        meter.tick(chain.cells())?;
        let free_end = free_end.map(|junction| plan.graph.junctions[junction as usize].cell as usize);
        Ok(follow(&plan.graph.edges(corridors), free_end))
    };
    traces.iter().map(path).collect::<Result<_, _>>().map(Some)
}

/// The route that `edges` form, as `paths_at` gives it.
pub fn route(field: &Field, edges: &[Ways], free_end: Option<usize>) -> Route {
    let fixed = Some(field.start).filter(|&start| start < edges.len());
    let first = fixed.or(free_end).or_else(|| edges.iter().position(|&ways| ways != 0));
    field.follow(edges, first.expect("a path has an edge")).collect()
}

fn is_any_quick<'a>(plans: impl Iterator<Item = &'a Plan<'a>>, meter: &mut Meter) -> Result<bool, Stop> {
    for plan in plans {
        // It is quick only with room to keep about the square root of its layers.
        let fitting = (meter.limits.memory / plan.bytes_per_state()).saturating_mul(plan.steps.len().isqrt());
        let states = fitting.min(QUICK_STATES / (1 + plan.counts().costs / 16));
        if plan.estimate <= states as f64 || trial(plan, states as f64, meter)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// For a short length, no estimate says whether a wave has fewer states, so the two orders race.
fn narrower<'a>(plan: Plan<'a>, wave: Option<Plan<'a>>, meter: &mut Meter) -> Result<Plan<'a>, Stop> {
    let Some(wave) = wave else { return Ok(plan) };
    for most_states in (4..).map(|round| 4usize.saturating_pow(round)) {
        if wave.count(most_states, meter)?.is_some() {
            return Ok(wave);
        } else if plan.count(most_states, meter)?.is_some() {
            break;
        }
    }
    Ok(plan)
}

/// Takes the draws through every layer, from the last. On its way to a layer that it does not have, it keeps
/// evenly spaced ones to sweep from later. Where memory is short it drops some, and sweeps more often.
fn traces<const N: usize, D: Need<N>>(
    plan: &Plan,
    scope: Scope,
    needs: &[D],
    ranks: &[BigUint],
    meter: &mut Meter,
) -> Result<Vec<Trace>, Stop> {
    let (steps, fits) = (plan.steps.len(), plan.estimate * plan.bytes_per_state() as f64 <= ALL_KEPT_BYTES);
    let fan = 1 + if fits { steps } else { steps.isqrt() };
    let mut draws = Draws::new(ranks, plan.counts().limbs, N, scope);
    let mut kept = vec![(0, Sweep::<N, Counts>::new(plan.counts(), scope, meter)?.layer)];
    // The first step that the draws are through.
    let mut done = steps;
    while let Some(&(first, ref layer)) = kept.last() {
        if first + 1 < done {
            let gap = (done - first).div_ceil(fan);
            let swept = layer.copy(meter).and_then(|layer| {
                let mut sweep = Sweep::new(plan.counts(), scope, meter)?;
                sweep.layer = layer;
                for saved in (first + gap..done).step_by(gap) {
                    for (step, need) in plan.steps[saved - gap..saved].iter().zip(&needs[saved - gap..]) {
                        sweep.advance(need, step, &mut |_, _| {}, meter)?;
                    }
                    kept.push((saved, sweep.layer.copy(meter)?));
                }
                Ok(())
            });
            match swept {
                // Every other one goes, but neither the first nor the last.
                Err(Stop::Memory) if kept.len() > 2 => {
                    let mut later = (0..kept.len()).rev();
                    kept.retain(|&(step, _)| later.next().is_some_and(|later| later % 2 == 0 || step == 0));
                }
                swept => swept?,
            }
            continue;
        }
        let need = &needs[first];
        for (step, free_end) in plan.steps[first].roles() {
            meter.spend(layer.len())?;
            meter.tick(draws.len())?;
            // The first steps only lay out the free ends.
            let junction = Some(&step).filter(|_| first >= plan.graph.chain.field.free_ends.count());
            for row in layer.rows() {
                if draws.are_all_moved() {
                    break;
                } else if let Some(state) =
                    free_end.map_or(Some(row.state), |slot| row.state.take_free_end(slot))
                {
                    step.apply(state, &mut Parent { row, junction, free_end, need, draws: &mut draws });
                }
            }
        }
        draws.next_layer();
        kept.pop();
        done = first;
    }
    Ok(draws.finish())
}

/// Shows the draws each way out of one row.
struct Parent<'a, const N: usize, D> {
    row: Row<'a, N>,
    junction: Option<&'a Step>,
    free_end: Option<u8>,
    need: &'a D,
    draws: &'a mut Draws,
}

impl<const N: usize, D: Need<N>> Parent<'_, N, D> {
    fn offer(&mut self, chain: usize, state: State<N>, cost: u32, exits: u8) {
        let cost = cost.wrapping_add_signed(self.need.rise(&self.row, state, exits));
        let Row { state: from, least, value, .. } = self.row;
        let way = Way { from: &from.0, least, counts: value, to: &state.0, cost };
        self.draws.offer(chain, &way, &|trace| {
            let Some(step) = self.junction else { return };
            let taken = (0..4).filter(|exit| exits >> exit & 1 == 1);
            trace.corridors.extend(taken.map(|exit| step.exits[exit].corridor));
            if self.free_end == Some(0) {
                trace.free_end = Some(step.junction);
            }
        });
    }
}

impl<const N: usize, D: Need<N>> Successors<N> for Parent<'_, N, D> {
    #[inline(always)]
    fn state(&mut self, state: State<N>, cost: u32, exits: u8) {
        let chain = self.draws.chain_of(&state.0);
        if self.draws.has_any(chain) {
            self.offer(chain, state, cost, exits);
        }
    }

    fn path(&mut self, cost: u32) {
        self.offer(self.draws.unplaced_chain(), State::EMPTY, cost, 0);
    }
}
