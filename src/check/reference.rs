//! The reference search: every path, by the rules as written, with no pruning. The property tests
//! hold each engine equal to it, so it must stay too plain to be wrong.

use std::collections::BTreeMap;

use crate::model::{Board, Cell, Clues, Direction, Path, Rule, RuleParts};

/// The number of paths of each feasible length. The rule's own length is ignored.
pub fn paths_by_length(board: &Board, rule: &Rule) -> BTreeMap<usize, u64> {
    let mut counts = BTreeMap::new();
    each_path(board, rule, &mut |cells| *counts.entry(cells.len() - 1).or_default() += 1);
    counts
}

/// Every path that obeys the rule, with its length. A loop with no start begins at its first cell
/// in reading order, and any loop sets off toward the earlier of its two neighbors.
pub fn all_paths(board: &Board, rule: &Rule) -> Vec<Path> {
    let mut paths = Vec::new();
    each_path(board, rule, &mut |cells| {
        let has_length = rule.length().is_none_or(|length| length == cells.len() as u64 - 1);
        if has_length && (!rule.uses_all_cells() || open_cells(board).all(|cell| cells.contains(&cell))) {
            let way = |pair: &[Cell]| Direction::ALL.into_iter().find(|way| way.from(pair[0]) == pair[1]);
            let path: Path = cells.windows(2).filter_map(way).collect();
            paths.push(path.with_start(Some(cells[0]).filter(|_| board.fixed_start().is_none())));
        }
    });
    paths
}

fn open_cells(board: &Board) -> impl Iterator<Item = Cell> {
    (0..board.cells() as u32).map(|index| board.cell_at(index)).filter(|&cell| board.is_open(cell))
}

fn each_path(board: &Board, rule: &Rule, found: &mut dyn FnMut(&[Cell])) {
    let RuleParts { strides: _, extent: _, revisit_start: _, is_loop: _, clues } = rule.parts();
    for start in open_cells(board).filter(|&cell| board.fixed_start().is_none_or(|start| start == cell)) {
        walk(board, rule, 0, &mut vec![start], &mut |cells| {
            if obeys(clues, cells) {
                found(cells)
            }
        });
    }
}

fn obeys(Clues { fences, one_way, via, in_order, at }: &Clues, cells: &[Cell]) -> bool {
    let takes = |from, to| cells.windows(2).any(|pair| pair == [from, to]);
    let mut ahead = cells.iter();
    fences.iter().chain(one_way).all(|side| !takes(side.beyond(), side.cell()))
        && fences.iter().all(|side| !takes(side.cell(), side.beyond()))
        && via.iter().all(|cell| if *in_order { ahead.any(|met| met == cell) } else { cells.contains(cell) })
        && at.iter().all(|(step, cell)| cells.get(*step as usize) == Some(cell))
}

fn walk(board: &Board, rule: &Rule, moves: usize, cells: &mut Vec<Cell>, found: &mut dyn FnMut(&[Cell])) {
    let (strides, first, last) = (rule.strides(), cells[0], cells[cells.len() - 1]);
    let target = board.fixed_target().filter(|_| !rule.is_loop());
    if rule.is_loop() && moves > 0 && last == first {
        let order = |cell: &Cell| (cell.row, cell.col);
        let begins_first =
            board.fixed_start().is_some() || cells.iter().all(|cell| order(cell) >= order(&first));
        if begins_first && order(&cells[1]) < order(&cells[moves - 1]) {
            found(cells);
        }
        return;
    }
    let may_end = !rule.is_loop() && last != first && target.is_none_or(|target| target == last);
    if may_end && moves.is_multiple_of(strides.len()) {
        found(cells);
    }
    for direction in Direction::ALL {
        let (before, mut here) = (cells.len(), last);
        let legal = (0..strides[moves % strides.len()]).all(|_| {
            let leaves_target = Some(here) == target;
            here = direction.from(here);
            let used = cells[usize::from(rule.revisit_start() || rule.is_loop())..].contains(&here);
            cells.push(here);
            !leaves_target && board.is_open(here) && !used
        });
        if legal {
            walk(board, rule, moves + 1, cells, found);
        }
        cells.truncate(before);
    }
}
