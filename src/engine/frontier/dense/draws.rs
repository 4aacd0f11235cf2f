//! The paths at given ranks, by walking the tables of a count backward, a cell at a time.
//!
//! The partial paths of a state and a cost are ordered by the move that made them, and then by the word
//! that they had before it.

use std::ops::Range;

use num_bigint::BigUint;

use super::moves::{DOWN, FULL, Move, RIGHT};
use super::table::{Pass, Table};
use super::words::Words;
use super::{Strip, Swept};
use crate::budget::{Meter, Stop};
use crate::engine::limbs::falls_within;
use crate::grid::field::Ways;

/// The most tables that are kept on the way to one that is needed. With these, 16×16 cells take about two sweeps.
const MOST_KEPT: usize = 22;

/// A path that is known from some cell on.
pub struct Draw {
    /// For each cell of the field, the ways in which the path leaves it.
    pub edges: Vec<Ways>,
    /// The cell of the first free end.
    pub free_end: Option<usize>,
    state: State,
    rank: Vec<u64>,
}

/// As in a table, but the mask has its top bit.
#[derive(Clone, Copy)]
struct State {
    mask: usize,
    is_full: bool,
    passed: usize,
    word: usize,
    cost: u32,
}

struct Walk<'a> {
    strip: &'a Strip<'a>,
    /// One for each cell.
    passes: Vec<Pass<'a>>,
    draws: Vec<Draw>,
}

impl Strip<'_> {
    /// Each rank must be below the count. Where memory is short it keeps fewer tables, and sweeps more often.
    pub fn draw(&self, ranks: &[BigUint], meter: &mut Meter) -> Result<Vec<Draw>, Stop> {
        let (field, width) = (&self.rectangle.chain.field, self.rectangle.width);
        let (cells, mut lease) = (width * self.rectangle.height, meter.lease());
        lease.grow(self.bytes + cells * size_of::<(Pass, [Move; 32])>() + ranks.len() * field.size())?;
        let room = meter.limits.memory.saturating_sub(self.bytes) / 2;
        let spare = (room / self.table_bytes).clamp(1, MOST_KEPT);
        lease.grow(spare * self.table_bytes)?;

        let (words, mut swept) =
            (&Words::new(self.arches, self.widest, field.free_ends.is_loop), Swept::default());
        let pass = |cell: usize| self.pass(cell / width, cell % width..cell % width + 1, words, &mut swept);
        let passes = (0..cells).map(pass).collect();
        let free_ends = field.free_ends.count();
        let (passed, word) = ((1 << free_ends) - 1, words.count(swept.ends + free_ends, 0) - 1);
        let draw = |rank: &BigUint| Draw {
            edges: vec![0; field.size()],
            free_end: None,
            state: State { mask: 0, is_full: false, passed, word, cost: self.cap },
            rank: rank.iter_u64_digits().chain(std::iter::repeat(0)).take(self.limbs).collect(),
        };
        let mut walk = Walk { strip: self, passes, draws: ranks.iter().map(draw).collect() };
        walk.back(0..cells, &Table::new(width, free_ends, words), spare, meter)?;
        Ok(walk.draws)
    }
}

impl Walk<'_> {
    /// Takes the draws back through `cells`, given the table before them and room for `spare` more.
    fn back(
        &mut self,
        mut cells: Range<usize>,
        before: &Table,
        spare: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        while cells.len() > 1 {
            let middle = cells.start + first_part(cells.len(), spare);
            let mut table = before.clone();
            self.passes[cells.start..middle].iter().try_for_each(|pass| table.advance(pass, meter))?;
            self.back(middle..cells.end, &table, spare - 1, meter)?;
            cells.end = middle;
        }
        meter.spend(self.draws.len())?;
        let (strip, pass) = (self.strip, &self.passes[cells.start]);
        self.draws.iter_mut().for_each(|draw| draw.step_back(strip, cells.start, pass, before));
        Ok(())
    }
}

/// The cells to sweep before the next table is kept. With s tables, r sweeps serve for C(s + r, s) cells,
/// and by Pascal's rule the first r in s + r of those need one sweep less, and the rest one table less.
fn first_part(cells: usize, spare: usize) -> usize {
    let (mut sweeps, mut served) = (0, 1);
    while served < cells {
        sweeps += 1;
        served = served * (spare + sweeps) / sweeps;
    }
    (cells * sweeps / (spare + sweeps)).max(1)
}

impl Draw {
    fn step_back(
        &mut self,
        Strip { rectangle, costs, .. }: &Strip,
        number: usize,
        pass: &Pass,
        before: &Table,
    ) {
        let (State { mask, is_full, passed, word, cost }, width) = (self.state, rectangle.width);
        // The table was rotated after the cell.
        let bits = width - usize::from(is_full);
        let mask = (mask << 1 | mask >> (bits - 1)) & ((1 << bits) - 1);
        self.state.mask = mask;
        let Some(stage) = pass.stages.first() else { return };
        let (pair, others) = if is_full { (FULL + mask % 2, mask >> 1) } else { (mask % 4, mask >> 2) };
        for &Move { from, to, edit, edges, cost: move_cost, free_end, .. } in &stage.moves {
            let free_end = usize::from(free_end);
            if to != pair || passed & free_end != free_end || cost < move_cost {
                continue;
            }
            let (is_full, passed, cost) = (from >= FULL, passed ^ free_end, cost - move_cost);
            let mask = others << (2 - usize::from(is_full)) | (from % FULL);
            let (ends, strands) = (stage.ends + passed.count_ones() as usize, mask.count_ones() as usize);
            let size = pass.words.count(ends, strands) * before.limbs;
            let Some(counts) = before.block(is_full, mask, passed).level(cost, size, costs.step_log2())
            else {
                continue;
            };
            let mut came_from =
                |word: &usize| falls_within(&mut self.rank, &counts[word * before.limbs..][..before.limbs]);
            let source = match edit {
                None => Some(word).filter(came_from),
                Some(edit) => {
                    let place = (mask >> (width - pass.first_col)).count_ones() as usize;
                    let map = pass.words.map(edit, ends, strands, place).iter();
                    map.filter(|&&(_, result)| result as usize == word)
                        .map(|&(own, _)| own as usize)
                        .find(&mut came_from)
                }
            };
            let Some(word) = source else { continue };
            let cell = rectangle.cell(number / width, number % width);
            for (_, direction) in [(DOWN, rectangle.down), (RIGHT, rectangle.right)]
                .into_iter()
                .filter(|(edge, _)| edges & edge != 0)
            {
                rectangle.chain.field.toggle(&mut self.edges, cell, direction);
            }
            self.free_end = self.free_end.or((free_end == 1).then_some(cell));
            self.state = State { mask, is_full, passed, word, cost };
            return;
        }
        unreachable!("each count of a table is a sum of counts of the table before");
    }
}
