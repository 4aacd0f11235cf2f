//! Lowers free ends, loops and "all cells" to plain cases, the *candidates*. Each path of a case is
//! a path of exactly one of them.
//!
//! - A free end gives one candidate for each cell that it could be.
//! - A loop leaves its first cell by one neighbor and comes back by another, so it is a path between
//!   those two. With no start, its first cell is the first in reading order. That is a corner, so the
//!   path goes from the cell on its right to the one below, over later cells only.
//!
//! There can be millions, so they are made one at a time, the most promising first.

mod count;
mod questions;
mod sieve;
#[cfg(test)]
mod tests;
mod turns;
mod window;

use std::collections::VecDeque;

use self::sieve::{Ranking, Sieve};
use self::window::Window;
use crate::budget::{Meter, Stop};
use crate::model::{Board, Cell, Direction, Path, Rule};

/// A plain case, with the way back for its paths.
pub struct Candidate {
    pub board: Board,
    pub rule: Rule,
    /// The first cell of its paths, if they must name it.
    named_start: Option<Cell>,
    /// A loop's first and last step.
    closing: Option<[Direction; 2]>,
}

/// A candidate in a few bytes, with cells of the whole board.
#[derive(Clone, Copy)]
struct Pick {
    ends: [Cell; 2],
    /// The first cell of a loop.
    pivot: Option<Cell>,
    /// No path of the case by this candidate is longer.
    bound: usize,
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

impl Candidate {
    /// The path of the case that one of its own stands for.
    pub fn path(&self, own: Path) -> Path {
        let whole = match self.closing {
            Some([first, last]) => {
                Path::from_iter([first]).followed_by(&own).followed_by(&Path::from_iter([last]))
            }
            None => own,
        };
        whole.with_start(self.named_start)
    }

    /// The steps that `path` adds.
    fn added_steps(&self) -> usize {
        self.closing.map_or(0, |steps| steps.len())
    }
}

impl Candidates {
    /// Those that may have a path which obeys `rule`. A plain case is its own one candidate.
    pub fn of(board: &Board, rule: &Rule, meter: &mut Meter) -> Result<Candidates, Stop> {
        Candidates::sifted_by(Sieve::new(board, rule, true), meter)
    }

    fn sifted_by(sieve: Sieve, meter: &mut Meter) -> Result<Candidates, Stop> {
        let (mut ready, mut untried, mut waiting) = (VecDeque::new(), Ranking::empty(meter), VecDeque::new());
        let bound = sieve.board.open_count();
        match (sieve.rule.is_loop(), sieve.board.fixed_start(), sieve.board.fixed_target()) {
            (false, Some(start), Some(target)) => {
                ready.push_back(Pick { ends: [start, target], pivot: None, bound })
            }
            _ if sieve.is_hopeless() => {}
            (true, Some(start), _) => ready.extend(sieve.loops_through(start, meter)?),
            (true, None, _) => untried = sieve.first_cells_of_loops(meter)?,
            (false, None, None) => untried = sieve.starts(meter)?,
            (false, Some(cell), None) | (false, None, Some(cell)) => {
                waiting.push_back(Origin { cell, picked: 0, bound })
            }
        }
        Ok(Candidates { sieve, ready, untried, partners: None, waiting, is_newcomer_due: true })
    }

    pub fn next(&mut self, meter: &mut Meter) -> Result<Option<Candidate>, Stop> {
        self.pick(meter)?.map(|pick| self.build(pick, meter)).transpose()
    }

    /// From now on, leaves out those with no path of `length` or more.
    fn want_at_least(&mut self, length: usize) {
        self.sieve.least = self.sieve.least.max(length);
    }

    /// No path of those yet to be picked is longer.
    fn bound(&self) -> usize {
        let in_hand = self.partners.iter().map(|(origin, partners, _)| origin.bound.min(partners.bound()));
        let origins = self.waiting.iter().map(|origin| origin.bound).chain(in_hand);
        origins.chain(self.ready.iter().map(|pick| pick.bound)).fold(self.untried.bound(), usize::max)
    }

    fn pick(&mut self, meter: &mut Meter) -> Result<Option<Pick>, Stop> {
        let least = self.sieve.least;
        if self.sieve.rule.is_plain_on(&self.sieve.board) {
            return Ok(self.ready.pop_front());
        }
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

    fn build(&self, Pick { ends, pivot, .. }: Pick, meter: &mut Meter) -> Result<Candidate, Stop> {
        let Sieve { board, rule, .. } = &self.sieve;
        if !rule.is_loop() && board.has_fixed_ends() {
            return Ok(Candidate {
                board: board.clone(),
                rule: between(board, rule, ends),
                named_start: None,
                closing: None,
            });
        }
        let is_start_free = board.fixed_start().is_none();
        let is_left = |cell: Cell| {
            pivot.is_none_or(|pivot| {
                if is_start_free { (cell.row, cell.col) > (pivot.row, pivot.col) } else { cell != pivot }
            })
        };
        let window = Window::between(board, ends, self.sieve.reach());
        meter.tick(window.cells() / 4)?;
        let way = |from: Cell, to: Cell| {
            Direction::ALL.into_iter().find(|way| way.from(from) == to).expect("they are neighbors")
        };
        Ok(Candidate {
            board: window.cut(board, ends.map(Some), is_left),
            rule: between(board, rule, ends),
            named_start: is_start_free.then(|| pivot.unwrap_or(ends[0])),
            closing: pivot.map(|pivot| [way(pivot, ends[0]), way(ends[1], pivot)]),
        })
    }
}

/// The plain rule for the paths between two cells.
fn between(board: &Board, rule: &Rule, [start, target]: [Cell; 2]) -> Rule {
    if rule.is_loop() {
        return Rule::default().with_length(rule.length().map(|length| length - 2));
    }
    if !rule.needs_board() {
        return rule.clone();
    }
    // Over all cells, a path that revisits its start takes one step more. The ends' colors say which it must.
    let revisits = rule.revisit_start()
        && (start.row + start.col + target.row + target.col + board.open_count()).is_multiple_of(2);
    rule.clone()
        .with_revisit_start(revisits)
        .with_length(Some((board.open_count() - usize::from(!revisits)) as u64))
}
