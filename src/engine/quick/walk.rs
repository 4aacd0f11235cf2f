//! A stride pattern and no length: the shortest walks that never turn straight back.
//!
//! No path turns straight back, so no such walk means no path. And a walk that cannot turn back
//! must go round a loop to reuse a cell, so a shortest one is most often a path already.

use super::Settled;
use crate::grid::{CellSet, Shape, Word};
use crate::model::{Board, Direction, Reason};

/// Moves in the longest walk looked for.
const MAX_MOVES: usize = 64;
/// Moves tried in all, before the search takes over.
const TRIES: u32 = 48;
/// Lengths of walk that are tried, from the shortest.
const DESCENTS: u32 = 3;

/// The tables of the flood, kept from case to case.
pub struct Walker {
    /// For each number of moves less one, and each first direction, where such walks begin.
    layers: [[Word; 4]; MAX_MOVES],
    /// The layers so far of each phase, merged.
    seen: Vec<[Word; 4]>,
    trail: [Stop; MAX_MOVES],
}

impl Default for Walker {
    fn default() -> Walker {
        Walker {
            layers: [[Word::EMPTY; 4]; MAX_MOVES],
            seen: Vec::new(),
            trail: [Stop::default(); MAX_MOVES],
        }
    }
}

impl Walker {
    /// Settles the case if that is cheap. The start must count as used.
    pub fn settle(&mut self, board: &Board, strides: &[u32]) -> Option<Settled> {
        match strides {
            // The same code, with its loops over the strides unrolled.
            [1, 2] => self.settle_under(board, &[1, 2]),
            _ => self.settle_under(board, strides),
        }
    }

    #[inline(always)]
    fn settle_under(&mut self, board: &Board, strides: &[u32]) -> Option<Settled> {
        let (shape, [open, start, target]) = Shape::with_masks(board);
        let through = open - start - target;
        self.seen.clear();
        self.seen.resize(strides.len(), [Word::EMPTY; 4]);
        let (mut arrivals, mut phase, mut tries) = ([target; 4], 0, TRIES);
        let mut descents = 0;
        for moves in 0..MAX_MOVES {
            phase = if phase == 0 { strides.len() } else { phase } - 1;
            // A move up is undone by sliding down, and so on.
            let [down, up, right, left] =
                shape.slides([arrivals[1], arrivals[0], arrivals[3], arrivals[2]], strides[phase], through);
            let layer = [up, down, left, right];
            self.layers[moves] = layer;
            if phase == 0 && (up | down | left | right).meets(start) {
                descents += 1;
                if let Some(path) = descend(
                    &shape,
                    strides,
                    &self.layers[..=moves],
                    board.start_index(),
                    &mut self.trail,
                    &mut tries,
                ) {
                    return Some(path);
                }
                if tries == 0 || descents == DESCENTS {
                    return None;
                }
            }
            let [up, down, left, right] = layer.map(|cells| cells & through);
            let seen = &mut self.seen[phase];
            // Once a layer brings nothing new, no later one will.
            if descents == 0
                && ((up - seen[0]) | (down - seen[1]) | (left - seen[2]) | (right - seen[3])).is_empty()
            {
                return Some(Settled::refuted(Reason::Reach));
            }
            *seen = [seen[0] | up, seen[1] | down, seen[2] | left, seen[3] | right];
            let (vertical, level) = (up | down, left | right);
            arrivals = [up | level, down | level, left | vertical, right | vertical];
        }
        None
    }
}

/// A cell where the descent has stopped, and how it got there.
#[derive(Clone, Copy, Default)]
struct Stop {
    steps: u128,
    used: Word,
    cell: u8,
    length: u8,
    phase: u8,
    untried: u8,
}

/// Follows the layers down from `start` to the target, round the cells that it has used.
#[inline(always)]
fn descend(
    shape: &Shape<Word>,
    strides: &[u32],
    layers: &[[Word; 4]],
    start: usize,
    trail: &mut [Stop; MAX_MOVES],
    tries: &mut u32,
) -> Option<Settled> {
    let ways = |layer: &[Word; 4], cell: usize| {
        (0..4).fold(0, |ways, way| ways | u8::from(layer[way].contains(cell)) << way)
    };
    let mut left = layers.len() - 1;
    let mut here = Stop {
        used: Word::only(start),
        cell: start as u8,
        untried: ways(&layers[left], start),
        ..Stop::default()
    };
    while *tries > 0 {
        if here.untried == 0 {
            left = Some(left + 1).filter(|&left| left < layers.len())?;
            here = trail[left];
            continue;
        }
        *tries -= 1;
        let direction = Direction::from_bits(here.untried.trailing_zeros() as usize);
        here.untried &= here.untried - 1;
        let (mut next, mut cell, mut stepped) = (here, usize::from(here.cell), Word::EMPTY);
        for _ in 0..strides[usize::from(here.phase)] {
            cell = shape.beside(cell, direction);
            stepped.insert(cell);
            next.steps = next.steps >> 2 | (direction as u128) << 126;
            next.length += 1;
        }
        if stepped.meets(here.used) {
            continue;
        }
        if left == 0 {
            return Some(Settled::path(next.steps, next.length));
        }
        trail[left] = here;
        left -= 1;
        let phase = if usize::from(here.phase) + 1 == strides.len() { 0 } else { here.phase + 1 };
        here = Stop {
            used: here.used | stepped,
            cell: cell as u8,
            phase,
            untried: ways(&layers[left], cell),
            ..next
        };
    }
    None
}
