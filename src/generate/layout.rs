//! Random boards: scattered walls, rooms and mazes.

use std::ops::RangeInclusive;

use crate::grid::{CellSet, Growable};
use crate::model::{Board, Cell, Direction};
use crate::random::Random;

/// A room with a longer side than this is divided.
const LARGEST_ROOM: usize = 5;

/// How the walls of a generated board are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoardKind {
    /// Each cell is a wall by chance.
    #[default]
    Scatter,
    /// Rooms joined by doors.
    Rooms,
    /// Corridors, with some loops.
    Maze,
}

impl BoardKind {
    pub(crate) fn name(self) -> &'static str {
        ["scatter", "rooms", "maze"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub kind: BoardKind,
    pub rows: RangeInclusive<u64>,
    pub cols: RangeInclusive<u64>,
    /// The chance of a scattered wall, in percent. It is drawn once for each board.
    pub walls: RangeInclusive<u64>,
    /// The chance in percent that a maze opens a wall between two corridors.
    pub loops: u64,
}

impl Layout {
    /// `None` if the draw left fewer than two open cells.
    #[inline]
    pub fn board(&self, random: &mut Random) -> Option<Board> {
        let (rows, cols) = (random.within(&self.rows) as usize, random.within(&self.cols) as usize);
        let (cells, walls) = (rows * cols, random.within(&self.walls));
        if self.kind == BoardKind::Scatter && cells <= 64 {
            let open = !random.bits(walls) & u64::MAX >> (64 - cells);
            let (start, target) = two_below(cells, random)?;
            return Some(Board::from_word(rows, cols, open | 1 << start | 1 << target, start, target));
        }
        let mut floor = Floor { rows, cols, open: Growable::empty(cells) };
        match self.kind {
            BoardKind::Scatter => (0..cells).for_each(|cell| floor.open.insert(cell)),
            BoardKind::Rooms => floor.divide(random),
            BoardKind::Maze => floor.dig(self.loops, random),
        }
        // The endpoints are drawn first, so that scattered walls never leave too few cells.
        let (start, target) = two_below(floor.open.len(), random)?;
        let ends = [start, target]
            .map(|nth| (0..cells).filter(|&cell| floor.open.contains(cell)).nth(nth).unwrap_or(0));
        floor.open.words_mut().iter_mut().for_each(|word| *word &= !random.bits(walls));
        ends.into_iter().for_each(|cell| floor.open.insert(cell));
        let [start, target] = ends.map(|cell| Cell::new(cell / cols, cell % cols));
        Board::from_words(rows, cols, start, target, floor.open.words().to_vec()).ok()
    }
}

#[inline]
fn two_below(bound: usize, random: &mut Random) -> Option<(usize, usize)> {
    let (first, second) =
        (random.index(bound), random.index(bound.checked_sub(1).filter(|&others| others > 0)?));
    Some((first, second + usize::from(second >= first)))
}

struct Floor {
    rows: usize,
    cols: usize,
    open: Growable,
}

impl Floor {
    /// Splits the board by walls with one or two doors. Walls lie on odd lines and doors on even
    /// ones, so no later wall blocks a door.
    fn divide(&mut self, random: &mut Random) {
        (0..self.rows * self.cols).for_each(|cell| self.open.insert(cell));
        let mut rooms = vec![[0..self.rows, 0..self.cols]];
        while let Some(room) = rooms.pop() {
            let axis = usize::from(room[1].len() > room[0].len());
            let (across, along) = (room[axis].clone(), room[1 - axis].clone());
            if across.len() <= LARGEST_ROOM {
                continue;
            }
            let wall = across.start + 3 + 2 * random.index((across.len() - 4) / 2);
            let doors = [(); 2].map(|()| along.start + 2 * random.index(along.len().div_ceil(2)));
            for place in along.filter(|place| !doors.contains(place)) {
                self.open.remove(if axis == 0 { wall * self.cols + place } else { place * self.cols + wall });
            }
            for part in [across.start..wall, wall + 1..across.end] {
                let mut smaller = room.clone();
                smaller[axis] = part;
                rooms.push(smaller);
            }
        }
    }

    /// Joins the cells with even coordinates by a random depth-first tree, then adds loops.
    fn dig(&mut self, loops: u64, random: &mut Random) {
        let (rows, cols) = (self.rows, self.cols);
        let index = |cell: Cell| (cell.row < rows && cell.col < cols).then(|| cell.row * cols + cell.col);
        let mut trail = vec![Cell::new(0, 0)];
        self.open.insert(0);
        while let Some(&cell) = trail.last() {
            let is_new = |way: &Direction| {
                index(way.from(way.from(cell))).is_some_and(|next| !self.open.contains(next))
            };
            let ways: Vec<Direction> = Direction::ALL.into_iter().filter(is_new).collect();
            match ways.get(random.index(ways.len())) {
                Some(way) => {
                    let (door, next) = (way.from(cell), way.from(way.from(cell)));
                    [door, next].into_iter().filter_map(index).for_each(|cell| self.open.insert(cell));
                    trail.push(next);
                }
                None => drop(trail.pop()),
            }
        }
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let is_between = (row + col) % 2 == 1 && row + row % 2 < rows && col + col % 2 < cols;
            if is_between && random.below(100) < loops {
                self.open.insert(row * cols + col);
            }
        }
    }
}
