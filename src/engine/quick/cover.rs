//! What is left to try at the root when no square lengthens the path: alternating walks.
//!
//! A walk that takes edges outside and inside a set by turns can be flipped, which adds an edge at
//! each of its ends and leaves every other cell with as many as it had. Such walks grow the path to
//! a *cover*, a path and some cycles, and the cycles are then spliced in. And where no walk is left,
//! no set with at most two edges a cell is larger, so no path is longer: the matching bound.

use super::Settled;
use super::edges::Edges;
use crate::grid::blocks::between_by_words;
use crate::grid::{Shape, Word, flood};
use crate::model::Direction::{Down, Left, Right, Up};
use crate::model::{Board, Reason};

/// Failed attempts to take in free cells, after which the search takes over.
const FAILURES: u32 = 3;

/// For each direction, the cells that a step that way may leave.
type Ways = [Word; 4];

/// `edges` are a path that is `missing` steps short of `length`.
#[inline(never)]
pub fn settle(board: &Board, mut edges: Edges, length: usize, mut missing: usize) -> Option<Settled> {
    let (shape, [open, start, target]) = Shape::with_masks(board);
    let block =
        between_by_words(|cell| shape.around(cell), open, (start, target), &mut [[Word::EMPTY; 3]; 64])?;
    if length > shape.longest_alternation(board.start_index(), &block) {
        return Some(Settled::refuted(Reason::Blocks));
    }
    edges.free = edges.free & block;
    let mut walks = Walks { shape: &shape, cells: block | start, layers: [Word::EMPTY; 66] };
    let (mut shunned, mut failures) = (Word::EMPTY, 0);
    while missing > 0 && failures < FAILURES {
        if edges.push_sideways(&shape) {
            missing -= 2;
            continue;
        }
        let mut grown = edges;
        let Some((first, gain)) = walks.take_in(&mut grown, edges.free - shunned) else { break };
        match gain.filter(|&gain| gain <= missing) {
            Some(gain) => (edges, missing) = (grown, missing - gain),
            None => (shunned, failures) = (shunned | first, failures + 1),
        }
    }
    if missing == 0 {
        let path = splice(&shape, edges, start | target)?;
        return Some(path.settled(&shape, board.start_index(), length));
    }
    for _ in 0..missing {
        let [up, down, left, right] = ways(&shape, edges);
        let has_two = up & down | left & right | (up | down) & (left | right);
        let short = walks.cells - has_two - start - target;
        if walks.alternate(&mut edges, short, Word::EMPTY).is_none() {
            return Some(Settled::refuted(Reason::Matching));
        }
    }
    None
}

struct Walks<'a> {
    shape: &'a Shape<Word>,
    cells: Word,
    /// The cells that a walk reaches first in each number of steps.
    layers: [Word; 66],
}

impl Walks<'_> {
    /// Gives two of the `wanted` cells an edge each, and then tries to join them. Returns one of
    /// them, and the cells gained if `edges` are a cover again.
    #[inline(always)]
    fn take_in(&mut self, edges: &mut Edges, wanted: Word) -> Option<(Word, Option<usize>)> {
        // A walk through the cover comes first. One between two free cells would only start a cycle.
        let (shape, free) = (self.shape, edges.free);
        let mut patches = wanted & shape.around(wanted);
        while !patches.is_empty() {
            let patch = flood::fill(shape, patches.lowest(), patches);
            if let Some(doors) = self.alternate(edges, patch, free) {
                let [down, up, right, left] = shape.shifts([patch; 4]);
                let crossing = self.flip(edges, [[up, down, left, right]; 2], doors, Word::EMPTY);
                return Some((doors & shape.dark, crossing.map(|(_, steps)| steps + 1)));
            }
            patches = patches - patch;
        }
        let loose = self.alternate(edges, wanted, free)?;
        Some((loose & shape.dark, self.alternate(edges, loose, Word::EMPTY).map(|_| 2)))
    }

    /// `flip` for an alternating walk. Returns its two ends.
    #[inline(always)]
    fn alternate(&mut self, edges: &mut Edges, ends: Word, barred: Word) -> Option<Word> {
        let inside = ways(self.shape, *edges);
        let outside = std::array::from_fn(|way| self.cells - inside[way]);
        self.flip(edges, [outside, inside], ends, barred).map(|(ends, _)| ends)
    }

    /// Flips a shortest walk from a dark cell of `ends` to a light one, whose first step is not onto
    /// `barred`. Returns its two ends and its length.
    #[inline(never)]
    fn flip(
        &mut self,
        edges: &mut Edges,
        [from_dark, from_light]: [Ways; 2],
        ends: Word,
        mut barred: Word,
    ) -> Option<(Word, usize)> {
        let shape = self.shape;
        let (mut dark, mut unseen, mut steps) = (ends & shape.dark, self.cells - (ends & shape.dark), 0);
        let last = loop {
            let light = (across(shape, dark, from_dark) & unseen) - std::mem::take(&mut barred);
            (self.layers[steps], self.layers[steps + 1]) = (dark, light);
            if light.meets(ends) {
                break (light & ends).lowest();
            }
            dark = across(shape, light, from_light) & unseen;
            if dark.is_empty() {
                return None;
            }
            (unseen, steps) = (unseen - light - dark, steps + 2);
        };
        let mut here = last;
        for step in (0..=steps).rev() {
            let ways = if step % 2 == 0 { from_dark } else { from_light };
            let next = (across(shape, here, ways) & self.layers[step]).lowest();
            edges.toggle_step(shape, here | next);
            here = next;
        }
        Some((here | last, steps + 1))
    }
}

/// For each direction, the cells that have an edge that way.
#[inline(always)]
fn ways(shape: &Shape<Word>, Edges { rightward, downward, .. }: Edges) -> Ways {
    [shape.shift(downward, Down), downward, shape.shift(rightward, Right), rightward]
}

/// Where one step along `ways` leads from `cells`.
#[inline(always)]
fn across(shape: &Shape<Word>, cells: Word, ways: Ways) -> Word {
    let [up, down, left, right] = shape.shifts(cells.within_each(ways));
    up | down | left | right
}

/// Joins each cycle of a cover to its path, at a square where they run side by side.
#[inline(always)]
fn splice(shape: &Shape<Word>, mut edges: Edges, ends: Word) -> Option<Edges> {
    let mut path = ends;
    loop {
        let ways = ways(shape, edges);
        let mut front = path;
        while !front.is_empty() {
            front = across(shape, front, ways) - path;
            path |= front;
        }
        let Edges { rightward, downward, .. } = edges;
        if ((rightward | downward) - path).is_empty() {
            return Some(edges);
        }
        let squares = rightward & shape.shift(rightward, Up) & (path ^ shape.shift(path, Up))
            | downward & shape.shift(downward, Left) & (path ^ shape.shift(path, Left));
        edges.toggle_square(shape, Some(squares.lowest()).filter(|square| !square.is_empty())?);
    }
}
