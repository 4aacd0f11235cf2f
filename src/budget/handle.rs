//! Watching a solver from another thread, and stopping it.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use web_time::Instant;

/// What a solver is doing. Its lengths are those of one part of the case.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Activity {
    /// When the case first took long enough to be timed. `None` before that.
    pub since: Option<Instant>,
    pub engine: &'static str,
    pub nodes: u64,
    pub best: Option<usize>,
    pub bound: Option<usize>,
    /// The steps before the part's path, and the cells that each step stands for.
    pub lead: usize,
    pub scale: usize,
    /// The best length and the bound of the whole case, where it has many candidates.
    pub of_case: Option<[usize; 2]>,
}

/// How far a solver has come with the case in hand.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The time spent on it.
    pub elapsed: Duration,
    /// The engine whose turn it is, for display.
    pub engine: &'static str,
    /// The nodes spent on it.
    pub nodes: u64,
    /// The length of the best path so far.
    pub best: Option<usize>,
    /// The least bound on the length so far.
    pub bound: Option<usize>,
}

/// Watches a [`Solver`](crate::Solver) from another thread, and stops it.
///
/// ```
/// use exactpath::{Board, Cell, Limits, Reason, Rule, Solver, Verdict};
///
/// let board = Board::new(12, 12, Cell::new(0, 0), Cell::new(11, 11), |_| true)?;
/// let mut solver = Solver::new("none".parse()?, Limits::default());
/// let handle = solver.handle();
/// std::thread::scope(|scope| {
///     scope.spawn(|| {
///         while handle.progress().is_none_or(|progress| progress.nodes < 100_000) {
///             std::thread::yield_now();
///         }
///         handle.stop();
///     });
///     assert_eq!(solver.count(&board, &Rule::default()).reason, Reason::Interrupted);
/// });
///
/// handle.reset();
/// assert_eq!(solver.solve(&"S.D".parse()?, &Rule::exact(2)).verdict(), Verdict::Yes);
/// # Ok::<(), exactpath::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Handle(Arc<Shared>, Option<Arc<StopIf>>);

/// A caller's test for when to stop, shared by a solver and its clones.
struct StopIf {
    should_stop: AssertUnwindSafe<Box<dyn Fn() -> bool + Send + Sync>>,
    has_held: AtomicBool,
}

impl StopIf {
    fn holds(&self) -> bool {
        if !self.has_held.load(Relaxed) && (self.should_stop.0)() {
            self.has_held.store(true, Relaxed);
        }
        self.has_held.load(Relaxed)
    }
}

impl std::fmt::Debug for StopIf {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("StopIf").field("has_held", &self.has_held).finish_non_exhaustive()
    }
}

#[derive(Debug, Default)]
struct Shared {
    is_stopped: AtomicBool,
    activity: Mutex<Activity>,
}

impl Handle {
    /// Ends the case in hand as unknown, and so every later one until [`reset`](Handle::reset).
    /// A case that takes only microseconds is still answered.
    pub fn stop(&self) {
        self.0.is_stopped.store(true, Relaxed);
    }

    /// Lets the solver work again.
    pub fn reset(&self) {
        self.0.is_stopped.store(false, Relaxed);
    }

    /// Whether it has been stopped, and not reset since.
    pub fn is_stopped(&self) -> bool {
        self.0.is_stopped.load(Relaxed) || self.1.as_deref().is_some_and(StopIf::holds)
    }

    pub(crate) fn stop_if(&mut self, should_stop: Box<dyn Fn() -> bool + Send + Sync>) {
        self.1 =
            Some(Arc::new(StopIf { should_stop: AssertUnwindSafe(should_stop), has_held: false.into() }));
    }

    /// A handle for another solver, with the same test for when to stop.
    pub(crate) fn sibling(&self) -> Handle {
        Handle(Arc::default(), self.1.clone())
    }

    /// `None` between cases, and in a case's first microseconds.
    pub fn progress(&self) -> Option<Progress> {
        let Activity { since, engine, nodes, best, bound, lead, scale, of_case } =
            *self.0.activity.lock().unwrap_or_else(PoisonError::into_inner);
        let of_part = [best, bound].map(|length| length.map(|length| lead + length * scale.max(1)));
        let [best, bound] = of_case.map_or(of_part, |lengths| lengths.map(Some));
        Some(Progress { elapsed: since?.elapsed(), engine, nodes, best, bound })
    }

    pub(super) fn publish(&self, activity: Activity) {
        *self.0.activity.lock().unwrap_or_else(PoisonError::into_inner) = activity;
    }
}
