//! A part's table: a row for each pairing of its boundary.

use super::pairing::{Pairing, strand};
use super::tally::{Layout, Tally, Value};
use crate::budget::{Lease, Meter, Stop};
use crate::grid::junctions::JunctionGraph;

pub struct Table {
    pub pairings: Vec<Pairing>,
    /// The least cost of each row.
    pub least: Vec<u32>,
    values: Vec<u64>,
    pub layout: Layout,
    /// No row costs less.
    pub cheapest: u32,
    /// No partial path that matters costs more.
    pub dearest: u32,
    /// The beam dropped no partial path that costs less.
    pub whole_below: u32,
    lease: Lease,
}

impl Table {
    pub fn new(layout: Layout, dearest: u32, whole_below: u32, meter: &Meter) -> Table {
        let (pairings, least, values) = (Vec::new(), Vec::new(), Vec::new());
        Table {
            pairings,
            least,
            values,
            layout,
            cheapest: u32::MAX,
            dearest,
            whole_below,
            lease: meter.lease(),
        }
    }

    /// The table of one junction, which pays half the cost of each of its corridors, and `extra`.
    pub fn of_junction(
        graph: &JunctionGraph,
        junction: usize,
        boundary: &[u32],
        extra: u32,
        tally: Tally,
        meter: &Meter,
    ) -> Result<Table, Stop> {
        let cost_with = |taken: &[usize]| {
            let corridors = boundary.iter().filter_map(|&corridor| graph.corridors.get(corridor as usize));
            let shares = corridors.enumerate().map(|(slot, corridor)| {
                let cost = if taken.contains(&slot) { corridor.take_cost } else { corridor.skip_cost };
                (cost + u32::from(corridor.ends[0] as usize == junction)) / 2
            });
            extra + shares.sum::<u32>()
        };
        let mut table = Table::new(Layout::new(tally, 1, 1), 0, u32::MAX, meter);
        let (field, cell) = (&graph.chain.field, graph.junctions[junction].cell as usize);
        let is_end = field.is_end(cell);
        let skipped = (!is_end && !field.is_required(cell))
            .then(|| (0, cost_with(&[]) + graph.junctions[junction].skip_cost));
        // At an end, one of the two is the last slot, which leads off the board.
        let pairs = (if is_end { boundary.len() - 1 } else { 0 }..boundary.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)));
        for (pairing, cost) in pairs.map(|(a, b)| (strand(a, b), cost_with(&[a, b]))).chain(skipped) {
            table.push(pairing, cost)?;
            table.dearest = table.dearest.max(cost);
        }
        table.values.fill(1);
        Ok(table)
    }

    pub fn len(&self) -> usize {
        self.pairings.len()
    }

    /// Adds a row with an empty value.
    #[inline]
    pub fn push(&mut self, pairing: Pairing, cost: u32) -> Result<(), Stop> {
        self.lease.reserve(&mut self.pairings, 1)?;
        self.lease.reserve(&mut self.least, 1)?;
        self.lease.reserve(&mut self.values, self.layout.words)?;
        self.pairings.push(pairing);
        self.least.push(cost);
        self.values.resize(self.values.len() + self.layout.words, 0);
        self.cheapest = self.cheapest.min(cost);
        Ok(())
    }

    #[inline]
    pub fn value(&self, row: usize) -> Value<'_> {
        Value {
            words: &self.values[row * self.layout.words..][..self.layout.words],
            limbs: self.layout.limbs,
        }
    }

    #[inline]
    pub fn value_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.values[row * self.layout.words..][..self.layout.words]
    }

    /// The sum of all its counts has at most this many bits.
    pub fn count_bits(&self) -> usize {
        let bits = |count: &[u64]| {
            let top = count.iter().rposition(|&limb| limb != 0)?;
            Some(64 * (top + 1) - count[top].leading_zeros() as usize)
        };
        let counts = self.values.chunks_exact(self.layout.limbs);
        counts.len().next_power_of_two().ilog2() as usize + counts.filter_map(bits).max().unwrap_or(0)
    }
}
