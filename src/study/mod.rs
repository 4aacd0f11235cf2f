//! Runs several solvers on the same cases, and sums up how each did.

pub mod ablations;
mod clock;
pub mod depths;
mod disagreement;
pub mod groups;
mod lane;
mod lineup;
mod outside;
pub mod paired;
pub mod rows;
mod score;
mod spread;
mod tally;

use std::collections::BTreeMap;

use self::ablations::{FULL, TEXTBOOK};
use self::depths::Depths;
pub use self::disagreement::Disagreement;
use self::groups::{Group, GroupBy, check_rows};
pub use self::lineup::{Follower, Lineup, size_name};
pub use self::outside::Outside;
use self::paired::Cost;
use self::rows::smallest_memo;
pub use self::score::{Score, Trial, by_authority};
pub use self::spread::Spread;
pub use self::tally::{Entrant, Tally};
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
    pub strides: Vec<u32>,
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
    /// The entrant that ratios are measured against, where the others have none of their own.
    pub(crate) baseline: usize,
    /// The nodes and the nanoseconds that a case was allowed.
    pub(crate) limits: [Option<u64>; 2],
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
    pub(crate) depths: Depths,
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
    pub(crate) fn new(entrants: &[Entrant], by: &[GroupBy], limits: [Option<u64>; 2]) -> Comparison {
        let textbook = entrants.iter().position(|entrant| entrant.is(TEXTBOOK));
        let baseline = textbook.or(entrants.iter().position(|entrant| !entrant.is_outside)).unwrap_or(0);
        let mut whole = Tally::new(entrants, BATCHES);
        for entrant in &mut whole.entrants {
            entrant.baseline = textbook.or(smallest_memo(entrants, entrant)).unwrap_or(baseline);
        }
        Comparison {
            whole,
            by: Comparison::keys(by),
            groups: BTreeMap::new(),
            baseline,
            limits,
            times: vec![Spread::default(); entrants.len()],
            disagreements: Vec::new(),
            disputes: Vec::new(),
            faults: BTreeMap::new(),
            samples: Vec::new(),
            sample_gap: 1,
            depths: Depths::default(),
        }
    }

    /// Those of `by` that tell cases apart.
    pub(crate) fn keys(by: &[GroupBy]) -> Vec<GroupBy> {
        by.iter().filter(|&by| *by != GroupBy::Config).cloned().collect()
    }

    pub(crate) fn cases(&self) -> u64 {
        self.whole.splits[0].cases
    }

    /// Each group, or all cases if they are not grouped.
    pub(crate) fn tallies(&self) -> impl Iterator<Item = (Option<&Group>, &Tally)> {
        let whole = self.by.is_empty().then_some((None, &self.whole));
        whole.into_iter().chain(self.groups.iter().map(|(group, tally)| (Some(group), tally)))
    }

    /// The unit of PAR-2: nodes, unless time is the only limit or the only cost known of all.
    pub(crate) fn limited_cost(&self) -> Cost {
        let has_outsiders = self.entrants().iter().any(|entrant| entrant.is_outside);
        if has_outsiders || matches!(self.limits, [None, Some(_)]) { Cost::Nanos } else { Cost::Nodes }
    }

    pub(crate) fn has_memo_sizes(&self) -> bool {
        self.entrants().iter().any(|entrant| entrant.memo_size.is_some())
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

    /// The two entrants most worth setting side by side: `full` or the last, after its baseline.
    pub(crate) fn usual_pair(&self) -> [usize; 2] {
        let others = || (0..self.entrants().len()).filter(|&index| index != self.baseline);
        let full = others().rfind(|&index| self.entrants()[index].is(FULL));
        let other = full.or(others().next_back()).unwrap_or(0);
        [self.entrants()[other].baseline, other]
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
        self.depths.add(&heat);
        self.sample(truth, &heat.trials);
        self.whole.add(truth, &heat.trials);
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
            tally.add(truth, &heat.trials);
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

    let mut comparison = Comparison::new(&["full", "textbook"].map(Entrant::new), &[], [None, Some(40_000)]);
    let mut add = |number, trials: [(Verdict, u64); 2]| {
        let trial = |(verdict, nanos)| {
            Some(Trial {
                verdict,
                nanos,
                stats: Some(Stats::default()),
                depths: Default::default(),
                fault: None,
            })
        };
        let heat = Heat {
            number,
            name: None,
            strides: vec![1],
            group: Group::default(),
            trials: trials.map(trial).into(),
        };
        comparison.add(heat, None).unwrap();
        comparison.clone()
    };
    add(1, [(Yes, 1000), (Yes, 2000)]);
    add(2, [(No, 1000), (No, 8000)]);
    let agreed = add(3, [(No, 1000), (Unknown, 32_000)]);
    let [full, textbook] = [0, 1].map(|index| &agreed.entrants()[index].scores);
    let over_all = agreed.whole.splits[0].ran.ratio(Cost::Nanos, [1, 0]).unwrap();
    assert!((full[0].speedup().unwrap() - 4.0).abs() < 1e-9 && (over_all.value - 8.0).abs() < 1e-9);
    assert_eq!((textbook[2].cases(), textbook[2].decided()), (2, 1));
    assert_eq!(
        [Some(40_000), None].map(|limit| textbook[0].par2(Cost::Nanos, limit)),
        [Some(30_000.0), None]
    );
    assert!(agreed.disputes.is_empty() && over_all.interval.is_none());
    assert!(
        add(7, [(No, 1), (Yes, 1)]).disputes[0].ends_with("case 7: textbook says yes, and full says no.")
    );
}
