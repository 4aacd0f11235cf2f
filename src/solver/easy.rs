//! What stands in front of the scheduler: the root stage and a brief search, for boards of up to 64
//! cells. A case that they settle is *easy*, and takes about as long as a look-up in the cache.

use super::misfit::misfit;
use super::{Solver, exit};
use crate::budget::Stop;
use crate::engine::quick::{self, Settled};
use crate::engine::search::{Found, Query};
use crate::engine::{Technique, Techniques};
use crate::model::{Board, Features, Outcome, Reason, Rule, Verdict};

/// About what the scheduler costs to set up, in nodes.
const BRIEF_NODES: u64 = 100;
/// On a board this small, a brief search with the barest techniques nearly always does.
const TINY_CELLS: usize = 40;

impl Solver {
    /// The outcome of an easy case.
    #[inline]
    pub(crate) fn solve_if_easy(&mut self, board: &Board, rule: &Rule) -> Option<Outcome> {
        self.solve_at_root(board, rule)
            .or_else(|| Some(exit::outcome(board, rule, self.solve_briefly(board, rule)?)))
    }

    /// The verdict of an easy case. No path leaves, so one found at the root is never spelled out.
    #[inline(always)]
    pub(crate) fn verdict_if_easy(&mut self, board: &Board, rule: &Rule) -> Option<Verdict> {
        match self.settle_at_root(board, rule) {
            Some(settled) => Some(settled.verdict()),
            None => self.solve_briefly(board, rule).map(|outcome| outcome.verdict()),
        }
    }

    #[inline(always)]
    pub(super) fn solve_at_root(&mut self, board: &Board, rule: &Rule) -> Option<Outcome> {
        let settled = self.settle_at_root(board, rule)?;
        let mut outcome = settled.outcome();
        if outcome.reason == Reason::Relaxation && !quick::has_walk(board, rule.strides()) {
            outcome.reason = Reason::Reach;
        }
        self.stats.reset_to_root(settled.nodes(), Technique::behind(outcome.reason));
        Some(exit::outcome(board, rule, outcome))
    }

    /// The root stage and `search_at_once`, for a part of the case being measured.
    pub(super) fn settle_part_at_once(
        &mut self,
        board: &Board,
        rule: &Rule,
    ) -> Result<Option<Outcome>, Stop> {
        match self.settle_at_root(board, rule) {
            Some(settled) => self.meter.spend(settled.nodes() as usize).map(|()| Some(settled.outcome())),
            None => self.search_at_once(board, rule),
        }
    }

    /// Most cases end here, in less time than starting the meter would take.
    #[inline(always)]
    fn settle_at_root(&mut self, board: &Board, rule: &Rule) -> Option<Settled> {
        let settled = match rule.length() {
            _ if self.techniques().is_some() || board.cells() > 64 => None,
            _ if !Features::of(board, rule).are_within(Features::PATTERN) => None,
            Some(length) if rule.is_unit() => quick::settle_length(board, length),
            None if misfit(board, rule).is_none() => self.walker.settle(board, rule.strides()),
            _ => None,
        }?;
        self.meter.limits.nodes.is_none_or(|limit| settled.nodes() <= limit).then_some(settled)
    }

    #[inline(never)]
    fn solve_briefly(&mut self, board: &Board, rule: &Rule) -> Option<Outcome> {
        self.measure(|solver| solver.search_briefly(board, rule)).ok().flatten()
    }

    /// The brief search, or the whole of a named one. That is not scheduled, as it would add to the times
    /// that a study reports for small boards.
    #[inline]
    pub(super) fn search_at_once(&mut self, board: &Board, rule: &Rule) -> Result<Option<Outcome>, Stop> {
        let briefly = self.search_briefly(board, rule)?;
        let Some(techniques) = self.techniques().filter(|_| briefly.is_none() && rule.is_plain_on(board))
        else {
            return Ok(briefly);
        };
        let outcome =
            self.search(Query::new(board, rule, techniques), u64::MAX)?.ok_or(Stop::Nodes)?.outcome();
        let root_cut = self.stats.cuts().next().filter(|_| self.meter.activity.nodes == 1);
        Ok(Some(root_cut.map_or(outcome, |(technique, _)| Outcome::without_path(technique.into()))))
    }

    /// `None` if the case is not easy.
    #[inline]
    fn search_briefly(&mut self, board: &Board, rule: &Rule) -> Result<Option<Outcome>, Stop> {
        if let Some(reason) = misfit(board, rule) {
            return Ok(Some(Outcome::without_path(reason)));
        }
        if board.cells() > 64
            || self.techniques().is_some()
            || !Features::of(board, rule).are_within(Features::PATTERN.and(Features::REVISIT))
        {
            return Ok(None);
        }
        let mut search = |board: &Board, rule: &Rule, techniques| {
            let query =
                Query { memo_entries: 2 * BRIEF_NODES as usize, ..Query::new(board, rule, techniques) };
            self.search(query, BRIEF_NODES)
        };
        if board.cells() <= TINY_CELLS
            && rule.is_unit()
            && let Some(found) = search(board, rule, Techniques::BARE)?
        {
            return Ok(Some(found.outcome()));
        }
        if rule.is_unit() || rule.revisit_start() {
            let found = search(board, rule, Techniques::LIGHT)?;
            if found.is_some() || rule.revisit_start() {
                return Ok(found.map(Found::outcome));
            }
        }
        // A wrong early step from one end is seldom repeated from the other. And under strides 1,2
        // the long last move hems a path in most, so it is better made first.
        Ok(search(&board.reversed(), &rule.reversed(), Techniques::LIGHT)?
            .map(|found| found.outcome().reversed()))
    }

    /// One search. `None` if it needs more than `nodes` nodes.
    #[inline]
    fn search(&mut self, query: Query, nodes: u64) -> Result<Option<Found>, Stop> {
        let (Solver { meter, searcher, stats, .. }, mut found) = (self, Found::default());
        Ok(meter.turn(nodes, |meter| searcher.run(query, &mut found, meter, stats))?.map(|()| found))
    }
}
