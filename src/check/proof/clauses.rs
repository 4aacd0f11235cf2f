//! Clauses that hold of every path of a position. A literal is a variable's number, or its negative.

use super::Flaw;
use super::position::{DOWN, Position, RIGHT, WAYS};
use super::propagation::Formula;
use crate::budget::Meter;

/// A longer pattern has no variables for its steps.
const LONGEST_PERIOD: u64 = 16;

/// The path holds `cell`.
pub fn used(cell: usize) -> i64 {
    3 * cell as i64 + 1
}

/// The path has the edge between `cell` and `other`, which lies in direction `way`.
pub fn taken(cell: usize, way: usize, other: usize) -> i64 {
    used(cell.min(other)) + if way <= DOWN { 1 } else { 2 }
}

pub fn of_paths(position: &Position, meter: &mut Meter) -> Result<Formula, Flaw> {
    let period: u64 = position.strides.iter().map(|&stride| u64::from(stride)).sum();
    let places = if (2..=LONGEST_PERIOD).contains(&period) { period as usize } else { 0 };
    let mut formula = Formula::new(position.cells() * (3 + 4 * places), meter)?;
    let mut lease = meter.lease();
    lease.grow(position.cells() * places * 128)?;
    let steps = (places > 0).then(|| Steps::new(position, meter)).transpose()?;
    for cell in (0..position.cells()).filter(|&cell| position.is_live(cell)) {
        of_cell(position, cell, &mut |clause| formula.keep(clause, meter))?;
        if let Some(steps) = &steps {
            steps.of_cell(cell, &mut |clause| formula.keep(clause, meter))?;
        }
    }
    Ok(formula)
}

type Add<'a> = &'a mut dyn FnMut(&[i64]) -> Result<(), Flaw>;

fn of_cell(position: &Position, cell: usize, add: Add) -> Result<(), Flaw> {
    let edge = |cell, way| Some(taken(cell, way, position.beside(cell, way)?));
    let edges: Vec<i64> = WAYS.into_iter().filter_map(|way| edge(cell, way)).collect();
    let degree = if position.is_end(cell) { 1 } else { 2 };
    if position.is_end(cell) {
        add(&[used(cell)])?;
    }
    edges.iter().try_for_each(|&edge| add(&[-edge, used(cell)]))?;
    let mut some = Vec::with_capacity(5);
    for subset in 0..1 << edges.len() {
        some.clear();
        some.extend((0..edges.len()).filter(|index| subset >> index & 1 == 1).map(|index| edges[index]));
        // Not more edges than its degree; and if it is used, the others are too few without these.
        if some.len() == degree + 1 {
            add(&some.iter().map(|edge| -edge).collect::<Vec<_>>())?;
        }
        if edges.len() - some.len() + 1 == degree {
            some.push(-used(cell));
            add(&some)?;
        }
    }
    // Not all four sides of a square.
    if let (Some(below), Some(right)) = (position.beside(cell, DOWN), position.beside(cell, RIGHT))
        && let (Some(bottom), Some(side)) = (edge(below, RIGHT), edge(right, DOWN))
    {
        add(&[-taken(cell, DOWN, below), -taken(cell, RIGHT, right), -bottom, -side])?;
    }
    Ok(())
}

/// A single step between live cells, at a place in the period of the pattern.
#[derive(Clone, Copy)]
struct Step {
    from: usize,
    way: usize,
    to: usize,
    place: usize,
}

struct Steps<'a> {
    position: &'a Position,
    /// For each place, whether a move begins there.
    may_turn: Vec<bool>,
    first_place: usize,
    /// Read backward, the pattern is itself, with place `mirror - k` for place *k*.
    mirror: Option<usize>,
    /// By index, the steps that some chain of steps from the head to the target makes.
    is_possible: Vec<bool>,
}

impl<'a> Steps<'a> {
    fn new(position: &'a Position, meter: &mut Meter) -> Result<Steps<'a>, Flaw> {
        let may_turn: Vec<bool> =
            position.strides.iter().flat_map(|&stride| (0..stride).map(|step| step == 0)).collect();
        let period = may_turn.len();
        let first_place = position.strides[..position.phase].iter().sum::<u32>() as usize;
        let mirror = (0..period).find(|mirror| {
            (0..period).all(|place| may_turn[place] == may_turn[(period + mirror + 1 - place) % period])
        });
        let mut steps = Steps { position, may_turn, first_place, mirror, is_possible: Vec::new() };
        let forward =
            steps.closure(steps.out_of(position.head, first_place).collect(), Steps::after, meter)?;
        let backward =
            steps.closure(steps.onto(position.target, period - 1).collect(), Steps::before, meter)?;
        steps.is_possible =
            forward.into_iter().zip(backward).map(|(forward, backward)| forward && backward).collect();
        Ok(steps)
    }

    fn period(&self) -> usize {
        self.may_turn.len()
    }

    fn index(&self, step: Step) -> usize {
        (4 * step.from + step.way) * self.period() + step.place
    }

    fn out_of(&self, from: usize, place: usize) -> impl Iterator<Item = Step> {
        WAYS.into_iter()
            .filter_map(move |way| Some(Step { from, way, to: self.position.beside(from, way)?, place }))
    }

    fn onto(&self, cell: usize, place: usize) -> impl Iterator<Item = Step> {
        self.out_of(cell, place).map(move |step| step.turned(place))
    }

    fn may_follow(&self, first: Step, second: Step) -> bool {
        let goes_on = second.way == first.way || self.may_turn[second.place] && second.to != first.from;
        goes_on && !self.position.is_end(first.to)
    }

    fn after(&self, step: Step) -> Vec<Step> {
        self.out_of(step.to, (step.place + 1) % self.period())
            .filter(|&next| self.may_follow(step, next))
            .collect()
    }

    fn before(&self, step: Step) -> Vec<Step> {
        let place = (step.place + self.period() - 1) % self.period();
        self.onto(step.from, place).filter(|&last| self.may_follow(last, step)).collect()
    }

    fn closure(
        &self,
        mut open: Vec<Step>,
        next: fn(&Self, Step) -> Vec<Step>,
        meter: &mut Meter,
    ) -> Result<Vec<bool>, Flaw> {
        let mut is_in = vec![false; 4 * self.position.cells() * self.period()];
        while let Some(step) = open.pop() {
            meter.tick(1)?;
            if !std::mem::replace(&mut is_in[self.index(step)], true) {
                open.extend(next(self, step));
            }
        }
        Ok(is_in)
    }

    /// The path makes `step` or its mirror image. `None` if it can make neither.
    fn made(&self, step: Step) -> Option<i64> {
        let image = self
            .mirror
            .map_or(step, |mirror| step.turned((self.period() + mirror - step.place) % self.period()));
        let (own, other) = (self.index(step), self.index(image));
        (self.is_possible[own] || self.is_possible[other])
            .then(|| (3 * self.position.cells() + own.min(other) + 1) as i64)
    }

    fn of_cell(&self, cell: usize, add: Add) -> Result<(), Flaw> {
        let (&Position { head, target, .. }, places) = (self.position, 0..self.period());
        for out in self.out_of(cell, 0) {
            let edge = taken(cell, out.way, out.to);
            let (outward, inward) = (|place| Step { place, ..out }, |place| out.turned(place));
            let mut implies = |given: Option<i64>, options: Vec<Step>| {
                let Some(given) = given else { return Ok(()) };
                add(&options
                    .into_iter()
                    .filter_map(|step| self.made(step))
                    .chain([-given])
                    .collect::<Vec<_>>())
            };
            if cell == head {
                implies(Some(edge), vec![outward(self.first_place)])?;
            } else if cell == target {
                implies(Some(edge), vec![inward(self.period() - 1)])?;
            } else {
                for place in places.clone() {
                    implies(self.made(inward(place)), self.after(inward(place)))?;
                    implies(self.made(outward(place)), self.before(outward(place)))?;
                }
            }
            // A taken edge is exactly one step.
            if cell < out.to {
                let steps = places.clone().flat_map(|place| [outward(place), inward(place)]);
                let mut options: Vec<i64> = steps.filter_map(|step| self.made(step)).collect();
                options.sort_unstable();
                options.dedup();
                for (index, &step) in options.iter().enumerate() {
                    add(&[-step, edge])?;
                    options[..index].iter().try_for_each(|&other| add(&[-step, -other]))?;
                }
                options.push(-edge);
                add(&options)?;
            }
        }
        Ok(())
    }
}

impl Step {
    fn turned(self, place: usize) -> Step {
        Step { from: self.to, way: self.way ^ 1, to: self.from, place }
    }
}
