//! A stride pattern as single steps, each with its place in the period.

use crate::budget::{Lease, Meter, Stop};
use crate::grid::distance::{DistanceMap, Walks};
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
        let possible = lease.table(field.size() * period, 0)?;
        let mirror = (0..period).find(mirrors);
        let mut steps = Steps { may_turn, first_place, mirror, possible, _lease: lease };

        let mut scratch = meter.lease();
        scratch.grow(2 * DistanceMap::bytes(4 * field.size(), period))?;
        let first = each_way(field.links[field.start]).map(|direction| (field.start, direction));
        let reached = steps.flood(field, first, false, meter)?;
        let last = each_way(field.links[field.target]);
        let last = last.map(|back| (field.beside(field.target, back), back.opposite()));
        let reaching = steps.flood(field, last, true, meter)?;
        for (arc, place, _) in reached.reached().filter(|&(arc, place, _)| reaching.get(arc, place).is_some())
        {
            steps.possible[arc / 4 * period + place] |= way(Direction::from_bits(arc));
        }
        Ok(steps)
    }

    pub fn period(&self) -> usize {
        self.may_turn.len()
    }

    /// The steps that chains of steps lead to from the first steps of a path, or back from its last. A step
    /// is at four times its cell plus its direction, and its place in the period is its phase.
    fn flood(
        &self,
        field: &Field,
        origins: impl Iterator<Item = (usize, Direction)>,
        is_backward: bool,
        meter: &mut Meter,
    ) -> Result<DistanceMap, Stop> {
        let (period, mut map) = (self.period(), DistanceMap::default());
        let arc = |cell: usize, direction: Direction| 4 * cell + direction as usize;
        let landing = |from: usize, place: usize, direction| {
            let step = |place| Step { cell: from / 4, direction: Direction::from_bits(from), place };
            let is_taken = |next: &Step| next.direction == direction;
            let next = match is_backward {
                true => self.before(field, step((place + 1) % period)).find(is_taken),
                false => self.after(field, step(place)).find(is_taken),
            };
            next.map(|next| arc(next.cell, direction))
        };
        let phase = if is_backward { period - 1 } else { self.first_place };
        let walks = Walks { places: 4 * field.size(), strides: &vec![1; period], phase, is_backward };
        map.flood(walks, origins.map(|(cell, direction)| arc(cell, direction)), landing, |_, _| true, meter)?;
        Ok(map)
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
