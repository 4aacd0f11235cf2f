//! Runs each entrant on each case.

use std::collections::BTreeMap;
use std::time::Instant;

use super::score::Trial;
use super::{Comparison, Disagreement};
use crate::batch::pipeline::{self, Ending, Feed, Outlet, Piece, Run, Sink};
use crate::batch::{Answered, Failure, Numbered, RunError, feed_from};
use crate::budget::Limits;
use crate::engine::Config;
use crate::format::Case;
use crate::lab::random::Random;
use crate::record::fields::Record;
use crate::record::{columns, csv, json_line};
use crate::solver::{Answer, Question, Solver};

/// Solvers to be compared on the same cases, each under a name. The baseline of speed-ups is the
/// one named `textbook`, or else the first. Give them limits: a weak one can take very long.
/// All threads together keep to the memory limit of the first.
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
/// let pruned = comparison.standings()[1].score();
/// assert_eq!(pruned.decided(), 100);
/// assert!(pruned.node_speedup() > Some(10.0));
/// assert!(comparison.disagreements().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Lineup {
    names: Vec<String>,
    solvers: Vec<Solver>,
    jobs: usize,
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

    /// Called every so often, with the cases done.
    fn tick(&mut self, _cases: u64) {}
}

impl Follower for () {}

impl Lineup {
    /// A line-up of one, to be run on all cores.
    pub fn new(name: &str, solver: Solver) -> Lineup {
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        Lineup { names: vec![name.into()], solvers: vec![solver], jobs }
    }

    /// Adds an entrant.
    pub fn with(mut self, name: &str, solver: Solver) -> Lineup {
        self.names.push(name.into());
        self.solvers.push(solver);
        self
    }

    /// Uses this many threads, and at least one. One gives the steadiest times.
    pub fn jobs(self, jobs: usize) -> Lineup {
        Lineup { jobs: jobs.max(1), ..self }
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
        let mut comparison = self.empty_comparison();
        feed_from(cases, |feed| self.feed(feed, &mut comparison, &mut ())).map(|()| comparison)
    }

    /// Each of `configs`, which are not none, under its own name.
    pub(crate) fn of_configs(configs: &[Config], limits: Limits) -> Lineup {
        let solver = |config| Solver::new(config, limits);
        let first = Lineup::new(&configs[0].to_string(), solver(configs[0]));
        configs[1..].iter().fold(first, |lineup, &config| lineup.with(&config.to_string(), solver(config)))
    }

    pub(crate) fn empty_comparison(&self) -> Comparison {
        Comparison::new(&self.names)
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
        // The entrants of a thread take turns with one set of tables, so many need no more memory than one.
        let hosts = vec![Solver::new(Config::default(), self.solvers[0].limits()); self.jobs];
        follower.begin(&hosts);
        let workers = hosts.into_iter().map(|mut host| {
            let mut lineup = self.clone();
            move |item: &Numbered, outlet: Outlet<Heats>| {
                let trials = lineup.trials(&mut host, item);
                outlet.put(|heats| heats.add(item, &lineup.names, trials, row_form));
            }
        });
        pipeline::run(feed, workers.collect(), &mut Scorer { comparison, follower })
    }

    /// Whoever comes first meets cold caches and an untrained branch predictor, so the order is
    /// shuffled for each case.
    fn trials(&mut self, host: &mut Solver, Numbered { number, case }: &Numbered) -> Vec<Trial> {
        let mut random = Random::new(0, *number);
        let mut order: Vec<usize> = (0..self.solvers.len()).collect();
        order.sort_by_cached_key(|_| random.below(u64::MAX));
        let trial = |index: usize| {
            host.trade_settings(&mut self.solvers[index]);
            let started = Instant::now();
            let outcome = host.solve(&case.board, &case.rule);
            let nanos = started.elapsed().as_nanos() as u64;
            host.trade_settings(&mut self.solvers[index]);
            (index, Trial { outcome, nanos, stats: host.stats().clone() })
        };
        order.into_iter().map(trial).collect::<BTreeMap<_, _>>().into_values().collect()
    }
}

/// The trials of some consecutive cases.
#[derive(Default)]
pub struct Heats {
    by_case: Vec<(Vec<Trial>, Option<Disagreement>)>,
    rows: Vec<u8>,
    bytes: usize,
}

impl Heats {
    fn add(&mut self, item: &Numbered, names: &[String], trials: Vec<Trial>, row_form: Option<RowForm>) {
        for (Trial { outcome, stats, nanos }, name) in trials.iter().zip(names) {
            self.bytes += size_of::<Trial>() + size_of_val(stats.memo_by_depth());
            let Some(row_form) = row_form else { continue };
            let (question, answer) = (Question::Solve, &Answer::Solve(outcome.clone()));
            let answered = Answered { item, question, answer, stats, nanos: *nanos };
            let record = Record { config: Some(name.clone()), ..Record::new(&answered) };
            match row_form {
                RowForm::Csv => csv::write(&record, columns::of(question, true), &mut self.rows),
                RowForm::Jsonl => json_line(&record, &mut self.rows),
            }
        }
        let disagreement = Disagreement::among(item, names, &trials);
        self.by_case.push((trials, disagreement));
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
}

impl<F: Follower> Sink<Heats> for Scorer<'_, F> {
    fn write(&mut self, run: Run<Heats>) -> Result<(), Failure> {
        run.piece
            .by_case
            .into_iter()
            .for_each(|(trials, disagreement)| self.comparison.add(&trials, disagreement));
        self.follower.write_rows(&run.piece.rows)
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        self.follower.tick(self.comparison.cases());
        Ok(true)
    }
}
