//! The relaxation as an engine, from both ends. It retires at its first path, whatever its length.

use super::{Relaxation, Relaxed};
use crate::budget::Stop;
use crate::engine::{Engine, Entry, Goal, Job, Turn};
use crate::model::{Features, Reason};

pub const ENGINE: Entry = Entry { honors: Features::FENCES.and(Features::PATTERN), start };

fn start(job: &Job) -> Option<Box<dyn Engine>> {
    let applies = !job.problem.is_unit() && job.standing.goal != Goal::Lengths;
    applies.then(|| Box::new(Sides(vec![(false, None), (true, None)])) as _)
}

/// The sides that are not stuck: whether each runs backward, and its state once it has had a turn.
struct Sides(Vec<(bool, Option<Relaxation>)>);

impl Engine for Sides {
    fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
        let mut index = 0;
        while let Some((is_backward, side)) = self.0.get_mut(index).filter(|_| job.standing.best.is_none()) {
            // On a small board the search's first turn nearly always settles what one side cannot.
            if *is_backward && job.round == 0 && job.problem.board.cells() <= 64 {
                break;
            }
            let relaxation = match side {
                Some(relaxation) => relaxation,
                None => {
                    let reversed = is_backward.then(|| job.problem.reversed().expect("fences have an image"));
                    side.insert(Relaxation::new(reversed.as_ref().unwrap_or(job.problem), job.meter)?)
                }
            };
            match job.meter.turn(job.nodes / 4, |meter| relaxation.run(meter))? {
                Some(Relaxed::NoWalk) => {
                    job.standing.cap(0, Reason::Relaxation);
                    return Ok(Turn::Retired);
                }
                Some(Relaxed::Path(path)) => {
                    job.standing.offer(if *is_backward { path.reversed() } else { path }, Reason::Relaxation)
                }
                Some(Relaxed::Stuck) => drop(self.0.remove(index)),
                None => index += 1,
            }
        }
        Ok(if self.0.is_empty() || job.standing.best.is_some() { Turn::Retired } else { Turn::Paused })
    }
}
