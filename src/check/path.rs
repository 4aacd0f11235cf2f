//! Checks a path against the rules, one step at a time.

use crate::model::{Board, Cell, Clues, Extent, Path, Rule, RuleParts, Side};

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
    /// This step crosses a fence.
    #[error("step {0} crosses the fence at {1}")]
    CrossesFence(usize, Side),
    /// This step crosses a one-way side against its direction.
    #[error("step {0} goes against the one-way side at {1}")]
    GoesWrongWay(usize, Side),
    /// The path leaves out this `via` cell.
    #[error("the path leaves out the waypoint at {0}")]
    MissesVia(Cell),
    /// The path meets this `via` cell before one that is listed earlier.
    #[error("the path meets the waypoint at {0} out of order")]
    ViaOutOfOrder(Cell),
    /// After this many steps the path must be on this cell, and is not.
    #[error("after {0} steps the path is not on {1}")]
    MissesStep(u64, Cell),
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
    let RuleParts { strides, extent, revisit_start, is_loop, clues } = rule.parts();
    let first = path.first_cell(board);
    if path.start().is_none() && !board.is_open(first) {
        return Err(Violation::NamesNoStart);
    }
    let is_allowed =
        || board.is_open(first) && (is_loop || board.fixed_start().is_none_or(|start| start == first));
    if path.start().is_some() && !is_allowed() {
        return Err(Violation::WrongStart(first));
    }
    // A free target is off the board, so no step reaches it.
    let (mut here, target) = (first, if is_loop { first } else { board.target() });
    let (free, rows, cols) = (&mut board.words().to_vec()[..], board.rows(), board.cols());
    let mut take = |cell: Cell| {
        let index = cell.row * cols + cell.col;
        let (word, bit) = (&mut free[index / 64], 1 << (index % 64));
        let was_free = *word & bit != 0;
        *word &= !bit;
        was_free
    };
    if !revisit_start && !is_loop {
        take(here);
    }
    let (has_pattern, mut phase, mut left_in_move, mut heading) = (strides != [1], 0, 0, None);
    for (step, direction) in (1..).zip(path.steps()) {
        if here == target && !(is_loop && step == 1) {
            let again = Violation::ReusesCell(step - 1, here);
            return Err(if is_loop { again } else { Violation::PassesTarget(step) });
        }
        if has_pattern {
            if left_in_move == 0 {
                (left_in_move, heading) = (strides[phase], Some(direction));
                phase = if phase + 1 == strides.len() { 0 } else { phase + 1 };
            } else if heading != Some(direction) {
                return Err(Violation::TurnsMidStride(step));
            }
            left_in_move -= 1;
        }
        here = direction.from(here);
        if here.row >= rows || here.col >= cols {
            return Err(Violation::LeavesBoard(step));
        }
        if !take(here) {
            let violation = if board.is_open(here) { Violation::ReusesCell } else { Violation::EntersWall };
            return Err(violation(step, here));
        }
    }
    if is_loop {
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
    if rule.has_clues() {
        check_clues(clues, &path.cells(first).collect::<Vec<_>>())?;
    }
    match extent {
        Extent::AllCells => {
            take(first);
            let mut cells = (0..board.cells() as u32).map(|index| board.cell_at(index));
            cells.find(|&cell| take(cell)).map_or(Ok(()), |cell| Err(Violation::MissesCell(cell)))
        }
        Extent::Exactly(length) if length != path.len() as u64 => {
            Err(Violation::WrongLength(path.len(), length))
        }
        Extent::Exactly(_) | Extent::Any => Ok(()),
    }
}

/// `cells` are those of a path, from its first. The lists of sides are sorted.
#[cold]
fn check_clues(clues: &Clues, cells: &[Cell]) -> Result<(), Violation> {
    let Clues { fences, one_way, via, in_order, at } = clues;
    for (step, pair) in (1..).zip(cells.windows(2)) {
        let [onward, back] = [Side::between(pair[0], pair[1]), Side::between(pair[1], pair[0])];
        if let Some(fence) = onward.into_iter().chain(back).find(|side| fences.binary_search(side).is_ok()) {
            return Err(Violation::CrossesFence(step, fence));
        }
        if let Some(side) = back.filter(|side| one_way.binary_search(side).is_ok()) {
            return Err(Violation::GoesWrongWay(step, side));
        }
    }
    let mut sorted = if via.is_empty() { Vec::new() } else { cells.to_vec() };
    sorted.sort_unstable();
    let mut ahead = cells.iter();
    for cell in via {
        if sorted.binary_search(cell).is_err() {
            return Err(Violation::MissesVia(*cell));
        } else if *in_order && !ahead.any(|met| met == cell) {
            return Err(Violation::ViaOutOfOrder(*cell));
        }
    }
    let is_on = |step: u64, cell| usize::try_from(step).is_ok_and(|step| cells.get(step) == Some(cell));
    at.iter()
        .find(|(step, cell)| !is_on(*step, cell))
        .map_or(Ok(()), |&(step, cell)| Err(Violation::MissesStep(step, cell)))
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
        fn the_paths_of_the_reference_pass_and_survive_being_written((board, rule) in prop_oneof![testing::free_case(12), testing::clue_case(12)]) {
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
    fn each_broken_clue_is_named() {
        let (board, at): (Board, _) = ("S.. ..D".parse().unwrap(), Cell::new);
        let side = |row, col, way| Side::new(at(row, col), way);
        let (none, [_, _, left, right]) = (Clues::default, crate::model::Direction::ALL);
        let table = [
            (
                Clues { fences: vec![side(0, 2, left)], ..none() },
                Err(Violation::CrossesFence(2, side(0, 1, right))),
            ),
            (Clues { one_way: vec![side(0, 1, right)], ..none() }, Ok(())),
            (
                Clues { one_way: vec![side(0, 2, left)], ..none() },
                Err(Violation::GoesWrongWay(2, side(0, 2, left))),
            ),
            (Clues { via: vec![at(1, 2), at(0, 0)], ..none() }, Ok(())),
            (Clues { via: vec![at(1, 0)], ..none() }, Err(Violation::MissesVia(at(1, 0)))),
            (
                Clues { via: vec![at(0, 2), at(0, 1)], in_order: true, ..none() },
                Err(Violation::ViaOutOfOrder(at(0, 1))),
            ),
            (Clues { at: vec![(0, at(0, 0)), (3, at(1, 2))], ..none() }, Ok(())),
            (Clues { at: vec![(5, at(1, 2))], ..none() }, Err(Violation::MissesStep(5, at(1, 2)))),
        ];
        for (clues, expected) in table {
            let rule = Rule::default().with_clues(clues).unwrap();
            assert_eq!(check_path(&board, &rule, &"RRD".parse().unwrap()), expected, "{rule:?}");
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
