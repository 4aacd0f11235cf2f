//! One question, asked of many cases on several threads. The library and the command line both
//! answer their cases here.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use super::Failure;
use super::pipeline::{self, Ending, Feed, Piece, Run, Sink, Worker};
use crate::budget::{Handle, Limits};
#[cfg(feature = "cache")]
use crate::cache::Cache;
use crate::format::Case;
use crate::model::{Count, Lengths, Longest, Outcome, Reason};
use crate::record::Form;
use crate::solver::{Answer, CountOf, Question, Solver};

/// Answers a stream of cases on several threads, and hands the answers on in the stream's order.
///
/// ```
/// use exactpath::{Board, Question, Rule, Runner, Solver, Verdict::{No, Yes}};
///
/// let board: Board = "S.X.
///                     ..X.
///                     ...D".parse()?;
/// let cases = (5..=9).map(move |length| (board.clone(), Rule::exact(length)));
///
/// let mut verdicts = Vec::new();
/// Runner::new(Question::Solve, &Solver::default())
///     .jobs(2)
///     .run(cases, |solved| verdicts.push(solved.answer.verdict()))?;
/// assert_eq!(verdicts, [Yes, No, Yes, No, No]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A panic while a case is solved leaves that case unknown, with [`Reason::Panic`], and the others
/// go on.
#[must_use]
pub struct Runner<'a> {
    question: Question,
    /// One a thread, and never none.
    solvers: Vec<Solver>,
    #[cfg(feature = "cache")]
    cache: Option<Arc<Cache>>,
    should_stop: Box<dyn FnMut() -> bool + 'a>,
}

impl<'a> Runner<'a> {
    /// Asks `question` on all cores. Each thread has a clone of `solver`, so its limits on nodes
    /// and time hold for each case, and its limit on memory for all threads together.
    /// Its handle does not reach the clones: stop a run with [`stop_if`](Runner::stop_if).
    pub fn new(question: Question, solver: &Solver) -> Runner<'a> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Runner::with_solvers(question, vec![solver.clone(); cores])
    }

    pub(crate) fn with_solvers(question: Question, solvers: Vec<Solver>) -> Runner<'a> {
        Runner {
            question,
            solvers,
            #[cfg(feature = "cache")]
            cache: None,
            should_stop: Box::new(|| false),
        }
    }

    /// Uses this many threads, and at least one. A large count borrows those that have no case.
    pub fn jobs(mut self, jobs: usize) -> Runner<'a> {
        self.solvers.resize(jobs.max(1), self.solvers[0].clone());
        self
    }

    /// Looks cases up in `cache`, and stores what was costly.
    #[cfg(feature = "cache")]
    pub fn cache(self, cache: Arc<Cache>) -> Runner<'a> {
        Runner { cache: Some(cache), ..self }
    }

    /// Stops the run, and the cases in hand, once `should_stop` returns true. The thread that
    /// called [`run`](Runner::run) asks it between answers, and every 50 ms while none comes.
    ///
    /// ```
    /// use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    /// use exactpath::{Board, Question, Rule, RunError, Runner, Solver};
    ///
    /// let endless = std::iter::repeat(("S.D".parse::<Board>()?, Rule::exact(2)));
    /// let stop = AtomicBool::new(false);
    /// let ended = std::thread::scope(|scope| {
    ///     scope.spawn(|| stop.store(true, Relaxed));
    ///     Runner::new(Question::Solve, &Solver::default()).stop_if(|| stop.load(Relaxed)).run(endless, drop)
    /// });
    /// assert!(matches!(ended, Err(RunError::Stopped)));
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn stop_if(self, should_stop: impl FnMut() -> bool + 'a) -> Runner<'a> {
        Runner { should_stop: Box::new(should_stop), ..self }
    }

    /// The options that bear on its results in `form`, as a `.meta` has them.
    pub(crate) fn describe(&self, form: Form) -> Value {
        let limits = self.solvers[0].limits();
        json!({
            "command": self.question.name(),
            "config": self.solvers[0].config().to_string(),
            "output": form.name(),
            "path": form == Form::Text { with_path: true },
            "node_limit": limits.nodes,
            "time_limit_seconds": limits.time.map(|time| time.as_secs_f64()),
            "memory_limit": limits.memory,
            "memo_size": limits.memo,
            "count_mode": match self.question {
                Question::Count(CountOf::ByLength) => Some("by length".into()),
                Question::Count(CountOf::AtMost(most)) => Some(format!("at most {most}")),
                Question::Count(CountOf::Estimate { seed }) => Some(format!("estimate with seed {seed}")),
                _ => None,
            },
        })
    }

    pub(super) fn question(&self) -> Question {
        self.question
    }

    /// Runs the pipeline, with a worker round the asker of each thread.
    pub(super) fn drive<F: Feed, P: Piece, W: Worker<F::Item, P>>(
        self,
        feed: F,
        worker: impl Fn(Asker) -> W,
        sink: &mut impl Sink<P>,
    ) -> Result<Ending<P>, Failure> {
        let handles = self.solvers.iter().map(Solver::handle).collect();
        let threads = self.solvers.len();
        let asker = |mut solver: Solver| {
            solver.set_limits(Limits { threads, ..solver.limits() });
            Asker {
                question: self.question,
                solver,
                #[cfg(feature = "cache")]
                cache: self.cache.clone(),
            }
        };
        let workers = self.solvers.into_iter().map(asker).map(worker).collect();
        pipeline::run(feed, workers, &mut Stoppable { sink, should_stop: self.should_stop, handles })
    }
}

impl std::fmt::Debug for Runner<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runner")
            .field("question", &self.question)
            .field("jobs", &self.solvers.len())
            .finish_non_exhaustive()
    }
}

/// A sink that stops the solvers too, however the run ends.
struct Stoppable<'a, S> {
    sink: &'a mut S,
    should_stop: Box<dyn FnMut() -> bool + 'a>,
    handles: Vec<Handle>,
}

impl<S> Stoppable<'_, S> {
    fn stop_solvers(&self) {
        self.handles.iter().for_each(Handle::stop);
    }
}

impl<P, S: Sink<P>> Sink<P> for Stoppable<'_, S> {
    fn write(&mut self, run: Run<P>) -> Result<(), Failure> {
        self.sink.write(run)
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        let goes_on = self.sink.tick()? && !(self.should_stop)() && !self.handles[0].is_stopped();
        if !goes_on {
            self.stop_solvers();
        }
        Ok(goes_on)
    }

    fn can_wait_for_input(&self) -> bool {
        self.sink.can_wait_for_input()
    }
}

impl<S> Drop for Stoppable<'_, S> {
    fn drop(&mut self) {
        self.stop_solvers();
    }
}

/// One thread's means to answer a case.
pub(super) struct Asker {
    pub question: Question,
    pub solver: Solver,
    #[cfg(feature = "cache")]
    cache: Option<Arc<Cache>>,
}

pub(super) struct Asked {
    pub answer: Answer,
    pub nanos: u64,
    pub missed_cache: bool,
}

impl Asker {
    /// `None` if the run was stopped meanwhile: that is no result, and a resumed run must solve the
    /// case again. Reading the clock costs as much as an easy case, so it must be asked for.
    #[inline]
    pub fn ask(&mut self, case: &Case, is_timed: bool) -> Option<Asked> {
        let started = is_timed.then(Instant::now);
        let (answer, missed_cache) = self
            .guarded(|asker| asker.answer(case))
            .unwrap_or_else(|| (unknown_after_panic(self.question, case), false));
        let nanos = started.map_or(0, |started| started.elapsed().as_nanos() as u64);
        (answer.reason() != Reason::Interrupted).then_some(Asked { answer, nanos, missed_cache })
    }

    /// The answer, and whether the cache was asked in vain.
    #[inline]
    fn answer(&mut self, case: &Case) -> (Answer, bool) {
        #[cfg(test)]
        assert_ne!(case.name.as_deref(), Some(super::tests::PANICS));
        #[cfg(feature = "cache")]
        if let Some(cache) = &self.cache {
            let mut missed = false;
            return (cache.ask(self.question, &mut self.solver, case, &mut missed), missed);
        }
        (self.question.ask(&mut self.solver, case), false)
    }

    /// `None` if `work` panics. The solver then starts afresh, since its tables may be half written.
    #[inline]
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Asker) -> T) -> Option<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).inspect_err(|_| self.solver.start_afresh()).ok()
    }
}

#[cold]
fn unknown_after_panic(question: Question, case: &Case) -> Answer {
    let reason = Reason::Panic;
    match question {
        Question::Solve => Answer::Solve(Outcome::without_path(reason)),
        Question::Longest => Answer::Longest(Longest { path: None, bound: case.board.open_count(), reason }),
        Question::Lengths => Answer::Lengths(Lengths { lengths: None, reason }),
        Question::Count(_) => Answer::Count(Count::none(reason)),
    }
}
