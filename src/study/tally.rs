//! How all the entrants did on the same cases: those of a whole comparison, or of one group.

use super::paired::Paired;
use super::score::{Score, Trial};
use crate::engine::Config;
use crate::model::Verdict;

/// One entrant of a [`Lineup`](crate::Lineup), and how it did.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub(crate) name: String,
    /// The size of its memo, where several are compared. Its name then ends in `@` and that size.
    pub(crate) memo_size: Option<u64>,
    /// Another program, whose nodes are not known.
    pub(crate) is_outside: bool,
    /// The entrant that its ratios are measured against.
    pub(crate) baseline: usize,
    /// On all cases, and then by their true answer.
    pub(crate) scores: [Score; 3],
}

impl Entrant {
    pub(crate) fn new(name: &str) -> Entrant {
        Entrant {
            name: name.into(),
            memo_size: None,
            is_outside: false,
            baseline: 0,
            scores: Default::default(),
        }
    }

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

    /// Its name without the size of its memo.
    pub(crate) fn family(&self) -> &str {
        self.memo_size.and(self.name.rsplit_once('@')).map_or(&self.name, |(family, _)| family)
    }

    pub(crate) fn is(&self, config: Config) -> bool {
        !self.is_outside && self.family() == config.to_string()
    }
}

/// All cases, the yes cases or the no cases.
#[derive(Clone, Debug)]
pub struct Split {
    pub cases: u64,
    /// Those that every entrant ran. One left undecided costs what was spent on it.
    pub ran: Paired,
    /// Those that every entrant decided.
    pub decided: Paired,
}

#[derive(Clone, Debug)]
pub struct Tally {
    pub entrants: Vec<Entrant>,
    pub splits: [Split; 3],
}

impl Tally {
    /// With this many batches for the intervals of each split.
    pub(super) fn new(entrants: &[Entrant], batches: [usize; 3]) -> Tally {
        let unscored = |entrant: &Entrant| Entrant {
            name: entrant.name.clone(),
            scores: Default::default(),
            ..*entrant
        };
        Tally {
            entrants: entrants.iter().map(unscored).collect(),
            splits: batches.map(|batches| Split {
                cases: 0,
                ran: Paired::new(batches),
                decided: Paired::new(batches),
            }),
        }
    }

    pub(super) fn add(&mut self, truth: Verdict, trials: &[Option<Trial>]) {
        let logs: Option<Vec<_>> = trials.iter().map(|trial| trial.as_ref().map(Paired::logs)).collect();
        let all_decided = trials.iter().all(|trial| trial.as_ref().is_some_and(Trial::is_decided));
        for index in [0, 1 + truth as usize] {
            let Some(split) = self.splits.get_mut(index) else { break };
            split.cases += 1;
            logs.iter().for_each(|logs| split.ran.add(logs));
            logs.iter().filter(|_| all_decided).for_each(|logs| split.decided.add(logs));
            for (entrant, trial) in self.entrants.iter_mut().zip(trials) {
                let baseline = trials[entrant.baseline].as_ref().filter(|_| all_decided);
                trial.iter().for_each(|trial| entrant.scores[index].add(trial, baseline));
            }
        }
    }
}
