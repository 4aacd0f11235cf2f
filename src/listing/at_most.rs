//! A count that stops at a given number. Listing is the quicker way to a few of many paths, and counting
//! to all, so the two take growing turns.

use super::all::Listing;
use crate::budget::Stop;
use crate::model::{Board, Count, Reason, Rule};
use crate::solver::{Counting, Solver, unless_short_of_memory};

/// The first turn, for each open cell.
const FIRST_NODES: u64 = 64;
const GROWTH: u64 = 4;

impl Solver {
    /// As [`count`](Solver::count), but it stops at `most` paths, and then gives that as
    /// [`at_least`](Count::at_least) and no count. With 2, it tells whether a path is the only one.
    ///
    /// ```
    /// use exactpath::{Board, Cell, Rule, Solver};
    ///
    /// let board = Board::new(50, 50, Cell::new(0, 0), Cell::new(49, 49), |_| true)?;
    /// assert_eq!(Solver::default().count_at_most(&board, &Rule::default(), 2).at_least, Some(2));
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn count_at_most(&mut self, board: &Board, rule: &Rule, most: u64) -> Count {
        // It takes one path to tell a yes from a no.
        let (rule, most) = (&rule.clone().on(board), most.max(1));
        let counted = self.measure(|solver| {
            if solver.config().techniques().is_some() {
                return solver.count_paths(board, rule, Counting::UpTo(most));
            }
            let mut nodes = FIRST_NODES * (1 + board.open_count() as u64);
            loop {
                let counted =
                    solver.turn(nodes, |solver| solver.count_paths(board, rule, Counting::UpTo(most)));
                if let Some(counted) = unless_short_of_memory(counted, None)? {
                    return Ok(counted);
                } else if let Some(listed) =
                    solver.turn(nodes, |solver| solver.list_up_to(board, rule, most))?
                {
                    return Ok(Count::exact(
                        listed.into(),
                        if listed < most { Reason::Exhausted } else { Reason::Path },
                    ));
                }
                nodes = nodes.saturating_mul(GROWTH);
            }
        });
        counted.unwrap_or_else(Count::none).capped(most)
    }

    fn list_up_to(&mut self, board: &Board, rule: &Rule, most: u64) -> Result<u64, Stop> {
        let (mut listing, mut listed, mut goes_on) = (Listing::new(self, board, rule, None)?, 0, Ok(true));
        while listed < most && goes_on? {
            let mut found = Vec::new();
            goes_on = listing.refill(self, &mut found);
            listed += found.len() as u64;
        }
        Ok(listed)
    }
}
