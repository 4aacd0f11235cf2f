//! How a path crosses a part's boundary, and how the crossings of two halves fit together.
//!
//! Within a part, a path is a set of strands, each of which pairs two corridors of the boundary.
//! The start and the target have corridors that lead off the board, so they need no other care.

use crate::grid::separators::Tree;

/// For each slot of a boundary, five bits: 0 if its corridor is unused, or else its mate's slot plus 1.
pub type Pairing = u128;

/// The longest boundary that a pairing holds.
pub const SLOTS: usize = 25;
const BITS: usize = 5;
/// A seam has places for the slots of the whole, and then for each half's shared corridors.
const PLACES: usize = 32;

/// For each place, a 1 in its slot, or nothing if it is no slot of the whole.
static UNITS: [Pairing; 4 * PLACES] = {
    let (mut units, mut slot) = ([0; 4 * PLACES], 0);
    while slot < SLOTS {
        units[slot] = 1 << (BITS * slot);
        slot += 1;
    }
    units
};
const ALL_UNITS: Pairing = ((1 << (BITS * SLOTS)) - 1) / ((1 << BITS) - 1);

/// One strand between two places, or nothing unless both are slots.
#[inline(always)]
pub fn strand(a: usize, b: usize) -> Pairing {
    let code = |place: usize| if place < PLACES { place as u128 + 1 } else { 0 };
    (UNITS[a] * code(b)) | (UNITS[b] * code(a))
}

/// A 1 in each used slot.
#[inline(always)]
fn used(pairing: Pairing) -> Pairing {
    (((pairing & (15 * ALL_UNITS)) + 15 * ALL_UNITS) | pairing) >> (BITS - 1) & ALL_UNITS
}

#[inline(always)]
fn mate(pairing: Pairing, slot: usize) -> Option<usize> {
    ((pairing >> (BITS * slot)) as usize % (1 << BITS)).checked_sub(1)
}

/// A half's pairing, in the places of a seam.
#[derive(Clone, Copy)]
pub struct Piece {
    /// The strands that do not touch the seam.
    finished: Pairing,
    /// The shared corridors that it uses.
    pub shared: u32,
    pub strands: u32,
    /// Where the strand from each shared corridor ends.
    mates: [u8; PLACES],
}

/// Where the two halves of a part meet.
pub struct Seam {
    pub halves: [usize; 2],
    /// The corridors between them.
    pub corridors: Vec<u32>,
    /// The place of each slot of each half.
    places: [[u8; PLACES]; 2],
    widths: [usize; 2],
}

impl Seam {
    pub fn new(tree: &Tree, part: usize, halves: [usize; 2]) -> Seam {
        let whole = &tree.parts[part].boundary;
        let boundaries = halves.map(|half| &tree.parts[half].boundary);
        let is_shared = |corridor: &u32| whole.binary_search(corridor).is_err();
        let corridors = boundaries[0].iter().copied().filter(is_shared).collect();
        let mut places = [[0; PLACES]; 2];
        for (side, (places, boundary)) in places.iter_mut().zip(boundaries).enumerate() {
            let mut shared = (side + 1) * PLACES..;
            for (place, corridor) in places.iter_mut().zip(boundary) {
                *place = whole.binary_search(corridor).ok().or_else(|| shared.next()).unwrap_or(0) as u8;
            }
        }
        Seam { halves, corridors, places, widths: boundaries.map(Vec::len) }
    }

    /// The corridors that a piece's `shared` stands for.
    pub fn corridors_in(&self, shared: u32) -> impl Iterator<Item = u32> {
        (0..)
            .zip(&self.corridors)
            .filter(move |(bit, _)| shared >> bit & 1 == 1)
            .map(|(_, &corridor)| corridor)
    }

    #[inline]
    pub fn piece(&self, side: usize, pairing: Pairing) -> Piece {
        let mut piece = Piece { finished: 0, shared: 0, strands: 0, mates: [0; PLACES] };
        let (places, mut left) = (&self.places[side], used(pairing));
        while left != 0 {
            let slot = left.trailing_zeros() as usize / BITS;
            let other = mate(pairing, slot).unwrap_or(slot);
            left ^= UNITS[slot] | UNITS[other];
            let [a, b] = [slot, other].map(|slot| usize::from(places[slot]) % (4 * PLACES));
            piece.finished |= strand(a, b);
            piece.strands += 1;
            for (from, to) in [(a, b), (b, a)] {
                // No seam is long enough to use the last place, so it takes what is not shared.
                piece.mates[if from < PLACES { PLACES - 1 } else { from % PLACES }] = to as u8;
                piece.shared |= u32::from(from >= PLACES) << (from % PLACES);
            }
        }
        piece
    }

    /// A test of whether a half's pairing uses just those corridors of the whole that `whole` does.
    pub fn agreement(&self, side: usize, whole: Pairing) -> impl Fn(Pairing) -> bool {
        let (mut outer, mut wanted) = (0, 0);
        for (unit, &place) in UNITS.iter().zip(&self.places[side][..self.widths[side]]) {
            if usize::from(place) < PLACES {
                outer |= unit;
                wanted |= mate(whole, place.into()).map_or(0, |_| *unit);
            }
        }
        move |pairing| used(pairing) & outer == wanted
    }
}

/// The pairing of the whole, from pieces that use the same shared corridors. `None` if they close a cycle.
#[inline(always)]
pub fn sew(first: &Piece, second: &Piece) -> Option<Pairing> {
    let mut mates = [0; 4 * PLACES];
    mates[PLACES..2 * PLACES].copy_from_slice(&first.mates);
    mates[2 * PLACES..3 * PLACES].copy_from_slice(&second.mates);
    let (mut pairing, mut left, mut is_cycle) = (first.finished | second.finished, first.shared, false);
    while left != 0 {
        let corridor = left.trailing_zeros() as usize;
        left &= left - 1;
        let [a, b] = [1, 2].map(|side| usize::from(mates[side * PLACES + corridor]) % (4 * PLACES));
        is_cycle |= a == 2 * PLACES + corridor;
        (mates[a], mates[b]) = (b as u8, a as u8);
        pairing |= strand(a, b);
    }
    (!is_cycle).then_some(pairing)
}
