//! Adds up waste that no path avoids.
//!
//! At every line, a path's waste is at least what is paid, plus the weight of each wish that it
//! fails, plus the weights that the counters not yet named will have. No weight is negative.

use std::collections::HashMap;
use std::io::BufRead;

use super::clauses::{self, taken, used};
use super::position::Position;
use super::prices::Waste;
use super::{Flaw, Lines, require};
use crate::budget::Meter;

/// Of the wishes `from..to` of a core, at least so many fail.
type Count = (i64, i64, i64, i64);

pub fn check(
    position: &Position,
    waste: Waste,
    lines: &mut Lines<impl BufRead>,
    meter: &mut Meter,
) -> Result<(), Flaw> {
    let mut formula = clauses::of_paths(position, meter)?;
    waste.bridges.iter().try_for_each(|&bridge| formula.keep(&[bridge], meter))?;
    let mut lease = meter.lease();
    lease.grow(waste.wishes.len() * 48)?;
    let mut weights: HashMap<i64, i64> =
        waste.wishes.iter().copied().filter(|&(_, weight)| weight > 0).collect();
    // The weight and the number of wishes of each core, and the literal of each count.
    let (mut cores, mut counts) = (Vec::new(), HashMap::<Count, i64>::new());
    let mut paid = 0;
    loop {
        match lines.step(meter)? {
            // The path goes on from such a cell to the target, which is outside.
            ("ring", cells @ [_, ..]) => {
                let mut clause = vec![-used(position.cell(cells[0])?)];
                for (cell, way) in position.ways_out(cells)? {
                    clause.extend(position.beside(cell, way).map(|other| taken(cell, way, other)));
                }
                formula.note(&clause, meter)?;
            }
            ("learn", clause) => {
                require(formula.implies(clause, meter)?, "the clause does not follow by propagation")?;
                formula.note(clause, meter)?;
            }
            ("forget", []) => formula.forget(),
            // The first failure is paid now, and each further one by a count of the whole core.
            ("core", [weight, wishes @ ..]) => {
                let failures: Vec<i64> = wishes.iter().map(|wish| -wish).collect();
                require(formula.implies(&failures, meter)?, "the core does not follow by propagation")?;
                formula.keep(&failures, meter)?;
                require(*weight >= 0, "the weight is negative")?;
                lease.grow(128 * (1 + wishes.len()))?;
                for (index, wish) in (0..).zip(wishes.iter()) {
                    let left = weights.entry(*wish).or_default();
                    require(*left >= *weight, "a wish has less weight left than the core takes")?;
                    *left -= *weight;
                    counts.insert((cores.len() as i64, index, index + 1, 1), -wish);
                }
                cores.push((*weight, wishes.len() as i64));
                paid += i128::from(*weight);
            }
            ("count", &mut [core, from, to, failures]) => {
                let &(weight, size) =
                    usize::try_from(core).ok().and_then(|core| cores.get(core)).unwrap_or(&(0, 0));
                require(0 <= from && from < to && to <= size, "no core has these wishes")?;
                require((1..=to - from).contains(&failures), "so many wishes cannot fail")?;
                let (variable, middle) = (formula.new_variable()?, (from + to) / 2);
                lease.grow(192)?;
                require(
                    counts.insert((core, from, to, failures), variable).is_none(),
                    "this count has a variable already",
                )?;
                if to - from == size && failures > 1 {
                    weights.insert(-variable, weight);
                }
                // The failures of the two halves add up. That at least none fail needs no literal.
                meter.tick(failures as usize)?;
                for left in 0..=failures {
                    let halves = [(core, from, middle, left), (core, middle, to, failures - left)];
                    let fewer = halves
                        .iter()
                        .filter(|half| half.3 > 0)
                        .map(|half| counts.get(half).map(|count| -count));
                    if let Some(clause) = fewer.chain([Some(variable)]).collect::<Option<Vec<i64>>>() {
                        formula.keep(&clause, meter)?;
                    }
                }
            }
            ("paid", []) => {
                return require(
                    formula.is_contradictory || paid > waste.affordable,
                    "the waste allows the length",
                );
            }
            _ => return Err(Flaw::Invalid("expected `ring`, `learn`, `forget`, `core`, `count` or `paid`")),
        }
    }
}
