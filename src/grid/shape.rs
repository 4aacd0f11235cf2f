//! What depends only on a board's rows and columns: its edges and its checkerboard.

use super::{Bits, CellSet, Word};
use crate::model::{Board, Direction, Side};

/// For each width, the first column and the dark cells, repeated over a whole word.
const WORD_PATTERNS: [(u64, u64); 65] = {
    let mut patterns = [(0, 0); 65];
    let mut index = 64;
    while index < 65 * 64 {
        let (cols, cell) = (index / 64, index % 64);
        patterns[cols].0 |= ((cell % cols == 0) as u64) << cell;
        patterns[cols].1 |= (((cell / cols + cell % cols) % 2) as u64) << cell;
        index += 1;
    }
    patterns
};

/// For one width, what a loop over single cells would rather look up than work out.
pub struct WordCells {
    /// The neighbors of each cell, on a board that has no last row and no fences.
    pub neighbors: [u64; 64],
    /// The cells of each cell's column.
    pub columns: [u64; 64],
    rows: [u8; 64],
    cols: [u8; 64],
}

static WORD_CELLS: [WordCells; 64] = {
    let mut tables =
        [const { WordCells { neighbors: [0; 64], columns: [0; 64], rows: [0; 64], cols: [0; 64] } }; 64];
    let mut index = 0;
    while index < 64 * 64 {
        let (table, cols, cell) = (&mut tables[index / 64], index / 64 + 1, index % 64);
        let (bit, col) = (1u64 << cell, cell % cols);
        table.neighbors[cell] = bit.unbounded_shr(cols as u32)
            | bit.unbounded_shl(cols as u32)
            | if col > 0 { bit >> 1 } else { 0 }
            | if col + 1 < cols { bit << 1 } else { 0 };
        table.columns[cell] = WORD_PATTERNS[cols].0 << col;
        (table.rows[cell], table.cols[cell]) = ((cell / cols) as u8, col as u8);
        index += 1;
    }
    tables
};

impl WordCells {
    /// It means nothing for a board of more than 64 cells.
    #[inline(always)]
    pub fn of_width(cols: usize) -> &'static WordCells {
        &WORD_CELLS[(cols - 1) % 64]
    }

    /// The Manhattan distance from each cell to `target`.
    #[inline(always)]
    pub fn distances_to(&self, target: usize) -> [u8; 64] {
        let (row, col) = (self.rows[target % 64], self.cols[target % 64]);
        std::array::from_fn(|cell| self.rows[cell].abs_diff(row) + self.cols[cell].abs_diff(col))
    }
}

#[derive(Clone, Debug)]
pub struct Shape<C> {
    pub cols: usize,
    pub cells: usize,
    /// One color of the checkerboard.
    pub dark: C,
    /// The cells that have a neighbor in each direction.
    has: [C; 4],
}

impl<C: CellSet> Shape<C> {
    #[inline(always)]
    pub fn of(board: &Board) -> Shape<C> {
        let (cols, cells) = (board.cols(), board.cells());
        if cells > 64 {
            return Shape::row_by_row(board.rows(), cols);
        }
        let all = u64::MAX >> (64 - cells);
        let (first_column, dark) = WORD_PATTERNS[cols];
        let above_last_row = all >> (cols - 1) >> 1;
        let past_first_column = all & !first_column;
        let has = [
            C::from_words(&[above_last_row.wrapping_shl(cols as u32)]),
            C::from_words(&[above_last_row]),
            C::from_words(&[past_first_column]),
            C::from_words(&[past_first_column >> 1]),
        ];
        Shape { cols, cells, dark: C::from_words(&[dark & all]), has }
    }

    fn row_by_row(rows: usize, cols: usize) -> Shape<C> {
        let cells = rows * cols;
        let (mut dark, mut has) = (C::empty(cells), std::array::from_fn(|_| C::empty(cells)));
        let [up, down, left, right] = &mut has;
        add(up, cols..cells, u64::MAX);
        add(down, 0..cells - cols, u64::MAX);
        for (row, first) in (0..cells).step_by(cols).enumerate() {
            add(left, first + 1..first + cols, u64::MAX);
            add(right, first..first + cols - 1, u64::MAX);
            add(&mut dark, first..first + cols, (u64::MAX / 3) << ((row + first + 1) % 2));
        }
        Shape { cols, cells, dark, has }
    }

    /// This shape without the edges of `fences`.
    #[inline(always)]
    pub fn fenced(mut self, board: &Board, fences: &[Side]) -> Shape<C> {
        for fence in fences.iter().filter(|fence| fence.is_passage_on(board)) {
            let (cell, direction) = (fence.cell().row * self.cols + fence.cell().col, fence.direction());
            let other = self.beside(cell, direction);
            self.has[direction as usize].remove(cell);
            self.has[direction.opposite() as usize].remove(other);
        }
        self
    }

    #[cfg(test)]
    fn cell_by_cell(rows: usize, cols: usize) -> Shape<C> {
        let cells = rows * cols;
        let (mut dark, mut has) = (C::empty(cells), std::array::from_fn(|_| C::empty(cells)));
        for row in 0..rows {
            for col in 0..cols {
                let cell = row * cols + col;
                let inside = [row > 0, row + 1 < rows, col > 0, col + 1 < cols];
                has.iter_mut()
                    .zip(inside)
                    .filter(|&(_, inside)| inside)
                    .for_each(|(set, _)| set.insert(cell));
                if (row + col) % 2 == 1 {
                    dark.insert(cell);
                }
            }
        }
        Shape { cols, cells, dark, has }
    }

    /// The neighbor of `cell`, which the caller knows to exist.
    #[inline(always)]
    pub fn beside(&self, cell: usize, direction: Direction) -> usize {
        let offsets = [self.cols.wrapping_neg(), self.cols, usize::MAX, 1];
        cell.wrapping_add(offsets[direction as usize])
    }

    /// The way from one cell to another of the same row or column.
    #[inline(always)]
    pub fn way(&self, from: usize, to: usize) -> Direction {
        Direction::from_bits(2 * usize::from(from.abs_diff(to) < self.cols) + usize::from(to > from))
    }

    /// The neighbor of `cell`, unless that is off the board.
    #[inline(always)]
    pub fn step(&self, cell: usize, direction: Direction) -> Option<usize> {
        self.has[direction as usize].contains(cell).then(|| self.beside(cell, direction))
    }

    /// The neighbor of `cell`, or `cell` itself at the edge, chosen without a branch.
    #[inline(always)]
    pub fn step_or_stay(&self, cell: usize, direction: Direction) -> usize {
        let has_neighbor = self.has[direction as usize].contains(cell);
        std::hint::select_unpredictable(has_neighbor, self.beside(cell, direction), cell)
    }

    /// Where a straight move of `stride` cells ends, if it passes only over cells of `through`.
    /// The caller tests the last cell.
    #[inline(always)]
    pub fn slide(
        &self,
        from: usize,
        direction: Direction,
        stride: u32,
        through: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let mut cell = self.step(from, direction)?;
        for _ in 1..stride {
            cell = self.step(cell, direction).filter(|_| through(cell))?;
        }
        Some(cell)
    }

    /// How many neighbors of `cell` are in `set`.
    #[inline(always)]
    pub fn degree(&self, cell: usize, set: &C) -> usize {
        let is_in = |direction| self.step(cell, direction).is_some_and(|next| set.contains(next));
        let [up, down, left, right] = Direction::each(|direction| usize::from(is_in(direction)));
        up + down + left + right
    }

    /// The most steps from `cell` that the cells of `set` allow, as colors alternate.
    #[inline(always)]
    pub fn longest_alternation(&self, cell: usize, set: &C) -> usize {
        let dark = set.overlap(&self.dark);
        let light = set.len() - dark;
        let (other, own) = if self.dark.contains(cell) { (light, dark) } else { (dark, light) };
        (2 * other).min(2 * own + 1)
    }

    #[inline(always)]
    pub fn manhattan(&self, a: usize, b: usize) -> usize {
        let (a, b, cols) = (a as u32, b as u32, self.cols as u32);
        ((a / cols).abs_diff(b / cols) + (a % cols).abs_diff(b % cols)) as usize
    }
}

/// Adds the `cells` whose bit is set in `pattern`, which repeats with every word.
fn add<C: CellSet>(set: &mut C, cells: std::ops::Range<usize>, pattern: u64) {
    for word in cells.start / 64..cells.end.div_ceil(64) {
        let below = |cell: usize| !u64::MAX.unbounded_shl(cell.saturating_sub(64 * word).min(64) as u32);
        set.words_mut()[word] |= pattern & below(cells.end) & !below(cells.start);
    }
}

impl<const N: usize> Shape<Bits<N>> {
    /// Whether a row is short enough for `shift`, and the board for `N` words.
    pub fn fits(board: &Board) -> bool {
        board.cells() <= 64 * N && (board.cols() < 64 || board.rows() == 1)
    }

    /// Every cell moved one step. Those that would leave the board are dropped.
    #[inline(always)]
    pub fn shift(&self, set: Bits<N>, direction: Direction) -> Bits<N> {
        let movable = set & self.has[direction as usize];
        let row = self.cols as u32 % 64;
        match direction {
            Direction::Up => movable.lowered(row),
            Direction::Down => movable.raised(row),
            Direction::Left => movable.lowered(1),
            Direction::Right => movable.raised(1),
        }
    }

    /// `shift` in each direction.
    #[inline(always)]
    pub fn shifts(&self, [up, down, left, right]: [Bits<N>; 4]) -> [Bits<N>; 4] {
        [
            self.shift(up, Direction::Up),
            self.shift(down, Direction::Down),
            self.shift(left, Direction::Left),
            self.shift(right, Direction::Right),
        ]
    }

    /// Where straight moves of `stride` cells end in each direction, passing only over `through`.
    #[inline(always)]
    pub fn slides(&self, from: [Bits<N>; 4], stride: u32, through: Bits<N>) -> [Bits<N>; 4] {
        let mut ends = self.shifts(from);
        for _ in 1..stride {
            ends = self.shifts(through.within_each(ends));
        }
        ends
    }

    /// Every neighbor of a cell of `set`.
    #[inline(always)]
    pub fn around(&self, set: Bits<N>) -> Bits<N> {
        let [up, down, left, right] = self.shifts([set; 4]);
        up | down | left | right
    }
}

impl Shape<Word> {
    /// The shape of a small board, with its open cells, start and target.
    #[inline(always)]
    pub fn with_masks(board: &Board) -> (Shape<Word>, [Word; 3]) {
        debug_assert!(board.cells() <= 64);
        let open = Bits([board.words()[0]]);
        (Shape::of(board), [open, Word::only(board.start_index()), Word::only(board.target_index())])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Cell;

    #[test]
    fn the_pattern_table_agrees_with_the_plain_loop() {
        for (rows, cols) in (1..=64).flat_map(|rows| (1..=64 / rows).map(move |cols| (rows, cols))).skip(1) {
            let board =
                Board::new(rows, cols, Cell::new(0, 0), Cell::new(rows - 1, cols - 1), |_| true).unwrap();
            let (fast, plain) = (Shape::<Word>::of(&board), Shape::<Word>::cell_by_cell(rows, cols));
            assert_eq!((fast.has, fast.dark), (plain.has, plain.dark), "{rows}x{cols}");
        }
    }

    #[test]
    fn whole_rows_agree_with_the_plain_loop() {
        for (rows, cols) in (1..=256).flat_map(|rows| (1..=256 / rows).map(move |cols| (rows, cols))) {
            let (fast, plain) = (Shape::<Bits<4>>::row_by_row(rows, cols), Shape::cell_by_cell(rows, cols));
            assert_eq!((fast.has, fast.dark), (plain.has, plain.dark), "{rows}x{cols}");
        }
    }
}
