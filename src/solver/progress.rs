//! The two ends that close in on the longest length.

use crate::budget::{Meter, Stop};
use crate::model::{Board, Outcome, Path, Rule};

/// The best path so far, and a length that no path exceeds. Both outlive a limit.
pub struct Progress {
    pub best: Option<Path>,
    pub bound: usize,
    /// The least length that parity and the pattern allow. The others are whole steps above it.
    least: usize,
    step: usize,
}

impl Progress {
    pub fn new(board: &Board, rule: &Rule) -> Progress {
        let (least, step) = (rule.least_length(board), rule.length_step());
        let mut progress = Progress { best: None, bound: usize::MAX, least: least.unwrap_or(step), step };
        progress.lower_bound(least.map_or(0, |_| board.open_count() - usize::from(!rule.revisit_start())));
        progress
    }

    /// The length of the best path, or 0.
    pub fn length(&self) -> usize {
        self.best.as_ref().map_or(0, Path::len)
    }

    /// The least length that would be an improvement.
    pub fn next_length(&self) -> usize {
        self.best.as_ref().map_or(self.least, |best| best.len() + self.step)
    }

    pub fn is_closed(&self) -> bool {
        self.length() >= self.bound
    }

    pub fn offer(&mut self, path: Option<Path>) {
        self.best = self.best.take().into_iter().chain(path).max_by_key(Path::len);
    }

    /// Notes that no path is longer than `bound`.
    pub fn lower_bound(&mut self, bound: usize) {
        let rounded = bound.checked_sub(self.least).map_or(0, |above| bound - above % self.step);
        self.bound = self.bound.min(rounded);
    }

    /// All feasible lengths, once the best path is the longest: `solve` is asked each shorter one.
    pub fn lengths(
        &self,
        rule: &Rule,
        mut solve: impl FnMut(&Rule) -> Result<Outcome, Stop>,
    ) -> Result<Vec<usize>, Stop> {
        let mut lengths = Vec::new();
        for length in (self.least..self.length()).step_by(self.step) {
            lengths.extend(solve(&rule.clone().with_length(Some(length as u64)))?.path.map(|_| length));
        }
        lengths.extend(self.best.as_ref().map(Path::len));
        Ok(lengths)
    }

    /// Shows both ends to whoever watches.
    pub fn show(&self, meter: &mut Meter) {
        meter.activity.best = self.best.as_ref().map(Path::len);
        meter.activity.bound = Some(self.bound);
    }
}
