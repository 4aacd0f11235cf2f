//! What the clues still ask of a path, but for the fences, which are part of the board.

use std::rc::Rc;

use super::position::{Position, WAYS};
use super::{Flaw, require};
use crate::budget::Meter;
use crate::model::{Board, Cell, Clues, Side};

/// In place of a cell in `leg`: any start, or any target.
const END: i64 = -1;

/// For each cell, a bit for each way out of it. It is empty if there are none.
pub type Sides = Rc<[u8]>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Due {
    /// The steps against a one-way side.
    barred: Sides,
    via: Vec<usize>,
    in_order: bool,
    /// Cells, each after the steps from the head to it.
    at: Vec<(i128, usize)>,
}

/// The fences, and the other clues. A cell off the board gets a number that is never free.
pub fn numbered(board: &Board, Clues { fences, one_way, via, in_order, at }: &Clues) -> (Sides, Due) {
    let number =
        |cell: Cell| if board.is_open(cell) { cell.row * board.cols() + cell.col } else { board.cells() };
    let table = |sides: &[Side], is_two_way: bool| {
        let mut table = vec![0; if sides.is_empty() { 0 } else { board.cells() + 1 }];
        for side in sides {
            let (cell, way) = (side.cell(), side.direction());
            table[number(cell)] |= u8::from(is_two_way) << way as u8;
            table[number(way.from(cell))] |= 1 << (way as u8 ^ 1);
        }
        Sides::from(table)
    };
    let due = Due {
        barred: table(one_way, false),
        via: via.iter().map(|&cell| number(cell)).collect(),
        in_order: *in_order,
        at: at.iter().map(|&(step, cell)| (step.into(), number(cell))).collect(),
    };
    (table(fences, true), due)
}

pub fn has_side(sides: &Sides, cell: usize, way: usize) -> bool {
    sides.get(cell).is_some_and(|ways| ways >> way & 1 == 1)
}

impl Due {
    /// The cells that the path must still step on.
    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.via.iter().copied().chain(self.at.iter().map(|&(_, cell)| cell))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.via[..]) + size_of_val(&self.at[..])
    }

    /// Whether a path that meets them also does when it is read backward.
    pub fn are_symmetric(&self) -> bool {
        self.barred.is_empty() && !self.in_order && self.at.is_empty()
    }

    pub fn bar(&self, cell: usize, way: usize) -> bool {
        has_side(&self.barred, cell, way)
    }

    /// Drops what a path meets by standing on `cell`.
    pub fn meet(&mut self, cell: usize) {
        self.at.retain(|&clue| clue != (0, cell));
        if !self.in_order {
            self.via.retain(|&via| via != cell);
        } else if self.via.first() == Some(&cell) {
            self.via.remove(0);
        }
    }

    /// False if that misses a step, or uses up a cell before its turn.
    pub fn step_onto(&mut self, cell: usize) -> bool {
        self.at.iter_mut().for_each(|(steps, _)| *steps -= 1);
        self.meet(cell);
        self.at.iter().all(|&(steps, _)| steps > 0) && self.cells().all(|due| due != cell)
    }

    fn steps_to(&self, cell: usize) -> impl Iterator<Item = i128> {
        self.at.iter().filter(move |&&(_, own)| own == cell).map(|&(steps, _)| steps)
    }
}

/// No stretch of a path leads from one cell that is due to another. `is_end` says what is a start, and what a target.
pub fn check_leg(
    position: &Position,
    is_end: impl Fn(usize, usize) -> bool,
    numbers: [i64; 2],
    meter: &mut Meter,
) -> Result<(), Flaw> {
    position.require_simple()?;
    let due @ Due { barred: _, via, in_order, at } = &position.due;
    let post = |number| match due.cells().find(|&cell| cell as i64 == number && cell < position.cells()) {
        None if number != END => Err(Flaw::Invalid("no clue asks for that cell")),
        cell => Ok(cell),
    };
    let posts @ [from, to] = [post(numbers[0])?, post(numbers[1])?];
    require(posts != [None; 2], "a leg has a clue at one end at least")?;

    // The steps to each of the two, and its place in the order, where the clues say.
    let first = from.map_or(Some(0), |cell| due.steps_to(cell).min());
    let last =
        to.map_or(position.most.filter(|&most| most == position.least), |cell| due.steps_to(cell).max());
    let order = if *in_order { &via[..] } else { &[] };
    let first_rank = order.iter().position(|&cell| Some(cell) == from);
    let last_rank = order.iter().rposition(|&cell| Some(cell) == to);
    let gap = first.zip(last).map(|(first, last)| last - first);
    let is_ordered = posts.contains(&None)
        || first_rank.zip(last_rank).is_some_and(|(first, last)| first < last)
        || gap.is_some_and(|gap| gap >= i128::from(from == to));
    if from == to {
        return require(is_ordered, "the clues ask for that cell only once");
    } else if to == Some(position.target) && last.is_some_and(|last| last < position.least) {
        return Ok(());
    }

    // In an unknown order, it is just a way between the two that is no longer than the path.
    let (mut lease, mut room, gap) = (meter.lease(), position.most, gap.filter(|_| is_ordered));
    let mut is_elsewhere = lease.table(position.cells() + 1, false)?;
    if is_ordered {
        room = last.or(position.most).map(|last| last - first.unwrap_or(0));
        let outside =
            order[..first_rank.unwrap_or(0)].iter().chain(&order[last_rank.unwrap_or(order.len())..]);
        let is_outside =
            |steps| first.is_some_and(|first| steps < first) || last.is_some_and(|last| steps > last);
        let untimely = at.iter().filter(|&&(steps, _)| is_outside(steps)).map(|(_, cell)| cell);
        outside.chain(untimely).for_each(|&cell| is_elsewhere[cell] = true);
    }
    let is_post = |end: usize, cell: usize| {
        let has_color =
            |(other, gap): (usize, i128)| (position.color(cell) ^ position.color(other)) as i128 == gap & 1;
        posts[end].map_or_else(|| is_end(end, cell), |own| own == cell)
            && posts[1 - end].zip(gap).is_none_or(has_color)
    };
    lease.grow(position.cells() * 2 * size_of::<usize>())?;
    let mut is_seen = lease.table(position.cells(), false)?;
    let (mut layer, mut steps): (Vec<usize>, _) =
        ((0..position.cells()).filter(|&cell| is_post(0, cell)).collect(), 0);
    while !layer.is_empty() && room.is_none_or(|room| steps <= room) {
        meter.tick(layer.len())?;
        require(!layer.iter().any(|&cell| is_post(1, cell)), "a way leads from the one to the other")?;
        let goes_on =
            |&cell: &usize| !is_ordered || cell != position.target && (steps == 0 || !is_elsewhere[cell]);
        let ways = layer.into_iter().filter(goes_on).flat_map(|cell| WAYS.map(|way| (cell, way)));
        layer = ways
            .filter(|&(cell, way)| !is_ordered || !due.bar(cell, way))
            .filter_map(|(cell, way)| position.beside(cell, way))
            .filter(|&next| position.is_free(next) && !std::mem::replace(&mut is_seen[next], true))
            .collect();
        steps += 1;
    }
    Ok(())
}
