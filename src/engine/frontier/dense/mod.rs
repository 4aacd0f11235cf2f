//! Counts paths row by row, with the states in arrays and no hashing.
//!
//! A state is the set of columns in which strands cross the frontier, and a word that says how they
//! are joined (`words`). The states with the same columns form a `block`. Most `moves` leave the
//! word alone, and so add one block to another; the rest go through a map that all blocks share.
//!
//! A block exists only while some partial path has its columns at a cost that can still end at the
//! cap. For paths over all cells the cap is 0: no move skips a cell, a block has one count a word,
//! and the columns that do not balance the colors never get one.
//!
//! With free ends, each set of columns has a block for each set of those ends that are passed.

mod block;
mod draws;
mod moves;
mod table;
mod words;

use std::ops::Range;

use self::block::Window;
use self::moves::Site;
use self::table::{Pass, Stage, Table};
use self::words::{Arches, Words};
use super::{bits_for_ends, by_length, limbs_for_count};
use crate::budget::{Meter, Stop};
use crate::grid::bound::Costs;
use crate::grid::chain::Chain;
use crate::grid::field::way;
use crate::model::{ByLength, Cell, Direction};

const MIN_WIDTH: usize = 3;
/// Wider boards have too many sets of columns, even if walls leave most of them empty.
const MAX_WIDTH: usize = 22;
/// More columns in a pass would make its groups too few for the threads, and too large for the cache.
const PASS_COLS: usize = 6;
/// What a cell spends on each set of columns, and on each that has a block, in counts added.
const MASK_WORK: f64 = 1.0;
const BLOCK_WORK: f64 = 12.0;

/// The rectangle round a chain, in one of its eight positions.
#[derive(Clone, Copy)]
struct Rectangle<'a> {
    chain: &'a Chain,
    /// The first cell of the first row.
    corner: usize,
    down: Direction,
    right: Direction,
    width: usize,
    height: usize,
}

impl<'a> Rectangle<'a> {
    fn all(chain: &'a Chain) -> impl Iterator<Item = Rectangle<'a>> {
        let field = &chain.field;
        let (mut low, mut high) = (Cell::new(usize::MAX, usize::MAX), Cell::new(0, 0));
        for Cell { row, col } in field.cells().map(|cell| field.place(cell)) {
            (low, high) = (
                Cell::new(low.row.min(row), low.col.min(col)),
                Cell::new(high.row.max(row), high.col.max(col)),
            );
        }
        let (rows, cols) = (high.row - low.row + 1, high.col - low.col + 1);
        [(low.row, Direction::Down), (high.row, Direction::Up)].into_iter().flat_map(move |(row, down)| {
            [(low.col, Direction::Right), (high.col, Direction::Left)].into_iter().flat_map(
                move |(col, right)| {
                    let upright = Rectangle {
                        chain,
                        corner: row * field.width + col,
                        down,
                        right,
                        width: cols,
                        height: rows,
                    };
                    [upright, Rectangle { down: right, right: down, width: rows, height: cols, ..upright }]
                },
            )
        })
    }

    fn cell(&self, row: usize, col: usize) -> usize {
        let [down, right] = [self.down, self.right].map(|direction| self.chain.field.beside(0, direction));
        self.corner.wrapping_add(row.wrapping_mul(down)).wrapping_add(col.wrapping_mul(right))
    }

    fn has_edge(&self, row: usize, col: usize, direction: Direction) -> bool {
        self.chain.field.links[self.cell(row, col)] & way(direction) != 0
    }

    /// The row and the columns of each pass.
    fn passes(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let (width, parts) = (self.width, self.width.div_ceil(PASS_COLS.min(self.width - 2)));
        let cols = move |part: usize| part * width / parts..(part + 1) * width / parts;
        (0..self.height).flat_map(move |row| (0..parts).map(move |part| (row, cols(part))))
    }

    /// The slots that can have a strand at some time in a pass.
    fn open_slots(&self, row: usize, cols: &Range<usize>) -> usize {
        let is_open = |&col: &usize| match col {
            _ if col < cols.start => self.has_edge(row, col, self.down),
            _ if col > cols.end => self.has_edge(row, col, self.down.opposite()),
            _ => self.chain.field.links[self.cell(row, col)] != 0,
        };
        (0..self.width).filter(is_open).count()
    }

    /// A piece that arches over an endpoint crosses every line from it to the border that stays
    /// behind the frontier. So the edges across any such line bound the arches.
    fn arches(&self) -> Arches {
        let field = &self.chain.field;
        let mut ends = Vec::from_iter(field.fixed_ends().map(|end| {
            let (end, corner) = (field.place(end), field.place(self.corner));
            let (rows, cols) = (end.row.abs_diff(corner.row), end.col.abs_diff(corner.col));
            if matches!(self.down, Direction::Down | Direction::Up) { (rows, cols) } else { (cols, rows) }
        }));
        ends.sort_unstable();
        let mut arches = [usize::MAX; 2];
        for (most, (row, col)) in arches[field.free_ends.count()..].iter_mut().zip(ends) {
            let beside = |cols: Range<usize>| {
                cols.filter(|&col| self.has_edge(row, col, self.down.opposite())).count()
            };
            let above = (0..row).filter(|&row| self.has_edge(row, col, self.right)).count();
            *most = above.min(beside(0..col)).min(beside(col + 1..self.width));
        }
        Arches(arches)
    }

    fn site(&self, row: usize, col: usize, costs: Costs) -> Option<Site> {
        let (chain, cell) = (self.chain, self.cell(row, col));
        let edge =
            |direction| self.has_edge(row, col, direction).then(|| costs.of_edge(chain, cell, direction));
        (chain.field.links[cell] != 0).then(|| Site {
            is_endpoint: chain.field.is_end(cell),
            is_required: chain.field.is_required(cell),
            free_ends: chain.field.free_ends_on(cell),
            skip_cost: costs.of_skipping(cell),
            edges: [self.down, self.right].map(edge),
        })
    }
}

/// What the cells swept so far add up to.
#[derive(Clone, Copy, Default)]
struct Swept {
    /// The fixed ones.
    ends: usize,
    forks: usize,
    /// Their share of a bound on what the rest of a path can cost.
    most_cost: u32,
}

impl Swept {
    fn add(&mut self, site: &Site, costs: Costs) {
        self.ends += usize::from(site.is_endpoint);
        self.forks += usize::from(site.is_fork());
        // A path has fewer edges among some cells than there are cells.
        self.most_cost += if matches!(costs, Costs::Length) { 1 } else { site.most_cost() };
    }

    /// The partial paths with the same ends at most double at a fork. Past `most` limbs they wrap,
    /// as in `Counts`.
    fn limbs(&self, chain: &Chain, most: usize) -> usize {
        most.min((bits_for_ends(chain) + self.forks) / 64 + 1)
    }
}

/// A count of the paths that cost exactly a cap, ready to run.
pub struct Strip<'a> {
    rectangle: Rectangle<'a>,
    costs: Costs<'a>,
    cap: u32,
    /// Whether the paths that cost less are counted too.
    pub keeps_cheaper: bool,
    limbs: usize,
    arches: Arches,
    /// The most strands, by the endpoints passed.
    widest: [usize; 3],
    most_cost: u32,
    /// Roughly the time that it takes, in counts added.
    pub work: f64,
    /// The most states of a frontier.
    pub states: f64,
    /// The most memory that it can need.
    pub bytes: usize,
    /// The part of that which one table takes.
    table_bytes: usize,
}

impl<'a> Strip<'a> {
    /// Plans for the paths that cost as much as one of `length`, in the position that promises the
    /// least work. `None` if the chain is too wide.
    pub fn new(
        chain: &'a Chain,
        costs: Costs<'a>,
        length: usize,
        meter: &mut Meter,
    ) -> Result<Option<Strip<'a>>, Stop> {
        let limbs = limbs_for_count(chain, costs, length);
        let mut best: Option<Strip> = None;
        for rectangle in Rectangle::all(chain).filter(|it| (MIN_WIDTH..=MAX_WIDTH).contains(&it.width)) {
            let strip = Strip::over(rectangle, costs, costs.of_length(length), limbs, meter)?;
            best = best.filter(|best| best.work <= strip.work).or(Some(strip));
        }
        Ok(best)
    }

    fn over(
        rectangle: Rectangle<'a>,
        costs: Costs<'a>,
        cap: u32,
        limbs: usize,
        meter: &mut Meter,
    ) -> Result<Strip<'a>, Stop> {
        let (width, arches) = (rectangle.width, rectangle.arches());
        let (word_counts, free_ends) = (arches.word_counts(width), rectangle.chain.field.free_ends.count());
        let states_by_slots = word_counts.map(|counts| states_by_slots(&counts[..=width]));
        let states = |fixed_ends: usize, slots: usize| -> f64 {
            (0..1u8 << free_ends)
                .map(|passed| states_by_slots[fixed_ends + passed.count_ones() as usize][slots])
                .sum()
        };
        let levels = f64::from((cap >> costs.step_log2()) + 1);
        let (mut swept, mut widest) = (Swept::default(), [0; 3]);
        let (mut work, mut most_states, mut most_limbs) = (0.0, 0.0f64, 0.0f64);
        for (row, cols) in rectangle.passes() {
            meter.tick(width)?;
            let (slots, first_ends) = (rectangle.open_slots(row, &cols), swept.ends);
            for site in cols.filter_map(|col| rectangle.site(row, col, costs)) {
                work += states(swept.ends, slots) * levels + BLOCK_WORK * f64::from(1 << (slots + free_ends));
                swept.add(&site, costs);
            }
            work += MASK_WORK * (PASS_COLS << (width + free_ends)) as f64;
            for ends in first_ends..=swept.ends {
                widest[ends..=ends + free_ends].iter_mut().for_each(|widest| *widest = slots.max(*widest));
                most_states = most_states.max(states(ends, slots));
                most_limbs = most_limbs.max(states(ends, slots) * swept.limbs(rectangle.chain, limbs) as f64);
            }
        }
        let words = (0..3).flat_map(|ends| word_counts[ends][..=widest[ends]].iter().enumerate());
        let word_bytes: f64 =
            words.map(|(strands, &count)| count as f64 * Words::bytes_each(strands) as f64).sum();
        let table_bytes =
            (most_limbs * levels * size_of::<u64>() as f64 + Table::bytes(width, free_ends) as f64) as usize;
        let (most_cost, states, bytes) =
            (swept.most_cost, most_states, table_bytes.saturating_add(word_bytes as usize));
        Ok(Strip {
            rectangle,
            costs,
            cap,
            keeps_cheaper: false,
            limbs,
            arches,
            widest,
            most_cost,
            work,
            states,
            bytes,
            table_bytes,
        })
    }

    pub fn count(&self, meter: &mut Meter) -> Result<ByLength, Stop> {
        meter.activity.engine = "frontier";
        let Strip { rectangle, costs, cap, .. } = *self;
        // Paid in advance, so that whether it fits does not depend on the threads.
        let mut lease = meter.lease();
        lease.grow(self.bytes)?;
        let free_ends = rectangle.chain.field.free_ends;
        let words = &Words::new(self.arches, self.widest, free_ends.is_loop);
        let (mut table, mut swept) =
            (Table::new(rectangle.width, free_ends.count(), words), Swept::default());
        for (row, cols) in rectangle.passes() {
            table.advance(&self.pass(row, cols, words, &mut swept), meter)?;
        }
        let whole = table.block(false, 0, (1 << free_ends.count()) - 1);
        // The last word is that of a whole path or loop.
        let size = words.count(swept.ends + free_ends.count(), 0) * table.limbs;
        Ok(by_length(costs, cap, |cost| {
            whole.level(cost, size, costs.step_log2())?.rchunks(table.limbs).next()
        }))
    }

    fn pass<'w>(&self, row: usize, cols: Range<usize>, words: &'w Words, swept: &mut Swept) -> Pass<'w> {
        let Strip { rectangle, costs, cap, .. } = *self;
        let mut stages = Vec::with_capacity(cols.len());
        for (bit, col) in cols.clone().enumerate() {
            let (Some(site), ends) = (rectangle.site(row, col, costs), swept.ends) else { continue };
            swept.add(&site, costs);
            let floor =
                if self.keeps_cheaper { 0 } else { cap.saturating_sub(self.most_cost - swept.most_cost) };
            let window = Window { floor, cap, step_log2: costs.step_log2() };
            stages.push(Stage { bit, ends, moves: site.moves(cap), window });
        }
        let (ends, limbs) = (swept.ends, swept.limbs(rectangle.chain, self.limbs));
        Pass { words, first_col: cols.start, cols: cols.len(), stages, ends, limbs }
    }
}

/// The states for each number of open slots, given the words for each number of strands.
fn states_by_slots(word_counts: &[u64]) -> Vec<f64> {
    // The states with so many further strands: each new slot has one or not.
    let mut with_strands: Vec<f64> = word_counts.iter().map(|&count| count as f64).collect();
    let mut full = 0.0;
    let states = word_counts.iter().map(|_| {
        let plain = with_strands[0];
        (1..with_strands.len()).for_each(|more| with_strands[more - 1] += with_strands[more]);
        plain + std::mem::replace(&mut full, plain)
    });
    states.collect()
}
