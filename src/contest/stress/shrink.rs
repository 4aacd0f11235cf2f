//! Makes a failing input smaller for as long as it still fails: fewer cases, then fewer rows and
//! columns, fewer walls and a shorter length. Every candidate stays within the contest's limits.

use std::time::{Duration, Instant};

use super::{Counterexample, Misbehavior, Stress};
use crate::batch::Failure;
use crate::contest::checker::Rejected;
use crate::format::Case;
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
        let is_hurried = first.is_time_out();
        let timeout = if is_hurried { brief } else { self.timeout };
        let mut steps = Vec::new();
        let mut shrinker = Shrinker { stress: self, best: first, timeout, started: Instant::now(), time };
        while let Some(smaller) = shrinker.smaller()? {
            steps.push(std::mem::replace(&mut shrinker.best, smaller));
        }
        let best = shrinker.best;
        if !best.is_time_out() || steps.is_empty() {
            return Ok(best);
        }
        // Only what also fails under the whole time-out may be reported.
        Ok(self.try_cases(best.cases, best.truths, self.timeout)?.unwrap_or_else(|| steps.swap_remove(0)))
    }
}

impl Shrinker<'_> {
    /// A smaller input that fails, if one is found in time.
    fn smaller(&mut self) -> Result<Option<Counterexample>, Failure> {
        let (cases, all_cells) = (self.best.cases.clone(), self.stress.source.uses_all_cells());
        let replaced = |index: usize, case: Case| [&cases[..index], &[case], &cases[index + 1..]].concat();
        let simpler = (0..cases.len())
            .flat_map(|index| simpler_cases(&cases[index], all_cells).map(move |case| replaced(index, case)));
        for candidate in self.fewer_cases().into_iter().chain(simpler) {
            if self.is_late() {
                return Ok(None);
            }
            if let Some(found) = self.test(candidate)? {
                return Ok(Some(found));
            }
        }
        for attempt in 0..FRESH_TRIES {
            if self.is_late() {
                break;
            }
            let index = attempt % cases.len();
            let board = &cases[index].board;
            let fresh = self.stress.source.draw(board.rows().max(2) as u64, board.cols().max(2) as u64)?;
            if fresh.board.cells() < board.cells()
                && let Some(found) = self.test(replaced(index, fresh))?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn is_late(&self) -> bool {
        self.started.elapsed() > self.time
    }

    fn test(&mut self, cases: Vec<Case>) -> Result<Option<Counterexample>, Failure> {
        if !cases.iter().all(|case| self.stress.source.allows(case)) {
            return Ok(None);
        }
        let Some(truths) = cases.iter().map(|case| self.stress.truth(case)).collect() else {
            return Ok(None);
        };
        // A time-out would be a worse example than the fault in hand, and slow to shrink.
        let found = self.stress.try_cases(cases, truths, self.timeout)?;
        Ok(found.filter(|found| !found.is_time_out() || self.best.is_time_out()))
    }

    /// The likeliest few first, then the file without each half, each quarter, and so on.
    fn fewer_cases(&self) -> Vec<Vec<Case>> {
        let cases = &self.best.cases;
        let mut candidates = Vec::new();
        if let Misbehavior::WrongAnswer(Rejected { case: Some(number), .. }) = self.best.fault {
            let index = number as usize - 1;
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

/// Made one at a time, since a large board has very many. With `all_cells`, each has its own length.
fn simpler_cases(case: &Case, all_cells: bool) -> impl Iterator<Item = Case> {
    let board = &case.board;
    let with = move |board: &Board, shorter_by: u64| {
        let rule = match (case.rule.clone(), case.rule.length().filter(|_| !all_cells)) {
            (rule, Some(length)) => rule.with_length(Some(length.checked_sub(shorter_by)?)),
            _ if shorter_by > 0 => return None,
            (rule, None) if all_cells => rule.with_all_cells().on(board),
            (rule, None) => rule,
        };
        Some(Case::new(board.clone(), rule, case.format))
    };
    let lines =
        (0..board.rows()).map(|row| (Some(row), None)).chain((0..board.cols()).map(|col| (None, Some(col))));
    let narrower = lines.filter_map(|(row, col)| without_line(board, row, col)).flat_map(move |smaller| {
        // The path may have crossed the line once, or filled it.
        let mut cuts = vec![0, 1, 2, (board.open_count() - smaller.open_count()) as u64];
        cuts.sort_unstable();
        cuts.dedup();
        cuts.into_iter().filter_map(move |cut| with(&smaller, cut))
    });
    let cells = (0..board.cells()).map(|index| Cell::new(index / board.cols(), index % board.cols()));
    let opener = cells.filter(|&cell| !board.is_open(cell)).filter_map(move |wall| {
        let is_open = |cell| cell == wall || board.is_open(cell);
        let walls = Board::without_ends(board.rows(), board.cols(), is_open).ok()?;
        with(&walls.with_ends(board.fixed_start(), board.fixed_target()).ok()?, 0)
    });
    let cuts = [case.rule.length().unwrap_or(0) / 4 * 2, 2, 1].into_iter().filter(|&cut| cut > 0);
    narrower.chain(opener).chain(cuts.filter_map(move |cut| with(board, cut)))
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
    let ends = board.ends().map(|end| end.map(to_new));
    let is_open = |cell| ends.contains(&Some(cell)) || board.is_open(to_old(cell));
    Board::without_ends(rows, cols, is_open).ok()?.with_ends(ends[0], ends[1]).ok()
}
