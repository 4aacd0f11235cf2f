//! All the blocks of a field, as trees, and what they say of paths whose ends are not both known.
//!
//! A path cannot come back through a cut cell. So it crosses the blocks between its ends once each,
//! and a loop stays within one.

use super::field::{Field, UNREACHED, way};
use crate::budget::{Lease, Meter, Stop};
use crate::model::Direction;

pub struct Block {
    /// Its cell nearest the root.
    pub head: usize,
    /// Its cells of each color, the head included.
    pub colors: [u32; 2],
}

pub struct BlockTree {
    /// The cells reached, each after the head of its block. A piece's cells follow its root.
    pub cells: Vec<u32>,
    pub blocks: Vec<Block>,
    /// The one block that each cell is in but does not head. A root has none.
    block_of: Vec<u32>,
    _lease: Lease,
}

/// The most steps of a path among so many cells of each color, between cells of these colors.
pub fn most_steps(colors: [u32; 2], from: usize, to: usize) -> u32 {
    let (own, other) = (colors[from % 2], colors[1 - from % 2]);
    if from % 2 == to % 2 { 2 * (own - 1).min(other) } else { (2 * own.min(other)).saturating_sub(1) }
}

/// The two greatest of some numbers.
#[derive(Clone, Copy, Default)]
struct Leaders([u32; 2]);

impl Leaders {
    fn add(&mut self, number: u32) {
        let [first, second] = self.0;
        self.0 = [first.max(number), second.max(first.min(number))];
    }

    /// The greatest of the others, given one of them.
    fn without(self, number: u32) -> u32 {
        self.0[usize::from(self.0[0] == number)]
    }
}

impl BlockTree {
    /// The pieces of `field` that hold any of `roots`. This is Tarjan's search, with its stack on the heap.
    pub fn new(
        field: &Field,
        roots: impl Iterator<Item = usize>,
        meter: &mut Meter,
    ) -> Result<BlockTree, Stop> {
        let (mut lease, mut scratch) = (meter.lease(), meter.lease());
        let (mut cells, mut blocks) = (Vec::new(), Vec::new());
        let mut block_of = lease.table(field.size(), UNREACHED)?;
        let mut order = scratch.table(field.size(), UNREACHED)?;
        // A cell, the earliest cell that its subtree reaches, and the directions tried.
        let (mut stack, mut unplaced) = (Vec::<(u32, u32, u8)>::new(), Vec::new());
        for root in roots {
            let mut entered = (order[root] == UNREACHED).then_some(root);
            loop {
                if let Some(cell) = entered.take() {
                    meter.tick(1)?;
                    order[cell] = cells.len() as u32;
                    lease.reserve(&mut cells, 1)?;
                    scratch.reserve(&mut stack, 1)?;
                    scratch.reserve(&mut unplaced, 1)?;
                    cells.push(cell as u32);
                    unplaced.push(cell as u32);
                    stack.push((cell as u32, order[cell], 0));
                }
                let Some(&mut (cell, ref mut low, ref mut tried)) = stack.last_mut() else { break };
                if let Some(&direction) = Direction::ALL.get(usize::from(*tried)) {
                    *tried += 1;
                    if field.links[cell as usize] & way(direction) != 0 {
                        let next = field.beside(cell as usize, direction);
                        *low = order[next].min(*low);
                        entered = (order[next] == UNREACHED).then_some(next);
                    }
                    continue;
                }
                let low = *low;
                stack.pop();
                let Some((head, head_low, _)) = stack.last_mut() else { break };
                *head_low = low.min(*head_low);
                if low >= order[*head as usize] {
                    let mut block = Block { head: *head as usize, colors: [0; 2] };
                    block.colors[block.head % 2] = 1;
                    while let Some(member) =
                        unplaced.pop_if(|member| order[*member as usize] >= order[cell as usize])
                    {
                        block_of[member as usize] = blocks.len() as u32;
                        block.colors[member as usize % 2] += 1;
                    }
                    lease.reserve(&mut blocks, 1)?;
                    blocks.push(block);
                }
            }
            unplaced.clear();
        }
        Ok(BlockTree { cells, blocks, block_of, _lease: lease })
    }

    /// The block that `cell` is in but does not head.
    pub fn block_of(&self, cell: usize) -> Option<usize> {
        Some(self.block_of[cell]).filter(|&block| block != UNREACHED).map(|block| block as usize)
    }

    /// The block of the edge between two linked cells.
    pub fn block_of_edge(&self, cell: usize, next: usize) -> usize {
        let headed = self.block_of(next).filter(|&block| self.blocks[block].head == cell);
        headed.unwrap_or(self.block_of[cell] as usize)
    }

    fn members(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.cells.iter().filter_map(|&cell| Some((cell as usize, self.block_of(cell as usize)?)))
    }

    /// For each cell, a bound on the paths to it from its root.
    pub fn longest_from_root(&self, lease: &mut Lease) -> Result<Vec<u32>, Stop> {
        let mut longest = lease.table(self.block_of.len(), 0)?;
        for (cell, block) in self.members() {
            let Block { head, colors } = self.blocks[block];
            longest[cell] = longest[head] + most_steps(colors, head, cell);
        }
        Ok(longest)
    }

    /// For each cell, a bound on the paths from it to any other.
    pub fn longest_from_each(&self, lease: &mut Lease) -> Result<Vec<u32>, Stop> {
        let across = |block: usize| {
            let [black, white] = self.blocks[block].colors;
            (black + white - 1).min(2 * black.min(white))
        };
        // Going away from the root: from a cell by each block that it heads, and from each member of a block.
        let mut from_cell = lease.table(self.block_of.len(), Leaders::default())?;
        let mut from_members = lease.table(self.blocks.len(), Leaders::default())?;
        let mut members_left = lease.table(self.blocks.len(), 0)?;
        self.members().for_each(|(_, block)| members_left[block] += 1u32);
        for (cell, block) in self.members().rev() {
            from_members[block].add(from_cell[cell].0[0]);
            members_left[block] -= 1;
            if members_left[block] == 0 {
                from_cell[self.blocks[block].head].add(across(block) + from_members[block].0[0]);
            }
        }
        // Setting off toward the root.
        let mut longest = lease.table(self.block_of.len(), 0)?;
        for (cell, block) in self.members() {
            let (head, members) = (self.blocks[block].head, from_members[block]);
            let by_head = longest[head].max(from_cell[head].without(across(block) + members.0[0]));
            longest[cell] = across(block) + by_head.max(members.without(from_cell[cell].0[0]));
        }
        longest.iter_mut().zip(from_cell).for_each(|(longest, away)| *longest = away.0[0].max(*longest));
        Ok(longest)
    }
}
