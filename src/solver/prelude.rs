//! The linear passes before any engine's turn: a shortest path, the reduction and the bounds.

use crate::budget::{Meter, Stop};
use crate::engine::construct::grow;
use crate::engine::{Goal, Standing};
use crate::grid::chain::Chain;
use crate::grid::field::Field;
use crate::grid::reduction::Reduction;
use crate::grid::{CellSet, Growable, Shape};
use crate::model::{Board, Problem, Reason};

/// Settles what these passes can, and gives the reduction if the engines will need one.
pub fn reduce(
    problem: &Problem,
    standing: &mut Standing,
    meter: &mut Meter,
) -> Result<Option<Reduction>, Stop> {
    let (goal, board, clues) = (standing.goal, &problem.board, problem.rule.clues());
    if !board.has_fixed_ends() {
        return Ok(None);
    }
    match goal.length() {
        Some(length) if length % 2 != standing.ladder.least % 2 => standing.exhaust(Reason::Parity),
        Some(length) if length > problem.free_cells() => standing.exhaust(Reason::Cells),
        _ => {}
    }
    // Every bound here is one of single steps. It holds under a pattern too, but only tells of lengths.
    if standing.is_settled() || !problem.is_unit() && goal.length().is_none() && goal != Goal::Longest {
        return Ok(None);
    }

    meter.activity.engine = "reduction";
    let field = Field::of(board, &clues.fences, meter)?.with_clues(clues, meter)?;
    let Some(shortest) = field.shortest(meter)? else {
        standing.cap(0, Reason::Reach);
        return Ok(None);
    };
    if goal.length().is_some_and(|length| length + 1 < shortest.len()) {
        standing.exhaust(Reason::Distance);
    } else if problem.features().take_any_route() {
        standing.offer(field.path(&shortest), Reason::Construction);
        // With this much room to spare, growing it is nearly sure to work.
        let is_roomy = |length: usize| 8 * length.saturating_sub(shortest.len()) < board.open_count();
        if matches!(goal, Goal::Exactly(length) if board.cells() > 64 && is_roomy(length))
            && !standing.is_settled()
        {
            grow(&field, shortest.clone(), standing, meter)?;
        }
    }
    if standing.is_settled() {
        return Ok(None);
    }

    let chain = Chain::new(field, shortest, goal.length(), meter)?;
    if chain.field.lacks_required() {
        standing.exhaust(Reason::Clues);
        return Ok(None);
    }
    if goal.length().is_some_and(|length| length > chain.color_bound()) {
        let reason = if goal.length() > Some(color_bound(board)) {
            Reason::Color
        } else if chain.is_whole {
            Reason::Blocks
        } else {
            // The matching bound is never above the color count of the same cells.
            Reason::Matching
        };
        standing.exhaust(reason);
        return Ok(None);
    }
    standing.cap(chain.color_bound(), Reason::Matching);
    let reduction = Reduction::new(chain, meter)?;
    standing.cap(reduction.bound.longest(), Reason::Matching);
    Ok(Some(reduction))
}

/// The color count over all open cells.
fn color_bound(board: &Board) -> usize {
    let mut free = Growable::from_words(board.words());
    free.remove(board.start_index());
    Shape::of(board).longest_alternation(board.start_index(), &free)
}
