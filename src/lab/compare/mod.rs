//! Runs several solvers on the same cases, and sums up how each did.

mod ablations;
mod lineup;
mod score;

use std::fmt;

use hdrhistogram::Histogram;

pub use self::ablations::{FULL, TEXTBOOK, added, default_configs, left_out, presets};
pub use self::lineup::{Follower, Lineup, RowForm};
pub use self::score::Score;
use self::score::Trial;
use crate::batch::Numbered;
use crate::engine::Config;
use crate::format::Case;
use crate::model::{Path, Verdict};

/// The most cases kept for a scatter plot.
const MOST_SAMPLES: usize = 4000;
/// A wrong prune may disagree on every case, and each disagreement holds its board.
const MOST_DISAGREEMENTS: usize = 1000;

/// The names of an entrant's scores: all cases, then by their true answer.
pub const SPLITS: [&str; 3] = ["all", "yes", "no"];

/// How one entrant of a [`Lineup`] did.
#[derive(Clone, Debug)]
pub struct Standing {
    pub(crate) name: String,
    pub(crate) scores: [Score; 3],
    /// The nanoseconds of the decided cases.
    pub(crate) times: Histogram<u64>,
}

impl Standing {
    /// The entrant's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its score on all cases.
    pub fn score(&self) -> &Score {
        &self.scores[0]
    }

    /// Its score on the cases for which some entrant found a path.
    pub fn score_on_yes(&self) -> &Score {
        &self.scores[1]
    }

    /// Its score on the other cases that some entrant decided.
    pub fn score_on_no(&self) -> &Score {
        &self.scores[2]
    }

    pub(crate) fn is(&self, config: Config) -> bool {
        self.name == config.to_string()
    }
}

/// A case to which some entrants said no, though another found a path.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Disagreement {
    /// The case's place in the stream, from 1.
    pub number: u64,
    /// The case.
    pub case: Case,
    /// A path that it has.
    pub path: Path,
    /// The entrant that found it.
    pub found_by: String,
    /// The entrants that said no.
    pub denied_by: Vec<String>,
}

impl Disagreement {
    fn among(item: &Numbered, names: &[String], trials: &[Trial]) -> Option<Disagreement> {
        let outcomes = || names.iter().zip(trials.iter().map(|trial| &trial.outcome));
        let (finder, path) = outcomes().find_map(|(name, outcome)| Some((name, outcome.path.as_ref()?)))?;
        let deniers = outcomes().filter(|(_, outcome)| outcome.verdict() == Verdict::No);
        let denied_by: Vec<String> = deniers.map(|(name, _)| name.clone()).collect();
        (!denied_by.is_empty()).then(|| Disagreement {
            number: item.number,
            case: item.case.clone(),
            path: path.clone(),
            found_by: finder.clone(),
            denied_by,
        })
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Disagreement { number, case, found_by, denied_by, .. } = self;
        let name = case.name.as_ref().map(|name| format!(" ({name:?})")).unwrap_or_default();
        let (deniers, say) = (denied_by.join(", "), if denied_by.len() == 1 { "says" } else { "say" });
        write!(
            f,
            "The configurations disagree on case {number}{name}: {found_by} says yes, and {deniers} {say} no."
        )
    }
}

/// A case's true answer, if any entrant found it, and the nodes that each took.
#[derive(Clone, Debug)]
pub struct Sample {
    pub verdict: Verdict,
    pub nodes: Vec<u64>,
}

/// What a [`Lineup`] showed.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(crate) standings: Vec<Standing>,
    /// The entrant that speed-ups are measured against.
    pub(crate) baseline: usize,
    disagreements: Vec<Disagreement>,
    /// Every `sample_gap`th case.
    pub(crate) samples: Vec<Sample>,
    pub(crate) sample_gap: u64,
}

impl Comparison {
    /// One for each entrant, in their order.
    pub fn standings(&self) -> &[Standing] {
        &self.standings
    }

    /// The cases on which the entrants disagree, in order, up to the first thousand.
    pub fn disagreements(&self) -> &[Disagreement] {
        &self.disagreements
    }

    fn new(names: &[String]) -> Comparison {
        let standing =
            |name: &String| Standing { name: name.clone(), scores: Default::default(), times: histogram() };
        let standings: Vec<Standing> = names.iter().map(standing).collect();
        let baseline = standings.iter().position(|standing| standing.is(TEXTBOOK)).unwrap_or(0);
        Comparison { standings, baseline, disagreements: Vec::new(), samples: Vec::new(), sample_gap: 1 }
    }

    pub(crate) fn cases(&self) -> u64 {
        self.standings[0].score().cases
    }

    pub(crate) fn position(&self, config: Config) -> Option<usize> {
        self.standings.iter().position(|standing| standing.is(config))
    }

    pub(crate) fn find(&self, config: Config) -> Option<&Standing> {
        self.position(config).map(|index| &self.standings[index])
    }

    /// The two entrants most worth setting side by side: the baseline, and `full` or the last.
    pub(crate) fn usual_pair(&self) -> [usize; 2] {
        let others = || (0..self.standings.len()).filter(|&index| index != self.baseline);
        let full = others().find(|&index| self.standings[index].is(FULL));
        [self.baseline, full.or(others().next_back()).unwrap_or(0)]
    }

    /// Adds one case.
    fn add(&mut self, trials: &[Trial], disagreement: Option<Disagreement>) {
        self.disagreements.extend(disagreement.filter(|_| self.disagreements.len() < MOST_DISAGREEMENTS));
        let is_said = |&verdict: &Verdict| trials.iter().any(|trial| trial.outcome.verdict() == verdict);
        let verdict = [Verdict::Yes, Verdict::No].into_iter().find(is_said).unwrap_or(Verdict::Unknown);
        if self.cases().is_multiple_of(self.sample_gap) {
            self.samples
                .push(Sample { verdict, nodes: trials.iter().map(|trial| trial.stats.nodes()).collect() });
        }
        if self.samples.len() > MOST_SAMPLES {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.sample_gap *= 2;
        }
        let baseline = (!is_said(&Verdict::Unknown)).then(|| &trials[self.baseline]);
        for (standing, trial) in self.standings.iter_mut().zip(trials) {
            standing.scores[0].add(trial, baseline);
            standing
                .scores
                .get_mut(1 + verdict as usize)
                .into_iter()
                .for_each(|score| score.add(trial, baseline));
            if trial.outcome.verdict() != Verdict::Unknown {
                record(&mut standing.times, trial.nanos);
            }
        }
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
    use crate::engine::Stats;
    use crate::model::{Outcome, Reason, Rule};

    fn trial(outcome: &Outcome, nanos: u64) -> Trial {
        Trial { outcome: outcome.clone(), stats: Stats::default(), nanos }
    }

    #[test]
    fn scores_follow_their_definitions_and_a_disagreement_is_reported() {
        let yes = &Outcome::found(Path::default(), Reason::Path);
        let [no, unknown] = &[Reason::Exhausted, Reason::NodeLimit].map(Outcome::without_path);
        let names = ["full", "textbook"].map(String::from);
        let mut comparison = Comparison::new(&names);
        comparison.add(&[trial(yes, 1000), trial(yes, 2000)], None);
        comparison.add(&[trial(no, 1000), trial(no, 8000)], None);
        comparison.add(&[trial(no, 1000), trial(unknown, 10_000)], None);
        let [full, textbook] = [0, 1].map(|index| comparison.standings[index].scores.clone());
        assert!((full[0].speedup().unwrap() - 4.0).abs() < 1e-9);
        assert_eq!((textbook[0].par2_micros(), textbook[2].cases, textbook[2].decided), (10.0, 2, 1));

        let item = Numbered { number: 7, case: ("SD".parse().unwrap(), Rule::exact(1)).into() };
        let among = |first| Disagreement::among(&item, &names, &[trial(first, 1), trial(yes, 1)]);
        assert!(among(yes).is_none() && among(unknown).is_none());
        assert!(among(no).unwrap().to_string().ends_with("case 7: textbook says yes, and full says no."));
    }
}
