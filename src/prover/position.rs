//! What is left of a case after some moves. The checker keeps its own account of the same.

use std::rc::Rc;

use super::scope::Wanted;
use crate::model::evidence::Statement;
use crate::model::{Board, Cell, Clues, Direction, Rule, Side};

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
    /// The cells that clues still ask for, if there were any. The sides stay in the rule.
    pub due: Option<Rc<Clues>>,
}

/// A move completes a path that the statement denies.
pub struct PathFound;

impl Position {
    /// `None` if parity and the pattern allow no wanted length.
    pub fn first(board: &Board, rule: &Rule, statement: Statement) -> Option<Position> {
        let Wanted { least, most } = Wanted::of(board, rule, statement);
        let Clues { fences: _, one_way: _, via, in_order, at } = rule.clues();
        let due = Clues { via: via.clone(), in_order: *in_order, at: at.clone(), ..Clues::default() };
        // Where step 0 is elsewhere, that clue stays, and denies every move.
        let elsewhere = || at.iter().copied().filter(|&(_, cell)| cell != board.start()).collect();
        let due =
            due.after(&[board.start()]).unwrap_or_else(|| Clues { at: elsewhere(), ..Clues::default() });
        let may_revisit = rule.revisit_start();
        most.is_none_or(|most| least <= most).then(|| Position {
            board: board.clone(),
            may_revisit,
            phase: 0,
            least,
            most,
            due: (due.cells().count() > 0).then(|| due.into()),
        })
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.board.is_open(cell) && (self.may_revisit || cell != self.board.start())
    }

    /// A cell that a clue still asks for, and that is gone.
    pub fn lost(&self) -> Option<Cell> {
        self.due.as_ref()?.cells().find(|&cell| !self.is_free(cell))
    }

    /// The memory that a copy of it takes.
    pub fn bytes(&self) -> usize {
        let clues = self
            .due
            .as_ref()
            .map_or(0, |due| 2 * size_of::<Clues>() + size_of_val(&due.via[..]) + size_of_val(&due.at[..]));
        size_of::<Position>() + size_of_val(self.board.words()) + clues
    }

    /// Where a move ends, if it is over free cells and open sides, and meets the target only to end the pattern.
    #[inline]
    pub fn landing(&self, mut cell: Cell, phase: usize, way: Direction, rule: &Rule) -> Option<Cell> {
        let strides = rule.strides();
        for left in (0..strides[phase]).rev() {
            if rule.has_clues() && rule.clues().bars(Side::new(cell, way)) {
                return None;
            }
            cell = way.from(cell);
            if !self.is_free(cell) || cell == self.board.target() && (left > 0 || phase + 1 < strides.len()) {
                return None;
            }
        }
        Some(cell)
    }

    /// The positions after each move that may begin a wanted path.
    pub fn moves(&self, rule: &Rule) -> Result<Vec<(Direction, Position)>, PathFound> {
        let (from, stride) = (self.board.start(), u64::from(rule.strides()[self.phase]));
        let mut moves = Vec::new();
        for way in Direction::ALL.into_iter().filter(|_| self.most.is_none_or(|most| stride <= most)) {
            let Some(end) = self.landing(from, self.phase, way, rule) else { continue };
            let line =
                std::iter::successors(Some(from), |&cell| Some(way.from(cell))).take(stride as usize + 1);
            let due = match &self.due {
                Some(due) => {
                    let cells: Vec<Cell> = line.clone().collect();
                    // A cell that is stepped on before its turn is lost.
                    let is_whole = |left: &Clues| !left.cells().any(|cell| cells[1..].contains(&cell));
                    let Some(left) = due.after(&cells).filter(is_whole) else { continue };
                    (left.cells().count() > 0).then(|| Rc::new(left))
                }
                None => None,
            };
            if end != self.board.target() {
                let used = line.take(stride as usize).skip(usize::from(self.may_revisit));
                let next = Position {
                    board: self.board_without(used, end),
                    may_revisit: false,
                    phase: (self.phase + 1) % rule.strides().len(),
                    least: self.least.saturating_sub(stride),
                    most: self.most.map(|most| most - stride),
                    due,
                };
                moves.push((way, next));
            } else if self.least <= stride && due.is_none() {
                return Err(PathFound);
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

/// The rule for paths that are read from their target. Of its clues, only the fences still hold.
pub fn backward(rule: &Rule) -> Rule {
    let fences = Clues { fences: rule.clues().fences.clone(), ..Clues::default() };
    rule.reversed().with_clues(fences).expect("every rule takes fences")
}

/// Whether it has any clue but fences.
pub fn has_more_than_fences(rule: &Rule) -> bool {
    !rule.clues().one_way.is_empty() || rule.clues().cells().next().is_some()
}
