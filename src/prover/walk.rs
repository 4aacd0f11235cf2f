//! Every way on from one fixed end, with no pruning. A pattern leaves so few that this is often far
//! shorter than a proof for each cell of the other end.

use super::Halt;
use super::position::backward;
use super::rooms::number;
use super::scope::Scope;
use crate::budget::Meter;
use crate::model::evidence::End;
use crate::model::{Cell, Direction, Side};

/// The number of positions that moves lead to from `first`, itself included, unless it is above `most`.
/// Of the clues, it knows only fences.
pub fn positions(
    scope: &Scope,
    from: End,
    first: Cell,
    most: u64,
    meter: &mut Meter,
) -> Result<Option<u64>, Halt> {
    let rule = if from == End::Start { scope.rule.clone() } else { backward(&scope.rule) };
    let (walls, strides, mut lease) = (&scope.walls, rule.strides(), meter.lease());
    let index = |cell| number(walls, cell) as usize;
    let mut is_used = lease.table(walls.cells(), false)?;
    is_used[index(first)] = !rule.revisit_start();
    // The cells of the path, and for each position on it the index of its cell there and the ways tried.
    let (mut cells, mut stack, mut positions) = (vec![first], vec![(0, 0)], 1);
    while let Some((steps, tried)) = stack.pop() {
        cells.drain(steps + 1..).for_each(|cell| is_used[index(cell)] = false);
        let Some(way) = Direction::ALL.get(tried) else { continue };
        let phase = stack.len() % strides.len();
        let (stride, length) = (strides[phase] as usize, steps + strides[phase] as usize);
        stack.push((steps, tried + 1));
        let line =
            std::iter::successors(Some(cells[steps]), |&cell| Some(way.from(cell))).skip(1).take(stride);
        let is_fenced = |cell| rule.has_clues() && rule.clues().has_fence(Side::new(cell, way.opposite()));
        if !scope.wanted.allows(length as u64)
            || !line.clone().all(|cell| walls.is_open(cell) && !is_used[index(cell)] && !is_fenced(cell))
        {
            continue;
        }
        lease.reserve(&mut cells, stride)?;
        lease.reserve(&mut stack, 2)?;
        cells.extend(line.inspect(|&cell| is_used[index(cell)] = true));
        stack.push((length, 0));
        let is_whole = phase + 1 == strides.len() && length as u64 >= scope.wanted.least;
        if is_whole && scope.cells(from.other()).binary_search(&number(walls, cells[length])).is_ok() {
            return Err(Halt::PathFound);
        }
        meter.spend(1)?;
        positions += 1;
        if positions > most {
            return Ok(None);
        }
    }
    Ok(Some(positions))
}
