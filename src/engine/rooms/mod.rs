//! Large rooms with few doors, where the matching fills with cycles the rooms that no path can reach.
//!
//! Each room has a `table` of bounds, by the doors that are passed, and a `plan` chooses the doors that
//! promise most. With those doors forced, the construction builds a path. Where that falls short in a
//! room, the cores lower the room's row, and the doors are chosen again.

mod layout;
mod plan;
mod table;

use fastrand::Rng;

use self::layout::{Doors, Layout};
use self::table::{Table, Visit};
use super::{Engine, Entry, Goal, Job, Standing, Turn, construct};
use crate::budget::{Lease, Meter, Stop};
use crate::grid::field::{Field, Route, Ways, way};
use crate::grid::reduction::Reduction;
use crate::model::{Features, Problem, Reason};

const SEED: u64 = 1736;
/// Boards that the other engines settle in smaller turns are not worth the tables.
const LEAST_TURN: u64 = 1 << 17;
/// Attempts in a row at one plan that bring no longer path, before the cores are asked.
const PATIENCE: u32 = 4;
/// The odds that a room which is full is built anew all the same: it may join its doors the wrong way.
const REBUILDING_ODDS: u8 = 6;
/// For each room, a plan keeps one state for so many nodes of the turn.
const NODES_PER_STATE: u64 = 32;

pub const ENGINE: Entry = Entry { honors: Features::FENCES, start: |job| start(job, LEAST_TURN) };

#[cfg(test)]
pub const AT_ONCE: Entry = Entry { start: |job| start(job, 0), ..ENGINE };

fn start(job: &Job, least_turn: u64) -> Option<Box<dyn Engine>> {
    let is_long = match job.standing.goal {
        Goal::Exactly(length) => 2 * length > job.reduction?.bound.longest(),
        goal => goal == Goal::Longest,
    };
    is_long.then(|| Box::new(Rooms { least_turn, house: None, is_stuck: false }) as _)
}

struct Rooms {
    least_turn: u64,
    house: Option<House>,
    /// Its last turn brought nothing, so it takes only a part of the next.
    is_stuck: bool,
}

impl Engine for Rooms {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        let Job { problem, reduction: Some(reduction), standing, meter, nodes, .. } = job else {
            return Ok(Turn::Retired);
        };
        if *nodes < self.least_turn {
            return Ok(Turn::Paused);
        }
        let field = &reduction.chain.field;
        if self.house.is_none() {
            self.house = House::of(field, meter)?;
        }
        let Some(house) = &mut self.house else { return Ok(Turn::Retired) };
        let (nodes, before) =
            (*nodes / if self.is_stuck { 4 } else { 1 }, (standing.length(), standing.bound));
        meter.turn(nodes, |meter| house.run(problem, field, standing, nodes, meter))?;
        self.is_stuck = before == (standing.length(), standing.bound);
        Ok(Turn::Paused)
    }
}

struct House {
    layout: Layout,
    slots: Vec<Vec<usize>>,
    tables: Vec<Table>,
    rng: Rng,
    lease: Lease,
}

impl House {
    fn of(field: &Field, meter: &mut Meter) -> Result<Option<House>, Stop> {
        Ok(Layout::of(field, meter)?.and_then(|layout| {
            let (slots, tables) = (plan::slots(&layout)?, vec![Table::new(); layout.rooms.len()]);
            Some(House { layout, slots, tables, rng: Rng::with_seed(SEED), lease: meter.lease() })
        }))
    }

    /// Runs until the goal is settled, in steps that suit a turn of `nodes`.
    fn run(
        &mut self,
        problem: &Problem,
        field: &Field,
        standing: &mut Standing,
        nodes: u64,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        for (room, table) in self.layout.rooms.iter().zip(&mut self.tables) {
            for doors in table.len()..1 << room.doors.len() {
                self.lease.reserve(table, 1)?;
                table.push(Visit { field, layout: &self.layout, room, doors }.row(meter)?);
            }
        }
        let beam = usize::try_from(nodes / NODES_PER_STATE / self.tables.len() as u64).unwrap_or(usize::MAX);
        while !standing.is_settled() {
            meter.activity.engine = "rooms";
            let plan =
                plan::best(&self.layout, &self.slots, &self.tables, beam.max(1), &mut self.rng, meter)?;
            standing.cap(plan.most.saturating_sub(1), Reason::Separators);
            if plan.doors.is_empty() {
                break;
            }
            self.build(field, &plan.doors, standing, meter)?;
            let rooms = self.layout.rooms.iter().zip(&mut self.tables).zip(plan.doors);
            let short: Vec<_> = rooms
                .filter(|((_, table), doors)| table[*doors].is_some_and(|row| row.reached < row.most))
                .collect();
            let share = nodes / 4 / short.len().max(1) as u64;
            for ((room, table), doors) in short.into_iter().filter(|_| !standing.is_settled()) {
                let visit = Visit { field, layout: &self.layout, room, doors };
                meter.turn(share, |meter| visit.tighten(problem, &mut table[doors], meter))?;
            }
        }
        Ok(())
    }

    /// Builds paths through the doors of `plan`. Each keeps most rooms that the best before it filled.
    fn build(
        &mut self,
        field: &Field,
        plan: &[Doors],
        standing: &mut Standing,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let mut lease = meter.lease();
        let (mut edges, mut forced): (Vec<Ways>, _) =
            (lease.table(field.size(), 0)?, lease.table(field.size(), 0)?);
        let (mut is_full, mut longest, mut idle) = (vec![false; plan.len()], 0, 0);
        while idle < PATIENCE && is_full.contains(&false) && !standing.is_settled() {
            let mut own = Field::walled(field.size() / field.width, field.width, meter)?;
            (own.start, own.target) = (field.start, field.target);
            for ((room, &doors), &is_full) in self.layout.rooms.iter().zip(plan).zip(&is_full) {
                let is_kept = is_full && self.rng.u8(..REBUILDING_ODDS) > 0 || doors == 0 && room.ends == 0;
                for &cell in &room.cells {
                    let inner = self.layout.inner_links(field, cell);
                    (own.links[cell], forced[cell]) =
                        if is_kept { (0, edges[cell] & inner) } else { (inner, 0) };
                }
                room.each_of(doors).for_each(|door| forced[door.cell] |= way(door.direction));
            }
            meter.spend(field.size() / 4)?;
            let mut route = Route::new();
            if let Some(reduction) = Reduction::forcing(own, &forced, meter)? {
                construct::attempt(&reduction, standing.aim(), &mut route, &mut self.rng, meter)?;
            }
            idle = if route.len() > longest { 0 } else { idle + 1 };
            if route.len() < longest.max(1) {
                continue;
            }
            standing.offer(field.path(&route), Reason::Construction);
            longest = route.len();
            edges.fill(0);
            for pair in route.windows(2) {
                field.toggle(&mut edges, pair[0] as usize, field.direction(pair[0], pair[1]));
            }
            for (index, room) in self.layout.rooms.iter().enumerate() {
                let keeps_plan =
                    room.each_of(plan[index]).all(|door| edges[door.cell] & way(door.direction) != 0);
                let row = self.tables[index][plan[index]].as_mut().filter(|_| keeps_plan);
                is_full[index] = row.is_some_and(|row| {
                    let cells = room.cells.iter().filter(|&&cell| edges[cell] != 0).count();
                    row.reached = row.reached.max(cells);
                    cells == row.most
                });
            }
        }
        Ok(())
    }
}
