//! The blocks of a frontier, and a pass of some cells of one row over them.
//!
//! A block's *mask* has a bit for each slot with a strand. The masks are kept rotated, so that the
//! slots of a pass are the lowest bits. The pass changes no other bit, so the blocks fall into
//! *groups* that never meet: each stays in the cache for the whole pass, and any thread can take it.

use std::mem::{swap, take};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::MAX_WIDTH;
use super::block::{Block, Window, add_counts};
use super::moves::{FULL, Move, PAIRS, Pair};
use super::words::Words;
use crate::budget::{Meter, Stop};

/// Counts added in one pass that make it worth starting a thread: some hundreds of microseconds.
/// The unit tests start threads on small boards.
const WORK_PER_THREAD: usize = if cfg!(test) { 16 } else { 1 << 18 };

/// One open cell of a pass.
pub struct Stage {
    /// Its column, from the first of the pass.
    pub bit: usize,
    /// The fixed ends before it.
    pub ends: usize,
    pub moves: Vec<Move>,
    pub window: Window,
}

pub struct Pass<'a> {
    pub words: &'a Words,
    pub first_col: usize,
    pub cols: usize,
    pub stages: Vec<Stage>,
    /// The fixed ends up to its last cell.
    pub ends: usize,
    /// The limbs that its counts need.
    pub limbs: usize,
}

/// A block's index is its mask without the top bit, and below that a bit for each free end that
/// says whether it has been passed. The strands are odd just when one end has been, which tells the
/// top bit.
#[derive(Clone)]
pub struct Table {
    width: usize,
    free_ends: usize,
    plain: Vec<Block>,
    /// Where the cell in hand is full. These masks lack its slot.
    full: Vec<Block>,
    /// Empty blocks, for a rotation to swap with.
    vacant: [Vec<Block>; 2],
    pub limbs: usize,
    /// The counts that the last pass added.
    work: usize,
}

/// The storage of one spent block for each number of ends and of strands, which spares most allocations.
type Spares = [[Vec<u64>; MAX_WIDTH + 1]; 3];

impl Table {
    /// The bytes of a table without its counts, with the allocator's header for each block.
    pub fn bytes(width: usize, free_ends: usize) -> usize {
        (3 << (width + free_ends - 2)) * (2 * size_of::<Block>() + 16)
    }

    /// The table before the first cell.
    pub fn new(width: usize, free_ends: usize, words: &Words) -> Table {
        let blocks = |bits: usize| Vec::from_iter((0..1 << (bits + free_ends - 1)).map(|_| Block::default()));
        let (mut plain, full, vacant) = (blocks(width), blocks(width - 1), [width, width - 1].map(blocks));
        plain[0] = Block::first(words.count(0, 0));
        Table { width, free_ends, plain, full, vacant, limbs: 1, work: 0 }
    }

    pub fn block(&self, is_full: bool, mask: usize, passed: usize) -> &Block {
        let blocks = if is_full { &self.full } else { &self.plain };
        &blocks[(mask << self.free_ends | passed) % blocks.len()]
    }

    pub fn advance(&mut self, pass: &Pass, meter: &mut Meter) -> Result<(), Stop> {
        let Table { width, free_ends, limbs, .. } = *self;
        let own_bits = free_ends + pass.cols;
        let groups = self.plain.chunks_mut(2 << own_bits).zip(self.full.chunks_mut(1 << own_bits));
        let loan = meter.borrow_threads((self.work / WORK_PER_THREAD).min(groups.len() - 1));
        // The groups with the most strands go first, so that the threads end together.
        let queue = Mutex::new(groups.enumerate().rev());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let run_next = |spares: &mut Spares| {
            let (number, (plain, full)) = next()?;
            // A wall in any other column empties the whole group.
            if plain.iter().chain(&*full).all(Block::is_empty) {
                return Some(0);
            }
            if pass.limbs > limbs {
                plain.iter_mut().chain(&mut *full).for_each(|block| block.widen(limbs, pass.limbs));
            }
            let mut group =
                Group { pass, width, free_ends, high_bits: number << (pass.cols + 1), plain, full, spares };
            Some(pass.stages.iter().map(|stage| group.pass_cell(stage)).sum::<usize>())
        };
        let runs = || {
            let mut spares = Spares::default();
            std::iter::from_fn(move || run_next(&mut spares))
        };
        self.work = thread::scope(|scope| {
            // The work of a thread that cannot be started falls to the others.
            let start = |_| thread::Builder::new().spawn_scoped(scope, || runs().sum::<usize>()).ok();
            let helpers: Vec<_> = (0..loan.threads()).filter_map(start).collect();
            let own = runs().try_fold(0, |sum, work| meter.spend(work).map(|()| sum + work));
            // After a stop, this leaves the helpers nothing more to do.
            while next().is_some() {}
            let joined = helpers.into_iter().map(|helper| helper.join());
            let helped =
                joined.map(|work| work.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).sum();
            own.and_then(|own| meter.spend(helped).map(|()| own + helped))
        })?;
        self.limbs = pass.limbs;
        for (blocks, vacant) in [&mut self.plain, &mut self.full].into_iter().zip(&mut self.vacant) {
            meter.tick(blocks.len())?;
            rotate(blocks, vacant, pass, free_ends);
        }
        Ok(())
    }
}

/// Rotates each block's mask right by the columns of `pass`.
fn rotate(blocks: &mut Vec<Block>, vacant: &mut Vec<Block>, pass: &Pass, free_ends: usize) {
    let (top, index_bits) = (blocks.len().ilog2() as usize - free_ends, blocks.len() - 1);
    for (index, block) in blocks.iter_mut().enumerate().filter(|(_, block)| !block.is_empty()) {
        let mask = index >> free_ends | ((index.count_ones() as usize + pass.ends) % 2) << top;
        let rotated = mask >> pass.cols | mask << (top + 1 - pass.cols);
        swap(block, &mut vacant[rotated << free_ends & index_bits | index & ((1 << free_ends) - 1)]);
    }
    swap(blocks, vacant);
}

struct Group<'a> {
    pass: &'a Pass<'a>,
    width: usize,
    free_ends: usize,
    /// The bits that its masks share.
    high_bits: usize,
    plain: &'a mut [Block],
    full: &'a mut [Block],
    spares: &'a mut Spares,
}

/// The blocks whose indices differ only in the two slots of the cell in hand.
#[derive(Clone, Copy)]
struct Family {
    /// The first of their indices in each table.
    plain: usize,
    full: usize,
    /// The cell's first slot in an index.
    bit: usize,
}

impl Family {
    /// The block for `pair`, once `free_end` is passed too.
    #[inline(always)]
    fn block(self, tables: [&mut [Block]; 2], pair: Pair, free_end: usize) -> &mut Block {
        let ([plain, full], own) = (tables, (pair % FULL) << self.bit | free_end);
        if pair < FULL { &mut plain[self.plain | own] } else { &mut full[self.full | own] }
    }
}

impl Group<'_> {
    /// Returns how many counts it added.
    fn pass_cell(&mut self, stage: &Stage) -> usize {
        let (bit, mut work) = (self.free_ends + stage.bit, 0);
        // Backward, so that a free end leads only to blocks that have passed this cell already.
        for others in (0..self.plain.len() / 4).rev() {
            let (low, high) = (others & ((1 << bit) - 1), others >> bit);
            let family = Family { plain: low | high << (bit + 2), full: low | high << (bit + 1), bit };
            if (0..PAIRS).any(|pair| !family.block([self.plain, self.full], pair, 0).is_empty()) {
                work += self.apply(stage, family);
            }
        }
        work
    }

    /// Makes every move on the blocks of `family`.
    #[inline(always)]
    fn apply(&mut self, stage: &Stage, family: Family) -> usize {
        let Group { pass, width, free_ends, high_bits, .. } = *self;
        let Pass { words, limbs, .. } = *pass;
        let (others, passed) = (high_bits | family.plain >> free_ends, family.plain & ((1 << free_ends) - 1));
        let (ends, other_strands) = (stage.ends + passed % 2 + passed / 2, others.count_ones() as usize);
        let (spares, mut work) = (&mut *self.spares, 0);
        let mut sources: [Block; PAIRS] =
            std::array::from_fn(|pair| take(family.block([self.plain, self.full], pair, 0)));
        for &Move { from, to, edit, cost, own_strands, free_end, is_last, .. } in &stage.moves {
            let (source, free_end) = (&mut sources[from], usize::from(free_end));
            let Some(levels) = source.within(stage.window, cost).filter(|_| passed & free_end == 0) else {
                continue;
            };
            let target = family.block([self.plain, self.full], to, free_end);
            let in_index = other_strands + usize::from(own_strands);
            let top_bit = (in_index + ends) % 2;
            let strands = in_index + top_bit;
            let word_count = words.count(ends, strands);
            let size = word_count * limbs;
            work += levels.len() * word_count;
            match edit {
                None if target.is_empty() && is_last => {
                    source.keep(&levels, size);
                    swap(source, target);
                    continue;
                }
                None if target.is_empty() => {
                    target.counts = take(&mut spares[ends][strands]);
                    target.copy(&levels, source.levels(&levels, size));
                }
                None => {
                    let into = target.at_costs_of(&levels, size, stage.window.step_log2);
                    add_counts(into, source.levels(&levels, size), None, limbs);
                }
                Some(edit) => {
                    // The columns before the pass have been rotated to the top.
                    let to_the_left = ((1 << stage.bit) - 1) | usize::MAX << (width - pass.first_col);
                    let mask = others | from << stage.bit | top_bit << (width - 1);
                    let map = words.map(edit, ends, strands, (mask & to_the_left).count_ones() as usize);
                    if map.is_empty() {
                        continue;
                    }
                    let (ends_after, strands_after) = edit.shape_after(ends, strands);
                    let size_after = words.count(ends_after, strands_after) * limbs;
                    if target.is_empty() {
                        target.counts = take(&mut spares[ends_after][strands_after]);
                    }
                    let into = target.at_costs_of(&levels, size_after, stage.window.step_log2);
                    let from = source.levels(&levels, size);
                    for level in 0..levels.len() {
                        add_counts(&mut into[level * size_after..], &from[level * size..], Some(map), limbs);
                    }
                }
            }
            if is_last {
                source.counts.clear();
                swap(&mut source.counts, &mut spares[ends][strands]);
            }
        }
        work
    }
}
