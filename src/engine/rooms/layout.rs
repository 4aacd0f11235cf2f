//! Splits a board into rooms. Any split is sound: a good one only has few doors.

use std::collections::VecDeque;

use crate::budget::{Lease, Meter, Stop};
use crate::grid::field::{Field, UNREACHED, Ways, each_way, way};
use crate::model::Cell;
use crate::model::Direction::{self, Down, Left, Right, Up};

/// An open space with fewer cells goes to a room nearby, as corridors do.
const LEAST_CELLS: usize = 9;
/// Each door doubles the table of its room.
const MOST_DOORS: usize = 10;

/// Some doors of one room: bit *k* stands for its door *k*.
pub type Doors = usize;

/// An edge from a cell of one room into another room.
#[derive(Clone, Copy)]
pub struct Door {
    pub cell: usize,
    pub direction: Direction,
    pub beyond: usize,
    /// The same edge, as that room has it.
    pub from_beyond: (usize, Direction),
}

#[derive(Default)]
pub struct Room {
    pub cells: Vec<usize>,
    pub doors: Vec<Door>,
    /// How many ends of the path lie in it.
    pub ends: usize,
}

pub struct Layout {
    /// In the order of a sweep along the board's longer side.
    pub rooms: Vec<Room>,
    room_of: Vec<u32>,
    _lease: Lease,
}

impl Layout {
    /// `None` if it is all one room, or some room has too many doors.
    pub fn of(field: &Field, meter: &mut Meter) -> Result<Option<Layout>, Stop> {
        let mut lease = meter.lease();
        // The lists of cells take this much, and the rooms with their doors no more.
        lease.grow(field.size() * 6 * size_of::<usize>())?;
        let mut room_of = lease.table(field.size(), UNREACHED)?;
        let mut rooms: Vec<Room> = Vec::new();
        let mut queue = VecDeque::new();
        for space in open_spaces(field, meter)? {
            space.iter().for_each(|&cell| room_of[cell] = rooms.len() as u32);
            queue.extend(space);
            rooms.push(Room::default());
        }
        while let Some(cell) = queue.pop_front() {
            meter.tick(1)?;
            let (own, room) = (room_of[cell], &mut rooms[room_of[cell] as usize]);
            room.cells.push(cell);
            room.ends += usize::from(field.is_end(cell));
            for direction in each_way(field.links[cell]) {
                let next = field.beside(cell, direction);
                if room_of[next] == UNREACHED {
                    room_of[next] = own;
                    queue.push_back(next);
                } else if room_of[next] != own {
                    let (beyond, from_beyond) = (room_of[next] as usize, (next, direction.opposite()));
                    room.doors.push(Door { cell, direction, beyond, from_beyond });
                }
            }
        }
        let is_useful = rooms.len() > 1 && rooms.iter().all(|room| room.doors.len() <= MOST_DOORS);
        Ok(is_useful.then_some(Layout { rooms, room_of, _lease: lease }))
    }

    /// The links of `cell` that are not doors.
    pub fn inner_links(&self, field: &Field, cell: usize) -> Ways {
        let stays = |&side: &Direction| self.room_of[field.beside(cell, side)] == self.room_of[cell];
        each_way(field.links[cell]).filter(stays).map(way).sum()
    }
}

impl Room {
    pub fn each_of(&self, doors: Doors) -> impl Iterator<Item = Door> + '_ {
        (0..self.doors.len()).filter(move |index| doors >> index & 1 == 1).map(|index| self.doors[index])
    }

    /// The corners of a rectangle that holds it and the cells beyond its doors.
    pub fn corners(&self, field: &Field) -> [Cell; 2] {
        let beyond = self.doors.iter().map(|door| door.from_beyond.0);
        let places = self.cells.iter().copied().chain(beyond).map(|cell| field.place(cell));
        places.fold([field.place(self.cells[0]); 2], |[low, high], Cell { row, col }| {
            [Cell::new(low.row.min(row), low.col.min(col)), Cell::new(high.row.max(row), high.col.max(col))]
        })
    }
}

/// The large groups of cells that squares of four links hold together. A cell that a path can pass by
/// corridors alone, such as a corner with two doors, stands apart: it need not lead into its group.
fn open_spaces(field: &Field, meter: &mut Meter) -> Result<Vec<Vec<usize>>, Stop> {
    let has = |cell: usize, side| field.links[cell] & way(side) != 0;
    let is_on_square = |cell: usize, along: Direction| {
        let sides = if matches!(along, Up | Down) { [Left, Right] } else { [Up, Down] };
        let next = field.beside(cell, along);
        sides
            .into_iter()
            .any(|side| has(cell, side) && has(next, side) && has(field.beside(cell, side), along))
    };
    let (mut is_seen, mut spaces) = (vec![false; field.size()], Vec::new());
    for first in field.cells() {
        if std::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        let (mut space, mut done) = (vec![first], 0);
        while let Some(&cell) = space.get(done) {
            meter.tick(1)?;
            let onward = each_way(field.links[cell]).filter(|&along| is_on_square(cell, along));
            let onward = onward.map(|along| field.beside(cell, along));
            space.extend(onward.filter(|&next| !std::mem::replace(&mut is_seen[next], true)));
            done += 1;
        }
        if space.len() >= LEAST_CELLS {
            let is_pinched = |&cell: &usize| {
                let passages = each_way(field.links[cell]).filter(|&along| !is_on_square(cell, along));
                passages.count() >= usize::from(field.need(cell))
            };
            let (pinched, rest): (Vec<usize>, Vec<usize>) = space.into_iter().partition(is_pinched);
            spaces.push(rest);
            spaces.extend(pinched.into_iter().map(|cell| vec![cell]));
        }
    }
    if field.width * field.width > field.size() {
        spaces.sort_by_key(|space| space.iter().map(|&cell| field.place(cell).col).min());
    }
    Ok(spaces)
}
