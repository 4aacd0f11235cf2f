//! How many cells of a room a path can use, for each set of doors that it may pass.
//!
//! The room is taken alone, with those doors as edges that must be chosen and the others shut. What a
//! path has in the room is such a choice of edges, without a cycle. So the matching bounds it, and so do
//! the cores, whichever doors it joins to which.

use super::layout::{Doors, Layout, Room};
use crate::budget::{Meter, Stop};
use crate::engine::cores;
use crate::grid::field::Field;
use crate::grid::reduction::Reduction;
use crate::model::{Cell, Problem};

#[derive(Clone, Copy)]
pub struct Row {
    /// No path uses more cells.
    pub most: usize,
    /// The cores would not go below this: some choice of edges has that many.
    pub reached: usize,
}

/// A row for each set of doors, unless no path passes just those.
pub type Table = Vec<Option<Row>>;

/// A room, and the doors that are passed.
#[derive(Clone, Copy)]
pub struct Visit<'a> {
    pub field: &'a Field,
    pub layout: &'a Layout,
    pub room: &'a Room,
    pub doors: Doors,
}

impl Visit<'_> {
    pub fn row(self, meter: &mut Meter) -> Result<Option<Row>, Stop> {
        // Each stretch of the path in the room has two ends.
        let most = match self.passed() + self.room.ends {
            0 => Some(0),
            ends if ends % 2 == 1 => None,
            _ => self.alone(meter)?.and_then(|alone| self.cells_within(alone.bound.longest())),
        };
        Ok(most.map(|most| Row { most, reached: 0 }))
    }

    /// Lowers `row` by cores until it is reached. A limit loses nothing.
    pub fn tighten(self, problem: &Problem, row: &mut Option<Row>, meter: &mut Meter) -> Result<(), Stop> {
        let Some(alone) = self.alone(meter)? else { return Ok(()) };
        let mut passes = cores::Passes::new(problem, &alone, meter)?;
        while let Some(Row { most, reached }) = row.filter(|row| row.reached < row.most) {
            let asked = passes.ask(&alone, meter);
            let reached = if matches!(asked, Ok(Some(_))) { most } else { reached };
            *row = self.cells_within(passes.longest).map(|cells| Row { most: most.min(cells), reached });
            asked?;
        }
        Ok(())
    }

    fn passed(self) -> usize {
        self.doors.count_ones() as usize
    }

    /// The most cells that go with up to so many edges, the doors included.
    fn cells_within(self, edges: usize) -> Option<usize> {
        let Visit { field, room, doors, .. } = self;
        let stretches = (self.passed() + room.ends) / 2;
        let cells = edges.checked_sub(self.passed())? + stretches;
        // A stretch has an odd number of cells just if its ends have one color.
        let ends = field.fixed_ends().filter(|end| room.cells.contains(end));
        let colors: usize = room.each_of(doors).map(|door| door.cell).chain(ends).map(|cell| cell % 2).sum();
        Some(cells - (cells + stretches + colors) % 2).filter(|&cells| cells >= stretches)
    }

    fn alone(self, meter: &mut Meter) -> Result<Option<Reduction>, Stop> {
        let Visit { field, layout, room, doors } = self;
        meter.spend(room.cells.len())?;
        let [low, high] = room.corners(field);
        let mut own = Field::walled(high.row + 1 - low.row, high.col + 1 - low.col, meter)?;
        let width = own.width;
        let within = |cell: usize| {
            let Cell { row, col } = field.place(cell);
            (row - low.row) * width + col - low.col
        };
        for &cell in &room.cells {
            own.links[within(cell)] = layout.inner_links(field, cell);
            if cell == field.start {
                own.start = within(cell);
            } else if cell == field.target {
                own.target = within(cell);
            }
        }
        let mut lease = meter.lease();
        let mut forced = lease.table(own.size(), 0)?;
        room.each_of(doors).for_each(|door| _ = own.toggle(&mut forced, within(door.cell), door.direction));
        Reduction::forcing(own, &forced, meter)
    }
}
