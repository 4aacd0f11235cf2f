//! Dynamic programming over a frontier that sweeps the junction graph.
//!
//! Partial paths that cross the frontier in the same way have the same futures, so they are merged
//! into one state. `state` is the transition, `sweep` the loop and `tally` the value carried. The
//! frontier narrows to one corridor between two blocks, so their lengths add and their counts
//! multiply without further ado.
//!
//! A count also drops states by their `reach`, or runs as a `dense` sweep: `counting` chooses.
//! Both sweeps also count with `free` ends. Past their reach, a thinned one gives an `estimate`.

mod counting;
mod dense;
mod draws;
mod estimate;
mod free;
mod layer;
mod order;
mod reach;
mod state;
mod sweep;
mod tally;
mod trace;
mod turns;

use std::iter::repeat;

pub use self::counting::{Attempt, costs_of_count};
pub use self::estimate::{Thinned, log_sum};
pub use self::free::FreeCount;
use self::layer::Row;
use self::reach::Reach;
use self::state::{BARRED, Exit, State, Step};
use self::sweep::{Need, NoNeed, Scope, Sweep};
use self::tally::{Counts, FewCosts, ManyCosts, Tally};
use self::trace::Wanted;
pub use self::turns::ENGINE;
pub use self::unrank::unrank;
use crate::budget::{Lease, Meter, Stop};
use crate::engine::limbs::{has_bit, number};
use crate::grid::bound::Costs;
use crate::grid::chain::Chain;
use crate::grid::field::{Route, way_count};
use crate::grid::free_ends::FreeEnds;
use crate::grid::junctions::JunctionGraph;
use crate::model::ByLength;

/// The words in a state of the widest frontier.
const WIDE: usize = 6;
/// The same for a count of short paths, which leave most slots empty.
const EXTRA_WIDE: usize = 14;
/// The estimate knows nothing of the cap, and is several times too high.
const NEARLY_WHOLE: f64 = 64.0;
/// A graph with more junctions is all but sure to be too wide, and dear to find that out about.
const MOST_JUNCTIONS: usize = 1 << 20;

/// Calls `function` with the narrowest state that holds the plan's frontier.
macro_rules! with_state {
    ($plan:expr, $($function:ident)::+($($argument:expr),*)) => {
        match $plan.slots {
            slots if slots <= State::<1>::SLOTS => $($function)::+::<1, _>($($argument),*),
            slots if slots <= State::<2>::SLOTS => $($function)::+::<2, _>($($argument),*),
            _ => $($function)::+::<WIDE, _>($($argument),*),
        }
    };
}

// It comes after the macro, which it uses.
mod unrank;

/// A sweep over the paths that cost at most a cap, ready to run.
struct Plan<'a> {
    graph: JunctionGraph<'a>,
    costs: Costs<'a>,
    cap: u32,
    steps: Vec<Step>,
    /// The most corridors that the frontier cuts.
    pub slots: usize,
    /// Roughly the states of a sweep with no cap and no beam.
    pub estimate: f64,
    _lease: Lease,
}

/// What a sweep with a beam found, and whether that is all there is.
struct Swept {
    pub found: Option<Route>,
    pub is_exact: bool,
}

impl<'a> Plan<'a> {
    /// Plans for the paths that cost no more than one of `length`. `None` if the frontier is too
    /// wide for a state.
    pub fn new(
        chain: &'a Chain,
        costs: Costs<'a>,
        length: usize,
        mirrored: bool,
        meter: &mut Meter,
    ) -> Result<Option<Plan<'a>>, Stop> {
        let order = |graph: &JunctionGraph, meter: &mut Meter| order::choose(graph, mirrored, meter);
        Plan::in_order(chain, costs, length, State::<WIDE>::SLOTS, order, meter)
    }

    /// As `new`, for `count` alone. A wave is the order for lengths near the shortest.
    pub fn for_count(
        chain: &'a Chain,
        costs: Costs<'a>,
        length: usize,
        is_wave: bool,
        meter: &mut Meter,
    ) -> Result<Option<Plan<'a>>, Stop> {
        let slots = if has_reach(chain, costs) { State::<EXTRA_WIDE>::SLOTS } else { State::<WIDE>::SLOTS };
        let order = |graph: &JunctionGraph, meter: &mut Meter| {
            if is_wave { order::wave(graph, meter) } else { order::choose(graph, false, meter) }
        };
        Plan::in_order(chain, costs, length, slots, order, meter)
    }

    fn in_order(
        chain: &'a Chain,
        costs: Costs<'a>,
        length: usize,
        most_slots: usize,
        order: impl FnOnce(&JunctionGraph, &mut Meter) -> Result<(Vec<u32>, f64), Stop>,
        meter: &mut Meter,
    ) -> Result<Option<Plan<'a>>, Stop> {
        meter.activity.engine = "frontier";
        if chain.field.links.iter().filter(|&&links| way_count(links) > 2).count() > MOST_JUNCTIONS {
            return Ok(None);
        }
        let cap = costs.of_length(length);
        let graph = JunctionGraph::new(chain, costs, cap, meter)?;
        let mut lease = meter.lease();
        lease.grow(graph.junctions.len() * (size_of::<Step>() + 32))?;
        let (order, estimate) = order(&graph, meter)?;
        let estimate = estimate * states_for_ends(chain.field.free_ends) as f64;
        let planned = assign_slots(&graph, &order, most_slots);
        Ok(planned.map(|(steps, slots)| Plan { graph, costs, cap, steps, slots, estimate, _lease: lease }))
    }

    /// The beam at which a sweep visits about `nodes` states. There is none if the whole sweep is
    /// so near that the turns on the way to it would cost as much.
    pub fn beam_for(&self, nodes: u64) -> usize {
        if self.estimate < NEARLY_WHOLE * nodes as f64 {
            return usize::MAX;
        }
        usize::try_from(nodes / self.steps.len() as u64).unwrap_or(usize::MAX).max(1)
    }

    fn scope(&self, beam: usize) -> Scope {
        Scope { cap: self.cap, step_log2: self.costs.step_log2(), beam }
    }

    /// How many costs a value has room for.
    fn cost_count(&self) -> usize {
        (self.cap >> self.costs.step_log2()) as usize + 1
    }

    pub fn find(&self, wanted: Wanted, beam: usize, meter: &mut Meter) -> Result<Swept, Stop> {
        meter.activity.engine = "frontier";
        let (steps, scope) = (&self.steps, self.scope(beam));
        let (taken, is_exact) = match self.cost_count().div_ceil(64) {
            1 => with_state!(self, trace::find(steps, FewCosts, scope, wanted, meter)),
            words => with_state!(self, trace::find(steps, ManyCosts(words), scope, wanted, meter)),
        }?;
        Ok(Swept { found: taken.map(|taken| self.graph.route(&taken)), is_exact })
    }

    /// The lengths of the paths within the cap, which must be the cost of a length of their parity.
    pub fn lengths(&self, meter: &mut Meter) -> Result<Vec<usize>, Stop> {
        let tally = ManyCosts(self.cost_count().div_ceil(64));
        let scope = self.scope(usize::MAX);
        let found = with_state!(self, total(&self.steps, tally, scope, repeat(NoNeed), usize::MAX, meter))?;
        let found = found.expect("no layer has that many states");
        let step_log2 = self.costs.step_log2();
        let costs = (0..=self.cap)
            .rev()
            .step_by(1 << step_log2)
            .filter(|cost| has_bit(&found, (cost >> step_log2) as usize));
        Ok(costs.map(|cost| self.costs.length_at(cost)).collect())
    }

    /// The value of a count. Lengths are counted from the shortest, as that is the first state's need.
    fn counts(&self) -> Counts {
        let (chain, costs) = (self.graph.chain, self.costs);
        let need = if has_reach(chain, costs) { chain.shortest.len() as u32 - 1 } else { 0 };
        let limbs = limbs_for_count(chain, costs, self.cap as usize);
        Counts { costs: ((self.cap - need) >> costs.step_log2()) as usize + 1, limbs }
    }

    /// The least that a state of a count takes, in the two layers and their index.
    pub fn bytes_per_state(&self) -> usize {
        2 * (3 + self.counts().words()) * size_of::<u64>()
    }

    /// The paths that cost at most the cap, which must be as for `lengths`. `None` as soon
    /// as a layer has more than `most_states`.
    pub fn count(&self, most_states: usize, meter: &mut Meter) -> Result<Option<ByLength>, Stop> {
        let (tally, mut scope) = (self.counts(), self.scope(usize::MAX));
        let counts = if has_reach(self.graph.chain, self.costs) {
            let mut reach = Reach::new(&self.graph, self.slots, meter)?;
            scope.cap -= self.graph.chain.shortest.len() as u32 - 1;
            let needs = self.steps.iter().map(|step| reach.pass(step));
            if self.slots > State::<WIDE>::SLOTS {
                total::<EXTRA_WIDE, _>(&self.steps, tally, scope, needs, most_states, meter)?
            } else {
                with_state!(self, total(&self.steps, tally, scope, needs, most_states, meter))?
            }
        } else {
            with_state!(self, total(&self.steps, tally, scope, repeat(NoNeed), most_states, meter))?
        };
        let steps_below_cap = |cost: u32| ((self.cap - cost) >> scope.step_log2) as usize;
        Ok(counts.map(|counts| {
            by_length(self.costs, self.cap, |cost| counts.rchunks(tally.limbs).nth(steps_below_cap(cost)))
        }))
    }
}

/// Whether a count knows the steps that each state still needs.
fn has_reach(chain: &Chain, costs: Costs) -> bool {
    matches!(costs, Costs::Length) && chain.field.free_ends.is_none()
}

/// The sum of the values of all whole paths, unless a layer has more than `most_states`. `needs` has
/// an item for each step.
fn total<const N: usize, T: Tally>(
    steps: &[Step],
    tally: T,
    scope: Scope,
    needs: impl Iterator<Item: Need<N>>,
    most_states: usize,
    meter: &mut Meter,
) -> Result<Option<Vec<u64>>, Stop> {
    let mut sweep = Sweep::<N, T>::new(tally, scope, meter)?;
    let mut found = vec![0; tally.words()];
    for (step, need) in steps.iter().zip(needs) {
        let mut on_path = |row: Row<N>, cost| tally.add(&mut found, row.value, scope.shift(row.least, cost));
        sweep.advance(&need, step, &mut on_path, meter)?;
        match sweep.layer.len() {
            0 => break,
            states if states > most_states => return Ok(None),
            _ => {}
        }
    }
    Ok(Some(found))
}

/// Gives each corridor a slot for as long as the frontier cuts it.
fn assign_slots(graph: &JunctionGraph, order: &[u32], most_slots: usize) -> Option<(Vec<Step>, usize)> {
    let mut slot_of: Vec<Option<u8>> = vec![None; graph.corridors.len()];
    let (field, free_ends) = (&graph.chain.field, graph.chain.field.free_ends.count());
    let (mut in_use, mut ever_used) = ((1u128 << free_ends) - 1, 0u128);
    // What is not in the graph is skipped by every path, so it is charged at the first step.
    let in_graph = graph
        .junctions
        .iter()
        .map(|junction| junction.skip_cost)
        .chain(graph.corridors.iter().map(|corridor| corridor.skip_cost));
    let mut rest_cost: u32 = in_graph.sum();
    let mut outside_cost = graph.total_skip_cost - rest_cost;
    let mut steps = Vec::with_capacity(free_ends + order.len());
    steps.extend((0..free_ends as u8).map(Step::of_free_end));
    for &number in order {
        let junction = &graph.junctions[number as usize];
        let mut step = Step {
            junction: number,
            is_endpoint: field.is_end(junction.cell as usize),
            free_ends: field.free_ends_on(junction.cell as usize),
            closes_loops: field.free_ends.is_loop,
            skip_cost: junction.skip_cost,
            ..Step::default()
        };
        for slot in junction.corridors().filter_map(|corridor| slot_of[corridor]) {
            step.entries[usize::from(step.entry_count)] = slot;
            step.entry_count += 1;
            in_use &= !(1 << slot);
        }
        for index in junction.corridors() {
            if slot_of[index].is_none() {
                let (slot, corridor) = (in_use.trailing_ones() as u8, &graph.corridors[index]);
                if usize::from(slot) == most_slots {
                    return None;
                }
                let extra_cost = corridor.take_cost.wrapping_sub(corridor.skip_cost);
                step.exits[usize::from(step.exit_count)] = Exit { corridor: index as u32, slot, extra_cost };
                step.exit_count += 1;
                step.closed_cost += corridor.skip_cost;
                (slot_of[index], in_use) = (Some(slot), in_use | 1 << slot);
            }
        }
        ever_used |= in_use;
        rest_cost -= step.skip_cost + step.closed_cost;
        if field.is_required(junction.cell as usize) {
            step.skip_cost = BARRED;
        }
        step.rest_cost = rest_cost;
        step.closed_cost += std::mem::take(&mut outside_cost);
        steps.push(step);
    }
    let last_required = steps.iter().rposition(|step| step.skip_cost == BARRED).unwrap_or(0);
    steps[..last_required].iter_mut().for_each(|step| step.rest_cost = BARRED);
    Some((steps, ever_used.count_ones() as usize))
}

/// Two paths with the same ends differ by a sum of independent cycles, so there are at most 2 to the
/// number of those. And a path of a short `length` has three ways on at each step but the first.
fn limbs_for_count(chain: &Chain, costs: Costs, length: usize) -> usize {
    let edges = chain.field.links.iter().map(|links| links.count_ones() as usize).sum::<usize>() / 2;
    let cycles = edges + chain.pieces - chain.cells();
    let bits = if matches!(costs, Costs::Length) { cycles.min(length * 8 / 5 + 1) } else { cycles };
    (bits + bits_for_ends(chain)) / 64 + 1
}

/// About how many times more states a sweep has than with fixed ends.
fn states_for_ends(ends: FreeEnds) -> usize {
    4usize.pow(ends.count() as u32)
}

/// The bits that say where the free ends lie, or where a loop begins.
fn bits_for_ends(chain: &Chain) -> usize {
    let ends = chain.field.free_ends;
    (ends.count() + usize::from(ends.is_loop)) * (chain.cells().ilog2() as usize + 1)
}

/// The counts that are not 0, from the limbs at each cost down from `cap`.
fn by_length<'a>(costs: Costs, cap: u32, limbs_at: impl Fn(u32) -> Option<&'a [u64]>) -> ByLength {
    let count =
        |cost| Some((costs.length_at(cost), number(limbs_at(cost)?))).filter(|(_, count)| count.bits() > 0);
    (0..=cap).rev().step_by(1 << costs.step_log2()).filter_map(count).collect()
}

#[cfg(test)]
mod tests;
