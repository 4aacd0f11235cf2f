//! Shows that a track is the only path over its cells between its ends, or the only loop, by the
//! reasoning of someone who plays the level.
//!
//! Every cell needs two edges, and an end one. No edge may close a loop before the last, where the
//! ends of a path count as joined. Beyond what those rules force, an edge is settled if the opposite
//! guess leads by them to a contradiction. Each step holds in every solution, so once all edges are
//! settled there is just one. It may fail to show that for a level that has just one.
//!
//! `engine::deduce` cannot stand in for it. That settles every level with one solution, so a seed would
//! give other levels; and it writes out a formula for each board, where one level takes thousands of boards.

use super::track::{Track, neighbors};

#[derive(Clone, Copy, Default)]
struct Spot {
    /// A bit for each neighbor whose edge is not settled.
    unsettled: u8,
    /// The edges that it still lacks.
    needs: u8,
    /// The other end of its piece of the path, while it lacks an edge.
    mate: u32,
}

#[derive(Default)]
pub struct Deduction {
    width: usize,
    spots: Vec<Spot>,
    /// For each cell, a bit for each edge of the track.
    solution: Vec<u8>,
    edges_left: usize,
    /// Each change of a spot, with what it was before. Those from `checked` on may force more.
    trail: Vec<(usize, Spot)>,
    checked: usize,
}

impl Deduction {
    pub fn settles(&mut self, track: &Track) -> bool {
        self.begin(track);
        self.follow();
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            for &cell in &track.cells {
                // Each edge is met at its upper or its left cell.
                for way in [1, 3] {
                    has_gained |=
                        self.spots[cell].unsettled >> way & 1 == 1 && self.settle_by_guess(cell, way);
                }
            }
        }
        self.edges_left == 0
    }

    fn begin(&mut self, track: &Track) {
        (self.width, self.edges_left, self.checked) = (track.width, track.cells.len() - 1, 0);
        self.spots.clear();
        self.spots.resize(track.area(), Spot::default());
        self.solution.clear();
        self.solution.resize(track.area(), 0);
        self.trail.clear();
        track
            .cells
            .iter()
            .for_each(|&cell| self.spots[cell] = Spot { unsettled: 0, needs: 2, mate: cell as u32 });
        for (place, &cell) in track.cells.iter().enumerate() {
            for (way, next) in track.neighbors(cell).into_iter().enumerate() {
                self.spots[cell].unsettled |= u8::from(self.spots[next].needs > 0) << way;
                let is_on_track = u8::from(track.cells.get(place + 1) == Some(&next));
                self.solution[cell] |= is_on_track << way;
                self.solution[next] |= is_on_track << (way ^ 1);
            }
            self.edit(cell);
        }
        if !track.is_loop() {
            let (start, target) = (track.cells[0], track.head());
            (self.spots[start].needs, self.spots[target].needs) = (1, 1);
            self.join(start, target);
        }
    }

    /// Settles an edge as the track has it, if the opposite fails.
    fn settle_by_guess(&mut self, cell: usize, way: usize) -> bool {
        let (is_used, mark, edges_left) =
            (self.solution[cell] >> way & 1 == 1, self.trail.len(), self.edges_left);
        let fails = !(self.settle(cell, way, !is_used) && self.follow());
        self.trail.drain(mark..).rev().for_each(|(cell, spot)| self.spots[cell] = spot);
        (self.checked, self.edges_left) = (mark, edges_left);
        fails && self.settle(cell, way, is_used) && self.follow()
    }

    /// Settles all that the counts of edges force. False at a contradiction.
    fn follow(&mut self) -> bool {
        while let Some(&(cell, _)) = self.trail.get(self.checked) {
            self.checked += 1;
            let Spot { unsettled, needs, .. } = self.spots[cell];
            let choices = unsettled.count_ones() as u8;
            let is_forced = choices > 0 && (needs == 0 || needs == choices);
            // This puts the cell on the trail again, for its other edges.
            if choices < needs
                || is_forced && !self.settle(cell, unsettled.trailing_zeros() as usize, needs > 0)
            {
                return false;
            }
        }
        true
    }

    /// False at a contradiction.
    fn settle(&mut self, cell: usize, way: usize, is_used: bool) -> bool {
        let next = neighbors(cell, self.width)[way];
        let [here, there] = [self.spots[cell], self.spots[next]];
        self.edit(cell).unsettled &= !(1 << way);
        self.edit(next).unsettled &= !(1 << (way ^ 1));
        if !is_used {
            return true;
        }
        if here.needs == 0 || there.needs == 0 || (here.mate as usize == next && self.edges_left > 1) {
            return false;
        }
        self.spots[cell].needs -= 1;
        self.spots[next].needs -= 1;
        self.edges_left -= 1;
        self.join(here.mate as usize, there.mate as usize);
        true
    }

    /// Makes two cells the ends of one piece, and rules out the edge that would close it early.
    fn join(&mut self, first: usize, last: usize) {
        self.edit(first).mate = last as u32;
        self.edit(last).mate = first as u32;
        let way = neighbors(first, self.width).iter().position(|&next| next == last);
        if let Some(way) = way.filter(|_| self.edges_left > 1) {
            self.settle(first, way, false);
        }
    }

    fn edit(&mut self, cell: usize) -> &mut Spot {
        self.trail.push((cell, self.spots[cell]));
        &mut self.spots[cell]
    }
}
