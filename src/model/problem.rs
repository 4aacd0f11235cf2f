//! What the engines are given, once a rule's variants have been lowered away.

use super::{Board, Direction, Rule};

/// A missing edge between two open cells: a cell's index, and the way to the other.
pub type Fence = (u32, Direction);

/// The simple paths from start to target under a pattern.
#[derive(Clone, Debug)]
pub struct Problem {
    pub board: Board,
    /// The pattern, with no length. Only the search alone is ever given a start to revisit.
    pub rule: Rule,
    /// The index of the first move's stride. The last move is always the pattern's last.
    pub first_phase: usize,
    pub fences: Vec<Fence>,
}

/// The lengths that parity and the pattern allow.
#[derive(Clone, Copy, Debug)]
pub struct Ladder {
    pub least: usize,
    pub step: usize,
}

impl Problem {
    pub fn new(board: &Board, rule: &Rule) -> Problem {
        Problem {
            board: board.clone(),
            rule: rule.clone().with_length(None),
            first_phase: 0,
            fences: Vec::new(),
        }
    }

    pub fn is_unit(&self) -> bool {
        self.rule.is_unit()
    }

    /// The cells that a path may step on.
    pub fn free_cells(&self) -> usize {
        self.board.open_count() - usize::from(!self.rule.revisit_start())
    }

    /// `None` if no length has both the right parity and a whole number of patterns.
    pub fn ladder(&self) -> Option<Ladder> {
        let least = self.rule.least_length_from(self.first_phase, &self.board)?;
        Some(Ladder { least, step: self.rule.length_step() })
    }

    /// The same paths, walked from the other end. They too begin at `first_phase`.
    pub fn reversed(&self) -> Problem {
        let mut strides = self.rule.strides().to_vec();
        strides.rotate_left(self.first_phase);
        strides.reverse();
        let rule = Rule::pattern(&strides).expect("these are the strides of a pattern");
        Problem {
            board: self.board.reversed(),
            rule,
            first_phase: self.first_phase,
            fences: self.fences.clone(),
        }
    }
}

impl Ladder {
    /// The greatest length up to `length`, or 0.
    pub fn at_most(self, length: usize) -> usize {
        length.checked_sub(self.least).map_or(0, |above| length - above % self.step)
    }

    /// The least length above `length`.
    pub fn above(self, length: usize) -> usize {
        if length < self.least { self.least } else { self.at_most(length) + self.step }
    }
}
