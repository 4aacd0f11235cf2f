//! Single steps and an exact length: the root bounds, then a shortest path grown to the length.

use super::Settled;
use crate::grid::{CellSet, Shape, Word, flood};
use crate::model::Direction::{self, Down, Left, Right, Up};
use crate::model::{Board, Reason};

/// Settles the case if that is cheap. The start must count as used.
#[inline(always)]
pub fn settle_length(board: &Board, length: u64) -> Option<Settled> {
    let refuted = |reason| Some(Settled::refuted(reason));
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

    let mut edges = Edges { rightward: Word::EMPTY, downward: Word::EMPTY, free: open - start };
    let mut here = start;
    for _ in 0..shortest {
        layers = [layers[2], layers[0], layers[1]];
        let next = (shape.around(here) & layers[2]).lowest();
        edges.add_step(&shape, here | next);
        here = next;
    }
    let mut missing = length - shortest;
    while missing > 0 && edges.push_sideways(&shape) {
        missing -= 2;
    }
    if missing > 0 {
        // Only cells that the start reaches, and that are not dead ends, can be on a path.
        let reached = flood::fill(&shape, start, open - target) | target;
        let is_too_long =
            |usable: Word| length > shape.longest_alternation(board.start_index(), &(usable - start));
        if is_too_long(flood::peel(&shape, reached, start | target)) {
            return refuted(if is_too_long(reached) { Reason::Color } else { Reason::Deadend });
        }
    }
    // Turning a corner inside out moves a free cell, which may let another push through.
    let mut flipped = Word::EMPTY;
    while missing > 0 {
        flipped |= edges.flip_corner(&shape, flipped)?;
        while missing > 0 && edges.push_sideways(&shape) {
            missing -= 2;
        }
    }
    Some(edges.settled(&shape, board.start_index(), length))
}

/// A path as its edges, each marked at its left or upper cell.
struct Edges {
    rightward: Word,
    downward: Word,
    free: Word,
}

impl Edges {
    #[inline(always)]
    fn add_step(&mut self, shape: &Shape<Word>, pair: Word) {
        self.rightward |= pair & shape.shift(pair, Left);
        self.downward |= pair & shape.shift(pair, Up);
        self.free = self.free - pair;
    }

    /// Makes the path two longer: one side of a square gives way to the other three.
    #[inline(always)]
    fn push_sideways(&mut self, shape: &Shape<Word>) -> bool {
        let Edges { rightward, downward, free } = *self;
        let (free_across, free_along) = (free & shape.shift(free, Left), free & shape.shift(free, Up));
        let corners = rightward & shape.shift(free_across, Up)
            | free_across & shape.shift(rightward, Up)
            | downward & shape.shift(free_along, Left)
            | free_along & shape.shift(downward, Left);
        self.free = free - self.toggle_square(shape, corners.lowest());
        !corners.is_empty()
    }

    /// Goes round a square by its free corner instead, and returns the square. Squares are named
    /// by their upper left cell, and those of `flipped` are passed over.
    #[inline(always)]
    fn flip_corner(&mut self, shape: &Shape<Word>, flipped: Word) -> Option<Word> {
        let (top, left, free) = (self.rightward, self.downward, self.free);
        let (bottom, right, free_below) =
            (shape.shift(top, Up), shape.shift(left, Left), shape.shift(free, Up));
        let falling = top & left & shape.shift(free_below, Left) | bottom & right & free;
        let rising = top & right & free_below | bottom & left & shape.shift(free, Left);
        let square = Some(((falling | rising) - flipped).lowest()).filter(|square| !square.is_empty())?;
        let falling_diagonal = square | shape.shift(shape.shift(square, Down), Right);
        let cells = self.toggle_square(shape, square);
        self.free.toggle(if square.meets(falling) { falling_diagonal } else { cells - falling_diagonal });
        Some(square)
    }

    /// Flips all four edges of a square, and returns its cells.
    #[inline(always)]
    fn toggle_square(&mut self, shape: &Shape<Word>, square: Word) -> Word {
        let left_side = square | shape.shift(square, Down);
        self.rightward.toggle(left_side);
        self.downward.toggle(square | shape.shift(square, Right));
        left_side | shape.shift(left_side, Right)
    }

    #[inline(always)]
    fn settled(&self, shape: &Shape<Word>, start: usize, length: usize) -> Settled {
        // These two masks hold the XOR of the numbers of the ways at each cell. With the way back
        // XORed out, the way on is left.
        let (mut low_bits, mut high_bits) = (self.downward, self.rightward);
        low_bits.toggle(self.rightward);
        high_bits.toggle(shape.shift(self.rightward, Right));
        let ways_at =
            |cell| usize::from(low_bits.contains(cell)) | usize::from(high_bits.contains(cell)) << 1;
        let offsets = Direction::ALL.map(|direction| shape.beside(0, direction));
        let (mut cell, mut way_back, mut bits) = (start, 0, 0u128);
        for _ in 0..length {
            let way = ways_at(cell) ^ way_back;
            (cell, way_back) = (cell.wrapping_add(offsets[way]), way ^ 1);
            bits = bits >> 2 | (way as u128) << 126;
        }
        Settled::path(bits, length as u8)
    }
}
