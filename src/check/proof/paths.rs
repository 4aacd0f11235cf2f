//! The paths from any of some cells to any of some others.

use std::io::BufRead;

use super::blocks::longest_chain;
use super::clues::{Due, check_leg};
use super::position::{Position, WAYS};
use super::prices::{Waste, price_table};
use super::{Flaw, Lines, Open, STILL_OPEN, require};
use crate::budget::Meter;

/// To refute it is to show that no path of a wanted length leads from a start to a different target.
#[derive(Clone)]
pub struct Paths {
    /// It has no ends.
    live: Position,
    /// Whether each cell is a start, and whether it is a target.
    ends: [Vec<bool>; 2],
    may_revisit: bool,
    /// What is due when the paths are read the other way round. Read backward, nothing is.
    aside: Due,
}

impl Paths {
    pub fn new(live: Position, ends: [Vec<bool>; 2], may_revisit: bool) -> Paths {
        Paths { live, ends: Default::default(), may_revisit, aside: Due::default() }.between(ends)
    }

    fn between(self, mut ends: [Vec<bool>; 2]) -> Paths {
        for end in 0..2 {
            if let Some(cell) = sole(&ends[end]) {
                ends[1 - end][cell] = false;
            }
        }
        Paths { ends, ..self }
    }

    /// What is left to refute after a line, in order.
    pub fn after(
        mut self,
        (word, numbers): (&str, &mut [i64]),
        meter: &mut Meter,
    ) -> Result<Vec<Open>, Flaw> {
        match (word, numbers) {
            ("starts", cells) => return self.split(0, cells),
            ("targets", cells) => return self.split(1, cells),
            ("fixed", []) => {
                let ends = sole(&self.ends[0]).zip(sole(&self.ends[1]));
                let (start, target) =
                    ends.ok_or(Flaw::Invalid("there is not just one start and one target"))?;
                return Ok(vec![Open::Fixed(self.live.with_ends(start, target, self.may_revisit))]);
            }
            ("walk", []) => {
                require(sole(&self.ends[0]).is_some(), "there is not just one start")?;
                return Ok(vec![Open::Walk(self)]);
            }
            ("backward", []) => {
                self.require_simple()?;
                self.ends.reverse();
                self.live.reverse_pattern();
                std::mem::swap(&mut self.live.due, &mut self.aside);
                return Ok(vec![Open::Paths(self)]);
            }
            ("pocket", cells) => {
                self.require_simple()?;
                self.live.close_pocket(cells)?;
                let is_end = |&cell: &i64| self.ends.iter().any(|end| end[cell as usize]);
                require(!cells.iter().any(is_end), "the cells hold an end of the path")?;
                return Ok(vec![Open::Paths(self)]);
            }
            ("within", pairs) => {
                let is_passed = self.set_off().passed(members(&self.ends[0]), pairs, meter)?;
                for cell in (0..is_passed.len()).filter(|&cell| !is_passed[cell]) {
                    self.live.take(cell);
                    self.ends.iter_mut().for_each(|end| end[cell] = false);
                }
                let ends = std::mem::take(&mut self.ends);
                return Ok(vec![Open::Paths(self.between(ends))]);
            }
            ("none", []) => {
                let lacks_an_end = self.ends.iter().any(|end| !end.contains(&true));
                require(
                    lacks_an_end || self.live.has_lost_a_clue(),
                    "a start, a target and every clue are left",
                )?;
            }
            ("leg", &mut [from, to]) => {
                self.require_simple()?;
                check_leg(&self.live, |end, cell| self.ends[end][cell], [from, to], meter)?;
            }
            ("parity", []) => require(self.wants_no_length(), "parity and the pattern allow the length")?,
            ("reach", pairs) => {
                self.set_off().check_reach(
                    members(&self.ends[0]),
                    |cell| self.ends[1][cell],
                    pairs,
                    meter,
                )?;
            }
            ("colors", []) => require(self.simple()?.lacks_a_color(), "both colors have enough cells")?,
            ("blocks", []) => {
                let Paths { live, ends: [starts, targets], .. } = self.simple()?;
                let longest = longest_chain(&live, [&starts, &targets], meter)?;
                require(i128::from(longest) < live.least, "a chain of blocks allows the length")?;
            }
            ("prices", pairs) => {
                let Paths { live, ends, .. } = self.simple()?;
                let mut lease = meter.lease();
                let prices = price_table(&live, pairs, &mut lease)?;
                // Each price was counted twice, but a path has only one edge at each of its ends.
                let saved = ends.map(|end| members(&end).map(|cell| prices[cell]).min());
                let affordable = Waste::new(&live, pairs, &[], meter)?.affordable;
                let is_allowed = |(first, last)| affordable >= i128::from(first + last);
                require(!saved[0].zip(saved[1]).is_some_and(is_allowed), "the prices allow the length")?;
            }
            ("end", _) => return Err(STILL_OPEN),
            _ => return Err(Flaw::Invalid("expected a rule for paths with a free end")),
        }
        Ok(Vec::new())
    }

    /// Reads a line for each position that moves lead to from the one start. No other rule knows of so many targets.
    pub fn walk(self, lines: &mut Lines<impl BufRead>, meter: &mut Meter) -> Result<(), Flaw> {
        let (mut open, mut lease, mut paid_for) = (vec![self.set_off()], meter.lease(), 0);
        while let Some(position) = open.pop() {
            require(
                matches!(lines.step(meter)?, ("moves", [])),
                "expected `moves` for each position of the walk",
            )?;
            meter.tick(position.cells() / 64)?;
            for next in position.after_each_move()?.into_iter().rev() {
                require(
                    next.phase > 0 || next.least > 0 || !self.ends[1][next.head],
                    "a move completes a path",
                )?;
                open.push(next);
            }
            lease.grow(open.len().saturating_sub(paid_for) * 2 * position.bytes())?;
            paid_for = paid_for.max(open.len());
        }
        Ok(())
    }

    fn require_simple(&self) -> Result<(), Flaw> {
        require(!self.may_revisit, "this rule must wait until the start cannot be revisited")
    }

    /// The cells that moves may step on. Of several starts, any may be an ordinary cell.
    fn set_off(&self) -> Position {
        let mut live = self.live.clone();
        if let Some(start) = sole(&self.ends[0]) {
            live.start_on(start, self.may_revisit);
        }
        live
    }

    /// The paths with this end on one of `cells`, and then all the others.
    fn split(self, end: usize, cells: &[i64]) -> Result<Vec<Open>, Flaw> {
        // Then a path with its other end on a listed cell is, read backward, among the first.
        let is_symmetric = !self.may_revisit
            && self.ends[0] == self.ends[1]
            && [&self.live.due, &self.aside].iter().all(|due| due.are_symmetric())
            && self.live.strides.iter().eq(self.live.strides.iter().rev());
        let (mut listed, mut others) = (self.ends.clone(), self.ends.clone());
        listed[end].fill(false);
        for &number in cells {
            let cell = self.live.cell(number)?;
            listed[end][cell] = self.ends[end][cell];
            others[end][cell] = false;
            others[1 - end][cell] &= !is_symmetric;
        }
        let part = |ends| Open::Paths(self.clone().between(ends));
        Ok(vec![part(listed), part(others)])
    }

    /// The paths after their first step if they may revisit the start, since those meet no cell twice.
    fn simple(mut self) -> Result<Paths, Flaw> {
        if std::mem::take(&mut self.may_revisit) {
            require(self.live.least > 1, "a path of one step has nothing after that step")?;
            self.live.least -= 1;
            let starts = std::mem::replace(&mut self.ends[0], vec![false; self.live.cells()]);
            for start in members(&starts) {
                for next in WAYS.into_iter().filter_map(|way| self.live.beside(start, way)) {
                    self.ends[0][next] = true;
                }
            }
        }
        Ok(self)
    }

    fn colors_at(&self, end: usize) -> impl Iterator<Item = usize> + use<> {
        let counts = self.live.color_counts(members(&self.ends[end]));
        (0..2).filter(move |&color| counts[color] > 0)
    }

    fn wants_no_length(&self) -> bool {
        self.colors_at(0)
            .all(|first| self.colors_at(1).all(|last| self.live.least_with_parity(first ^ last).is_none()))
    }

    /// From either end, a path's cells have that end's color and the other in turn.
    fn lacks_a_color(&self) -> bool {
        let (counts, least) = (self.live.live_counts().map(i128::from), self.live.least);
        let lacks = |own: usize| counts[own] < least / 2 + 1 || counts[1 - own] < (least + 1) / 2;
        (0..2).any(|end| self.colors_at(end).all(lacks))
    }
}

fn members(set: &[bool]) -> impl Iterator<Item = usize> {
    (0..set.len()).filter(|&cell| set[cell])
}

fn sole(set: &[bool]) -> Option<usize> {
    let mut members = members(set);
    members.next().filter(|_| members.next().is_none())
}
