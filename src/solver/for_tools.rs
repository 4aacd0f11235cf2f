//! What the command-line tools ask of a solver beyond its public methods.

use std::sync::Arc;

use super::{Progress, Solver, misfit};
use crate::budget::Watch;
use crate::engine::construct::pushes_in;
use crate::engine::quick::Settled;
use crate::engine::search::{Found, Query};
use crate::engine::{Config, Techniques};
use crate::grid::distance::DistanceMap;
use crate::model::{Board, Outcome, Path, Reason, Rule, Verdict};

/// Nodes of search for a second path, before all paths are counted.
const SECOND_PATH_NODES: u64 = 20_000;

/// All that was learned of a board's lengths within one case's limits.
#[derive(Default)]
pub(crate) struct Survey {
    pub distances: Option<DistanceMap>,
    /// No path is longer.
    pub bound: usize,
    /// Longest first. With single steps, a length between two is one of the longer without pushes.
    pub paths: Vec<Path>,
    pub infeasible: Vec<usize>,
    pub is_complete: bool,
}

impl Solver {
    /// The outcome, if it takes about as long as a look-up in the cache.
    #[inline]
    pub(crate) fn solve_if_easy(&mut self, board: &Board, rule: &Rule) -> Option<Outcome> {
        self.solve_at_root(board, rule).map(Settled::outcome).or_else(|| self.solve_briefly(board, rule))
    }

    /// The verdict of `solve_if_easy`. A path found at the root is then never spelled out as steps.
    #[inline(always)]
    pub(crate) fn verdict_if_easy(&mut self, board: &Board, rule: &Rule) -> Option<Verdict> {
        match self.solve_at_root(board, rule) {
            Some(settled) => Some(settled.verdict()),
            None => self.solve_briefly(board, rule).map(|outcome| outcome.verdict()),
        }
    }

    #[inline(never)]
    fn solve_briefly(&mut self, board: &Board, rule: &Rule) -> Option<Outcome> {
        let is_auto = self.config.techniques().is_none();
        let outcome = self.measure(|engines, meter| match misfit(board, rule) {
            Some(reason) => Ok(Some(Outcome::without_path(reason))),
            None if is_auto => engines.search_briefly(board, rule, meter),
            None => Ok(None),
        });
        outcome.ok().flatten()
    }

    /// For a case that was answered without this solver.
    pub(crate) fn forget_stats(&mut self) {
        self.engines.stats.reset();
    }

    /// Settles every length of `board`, from the longest down. `rule` has no length.
    pub(crate) fn survey(&mut self, board: &Board, rule: &Rule) -> Survey {
        let (config, mut progress, mut survey) = (self.config, Progress::new(board, rule), Survey::default());
        let result = self.measure(|engines, meter| {
            survey.distances = Some(DistanceMap::of(board, rule.strides(), meter)?);
            engines.longest(config, board, rule, &mut progress, meter)?;
            progress.lower_bound(progress.length());
            let (mut next, mut covered_from) = (progress.best.clone(), usize::MAX);
            for length in (1..=progress.length()).rev() {
                let is_in_step = (progress.length() - length).is_multiple_of(rule.length_step());
                if is_in_step && length >= covered_from {
                    continue;
                }
                if is_in_step && next.is_none() {
                    next = engines
                        .solve(config, board, &rule.clone().with_length(Some(length as u64)), meter)?
                        .path;
                }
                match next.take() {
                    Some(path) => {
                        covered_from = length - if rule.is_unit() { 2 * pushes_in(&path) } else { 0 };
                        survey.paths.push(path);
                    }
                    None => survey.infeasible.push(length),
                }
            }
            Ok(())
        });
        if survey.paths.is_empty() {
            survey.paths.extend(progress.best);
        }
        Survey { bound: progress.bound, is_complete: result.is_ok(), ..survey }
    }

    pub(crate) fn set_config(&mut self, config: Config) {
        self.config = config;
    }

    /// Lets another thread look at this solver, and stop it.
    pub(crate) fn watch(&self) -> Arc<Watch> {
        self.meter.watch.clone()
    }

    /// Drops all that it keeps between cases. Whoever watches it still does.
    pub(crate) fn start_afresh(&mut self) {
        let watch = self.watch();
        self.meter.finish();
        *self = self.clone();
        self.meter.watch = watch;
    }

    /// The distance map over all open cells.
    pub(crate) fn distance_map(&mut self, board: &Board, rule: &Rule) -> Result<DistanceMap, Reason> {
        self.measure(|_, meter| DistanceMap::of(board, rule.strides(), meter))
    }

    /// Whether exactly one path obeys `rule`, with what settled that or the limit reached.
    pub(crate) fn has_one_path(&mut self, board: &Board, rule: &Rule) -> (bool, Reason) {
        let outcome = self.solve(board, rule);
        if outcome.verdict() != Verdict::Yes {
            return (false, outcome.reason);
        }
        let (mut found, query) =
            (Found::default(), Query { count_up_to: Some(2), ..Query::new(board, rule, Techniques::LIGHT) });
        if self.measure(|engines, meter| {
            meter.turn(SECOND_PATH_NODES, |meter| engines.run_search(query, &mut found, meter))
        }) == Ok(Some(()))
        {
            return (found.count == 1, Reason::Exhausted);
        }
        let counted = self.count(board, rule);
        (counted.count == Some(1u8.into()), counted.reason)
    }
}
