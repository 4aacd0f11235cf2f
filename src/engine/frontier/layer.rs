//! The states of one frontier, each with its least cost and its value, in one flat table.

use super::state::State;
use super::tally::Tally;
use crate::budget::{Lease, Meter, Stop};
use crate::model::hash;

/// A state, the least cost of its partial paths, and their value.
#[derive(Clone, Copy)]
pub struct Row<'a, const N: usize> {
    pub state: State<N>,
    pub least: u32,
    /// The state's `Need`, which `least` already holds.
    pub need: i32,
    pub value: &'a [u64],
}

pub struct Layer<const N: usize, T> {
    words: Vec<u64>,
    len: usize,
    tally: T,
    lease: Lease,
}

impl<const N: usize, T: Tally> Layer<N, T> {
    pub fn new(tally: T, meter: &Meter) -> Self {
        Layer { words: Vec::new(), len: 0, tally, lease: meter.lease() }
    }

    /// The layer before the first junction.
    pub fn first(tally: T, meter: &Meter) -> Result<Self, Stop> {
        let mut layer = Layer::new(tally, meter);
        layer.make_room(1)?;
        layer.words[N + 1] = T::ONE;
        layer.len = 1;
        Ok(layer)
    }

    #[inline(always)]
    fn stride(&self) -> usize {
        N + 1 + self.tally.words()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        self.len * self.stride() * size_of::<u64>()
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> Row<'_, N> {
        let words = &self.words[index * self.stride()..][..self.stride()];
        Row {
            state: State(std::array::from_fn(|word| words[word])),
            least: words[N] as u32,
            need: (words[N] >> 32) as i32,
            value: &words[N + 1..],
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_, N>> {
        (0..self.len).map(|index| self.row(index))
    }

    pub fn copy(&self, meter: &Meter) -> Result<Self, Stop> {
        let (mut copy, words) = (Layer::new(self.tally, meter), &self.words[..self.len * self.stride()]);
        copy.lease.reserve(&mut copy.words, words.len())?;
        copy.words.extend_from_slice(words);
        Ok(Layer { len: self.len, ..copy })
    }

    fn make_room(&mut self, rows: usize) -> Result<(), Stop> {
        let missing = (self.len + rows).saturating_mul(self.stride()).saturating_sub(self.words.len());
        self.lease.reserve(&mut self.words, missing)?;
        self.words.resize(self.words.len() + missing, 0);
        Ok(())
    }

    /// Keeps the `beam` most promising states: the cheapest, then those with the fewest strands.
    pub fn narrow(&mut self, beam: usize) -> Result<(), Stop> {
        let mut lease = self.lease.sibling();
        lease.grow(self.len * size_of::<(u64, u32)>())?;
        let rank = |row: Row<N>| u64::from(row.least) << 8 | u64::from(row.state.strands());
        let mut ranks: Vec<u64> = self.rows().map(rank).collect();
        let (better, &mut worst_kept, _) = ranks.select_nth_unstable(beam - 1);
        let mut ties = beam - better.iter().filter(|&&rank| rank < worst_kept).count();
        self.retain(|row| {
            let is_kept = rank(row) < worst_kept || (rank(row) == worst_kept && ties > 0);
            ties -= usize::from(is_kept && rank(row) == worst_kept);
            is_kept.then_some(row.value[0])
        });
        Ok(())
    }

    /// Keeps the rows for which `keep` gives the first word of a value.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(Row<N>) -> Option<u64>) {
        let (stride, mut kept) = (self.stride(), 0);
        for index in 0..self.len {
            if let Some(word) = keep(self.row(index)) {
                self.words.copy_within(index * stride..(index + 1) * stride, kept * stride);
                self.words[kept * stride + N + 1] = word;
                kept += 1;
            }
        }
        self.len = kept;
    }
}

/// Finds the row of a state in the layer that is being built.
pub struct Index {
    /// A row's number plus one, or 0.
    slots: Vec<u32>,
    lease: Lease,
}

impl Index {
    pub fn new(meter: &Meter) -> Index {
        Index { slots: Vec::new(), lease: meter.lease() }
    }

    /// Indexes `layer` afresh, in a table made for about `rows` rows.
    pub fn rebuild<const N: usize, T: Tally>(
        &mut self,
        layer: &Layer<N, T>,
        rows: usize,
    ) -> Result<(), Stop> {
        if rows > u32::MAX as usize / 4 {
            return Err(Stop::Memory);
        }
        self.slots.clear();
        self.lease.reserve(&mut self.slots, 4 * rows)?;
        self.slots.resize(4 * rows, 0);
        for (number, row) in (1..).zip(layer.rows()) {
            let slot = self.probe(layer, &row);
            self.slots[slot] = number;
        }
        Ok(())
    }

    /// Makes room for `more` rows in both tables, so that `add` need not.
    pub fn make_room<const N: usize, T: Tally>(
        &mut self,
        layer: &mut Layer<N, T>,
        more: usize,
    ) -> Result<(), Stop> {
        if 4 * (layer.len + more) > 3 * self.slots.len() {
            self.rebuild(layer, layer.len + more)?;
        }
        layer.make_room(more)
    }

    /// The slot that holds the state of `row`, or the empty one where it belongs.
    #[inline(always)]
    fn probe<const N: usize, T: Tally>(&self, layer: &Layer<N, T>, row: &Row<N>) -> usize {
        let key = |row: &Row<N>| (row.state, T::IS_OF_ONE_COST.then_some(u64::from(row.least)));
        let mut slot = hash::slot(&row.state.0, key(row).1, self.slots.len());
        while self.slots[slot] != 0 && key(&layer.row(self.slots[slot] as usize - 1)) != key(row) {
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    /// Adds `row`, whose value is still to be raised by `shift` steps.
    #[inline(always)]
    pub fn add<const N: usize, T: Tally>(&mut self, layer: &mut Layer<N, T>, row: Row<N>, shift: usize) {
        let (slot, stride) = (self.probe(layer, &row), layer.stride());
        let is_new = self.slots[slot] == 0;
        if is_new {
            layer.len += 1;
            self.slots[slot] = layer.len as u32;
        }
        let words = &mut layer.words[(self.slots[slot] as usize - 1) * stride..][..stride];
        if is_new {
            words[..N].copy_from_slice(&row.state.0);
            words[N] = u64::MAX;
            words[N + 1..].fill(0);
        }
        // The need depends on the state alone.
        words[N] = words[N].min((row.need as u64) << 32 | u64::from(row.least));
        layer.tally.add(&mut words[N + 1..], row.value, shift);
    }
}
