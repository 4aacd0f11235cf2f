//! A stride pattern and no length: the shortest walks that never turn straight back.
//!
//! No path turns straight back, so no such walk means no path. And a walk that cannot turn back
//! must go round a loop to reuse a cell, so a shortest one is most often a path already.

use crate::grid::{CellSet, Shape, Word};
use crate::model::{Board, Direction, Outcome, Path, Reason};

/// Moves in the longest walk looked for. It also bounds the depth of `descend`.
const MAX_MOVES: usize = 64;
/// Moves tried in all, before the search takes over.
const TRIES: u32 = 96;

/// The tables of the flood, kept from case to case.
pub struct Walker {
    /// For each number of moves less one, and each first direction, where such walks begin.
    layers: [[Word; 4]; MAX_MOVES],
    /// The layers so far of each phase, merged.
    seen: Vec<[Word; 4]>,
}

impl Default for Walker {
    fn default() -> Walker {
        Walker { layers: [[Word::EMPTY; 4]; MAX_MOVES], seen: Vec::new() }
    }
}

impl Walker {
    /// Settles the case if that is cheap. The start must count as used.
    #[inline]
    pub fn settle(&mut self, board: &Board, strides: &[u32]) -> Option<Outcome> {
        let (shape, [open, start, target]) = Shape::with_masks(board);
        let through = open - start - target;
        self.seen.clear();
        self.seen.resize(strides.len(), [Word::EMPTY; 4]);
        let (mut arrivals, mut phase, mut tries) = ([target; 4], 0, TRIES);
        let mut has_walk = false;
        for moves in 0..MAX_MOVES {
            phase = if phase == 0 { strides.len() } else { phase } - 1;
            // A move up is undone by sliding down, and so on.
            let [down, up, right, left] =
                shape.slides([arrivals[1], arrivals[0], arrivals[3], arrivals[2]], strides[phase], through);
            let layer = [up, down, left, right];
            self.layers[moves] = layer;
            if phase == 0 && (up | down | left | right).meets(start) {
                has_walk = true;
                let mut descent =
                    Descent { shape: &shape, strides, tries: &mut tries, steps: Path::default() };
                if descent.descend(&self.layers[..=moves], board.start_index(), 0, open - start) {
                    return Some(Outcome::found(descent.steps.reversed(), Reason::Construction));
                }
                if tries == 0 {
                    return None;
                }
            }
            let [up, down, left, right] = layer.map(|cells| cells & through);
            let seen = &mut self.seen[phase];
            // Once a layer brings nothing new, no later one will.
            if !has_walk
                && ((up - seen[0]) | (down - seen[1]) | (left - seen[2]) | (right - seen[3])).is_empty()
            {
                return Some(Outcome::without_path(Reason::Reach));
            }
            *seen = [seen[0] | up, seen[1] | down, seen[2] | left, seen[3] | right];
            let (vertical, level) = (up | down, left | right);
            arrivals = [up | level, down | level, left | vertical, right | vertical];
        }
        None
    }
}

/// Follows the layers down to the target, round the cells that it has used.
struct Descent<'a> {
    shape: &'a Shape<Word>,
    strides: &'a [u32],
    tries: &'a mut u32,
    /// The path found, from the target back.
    steps: Path,
}

impl Descent<'_> {
    fn descend(&mut self, layers: &[[Word; 4]], from: usize, phase: usize, free: Word) -> bool {
        let Some((layer, later)) = layers.split_last() else { return true };
        let next_phase = if phase + 1 == self.strides.len() { 0 } else { phase + 1 };
        let mut ways = (0..4).fold(0u32, |ways, way| ways | u32::from(layer[way].contains(from)) << way);
        while ways != 0 && *self.tries > 0 {
            *self.tries -= 1;
            let direction = Direction::from_bits(ways.trailing_zeros() as usize);
            ways &= ways - 1;
            let (mut cell, mut stepped) = (from, Word::EMPTY);
            for _ in 0..self.strides[phase] {
                cell = self.shape.beside(cell, direction);
                stepped.insert(cell);
            }
            if (stepped - free).is_empty() && self.descend(later, cell, next_phase, free - stepped) {
                (0..self.strides[phase]).for_each(|_| self.steps.push(direction.opposite()));
                return true;
            }
        }
        false
    }
}
