//! Runs each entrant on each case.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use serde_json::Value;

use super::ablations::{default_configs, presets_with_memo};
use super::groups::{Group, GroupBy};
use super::outside::{Leash, Outside};
use super::rows::{Row, flat_fields, rows};
use super::score::{Trial, by_authority};
use super::{Comparison, Disagreement, Entrant, Heat};
use crate::batch::pipeline::{self, Ending, Feed, Outlet, Piece, Run, Sink};
use crate::batch::{Answered, Failure, Numbered, RunError, feed_from};
use crate::budget::Limits;
use crate::engine::{Config, Stats};
use crate::format::Case;
use crate::model::{Outcome, Reason};
use crate::random::Random;
use crate::record::fields::Record;
use crate::record::{columns, csv, json_line};
use crate::solver::{Answer, Question, Solver};

/// Solvers to be compared on the same cases, each under a name. The baseline of speed-ups is the
/// one named `textbook`, or else the first. Give them limits: a weak one can take very long.
/// All threads together keep to the memory limit of the first, and heed its [`Solver::stop_if`].
///
/// ```
/// use exactpath::{Limits, Lineup, Solver, SuiteRequest};
///
/// let mut request = SuiteRequest::default();
/// (request.rows, request.cols) = (5..=5, 5..=5);
/// let comparison = Lineup::new("plain", Solver::new("none".parse()?, Limits::default()))
///     .with("pruned", Solver::new("full".parse()?, Limits::default()))
///     .try_run(request.cases()?)?;
///
/// let pruned = comparison.entrants()[1].score();
/// assert_eq!(pruned.decided(), 100);
/// assert!(pruned.node_speedup() > Some(10.0));
/// assert!(comparison.disagreements().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Lineup {
    /// Those of `solvers`, and then those of `programs`.
    entrants: Vec<Entrant>,
    solvers: Vec<Solver>,
    programs: Vec<Outside>,
    jobs: usize,
    repeat: usize,
    by: Vec<GroupBy>,
}

/// The form of the record of each case and entrant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowForm {
    Jsonl,
    Csv,
}

/// Whoever follows a comparison while it runs.
pub trait Follower {
    /// The form of the records that it wants, if any.
    fn row_form(&self) -> Option<RowForm> {
        None
    }

    fn write_rows(&mut self, _rows: &[u8]) -> Result<(), Failure> {
        Ok(())
    }

    /// Called once, with the solvers that will run.
    fn begin(&mut self, _solvers: &[Solver]) {}

    /// Called every so often, with the cases done. False stops the comparison.
    fn tick(&mut self, _cases: u64) -> bool {
        true
    }
}

impl Follower for () {}

impl Lineup {
    /// A node limit high enough to tell the techniques apart, and low enough for `none` to get
    /// through a suite.
    pub const USUAL_NODE_LIMIT: u64 = 100_000;

    /// The configurations worth comparing: the presets, each technique added to `textbook`, and each
    /// left out of `full`. For a study of the memo's size they are the presets that have a memo.
    pub fn usual_configs(compares_memo_sizes: bool) -> Vec<Config> {
        if compares_memo_sizes { presets_with_memo() } else { default_configs() }
    }

    /// A line-up of one, to be run on all cores.
    pub fn new(name: &str, solver: Solver) -> Lineup {
        Lineup::of(vec![Entrant::new(name)], vec![solver])
    }

    fn of(entrants: Vec<Entrant>, solvers: Vec<Solver>) -> Lineup {
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        Lineup { entrants, solvers, programs: Vec::new(), jobs, repeat: 1, by: Vec::new() }
    }

    /// Adds an entrant.
    pub fn with(mut self, name: &str, solver: Solver) -> Lineup {
        self.entrants.insert(self.solvers.len(), Entrant::new(name));
        self.solvers.push(solver);
        self
    }

    /// Uses this many threads, and at least one. One is the calling thread, and gives the steadiest times.
    pub fn jobs(self, jobs: usize) -> Lineup {
        Lineup { jobs: jobs.max(1), ..self }
    }

    /// Times each case this many times, and at least once, and uses the median.
    pub fn repeat(self, times: usize) -> Lineup {
        Lineup { repeat: times.max(1), ..self }
    }

    /// Runs each entrant so far with each of these sizes of memo, in bytes. With several sizes,
    /// their names become such as `full@64KiB`.
    pub fn memo_sizes(mut self, sizes: &[usize]) -> Lineup {
        let sizes = BTreeSet::from_iter(sizes);
        if sizes.is_empty() {
            return self;
        }
        let solvers = std::mem::take(&mut self.solvers);
        let entrants: Vec<Entrant> = self.entrants.drain(..solvers.len()).collect();
        for (entrant, solver) in entrants.iter().zip(&solvers) {
            for &&memo in &sizes {
                let memo_size = (sizes.len() > 1).then_some(memo as u64);
                let size = memo_size.map(|size| format!("@{}", size_name(size))).unwrap_or_default();
                let mut solver = solver.clone();
                solver.set_limits(Limits { memo, ..solver.limits() });
                self.entrants.insert(
                    self.solvers.len(),
                    Entrant { memo_size, ..Entrant::new(&(entrant.name.clone() + &size)) },
                );
                self.solvers.push(solver);
            }
        }
        self
    }

    /// Also groups the cases of the [`summary`](Lineup::summary) by `size`, `verdict`, `reason`,
    /// `length`, `open`, `walls` or `tags.NAME`. The error says what was expected.
    pub fn by(mut self, key: &str) -> Result<Lineup, String> {
        self.by.push(key.parse()?);
        Ok(self)
    }

    /// The figures of a comparison that this line-up made, by name: a row for each entrant and group.
    pub fn summary(&self, comparison: &Comparison) -> Vec<Vec<(String, Value)>> {
        let prunes = Vec::from_iter(BTreeSet::from_iter(self.solvers.iter().flat_map(Solver::prune_names)));
        let limits = |row: Row| self.solvers.get(row.entrant).map(Solver::limits).unwrap_or_default();
        rows(comparison).map(|(group, row)| flat_fields(group, row, limits(row), &prunes)).collect()
    }

    /// Has every entrant solve every case. Memory does not grow with their number.
    pub fn run(
        &self,
        cases: impl IntoIterator<Item: Into<Case>, IntoIter: Send + 'static>,
    ) -> Result<Comparison, RunError> {
        self.try_run(cases.into_iter().map(|case| Ok(case.into())))
    }

    /// Like [`run`](Lineup::run), for a stream that can fail, such as a [`Reader`](crate::Reader).
    pub fn try_run<E: Send + 'static>(
        &self,
        cases: impl IntoIterator<Item = Result<Case, E>, IntoIter: Send + 'static>,
    ) -> Result<Comparison, RunError<E>> {
        let mut comparison = self.empty_comparison(&self.by);
        let ended = feed_from(cases, |feed| match self.jobs {
            1 => catch_unwind(AssertUnwindSafe(|| self.feed_here(feed, &mut comparison)))
                .unwrap_or_else(|_| Err("a panic ended the run".into())),
            _ => self.feed(feed, &mut comparison, &mut ()),
        });
        // A case that was cut short would pass for one that reached a limit.
        if self.solvers[0].is_stopped() { Err(RunError::Stopped) } else { ended.map(|()| comparison) }
    }

    /// Each of `configs`, of which there is at least one, under its own name.
    pub(crate) fn of_configs(configs: &[Config], limits: Limits) -> Lineup {
        let entry = |&config: &Config| (Entrant::new(&config.to_string()), Solver::new(config, limits));
        let (entrants, solvers) = configs.iter().map(entry).unzip();
        Lineup::of(entrants, solvers)
    }

    pub(crate) fn with_program(mut self, name: &str, program: Outside) -> Result<Lineup, Failure> {
        if self.entrants.iter().any(|entrant| entrant.name == name) {
            return Err(format!("two solvers are named `{name}`: give each its own name").into());
        }
        self.entrants.push(Entrant { is_outside: true, ..Entrant::new(name) });
        self.programs.push(program);
        Ok(self)
    }

    pub(crate) fn empty_comparison(&self, by: &[GroupBy]) -> Comparison {
        Comparison::new(&self.entrants, by)
    }

    /// Adds cases to `comparison`. After a failure it holds all those before it.
    pub(crate) fn feed(
        &self,
        feed: impl Feed<Item = Numbered>,
        comparison: &mut Comparison,
        follower: &mut impl Follower,
    ) -> Result<Ending<Heats>, Failure> {
        let row_form = follower.row_form();
        if row_form == Some(RowForm::Csv) {
            follower.write_rows(&csv::header(columns::of(Question::Solve, true)))?;
        }
        let hosts = vec![self.host(); self.jobs];
        follower.begin(&hosts);
        let leash = Leash::default();
        let workers = hosts.into_iter().map(|host| {
            let (lineup, leash, by) = (self.clone(), leash.clone(), comparison.by.clone());
            let mut lane = Lane { lineup, host, leash, by, row_form };
            move |item: &Numbered, outlet: Outlet<Heats>| {
                let attempts = lane.attempts(item);
                outlet.put(|heats| {
                    let heat = attempts.map(|attempts| lane.heat(item, attempts, &mut heats.rows));
                    heats.add(heat);
                });
            }
        });
        let ending = pipeline::run(
            feed,
            workers.collect(),
            &mut Scorer { comparison, follower, first: &self.solvers[0] },
        );
        leash.pull();
        ending
    }

    /// As `feed`, with no other thread: a prune may call into an interpreter that lives on this one.
    fn feed_here(
        &self,
        mut feed: impl Feed<Item = Numbered>,
        comparison: &mut Comparison,
    ) -> Result<Ending<Heats>, Failure> {
        let (lineup, by, mut batch) = (self.clone(), comparison.by.clone(), Vec::new());
        let mut lane = Lane { lineup, host: self.host(), leash: Leash::default(), by, row_form: None };
        loop {
            feed.fill(&mut batch)?;
            if batch.is_empty() {
                return Ok(Ending::Complete);
            }
            for item in batch.drain(..) {
                if lane.host.is_stopped() {
                    return Ok(Ending::Stopped(Vec::new()));
                }
                let attempts = lane.attempts(&item)?;
                let (heat, disagreement) = lane.heat(&item, attempts, &mut Vec::new());
                comparison.add(heat, disagreement.map(|boxed| *boxed))?;
            }
        }
    }

    /// The entrants of a thread take turns with one set of tables, so many need no more memory than one.
    fn host(&self) -> Solver {
        Solver::new(Config::default(), self.solvers[0].limits()).stopping_with(&self.solvers[0])
    }
}

/// As in `64KiB`: exact, in the largest unit that divides it.
pub fn size_name(bytes: u64) -> String {
    let units = [
        (1 << 30, "GiB"),
        (1_000_000_000, "GB"),
        (1 << 20, "MiB"),
        (1_000_000, "MB"),
        (1 << 10, "KiB"),
        (1000, "kB"),
    ];
    let fitting = units.into_iter().find(|&(unit, _)| bytes > 0 && bytes.is_multiple_of(unit));
    let (unit, name) = fitting.unwrap_or((1, "B"));
    format!("{}{name}", bytes / unit)
}

/// What one thread works with.
struct Lane {
    lineup: Lineup,
    host: Solver,
    leash: Leash,
    by: Vec<GroupBy>,
    row_form: Option<RowForm>,
}

/// A trial, with what else its record says.
struct Attempt {
    trial: Trial,
    answer: Answer,
    /// In place of that of `answer`, which for an outside program is empty.
    outside_reason: Option<&'static str>,
}

impl Lane {
    /// The median attempt of each entrant. Whoever comes first meets cold caches and an untrained
    /// branch predictor, so the order is shuffled for each round of each case.
    fn attempts(&mut self, Numbered { number, case }: &Numbered) -> Result<Vec<Attempt>, Failure> {
        let mut random = fastrand::Rng::with_seed(*number);
        let mut order: Vec<usize> = (0..self.lineup.entrants.len()).collect();
        let mut rounds: Vec<_> = order.iter().map(|_| Vec::with_capacity(self.lineup.repeat)).collect();
        for _ in 0..self.lineup.repeat {
            random.shuffle(&mut order);
            for &index in &order {
                rounds[index].push(self.attempt(index, case)?);
            }
        }
        Ok(rounds.into_iter().map(median).collect())
    }

    fn attempt(&mut self, index: usize, case: &Case) -> Result<Attempt, Failure> {
        let Lane { lineup: Lineup { solvers, programs, .. }, host, leash, .. } = self;
        let Some(solver) = solvers.get_mut(index) else {
            let (trial, reason) = programs[index - solvers.len()].run(case, leash)?;
            let answer = Answer::Solve(Outcome::without_path(Reason::Exhausted));
            return Ok(Attempt { trial, answer, outside_reason: Some(reason) });
        };
        host.trade_settings(solver);
        let started = Instant::now();
        let outcome = host.solve(&case.board, &case.rule);
        let nanos = started.elapsed().as_nanos() as u64;
        host.trade_settings(solver);
        let trial =
            Trial { verdict: outcome.verdict(), nanos, stats: Some(host.stats().clone()), fault: None };
        Ok(Attempt { trial, answer: Answer::Solve(outcome), outside_reason: None })
    }

    fn record(&self, item: &Numbered, index: usize, attempt: &Attempt) -> Record {
        let (Attempt { trial, answer, outside_reason }, no_stats) = (attempt, Stats::default());
        let stats = trial.stats.as_ref().unwrap_or(&no_stats);
        let mut record =
            Record::new(&Answered { item, question: Question::Solve, answer, stats, nanos: trial.nanos });
        let entrant = &self.lineup.entrants[index];
        (record.config, record.memo_size) = (Some(entrant.name.clone()), entrant.memo_size);
        (record.verdict, record.stats.nodes) = (trial.verdict, trial.nodes());
        record.reason = outside_reason.map(String::from).or(record.reason);
        record
    }

    /// The heat of a case, whose records are appended to `rows`.
    fn heat(&self, item: &Numbered, attempts: Vec<Attempt>, rows: &mut Vec<u8>) -> Scored {
        let records = attempts.iter().enumerate().map(|(index, attempt)| self.record(item, index, attempt));
        match self.row_form {
            Some(RowForm::Csv) => {
                records.for_each(|record| csv::write(&record, columns::of(Question::Solve, true), rows))
            }
            Some(RowForm::Jsonl) => records.for_each(|record| json_line(&record, rows)),
            None => {}
        }
        let surest = (0..attempts.len()).min_by_key(|&index| by_authority(&attempts[index].trial));
        let record =
            surest.filter(|_| !self.by.is_empty()).map(|index| self.record(item, index, &attempts[index]));
        let group = record.map(|record| Group::of(&record, &self.by)).unwrap_or_default();
        let answers = self.lineup.entrants.iter().zip(&attempts).take(self.lineup.solvers.len());
        let disagreement =
            Disagreement::among(item, answers.map(|(entrant, attempt)| (entrant.name(), &attempt.answer)));
        let trials = attempts.into_iter().map(|attempt| Some(attempt.trial)).collect();
        (
            Heat { number: item.number, name: item.case.name.clone(), group, trials },
            disagreement.map(Box::new),
        )
    }
}

/// Of an even number it is the faster of the middle two, with the mean of their times.
fn median(mut attempts: Vec<Attempt>) -> Attempt {
    attempts.sort_by_key(|attempt| attempt.trial.nanos);
    let upper = attempts[attempts.len() / 2].trial.nanos;
    let mut lower = attempts.swap_remove((attempts.len() - 1) / 2);
    lower.trial.nanos = lower.trial.nanos.midpoint(upper);
    lower
}

type Scored = (Heat, Option<Box<Disagreement>>);

/// Some consecutive cases.
#[derive(Default)]
pub struct Heats {
    /// Each with the end of its records in `rows`.
    by_case: Vec<(Result<Scored, Failure>, usize)>,
    rows: Vec<u8>,
    bytes: usize,
}

impl Heats {
    fn add(&mut self, scored: Result<Scored, Failure>) {
        for trial in scored.iter().flat_map(|(heat, _)| heat.trials.iter().flatten()) {
            let by_depth = trial.stats.as_ref().map_or(0, |stats| size_of_val(stats.memo_by_depth()));
            self.bytes += size_of::<Trial>() + by_depth;
        }
        self.by_case.push((scored, self.rows.len()));
    }
}

impl Piece for Heats {
    fn weight(&self) -> usize {
        self.bytes + self.rows.len()
    }
}

struct Scorer<'a, F> {
    comparison: &'a mut Comparison,
    follower: &'a mut F,
    first: &'a Solver,
}

impl<F: Follower> Sink<Heats> for Scorer<'_, F> {
    fn write(&mut self, Run { piece, .. }: Run<Heats>) -> Result<(), Failure> {
        let mut scored_rows = 0;
        let added = piece.by_case.into_iter().try_for_each(|(scored, end)| {
            let (heat, disagreement) = scored?;
            self.comparison.add(heat, disagreement.map(|boxed| *boxed)).map(|()| scored_rows = end)
        });
        self.follower.write_rows(&piece.rows[..scored_rows]).and(added)
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        Ok(self.follower.tick(self.comparison.cases()) && !self.first.is_stopped())
    }
}
