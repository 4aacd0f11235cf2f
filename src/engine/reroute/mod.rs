//! Moves the best path toward the length aimed at, by rerouting one stretch of it after another.
//!
//! A stretch of a few moves is freed, and searched for other ways between its ends. One of them is drawn
//! to replace it: most likely one that brings the length nearer, and that leaves the free cells side by
//! side, since only several together make room for more moves. It only ever finds paths.

mod stretch;
mod track;

use fastrand::Rng;

use self::stretch::{Stretch, Wish};
use self::track::{Halt, Track};
use super::{Engine, Entry, Goal, Job, Turn};
use crate::budget::{Meter, Stop};
use crate::grid::field::Field;
use crate::model::{Features, Path, Reason};

const SEED: u64 = 17973;
/// The moves by which the next stretch begins further on, at most.
const MOST_ADVANCE: u32 = 8;
/// As a turn begins and as it ends. That shakes the path out of a corner, and then lets it settle.
const HEAT: [usize; 2] = [125, 45];

pub const ENGINE: Entry = Entry { honors: Features::FENCES.and(Features::PATTERN), start };

fn start(job: &Job) -> Option<Box<dyn Engine>> {
    matches!(job.standing.goal, Goal::Exactly(_) | Goal::Longest).then(|| Box::new(Rerouting(None)) as _)
}

struct Rerouting(Option<Annealing>);

impl Engine for Rerouting {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        let Job { problem, standing, meter, .. } = job;
        let (Some(reduction), Some(best)) = (job.reduction, &standing.best) else { return Ok(Turn::Paused) };
        // With single steps the construction has a head start, as it is nearly always enough.
        let nodes = match problem.is_unit() {
            true if job.round < 2 => return Ok(Turn::Paused),
            true => job.nodes / 8,
            // Its nodes are by far the cheapest, and as a rule the bound comes before the path that meets it.
            false if standing.goal == Goal::Longest => job.nodes.saturating_mul(3),
            false => job.nodes,
        };
        let (field, aim) = (&reduction.chain.field, standing.aim());
        let annealing = match &mut self.0 {
            Some(annealing) if annealing.nearest.len().abs_diff(aim) <= best.len().abs_diff(aim) => annealing,
            outdated => {
                let Some(track) = Track::new(problem, field, best, meter)? else { return Ok(Turn::Paused) };
                let (cursor, nearest, rng) = (track.first, best.clone(), Rng::with_seed(SEED));
                outdated.insert(Annealing { track, cursor, nearest, stretch: Stretch::default(), rng })
            }
        };
        let ended = annealing.approach(field, aim, nodes, meter);
        if annealing.is_nearest(aim) {
            annealing.nearest = annealing.track.path(field);
        }
        standing.offer(annealing.nearest.clone(), Reason::Construction);
        ended.map(|()| Turn::Paused)
    }

    fn can_refute(&self) -> bool {
        false
    }
}

struct Annealing {
    track: Track,
    /// Where the next stretch begins.
    cursor: Halt,
    /// The path nearest the aim so far, unless that is the one in hand.
    nearest: Path,
    stretch: Stretch,
    rng: Rng,
}

impl Annealing {
    fn approach(&mut self, field: &Field, aim: usize, nodes: u64, meter: &mut Meter) -> Result<(), Stop> {
        meter.activity.engine = "rerouting";
        let (mut spent, mut next_copy) = (0, 0);
        while self.track.length != aim && spent < nodes {
            let heat = HEAT[0] - (spent / nodes.div_ceil((HEAT[0] - HEAT[1]) as u64)) as usize;
            // The nearest path is copied before it is spoiled, which a long one can seldom afford.
            let may_worsen = spent >= next_copy || !self.is_nearest(aim);
            if may_worsen && self.is_nearest(aim) {
                self.nearest = self.track.path(field);
                next_copy = spent + self.track.length as u64;
            }
            let Annealing { track, cursor, stretch, rng, .. } = self;
            let work = stretch.reroute(track, field, *cursor, Wish { aim, heat, may_worsen }, rng);
            for _ in 0..rng.u32(1..=MOST_ADVANCE) {
                *cursor = Some(track.next(field, *cursor))
                    .filter(|next| next.cell != field.target)
                    .unwrap_or(track.first);
            }
            spent += work as u64;
            meter.spend(work)?;
        }
        Ok(())
    }

    /// Whether the path in hand is nearer the aim than any before it.
    fn is_nearest(&self, aim: usize) -> bool {
        self.track.length.abs_diff(aim) < self.nearest.len().abs_diff(aim)
    }
}
