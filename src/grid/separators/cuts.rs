//! Splits a part at a minimum cut between its junctions that lie farthest to either side.

use fastrand::Rng;

use super::{CROSSINGS, WIDEST};
use crate::budget::{Meter, Stop};
use crate::grid::junctions::JunctionGraph;

const NONE: u32 = u32::MAX;
/// A longer cut is not worth finding.
const LONGEST_CUT: usize = 24;
/// The directions in which the two sides may lie, as multiples of the row and the column.
const AXES: [(i64, i64); 4] = [(8, 0), (0, 8), (6, 6), (6, -6)];
/// A part of up to this many junctions takes the first cut, since rotations soon put it right.
const FEW_JUNCTIONS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Outside,
    Source,
    Between,
    Sink,
}

/// The halves of each part of several junctions, numbered as in a tree and after the part itself.
pub fn dissect(
    graph: &JunctionGraph,
    rng: &mut Rng,
    meter: &mut Meter,
) -> Result<Option<Vec<[usize; 2]>>, Stop> {
    let junctions = graph.junctions.len();
    let mut lease = meter.lease();
    lease.grow(junctions * 64)?;
    let mut flow = Flow {
        graph,
        roles: lease.table(junctions, Role::Outside)?,
        heads: lease.table(graph.corridors.len(), NONE)?,
        entries: lease.table(junctions, NONE)?,
        reached: Vec::new(),
    };
    let mut order: Vec<u32> = (0..junctions as u32).collect();
    let (mut splits, mut pending) = (vec![[0; 2]], vec![(0, 0..junctions)]);
    while let Some((split, range)) = pending.pop() {
        let Some(size) = flow.halve(&mut order[range.clone()], rng, meter)? else { return Ok(None) };
        splits[split] = [range.start..range.start + size, range.start + size..range.end].map(|half| {
            if half.len() == 1 {
                return order[half.start] as usize;
            }
            pending.push((splits.len(), half));
            splits.push([0; 2]);
            junctions + splits.len() - 1
        });
    }
    Ok(Some(splits))
}

/// A flow of one unit a corridor, within one part.
struct Flow<'a> {
    graph: &'a JunctionGraph<'a>,
    roles: Vec<Role>,
    /// The junction that each corridor flows into.
    heads: Vec<u32>,
    /// The corridor by which the last search entered each junction.
    entries: Vec<u32>,
    reached: Vec<u32>,
}

impl Flow<'_> {
    /// Moves one half of the best of several cuts to the front of `part`, and returns its size.
    fn halve(&mut self, part: &mut [u32], rng: &mut Rng, meter: &mut Meter) -> Result<Option<usize>, Stop> {
        let (mut best, mut least) = (Vec::new(), f64::INFINITY);
        let first_axis = rng.u64(..AXES.len() as u64) as usize;
        for axis in (first_axis..).take(if part.len() <= FEW_JUNCTIONS { 1 } else { AXES.len() }) {
            meter.spend(2 * part.len())?;
            let (down, across) = AXES[axis % AXES.len()];
            let (down, across) = (down + rng.i64(-2..=2), across + rng.i64(-2..=2));
            part.sort_by_cached_key(|&junction| {
                let place =
                    self.graph.chain.field.place(self.graph.junctions[junction as usize].cell as usize);
                (down * place.row as i64 + across * place.col as i64, junction)
            });
            let [sources, sinks] = [(); 2].map(|()| (part.len() * rng.u32(15..40) as usize / 100).max(1));
            for (rank, &junction) in part.iter().enumerate() {
                self.roles[junction as usize] = match rank {
                    _ if rank < sources => Role::Source,
                    _ if rank < part.len() - sinks => Role::Between,
                    _ => Role::Sink,
                };
            }
            let Some(cut) = self.saturate(part, sources, meter)? else { continue };
            let weight = self.weigh(part, cut);
            if weight < least {
                least = weight;
                best.clone_from(&self.reached);
            }
        }
        best.iter().for_each(|&junction| self.roles[junction as usize] = Role::Outside);
        part.sort_by_key(|&junction| self.roles[junction as usize] != Role::Outside);
        part.iter().for_each(|&junction| self.roles[junction as usize] = Role::Outside);
        Ok((!best.is_empty()).then_some(best.len()))
    }

    /// The size of a minimum cut, which then lies around the junctions reached.
    fn saturate(&mut self, part: &[u32], sources: usize, meter: &mut Meter) -> Result<Option<usize>, Stop> {
        for &junction in part {
            self.graph.junctions[junction as usize]
                .corridors()
                .for_each(|corridor| self.heads[corridor] = NONE);
        }
        let mut cut = 0;
        while cut <= LONGEST_CUT {
            meter.spend(part.len() / 2)?;
            part.iter().for_each(|&junction| self.entries[junction as usize] = NONE);
            self.reached.clear();
            self.reached.extend(&part[..sources]);
            match self.search() {
                0 => return Ok(Some(cut)),
                units => cut += units,
            }
        }
        Ok(None)
    }

    /// Spreads from the sources, and sends a unit to each sink met if the way there is still free.
    fn search(&mut self) -> usize {
        let (graph, mut units, mut next) = (self.graph, 0, 0);
        while let Some(junction) = self.reached.get(next).map(|&junction| junction as usize) {
            next += 1;
            for corridor in graph.junctions[junction].corridors() {
                let other = graph.corridors[corridor].other_end(junction);
                match self.roles[other] {
                    _ if self.heads[corridor] == other as u32 => {}
                    Role::Between if self.entries[other] == NONE => {
                        self.entries[other] = corridor as u32;
                        self.reached.push(other as u32);
                    }
                    Role::Sink => units += usize::from(self.send(corridor, other)),
                    _ => {}
                }
            }
        }
        units
    }

    fn send(&mut self, corridor: usize, sink: usize) -> bool {
        let Flow { graph, heads, entries, .. } = self;
        let mut way_back = std::iter::successors(Some((corridor, sink)), |&(corridor, head)| {
            let tail = graph.corridors[corridor].other_end(head);
            (entries[tail] != NONE).then_some((entries[tail] as usize, tail))
        });
        let is_free = way_back.clone().all(|(corridor, head)| heads[corridor] != head as u32);
        while is_free && let Some((corridor, head)) = way_back.next() {
            heads[corridor] = if heads[corridor] == NONE { head as u32 } else { NONE };
        }
        is_free
    }

    /// How bad the cut is: a half is the worse the longer its boundary and the more it holds.
    fn weigh(&self, part: &[u32], cut: usize) -> f64 {
        let (graph, mut widths) = (self.graph, [cut; 2]);
        for junction in part.iter().map(|&junction| junction as usize) {
            let leaves = |&corridor: &usize| {
                self.roles[graph.corridors[corridor].other_end(junction)] == Role::Outside
            };
            let is_reached = self.roles[junction] == Role::Source || self.entries[junction] != NONE;
            widths[usize::from(is_reached)] += graph.junctions[junction].corridors().filter(leaves).count()
                + usize::from(graph.chain.field.is_end(graph.junctions[junction].cell as usize));
        }
        let sizes = [part.len() - self.reached.len(), self.reached.len()];
        let weight = |half: usize| {
            if widths[half] > WIDEST { f64::INFINITY } else { CROSSINGS[widths[half]] * sizes[half] as f64 }
        };
        weight(0) + weight(1)
    }
}
