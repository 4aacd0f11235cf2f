//! Single steps and an exact length: the root bounds, then a shortest path grown to the length.

use crate::grid::{CellSet, Shape, Word, flood};
use crate::model::Direction::{self, Down, Left, Right, Up};
use crate::model::{Board, Outcome, Path, Reason};

/// Settles the case if that is cheap. The start must count as used.
#[inline]
pub fn settle_length(board: &Board, length: u64) -> Option<Outcome> {
    let refuted = |reason| Some(Outcome::without_path(reason));
    let (shape, [open, start, target]) = Shape::with_masks(board);
    // Each step changes the color and uses up a cell.
    let wrong_parity = (shape.dark.meets(start) != shape.dark.meets(target)) != (length % 2 == 1);
    if wrong_parity | (length >= open.len() as u64) {
        return refuted(if wrong_parity { Reason::Parity } else { Reason::Cells });
    }
    let length = length as usize;

    // The layers of a BFS from the target, merged modulo 3: enough to tell nearer from farther.
    let (mut layers, mut front, mut unseen) = ([Word::EMPTY, Word::EMPTY, target], target, open - target);
    let mut shortest = 0;
    while !front.meets(start) {
        front = shape.around(front) & unseen;
        if front.is_empty() {
            return refuted(Reason::Reach);
        }
        unseen = unseen - front;
        layers = [layers[1], layers[2], layers[0] | front];
        shortest += 1;
    }
    if shortest > length {
        return refuted(Reason::Distance);
    }

    let mut route = Route { rightward: Word::EMPTY, downward: Word::EMPTY, free: open - start };
    let mut here = start;
    for _ in 0..shortest {
        layers = [layers[2], layers[0], layers[1]];
        let next = (shape.around(here) & layers[2]).lowest();
        route.add_step(&shape, here | next);
        here = next;
    }
    if (shortest..length).step_by(2).all(|_| route.push_sideways(&shape)) {
        return Some(Outcome::found(route.path(&shape, board.start_index(), length), Reason::Construction));
    }

    // Only cells that the start reaches, and that are not dead ends, can be on a path.
    let reached = flood::fill(&shape, start, open - target) | target;
    let usable = flood::peel(&shape, reached, start | target) - start;
    if length > shape.longest_alternation(board.start_index(), &usable) {
        return refuted(Reason::Color);
    }
    None
}

/// A path as its edges, each marked at its left or upper cell.
struct Route {
    rightward: Word,
    downward: Word,
    free: Word,
}

impl Route {
    #[inline]
    fn add_step(&mut self, shape: &Shape<Word>, pair: Word) {
        self.rightward |= pair & shape.shift(pair, Left);
        self.downward |= pair & shape.shift(pair, Up);
        self.free = self.free - pair;
    }

    /// Makes the path two longer: one side of a square gives way to the other three.
    #[inline]
    fn push_sideways(&mut self, shape: &Shape<Word>) -> bool {
        let Route { rightward, downward, free } = *self;
        let (free_across, free_along) = (free & shape.shift(free, Left), free & shape.shift(free, Up));
        let corners = rightward & shape.shift(free_across, Up)
            | free_across & shape.shift(rightward, Up)
            | downward & shape.shift(free_along, Left)
            | free_along & shape.shift(downward, Left);
        let corner = corners.lowest();
        let (left_side, top_side) = (corner | shape.shift(corner, Down), corner | shape.shift(corner, Right));
        self.rightward.toggle(left_side);
        self.downward.toggle(top_side);
        self.free = free - left_side - shape.shift(left_side, Right);
        !corner.is_empty()
    }

    #[inline]
    fn path(&self, shape: &Shape<Word>, start: usize, length: usize) -> Path {
        let exits = [
            shape.shift(self.downward, Down),
            self.downward,
            shape.shift(self.rightward, Right),
            self.rightward,
        ];
        let (mut cell, mut way_back) = (start, 0);
        let step = |_| {
            let ways = (0..4).fold(0u32, |ways, way| ways | u32::from(exits[way].contains(cell)) << way);
            let direction = Direction::from_bits((ways & !way_back).trailing_zeros() as usize);
            (cell, way_back) = (shape.beside(cell, direction), 1 << direction.opposite() as u32);
            direction
        };
        (0..length).map(step).collect()
    }
}
