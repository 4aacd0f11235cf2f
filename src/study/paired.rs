//! Geometric means of the entrants' costs on the same cases, with bootstrap intervals.
//!
//! The cases are kept as sums in a fixed number of batches, and those are resampled. While there
//! are no more cases than batches, that is the plain bootstrap. Later cases join a batch at random.

use super::score::Trial;

const RESAMPLES: usize = 1000;
/// The bootstrap of fewer is far too sure of itself.
pub const FEWEST_FOR_INTERVAL: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    Nodes,
    Nanos,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// The 95% interval.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// Whether the whole interval lies above `value`.
    pub fn is_above(self, value: f64) -> bool {
        self.interval.is_some_and(|[low, _]| low > value)
    }

    /// With its interval widened so that `count` of them hold together, by Bonferroni's rule. The
    /// factor is within 1% of the ratio of the normal quantiles, up to a count of 1,000.
    pub fn among(self, count: usize) -> Estimate {
        let factor = (1.0 + 0.47 * (count.max(1) as f64).ln()).sqrt();
        let widened = |end: f64| self.value * (end / self.value).powf(factor);
        Estimate { interval: self.interval.map(|ends| ends.map(widened)), ..self }
    }

    pub fn inverse(self) -> Estimate {
        Estimate {
            value: 1.0 / self.value,
            interval: self.interval.map(|[low, high]| [1.0 / high, 1.0 / low]),
        }
    }
}

#[derive(Clone, Debug)]
struct Batch {
    cases: u64,
    /// For each entrant, the sums of the logarithms of its costs. NaN where one is not known.
    logs: Vec<[f64; 2]>,
}

#[derive(Clone, Debug)]
pub struct Paired {
    pub cases: u64,
    most_batches: usize,
    batches: Vec<Batch>,
}

impl Paired {
    pub fn new(most_batches: usize) -> Paired {
        Paired { cases: 0, most_batches, batches: Vec::new() }
    }

    /// The logarithms of a trial's costs. A cost of 0 counts as 1.
    pub fn logs(trial: &Trial) -> [f64; 2] {
        [trial.nodes(), Some(trial.nanos)].map(|cost| cost.map_or(f64::NAN, |cost| (cost.max(1) as f64).ln()))
    }

    /// Adds a case, with the `logs` of each entrant.
    pub fn add(&mut self, logs: &[[f64; 2]]) {
        self.cases += 1;
        if self.batches.len() < self.most_batches {
            return self.batches.push(Batch { cases: 1, logs: logs.to_vec() });
        }
        let batch = &mut self.batches[fastrand::Rng::with_seed(self.cases).usize(..self.most_batches)];
        batch.cases += 1;
        batch.logs.as_flattened_mut().iter_mut().zip(logs.as_flattened()).for_each(|(sum, log)| *sum += log);
    }

    pub fn mean(&self, cost: Cost, entrant: usize) -> Option<Estimate> {
        self.estimate(|logs| logs[entrant][cost as usize])
    }

    /// Of the cost of the entrant `more` over that of `fewer`, case by case.
    pub fn ratio(&self, cost: Cost, [more, fewer]: [usize; 2]) -> Option<Estimate> {
        self.estimate(|logs| logs[more][cost as usize] - logs[fewer][cost as usize])
    }

    fn estimate(&self, log: impl Fn(&[[f64; 2]]) -> f64) -> Option<Estimate> {
        let sums: Vec<(f64, u64)> =
            self.batches.iter().map(|batch| (log(&batch.logs), batch.cases)).collect();
        let value = (sums.iter().map(|sum| sum.0).sum::<f64>() / self.cases as f64).exp();
        let interval = || (sums.len() >= FEWEST_FOR_INTERVAL).then(|| bootstrap(&sums));
        value.is_finite().then(|| Estimate { value, interval: interval() })
    }
}

/// The percentile interval of the geometric mean, from each batch's sum of logarithms and cases.
fn bootstrap(sums: &[(f64, u64)]) -> [f64; 2] {
    let mut random = fastrand::Rng::with_seed(0);
    let resample = |_| {
        let drawn = sums.iter().map(|_| sums[random.usize(..sums.len())]);
        let (logs, cases) = drawn.fold((0.0, 0), |all, one| (all.0 + one.0, all.1 + one.1));
        logs / cases as f64
    };
    let mut means: Vec<f64> = (0..RESAMPLES).map(resample).collect();
    means.sort_by(f64::total_cmp);
    [RESAMPLES / 40, RESAMPLES - 1 - RESAMPLES / 40].map(|index| means[index].exp())
}

#[test]
fn the_interval_is_as_wide_as_theory_says_with_few_cases_and_with_many() {
    for cases in [100, 10_000] {
        let mut paired = Paired::new(256);
        // The logarithm of the ratio has the mean 1 and the standard deviation 1.
        (0..cases).for_each(|case| paired.add(&[[f64::from(case % 2 * 2), 5.0], [0.0, f64::NAN]]));
        let ratio = paired.ratio(Cost::Nodes, [0, 1]).unwrap();
        let [low, high] = ratio.interval.unwrap().map(f64::ln);
        let width = (high - low) / (2.0 * 1.96 / f64::from(cases).sqrt());
        assert!((ratio.value.ln() - 1.0).abs() < 1e-9 && low < 1.0 && 1.0 < high);
        assert!((0.85..1.15).contains(&width), "{width}");
        assert_eq!(paired.ratio(Cost::Nanos, [0, 1]), None);
    }
}

#[test]
fn an_interval_that_barely_clears_one_does_not_among_many() {
    let ratio = Estimate { value: 1.66, interval: Some([1.09, 2.9]) };
    assert!(ratio.among(1).is_above(1.0) && !ratio.among(20).is_above(1.0));
}
