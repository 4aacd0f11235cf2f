//! `auto`: which portfolio answers which question.
//!
//! With single steps and a free start, a path is a first step and then a simple path from there, on
//! the board with the start open. So such a case is up to four ordinary ones.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::{Engines, Progress};
use crate::budget::{Meter, Stop};
use crate::check::check_path;
use crate::engine::Techniques;
use crate::model::{Board, Direction, Outcome, Path, Reason, Rule};

/// Each first step, with the board of what follows it. `None` where that step is the whole path.
fn first_steps(board: &Board) -> impl Iterator<Item = (Direction, Option<Board>)> + '_ {
    let steps = Direction::ALL.into_iter().filter(|step| board.is_open(step.from(board.start())));
    steps.map(|step| (step, board.with_start(step.from(board.start())).ok()))
}

fn after(step: Direction, rest: &Path) -> Path {
    std::iter::once(step).chain(rest.steps()).collect()
}

fn length_of(rule: &Rule) -> Option<usize> {
    // The solver has already refused a length past the board's size.
    rule.length().map(|length| length as usize)
}

impl Engines {
    #[inline]
    pub(super) fn solve_auto(
        &mut self,
        board: &Board,
        rule: &Rule,
        meter: &mut Meter,
    ) -> Result<Outcome, Stop> {
        match self.search_briefly(board, rule, meter)? {
            Some(outcome) => Ok(outcome),
            None => self.solve_at_length(board, rule, meter),
        }
    }

    #[inline(never)]
    pub(super) fn solve_at_length(
        &mut self,
        board: &Board,
        rule: &Rule,
        meter: &mut Meter,
    ) -> Result<Outcome, Stop> {
        let outcome = match length_of(rule) {
            _ if !rule.is_unit() => self.solve_strided(board, rule, meter),
            Some(length @ 1..) if rule.revisit_start() => self.solve_by_first_step(board, length, meter),
            length => self.solve_unit(board, length, meter),
        }?;
        // Beside the work done, the check costs nothing. A crash is better than a wrong answer.
        outcome
            .path
            .iter()
            .for_each(|path| check_path(board, rule, path).expect("an engine built a bad path"));
        Ok(outcome)
    }

    fn solve_by_first_step(
        &mut self,
        board: &Board,
        length: usize,
        meter: &mut Meter,
    ) -> Result<Outcome, Stop> {
        let mut reason = Reason::Reach;
        for (step, rest) in first_steps(board) {
            let outcome = match rest {
                Some(rest) => self.solve_auto(&rest, &Rule::exact(length as u64 - 1), meter)?,
                None if length == 1 => Outcome::found(Path::default(), Reason::Construction),
                None => continue,
            };
            match outcome.path {
                Some(rest) => return Ok(Outcome::found(after(step, &rest), outcome.reason)),
                None => reason = outcome.reason,
            }
        }
        Ok(Outcome::without_path(reason))
    }

    pub(super) fn longest_auto(
        &mut self,
        board: &Board,
        rule: &Rule,
        progress: &mut Progress,
        meter: &mut Meter,
    ) -> Result<Reason, Stop> {
        if !rule.is_unit() {
            return self.longest_strided(board, rule, progress, meter);
        }
        if !rule.revisit_start() {
            return self.longest_unit(board, progress, meter);
        }
        let mut reason = Ok(Reason::Reach);
        for (step, rest) in first_steps(board) {
            let mut best = Some(Path::default());
            if let Some(rest) = rest {
                let mut of_rest = Progress::new(&rest, &Rule::default());
                reason = self.longest_unit(&rest, &mut of_rest, meter);
                best = of_rest.best;
            }
            progress.offer(best.map(|rest| after(step, &rest)));
            reason?;
        }
        reason
    }

    pub(super) fn lengths_auto(
        &mut self,
        board: &Board,
        rule: &Rule,
        meter: &mut Meter,
    ) -> Result<(Vec<usize>, Reason), Stop> {
        if !rule.is_unit() {
            return self.lengths_strided(board, rule, meter);
        }
        if !rule.revisit_start() {
            return self.lengths_unit(board, meter);
        }
        let (mut lengths, mut reason) = (BTreeSet::new(), Reason::Reach);
        for (_, rest) in first_steps(board) {
            let of_rest;
            (of_rest, reason) = rest.map_or(Ok((vec![0], reason)), |rest| self.lengths_unit(&rest, meter))?;
            lengths.extend(of_rest.into_iter().map(|length| length + 1));
        }
        Ok((lengths.into_iter().collect(), reason))
    }

    pub(super) fn count_auto(
        &mut self,
        board: &Board,
        rule: &Rule,
        meter: &mut Meter,
    ) -> Result<(BigUint, Reason), Stop> {
        let length = length_of(rule);
        if !rule.is_unit() {
            return match self.solve_auto(board, rule, meter)? {
                Outcome { path: None, reason } => Ok((BigUint::ZERO, reason)),
                _ => self.count_by_search(board, rule, Techniques::LIGHT, meter),
            };
        }
        if !rule.revisit_start() || length == Some(0) {
            return self.count_unit(board, length, meter);
        }
        let (mut count, mut reason) = (BigUint::ZERO, Reason::Reach);
        let rest_length = length.map(|length| length - 1);
        for (_, rest) in first_steps(board) {
            let whole_path = || Ok((u8::from(rest_length.unwrap_or(0) == 0).into(), reason));
            let of_rest;
            (of_rest, reason) =
                rest.map_or_else(whole_path, |rest| self.count_unit(&rest, rest_length, meter))?;
            count += of_rest;
        }
        Ok((count, reason))
    }
}
