//! The lengths that parity and the pattern allow.

use super::{Board, Rule};

/// `least`, and whole steps above it. Each constructor gives `None` where there is no such length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ladder {
    pub least: usize,
    pub step: usize,
}

impl Ladder {
    #[inline]
    pub fn of(board: &Board, rule: &Rule) -> Option<Ladder> {
        Ladder::from_phase(0, board, rule)
    }

    /// For a path whose first move has the stride at index `phase`. With a free end, that is the first.
    #[inline]
    pub fn from_phase(phase: usize, board: &Board, rule: &Rule) -> Option<Ladder> {
        if rule.is_loop() || !board.has_fixed_ends() {
            return Ladder::of_parity(rule, None);
        }
        Ladder::climbing(phase, rule, board.start().distance(board.target()))
    }

    /// For lengths with the parity of a number, if one is given. A loop's are even.
    pub fn of_parity(rule: &Rule, parity: Option<usize>) -> Option<Ladder> {
        match parity {
            _ if rule.is_loop() => Some(Ladder { least: 4, step: 2 }),
            Some(parity) => Ladder::climbing(0, rule, parity),
            None => Some(Ladder { least: rule.period() as usize, step: rule.period() as usize }),
        }
    }

    fn climbing(phase: usize, rule: &Rule, parity: usize) -> Option<Ladder> {
        let first: usize = rule.strides()[phase..].iter().map(|&stride| stride as usize).sum();
        let least =
            [first, first + rule.period() as usize].into_iter().find(|length| length % 2 == parity % 2)?;
        Some(Ladder { least, step: rule.length_step() })
    }

    /// The greatest length up to `length`, or 0.
    pub fn at_most(self, length: usize) -> usize {
        length.checked_sub(self.least).map_or(0, |above| length - above % self.step)
    }

    /// The least length above `length`.
    pub fn above(self, length: usize) -> usize {
        if length < self.least { self.least } else { self.at_most(length) + self.step }
    }

    /// The least length from `length` on, unless that is too large to hold.
    pub fn at_least(self, length: u64) -> Option<u64> {
        let (least, step) = (self.least as u64, self.step as u64);
        length.saturating_sub(least).checked_next_multiple_of(step)?.checked_add(least)
    }
}
