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
    /// The board's start is free, and the path does not say where it begins.
    #[error("the start is free, so the path must name its first cell, as in 0,2:DLL")]
    NamesNoStart,
    /// The path begins here, where none may.
    #[error("a path cannot begin at {0}")]
    WrongStart(Cell),
    /// The path has no step, or is no loop and ends where it began.
    #[error("the path ends on its first cell")]
    EndsOnStart,
    /// The loop ends here, and not on its first cell.
    #[error("the loop ends at {0}, not on its first cell")]
    LoopOpen(Cell),
    /// The loop only goes out and back.
    #[error("a loop has at least 4 cells")]
    LoopTooShort,
    /// The loop does not pass through the board's start, which is here.
    #[error("the loop does not pass through the start at {0}")]
    MissesStart(Cell),
    /// The path must use every open cell, and this is the first that it leaves out.
    #[error("the path leaves out {0}")]
    MissesCell(Cell),
}

/// Checks that `path` leads from the start of `board` to its target and obeys `rule`. A loop may be
/// written from any of its cells.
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
    let first = path.first_cell(board);
    if path.start().is_none() && !board.is_open(first) {
        return Err(Violation::NamesNoStart);
    }
    let is_allowed =
        || board.is_open(first) && (rule.is_loop() || board.fixed_start().is_none_or(|start| start == first));
    if path.start().is_some() && !is_allowed() {
        return Err(Violation::WrongStart(first));
    }
    // A free target is off the board, so no step reaches it.
    let (mut here, target) = (first, if rule.is_loop() { first } else { board.target() });
    let mut free = board.words().to_vec();
    let mut take = |cell: Cell| {
        let index = cell.row * board.cols() + cell.col;
        let (word, bit) = (&mut free[index / 64], 1 << (index % 64));
        let was_free = *word & bit != 0;
        *word &= !bit;
        was_free
    };
    if !rule.revisit_start() && !rule.is_loop() {
        take(here);
    }
    let strides = rule.strides();
    let (mut phase, mut left_in_move, mut heading) = (0, 0, None);
    for (step, direction) in (1..).zip(path.steps()) {
        if here == target && !(rule.is_loop() && step == 1) {
            let again = Violation::ReusesCell(step - 1, here);
            return Err(if rule.is_loop() { again } else { Violation::PassesTarget(step) });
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
    if rule.is_loop() {
        if here != first {
            return Err(Violation::LoopOpen(here));
        }
        if path.len() < 4 {
            return Err(Violation::LoopTooShort);
        }
        if let Some(start) = board.fixed_start().filter(|&start| take(start)) {
            return Err(Violation::MissesStart(start));
        }
    } else if here != target && board.is_open(target) {
        return Err(Violation::MissesTarget(here));
    } else if here == first {
        return Err(Violation::EndsOnStart);
    }
    if left_in_move > 0 || phase != 0 {
        return Err(Violation::PatternIncomplete);
    }
    if rule.needs_board() {
        take(first);
        let mut cells = (0..board.cells() as u32).map(|index| board.cell_at(index));
        return cells.find(|&cell| take(cell)).map_or(Ok(()), |cell| Err(Violation::MissesCell(cell)));
    }
    match rule.length() {
        Some(length) if length != path.len() as u64 => Err(Violation::WrongLength(path.len(), length)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::check::reference::all_paths;
    use crate::testing;

    proptest! {
        #![proptest_config(testing::seeded(200))]

        #[test]
        fn the_paths_of_the_reference_pass_and_survive_being_written((board, rule) in testing::free_case(12)) {
            prop_assert_eq!(&board.to_string().parse::<Board>().unwrap(), &board);
            prop_assert_eq!(&serde_json::from_value::<Rule>(serde_json::json!(rule)).unwrap(), &rule);
            for path in all_paths(&board, &rule) {
                prop_assert_eq!(check_path(&board, &rule, &path.to_string().parse().unwrap()), Ok(()));
            }
        }
    }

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

    #[test]
    fn free_ends_loops_and_all_cells_are_checked() {
        let (any, looping, at) = (Rule::default(), Rule::looping(), Cell::new);
        let revisit = any.clone().with_revisit_start(true);
        let table = [
            ("..X ..D start=any", &any, "0,0:DRR", Ok(())),
            ("..X ..D start=any", &any, "DRR", Err(Violation::NamesNoStart)),
            ("..X ..D start=any", &any, "0,2:D", Err(Violation::WrongStart(at(0, 2)))),
            ("..X ..D start=any", &any, "70000,2:D", Err(Violation::WrongStart(at(65535, 2)))),
            ("..X ..D start=any", &any, "1,2:", Err(Violation::EndsOnStart)),
            ("..X ..D start=any", &revisit, "1,2:LR", Err(Violation::PassesTarget(1))),
            ("S.. ..D", &any, "0,0:RRD", Ok(())),
            ("S.. ..D", &any, "0,1:RD", Err(Violation::WrongStart(at(0, 1)))),
            ("S.. ... target=any", &any, "R", Ok(())),
            ("S.. ... target=any", &any, "", Err(Violation::EndsOnStart)),
            ("S.. ... target=any", &revisit, "RL", Err(Violation::EndsOnStart)),
            (".S. target=any", &revisit.clone().with_all_cells(), "LRR", Ok(())),
            ("S.. ..D", &any.clone().with_all_cells(), "DRURD", Ok(())),
            ("S.. ..D", &revisit.clone().with_all_cells(), "DURRD", Err(Violation::MissesCell(at(1, 1)))),
            ("SD. ...", &looping.clone().with_length(Some(4)), "RDLU", Ok(())),
            ("SD. ...", &looping, "1,1:ULDR", Ok(())),
            ("SD. ...", &looping, "0,1:RDLU", Err(Violation::MissesStart(at(0, 0)))),
            ("SD. ...", &looping, "RL", Err(Violation::LoopTooShort)),
            ("SD. ...", &looping, "RDL", Err(Violation::LoopOpen(at(1, 0)))),
            (".SD ...", &looping, "RDLULD", Err(Violation::ReusesCell(4, at(0, 1)))),
        ];
        for (board, rule, path, expected) in table {
            let board: Board = board.parse().unwrap();
            assert_eq!(check_path(&board, rule, &path.parse().unwrap()), expected, "{board:?} {path}");
        }
    }
}
