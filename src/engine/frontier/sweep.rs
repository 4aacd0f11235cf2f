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

    /// Moves past one junction. `on_path` gets each row that a further cost completes.
    pub fn advance(
        &mut self,
        step: &Step,
        on_path: &mut dyn FnMut(Row<N>, u32),
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let Sweep { layer, next, index, scope, .. } = self;
        let exits = usize::from(step.exit_count);
        let most_successors = exits.max(1 + exits * exits.saturating_sub(1) / 2);
        next.clear();
        index.rebuild(next, layer.len() * (1 + exits / 2) + 4)?;
        for first in (0..layer.len()).step_by(CHUNK) {
            let rows = CHUNK.min(layer.len() - first);
            meter.spend(rows)?;
            meter.tick(rows * (layer.row(first).value.len() / 8))?;
            index.make_room(next, rows * most_successors)?;
            for row in (first..first + rows).map(|number| layer.row(number)) {
                step.apply(row.state, &mut Expansion { row, scope: *scope, next, index, on_path });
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

struct Expansion<'a, const N: usize, T> {
    row: Row<'a, N>,
    scope: Scope,
    next: &'a mut Layer<N, T>,
    index: &'a mut Index,
    on_path: &'a mut dyn FnMut(Row<N>, u32),
}

impl<const N: usize, T: Tally> Successors<N> for Expansion<'_, N, T> {
    #[inline(always)]
    fn state(&mut self, state: State<N>, cost: u32, _exits: u8) {
        let Row { least, value, .. } = self.row;
        if least + cost <= self.scope.cap {
            self.index.add(
                self.next,
                Row { state, least: least + cost, value },
                self.scope.shift(least, cost),
            );
        }
    }

    fn path(&mut self, cost: u32) {
        if self.row.least + cost <= self.scope.cap {
            (self.on_path)(self.row, cost);
        }
    }
}
