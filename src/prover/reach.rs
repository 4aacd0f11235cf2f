//! Where the moves from a free end lead in time, even if they may cross each other.

use super::position::{Position, backward};
use super::rooms::number;
use super::scope::Scope;
use crate::budget::{Meter, Stop};
use crate::model::Direction;
use crate::model::evidence::{End, Visit};

pub struct Reach {
    pub visits: Vec<Visit>,
    /// Whether a move completes the pattern on each cell.
    pub is_last: Vec<bool>,
    /// Whether each cell is on a move.
    pub is_passed: Vec<bool>,
}

impl Reach {
    /// From the targets, the pattern runs backward.
    pub fn of(scope: &Scope, from: End, meter: &mut Meter) -> Result<Reach, Stop> {
        let (board, rule) = match from {
            End::Start => (scope.board(&[from]), scope.rule.clone()),
            End::Target => (scope.board(&[from]).reversed(), backward(&scope.rule)),
        };
        let (strides, is_in_time) = (rule.strides(), |steps: usize| scope.wanted.allows(steps as u64));
        let position =
            Position { board, may_revisit: rule.revisit_start(), phase: 0, least: 0, most: None, due: None };
        let heads = scope.cells(from).iter().map(|&cell| cell as usize);
        let map = position.flood(heads, &rule, |_, steps| is_in_time(steps as usize), meter)?;
        let visits = position.visits(&map, is_in_time, meter)?;

        let index = |cell| number(&scope.walls, cell) as usize;
        let [mut is_last, mut is_passed] = [(); 2].map(|()| vec![false; scope.walls.cells()]);
        for &Visit { cell, phase, steps } in &visits {
            meter.tick(1)?;
            let stride = strides[phase] as usize;
            for way in Direction::ALL.into_iter().filter(|_| is_in_time(steps + stride)) {
                let Some(end) = position.landing(cell, phase, way, &rule) else { continue };
                is_last[index(end)] |= phase + 1 == strides.len();
                let line = std::iter::successors(Some(cell), |&cell| Some(way.from(cell)));
                line.take(stride + 1).for_each(|cell| is_passed[index(cell)] = true);
            }
        }
        Ok(Reach { visits, is_last, is_passed })
    }
}
