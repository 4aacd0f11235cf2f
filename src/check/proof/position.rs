//! A path begun, and the rules that need only its free cells.

use std::rc::Rc;

use super::clues::{Due, Sides, has_side, numbered};
use super::{Flaw, require};
use crate::budget::Meter;
use crate::model::{Board, Clues};

/// Up, down, left and right. The opposite of a way is `way ^ 1`.
pub const WAYS: [usize; 4] = [0, 1, 2, 3];
pub const DOWN: usize = 1;
pub const RIGHT: usize = 3;
/// The head and the target of a position that has no ends yet.
const NOWHERE: usize = usize::MAX;

/// To refute it is to show that no path from `head` over free cells ends the pattern on `target`
/// with from `least` to `most` steps, and meets what is `due`. Cells are numbered row by row.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    rows: usize,
    cols: usize,
    /// One bit a cell. The head is free only before the first move, if the start may be revisited.
    free: Vec<u64>,
    fences: Sides,
    pub due: Due,
    pub head: usize,
    pub target: usize,
    pub strides: Rc<[u32]>,
    /// The index of the next stride.
    pub phase: usize,
    pub least: i128,
    pub most: Option<i128>,
}

impl Position {
    /// A length is a whole number of patterns, and at least one.
    pub fn without_ends(
        board: &Board,
        strides: &[u32],
        clues: &Clues,
        least: u128,
        most: Option<u64>,
    ) -> Position {
        let (fences, due) = numbered(board, clues);
        Position {
            rows: board.rows(),
            cols: board.cols(),
            free: board.words().to_vec(),
            fences,
            due,
            head: NOWHERE,
            target: NOWHERE,
            strides: strides.into(),
            phase: 0,
            least: least.max(1).next_multiple_of(period(strides)) as i128,
            most: most.map(i128::from),
        }
    }

    /// Each step changes the color, so the ends fix the parity of the length.
    pub fn with_ends(mut self, head: usize, target: usize, may_revisit: bool) -> Position {
        self.target = target;
        self.start_on(head, may_revisit);
        match self.least_with_parity(self.color(head) ^ self.color(target)) {
            Some(least) => Position { least, ..self },
            None => Position { least: 1, most: Some(0), ..self },
        }
    }

    /// Before the first move, the least wanted length that is even for 0 and odd for 1.
    pub fn least_with_parity(&self, parity: usize) -> Option<i128> {
        let lengths = [self.least, self.least + period(&self.strides) as i128];
        lengths.into_iter().find(|&length| length % 2 == parity as i128 && self.allows(length))
    }

    pub fn shortened(self, steps: u32) -> Position {
        let steps = i128::from(steps);
        Position { least: (self.least - steps).max(0), most: self.most.map(|most| most - steps), ..self }
    }

    pub fn start_on(&mut self, cell: usize, may_revisit: bool) {
        self.head = cell;
        self.due.meet(cell);
        if !may_revisit {
            self.take(cell);
        }
    }

    pub fn reverse_pattern(&mut self) {
        self.strides = self.strides.iter().rev().copied().collect();
    }

    /// Before the first move, a path read backward is one under the reversed pattern. Only the fences still hold.
    pub fn turn_round(&mut self) -> Result<(), Flaw> {
        self.require_simple()?;
        let head = std::mem::replace(&mut self.target, self.head);
        self.free[self.target / 64] |= 1 << (self.target % 64);
        self.due = Due::default();
        self.start_on(head, false);
        self.reverse_pattern();
        Ok(())
    }

    pub fn cells(&self) -> usize {
        self.rows * self.cols
    }

    pub fn color(&self, cell: usize) -> usize {
        (cell / self.cols + cell % self.cols) % 2
    }

    pub fn color_counts(&self, cells: impl Iterator<Item = usize>) -> [i64; 2] {
        let mut counts = [0; 2];
        cells.for_each(|cell| counts[self.color(cell)] += 1);
        counts
    }

    pub fn live_counts(&self) -> [i64; 2] {
        self.color_counts((0..self.cells()).filter(|&cell| self.is_live(cell)))
    }

    pub fn is_free(&self, cell: usize) -> bool {
        self.free[cell / 64] >> (cell % 64) & 1 == 1
    }

    pub fn take(&mut self, cell: usize) {
        self.free[cell / 64] &= !(1 << (cell % 64));
    }

    /// Whether the rest of the path may hold the cell.
    pub fn is_live(&self, cell: usize) -> bool {
        cell == self.head || self.is_free(cell)
    }

    /// Whether a cell that the path must still step on is gone.
    pub fn has_lost_a_clue(&self) -> bool {
        self.due.cells().any(|cell| cell == self.cells() || !self.is_free(cell))
    }

    /// The memory that a copy of it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Position>() + self.cells() / 8 + self.due.bytes()
    }

    pub fn is_end(&self, cell: usize) -> bool {
        cell == self.head || cell == self.target
    }

    /// The neighbor, if it is live and no fence is between.
    pub fn beside(&self, cell: usize, way: usize) -> Option<usize> {
        let other = match way {
            0 => cell.checked_sub(self.cols),
            DOWN => Some(cell + self.cols).filter(|&below| below < self.cells()),
            2 => (!cell.is_multiple_of(self.cols)).then(|| cell - 1),
            _ => Some(cell + 1).filter(|right| !right.is_multiple_of(self.cols)),
        };
        other.filter(|&other| self.is_live(other) && !has_side(&self.fences, cell, way))
    }

    pub fn cell(&self, number: i64) -> Result<usize, Flaw> {
        let cell = usize::try_from(number).ok().filter(|&cell| cell < self.cells() && self.is_live(cell));
        cell.ok_or(Flaw::Invalid("a cell is off the board, a wall or used"))
    }

    /// Some rules hold only for paths that meet no cell twice.
    pub fn require_simple(&self) -> Result<(), Flaw> {
        let is_simple = self.head == NOWHERE || !self.is_free(self.head);
        require(is_simple, "this rule must wait until the start cannot be revisited")
    }

    /// The edges out of `cells`, each as a cell and a way. They must hold neither end.
    pub fn ways_out(&self, cells: &mut [i64]) -> Result<Vec<(usize, usize)>, Flaw> {
        cells.sort_unstable();
        let mut out = Vec::new();
        for same in cells.chunk_by(|a, b| a == b) {
            let cell = self.cell(same[0])?;
            require(!self.is_end(cell), "the cells hold an end of the path")?;
            let is_outside = |other: usize| cells.binary_search(&(other as i64)).is_err();
            let ways = WAYS.into_iter().filter(|&way| self.beside(cell, way).is_some_and(is_outside));
            out.extend(ways.map(|way| (cell, way)));
        }
        Ok(out)
    }

    /// A path would have to enter and to leave by the same cell.
    pub fn close_pocket(&mut self, cells: &mut [i64]) -> Result<(), Flaw> {
        self.require_simple()?;
        let mut doors: Vec<_> =
            self.ways_out(cells)?.iter().map(|&(cell, way)| self.beside(cell, way)).collect();
        doors.dedup();
        require(doors.len() <= 1, "the pocket has more than one neighbor")?;
        cells.iter().for_each(|&cell| self.take(cell as usize));
        Ok(())
    }

    pub fn wants_no_length(&self) -> bool {
        self.most.is_some_and(|most| most < self.least)
    }

    /// The first step is on the other color than the head's, the second on the same, and so on.
    pub fn lacks_a_color(&self) -> bool {
        let free = self.color_counts((0..self.cells()).filter(|&cell| self.is_free(cell))).map(i128::from);
        let own = self.color(self.head);
        free[own] < self.least / 2 || free[1 - own] < (self.least + 1) / 2
    }

    /// Where a move ends, if it is over free cells and meets the target only to end the pattern.
    fn landing(&self, mut cell: usize, phase: usize, way: usize) -> Option<usize> {
        for step in 1..=self.strides[phase] {
            cell = self.beside(cell, way).filter(|&next| self.is_free(next) && !self.due.bar(cell, way))?;
            let ends_pattern = step == self.strides[phase] && phase + 1 == self.strides.len();
            if cell == self.target && !ends_pattern {
                return None;
            }
        }
        Some(cell)
    }

    fn allows(&self, steps: i128) -> bool {
        self.most.is_none_or(|most| steps <= most)
    }

    /// No move from the listed states reaches a target in time.
    pub fn check_reach(
        &self,
        heads: impl Iterator<Item = usize>,
        is_target: impl Fn(usize) -> bool,
        pairs: &mut [i64],
        meter: &mut Meter,
    ) -> Result<(), Flaw> {
        self.each_listed_move(heads, pairs, meter, |_, phase, _, end| {
            require(phase + 1 < self.strides.len() || !is_target(end), "a move reaches the target")
        })
    }

    /// Whether each cell is on a move from a listed state.
    pub fn passed(
        &self,
        heads: impl Iterator<Item = usize>,
        pairs: &mut [i64],
        meter: &mut Meter,
    ) -> Result<Vec<bool>, Flaw> {
        let mut is_passed = vec![false; self.cells()];
        self.each_listed_move(heads, pairs, meter, |cell, phase, way, _| {
            self.line(cell, way)
                .take(self.strides[phase] as usize + 1)
                .for_each(|cell| is_passed[cell] = true);
            Ok(())
        })?;
        Ok(is_passed)
    }

    fn line(&self, from: usize, way: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), move |&cell| self.beside(cell, way))
    }

    /// By induction over its moves, a path that is not too long is always at a listed state, with at
    /// least as many steps as the label says. So `visit` gets each of its moves: a cell, a phase, a way and an end.
    fn each_listed_move(
        &self,
        mut heads: impl Iterator<Item = usize>,
        pairs: &mut [i64],
        meter: &mut Meter,
        mut visit: impl FnMut(usize, usize, usize, usize) -> Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        let (labels, rest) = pairs.as_chunks_mut::<2>();
        require(rest.is_empty(), "expected pairs of numbers")?;
        labels.sort_unstable();
        let phases = self.strides.len();
        let is_listed = |cell: usize, phase: usize, steps: i64| {
            let found = labels.binary_search_by_key(&((cell * phases + phase) as i64), |&[state, _]| state);
            found.is_ok_and(|index| labels[index][1] <= steps)
        };
        require(
            heads.all(|head| is_listed(head, self.phase, 0)),
            "the position itself is not listed with 0 steps",
        )?;
        for &[state, steps] in labels.iter() {
            let cell = self.cell(state.div_euclid(phases as i64))?;
            let phase = state as usize % phases;
            let steps = steps + i64::from(self.strides[phase]);
            meter.tick(self.strides[phase].min(4096) as usize)?;
            for way in WAYS.into_iter().filter(|_| self.allows(steps.into())) {
                let Some(end) = self.landing(cell, phase, way) else { continue };
                visit(cell, phase, way, end)?;
                require(is_listed(end, (phase + 1) % phases, steps), "a move leads out of the list")?;
            }
        }
        Ok(())
    }

    /// The positions after the moves that neither break a clue, end on the target nor make the path too long.
    pub fn after_each_move(&self) -> Result<Vec<Position>, Flaw> {
        let (stride, mut positions) = (self.strides[self.phase], Vec::new());
        for way in WAYS.into_iter().filter(|_| self.allows(stride.into())) {
            let Some(end) = self.landing(self.head, self.phase, way) else { continue };
            let mut next = Position {
                head: end,
                phase: (self.phase + 1) % self.strides.len(),
                ..self.clone().shortened(stride)
            };
            let is_allowed = self.line(self.head, way).skip(1).take(stride as usize).all(|cell| {
                next.take(cell);
                next.due.step_onto(cell)
            });
            if is_allowed && end == self.target {
                require(next.least > 0 || next.due.cells().next().is_some(), "a move completes a path")?;
            } else if is_allowed {
                positions.push(next);
            }
        }
        Ok(positions)
    }
}

fn period(strides: &[u32]) -> u128 {
    strides.iter().map(|&stride| u128::from(stride)).sum()
}
