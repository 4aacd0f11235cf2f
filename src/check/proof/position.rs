//! A path begun, and the rules that need only its free cells.

use super::{Flaw, require};
use crate::budget::Meter;
use crate::model::evidence::Statement;
use crate::model::{Board, Rule, RuleParts};

/// Up, down, left and right. The opposite of a way is `way ^ 1`.
pub const WAYS: [usize; 4] = [0, 1, 2, 3];
pub const DOWN: usize = 1;
pub const RIGHT: usize = 3;

/// To refute it is to show that no path from `head` over free cells ends the pattern on `target`
/// with from `least` to `most` steps. Cells are numbered row by row.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position<'a> {
    rows: usize,
    cols: usize,
    /// One bit a cell. The head is free only before the first move, if the start may be revisited.
    free: Vec<u64>,
    pub head: usize,
    pub target: usize,
    pub strides: &'a [u32],
    /// The index of the next stride.
    pub phase: usize,
    pub least: i128,
    most: Option<i128>,
}

impl<'a> Position<'a> {
    pub fn first(board: &Board, rule: &'a Rule, statement: Statement) -> Position<'a> {
        let RuleParts { strides, extent, revisit_start, is_loop: _ } = rule.parts();
        let length = extent.length();
        let (least, most) = match statement {
            Statement::NoPath => (length.map_or(1, u128::from), length.map(i128::from)),
            Statement::NoneLonger(length) => (length as u128 + 1, None),
        };
        let (rows, cols, free) = (board.rows(), board.cols(), board.words().to_vec());
        let (head, target) = (board.start_index(), board.target_index());
        let mut first =
            Position { rows, cols, free, head, target, strides, phase: 0, least: 1, most: Some(0) };
        if !revisit_start {
            first.take(head);
        }
        // A length is a whole number of patterns, and each step changes the color.
        let period = strides.iter().map(|&stride| u128::from(stride)).sum();
        let whole = least.max(1).next_multiple_of(period);
        let parity = (first.color(head) ^ first.color(target)) as u128;
        if let Some(least) = [whole, whole + period].into_iter().find(|length| length % 2 == parity) {
            (first.least, first.most) = (least as i128, most);
        }
        first
    }

    /// Before the first move, a path read backward is one under the reversed pattern.
    pub fn turn_round(&mut self, reversed: &'a [u32]) -> Result<(), Flaw> {
        self.require_simple()?;
        (self.head, self.target, self.strides) = (self.target, self.head, reversed);
        self.free[self.target / 64] |= 1 << (self.target % 64);
        self.take(self.head);
        Ok(())
    }

    pub fn cells(&self) -> usize {
        self.rows * self.cols
    }

    fn color(&self, cell: usize) -> usize {
        (cell / self.cols + cell % self.cols) % 2
    }

    fn is_free(&self, cell: usize) -> bool {
        self.free[cell / 64] >> (cell % 64) & 1 == 1
    }

    fn take(&mut self, cell: usize) {
        self.free[cell / 64] &= !(1 << (cell % 64));
    }

    /// Whether the rest of the path may hold the cell.
    pub fn is_live(&self, cell: usize) -> bool {
        cell == self.head || self.is_free(cell)
    }

    pub fn is_end(&self, cell: usize) -> bool {
        cell == self.head || cell == self.target
    }

    /// The neighbor, if it is live.
    pub fn beside(&self, cell: usize, way: usize) -> Option<usize> {
        let other = match way {
            0 => cell.checked_sub(self.cols),
            DOWN => Some(cell + self.cols).filter(|&below| below < self.cells()),
            2 => (!cell.is_multiple_of(self.cols)).then(|| cell - 1),
            _ => Some(cell + 1).filter(|right| !right.is_multiple_of(self.cols)),
        };
        other.filter(|&other| self.is_live(other))
    }

    pub fn cell(&self, number: i64) -> Result<usize, Flaw> {
        let cell = usize::try_from(number).ok().filter(|&cell| cell < self.cells() && self.is_live(cell));
        cell.ok_or(Flaw::Invalid("a cell is off the board, a wall or used"))
    }

    /// Some rules hold only for paths that meet no cell twice.
    pub fn require_simple(&self) -> Result<(), Flaw> {
        require(!self.is_free(self.head), "this rule must wait until the start cannot be revisited")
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
        let mut free = [0; 2];
        for cell in (0..self.cells()).filter(|&cell| self.is_free(cell)) {
            free[self.color(cell) ^ self.color(self.head)] += 1;
        }
        free[0] < self.least / 2 || free[1] < (self.least + 1) / 2
    }

    /// Where a move ends, if it is over free cells and meets the target only to end the pattern.
    fn landing(&self, mut cell: usize, phase: usize, way: usize) -> Option<usize> {
        for step in 1..=self.strides[phase] {
            cell = self.beside(cell, way).filter(|&cell| self.is_free(cell))?;
            let ends_pattern = step == self.strides[phase] && phase + 1 == self.strides.len();
            if cell == self.target && !ends_pattern {
                return None;
            }
        }
        Some(cell)
    }

    fn allows(&self, steps: i64) -> bool {
        self.most.is_none_or(|most| i128::from(steps) <= most)
    }

    /// By induction over its moves, a path that is not too long is always at a listed state, with
    /// at least as many steps as the label says. No move from those reaches the target in time.
    pub fn check_reach(&self, pairs: &mut [i64], meter: &mut Meter) -> Result<(), Flaw> {
        let (labels, rest) = pairs.as_chunks_mut::<2>();
        require(rest.is_empty(), "expected pairs of numbers")?;
        labels.sort_unstable();
        let phases = self.strides.len();
        let is_listed = |cell: usize, phase: usize, steps: i64| {
            let found = labels.binary_search_by_key(&((cell * phases + phase) as i64), |&[state, _]| state);
            found.is_ok_and(|index| labels[index][1] <= steps)
        };
        require(is_listed(self.head, self.phase, 0), "the position itself is not listed with 0 steps")?;
        for &[state, steps] in labels.iter() {
            let cell = self.cell(state.div_euclid(phases as i64))?;
            let phase = state as usize % phases;
            let steps = steps + i64::from(self.strides[phase]);
            meter.tick(self.strides[phase].min(4096) as usize)?;
            for end in WAYS
                .into_iter()
                .filter(|_| self.allows(steps))
                .filter_map(|way| self.landing(cell, phase, way))
            {
                require(end != self.target, "a move reaches the target")?;
                require(is_listed(end, (phase + 1) % phases, steps), "a move leads out of the list")?;
            }
        }
        Ok(())
    }

    /// The positions after the moves that neither end on the target nor make the path too long.
    pub fn after_each_move(&self) -> Result<Vec<Position<'a>>, Flaw> {
        let (stride, mut positions) = (self.strides[self.phase], Vec::new());
        for way in WAYS.into_iter().filter(|_| self.allows(stride.into())) {
            let Some(end) = self.landing(self.head, self.phase, way) else { continue };
            if end == self.target {
                require(self.least > stride.into(), "a move completes a path")?;
                continue;
            }
            let mut next = Position {
                head: end,
                phase: (self.phase + 1) % self.strides.len(),
                least: (self.least - i128::from(stride)).max(0),
                most: self.most.map(|most| most - i128::from(stride)),
                ..self.clone()
            };
            let line = std::iter::successors(Some(self.head), |&cell| self.beside(cell, way));
            line.skip(1).take(stride as usize).for_each(|cell| next.take(cell));
            positions.push(next);
        }
        Ok(positions)
    }
}
