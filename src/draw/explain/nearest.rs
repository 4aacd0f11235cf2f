//! The lengths that exist, on either side of one that does not.

use super::noun;
use crate::draw::figure::Figure;
use crate::format::Unit;
use crate::model::{Board, Ladder, Path, Rule, Verdict};
use crate::solver::Solver;

/// A path of the first of `lengths` that has one. The error is a length that a limit left open.
fn first_of(
    solver: &mut Solver,
    board: &Board,
    rule: &Rule,
    lengths: impl Iterator<Item = u64>,
) -> Result<Option<Path>, u64> {
    for length in lengths {
        let outcome = solver.solve(board, &rule.clone().with_length(Some(length)));
        match outcome.verdict() {
            Verdict::Yes => return Ok(outcome.path),
            Verdict::Unknown => return Err(length),
            Verdict::No => {}
        }
    }
    Ok(None)
}

/// Says nothing if the rule has no length. Its length must be one that parity and the pattern allow.
/// No path is longer than `bound`.
pub fn tell(solver: &mut Solver, figure: &mut Figure, board: &Board, rule: &Rule, unit: Unit, bound: usize) {
    let Some(length) = rule.length() else { return };
    let what = noun(rule);
    let Some(Ladder { step, .. }) = Ladder::of(board, rule) else { return };
    if solver.solve(board, &rule.clone().with_length(None)).verdict() == Verdict::No {
        return figure.say(format!("There is no {what} of any other length either."));
    }
    let shorter = first_of(
        solver,
        board,
        rule,
        (1..=length).rev().step_by(step).skip(1).filter(|&length| length <= bound as u64),
    );
    // At a free end, a longer path could be cut down to the length.
    let has_gaps = rule.is_loop() || board.has_fixed_ends() || rule.revisit_start() || rule.has_clues();
    let longer = first_of(
        solver,
        board,
        rule,
        (length..=if has_gaps { bound as u64 } else { 0 }).step_by(step).skip(1),
    );
    let has_own_ends = figure.board.ends() == board.ends();
    let is_blank = has_own_ends && figure.marks.is_empty();
    let phrase = |steps| unit.phrase(steps, rule.is_loop());
    for (side, nearest) in [("shorter", shorter), ("longer", longer)] {
        let sentence = match nearest {
            Ok(Some(path)) if figure.path.is_none() && is_blank => {
                format!(
                    "The nearest {side} length that exists is {}, as drawn.",
                    phrase(figure.path.insert(path).len() as u64)
                )
            }
            Ok(Some(path)) => {
                format!("The nearest {side} length that exists is {}.", phrase(path.len() as u64))
            }
            Ok(None) => format!("No {side} {what} exists."),
            Err(open) => format!("A limit left it open whether length {} exists.", phrase(open)),
        };
        figure.say(sentence);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Cell, Limits};

    #[test]
    fn many_easy_questions_together_reach_the_limits_of_one_case() {
        let board = Board::new(9, 9, Cell::new(0, 0), Cell::new(8, 8), |cell| cell.col != 4 || cell.row == 0);
        let (board, rule) = (board.unwrap(), Rule::exact(30));
        let (time, nodes) = (Some(Duration::from_millis(50)), Some(100_000));
        for limits in [Limits { time, ..Limits::default() }, Limits { nodes, ..Limits::default() }] {
            let mut solver = Solver::new(Default::default(), limits);
            let is_stopped = |solver: &mut Solver| solver.solve(&board, &rule).verdict() == Verdict::Unknown;
            assert!(solver.as_one_case(|solver| (0..1_000_000).any(|_| is_stopped(solver))));
            assert_eq!(solver.limits(), limits);
        }
    }
}
