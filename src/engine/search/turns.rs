//! The search as an engine: alone under a named configuration, and in several styles under `auto`.
//!
//! No style is best. `order` can send a path under a pattern into a corner that plain order never
//! sees. And a path read backward obeys the reversed pattern, so an obstacle near the target that
//! takes the forward search an age is met at once by the backward one.

use super::config::Techniques;
use super::technique::Technique::{Distance, Memo, Order};
use super::{Found, Query, Sought, periods};
use crate::budget::Stop;
use crate::engine::{Engine, Entry, Goal, Job, Turn};
use crate::model::{Features, Problem, Reason};

/// The techniques whose cost for a node does not grow with the board.
const CONSTANT_TIME: Techniques = Techniques::TEXTBOOK.with(Distance);
/// Boards up to this size are searched a few words at a time.
const BITBOARD_CELLS: usize = 256;
/// On boards up to this size, a memo's key costs no more than the rest of a node.
const MEMO_CELLS: usize = 4096;
/// Paths of single steps that this many nodes do not list are left to the sweeps.
const MOST_LISTING_NODES: u64 = 1 << 21;

/// The search with exactly these techniques, to its end.
pub fn alone(techniques: Techniques) -> Box<dyn Engine> {
    Box::new(Alone(techniques))
}

struct Alone(Techniques);

impl Engine for Alone {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        search(job, None, self.0, u64::MAX).map(|()| Turn::Retired)
    }
}

pub const ENGINE: Entry = Entry { honors: Features::CLUES.and(Features::PATTERN), start };

fn start(job: &Job) -> Option<Box<dyn Engine>> {
    let applies = match job.standing.goal {
        Goal::Lengths => false,
        Goal::Count(None) => !is_swept(job),
        _ => true,
    };
    let backward = (!is_swept(job)).then(|| job.problem.reversed()).flatten();
    applies.then(|| Box::new(Styles { backward, by_periods: periods::start(job) }) as _)
}

struct Styles {
    backward: Option<Problem>,
    by_periods: Option<Box<dyn Engine>>,
}

impl Engine for Styles {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        let (cells, goal) = (job.problem.board.cells(), job.standing.goal);
        let work = share(job);
        if let Some(by_periods) = &mut self.by_periods {
            // The other styles are better only at finding a path, and for `Longest` only a first one.
            let is_enough = matches!(goal, Goal::Count(_)) || goal == Goal::Longest && job.round > 1;
            if is_enough || job.round > 0 {
                by_periods.turn(job)?;
            }
            if is_enough {
                return Ok(Turn::Paused);
            }
        }
        if let Goal::Count(_) = goal {
            if !is_swept(job) && cells > BITBOARD_CELLS {
                // A flood takes as long as a node for each cell, and a short path leaves it little to cut.
                search(job, None, CONSTANT_TIME, work)?;
                search(job, None, Techniques::LIGHT, work / cells as u64)?;
            } else if !is_swept(job) {
                search(job, None, Techniques::LIGHT, if job.is_alone { u64::MAX } else { work })?;
            } else if work > MOST_LISTING_NODES {
                return Ok(Turn::Retired);
            } else {
                search(job, None, Techniques::CLASSIC, work)?;
            }
            return Ok(Turn::Paused);
        }
        // `blocks` is dear, and pays only in a long search.
        let strongest = if job.round < 2 { Techniques::LIGHT } else { Techniques::FULL };
        // A node that floods takes as long as a dozen others, which a long contest cannot spare.
        let is_contested = job.round > 1 && cells > 64 && self.backward.is_some();
        let flooding = match cells {
            _ if cells > BITBOARD_CELLS => work / cells as u64,
            _ if is_contested => work / 8,
            _ => work / if job.round < 2 { 1 } else { 2 },
        };
        // The search by periods already runs from both ends.
        let backward = self.backward.as_ref().filter(|_| !(is_contested && self.by_periods.is_some()));
        for (side, techniques) in
            [(None, strongest)].into_iter().chain(backward.map(|side| (Some(side), Techniques::LIGHT)))
        {
            if cells > BITBOARD_CELLS && matches!(goal, Goal::Exactly(_)) {
                search(job, side, CONSTANT_TIME.with(Order), work)?;
            }
            search(job, side, techniques, flooding)?;
        }
        // In plain order, more techniques only skip nodes: this covers every preset without `order`.
        let plain = match cells {
            ..=BITBOARD_CELLS if !is_contested => Techniques::LIGHT.without(Order),
            ..=MEMO_CELLS => CONSTANT_TIME.with(Memo),
            _ => CONSTANT_TIME,
        };
        search(job, None, plain, work / 2).map(|()| Turn::Paused)
    }
}

fn is_swept(job: &Job) -> bool {
    job.problem.features().can_be_swept()
}

/// The nodes that each style gets of a turn.
fn share(job: &Job) -> u64 {
    if !is_swept(job) || job.standing.goal == Goal::Any {
        // On a small board the search is nearly always the fastest, and the others a safety net.
        return if job.problem.board.cells() <= 64 && !job.problem.is_unit() {
            job.nodes.saturating_mul(2)
        } else {
            job.nodes / 4
        };
    }
    // With single steps it is at its best near the shortest length, and the last resort elsewhere.
    let is_short = job
        .standing
        .goal
        .length()
        .zip(job.reduction)
        .is_none_or(|(length, reduction)| length < 2 * reduction.chain.shortest.len());
    match job.standing.goal {
        Goal::Exactly(_) if is_short || !job.standing.has_favorite => job.nodes / 4,
        Goal::Count(_) if is_short => job.nodes / 4,
        _ if job.round < 2 => 0,
        _ => job.nodes / 64,
    }
}

/// Searches the job's problem, or that problem `backward`, for at most `nodes` nodes.
fn search(job: &mut Job, backward: Option<&Problem>, techniques: Techniques, nodes: u64) -> Result<(), Stop> {
    let Job { problem, standing, searcher, meter, stats, .. } = job;
    if nodes == 0 || standing.is_settled() {
        return Ok(());
    }
    let sought = match standing.goal {
        Goal::Longest => Sought::AtLeast(standing.next_length()),
        goal => goal.length().map_or(Sought::Any, Sought::Exactly),
    };
    let query = Query {
        count_up_to: matches!(standing.goal, Goal::Count(_)).then_some(standing.enough.unwrap_or(u64::MAX)),
        memo_entries: usize::try_from(nodes).unwrap_or(usize::MAX),
        ..Query::of(backward.unwrap_or(problem), sought, techniques)
    };
    let mut found = Found::default();
    let ended = meter.turn(nodes, |meter| searcher.run(query, &mut found, meter, stats));
    if let Some(path) = found.path {
        standing.offer(if backward.is_some() { path.reversed() } else { path }, Reason::Path);
    }
    if ended?.is_some() {
        match standing.goal {
            Goal::Count(_) => standing.set_count(found.count.into(), Reason::Exhausted),
            _ => standing.exhaust(Reason::Exhausted),
        }
    }
    Ok(())
}
