//! The construction as an engine: attempt after attempt at the length aimed at.

use fastrand::Rng;

use super::cover::long_route;
use super::detour::Detours;
use super::tour::tour;
use crate::budget::{Meter, Stop};
use crate::engine::{Engine, Entry, Goal, Job, Standing, Turn};
use crate::grid::field::{Field, Route};
use crate::grid::reduction::Reduction;
use crate::model::{Clues, Features, Reason};

const SEED: u64 = 1010;
/// Passes without progress after which the detours give up.
const PATIENCE: u32 = 3;

pub const ENGINE: Entry = Entry { honors: Features::SIDES.and(Features::VIA).and(Features::ORDER), start };

fn start(job: &Job) -> Option<Box<dyn Engine>> {
    let applies = matches!(job.standing.goal, Goal::Any | Goal::Exactly(_) | Goal::Longest);
    (applies && !job.problem.is_puzzle()).then(|| Box::new(Attempts(Rng::with_seed(SEED))) as _)
}

/// Moves `route` toward the aim by detours alone, which needs no reduction.
pub fn grow(field: &Field, mut route: Route, standing: &mut Standing, meter: &mut Meter) -> Result<(), Stop> {
    let ended =
        Detours::new(field, meter)?.approach(&mut route, standing.aim(), 2, &mut Rng::with_seed(SEED), meter);
    standing.offer(field.path(&route), Reason::Construction);
    ended.map(drop)
}

struct Attempts(Rng);

impl Engine for Attempts {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        let Some(reduction) = job.reduction else { return Ok(Turn::Retired) };
        let nodes = match job.round {
            0 => 0,
            _ if job.standing.has_favorite => job.nodes / 8,
            _ => job.nodes / 2,
        };
        let until = job.meter.activity.nodes.saturating_add(nodes);
        loop {
            let mut route = Route::new();
            let ended = match job.problem.features().take_any_route() {
                true => attempt(reduction, job.standing.aim(), &mut route, &mut self.0, job.meter),
                false => attempt_with_clues(job, &reduction.chain.field, &mut route, &mut self.0),
            };
            if !route.is_empty() {
                job.standing.offer(reduction.chain.field.path(&route), Reason::Construction);
            }
            ended?;
            if job.standing.is_settled() || job.meter.activity.nodes >= until {
                return Ok(Turn::Paused);
            }
        }
    }

    fn can_refute(&self) -> bool {
        false
    }
}

/// Builds a route near `length`. If a limit comes first, `route` is the best so far, or empty.
pub fn attempt(
    reduction: &Reduction,
    length: usize,
    route: &mut Route,
    rng: &mut Rng,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let Reduction { chain, matching, .. } = reduction;
    long_route(chain, matching, length, route, rng, meter)?;
    if route.is_empty() {
        route.clone_from(&chain.shortest);
    }
    if route.is_empty() {
        return Ok(());
    }
    Detours::new(&chain.field, meter)?.approach(route, length, PATIENCE, rng, meter).map(drop)
}

/// The same by detours alone, which keep to the clues: from the best path, or from a tour.
fn attempt_with_clues(job: &mut Job, field: &Field, route: &mut Route, rng: &mut Rng) -> Result<(), Stop> {
    let Job { problem, standing, meter, nodes, .. } = job;
    match standing.best.as_ref().filter(|_| rng.u8(..4) > 0) {
        Some(best) => route.extend(best.cells(problem.board.start()).map(|cell| field.number(cell) as u32)),
        None => {
            let Clues { via, in_order, .. } = problem.rule.clues();
            let order: Vec<usize> =
                via.iter().filter(|_| *in_order).map(|&cell| field.number(cell)).collect();
            *route =
                meter.turn(*nodes, |meter| tour(field, &order, rng, meter))?.flatten().unwrap_or_default();
        }
    }
    if route.is_empty() || standing.goal == Goal::Any {
        return Ok(());
    }
    Detours::new(field, meter)?.approach(route, standing.aim(), PATIENCE, rng, meter).map(drop)
}
