//! Drops the rooms that lie behind a single cell.
//!
//! The flood keeps them, since a walk can go round inside and leave by the cell that it entered by.
//! No path can.

use super::lattice::{Lattice, Spot};
use crate::grid::blocks::between_by_words;
use crate::grid::words;
use crate::grid::{Bits, CellSet};

/// It works on both colors at once, one after the other in `BOTH` words.
pub struct Rooms<const BOTH: usize> {
    /// Fences are left out, which can only keep more cells.
    neighbors: Vec<Bits<BOTH>>,
    target: Bits<BOTH>,
    stack: Vec<[Bits<BOTH>; 3]>,
}

impl<const BOTH: usize> Rooms<BOTH> {
    pub fn of<const N: usize>(&Lattice { width, target, .. }: &Lattice<N>) -> Self {
        let (cells, mut neighbors) = (64 * BOTH, vec![Bits::EMPTY; 64 * BOTH]);
        for cell in 0..cells {
            let later = [Some(cell + width), Some(cell + 1).filter(|next| next % width != 0)];
            for other in later.into_iter().flatten().filter(|&other| other < cells) {
                neighbors[Self::index(cell)].insert(Self::index(other));
                neighbors[Self::index(other)].insert(Self::index(cell));
            }
        }
        Rooms { neighbors, target: Bits::only(Self::index(target)), stack: vec![[Bits::EMPTY; 3]; cells] }
    }

    fn index(cell: usize) -> usize {
        cell % 2 * 32 * BOTH + cell / 2
    }

    /// True if the spot lost any cell.
    #[inline(never)]
    pub fn drop_from<const N: usize>(&mut self, spot: &mut Spot<N>) -> bool {
        let cells = Bits(words(|word| spot.cells[word / N].0[word % N]));
        let ends = (Bits::only(Self::index(spot.cell.into())), self.target);
        let neighbors = |cell: Bits<BOTH>| self.neighbors[cell.sole_index()];
        let kept = between_by_words(neighbors, cells, ends, &mut self.stack).unwrap_or(cells);
        spot.cells = std::array::from_fn(|color| Bits(words(|word| kept.0[color * N + word])));
        kept != cells
    }
}
