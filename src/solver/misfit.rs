//! What rules a case out whatever its walls, at no cost that grows with the board.

use crate::model::{Board, Cell, Clues, Reason, Rule};

/// Why `rule` cannot be met on a board of this size, with these ends.
#[inline(always)]
pub fn misfit(board: &Board, rule: &Rule) -> Option<Reason> {
    if rule.length().is_some_and(|length| length > board.cells() as u64) {
        return Some(Reason::Cells);
    }
    // A path makes every move of the pattern, and ends as the pattern does.
    let fits = || {
        rule.strides().iter().all(|&stride| (stride as usize) < board.rows().max(board.cols()))
            && rule.length().is_none_or(|length| length % rule.period() == 0)
    };
    if !rule.is_unit() && !fits() {
        return Some(Reason::Pattern);
    }
    (rule.has_clues() && clues_clash(board, board.ends(), rule)).then_some(Reason::Clues)
}

/// Whether the clues contradict each other, the walls, the length or these ends.
#[cold]
pub fn clues_clash(board: &Board, [start, target]: [Option<Cell>; 2], rule: &Rule) -> bool {
    let Clues { fences: _, one_way: _, via, in_order, at } = rule.clues();
    let last = rule.length().unwrap_or(board.open_count() as u64);
    if rule.clues().cells().any(|cell| !board.is_open(cell)) || at.iter().any(|&(step, _)| step > last) {
        return true;
    }
    // Each step changes the row or the column by one.
    let known =
        start.map(|cell| (0, cell)).into_iter().chain(at.iter().copied()).chain(rule.length().zip(target));
    let is_too_far = |((step, from), (later, to)): ((u64, Cell), (u64, Cell))| {
        let apart = from.distance(to) as u64;
        apart > later - step || (later - step - apart) % 2 == 1
    };
    // No cell but a start that may be revisited is met twice.
    let repeats = |cells: &mut dyn Iterator<Item = Cell>| {
        let mut cells: Vec<Cell> = start.into_iter().chain(cells).chain(target).collect();
        cells.dedup();
        cells.sort_unstable();
        cells.windows(2).filter(|pair| pair[0] == pair[1]).count() > usize::from(rule.revisit_start())
    };
    !at.is_empty()
        && (known.clone().zip(known.skip(1)).any(is_too_far)
            || repeats(&mut at.iter().map(|&(_, cell)| cell)))
        || *in_order && repeats(&mut via.iter().copied())
        || !rule.revisit_start() && at.windows(2).any(|pair| pair[0].1 == pair[1].1)
}
