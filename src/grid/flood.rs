//! Floods that move a whole bitboard at each step.

use super::{Bits, Shape};

/// `seed` and the cells of `through` that are joined to it.
#[inline(always)]
pub fn fill<const N: usize>(shape: &Shape<Bits<N>>, seed: Bits<N>, through: Bits<N>) -> Bits<N> {
    let mut filled = seed;
    loop {
        // Two steps for each test halve the branches that are hard to predict.
        let once = filled | shape.around(filled) & through;
        let twice = once | shape.around(once) & through;
        if twice == once {
            return once;
        }
        filled = twice;
    }
}

/// `cells` without its dead ends: those with fewer than two neighbors left, `ends` apart.
#[inline(always)]
pub fn peel<const N: usize>(shape: &Shape<Bits<N>>, mut cells: Bits<N>, ends: Bits<N>) -> Bits<N> {
    loop {
        let [up, down, left, right] = shape.shifts([cells; 4]);
        let has_two = up & down | left & right | (up | down) & (left | right);
        let kept = cells & (has_two | ends);
        if kept == cells {
            return cells;
        }
        cells = kept;
    }
}

/// The phase of the move before one of `phase`.
#[inline(always)]
pub fn phase_before(phase: usize, strides: &[u32]) -> usize {
    (if phase == 0 { strides.len() } else { phase }) - 1
}

/// Floods backward from `target` under a stride pattern, passing over and stopping on `through`.
///
/// `walks[phase]` becomes the cells of `through` and `origin` from which a walk that begins with
/// that phase ends on the target. `on_layer` sees each new layer, with its phase and distance.
#[inline(always)]
pub fn backward<const N: usize>(
    shape: &Shape<Bits<N>>,
    strides: &[u32],
    [through, origin, target]: [Bits<N>; 3],
    walks: &mut [Bits<N>],
    mut on_layer: impl FnMut(Bits<N>, usize, u32),
) {
    walks.fill(Bits::EMPTY);
    let (mut layer, mut phase, mut distance) = (target, 0, 0);
    while !layer.is_empty() {
        phase = phase_before(phase, strides);
        distance += strides[phase];
        let [up, down, left, right] = shape.slides([layer; 4], strides[phase], through);
        layer = ((up | down | left | right) & (through | origin)) - walks[phase];
        walks[phase] |= layer;
        on_layer(layer, phase, distance);
        layer = layer & through;
    }
}
