//! A first path through the waypoints: a shortest way from each to the next, over the cells that are left.
//! One leg can wall off a later waypoint, so it serves best where they are few.

use std::collections::VecDeque;

use fastrand::Rng;

use crate::budget::{Meter, Stop};
use crate::grid::field::{Field, Route, UNREACHED, random_way, way};

/// Through the field's required cells in `order`, or else always on to the nearest.
pub fn tour(field: &Field, order: &[usize], rng: &mut Rng, meter: &mut Meter) -> Result<Option<Route>, Stop> {
    let mut lease = meter.lease();
    let (mut before, mut is_used) =
        (lease.table(field.size(), UNREACHED)?, lease.table(field.size(), false)?);
    lease.grow(3 * size_of::<u32>() * field.size())?;
    let (mut route, mut queue, mut reached) = (vec![field.start as u32], VecDeque::new(), Vec::new());
    let mut left = field.required.iter().filter(|&&cell| !field.is_end(cell)).count();
    let mut order = order.iter().copied().filter(|&cell| !field.is_end(cell));
    is_used[field.start] = true;
    while let Some(&tip) = route.last().filter(|&&tip| tip as usize != field.target) {
        let (due, mut found) = (if left == 0 { Some(field.target) } else { order.next() }, None);
        queue.clear();
        queue.push_back(tip as usize);
        while found.is_none()
            && let Some(cell) = queue.pop_front()
        {
            meter.spend(1)?;
            let mut ways = field.exits(cell);
            while ways != 0 {
                let direction = random_way(ways, rng);
                let next = field.beside(cell, direction);
                ways ^= way(direction);
                if !is_used[next] && before[next] == UNREACHED {
                    before[next] = cell as u32;
                    reached.push(next);
                    if next != field.target && !field.is_required(next) {
                        queue.push_back(next);
                    } else if due.map_or(next != field.target, |due| due == next) {
                        found = Some(next as u32);
                    }
                }
            }
        }
        let (Some(end), first) = (found, route.len()) else { return Ok(None) };
        route.extend(std::iter::successors(Some(end), |&cell| {
            Some(before[cell as usize]).filter(|&cell| cell != tip)
        }));
        route[first..].reverse();
        route[first..].iter().for_each(|&cell| is_used[cell as usize] = true);
        reached.drain(..).for_each(|cell| before[cell] = UNREACHED);
        left = left.saturating_sub(1);
    }
    Ok(Some(route))
}
