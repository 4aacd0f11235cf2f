//! All the blocks of a board, as trees, and what they say of paths whose ends are not both known.
//!
//! A path cannot come back through a cut cell. So it crosses the blocks between its ends once each,
//! and a loop stays within one.

use super::blocks::BlockFinder;
use super::field::UNREACHED;
use crate::budget::{Lease, Meter, Stop};
use crate::model::Direction;

/// The steps to a cell that cannot be reached. It stays negative whatever is added on a board.
const UNJOINED: i32 = i32::MIN / 2;

/// Some cells, counted by their color.
pub type Colors = [u32; 2];

pub struct BlockTree {
    /// Cells in a row.
    width: u32,
    /// Block after block, each after those that hang on it, and with its *head*, on which it hangs, last.
    members: Vec<u32>,
    /// Where each block's members begin, and then where the last one's end.
    limits: Vec<u32>,
    /// The one block that each cell is in but does not head. A root has none.
    block_of: Vec<u32>,
    piece_of: Vec<u32>,
    /// Of each block, its head included.
    pub colors: Vec<Colors>,
    /// Of each part that no step leaves.
    pub pieces: Vec<Colors>,
    _lease: Lease,
}

/// The most steps of a path among so many cells of each color, between cells of these colors.
pub fn most_steps(colors: Colors, from: usize, to: usize) -> u32 {
    let (own, other) = (colors[from % 2], colors[1 - from % 2]);
    if from % 2 == to % 2 { 2 * (own - 1).min(other) } else { (2 * own.min(other)).saturating_sub(1) }
}

impl BlockTree {
    /// The pieces that hold any of `roots`, each hanging on the first that it holds. The `cells` are
    /// numbered row by row, `width` to a row.
    pub fn new(
        (width, cells): (usize, usize),
        roots: impl Iterator<Item = usize>,
        neighbor: impl Fn(usize, Direction) -> Option<usize>,
        meter: &mut Meter,
    ) -> Result<BlockTree, Stop> {
        let (mut lease, mut scratch, mut finder) = (meter.lease(), meter.lease(), BlockFinder::default());
        scratch.grow(cells * BlockFinder::BYTES_PER_CELL)?;
        finder.begin(cells);
        let (mut block_of, mut piece_of) = (lease.table(cells, UNREACHED)?, lease.table(cells, UNREACHED)?);
        let (mut members, mut limits, mut colors, mut pieces) = (Vec::new(), vec![0], Vec::new(), Vec::new());
        let width = width as u32;
        for root in roots {
            if finder.has_seen(root) {
                continue;
            }
            let mut piece = [0; 2];
            (piece[color(root as u32, width)], piece_of[root]) = (1, pieces.len() as u32);
            let close = |head: u32, others: &[u32]| {
                let mut block = [0; 2];
                block[color(head, width)] = 1;
                for &cell in others {
                    block_of[cell as usize] = colors.len() as u32;
                    piece_of[cell as usize] = pieces.len() as u32;
                    let color = color(cell, width);
                    block[color] += 1;
                    piece[color] += 1;
                }
                lease.reserve(&mut members, others.len() + 1)?;
                lease.reserve(&mut limits, 1)?;
                lease.reserve(&mut colors, 1)?;
                members.extend(others.iter().copied().chain([head]));
                limits.push(members.len() as u32);
                colors.push(block);
                Ok(())
            };
            finder.search(root, &neighbor, close, meter)?;
            lease.reserve(&mut pieces, 1)?;
            pieces.push(piece);
        }
        Ok(BlockTree { width, members, limits, block_of, piece_of, colors, pieces, _lease: lease })
    }

    /// The cells of each block.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = &[u32]> + ExactSizeIterator {
        self.limits.windows(2).map(|pair| &self.members[pair[0] as usize..pair[1] as usize])
    }

    pub fn head(&self, block: usize) -> usize {
        self.members[self.limits[block + 1] as usize - 1] as usize
    }

    /// The block that `cell` is in but does not head.
    pub fn block_of(&self, cell: usize) -> Option<usize> {
        Some(self.block_of[cell]).filter(|&block| block != UNREACHED).map(|block| block as usize)
    }

    /// The block of the edge between two linked cells.
    pub fn block_of_edge(&self, cell: usize, next: usize) -> usize {
        let headed = self.block_of(next).filter(|&block| self.head(block) == cell);
        headed.unwrap_or(self.block_of[cell] as usize)
    }

    /// The piece of a cell that is in one.
    pub fn piece_of(&self, cell: usize) -> usize {
        self.piece_of[cell] as usize
    }

    /// For each cell, a bound on the paths from it to another that is among `ends`, or a negative number
    /// if there is none. `across` bounds the steps within one block, as [`most_steps`] does.
    pub fn farthest(
        &self,
        ends: impl Iterator<Item = usize>,
        across: impl Fn(Colors, usize, usize) -> u32,
        lease: &mut Lease,
        meter: &mut Meter,
    ) -> Result<Vec<i32>, Stop> {
        // Takes the cells of a block in turn. Given the most steps `beyond` one, it gives the most across to an earlier one and on.
        let crossing = |colors: Colors| {
            let (mut earlier, across) = ([UNJOINED; 2], &across);
            move |cell: u32, beyond: i32| {
                let own = color(cell, self.width);
                let [first, second] = [0, 1].map(|other| earlier[other] + across(colors, own, other) as i32);
                earlier[own] = earlier[own].max(beyond);
                first.max(second)
            }
        };
        // First by way of the blocks that hang on a cell. Each block notes what its head had without it.
        let mut scratch = meter.lease();
        let mut below = scratch.table(self.block_of.len(), UNJOINED)?;
        ends.for_each(|end| below[end] = 0);
        let mut before = scratch.table(self.colors.len(), UNJOINED)?;
        for (index, block) in self.blocks().enumerate() {
            meter.tick(block.len())?;
            let (head, mut cross) = (self.head(index), crossing(self.colors[index]));
            let from_head = block.iter().fold(UNJOINED, |_, &cell| cross(cell, below[cell as usize]));
            before[index] = below[head];
            below[head] = from_head.max(before[index]);
        }
        // Then by way of every block, from the roots down.
        let mut farthest = lease.table(self.block_of.len(), UNJOINED)?;
        for (index, block) in self.blocks().enumerate().rev() {
            meter.tick(block.len())?;
            let head = self.head(index);
            let above = before[index].max(farthest[head]);
            let mut crossings = [(); 2].map(|()| crossing(self.colors[index]));
            for (&first, &last) in block.iter().zip(block.iter().rev()) {
                for (cross, cell) in crossings.iter_mut().zip([first, last]) {
                    let steps = cross(cell, if cell as usize == head { above } else { below[cell as usize] });
                    farthest[cell as usize] = steps.max(farthest[cell as usize]);
                }
            }
        }
        Ok(farthest)
    }
}

fn color(cell: u32, width: u32) -> usize {
    (if width % 2 == 1 { cell } else { cell / width + cell }) as usize % 2
}
