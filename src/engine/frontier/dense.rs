//! Counts paths with every state of the frontier in one array, updated in place with no hashing.
//!
//! It needs the start on one side of the board and the target on the opposite side. The path can
//! then be thought to come in from above and leave below, its pieces never cross, and a state is a
//! string of brackets with one closing bracket unmatched: the piece that leads to the start.

use num_bigint::BigUint;

use super::tally::add_limbs;
use super::{from_limbs, limbs_for_count};
use crate::budget::{Lease, Meter, Stop};
use crate::grid::chain::Chain;
use crate::model::Cell;

/// Wider boards have more states than a `u32` can rank.
const MAX_WIDTH: usize = 22;
const MAX_LIMBS: usize = 16;
// Two bits a slot. In this order, joining two pieces always leads to a state of lower rank.
const NONE: u64 = 0;
const CLOSE: u64 = 1;
const OPEN: u64 = 2;

/// The rectangle round a chain, turned so that the start and target are in the first and last rows.
pub struct Strip<'a> {
    chain: &'a Chain,
    corner: Cell,
    is_turned: bool,
    width: usize,
    height: usize,
    /// The columns in which the path comes in and leaves.
    ends: [usize; 2],
}

impl<'a> Strip<'a> {
    pub fn of(chain: &'a Chain) -> Option<Strip<'a>> {
        let field = &chain.field;
        let (mut low, mut high) = (field.place(field.start), field.place(field.start));
        for Cell { row, col } in field.cells().map(|cell| field.place(cell)) {
            (low, high) = (
                Cell::new(low.row.min(row), low.col.min(col)),
                Cell::new(high.row.max(row), high.col.max(col)),
            );
        }
        let strip = |is_turned: bool| {
            let local = |Cell { row, col }| {
                if is_turned { (col - low.col, row - low.row) } else { (row - low.row, col - low.col) }
            };
            let mut ends = [field.start, field.target].map(|cell| local(field.place(cell)));
            ends.sort_unstable();
            let (last_row, last_col) = local(high);
            let fits =
                ends[0].0 == 0 && ends[1].0 == last_row && last_row > 0 && (3..MAX_WIDTH).contains(&last_col);
            fits.then(|| Strip {
                chain,
                corner: low,
                is_turned,
                width: last_col + 1,
                height: last_row + 1,
                ends: ends.map(|(_, col)| col),
            })
        };
        let narrower = [false, true].into_iter().filter_map(strip).min_by_key(|strip| strip.width);
        narrower.filter(|_| limbs_for_count(chain) <= MAX_LIMBS)
    }

    /// The states that a count visits.
    pub fn states(&self) -> f64 {
        let mut by_depth = [0.0; MAX_WIDTH + 4];
        by_depth[1] = 1.0;
        for _ in 0..=self.width {
            let at = |depth: usize| by_depth.get(depth).copied().unwrap_or(0.0);
            by_depth = std::array::from_fn(|depth| at(depth.wrapping_sub(1)) + at(depth) + at(depth + 1));
        }
        by_depth[0] * (self.width * self.height) as f64
    }

    fn is_open(&self, row: usize, col: usize) -> bool {
        let (row, col) = if self.is_turned { (col, row) } else { (row, col) };
        self.chain.field.links[(self.corner.row + row) * self.chain.field.width + self.corner.col + col] != 0
    }

    pub fn count(&self, meter: &mut Meter) -> Result<BigUint, Stop> {
        meter.activity.engine = "frontier";
        match limbs_for_count(self.chain) {
            1 => self.count_in::<1>(meter),
            2 => self.count_in::<2>(meter),
            3 => self.count_in::<3>(meter),
            4 => self.count_in::<4>(meter),
            5..=6 => self.count_in::<6>(meter),
            _ => self.count_in::<MAX_LIMBS>(meter),
        }
    }

    fn count_in<const LIMBS: usize>(&self, meter: &mut Meter) -> Result<BigUint, Stop> {
        let mut lease = meter.lease();
        let ranks = Ranks::new(self.width + 1, &mut lease)?;
        let mut counts = lease.table(ranks.states, [0; LIMBS])?;
        // Between rows, slot 0 is the left edge and slot c + 1 is above column c.
        let [entry, exit] = self.ends.map(|col| ranks.of(CLOSE << (2 * col + 2)));
        counts[entry][0] = 1;
        for row in 0..self.height {
            for col in 0..self.width {
                ranks.pass_cell(&mut counts, col, self.is_open(row, col), meter)?;
            }
            ranks.next_row(&mut counts);
        }
        Ok(from_limbs(&counts[exit]))
    }
}

/// What a cell does to a state's count and that of one other state.
#[derive(Clone, Copy)]
enum Change {
    /// A new piece may begin: the other state gets this count.
    Begin,
    /// One piece goes down or right: both states get the sum.
    Extend,
    /// Two pieces meet: the count moves to the other state.
    Join,
    /// A piece runs into a wall: the count is dropped.
    Drop,
}

impl Change {
    /// For the cell between slots `col` and `col + 1`. `None` if another state sees to this one.
    #[inline]
    fn of(code: u64, col: usize, is_open: bool) -> Option<(Change, u64)> {
        let (left, above) = (code >> (2 * col) & 3, code >> (2 * col + 2) & 3);
        let cleared = code & !(15 << (2 * col));
        match (left, above) {
            _ if !is_open => (code != cleared).then_some((Change::Drop, code)),
            (NONE, NONE) => Some((Change::Begin, code | (OPEN | CLOSE << 2) << (2 * col))),
            (NONE, _) => Some((Change::Extend, cleared | above << (2 * col))),
            (_, NONE) | (OPEN, CLOSE) => None,
            (CLOSE, OPEN) => Some((Change::Join, cleared)),
            (OPEN, _) => Some((Change::Join, flip_partner(cleared, col + 2.., OPEN))),
            _ => Some((Change::Join, flip_partner(cleared, (0..col).rev(), CLOSE))),
        }
    }

    #[inline(always)]
    fn apply<const LIMBS: usize>(
        self,
        counts: &mut [[u64; LIMBS]],
        pairs: impl Iterator<Item = (usize, usize)>,
    ) {
        let sum = |mut a: [u64; LIMBS], b: [u64; LIMBS]| {
            add_limbs(&mut a, &b);
            a
        };
        match self {
            Change::Begin => pairs.for_each(|(own, other)| counts[other] = counts[own]),
            Change::Extend => pairs
                .for_each(|(own, other)| [counts[own], counts[other]] = [sum(counts[own], counts[other]); 2]),
            Change::Join => pairs.for_each(|(own, other)| {
                [counts[own], counts[other]] = [[0; LIMBS], sum(counts[own], counts[other])]
            }),
            Change::Drop => pairs.for_each(|(own, _)| counts[own] = [0; LIMBS]),
        }
    }
}

/// Turns round the first bracket in `slots` that closes a `bracket` just before them.
#[inline]
fn flip_partner(code: u64, slots: impl Iterator<Item = usize>, bracket: u64) -> u64 {
    let mut depth = 1;
    for slot in slots {
        let symbol = code >> (2 * slot) & 3;
        depth += i32::from(symbol == bracket) - i32::from(symbol == bracket ^ 3);
        if depth == 0 {
            return code ^ 3 << (2 * slot);
        }
    }
    code
}

/// A minimal perfect hash of the states, in dictionary order: the rank of a left half's first
/// state, plus the rank of the right half among those that fit it.
struct Ranks {
    slots: usize,
    left_slots: usize,
    states: usize,
    /// Each left half, with the brackets that it leaves open.
    lefts: Vec<(u64, usize)>,
    /// The right halves that close each number of brackets, already in place.
    rights: Vec<Vec<u64>>,
    left_rank: Vec<u32>,
    right_rank: Vec<u32>,
}

impl Ranks {
    fn new(slots: usize, lease: &mut Lease) -> Result<Ranks, Stop> {
        let (left_slots, right_slots) = (slots / 2, slots - slots / 2);
        let (mut left_rank, mut right_rank) =
            (lease.table(1 << (2 * left_slots), 0)?, lease.table(1 << (2 * right_slots), 0)?);
        let strings = |span: std::ops::Range<usize>, depth: usize| {
            span.fold(vec![(0, depth)], |strings, slot| {
                let longer = |(code, depth): (u64, usize)| {
                    let choices =
                        [(NONE, Some(depth)), (CLOSE, depth.checked_sub(1)), (OPEN, Some(depth + 1))];
                    choices.map(|(symbol, depth)| {
                        Some((code | symbol << (2 * slot), depth.filter(|&depth| depth < slots - slot)?))
                    })
                };
                strings.into_iter().flat_map(longer).flatten().collect()
            })
        };
        let lefts = strings(0..left_slots, 1);
        let rights: Vec<Vec<u64>> = (0..=right_slots)
            .map(|depth| strings(left_slots..slots, depth).into_iter().map(|(code, _)| code).collect())
            .collect();
        for (rank, right) in rights.iter().flat_map(|rights| (0..).zip(rights)) {
            right_rank[(right >> (2 * left_slots)) as usize] = rank;
        }
        let mut states = 0;
        for &(left, depth) in &lefts {
            left_rank[left as usize] = u32::try_from(states).map_err(|_| Stop::Memory)?;
            states += rights[depth].len();
        }
        Ok(Ranks { slots, left_slots, states, lefts, rights, left_rank, right_rank })
    }

    #[inline]
    fn halves(&self, code: u64) -> (usize, usize) {
        (code as usize & (self.left_rank.len() - 1), (code >> (2 * self.left_slots)) as usize)
    }

    #[inline]
    fn of(&self, code: u64) -> usize {
        let (left, right) = self.halves(code);
        self.left_rank[left] as usize + self.right_rank[right] as usize
    }

    /// Updates the counts, in rising rank. A change within one half is worked out once, and applied
    /// to every other half; one that reaches across is worked out for each state.
    fn pass_cell<const LIMBS: usize>(
        &self,
        counts: &mut [[u64; LIMBS]],
        col: usize,
        is_open: bool,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut programs: Vec<Option<Program>> = vec![None; self.rights.len()];
        for &(left, depth) in &self.lefts {
            let (rights, first) = (&self.rights[depth], self.left_rank[left as usize] as usize);
            meter.spend(rights.len())?;
            let mut one_by_one = rights.as_slice();
            if col >= self.left_slots {
                let program = programs[depth].get_or_insert_with(|| self.program(left, rights, col, is_open));
                for (change, pairs) in [Change::Begin, Change::Extend, Change::Join, Change::Drop]
                    .into_iter()
                    .zip(&program.within)
                {
                    change.apply(
                        &mut counts[first..],
                        pairs.iter().map(|&(own, other)| (own as usize, other as usize)),
                    );
                }
                one_by_one = &program.across;
            } else if col + 1 < self.left_slots {
                let Some((change, other)) = Change::of(left | rights[0], col, is_open) else { continue };
                if self.halves(other).1 == self.halves(rights[0]).1 {
                    change.apply(counts, (first..first + rights.len()).zip(self.of(other)..));
                    continue;
                }
            }
            for code in one_by_one.iter().map(|right| left | right) {
                if let Some((change, other)) = Change::of(code, col, is_open) {
                    change.apply(counts, std::iter::once((self.of(code), self.of(other))));
                }
            }
        }
        Ok(())
    }

    fn program(&self, left: u64, rights: &[u64], col: usize, is_open: bool) -> Program {
        let mut program = Program::default();
        for (rank, &right) in (0..).zip(rights) {
            match Change::of(left | right, col, is_open).map(|(change, other)| (change, self.halves(other))) {
                Some((change, (same, other))) if same == left as usize => {
                    program.within[change as usize].push((rank, self.right_rank[other]))
                }
                Some(_) => program.across.push(right),
                None => {}
            }
        }
        program
    }

    /// Drops the states that cross the right edge, and moves the others' slots one to the right.
    /// That keeps their order, and the states with an empty first slot are the first of all.
    fn next_row<const LIMBS: usize>(&self, counts: &mut [[u64; LIMBS]]) {
        let codes = self.lefts.iter().flat_map(|&(_, depth)| &self.rights[depth]);
        let mut kept = 0;
        codes.enumerate().for_each(|(rank, right)| {
            counts[kept] = counts[rank];
            kept += usize::from(right >> (2 * self.slots - 2) == NONE);
        });
        counts[kept..].fill([0; LIMBS]);
    }
}

/// What a cell in the right half does to the states that share a left half.
#[derive(Clone, Default)]
struct Program {
    /// For each kind of change, the pairs of ranks.
    within: [Vec<(u32, u32)>; 4],
    /// The right halves whose change reaches into the left half.
    across: Vec<u64>,
}
