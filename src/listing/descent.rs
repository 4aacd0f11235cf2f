//! The paths at given ranks, move by move, by the counts of what is left. It serves any rule, and
//! needs no more memory than a count. Ranks that have made the same moves share the work.

use num_bigint::BigUint;

use super::branch::Branch;
use super::trail::{ALL_WAYS, Trail};
use crate::budget::{Lease, Stop};
use crate::engine::ranks::Dealer;
use crate::grid::field::{first_way, way, way_count};
use crate::model::Path;
use crate::solver::{Part, Solver};

/// With at most this many paths for each draw, listing them takes less than counting move by move.
const LISTED_PER_DRAW: usize = 256;
const MOST_LISTED: usize = 1 << 14;
const NODES_PER_LISTED: u64 = 64;

/// A branch with its count, and the rising ranks that fell to it.
struct Share {
    branch: Branch,
    count: BigUint,
    ranks: Vec<BigUint>,
    _lease: Option<Lease>,
}

/// Adds the paths at `ranks`, which rise, of a branch with `count` paths, in the order of their moves.
pub fn descend(
    branch: Branch,
    count: BigUint,
    ranks: Vec<BigUint>,
    solver: &mut Solver,
    paths: &mut Vec<Path>,
) -> Result<(), Stop> {
    let mut pending = vec![Share { branch, count, ranks, _lease: None }];
    while let Some(Share { branch, count, ranks, .. }) = pending.pop() {
        let part = match branch {
            Branch::One(path) => {
                paths.extend(std::iter::repeat_n(path, ranks.len()));
                continue;
            }
            Branch::Many(part) => part,
        };
        let (mut listed, small) = (Vec::new(), |number| usize::try_from(number).unwrap_or(usize::MAX));
        if small(&count) <= MOST_LISTED.min(LISTED_PER_DRAW * ranks.len())
            && solver.list_briefly(&part, NODES_PER_LISTED * small(&count) as u64, &mut listed)?
        {
            paths.extend(ranks.iter().map(|rank| part.path(listed[small(rank)].clone())));
            continue;
        }

        let (mut dealer, mut branches, before) = (Dealer::of(&ranks), fork(&part, solver)?, pending.len());
        while let Some(branch) = branches.pop().filter(|_| !dealer.ranks.is_empty()) {
            let count = match &branch {
                Branch::Many(_) if branches.is_empty() => &count - &dealer.passed,
                Branch::Many(part) => solver.count_part(part)?.0,
                Branch::One(_) => 1u8.into(),
            };
            let ranks = dealer.deal(&count);
            if !ranks.is_empty() {
                let lease =
                    if let Branch::Many(part) = &branch { Some(part.lease(&solver.meter)?) } else { None };
                pending.insert(before, Share { branch, count, ranks, _lease: lease });
            }
        }
    }
    Ok(())
}

/// The branches at the first move that is not forced, the last one first.
fn fork(part: &Part, Solver { meter, .. }: &mut Solver) -> Result<Vec<Branch>, Stop> {
    let (mut trail, mut branches) = (Trail::new(part, meter)?, Vec::new());
    while let ways @ 1.. = trail.allowed(ALL_WAYS) {
        trail.push(first_way(ways), ways ^ way(first_way(ways)));
        if way_count(ways) > 1 {
            break;
        }
    }
    loop {
        branches.extend(trail.branch(meter)?);
        if !trail.turn_aside() {
            branches.reverse();
            return Ok(branches);
        }
    }
}
