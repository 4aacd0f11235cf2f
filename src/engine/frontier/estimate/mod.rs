//! Estimates a count by a sweep that is thinned at random.
//!
//! Each state survives with some chance, and its weight is divided by that chance. So a run is unbiased
//! whatever the chances are, and only its variance depends on how well the `outlook` sets them.

mod outlook;

use fastrand::Rng;

use self::outlook::Outlook;
use super::layer::{Layer, Row};
use super::state::{BARRED, State, Step};
use super::sweep::{NoNeed, Scope, Sweep};
use super::tally::Weight;
use super::{Plan, order};
use crate::budget::{Lease, Meter, Stop};
use crate::grid::bound::Costs;
use crate::grid::chain::Chain;
use crate::grid::junctions::JunctionGraph;

/// The words of a state: for boards to 27 wide, and to 60 and a little more.
const NARROW: usize = 3;
const WIDE: usize = 8;
/// The tilt is sought between this and its negative, by halving so many times, with runs of this beam.
const STEEPEST_TILT: f64 = 4.0;
const PILOTS: u32 = 11;
const PILOT_BEAM: usize = 96;

/// A count of the paths that cost exactly a cap, ready to be estimated.
pub struct Thinned {
    steps: Vec<Step>,
    /// The most corridors that the frontier cuts.
    pub slots: usize,
    /// Each path that it finds stands for this many.
    pub copies: u8,
    cap: u32,
    outlook: Outlook,
    _lease: Lease,
}

impl Thinned {
    /// What a run takes at most for each state of its beam.
    pub const BYTES_PER_STATE: usize = 24 * (WIDE + 3) * size_of::<u64>();

    /// For the paths that cost as much as one of `length`. `None` if the frontier is too wide.
    pub fn new(
        chain: &Chain,
        costs: Costs,
        length: usize,
        meter: &mut Meter,
    ) -> Result<Option<Thinned>, Stop> {
        let order = |graph: &JunctionGraph, meter: &mut Meter| order::choose(graph, false, meter);
        let Some(plan) = Plan::in_order(chain, costs, length, State::<WIDE>::SLOTS, order, meter)? else {
            return Ok(None);
        };
        let outlook = Outlook::new(&plan.graph, &plan.steps, meter)?;
        let Plan { steps, slots, cap, _lease, .. } = plan;
        let mut thinned = Thinned { steps, slots, copies: 1, cap, outlook, _lease };
        let tilt = if matches!(costs, Costs::Free) { 0.0 } else { thinned.tilt_toward_cap(meter)? };
        thinned.outlook.settle(&thinned.steps, tilt, meter)?;
        Ok(Some(thinned))
    }

    /// The tilt under which the typical path costs the cap. Under another, few states would end there.
    fn tilt_toward_cap(&mut self, meter: &mut Meter) -> Result<f64, Stop> {
        let (mut tilt, mut rng) = (0.0, Rng::with_seed(0));
        for pilot in 1..=PILOTS {
            self.outlook.settle(&self.steps, tilt, meter)?;
            let [mut dearer, mut others] = [f64::NEG_INFINITY; 2];
            let mut sort = |cost: u32, log_weight: f64| {
                let side = if cost > self.cap { &mut dearer } else { &mut others };
                // Those at the cap count as a little cheaper, so that a cap of 0 has a tilt too.
                let gap = f64::from(cost.abs_diff(self.cap)).max(0.25);
                *side = log_sum(*side, log_weight - tilt * f64::from(cost) + gap.ln());
            };
            self.sweep(BARRED / 2, PILOT_BEAM, &mut rng, &mut sort, meter)?;
            let is_too_low = if dearer == others { tilt < 0.0 } else { dearer > others };
            tilt += STEEPEST_TILT / f64::from(1 << pilot) * if is_too_low { 1.0 } else { -1.0 };
        }
        Ok(tilt)
    }

    /// The natural logarithm of one estimate.
    pub fn run(&self, beam: usize, rng: &mut Rng, meter: &mut Meter) -> Result<f64, Stop> {
        let mut found = f64::NEG_INFINITY;
        let mut add = |cost, log_weight| {
            if cost == self.cap {
                found = log_sum(found, log_weight);
            }
        };
        self.sweep(self.cap, beam, rng, &mut add, meter).map(|()| found + f64::from(self.copies).ln())
    }

    /// `on_path` gets a cost, and the logarithm of the weight of some whole paths that have it.
    fn sweep(
        &self,
        cap: u32,
        beam: usize,
        rng: &mut Rng,
        on_path: &mut dyn FnMut(u32, f64),
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.activity.engine = "estimate";
        let sweep = if self.slots <= State::<NARROW>::SLOTS {
            Self::sweep_in::<NARROW>
        } else {
            Self::sweep_in::<WIDE>
        };
        sweep(self, cap, beam, rng, on_path, meter)
    }

    fn sweep_in<const N: usize>(
        &self,
        cap: u32,
        beam: usize,
        rng: &mut Rng,
        on_path: &mut dyn FnMut(u32, f64),
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut sweep = Sweep::<N, _>::new(Weight, Scope { cap, step_log2: 0, beam: usize::MAX }, meter)?;
        let (mut view, mut promises, mut lease) = (self.outlook.view(&self.steps), Vec::new(), meter.lease());
        // The weights would soon outgrow a float, so their common factor is kept apart.
        let mut log_scale = 0.0;
        for step in &self.steps {
            let mut on_row =
                |row: Row<N>, cost| on_path(row.least + cost, Weight::of(row.value).ln() + log_scale);
            sweep.advance(&NoNeed, step, &mut on_row, meter)?;
            view.pass();
            let layer = &mut sweep.layer;
            let heaviest = layer.rows().map(|row| Weight::of(row.value)).fold(0.0, f64::max);
            if heaviest == 0.0 {
                break;
            }
            promises.clear();
            if layer.len() > beam {
                lease.reserve(&mut promises, layer.len())?;
                promises.extend(layer.rows().map(|row| view.log_future(row.state, row.least)));
                let best = promises.iter().copied().fold(f64::MIN, f64::max);
                for (promise, row) in promises.iter_mut().zip(layer.rows()) {
                    *promise = Weight::of(row.value) / heaviest * (*promise - best).exp();
                }
            }
            thin(layer, &promises, beam, heaviest, rng);
            log_scale += heaviest.ln();
        }
        Ok(())
    }
}

/// Keeps about `beam` rows, each with a chance in proportion to its promise if it has one, and divides the
/// weights by `scale`.
fn thin<const N: usize>(
    layer: &mut Layer<N, Weight>,
    promises: &[f64],
    beam: usize,
    scale: f64,
    rng: &mut Rng,
) {
    // The rows above the bar are sure to stay, and the others share the places that are left.
    let mut bar = f64::INFINITY;
    for _ in 0..3 {
        let add = |(sure, rest): (usize, f64), &promise: &f64| {
            (sure + usize::from(promise >= bar), rest + if promise < bar { promise } else { 0.0 })
        };
        let (sure, rest) = promises.iter().fold((0, 0.0), add);
        bar = (rest / beam.saturating_sub(sure).max(1) as f64).max(f64::MIN_POSITIVE);
    }
    // One draw serves all rows, so that the number kept hardly varies.
    let (mut credit, mut promises) = (rng.f64(), promises.iter());
    layer.retain(|row| {
        let chance = promises.next().map_or(1.0, |promise| (promise / bar).min(1.0));
        credit += chance;
        let is_kept = credit >= 1.0;
        credit -= f64::from(u8::from(is_kept));
        is_kept.then(|| (Weight::of(row.value) / (scale * chance)).to_bits())
    });
}

/// The logarithm of the sum of two numbers, from theirs.
pub fn log_sum(a: f64, b: f64) -> f64 {
    if a.min(b) == f64::NEG_INFINITY { a.max(b) } else { a.max(b) + (-(a - b).abs()).exp().ln_1p() }
}
