//! What the command-line tools ask of a solver beyond its public methods.

use std::sync::Arc;

use super::Solver;
use super::small::LIGHT;
use crate::engine::search::{Found, Query};
use crate::grid::distance::DistanceMap;
use crate::model::{Board, Config, Reason, Rule, Verdict, Watch};

/// Nodes of search for a second path, before all paths are counted.
const SECOND_PATH_NODES: u64 = 20_000;

impl Solver {
    pub(crate) fn set_config(&mut self, config: Config) {
        self.config = config;
    }

    /// Lets another thread look at this solver, and stop it.
    pub(crate) fn watch(&self) -> Arc<Watch> {
        self.meter.watch.clone()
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
            (Found::default(), Query { count_up_to: Some(2), ..Query::new(board, rule, LIGHT) });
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
