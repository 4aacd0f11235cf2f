//! Reduces a case, picks engines and spends the budget.

mod auto;
mod by_search;
mod census;
mod for_tools;
mod progress;
mod question;
mod small;
mod strided;
mod unit;

use num_bigint::BigUint;

use self::progress::Progress;
pub use self::question::{Answer, CountOf, Question};
use crate::budget::{Limits, MemoryPool, Meter, Stop};
use crate::check::check_path;
use crate::engine::quick::Walker;
use crate::engine::search::{Found, Query, Searcher};
use crate::engine::{Config, Stats, Techniques};
use crate::model::{Board, Count, Lengths, Longest, Outcome, Reason, Rule};

/// Answers questions about boards, one at a time. Reuse it: it keeps its tables between cases.
///
/// A clone has tables of its own, for another thread, and shares the memory limit.
pub struct Solver {
    config: Config,
    meter: Meter,
    engines: Engines,
}

/// What the engines keep between cases, and their statistics.
#[derive(Default)]
struct Engines {
    searcher: Searcher,
    walker: Walker,
    stats: Stats,
}

impl Solver {
    /// A solver that uses the algorithms of `config`, within `limits`.
    pub fn new(config: Config, limits: Limits) -> Solver {
        Solver {
            config,
            meter: Meter::new(limits, MemoryPool::new(limits.memory)),
            engines: Engines::default(),
        }
    }

    /// Decides whether `board` has a path that obeys `rule`.
    #[inline(always)]
    pub fn solve(&mut self, board: &Board, rule: &Rule) -> Outcome {
        let outcome = match self.solve_at_root(board, rule) {
            Some(settled) => settled.outcome(),
            None => self.solve_past_root(board, rule),
        };
        debug_assert_eq!(outcome.path.iter().try_for_each(|path| check_path(board, rule, path)), Ok(()));
        outcome
    }

    #[inline(never)]
    fn solve_past_root(&mut self, board: &Board, rule: &Rule) -> Outcome {
        let config = self.config;
        self.measure(|engines, meter| engines.solve(config, board, rule, meter))
            .unwrap_or_else(Outcome::without_path)
    }

    /// Finds the longest path. The rule's own length is ignored.
    pub fn longest(&mut self, board: &Board, rule: &Rule) -> Longest {
        let (rule, config) = (&rule.clone().with_length(None), self.config);
        let mut progress = Progress::new(board, rule);
        let reason =
            self.measure(|engines, meter| engines.longest(config, board, rule, &mut progress, meter));
        let bound = if reason.is_ok() { progress.length() } else { progress.bound };
        Longest { path: progress.best, bound, reason: reason.unwrap_or_else(|limit| limit) }
    }

    /// Finds every length that some path has. The rule's own length is ignored.
    pub fn lengths(&mut self, board: &Board, rule: &Rule) -> Lengths {
        let (rule, config) = (&rule.clone().with_length(None), self.config);
        let result = self.measure(|engines, meter| match (misfit(board, rule), config.techniques()) {
            (Some(reason), _) => Ok((Vec::new(), reason)),
            (None, Some(techniques)) => engines.lengths_by_search(board, rule, techniques, meter),
            (None, None) => engines.lengths_auto(board, rule, meter),
        });
        let (lengths, reason) = split(result);
        Lengths { lengths, reason }
    }

    /// Counts the paths that obey `rule`: those of its length if it has one, and all otherwise.
    pub fn count(&mut self, board: &Board, rule: &Rule) -> Count {
        let config = self.config;
        let result = self.measure(|engines, meter| match (misfit(board, rule), config.techniques()) {
            (Some(reason), _) => Ok((BigUint::ZERO, reason)),
            (None, Some(techniques)) => engines.count_by_search(board, rule, techniques, meter),
            (None, None) => engines.count_auto(board, rule, meter),
        });
        let (count, reason) = split(result);
        Count { count, reason }
    }

    /// The work done on the last case.
    #[inline]
    pub fn stats(&self) -> &Stats {
        &self.engines.stats
    }

    /// Another solver that shares this one's memory limit.
    pub(crate) fn sibling(&self, config: Config, limits: Limits) -> Solver {
        Solver { config, meter: Meter::new(limits, self.meter.pool.clone()), engines: Engines::default() }
    }

    /// Runs `work` as one case, with a fresh budget and fresh statistics.
    #[inline]
    fn measure<T>(
        &mut self,
        work: impl FnOnce(&mut Engines, &mut Meter) -> Result<T, Stop>,
    ) -> Result<T, Reason> {
        self.engines.stats.reset();
        let result = work(&mut self.engines, &mut self.meter);
        self.engines.stats.nodes = self.meter.finish();
        if self.config.techniques().is_none() {
            // `auto` names no techniques, so none is off.
            self.engines.stats.off = Techniques::NONE;
        }
        result.map_err(Reason::from)
    }
}

impl Engines {
    #[inline]
    fn solve(
        &mut self,
        config: Config,
        board: &Board,
        rule: &Rule,
        meter: &mut Meter,
    ) -> Result<Outcome, Stop> {
        match (misfit(board, rule), config.techniques()) {
            (Some(reason), _) => Ok(Outcome::without_path(reason)),
            (None, Some(techniques)) => self.search_as_configured(Query::new(board, rule, techniques), meter),
            (None, None) => self.solve_auto(board, rule, meter),
        }
    }

    fn longest(
        &mut self,
        config: Config,
        board: &Board,
        rule: &Rule,
        progress: &mut Progress,
        meter: &mut Meter,
    ) -> Result<Reason, Stop> {
        match (misfit(board, rule), config.techniques()) {
            (Some(reason), _) => Ok(reason),
            (None, Some(techniques)) => self.longest_by_search(board, rule, techniques, progress, meter),
            (None, None) => self.longest_auto(board, rule, progress, meter),
        }
    }

    fn run_search(&mut self, query: Query, found: &mut Found, meter: &mut Meter) -> Result<(), Stop> {
        meter.activity.engine = "search";
        self.stats.off = query.techniques_off();
        self.searcher.run(query, found, meter, &mut self.stats)
    }

    fn search(&mut self, query: Query, meter: &mut Meter) -> Result<Outcome, Stop> {
        let mut found = Found::default();
        self.run_search(query, &mut found, meter)?;
        let reason = if found.path.is_some() { Reason::Path } else { Reason::Exhausted };
        Ok(Outcome { path: found.path, reason })
    }

    /// The search alone. A cut at the root gives its technique as the reason.
    fn search_as_configured(&mut self, query: Query, meter: &mut Meter) -> Result<Outcome, Stop> {
        let outcome = self.search(query, meter)?;
        let root_cut = self.stats.cuts().next().filter(|_| meter.activity.nodes == 1);
        Ok(root_cut.map_or(outcome, |(technique, _)| Outcome::without_path(technique.into())))
    }
}

fn split<T>(result: Result<(T, Reason), Reason>) -> (Option<T>, Reason) {
    result.map_or_else(|limit| (None, limit), |(answer, reason)| (Some(answer), reason))
}

/// Why `rule` cannot be met on a board of this size, whatever its walls.
#[inline]
fn misfit(board: &Board, rule: &Rule) -> Option<Reason> {
    if rule.length().is_some_and(|length| length > board.cells() as u64) {
        return Some(Reason::Cells);
    }
    // A path makes every move of the pattern, and ends as the pattern does.
    let fits = || {
        rule.strides().iter().all(|&stride| (stride as usize) < board.rows().max(board.cols()))
            && rule.length().is_none_or(|length| length % rule.period() == 0)
    };
    (!rule.is_unit() && !fits()).then_some(Reason::Pattern)
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new(Config::default(), Limits::default())
    }
}

impl Clone for Solver {
    fn clone(&self) -> Solver {
        self.sibling(self.config, self.meter.limits)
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
mod tests;
