//! Makes the path of a level, by random changes.

use super::deduce::Deduction;
use super::track::Track;
use crate::model::Cell;
use crate::random::Random;

/// Steps of a head in search of a cell, for each cell of the board, before it gives up.
const PATIENCE: usize = 100;
/// Changes tried on a level, for each cell of the board.
const TRIES: usize = 60;

/// What a level needs.
pub struct Plan {
    pub rows: usize,
    pub cols: usize,
    /// The open cells to aim for.
    pub open: usize,
    /// The start and the target, where they cannot be chosen.
    pub placed: [Option<Cell>; 2],
    /// The ends that the level will not show.
    pub is_free: [bool; 2],
    pub is_loop: bool,
}

impl Plan {
    /// The cells of a random path, in order, unless this try fails. It covers the board first, and
    /// then gives cells back.
    pub fn any_path(&self, random: &mut Random) -> Option<Vec<Cell>> {
        let mut track = self.cover(random)?;
        // Pulls take two cells at a time.
        let cells = track.open_count();
        self.trim(&mut track, cells - cells.saturating_sub(self.open) % 2);
        for _ in 0..TRIES * self.rows * self.cols {
            let place = random.index(track.cells.len());
            // A pull leaves two walls side by side, and flips scatter them.
            let pull = track.pull(place).filter(|_| track.open_count() >= self.open + 2);
            pull.or_else(|| track.flip(place)).map(|change| track.apply(change));
        }
        self.trim(&mut track, self.open);
        Some(cells_of(&track))
    }

    /// The same for a path that is the only one over its cells. It begins as the shortest, and takes
    /// each random change that leaves it the only one, so it may end with fewer cells than wanted.
    pub fn only_path(&self, random: &mut Random, is_stopped: impl Fn() -> bool) -> Option<Vec<Cell>> {
        let (mut track, mut deduction) = (self.shortest(random)?, Deduction::default());
        let ends: Vec<usize> = self.movable_ends().collect();
        self.trim(&mut track, self.open);
        for attempt in 0..TRIES * self.rows * self.cols {
            if track.open_count() >= self.open || (attempt % 64 == 0 && is_stopped()) {
                break;
            }
            let place = random.index(track.cells.len());
            let change = match (random.below(32), ends.get(random.index(ends.len()))) {
                (0..2, Some(&end)) => track.lengthen(end, random),
                (2, Some(&end)) if random.below(4) == 0 => track.shorten(end),
                (..8, _) => track.flip(place),
                _ => track.push(place, random),
            };
            if let Some(undo) = change.map(|change| track.apply(change))
                && !(self.has_forced_ends(&track) && deduction.settles(&track))
            {
                track.apply(undo);
            }
        }
        Some(cells_of(&track))
    }

    fn movable_ends(&self) -> impl Iterator<Item = usize> {
        (0..2).filter(|&end| !self.is_loop && self.placed[end].is_none())
    }

    /// Shortens it to `open` cells, if it has an end that may move.
    fn trim(&self, track: &mut Track, open: usize) {
        while track.open_count() > open
            && let Some(change) = self.movable_ends().next().and_then(|end| track.shorten(end))
        {
            track.apply(change);
        }
    }

    /// Whether each free end is a dead end, where every solution must then end. With a second open
    /// neighbor, [`Track::bite`] would give another solution.
    fn has_forced_ends(&self, track: &Track) -> bool {
        let is_dead_end = |end: usize| {
            let neighbors = track.neighbors([track.cells[0], track.head()][end]);
            neighbors.iter().filter(|next| track.cells.contains(next)).count() == 1
        };
        self.movable_ends().filter(|&end| self.is_free[end]).all(is_dead_end)
    }

    fn end(&self, end: usize, random: &mut Random) -> Cell {
        self.placed[end].unwrap_or_else(|| Cell::new(random.index(self.rows), random.index(self.cols)))
    }

    /// A staircase between the ends, or a loop of four cells. No two of its cells touch out of turn.
    fn shortest(&self, random: &mut Random) -> Option<Track> {
        let [start, target] = [0, 1].map(|end| self.end(end, random));
        let mut track = Track::new(self.rows, self.cols, start);
        if self.is_loop {
            let [first, second] = [0, 2].map(|axis| track.neighbors(track.head())[axis + random.index(2)]);
            let (origin, across) = (track.head(), first + second - track.head());
            track.is_vacant(across).then_some(())?;
            [first, across, second, origin].into_iter().for_each(|index| track.extend(index));
            return Some(track);
        }
        while track.head() != track.index(target) {
            let here = track.cell(track.head());
            let (down, along) = (here.row.abs_diff(target.row), here.col.abs_diff(target.col));
            let way = match random.index(down + along) < down {
                true => usize::from(here.row < target.row),
                false => 2 + usize::from(here.col < target.col),
            };
            track.extend(track.neighbors(track.head())[way]);
        }
        (start != target).then_some(track)
    }

    /// A random path over as many cells as it can reach. Its head wanders: it steps on a vacant
    /// neighbor, and bites any other.
    fn cover(&self, random: &mut Random) -> Option<Track> {
        let cells = self.rows * self.cols;
        // It grows from the end that is placed, if only one is.
        let is_backward = matches!(self.placed, [None, Some(_)]);
        let mut track = Track::new(self.rows, self.cols, self.end(usize::from(is_backward), random));
        let mut idle_steps = 0;
        while track.cells.len() < cells && idle_steps < PATIENCE * cells {
            if self.placed == [None; 2] && random.below(16) == 0 {
                track.cells.reverse();
            }
            let next = track.neighbors(track.head())[random.index(4)];
            if track.is_vacant(next) {
                track.extend(next);
                idle_steps = 0;
            } else {
                track.bite(next);
                idle_steps += 1;
            }
        }
        match self.placed {
            _ if self.is_loop => {
                let origin = track.cells[0];
                let goals = track.neighbors(origin);
                self.steer(&mut track, &goals, random);
                (goals.contains(&track.head()) && track.cells.len() >= 4).then(|| track.extend(origin))?;
            }
            [Some(_), Some(target)] => {
                let goal = track.index(target);
                self.steer(&mut track, &[goal], random);
                track.truncate(track.cells.iter().position(|&index| index == goal)? + 1);
            }
            _ if is_backward => track.cells.reverse(),
            _ => {}
        }
        (track.cells.len() > 1).then_some(track)
    }

    /// Bites until the head is on one of `goals`, which have one color, or patience runs out.
    fn steer(&self, track: &mut Track, goals: &[usize], random: &mut Random) {
        // A bite keeps the color of the head.
        let width = track.width;
        let color = |index: usize| (index / width + index % width) % 2;
        if color(track.head()) != color(goals[0]) && track.cells.len() > 1 {
            track.truncate(track.cells.len() - 1);
        }
        for _ in 0..PATIENCE * self.rows * self.cols {
            if goals.contains(&track.head()) {
                break;
            }
            track.bite(track.neighbors(track.head())[random.index(4)]);
        }
    }
}

fn cells_of(track: &Track) -> Vec<Cell> {
    track.cells.iter().map(|&index| track.cell(index)).collect()
}
