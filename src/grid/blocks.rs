//! Blocks: the largest parts of a board that no one cell cuts in two.
//!
//! An imagined edge between two ends closes each simple path between them into a cycle. So the cells
//! on such paths are the block of that edge.

use std::hint::select_unpredictable;

use super::Bits;
use crate::budget::{Meter, Stop};
use crate::model::Direction;

#[derive(Clone, Copy)]
struct Visit {
    cell: u32,
    /// The earliest cell that the subtree reaches.
    low: u32,
    tried: u8,
}

/// Tarjan's search, with its stack on the heap. Its tables are kept between calls.
#[derive(Default)]
pub struct BlockFinder {
    /// When each cell was first seen, or 0.
    order: Vec<u32>,
    seen: u32,
    stack: Vec<Visit>,
    members: Vec<u32>,
}

impl BlockFinder {
    /// The most bytes that the tables take for each cell.
    pub const BYTES_PER_CELL: usize = 2 * size_of::<u32>() + size_of::<Visit>();

    /// The cells on the way from `from` to `to`, without `from`. `None` if they are not joined.
    #[inline]
    pub fn between(
        &mut self,
        cells: usize,
        (from, to): (usize, usize),
        neighbor: impl Fn(usize, Direction) -> Option<usize>,
        meter: &mut Meter,
    ) -> Result<Option<&[u32]>, Stop> {
        // The imagined edge is the first of the search, and nothing else is reached from `from`.
        self.begin(cells);
        (self.order[from], self.seen) = (1, 1);
        let low = self.search(to, neighbor, |_, _| Ok(()), meter)?;
        Ok((low == 1).then_some(&self.members))
    }

    /// Forgets what it has seen.
    #[inline]
    pub fn begin(&mut self, cells: usize) {
        self.order.clear();
        self.order.resize(cells, 0);
        self.seen = 0;
    }

    pub fn has_seen(&self, cell: usize) -> bool {
        self.order[cell] != 0
    }

    /// Hands `close` each block that hangs on `root`, after all that hang on that block: the cell that
    /// it hangs on, and its others. Returns the number of the earliest cell that the rest reaches.
    #[inline]
    pub fn search(
        &mut self,
        root: usize,
        neighbor: impl Fn(usize, Direction) -> Option<usize>,
        mut close: impl FnMut(u32, &[u32]) -> Result<(), Stop>,
        meter: &mut Meter,
    ) -> Result<u32, Stop> {
        let (mut seen, BlockFinder { order, stack, members, .. }) = (self.seen + 1, &mut *self);
        stack.clear();
        members.clear();
        order[root] = seen;
        let mut top = Visit { cell: root as u32, low: seen, tried: 0 };
        members.push(top.cell);
        loop {
            if top.tried < 4 {
                top.tried += 1;
                let Some(next) = neighbor(top.cell as usize, Direction::from_bits(top.tried.into())) else {
                    continue;
                };
                if order[next] != 0 {
                    top.low = top.low.min(order[next]);
                    continue;
                }
                meter.tick(1)?;
                seen += 1;
                order[next] = seen;
                members.push(next as u32);
                stack.push(std::mem::replace(&mut top, Visit { cell: next as u32, low: seen, tried: 0 }));
            } else if let Some(parent) = stack.pop() {
                if top.low >= order[parent.cell as usize] {
                    // The subtree hangs on its parent alone: a path could not come out again.
                    let first = members.iter().rposition(|&cell| cell == top.cell).unwrap_or(0);
                    close(parent.cell, &members[first..])?;
                    members.truncate(first);
                }
                top = Visit { low: parent.low.min(top.low), ..parent };
            } else {
                self.seen = seen;
                return Ok(top.low);
            }
        }
    }
}

/// [`BlockFinder::between`] on a bitboard, over `cells`. `stack` has a place for each of them.
///
/// The subtree of a cell is what was seen while it was on the stack, so its neighbors are found
/// all at once, and no cell needs a number.
#[inline(always)]
pub fn between_by_words<const N: usize>(
    neighbors: impl Fn(Bits<N>) -> Bits<N>,
    cells: Bits<N>,
    (from, to): (Bits<N>, Bits<N>),
    stack: &mut [[Bits<N>; 3]],
) -> Option<Bits<N>> {
    let (all, mut unseen, mut dropped) = (cells | from | to, cells - from - to, Bits::EMPTY);
    // The cell on top, and the neighbors of what has been seen of its subtree.
    let (mut top, mut touched, mut depth) = (to, neighbors(to), 0);
    loop {
        let next = (touched & unseen).lowest();
        if !next.is_empty() {
            stack[depth] = [top, touched, unseen];
            (top, touched, unseen, depth) = (next, neighbors(next), unseen ^ next, depth + 1);
        } else if depth > 0 {
            depth -= 1;
            let [parent, touched_before, unseen_before] = stack[depth];
            let hangs_alone = !touched.meets(all ^ unseen_before ^ parent);
            dropped |= select_unpredictable(hangs_alone, unseen_before ^ unseen, Bits::EMPTY);
            (top, touched) = (parent, touched | touched_before);
        } else {
            return touched.meets(from).then(|| all - from - unseen - dropped);
        }
    }
}
