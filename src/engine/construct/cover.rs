//! From the matching to one long path: mend it into a path and cycles, then merge the cycles in.

use fastrand::Rng;

use super::worm::{Effort, Worm};
use crate::budget::{Meter, Stop};
use crate::grid::chain::Chain;
use crate::grid::field::{Route, UNREACHED, each_way, random_way, way, way_count};
use crate::grid::matching::Matching;
use crate::model::Direction::{self, Down, Right};

/// Rounds of merging before the cycles that are left are given up.
const ROUNDS: u32 = 40;
/// The piece that holds the start and the target.
const PATH: u32 = 0;

/// Makes `best` the longest path found in one attempt, which ends early at `enough` steps.
pub fn long_route(
    chain: &Chain,
    matching: &Matching,
    enough: usize,
    best: &mut Route,
    rng: &mut Rng,
    meter: &mut Meter,
) -> Result<(), Stop> {
    meter.activity.engine = "construction";
    let mut lease = meter.lease();
    // The pieces' tables take up to 6 bytes a cell, and the route 4.
    lease.grow(10 * chain.field.size())?;
    let piece_of = lease.table(chain.field.size(), UNREACHED)?;
    let mut cover =
        Cover { worm: Worm::new(chain, &matching.chosen, meter)?, piece_of, pieces: Vec::new(), rng };
    if !cover.mend_all(meter)? {
        return Ok(());
    }
    for round in 0..ROUNDS {
        meter.spend(chain.cells() / 4)?;
        cover.label();
        meter.tick(chain.cells() / 4)?;
        let cycles = cover.merge_squares();
        let length = cover.pieces[PATH as usize].cells as usize;
        if length > best.len() {
            best.clear();
            best.reserve_exact(length);
            best.extend(chain.field.follow(&cover.worm.chosen, chain.field.start));
        }
        if cycles == 0 || best.len() > enough {
            break;
        }
        cover.kick_cycles(round, meter)?;
    }
    Ok(())
}

/// The path or one cycle, in a union-find forest.
#[derive(Clone, Copy)]
struct Piece {
    parent: u32,
    cells: u32,
    /// An edge that leaves it, drawn from the `exits` seen so far.
    exit: (u32, Direction),
    exits: u32,
}

struct Cover<'a> {
    worm: Worm<'a>,
    piece_of: Vec<u32>,
    pieces: Vec<Piece>,
    rng: &'a mut Rng,
}

impl Cover<'_> {
    /// Leaves no cell loose. False if an endpoint cannot be given its edge.
    fn mend_all(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        let field = self.worm.field;
        let mut loose: Vec<u32> =
            field.cells().filter(|&cell| self.worm.is_loose(cell)).map(|cell| cell as u32).collect();
        for index in 1..loose.len() {
            loose.swap(index, self.rng.u32(..=index as u32) as usize);
        }
        let retraction_cost = 2 << self.rng.u32(2..7);
        // Near pairs go first, so that no loose cell takes the only partner of another.
        for most_heads in [16, 256] {
            for &cell in &loose {
                if self.worm.is_loose(cell as usize) {
                    self.worm.mend(
                        cell as usize,
                        Effort { retraction_cost, most_heads, least_gain: i32::MIN },
                        meter,
                    )?;
                }
            }
        }
        for cell in &mut loose {
            *cell = self.worm.mend_afar(*cell as usize, retraction_cost, meter)? as u32;
        }
        for cell in loose.into_iter().map(|cell| cell as usize) {
            let stray: Vec<u32> = if self.worm.is_loose(cell) {
                field.follow(&self.worm.chosen, cell).collect()
            } else {
                continue;
            };
            for pair in stray.windows(2) {
                let direction = field.direction(pair[0], pair[1]);
                if self.worm.movable[pair[0] as usize] & way(direction) == 0 {
                    return Ok(false);
                }
                field.toggle(&mut self.worm.chosen, pair[0] as usize, direction);
            }
        }
        Ok(!self.worm.is_loose(field.start) && !self.worm.is_loose(field.target))
    }

    fn label(&mut self) {
        let Worm { field, chosen, .. } = &self.worm;
        self.piece_of.fill(UNREACHED);
        self.pieces.clear();
        for first in std::iter::once(field.start).chain(0..field.size()) {
            if chosen[first] != 0 && self.piece_of[first] == UNREACHED {
                let parent = self.pieces.len() as u32;
                let cells =
                    field.follow(chosen, first).map(|cell| self.piece_of[cell as usize] = parent).count()
                        as u32;
                self.pieces.push(Piece { parent, cells, exit: (0, Down), exits: 0 });
            }
        }
    }

    #[inline]
    fn root(&mut self, cell: usize) -> u32 {
        let mut piece = self.piece_of[cell];
        while piece != UNREACHED && self.pieces[piece as usize].parent != piece {
            let grandparent = self.pieces[self.pieces[piece as usize].parent as usize].parent;
            self.pieces[piece as usize].parent = grandparent;
            piece = grandparent;
        }
        piece
    }

    /// Where two pieces run along opposite sides of a square, takes its other two sides instead,
    /// which makes them one. Returns the cycles that are left.
    fn merge_squares(&mut self) -> usize {
        let field = self.worm.field;
        let mut cycles = self.pieces.len() - 1;
        for corner in 0..field.size() {
            for (along, across) in [(Right, Down), (Down, Right)] {
                let Worm { chosen, movable, .. } = &self.worm;
                if cycles == 0
                    || chosen[corner] & way(along) == 0
                    || (movable[corner] & !chosen[corner]) & way(across) == 0
                {
                    continue;
                }
                let opposite = field.beside(corner, across);
                let is_fenced = field.links[field.beside(corner, along)] & way(across) == 0;
                if chosen[opposite] & way(along) == 0
                    || is_fenced
                    || self.piece_of[corner] == self.piece_of[opposite]
                {
                    continue;
                }
                let (a, b) = (self.root(corner), self.root(opposite));
                if a != b {
                    let sides = [
                        (corner, along),
                        (corner, across),
                        (opposite, along),
                        (field.beside(corner, along), across),
                    ];
                    sides
                        .into_iter()
                        .for_each(|(cell, side)| _ = field.toggle(&mut self.worm.chosen, cell, side));
                    // The lower number stays the root, so the path keeps its own.
                    self.pieces[a.max(b) as usize].parent = a.min(b);
                    self.pieces[a.min(b) as usize].cells += self.pieces[a.max(b) as usize].cells;
                    cycles -= 1;
                }
            }
        }
        cycles
    }

    /// Forces one random edge out of each cycle. Later rounds may give up some cells for it.
    fn kick_cycles(&mut self, round: u32, meter: &mut Meter) -> Result<(), Stop> {
        let field = self.worm.field;
        for cell in 0..field.size() {
            meter.tick(1)?;
            let piece = self.root(cell);
            if piece == PATH || piece == UNREACHED {
                continue;
            }
            for direction in each_way(self.worm.movable[cell] & !self.worm.chosen[cell]) {
                if self.root(field.beside(cell, direction)) != piece {
                    let piece = &mut self.pieces[piece as usize];
                    piece.exits += 1;
                    if self.rng.u32(..piece.exits) == 0 {
                        piece.exit = (cell as u32, direction);
                    }
                }
            }
        }
        for index in 1..self.pieces.len() {
            let Piece { cells, exit: (cell, direction), exits, .. } = self.pieces[index];
            if exits > 0 {
                let loss = (round / 8 * (round / 8) * 2).min(cells - 2);
                self.kick(cell as usize, direction, loss, meter)?;
            }
        }
        Ok(())
    }

    /// Takes an edge, drops one at each of its cells that is then overfull, and mends the two loose
    /// cells. It changes nothing unless that loses at most `loss` cells.
    fn kick(&mut self, cell: usize, direction: Direction, loss: u32, meter: &mut Meter) -> Result<(), Stop> {
        let (field, worm) = (self.worm.field, &mut self.worm);
        let mut flips = vec![(cell, direction)];
        let mut loose = [cell, field.beside(cell, direction)];
        let is_pinned = |&end: &usize| worm.chosen[end] != 0 && worm.chosen[end] & worm.movable[end] == 0;
        if worm.chosen[cell] & way(direction) != 0 || loose.iter().any(is_pinned) {
            return Ok(());
        }
        for end in &mut loose {
            if way_count(worm.chosen[*end]) == field.need(*end) {
                let dropped = random_way(worm.chosen[*end] & worm.movable[*end], self.rng);
                flips.push((*end, dropped));
                *end = field.beside(*end, dropped);
            }
        }
        let flip_all = |edges: &mut [u8]| {
            flips.iter().for_each(|&(cell, direction)| _ = field.toggle(edges, cell, direction))
        };
        flip_all(&mut worm.chosen);
        flip_all(&mut worm.movable);
        let effort = Effort {
            retraction_cost: self.rng.u32(1..8),
            most_heads: 200,
            least_gain: flips.len() as i32 - 2 - loss as i32,
        };
        if !worm.mend(loose[usize::from(self.rng.bool())], effort, meter)? {
            flip_all(&mut worm.chosen);
        }
        flip_all(&mut worm.movable);
        Ok(())
    }
}
