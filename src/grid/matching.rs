//! The most edges that can be chosen with at most two at each cell, and one at each end.
//!
//! A path is such a choice, so none is longer. The grid is bipartite, so this is a matching problem.

use super::chain::Chain;
use super::field::{Ways, each_way, way_count};
use crate::budget::{Lease, Meter, Stop};
use crate::model::Direction;

const UNSEEN: u8 = 0;
const ROOT: u8 = 1;
/// A cell entered by a step in direction *d* is marked `ENTERED + d`.
const ENTERED: u8 = 4;

pub struct Matching {
    /// The chosen edges at each cell.
    pub chosen: Vec<Ways>,
    _lease: Lease,
}

impl Matching {
    /// Grows the bridges and the edges of `route` into a largest choice. Every cell of the route keeps its degree.
    pub fn grow(chain: &Chain, route: &[u32], meter: &mut Meter) -> Result<Matching, Stop> {
        let field = &chain.field;
        let mut lease = meter.lease();
        let mut matching = Matching { chosen: lease.table(field.size(), 0)?, _lease: lease };
        for pair in route.windows(2) {
            field.toggle(&mut matching.chosen, pair[0] as usize, field.direction(pair[0], pair[1]));
        }
        for (chosen, (links, optional)) in
            matching.chosen.iter_mut().zip(field.links.iter().zip(&chain.optional))
        {
            *chosen |= links ^ optional;
        }
        for cell in field.cells() {
            for direction in each_way(chain.optional[cell] & !matching.chosen[cell]) {
                if matching.has_room(chain, cell) && matching.has_room(chain, field.beside(cell, direction)) {
                    field.toggle(&mut matching.chosen, cell, direction);
                }
            }
        }
        // From the rarer color a partner is nearer, and fewer searches fail.
        let color = usize::from(chain.colors[1] < chain.colors[0]);
        let mut forest = Forest::new(chain, meter)?;
        for root in field.cells().filter(|cell| cell % 2 == color) {
            // A failed search leaves its marks: no later augmenting path can enter its cells.
            while matching.has_room(chain, root)
                && let Some(end) = forest.search(chain, &matching, root, meter)?
            {
                let mut cell = end;
                while cell != root {
                    let direction = Direction::from_bits(forest.marks[cell].into());
                    cell = field.toggle(&mut matching.chosen, cell, direction.opposite());
                }
                forest.visited.iter().for_each(|&cell| forest.marks[cell as usize] = UNSEEN);
            }
        }
        Ok(matching)
    }

    #[inline]
    fn has_room(&self, chain: &Chain, cell: usize) -> bool {
        way_count(self.chosen[cell]) < chain.field.need(cell)
    }

    /// For each cell, how many of the two extreme minimum cuts hold it: 0, 1 or 2.
    pub fn cut_counts(&self, chain: &Chain, lease: &mut Lease, meter: &mut Meter) -> Result<Vec<u8>, Stop> {
        let mut counts = lease.table(chain.field.size(), 0)?;
        let mut forest = Forest::new(chain, meter)?;
        for color in 0..2 {
            forest.marks.fill(UNSEEN);
            for root in chain.field.cells().filter(|&cell| cell % 2 == color && self.has_room(chain, cell)) {
                forest.search(chain, self, root, meter)?;
            }
            for (cell, (count, &mark)) in counts.iter_mut().zip(&forest.marks).enumerate() {
                *count += u8::from((cell % 2 == color) == (mark == UNSEEN));
            }
        }
        Ok(counts)
    }
}

/// Breadth-first searches along edges that are in turn not chosen and chosen.
struct Forest {
    marks: Vec<u8>,
    /// The cells of the last search, in the order found.
    visited: Vec<u32>,
    lease: Lease,
}

impl Forest {
    fn new(chain: &Chain, meter: &Meter) -> Result<Forest, Stop> {
        let mut lease = meter.lease();
        Ok(Forest { marks: lease.table(chain.field.size(), UNSEEN)?, visited: Vec::new(), lease })
    }

    /// The nearest cell of the other color that has room for an edge.
    fn search(
        &mut self,
        chain: &Chain,
        matching: &Matching,
        root: usize,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Stop> {
        self.visited.clear();
        if self.marks[root] != UNSEEN {
            return Ok(None);
        }
        self.lease.reserve(&mut self.visited, 64)?;
        self.marks[root] = ROOT;
        self.visited.push(root as u32);
        let mut next_index = 0;
        while let Some(cell) = self.visited.get(next_index).map(|&cell| cell as usize) {
            next_index += 1;
            meter.tick(1)?;
            self.lease.reserve(&mut self.visited, 4)?;
            let adds = cell % 2 == root % 2;
            let ways = if adds { !matching.chosen[cell] } else { matching.chosen[cell] };
            for direction in each_way(ways & chain.optional[cell]) {
                let next = chain.field.beside(cell, direction);
                if self.marks[next] == UNSEEN {
                    self.marks[next] = ENTERED + direction as u8;
                    self.visited.push(next as u32);
                    if adds && matching.has_room(chain, next) {
                        return Ok(Some(next));
                    }
                }
            }
        }
        Ok(None)
    }
}
