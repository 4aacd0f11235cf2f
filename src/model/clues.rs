//! What a puzzle adds to its walls: thin walls, one-way sides, waypoints and numbered steps.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Board, Cell, Direction, Error};

/// One side of a cell. It prints as `row,col:R`, and serializes as `[row, col, "R"]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Side(u16, u16, Direction);

impl Side {
    /// The side of `cell` that a step in `direction` crosses. A place past 65,535 is held as that.
    pub fn new(cell: Cell, direction: Direction) -> Side {
        let [row, col] = [cell.row, cell.col].map(|place| u16::try_from(place).unwrap_or(u16::MAX));
        Side(row, col, direction)
    }

    /// The side of `from` that it shares with `to`, if they are neighbors.
    pub fn between(from: Cell, to: Cell) -> Option<Side> {
        Direction::ALL.into_iter().find(|way| way.from(from) == to).map(|way| Side::new(from, way))
    }

    /// The cell that it is a side of.
    pub fn cell(self) -> Cell {
        Cell::new(self.0.into(), self.1.into())
    }

    /// The way across it from that cell.
    pub fn direction(self) -> Direction {
        self.2
    }

    /// The cell across it.
    pub(crate) fn beyond(self) -> Cell {
        self.direction().from(self.cell())
    }

    /// The same side, as one of the cell across it.
    pub(crate) fn flipped(self) -> Side {
        Side::new(self.beyond(), self.direction().opposite())
    }

    /// Whether it lies between two open cells. No path comes to any other.
    pub(crate) fn is_passage_on(self, board: &Board) -> bool {
        board.is_open(self.cell()) && board.is_open(self.beyond())
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.cell(), char::from(self.direction().letter()))
    }
}

/// The clues of a [`Rule`](super::Rule). They combine with each other, with any pattern and with free
/// ends, and clues that contradict each other leave no path.
///
/// ```
/// use exactpath::{Board, Cell, Clues, Direction, Rule, Side, Solver};
///
/// let board: Board = "S.. ... ..D".parse()?;
/// let mut clues = Clues::default();
/// clues.fences.push(Side::new(Cell::new(0, 0), Direction::Right));
/// clues.via.push(Cell::new(0, 2));
/// let rule = Rule::default().with_clues(clues)?;
/// assert_eq!(Solver::default().count(&board, &rule).count, Some(2u8.into()));
/// # Ok::<(), exactpath::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Clues {
    /// Sides that the path does not cross, either way.
    pub fences: Vec<Side>,
    /// Sides that it crosses only in their direction.
    pub one_way: Vec<Side>,
    /// Cells that it steps on. Its ends count, and so do the cells that a stride passes over.
    pub via: Vec<Cell>,
    /// Whether it meets the `via` cells in the order given.
    pub in_order: bool,
    /// After so many steps, it is on this cell. Step 0 is the start.
    pub at: Vec<(u64, Cell)>,
}

impl Clues {
    pub(crate) const NONE: &Clues =
        &Clues { fences: Vec::new(), one_way: Vec::new(), via: Vec::new(), in_order: false, at: Vec::new() };

    /// Checks that every clue lies on `board`, and no `via` or `at` on a wall. The solver needs no
    /// such check: to it, a cell that cannot be stepped on leaves no path.
    pub fn check_on(&self, board: &Board) -> Result<(), Error> {
        let Clues { fences, one_way, via, in_order: _, at } = self;
        let sides = |name, sides| <[Side]>::iter(sides).map(move |side| (name, side.cell(), false));
        let cells = via.iter().map(|&cell| ("via", cell, true));
        let cells = cells.chain(at.iter().map(|&(_, cell)| ("at", cell, true)));
        for (name, cell, is_stepped_on) in
            sides("fence", fences).chain(sides("one-way", one_way)).chain(cells)
        {
            if cell.row >= board.rows() || cell.col >= board.cols() {
                return Err(Error::ClueOutside(name, cell));
            } else if is_stepped_on && !board.is_open(cell) {
                return Err(Error::ClueOnWall(name, cell));
            }
        }
        Ok(())
    }

    /// Puts them in the one form that they have, so that equal clues compare equal: no clue twice,
    /// every list sorted but that of ordered cells, and each fence below or right of its cell.
    pub(super) fn normalize(&mut self) {
        fn sort<T: Ord>(list: &mut Vec<T>) {
            list.sort_unstable();
            list.dedup();
        }
        let Clues { fences, one_way, via, in_order, at } = self;
        for fence in fences.iter_mut() {
            if matches!(*fence, Side(1.., _, Direction::Up) | Side(_, 1.., Direction::Left)) {
                *fence = fence.flipped();
            }
        }
        sort(fences);
        sort(one_way);
        sort(at);
        if *in_order {
            via.dedup()
        } else {
            sort(via)
        }
        *in_order &= !via.is_empty();
    }

    /// The cells that every path steps on.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.via.iter().copied().chain(self.at.iter().map(|&(_, cell)| cell))
    }

    /// Whether a fence stands on this side. This and the next are for the clues of a rule, which are sorted.
    pub(crate) fn has_fence(&self, side: Side) -> bool {
        [side, side.flipped()].iter().any(|side| self.fences.binary_search(side).is_ok())
    }

    /// Whether the step across this side is barred, by a fence or by a side that goes the other way.
    pub(crate) fn bars(&self, step: Side) -> bool {
        self.has_fence(step) || self.one_way.binary_search(&step.flipped()).is_ok()
    }

    /// What is left of them for a path that begins with `cells`, the last of which becomes step 0.
    /// `None` if those break one.
    pub(crate) fn after(&self, cells: &[Cell]) -> Option<Clues> {
        let Clues { fences, one_way, via, in_order, at } = self;
        let mut steps = cells.windows(2).filter_map(|pair| Side::between(pair[0], pair[1]));
        let walked = cells.len() as u64 - 1;
        let (due, later) = at.split_at(at.partition_point(|&(step, _)| step <= walked));
        if steps.any(|step| self.bars(step)) || due.iter().any(|&(step, cell)| cells[step as usize] != cell) {
            return None;
        }
        let via = if *in_order {
            via[cells.iter().fold(0, |met, cell| met + usize::from(via.get(met) == Some(cell)))..].to_vec()
        } else {
            let mut is_met = vec![false; via.len()];
            cells.iter().flat_map(|cell| via.binary_search(cell)).for_each(|index| is_met[index] = true);
            via.iter().zip(is_met).filter(|&(_, is_met)| !is_met).map(|(&cell, _)| cell).collect()
        };
        let at = later.iter().map(|&(step, cell)| (step - walked, cell)).collect();
        Some(Clues { fences: fences.clone(), one_way: one_way.clone(), via, in_order: *in_order, at })
    }
}
