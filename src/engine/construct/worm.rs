//! Mends a cover: a choice of edges that should give each cell all the edges it needs, or none.
//!
//! A cell with one edge too few is *loose*. Its defect can move, like the head of a worm: by a
//! pivot (take an edge to a full cell, which gives up another), by extending into an unused cell,
//! or by retracting, which loses a cell. It ends when it meets another loose cell.

use std::collections::VecDeque;

use crate::budget::{Lease, Meter, Stop};
use crate::grid::chain::Chain;
use crate::grid::field::{Field, Ways, each_way, way, way_count};
use crate::model::Direction;

/// The worms that one loose cell gets to reach a distant partner.
const MOST_LEGS: usize = 64;

/// How far a worm may go.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The pivots that are worth one lost cell.
    pub retraction_cost: u32,
    pub most_heads: usize,
    /// The least gain in edges that is accepted.
    pub least_gain: i32,
}

/// A place of the head, and the one or two edges flipped to get there from its parent.
#[derive(Clone, Copy)]
struct Head {
    cell: u32,
    parent: u32,
    cost: u32,
    first: Direction,
    second: Option<Direction>,
}

pub struct Worm<'a> {
    pub field: &'a Field,
    pub chosen: Vec<Ways>,
    /// The edges that may be flipped.
    pub movable: Vec<Ways>,
    seen: Vec<bool>,
    /// The first worm of a search that reached a loose cell, but crossed itself.
    crossed: Option<Head>,
    heads: Vec<Head>,
    retractions: VecDeque<Head>,
    lease: Lease,
}

impl<'a> Worm<'a> {
    pub fn new(chain: &'a Chain, chosen: &[Ways], meter: &Meter) -> Result<Worm<'a>, Stop> {
        let mut lease = meter.lease();
        lease.grow(2 * chosen.len())?;
        let (seen, movable) = (lease.table(chosen.len(), false)?, chain.optional.clone());
        Ok(Worm {
            field: &chain.field,
            chosen: chosen.to_vec(),
            movable,
            seen,
            crossed: None,
            heads: Vec::new(),
            retractions: VecDeque::new(),
            lease,
        })
    }

    #[inline]
    pub fn is_loose(&self, cell: usize) -> bool {
        way_count(self.chosen[cell]) + 1 == self.field.need(cell)
    }

    #[inline]
    fn is_whole(&self, cell: usize) -> bool {
        way_count(self.chosen[cell]) == self.field.need(cell)
            || (self.chosen[cell] == 0 && !self.field.is_end(cell))
    }

    /// Pairs `tail`, if it is loose, with a cell however far away. Returns where its defect went.
    ///
    /// A long worm nearly always crosses itself somewhere. So it is followed up to that place, and
    /// the next one sets out from there.
    pub fn mend_afar(
        &mut self,
        mut tail: usize,
        retraction_cost: u32,
        meter: &mut Meter,
    ) -> Result<usize, Stop> {
        let effort = Effort { retraction_cost, most_heads: usize::MAX, least_gain: i32::MIN };
        for _ in 0..MOST_LEGS {
            if !self.is_loose(tail) || self.mend(tail, effort, meter)? {
                break;
            }
            let Some(crossed) = self.crossed else { break };
            for (from, head) in trail(&self.heads, crossed).collect::<Vec<_>>().into_iter().rev() {
                flip_move(self.field, &mut self.chosen, from, head);
                let passed = head.second.map_or(from, |_| self.field.beside(from, head.first));
                if !(self.is_whole(from) && self.is_whole(passed) && self.is_loose(head.cell as usize)) {
                    flip_move(self.field, &mut self.chosen, from, head);
                    break;
                }
                tail = head.cell as usize;
            }
        }
        Ok(tail)
    }

    /// Pairs the loose cell `tail` with another, by a cheapest worm. False, with nothing changed,
    /// if none is found.
    pub fn mend(&mut self, tail: usize, effort: Effort, meter: &mut Meter) -> Result<bool, Stop> {
        self.heads.drain(..).for_each(|head| self.seen[head.cell as usize] = false);
        self.retractions.clear();
        self.crossed = None;
        self.lease.reserve(&mut self.heads, 1)?;
        self.seen[tail] = true;
        self.heads.push(Head { cell: tail as u32, parent: 0, cost: 0, first: Direction::Up, second: None });
        for index in 0..effort.most_heads {
            meter.spend(1)?;
            self.lease.reserve(&mut self.heads, 16)?;
            // Both queues rise in cost, so taking the cheaper front is Dijkstra's order.
            while let Some(&retraction) = self.retractions.front()
                && self.heads.get(index).is_none_or(|head| retraction.cost <= head.cost)
            {
                self.retractions.pop_front();
                self.lease.reserve(&mut self.heads, 16)?;
                if self.reach(retraction, effort) {
                    return Ok(true);
                }
            }
            if index == self.heads.len() || self.crossed.is_some() && effort.most_heads == usize::MAX {
                break;
            }
            if self.expand(index, effort) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Offers every move of one head. True if one of them mended the cover.
    fn expand(&mut self, index: usize, effort: Effort) -> bool {
        let head = self.heads[index];
        let cell = head.cell as usize;
        let just_flipped = if index == 0 { 0 } else { way(head.second.unwrap_or(head.first).opposite()) };
        let ways = self.movable[cell] & !just_flipped;
        let child = |to: usize, cost, first, second| Head {
            cell: to as u32,
            parent: index as u32,
            cost: head.cost + cost,
            first,
            second,
        };
        for direction in each_way(ways & self.chosen[cell]) {
            self.retractions.push_back(child(
                self.field.beside(cell, direction),
                effort.retraction_cost,
                direction,
                None,
            ));
        }
        for direction in each_way(ways & !self.chosen[cell]) {
            let other = self.field.beside(cell, direction);
            let mended = if way_count(self.chosen[other]) < self.field.need(other) {
                self.reach(child(other, 1, direction, None), effort)
            } else {
                each_way(self.chosen[other] & self.movable[other]).any(|second| {
                    self.reach(child(self.field.beside(other, second), 1, direction, Some(second)), effort)
                })
            };
            if mended {
                return true;
            }
        }
        false
    }

    /// Ends the worm at `head` if that is a loose cell, and otherwise queues it.
    fn reach(&mut self, head: Head, effort: Effort) -> bool {
        let cell = head.cell as usize;
        if self.seen[cell] {
            return false;
        }
        if !self.is_loose(cell) {
            self.seen[cell] = true;
            self.heads.push(head);
            return false;
        }
        // A worm that crosses itself may not do what its moves promised, so the result is checked.
        let gain = self.flip(head);
        let is_mended = gain >= effort.least_gain
            && trail(&self.heads, head).all(|(from, head)| {
                [from, self.field.beside(from, head.first), head.cell as usize]
                    .into_iter()
                    .all(|cell| self.is_whole(cell))
            });
        if !is_mended {
            self.flip(head);
            self.crossed.get_or_insert(head);
        }
        is_mended
    }

    /// Flips the edges of the worm that ends at `head`, and returns the gain in edges.
    fn flip(&mut self, head: Head) -> i32 {
        let Worm { field, chosen, heads, .. } = self;
        let mut gain = 0;
        for (from, head) in trail(heads, head) {
            gain += flip_move(field, chosen, from, head);
        }
        gain
    }
}

/// Flips the edges of one move, and returns the gain in edges.
#[inline]
fn flip_move(field: &Field, chosen: &mut [Ways], mut cell: usize, head: Head) -> i32 {
    let mut gain = 0;
    for direction in [Some(head.first), head.second].into_iter().flatten() {
        gain += if chosen[cell] & way(direction) == 0 { 1 } else { -1 };
        cell = field.toggle(chosen, cell, direction);
    }
    gain
}

/// The moves that lead to `last`, backward, each with the cell that it leaves.
fn trail(heads: &[Head], last: Head) -> impl Iterator<Item = (usize, Head)> + '_ {
    let (mut head, mut is_over) = (last, false);
    std::iter::from_fn(move || {
        let parent = (!is_over).then(|| heads[head.parent as usize])?;
        is_over = head.parent == 0;
        Some((parent.cell as usize, std::mem::replace(&mut head, parent)))
    })
}
