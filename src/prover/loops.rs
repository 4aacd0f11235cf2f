//! The evidence that no loop has a wanted length.

use super::free::{self, Steps};
use super::position::walls_without;
use super::rooms::{Rooms, colors, neighbors, number, open_cells};
use super::scope::{Scope, Wanted};
use super::{Halt, short};
use crate::budget::{Meter, Stop};
use crate::model::evidence::{Free, Narrowing, Obstacle};
use crate::model::{Board, Cell, Rule};

/// Where no short argument holds, the loops through one cell are refuted as paths, and that cell goes.
pub fn refute(board: &Board, rule: &Rule, wanted: Wanted, meter: &mut Meter) -> Result<Free, Halt> {
    meter.activity.engine = "proof";
    let (start, mut walls, mut steps) = (board.fixed_start(), walls_without(board, []), Steps::new(meter));
    let obstacle = loop {
        if let Some(&cell) = rule.clues().via.iter().find(|&&cell| !walls.is_open(cell)) {
            let has_had_its_case = matches!(steps.list.last(), Some(Narrowing::Through { .. }));
            break if has_had_its_case { Obstacle::NoEnd } else { Obstacle::Lost(cell) };
        }
        let unusable = match survey(&walls, rule, start, wanted, meter)? {
            Ok(unusable) => unusable,
            Err(obstacle) => break obstacle,
        };
        if !unusable.is_empty() {
            walls = walls_without(&walls, unusable.iter().copied());
            steps.push(Narrowing::Trim(unusable))?;
            continue;
        }
        // Unless every loop holds some cell: the first in reading order has just one pair of neighbors.
        let held = start.or(rule.clues().via.first().copied());
        let first = held.map(|cell| number(&walls, cell)).or_else(|| open_cells(&walls).next());
        let first = first.expect("a block is left");
        let (cell, mut ends) = (walls.cell_at(first), neighbors(&walls, rule, first).collect::<Vec<_>>());
        ends.sort_unstable();
        walls = walls_without(&walls, [cell]);
        meter.spend(walls.cells())?;
        let paths =
            Scope::new(walls.clone(), [ends.clone(), ends], rule.cut_open_at(cell), wanted.less(2), meter)?;
        steps.push(Narrowing::Through { cell, evidence: free::refute(paths, meter)? })?;
    };
    let start = start.filter(|&start| walls.is_open(start));
    Ok(Free { steps: steps.list, board: walls.with_ends(start, None).expect("the start is open"), obstacle })
}

/// The cells in no block that could hold a wanted loop, or else the simplest reason why there is none.
fn survey(
    walls: &Board,
    rule: &Rule,
    start: Option<Cell>,
    wanted: Wanted,
    meter: &mut Meter,
) -> Result<Result<Vec<Cell>, Obstacle>, Stop> {
    // Half of a loop's cells have each color.
    let longest = |counts: [u64; 2]| 2 * counts[0].min(counts[1]);
    if start.is_some_and(|start| !walls.is_open(start)) {
        return Ok(Err(Obstacle::NoEnd));
    } else if !wanted.allows(wanted.least) {
        return Ok(Err(Obstacle::Parity));
    } else if (walls.open_count() as u64) < wanted.least {
        return Ok(Err(Obstacle::Cells));
    } else if longest(colors(walls, open_cells(walls))) < wanted.least {
        return Ok(Err(Obstacle::Colors(None)));
    }

    let (rooms, start) = (Rooms::new(walls, rule, &[], meter)?, start.map(|start| number(walls, start)));
    let fitting = || {
        let blocks =
            rooms.tree.colors.iter().map(|colors| longest(colors.map(u64::from))).zip(rooms.tree.blocks());
        blocks.filter(|(_, block)| block.len() > 2 && start.is_none_or(|start| block.contains(&start)))
    };
    let (most, best) = fitting().max_by_key(|&(most, _)| most).unwrap_or_default();
    let mut is_usable = vec![false; walls.cells()];
    for (_, room) in fitting().filter(|&(most, _)| most >= wanted.least).chain([(most, best)]) {
        room.iter().for_each(|&cell| is_usable[cell as usize] = true);
    }
    if most < wanted.least {
        let sets: Vec<&[u32]> = start.iter().map(std::slice::from_ref).collect();
        let layout = rooms.plain_layout(wanted.least, &sets, &[], 0);
        let layout = layout.unwrap_or_else(|| rooms.chain(|cell| is_usable[cell as usize], most as usize));
        return Ok(Err(Obstacle::Blocks(Some(layout))));
    }
    let prices = short::free_prices(walls, rule, meter)?;
    if (prices.longest as u64) < wanted.least {
        return Ok(Err(Obstacle::Prices(prices)));
    }
    Ok(Ok(rooms.places(open_cells(walls).filter(|&cell| !is_usable[cell as usize]))))
}
