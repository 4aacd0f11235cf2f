//! The paths at given ranks, by undoing the joins of a count from the top.
//!
//! The partial paths of a row and a cost are ordered by the pair of rows that they came from, and
//! then by the first half's cost. Within that, a rank's quotient and remainder go to the two halves.

use num_bigint::BigUint;

use super::ascent::Ascent;
use super::join::{Choice, find_pair};
use super::pairing::Seam;
use super::table::Table;
use super::tally::Tally;
use super::turns::tree_for;
use crate::budget::{Meter, Stop};
use crate::grid::bound::Costs;
use crate::grid::junctions::JunctionGraph;
use crate::grid::reduction::Reduction;
use crate::model::Path;

/// What one path does within one part.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Draw {
    choice: Choice,
    rank: BigUint,
    number: usize,
}

/// An [`Unrank`](crate::engine::ranks::Unrank).
pub fn unrank(
    reduction: &Reduction,
    length: Option<usize>,
    ranks: &[BigUint],
    meter: &mut Meter,
) -> Result<Option<Vec<Path>>, Stop> {
    meter.activity.engine = "separators";
    let costs = length.map_or(Costs::Free, |length| reduction.costs_for(length));
    let (cap, step_log2) = (costs.of_length(length.unwrap_or(0)), costs.step_log2());
    let graph = JunctionGraph::new(&reduction.chain, costs, u32::MAX, meter)?;
    let Some(tree) = tree_for(&graph, meter)? else { return Ok(None) };
    let mut ascent = Ascent::new(&graph, tree, Tally::Counts, step_log2, u64::MAX, meter)?;
    ascent.keeps_tables = true;
    ascent.advance(cap, u64::MAX, meter)?;

    let (choice, mut taken) = ((ascent.top().pairings[0], cap), vec![Vec::new(); ranks.len()]);
    let draws = ranks.iter().enumerate().map(|(number, rank)| Draw { choice, rank: rank.clone(), number });
    let mut pending = vec![(ascent.tree.root(), draws.collect::<Vec<_>>())];
    while let Some((part, mut draws)) = pending.pop() {
        let Some(halves) = ascent.tree.parts[part].halves else { continue };
        let seam = ascent.seam(part, halves);
        let tables = seam.halves.map(|half| ascent.table(half));
        let mut below = [Vec::with_capacity(ranks.len()), Vec::with_capacity(ranks.len())];
        meter.tick(draws.len())?;
        draws.sort_unstable();
        for alike in draws.chunk_by(|a, b| a.choice == b.choice) {
            let mut hand_down = |halves: [Draw; 2], shared| {
                taken[halves[0].number].extend(seam.corridors_in(shared));
                below.iter_mut().zip(halves).for_each(|(draws, draw)| draws.push(draw));
            };
            split_all(&seam, tables, alike, step_log2, &mut hand_down, meter)?;
        }
        let is_joined = |&(half, _): &(usize, _)| ascent.tree.parts[half].halves.is_some();
        pending.extend(seam.halves.into_iter().zip(below).filter(is_joined));
    }
    let path = |taken: &Vec<u32>| {
        meter.tick(reduction.chain.cells())?;
        Ok(reduction.chain.field.path(&graph.route(taken)))
    };
    taken.iter().map(path).collect::<Result<_, _>>().map(Some)
}

/// Undoes a join for `draws`, which have one choice and rising ranks.
fn split_all(
    seam: &Seam,
    tables: [&Table; 2],
    mut draws: &[Draw],
    step_log2: u32,
    hand_down: &mut dyn FnMut([Draw; 2], u32),
    meter: &mut Meter,
) -> Result<(), Stop> {
    let (choice, mut passed) = (draws[0].choice, BigUint::ZERO);
    find_pair(seam, tables, choice, step_log2, meter, |pair| {
        for own in 0..=pair.steps {
            let others = pair.values[1].count(pair.steps - own);
            let end = pair.values[0].count(own) * &others + &passed;
            let (within, later) = draws.split_at(draws.partition_point(|draw| draw.rank < end));
            for &Draw { ref rank, number, .. } in within {
                let (rank, [first, second]) = (rank - &passed, pair.choices(own));
                let first = Draw { choice: first, rank: &rank / &others, number };
                hand_down([first, Draw { choice: second, rank: rank % &others, number }], pair.shared);
            }
            (draws, passed) = (later, end);
        }
        draws.is_empty().then_some(())
    })
}
