//! What a path must obey.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Board, Error};

/// The judges' patterns have variants of their own, so that copying a rule costs nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Pattern {
    #[default]
    Unit,
    OneTwo,
    Other(Arc<[u32]>),
}

impl Pattern {
    /// The one form that `strides` have, so that equal rules compare equal.
    fn of(strides: &[u32]) -> Pattern {
        match strides {
            [1] => Pattern::Unit,
            [1, 2] => Pattern::OneTwo,
            _ => Pattern::Other(strides.into()),
        }
    }
}

/// A repeating stride pattern and, optionally, an exact length.
///
/// Move *k* goes straight for `strides[k mod n]` cells, over open cells not used before. The path
/// ends when it first steps on the target, and that step must complete the pattern. The length is
/// the number of cells stepped on. The default rule has strides `1` and no length.
///
/// ```
/// use exactpath::Rule;
///
/// let hdu_1010 = Rule::exact(5);
/// let scau_17973 = Rule::pattern(&[1, 2])?;
/// let both = scau_17973.with_length(Some(9));
/// assert_eq!((hdu_1010.strides(), both.length()), (&[1][..], Some(9)));
/// # Ok::<(), exactpath::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Fields", try_from = "Fields")]
pub struct Rule {
    pattern: Pattern,
    length: Option<u64>,
    revisit_start: bool,
}

/// A rule taken apart. Whoever must heed every field names them all, so a new one breaks the build.
pub(crate) struct RuleParts<'a> {
    pub strides: &'a [u32],
    pub length: Option<u64>,
    pub revisit_start: bool,
}

impl Rule {
    /// The most strides that a pattern may have.
    pub const MAX_STRIDES: usize = 64;

    /// The rule of SCAU 17973.
    pub(crate) const ONE_TWO: Rule = Rule { pattern: Pattern::OneTwo, length: None, revisit_start: false };

    /// Single steps, exactly `length` of them.
    #[inline]
    pub fn exact(length: u64) -> Rule {
        Rule::default().with_length(Some(length))
    }

    /// The given stride pattern, at any length.
    pub fn pattern(strides: &[u32]) -> Result<Rule, Error> {
        if !(1..=Rule::MAX_STRIDES).contains(&strides.len()) {
            return Err(Error::StrideCount(strides.len()));
        }
        if strides.contains(&0) {
            return Err(Error::ZeroStride);
        }
        Ok(Rule { pattern: Pattern::of(strides), ..Rule::default() })
    }

    /// This rule with another exact length, or with none.
    #[inline]
    #[must_use]
    pub fn with_length(self, length: Option<u64>) -> Rule {
        Rule { length, ..self }
    }

    /// This rule, letting a path step on the start once more or not.
    #[inline]
    #[must_use]
    pub fn with_revisit_start(self, revisit_start: bool) -> Rule {
        Rule { revisit_start, ..self }
    }

    /// The stride pattern.
    #[inline]
    pub fn strides(&self) -> &[u32] {
        match &self.pattern {
            Pattern::Unit => &[1],
            Pattern::OneTwo => &[1, 2],
            Pattern::Other(strides) => strides,
        }
    }

    /// The exact length, if there is one.
    #[inline]
    pub fn length(&self) -> Option<u64> {
        self.length
    }

    /// Whether a path may step on the start once more.
    #[inline]
    pub fn revisit_start(&self) -> bool {
        self.revisit_start
    }

    pub(crate) fn parts(&self) -> RuleParts<'_> {
        let Rule { pattern: _, length, revisit_start } = *self;
        RuleParts { strides: self.strides(), length, revisit_start }
    }

    /// This rule with its pattern read backward.
    pub(crate) fn reversed(&self) -> Rule {
        let mut strides = [0; Rule::MAX_STRIDES];
        let strides = &mut strides[..self.strides().len()];
        strides.copy_from_slice(self.strides());
        strides.reverse();
        Rule { pattern: Pattern::of(strides), ..*self }
    }

    /// Whether the pattern is `1`.
    #[inline]
    pub(crate) fn is_unit(&self) -> bool {
        matches!(self.pattern, Pattern::Unit)
    }

    /// The cells stepped on in one round of the pattern. Every path's length is a multiple of it.
    #[inline]
    pub(crate) fn period(&self) -> u64 {
        self.strides().iter().map(|&stride| u64::from(stride)).sum()
    }

    /// The least length on `board` that parity and the pattern allow, if they allow any.
    pub(crate) fn least_length(&self, board: &Board) -> Option<usize> {
        self.least_length_from(0, board)
    }

    /// The same for a path whose first move has the stride at index `phase`.
    pub(crate) fn least_length_from(&self, phase: usize, board: &Board) -> Option<usize> {
        let (start, target) = (board.start(), board.target());
        let parity = (start.row + start.col + target.row + target.col) % 2;
        let first: usize = self.strides()[phase..].iter().map(|&stride| stride as usize).sum();
        [first, first + self.period() as usize].into_iter().find(|length| length % 2 == parity)
    }

    /// The lengths of any two paths on one board differ by a multiple of this: they have the same
    /// parity, and are both whole numbers of patterns.
    pub(crate) fn length_step(&self) -> usize {
        let period = usize::try_from(self.period()).unwrap_or(usize::MAX);
        if period.is_multiple_of(2) { period } else { period.saturating_mul(2) }
    }
}

#[derive(Serialize, Deserialize)]
struct Fields {
    strides: Vec<u32>,
    #[serde(default)]
    length: Option<u64>,
    #[serde(default)]
    revisit_start: bool,
}

impl From<Rule> for Fields {
    fn from(rule: Rule) -> Fields {
        Fields { strides: rule.strides().to_vec(), length: rule.length, revisit_start: rule.revisit_start }
    }
}

impl TryFrom<Fields> for Rule {
    type Error = Error;

    fn try_from(fields: Fields) -> Result<Rule, Error> {
        Ok(Rule::pattern(&fields.strides)?
            .with_length(fields.length)
            .with_revisit_start(fields.revisit_start))
    }
}
