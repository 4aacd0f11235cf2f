//! What is left of a case after some moves. The checker keeps its own account of the same.

use super::scope::Wanted;
use crate::model::evidence::Statement;
use crate::model::{Board, Cell, Direction, Rule};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    /// Its start is where the path stands, and the cells behind it are walls.
    pub board: Board,
    pub may_revisit: bool,
    /// The index of the next stride.
    pub phase: usize,
    /// The steps that are still wanted.
    pub least: u64,
    pub most: Option<u64>,
}

/// A move completes a path that the statement denies.
pub struct PathFound;

impl Position {
    /// `None` if parity and the pattern allow no wanted length.
    pub fn first(board: &Board, rule: &Rule, statement: Statement) -> Option<Position> {
        let Wanted { least, most } = Wanted::of(board, rule, statement);
        let may_revisit = rule.revisit_start();
        most.is_none_or(|most| least <= most).then(|| Position {
            board: board.clone(),
            may_revisit,
            phase: 0,
            least,
            most,
        })
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.board.is_open(cell) && (self.may_revisit || cell != self.board.start())
    }

    /// Where a move ends, if it is over free cells and meets the target only to end the pattern.
    #[inline]
    pub fn landing(&self, mut cell: Cell, phase: usize, way: Direction, strides: &[u32]) -> Option<Cell> {
        for left in (0..strides[phase]).rev() {
            cell = way.from(cell);
            if !self.is_free(cell) || cell == self.board.target() && (left > 0 || phase + 1 < strides.len()) {
                return None;
            }
        }
        Some(cell)
    }

    /// The positions after each move that may begin a wanted path.
    pub fn moves(&self, strides: &[u32]) -> Result<Vec<(Direction, Position)>, PathFound> {
        let (from, stride) = (self.board.start(), u64::from(strides[self.phase]));
        let mut moves = Vec::new();
        for way in Direction::ALL.into_iter().filter(|_| self.most.is_none_or(|most| stride <= most)) {
            match self.landing(from, self.phase, way, strides) {
                Some(end) if end != self.board.target() => {
                    let behind = std::iter::successors(Some(from), |&cell| Some(way.from(cell)));
                    let used = behind.take(stride as usize).skip(usize::from(self.may_revisit));
                    let next = Position {
                        board: self.board_without(used, end),
                        may_revisit: false,
                        phase: (self.phase + 1) % strides.len(),
                        least: self.least.saturating_sub(stride),
                        most: self.most.map(|most| most - stride),
                    };
                    moves.push((way, next));
                }
                Some(_) if self.least <= stride => return Err(PathFound),
                _ => {}
            }
        }
        Ok(moves)
    }

    pub fn board_without(&self, cells: impl Iterator<Item = Cell>, start: Cell) -> Board {
        walls_without(&self.board, cells)
            .with_ends(Some(start), Some(self.board.target()))
            .expect("both ends are open")
    }
}

/// The board with `cells` as walls, and with no ends.
pub fn walls_without(board: &Board, cells: impl IntoIterator<Item = Cell>) -> Board {
    let mut open = board.words().to_vec();
    for index in cells.into_iter().map(|cell| cell.row * board.cols() + cell.col) {
        open[index / 64] &= !(1 << (index % 64));
    }
    Board::from_words_without_ends(board.rows(), board.cols(), open).expect("the size is that of a board")
}
