//! Single steps and an exact length: the root bounds, then a shortest path grown to the length.

use super::edges::Edges;
use super::{Settled, cover};
use crate::grid::{CellSet, Shape, Word, flood};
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
        edges.toggle_step(&shape, here | next);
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
        let Some(square) = edges.flip_corner(&shape, flipped) else {
            return cover::settle(board, edges, length, missing);
        };
        flipped |= square;
        while missing > 0 && edges.push_sideways(&shape) {
            missing -= 2;
        }
    }
    Some(edges.settled(&shape, board.start_index(), length))
}
