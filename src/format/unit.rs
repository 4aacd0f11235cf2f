//! What the lengths in a text count.

use std::fmt;
use std::str::FromStr;

use super::Case;
use crate::model::{Longest, Verdict};

/// What a length counts where people write or read it. Rules, paths and records always count steps.
///
/// ```
/// use exactpath::{ReadOptions, Reader, Unit};
///
/// let mut options = ReadOptions::default();
/// options.unit = Unit::Cells;
/// let case = Reader::new(&b"1 3 3\nS.D"[..], options).next().unwrap()?;
/// assert_eq!((case.rule.length(), case.written_length(2)), (Some(2), 3));
/// # Ok::<(), exactpath::InputError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unit {
    /// The cells that a path steps on.
    #[default]
    Steps,
    /// Those and its start. A loop has as many cells as steps.
    Cells,
}

impl Unit {
    /// What a written length has beyond its steps.
    #[inline]
    pub(crate) fn surplus(self, is_loop: bool) -> u64 {
        u64::from(self == Unit::Cells && !is_loop)
    }

    /// The steps of a written length. No path has 0 steps, so 0 cells stays a no.
    #[inline]
    pub(crate) fn steps(self, written: u64, is_loop: bool) -> u64 {
        written.saturating_sub(self.surplus(is_loop))
    }

    /// A length in a caption or a sentence, beside which reasons count steps.
    pub(crate) fn phrase(self, steps: u64, is_loop: bool) -> String {
        match self.surplus(is_loop) {
            0 => steps.to_string(),
            more => format!("{} cells ({steps} in steps)", steps.saturating_add(more)),
        }
    }
}

impl FromStr for Unit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Unit, &'static str> {
        let is_named = |unit: &Unit| unit.to_string().eq_ignore_ascii_case(text);
        [Unit::Steps, Unit::Cells].into_iter().find(is_named).ok_or("expected `steps` or `cells`")
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["steps", "cells"][*self as usize])
    }
}

impl Case {
    /// The longest length in this case's unit, or `none`; and then `..BOUND` if a limit left it open.
    pub(crate) fn longest_text(&self, longest: &Longest) -> String {
        let written = |steps: usize| self.written_length(steps as u64);
        let best = longest.path.as_ref().map_or("none".into(), |path| written(path.len()).to_string());
        if longest.verdict() == Verdict::Unknown {
            format!("{best}..{}", written(longest.bound))
        } else {
            best
        }
    }
}
