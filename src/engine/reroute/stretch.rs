//! The search for another way between the ends of one stretch.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::track::{Halt, Track};
use crate::grid::field::{Field, Ways, random_way, way};
use crate::model::Direction;

const MOVES: RangeInclusive<u32> = 5..=16;
/// Enough to try every way once the board is nearly full.
const MOST_NODES: usize = 250;

/// Costs are in hundredths of a pair of free neighbors that a way parts.
const PAIR: usize = 100;
/// A cell nearer the aim is worth this much, which is a little more than it parts on a nearly full board.
const LEAST_WORTH: usize = 220;
/// Where the path has more room, it is worth this much more than the old way's cells part on average.
const MARGIN: usize = 30;
/// The old way costs this much more, which keeps the free cells moving.
const STALENESS: i64 = 200;

/// What a rerouting seeks.
#[derive(Clone, Copy)]
pub struct Wish {
    pub aim: usize,
    /// The odds of a way halve with each so much of its cost.
    pub heat: usize,
    /// Whether the length may move away from the aim.
    pub may_worsen: bool,
}

/// A halt of the search, with the moves that it has still to try.
#[derive(Clone, Copy)]
struct Frame {
    halt: Halt,
    untried: Ways,
    taken: Direction,
}

/// The search's tables, kept from stretch to stretch.
#[derive(Default)]
pub struct Stretch {
    old: Vec<Direction>,
    new: Vec<Direction>,
    stack: Vec<Frame>,
}

impl Stretch {
    /// Replaces some moves after `from` by a way drawn from those that it finds. Returns the nodes that this took.
    pub fn reroute(
        &mut self,
        track: &mut Track,
        field: &Field,
        from: Halt,
        wish: Wish,
        rng: &mut Rng,
    ) -> usize {
        let Wish { aim, heat, may_worsen } = wish;
        let Stretch { old, new, stack } = self;
        // A few stretches are far longer, as short ones cannot change a rigid path's course.
        let scale = 1 << (rng.u32(..).trailing_zeros() / 4).min(3);
        let (mut to, mut rest, moves) = (from, track.length, scale * rng.u32(MOVES) as usize);
        old.clear();
        while old.len() < moves && to.cell != field.target {
            rest -= track.strides[to.phase] as usize;
            old.push(track.onward[to.cell]);
            to = track.next(field, to);
        }
        new.clone_from(old);
        // A longer way than this would wander off, and seldom come back.
        let longest = aim.max(track.length).min(3 * track.length - 2 * rest);
        let most_gap = if may_worsen { usize::MAX } else { track.length.abs_diff(aim) };
        let parted = track.lift(field, from, old.iter().copied());
        let worth = LEAST_WORTH.max(PAIR * parted / (track.length - rest) + MARGIN) as i64;
        let cost = |length: usize, parted: usize, rng: &mut Rng| {
            let luck = heat * rng.u32(..).trailing_zeros() as usize + rng.u32(..=heat as u32) as usize;
            let cost = worth * length.abs_diff(aim) as i64 + (PAIR * parted) as i64 - luck as i64;
            if length == aim { i64::MIN } else { cost }
        };
        let mut least = cost(track.length, parted, rng) + STALENESS;
        let (goal, mut walked, mut nodes) = (field.place(to.cell), rest, 0);
        stack.push(Frame { halt: from, untried: track.moves(field, from, to), taken: Direction::Up });
        while let Some(top) = stack.last_mut() {
            if top.untried == 0 || nodes == MOST_NODES * scale * scale {
                stack.pop();
                if let Some(&Frame { halt, taken, .. }) = stack.last() {
                    track.mark(field, halt, taken, false);
                    walked -= track.strides[halt.phase] as usize;
                }
                continue;
            }
            let (halt, taken) = (top.halt, random_way(top.untried, rng));
            (top.untried, top.taken, nodes) = (top.untried ^ way(taken), taken, nodes + 1);
            let (next, length) =
                (track.after(field, halt, taken), walked + track.strides[halt.phase] as usize);
            if next == to {
                let moves = || stack.iter().map(|frame| frame.taken);
                if length.abs_diff(aim) <= most_gap && !moves().eq(old.iter().copied()) {
                    track.mark(field, halt, taken, true);
                    let cost = cost(length, track.lift(field, from, moves()), rng);
                    track.lay(field, from, moves().take(stack.len() - 1));
                    if cost < least {
                        (track.length, least) = (length, cost);
                        new.clear();
                        new.extend(moves());
                    }
                }
            } else if next.cell != to.cell && length + field.place(next.cell).distance(goal) <= longest {
                track.mark(field, halt, taken, true);
                walked = length;
                stack.push(Frame { halt: next, untried: track.moves(field, next, to), taken });
            }
        }
        track.lay(field, from, new.iter().copied());
        nodes + old.len()
    }
}
