//! Counts the last moves of a path without making them.
//!
//! A *tail* is a way to make those moves on an endless open board, and has a bit in each set here. The
//! tails after a path are those that fit the board at its end, less those through any of its cells.

use crate::budget::{Lease, Meter, Stop};
use crate::grid::field::{Field, way};
use crate::model::{Cell, Direction, Path};

/// More moves count hardly more tails in the same time, and their sets outgrow the cache.
const MOST_MOVES: usize = 7;
const MOST_STEPS: usize = 24;
/// For so many cells at once, it knows the tails that fit.
const REMEMBERED: usize = 1 << 12;
/// The words of a set that take as long as one node.
const WORDS_PER_NODE: usize = 8;

pub struct Tails {
    pub moves: usize,
    steps: usize,
    tails: Vec<Vec<Direction>>,
    words: usize,
    /// For each cell of the square that a tail can reach, those that avoid it.
    avoiding: Vec<u64>,
    /// Some cells, each in the place that its index gives it, and the tails that fit there.
    cells: Vec<usize>,
    fitting: Vec<u64>,
    left: Vec<u64>,
    _lease: Lease,
}

impl Tails {
    /// Of at most `moves` moves, which end a round of `strides`, on a field of `size`.
    pub fn new(strides: &[u32], moves: usize, size: usize, meter: &mut Meter) -> Result<Tails, Stop> {
        let mut last: Vec<usize> =
            strides.iter().rev().cycle().take(moves.min(MOST_MOVES)).map(|&stride| stride as usize).collect();
        while last.iter().sum::<usize>() > MOST_STEPS {
            last.pop();
        }
        let steps = last.iter().sum();
        let cells_of = |tail: &[Direction]| {
            Vec::from_iter(Path::from_iter(tail.iter().copied()).cells(Cell::new(steps, steps)))
        };
        let mut tails = vec![Vec::new()];
        for &stride in last.iter().rev() {
            meter.spend(16 * tails.len())?;
            let longer = tails
                .iter()
                .flat_map(|tail| Direction::ALL.map(|way| [tail, &vec![way; stride][..]].concat()));
            let is_simple = |cells: Vec<Cell>| {
                (cells.len() - stride..cells.len()).all(|new| !cells[..new].contains(&cells[new]))
            };
            tails = longer.filter(|tail| is_simple(cells_of(tail))).collect();
        }
        let (words, side, mut lease) = (tails.len().div_ceil(64), 2 * steps + 1, meter.lease());
        let mut avoiding = lease.table(side * side * words, u64::MAX)?;
        for (bit, tail) in tails.iter().enumerate() {
            for cell in &cells_of(tail)[1..] {
                avoiding[(cell.row * side + cell.col) * words + bit / 64] ^= 1 << (bit % 64);
            }
        }
        let cells = lease.table(size.min(REMEMBERED), usize::MAX)?;
        let (fitting, left) = (lease.table(cells.len() * words, 0)?, vec![0; words]);
        Ok(Tails { moves: last.len(), steps, tails, words, avoiding, cells, fitting, left, _lease: lease })
    }

    /// What one call of `after` takes.
    #[inline]
    pub fn nodes(&self) -> usize {
        1 + self.words / WORDS_PER_NODE
    }

    /// The number of tails that can follow `path`.
    pub fn after(&mut self, path: &[Cell], field: &Field) -> u64 {
        let (steps, words, end) = (self.steps, self.words, path[path.len() - 1]);
        let index = end.row * field.width + end.col;
        let fitting = &mut self.fitting[index % REMEMBERED * words..][..words];
        if std::mem::replace(&mut self.cells[index % REMEMBERED], index) != index {
            let step = |cell: usize, &direction| {
                (field.links[cell] & way(direction) != 0).then(|| field.beside(cell, direction))
            };
            fitting.fill(0);
            for (bit, tail) in self.tails.iter().enumerate() {
                fitting[bit / 64] |= u64::from(tail.iter().try_fold(index, step).is_some()) << (bit % 64);
            }
        }
        self.left.copy_from_slice(fitting);
        for cell in path[..path.len() - 1].iter().filter(|cell| cell.distance(end) <= steps) {
            let place = (cell.row + steps - end.row) * (2 * steps + 1) + cell.col + steps - end.col;
            self.left
                .iter_mut()
                .zip(&self.avoiding[place * words..][..words])
                .for_each(|(left, avoiding)| *left &= avoiding);
        }
        self.left.iter().map(|word| u64::from(word.count_ones())).sum()
    }
}
