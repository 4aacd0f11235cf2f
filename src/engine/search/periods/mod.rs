//! The search by periods, for counts and for exhausting long paths under a pattern.
//!
//! A node is a whole period further than its parent, and is reduced to its usable cells by a flood
//! that never turns straight back. What lies ahead depends on nothing else, so a table keeps a value
//! for each such state: the number of paths, or a bound on their length. It keeps its stack and its
//! table from turn to turn.

mod counts;
mod flood;
mod lattice;
mod rooms;
mod table;
mod walk;

use self::lattice::Lattice;
use self::walk::Walk;
use crate::budget::Stop;
use crate::engine::{Engine, Goal, Job, Turn};
use crate::model::Features;

/// On boards with more open cells than this, it seldom comes to an end unless it counts.
const HOPEFUL_CELLS: usize = 170;
/// The end that is behind gets half of the first turn, and half as much of each later one, down to
/// one part in this many.
const MOST_PARTS: u64 = 16;

pub fn start(job: &Job) -> Option<Box<dyn Engine>> {
    let is_honored = job.problem.features().are_within(Features::PATTERN.and(Features::FENCES));
    if !is_honored || job.problem.is_unit() || matches!(job.standing.goal, Goal::Any | Goal::Lengths) {
        return None;
    }
    Ends::<1, 2>::start(job).or_else(|| Ends::<2, 4>::start(job)).or_else(|| Ends::<4, 8>::start(job))
}

/// A walk from each end of the path, as one can be far shorter than the other. Each color takes
/// `N` words, and `BOTH` is twice that.
struct Ends<const N: usize, const BOTH: usize>([Walk<N, BOTH>; 2]);

impl<const N: usize, const BOTH: usize> Ends<N, BOTH> {
    fn start(job: &Job) -> Option<Box<dyn Engine>> {
        let forward = Walk::new(Lattice::of(job.problem)?, false, job.meter);
        let backward = Walk::new(Lattice::of(&job.problem.reversed()?)?, true, job.meter);
        Some(Box::new(Ends::<N, BOTH>([forward, backward])))
    }
}

impl<const N: usize, const BOTH: usize> Engine for Ends<N, BOTH> {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        job.meter.activity.engine = "search";
        let nodes = match job.standing.goal {
            Goal::Count(_) => job.nodes,
            Goal::Longest if job.problem.free_cells() <= HOPEFUL_CELLS => job.nodes,
            Goal::Longest => job.nodes / 16,
            _ => job.nodes / 8,
        };
        if self.0[1].progress() > self.0[0].progress() {
            self.0.swap(0, 1);
        }
        let behind = nodes / 2u64.saturating_pow(job.round + 1).min(MOST_PARTS);
        for (walk, nodes) in self.0.iter_mut().zip([nodes - behind, behind]) {
            if !job.standing.is_settled() {
                job.meter.turn(nodes, |meter| walk.run(job.standing, meter))?;
            }
        }
        Ok(Turn::Paused)
    }
}
