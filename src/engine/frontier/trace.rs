//! Finds a path by a sweep, and recovers it by walking the layers backward.

use super::layer::{Layer, Row};
use super::state::{State, Step, Successors};
use super::sweep::{NoNeed, Scope, Sweep};
use super::tally::Tally;
use crate::budget::{Meter, Stop};
use crate::engine::limbs::has_bit;

/// The most that the saved layers may take, whatever the memory limit.
const HISTORY_BYTES: usize = 256 << 20;

/// Which path to look for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// One that costs exactly the cap.
    AtCap,
    Cheapest,
}

/// A partial path: its state before a step, and its cost so far.
#[derive(Clone, Copy)]
struct Partial<const N: usize> {
    step: usize,
    state: State<N>,
    cost: u32,
}

/// Every `gap`th layer. When they take too much room, half are dropped and later swept again.
struct History<const N: usize, T> {
    layers: Vec<Layer<N, T>>,
    gap: usize,
    bytes: usize,
}

impl<const N: usize, T: Tally> History<N, T> {
    fn save(&mut self, step: usize, layer: &Layer<N, T>, meter: &Meter) -> Result<(), Stop> {
        if step.is_multiple_of(self.gap) {
            self.layers.push(layer.copy(meter)?);
            self.bytes += layer.bytes();
        }
        // Once a gap holds as many layers as the history, a wider one saves nothing.
        if self.bytes > HISTORY_BYTES.min(meter.limits.memory / 8) && self.gap < self.layers.len() {
            self.layers = std::mem::take(&mut self.layers).into_iter().step_by(2).collect();
            self.bytes = self.layers.iter().map(Layer::bytes).sum();
            self.gap *= 2;
        }
        Ok(())
    }
}

/// The corridors of a wanted path if one is found, and whether the sweep was exact.
pub fn find<const N: usize, T: Tally>(
    steps: &[Step],
    tally: T,
    scope: Scope,
    wanted: Wanted,
    meter: &mut Meter,
) -> Result<(Option<Vec<u32>>, bool), Stop> {
    let mut sweep = Sweep::<N, T>::new(tally, scope, meter)?;
    let mut history = History { layers: Vec::with_capacity(steps.len().min(1024)), gap: 1, bytes: 0 };
    let mut best: Option<(u32, Partial<N>)> = None;
    for (number, step) in steps.iter().enumerate() {
        if sweep.layer.len() == 0 || (wanted == Wanted::AtCap && best.is_some()) {
            break;
        }
        history.save(number, &sweep.layer, meter)?;
        let mut on_path = |row: Row<N>, added: u32| {
            let cost = if wanted == Wanted::AtCap { scope.cap - added } else { row.least };
            if holds(row, cost, scope) && best.is_none_or(|(total, _)| cost + added < total) {
                best = Some((cost + added, Partial { step: number, state: row.state, cost }));
            }
        };
        sweep.advance(&NoNeed, step, &mut on_path, meter)?;
    }
    let is_exact = sweep.is_exact;
    let Some((_, mut partial)) = best else { return Ok((None, is_exact)) };

    let mut taken = Vec::new();
    while partial.step > 0 {
        let saved = (partial.step - 1) / history.gap;
        history.layers.truncate(saved + 1);
        let mut stretch: Vec<Layer<N, T>> = history.layers.pop().into_iter().collect();
        for step in &steps[saved * history.gap..partial.step - 1] {
            sweep.layer = stretch[stretch.len() - 1].copy(meter)?;
            sweep.advance(&NoNeed, step, &mut |_, _| {}, meter)?;
            stretch.push(sweep.layer.copy(meter)?);
        }
        for layer in stretch.iter().rev() {
            meter.tick(layer.len())?;
            partial = step_back(&steps[partial.step - 1], layer, partial, scope, &mut taken);
        }
    }
    Ok((Some(taken), is_exact))
}

fn holds<const N: usize>(row: Row<N>, cost: u32, scope: Scope) -> bool {
    (cost ^ row.least).trailing_zeros() >= scope.step_log2
        && has_bit(row.value, (cost >> scope.step_log2) as usize)
}

/// The partial path in `layer` that `step` turns into `after`. Adds the corridors that it takes.
fn step_back<const N: usize, T: Tally>(
    step: &Step,
    layer: &Layer<N, T>,
    after: Partial<N>,
    scope: Scope,
    taken: &mut Vec<u32>,
) -> Partial<N> {
    let found = layer.rows().find_map(|row| {
        let mut parent = Parent { row, after, scope, found: None };
        step.apply(row.state, &mut parent);
        parent.found.map(|(cost, exits)| (Partial { step: after.step - 1, state: row.state, cost }, exits))
    });
    let (before, exits) = found.expect("every cost in a layer came from the layer before");
    taken.extend((0..4).filter(|exit| exits >> exit & 1 == 1).map(|exit| step.exits[exit].corridor));
    before
}

struct Parent<'a, const N: usize> {
    row: Row<'a, N>,
    after: Partial<N>,
    scope: Scope,
    found: Option<(u32, u8)>,
}

impl<const N: usize> Successors<N> for Parent<'_, N> {
    #[inline(always)]
    fn state(&mut self, state: State<N>, cost: u32, exits: u8) {
        if state == self.after.state
            && cost <= self.after.cost
            && holds(self.row, self.after.cost - cost, self.scope)
        {
            self.found = Some((self.after.cost - cost, exits));
        }
    }

    fn path(&mut self, _cost: u32) {}
}
