//! The moves from a node, and `order`: which of them comes first.
//!
//! With much length to spend, the move with the fewest onward exits goes first, which hugs the
//! walls and leaves the free cells in one piece. Otherwise the move nearest the target does. Every
//! move is still tried, so no path is lost.

use std::hint::select_unpredictable;

use crate::engine::search::sets::SearchSet;
use crate::engine::search::state::{Terrain, Tip};
use crate::grid::CellSet;
use crate::grid::distance::DistanceMap;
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
        self.0 ^= first & first.wrapping_neg();
        first.trailing_zeros() as usize % 64
    }
}

/// A cell of the board, and whether the rule allows a move in `direction` to it over `usable` cells.
/// On one word it takes no branch, as none would be predicted.
#[inline(always)]
fn landing<C: SearchSet>(terrain: &Terrain<C>, tip: Tip, direction: Direction, usable: &C) -> (usize, bool) {
    let through = |cell| cell != terrain.target && usable.contains(cell);
    let end = match terrain.strides[tip.phase] {
        1 => terrain.shape.step_or_stay(tip.cell, direction),
        stride if C::IS_WORD => {
            // A move that is stopped on the way ends where it began.
            let (mut cell, mut is_open) = (terrain.shape.step_or_stay(tip.cell, direction), true);
            for _ in 1..stride {
                let next = terrain.shape.step_or_stay(cell, direction);
                is_open &= (next != cell) & (cell != terrain.target) & usable.contains(cell);
                cell = next;
            }
            select_unpredictable(is_open, cell, tip.cell)
        }
        stride => terrain.shape.slide(tip.cell, direction, stride, through).unwrap_or(tip.cell),
    };
    let may_end = (end != terrain.target) | (terrain.phase_after(tip.phase) == 0);
    (end, (end != tip.cell) & usable.contains(end) & may_end)
}

/// The moves in the order up, down, left, right.
#[inline(always)]
pub fn plain<C: SearchSet>(terrain: &Terrain<C>, tip: Tip, usable: &C) -> Moves {
    let mut moves = Moves::NONE;
    for direction in Direction::ALL.into_iter().rev() {
        moves.push_front_if(landing(terrain, tip, direction, usable).1, direction);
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
    let has_much = tip.left > distance(terrain, map, tip.cell, tip.phase) as usize + MUCH;
    let (mut keys, degree) = ([ABSENT; 4], usable.degrees(terrain.shape));
    for direction in Direction::ALL {
        let (end, is_allowed) = landing(terrain, tip, direction, usable);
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
