//! What one cell can do to the strands.
//!
//! The frontier has a slot for each column: the next cell to be swept in it, at which a strand may
//! have arrived. Only the cell in hand can have two, from above and from the left. They are joined
//! at once, and the cell is then *full*. That halves the states of a frontier made of edges.

use super::words::Edit;

/// The slots of the cell in hand and of the next. Bit 0 and bit 1 say which have a strand.
pub type Pair = usize;
const NEITHER: Pair = 0;
const FIRST: Pair = 1;
const SECOND: Pair = 2;
const BOTH: Pair = 3;
/// One slot is full: the first before a move, the second after it. Bit 0 is for the other.
pub const FULL: Pair = 4;
const FULL_AND_STRAND: Pair = 5;
pub const PAIRS: usize = 6;

// The edges that a move takes.
const NO_EDGE: u8 = 0;
pub const DOWN: u8 = 1;
pub const RIGHT: u8 = 2;

/// A pair, what it becomes, the edges taken, and the edit of the word if there is one.
type Choice = (Pair, Pair, u8, Option<Edit>);

/// Any order would be right. In this one, most blocks are handed on whole by their last move.
const THROUGH: &[Choice] = &[
    (BOTH, FULL, RIGHT, Some(Edit::Join)),
    (BOTH, BOTH, DOWN, None),
    (NEITHER, BOTH, DOWN | RIGHT, Some(Edit::Begin)),
    (NEITHER, NEITHER, NO_EDGE, None),
    (FULL, NEITHER, NO_EDGE, None),
    (FULL_AND_STRAND, SECOND, NO_EDGE, None),
    (SECOND, SECOND, NO_EDGE, None),
    (SECOND, FULL_AND_STRAND, DOWN | RIGHT, None),
    (FIRST, SECOND, RIGHT, None),
    (FIRST, FIRST, DOWN, None),
];

const AT_ENDPOINT: &[Choice] = &[
    (NEITHER, FIRST, DOWN, Some(Edit::Leave)),
    (NEITHER, SECOND, RIGHT, Some(Edit::Leave)),
    (SECOND, BOTH, DOWN, Some(Edit::Leave)),
    (SECOND, FULL, RIGHT, Some(Edit::Arrive)),
    (FIRST, NEITHER, NO_EDGE, Some(Edit::Arrive)),
    (BOTH, SECOND, NO_EDGE, Some(Edit::Arrive)),
];

#[derive(Clone, Copy)]
pub struct Move {
    pub from: Pair,
    pub to: Pair,
    pub edit: Option<Edit>,
    pub edges: u8,
    pub cost: u32,
    /// The strands in `from`.
    pub own_strands: u8,
    /// The bit of the free end that it puts on the cell, or 0.
    pub free_end: u8,
    /// No later move reads `from`.
    pub is_last: bool,
}

/// An open cell, with the costs of its choices.
pub struct Site {
    pub is_endpoint: bool,
    pub is_required: bool,
    /// A bit for each free end that may lie here.
    pub free_ends: u8,
    pub skip_cost: u32,
    /// For the edges down and right, where they exist, the costs of taking and of skipping them.
    pub edges: [Option<(u32, u32)>; 2],
}

impl Site {
    /// Whether a partial path can go on in two ways here. With given ends, it never can in more.
    pub fn is_fork(&self) -> bool {
        self.edges.iter().all(Option::is_some)
    }

    /// No move costs more.
    pub fn most_cost(&self) -> u32 {
        self.skip_cost + self.edges.iter().flatten().map(|&(take, skip)| take.max(skip)).sum::<u32>()
    }

    /// The moves that cost at most `cap`.
    pub fn moves(&self, cap: u32) -> Vec<Move> {
        let mut moves: Vec<Move> = Vec::with_capacity(THROUGH.len());
        let as_free_end =
            [1, 2].into_iter().filter(|end| self.free_ends & end != 0).map(|end| (AT_ENDPOINT, end));
        let roles = as_free_end.chain([(if self.is_endpoint { AT_ENDPOINT } else { THROUGH }, 0)]);
        for (choices, free_end) in roles {
            for &(from, to, edges, edit) in choices {
                let is_skipped = edges == NO_EDGE && matches!(from, NEITHER | SECOND);
                let edge_costs =
                    [DOWN, RIGHT].into_iter().zip(self.edges).map(|(edge, costs)| match edges & edge {
                        NO_EDGE => Some(costs.map_or(0, |(_, skip)| skip)),
                        _ => costs.map(|(take, _)| take),
                    });
                let cost =
                    edge_costs.sum::<Option<u32>>().map(|cost| cost + u32::from(is_skipped) * self.skip_cost);
                if let Some(cost) = cost.filter(|&cost| cost <= cap && !(is_skipped && self.is_required)) {
                    moves.iter_mut().for_each(|earlier| earlier.is_last &= earlier.from != from);
                    let own_strands = (from % FULL).count_ones() as u8;
                    moves.push(Move { from, to, edit, edges, cost, own_strands, free_end, is_last: true });
                }
            }
        }
        moves
    }
}
