//! A rectangle of open cells and walls, with a start and a target.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Error, Role, Symbols};

/// A place on a board, counted from 0 at the top left. It prints as `row,col`, and sorts in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// Rows from the top.
    pub row: usize,
    /// Columns from the left.
    pub col: usize,
}

impl Cell {
    /// The cell at `row`, `col`.
    pub const fn new(row: usize, col: usize) -> Cell {
        Cell { row, col }
    }

    /// The Manhattan distance.
    #[inline]
    pub(crate) fn distance(self, other: Cell) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

/// One bit a cell, row by row. Bits past the last cell are 0.
#[derive(Clone, PartialEq, Eq, Hash)]
enum OpenCells {
    Word(u64),
    Many(Box<[u64]>),
}

/// In place of the index of an end that is free. No cell's index has any of its high bits.
const FREE: u32 = u32::MAX;

/// A grid with walls, a start and a target. Each end is an open cell, and they differ. An end may
/// instead be *free*: a path may then begin, or stop, on any open cell.
///
/// It parses from, prints as and serializes as rows of `S` (start), `D` (target), `X` (wall) and
/// `.` (open). Parsing also takes `T`, `E` or `G`, `#` and `*`, in either letter case, but not `.`
/// and `*` together on a board without walls. A free end is `start=any` or `target=any` after the rows.
///
/// ```
/// use exactpath::{Board, Cell};
///
/// let board: Board = "S.X.
///                     ..X.
///                     ...D".parse()?;
/// assert_eq!(board.target(), Cell::new(2, 3));
/// assert!(!board.is_open(Cell::new(0, 2)));
/// # Ok::<(), exactpath::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct Board {
    rows: u32,
    cols: u32,
    start: u32,
    target: u32,
    open: OpenCells,
}

impl Board {
    /// The most rows, and the most columns, that a board may have.
    pub const MAX_SIDE: usize = 4096;

    /// Builds a board whose open cells are those that `is_open` accepts.
    pub fn new(
        rows: usize,
        cols: usize,
        start: Cell,
        target: Cell,
        is_open: impl FnMut(Cell) -> bool,
    ) -> Result<Board, Error> {
        Board::without_ends(rows, cols, is_open)?.with_ends(Some(start), Some(target))
    }

    /// The same, with both ends free.
    pub fn without_ends(
        rows: usize,
        cols: usize,
        mut is_open: impl FnMut(Cell) -> bool,
    ) -> Result<Board, Error> {
        Board::check_size(rows, cols)?;
        let mut words = vec![0; (rows * cols).div_ceil(64)];
        for row in 0..rows {
            for col in 0..cols {
                let index = row * cols + col;
                words[index / 64] |= u64::from(is_open(Cell::new(row, col))) << (index % 64);
            }
        }
        Board::from_words_without_ends(rows, cols, words)
    }

    /// The same walls with other ends. `None` leaves an end free.
    ///
    /// ```
    /// use exactpath::{Board, Rule, Solver};
    ///
    /// let board: Board = "S.. ..D".parse()?;
    /// let start = board.fixed_start();
    /// let board = board.with_ends(start, None)?;
    /// let fills = Solver::default().count(&board, &Rule::default().with_all_cells());
    /// assert_eq!(fills.count, Some(3u8.into()));
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn with_ends(self, start: Option<Cell>, target: Option<Cell>) -> Result<Board, Error> {
        let index = |end: Option<Cell>| match end {
            None => Ok(FREE),
            Some(cell) if self.is_open(cell) => Ok((cell.row * self.cols() + cell.col) as u32),
            Some(cell) if cell.row < self.rows() && cell.col < self.cols() => {
                Err(Error::EndpointOnWall(cell))
            }
            Some(cell) => Err(Error::EndpointOutside(cell)),
        };
        let board = Board { start: index(start)?, target: index(target)?, ..self };
        start.filter(|_| start == target).map_or(Ok(board), |cell| Err(Error::SameEndpoints(cell)))
    }

    /// Builds a board from one bit a cell, row by row.
    pub(crate) fn from_words(
        rows: usize,
        cols: usize,
        start: Cell,
        target: Cell,
        words: Vec<u64>,
    ) -> Result<Board, Error> {
        Board::from_words_without_ends(rows, cols, words)?.with_ends(Some(start), Some(target))
    }

    pub(crate) fn from_words_without_ends(
        rows: usize,
        cols: usize,
        mut words: Vec<u64>,
    ) -> Result<Board, Error> {
        Board::check_size(rows, cols)?;
        words.resize((rows * cols).div_ceil(64), 0);
        let (last, spare_bits) = (words.len() - 1, 64 * words.len() - rows * cols);
        words[last] &= u64::MAX >> spare_bits;
        let open = match *words {
            [word] => OpenCells::Word(word),
            _ => OpenCells::Many(words.into()),
        };
        Ok(Board { rows: rows as u32, cols: cols as u32, start: FREE, target: FREE, open })
    }

    /// Builds a board of up to 64 cells without allocating. The caller vouches for the invariants.
    #[inline]
    pub(crate) fn from_word(rows: usize, cols: usize, open: u64, start: usize, target: usize) -> Board {
        debug_assert!(rows * cols <= 64 && open.unbounded_shr((rows * cols) as u32) == 0);
        debug_assert!(start != target && open >> start & open >> target & 1 == 1);
        Board {
            rows: rows as u32,
            cols: cols as u32,
            start: start as u32,
            target: target as u32,
            open: OpenCells::Word(open),
        }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols as usize
    }

    /// Where paths begin. If the start is free, this cell is not on the board.
    #[inline]
    pub fn start(&self) -> Cell {
        self.cell_at(self.start)
    }

    /// Where paths end. If the target is free, this cell is not on the board.
    #[inline]
    pub fn target(&self) -> Cell {
        self.cell_at(self.target)
    }

    /// The start, unless it is free.
    #[inline]
    pub fn fixed_start(&self) -> Option<Cell> {
        (self.start != FREE).then(|| self.start())
    }

    /// The target, unless it is free.
    #[inline]
    pub fn fixed_target(&self) -> Option<Cell> {
        (self.target != FREE).then(|| self.target())
    }

    pub(crate) fn ends(&self) -> [Option<Cell>; 2] {
        [self.fixed_start(), self.fixed_target()]
    }

    #[inline]
    pub(crate) fn has_fixed_ends(&self) -> bool {
        self.start | self.target != FREE
    }

    /// Whether `cell` is on the board and not a wall.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        cell.row < self.rows() && cell.col < self.cols() && {
            let index = cell.row * self.cols() + cell.col;
            self.words()[index / 64] >> (index % 64) & 1 == 1
        }
    }

    #[inline]
    pub(crate) fn cell_at(&self, index: u32) -> Cell {
        Cell::new((index / self.cols) as usize, (index % self.cols) as usize)
    }

    #[inline]
    pub(crate) fn cells(&self) -> usize {
        self.rows() * self.cols()
    }

    #[inline]
    pub(crate) fn start_index(&self) -> usize {
        self.start as usize
    }

    #[inline]
    pub(crate) fn target_index(&self) -> usize {
        self.target as usize
    }

    /// The open cells, one bit each, row by row.
    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        match &self.open {
            OpenCells::Word(word) => std::slice::from_ref(word),
            OpenCells::Many(words) => words,
        }
    }

    /// The same walls, with the start and the target swapped.
    pub(crate) fn reversed(&self) -> Board {
        Board { start: self.target, target: self.start, ..self.clone() }
    }

    pub(crate) fn open_count(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(crate) fn role(&self, cell: Cell) -> Role {
        match cell.row * self.cols() + cell.col {
            index if index == self.start_index() => Role::Start,
            index if index == self.target_index() => Role::Target,
            _ if self.is_open(cell) => Role::Open,
            _ => Role::Wall,
        }
    }

    pub(crate) fn row_text(&self, row: usize, symbols: Symbols) -> String {
        let symbol = |col| char::from(symbols.first(self.role(Cell::new(row, col))));
        (0..self.cols()).map(symbol).collect()
    }

    pub(crate) fn check_size(rows: usize, cols: usize) -> Result<(), Error> {
        let sides = 1..=Board::MAX_SIDE;
        if sides.contains(&rows) && sides.contains(&cols) { Ok(()) } else { Err(Error::Size(rows, cols)) }
    }
}
