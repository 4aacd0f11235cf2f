//! Runs several solvers on the same cases, and sums up how each did.

pub mod ablations;
mod disagreement;
pub mod groups;
mod lineup;
mod outside;
pub mod paired;
pub mod rows;
mod score;
mod spread;
mod tally;

use std::collections::BTreeMap;

use self::ablations::{FULL, TEXTBOOK};
pub use self::disagreement::Disagreement;
use self::groups::{Group, GroupBy, check_rows};
pub use self::lineup::{Follower, Lineup, RowForm, size_name};
pub use self::outside::Outside;
pub use self::score::{Score, Trial, by_authority};
pub use self::spread::Spread;
pub use self::tally::{Entrant, SPLITS, Tally};
use crate::batch::Failure;
use crate::engine::{Config, Stats};
use crate::model::Verdict;

/// The most cases kept for a scatter plot.
const MOST_SAMPLES: usize = 4000;
/// A wrong prune may disagree on every case, and each disagreement holds its board.
const MOST_DISAGREEMENTS: usize = 1000;
/// The batches behind the intervals of each split. Groups are many, so theirs are few.
const BATCHES: [usize; 3] = [256; 3];
const GROUP_BATCHES: [usize; 3] = [128, 1, 1];

/// All the entrants on one case.
pub struct Heat {
    pub number: u64,
    pub name: Option<String>,
    pub group: Group,
    /// `None` for an entrant whose saved results lack the case.
    pub trials: Vec<Option<Trial>>,
}

/// A case's true answer, if any entrant found it, and the nodes and nanoseconds that each took.
#[derive(Clone, Debug)]
pub struct Sample {
    pub verdict: Verdict,
    pub costs: Vec<[u64; 2]>,
}

/// What a [`Lineup`] showed.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(crate) whole: Tally,
    pub(crate) by: Vec<GroupBy>,
    pub(crate) groups: BTreeMap<Group, Tally>,
    /// The entrant that ratios are measured against.
    pub(crate) baseline: usize,
    /// For each entrant, the nanoseconds of the cases that it decided.
    pub(crate) times: Vec<Spread>,
    disagreements: Vec<Disagreement>,
    /// The disagreements in words, with those that have no board or no path to show.
    pub(crate) disputes: Vec<String>,
    /// For each entrant that failed on some cases: how many, and how on the first.
    pub(crate) faults: BTreeMap<usize, (u64, String)>,
    /// Every `sample_gap`th case that all ran.
    pub(crate) samples: Vec<Sample>,
    pub(crate) sample_gap: u64,
    /// Whether the memo's figures are known by depth. Saved records do not have those.
    pub(crate) has_depths: bool,
}

impl Comparison {
    /// The entrants, in their order.
    pub fn entrants(&self) -> &[Entrant] {
        &self.whole.entrants
    }

    /// The cases on which the entrants disagree, in order, up to the first thousand.
    pub fn disagreements(&self) -> &[Disagreement] {
        &self.disagreements
    }

    /// Of at least one entrant. Every row is that of one entrant, so `GroupBy::Config` adds nothing.
    pub(crate) fn new(entrants: &[Entrant], by: &[GroupBy]) -> Comparison {
        let first_own = || entrants.iter().position(|entrant| !entrant.is_outside);
        Comparison {
            whole: Tally::new(entrants, BATCHES),
            by: Comparison::keys(by),
            groups: BTreeMap::new(),
            baseline: entrants
                .iter()
                .position(|entrant| entrant.is(TEXTBOOK))
                .or_else(first_own)
                .unwrap_or(0),
            times: vec![Spread::default(); entrants.len()],
            disagreements: Vec::new(),
            disputes: Vec::new(),
            faults: BTreeMap::new(),
            samples: Vec::new(),
            sample_gap: 1,
            has_depths: true,
        }
    }

    /// Those of `by` that tell cases apart.
    pub(crate) fn keys(by: &[GroupBy]) -> Vec<GroupBy> {
        by.iter().filter(|&by| *by != GroupBy::Config).cloned().collect()
    }

    pub(crate) fn cases(&self) -> u64 {
        self.whole.splits[0].cases
    }

    /// The last entrant with this configuration, which has the largest memo.
    pub(crate) fn position(&self, config: Config) -> Option<usize> {
        self.entrants().iter().rposition(|entrant| entrant.is(config))
    }

    /// The entrant with this name, or with the configuration that it spells.
    pub(crate) fn named(&self, name: &str) -> Option<usize> {
        self.entrants()
            .iter()
            .position(|entrant| entrant.name == name)
            .or_else(|| self.position(name.parse().ok()?))
    }

    /// The two entrants most worth setting side by side: the baseline, and `full` or the last.
    pub(crate) fn usual_pair(&self) -> [usize; 2] {
        let others = || (0..self.entrants().len()).filter(|&index| index != self.baseline);
        let full = others().rfind(|&index| self.entrants()[index].is(FULL));
        [self.baseline, full.or(others().next_back()).unwrap_or(0)]
    }

    /// Adds one case, unless it would make too many groups.
    pub(crate) fn add(&mut self, mut heat: Heat, disagreement: Option<Disagreement>) -> Result<(), Failure> {
        if !self.by.is_empty() && !self.groups.contains_key(&heat.group) {
            check_rows((self.groups.len() + 1) * self.entrants().len())?;
        }
        if self.disputes.len() < MOST_DISAGREEMENTS {
            self.disputes.extend(disagreement::in_words(&heat, &self.whole.entrants));
            self.disagreements.extend(disagreement);
        }
        let surest = heat.trials.iter().flatten().min_by_key(|trial| by_authority(trial));
        let truth = surest.map_or(Verdict::Unknown, |trial| trial.verdict);
        self.sample(truth, &heat.trials);
        self.whole.add(truth, &heat.trials, self.baseline);
        for (index, trial) in heat.trials.iter_mut().enumerate() {
            let Some(trial) = trial else { continue };
            if trial.is_decided() {
                self.times[index].add(trial.nanos);
            }
            if let Some(fault) = &trial.fault {
                self.faults
                    .entry(index)
                    .or_insert_with(|| (0, format!("on case {} {fault}", heat.number)))
                    .0 += 1;
            }
            // Depths would take as much room in each group as the longest path.
            trial.stats.iter_mut().for_each(Stats::forget_depths);
        }
        if !self.by.is_empty() {
            let tally = self
                .groups
                .entry(heat.group)
                .or_insert_with(|| Tally::new(&self.whole.entrants, GROUP_BATCHES));
            tally.add(truth, &heat.trials, self.baseline);
        }
        Ok(())
    }

    fn sample(&mut self, verdict: Verdict, trials: &[Option<Trial>]) {
        if self.whole.splits[0].ran.cases.is_multiple_of(self.sample_gap) {
            let costs = trials
                .iter()
                .map(|trial| trial.as_ref().map(|trial| [trial.nodes().unwrap_or(0), trial.nanos]));
            self.samples.extend(costs.collect::<Option<_>>().map(|costs| Sample { verdict, costs }));
        }
        if self.samples.len() > MOST_SAMPLES {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.sample_gap *= 2;
        }
    }
}

#[test]
fn scores_follow_their_definitions_and_a_disagreement_is_reported() {
    use Verdict::{No, Unknown, Yes};

    let mut comparison = Comparison::new(&["full", "textbook"].map(Entrant::new), &[]);
    let mut add = |number, trials: [(Verdict, u64); 2]| {
        let trial =
            |(verdict, nanos)| Some(Trial { verdict, nanos, stats: Some(Stats::default()), fault: None });
        let heat = Heat { number, name: None, group: Group::default(), trials: trials.map(trial).into() };
        comparison.add(heat, None).unwrap();
        comparison.clone()
    };
    add(1, [(Yes, 1000), (Yes, 2000)]);
    add(2, [(No, 1000), (No, 8000)]);
    let agreed = add(3, [(No, 1000), (Unknown, 32_000)]);
    let [full, textbook] = [0, 1].map(|index| &agreed.entrants()[index].scores);
    let over_all = agreed.whole.splits[0].ran.ratio(paired::Cost::Nanos, [1, 0]).unwrap();
    assert!((full[0].speedup().unwrap() - 4.0).abs() < 1e-9 && (over_all.value - 8.0).abs() < 1e-9);
    assert_eq!((textbook[0].par2_micros(), textbook[2].cases, textbook[2].decided), (74.0 / 3.0, 2, 1));
    assert!(agreed.disputes.is_empty() && over_all.interval.is_none());
    assert!(
        add(7, [(No, 1), (Yes, 1)]).disputes[0].ends_with("case 7: textbook says yes, and full says no.")
    );
}
