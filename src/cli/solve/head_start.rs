//! The start of a run, on the calling thread alone. A thread and the pages that it touches cost as
//! much as some thousands of easy cases, and many runs are no longer than that.

use std::time::{Duration, Instant};

use super::worker::{Results, add_if_easy};
use crate::batch::{Failure, SuiteFeed};
use crate::solver::Solver;

/// After this long the threads are worth starting, even if every case so far was easy.
const LONGEST: Duration = Duration::from_millis(5);

/// Writes the verdicts up to the first case that is not easy. True if that was the whole suite.
pub fn run(
    feed: &mut SuiteFeed,
    solver: &mut Solver,
    mut write: impl FnMut(Results) -> Result<(), Failure>,
) -> Result<bool, Failure> {
    let started = Instant::now();
    while started.elapsed() < LONGEST {
        let (mut results, mut declined) = (Results::default(), None);
        let taken = feed.take_arrived(
            #[inline(always)]
            |item| {
                let is_answered = add_if_easy(solver, &item.case, &mut results);
                if !is_answered {
                    declined = Some(item);
                }
                is_answered
            },
        )?;
        if results.totals.cases() > 0 {
            write(results)?;
        }
        match declined {
            Some(item) => {
                feed.put_back(item);
                break;
            }
            None if taken == 0 => return Ok(true),
            None => {}
        }
    }
    Ok(false)
}
