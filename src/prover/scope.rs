//! What is left of a case with a free end. The checker keeps its own account of the same.

use super::legs::Legs;
use super::position::walls_without;
use super::rooms::{colors, neighbors, number, open_cells};
use crate::budget::{Lease, Meter, Stop};
use crate::model::evidence::{End, Statement};
use crate::model::{Board, Cell, Clues, Ladder, Rule};

/// The lengths that a statement denies. The least is one that parity and the pattern allow.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub least: u64,
    pub most: Option<u64>,
}

impl Wanted {
    pub fn of(board: &Board, rule: &Rule, statement: Statement) -> Wanted {
        let (least, most) = match statement {
            Statement::NoPath => (rule.length().unwrap_or(1), rule.length()),
            Statement::NoneLonger(length) => (length.min(board.cells()) as u64 + 1, None),
        };
        match Ladder::of(board, rule).and_then(|ladder| ladder.at_least(least)) {
            Some(least) => Wanted { least, most },
            None => Wanted { least: 1, most: Some(0) },
        }
    }

    pub fn allows(self, length: u64) -> bool {
        self.most.is_none_or(|most| length <= most)
    }

    pub fn less(self, steps: u64) -> Wanted {
        Wanted { least: self.least - steps, most: self.most.map(|most| most - steps) }
    }
}

/// The paths from any of some cells to any of some others.
pub struct Scope {
    /// It has no ends.
    pub walls: Board,
    /// The starts and the targets, each in order.
    pub ends: [Vec<u32>; 2],
    /// For the pattern, the clues, and whether the start may be revisited.
    pub rule: Rule,
    pub wanted: Wanted,
    _lease: Lease,
}

impl Scope {
    pub fn of(board: &Board, rule: &Rule, wanted: Wanted, meter: &Meter) -> Result<Scope, Stop> {
        let ends = board
            .ends()
            .map(|end| end.map_or_else(|| open_cells(board).collect(), |cell| vec![number(board, cell)]));
        let walls = board.clone().with_ends(None, None).expect("any board may have free ends");
        Scope::new(walls, ends, rule.clone(), wanted, meter)
    }

    pub fn new(
        walls: Board,
        ends: [Vec<u32>; 2],
        rule: Rule,
        wanted: Wanted,
        meter: &Meter,
    ) -> Result<Scope, Stop> {
        let mut lease = meter.lease();
        lease.grow(size_of::<u32>() * (ends[0].len() + ends[1].len()))?;
        let mut scope = Scope { walls, ends, rule, wanted, _lease: lease };
        scope.part_ends();
        Ok(scope)
    }

    /// A path's ends differ, so the only cell for one of them is none for the other.
    fn part_ends(&mut self) {
        for end in [End::Start, End::Target] {
            if let Some(sole) = self.sole(end) {
                self.ends[end.other() as usize].retain(|&cell| cell != sole);
            }
        }
    }

    pub fn cells(&self, end: End) -> &[u32] {
        &self.ends[end as usize]
    }

    pub fn sole(&self, end: End) -> Option<u32> {
        if let [cell] = *self.cells(end) { Some(cell) } else { None }
    }

    pub fn is_empty(&self) -> bool {
        self.ends.iter().any(Vec::is_empty)
    }

    /// The walls, with those of `ends` fixed that have one cell left.
    pub fn board(&self, ends: &[End]) -> Board {
        let fixed = |end| self.sole(end).filter(|_| ends.contains(&end)).map(|cell| self.walls.cell_at(cell));
        self.walls
            .clone()
            .with_ends(fixed(End::Start), fixed(End::Target))
            .expect("the ends are open and differ")
    }

    pub fn keep(&mut self, end: End, cells: Vec<u32>) {
        self.ends[end as usize] = cells;
        self.part_ends();
    }

    pub fn wall_up(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.walls = walls_without(&self.walls, cells);
        self.ends.iter_mut().for_each(|end| end.retain(|&cell| self.walls.is_open(self.walls.cell_at(cell))));
        self.part_ends();
    }

    /// The ends from which moves can be followed. A fixed one comes first, since fewer cells are within its reach.
    pub fn origins(&self) -> &'static [End] {
        match self.sole(End::Target) {
            _ if self.rule.revisit_start() => &[End::Start],
            Some(_) => &[End::Target, End::Start],
            None => &[End::Start, End::Target],
        }
    }

    /// Whether each of its paths is one of them when it is read backward.
    pub fn is_symmetric(&self) -> bool {
        let Clues { fences: _, one_way, via: _, in_order, at } = self.rule.clues();
        let is_directed = self.rule.revisit_start() || !one_way.is_empty() || *in_order || !at.is_empty();
        !is_directed && self.ends[0] == self.ends[1] && self.rule.strides() == self.rule.reversed().strides()
    }

    /// `None` if the start may be revisited.
    pub fn legs(&self) -> Option<Legs<'_>> {
        let (ends, clues) = ([&self.ends[0][..], &self.ends[1]], self.rule.clues());
        let legs = Legs { board: &self.walls, ends, sides: clues, due: clues, wanted: self.wanted };
        (!self.rule.revisit_start()).then_some(legs)
    }

    /// Gives up the paths with `end` on `cell`, and if it is symmetric those with the other end there.
    pub fn split_off(&mut self, end: End, cell: u32, meter: &Meter) -> Result<Scope, Stop> {
        let mut ends = [vec![cell], vec![cell]];
        ends[end.other() as usize] = self.cells(end.other()).to_vec();
        if self.is_symmetric() {
            self.ends[end.other() as usize].retain(|&other| other != cell);
        }
        self.ends[end as usize].retain(|&other| other != cell);
        self.part_ends();
        Scope::new(self.walls.clone(), ends, self.rule.clone(), self.wanted, meter)
    }

    /// For each color, whether `end` has a wanted length on it.
    pub fn fitting_colors(&self, end: End) -> [bool; 2] {
        let others = colors(&self.walls, self.cells(end.other()).iter().copied());
        let is_wanted = |parity| {
            let least = Ladder::of_parity(&self.rule, Some(parity))
                .and_then(|ladder| ladder.at_least(self.wanted.least));
            least.is_some_and(|least| self.wanted.allows(least))
        };
        [0, 1].map(|own| (0..2).any(|other| others[other] > 0 && is_wanted(own + other)))
    }

    /// What follows the first step if the start may be revisited, and else the whole.
    pub fn simple_part(&self) -> Option<Simple> {
        let [mut starts, targets] = self.ends.clone();
        let mut least = self.wanted.least;
        if self.rule.revisit_start() {
            starts = starts.iter().flat_map(|&start| neighbors(&self.walls, &self.rule, start)).collect();
            starts.sort_unstable();
            starts.dedup();
            least -= 1;
        }
        let ends: &[End] =
            if self.rule.revisit_start() { &[End::Target] } else { &[End::Start, End::Target] };
        (least > 0).then_some(Simple { ends: [starts, targets], own_ends: ends, least })
    }
}

/// Paths of at least one step that meet no cell twice.
pub struct Simple {
    pub ends: [Vec<u32>; 2],
    /// The ends that they share with the whole paths.
    pub own_ends: &'static [End],
    pub least: u64,
}
