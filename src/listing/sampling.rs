//! Draws paths exactly uniformly: each draw is a random rank below the count, and each rank stands
//! for one path.
//!
//! The ranks of a batch share all the work. The engine that counted a part finds the paths at its
//! ranks if it can, and otherwise they descend move by move, by the counts of what is left.

use num_bigint::BigUint;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Feasible;
use super::branch::Branch;
use super::descent::descend;
use crate::budget::{Lease, Stop};
use crate::engine::frontier::{self, FreeCount};
use crate::engine::ranks::{Dealer, Unrank};
use crate::engine::{Goal, Standing, separators};
use crate::model::{Count, Path, Reason};
use crate::solver::{Counting, Part, Queue, Repeats, Solver, prelude, unless_short_of_memory};

/// The most that the draws of one batch take, whatever the memory limit.
const BATCH_BYTES: usize = 64 << 20;
/// About what a draw takes while its path is recovered: so much for each step, and so much more.
const DRAW_BYTES: (usize, usize) = (8, 256);
pub struct Sampling {
    left: u64,
    seed: u64,
    urn: Option<Urn>,
}

/// The counts of a case, and its stream of random words.
pub struct Urn {
    total: BigUint,
    /// `None` for as long as one sweep serves for all ends.
    shares: Option<Shares>,
    random: SplitMix64,
}

struct Shares {
    /// For each part, its count and what counted it.
    counts: Vec<(BigUint, Reason)>,
    _lease: Lease,
}

impl Sampling {
    pub fn new(draws: u64, seed: u64) -> Sampling {
        Sampling { left: draws, seed, urn: None }
    }

    /// Adds the next draws to `found`. False if there are no more.
    pub fn refill(
        &mut self,
        solver: &mut Solver,
        case: Feasible,
        found: &mut Vec<Path>,
    ) -> Result<bool, Stop> {
        let urn = match &mut self.urn {
            Some(urn) => urn,
            none => none.insert(Urn::of(solver, case, self.seed)?),
        };
        // A small batch pays as much, so that the memory left for the engines does not depend on the draws.
        let most_steps = case.rule.length().map_or(case.board.open_count(), |length| length as usize);
        let draw_bytes = DRAW_BYTES.0 * most_steps + DRAW_BYTES.1;
        let most_draws = (BATCH_BYTES.min(solver.limits().memory / 8) / draw_bytes).max(1);
        let mut lease = solver.meter.lease();
        lease.grow(most_draws * draw_bytes)?;

        // If memory is refused, the batch is tried again with the same ranks.
        let (mut random, draws) = (urn.random.clone(), self.left.min(most_draws as u64) as usize);
        solver.meter.spend(draws)?;
        let mut ranks: Vec<_> = (0..draws).map(|number| (below(&urn.total, &mut random), number)).collect();
        ranks.sort_unstable();
        let (ranks, numbers): (Vec<BigUint>, Vec<usize>) = ranks.into_iter().unzip();
        let paths = urn.paths_at(&ranks, solver, case)?;
        *found = vec![Path::default(); draws];
        numbers.into_iter().zip(paths).for_each(|(number, path)| found[number] = path);
        (urn.random, self.left) = (random, self.left - draws as u64);
        Ok(self.left > 0)
    }
}

impl Urn {
    pub fn of(solver: &mut Solver, case: Feasible, seed: u64) -> Result<Urn, Stop> {
        let whole = FreeCount::of(case.board, case.rule)
            .map(|_| solver.count_paths(case.board, case.rule, Counting::ForDraws));
        let (total, shares) =
            if let Some(Count { count: Some(total), reason: Reason::Frontier, .. }) = whole.transpose()? {
                (total, None)
            } else {
                let shares = Shares::of(solver, case)?;
                (shares.counts.iter().map(|(count, _)| count).sum(), Some(shares))
            };
        // Under one seed, the draws of different cases have nothing to do with each other.
        let name = format!("{} {:?} {total:x}", case.board, case.rule.strides());
        let random = SplitMix64::seed_from_u64(xxh3_64_with_seed(name.as_bytes(), seed));
        Ok(Urn { total, shares, random })
    }

    /// The path at each of `ranks`, which rise.
    pub fn paths_at(
        &mut self,
        ranks: &[BigUint],
        solver: &mut Solver,
        case: Feasible,
    ) -> Result<Vec<Path>, Stop> {
        if let (None, Some(sweep)) = (&self.shares, FreeCount::of(case.board, case.rule))
            && let Some(paths) = unless_short_of_memory(sweep.unrank(ranks, &mut solver.meter), None)?
        {
            return Ok(paths);
        }
        match &mut self.shares {
            Some(shares) => shares.paths_at(ranks, solver, case),
            none => none.insert(Shares::of(solver, case)?).paths_at(ranks, solver, case),
        }
    }
}

impl Shares {
    fn of(solver: &mut Solver, case: Feasible) -> Result<Shares, Stop> {
        let mut parts = Queue::new(solver, case.board, case.rule, Repeats::ByLength)?;
        let (mut counts, mut lease) = (Vec::new(), solver.meter.lease());
        while let Some(part) = parts.next(&mut solver.meter)? {
            let (count, reason) = solver.count_part(&part)?;
            lease.reserve(&mut counts, 1)?;
            lease.grow(count.iter_u64_digits().len() * size_of::<u64>())?;
            counts.push((count, reason));
        }
        Ok(Shares { counts, _lease: lease })
    }

    fn paths_at(&self, ranks: &[BigUint], solver: &mut Solver, case: Feasible) -> Result<Vec<Path>, Stop> {
        let mut parts = Queue::new(solver, case.board, case.rule, Repeats::ByLength)?;
        let (mut dealer, mut paths) = (Dealer::of(ranks), Vec::new());
        for (count, reason) in &self.counts {
            let part = parts.next(&mut solver.meter)?.expect("each share is that of a part");
            let ranks = dealer.deal(count);
            let unrank: Option<Unrank> = match reason {
                Reason::Frontier => Some(frontier::unrank),
                Reason::Separators => Some(separators::unrank),
                _ => None,
            };
            if ranks.is_empty() {
                continue;
            } else if let Some(unrank) = unrank
                && let Some(own) = unless_short_of_memory(by_engine(unrank, &part, &ranks, solver), None)?
            {
                paths.extend(own.into_iter().map(|own| part.path(own)));
            } else {
                descend(Branch::Many(part), count.clone(), ranks, solver, &mut paths)?;
            }
        }
        Ok(paths)
    }
}

/// A uniform number below `bound`: random bits, drawn again until they are below it.
fn below(bound: &BigUint, random: &mut SplitMix64) -> BigUint {
    let words = bound.bits().div_ceil(64);
    loop {
        let bytes: Vec<u8> = (0..words).flat_map(|_| random.next_u64().to_le_bytes()).collect();
        let number = BigUint::from_bytes_le(&bytes) >> (64 * words - bound.bits());
        if number < *bound {
            return number;
        }
    }
}

fn by_engine(
    unrank: Unrank,
    part: &Part,
    ranks: &[BigUint],
    Solver { meter, .. }: &mut Solver,
) -> Result<Option<Vec<Path>>, Stop> {
    let length = part.problem.length();
    let mut standing = Standing::new(&part.problem, Goal::Count(length));
    let Some(reduction) = prelude::reduce(&part.problem, &mut standing, meter)? else { return Ok(None) };
    unrank(&reduction, length, ranks, meter)
}
