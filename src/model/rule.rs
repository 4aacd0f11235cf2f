//! What a path must obey.

use std::sync::Arc;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use super::{Board, Clues, Error};

/// The judges' patterns have variants of their own, so that copying a rule costs nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Pattern {
    #[default]
    Unit,
    OneTwo,
    Other(Arc<Vec<u32>>),
}

impl Pattern {
    /// The one form that `strides` have, so that equal rules compare equal.
    fn of(strides: &[u32]) -> Pattern {
        match strides {
            [1] => Pattern::Unit,
            [1, 2] => Pattern::OneTwo,
            _ => Pattern::Other(Arc::new(strides.into())),
        }
    }
}

/// How long a path must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Extent {
    #[default]
    Any,
    Exactly(u64),
    AllCells,
}

/// A repeating stride pattern and, optionally, an exact length and [`Clues`].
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "Fields")]
pub struct Rule {
    pattern: Pattern,
    extent: Extent,
    /// It stays set when `extent` becomes the number that all cells come to on a board.
    uses_all_cells: bool,
    revisit_start: bool,
    is_loop: bool,
    clues: Option<Arc<Clues>>,
}

/// A rule taken apart. Whoever must heed every field names them all, so a new one breaks the build.
pub(crate) struct RuleParts<'a> {
    pub strides: &'a [u32],
    pub extent: Extent,
    pub revisit_start: bool,
    pub is_loop: bool,
    pub clues: &'a Clues,
}

impl Rule {
    /// The most strides that a pattern may have.
    pub const MAX_STRIDES: usize = 64;

    /// The rule of SCAU 17973.
    pub(crate) const ONE_TWO: Rule = Rule {
        pattern: Pattern::OneTwo,
        extent: Extent::Any,
        uses_all_cells: false,
        revisit_start: false,
        is_loop: false,
        clues: None,
    };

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

    /// Loops of single steps, at any length.
    ///
    /// A loop returns to its first cell, and its length is its number of cells: at least 4. It begins
    /// at the board's start unless that is free, and the target is an ordinary cell. A loop counts
    /// once, whatever its direction or first cell.
    ///
    /// ```
    /// use exactpath::{Board, Rule, Solver};
    ///
    /// let board = Board::without_ends(4, 4, |_| true)?;
    /// let tours = Solver::default().count(&board, &Rule::looping().with_all_cells());
    /// assert_eq!(tours.count, Some(6u8.into()));
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn looping() -> Rule {
        Rule { is_loop: true, ..Rule::default() }
    }

    /// This rule with another exact length, or with none.
    #[inline]
    #[must_use]
    pub fn with_length(self, length: Option<u64>) -> Rule {
        Rule { extent: length.map_or(Extent::Any, Extent::Exactly), uses_all_cells: false, ..self }
    }

    /// This rule for paths that use every open cell, in place of any exact length.
    #[must_use]
    pub fn with_all_cells(self) -> Rule {
        Rule { extent: Extent::AllCells, uses_all_cells: true, ..self }
    }

    /// This rule, letting a path step on the start once more or not. A loop never may.
    #[inline]
    #[must_use]
    pub fn with_revisit_start(self, revisit_start: bool) -> Rule {
        let rule = Rule { revisit_start: revisit_start && !self.is_loop, ..self };
        if rule.revisit_start && rule.uses_all_cells { rule.with_all_cells() } else { rule }
    }

    /// This rule with these clues in place of its own. A loop takes only `via` and fences.
    pub fn with_clues(self, mut clues: Clues) -> Result<Rule, Error> {
        clues.normalize();
        let Clues { fences: _, one_way, via: _, in_order, at } = &clues;
        if self.is_loop && (!one_way.is_empty() || *in_order || !at.is_empty()) {
            return Err(Error::LoopClue);
        }
        Ok(Rule { clues: (clues != *Clues::NONE).then(|| Arc::new(clues)), ..self })
    }

    /// This rule with no clues.
    #[must_use]
    pub fn without_clues(self) -> Rule {
        Rule { clues: None, ..self }
    }

    /// The clues, each once. All lists are sorted, but `via` where it is in order.
    #[inline]
    pub fn clues(&self) -> &Clues {
        self.clues.as_deref().unwrap_or(Clues::NONE)
    }

    /// Whether it has any clue.
    #[inline]
    pub fn has_clues(&self) -> bool {
        self.clues.is_some()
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
        self.extent.length()
    }

    /// Whether a path must use every open cell. The rule of a case that was read has that length too.
    #[inline]
    pub fn uses_all_cells(&self) -> bool {
        self.uses_all_cells
    }

    /// Whether it asks for all cells, and no length says so.
    #[inline]
    pub(crate) fn needs_board(&self) -> bool {
        self.extent == Extent::AllCells
    }

    /// Whether it asks for loops.
    #[inline]
    pub fn is_loop(&self) -> bool {
        self.is_loop
    }

    /// Whether a path may step on the start once more.
    #[inline]
    pub fn revisit_start(&self) -> bool {
        self.revisit_start
    }

    #[inline]
    pub(crate) fn parts(&self) -> RuleParts<'_> {
        let Rule { pattern: _, extent, uses_all_cells: _, revisit_start, is_loop, clues: _ } = *self;
        RuleParts { strides: self.strides(), extent, revisit_start, is_loop, clues: self.clues() }
    }

    /// This rule with "all cells" as a length. No one length says it where the start may be revisited.
    #[inline]
    pub(crate) fn on(self, board: &Board) -> Rule {
        if !self.needs_board() || self.revisit_start {
            return self;
        }
        let length = board.open_count().saturating_sub(usize::from(!self.is_loop));
        Rule { extent: Extent::Exactly(length as u64), ..self }
    }

    /// Whether the engines can take the case as it is.
    #[inline]
    pub(crate) fn is_plain_on(&self, board: &Board) -> bool {
        board.has_fixed_ends() && !self.is_loop && !self.needs_board()
    }

    /// This rule with another pattern, which the caller knows to be one.
    pub(crate) fn with_strides(self, strides: &[u32]) -> Rule {
        Rule { pattern: Pattern::of(strides), ..self }
    }

    /// The rule of a loop's paths, once it is cut open.
    pub(crate) fn opened(self) -> Rule {
        Rule { is_loop: false, ..self }
    }

    /// This rule with its pattern read backward, and without clues, which only a whole problem can reverse.
    pub(crate) fn reversed(&self) -> Rule {
        let mut strides = [0; Rule::MAX_STRIDES];
        let strides = &mut strides[..self.strides().len()];
        strides.copy_from_slice(self.strides());
        strides.reverse();
        Rule { pattern: Pattern::of(strides), clues: None, ..*self }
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

    /// The lengths of any two paths on one board differ by a multiple of this: they have the same
    /// parity, and are both whole numbers of patterns.
    pub(crate) fn length_step(&self) -> usize {
        let period = usize::try_from(self.period()).unwrap_or(usize::MAX);
        if period.is_multiple_of(2) { period } else { period.saturating_mul(2) }
    }
}

impl Extent {
    #[inline]
    pub fn length(self) -> Option<u64> {
        if let Extent::Exactly(length) = self { Some(length) } else { None }
    }
}

#[derive(Deserialize)]
struct Fields {
    strides: Vec<u32>,
    #[serde(default)]
    length: Option<u64>,
    #[serde(default)]
    revisit_start: bool,
    #[serde(default)]
    all_cells: bool,
    #[serde(default, rename = "loop")]
    is_loop: bool,
    #[serde(default)]
    clues: Clues,
}

impl Serialize for Rule {
    /// Text leaves out `all_cells`, `loop` and `clues` where they are not in use. A binary form cannot.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_text = serializer.is_human_readable();
        let flags = [("all_cells", self.uses_all_cells()), ("loop", self.is_loop)];
        let mut flags = flags.into_iter().filter(|&(_, is_set)| is_set || !is_text);
        let clues = Some(self.clues()).filter(|_| self.has_clues() || !is_text);
        let mut fields =
            serializer.serialize_struct("Fields", 3 + flags.clone().count() + clues.iter().len())?;
        fields.serialize_field("strides", self.strides())?;
        fields.serialize_field("length", &self.length())?;
        fields.serialize_field("revisit_start", &self.revisit_start)?;
        flags.try_for_each(|(name, is_set)| fields.serialize_field(name, &is_set))?;
        clues.iter().try_for_each(|clues| fields.serialize_field("clues", clues))?;
        fields.end()
    }
}

impl TryFrom<Fields> for Rule {
    type Error = Error;

    fn try_from(
        Fields { strides, length, revisit_start, all_cells, is_loop, clues }: Fields,
    ) -> Result<Rule, Error> {
        let rule = Rule { revisit_start, is_loop, ..Rule::pattern(&strides)? }.with_clues(clues)?;
        if is_loop && (revisit_start || !rule.is_unit()) {
            return Err(Error::Loop);
        }
        Ok(match (all_cells, length) {
            (true, Some(_)) if !revisit_start => Rule { uses_all_cells: true, ..rule.with_length(length) },
            (true, _) => rule.with_all_cells(),
            (false, _) => rule.with_length(length),
        })
    }
}
