//! Runs several configurations on the same cases, and sums up how each did.

use std::collections::BTreeMap;
use std::time::Instant;

use hdrhistogram::Histogram;

use super::random::Random;
use crate::batch::Numbered;
use crate::budget::Limits;
use crate::engine::{Config, Stats, Technique, Techniques};
use crate::model::{Outcome, Verdict};
use crate::solver::Solver;

/// The most cases kept for a scatter plot.
const MOST_SAMPLES: usize = 4000;

/// `textbook` with `technique` and the one that it feeds. `None` if `textbook` has it already.
pub fn added(technique: Technique) -> Option<Config> {
    let fed = match technique {
        Technique::Deadend | Technique::Blocks => Technique::Color,
        Technique::Region => Technique::Memo,
        _ => technique,
    };
    (!Techniques::TEXTBOOK.has(technique))
        .then(|| Config::search(Techniques::TEXTBOOK.with(fed).with(technique)))
}

pub fn left_out(technique: Technique) -> Config {
    Config::search(Techniques::FULL.without(technique))
}

pub const TEXTBOOK: Config = Config::search(Techniques::TEXTBOOK);
pub const FULL: Config = Config::search(Techniques::FULL);

pub fn presets() -> impl Iterator<Item = Config> {
    Techniques::PRESETS.into_iter().map(|(_, techniques)| Config::search(techniques))
}

/// The presets, each technique added alone to `textbook`, and each left out of `full`.
pub fn default_configs() -> Vec<Config> {
    presets()
        .chain(Technique::ALL.into_iter().filter_map(added))
        .chain(Technique::ALL.map(left_out))
        .collect()
}

/// One configuration on one case.
pub struct Trial {
    pub outcome: Outcome,
    pub stats: Stats,
    pub nanos: u64,
}

/// Runs each configuration on a case. Whichever comes first meets cold caches and an untrained
/// branch predictor, so the order is shuffled for each case.
pub fn run_trials(
    solver: &mut Solver,
    configs: &[Config],
    Numbered { number, case }: &Numbered,
) -> Vec<Trial> {
    let mut random = Random::new(0, *number);
    let mut order: Vec<usize> = (0..configs.len()).collect();
    order.sort_by_cached_key(|_| random.below(u64::MAX));
    let trial = |index: usize| {
        solver.set_config(configs[index]);
        let started = Instant::now();
        let outcome = solver.solve(&case.board, &case.rule);
        (index, Trial { outcome, nanos: started.elapsed().as_nanos() as u64, stats: solver.stats().clone() })
    };
    order.into_iter().map(trial).collect::<BTreeMap<_, _>>().into_values().collect()
}

/// One configuration over some of the cases.
#[derive(Clone, Default)]
pub struct Score {
    pub cases: u64,
    pub decided: u64,
    pub stats: Stats,
    pub nanos: u64,
    /// Nodes spent on the cases that were not decided.
    pub wasted_nodes: u64,
    /// Sums in which an undecided case counts double.
    penalized_nanos: f64,
    /// The cases that every configuration decided, and sums of logarithms of ratios on those.
    pub common: u64,
    log_time_ratio: f64,
    log_node_ratio: f64,
}

impl Score {
    /// The mean time, with an undecided case counted as twice the time it was allowed.
    pub fn par2_micros(&self) -> f64 {
        self.penalized_nanos / 1e3 / self.cases.max(1) as f64
    }

    pub fn par2_nodes(&self) -> f64 {
        (self.stats.nodes() + self.wasted_nodes) as f64 / self.cases.max(1) as f64
    }

    /// The geometric means of the baseline's time and nodes over this one's.
    pub fn speedups(&self) -> Option<[f64; 2]> {
        (self.common > 0)
            .then(|| [self.log_time_ratio, self.log_node_ratio].map(|sum| (sum / self.common as f64).exp()))
    }

    fn add(&mut self, trial: &Trial, baseline: Option<&Trial>) {
        let is_decided = trial.outcome.verdict() != Verdict::Unknown;
        self.cases += 1;
        self.decided += u64::from(is_decided);
        self.stats += &trial.stats;
        self.nanos += trial.nanos;
        self.wasted_nodes += if is_decided { 0 } else { trial.stats.nodes() };
        self.penalized_nanos += trial.nanos as f64 * if is_decided { 1.0 } else { 2.0 };
        if let Some(baseline) = baseline {
            let log_ratio = |theirs: u64, own: u64| (theirs.max(1) as f64 / own.max(1) as f64).ln();
            self.common += 1;
            self.log_time_ratio += log_ratio(baseline.nanos, trial.nanos);
            self.log_node_ratio += log_ratio(baseline.stats.nodes(), trial.stats.nodes());
        }
    }
}

/// The names of a configuration's scores: all cases, then by their true answer.
pub const SPLITS: [&str; 3] = ["all", "yes", "no"];

pub struct Entrant {
    pub config: Config,
    pub scores: [Score; 3],
    /// The nanoseconds of the decided cases.
    pub times: Histogram<u64>,
}

/// A case's true answer, if any configuration found it, and the nodes that each took.
pub struct Sample {
    pub verdict: Verdict,
    pub nodes: Vec<u64>,
}

pub struct Comparison {
    pub entrants: Vec<Entrant>,
    /// The entrant that speed-ups are measured against: `textbook`, or else the first.
    pub baseline: usize,
    pub limits: Limits,
    /// Every `sample_gap`th case.
    pub samples: Vec<Sample>,
    pub sample_gap: u64,
}

impl Comparison {
    pub fn new(configs: &[Config], limits: Limits) -> Comparison {
        let entrant = |&config| Entrant { config, scores: Default::default(), times: histogram() };
        let baseline = configs.iter().position(|&config| config == TEXTBOOK).unwrap_or(0);
        Comparison {
            entrants: configs.iter().map(entrant).collect(),
            baseline,
            limits,
            samples: Vec::new(),
            sample_gap: 1,
        }
    }

    pub fn cases(&self) -> u64 {
        self.entrants[0].scores[0].cases
    }

    pub fn find(&self, config: Config) -> Option<&Entrant> {
        self.entrants.iter().find(|entrant| entrant.config == config)
    }

    /// Adds one case. Returns a configuration that says yes and one that says no, if both exist.
    pub fn add(&mut self, trials: &[Trial]) -> Option<[Config; 2]> {
        let saying = |verdict| trials.iter().position(|trial| trial.outcome.verdict() == verdict);
        let (yes, no) = (saying(Verdict::Yes), saying(Verdict::No));
        let verdict = yes.or(no).map_or(Verdict::Unknown, |index| trials[index].outcome.verdict());
        if self.cases().is_multiple_of(self.sample_gap) {
            self.samples
                .push(Sample { verdict, nodes: trials.iter().map(|trial| trial.stats.nodes()).collect() });
        }
        if self.samples.len() > MOST_SAMPLES {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.sample_gap *= 2;
        }
        let baseline = saying(Verdict::Unknown).is_none().then(|| &trials[self.baseline]);
        for (entrant, trial) in self.entrants.iter_mut().zip(trials) {
            entrant.scores[0].add(trial, baseline);
            entrant
                .scores
                .get_mut(1 + verdict as usize)
                .into_iter()
                .for_each(|score| score.add(trial, baseline));
            if trial.outcome.verdict() != Verdict::Unknown {
                record(&mut entrant.times, trial.nanos);
            }
        }
        Some([yes?, no?].map(|index| self.entrants[index].config))
    }
}

/// A histogram that keeps three significant digits of any value.
pub fn histogram() -> Histogram<u64> {
    Histogram::new(3).expect("3 is a valid precision")
}

pub fn record(histogram: &mut Histogram<u64>, value: u64) {
    if histogram.record(value).is_err() {
        histogram.saturating_record(value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Path, Reason};

    fn trial(outcome: Outcome, nanos: u64) -> Trial {
        Trial { outcome, stats: Stats::default(), nanos }
    }

    #[test]
    fn scores_follow_their_definitions_and_a_disagreement_is_reported() {
        let yes = || Outcome::found(Path::default(), Reason::Path);
        let [no, unknown] = [Reason::Exhausted, Reason::NodeLimit].map(Outcome::without_path);
        let mut comparison = Comparison::new(&[FULL, TEXTBOOK], Limits::default());
        assert_eq!(comparison.add(&[trial(yes(), 1000), trial(yes(), 2000)]), None);
        assert_eq!(comparison.add(&[trial(no.clone(), 1000), trial(no.clone(), 8000)]), None);
        assert_eq!(comparison.add(&[trial(no.clone(), 1000), trial(unknown, 10_000)]), None);
        let [full, textbook] = [0, 1].map(|index| comparison.entrants[index].scores.clone());
        assert!((full[0].speedups().unwrap()[0] - 4.0).abs() < 1e-9);
        assert_eq!((textbook[0].par2_micros(), textbook[2].cases, textbook[2].decided), (10.0, 2, 1));
        assert_eq!(comparison.add(&[trial(no, 1), trial(yes(), 1)]), Some([TEXTBOOK, FULL]));
    }
}
