//! Each question on a case that is not plain, put together from the answers of its candidates.

use std::collections::BTreeSet;

use super::turns::Turns;
use super::{Candidate, between};
use crate::budget::Stop;
use crate::engine::construct::spare_pushes;
use crate::model::{Board, Longest, Outcome, Path, Reason, Rule};
use crate::solver::descent::Census;
use crate::solver::easy::misfit;
use crate::solver::{Solver, exit};

/// The same question as a plain rule, if it takes no candidates.
pub fn plain_rule(board: &Board, rule: &Rule) -> Option<Rule> {
    (board.has_fixed_ends() && !rule.is_loop()).then(|| between(board, rule, [board.start(), board.target()]))
}

/// What settled a case, given that all its candidates are settled.
pub fn reason_for_all(board: &Board, rule: &Rule) -> Reason {
    let rule = rule.clone().on(board);
    let most = board.open_count().saturating_sub(usize::from(!rule.is_loop() && !rule.revisit_start()));
    match rule.length() {
        Some(length) if length > most as u64 => Reason::Cells,
        Some(length) if rule.is_loop() && length % 2 == 1 => Reason::Parity,
        _ => misfit(board, &rule).unwrap_or(Reason::Split),
    }
}

impl Solver {
    pub(in crate::solver) fn find_path_by_ends(
        &mut self,
        board: &Board,
        rule: &Rule,
    ) -> Result<Outcome, Stop> {
        if let Some(rule) = plain_rule(board, rule) {
            return self.find_path_from_root(board, &rule);
        }
        if !rule.is_loop() && rule.length().is_none() && !rule.uses_all_cells() {
            // A path can be cut short at its free end, down to one round of the pattern. If that
            // round would stop on a revisited start, the second does not.
            for rounds in 1..=1 + u64::from(rule.revisit_start()) {
                let outcome =
                    self.find_path_by_ends(board, &rule.clone().with_length(Some(rounds * rule.period())))?;
                if outcome.path.is_some() {
                    return Ok(outcome);
                }
            }
            return Ok(Outcome::without_path(reason_for_all(board, rule)));
        }
        let (mut turns, mut found) = (Turns::new(self, board, rule)?, None);
        while found.is_none()
            && turns.play(self, |solver, candidate, _| {
                let Outcome { path, reason } =
                    solver.find_path_from_root(&candidate.board, &candidate.rule)?;
                found = path.map(|path| Outcome::found(candidate.path(path), reason));
                Ok(())
            })?
        {}
        Ok(found.unwrap_or_else(|| Outcome::without_path(reason_for_all(board, rule))))
    }

    /// Keeps `longest` true at every point, so that a limit loses nothing.
    pub(in crate::solver) fn find_longest_by_ends(
        &mut self,
        board: &Board,
        rule: &Rule,
        longest: &mut Longest,
    ) -> Result<(), Stop> {
        let mut turns = Turns::new(self, board, rule)?;
        let length = |longest: &Longest| longest.path.as_ref().map_or(0, Path::len);
        loop {
            let beaten = length(longest);
            let played = turns.play(self, |solver, candidate: &Candidate, bound| {
                let added = candidate.added_steps();
                let mut own = Longest { path: None, bound: *bound, reason: Reason::Split };
                let ended = solver.find_longest(
                    &candidate.board,
                    &candidate.rule,
                    beaten.saturating_sub(added),
                    &mut own,
                );
                *bound = (own.bound + added).min(*bound);
                if let Some(path) = own.path.filter(|path| path.len() + added > beaten) {
                    longest.path = Some(exit::path(board, rule, candidate.path(path)));
                }
                ended
            });
            turns.want_at_least(length(longest) + 1);
            // Going through all that wait takes too long to do after every turn.
            if played != Ok(true) || length(longest) > beaten {
                (longest.bound, longest.reason) =
                    (turns.bound().max(length(longest)), reason_for_all(board, rule));
                self.meter.activity.of_case = Some([length(longest), longest.bound]);
            }
            if !played? {
                return Ok(());
            }
        }
    }

    pub(in crate::solver) fn list_lengths_by_ends(
        &mut self,
        board: &Board,
        rule: &Rule,
    ) -> Result<(Vec<usize>, Reason), Stop> {
        let lengths = if rule.is_loop() {
            self.lengths_of_loops(board, rule)?
        } else {
            self.lengths_to_free_end(board, rule)?
        };
        Ok((lengths, reason_for_all(board, rule)))
    }

    /// The longest path can be cut short at its free end, after any round of the pattern.
    fn lengths_to_free_end(&mut self, board: &Board, rule: &Rule) -> Result<Vec<usize>, Stop> {
        let mut longest = Longest { path: None, bound: 0, reason: Reason::Split };
        self.find_longest_by_ends(board, rule, &mut longest)?;
        let (path, period) = (longest.path.unwrap_or_default(), rule.period() as usize);
        let mut lengths: Vec<usize> = (period..=path.len()).step_by(period).collect();
        // But it cannot stop on its start, so that one length needs a path of its own.
        let start = path.first_cell(board);
        if let Some(back) =
            (1..).zip(path.cells(start).skip(1)).find_map(|(steps, cell)| (cell == start).then_some(steps))
            && self.find_path_by_ends(board, &rule.clone().with_length(Some(back as u64)))?.path.is_none()
        {
            lengths.retain(|&length| length != back);
        }
        Ok(lengths)
    }

    fn lengths_of_loops(&mut self, board: &Board, rule: &Rule) -> Result<Vec<usize>, Stop> {
        let (mut candidates, mut lengths, mut first_gap) =
            (self.candidates(board, rule)?, BTreeSet::new(), 4);
        while let Some(candidate) = candidates.next(&mut self.meter)? {
            let (own, _) = self.list_lengths(&candidate.board, &candidate.rule)?;
            lengths.extend(own.into_iter().map(|length| length + candidate.added_steps()));
            while lengths.contains(&first_gap) {
                first_gap += 2;
            }
            candidates.want_at_least(first_gap);
        }
        Ok(lengths.into_iter().collect())
    }

    /// The one candidate that has a path, unless none or several do.
    pub(in crate::solver) fn sole_candidate(
        &mut self,
        board: &Board,
        rule: &Rule,
    ) -> Result<Option<(Board, Rule)>, Stop> {
        let (mut turns, mut found) = (Turns::new(self, board, rule)?, Vec::new());
        while found.len() < 2
            && turns.play(self, |solver, Candidate { board, rule, .. }, _| {
                found.extend(
                    solver.find_path_from_root(board, rule)?.path.map(|_| (board.clone(), rule.clone())),
                );
                Ok(())
            })?
        {}
        Ok(found.pop().filter(|_| found.is_empty()))
    }

    /// Fills `census` as far as the limits allow.
    pub(in crate::solver) fn take_census_by_ends(
        &mut self,
        board: &Board,
        rule: &Rule,
        census: &mut Census,
    ) -> Result<(), Stop> {
        *census = Census { bound: board.open_count(), ..Census::default() };
        let (lengths, _) = self.list_lengths_by_ends(board, rule)?;
        census.bound = lengths.last().copied().unwrap_or(0);
        census.infeasible =
            (1..census.bound).filter(|length| lengths.binary_search(length).is_err()).collect();
        let mut has_path = BTreeSet::new();
        for &length in lengths.iter().rev() {
            if !has_path.contains(&length)
                && let Some(path) =
                    self.find_path_by_ends(board, &rule.clone().with_length(Some(length as u64)))?.path
            {
                has_path.extend((0..=spare_pushes(&path, rule)).map(|undone| length - 2 * undone));
                census.paths.push(exit::path(board, rule, path));
            }
        }
        Ok(())
    }
}
