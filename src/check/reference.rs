//! The reference search: every path, by the rules as written, with no pruning. The property tests
//! hold each engine equal to it, so it must stay too plain to be wrong.

use std::collections::BTreeMap;

use crate::model::{Board, Cell, Direction, Rule};

/// The number of paths of each feasible length. The rule's own length is ignored.
pub fn paths_by_length(board: &Board, rule: &Rule) -> BTreeMap<usize, u64> {
    let mut counts = BTreeMap::new();
    walk(board, rule, board.start(), 0, &mut Vec::new(), &mut counts);
    counts
}

fn walk(
    board: &Board,
    rule: &Rule,
    from: Cell,
    moves: usize,
    stepped: &mut Vec<Cell>,
    counts: &mut BTreeMap<usize, u64>,
) {
    let strides = rule.strides();
    if from == board.target() {
        if moves.is_multiple_of(strides.len()) {
            *counts.entry(stepped.len()).or_default() += 1;
        }
        return;
    }
    for direction in Direction::ALL {
        let before = stepped.len();
        let mut here = from;
        let legal = (0..strides[moves % strides.len()]).all(|_| {
            let leaves_target = here == board.target();
            here = direction.from(here);
            let used = stepped.contains(&here) || (here == board.start() && !rule.revisit_start());
            stepped.push(here);
            !leaves_target && board.is_open(here) && !used
        });
        if legal {
            walk(board, rule, here, moves + 1, stepped, counts);
        }
        stepped.truncate(before);
    }
}
