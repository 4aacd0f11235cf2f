//! A path on an empty board, and the ways to change it. The cells off it will be the walls.

use std::ops::Range;

use crate::model::Cell;
use crate::random::Random;

/// Cells are numbered with a margin round the board, so that every cell has four neighbors.
pub struct Track {
    pub width: usize,
    /// From the start. A loop has its first cell again at the end.
    pub cells: Vec<usize>,
    /// On the board, and not on the path.
    is_vacant: Vec<bool>,
}

/// Cells to put in place of a stretch of the path.
pub struct Change(Range<usize>, Vec<usize>);

impl Track {
    pub fn new(rows: usize, cols: usize, first: Cell) -> Track {
        let width = cols + 2;
        let is_inside =
            |index: usize| (1..=rows).contains(&(index / width)) && (1..=cols).contains(&(index % width));
        let mut track =
            Track { width, cells: Vec::new(), is_vacant: (0..(rows + 2) * width).map(is_inside).collect() };
        track.extend(track.index(first));
        track
    }

    pub fn index(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.width + cell.col + 1
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell::new(index / self.width - 1, index % self.width - 1)
    }

    /// The number of indices.
    pub fn area(&self) -> usize {
        self.is_vacant.len()
    }

    pub fn is_vacant(&self, index: usize) -> bool {
        self.is_vacant[index]
    }

    pub fn head(&self) -> usize {
        self.cells[self.cells.len() - 1]
    }

    pub fn is_loop(&self) -> bool {
        self.cells.len() > 1 && self.cells[0] == self.head()
    }

    pub fn open_count(&self) -> usize {
        self.cells.len() - usize::from(self.is_loop())
    }

    pub fn neighbors(&self, index: usize) -> [usize; 4] {
        neighbors(index, self.width)
    }

    pub fn extend(&mut self, index: usize) {
        self.is_vacant[index] = false;
        self.cells.push(index);
    }

    /// Keeps the first `len` cells of a path that is no loop.
    pub fn truncate(&mut self, len: usize) {
        self.apply(Change(len..self.cells.len(), Vec::new()));
    }

    /// Returns the change that undoes this one.
    pub fn apply(&mut self, Change(stretch, cells): Change) -> Change {
        let now = stretch.start..stretch.start + cells.len();
        let removed: Vec<usize> = self.cells.splice(stretch, cells).collect();
        removed.iter().for_each(|&index| self.is_vacant[index] = true);
        self.cells[now.clone()].iter().for_each(|&index| self.is_vacant[index] = false);
        Change(now, removed)
    }

    /// Joins the head to a neighbor that is on the path, and cuts the edge after that neighbor. The
    /// path keeps its cells and its start, and has another head.
    pub fn bite(&mut self, neighbor: usize) {
        if let Some(place) = self.cells.iter().rposition(|&index| index == neighbor) {
            self.cells[place + 1..].reverse();
        }
    }

    /// Two more cells: the edge after `place` becomes a bend to one side.
    pub fn push(&self, place: usize, random: &mut Random) -> Option<Change> {
        let &[from, to] = self.cells.get(place..)?.first_chunk()?;
        let aside = if from.abs_diff(to) == 1 { self.width } else { 1 };
        let bend = if random.below(2) == 0 { [from + aside, to + aside] } else { [from - aside, to - aside] };
        bend.iter().all(|&index| self.is_vacant[index]).then(|| Change(place + 1..place + 1, bend.into()))
    }

    /// Two fewer cells: the bend after `place` becomes an edge.
    pub fn pull(&self, place: usize) -> Option<Change> {
        let &[from, _, _, to] = self.cells.get(place..)?.first_chunk()?;
        let may_shrink = !self.is_loop() || self.open_count() > 4;
        (may_shrink && self.neighbors(from).contains(&to)).then(|| Change(place + 1..place + 3, Vec::new()))
    }

    /// As many cells: the corner after `place` trades places with the wall across from it.
    pub fn flip(&self, place: usize) -> Option<Change> {
        let &[from, corner, to] = self.cells.get(place..)?.first_chunk()?;
        let across = from + to - corner;
        self.is_vacant[across].then(|| Change(place + 1..place + 2, vec![across]))
    }

    /// One more cell, before the start if `end` is 0, and else after the head.
    pub fn lengthen(&self, end: usize, random: &mut Random) -> Option<Change> {
        let (from, place) = if end == 0 { (self.cells[0], 0) } else { (self.head(), self.cells.len()) };
        let next = self.neighbors(from)[random.index(4)];
        self.is_vacant[next].then(|| Change(place..place, vec![next]))
    }

    /// One cell fewer, at the same end.
    pub fn shorten(&self, end: usize) -> Option<Change> {
        let place = if end == 0 { 0 } else { self.cells.len() - 1 };
        (self.cells.len() > 2).then(|| Change(place..place + 1, Vec::new()))
    }
}

/// Opposite ones differ in the lowest bit of their place.
pub fn neighbors(index: usize, width: usize) -> [usize; 4] {
    [index - width, index + width, index - 1, index + 1]
}
