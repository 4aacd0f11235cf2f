//! A stride pattern and no length: the shortest walks that never turn straight back.
//!
//! No path turns straight back, so no such walk means no path. And a walk that cannot turn back
//! must go round a loop to reuse a cell, so a shortest one is most often a path already.

use std::hint::select_unpredictable;

use super::Settled;
use crate::grid::flood::{self, phase_before};
use crate::grid::{Shape, Word};
use crate::model::{Board, Direction, Reason, Rule};

/// Moves in the longest walk looked for.
const MAX_MOVES: usize = 64;
/// Floods before the search takes over.
const FLOODS: u8 = 64;

/// The tables of the flood, kept from case to case.
pub struct Walker {
    /// For each number of moves less one, and each first direction, where such walks begin.
    layers: [[Word; 4]; MAX_MOVES],
    /// For each phase and direction, where a move may begin.
    origins: [[Word; 4]; Rule::MAX_STRIDES],
    /// The endings still to be tried. Every path has one of them.
    endings: Vec<Ending>,
}

impl Default for Walker {
    fn default() -> Walker {
        Walker {
            layers: [[Word::EMPTY; 4]; MAX_MOVES],
            origins: [[Word::EMPTY; 4]; Rule::MAX_STRIDES],
            endings: Vec::new(),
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

    /// When a walk reuses a cell, it is most often one near the target. So this then splits the
    /// case by its last move, which uses those cells up, and floods again for each.
    #[inline(always)]
    fn settle_under(&mut self, board: &Board, strides: &[u32]) -> Option<Settled> {
        let (shape, [open, start, target]) = Shape::with_masks(board);
        self.endings.clear();
        let mut ending =
            Ending { first_cell: target, through: open - start - target, phase: 0, steps: 0, length: 0 };
        for splits in 0..FLOODS {
            if let Shortest::Moves(moves) = self.flood(&shape, strides, start, ending)? {
                match descend(&shape, strides, &self.layers[..moves], start) {
                    Some(path) => {
                        return Some(Settled { splits, ..path.followed_by(ending.steps, ending.length) });
                    }
                    None => self.split(&shape, strides, ending),
                }
            }
            let reason = if splits == 0 { Reason::Relaxation } else { Reason::Exhausted };
            let Some(next) = self.endings.pop() else {
                return Some(Settled { splits, ..Settled::refuted(reason) });
            };
            ending = next;
        }
        None
    }

    /// Queues each ending that is one move longer. None of them is a whole path: a walk of one move
    /// reuses no cell, so the descent would have taken it.
    #[inline(always)]
    fn split(&mut self, shape: &Shape<Word>, strides: &[u32], ending: Ending) {
        let phase = phase_before(ending.phase, strides);
        for direction in Direction::ALL {
            let mut longer = Ending { phase, ..ending };
            for _ in 0..strides[phase] {
                let from = shape.shift(longer.first_cell, direction.opposite());
                longer.first_cell = from & longer.through;
                longer.through = longer.through - from;
                (longer.steps, longer.length) =
                    (longer.steps << 2 | direction as u128, longer.length.saturating_add(1));
            }
            self.endings.extend((!longer.first_cell.is_empty()).then_some(longer));
        }
    }

    /// Floods back from `ending` to the start. `None` if the walks grow too long to look for.
    #[inline(always)]
    fn flood(
        &mut self,
        shape: &Shape<Word>,
        strides: &[u32],
        start: Word,
        ending: Ending,
    ) -> Option<Shortest> {
        let through = ending.through;
        for (phase, (origins, &stride)) in self.origins.iter_mut().zip(strides).enumerate() {
            // A move up is undone by sliding down, and so on.
            let [down, up, right, left] = shape.slides([through | ending.first_cell; 4], stride, through);
            let stops = if phase == 0 { through | start } else { through };
            *origins = stops.within_each([up, down, left, right]);
        }
        let mut front = Front { arrivals: [ending.first_cell; 4], layer: [Word::EMPTY; 4], moves: 0 };
        let mut seen = [Word::EMPTY; 4];
        // The ending may begin partway through the pattern. The whole pattern has a call of its own,
        // so that its loop is unrolled.
        if ending.phase == 0 {
            self.advance(&mut front, shape, strides)?;
        } else {
            self.advance(&mut front, shape, &strides[..ending.phase])?;
        }
        loop {
            let [up, down, left, right] = front.layer;
            if (up | down | left | right).meets(start) {
                return Some(Shortest::Moves(front.moves));
            }
            // Once a round of the pattern brings nothing new, no later one will.
            if ((up - seen[0]) | (down - seen[1]) | (left - seen[2]) | (right - seen[3])).is_empty() {
                return Some(Shortest::NoWalk);
            }
            seen = [seen[0] | up, seen[1] | down, seen[2] | left, seen[3] | right];
            self.advance(&mut front, shape, strides)?;
        }
    }

    /// Adds a layer for each of `strides`, from the last. `None` if there is no room for them.
    #[inline(always)]
    fn advance(&mut self, front: &mut Front, shape: &Shape<Word>, strides: &[u32]) -> Option<()> {
        let layers = self.layers.get_mut(front.moves..front.moves + strides.len())?;
        front.moves += strides.len();
        for (layer, phase) in layers.iter_mut().zip((0..strides.len()).rev()) {
            front.layer = Direction::each(
                #[inline(always)]
                |way| {
                    let back = shape.beside(0, way.opposite()).wrapping_mul(strides[phase] as usize);
                    front.arrivals[way as usize].rotated(back) & self.origins[phase][way as usize]
                },
            );
            *layer = front.layer;
            let [up, down, left, right] = front.layer;
            let (vertical, level) = (up | down, left | right);
            front.arrivals = [up | level, down | level, left | vertical, right | vertical];
        }
        Some(())
    }
}

/// Whether any walk reaches the target, even one that turns straight back.
pub fn has_walk(board: &Board, strides: &[u32]) -> bool {
    let (shape, [open, start, target]) = Shape::with_masks(board);
    let walks = &mut [Word::EMPTY; Rule::MAX_STRIDES][..strides.len()];
    flood::backward(&shape, strides, [open - start - target, start, target], walks, |_, _, _| {});
    walks[0].meets(start)
}

enum Shortest {
    NoWalk,
    Moves(usize),
}

/// How far a flood has come.
struct Front {
    layer: [Word; 4],
    /// For each direction, where a move may end so that a walk of `layer` follows it.
    arrivals: [Word; 4],
    moves: usize,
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

/// Follows the layers down from `start`, by one walk and with no branch on the way taken. `None`
/// if that walk reuses a cell or has no way on.
#[inline(always)]
fn descend(shape: &Shape<Word>, strides: &[u32], layers: &[[Word; 4]], start: Word) -> Option<Settled> {
    let (mut here, mut used, mut faults) = (start, start, Word::EMPTY);
    let (mut steps, mut length, mut layers) = (0u128, 0usize, layers.iter().rev());
    // Each step's offset, with its direction above the six bits that a rotation reads.
    let [up, down, left, right] = Direction::each(
        #[inline(always)]
        |way| shape.beside(0, way) % 64 + 64 * way as usize,
    );
    loop {
        for &stride in strides {
            let Some(layer) = layers.next() else {
                return faults.is_empty().then(|| Settled::path(steps, length as u8));
            };
            let goes = |way: usize, step: usize| (layer[way] - used.rotated(step.wrapping_neg())).meets(here);
            let step = select_unpredictable(goes(2, left), left, right);
            let step = select_unpredictable(goes(1, down), down, step);
            let step = select_unpredictable(goes(0, up), up, step);
            // With no way on, the step taken was not one of the layer.
            faults |= here - layer[step / 64 % 4];
            for _ in 0..stride {
                here = here.rotated(step);
                faults |= used & here;
                used |= here;
                steps = steps >> 2 | ((step / 64) as u128) << 126;
                length += 1;
            }
        }
    }
}
