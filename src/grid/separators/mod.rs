//! A tree of separators: the junctions split in two, and each half again, so that few corridors
//! leave any part.
//!
//! `cuts` splits from the top by minimum cuts, and `rotations` then mends what that could not foresee.

mod cuts;
mod rotations;

use fastrand::Rng;

use super::junctions::JunctionGraph;
use crate::budget::{Lease, Meter, Stop};

/// No part of a tree has a longer boundary.
const WIDEST: usize = 40;

#[derive(Clone)]
pub struct Part {
    /// A single junction has none.
    pub halves: Option<[usize; 2]>,
    /// The corridors that leave the part, in order. The start and the target each have one more,
    /// numbered after the real ones, which leads off the board.
    pub boundary: Vec<u32>,
}

pub struct Tree {
    /// First the junctions, then the whole graph, then the parts between.
    pub parts: Vec<Part>,
    _lease: Lease,
}

impl Tree {
    /// A tree that differs from call to call. `None` if the graph seems to have no narrow one.
    pub fn cut(graph: &JunctionGraph, rng: &mut Rng, meter: &mut Meter) -> Result<Option<Tree>, Stop> {
        let junctions = graph.junctions.len();
        let lease = pay_for_parts(2 * junctions, meter)?;
        let Some(splits) = cuts::dissect(graph, rng, meter)? else { return Ok(None) };
        let mut off_board = graph.corridors.len() as u32..;
        let leaves = graph.junctions.iter().map(|junction| {
            let mut boundary: Vec<u32> = junction.corridors().map(|corridor| corridor as u32).collect();
            boundary.sort_unstable();
            if graph.chain.field.is_end(junction.cell as usize) {
                boundary.extend(off_board.next());
            }
            Part { halves: None, boundary }
        });
        let joined = splits.iter().map(|&halves| Part { halves: Some(halves), boundary: Vec::new() });
        let mut parts: Vec<Part> = leaves.chain(joined).collect();
        for (index, &[first, second]) in splits.iter().enumerate().rev() {
            meter.tick(4)?;
            let mut boundary = Vec::new();
            unite(&parts[first].boundary, &parts[second].boundary, &mut boundary);
            parts[junctions + index].boundary = boundary;
        }
        Ok(Some(Tree { parts, _lease: lease }))
    }

    pub fn copy(&self, meter: &Meter) -> Result<Tree, Stop> {
        Ok(Tree { _lease: pay_for_parts(self.parts.len(), meter)?, parts: self.parts.clone() })
    }

    pub fn root(&self) -> usize {
        self.parts.len().div_ceil(2)
    }

    /// The longest boundary.
    pub fn width(&self) -> usize {
        self.parts.iter().map(|part| part.boundary.len()).max().unwrap_or(0)
    }

    /// Roughly the nodes that it takes to join full tables all the way up.
    pub fn work(&self) -> f64 {
        let width = |part: usize| self.parts[part].boundary.len();
        let work = |part: &Part| Some(join_work(part.halves?.map(width), part.boundary.len()));
        self.parts.iter().filter_map(work).sum()
    }
}

fn pay_for_parts(parts: usize, meter: &Meter) -> Result<Lease, Stop> {
    let mut lease = meter.lease();
    lease.grow(parts * (size_of::<Part>() + 64)).map(|()| lease)
}

/// The boundary of two parts together: the corridors that leave just one of them.
fn unite(first: &[u32], second: &[u32], united: &mut Vec<u32>) {
    united.clear();
    let (mut i, mut j) = (0, 0);
    while let (Some(&a), Some(&b)) = (first.get(i), second.get(j)) {
        if a != b {
            united.push(a.min(b));
        }
        (i, j) = (i + usize::from(a <= b), j + usize::from(b <= a));
    }
    united.extend(&first[i..]);
    united.extend(&second[j..]);
}

/// By products alone, so that it is the same on every machine.
const fn series(first: f64, ratio: f64) -> [f64; WIDEST + 1] {
    let (mut terms, mut index) = ([first; WIDEST + 1], 1);
    while index < terms.len() {
        terms[index] = terms[index - 1] * ratio;
        index += 1;
    }
    terms
}

/// Roughly the ways in which a path can cross a boundary of each length.
static CROSSINGS: [f64; WIDEST + 1] = series(0.4, 2.4);
/// The chance that two crossings agree on each number of corridors.
static AGREEMENT: [f64; WIDEST + 1] = series(1.0, 0.53);

/// A join tries each pair of crossings that agree, and stores and later reads each that results.
#[inline]
fn join_work([first, second]: [usize; 2], united: usize) -> f64 {
    CROSSINGS[first] * CROSSINGS[second] * AGREEMENT[(first + second - united) / 2] + 2.0 * CROSSINGS[united]
}
