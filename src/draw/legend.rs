//! The clues of a case, as a puzzle shows them. They keep their numbers in every part of an explanation.

use std::collections::BTreeMap;

use crate::model::{Board, Cell, Clues, Direction, Rule, Side};

/// What stands on a side between two cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gate {
    Open,
    Fence,
    OneWay(Direction),
}

#[derive(Default)]
pub struct Legend {
    rule: Rule,
    /// The cells that are met in order, the ends among them, each with its place from 1.
    pub ranks: BTreeMap<Cell, Vec<u64>>,
    /// The cells of numbered steps, and the ends whose steps are known. The path's first cell has number 1.
    pub numbers: BTreeMap<Cell, Vec<u64>>,
}

impl Legend {
    pub fn new(board: &Board, rule: &Rule) -> Legend {
        let Clues { fences: _, one_way: _, via, in_order, at } = rule.clues();
        let [start, target] = board.ends();
        let mut order: Vec<Cell> =
            start.iter().chain(via).chain(&target).copied().filter(|_| *in_order).collect();
        order.dedup();
        let ends = [Some(0).zip(start), rule.clone().on(board).length().zip(target)].into_iter().flatten();
        // An end that a clue numbers gets no second number.
        let ends = ends.filter(|(_, end)| !at.is_empty() && at.iter().all(|(_, cell)| cell != end));
        let numbers = at.iter().copied().chain(ends).map(|(step, cell)| (step.saturating_add(1), cell));
        Legend { rule: rule.clone(), ranks: by_cell((1..).zip(order)), numbers: by_cell(numbers) }
    }

    pub fn clues(&self) -> &Clues {
        self.rule.clues()
    }

    /// The waypoints in no order.
    pub fn waypoints(&self) -> &[Cell] {
        if self.clues().in_order { &[] } else { &self.clues().via }
    }

    pub fn has_sides(&self) -> bool {
        !self.clues().fences.is_empty() || !self.clues().one_way.is_empty()
    }

    pub fn gate(&self, cell: Cell, way: Direction) -> Gate {
        let side = Side::new(cell, way);
        match [side, side.flipped()].map(|step| self.clues().bars(step)) {
            [false, false] => Gate::Open,
            [true, true] => Gate::Fence,
            [_, true] => Gate::OneWay(way),
            [true, _] => Gate::OneWay(way.opposite()),
        }
    }

    pub fn rank(&self, cell: Cell) -> Option<String> {
        self.ranks.get(&cell).map(|ranks| joined(ranks))
    }

    pub fn number(&self, cell: Cell) -> Option<String> {
        self.numbers.get(&cell).map(|numbers| joined(numbers))
    }

    /// What a sentence calls the cell of a clue.
    pub fn name(&self, cell: Cell) -> String {
        match (self.number(cell), self.rank(cell)) {
            (Some(number), _) => format!("number {number} at {cell}"),
            (None, Some(rank)) if self.numbers.is_empty() => format!("number {rank} at {cell}"),
            (None, Some(rank)) => format!("waypoint {rank} at {cell}"),
            (None, None) => format!("the waypoint at {cell}"),
        }
    }
}

fn by_cell(numbers: impl Iterator<Item = (u64, Cell)>) -> BTreeMap<Cell, Vec<u64>> {
    let mut table = BTreeMap::<_, Vec<_>>::new();
    numbers.for_each(|(number, cell)| table.entry(cell).or_default().push(number));
    table
}

fn joined(numbers: &[u64]) -> String {
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join("+")
}
