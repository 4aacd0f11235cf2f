//! Who is compared, and on how many threads.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::Value;

use super::ablations::{default_configs, presets_with_memo};
use super::groups::GroupBy;
use super::lane::{Heats, Scorer};
use super::outside::{Leash, Outside};
use super::rows::{Row, flat_fields, rows};
use super::{Comparison, Entrant};
use crate::batch::pipeline::{self, Ending, Feed, Outlet};
use crate::batch::{Failure, Numbered, RunError, feed_from};
use crate::budget::Limits;
use crate::engine::Config;
use crate::format::Case;
use crate::record::fields::Record;
use crate::record::flat;
use crate::solver::Solver;

/// Solvers to be compared on the same cases, each under a name. The baseline of speed-ups is the
/// one named `textbook`, or else the same with its smallest memo, or else the first.
/// Give them limits: a weak one can take very long.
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
    pub(super) entrants: Vec<Entrant>,
    pub(super) solvers: Vec<Solver>,
    pub(super) programs: Vec<Outside>,
    jobs: usize,
    pub(super) repeat: usize,
    by: Vec<GroupBy>,
}

/// Whoever follows a comparison while it runs.
pub trait Follower {
    fn wants_records(&self) -> bool {
        false
    }

    /// Those of each entrant on the next case.
    fn take_records(&mut self, _records: Vec<Record>) -> Result<(), Failure> {
        Ok(())
    }

    /// The suite of the case with this number, if it is to be told.
    fn file_of(&self, _number: u64) -> Option<String> {
        None
    }

    /// Called once, with the solvers that will run.
    fn begin(&mut self, _solvers: &[Solver]) {}

    /// Called every so often, with the cases done. False stops the comparison.
    fn tick(&mut self, _cases: u64) -> bool {
        true
    }
}

impl Follower for () {}

impl Follower for Vec<flat::Record> {
    fn wants_records(&self) -> bool {
        true
    }

    fn take_records(&mut self, records: Vec<Record>) -> Result<(), Failure> {
        self.extend(records.into_iter().map(flat::Record));
        Ok(())
    }
}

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
    /// their names become such as `full@64KiB`. A size of 0 is no memo.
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
    /// `length`, `open`, `walls`, `strides` or `tags.NAME`. The error says what was expected.
    pub fn by(mut self, key: &str) -> Result<Lineup, String> {
        self.by.push(key.parse()?);
        Ok(self)
    }

    /// The figures of a comparison that this line-up made, by name: a row for each entrant and group.
    pub fn summary(&self, comparison: &Comparison) -> Vec<Vec<(String, Value)>> {
        let prunes = Vec::from_iter(BTreeSet::from_iter(self.solvers.iter().flat_map(Solver::prune_names)));
        let limits = |row: Row| self.solvers.get(row.index).map(Solver::limits).unwrap_or_default();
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
        self.followed(cases, &mut ())
    }

    /// Like [`run`](Lineup::run), and keeps the record of each case and entrant, case by case.
    pub fn run_with_records(
        &self,
        cases: impl IntoIterator<Item: Into<Case>, IntoIter: Send + 'static>,
    ) -> Result<(Comparison, Vec<flat::Record>), RunError> {
        let mut records = Vec::new();
        Ok((self.followed(cases.into_iter().map(|case| Ok(case.into())), &mut records)?, records))
    }

    fn followed<E: Send + 'static>(
        &self,
        cases: impl IntoIterator<Item = Result<Case, E>, IntoIter: Send + 'static>,
        follower: &mut dyn Follower,
    ) -> Result<Comparison, RunError<E>> {
        let mut comparison = self.empty_comparison(&self.by).map_err(RunError::Failed)?;
        let ended = feed_from(cases, |feed| match self.jobs {
            1 => catch_unwind(AssertUnwindSafe(|| self.feed_here(feed, &mut comparison, follower)))
                .unwrap_or_else(|_| Err("a panic ended the run".into())),
            _ => self.feed(feed, &mut comparison, follower),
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

    /// It refuses a memo that would be smaller than its entrant's name says.
    pub(crate) fn empty_comparison(&self, by: &[GroupBy]) -> Result<Comparison, String> {
        let limits = || self.solvers.iter().map(Solver::limits);
        let is_cut =
            |(entrant, limits): &(&Entrant, Limits)| entrant.memo_size > Some(limits.memo_bytes() as u64);
        if let Some((entrant, _)) = self.entrants.iter().zip(limits()).find(is_cut) {
            return Err(format!(
                "{} needs a memory limit of four times its memo: raise the limit",
                entrant.name
            ));
        }
        let times = limits()
            .filter_map(|limits| limits.time)
            .chain(self.programs.iter().map(|program| program.time_limit));
        let nanos = times.max().map(|time| u64::try_from(time.as_nanos()).unwrap_or(u64::MAX));
        Ok(Comparison::new(&self.entrants, by, [limits().filter_map(|limits| limits.nodes).max(), nanos]))
    }

    /// As many as were asked for, and can each keep the largest memo within a quarter of the memory.
    pub(crate) fn threads(&self) -> usize {
        let memo = self.solvers.iter().map(|solver| solver.limits().memo_bytes()).max().unwrap_or(0);
        (self.solvers[0].limits().memory / 4 / memo.max(1)).clamp(1, self.jobs)
    }

    /// Adds cases to `comparison`. After a failure it holds all those before it.
    pub(crate) fn feed(
        &self,
        feed: impl Feed<Item = Numbered>,
        comparison: &mut Comparison,
        follower: &mut dyn Follower,
    ) -> Result<Ending<Heats>, Failure> {
        let hosts = vec![self.host(); self.threads()];
        follower.begin(&hosts);
        let (leash, mut scorer) =
            (Leash::default(), Scorer { comparison, follower, first: &self.solvers[0] });
        let workers = hosts.into_iter().map(|host| {
            let mut lane = scorer.lane(self, host, leash.clone());
            move |item: &Numbered, outlet: Outlet<Heats>| {
                let scored = lane.heat(item);
                outlet.put(|heats| heats.add(scored));
            }
        });
        let ending = pipeline::run(feed, workers.collect(), &mut scorer);
        leash.pull();
        ending
    }

    /// As `feed`, with no other thread: a prune may call into an interpreter that lives on this one.
    fn feed_here(
        &self,
        mut feed: impl Feed<Item = Numbered>,
        comparison: &mut Comparison,
        follower: &mut dyn Follower,
    ) -> Result<Ending<Heats>, Failure> {
        let (mut scorer, mut batch) = (Scorer { comparison, follower, first: &self.solvers[0] }, Vec::new());
        let mut lane = scorer.lane(self, self.host(), Leash::default());
        loop {
            feed.fill(&mut batch)?;
            if batch.is_empty() {
                return Ok(Ending::Complete);
            }
            for item in batch.drain(..) {
                if lane.host.is_stopped() {
                    return Ok(Ending::Stopped(Vec::new()));
                }
                scorer.score(lane.heat(&item)?)?;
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
