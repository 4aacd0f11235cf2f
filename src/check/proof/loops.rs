//! The loops over some cells.

use super::blocks::each_block;
use super::paths::Paths;
use super::position::{Position, WAYS};
use super::prices::Waste;
use super::{Flaw, Open, STILL_OPEN, require};
use crate::budget::Meter;

/// To refute it is to show that no loop of a wanted length is over live cells and holds the start and the waypoints.
pub struct Loops {
    /// It has no ends.
    live: Position,
    start: Option<usize>,
}

impl Loops {
    pub fn new(mut live: Position, start: Option<usize>) -> Loops {
        // Each step changes the color, and a loop comes back to its own.
        live.least = (live.least + live.least % 2).max(4);
        Loops { live, start }
    }

    /// What is left to refute after a line, in order.
    pub fn after(
        mut self,
        (word, numbers): (&str, &mut [i64]),
        meter: &mut Meter,
    ) -> Result<Vec<Open>, Flaw> {
        match (word, numbers) {
            // Without that cell, a loop through it is a path between two of its neighbors.
            ("through", &mut [cell]) => {
                let cell = self.live.cell(cell)?;
                self.live.take(cell);
                let mut ends = vec![false; self.live.cells()];
                WAYS.into_iter()
                    .filter_map(|way| self.live.beside(cell, way))
                    .for_each(|end| ends[end] = true);
                let mut rest = self.live.clone().shortened(2);
                rest.due.meet(cell);
                let paths = Paths::new(rest, [ends.clone(), ends], false);
                return Ok(vec![Open::Paths(paths), Open::Loops(self)]);
            }
            ("trim", []) => {
                let is_usable = self.usable(meter)?;
                (0..is_usable.len()).filter(|&cell| !is_usable[cell]).for_each(|cell| self.live.take(cell));
                return Ok(vec![Open::Loops(self)]);
            }
            ("none", []) => {
                let lacks_start = self.start.is_some_and(|start| !self.live.is_live(start));
                require(
                    lacks_start || self.live.has_lost_a_clue(),
                    "the start and the waypoints are not used up",
                )?;
            }
            ("parity", []) => require(self.live.wants_no_length(), "a loop can have the length")?,
            ("colors", []) => {
                require(!self.has_enough(self.live.live_counts()), "both colors have enough cells")?;
            }
            ("blocks", []) => require(!self.usable(meter)?.contains(&true), "a block allows the length")?,
            ("prices", pairs) => {
                let waste = Waste::new(&self.live, pairs, &[], meter)?;
                require(waste.affordable < 0, "the prices allow the length")?;
            }
            ("end", _) => return Err(STILL_OPEN),
            _ => return Err(Flaw::Invalid("expected a rule for loops")),
        }
        Ok(Vec::new())
    }

    /// Half of a loop's cells have each color.
    fn has_enough(&self, counts: [i64; 2]) -> bool {
        i128::from(2 * counts[0].min(counts[1])) >= self.live.least
    }

    /// Whether each cell is in a block that holds the start, and enough cells.
    fn usable(&self, meter: &mut Meter) -> Result<Vec<bool>, Flaw> {
        let mut is_usable = vec![false; self.live.cells()];
        each_block(&self.live, meter, |block| {
            let cells = || block.iter().map(|&cell| cell as usize);
            let holds_start = self.start.is_none_or(|start| cells().any(|cell| cell == start));
            if holds_start && self.has_enough(self.live.color_counts(cells())) {
                cells().for_each(|cell| is_usable[cell] = true);
            }
        })?;
        Ok(is_usable)
    }
}
