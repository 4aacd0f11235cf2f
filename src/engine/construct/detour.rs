//! Moves a path toward a length by local search.
//!
//! A pass walks along the path. Where it can leave the path it explores at random, and if some
//! detour back to a later cell brings the length nearer, the detour replaces the stretch between.
//! A shortcut and a sideways push are the simplest detours.

use fastrand::Rng;

use crate::budget::{Lease, Meter, Stop};
use crate::grid::field::{Field, Route, Ways, random_way, way};

const FREE: u32 = u32::MAX;
/// A cell of the new path. It is below every later place, so no detour ends there.
const TAKEN: u32 = 0;

pub struct Detours<'a> {
    field: &'a Field,
    /// For each cell, its place on the old path, `FREE` or `TAKEN`.
    place: Vec<u32>,
    explored: Vec<bool>,
    /// The cells of one exploration, each with the index of the one before.
    tree: Vec<(u32, u32)>,
    /// The branch in hand: indices into `tree`, each with its untried ways.
    stack: Vec<(u32, Ways)>,
    lease: Lease,
}

/// A way back to the path, from the cell `last` of the tree to the place `rejoin`.
#[derive(Clone, Copy)]
struct Detour {
    last: u32,
    rejoin: usize,
    gain: i64,
}

impl<'a> Detours<'a> {
    pub fn new(field: &'a Field, meter: &Meter) -> Result<Detours<'a>, Stop> {
        let mut lease = meter.lease();
        // The old route and the new.
        lease.grow(2 * size_of::<u32>() * field.size())?;
        let (place, explored) = (lease.table(field.size(), FREE)?, lease.table(field.size(), false)?);
        Ok(Detours { field, place, explored, tree: Vec::new(), stack: Vec::new(), lease })
    }

    /// Makes passes until `route` has `length` steps, or `patience` of them in a row have each
    /// closed less than a tenth of the gap. True if it has the length.
    pub fn approach(
        &mut self,
        route: &mut Route,
        length: usize,
        patience: u32,
        rng: &mut Rng,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        meter.activity.engine = "construction";
        let gap = |route: &Route| (route.len() - 1).abs_diff(length);
        let mut idle = 0;
        while gap(route) > 0 && idle < patience {
            let next = self.pass(route, length, rng, meter)?;
            idle = if 10 * gap(&next) <= 9 * gap(route) { 0 } else { idle + 1 };
            *route = next;
        }
        Ok(gap(route) == 0)
    }

    fn pass(&mut self, old: &[u32], length: usize, rng: &mut Rng, meter: &mut Meter) -> Result<Route, Stop> {
        meter.spend(old.len() / 4 + 1)?;
        old.iter().zip(0..).for_each(|(&cell, place)| self.place[cell as usize] = place);
        let mut wanted = length as i64 + 1 - old.len() as i64;
        let mut new = Route::with_capacity(old.len().max(length + 1));
        let (mut here, mut horizon) = (0, 0);
        while here + 1 < old.len() && wanted != 0 {
            if horizon == here {
                // A detour must be back on the path by its next waypoint.
                let ahead = old.iter().skip(here + 1).take(if self.field.required.is_empty() {
                    0
                } else {
                    old.len()
                });
                horizon = (here + 1..)
                    .zip(ahead)
                    .find(|&(_, &cell)| self.field.is_required(cell as usize))
                    .map_or(old.len() - 1, |(place, _)| place);
            }
            new.push(old[here]);
            self.place[old[here] as usize] = TAKEN;
            let Some(Detour { mut last, rejoin, gain }) =
                self.explore(&old[..=horizon], here, wanted, rng, meter)?
            else {
                here += 1;
                continue;
            };
            old[here + 1..rejoin].iter().for_each(|&cell| self.place[cell as usize] = FREE);
            let first = new.len();
            while last != 0 {
                let (cell, before) = self.tree[last as usize];
                self.place[cell as usize] = TAKEN;
                new.push(cell);
                last = before;
            }
            new[first..].reverse();
            (here, wanted) = (rejoin, wanted - gain);
        }
        new.extend(&old[here..]);
        new.iter().for_each(|&cell| self.place[cell as usize] = FREE);
        Ok(new)
    }

    /// The best detour of a random depth-first tree from `old[here]`, if it is no worse than staying.
    fn explore(
        &mut self,
        old: &[u32],
        here: usize,
        wanted: i64,
        rng: &mut Rng,
        meter: &mut Meter,
    ) -> Result<Option<Detour>, Stop> {
        let (field, from) = (self.field, old[here] as usize);
        let leads_off = |place: u32| place == FREE || (wanted < 0 && place as usize > here + 1);
        if !field.neighbors(from).any(|next| leads_off(self.place[next])) {
            return Ok(None);
        }
        // Most explorations are tiny and a few are huge, and each size takes an equal share.
        let size = (8 << rng.u32(..).trailing_zeros().min(13)).min(field.size());
        // The next few cells of the path may be used again, in another order.
        let reusable = if rng.bool() { here } else { (here + rng.u32(1..=12) as usize).min(old.len() - 2) };
        let mut best = None;
        // A detour of the same length is taken half the time, which moves the free cells about.
        let mut best_miss = wanted.abs() + i64::from(rng.bool());
        self.tree.clear();
        self.stack.clear();
        self.lease.reserve(&mut self.tree, size + 1)?;
        self.lease.reserve(&mut self.stack, size + 1)?;
        self.tree.push((from as u32, 0));
        self.stack.push((0, field.exits(from)));
        while let Some((last, untried)) = self.stack.last_mut() {
            if *untried == 0 {
                self.stack.pop();
                continue;
            }
            let (last, direction) = (*last, random_way(*untried, rng));
            *untried ^= way(direction);
            let next = field.beside(self.tree[last as usize].0 as usize, direction);
            let place = self.place[next];
            if place != FREE && place as usize > reusable {
                let gain = self.stack.len() as i64 - (place as usize - here) as i64;
                // Cutting far too much is worse than it looks: cells are slower to win back.
                let miss = (wanted - gain).abs()
                    + if wanted < 0 && gain < wanted { (wanted - gain).pow(2) / 64 } else { 0 };
                if miss < best_miss && (place as usize) < old.len() && (last != 0 || gain != 0) {
                    (best, best_miss) = (Some(Detour { last, rejoin: place as usize, gain }), miss);
                }
            } else if place != TAKEN
                && self.tree.len() < size
                && !std::mem::replace(&mut self.explored[next], true)
            {
                self.stack.push((self.tree.len() as u32, field.exits(next) & !way(direction.opposite())));
                self.tree.push((next as u32, last));
            }
        }
        self.tree.iter().for_each(|&(cell, _)| self.explored[cell as usize] = false);
        meter.spend(self.tree.len())?;
        Ok(best)
    }
}
