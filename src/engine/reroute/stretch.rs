//! The search for another way between the ends of one stretch.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::track::{Halt, Track};
use crate::grid::field::{Field, Ways, random_way, way};
use crate::model::Direction;

const MOVES: RangeInclusive<u32> = 5..=16;
/// Enough to try every way once the board is nearly full.
const MOST_NODES: usize = 400;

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
    /// Replaces some moves after `from` by others that bring the length as near to `aim`, or if it
    /// `may_worsen` by the best others that there are. Returns the nodes that this took.
    pub fn reroute(
        &mut self,
        track: &mut Track,
        field: &Field,
        from: Halt,
        (aim, may_worsen): (usize, bool),
        rng: &mut Rng,
    ) -> usize {
        let Stretch { old, new, stack } = self;
        // A few stretches are far longer, as short ones cannot change a rigid path's course.
        let scale = 1 << (rng.u32(..).trailing_zeros() / 4).min(3);
        let (mut to, mut rest, moves) = (from, track.length, scale * rng.u32(MOVES) as usize);
        old.clear();
        while old.len() < moves && to.cell != field.target {
            rest -= track.strides[to.phase] as usize;
            old.push(track.onward[to.cell]);
            to = track.mark(field, to, track.onward[to.cell], false);
        }
        new.clone_from(old);
        // A longer way than this would wander off, and seldom come back.
        let longest = aim.max(track.length).min(3 * track.length - 2 * rest);
        let mut gap = if may_worsen { usize::MAX } else { track.length.abs_diff(aim) };
        let (goal, mut walked, mut nodes, mut ties) = (field.place(to.cell), rest, 0, 0);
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
                if length.abs_diff(aim) <= gap && !moves().eq(old.iter().copied()) {
                    // Each of the best ways is as likely as another to be kept.
                    ties = if length.abs_diff(aim) < gap { 1 } else { ties + 1 };
                    if rng.u32(..ties) == 0 {
                        (track.length, gap) = (length, length.abs_diff(aim));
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
        new.iter().fold(from, |halt, &direction| track.mark(field, halt, direction, true));
        nodes + old.len()
    }
}
