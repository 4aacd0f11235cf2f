//! Guesses in how many ways a state can be completed. A poor guess costs variance, never bias.
//!
//! Belief propagation gives the odds that each corridor is taken, if only the degrees of the junctions
//! mattered. It knows of walls, borders, ends and waypoints, but would allow cycles. So a piece counts for
//! less the nearer its two ends are, as they are then likely to meet.

use super::WIDE;
use crate::budget::{Lease, Meter, Stop};
use crate::engine::frontier::state::{BARRED, State, Step};
use crate::grid::junctions::JunctionGraph;
use crate::model::Cell;

const SLOTS: usize = State::<WIDE>::SLOTS;
/// Rounds of messages, forward and backward in turn.
const ROUNDS: usize = 24;
/// Odds stay between this and its inverse, so that no state is ruled out and no product overflows.
const TINY: f64 = 1e-60;
/// About the chance that the ends of a piece would meet, if they are a step apart.
const MEETING: f64 = 0.35;
/// Ends further apart than this count as this far.
const FAR: usize = 15;

/// One end of a corridor: a step, and the corridor's place among its entries and then its exits.
type Port = (usize, usize);

#[derive(Clone, Default)]
struct Junction {
    place: (u16, u16),
    /// For each port, the other end of its corridor, and what taking that costs more than skipping it.
    links: [(Port, f64); 4],
    /// For each port, the odds that its corridor is taken, as the other end sees them.
    odds: [f64; 4],
    /// For each free end, the logarithm of the summed odds that it lies on a later junction.
    later_ends: [f64; 2],
}

pub struct Outlook {
    /// One for each step.
    junctions: Vec<Junction>,
    /// A path that costs one more counts for e to this power less.
    tilt: f64,
    /// For each free end, the weight of a junction as its place.
    end_weights: [f64; 2],
    free_ends: usize,
    _lease: Lease,
}

impl Outlook {
    pub fn new(graph: &JunctionGraph, steps: &[Step], meter: &Meter) -> Result<Outlook, Stop> {
        let (field, mut lease) = (&graph.chain.field, meter.lease());
        let mut junctions = lease.table(steps.len(), Junction::default())?;
        let (mut sources, free_ends) = ([((0, 0), 0.0); SLOTS], field.free_ends.count());
        for (number, step) in steps.iter().enumerate().skip(free_ends) {
            let Cell { row, col } = field.place(graph.junctions[step.junction as usize].cell as usize);
            junctions[number].place = (row as u16, col as u16);
            let entries = usize::from(step.entry_count);
            for (port, &slot) in step.entries[..entries].iter().enumerate() {
                let (source, cost) = sources[usize::from(slot)];
                junctions[number].links[port] = (source, cost);
                junctions[source.0].links[source.1] = ((number, port), cost);
            }
            for (port, exit) in (entries..).zip(&step.exits[..usize::from(step.exit_count)]) {
                sources[usize::from(exit.slot)] = ((number, port), f64::from(exit.extra_cost as i32));
            }
        }
        Ok(Outlook { junctions, tilt: 0.0, end_weights: [0.0; 2], free_ends, _lease: lease })
    }

    /// Passes messages until the odds suit `tilt`.
    pub fn settle(&mut self, steps: &[Step], tilt: f64, meter: &mut Meter) -> Result<(), Stop> {
        (self.tilt, self.end_weights) = (tilt, [1.0 / steps.len() as f64; 2]);
        self.junctions.iter_mut().for_each(|junction| junction.odds = [1.0; 4]);
        let first = self.free_ends;
        for round in 0..ROUNDS {
            meter.spend(steps.len())?;
            let mut end_odds = [TINY; 2];
            for number in first..steps.len() {
                // The last round goes backward, and so sums the odds of the later junctions.
                let number = if round % 2 == 0 { number } else { first + steps.len() - 1 - number };
                let step = &steps[number];
                for port in 0..usize::from(step.entry_count + step.exit_count) {
                    let [without, with, _] = self.ways(number, step, |other| other != port);
                    let ((other, other_port), cost) = self.junctions[number].links[port];
                    let odds = (with / without * (-tilt * cost).exp()).clamp(TINY, 1.0 / TINY);
                    // Half a step keeps the odds from swinging to and fro.
                    let old = &mut self.junctions[other].odds[other_port];
                    *old = (*old * odds).sqrt();
                }
                self.junctions[number].later_ends = end_odds.map(f64::ln);
                let [plain, as_end, _] = self.ways(number, step, |_| true);
                (0..2)
                    .filter(|end| step.free_ends >> end & 1 == 1)
                    .for_each(|end| end_odds[end] += as_end / plain);
            }
            (0..first).for_each(|number| self.junctions[number].later_ends = end_odds.map(f64::ln));
            self.end_weights = end_odds.map(|odds| (1.0 / odds).min(1.0));
        }
        Ok(())
    }

    /// The weight of the ways to pass a junction by its `is_open` ports, if 0, 1 or 2 strands arrive by others.
    fn ways(&self, number: usize, step: &Step, is_open: impl Fn(usize) -> bool) -> [f64; 3] {
        let (mut one, mut two) = (0.0, 0.0);
        let ports = (0..usize::from(step.entry_count + step.exit_count)).filter(|&port| is_open(port));
        for odds in ports.map(|port| self.junctions[number].odds[port]) {
            (one, two) = (one + odds, two + one * odds);
        }
        let end: f64 =
            (0..2).filter(|end| step.free_ends >> end & 1 == 1).map(|end| self.end_weights[end]).sum();
        let skip =
            if step.skip_cost == BARRED { 0.0 } else { (-self.tilt * f64::from(step.skip_cost)).exp() };
        let ways = if step.is_endpoint { [one, 1.0, 0.0] } else { [skip + two + end * one, one + end, 1.0] };
        ways.map(|ways: f64| ways.max(TINY))
    }

    /// The view before the first step.
    pub fn view<'a>(&'a self, steps: &'a [Step]) -> View<'a> {
        let mut apart: [f64; FAR + 1] = std::array::from_fn(|steps| (1.0 - MEETING / steps as f64).ln());
        apart[0] = TINY.ln();
        let slots = std::array::from_fn(|slot| Slot { meeting: slot as u8, place: (0, 0) });
        View { outlook: self, steps, passed: 0, slots, gains: [[0.0; 4]; SLOTS], apart }
    }
}

#[derive(Clone, Copy)]
struct Slot {
    /// The first of the slots that lead to the same junction, and where that lies.
    meeting: u8,
    place: (u16, u16),
}

/// The outlook from one frontier.
pub struct View<'a> {
    outlook: &'a Outlook,
    steps: &'a [Step],
    passed: usize,
    slots: [Slot; SLOTS],
    /// For each meeting, the logarithm of the factor for each further strand that arrives there.
    gains: [[f64; 4]; SLOTS],
    /// The same for a piece whose ends are so many steps apart.
    apart: [f64; FAR + 1],
}

impl View<'_> {
    /// Moves past the next step.
    pub fn pass(&mut self) {
        let (Outlook { junctions, free_ends, .. }, number) = (self.outlook, self.passed);
        let step = &self.steps[number];
        self.passed += 1;
        (0..*free_ends).for_each(|end| self.gains[end][0] = junctions[number].later_ends[end]);
        let exits = &step.exits[..if number < *free_ends { 0 } else { step.exit_count.into() }];
        for (exit, &((next, _), _)) in exits.iter().zip(&junctions[number].links[step.entry_count.into()..]) {
            let (Junction { place, links, .. }, next_step) = (&junctions[next], &self.steps[next]);
            let is_ahead = |port: usize| links[port].0.0 > number;
            let first = (0..next_step.entry_count.into()).find(|&port| !is_ahead(port));
            let meeting = first.map_or(exit.slot, |port| next_step.entries[port]);
            for port in (0..next_step.entry_count.into()).filter(|&port| !is_ahead(port)) {
                self.slots[usize::from(next_step.entries[port])] = Slot { meeting, place: *place };
            }
            let [none, one, two] = self.outlook.ways(next, next_step, is_ahead).map(f64::ln);
            self.gains[usize::from(meeting)] = [one - none, two - one, TINY.ln() - two, 0.0];
        }
    }

    /// The logarithm of the guess, up to a constant for the whole frontier.
    #[inline(always)]
    pub fn log_future<const N: usize>(&self, state: State<N>, cost: u32) -> f64 {
        let (mut arrived, mut of_junctions, mut of_pieces) = ([0u8; SLOTS], 0.0, 0.0);
        state.for_each_strand(|slot, other| {
            let Slot { meeting, place } = self.slots[slot];
            let arrived = &mut arrived[usize::from(meeting)];
            of_junctions += self.gains[usize::from(meeting)][usize::from(*arrived % 4)];
            *arrived += 1;
            let other = other.filter(|&other| other < slot).map(|other| self.slots[other].place);
            let steps = other
                .map(|other| usize::from(place.0.abs_diff(other.0)) + usize::from(place.1.abs_diff(other.1)));
            of_pieces += steps.map_or(0.0, |steps| self.apart[steps.min(FAR)]);
        });
        // The last piece of a loop is meant to close.
        let may_close = self.steps[self.passed - 1].closes_loops && state.strands() == 2;
        of_junctions + if may_close { 0.0 } else { of_pieces } - self.outlook.tilt * f64::from(cost)
    }
}
