//! The sweep: one layer of states after another, whatever value they carry.

use super::layer::{Index, Layer, Row};
use super::state::{State, Step, Successors};
use super::tally::Tally;
use crate::budget::{Meter, Stop};

/// Rows handled between two checks of the budget and of the room in the tables.
const CHUNK: usize = 512;

/// What bounds a sweep.
#[derive(Clone, Copy)]
pub struct Scope {
    /// States that cost more are dropped. Sound, because a cost never falls.
    pub cap: u32,
    pub step_log2: u32,
    /// The most states in a layer. Dropping others loses paths, so it proves no failure.
    pub beam: usize,
}

/// The least that a state of one layer must still cost, less the same for the sweep's first state.
///
/// A sweep charges it in advance. It falls by no more than a step costs, so a cost still never falls.
pub trait Need<const N: usize> {
    /// How much more `next` needs than `row` of the layer before, which leads to it by `exits`.
    fn rise(&self, row: &Row<N>, next: State<N>, exits: u8) -> i32;
}

#[derive(Clone, Copy)]
pub struct NoNeed;

impl<const N: usize> Need<N> for NoNeed {
    #[inline(always)]
    fn rise(&self, _row: &Row<N>, _next: State<N>, _exits: u8) -> i32 {
        0
    }
}

pub struct Sweep<const N: usize, T> {
    pub layer: Layer<N, T>,
    /// Whether the beam has dropped no state.
    pub is_exact: bool,
    next: Layer<N, T>,
    index: Index,
    scope: Scope,
}

impl<const N: usize, T: Tally> Sweep<N, T> {
    pub fn new(tally: T, scope: Scope, meter: &Meter) -> Result<Self, Stop> {
        Ok(Sweep {
            layer: Layer::first(tally, meter)?,
            is_exact: true,
            next: Layer::new(tally, meter),
            index: Index::new(meter),
            scope,
        })
    }

    /// Moves past one junction, into a layer with `need`. `on_path` gets each row that a further
    /// cost completes.
    pub fn advance(
        &mut self,
        need: &impl Need<N>,
        step: &Step,
        on_path: &mut dyn FnMut(Row<N>, u32),
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Sweep { layer, next, index, scope, .. } = self;
        let exits = usize::from(step.exit_count);
        let most_successors = exits.max(1 + exits * exits.saturating_sub(1) / 2);
        next.clear();
        index.rebuild(next, layer.len() * (1 + exits / 2) + 4)?;
        for (step, free_end) in step.roles() {
            for first in (0..layer.len()).step_by(CHUNK) {
                let rows = CHUNK.min(layer.len() - first);
                meter.spend(rows)?;
                meter.tick(rows * (layer.row(first).value.len() / 8))?;
                index.make_room(next, rows * most_successors)?;
                for row in (first..first + rows).map(|number| layer.row(number)) {
                    if let Some(state) =
                        free_end.map_or(Some(row.state), |slot| row.state.take_free_end(slot))
                    {
                        step.apply(state, &mut Expansion { row, need, scope: *scope, next, index, on_path });
                    }
                }
            }
        }
        if next.len() > scope.beam {
            next.narrow(scope.beam)?;
            self.is_exact = false;
        }
        std::mem::swap(layer, next);
        Ok(())
    }
}

impl Scope {
    /// The steps by which the value of a row rises when `cost` is added to it.
    #[inline(always)]
    pub fn shift(self, least: u32, cost: u32) -> usize {
        (((least + cost) >> self.step_log2) - (least >> self.step_log2)) as usize
    }
}

struct Expansion<'a, const N: usize, T, D> {
    row: Row<'a, N>,
    need: &'a D,
    scope: Scope,
    next: &'a mut Layer<N, T>,
    index: &'a mut Index,
    on_path: &'a mut dyn FnMut(Row<N>, u32),
}

impl<const N: usize, T: Tally, D: Need<N>> Successors<N> for Expansion<'_, N, T, D> {
    #[inline(always)]
    fn state(&mut self, state: State<N>, cost: u32, exits: u8) {
        let (Row { least, need, value, .. }, rise) = (self.row, self.need.rise(&self.row, state, exits));
        let (cost, need) = (cost.wrapping_add_signed(rise), need + rise);
        if least + cost <= self.scope.cap {
            self.index.add(
                self.next,
                Row { state, least: least + cost, need, value },
                self.scope.shift(least, cost),
            );
        }
    }

    fn path(&mut self, cost: u32) {
        let cost = cost.wrapping_add_signed(self.need.rise(&self.row, State::EMPTY, 0));
        if self.row.least + cost <= self.scope.cap {
            (self.on_path)(self.row, cost);
        }
    }
}
