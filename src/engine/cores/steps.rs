//! A stride pattern as single steps, each with its place in the period.

use crate::budget::{Lease, Meter, Stop};
use crate::grid::field::{Field, each_way, way};
use crate::model::{Direction, Problem};

/// A step from a cell, at a place in the period.
#[derive(Clone, Copy)]
pub struct Step {
    pub cell: usize,
    pub direction: Direction,
    pub place: usize,
}

pub struct Steps {
    /// For each place, whether its step begins a move, and so may turn.
    may_turn: Vec<bool>,
    pub first_place: usize,
    /// Read backward, the step at place *k* is one at place `mirror - k`. Most patterns have this.
    pub mirror: Option<usize>,
    /// For each cell and place, the directions of the steps that some walk to the target makes.
    possible: Vec<u8>,
    _lease: Lease,
}

impl Steps {
    pub fn new(problem: &Problem, field: &Field, meter: &mut Meter) -> Result<Steps, Stop> {
        let strides = problem.rule.strides();
        let may_turn: Vec<bool> =
            strides.iter().flat_map(|&stride| (0..stride).map(|step| step == 0)).collect();
        let period = may_turn.len();
        let mirrors = |&mirror: &usize| {
            (0..period).all(|place| may_turn[place] == may_turn[(period + mirror + 1 - place) % period])
        };
        let first_place = strides[..problem.first_phase].iter().sum::<u32>() as usize;
        let mut lease = meter.lease();
        lease.grow(field.size() * period * (2 + 4 * size_of::<Step>()))?;
        let mirror = (0..period).find(mirrors);
        let mut steps = Steps { may_turn, first_place, mirror, possible: Vec::new(), _lease: lease };

        let first = each_way(field.links[field.start]).map(|direction| Step {
            cell: field.start,
            direction,
            place: first_place,
        });
        let reached = steps.flood(field, first.collect(), true, meter)?;
        let last = each_way(field.links[field.target]).map(|back| Step {
            cell: field.beside(field.target, back),
            direction: back.opposite(),
            place: period - 1,
        });
        let reaching = steps.flood(field, last.collect(), false, meter)?;
        steps.possible = reached.iter().zip(reaching).map(|(reached, reaching)| reached & reaching).collect();
        Ok(steps)
    }

    pub fn period(&self) -> usize {
        self.may_turn.len()
    }

    fn flood(
        &self,
        field: &Field,
        mut open: Vec<Step>,
        is_forward: bool,
        meter: &mut Meter,
    ) -> Result<Vec<u8>, Stop> {
        let mut seen = vec![0; field.size() * self.period()];
        while let Some(step) = open.pop() {
            let ways = &mut seen[step.cell * self.period() + step.place];
            if *ways & way(step.direction) == 0 {
                *ways |= way(step.direction);
                meter.tick(1)?;
                if is_forward {
                    open.extend(self.after(field, step))
                } else {
                    open.extend(self.before(field, step))
                }
            }
        }
        Ok(seen)
    }

    /// The steps that may follow `step`. None passes through an end.
    pub fn after(&self, field: &Field, step: Step) -> impl Iterator<Item = Step> + use<> {
        let (cell, place) = (field.beside(step.cell, step.direction), (step.place + 1) % self.period());
        let ways = if self.may_turn[place] { !way(step.direction.opposite()) } else { way(step.direction) };
        each_way(if field.is_end(cell) { 0 } else { field.links[cell] & ways }).map(move |direction| Step {
            cell,
            direction,
            place,
        })
    }

    pub fn before<'a>(&self, field: &'a Field, step: Step) -> impl Iterator<Item = Step> + use<'a> {
        let place = (step.place + self.period() - 1) % self.period();
        let ways =
            if self.may_turn[step.place] { !way(step.direction) } else { way(step.direction.opposite()) };
        each_way(if field.is_end(step.cell) { 0 } else { field.links[step.cell] & ways })
            .map(move |back| Step { cell: field.beside(step.cell, back), direction: back.opposite(), place })
    }

    /// The same edge with the same part in the pattern, for a path that runs the other way.
    pub fn mirrored(&self, field: &Field, step: Step) -> Option<Step> {
        let place = (self.period() + self.mirror? - step.place) % self.period();
        Some(Step {
            cell: field.beside(step.cell, step.direction),
            direction: step.direction.opposite(),
            place,
        })
    }

    pub fn is_possible(&self, step: Step) -> bool {
        self.possible[step.cell * self.period() + step.place] & way(step.direction) != 0
    }
}
