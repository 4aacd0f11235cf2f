//! Runs each entrant on one case, and adds the case to the comparison.

use super::clock::{cpu_time, timed};
use super::groups::Group;
use super::outside::Leash;
use super::score::{Trial, by_authority};
use super::{Comparison, Disagreement, Follower, Heat, Lineup};
use crate::batch::pipeline::{Piece, Run, Sink};
use crate::batch::{Answered, Failure, Numbered};
use crate::engine::Stats;
use crate::format::Case;
use crate::model::{Outcome, Reason};
use crate::random::Random;
use crate::record::fields::Record;
use crate::solver::{Answer, Question, Solver};

/// What one thread works with.
pub(super) struct Lane {
    lineup: Lineup,
    pub host: Solver,
    leash: Leash,
    makes_records: bool,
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
        let mut random = Random::new(0, *number);
        let mut order: Vec<usize> = (0..self.lineup.entrants.len()).collect();
        let mut rounds: Vec<_> = order.iter().map(|_| Vec::with_capacity(self.lineup.repeat)).collect();
        for _ in 0..self.lineup.repeat {
            order.sort_by_cached_key(|_| random.below(u64::MAX));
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
        host.set_up(cpu_time);
        let (outcome, nanos) = timed(|| host.solve(&case.board, &case.rule));
        host.trade_settings(solver);
        let stats = host.stats().clone();
        // The searches of `auto` begin at either end and in any phase, so their depths do not add up.
        let by_depth = solver.config().techniques().map_or(&[][..], |_| stats.memo_by_depth());
        let (probes, hits) = by_depth.iter().map(|memo| (memo.probes, memo.hits)).unzip();
        let trial = Trial {
            verdict: outcome.verdict(),
            nanos,
            stats: Some(stats),
            depths: [probes, hits],
            fault: None,
        };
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
        record.stats.pruned.extend(stats.own_cuts().map(|(name, cuts)| (name.to_owned().into(), cuts)));
        [record.stats.memo.probes_by_depth, record.stats.memo.hits_by_depth] = trial.depths.clone();
        record
    }

    pub fn heat(&mut self, item: &Numbered) -> Result<Scored, Failure> {
        let attempts = self.attempts(item)?;
        let recorded = attempts.iter().enumerate().filter(|_| self.makes_records);
        let records = recorded.map(|(index, attempt)| self.record(item, index, attempt)).collect();
        let answers = self.lineup.entrants.iter().zip(&attempts).take(self.lineup.solvers.len());
        let disagreement =
            Disagreement::among(item, answers.map(|(entrant, attempt)| (entrant.name(), &attempt.answer)));
        let trials = attempts.into_iter().map(|attempt| Some(attempt.trial)).collect();
        let (name, strides) = (item.case.name.clone(), item.case.rule.strides().to_vec());
        let heat = Heat { number: item.number, name, strides, group: Group::default(), trials };
        Ok(Scored { heat, records, disagreement })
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

pub(super) struct Scored {
    heat: Heat,
    /// One for each entrant, if the cases are grouped or the follower wants them.
    records: Vec<Record>,
    disagreement: Option<Disagreement>,
}

/// Some consecutive cases.
#[derive(Default)]
pub struct Heats {
    by_case: Vec<Result<Scored, Failure>>,
    bytes: usize,
}

impl Heats {
    pub(super) fn add(&mut self, scored: Result<Scored, Failure>) {
        for Scored { heat, records, .. } in scored.iter() {
            // The depths are in the statistics, and half as large in the trial and in the record.
            let depths = |stats: &Stats| 2 * size_of_val(stats.memo_by_depth());
            let texts = |record: &Record| {
                [&record.moves, &record.name].into_iter().flatten().map(String::len).sum::<usize>()
            };
            self.bytes += size_of_val(&heat.trials[..]) + size_of_val(&records[..]);
            self.bytes +=
                heat.trials.iter().flatten().flat_map(|trial| &trial.stats).map(depths).sum::<usize>();
            self.bytes += records.iter().map(texts).sum::<usize>();
        }
        self.by_case.push(scored);
    }
}

impl Piece for Heats {
    fn weight(&self) -> usize {
        self.bytes
    }
}

pub(super) struct Scorer<'a> {
    pub comparison: &'a mut Comparison,
    pub follower: &'a mut dyn Follower,
    pub first: &'a Solver,
}

impl Scorer<'_> {
    pub fn lane(&self, lineup: &Lineup, host: Solver, leash: Leash) -> Lane {
        let makes_records = self.follower.wants_records() || !self.comparison.by.is_empty();
        Lane { lineup: lineup.clone(), host, leash, makes_records }
    }

    pub fn score(&mut self, Scored { mut heat, mut records, disagreement }: Scored) -> Result<(), Failure> {
        let file = self.follower.file_of(heat.number);
        records.iter_mut().for_each(|record| record.file.clone_from(&file));
        let surest =
            records.iter().zip(heat.trials.iter().flatten()).min_by_key(|(_, trial)| by_authority(trial));
        heat.group =
            surest.map(|(record, _)| Group::of(record, None, &self.comparison.by)).unwrap_or_default();
        self.comparison.add(heat, disagreement)?;
        self.follower.take_records(records)
    }
}

impl Sink<Heats> for Scorer<'_> {
    fn write(&mut self, Run { piece, .. }: Run<Heats>) -> Result<(), Failure> {
        piece.by_case.into_iter().try_for_each(|scored| self.score(scored?))
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        Ok(self.follower.tick(self.comparison.cases()) && !self.first.is_stopped())
    }
}
