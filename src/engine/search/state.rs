//! What the techniques are shown: the board as the search sees it, and one node.

use crate::grid::Shape;

/// What does not change during a search.
pub struct Terrain<'a, C> {
    pub shape: &'a Shape<C>,
    pub strides: &'a [u32],
    pub target: usize,
}

impl<C> Terrain<'_, C> {
    #[inline(always)]
    pub fn phase_after(&self, phase: usize) -> usize {
        if phase + 1 == self.strides.len() { 0 } else { phase + 1 }
    }
}

/// The head of the path. With the free cells, it fixes the whole future of the search.
#[derive(Clone, Copy)]
pub struct Node {
    pub cell: usize,
    /// The index of the next move's stride.
    pub phase: usize,
    /// The length still to be spent: exactly or at least, as the goal says. 0 without a length.
    pub left: usize,
}
