//! Splits a case into parts, schedules the engines on each, and checks what leaves.

mod census;
mod count;
mod descent;
mod easy;
mod ends;
mod estimate;
pub(crate) mod exit;
mod goals;
mod misfit;
mod part;
pub(crate) mod prelude;
mod question;
mod queue;
mod rival;
mod schedule;
pub(crate) mod trace;

pub(crate) use self::census::Census;
pub(crate) use self::count::Counting;
pub(crate) use self::part::{Part, Repeats};
pub use self::question::{Answer, CountOf, Question};
pub(crate) use self::queue::{Queue, Ticket};
pub(crate) use self::schedule::unless_short_of_memory;
use crate::budget::{Account, Handle, Limits, Meter, Stop};
use crate::engine::quick::Walker;
use crate::engine::search::Searcher;
use crate::engine::{Config, ENGINES, Entry, Prune, Stats, Techniques};
use crate::grid::distance::DistanceMap;
use crate::model::{Board, Count, Lengths, Longest, Outcome, Reason, Rule};

/// Answers questions about boards, one at a time. Reuse it: it keeps its tables between cases.
///
/// A clone has tables of its own, for another thread, and shares the memory limit. A case that
/// finds the memory taken by other clones waits for them, and runs again alone.
pub struct Solver {
    config: Config,
    pub(crate) engines: &'static [Entry],
    pub(crate) meter: Meter,
    pub(crate) searcher: Searcher,
    walker: Walker,
    pub(crate) stats: Stats,
}

impl Solver {
    /// A solver that uses the algorithms of `config`, within `limits`.
    pub fn new(config: Config, limits: Limits) -> Solver {
        Solver::paying_from(Account::new(limits.memory), config, limits)
    }

    fn paying_from(account: Account, config: Config, limits: Limits) -> Solver {
        let (searcher, walker, stats) = Default::default();
        Solver { config, engines: ENGINES, meter: Meter::new(limits, account), searcher, walker, stats }
    }

    /// This solver with a prune of your own, asked of each node that its techniques do not cut.
    ///
    /// It then runs the search alone, and takes the configuration `auto` as `full`.
    ///
    /// ```
    /// use exactpath::{Limits, Node, Rule, Solver};
    ///
    /// let too_far = |node: &Node| {
    ///     let (here, target) = (node.position(), node.board().target());
    ///     node.length_left().is_some_and(|left| left < here.col.abs_diff(target.col))
    /// };
    /// let mut solver = Solver::new("none".parse()?, Limits::default()).with_prune("columns", too_far);
    /// let board = "S...
    ///              ....
    ///              ...D".parse()?;
    /// assert!(solver.solve(&board, &Rule::exact(5)).path.is_some());
    /// assert_eq!(solver.stats().own_cuts().collect::<Vec<_>>(), [("columns", 1)]);
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    #[must_use]
    pub fn with_prune(mut self, name: &str, prune: impl Prune + 'static) -> Solver {
        self.config = Config::search(self.techniques().unwrap_or(Techniques::FULL));
        self.searcher.prunes.add(name, Box::new(prune));
        self
    }

    /// Decides whether `board` has a path that obeys `rule`.
    #[inline]
    pub fn solve(&mut self, board: &Board, rule: &Rule) -> Outcome {
        self.solve_at_root(board, rule).unwrap_or_else(|| self.solve_past_root(board, rule))
    }

    #[inline(never)]
    fn solve_past_root(&mut self, board: &Board, rule: &Rule) -> Outcome {
        let outcome = self.measure(|solver| solver.find_path(board, rule));
        exit::outcome(board, rule, outcome.unwrap_or_else(Outcome::without_path))
    }

    /// Finds the longest path. The rule's own length is ignored.
    pub fn longest(&mut self, board: &Board, rule: &Rule) -> Longest {
        let rule = &rule.clone().with_length(None);
        let mut longest = Longest { path: None, bound: board.cells(), reason: Reason::Interrupted };
        if let Err(limit) = self.measure(|solver| solver.find_longest(board, rule, &mut longest)) {
            longest.reason = limit;
        }
        longest
    }

    /// Finds every length that some path has. The rule's own length is ignored.
    pub fn lengths(&mut self, board: &Board, rule: &Rule) -> Lengths {
        let rule = &rule.clone().with_length(None);
        let mut census = Census::new(board, rule, false);
        match self.take_census(&mut census) {
            Ok(reason) => Lengths {
                lengths: Some((1..=census.bound()).filter(|&length| census.has(length)).collect()),
                reason,
            },
            Err(reason) => Lengths { lengths: None, reason },
        }
    }

    /// Counts the paths that obey `rule`: those of its length if it has one, and all otherwise.
    pub fn count(&mut self, board: &Board, rule: &Rule) -> Count {
        self.measure(|solver| solver.count_paths(board, rule, Counting::All)).unwrap_or_else(Count::none)
    }

    /// Counts the paths of each length, and of all together. The rule's own length is ignored.
    pub fn count_by_length(&mut self, board: &Board, rule: &Rule) -> Count {
        let rule = &rule.clone().with_length(None);
        self.measure(|solver| solver.count_paths(board, rule, Counting::ByLength)).unwrap_or_else(Count::none)
    }

    /// The work done on the last case.
    #[inline]
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The algorithms that it uses.
    pub fn config(&self) -> Config {
        self.config
    }

    /// The budget of each case.
    pub fn limits(&self) -> Limits {
        self.meter.limits
    }

    /// Changes the budget. With another memory limit, the solver no longer shares that of its clones.
    ///
    /// ```
    /// use exactpath::{Board, Cell, Rule, Solver, Verdict};
    ///
    /// let board = Board::new(9, 9, Cell::new(0, 0), Cell::new(8, 8), |_| true)?;
    /// let mut solver = Solver::default();
    /// for (nodes, verdict) in [(Some(10), Verdict::Unknown), (None, Verdict::Yes)] {
    ///     let mut limits = solver.limits();
    ///     limits.nodes = nodes;
    ///     solver.set_limits(limits);
    ///     assert_eq!(solver.count(&board, &Rule::default()).verdict(), verdict);
    /// }
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn set_limits(&mut self, limits: Limits) {
        if limits.memory != self.meter.limits.memory {
            self.searcher.keep_at_most(0);
            self.meter.account = Account::new(limits.memory);
        }
        self.meter.limits = limits;
    }

    /// Lets another thread watch this solver, and stop it.
    pub fn handle(&self) -> Handle {
        self.meter.handle.clone()
    }

    /// This solver, stopped for good once `should_stop` returns true, with all its later clones and
    /// any run that they are in. Each thread at work asks it every few tens of microseconds.
    ///
    /// ```
    /// use exactpath::{Board, Cell, Reason, Rule, Solver};
    ///
    /// let board = Board::new(12, 12, Cell::new(0, 0), Cell::new(11, 11), |_| true)?;
    /// let mut solver = Solver::default().stop_if(|| true);
    /// assert_eq!(solver.count(&board, &Rule::default()).reason, Reason::Interrupted);
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    #[must_use]
    pub fn stop_if(mut self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Solver {
        self.meter.handle.stop_if(Box::new(should_stop));
        self
    }

    /// Another solver that shares this one's memory limit, and its test for when to stop.
    pub(crate) fn sibling(&self, config: Config, limits: Limits) -> Solver {
        Solver::paying_from(self.meter.account.sibling(), config, limits).stopping_with(self)
    }

    /// This new solver, with the test for when to stop that `other` has.
    pub(crate) fn stopping_with(mut self, other: &Solver) -> Solver {
        self.meter.handle = other.meter.handle.sibling();
        self
    }

    #[inline]
    pub(crate) fn is_stopped(&self) -> bool {
        self.meter.handle.is_stopped()
    }

    pub(crate) fn prune_names(&self) -> impl Iterator<Item = &str> {
        self.searcher.prunes.names()
    }

    /// Swaps what the two solvers were told to do. Each keeps its tables, handle and memory pool.
    pub(crate) fn trade_settings(&mut self, other: &mut Solver) {
        std::mem::swap(&mut self.config, &mut other.config);
        std::mem::swap(&mut self.meter.limits, &mut other.meter.limits);
        std::mem::swap(&mut self.searcher.prunes, &mut other.searcher.prunes);
    }

    /// Drops all that it keeps between cases. Its handles still work.
    pub(crate) fn start_afresh(&mut self) {
        let handle = self.handle();
        self.meter.finish();
        *self = self.clone();
        self.meter.handle = handle;
    }

    /// For a case that was answered without this solver.
    pub(crate) fn forget_stats(&mut self) {
        self.stats.reset();
    }

    /// The distance map over all open cells.
    pub(crate) fn distance_map(&mut self, board: &Board, rule: &Rule) -> Result<DistanceMap, Reason> {
        self.measure(|solver| DistanceMap::of(board, rule.strides(), &mut solver.meter))
    }

    /// Readies it for a question that is timed by `clock`, and has the time limit go by that clock.
    pub(crate) fn set_up(&mut self, clock: fn() -> std::time::Duration) {
        self.searcher.set_up_memo(&self.meter);
        self.meter.finish();
        self.meter.deadline = self.meter.limits.time.map(|limit| (clock, clock().saturating_add(limit)));
    }

    /// Runs `work` within the limits of one case. The statistics stay those of the last answer.
    pub(crate) fn aside<T>(
        &mut self,
        mut work: impl FnMut(&mut Meter) -> Result<T, Stop>,
    ) -> Result<T, Reason> {
        let stats = self.stats.clone();
        let result = self.measure(|solver| work(&mut solver.meter));
        self.stats = stats;
        result
    }

    /// Runs `work` so that all its questions together keep to the limits of one case.
    pub(crate) fn as_one_case<T>(&mut self, work: impl FnOnce(&mut Solver) -> T) -> T {
        let limits = self.meter.limits;
        (self.meter.activity, self.meter.carries_over) = (Default::default(), true);
        let result = work(self);
        (self.meter.limits, self.meter.carries_over) = (limits, false);
        result
    }

    /// The search's techniques, or `None` for `auto`.
    #[inline]
    fn techniques(&self) -> Option<Techniques> {
        self.config.techniques()
    }

    /// Runs `work` for at most `nodes` nodes. `None` if it needed more.
    pub(crate) fn turn<T>(
        &mut self,
        nodes: u64,
        work: impl FnOnce(&mut Solver) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let turn = self.meter.begin_turn(nodes);
        let result = work(self);
        self.meter.end_turn(turn, result)
    }

    /// Runs `work` as one case, with a fresh budget and fresh statistics.
    #[inline]
    pub(crate) fn measure<T>(
        &mut self,
        mut work: impl FnMut(&mut Solver) -> Result<T, Stop>,
    ) -> Result<T, Reason> {
        let mut alone = None;
        loop {
            self.stats.reset();
            let result = self.meter.begin().and_then(|()| work(self));
            self.stats.nodes = self.meter.finish();
            if self.techniques().is_none() {
                // `auto` names no techniques, so none is off.
                self.stats.off = Techniques::NONE;
            }
            self.searcher.keep_at_most(self.meter.account.idle_share());
            match result {
                Err(Stop::Crowded) if alone.is_none() => alone = Some(self.meter.wait_to_be_alone()?),
                result => return result.map_err(Reason::from),
            }
        }
    }
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new(Config::default(), Limits::default())
    }
}

impl Clone for Solver {
    fn clone(&self) -> Solver {
        let mut clone = self.sibling(self.config, self.meter.limits);
        clone.searcher.prunes = self.searcher.prunes.clone();
        clone
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("config", &self.config)
            .field("limits", &self.meter.limits)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod engine_tests;
#[cfg(test)]
mod parts_tests;
#[cfg(test)]
mod tests;
