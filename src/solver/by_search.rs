//! The longest path, all lengths and counts, from the search alone.

use num_bigint::BigUint;

use super::{Engines, Progress};
use crate::budget::{Meter, Stop};
use crate::engine::Techniques;
use crate::engine::search::{Found, Goal, Query};
use crate::model::{Board, Reason, Rule};

impl Engines {
    pub(super) fn longest_by_search(
        &mut self,
        board: &Board,
        rule: &Rule,
        techniques: Techniques,
        progress: &mut Progress,
        meter: &mut Meter,
    ) -> Result<Reason, Stop> {
        progress.show(meter);
        let query =
            Query { goal: Goal::AtLeast(progress.next_length()), ..Query::new(board, rule, techniques) };
        let mut found = Found::default();
        let result = if progress.is_closed() { Ok(()) } else { self.run_search(query, &mut found, meter) };
        progress.offer(found.path);
        if progress.is_closed() { Ok(Reason::Exhausted) } else { result.map(|()| Reason::Exhausted) }
    }

    pub(super) fn lengths_by_search(
        &mut self,
        board: &Board,
        rule: &Rule,
        techniques: Techniques,
        meter: &mut Meter,
    ) -> Result<(Vec<usize>, Reason), Stop> {
        let mut progress = Progress::new(board, rule);
        self.longest_by_search(board, rule, techniques, &mut progress, meter)?;
        Ok((
            progress.lengths(rule, |rule| self.search(Query::new(board, rule, techniques), meter))?,
            Reason::Exhausted,
        ))
    }

    pub(super) fn count_by_search(
        &mut self,
        board: &Board,
        rule: &Rule,
        techniques: Techniques,
        meter: &mut Meter,
    ) -> Result<(BigUint, Reason), Stop> {
        let mut found = Found::default();
        self.run_search(
            Query { count_up_to: Some(u64::MAX), ..Query::new(board, rule, techniques) },
            &mut found,
            meter,
        )?;
        Ok((found.count.into(), Reason::Exhausted))
    }
}
