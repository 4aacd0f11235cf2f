//! Shares the work among candidates, so that a hard one cannot hide an easy one.
//!
//! A candidate that outlasts its turn waits with nothing but its ends, and later begins again with a
//! longer turn. That wastes a fraction of its work, and keeps the memory flat however many wait.

use std::collections::VecDeque;

use super::sieve::Sieve;
use super::{Candidate, Candidates, Pick};
use crate::budget::Stop;
use crate::model::{Board, Rule};
use crate::solver::Solver;

/// The first turn, for each open cell. It covers the scheduler's first round.
const FIRST_NODES: u64 = 16;
/// Turns grow by this factor, and so does the number of candidates that wait.
const GROWTH: usize = 4;

pub struct Turns {
    candidates: Candidates,
    /// Each with the number of turns that it has had.
    waiting: VecDeque<(Pick, u32)>,
    /// How many more may be left waiting before the first of them has its next turn.
    places: usize,
    /// The greatest bound of those that ran out of memory.
    given_up: Option<usize>,
}

impl Turns {
    pub fn new(solver: &mut Solver, board: &Board, rule: &Rule) -> Result<Turns, Stop> {
        let candidates = solver.candidates(board, rule)?;
        Ok(Turns { candidates, waiting: VecDeque::new(), places: 1, given_up: None })
    }

    /// From now on, passes over the candidates with no path of `length` or more.
    pub fn want_at_least(&mut self, length: usize) {
        self.candidates.want_at_least(length);
        self.waiting.retain(|(pick, _)| pick.bound >= length);
        self.given_up = self.given_up.filter(|&bound| bound >= length);
    }

    /// No path of the candidates that are not settled is longer.
    pub fn bound(&self) -> usize {
        let picked = self.waiting.iter().map(|(pick, _)| pick.bound).chain(self.given_up);
        picked.fold(self.candidates.bound(), usize::max)
    }

    /// Lets `settle` work on the next candidate for one turn. It may lower the candidate's bound.
    /// False if all are settled.
    pub fn play(
        &mut self,
        solver: &mut Solver,
        settle: impl FnOnce(&mut Solver, &Candidate, &mut usize) -> Result<(), Stop>,
    ) -> Result<bool, Stop> {
        let is_open = self.places > 0 || self.waiting.is_empty();
        let newcomer = if is_open { self.candidates.pick(&mut solver.meter)? } else { None };
        let Some((mut pick, had)) = newcomer.map(|pick| (pick, 0)).or_else(|| self.waiting.pop_front())
        else {
            return self.given_up.map_or(Ok(false), |_| Err(Stop::Memory));
        };
        let is_alone = self.waiting.is_empty() && self.candidates.bound() < self.candidates.sieve.least;
        let ended = self.candidates.build(pick, &mut solver.meter).and_then(|candidate| {
            let first = FIRST_NODES * candidate.board.open_count() as u64;
            let nodes =
                if is_alone { u64::MAX } else { (GROWTH as u64).saturating_pow(had).saturating_mul(first) };
            solver.meter.spend(1)?;
            let turn = solver.meter.begin_turn(nodes);
            let ended = settle(solver, &candidate, &mut pick.bound);
            solver.meter.end_turn(turn, ended)
        });
        match ended {
            Ok(Some(())) => {}
            Err(Stop::Memory) => self.given_up = self.given_up.max(Some(pick.bound)),
            Ok(None) | Err(_) => {
                self.waiting.push_back((pick, had + 1));
                self.places = if had == 0 { self.places.saturating_sub(1) } else { GROWTH - 1 };
                ended?;
            }
        }
        Ok(true)
    }
}

impl Solver {
    /// A named configuration, and a prune of the user's own, see each candidate on the whole board.
    pub(super) fn candidates(&mut self, board: &Board, rule: &Rule) -> Result<Candidates, Stop> {
        match self.techniques() {
            None => Candidates::of(board, rule, &mut self.meter),
            Some(_) => Candidates::sifted_by(Sieve::new(board, rule, false), &mut self.meter),
        }
    }
}
