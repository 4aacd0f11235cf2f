//! The cache as a run uses it: shared by the threads, and given up at the first fault.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::codec::Key;
use super::facts::Facts;
use super::store::{CacheError, Fault, Store};
use crate::format::{Case, Format};
use crate::model::{Board, Count, Lengths, Longest, Outcome, Reason, Rule, Transform, Verdict};
use crate::solver::{Answer, Census, CountOf, Question, Solver};

/// A pass over a cell costs about this many nodes.
const NODES_PER_CELL: u64 = 8;
/// Less work than this, in nodes, is quicker to do again than to store.
const WORTH_STORING: u64 = 1500;

/// What is known of boards, kept in a folder. Threads and processes on one machine can share it.
///
/// Each question is that of [`Solver`], which answers what the cache cannot. An answer is stored if
/// it was costly, and is then found for the board in any rotation or mirroring. A fault never
/// changes an answer: the cache gives up, and [`Cache::fault`] says why.
///
/// ```
/// use exactpath::{Board, Cache, Cell, Reason, Rule, Solver};
///
/// # let folder = tempfile::tempdir()?;
/// let (cache, mut solver) = (Cache::open(&folder)?, Solver::default());
/// let board = Board::new(9, 9, Cell::new(0, 0), Cell::new(8, 8), |_| true)?;
/// let counted = cache.count(&mut solver, &board, &Rule::default());
///
/// let mirrored = Board::new(9, 9, Cell::new(0, 8), Cell::new(8, 0), |_| true)?;
/// let recalled = cache.count(&mut solver, &mirrored, &Rule::default());
/// assert_eq!((recalled.count, recalled.reason), (counted.count, Reason::Cache));
/// assert!(cache.fault().is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cache {
    folder: PathBuf,
    /// `None` after a fault.
    store: Mutex<Option<Store>>,
    fault: OnceLock<CacheError>,
    on_fault: fn(&str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precomputed {
    Already,
    Whole,
    /// A limit was reached, and what was found by then is stored.
    Part,
}

impl Cache {
    /// Opens the cache in `folder`, and creates both if need be.
    pub fn open(folder: impl AsRef<Path>) -> Result<Cache, CacheError> {
        let mut cache = Cache::open_or_warn(folder.as_ref(), |_| {});
        cache.fault.take().map_or(Ok(cache), Err)
    }

    /// As [`Solver::solve`].
    pub fn solve(&self, solver: &mut Solver, board: &Board, rule: &Rule) -> Outcome {
        let Answer::Solve(outcome) = self.answer(Question::Solve, solver, board, rule) else {
            unreachable!()
        };
        outcome
    }

    /// As [`Solver::longest`].
    pub fn longest(&self, solver: &mut Solver, board: &Board, rule: &Rule) -> Longest {
        let Answer::Longest(longest) = self.answer(Question::Longest, solver, board, rule) else {
            unreachable!()
        };
        longest
    }

    /// As [`Solver::lengths`].
    pub fn lengths(&self, solver: &mut Solver, board: &Board, rule: &Rule) -> Lengths {
        let Answer::Lengths(lengths) = self.answer(Question::Lengths, solver, board, rule) else {
            unreachable!()
        };
        lengths
    }

    /// As [`Solver::count`].
    pub fn count(&self, solver: &mut Solver, board: &Board, rule: &Rule) -> Count {
        let question = Question::Count(CountOf::OwnLength);
        let Answer::Count(count) = self.answer(question, solver, board, rule) else { unreachable!() };
        count
    }

    /// As [`Question::ask`].
    pub fn answer(&self, question: Question, solver: &mut Solver, board: &Board, rule: &Rule) -> Answer {
        self.ask(
            question,
            solver,
            &Case::new(board.clone(), rule.clone().on(board), Format::Jsonl),
            &mut false,
        )
    }

    /// The fault since which the cache has held nothing and kept nothing, if there was one.
    pub fn fault(&self) -> Option<&CacheError> {
        self.fault.get()
    }

    /// `on_fault` is called at most once, and for a cache that cannot be opened too.
    pub(crate) fn open_or_warn(folder: &Path, on_fault: fn(&str)) -> Cache {
        let mut cache =
            Cache { folder: folder.into(), store: Mutex::new(None), fault: OnceLock::new(), on_fault };
        cache.store = Mutex::new(Store::create(folder).map_err(|fault| cache.report(fault)).ok());
        cache
    }

    fn report(&self, fault: Fault) {
        (self.on_fault)(&self.fault.get_or_init(|| fault.at(&self.folder)).to_string());
    }

    fn with_store<T>(&self, work: impl FnOnce(&mut Store) -> Result<T, Fault>) -> Option<T> {
        let mut store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        let result = work(store.as_mut()?);
        result.map_err(|fault| self.report(fault)).inspect_err(|()| *store = None).ok()
    }

    /// Folds the write-ahead log into the database, unless a thread is still at work on it.
    pub(crate) fn close(&self) {
        self.store.try_lock().into_iter().for_each(|mut store| *store = None);
    }

    /// Answers from the cache or else from the solver, which sets `missed`.
    #[inline]
    pub(crate) fn ask(
        &self,
        question: Question,
        solver: &mut Solver,
        case: &Case,
        missed: &mut bool,
    ) -> Answer {
        match (question == Question::Solve).then(|| solver.solve_if_easy(&case.board, &case.rule)).flatten() {
            Some(outcome) => Answer::Solve(outcome),
            None => self.look_up(question, solver, case, missed),
        }
    }

    #[inline(never)]
    fn look_up(&self, question: Question, solver: &mut Solver, case: &Case, missed: &mut bool) -> Answer {
        // Facts are kept by length, and with a start to revisit no one length means all cells.
        let has_facts =
            !(case.rule.needs_board() && matches!(question, Question::Solve | Question::Count(_)));
        let Some((key, symmetry)) = Key::of(&case.board, &case.rule).filter(|_| has_facts) else {
            return question.ask(solver, case);
        };
        // Every length past the board is as infeasible as the first such one.
        let length = question.length(case).map(|length| length.min(case.board.cells() as u64 + 1) as usize);
        let facts = self.with_store(|store| store.get(&key));
        let known = facts.as_ref().and_then(Option::as_ref).and_then(|facts| match question {
            Question::Solve => facts.solve(length, &key).map(Answer::Solve),
            Question::Longest => facts.longest().map(Answer::Longest),
            Question::Lengths => facts.lengths().map(Answer::Lengths),
            Question::Count(CountOf::ByLength) => None,
            Question::Count(CountOf::AtMost(most)) => {
                facts.count(length).map(|count| Answer::Count(count.capped(most)))
            }
            Question::Count(_) => facts.count(length).map(Answer::Count),
        });
        if let Some(mut answer) = known {
            if let Answer::Solve(Outcome { path, .. }) | Answer::Longest(Longest { path, .. }) = &mut answer {
                *path = path.as_ref().map(|path| symmetry.inverse().path(path));
            }
            solver.forget_stats();
            return answer;
        }
        let answer = question.ask(solver, case);
        let cost = cost_of(solver, case);
        if cost >= WORTH_STORING && length.is_none_or(|length| length <= case.board.cells()) {
            let news = facts_of(&answer, length, &key, symmetry);
            if news != Facts::default() {
                self.with_store(|store| store.add([(&key, news, cost)]));
            }
        }
        *missed = facts.is_some();
        answer
    }

    /// Stores the case's distance map and all its feasible lengths. `None` after a fault.
    pub(crate) fn precompute(&self, solver: &mut Solver, case: &Case) -> Option<Precomputed> {
        let Some((key, _)) = Key::of(&case.board, &case.rule) else { return Some(Precomputed::Already) };
        if self.with_store(|store| store.get(&key))?.is_some_and(|facts| facts.is_precomputed(&key)) {
            return Some(Precomputed::Already);
        }
        let (mut census, mut news) = (Census::new(&key.board, &key.rule, true), Facts::default());
        let is_complete = solver.take_census(&mut census).is_ok();
        news.add_bound(census.bound());
        (census.unsettled + 1..census.bound())
            .filter(|&length| !census.has(length))
            .for_each(|length| news.add_infeasible(length));
        let mut paths = census.paths.unwrap_or_default();
        paths.sort_by_key(|path| std::cmp::Reverse(path.len()));
        paths.into_iter().for_each(|path| news.add_path(path, &key));
        let cost = cost_of(solver, case);
        let distances = (key.distances() > 0).then(|| solver.distance_map(&key.board, &key.rule)).transpose();
        if let Ok(Some(map)) = &distances {
            let states = (0..key.rule.strides().len())
                .flat_map(|phase| (0..key.board.cells()).map(move |cell| (cell, phase)));
            news.distances = states.map(|(cell, phase)| map.get(cell, phase)).collect();
        }
        self.with_store(|store| store.add([(&key, news, cost)]))?;
        Some(if is_complete && distances.is_ok() { Precomputed::Whole } else { Precomputed::Part })
    }
}

fn cost_of(solver: &Solver, case: &Case) -> u64 {
    solver.stats().nodes().saturating_add(NODES_PER_CELL * case.board.cells() as u64)
}

/// What an answer proves. An unknown one proves nothing, but for the path and bound of `longest`.
fn facts_of(answer: &Answer, length: Option<usize>, key: &Key, symmetry: Transform) -> Facts {
    let mut facts = Facts::default();
    answer.path().into_iter().for_each(|path| facts.add_path(symmetry.path(path), key));
    match (answer, length) {
        (_, Some(length)) if answer.verdict() == Verdict::No => facts.add_infeasible(length),
        (_, None) if answer.verdict() == Verdict::No => facts.add_bound(0),
        (Answer::Longest(longest), _) if longest.reason != Reason::Interrupted => {
            facts.add_bound(longest.bound)
        }
        (Answer::Lengths(Lengths { lengths: Some(lengths), .. }), _) => facts.add_lengths(lengths),
        (Answer::Count(Count { count: Some(count), .. }), _) => {
            drop(facts.counts.insert(length, count.clone()))
        }
        _ => {}
    }
    facts
}
