//! The moves from a node, and `order`: which of them comes first.
//!
//! With much length to spend, the move with the fewest onward exits goes first, which hugs the
//! walls and leaves the free cells in one piece. Otherwise the move nearest the target does. Every
//! move is still tried, so no path is lost.

use std::hint::select_unpredictable;

use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{Terrain, Tip};
use crate::grid::distance::DistanceMap;
use crate::grid::{Bits, CellSet};
use crate::model::Direction;

/// Spare length above which a path has "much to spend".
const MUCH: usize = 4;
/// The greatest distance that a move's rank has room for.
const FAR: u32 = (1 << 25) - 1;

/// The moves that a node has yet to try, in one of two forms. A list has a direction in the low two
/// of each three bits, from the lowest. A set, for single steps on one word, has the cells stepped on.
#[derive(Clone, Copy, Default)]
pub struct Moves(u64);

impl Moves {
    pub const NONE: Moves = Moves(0);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn push_front_if(&mut self, is_allowed: bool, direction: Direction) {
        self.0 = select_unpredictable(is_allowed, self.0 << 3 | 4 | direction as u64, self.0);
    }

    #[inline(always)]
    pub fn pop_from_list(&mut self) -> Direction {
        let first = Direction::from_bits(self.0 as usize);
        self.0 >>= 3;
        first
    }

    #[inline(always)]
    pub fn set<C: CellSet>(terrain: &Terrain<C>, tip: Tip, usable: &C) -> Moves {
        Moves(terrain.word_cells.neighbors[tip.cell % 64] & usable.words()[0])
    }

    /// The next cell to step on from `cell`, in the order of `plain`.
    #[inline(always)]
    pub fn pop_from_set<C>(&mut self, terrain: &Terrain<C>, cell: usize) -> usize {
        let vertical = self.0 & terrain.word_cells.columns[cell % 64];
        let first = select_unpredictable(vertical != 0, vertical, self.0);
        let next = first.trailing_zeros() as usize % 64;
        self.0 &= !(1 << next);
        next
    }
}

/// For each direction, a cell of the board, and whether the rule allows a move to it.
pub type Landings = [(usize, bool); 4];

/// The moves over `usable` cells. A single step takes no branch, as none would be predicted.
#[inline(always)]
pub fn landings_by_cells<C: CellSet>(terrain: &Terrain<C>, tip: Tip, usable: &C) -> Landings {
    let through = |cell| cell != terrain.target && usable.contains(cell);
    let mut landings = [(0, false); 4];
    for direction in Direction::ALL {
        let end = match terrain.strides[tip.phase] {
            1 => terrain.shape.step_or_stay(tip.cell, direction),
            stride => terrain.shape.slide(tip.cell, direction, stride, through).unwrap_or(tip.cell),
        };
        let may_end = (end != terrain.target) | (terrain.phase_after(tip.phase) == 0);
        landings[direction as usize] = (end, (end != tip.cell) & usable.contains(end) & may_end);
    }
    landings
}

/// The same by shifts, which pays only for a board that lies in the first word.
#[inline(always)]
pub fn landings_by_words<const N: usize>(terrain: &Terrain<Bits<N>>, tip: Tip, usable: Bits<N>) -> Landings {
    let through = usable - Bits::only(terrain.target);
    let allowed = if terrain.phase_after(tip.phase) == 0 { usable } else { through };
    let [up, down, left, right] =
        terrain.shape.slides([Bits::only(tip.cell); 4], terrain.strides[tip.phase], through);
    let landing = |end: Bits<N>| (end.0[0].trailing_zeros() as usize % 64, end.meets(allowed));
    [landing(up), landing(down), landing(left), landing(right)]
}

/// The moves in the order up, down, left, right.
#[inline(always)]
pub fn plain<C: SearchSet>(terrain: &Terrain<C>, tip: Tip, usable: &C) -> Moves {
    let (mut moves, landings) = (Moves::NONE, usable.landings(terrain, tip));
    for direction in Direction::ALL.into_iter().rev() {
        moves.push_front_if(landings[direction as usize].1, direction);
    }
    moves
}

/// Without a map, the Manhattan distance stands in.
#[inline(always)]
fn distance<C: SearchSet>(terrain: &Terrain<C>, map: Option<&DistanceMap>, cell: usize, phase: usize) -> u32 {
    match map {
        Some(map) => map.get(cell, phase).map_or(FAR, |distance| distance.min(FAR)),
        None => terrain.manhattan(cell) as u32,
    }
}

/// The moves, best first.
#[inline(always)]
pub fn best_first<C: SearchSet>(
    terrain: &Terrain<C>,
    tip: Tip,
    usable: &C,
    map: Option<&DistanceMap>,
) -> Moves {
    const ABSENT: u32 = u32::MAX;
    let landings = usable.landings(terrain, tip);
    let has_much = tip.left > distance(terrain, map, tip.cell, tip.phase) as usize + MUCH;
    let (mut keys, degree) = ([ABSENT; 4], usable.degrees(terrain.shape));
    for direction in Direction::ALL {
        let (end, is_allowed) = landings[direction as usize];
        let distance = distance(terrain, map, end, terrain.phase_after(tip.phase));
        let rank = if has_much { (degree(end) as u32) << 25 | (FAR - distance) } else { distance };
        keys[direction as usize] = select_unpredictable(is_allowed, rank << 2 | direction as u32, ABSENT);
    }
    // A sorting network, because these comparisons would not be predicted.
    for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        (keys[a], keys[b]) = (keys[a].min(keys[b]), keys[a].max(keys[b]));
    }
    let mut moves = Moves::NONE;
    for key in keys.into_iter().rev() {
        moves.push_front_if(key != ABSENT, Direction::from_bits(key as usize));
    }
    moves
}
