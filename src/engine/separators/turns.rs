//! The tables as an engine. A turn seeks a better tree for as long as that may pay, and then goes on
//! with the ascent, whose beam widens from pass to pass.

use fastrand::Rng;

use super::ascent::Ascent;
use super::pairing::SLOTS;
use super::tally::Tally;
use crate::budget::{Meter, Stop};
use crate::engine::{Engine, Entry, Goal, Job, Turn};
use crate::grid::bound::Costs;
use crate::grid::chain::Chain;
use crate::grid::field::way_count;
use crate::grid::junctions::JunctionGraph;
use crate::grid::reduction::Reduction;
use crate::grid::separators::Tree;
use crate::model::{Features, Reason};

const SEED: u64 = 1905;
/// A graph with more junctions is all but sure to be too wide, and dear to find that out about.
const MOST_JUNCTIONS: usize = 1 << 18;
/// A tree is first sought in a turn of this many nodes for each junction, which is about what it takes.
const FIRST_TURN: u64 = 256;
const FIRST_SWEEPS: u64 = 16;
const FIRST_BEAM: u64 = 512;
const BEAM_GROWTH: u64 = 8;
/// The search for a tree may take one part in this many of the work that the tree promises.
const PLANNING_PARTS: f64 = 8.0;
/// It expects to finish if full tables would take no more than this many turns.
const NEAR: f64 = 32.0;
/// If they would take more than this many, it takes only a part of its turn.
const FAR: f64 = 1024.0;
/// A sweep's bid for a count is this many times higher than the work of tables that take as long.
const BID_PER_WORK: f64 = 4.0;
/// All lengths are found in one pass only with this many cells for each junction. With fewer, one
/// path gives a long run of lengths, and building them is faster.
const MAZE_CELLS: usize = 3;
/// The most work for each cell that such a pass may promise.
const MOST_LISTING_WORK: f64 = 20_000.0;

pub const ENGINE: Entry =
    Entry { honors: Features::FENCES.and(Features::VIA), start: |job| Separators::start(job, false) };

/// Without the waits that leave easy boards to others, and with a beam that even those overflow.
#[cfg(test)]
pub const AT_ONCE: Entry = Entry { start: |job| Separators::start(job, true), ..ENGINE };

struct Separators {
    is_eager: bool,
    /// Counted at the first turn.
    junctions: Option<usize>,
    rng: Rng,
    /// The best tree so far, and the nodes spent on trees.
    tree: Option<Tree>,
    planned: u64,
    ascent: Option<Ascent>,
}

impl Engine for Separators {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        let Some(reduction @ Reduction { chain, .. }) = job.reduction else { return Ok(Turn::Retired) };
        let goal = job.standing.goal;
        let junctions = *self.junctions.get_or_insert_with(|| junctions_in(chain));
        let is_maze = MAZE_CELLS * junctions <= chain.cells();
        if junctions > MOST_JUNCTIONS || goal == Goal::Lengths && !is_maze && !self.is_eager {
            return Ok(Turn::Retired);
        }
        if job.nodes < FIRST_TURN * junctions as u64 && !self.is_eager {
            return Ok(Turn::Paused);
        }

        job.meter.activity.engine = "separators";
        let began = job.meter.activity.nodes;
        let (costs, tally) = match goal {
            Goal::Any | Goal::Longest => (Costs::Waste(&reduction.bound), Tally::Cheapest),
            Goal::Lengths => (Costs::Waste(&reduction.bound), Tally::Costs),
            Goal::Exactly(length) => (reduction.costs_for(length), Tally::Costs),
            Goal::Count(_) if job.standing.by_length.is_some() => {
                (Costs::Waste(&reduction.bound), Tally::Counts)
            }
            Goal::Count(length) => {
                (length.map_or(Costs::Free, |length| reduction.costs_for(length)), Tally::Counts)
            }
        };
        // With no cap, the graph is the same at every turn.
        let graph = JunctionGraph::new(chain, costs, u32::MAX, job.meter)?;
        self.plan(&graph, self.share(job) / 2, job.meter)?;
        let Some(tree) = self.tree.as_ref().filter(|tree| tree.width() <= SLOTS) else {
            return Ok(Turn::Retired);
        };
        let (work, until) = (tree.work(), began.saturating_add(self.share(job)));
        let is_outbid = match goal {
            Goal::Lengths if work > MOST_LISTING_WORK * chain.cells() as f64 => return Ok(Turn::Retired),
            // A join multiplies the counts of all costs by each other, where a sweep only adds them.
            Goal::Count(length) => {
                let cost_count =
                    costs.of_length(length.unwrap_or(chain.shortest.len() - 1)) >> costs.step_log2();
                !job.standing.bid_for_count(BID_PER_WORK * work * (1.0 + f64::from(cost_count) / 16.0))
            }
            _ => false,
        };
        if is_outbid && !job.is_alone {
            self.ascent = None;
            return Ok(Turn::Paused);
        }
        job.standing.has_favorite |= work < NEAR * job.nodes as f64;

        // The tables so far are worth more than a slightly better tree.
        let kept = self.ascent.take().filter(|ascent| ascent.tree.work() < 2.0 * work);
        let ascent = self.ascent.insert(match kept {
            Some(ascent) => ascent,
            None => {
                let beam = match goal {
                    Goal::Lengths | Goal::Count(_) => u64::MAX,
                    _ if self.is_eager => 1,
                    _ => FIRST_BEAM,
                };
                Ascent::new(&graph, tree.copy(job.meter)?, tally, costs.step_log2(), beam, job.meter)?
            }
        });
        ascend(ascent, &graph, costs, until, job).map(|()| Turn::Paused)
    }
}

impl Separators {
    fn start(job: &Job, is_eager: bool) -> Option<Box<dyn Engine>> {
        job.reduction.map(|_| Box::new(Separators::new(is_eager)) as _)
    }

    fn new(is_eager: bool) -> Separators {
        Separators {
            is_eager,
            junctions: None,
            rng: Rng::with_seed(SEED),
            tree: None,
            planned: 0,
            ascent: None,
        }
    }

    /// The nodes that it takes of a turn.
    fn share(&self, job: &Job) -> u64 {
        let is_far = self.tree.as_ref().is_none_or(|tree| tree.work() > FAR * job.nodes as f64);
        if is_far && !job.is_alone { job.nodes / 8 } else { job.nodes }
    }

    /// Tries new trees for about `nodes` nodes, each annealed for longer than the last.
    fn plan(&mut self, graph: &JunctionGraph, nodes: u64, meter: &mut Meter) -> Result<(), Stop> {
        let until = self.planned.saturating_add(nodes);
        let mut least = self.tree.as_ref().map_or(f64::INFINITY, Tree::work);
        while self.planned <= until && PLANNING_PARTS * (self.planned as f64) < least {
            let began = meter.activity.nodes;
            if let Some(mut tree) = Tree::cut(graph, &mut self.rng, meter)? {
                let sweeps = FIRST_SWEEPS + self.planned / graph.junctions.len() as u64 / 8;
                tree.anneal(sweeps, &mut self.rng, meter)?;
                if tree.work() < least {
                    (least, self.tree) = (tree.work(), Some(tree));
                }
            } else if self.tree.is_none() {
                break;
            }
            self.planned += meter.activity.nodes - began;
        }
        Ok(())
    }
}

/// The tree that turns without end would settle on, unless it is too wide.
pub fn tree_for(graph: &JunctionGraph, meter: &mut Meter) -> Result<Option<Tree>, Stop> {
    let mut planner = Separators::new(false);
    planner.plan(graph, u64::MAX, meter)?;
    Ok(planner.tree.filter(|tree| tree.width() <= SLOTS))
}

fn junctions_in(chain: &Chain) -> usize {
    chain.field.links.iter().filter(|&&links| way_count(links) > 2).count()
}

/// Runs pass after pass, until the goal is settled or the meter has counted `until` nodes.
fn ascend(
    ascent: &mut Ascent,
    graph: &JunctionGraph,
    costs: Costs,
    until: u64,
    job: &mut Job,
) -> Result<(), Stop> {
    let Job { standing, meter, .. } = job;
    while !standing.is_settled() {
        let cap = costs.of_length(match standing.goal {
            Goal::Longest => standing.next_length(),
            goal => goal.length().unwrap_or(graph.chain.shortest.len() - 1),
        });
        let is_over = ascent.advance(cap, until, meter);
        if ascent.floor > cap {
            standing.exhaust(Reason::Separators);
            break;
        } else if standing.goal == Goal::Longest {
            standing.cap(costs.length_at(ascent.floor), Reason::Separators);
        }
        if !is_over? {
            break;
        }

        let top = ascent.top();
        let steps_to =
            |cost: u32| Some((cost.checked_sub(*top.least.first()?)? >> costs.step_log2()) as usize);
        let occurs = |cost: &u32| steps_to(*cost).is_some_and(|steps| top.value(0).has(steps));
        let found = match standing.goal {
            Goal::Any | Goal::Longest => top.least.first().copied().filter(|&cost| cost <= cap),
            Goal::Exactly(_) => Some(cap).filter(occurs),
            Goal::Lengths => {
                let found = (0..=cap).rev().step_by(1 << costs.step_log2()).filter(occurs);
                standing.set_lengths(found.map(|cost| costs.length_at(cost)).collect(), Reason::Separators);
                break;
            }
            Goal::Count(_) => {
                let least = if standing.by_length.is_some() { 0 } else { cap };
                let count = |cost| Some((costs.length_at(cost), top.value(0).count(steps_to(cost)?)));
                let counts = (least..=cap).rev().step_by(1 << costs.step_log2()).filter_map(count);
                standing
                    .set_counts(counts.filter(|(_, count)| count.bits() > 0).collect(), Reason::Separators);
                break;
            }
        };
        if let Some(cost) = found {
            standing
                .offer(graph.chain.field.path(&graph.route(&ascent.trace(cost, meter)?)), Reason::Separators);
        }
        if top.whole_below > cap {
            standing.exhaust(Reason::Separators);
        }
        ascent.beam = ascent.beam.saturating_mul(BEAM_GROWTH);
    }
    Ok(())
}
