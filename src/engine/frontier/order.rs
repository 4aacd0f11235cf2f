//! The order in which a sweep takes the junctions: block by block along the chain, and within each
//! block whichever of several orders promises the fewest states.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::budget::{Meter, Stop};
use crate::grid::junctions::JunctionGraph;

/// How many times more states a frontier has for each further corridor that it cuts.
const GROWTH: f64 = 2.4;
/// Trying an order costs about this many states for each junction.
const STATES_PER_TRY: f64 = 12.0;
/// The axes of the sweeps: by rows, by columns and by both diagonals. Each has a main axis and one
/// for ties, as multiples of the row and the column.
const AXES: [[(i64, i64); 2]; 4] = [[(1, 0), (0, 1)], [(0, 1), (1, 0)], [(1, 1), (1, 0)], [(1, -1), (1, 0)]];

/// The junctions in order, and a rough number of the states that a full sweep would visit.
///
/// `mirrored` sweeps each block from the other side, which meets its obstacles in another order.
pub fn choose(graph: &JunctionGraph, mirrored: bool, meter: &mut Meter) -> Result<(Vec<u32>, f64), Stop> {
    let block_of = |&junction: &u32| graph.chain.block[graph.junctions[junction as usize].cell as usize];
    let mut order: Vec<u32> = (0..graph.junctions.len() as u32).collect();
    order.sort_by_key(block_of);
    let mut chooser = Chooser { graph, placed: vec![false; order.len()], rank: vec![0; order.len()], cut: 0 };
    let mut total = 0.0;
    for block in order.chunk_by_mut(|a, b| block_of(a) == block_of(b)) {
        let (mut candidate, mut best) = (block.to_vec(), f64::INFINITY);
        for (tried, axes) in (0..).zip(AXES) {
            if best < f64::from(tried * tried) * STATES_PER_TRY * block.len() as f64 {
                break;
            }
            meter.tick(8 * block.len())?;
            chooser.sort(&mut candidate, axes, mirrored);
            let is_costly =
                best.min(chooser.estimate(&candidate)) > 4.0 * STATES_PER_TRY * block.len() as f64;
            for candidate in [Some(&candidate), is_costly.then(|| chooser.greedy(&candidate)).as_ref()]
                .into_iter()
                .flatten()
            {
                let states = chooser.estimate(candidate);
                if states <= best {
                    best = states;
                    block.copy_from_slice(candidate);
                }
            }
        }
        total += best;
        block.iter().for_each(|&junction| chooser.cut += chooser.place(junction));
    }
    Ok((order, total))
}

/// The junctions as a wave from the start to the target meets them, with no estimate.
///
/// This frontier is wide, but a path cannot run along it without lengthening itself. So the strands
/// of a short path stay together, and its states grow only in proportion to the width.
pub fn wave(graph: &JunctionGraph, meter: &mut Meter) -> Result<(Vec<u32>, f64), Stop> {
    let (field, mut lease) = (&graph.chain.field, meter.lease());
    let from_start = field.distances(field.start, None, &mut lease, meter)?;
    let from_target = field.distances(field.target, None, &mut lease, meter)?;
    let mut order: Vec<u32> = (0..graph.junctions.len() as u32).collect();
    order.sort_by_key(|&junction| {
        let cell = graph.junctions[junction as usize].cell as usize;
        i64::from(from_start[cell]) - i64::from(from_target[cell])
    });
    Ok((order, f64::INFINITY))
}

struct Chooser<'a> {
    graph: &'a JunctionGraph<'a>,
    placed: Vec<bool>,
    /// Each junction's index in the last sorted block.
    rank: Vec<u32>,
    /// The corridors cut after the blocks placed so far.
    cut: i32,
}

impl Chooser<'_> {
    fn neighbors(&self, junction: u32) -> impl Iterator<Item = usize> + '_ {
        let junction = junction as usize;
        self.graph.junctions[junction]
            .corridors()
            .map(move |corridor| self.graph.corridors[corridor].other_end(junction))
    }

    /// How many more corridors are cut once `junction` is placed.
    fn widening(&self, junction: u32) -> i32 {
        self.neighbors(junction).map(|other| if self.placed[other] { -1 } else { 1 }).sum()
    }

    fn place(&mut self, junction: u32) -> i32 {
        self.placed[junction as usize] = true;
        self.widening(junction)
    }

    fn unplace(&mut self, block: &[u32]) {
        block.iter().for_each(|&junction| self.placed[junction as usize] = false);
    }

    fn sort(&mut self, block: &mut [u32], axes: [(i64, i64); 2], mirrored: bool) {
        block.sort_by_cached_key(|&junction| {
            let place = self.graph.chain.field.place(self.graph.junctions[junction as usize].cell as usize);
            let [main, ties] = axes.map(|(rows, cols)| rows * place.row as i64 + cols * place.col as i64);
            (main * (1 << 16) + ties) * if mirrored { -1 } else { 1 }
        });
        block.iter().zip(0..).for_each(|(&junction, rank)| self.rank[junction as usize] = rank);
    }

    fn estimate(&mut self, block: &[u32]) -> f64 {
        let (mut cut, mut states) = (self.cut, 0.0);
        for &junction in block {
            cut += self.place(junction);
            // Past this width no sweep is possible, and the sum must stay finite.
            states += power(cut.min(200));
        }
        self.unplace(block);
        states
    }

    /// `sorted`, except that a junction which does not widen the frontier is taken at once.
    fn greedy(&mut self, sorted: &[u32]) -> Vec<u32> {
        let mut order = Vec::with_capacity(sorted.len());
        let mut ready = BinaryHeap::new();
        for &first in sorted {
            ready.push(Reverse((0, 0, first)));
            while let Some(Reverse((_, _, junction))) = ready.pop() {
                if std::mem::replace(&mut self.placed[junction as usize], true) {
                    continue;
                }
                order.push(junction);
                for other in self.neighbors(junction).filter(|&other| !self.placed[other]) {
                    let (widening, rank) = (self.widening(other as u32), self.rank[other]);
                    if widening <= 0 && sorted.get(rank as usize) == Some(&(other as u32)) {
                        ready.push(Reverse((widening, rank, other as u32)));
                    }
                }
            }
        }
        self.unplace(sorted);
        order
    }
}

/// `GROWTH` to the power `cut`, by products alone, so that it is the same on every machine.
fn power(cut: i32) -> f64 {
    const POWERS: [f64; 201] = {
        let (mut powers, mut cut) = ([1.0; 201], 1);
        while cut < powers.len() {
            powers[cut] = powers[cut - 1] * GROWTH;
            cut += 1;
        }
        powers
    };
    POWERS[cut as usize]
}
