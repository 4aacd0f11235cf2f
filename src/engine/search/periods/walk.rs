//! The depth-first walk over periods, which can stop at any node and go on later.
//!
//! Under `Longest`, a node's value is 1 more than a bound on the rest of the path, or 0 if there is
//! none. That holds whatever the best path was at the time. Otherwise it is the number of paths.

use super::counts::Counts;
use super::lattice::{Lattice, Spot};
use super::rooms::Rooms;
use super::table::Table;
use crate::budget::{Meter, Stop};
use crate::engine::{Goal, Standing};
use crate::model::Reason;

/// With fewer usable cells, looking for rooms costs more than the nodes that it saves.
const FEW_CELLS: usize = 20;

/// A node whose children are being tried.
struct Frame<const N: usize> {
    spot: Spot<N>,
    /// Where its children begin among the pending ones, and how many it had.
    first_child: usize,
    children: usize,
    value: u64,
}

pub struct Walk<const N: usize, const BOTH: usize> {
    lattice: Lattice<N>,
    is_backward: bool,
    /// The first stands before the root, and gathers the answer.
    frames: Vec<Frame<N>>,
    pending: Vec<Spot<N>>,
    table: Table<N>,
    counts: Counts,
    rooms: Option<Rooms<BOTH>>,
}

impl<const N: usize, const BOTH: usize> Walk<N, BOTH> {
    pub fn new(lattice: Lattice<N>, is_backward: bool, meter: &Meter) -> Self {
        let frames = vec![Frame { spot: lattice.root, first_child: 0, children: 1, value: 0 }];
        let (pending, counts) = (vec![lattice.root], Counts::new(meter.lease()));
        Walk { lattice, is_backward, frames, pending, table: Table::default(), counts, rooms: None }
    }

    /// The share of the tree that is done, if all children of a node were of one size.
    pub fn progress(&self) -> f64 {
        let (mut done, mut end) = (0.0, self.pending.len());
        for (height, frame) in self.frames.iter().rev().enumerate() {
            let finished = frame.children - (end - frame.first_child) - usize::from(height > 0);
            (done, end) = ((finished as f64 + done) / frame.children.max(1) as f64, frame.first_child);
        }
        done
    }

    /// Goes on until `standing` is settled.
    pub fn run(&mut self, standing: &mut Standing, meter: &mut Meter) -> Result<(), Stop> {
        let (goal, mut least) = (standing.goal, least_wanted(standing));
        loop {
            let top = &self.frames[self.frames.len() - 1];
            let (walked, value) = if self.pending.len() > top.first_child {
                meter.spend(1)?;
                let Some(spot) = self.pending.pop() else { continue };
                if !self.lattice.is_target(&spot) {
                    let Some(value) = self.open(spot, goal, least) else { continue };
                    (spot.walked, value)
                } else if usize::from(spot.walked) < least || matches!(goal, Goal::Count(_)) {
                    (
                        spot.walked,
                        u64::from(goal.length().is_none_or(|length| length == usize::from(spot.walked))),
                    )
                } else {
                    self.offer(&spot, standing);
                    if standing.is_settled() {
                        return Ok(());
                    }
                    (least, meter.activity.best) = (least_wanted(standing), Some(standing.length()));
                    (spot.walked, 1)
                }
            } else if self.frames.len() > 1 {
                let Frame { spot, value, .. } = *top;
                self.table.set(&spot, left(goal, &spot).unwrap_or(0), value, meter)?;
                self.frames.pop();
                (spot.walked, value)
            } else {
                match goal {
                    Goal::Count(_) => standing.set_count(self.counts.get(top.value), Reason::Exhausted),
                    _ => standing.exhaust(Reason::Exhausted),
                }
                return Ok(());
            };
            let Some(parent) = self.frames.last_mut().filter(|_| value > 0) else { continue };
            parent.value = match goal {
                Goal::Longest => parent.value.max(value + u64::from(walked - parent.spot.walked)),
                _ => self.counts.add(parent.value, value)?,
            };
        }
    }

    /// The value of a node if that is known at once. Otherwise it gets a frame.
    #[inline(always)]
    fn open(&mut self, mut spot: Spot<N>, goal: Goal, least: usize) -> Option<u64> {
        let steps = left(goal, &spot).unwrap_or(usize::MAX);
        if !self.lattice.narrow(&mut spot, steps) {
            return Some(0);
        }
        if let Some(value) = self.known(&spot, goal, least) {
            return Some(value);
        }
        if spot.longest_rest() >= FEW_CELLS
            && self.rooms.get_or_insert_with(|| Rooms::of(&self.lattice)).drop_from(&mut spot)
            && let Some(value) = self.known(&spot, goal, least)
        {
            return Some(value);
        }
        let first_child = self.pending.len();
        self.lattice.add_children(
            &Spot { ways: 1, ..spot },
            goal.length().unwrap_or(usize::MAX),
            &mut self.pending,
        );
        self.frames.push(Frame { spot, first_child, children: self.pending.len() - first_child, value: 0 });
        None
    }

    /// A value that shows the node needs no search: by the count of its cells, or from the table.
    #[inline(always)]
    fn known(&self, spot: &Spot<N>, goal: Goal, least: usize) -> Option<u64> {
        let walked = usize::from(spot.walked);
        if least > walked && walked + spot.longest_rest() < least {
            return Some(if goal == Goal::Longest { 1 + spot.longest_rest() as u64 } else { 0 });
        }
        let settles = |&value: &u64| goal != Goal::Longest || value == 0 || walked + value as usize <= least;
        self.table.get(spot, left(goal, spot).unwrap_or(0)).filter(settles)
    }

    #[cold]
    fn offer(&self, last: &Spot<N>, standing: &mut Standing) {
        let path = self.lattice.path(self.frames.iter().map(|frame| &frame.spot).chain([last]));
        standing.offer(if self.is_backward { path.reversed() } else { path }, Reason::Path);
    }
}

/// No shorter path is wanted.
fn least_wanted(standing: &Standing) -> usize {
    match standing.goal {
        Goal::Longest => standing.next_length(),
        goal => goal.length().unwrap_or(0),
    }
}

#[inline(always)]
fn left<const N: usize>(goal: Goal, spot: &Spot<N>) -> Option<usize> {
    goal.length().map(|length| length - usize::from(spot.walked))
}
