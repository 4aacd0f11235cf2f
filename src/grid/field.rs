//! A board as a graph of single steps, with one byte of links a cell.

use std::collections::VecDeque;

use fastrand::Rng;

use super::free_ends::FreeEnds;
use crate::budget::{Lease, Meter, Stop};
use crate::model::{Board, Cell, Clues, Direction, Path, Side};

/// A set of directions: bit *d* stands for direction *d*.
pub type Ways = u8;

#[inline]
pub fn way(direction: Direction) -> Ways {
    1 << direction as u8
}

#[inline]
pub fn way_count(ways: Ways) -> u8 {
    (0x4332_3221_3221_2110u64 >> (4 * (ways & 15))) as u8 & 7
}

/// The first direction of a set that is not empty.
#[inline]
pub fn first_way(ways: Ways) -> Direction {
    Direction::from_bits(ways.trailing_zeros() as usize)
}

/// One direction of a set that is not empty.
#[inline]
pub fn random_way(ways: Ways, rng: &mut Rng) -> Direction {
    let turn = rng.u32(..) % 4;
    Direction::from_bits(first_way((ways | ways << 4) >> turn) as usize + turn as usize)
}

#[inline]
pub fn each_way(mut ways: Ways) -> impl Iterator<Item = Direction> + Clone {
    std::iter::from_fn(move || {
        let direction = (ways != 0).then(|| first_way(ways));
        ways &= ways.wrapping_sub(1);
        direction
    })
}

/// The cells of a path, from start to target.
pub type Route = Vec<u32>;

pub const UNREACHED: u32 = u32::MAX;
/// In place of the cell of an end that is not fixed.
const NOWHERE: usize = usize::MAX;

pub struct Field {
    /// Cells in a row. It is odd, so that the parity of a cell's index is its color.
    pub width: usize,
    pub start: usize,
    pub target: usize,
    pub free_ends: FreeEnds,
    /// The neighbors that each cell is linked to. A cell with none is as good as a wall.
    pub links: Vec<Ways>,
    /// The cells that every path steps on, rising.
    pub required: Vec<usize>,
    /// For each cell, the ways that lead against a one-way side. Empty if there is none.
    barred: Vec<Ways>,
    offsets: [usize; 4],
    lease: Lease,
}

impl Field {
    pub fn of(board: &Board, fences: &[Side], meter: &mut Meter) -> Result<Field, Stop> {
        let (rows, cols, words) = (board.rows(), board.cols(), board.words());
        let mut field = Field::walled(rows, cols, meter)?;
        let (width, links) = (field.width, &mut field.links[..]);
        let open = |index: usize| (words[index / 64] >> (index % 64)) as u8 & 1;
        for row in 0..rows {
            meter.tick(cols / 4)?;
            for col in 0..cols {
                let (index, cell) = (row * cols + col, row * width + col);
                if row > 0 {
                    let joined = open(index) & open(index - cols);
                    links[cell] |= joined * way(Direction::Up);
                    links[cell - width] |= joined * way(Direction::Down);
                }
                if col > 0 {
                    let joined = open(index) & open(index - 1);
                    links[cell] |= joined * way(Direction::Left);
                    links[cell - 1] |= joined * way(Direction::Right);
                }
            }
        }
        let index = |cell: Cell| cell.row * width + cell.col;
        for fence in fences.iter().filter(|fence| fence.is_passage_on(board)) {
            let (cell, direction) = (index(fence.cell()), fence.direction());
            links[cell] &= !way(direction);
            links[cell.wrapping_add(field.offsets[direction as usize])] &= !way(direction.opposite());
        }
        [field.start, field.target] = board.ends().map(|end| end.map_or(NOWHERE, index));
        Ok(field)
    }

    /// With no links and no ends.
    pub fn walled(rows: usize, cols: usize, meter: &Meter) -> Result<Field, Stop> {
        let (width, mut lease) = ((cols | 1).max(3), meter.lease());
        Ok(Field {
            width,
            start: NOWHERE,
            target: NOWHERE,
            free_ends: FreeEnds::default(),
            links: lease.table(rows * width, 0)?,
            required: Vec::new(),
            barred: Vec::new(),
            offsets: [width.wrapping_neg(), width, usize::MAX, 1],
            lease,
        })
    }

    /// With the cells that `clues` require, which must be on the board, and their one-way sides.
    pub fn with_clues(mut self, clues: &Clues, meter: &mut Meter) -> Result<Field, Stop> {
        self.required = clues.cells().map(|cell| self.number(cell)).collect();
        self.required.sort_unstable();
        self.required.dedup();
        if !clues.one_way.is_empty() {
            self.barred = self.lease.table(self.size(), 0)?;
        }
        for against in
            clues.one_way.iter().map(|side| side.flipped()).filter(|side| side.cell().col < self.width)
        {
            let cell = against.cell().row * self.width + against.cell().col;
            self.barred.get_mut(cell).into_iter().for_each(|ways| *ways |= way(against.direction()));
        }
        meter.tick(clues.one_way.len()).map(|()| self)
    }

    pub fn number(&self, cell: Cell) -> usize {
        cell.row * self.width + cell.col
    }

    /// The links of `cell` that a path may leave it by.
    #[inline]
    pub fn exits(&self, cell: usize) -> Ways {
        self.links[cell] & !self.barred.get(cell).unwrap_or(&0)
    }

    pub fn may_step(&self, cell: usize, direction: Direction) -> bool {
        self.exits(cell) & way(direction) != 0
    }

    #[inline]
    pub fn is_required(&self, cell: usize) -> bool {
        self.required.binary_search(&cell).is_ok()
    }

    /// Whether a cell that every path steps on has been dropped, so that there is no path.
    pub fn lacks_required(&self) -> bool {
        self.required.iter().any(|&cell| self.links[cell] == 0)
    }

    pub fn with_free_ends(self, free_ends: FreeEnds) -> Field {
        Field { free_ends, target: if free_ends.is_loop { NOWHERE } else { self.target }, ..self }
    }

    pub fn size(&self) -> usize {
        self.links.len()
    }

    pub fn place(&self, cell: usize) -> Cell {
        Cell::new((cell as u32 / self.width as u32) as usize, (cell as u32 % self.width as u32) as usize)
    }

    /// The cells that have links.
    pub fn cells(&self) -> impl Iterator<Item = usize> + '_ {
        self.links.iter().enumerate().filter(|&(_, &links)| links != 0).map(|(cell, _)| cell)
    }

    #[inline]
    pub fn beside(&self, cell: usize, direction: Direction) -> usize {
        cell.wrapping_add(self.offsets[direction as usize])
    }

    #[inline]
    pub fn neighbors(&self, cell: usize) -> impl Iterator<Item = usize> + '_ {
        each_way(self.links[cell]).map(move |direction| self.beside(cell, direction))
    }

    #[inline]
    pub fn is_end(&self, cell: usize) -> bool {
        cell == self.start || cell == self.target
    }

    pub fn fixed_ends(&self) -> impl Iterator<Item = usize> + use<> {
        [self.start, self.target].into_iter().filter(|&end| end != NOWHERE)
    }

    /// A bit for each free end that may lie on `cell`.
    #[inline]
    pub fn free_ends_on(&self, cell: usize) -> u8 {
        if self.is_end(cell) { 0 } else { self.free_ends.on(cell) }
    }

    #[inline]
    pub fn may_end(&self, cell: usize) -> bool {
        self.is_end(cell) || self.free_ends.on(cell) != 0
    }

    /// The edges that a path has at `cell`, if it uses the cell.
    #[inline]
    pub fn need(&self, cell: usize) -> u8 {
        2 - u8::from(self.is_end(cell))
    }

    /// Flips the edge from `cell` in `edges`, at both of its ends, and returns the other end.
    #[inline]
    pub fn toggle(&self, edges: &mut [Ways], cell: usize, direction: Direction) -> usize {
        let other = self.beside(cell, direction);
        edges[cell] ^= way(direction);
        edges[other] ^= way(direction.opposite());
        other
    }

    /// The step between two neighbors.
    #[inline]
    pub fn direction(&self, from: u32, to: u32) -> Direction {
        Direction::from_bits(usize::from(to > from) | usize::from(from.abs_diff(to) == 1) << 1)
    }

    pub fn path(&self, route: &[u32]) -> Path {
        route.windows(2).map(|pair| self.direction(pair[0], pair[1])).collect()
    }

    /// The cells that `edges` lead through from `from`, until they end or close a cycle.
    #[inline]
    pub fn follow<'a>(&'a self, edges: &'a [Ways], from: usize) -> impl Iterator<Item = u32> + 'a {
        let mut way_back = 0;
        let cells = std::iter::successors(Some(from), move |&cell| {
            let direction = each_way(edges[cell] & !way_back).next()?;
            way_back = way(direction.opposite());
            Some(self.beside(cell, direction)).filter(|&next| next != from)
        });
        cells.map(|cell| cell as u32)
    }

    /// Turns every cell that `keep` rejects into a wall.
    pub fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        for cell in 0..self.size() {
            if self.links[cell] != 0 && !keep(cell) {
                for direction in each_way(std::mem::take(&mut self.links[cell])) {
                    let other = self.beside(cell, direction);
                    self.links[other] &= !way(direction.opposite());
                }
            }
        }
    }

    /// The steps from `from` to each cell. The search ends early if it reaches `until`.
    pub fn distances(
        &self,
        from: usize,
        until: Option<usize>,
        lease: &mut Lease,
        meter: &mut Meter,
    ) -> Result<Vec<u32>, Stop> {
        let mut distances = lease.table(self.size(), UNREACHED)?;
        distances[from] = 0;
        let mut queue = VecDeque::with_capacity(32);
        queue.push_back(from as u32);
        while let Some(cell) = queue.pop_front().map(|cell| cell as usize).filter(|&cell| Some(cell) != until)
        {
            meter.tick(1)?;
            for next in self.neighbors(cell) {
                if distances[next] == UNREACHED {
                    distances[next] = distances[cell] + 1;
                    queue.push_back(next as u32);
                }
            }
        }
        Ok(distances)
    }

    /// A shortest path, if the target can be reached.
    pub fn shortest(&self, meter: &mut Meter) -> Result<Option<Route>, Stop> {
        let mut lease = meter.lease();
        let distances = self.distances(self.target, Some(self.start), &mut lease, meter)?;
        if distances[self.start] == UNREACHED {
            return Ok(None);
        }
        let nearer = |&cell: &usize| self.neighbors(cell).find(|&next| distances[next] < distances[cell]);
        let mut route = Vec::with_capacity(distances[self.start] as usize + 1);
        route.extend(std::iter::successors(Some(self.start), nearer).map(|cell| cell as u32));
        Ok(Some(route))
    }
}
