//! A path on one word as its edges, and the changes to it that take one square.

use super::Settled;
use crate::grid::{CellSet, Shape, Word};
use crate::model::Direction::{self, Down, Left, Right, Up};

/// Each edge is marked at its left or upper cell.
#[derive(Clone, Copy)]
pub struct Edges {
    pub rightward: Word,
    pub downward: Word,
    pub free: Word,
}

impl Edges {
    #[inline(always)]
    pub fn toggle_step(&mut self, shape: &Shape<Word>, pair: Word) {
        self.rightward.toggle(pair & shape.shift(pair, Left));
        self.downward.toggle(pair & shape.shift(pair, Up));
        self.free = self.free - pair;
    }

    /// Makes the path two longer: one side of a square gives way to the other three.
    #[inline(always)]
    pub fn push_sideways(&mut self, shape: &Shape<Word>) -> bool {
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
    pub fn flip_corner(&mut self, shape: &Shape<Word>, flipped: Word) -> Option<Word> {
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
    pub fn toggle_square(&mut self, shape: &Shape<Word>, square: Word) -> Word {
        let left_side = square | shape.shift(square, Down);
        self.rightward.toggle(left_side);
        self.downward.toggle(square | shape.shift(square, Right));
        left_side | shape.shift(left_side, Right)
    }

    #[inline(always)]
    pub fn settled(&self, shape: &Shape<Word>, start: usize, length: usize) -> Settled {
        // These two masks hold the XOR of the numbers of the ways at each cell. With the way back
        // XORed out, the way on is left.
        let (mut low_bits, mut high_bits) = (self.downward, self.rightward);
        low_bits.toggle(self.rightward);
        high_bits.toggle(shape.shift(self.rightward, Right));
        let ways_at =
            |cell| usize::from(low_bits.contains(cell)) | usize::from(high_bits.contains(cell)) << 1;
        let offsets = Direction::each(|direction| shape.beside(0, direction));
        let (mut cell, mut way_back, mut bits) = (start, 0, 0u128);
        for _ in 0..length {
            let way = ways_at(cell) ^ way_back;
            (cell, way_back) = (cell.wrapping_add(offsets[way]), way ^ 1);
            bits = bits >> 2 | (way as u128) << 126;
        }
        Settled::path(bits, length as u8)
    }
}
