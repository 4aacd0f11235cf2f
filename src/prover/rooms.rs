//! What a board's blocks show plainly of the paths between given sets of ends. Cells are numbered row by row.

use crate::budget::{Lease, Meter, Stop};
use crate::grid::block_tree::{BlockTree, most_steps};
use crate::model::evidence::{Layout, Pocket};
use crate::model::{Board, Cell, Direction, Rule, Side};

pub fn open_cells(board: &Board) -> impl Iterator<Item = u32> + '_ {
    (0..board.cells() as u32).filter(|&cell| board.words()[cell as usize / 64] >> (cell % 64) & 1 == 1)
}

pub fn number(board: &Board, cell: Cell) -> u32 {
    (cell.row * board.cols() + cell.col) as u32
}

/// The open cell that way, unless a fence is between.
pub fn beside(board: &Board, rule: &Rule, cell: u32, way: Direction) -> Option<u32> {
    let side = Side::new(board.cell_at(cell), way);
    let is_joined = board.is_open(side.beyond()) && !(rule.has_clues() && rule.clues().has_fence(side));
    is_joined.then(|| number(board, side.beyond()))
}

pub fn neighbors(board: &Board, rule: &Rule, cell: u32) -> impl Iterator<Item = u32> {
    Direction::ALL.into_iter().filter_map(move |way| beside(board, rule, cell, way))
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
    pub tree: BlockTree,
    /// The number of blocks that each cell is in. A cut cell is in several.
    shares: Vec<u8>,
    _lease: Lease,
}

impl<'a> Rooms<'a> {
    /// Each piece hangs on the first of `roots` that it holds, if it holds any.
    pub fn new(board: &'a Board, rule: &Rule, roots: &[u32], meter: &mut Meter) -> Result<Rooms<'a>, Stop> {
        let neighbor = |cell: usize, way| beside(board, rule, cell as u32, way).map(|next| next as usize);
        let roots = roots.iter().copied().chain(open_cells(board)).map(|root| root as usize);
        let tree = BlockTree::new((board.cols(), board.cells()), roots, neighbor, meter)?;
        let mut lease = meter.lease();
        let mut shares = lease.table(board.cells(), 0)?;
        tree.blocks().flatten().for_each(|&cell| shares[cell as usize] += 1);
        Ok(Rooms { board, tree, shares, _lease: lease })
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
        self.tree.farthest(ends.iter().map(|&end| end as usize), most_steps, &mut meter.lease(), meter)
    }

    /// Whether each cell is on the way between two of `roots`, which must be those of the tree.
    pub fn between(&self, roots: &[u32]) -> Vec<bool> {
        let mut is_kept = vec![false; self.board.cells()];
        roots.iter().for_each(|&root| is_kept[root as usize] = true);
        for block in self.tree.blocks() {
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
        self.tree.blocks().filter_map(|block| {
            let mut cuts = block.iter().filter(|&&cell| self.is_cut(cell));
            cuts.next().filter(|_| cuts.next().is_none()).map(|&cut| (cut, block))
        })
    }

    /// What plainly denies a path or loop of `needed` cells that has a cell in each of `sets`, if anything does.
    /// It can have an end in at most `spare` pockets besides those of `fixed`.
    pub fn plain_layout(&self, needed: u64, sets: &[&[u32]], fixed: &[u32], spare: usize) -> Option<Layout> {
        let piece_of = |cell: u32| self.tree.piece_of(cell as usize);
        let size = |piece: usize| self.tree.pieces[piece].iter().sum::<u32>();
        let mut held = vec![0; self.tree.pieces.len()];
        for (index, set) in sets.iter().enumerate() {
            set.iter().for_each(|&cell| held[piece_of(cell)] |= 1 << index);
        }
        let fitting = (0..held.len()).filter(|&piece| held[piece] == (1 << sets.len()) - 1);
        let largest = fitting.max_by_key(|&piece| size(piece));
        if held.len() > 1 && largest.is_none_or(|piece| u64::from(size(piece)) < needed) {
            let cells = open_cells(self.board).filter(|&cell| Some(piece_of(cell)) == largest);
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
        let rooms =
            self.tree.blocks().filter(|block| block.len() > 2 && block.iter().all(|&cell| is_on(cell)));
        let cuts = self.places(rooms.flatten().copied().filter(|&cell| self.is_cut(cell)));
        Layout::Chain {
            cells: self.places(open_cells(self.board).filter(|&cell| is_on(cell))),
            cuts,
            longest,
        }
    }
}
