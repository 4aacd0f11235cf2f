//! A state of the frontier, and what one junction can do to it.
//!
//! Each corridor that the frontier cuts has a slot. The slot is empty if the path does not take
//! that corridor. Otherwise it says where that piece of the path has its other end: in another
//! slot, or at the start or the target.
//!
//! A free end waits in a slot of its own, as a piece of no steps, until some junction takes it.

const EMPTY: u64 = 0;
const AT_ENDPOINT: u64 = 1;
/// A slot whose piece also ends in slot *k* holds `IN_SLOT + k`.
const IN_SLOT: u64 = 2;

/// A cost above every cap.
pub const BARRED: u32 = 1 << 30;

/// The slots, packed into `N` words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State<const N: usize>(pub [u64; N]);

impl<const N: usize> State<N> {
    const BITS: usize = match N {
        1 => 4,
        2 => 5,
        3..=6 => 6,
        _ => 7,
    };
    const PER_WORD: usize = 64 / Self::BITS;
    const MASK: u64 = (1 << Self::BITS) - 1;
    pub const EMPTY: Self = State([0; N]);
    pub const SLOTS: usize = {
        let (fit, named) = (N * Self::PER_WORD, (1 << Self::BITS) - IN_SLOT as usize);
        if fit < named { fit } else { named }
    };

    /// Puts `value` in `slot`, and returns what was there.
    #[inline(always)]
    fn replace(&mut self, slot: u64, value: u64) -> u64 {
        let slot = slot as usize;
        let (word, shift) = if N == 1 {
            (0, slot * Self::BITS)
        } else {
            (slot / Self::PER_WORD, slot % Self::PER_WORD * Self::BITS)
        };
        // Selecting by mask keeps the words in registers, where indexing would spill them.
        let selects: [u64; N] = std::array::from_fn(|index| u64::from(index == word).wrapping_neg());
        let old = (0..N).fold(0, |held, index| held | self.0[index] & selects[index]) >> shift & Self::MASK;
        (0..N).for_each(|index| self.0[index] ^= (old ^ value) << shift & selects[index]);
        old
    }

    /// Tells the far end of a piece, if it is in a slot, where the piece now ends.
    #[inline(always)]
    fn point(&mut self, far_end: u64, to: u64) {
        if far_end >= IN_SLOT {
            self.replace(far_end - IN_SLOT, to);
        }
    }

    /// The state without the free end that waits in `slot`, unless an earlier junction took it.
    #[inline(always)]
    pub fn take_free_end(mut self, slot: u8) -> Option<Self> {
        (self.replace(slot.into(), EMPTY) != EMPTY).then_some(self)
    }

    /// The lowest bit of each slot of `word` that is not empty.
    #[inline(always)]
    fn taken(word: u64) -> u64 {
        let lowest_bits = (0..Self::PER_WORD).fold(0, |bits, slot| bits | 1 << (slot * Self::BITS));
        (0..Self::BITS).fold(0, |any, bit| any | word >> bit) & lowest_bits
    }

    /// How many corridors of the frontier the path takes.
    pub fn strands(self) -> u32 {
        self.0.iter().map(|&word| Self::taken(word).count_ones()).sum()
    }

    /// Visits each slot that the path takes, with that of the piece's other end if it has one.
    #[inline(always)]
    pub fn for_each_strand(self, mut visit: impl FnMut(usize, Option<usize>)) {
        for (index, word) in self.0.into_iter().enumerate() {
            let mut taken = Self::taken(word);
            while taken != 0 {
                let shift = taken.trailing_zeros() as usize;
                let other = (word >> shift & Self::MASK).checked_sub(IN_SLOT);
                visit(index * Self::PER_WORD + shift / Self::BITS, other.map(|slot| slot as usize));
                taken &= taken - 1;
            }
        }
    }
}

/// A corridor from the junction in hand to a later one.
#[derive(Clone, Copy, Default)]
pub struct Exit {
    pub corridor: u32,
    pub slot: u8,
    /// What taking it costs more than skipping it. This may wrap below 0; the sums do not.
    pub extra_cost: u32,
}

/// One junction of the sweep.
#[derive(Clone, Copy, Default)]
pub struct Step {
    pub junction: u32,
    pub entries: [u8; 4],
    pub entry_count: u8,
    pub exits: [Exit; 4],
    pub exit_count: u8,
    pub is_endpoint: bool,
    /// A bit for the slot of each free end that may lie here. The sweep tries those, and not `apply`.
    pub free_ends: u8,
    pub closes_loops: bool,
    /// `BARRED` if the junction is required.
    pub skip_cost: u32,
    /// The cost of taking no exit.
    pub closed_cost: u32,
    /// The cost of skipping everything after this step, or `BARRED` if some of that is required.
    pub rest_cost: u32,
}

/// What a choice at a junction leads to.
pub trait Successors<const N: usize> {
    /// The sweep goes on in `state`. `exits` has a bit for each exit taken.
    fn state(&mut self, state: State<N>, cost: u32, exits: u8);
    /// The path is whole. The cost covers skipping the rest.
    fn path(&mut self, cost: u32);
}

impl Step {
    /// The step before all junctions that puts a free end in `slot`.
    pub fn of_free_end(slot: u8) -> Step {
        let exits = [Exit { slot, ..Exit::default() }; 4];
        Step { is_endpoint: true, exits, exit_count: 1, ..Step::default() }
    }

    /// The junction as it is, and then as each free end that may lie here, with the slot of that.
    pub fn roles(&self) -> impl Iterator<Item = (Step, Option<u8>)> {
        let slots = (0..2).filter(|slot| self.free_ends >> slot & 1 == 1);
        std::iter::once((*self, None))
            .chain(slots.map(|slot| (Step { is_endpoint: true, ..*self }, Some(slot))))
    }

    /// Every way in which the path can pass or skip this junction.
    #[inline(always)]
    pub fn apply<const N: usize>(&self, mut state: State<N>, out: &mut impl Successors<N>) {
        // An endpoint is a junction that one piece enters from outside.
        let (mut arrivals, mut ends, mut last_slot) =
            (u32::from(self.is_endpoint), u64::from(self.is_endpoint), 0);
        for &slot in &self.entries[..usize::from(self.entry_count)] {
            let end = state.replace(slot.into(), EMPTY);
            if end != EMPTY {
                (arrivals, ends, last_slot) = (arrivals + 1, ends << 8 | end, u64::from(slot));
            }
        }
        let exits = &self.exits[..usize::from(self.exit_count)];
        match arrivals {
            0 => {
                out.state(state, self.skip_cost + self.closed_cost, 0);
                for (second, b) in exits.iter().enumerate() {
                    for (first, a) in exits[..second].iter().enumerate() {
                        let mut next = state;
                        next.replace(a.slot.into(), IN_SLOT + u64::from(b.slot));
                        next.replace(b.slot.into(), IN_SLOT + u64::from(a.slot));
                        let cost = self.closed_cost.wrapping_add(a.extra_cost).wrapping_add(b.extra_cost);
                        out.state(next, cost, 1 << first | 1 << second);
                    }
                }
            }
            1 => {
                for (index, exit) in exits.iter().enumerate() {
                    let mut next = state;
                    next.replace(exit.slot.into(), ends);
                    next.point(ends, IN_SLOT + u64::from(exit.slot));
                    out.state(next, self.closed_cost.wrapping_add(exit.extra_cost), 1 << index);
                }
            }
            2 => match (ends >> 8, ends & 0xFF) {
                (AT_ENDPOINT, AT_ENDPOINT) if state == State::EMPTY => {
                    out.path(self.closed_cost + self.rest_cost)
                }
                // The path would be whole with a piece left over.
                (AT_ENDPOINT, AT_ENDPOINT) => {}
                // Both ends of one piece close a cycle.
                (first, _) if first == IN_SLOT + last_slot => {
                    if self.closes_loops && state == State::EMPTY {
                        out.path(self.closed_cost + self.rest_cost)
                    }
                }
                (first, second) => {
                    state.point(first, second);
                    state.point(second, first);
                    out.state(state, self.closed_cost, 0);
                }
            },
            _ => {}
        }
    }
}
