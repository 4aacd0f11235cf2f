//! The runner as a program calls it: cases from an iterator, and answers to a callback.

use std::convert::Infallible;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::pipeline::{Ending, Feed, Outlet, Piece, Run, Sink};
use super::runner::{Asked, Asker};
use super::{Failure, Numbered, Runner};
use crate::engine::Stats;
use crate::format::Case;
use crate::solver::Answer;

/// Cases drawn at once: enough to be worth a thread's turn, and no more than take this long to make.
const MOST_DRAWN: usize = 512;
const LONGEST_DRAW: Duration = Duration::from_millis(1);

/// One case of a [`Runner`], with its answer and the work that it took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solved {
    /// The case's place in the stream, from 1.
    pub number: u64,
    /// The case.
    pub case: Case,
    /// The answer to the runner's question.
    pub answer: Answer,
    /// The work done on this case.
    pub stats: Stats,
    /// The time spent on this case.
    pub time: Duration,
}

/// Why a [`Runner`] did not answer every case. The answers that it handed on are those of the first
/// cases, with none left out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError<E = Infallible> {
    /// The stream gave this error, and every case before it was answered.
    #[error(transparent)]
    Cases(E),
    /// [`Runner::stop_if`] or [`Solver::stop_if`](crate::Solver::stop_if) stopped it.
    #[error("the run was stopped")]
    Stopped,
    /// The threads could not be started, or the stream panicked.
    #[error("{0}")]
    Failed(String),
}

impl Runner<'_> {
    /// Answers `cases`, and calls `each` with every answer, in order, on this thread.
    ///
    /// Memory does not grow with the stream. Other threads draw from it, some hundreds of cases
    /// ahead, so it must not wait for the answer to one case before it gives the next.
    pub fn run(
        self,
        cases: impl IntoIterator<Item: Into<Case>, IntoIter: Send + 'static>,
        each: impl FnMut(Solved),
    ) -> Result<(), RunError> {
        self.try_run(cases.into_iter().map(|case| Ok(case.into())), each)
    }

    /// Like [`run`](Runner::run), for a stream that can fail, such as a [`Reader`](crate::Reader).
    ///
    /// ```
    /// use exactpath::{Question, ReadOptions, Reader, RunError, Runner, Solver};
    ///
    /// let suite = Reader::new("1 3 2\nS.D\n1 3 2\nS?D\n".as_bytes(), ReadOptions::default());
    /// let mut paths = Vec::new();
    /// let ended = Runner::new(Question::Longest, &Solver::default())
    ///     .try_run(suite, |solved| paths.extend(solved.answer.path().map(ToString::to_string)));
    /// assert_eq!(paths, ["RR"]);
    /// assert!(matches!(ended, Err(RunError::Cases(error)) if error.line() == 4));
    /// ```
    pub fn try_run<E: Send + 'static>(
        self,
        cases: impl IntoIterator<Item = Result<Case, E>, IntoIter: Send + 'static>,
        each: impl FnMut(Solved),
    ) -> Result<(), RunError<E>> {
        feed_from(cases, |feed| self.drive(feed, worker, &mut Callback(each)))
    }
}

/// Has `run` work on a feed of `cases`, and tells how that ended.
pub fn feed_from<E: Send + 'static, P>(
    cases: impl IntoIterator<Item = Result<Case, E>, IntoIter: Send + 'static>,
    run: impl FnOnce(Drawn) -> Result<Ending<P>, Failure>,
) -> Result<(), RunError<E>> {
    let (report, error) = mpsc::channel();
    let cases = cases.into_iter().map_while(move |case| case.map_err(|error| report.send(error)).ok());
    match run(Drawn(Box::new((1..).zip(cases.fuse()).map(|(number, case)| Numbered { number, case })))) {
        Ok(Ending::Complete) => error.try_recv().map_or(Ok(()), |error| Err(RunError::Cases(error))),
        Ok(Ending::Stopped(_)) => Err(RunError::Stopped),
        Err(failure) => Err(RunError::Failed(failure.to_string())),
    }
}

pub struct Drawn(Box<dyn Iterator<Item = Numbered> + Send>);

impl Feed for Drawn {
    type Item = Numbered;

    fn fill(&mut self, batch: &mut Vec<Numbered>) -> Result<(), Failure> {
        let started = Instant::now();
        for item in self.0.by_ref().take(MOST_DRAWN) {
            batch.push(item);
            // The clock costs as much as an easy case, so it is read ever less often.
            if batch.len().is_power_of_two() && started.elapsed() >= LONGEST_DRAW {
                break;
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Answers {
    solved: Vec<Solved>,
    bytes: usize,
}

impl Piece for Answers {
    fn weight(&self) -> usize {
        self.bytes
    }
}

fn worker(mut asker: Asker) -> impl FnMut(&Numbered, Outlet<Answers>) {
    move |Numbered { number, case }, outlet| {
        let Some(Asked { answer, nanos, .. }) = asker.ask(case, true) else { return };
        let (stats, time) = (asker.solver.stats().clone(), Duration::from_nanos(nanos));
        outlet.put(|answers| {
            // A board and its path take under a byte a cell.
            answers.bytes += size_of::<Solved>() + case.board.cells() + size_of_val(stats.memo_by_depth());
            answers.solved.push(Solved { number: *number, case: case.clone(), answer, stats, time });
        });
    }
}

struct Callback<F>(F);

impl<F: FnMut(Solved)> Sink<Answers> for Callback<F> {
    fn write(&mut self, run: Run<Answers>) -> Result<(), Failure> {
        run.piece.solved.into_iter().for_each(&mut self.0);
        Ok(())
    }
}
