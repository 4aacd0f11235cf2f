//! What is asked of a problem, and what the engines have found out so far.

use num_bigint::BigUint;

use crate::model::{ByLength, Ladder, Outcome, Path, Problem, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A path of any length.
    Any,
    Exactly(usize),
    Longest,
    /// Every feasible length in one pass. It stays unsettled where no engine can do that cheaply.
    Lengths,
    /// The number of paths of this length, or of all.
    Count(Option<usize>),
}

impl Goal {
    /// One path of this length, or of any.
    pub fn path(length: Option<usize>) -> Goal {
        length.map_or(Goal::Any, Goal::Exactly)
    }

    pub fn length(self) -> Option<usize> {
        match self {
            Goal::Exactly(length) | Goal::Count(Some(length)) => Some(length),
            _ => None,
        }
    }
}

/// The best path and the bound, which all engines share. Both outlive a limit.
pub struct Standing {
    pub goal: Goal,
    pub ladder: Ladder,
    /// The path nearest the goal's length, or else the longest.
    pub best: Option<Path>,
    /// No path is longer.
    pub bound: usize,
    /// No longest path of at most this length is wanted: another problem has one as good.
    pub beaten: usize,
    pub count: BigUint,
    /// A count may stop at this.
    pub enough: Option<u64>,
    /// Where this is set for a count of all paths, an engine that can tell their lengths apart fills it.
    pub by_length: Option<ByLength>,
    pub lengths: Vec<usize>,
    /// Some exact engine expects to finish, so the others should take less.
    pub has_favorite: bool,
    /// The least work that an engine expects a count to take.
    lowest_bid: f64,
    bound_reason: Reason,
    settled_by: Option<Reason>,
}

impl Standing {
    pub fn new(problem: &Problem, goal: Goal) -> Standing {
        let ladder = problem.ladder();
        let mut standing = Standing {
            goal,
            ladder: ladder.unwrap_or(Ladder { least: 1, step: 1 }),
            best: None,
            bound: usize::MAX,
            beaten: 0,
            count: BigUint::ZERO,
            enough: None,
            by_length: None,
            lengths: Vec::new(),
            has_favorite: false,
            lowest_bid: f64::INFINITY,
            bound_reason: Reason::Cells,
            settled_by: None,
        };
        match (goal, ladder) {
            (Goal::Longest, Some(_)) => standing.cap(problem.free_cells(), Reason::Cells),
            (Goal::Longest, None) => standing.cap(0, Reason::Pattern),
            _ => {}
        }
        standing
    }

    /// What settled the goal, once something has.
    pub fn reason(&self) -> Option<Reason> {
        let is_closed = self.goal == Goal::Longest && self.length().max(self.beaten) >= self.bound;
        // A path that leaves no cell over meets the matching bound too.
        let reason = if self.bound_reason == Reason::Cells && self.best.is_some() {
            Reason::Matching
        } else {
            self.bound_reason
        };
        self.settled_by.or(is_closed.then_some(reason))
    }

    pub fn is_settled(&self) -> bool {
        self.reason().is_some()
    }

    /// The length of the best path, or 0.
    pub fn length(&self) -> usize {
        self.best.as_ref().map_or(0, Path::len)
    }

    /// The least length that would improve on the longest path so far.
    pub fn next_length(&self) -> usize {
        self.ladder.above(self.length().max(self.beaten))
    }

    /// The length that a path should be brought to.
    pub fn aim(&self) -> usize {
        self.goal.length().unwrap_or(self.bound)
    }

    /// Whether the best path is one that `Any` or `Exactly` asks for.
    pub fn has_wanted_path(&self) -> bool {
        self.best.is_some() && (self.goal == Goal::Any || self.goal == Goal::Exactly(self.length()))
    }

    /// The answer to `Any` or `Exactly`, once that is settled.
    pub fn into_outcome(self) -> Outcome {
        let (is_wanted, reason) = (self.has_wanted_path(), self.reason().unwrap_or(Reason::Path));
        Outcome { path: self.best.filter(|_| is_wanted), reason }
    }

    /// Takes any path of the problem, and keeps it if it is nearer the aim than the best.
    pub fn offer(&mut self, path: Path, reason: Reason) {
        let gap = |path: &Path| path.len().abs_diff(self.aim());
        if self.best.as_ref().is_none_or(|best| gap(&path) < gap(best)) {
            self.best = Some(path);
        }
        if self.has_wanted_path() {
            self.settled_by.get_or_insert(reason);
        }
    }

    /// Notes that no path which the goal wants is longer than `bound`.
    pub fn cap(&mut self, bound: usize, reason: Reason) {
        let bound = self.ladder.at_most(bound);
        if bound < self.bound {
            (self.bound, self.bound_reason) = (bound, reason);
        }
        if self.bound < self.goal.length().unwrap_or(1).max(1) {
            self.settled_by.get_or_insert(reason);
        }
    }

    /// Notes that there is no wanted path, or for `Longest` none of `next_length` or more.
    pub fn exhaust(&mut self, reason: Reason) {
        if self.goal == Goal::Longest {
            self.cap(self.next_length() - 1, reason);
        }
        self.settled_by.get_or_insert(reason);
    }

    /// Notes that an engine expects the count to take as long as a sweep whose estimate is `work`.
    /// False if another expects to be faster.
    pub fn bid_for_count(&mut self, work: f64) -> bool {
        self.lowest_bid = self.lowest_bid.min(work);
        work <= self.lowest_bid
    }

    pub fn set_count(&mut self, count: BigUint, reason: Reason) {
        (self.count, self.settled_by) = (count, Some(reason));
    }

    pub fn set_counts(&mut self, counts: ByLength, reason: Reason) {
        self.set_count(counts.values().sum(), reason);
        self.by_length = self.by_length.take().and(Some(counts));
    }

    pub fn set_lengths(&mut self, lengths: Vec<usize>, reason: Reason) {
        (self.lengths, self.settled_by) = (lengths, Some(reason));
    }
}
