//! The steps that a state still needs, so that a sweep for a short length can drop it early.
//!
//! Take cuts of the board that share no edge: the lines between rows and between columns, or the
//! rings of equal distance to the target. The rest of the path crosses a cut once if an odd number
//! of open ends lie on each side. It crosses twice if ends lie on both sides and no piece joins the
//! sides yet. One step changes the sum by one at most, so cost plus need never falls.

use super::layer::Row;
use super::state::{State, Step};
use super::sweep::Need;
use crate::budget::{Lease, Meter, Stop};
use crate::grid::junctions::JunctionGraph;

/// The row, the column, and the distance to the target.
const AXES: usize = 3;
/// The slots and the two endpoints.
const POINTS: usize = u128::BITS as usize;

/// Follows a sweep, and knows where the ends of its pieces lie.
pub struct Reach<'a> {
    graph: &'a JunctionGraph<'a>,
    distances: Vec<u32>,
    /// The cell that each slot's corridor leads to, and then the endpoints not yet swept.
    cells: Vec<usize>,
    slots: usize,
    _lease: Lease,
}

impl<'a> Reach<'a> {
    pub fn new(graph: &'a JunctionGraph<'a>, slots: usize, meter: &mut Meter) -> Result<Reach<'a>, Stop> {
        let (field, mut lease) = (&graph.chain.field, meter.lease());
        let distances = field.distances(field.target, None, &mut lease, meter)?;
        let mut cells = vec![field.start; slots];
        cells.extend([field.start, field.target]);
        Ok(Reach { graph, distances, cells, slots, _lease: lease })
    }

    /// Moves past a junction, and gives the need of the layer after it.
    pub fn pass(&mut self, step: &Step) -> Cuts {
        let (graph, junction) = (self.graph, step.junction as usize);
        for exit in &step.exits[..usize::from(step.exit_count)] {
            let next = graph.corridors[exit.corridor as usize].other_end(junction);
            self.cells[usize::from(exit.slot)] = graph.junctions[next].cell as usize;
        }
        let cell = graph.junctions[junction].cell as usize;
        if let Some(end) = self.cells[self.slots..].iter().position(|&end| end == cell) {
            self.cells.remove(self.slots + end);
        }
        self.cuts()
    }

    fn cuts(&self) -> Cuts {
        let shortest = self.graph.chain.shortest.len() as i32 - 1;
        let mut cuts = Cuts {
            before: [[0; AXES]; POINTS],
            places: [[0; POINTS]; AXES],
            endpoints: Ends::default(),
            shortest,
        };
        let coordinates = |(&cell, point): (&usize, usize)| {
            let place = self.graph.chain.field.place(cell);
            ([place.row as u32, place.col as u32, self.distances[cell]], point)
        };
        let mut points: Vec<([u32; AXES], usize)> = self.cells.iter().zip(0..).map(coordinates).collect();
        for axis in 0..AXES {
            points.sort_unstable_by_key(|(coordinates, _)| coordinates[axis]);
            for (rank, &(coordinates, point)) in points.iter().enumerate() {
                (cuts.before[point][axis], cuts.places[axis][rank]) = ((1 << rank) - 1, coordinates[axis]);
            }
        }
        (self.slots..self.cells.len()).for_each(|point| cuts.endpoints.add(cuts.before[point]));
        cuts
    }
}

/// Along each axis, a set of the gaps between neighboring points.
type Gaps = [u128; AXES];

pub struct Cuts {
    /// The gaps before each point.
    before: [Gaps; POINTS],
    /// The coordinates of the points, in order.
    places: [[u32; POINTS]; AXES],
    endpoints: Ends,
    /// What the first state needs.
    shortest: i32,
}

/// The gaps that have an odd number of ends after them, any end after them, and any before.
#[derive(Clone, Copy, Default)]
struct Ends {
    odd: Gaps,
    any_after: Gaps,
    any_before: Gaps,
}

impl Ends {
    #[inline(always)]
    fn add(&mut self, before: Gaps) {
        for (axis, before) in before.into_iter().enumerate() {
            self.odd[axis] ^= before;
            self.any_after[axis] |= before;
            self.any_before[axis] |= !before;
        }
    }
}

impl Cuts {
    /// The cuts in some gaps of one axis.
    #[inline(always)]
    fn count(&self, axis: usize, gaps: u128) -> u32 {
        let (mut borders, mut sum) = (gaps ^ gaps << 1, 0u32);
        // The borders of the runs of gaps come in pairs, and the last of them counts as positive.
        while borders != 0 {
            sum = self.places[axis][borders.trailing_zeros() as usize].wrapping_sub(sum);
            borders &= borders - 1;
        }
        sum
    }

    fn need<const N: usize>(&self, state: State<N>) -> i32 {
        let (mut ends, mut spanned) = (self.endpoints, [0; AXES]);
        state.for_each_strand(|slot, other_slot| {
            let (own, other) = (self.before[slot], self.before[other_slot.unwrap_or(slot)]);
            ends.add(own);
            (0..AXES).for_each(|axis| spanned[axis] |= own[axis] ^ other[axis]);
        });
        let [rows, cols, rings] = std::array::from_fn(|axis| {
            let apart = ends.any_before[axis] & ends.any_after[axis] & !spanned[axis] & !ends.odd[axis];
            self.count(axis, ends.odd[axis]) + 2 * self.count(axis, apart)
        });
        rings.max(rows + cols) as i32 - self.shortest
    }
}

impl<const N: usize> Need<N> for Cuts {
    #[inline]
    fn rise(&self, row: &Row<N>, next: State<N>, exits: u8) -> i32 {
        let skips_junction = exits == 0 && next == row.state;
        if skips_junction { 0 } else { self.need(next) - row.need }
    }
}
