//! The answer to a count: exact, a lower bound, or an estimate.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Reason, Verdict};

/// The number of paths of each length that has any.
pub(crate) type ByLength = BTreeMap<usize, BigUint>;

/// The answer of [`Solver::count`](crate::Solver::count), and of the other ways to count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Count {
    /// The exact number of paths. `None` past a limit, and beside a lower bound or an estimate.
    pub count: Option<BigUint>,
    /// What settled the case, or the limit that did not let it be settled.
    pub reason: Reason,
    /// From [`count_by_length`](crate::Solver::count_by_length): the paths of each length that has any.
    pub by_length: Option<BTreeMap<usize, BigUint>>,
    /// From [`count_at_most`](crate::Solver::count_at_most), if it stopped: there are this many paths or more.
    pub at_least: Option<u64>,
    /// From [`estimate`](crate::Solver::estimate), if the exact count did not come in time.
    pub estimate: Option<Estimate>,
}

impl Count {
    pub(crate) fn none(reason: Reason) -> Count {
        Count { count: None, reason, by_length: None, at_least: None, estimate: None }
    }

    pub(crate) fn exact(count: BigUint, reason: Reason) -> Count {
        Count { count: Some(count), ..Count::none(reason) }
    }

    /// A lower bound in place of a count of `most` or more, unless that is 0.
    pub(crate) fn capped(self, most: u64) -> Count {
        let most = most.max(1);
        if self.count >= Some(most.into()) {
            Count { at_least: Some(most), ..Count::none(self.reason) }
        } else {
            self
        }
    }

    /// [`Verdict::Yes`] if there is a path, and no limit left the question unanswered.
    pub fn verdict(&self) -> Verdict {
        Verdict::new(self.count != Some(BigUint::ZERO), self.reason)
    }
}

/// An unbiased estimate of a number of paths. It prints as `1.234e88 ±2.1%`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// Its logarithm, as the number itself may be too large for a float.
    pub log10: f64,
    /// Its standard error, as a fraction of it.
    pub relative_error: f64,
}

/// Both its numbers are finite.
impl Eq for Estimate {}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // What would round to 10.000 belongs to the next power.
        let (exponent, percent) = ((self.log10 - 0.99995f64.log10()).floor(), 100.0 * self.relative_error);
        let (mantissa, decimals) = (10f64.powf(self.log10 - exponent), if percent < 1.0 { 2 } else { 1 });
        // The error is never shown as less than the rounding of the mantissa.
        write!(f, "{mantissa:.3}e{exponent} ±{:.decimals$}%", percent.max(0.05 / mantissa).max(0.01))
    }
}

#[test]
fn an_estimate_prints_with_one_digit_before_its_point() {
    let text = |log10, relative_error| Estimate { log10, relative_error }.to_string();
    assert_eq!(text(88.09132, 0.021), "1.234e88 ±2.1%");
    assert_eq!(text(400.999_999, 0.0), "1.000e401 ±0.05%");
}
