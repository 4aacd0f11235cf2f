//! Checks a path against the rules, one step at a time.

use crate::model::{Board, Cell, Path, Rule};

/// The first way in which a path breaks its rule. Steps count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// This step leaves the board.
    #[error("step {0} leaves the board")]
    LeavesBoard(usize),
    /// This step enters a wall.
    #[error("step {0} enters the wall at {1}")]
    EntersWall(usize, Cell),
    /// This step enters a cell that is used.
    #[error("step {0} uses {1} again")]
    ReusesCell(usize, Cell),
    /// This step turns in the middle of a stride.
    #[error("step {0} turns in the middle of a stride")]
    TurnsMidStride(usize),
    /// This step goes on from the target.
    #[error("step {0} goes on from the target")]
    PassesTarget(usize),
    /// The path ends here, and not on the target.
    #[error("the path ends at {0}, not on the target")]
    MissesTarget(Cell),
    /// The path ends in the middle of the pattern.
    #[error("the path ends before the stride pattern is complete")]
    PatternIncomplete,
    /// The path has the first length, and the rule asks for the second.
    #[error("the path has length {0}, not {1}")]
    WrongLength(usize, u64),
}

/// Checks that `path` leads from the start of `board` to its target and obeys `rule`.
///
/// ```
/// use exactpath::{Rule, Violation, check_path};
///
/// let board = "S.X X.D".parse()?;
/// assert_eq!(check_path(&board, &Rule::exact(3), &"RDR".parse()?), Ok(()));
/// assert_eq!(check_path(&board, &Rule::exact(3), &"URR".parse()?), Err(Violation::LeavesBoard(1)));
/// # Ok::<(), exactpath::Error>(())
/// ```
pub fn check_path(board: &Board, rule: &Rule, path: &Path) -> Result<(), Violation> {
    let (mut here, target) = (board.start(), board.target());
    let mut free = board.words().to_vec();
    let mut take = |cell: Cell| {
        let index = cell.row * board.cols() + cell.col;
        let (word, bit) = (&mut free[index / 64], 1 << (index % 64));
        let was_free = *word & bit != 0;
        *word &= !bit;
        was_free
    };
    if !rule.revisit_start() {
        take(here);
    }
    let strides = rule.strides();
    let (mut phase, mut left_in_move, mut heading) = (0, 0, None);
    for (step, direction) in (1..).zip(path.steps()) {
        if here == target {
            return Err(Violation::PassesTarget(step));
        }
        if left_in_move == 0 {
            (left_in_move, heading) = (strides[phase], Some(direction));
            phase = if phase + 1 == strides.len() { 0 } else { phase + 1 };
        } else if heading != Some(direction) {
            return Err(Violation::TurnsMidStride(step));
        }
        left_in_move -= 1;
        here = direction.from(here);
        if here.row >= board.rows() || here.col >= board.cols() {
            return Err(Violation::LeavesBoard(step));
        }
        if !take(here) {
            let violation = if board.is_open(here) { Violation::ReusesCell } else { Violation::EntersWall };
            return Err(violation(step, here));
        }
    }
    if here != target {
        return Err(Violation::MissesTarget(here));
    }
    if left_in_move > 0 || phase != 0 {
        return Err(Violation::PatternIncomplete);
    }
    match rule.length() {
        Some(length) if length != path.len() as u64 => Err(Violation::WrongLength(path.len(), length)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_violation_is_named() {
        let board: Board = "S..D .X.. ....".parse().unwrap();
        let one_two = Rule::pattern(&[1, 2]).unwrap();
        let any = Rule::default();
        let table = [
            (&one_two, "RRR", Ok(())),
            (&any, "L", Err(Violation::LeavesBoard(1))),
            (&any, "DDD", Err(Violation::LeavesBoard(3))),
            (&any, "RD", Err(Violation::EntersWall(2, Cell::new(1, 1)))),
            (&any, "DURRR", Err(Violation::ReusesCell(2, Cell::new(0, 0)))),
            (&any.clone().with_revisit_start(true), "DURRR", Ok(())),
            (&any.clone().with_revisit_start(true), "DURL", Err(Violation::ReusesCell(4, Cell::new(0, 0)))),
            (&one_two, "RRD", Err(Violation::TurnsMidStride(3))),
            (&any, "RRRD", Err(Violation::PassesTarget(4))),
            (&any, "RR", Err(Violation::MissesTarget(Cell::new(0, 2)))),
            (&Rule::pattern(&[1, 1]).unwrap(), "RRR", Err(Violation::PatternIncomplete)),
            (&Rule::pattern(&[4]).unwrap(), "RRR", Err(Violation::PatternIncomplete)),
            (&Rule::exact(5), "RRR", Err(Violation::WrongLength(3, 5))),
        ];
        for (rule, path, expected) in table {
            assert_eq!(check_path(&board, rule, &path.parse().unwrap()), expected, "{path}");
        }
    }
}
