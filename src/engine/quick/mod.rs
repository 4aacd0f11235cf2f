//! Answers at the root for boards of up to 64 cells: a few floods and no allocation. Most easy
//! cases end here. A failure to build a path proves nothing, and gives `None`.

mod cover;
mod edges;
mod exact;
mod walk;

pub use exact::settle_length;
pub use walk::{Walker, has_walk};

use crate::model::{Outcome, Path, Reason};

/// An outcome that is plain bits, so that handing it on costs nothing.
#[derive(Clone, Copy)]
pub struct Settled {
    /// Two bits a step, with the last step in the highest.
    steps: u128,
    /// 0 if there is no path.
    length: u8,
    reason: Reason,
    /// The cases that it was split into, each of which counts as a node.
    splits: u8,
}

impl Settled {
    #[inline(always)]
    fn path(steps: u128, length: u8) -> Settled {
        Settled { steps, length, reason: Reason::Construction, splits: 0 }
    }

    /// This path and then `length` more steps, given with the first in the lowest bits.
    #[inline(always)]
    fn followed_by(self, steps: u128, length: u8) -> Settled {
        let shift = 2 * u32::from(length);
        Settled::path(self.steps >> shift | steps.unbounded_shl(128 - shift), self.length + length)
    }

    #[inline(always)]
    fn refuted(reason: Reason) -> Settled {
        Settled { steps: 0, length: 0, reason, splits: 0 }
    }

    #[inline(always)]
    pub fn nodes(self) -> u64 {
        1 + u64::from(self.length) + u64::from(self.splits)
    }

    #[inline(always)]
    pub fn verdict(self) -> crate::model::Verdict {
        use crate::model::Verdict::{No, Yes};
        if self.length > 0 { Yes } else { No }
    }

    #[inline(always)]
    pub fn outcome(self) -> Outcome {
        let path = || Path::from_bits(self.length.into(), self.steps >> (128 - 2 * self.length));
        Outcome { path: (self.length > 0).then(path), reason: self.reason }
    }
}
