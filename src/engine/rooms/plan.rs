//! Chooses the doors that promise the most cells, in a sweep over the rooms.
//!
//! A path passes a set of doors that has a row in each table, and that leads from every room it uses
//! to an end. A state says which of the doors that cross the sweep are passed, and which of those are
//! joined behind it. So the best choice bounds every path.

use fastrand::Rng;
use fxhash::FxHashMap;

use super::layout::{Doors, Layout};
use super::table::Table;
use crate::budget::{Meter, Stop};

/// The most doors that may cross the sweep.
const SLOTS: usize = 32;
const SHUT: u8 = 0;
/// The group of the doors that are joined to an end.
const ROOTED: u8 = 1;
const NEW: u8 = SLOTS as u8 + 2;

/// For each slot, the group of its door.
type State = [u8; SLOTS];

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    /// The cells by which the rooms so far fall short of their best rows.
    loss: usize,
    /// Breaks ties, so that a plan which cannot be built does not come up every time.
    luck: u32,
    parent: usize,
    doors: Doors,
}

pub struct Plan {
    /// No path has more cells.
    pub most: usize,
    /// The doors of each room. Empty if the beam dropped every choice.
    pub doors: Vec<Doors>,
}

/// For each room, the slot of each of its doors. `None` if there are too few.
pub fn slots(layout: &Layout) -> Option<Vec<Vec<usize>>> {
    let mut waiting = [None; SLOTS];
    let mut all = Vec::new();
    for (index, room) in layout.rooms.iter().enumerate() {
        let mut own = Vec::new();
        for door in &room.doors {
            // Both rooms name a door by the cell of the earlier one.
            let (sought, left) = match door.beyond < index {
                true => (Some(door.from_beyond), None),
                false => (None, Some((door.cell, door.direction))),
            };
            let slot = (0..SLOTS).find(|slot| waiting[*slot] == sought && !own.contains(slot))?;
            waiting[slot] = left;
            own.push(slot);
        }
        all.push(own);
    }
    Some(all)
}

pub fn best(
    layout: &Layout,
    slots: &[Vec<usize>],
    tables: &[Table],
    beam: usize,
    rng: &mut Rng,
    meter: &mut Meter,
) -> Result<Plan, Stop> {
    let (mut lease, mut history) = (meter.lease(), Vec::new());
    let mut layer = vec![(Choice::default(), [SHUT; SLOTS])];
    let (mut total, mut least_loss) = (0, usize::MAX);
    for (index, ((room, slots), table)) in layout.rooms.iter().zip(slots).zip(tables).enumerate() {
        let top = table.iter().flatten().map(|row| row.most).max().unwrap_or(0);
        total += top;
        let behind: Doors = (0..slots.len()).map(|k| Doors::from(room.doors[k].beyond < index) << k).sum();
        let mut rows = vec![Vec::new(); table.len()];
        for (doors, row) in table.iter().enumerate() {
            rows[doors & behind].extend(row.map(|row| (doors, top - row.most, rng.u32(..256))));
        }
        let (mut next, mut scratch) = (FxHashMap::<State, Choice>::default(), meter.lease());
        for (parent, (before, state)) in layer.iter().enumerate() {
            let entered: Doors = (0..slots.len()).map(|k| Doors::from(state[slots[k]] != SHUT) << k).sum();
            meter.spend(1 + rows[entered].len())?;
            let known = next.len();
            for &(doors, loss, luck) in &rows[entered] {
                let choice = Choice { loss: before.loss + loss, luck: before.luck + luck, parent, doors };
                if let Some(state) = after(*state, slots, doors & !behind, room.ends > 0) {
                    next.entry(state).and_modify(|best| *best = choice.min(*best)).or_insert(choice);
                }
            }
            scratch.grow((next.len() - known) * 4 * size_of::<(State, Choice)>())?;
        }
        layer = next.into_iter().map(|(state, choice)| (choice, state)).collect();
        layer.sort_unstable();
        // A loss never falls, so no choice that is dropped could end with less.
        least_loss = layer.get(beam).map_or(least_loss, |(dropped, _)| least_loss.min(dropped.loss));
        layer.truncate(beam);
        lease.grow(layer.len() * size_of::<Choice>())?;
        history.push(layer.iter().map(|&(choice, _)| choice).collect::<Vec<_>>());
    }
    let mut doors = Vec::new();
    if let Some((last, _)) = layer.first() {
        least_loss = least_loss.min(last.loss);
        history.iter().rfold(0, |index, choices| {
            doors.push(choices[index].doors);
            choices[index].parent
        });
        doors.reverse();
    }
    Ok(Plan { most: total.saturating_sub(least_loss), doors })
}

/// The state behind a room whose doors have `slots`. `None` if some rooms are left cut off from both ends.
fn after(mut state: State, slots: &[usize], onward: Doors, has_end: bool) -> Option<State> {
    let mut joined = u64::from(has_end) << ROOTED | 1 << NEW;
    for (k, &slot) in slots.iter().enumerate() {
        joined |= 1 << state[slot];
        state[slot] = if onward >> k & 1 == 1 { NEW } else { SHUT };
    }
    joined &= !(1 << SHUT);
    let is_rooted = joined >> ROOTED & 1 == 1;
    // Groups are numbered as they first occur, so that equal states look alike.
    let (mut names, mut last) = ([SHUT; NEW as usize + 1], ROOTED);
    names[usize::from(ROOTED)] = ROOTED;
    names[usize::from(NEW)] = if is_rooted { ROOTED } else { SHUT };
    for group in state.iter_mut().filter(|group| **group != SHUT) {
        let name = &mut names[usize::from(if joined >> *group & 1 == 1 { NEW } else { *group })];
        if *name == SHUT {
            last += 1;
            *name = last;
        }
        *group = *name;
    }
    (joined == 1 << NEW || names[usize::from(NEW)] != SHUT).then_some(state)
}
