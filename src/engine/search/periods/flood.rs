//! The flood over a lattice, forward and then backward, that never turns straight back.
//!
//! Its *front* holds, for each of the four ways, the cells just entered that way.

use wide::u64x2;

use crate::grid::{Bits, words};

/// One step of the pattern, onto the color that is the lowest bit of the stage's index. Under an
/// odd period, each step of the pattern has two stages.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Stage<const N: usize> {
    /// For each way, the cells that this step enters in some walk of the last flood.
    pub live: [Bits<N>; 4],
    /// Those that the flood under way may yet enter.
    pub unseen: [Bits<N>; 4],
    pub begins_move: bool,
    pub begins_node: bool,
}

/// Marks as live the steps of the walks between two ends, and returns the cells of each color that
/// they enter. The first end is a cell and the stage that leaves it, and the second one that enters
/// it. Steps much further than `steps` from either are left out.
#[inline(always)]
pub fn between<const N: usize>(
    pairs: &mut [[Stage<N>; 2]],
    width: usize,
    entries: &[[Bits<N>; 4]; 2],
    [(position, first_stage), (target, last_stage)]: [(usize, usize); 2],
    steps: usize,
) -> [Bits<N>; 2] {
    let (half_row, count) = (width as u32 / 2, pairs.len());
    for [even, odd] in &mut *pairs {
        (even.unseen, odd.unseen) = (entries[0], entries[1]);
    }
    let (mut front, mut pair) = ([Lanes::only(position / 2); 4], first_stage / 2);
    if first_stage % 2 == 1 {
        front = pairs[pair][1].forward::<1>(front, half_row);
        pair += 1;
    }
    for _ in 0..steps.div_ceil(2) {
        pair = if pair < count { pair } else { 0 };
        let [even, odd] = &mut pairs[pair];
        front = odd.forward::<1>(even.forward::<0>(front, half_row), half_row);
        if is_empty(front) {
            break;
        }
        pair += 1;
    }

    // Backward, over the steps that were reached.
    for [even, odd] in &mut *pairs {
        for (stage, entries) in [(even, &entries[0]), (odd, &entries[1])] {
            let reached = each(|way| entries[way] ^ stage.unseen[way]);
            (stage.live, stage.unseen) = (reached, reached);
        }
    }
    (front, pair) = ([Lanes::only(target / 2); 4], last_stage / 2);
    if last_stage % 2 == 0 {
        front = pairs[pair][0].backward::<0>(front, half_row);
        pair = pair.wrapping_sub(1);
    }
    for _ in 0..steps.div_ceil(2) {
        pair = if pair < count { pair } else { count - 1 };
        let [even, odd] = &mut pairs[pair];
        front = even.backward::<0>(odd.backward::<1>(front, half_row), half_row);
        if is_empty(front) {
            break;
        }
        pair = pair.wrapping_sub(1);
    }

    let mut usable = [Bits::EMPTY; 2];
    for pair in pairs {
        for (stage, usable) in pair.iter_mut().zip(&mut usable) {
            stage.live = each(|way| stage.live[way] ^ stage.unseen[way]);
            *usable |= stage.live[0] | stage.live[1] | stage.live[2] | stage.live[3];
        }
    }
    usable
}

type Front<const N: usize> = [Lanes<N>; 4];

impl<const N: usize> Stage<N> {
    #[inline(always)]
    fn forward<const COLOR: u32>(&mut self, front: Front<N>, half_row: u32) -> Front<N> {
        self.enter(stepped(self.turn(front), 1 - COLOR, half_row))
    }

    #[inline(always)]
    fn backward<const COLOR: u32>(&mut self, front: Front<N>, half_row: u32) -> Front<N> {
        let [up, down, left, right] = self.enter(front);
        let [down, up, right, left] = stepped([down, up, right, left], COLOR, half_row);
        self.turn([up, down, left, right])
    }

    /// The cells of `front` that are new to the flood.
    #[inline(always)]
    fn enter(&mut self, front: Front<N>) -> Front<N> {
        let unseen = each(|way| Lanes::of(self.unseen[way]));
        let new = each(|way| front[way].zip(unseen[way], |a, b| a & b));
        self.unseen = each(|way| unseen[way].zip(new[way], |a, b| a ^ b).bits());
        new
    }

    /// Between two moves, each way gets the cells of all but the opposite one.
    #[inline(always)]
    fn turn(&self, front: Front<N>) -> Front<N> {
        if !self.begins_move {
            return front;
        }
        let [up, down, left, right] = front;
        let (vertical, level) = (up.or(down), left.or(right));
        [up.or(level), down.or(level), left.or(vertical), right.or(vertical)]
    }
}

#[inline(always)]
pub fn each<T>(of_way: impl Fn(usize) -> T) -> [T; 4] {
    [of_way(0), of_way(1), of_way(2), of_way(3)]
}

#[inline(always)]
fn is_empty<const N: usize>([up, down, left, right]: Front<N>) -> bool {
    up.or(down).or(left.or(right)).bits().is_empty()
}

/// Cells of `color` moved one step in each way, with no regard to edges.
#[inline(always)]
fn stepped<const N: usize>([up, down, left, right]: Front<N>, color: u32, half_row: u32) -> Front<N> {
    let [left, right] = if color == 0 { [left.lowered(1), right] } else { [left, right.raised(1)] };
    [up.lowered(half_row + 1 - color), down.raised(half_row + color), left, right]
}

/// A bitboard of up to four words in vector registers, as a front of two words would not fit in the
/// others. The compiler drops the work on a vector past the last word.
#[derive(Clone, Copy)]
struct Lanes<const N: usize>([u64x2; 2]);

impl<const N: usize> Lanes<N> {
    #[inline(always)]
    fn of(bits: Bits<N>) -> Self {
        let [a, b, c, d] = each(|word| bits.0.get(word).copied().unwrap_or(0));
        Lanes([u64x2::new([a, b]), u64x2::new([c, d])])
    }

    #[inline(always)]
    fn only(place: usize) -> Self {
        Lanes::of(Bits(words(|word| u64::from(N == 1 || place / 64 == word) << (place % 64))))
    }

    #[inline(always)]
    fn bits(self) -> Bits<N> {
        Bits(words(|word| self.0[word / 2].to_array()[word % 2]))
    }

    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(u64x2, u64x2) -> u64x2) -> Self {
        Lanes([operation(self.0[0], other.0[0]), operation(self.0[1], other.0[1])])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    /// `by` is 1 to 63.
    #[inline(always)]
    fn raised(self, by: u32) -> Self {
        let ([a, b], [c, _]) = (self.0[0].to_array(), self.0[1].to_array());
        let below = Lanes([u64x2::new([0, a]), u64x2::new([b, c])]);
        self.zip(below, |words, below| if N == 1 { words << by } else { words << by | below >> (64 - by) })
    }

    #[inline(always)]
    fn lowered(self, by: u32) -> Self {
        let ([_, b], [c, d]) = (self.0[0].to_array(), self.0[1].to_array());
        let above = Lanes([u64x2::new([b, if N > 2 { c } else { 0 }]), u64x2::new([d, 0])]);
        self.zip(above, |words, above| if N == 1 { words >> by } else { words >> by | above << (64 - by) })
    }
}
