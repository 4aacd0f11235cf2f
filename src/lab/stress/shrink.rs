//! Makes a failing input smaller for as long as it still fails: fewer cases, then fewer rows and
//! columns, fewer walls and a shorter length. Every candidate stays within the judge's limits.

use std::time::{Duration, Instant};

use super::{Counterexample, Misbehavior, Stress};
use crate::batch::Failure;
use crate::format::Case;
use crate::lab::Judge;
use crate::model::{Board, Cell};

/// Fresh smaller cases tried in the place of one that no small change shrinks.
const FRESH_TRIES: usize = 250;

struct Shrinker<'a> {
    stress: &'a mut Stress,
    best: Counterexample,
    timeout: Duration,
    started: Instant,
    time: Duration,
}

impl Stress {
    /// The smallest failing input found in about `time`.
    pub fn shrink(&mut self, first: Counterexample, time: Duration) -> Result<Counterexample, Failure> {
        // Waiting out the whole time-out for each candidate would allow very few of them.
        let brief = (self.slowest_pass * 5).max(Duration::from_millis(100)).min(self.timeout);
        let is_hurried = first.fault == Misbehavior::TimeOut;
        let timeout = if is_hurried { brief } else { self.timeout };
        let mut steps = Vec::new();
        let mut shrinker = Shrinker { stress: self, best: first, timeout, started: Instant::now(), time };
        while let Some(smaller) = shrinker.smaller()? {
            steps.push(std::mem::replace(&mut shrinker.best, smaller));
        }
        let best = shrinker.best;
        if best.fault != Misbehavior::TimeOut || steps.is_empty() {
            return Ok(best);
        }
        // Only what also fails under the whole time-out may be reported.
        Ok(self.try_cases(best.cases, self.timeout)?.unwrap_or_else(|| steps.swap_remove(0)))
    }
}

impl Shrinker<'_> {
    /// A smaller input that fails, if one is found in time.
    fn smaller(&mut self) -> Result<Option<Counterexample>, Failure> {
        let (cases, judge) = (self.best.cases.clone(), self.stress.judge);
        let replaced = |index: usize, case: Case| [&cases[..index], &[case], &cases[index + 1..]].concat();
        let simpler = (0..cases.len())
            .flat_map(|index| simpler_cases(&cases[index], judge).into_iter().map(move |case| (index, case)));
        for candidate in
            self.fewer_cases().into_iter().chain(simpler.map(|(index, case)| replaced(index, case)))
        {
            if let Some(found) = self.test(candidate)? {
                return Ok(Some(found));
            }
        }
        let least = *judge.sides().start();
        for attempt in 0..FRESH_TRIES {
            let index = attempt % cases.len();
            let board = &cases[index].board;
            let side = |side: usize| (side as u64).max(least).max(2);
            let fresh = self.stress.source.draw(side(board.rows()), side(board.cols()))?;
            if fresh.board.cells() < board.cells()
                && let Some(found) = self.test(replaced(index, fresh))?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn test(&mut self, cases: Vec<Case>) -> Result<Option<Counterexample>, Failure> {
        if self.started.elapsed() > self.time {
            return Ok(None);
        }
        // A time-out would be a worse example than the fault in hand, and slow to shrink.
        let found = self.stress.try_cases(cases, self.timeout)?;
        Ok(found
            .filter(|found| found.fault != Misbehavior::TimeOut || self.best.fault == Misbehavior::TimeOut))
    }

    /// The likeliest few first, then the file without each half, each quarter, and so on.
    fn fewer_cases(&self) -> Vec<Vec<Case>> {
        let cases = &self.best.cases;
        let mut candidates = Vec::new();
        if let Misbehavior::WrongAnswer(index) = self.best.fault
            && index < cases.len()
        {
            candidates.extend([index, index.saturating_sub(1), 0].map(|first| cases[first..=index].to_vec()));
        }
        for size in
            std::iter::successors(Some(cases.len() / 2), |size| Some(size / 2)).take_while(|&size| size > 0)
        {
            let without =
                |first: usize| [&cases[..first], &cases[(first + size).min(cases.len())..]].concat();
            candidates.extend((0..cases.len()).step_by(size).map(without));
        }
        candidates.retain(|candidate| candidate.len() < cases.len());
        candidates.dedup();
        candidates
    }
}

fn simpler_cases(case: &Case, judge: Judge) -> Vec<Case> {
    let board = &case.board;
    let with = |board: &Board, shorter_by: u64| {
        let length = match case.rule.length() {
            Some(length) => Some(length.checked_sub(shorter_by).filter(|&length| length > 0)?),
            None if shorter_by > 0 => return None,
            None => None,
        };
        Some(Case::new(board.clone(), case.rule.clone().with_length(length), case.format))
    };
    let mut simpler = Vec::new();
    let lines =
        (0..board.rows()).map(|row| (Some(row), None)).chain((0..board.cols()).map(|col| (None, Some(col))));
    let is_allowed = |board: &Board| judge.sides().contains(&(board.rows().min(board.cols()) as u64));
    for smaller in lines.filter_map(|(row, col)| without_line(board, row, col)).filter(is_allowed) {
        // The path may have crossed the line once, or filled it.
        let mut cuts = vec![0, 1, 2, (board.open_count() - smaller.open_count()) as u64];
        cuts.sort_unstable();
        cuts.dedup();
        simpler.extend(cuts.into_iter().filter_map(|cut| with(&smaller, cut)));
    }
    for wall in (0..board.cells())
        .map(|index| Cell::new(index / board.cols(), index % board.cols()))
        .filter(|&cell| !board.is_open(cell))
    {
        let opened = Board::new(board.rows(), board.cols(), board.start(), board.target(), |cell| {
            cell == wall || board.is_open(cell)
        });
        simpler.extend(opened.ok().and_then(|opened| with(&opened, 0)));
    }
    let quarter = case.rule.length().unwrap_or(0) / 4;
    simpler.extend([2 * quarter, 2, 1].into_iter().filter(|&cut| cut > 0).filter_map(|cut| with(board, cut)));
    simpler
}

/// The board without a row or a column. An endpoint on it moves to the next line.
fn without_line(board: &Board, row: Option<usize>, col: Option<usize>) -> Option<Board> {
    let (rows, cols) = (board.rows() - usize::from(row.is_some()), board.cols() - usize::from(col.is_some()));
    let is_past = |place: usize, line: Option<usize>| usize::from(line.is_some_and(|line| place >= line));
    let to_new = |cell: Cell| {
        Cell::new(
            cell.row.saturating_sub(is_past(cell.row, row)),
            cell.col.saturating_sub(is_past(cell.col, col)),
        )
    };
    let to_old = |cell: Cell| Cell::new(cell.row + is_past(cell.row, row), cell.col + is_past(cell.col, col));
    let (start, target) = (to_new(board.start()), to_new(board.target()));
    Board::new(rows, cols, start, target, |cell| {
        cell == start || cell == target || board.is_open(to_old(cell))
    })
    .ok()
}
