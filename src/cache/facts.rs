//! What is known of one board under one pattern, and the answers that follow from it.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::codec::Key;
use crate::engine::construct::{spare_pushes, without_pushes};
use crate::model::{Count, Lengths, Longest, Outcome, Path, Reason};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    /// The shortest walk from the start, by the stored map. `Some(None)` if there is no walk.
    pub shortest_walk: Option<Option<u32>>,
    /// The distance map, phase by phase, or nothing.
    pub distances: Vec<Option<u32>>,
    /// Paths by length. Each also stands for those that lack some of its spare pushes.
    pub paths: BTreeMap<usize, Path>,
    /// These two have a bit for each length.
    pub feasible: BigUint,
    pub infeasible: BigUint,
    /// No path is longer.
    pub bound: Option<usize>,
    /// Counts of the paths of one length, or of all.
    pub counts: BTreeMap<Option<usize>, BigUint>,
}

fn has(lengths: &BigUint, length: usize) -> bool {
    lengths.bit(length as u64)
}

fn insert(lengths: &mut BigUint, length: usize) {
    lengths.set_bit(length as u64, true);
}

fn members(lengths: &BigUint) -> impl Iterator<Item = usize> {
    (0..lengths.bits() as usize).filter(|&length| has(lengths, length))
}

impl Facts {
    /// Adds a path, unless one held already stands for it. Longer paths should come first.
    pub fn add_path(&mut self, path: Path, key: &Key) {
        if !(has(&self.feasible, path.len()) && self.path_of(path.len(), key).is_some()) {
            let undone = spare_pushes(&path, &key.board, &key.rule);
            (0..=undone).for_each(|undone| insert(&mut self.feasible, path.len() - 2 * undone));
            self.paths.insert(path.len(), path);
        }
    }

    pub fn add_infeasible(&mut self, length: usize) {
        insert(&mut self.infeasible, length);
    }

    pub fn add_bound(&mut self, bound: usize) {
        self.bound = Some(self.bound.map_or(bound, |known| known.min(bound)));
    }

    /// Adds the complete list of feasible lengths.
    pub fn add_lengths(&mut self, lengths: &[usize]) {
        let longest = lengths.last().copied().unwrap_or(0);
        self.add_bound(longest);
        lengths.iter().for_each(|&length| insert(&mut self.feasible, length));
        (1..longest)
            .filter(|length| lengths.binary_search(length).is_err())
            .for_each(|length| insert(&mut self.infeasible, length));
    }

    pub fn merge(&mut self, other: Facts, key: &Key) {
        other.paths.into_values().rev().for_each(|path| self.add_path(path, key));
        self.feasible |= other.feasible;
        self.infeasible |= other.infeasible;
        other.bound.into_iter().for_each(|bound| self.add_bound(bound));
        self.counts.extend(other.counts);
        if self.distances.is_empty() {
            (self.distances, self.shortest_walk) = (other.distances, other.shortest_walk);
        }
    }

    /// Whether some length is held to be both feasible and not.
    pub fn contradicts_itself(&self) -> bool {
        members(&self.feasible).any(|length| self.refutes(length))
    }

    fn refutes(&self, length: usize) -> bool {
        length == 0
            || has(&self.infeasible, length)
            || self.bound.is_some_and(|bound| length > bound)
            || self.shortest_walk.is_some_and(|walk| walk.is_none_or(|walk| length < walk as usize))
    }

    fn path_of(&self, length: usize, key: &Key) -> Option<Path> {
        let shortened = |(&longer, path): (&usize, &Path)| {
            let pushes = spare_pushes(path, &key.board, &key.rule).min((longer - length) / 2);
            Some(without_pushes(path, pushes)).filter(|path| path.len() == length)
        };
        self.paths.range(length..).find_map(shortened)
    }

    /// `length` is that of the rule, and at most the board's cells.
    pub fn solve(&self, length: Option<usize>, key: &Key) -> Option<Outcome> {
        let path = match length {
            Some(length) if self.refutes(length) => None,
            Some(length) => Some(has(&self.feasible, length).then(|| self.path_of(length, key))??),
            None if self.bound == Some(0) => None,
            None => Some(self.paths.values().next()?.clone()),
        };
        Some(Outcome { path, reason: Reason::Cache })
    }

    pub fn longest(&self) -> Option<Longest> {
        let (path, bound) = (self.paths.values().next_back(), self.bound?);
        (path.map_or(0, Path::len) == bound).then(|| Longest {
            path: path.cloned(),
            bound,
            reason: Reason::Cache,
        })
    }

    pub fn lengths(&self) -> Option<Lengths> {
        let is_complete = (1..=self.bound?).all(|length| has(&self.feasible, length) || self.refutes(length));
        is_complete
            .then(|| Lengths { lengths: Some(members(&self.feasible).collect()), reason: Reason::Cache })
    }

    pub fn count(&self, length: Option<usize>) -> Option<Count> {
        let is_zero = self.bound == Some(0) || length.is_some_and(|length| self.refutes(length));
        let count = if is_zero { BigUint::ZERO } else { self.counts.get(&length)?.clone() };
        Some(Count::exact(count, Reason::Cache))
    }

    /// Whether every length is answered, each feasible one with a path, and the map has its `distances`.
    pub fn is_precomputed(&self, key: &Key) -> bool {
        let mut with_paths = Facts::default();
        self.paths.values().rev().for_each(|path| with_paths.add_path(path.clone(), key));
        self.distances.len() == key.distances()
            && self.lengths().is_some()
            && with_paths.feasible.count_ones() == self.feasible.count_ones()
    }
}
