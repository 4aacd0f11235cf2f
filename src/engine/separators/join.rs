//! Joins the tables of two halves into the table of the whole, a row at a time so that it can pause.

use super::pairing::{Pairing, Piece, Seam, sew};
use super::table::Table;
use super::tally::{Layout, Tally, Value};
use crate::budget::{Lease, Meter, Stop};
use crate::model::hash::slot;

const VACANT: u32 = u32::MAX;
/// The rows from which the number of pairs is estimated.
const SAMPLES: usize = 64;
/// More than the strands of any two pieces.
const RANKS_PER_COST: u64 = 32;

/// Which pairs of rows a join takes.
#[derive(Clone, Copy)]
pub struct Scope {
    /// A pair that costs more is part of no wanted path.
    pub limit: u32,
    pub step_log2: u32,
    /// About how many of the others are taken, the best first.
    pub beam: u64,
}

#[derive(Clone, Copy)]
struct Row {
    piece: Piece,
    index: u32,
    cost: u32,
}

impl Row {
    #[inline]
    fn of(table: &Table, index: usize, seam: &Seam, side: usize) -> Row {
        Row { piece: seam.piece(side, table.pairings[index]), index: index as u32, cost: table.least[index] }
    }

    /// At equal cost, fewer strands fit more of the rest.
    #[inline]
    fn rank(&self) -> u64 {
        u64::from(self.cost) * RANKS_PER_COST + u64::from(self.piece.strands)
    }
}

/// Rows of the second half, by the shared corridors that they use and then by rank.
struct Partners {
    rows: Vec<Row>,
    /// Each set of shared corridors, and where its rows end.
    groups: Vec<(u32, u32)>,
    _lease: Lease,
}

impl Partners {
    fn new(
        table: &Table,
        seam: &Seam,
        keep: impl Fn(Pairing) -> bool,
        meter: &mut Meter,
    ) -> Result<Partners, Stop> {
        let (mut rows, mut groups, mut lease) = (Vec::new(), Vec::new(), meter.lease());
        for index in (0..table.len()).filter(|&index| keep(table.pairings[index])) {
            meter.spend(3)?;
            lease.reserve(&mut rows, 1)?;
            rows.push(Row::of(table, index, seam, 1));
        }
        rows.sort_unstable_by_key(|row| (row.piece.shared, row.rank(), row.index));
        let mut end = 0;
        for group in rows.chunk_by(|a, b| a.piece.shared == b.piece.shared) {
            end += group.len() as u32;
            lease.reserve(&mut groups, 1)?;
            groups.push((group[0].piece.shared, end));
        }
        Ok(Partners { rows, groups, _lease: lease })
    }

    #[inline]
    fn of(&self, row: &Row) -> &[Row] {
        let Ok(group) = self.groups.binary_search_by_key(&row.piece.shared, |group| group.0) else {
            return &[];
        };
        let start = group.checked_sub(1).map_or(0, |before| self.groups[before].1);
        &self.rows[start as usize..self.groups[group].1 as usize]
    }
}

pub struct Join {
    pub seam: Seam,
    pub table: Table,
    scope: Scope,
    partners: Partners,
    /// The beam drops the pairs whose ranks add up to more.
    last_rank: u64,
    next_row: usize,
    /// The rows of the new table, hashed by their pairings.
    index: Vec<u32>,
    index_lease: Lease,
}

impl Join {
    /// `whole_below` is what the new table inherits from the beams of its halves.
    pub fn new(
        seam: Seam,
        [first, second]: [&Table; 2],
        scope: Scope,
        whole_below: u32,
        meter: &mut Meter,
    ) -> Result<Join, Stop> {
        meter.spend(16)?;
        let dearest = scope.limit.min(first.dearest.saturating_add(second.dearest));
        let spread = dearest.saturating_sub(first.cheapest.saturating_add(second.cheapest));
        let tally = first.layout.tally;
        let limbs =
            if tally == Tally::Counts { (first.count_bits() + second.count_bits()) / 64 + 1 } else { 1 };
        let layout = Layout::new(tally, (spread >> scope.step_log2) as usize + 1, limbs);
        let mut join = Join {
            partners: Partners::new(second, &seam, |_| true, meter)?,
            seam,
            table: Table::new(layout, dearest, whole_below, meter),
            scope,
            last_rank: u64::MAX,
            next_row: 0,
            index: Vec::new(),
            index_lease: meter.lease(),
        };
        join.make_index(2 * scope.beam.min(first.len() as u64) as usize + 8, meter)?;
        if first.len() as u64 * second.len() as u64 > scope.beam {
            meter.spend(4 * SAMPLES.min(first.len()))?;
            join.last_rank = join.rank_for_beam(first);
        }
        Ok(join)
    }

    /// The least rank that takes more pairs than the beam, judging by a sample.
    fn rank_for_beam(&self, first: &Table) -> u64 {
        let stride = first.len().div_ceil(SAMPLES);
        let rows = (0..first.len()).step_by(stride).map(|index| Row::of(first, index, &self.seam, 0));
        let sample: Vec<(u64, &[Row])> = rows.map(|row| (row.rank(), self.partners.of(&row))).collect();
        let is_enough = |last: u64| {
            let pairs = sample
                .iter()
                .map(|(rank, partners)| partners.partition_point(|partner| rank + partner.rank() <= last));
            pairs.sum::<usize>() as u64 * stride as u64 > self.scope.beam
        };
        let (mut low, mut high) = (0, (u64::from(self.table.dearest) + 1) * RANKS_PER_COST);
        if !is_enough(high) {
            return u64::MAX;
        }
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if is_enough(middle) { (low, middle) } else { (middle + 1, high) };
        }
        high
    }

    /// Goes on until the meter has counted `until` nodes. True once the table is done.
    pub fn advance(
        &mut self,
        [first, second]: [&Table; 2],
        until: u64,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let Scope { limit, step_log2, .. } = self.scope;
        for index in self.next_row..first.len() {
            if meter.activity.nodes >= until {
                self.next_row = index;
                return Ok(false);
            }
            if first.least[index].saturating_add(second.cheapest) > limit {
                meter.tick(1)?;
                continue;
            }
            let row = Row::of(first, index, &self.seam, 0);
            let most_rows = self.table.len() + self.partners.of(&row).len();
            if 3 * most_rows >= 2 * self.index.len() {
                self.make_index(3 * most_rows + 1, meter)?;
            }
            let (table, mut pairs) = (&mut self.table, 0);
            for partner in self.partners.of(&row) {
                let cost = row.cost + partner.cost;
                if cost > limit {
                    break;
                }
                if row.rank() + partner.rank() > self.last_rank {
                    table.whole_below = table.whole_below.min(cost);
                    break;
                }
                pairs += 1;
                let Some(pairing) = sew(&row.piece, &partner.piece) else { continue };
                let entry = entry(&mut self.index, &table.pairings, pairing);
                if *entry == VACANT {
                    *entry = table.len() as u32;
                    table.push(pairing, cost)?;
                }
                let (into, layout) = (*entry as usize, table.layout);
                let least = table.least[into];
                table.least[into] = least.min(cost);
                table.cheapest = table.cheapest.min(cost);
                if layout.words > 0 {
                    let steps = (cost.abs_diff(least) >> step_log2) as usize;
                    if cost < least {
                        layout.raise(table.value_mut(into), steps);
                    }
                    let values = [first.value(index), second.value(partner.index as usize)];
                    layout.add_product(
                        table.value_mut(into),
                        values,
                        if cost < least { 0 } else { steps },
                        meter,
                    )?;
                }
            }
            meter.spend(2 + pairs)?;
        }
        Ok(true)
    }

    fn make_index(&mut self, size: usize, meter: &mut Meter) -> Result<(), Stop> {
        if size > VACANT as usize {
            return Err(Stop::Memory);
        }
        (self.index, self.index_lease) = (Vec::new(), meter.lease());
        self.index = self.index_lease.table(size, VACANT)?;
        for (row, &pairing) in (0..).zip(&self.table.pairings) {
            meter.tick(1)?;
            *entry(&mut self.index, &self.table.pairings, pairing) = row;
        }
        Ok(())
    }
}

/// The entry that holds the row of `pairing`, or else the vacant one that should.
#[inline(always)]
fn entry<'a>(index: &'a mut [u32], pairings: &[Pairing], pairing: Pairing) -> &'a mut u32 {
    let mut at = slot(&[(pairing >> 64) as u64, pairing as u64], None, index.len());
    while index[at] != VACANT && pairings[index[at] as usize] != pairing {
        at = if at + 1 == index.len() { 0 } else { at + 1 };
    }
    &mut index[at]
}

/// A partial path within one part, known by how it crosses the boundary and what it costs.
pub type Choice = (Pairing, u32);

/// A row of each half, which together give some choice of the whole.
pub struct Pair<'a> {
    pub values: [Value<'a>; 2],
    /// The shared corridors that they use.
    pub shared: u32,
    /// The steps above their least costs that the two must spend between them.
    pub steps: usize,
    cheapest: [Choice; 2],
    step_log2: u32,
}

impl Pair<'_> {
    /// The choices of the halves if the first spends `own` of the steps.
    pub fn choices(&self, own: usize) -> [Choice; 2] {
        let raised = |(pairing, least): Choice, steps| (pairing, least + ((steps as u32) << self.step_log2));
        [raised(self.cheapest[0], own), raised(self.cheapest[1], self.steps - own)]
    }
}

/// Undoes a join for a choice that its table holds: shows `take` each pair, until it takes one.
pub fn find_pair<T>(
    seam: &Seam,
    [first, second]: [&Table; 2],
    (pairing, cost): Choice,
    step_log2: u32,
    meter: &mut Meter,
    mut take: impl FnMut(Pair) -> Option<T>,
) -> Result<T, Stop> {
    meter.spend(16 + (first.len() + second.len()) / 16)?;
    let partners = Partners::new(second, seam, seam.agreement(1, pairing), meter)?;
    let agrees = seam.agreement(0, pairing);
    for index in (0..first.len()).filter(|&index| agrees(first.pairings[index])) {
        let row = Row::of(first, index, seam, 0);
        meter.spend(1 + partners.of(&row).len())?;
        for partner in
            partners.of(&row).iter().filter(|partner| sew(&row.piece, &partner.piece) == Some(pairing))
        {
            let Some(spare) = cost.checked_sub(row.cost + partner.cost) else { break };
            let (steps, other) = ((spare >> step_log2) as usize, partner.index as usize);
            meter.tick(steps / 16)?;
            let values = [first.value(index), second.value(other)];
            let cheapest = [(first.pairings[index], row.cost), (second.pairings[other], partner.cost)];
            if let Some(taken) = take(Pair { values, shared: row.piece.shared, steps, cheapest, step_log2 }) {
                return Ok(taken);
            }
        }
    }
    unreachable!("each cost of a row came from a pair of rows")
}
