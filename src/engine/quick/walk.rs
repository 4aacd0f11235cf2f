//! A stride pattern and no length: the shortest walks that never turn straight back.
//!
//! No path turns straight back, so no such walk means no path. And a walk that cannot turn back
//! must go round a loop to reuse a cell, so a shortest one is most often a path already.

use super::Settled;
use crate::grid::flood::phase_before;
use crate::grid::{CellSet, Shape, Word};
use crate::model::{Board, Direction, Reason};

/// Moves in the longest walk looked for.
const MAX_MOVES: usize = 64;
/// Floods before the search takes over.
const FLOODS: u8 = 64;
/// Moves that a descent may try: after the first flood, and after each later one.
const FIRST_TRIES: u32 = 32;
const LATER_TRIES: u32 = 16;

/// The tables of the flood, kept from case to case.
pub struct Walker {
    /// For each number of moves less one, and each first direction, where such walks begin.
    layers: [[Word; 4]; MAX_MOVES],
    /// The layers so far of each phase, merged.
    seen: Vec<[Word; 4]>,
    trail: [Stop; MAX_MOVES],
    /// The endings still to be tried. Every path has one of them.
    endings: Vec<Ending>,
}

impl Default for Walker {
    fn default() -> Walker {
        Walker {
            layers: [[Word::EMPTY; 4]; MAX_MOVES],
            seen: Vec::new(),
            endings: Vec::new(),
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

    /// When the walks all reuse a cell, it is most often one near the target. So this then splits
    /// the case by its last move, which uses those cells up, and floods again for each.
    #[inline(always)]
    fn settle_under(&mut self, board: &Board, strides: &[u32]) -> Option<Settled> {
        let (shape, [open, start, target]) = Shape::with_masks(board);
        self.endings.clear();
        let mut ending =
            Ending { first_cell: target, through: open - start - target, phase: 0, steps: 0, length: 0 };
        for floods in 0..FLOODS {
            let tries = if floods == 0 { FIRST_TRIES } else { LATER_TRIES };
            match self.flood(&shape, strides, start, ending, tries) {
                Walks::Path(path) => return Some(Settled { splits: floods, ..path }),
                Walks::None => {}
                Walks::Unsure => self.split(&shape, strides, start, ending)?,
            }
            let reason = if floods == 0 { Reason::Reach } else { Reason::Exhausted };
            let Some(next) = self.endings.pop() else {
                return Some(Settled { splits: floods, ..Settled::refuted(reason) });
            };
            ending = next;
        }
        None
    }

    /// Queues each ending that is one move longer. `None` if one is a whole path, which a descent
    /// would have found if it had not run out of tries.
    #[inline(always)]
    fn split(&mut self, shape: &Shape<Word>, strides: &[u32], start: Word, ending: Ending) -> Option<()> {
        let phase = phase_before(ending.phase, strides);
        for direction in Direction::ALL {
            let mut longer = Ending { phase, ..ending };
            for _ in 0..strides[phase] {
                let from = shape.shift(longer.first_cell, direction.opposite());
                if from == start && phase == 0 {
                    return None;
                }
                longer.first_cell = from & longer.through;
                longer.through = longer.through - from;
                (longer.steps, longer.length) =
                    (longer.steps << 2 | direction as u128, longer.length.saturating_add(1));
            }
            self.endings.extend((!longer.first_cell.is_empty()).then_some(longer));
        }
        Some(())
    }

    /// Floods back from `ending` to the start, and tries to follow the shortest walks.
    #[inline(always)]
    fn flood(
        &mut self,
        shape: &Shape<Word>,
        strides: &[u32],
        start: Word,
        ending: Ending,
        mut tries: u32,
    ) -> Walks {
        let Ending { through, mut phase, .. } = ending;
        self.seen.clear();
        self.seen.resize(strides.len(), [Word::EMPTY; 4]);
        let mut arrivals = [ending.first_cell; 4];
        for moves in 0..MAX_MOVES {
            phase = phase_before(phase, strides);
            // A move up is undone by sliding down, and so on.
            let [down, up, right, left] =
                shape.slides([arrivals[1], arrivals[0], arrivals[3], arrivals[2]], strides[phase], through);
            let layer = [up, down, left, right];
            self.layers[moves] = layer;
            if phase == 0 && (up | down | left | right).meets(start) {
                let found = descend(
                    shape,
                    strides,
                    &self.layers[..=moves],
                    start.first(),
                    &mut self.trail,
                    &mut tries,
                );
                return found.map_or(Walks::Unsure, |(steps, length)| {
                    Walks::Path(Settled::path(steps, length).followed_by(ending.steps, ending.length))
                });
            }
            let [up, down, left, right] = layer.map(|cells| cells & through);
            let seen = &mut self.seen[phase];
            // Once a layer brings nothing new, no later one will.
            if ((up - seen[0]) | (down - seen[1]) | (left - seen[2]) | (right - seen[3])).is_empty() {
                return Walks::None;
            }
            *seen = [seen[0] | up, seen[1] | down, seen[2] | left, seen[3] | right];
            let (vertical, level) = (up | down, left | right);
            arrivals = [up | level, down | level, left | vertical, right | vertical];
        }
        Walks::Unsure
    }
}

/// The last moves of a path, taken as given.
#[derive(Clone, Copy)]
struct Ending {
    /// Two bits a step, with the first in the lowest.
    steps: u128,
    length: u8,
    first_cell: Word,
    /// The cells that the rest of the path may use.
    through: Word,
    /// The phase of its first move.
    phase: usize,
}

enum Walks {
    None,
    Path(Settled),
    Unsure,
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
) -> Option<(u128, u8)> {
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
            return Some((next.steps, next.length));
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
