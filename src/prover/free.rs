//! The evidence where an end is free.
//!
//! Each argument bounds the paths at every cell that an end may have. One that leaves no cell settles
//! the case, and otherwise they narrow the ends. What is left then is taken cell by cell.

use fxhash::FxHashMap;

use super::position::has_more_than_fences;
use super::reach::Reach;
use super::rooms::{Rooms, color, colors, number, open_cells};
use super::scope::{Scope, Simple};
use super::{Halt, refute_case, short, size, walk};
use crate::budget::{Lease, Meter, Stop};
use crate::model::Cell;
use crate::model::evidence::{End, Free, Layout, Narrowing, Obstacle, Prices, Statement};

const ENDS: [End; 2] = [End::Start, End::Target];
/// A walk takes the place of at least this many cases, since a few are easier to follow.
const LEAST_CASES_WALKED: usize = 4;
/// It may have this many positions for each: about the bytes of such a case's proof on a small board.
const POSITIONS_PER_CASE: u64 = 1 << 14;

/// The steps of some evidence, paid for.
pub struct Steps {
    pub list: Vec<Narrowing>,
    lease: Lease,
    cases_lease: Lease,
}

impl Steps {
    pub fn new(meter: &Meter) -> Steps {
        Steps { list: Vec::new(), lease: meter.lease(), cases_lease: meter.lease_for_proof() }
    }

    pub fn push(&mut self, step: Narrowing) -> Result<(), Stop> {
        let is_case = matches!(step, Narrowing::Case { .. } | Narrowing::Through { .. });
        if is_case { &mut self.cases_lease } else { &mut self.lease }.grow(size::of_step(&step))?;
        self.list.push(step);
        Ok(())
    }
}

/// The cells for an end that an obstacle is not in the way of.
struct Sieve {
    end: End,
    kept: Vec<u32>,
    obstacle: Obstacle,
}

pub fn refute(mut scope: Scope, meter: &mut Meter) -> Result<Free, Halt> {
    meter.activity.engine = "proof";
    let (mut steps, mut is_sifted) = (Steps::new(meter), false);
    let obstacle = loop {
        let soles = ENDS.map(|end| scope.sole(end).is_some());
        if scope.is_empty() {
            break Obstacle::NoEnd;
        } else if let Some(cell) = scope.rule.clues().cells().find(|&cell| !scope.walls.is_open(cell)) {
            break Obstacle::Lost(cell);
        } else if soles == [true; 2] {
            break fixed(&scope, meter)?;
        } else if !is_sifted {
            match sieves(&scope, meter)? {
                Err(obstacle) => break obstacle,
                Ok(_) if confine(&mut scope, &mut steps, meter)? => {}
                Ok(sieves) => is_sifted = !narrow(&mut scope, sieves, &mut steps, meter)?,
            }
            match is_sifted.then(|| walked(&scope, meter)).transpose()?.flatten() {
                Some(obstacle) => break obstacle,
                None => continue,
            }
        }
        let by_starts = soles[1] || !soles[0] && scope.ends[0].len() <= scope.ends[1].len();
        let end = if by_starts { End::Start } else { End::Target };
        // With the other end fixed, what holds of one cell does not depend on the rest.
        is_sifted = soles.contains(&true);
        let cell = match is_sifted {
            true => scope.cells(end)[0],
            false => Rooms::new(&scope.walls, &scope.rule, &[], meter)?.most_remote(scope.cells(end)),
        };
        meter.spend(scope.walls.cells())?;
        let is_either = scope.is_symmetric();
        let evidence = refute(scope.split_off(end, cell, meter)?, meter)?;
        steps.push(Narrowing::Case { end, cell: scope.walls.cell_at(cell), is_either, evidence })?;
    };
    Ok(Free { steps: steps.list, board: scope.board(&ENDS), obstacle })
}

fn fixed(scope: &Scope, meter: &mut Meter) -> Result<Obstacle, Halt> {
    let statement = match scope.wanted.most {
        Some(_) => Statement::NoPath,
        None => Statement::NoneLonger(scope.wanted.least as usize - 1),
    };
    let rule = scope.rule.clone().with_length(scope.wanted.most);
    refute_case(&scope.board(&ENDS), &rule, statement, meter).map(Obstacle::Fixed)
}

fn walked(scope: &Scope, meter: &mut Meter) -> Result<Option<Obstacle>, Halt> {
    let from = scope.origins()[0];
    let cases = scope.cells(from.other()).len();
    let is_worthwhile =
        !scope.rule.is_unit() && !has_more_than_fences(&scope.rule) && cases >= LEAST_CASES_WALKED;
    let Some(first) = scope.sole(from).filter(|_| is_worthwhile) else { return Ok(None) };
    let most = (cases as u64 * POSITIONS_PER_CASE).min((meter.limits.memory / size::MOVES_LINE / 4) as u64);
    let positions = walk::positions(scope, from, scope.walls.cell_at(first), most, meter)?;
    Ok(positions.map(|positions| Obstacle::Walk { from, positions }))
}

/// What each argument leaves of the ends, or else the simplest that leaves nothing.
fn sieves(scope: &Scope, meter: &mut Meter) -> Result<Result<Vec<Sieve>, Obstacle>, Stop> {
    let (walls, simple, mut sieves) = (&scope.walls, scope.simple_part(), Vec::new());
    let sieve = |end, keeps: &dyn Fn(u32) -> bool, obstacle| Sieve {
        end,
        kept: scope.cells(end).iter().copied().filter(|&cell| keeps(cell)).collect(),
        obstacle,
    };
    for end in ENDS {
        let fits = scope.fitting_colors(end);
        match sieve(end, &|cell| fits[color(walls, cell)], Obstacle::Parity) {
            Sieve { kept, obstacle, .. } if kept.is_empty() => return Ok(Err(obstacle)),
            sieve => sieves.push(sieve),
        }
    }
    if let Some(legs) = scope.legs() {
        if let Some(leg) = legs.broken(meter)? {
            return Ok(Err(Obstacle::Leg(leg.into())));
        }
        for end in ENDS {
            let fitting = legs.fitting(end, meter)?;
            sieves.extend(fitting.map(|(kept, leg)| Sieve {
                end,
                kept,
                obstacle: Obstacle::Leg(leg.into()),
            }));
        }
    }
    if let Some(simple) = &simple {
        if let Some(obstacle) = shortage(scope, simple) {
            return Ok(Err(obstacle));
        }
        let tree = Rooms::new(walls, &scope.rule, &[], meter)?;
        for &end in simple.own_ends {
            let farthest = tree.farthest(&simple.ends[end.other() as usize], meter)?;
            let is_far =
                |cell: u32| u64::try_from(farthest[cell as usize]).is_ok_and(|far| far >= simple.least);
            sieves.push(sieve(end, &is_far, Obstacle::Blocks(None)));
            if sieves.last().is_some_and(|sieve| sieve.kept.is_empty()) {
                return Ok(Err(Obstacle::Blocks(Some(layout(scope, simple, &tree, end, &farthest, meter)?))));
            }
        }
    }
    for &from in scope.origins() {
        let Reach { visits, is_last, .. } = Reach::of(scope, from, meter)?;
        match sieve(from.other(), &|cell| is_last[cell as usize], Obstacle::Reach(from, visits)) {
            Sieve { kept, obstacle, .. } if kept.is_empty() => return Ok(Err(obstacle)),
            sieve if sieve.kept.len() < scope.cells(sieve.end).len() => sieves.push(sieve),
            _ => {}
        }
    }
    if let Some(Simple { ends, own_ends, least }) = &simple {
        let prices = short::free_prices(&scope.board(own_ends), &scope.rule, meter)?;
        let Some(slack) = (prices.longest as u64).checked_sub(*least) else {
            return Ok(Err(Obstacle::Prices(prices)));
        };
        // An end that is not fixed wastes its price, in half steps, and no price is above 2.
        if slack < 2 {
            let table = price_table(scope, &prices);
            let price = |cell: u32| table.get(&cell).map_or(0, |&price| u64::from(price));
            let is_fixed = |end| own_ends.contains(&end) && scope.sole(end).is_some();
            for &end in own_ends.iter().filter(|&&end| !is_fixed(end)) {
                let others = ends[end.other() as usize].iter().filter(|_| !is_fixed(end.other()));
                let other = others.map(|&cell| price(cell)).min().unwrap_or(0);
                sieves.push(sieve(
                    end,
                    &|cell| price(cell) + other <= 2 * slack,
                    Obstacle::Prices(prices.clone()),
                ));
            }
        }
    }
    Ok(Ok(sieves))
}

fn price_table(scope: &Scope, prices: &Prices) -> FxHashMap<u32, u8> {
    prices.of_cells.iter().map(|&(cell, price)| (number(&scope.walls, cell), price)).collect()
}

/// From either end, a path's cells have that end's color and the other in turn.
fn shortage(scope: &Scope, Simple { ends, least, .. }: &Simple) -> Option<Obstacle> {
    let walls = &scope.walls;
    let counts = colors(walls, open_cells(walls));
    let lacks = |own: usize| counts[own] <= least / 2 || counts[1 - own] < least.div_ceil(2);
    if counts[0] + counts[1] <= *least {
        return Some(Obstacle::Cells);
    } else if lacks(0) && lacks(1) {
        return Some(Obstacle::Colors(None));
    }
    let end = ends.iter().find(|end| !end.is_empty() && end.iter().all(|&cell| lacks(color(walls, cell))))?;
    Some(Obstacle::Colors(Some(walls.cell_at(end[0]))))
}

/// `farthest` has the most steps from each cell to the other end than `end`.
fn layout(
    scope: &Scope,
    Simple { ends, own_ends, least }: &Simple,
    tree: &Rooms,
    end: End,
    farthest: &[i32],
    meter: &mut Meter,
) -> Result<Layout, Stop> {
    let fixed: Vec<u32> = own_ends.iter().filter_map(|&end| scope.sole(end)).collect();
    if let Some(layout) = tree.plain_layout(least + 1, &[&ends[0], &ends[1]], &fixed, 2 - fixed.len()) {
        return Ok(layout);
    }
    let best = |end: End, steps: &[i32]| {
        ends[end as usize]
            .iter()
            .map(|&cell| (steps[cell as usize], cell))
            .max()
            .filter(|&(steps, _)| steps > 0)
    };
    let Some((longest, first)) = best(end, farthest) else { return Ok(tree.chain(|_| false, 0)) };
    let (_, last) = best(end.other(), &tree.farthest(&[first], meter)?).expect("chains run both ways");
    let is_on = Rooms::new(&scope.walls, &scope.rule, &[first], meter)?.between(&[first, last]);
    Ok(tree.chain(|cell| is_on[cell as usize], longest as usize))
}

/// Walls up the cells that no move of the pattern can pass. False if there are none.
fn confine(scope: &mut Scope, steps: &mut Steps, meter: &mut Meter) -> Result<bool, Stop> {
    // Single steps pass all that is joined to an end, which the pockets see to in fewer words.
    for &from in scope.origins().iter().filter(|_| !scope.rule.is_unit()) {
        let Reach { visits, is_passed, .. } = Reach::of(scope, from, meter)?;
        let unpassed = open_cells(&scope.walls).filter(|&cell| !is_passed[cell as usize]);
        let cells: Vec<Cell> = unpassed.map(|cell| scope.walls.cell_at(cell)).collect();
        if !cells.is_empty() {
            scope.wall_up(cells.iter().copied());
            return steps.push(Narrowing::Within { from, visits, cells }).map(|()| true);
        }
    }
    Ok(false)
}

/// Applies the sieves, and walls up the pockets that hold no end. False if that changes nothing.
fn narrow(scope: &mut Scope, sieves: Vec<Sieve>, steps: &mut Steps, meter: &mut Meter) -> Result<bool, Stop> {
    let before = steps.list.len();
    for Sieve { end, mut kept, obstacle } in sieves {
        kept.retain(|cell| scope.cells(end).binary_search(cell).is_ok());
        if kept.len() < scope.cells(end).len() && !scope.is_empty() {
            let cells: Vec<Cell> = kept.iter().map(|&cell| scope.walls.cell_at(cell)).collect();
            steps.push(Narrowing::Ends { end, kept: cells, others: obstacle })?;
            scope.keep(end, kept);
        }
    }
    // Two fixed ends find their own pockets.
    if !scope.rule.revisit_start() && !scope.is_empty() && scope.ends.iter().any(|end| end.len() > 1) {
        let roots = scope.ends.concat();
        let is_kept = Rooms::new(&scope.walls, &scope.rule, &roots, meter)?.between(&roots);
        let pockets = short::pockets(
            &scope.walls,
            &scope.rule,
            |cell| is_kept[number(&scope.walls, cell) as usize],
            meter,
        )?;
        if !pockets.is_empty() {
            scope.wall_up(pockets.iter().flat_map(|pocket| &pocket.cells).copied());
            steps.push(Narrowing::Pockets(pockets))?;
        }
    }
    Ok(steps.list.len() > before)
}
