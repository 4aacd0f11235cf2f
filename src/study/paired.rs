//! Geometric means of the entrants' costs on the same cases, with intervals.
//!
//! An interval is Student's, on the logarithms. That alone is far too narrow here: a technique often
//! does next to nothing on most cases and saves almost all on a rare one, which a suite may not hold.
//! So the interval also allows for a few such cases that were not drawn.
//!
//! The cases are kept as sums in a fixed number of batches. Past that many, they join one at random.

use super::score::Trial;
use crate::random::Random;

/// With fewer cases that differ there is no interval.
const FEWEST_DIFFERING: usize = 10;
/// A kind of case of which a suite should hold this many is missing from one suite in twelve.
const UNSEEN_CASES: f64 = 2.5;
/// The least nodes and nanoseconds that a case takes.
const AT_THE_ROOT: [f64; 2] = [1.0, 100.0];
const Z: f64 = 1.96;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    Nodes,
    Nanos,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// The 95% interval, unless too few cases differ.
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
    /// For each entrant and cost, the least and the greatest logarithm.
    extremes: Vec<[[f64; 2]; 2]>,
}

impl Paired {
    pub fn new(most_batches: usize) -> Paired {
        Paired { cases: 0, most_batches, batches: Vec::new(), extremes: Vec::new() }
    }

    /// The logarithms of a trial's costs. A cost of 0 counts as 1.
    pub fn logs(trial: &Trial) -> [f64; 2] {
        [trial.nodes(), Some(trial.nanos)].map(|cost| cost.map_or(f64::NAN, |cost| (cost.max(1) as f64).ln()))
    }

    /// Adds a case, with the `logs` of each entrant.
    pub fn add(&mut self, logs: &[[f64; 2]]) {
        self.cases += 1;
        self.extremes.resize(logs.len(), [[f64::INFINITY, 0.0]; 2]);
        for ([least, most], &log) in self.extremes.as_flattened_mut().iter_mut().zip(logs.as_flattened()) {
            (*least, *most) = (least.min(log), most.max(log));
        }
        if self.batches.len() < self.most_batches {
            return self.batches.push(Batch { cases: 1, logs: logs.to_vec() });
        }
        let batch = &mut self.batches[Random::new(0, self.cases).index(self.most_batches)];
        batch.cases += 1;
        batch.logs.as_flattened_mut().iter_mut().zip(logs.as_flattened()).for_each(|(sum, log)| *sum += log);
    }

    pub fn mean(&self, cost: Cost, entrant: usize) -> Option<Estimate> {
        // Whatever was seen, another case may be settled at the root.
        let span = self.extremes.get(entrant)?[cost as usize][1] - AT_THE_ROOT[cost as usize].ln();
        self.estimate(span, &|logs| logs[entrant][cost as usize])
    }

    /// Of the cost of the entrant `more` over that of `fewer`, case by case.
    pub fn ratio(&self, cost: Cost, [more, fewer]: [usize; 2]) -> Option<Estimate> {
        self.estimate(self.span(cost, [more, fewer]), &|logs| {
            logs[more][cost as usize] - logs[fewer][cost as usize]
        })
    }

    /// From the cheapest case of either entrant to the dearest: the most that one case could differ by.
    fn span(&self, cost: Cost, pair: [usize; 2]) -> f64 {
        let [a, b] =
            pair.map(|entrant| self.extremes.get(entrant).map_or([0.0; 2], |both| both[cost as usize]));
        a[1].max(b[1]) - a[0].min(b[0])
    }

    fn estimate(&self, span: f64, log: &dyn Fn(&[[f64; 2]]) -> f64) -> Option<Estimate> {
        let sums = || self.batches.iter().map(|batch| (log(&batch.logs), batch.cases as f64));
        let (cases, batches) = (self.cases as f64, self.batches.len() as f64);
        let mean = sums().map(|(sum, _)| sum).sum::<f64>() / cases;
        let differing = sums().filter(|&(sum, _)| sum != 0.0).count();
        let interval = (differing >= FEWEST_DIFFERING).then(|| {
            let squares: f64 = sums().map(|(sum, cases)| (sum - mean * cases).powi(2)).sum();
            // Within 1% of Student's quantile, from 9 degrees of freedom.
            let quantile = Z * (1.0 + 1.4 / (differing - 1) as f64);
            let seen = quantile * (squares * batches / (batches - 1.0)).sqrt();
            let half = seen.hypot(UNSEEN_CASES * span) / cases;
            [(mean - half).exp(), (mean + half).exp()]
        });
        mean.is_finite().then(|| Estimate { value: mean.exp(), interval })
    }
}

/// The 95% interval of the share `some` in `all`, by Agresti and Coull.
pub fn share_interval(some: u64, all: u64) -> [f64; 2] {
    let all = all as f64 + Z * Z;
    let middle = (some as f64 + Z * Z / 2.0) / all;
    let half = Z * (middle * (1.0 - middle) / all).sqrt();
    [(middle - half).max(0.0), (middle + half).min(1.0)]
}

#[test]
fn with_many_cases_the_interval_is_as_narrow_as_theory_allows() {
    let mut paired = Paired::new(256);
    // The logarithm of the ratio has the mean 1 and the standard deviation 1.
    (0..10_000).for_each(|case| paired.add(&[[f64::from(case % 2 * 2), 5.0], [0.0, f64::NAN]]));
    let ratio = paired.ratio(Cost::Nodes, [0, 1]).unwrap();
    let [low, high] = ratio.interval.unwrap().map(f64::ln);
    let width = (high - low) / (2.0 * Z / 100.0);
    assert!((ratio.value.ln() - 1.0).abs() < 1e-9 && (0.85..1.15).contains(&width), "{width}");
    assert_eq!(paired.ratio(Cost::Nanos, [0, 1]), None);
}

#[test]
fn intervals_hold_the_true_value_in_nine_suites_of_ten() {
    use crate::{Limits, ReadOptions, Reader, Solver};

    let mut random = fastrand::Rng::with_seed(1);
    for suite in ["exact8", "stride8"] {
        let file = std::fs::File::open(format!("{}/suites/{suite}.in", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let limits = Limits { nodes: Some(3000), ..Limits::default() };
        let mut solvers = ["textbook", "classic", "full-memo", "full"]
            .map(|name| Solver::new(name.parse().unwrap(), limits));
        let logs = |case: Result<crate::Case, _>| {
            let case = case.unwrap();
            solvers.each_mut().map(|solver| {
                solver.solve(&case.board, &case.rule);
                [(solver.stats().nodes().max(1) as f64).ln(); 2]
            })
        };
        let population: Vec<_> = Reader::new(file, ReadOptions::default()).take(1500).map(logs).collect();
        let figures = |cases: &mut dyn Iterator<Item = &[[f64; 2]; 4]>| {
            let mut paired = Paired::new(128);
            cases.for_each(|logs| paired.add(logs));
            let ratios = [[0, 1], [0, 3], [2, 3]].map(|pair| paired.ratio(Cost::Nodes, pair));
            Vec::from_iter(
                ratios.into_iter().chain([0, 3].map(|one| paired.mean(Cost::Nodes, one))).flatten(),
            )
        };
        let truths = figures(&mut population.iter());
        for size in [10, 20, 50, 200, 1000] {
            let mut counts = [[0; 2]; 5];
            for _ in 0..300 {
                let drawn = figures(&mut (0..size).map(|_| &population[random.usize(..population.len())]));
                for (([shown, held], estimate), truth) in counts.iter_mut().zip(drawn).zip(&truths) {
                    *shown += u32::from(estimate.interval.is_some());
                    *held += u32::from(
                        estimate.interval.is_some_and(|[low, high]| (low..=high).contains(&truth.value)),
                    );
                }
            }
            println!("{suite}, {size} cases: [shown, held] {counts:?}");
            assert!(
                counts.iter().all(|[shown, held]| 10 * held >= 9 * shown && (size < 1000 || *shown > 100))
            );
        }
    }
}

#[test]
fn the_interval_of_a_share_holds_it_nine_times_in_ten() {
    for (all, percent) in
        [5, 10, 30, 100].into_iter().flat_map(|all| (0..100).map(move |percent| (all, percent)))
    {
        let share = f64::from(percent) / 100.0;
        let (mut chance, mut held) = ((1.0 - share).powi(all as i32), 0.0);
        for some in 0..=all {
            let [low, high] = share_interval(some, all);
            held += if (low..=high).contains(&share) { chance } else { 0.0 };
            chance *= (all - some) as f64 / (some + 1) as f64 * share / (1.0 - share);
        }
        assert!(held >= 0.9, "{held} at {percent}% of {all}");
    }
}

#[test]
fn an_interval_that_barely_clears_one_does_not_among_many() {
    let ratio = Estimate { value: 1.66, interval: Some([1.09, 2.9]) };
    assert!(ratio.among(1).is_above(1.0) && !ratio.among(20).is_above(1.0));
}
