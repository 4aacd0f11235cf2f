//! The pairs of fixed ends that free ends and loops come to, the *candidates*. Each path of a case is
//! a path between exactly one of them.
//!
//! - A free end gives one candidate for each cell that it could be.
//! - A loop leaves its first cell by one neighbor and comes back by another, so it is a path between
//!   those two. With no start, its first cell is the first in reading order. That is a corner, so the
//!   path goes from the cell on its right to the one below, over later cells only.
//!
//! There can be millions, so they are made one at a time, the most promising first.

mod sieve;

use std::collections::VecDeque;

use self::sieve::{Ranking, Sieve};
use super::Part;
use crate::budget::{Meter, Stop};
use crate::model::{Board, Cell, Direction, Features, Rule, Transform};

/// On a smaller board, the sieve takes too little to be worth sparing.
const GUESSED_CELLS: usize = 1 << 14;

/// A candidate in a few bytes, with cells of the whole board.
#[derive(Clone, Copy)]
pub struct Pick {
    pub ends: [Cell; 2],
    /// The first cell of a loop.
    pub pivot: Option<Cell>,
    /// No path of the case by this candidate is longer.
    pub bound: usize,
}

/// A cell that is given or chosen as one end, and how many of its partners have been picked.
#[derive(Clone, Copy)]
struct Origin {
    cell: Cell,
    picked: usize,
    bound: usize,
}

pub struct Candidates {
    sieve: Sieve,
    ready: VecDeque<Pick>,
    /// With both ends free, the starts not yet tried. For loops with no start, the first cells.
    untried: Ranking,
    /// The origin in hand, its other partners, and how many of them it may still give.
    partners: Option<(Origin, Ranking, usize)>,
    /// Origins take turns, so that the many partners of one do not hold up the rest.
    waiting: VecDeque<Origin>,
    is_newcomer_due: bool,
}

impl Candidates {
    /// Those that may have a path which obeys `rule`. Without `may_crop`, each has the whole board.
    pub fn new(board: &Board, rule: &Rule, may_crop: bool, meter: &mut Meter) -> Result<Candidates, Stop> {
        let sieve = Sieve::new(board, rule, may_crop);
        let (mut ready, mut untried, mut waiting) = (VecDeque::new(), Ranking::empty(meter), VecDeque::new());
        match (sieve.rule.is_loop(), sieve.board.fixed_start(), sieve.board.fixed_target()) {
            _ if sieve.is_hopeless() => {}
            (true, Some(start), _) => ready.extend(sieve.loops_through(start, meter)?),
            (true, None, _) => untried = sieve.first_cells_of_loops(meter)?,
            (false, None, None) => untried = sieve.starts(meter)?,
            (false, Some(cell), _) | (false, _, Some(cell)) => {
                waiting.push_back(Origin { cell, picked: 0, bound: board.open_count() })
            }
        }
        Ok(Candidates { sieve, ready, untried, partners: None, waiting, is_newcomer_due: true })
    }

    /// From now on, leaves out those with no path of `length` or more.
    pub fn want_at_least(&mut self, length: usize) {
        self.sieve.least = self.sieve.least.max(length);
    }

    /// No path of those yet to be picked is longer.
    pub fn bound(&self) -> usize {
        let in_hand = self.partners.iter().map(|(origin, partners, _)| origin.bound.min(partners.bound()));
        let origins = self.waiting.iter().map(|origin| origin.bound).chain(in_hand);
        origins.chain(self.ready.iter().map(|pick| pick.bound)).fold(self.untried.bound(), usize::max)
    }

    pub fn is_empty(&self) -> bool {
        self.bound() < self.sieve.least
    }

    /// How many are left, up to `most`.
    pub fn look_ahead(&mut self, most: usize, meter: &mut Meter) -> Result<usize, Stop> {
        let mut ahead = std::mem::take(&mut self.ready);
        while ahead.len() < most
            && let Some(pick) = self.pick(meter)?
        {
            ahead.push_back(pick);
        }
        self.ready = ahead;
        Ok(self.ready.len())
    }

    /// The cells that the paths of a candidate can reach.
    pub fn window(&self, pick: Pick) -> Transform {
        Transform::between(&self.sieve.board, pick.ends, self.sieve.reach())
    }

    pub fn pick(&mut self, meter: &mut Meter) -> Result<Option<Pick>, Stop> {
        let least = self.sieve.least;
        if let Some(pick) = std::iter::from_fn(|| self.ready.pop_front()).find(|pick| pick.bound >= least) {
            return Ok(Some(pick));
        }
        if self.sieve.rule.is_loop() {
            let ends = |cell| [Direction::Right, Direction::Down].map(|way| way.from(cell));
            let first_cell = self.untried.pop(least);
            return Ok(first_cell.map(|(cell, bound)| Pick { ends: ends(cell), pivot: Some(cell), bound }));
        }
        loop {
            if let Some((mut origin, mut partners, allowance)) = self.partners.take() {
                origin.bound = origin.bound.min(partners.bound());
                if allowance == 0 {
                    self.waiting.push_back(origin);
                } else if let Some((partner, _)) = partners.pop(least).filter(|_| origin.bound >= least) {
                    self.partners =
                        Some((Origin { picked: origin.picked + 1, ..origin }, partners, allowance - 1));
                    let is_target = self.sieve.board.fixed_target().is_some();
                    let ends = if is_target { [partner, origin.cell] } else { [origin.cell, partner] };
                    return Ok(Some(Pick { ends, pivot: None, bound: origin.bound }));
                }
            }
            if (self.is_newcomer_due || self.waiting.is_empty())
                && let Some((cell, bound)) = self.untried.pop(least)
            {
                self.waiting.push_front(Origin { cell, picked: 0, bound });
            }
            self.is_newcomer_due = !self.is_newcomer_due;
            let Some(&origin) = self.waiting.front() else { return Ok(None) };
            if origin.bound >= least {
                let partners = self.sieve.partners(origin.cell, origin.picked, meter)?;
                let is_alone = self.waiting.len() == 1 && self.untried.bound() < least;
                self.partners =
                    Some((origin, partners, if is_alone { usize::MAX } else { origin.picked + 1 }));
            }
            self.waiting.pop_front();
        }
    }
}

/// A candidate of a large board that is worth a try before the sieve: from the first open cell, or the
/// fixed end, to the last that the length reaches.
pub fn guess(board: &Board, rule: &Rule) -> Option<Part> {
    let is_simple = Features::of(board, rule).are_within(Features::FREE_END.and(Features::SIDES));
    let whole = (is_simple && !board.has_fixed_ends() && board.cells() >= GUESSED_CELLS)
        .then(|| Part::whole(board, rule))?;
    let length = whole.problem.length().filter(|&length| length < board.cells())?;
    let origin = board.fixed_start().or(board.fixed_target());
    let origin = origin.or_else(|| {
        (0..board.cells() as u32).map(|index| board.cell_at(index)).find(|&cell| board.is_open(cell))
    })?;
    let near = Transform::around(board, origin, length);
    let [rows, cols] = near.size();
    let mut cells = (0..rows * cols).rev().map(|index| near.source(Cell::new(index / cols, index % cols)));
    let is_in_reach =
        |cell: Cell| length.checked_sub(cell.distance(origin)).is_some_and(|spare| spare % 2 == 0);
    let partner = cells.find(|&cell| cell != origin && is_in_reach(cell) && board.is_open(cell))?;
    let ends = if board.fixed_target().is_some() { [partner, origin] } else { [origin, partner] };
    whole.between(Pick { ends, pivot: None, bound: length }, Transform::between(board, ends, length))
}
