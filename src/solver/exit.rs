//! The one door by which paths leave the solver, and where each is checked.

use crate::check::check_path;
use crate::model::{Board, Outcome, Path, Rule};

/// # Panics
///
/// If the path breaks the rule: a crash is better than a wrong answer.
pub fn path(board: &Board, rule: &Rule, path: Path) -> Path {
    if let Err(violation) = check_path(board, rule, &path) {
        panic!("an engine built a bad path: {violation}");
    }
    path
}

#[inline]
pub fn outcome(board: &Board, rule: &Rule, outcome: Outcome) -> Outcome {
    Outcome { path: outcome.path.map(|found| path(board, rule, found)), ..outcome }
}
