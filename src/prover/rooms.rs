//! A board's blocks with their cells, and what they say of the paths between given sets of ends.
//!
//! A loop lies in one block. A path passes each cut cell once, so it runs along a chain of blocks.
//! Cells are numbered row by row.

use crate::budget::{Lease, Meter, Stop};
use crate::grid::block_tree::{BlockTree, most_steps};
use crate::grid::field::Field;
use crate::model::evidence::{Layout, Pocket};
use crate::model::{Board, Cell, Direction};

/// The steps to a cell that cannot be reached. It stays negative whatever is added on a board.
const UNJOINED: i32 = i32::MIN / 2;

pub fn open_cells(board: &Board) -> impl Iterator<Item = u32> + '_ {
    (0..board.cells() as u32).filter(|&cell| board.words()[cell as usize / 64] >> (cell % 64) & 1 == 1)
}

pub fn number(board: &Board, cell: Cell) -> u32 {
    (cell.row * board.cols() + cell.col) as u32
}

pub fn neighbors(board: &Board, cell: u32) -> impl Iterator<Item = u32> + '_ {
    let around = Direction::ALL.map(|way| way.from(board.cell_at(cell)));
    around.into_iter().filter(|&next| board.is_open(next)).map(|next| number(board, next))
}

pub fn color(board: &Board, cell: u32) -> usize {
    let Cell { row, col } = board.cell_at(cell);
    (row + col) % 2
}

pub fn colors(board: &Board, cells: impl Iterator<Item = u32>) -> [u64; 2] {
    cells.fold([0; 2], |mut counts, cell| {
        counts[color(board, cell)] += 1;
        counts
    })
}

pub struct Rooms<'a> {
    board: &'a Board,
    /// Block after block, each after those that hang on it, and with the cell that it hangs on last.
    members: Vec<u32>,
    limits: Vec<u32>,
    /// The piece of the board that each open cell is in, and the cells in each piece.
    pieces: Vec<u32>,
    piece_sizes: Vec<u32>,
    /// The number of blocks that each cell is in. A cut cell is in several.
    shares: Vec<u8>,
    _lease: Lease,
}

impl<'a> Rooms<'a> {
    /// Each piece hangs on the first of `roots` that it holds, if it holds any.
    pub fn new(board: &'a Board, roots: &[u32], meter: &mut Meter) -> Result<Rooms<'a>, Stop> {
        let field = Field::of(board, &[], meter)?;
        let roots = roots.iter().copied().chain(open_cells(board)).map(|root| board.cell_at(root));
        let tree = BlockTree::new(&field, roots.map(|root| root.row * field.width + root.col), meter)?;
        let (mut lease, on_board) = (meter.lease(), |cell: usize| number(board, field.place(cell)));
        // Each block fills from its end, which leaves its limit at its beginning.
        let mut limits = lease.table(tree.blocks.len() + 1, 0)?;
        let mut members = lease.table(tree.cells.len() + tree.blocks.len(), 0)?;
        let mut total = 0;
        for (block, limit) in tree.blocks.iter().zip(&mut limits) {
            total += block.colors[0] + block.colors[1];
            *limit = total - 1;
            members[*limit as usize] = on_board(block.head);
        }
        limits[tree.blocks.len()] = total;
        members.truncate(total as usize);
        let (mut pieces, mut shares) = (lease.table(board.cells(), 0)?, lease.table(board.cells(), 0)?);
        let mut piece_sizes = Vec::new();
        for cell in tree.cells.iter().map(|&cell| cell as usize) {
            if let Some(block) = tree.block_of(cell) {
                limits[block] -= 1;
                members[limits[block] as usize] = on_board(cell);
            } else {
                lease.reserve(&mut piece_sizes, 1)?;
                piece_sizes.push(0);
            }
            let piece = piece_sizes.len() - 1;
            pieces[on_board(cell) as usize] = piece as u32;
            piece_sizes[piece] += 1;
        }
        members.iter().for_each(|&cell| shares[cell as usize] += 1);
        Ok(Rooms { board, members, limits, pieces, piece_sizes, shares, _lease: lease })
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = &[u32]> + ExactSizeIterator {
        self.limits.windows(2).map(|pair| &self.members[pair[0] as usize..pair[1] as usize])
    }

    fn is_cut(&self, cell: u32) -> bool {
        self.shares[cell as usize] > 1
    }

    pub fn places(&self, cells: impl IntoIterator<Item = u32>) -> Vec<Cell> {
        cells.into_iter().map(|cell| self.board.cell_at(cell)).collect()
    }

    /// For each cell, the most steps that the colors of the blocks allow to another that is among `ends`.
    /// It is negative where there is none.
    pub fn farthest(&self, ends: &[u32], meter: &mut Meter) -> Result<Vec<i32>, Stop> {
        let mut lease = meter.lease();
        // First by way of the blocks that hang on a cell. Each block notes what its last cell had without it.
        let mut below = lease.table(self.board.cells(), UNJOINED)?;
        ends.iter().for_each(|&end| below[end as usize] = 0);
        let mut before = lease.table(self.blocks().len(), UNJOINED)?;
        for (block, before) in self.blocks().zip(&mut before) {
            meter.tick(block.len())?;
            let hook = block[block.len() - 1];
            let mut across = UNJOINED;
            self.cross(block, block.iter(), |cell| below[cell as usize], |_, steps| across = steps);
            *before = below[hook as usize];
            below[hook as usize] = across.max(*before);
        }
        // Then by way of every block, from the roots down.
        let mut farthest = lease.table(self.board.cells(), UNJOINED)?;
        for (block, before) in self.blocks().zip(before).rev() {
            meter.tick(block.len())?;
            let hook = block[block.len() - 1];
            let above = before.max(farthest[hook as usize]);
            let beyond = |cell| if cell == hook { above } else { below[cell as usize] };
            let mut note =
                |cell: u32, steps: i32| farthest[cell as usize] = steps.max(farthest[cell as usize]);
            self.cross(block, block.iter(), beyond, &mut note);
            self.cross(block, block.iter().rev(), beyond, &mut note);
        }
        Ok(farthest)
    }

    /// Notes for each cell of a block, in `order`, the most steps across it to an earlier one and `beyond`.
    fn cross<'b>(
        &self,
        block: &[u32],
        order: impl Iterator<Item = &'b u32>,
        beyond: impl Fn(u32) -> i32,
        mut note: impl FnMut(u32, i32),
    ) {
        let counts = colors(self.board, block.iter().copied()).map(|count| count as u32);
        let mut earlier = [UNJOINED; 2];
        for &cell in order {
            let own = color(self.board, cell);
            let by_color = |other: usize| earlier[other] + most_steps(counts, own, other) as i32;
            note(cell, by_color(0).max(by_color(1)));
            earlier[own] = earlier[own].max(beyond(cell));
        }
    }

    /// Whether each cell is on the way between two of `roots`, which must be those of the tree.
    pub fn between(&self, roots: &[u32]) -> Vec<bool> {
        let mut is_kept = vec![false; self.board.cells()];
        roots.iter().for_each(|&root| is_kept[root as usize] = true);
        for block in self.blocks() {
            if block[..block.len() - 1].iter().any(|&cell| is_kept[cell as usize]) {
                block.iter().for_each(|&cell| is_kept[cell as usize] = true);
            }
        }
        is_kept
    }

    /// The one of `cells` in the smallest pocket, since a long path is likeliest to need an end there.
    pub fn most_remote(&self, cells: &[u32]) -> u32 {
        let leaves = self.leaves().map(|(_, block)| block);
        let held = leaves.filter_map(|block| {
            let is_among = |cell: &&u32| !self.is_cut(**cell) && cells.binary_search(cell).is_ok();
            Some((block.len(), *block.iter().find(is_among)?))
        });
        held.min().map_or(cells[0], |(_, cell)| cell)
    }

    /// The blocks that have just one cut cell, each after that cell.
    fn leaves(&self) -> impl Iterator<Item = (u32, &[u32])> {
        self.blocks().filter_map(|block| {
            let mut cuts = block.iter().filter(|&&cell| self.is_cut(cell));
            cuts.next().filter(|_| cuts.next().is_none()).map(|&cut| (cut, block))
        })
    }

    /// What plainly denies a path or loop of `needed` cells that has a cell in each of `sets`, if anything does.
    /// It can have an end in at most `spare` pockets besides those of `fixed`.
    pub fn plain_layout(&self, needed: u64, sets: &[&[u32]], fixed: &[u32], spare: usize) -> Option<Layout> {
        let mut held = vec![0; self.piece_sizes.len()];
        for (index, set) in sets.iter().enumerate() {
            set.iter().for_each(|&cell| held[self.pieces[cell as usize] as usize] |= 1 << index);
        }
        let fitting = (0..held.len()).filter(|&piece| held[piece] == (1 << sets.len()) - 1);
        let largest = fitting.max_by_key(|&piece| self.piece_sizes[piece]);
        if held.len() > 1 && largest.is_none_or(|piece| u64::from(self.piece_sizes[piece]) < needed) {
            let cells =
                open_cells(self.board).filter(|&cell| Some(self.pieces[cell as usize] as usize) == largest);
            return Some(Layout::Pieces { count: held.len(), largest: self.places(cells) });
        }
        if needed < self.board.open_count() as u64 {
            return None;
        }
        let mut pockets = Vec::new();
        for (cut, block) in self.leaves() {
            let behind = || block.iter().copied().filter(|&cell| cell != cut);
            if !behind().any(|cell| fixed.contains(&cell)) {
                pockets.push(Pocket { cut: Some(self.board.cell_at(cut)), cells: self.places(behind()) });
            }
        }
        (pockets.len() > spare).then_some(Layout::Pockets(pockets))
    }

    /// The blocks whose cells all pass `is_on`, as a chain that allows `longest` steps.
    pub fn chain(&self, is_on: impl Fn(u32) -> bool, longest: usize) -> Layout {
        let rooms = self.blocks().filter(|block| block.len() > 2 && block.iter().all(|&cell| is_on(cell)));
        let cuts = self.places(rooms.flatten().copied().filter(|&cell| self.is_cut(cell)));
        Layout::Chain {
            cells: self.places(open_cells(self.board).filter(|&cell| is_on(cell))),
            cuts,
            longest,
        }
    }
}
