//! The blocks of the live cells: the largest parts that no one cell cuts in two.
//!
//! Two blocks share at most one cell, and they hang together as trees. So a loop lies in one block,
//! and a path passes through a chain of them, each once.

use super::Flaw;
use super::position::Position;
use crate::budget::Meter;

/// Far enough below 0 that no sum of steps on a board makes up for it.
const NO_WAY: i64 = -(1 << 40);

/// Visits each block after all that hang on it. Its last cell is the one by which it hangs.
pub fn each_block(live: &Position, meter: &mut Meter, mut visit: impl FnMut(&[u32])) -> Result<(), Flaw> {
    let mut lease = meter.lease();
    // The depth of each cell in a depth-first search, from 1.
    let mut depths = lease.table(live.cells(), 0u32)?;
    // For each cell of the branch in hand: the ways tried, and the least depth that it or a later cell touches.
    let (mut branch, mut unplaced) = (Vec::<(u32, u8, u32)>::new(), Vec::new());
    for root in (0..live.cells()).filter(|&cell| live.is_live(cell)) {
        let mut found = Some(root).filter(|_| depths[root] == 0);
        loop {
            meter.tick(1)?;
            if let Some(cell) = found.take() {
                lease.reserve(&mut branch, 1)?;
                lease.reserve(&mut unplaced, 2)?;
                depths[cell] = branch.len() as u32 + 1;
                branch.push((cell as u32, 0, depths[cell]));
                unplaced.push(cell as u32);
            }
            let Some((cell, tried, touched)) = branch.pop() else { break };
            if tried < 4 {
                let other = live.beside(cell as usize, tried.into());
                found = other.filter(|&other| depths[other] == 0);
                let depth = other.filter(|_| found.is_none()).map_or(touched, |other| depths[other]);
                branch.push((cell, tried + 1, touched.min(depth)));
            } else if let Some((parent, _, parents_touch)) = branch.last_mut() {
                *parents_touch = touched.min(*parents_touch);
                if touched >= depths[*parent as usize] {
                    let first = unplaced.iter().rposition(|&other| other == cell).unwrap_or(0);
                    unplaced.push(*parent);
                    visit(&unplaced[first..]);
                    unplaced.truncate(first);
                }
            }
        }
        unplaced.clear();
    }
    Ok(())
}

/// No path from a cell of `ends[0]` to another of `ends[1]` has more steps. It is negative if there is none.
pub fn longest_chain(live: &Position, ends: [&[bool]; 2], meter: &mut Meter) -> Result<i64, Flaw> {
    // The most steps from each cell to a start and to a target, within the blocks visited that hang on it.
    let mut lease = meter.lease();
    let mut tails = lease.table(live.cells(), [0; 2])?;
    for (cell, tail) in tails.iter_mut().enumerate() {
        *tail = ends.map(|end| if end[cell] { 0 } else { NO_WAY });
    }
    let mut longest = NO_WAY;
    each_block(live, meter, |block| {
        let counts = live.color_counts(block.iter().map(|&cell| cell as usize));
        // The longest tails among the cells so far, by their color.
        let mut best = [[NO_WAY; 2]; 2];
        for (index, &cell) in block.iter().enumerate() {
            let (color, tail) = (live.color(cell as usize), &mut tails[cell as usize]);
            let to_same = 2 * (counts[color] - 1).min(counts[1 - color]);
            let to_other = 2 * counts[0].min(counts[1]) - 1;
            let across = [0, 1].map(|end| (best[color][end] + to_same).max(best[1 - color][end] + to_other));
            longest = longest.max(across[0] + tail[1]).max(across[1] + tail[0]);
            for end in 0..2 {
                best[color][end] = best[color][end].max(tail[end]);
                if index + 1 == block.len() {
                    tail[end] = tail[end].max(across[end]);
                }
            }
        }
    })?;
    Ok(longest)
}
