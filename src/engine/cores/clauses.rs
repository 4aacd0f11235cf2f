//! What a path is, as clauses about each cell and its edges. They allow cycles beside the path.

use super::Literal;
use super::steps::{Step, Steps};
use crate::grid::chain::Chain;
use crate::grid::field::{Field, each_way, way};
use crate::model::Direction::{self, Down, Left, Right, Up};

/// Each cell has a variable for being used, and one for each of its edges down and right.
pub const PLAIN: usize = 3;

/// Numbers the variables: the plain ones of all cells, and then under a pattern one for each step.
#[derive(Clone, Copy)]
pub struct Clauses<'a> {
    pub chain: &'a Chain,
    pub steps: Option<&'a Steps>,
}

pub fn used(cell: usize) -> Literal {
    Literal::of(PLAIN * cell)
}

pub fn taken(field: &Field, cell: usize, direction: Direction) -> Literal {
    match direction {
        Down => Literal::of(PLAIN * cell + 1),
        Right => Literal::of(PLAIN * cell + 2),
        Up | Left => taken(field, field.beside(cell, direction), direction.opposite()),
    }
}

impl Clauses<'_> {
    pub fn variables(&self) -> usize {
        self.chain.field.size() * (PLAIN + self.steps.map_or(0, |steps| 4 * steps.period()))
    }

    /// The variable for making `step`, unless no path can.
    ///
    /// A step and its mirror image share one. Otherwise each piece of a path in a window could run
    /// either way, and every proof would have to be found once for each choice.
    fn making(&self, steps: &Steps, step: Step) -> Option<Literal> {
        let field = &self.chain.field;
        let number = |step: Step| {
            PLAIN * field.size() + (4 * step.cell + step.direction as usize) * steps.period() + step.place
        };
        let image = steps.mirrored(field, step).unwrap_or(step);
        (steps.is_possible(step) || steps.is_possible(image))
            .then(|| Literal::of(number(step).min(number(image))))
    }

    pub fn of_cell(&self, cell: usize, add: &mut impl FnMut(&[Literal])) {
        let field = &self.chain.field;
        let (links, need) = (field.links[cell], u32::from(field.need(cell)));
        let mut clause = Vec::with_capacity(8);
        // No more edges than it needs; and if it is used, no more missing than it can spare.
        for ways in (1..16u8).filter(|ways| ways & !links == 0) {
            let edges = each_way(ways).map(|direction| taken(field, cell, direction));
            if ways.count_ones() == need + 1 {
                clause.extend(edges.clone().map(|edge| !edge));
                add(&clause);
                clause.clear();
            }
            if ways.count_ones() + need == links.count_ones() + 1 {
                clause.extend(edges.chain([!used(cell)]));
                add(&clause);
                clause.clear();
            }
        }
        for direction in each_way(links) {
            add(&[!taken(field, cell, direction), used(cell)]);
            if self.chain.optional[cell] & way(direction) == 0 {
                add(&[taken(field, cell, direction)]);
            }
        }
        if field.is_end(cell) || field.is_required(cell) {
            add(&[used(cell)]);
        }
        let (corner, sides) = (cell + field.width + 1, [way(Down) | way(Right), way(Up) | way(Left)]);
        if links & sides[0] == sides[0] && field.links[corner] & sides[1] == sides[1] {
            add(&[(cell, Down), (cell, Right), (corner, Up), (corner, Left)]
                .map(|(cell, side)| !taken(field, cell, side)));
        }
        if let Some(steps) = self.steps {
            each_way(links).for_each(|direction| self.of_steps(steps, cell, direction, &mut clause, add));
        }
    }

    /// Each step into `cell` over its edge in `direction` needs one after it, and each step out one before.
    fn of_steps(
        &self,
        steps: &Steps,
        cell: usize,
        direction: Direction,
        clause: &mut Vec<Literal>,
        add: &mut impl FnMut(&[Literal]),
    ) {
        let field = &self.chain.field;
        let outward = |place| Step { cell, direction, place };
        let inward =
            |place| Step { cell: field.beside(cell, direction), direction: direction.opposite(), place };
        let mut implies = |given: Option<Literal>, options: &mut dyn Iterator<Item = Step>| {
            if let Some(given) = given {
                clause.clear();
                clause.extend(options.filter_map(|step| self.making(steps, step)).chain([!given]));
                add(clause);
            }
        };
        let edge = Some(taken(field, cell, direction));
        if cell == field.start {
            implies(edge, &mut [outward(steps.first_place)].into_iter());
        } else if cell == field.target {
            implies(edge, &mut [inward(steps.period() - 1)].into_iter());
        } else {
            for place in 0..steps.period() {
                implies(self.making(steps, inward(place)), &mut steps.after(field, inward(place)));
                if steps.mirror.is_none() {
                    implies(self.making(steps, outward(place)), &mut steps.before(field, outward(place)));
                }
            }
        }
    }

    /// A taken edge is exactly one step of the pattern.
    pub fn of_edge(&self, cell: usize, direction: Direction, add: &mut impl FnMut(&[Literal])) {
        let (Some(steps), field) = (self.steps, &self.chain.field) else { return };
        let ends = [(cell, direction), (field.beside(cell, direction), direction.opposite())];
        let both_ways = ends.into_iter().take(if steps.mirror.is_some() { 1 } else { 2 });
        let all = both_ways.flat_map(|(cell, direction)| {
            (0..steps.period()).map(move |place| Step { cell, direction, place })
        });
        let mut options: Vec<Literal> = all.filter_map(|step| self.making(steps, step)).collect();
        for (index, &step) in options.iter().enumerate() {
            add(&[!step, taken(field, cell, direction)]);
            options[..index].iter().for_each(|&other| add(&[!step, !other]));
        }
        options.push(!taken(field, cell, direction));
        add(&options);
    }
}
