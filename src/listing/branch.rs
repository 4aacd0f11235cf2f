//! Some of a case's paths, and what the search and the portfolio can say of them.

use num_bigint::BigUint;

use crate::budget::Stop;
use crate::engine::search::{Found, Query, Sought};
use crate::engine::{Goal, Technique, Techniques};
use crate::grid::{Bits, Shape};
use crate::model::{Path, Reason};
use crate::solver::{Part, Solver};

pub enum Branch {
    One(Path),
    Many(Part),
}

impl Solver {
    /// Searches for about `nodes` nodes, and adds the problem's own paths to `found` in the order of
    /// their moves: up, down, left, right. True if those are all.
    ///
    /// It does not try a board too large for a few words, where each node takes as long as building a path.
    pub(super) fn list_briefly(
        &mut self,
        part: &Part,
        nodes: u64,
        found: &mut Vec<Path>,
    ) -> Result<bool, Stop> {
        let (problem, Solver { meter, searcher, stats, .. }) = (&part.problem, self);
        if !Shape::<Bits<4>>::fits(&problem.board) {
            return Ok(false);
        }
        let sought = problem.length().map_or(Sought::Any, Sought::Exactly);
        let techniques = Techniques::LIGHT.without(Technique::Order);
        let query = Query {
            count_up_to: Some(u64::MAX),
            memo_entries: nodes as usize,
            ..Query::of(problem, sought, techniques)
        };
        let mut listed = Found { listed: Some(std::mem::take(found)), ..Found::default() };
        let ended = meter.turn(nodes, |meter| searcher.run(query, &mut listed, meter, stats));
        *found = listed.listed.unwrap_or_default();
        Ok(ended?.is_some())
    }

    /// The number of a part's paths, and what counted them.
    pub(super) fn count_part(&mut self, part: &Part) -> Result<(BigUint, Reason), Stop> {
        let standing = self.settle(part, Goal::Count(part.problem.length()))?;
        let reason = standing.reason().unwrap_or(Reason::Exhausted);
        Ok((standing.count, reason))
    }
}
