//! A chain with its corridors contracted: a graph of junctions, whose edges carry the costs of the
//! cells that they stand for.

use super::bound::Costs;
use super::chain::Chain;
use super::field::{Route, Ways, each_way, first_way, way, way_count};
use crate::budget::{Lease, Meter, Stop};
use crate::model::Direction;

const NO_CORRIDOR: u32 = u32::MAX;

pub struct Junction {
    pub cell: u32,
    pub skip_cost: u32,
    /// The corridor that leaves in each direction.
    corridors: [u32; 4],
}

impl Junction {
    #[inline]
    pub fn corridors(&self) -> impl Iterator<Item = usize> + '_ {
        self.corridors.iter().filter(|&&corridor| corridor != NO_CORRIDOR).map(|&corridor| corridor as usize)
    }
}

pub struct Corridor {
    pub ends: [u32; 2],
    pub take_cost: u32,
    pub skip_cost: u32,
    /// How it leaves its first end.
    direction: Direction,
}

impl Corridor {
    #[inline]
    pub fn other_end(&self, junction: usize) -> usize {
        (self.ends[0] ^ self.ends[1]) as usize ^ junction
    }
}

pub struct JunctionGraph<'a> {
    pub chain: &'a Chain,
    pub junctions: Vec<Junction>,
    pub corridors: Vec<Corridor>,
    /// The cost of skipping everything, the cells that are not in the graph included.
    pub total_skip_cost: u32,
    links: Vec<Ways>,
    lease: Lease,
}

impl<'a> JunctionGraph<'a> {
    /// The graph that holds every path which costs at most `cap`.
    pub fn new(
        chain: &'a Chain,
        costs: Costs,
        cap: u32,
        meter: &mut Meter,
    ) -> Result<JunctionGraph<'a>, Stop> {
        let field = &chain.field;
        let mut lease = meter.lease();
        lease.grow(field.size())?;
        let (junctions, corridors) = (Vec::new(), Vec::new());
        let mut graph = JunctionGraph {
            chain,
            junctions,
            corridors,
            total_skip_cost: 0,
            links: field.links.clone(),
            lease,
        };
        graph.drop_dear_edges(costs, cap, meter)?;
        for cell in field.cells() {
            if !graph.is_junction(cell) {
                continue;
            }
            graph.lease.reserve(&mut graph.junctions, 1)?;
            graph.junctions.push(Junction {
                cell: cell as u32,
                skip_cost: costs.of_skipping(cell),
                corridors: [NO_CORRIDOR; 4],
            });
        }
        graph.lease.reserve(&mut graph.corridors, 2 * graph.junctions.len())?;
        for junction in 0..graph.junctions.len() {
            for direction in each_way(graph.links[graph.junctions[junction].cell as usize]) {
                if graph.junctions[junction].corridors[direction as usize] == NO_CORRIDOR {
                    meter.tick(graph.add_corridor(junction, direction, costs))?;
                }
            }
        }
        Ok(graph)
    }

    #[inline]
    fn is_junction(&self, cell: usize) -> bool {
        let (field, links) = (&self.chain.field, self.links[cell]);
        // Every loop has a first and a last cell, so none is left with fewer than two junctions.
        let is_first_or_last = links == way(Direction::Down) | way(Direction::Right)
            || links == way(Direction::Up) | way(Direction::Left);
        way_count(links) > 2
            || field.may_end(cell)
            || field.is_required(cell)
            || field.free_ends.is_loop && is_first_or_last
    }

    /// Drops the edges that cost more than `cap` alone, and the dead ends that this leaves.
    fn drop_dear_edges(&mut self, costs: Costs, cap: u32, meter: &mut Meter) -> Result<(), Stop> {
        let field = &self.chain.field;
        for cell in field.cells() {
            meter.tick(1)?;
            self.total_skip_cost += costs.of_skipping(cell);
            for direction in each_way(field.links[cell] & (way(Direction::Down) | way(Direction::Right))) {
                let (take_cost, skip_cost) = costs.of_edge(self.chain, cell, direction);
                self.total_skip_cost += skip_cost;
                if take_cost > cap {
                    field.toggle(&mut self.links, cell, direction);
                }
            }
        }
        for mut cell in field.cells() {
            while way_count(self.links[cell]) == 1 && !field.may_end(cell) {
                let direction = first_way(self.links[cell]);
                cell = field.toggle(&mut self.links, cell, direction);
            }
        }
        Ok(())
    }

    /// The steps of a corridor, each with the cell that it leaves.
    #[inline]
    fn steps(&self, from: usize, direction: Direction) -> impl Iterator<Item = (usize, Direction)> + '_ {
        std::iter::successors(Some((from, direction)), |&(cell, direction)| {
            let next = self.chain.field.beside(cell, direction);
            (!self.is_junction(next)).then(|| (next, first_way(self.links[next] ^ way(direction.opposite()))))
        })
    }

    /// Adds the corridor that leaves `junction` in `direction`, and returns its steps.
    fn add_corridor(&mut self, junction: usize, direction: Direction, costs: Costs) -> usize {
        let from = self.junctions[junction].cell as usize;
        let (mut take_cost, mut skip_cost, mut last, mut steps) = (0, 0, (from, direction), 0);
        for (cell, direction) in self.steps(from, direction) {
            let (take, skip) = costs.of_edge(self.chain, cell, direction);
            take_cost += take;
            skip_cost += skip + if steps > 0 { costs.of_skipping(cell) } else { 0 };
            (last, steps) = ((cell, direction), steps + 1);
        }
        let to = self.chain.field.beside(last.0, last.1) as u32;
        let other = self.junctions.partition_point(|junction| junction.cell < to);
        // No path can use a corridor that comes back to its own junction.
        if other != junction {
            self.junctions[junction].corridors[direction as usize] = self.corridors.len() as u32;
            self.junctions[other].corridors[last.1.opposite() as usize] = self.corridors.len() as u32;
            self.corridors.push(Corridor {
                ends: [junction as u32, other as u32],
                take_cost,
                skip_cost,
                direction,
            });
        }
        steps
    }

    /// The cost of skipping the cells that are not in the graph, which every path pays.
    pub fn outside_cost(&self) -> u32 {
        let junctions = self.junctions.iter().map(|junction| junction.skip_cost);
        self.total_skip_cost
            - junctions.chain(self.corridors.iter().map(|corridor| corridor.skip_cost)).sum::<u32>()
    }

    /// The route that `taken` corridors form.
    pub fn route(&self, taken: &[u32]) -> Route {
        self.chain.field.follow(&self.edges(taken), self.chain.field.start).collect()
    }

    /// For each cell, the ways in which `taken` corridors leave it.
    pub fn edges(&self, taken: &[u32]) -> Vec<Ways> {
        let field = &self.chain.field;
        let mut edges = vec![0; field.size()];
        for corridor in taken.iter().map(|&corridor| &self.corridors[corridor as usize]) {
            for (cell, direction) in
                self.steps(self.junctions[corridor.ends[0] as usize].cell as usize, corridor.direction)
            {
                field.toggle(&mut edges, cell, direction);
            }
        }
        edges
    }
}
