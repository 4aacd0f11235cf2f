//! A path laid on the board, so that a stretch of it can be lifted and another laid in its place.

use std::hint::select_unpredictable;

use crate::budget::{Lease, Meter, Stop};
use crate::grid::field::{Field, Ways, way};
use crate::model::{Direction, Path, Problem};

/// A cell where a move ends, and the phase of the next move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Halt {
    pub cell: usize,
    pub phase: usize,
}

pub struct Track {
    pub strides: Vec<u32>,
    pub first: Halt,
    pub length: usize,
    /// For each cell of the path, the way on.
    pub onward: Vec<Direction>,
    is_used: Vec<bool>,
    _lease: Lease,
}

impl Track {
    /// `None` if `path` leaves the field, which may lack the cells that are too far for the goal.
    pub fn new(
        problem: &Problem,
        field: &Field,
        path: &Path,
        meter: &mut Meter,
    ) -> Result<Option<Track>, Stop> {
        let mut lease = meter.lease();
        let (mut onward, mut is_used) =
            (lease.table(field.size(), Direction::Up)?, lease.table(field.size(), false)?);
        meter.tick(path.len())?;
        let mut cell = field.start;
        is_used[cell] = true;
        for step in path.steps() {
            if field.links[cell] & way(step) == 0 {
                return Ok(None);
            }
            onward[cell] = step;
            cell = field.beside(cell, step);
            is_used[cell] = true;
        }
        let (strides, first) =
            (problem.rule.strides().to_vec(), Halt { cell: field.start, phase: problem.first_phase });
        Ok(Some(Track { strides, first, length: path.len(), onward, is_used, _lease: lease }))
    }

    pub fn path(&self, field: &Field) -> Path {
        let cells =
            std::iter::successors(Some(field.start), |&cell| Some(field.beside(cell, self.onward[cell])));
        cells.take(self.length).map(|cell| self.onward[cell]).collect()
    }

    /// Where the path's own move from `from` ends.
    pub fn next(&self, field: &Field, from: Halt) -> Halt {
        self.after(field, from, self.onward[from.cell])
    }

    #[inline]
    pub fn after(&self, field: &Field, Halt { cell, phase }: Halt, direction: Direction) -> Halt {
        let offset = field.beside(0, direction).wrapping_mul(self.strides[phase] as usize);
        Halt {
            cell: cell.wrapping_add(offset),
            phase: if phase + 1 == self.strides.len() { 0 } else { phase + 1 },
        }
    }

    /// Lays a move or lifts it, and returns where it ends.
    #[inline]
    pub fn mark(&mut self, field: &Field, from: Halt, direction: Direction, is_used: bool) -> Halt {
        let mut cell = from.cell;
        for _ in 0..self.strides[from.phase] {
            self.onward[cell] = direction;
            cell = field.beside(cell, direction);
            self.is_used[cell] = is_used;
        }
        self.after(field, from, direction)
    }

    /// Lifts the `moves` from `from`. Returns the pairs of free neighbors that they kept apart.
    pub fn lift(&mut self, field: &Field, from: Halt, moves: impl Iterator<Item = Direction>) -> usize {
        let (mut halt, mut pairs) = (from, 0);
        for direction in moves {
            let mut cell = halt.cell;
            for _ in 0..self.strides[halt.phase] {
                cell = field.beside(cell, direction);
                let [up, down, left, right] = Direction::each(|side| {
                    let is_linked = field.links[cell] & way(side) != 0;
                    usize::from(
                        !self.is_used[select_unpredictable(is_linked, field.beside(cell, side), cell)],
                    )
                });
                (self.is_used[cell], pairs) = (false, pairs + up + down + left + right);
            }
            halt = self.after(field, halt, direction);
        }
        pairs
    }

    pub fn lay(&mut self, field: &Field, from: Halt, moves: impl Iterator<Item = Direction>) {
        moves.fold(from, |halt, direction| self.mark(field, halt, direction, true));
    }

    /// The directions in which a move from `from` is free, and does not pass over `to`. It takes no
    /// branch for a direction, as none would be predicted.
    #[inline(always)]
    pub fn moves(&self, field: &Field, from: Halt, to: Halt) -> Ways {
        let (mut ways, mut tips) = (!0, [from.cell; 4]);
        for _ in 0..self.strides[from.phase] {
            let mut free = 0;
            for (tip, direction) in tips.iter_mut().zip(Direction::ALL) {
                let may_leave = (*tip != to.cell) & (field.links[*tip] & way(direction) != 0);
                *tip = select_unpredictable(may_leave, field.beside(*tip, direction), from.cell);
                free |= way(direction) * u8::from(!self.is_used[*tip]);
            }
            ways &= free;
        }
        ways
    }
}
