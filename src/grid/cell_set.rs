//! Sets of cells: one bit a cell, row by row.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Sub};

/// A set of cell indices, on top of its raw words.
pub trait CellSet: Clone {
    /// The empty set for a board of `cells` cells.
    fn empty(cells: usize) -> Self;
    fn words(&self) -> &[u64];
    fn words_mut(&mut self) -> &mut [u64];

    #[inline(always)]
    fn from_words(words: &[u64]) -> Self {
        let mut set = Self::empty(words.len() * 64);
        set.words_mut().iter_mut().zip(words).for_each(|(word, &source)| *word = source);
        set
    }

    /// The word that holds `cell`. A one-word set needs no index, and so no bounds check.
    #[inline(always)]
    fn word_of(&self, cell: usize) -> usize {
        if self.words().len() == 1 { 0 } else { cell / 64 }
    }

    #[inline(always)]
    fn contains(&self, cell: usize) -> bool {
        self.words()[self.word_of(cell)] >> (cell % 64) & 1 == 1
    }

    #[inline(always)]
    fn insert(&mut self, cell: usize) {
        let word = self.word_of(cell);
        self.words_mut()[word] |= 1 << (cell % 64);
    }

    #[inline(always)]
    fn remove(&mut self, cell: usize) {
        let word = self.word_of(cell);
        self.words_mut()[word] &= !(1 << (cell % 64));
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.words_mut().fill(0);
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn intersection(mut self, other: &Self) -> Self {
        self.words_mut().iter_mut().zip(other.words()).for_each(|(word, other)| *word &= other);
        self
    }

    /// How many cells are in both sets.
    #[inline(always)]
    fn overlap(&self, other: &Self) -> usize {
        self.words().iter().zip(other.words()).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (index, &word) in self.words().iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                visit(index * 64 + rest.trailing_zeros() as usize);
                rest &= rest - 1;
            }
        }
    }
}

/// A bitboard of `N` words, which moves all its cells at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const N: usize>(pub [u64; N]);

/// The bitboard of a board with up to 64 cells.
pub type Word = Bits<1>;

/// As `std::array::from_fn`, which is not always inlined and then costs a call for each word.
#[inline(always)]
pub fn words<const N: usize>(mut word: impl FnMut(usize) -> u64) -> [u64; N] {
    let (mut words, mut index) = ([0; N], 0);
    while index < N {
        words[index] = word(index);
        index += 1;
    }
    words
}

impl<const N: usize> Bits<N> {
    /// What each of four sets shares with this one. `map` would cost a call for each.
    #[inline(always)]
    pub fn within_each(self, [a, b, c, d]: [Self; 4]) -> [Self; 4] {
        [a & self, b & self, c & self, d & self]
    }

    pub const EMPTY: Self = Bits([0; N]);

    #[inline(always)]
    pub fn only(cell: usize) -> Self {
        let mut set = Self::EMPTY;
        set.insert(cell);
        set
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The lowest cell alone, or the empty set.
    #[inline(always)]
    pub fn lowest(self) -> Self {
        let mut is_first = true;
        Bits(words(|index| {
            let word = self.0[index];
            let lowest = if is_first { word & word.wrapping_neg() } else { 0 };
            is_first &= word == 0;
            lowest
        }))
    }

    /// The cell of a set that has just one.
    #[inline(always)]
    pub fn sole_index(self) -> usize {
        let word: usize = (1..N).map(|word| word * usize::from(self.0[word] != 0)).sum();
        64 * word + self.0.into_iter().fold(0, |any, word| any | word).trailing_zeros() as usize
    }

    /// Every index raised by `by`, which is 1 to 63.
    #[inline(always)]
    pub(super) fn raised(self, by: u32) -> Self {
        let carry = |word: usize| if word > 0 { self.0[word - 1].wrapping_shr(64 - by) } else { 0 };
        Bits(words(|word| self.0[word].wrapping_shl(by) | carry(word)))
    }

    /// Every index lowered by `by`, which is 1 to 63.
    #[inline(always)]
    pub(super) fn lowered(self, by: u32) -> Self {
        let carry = |word: usize| if word + 1 < N { self.0[word + 1].wrapping_shl(64 - by) } else { 0 };
        Bits(words(|word| self.0[word].wrapping_shr(by) | carry(word)))
    }

    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Bits(words(|word| operation(self.0[word], other.0[word])))
    }
}

impl Word {
    /// Every index raised by `by`, modulo 64. It masks no edge, unlike `Shape::shift`.
    #[inline(always)]
    pub fn rotated(self, by: usize) -> Word {
        Bits([self.0[0].rotate_left(by as u32)])
    }

    #[inline(always)]
    pub fn toggle(&mut self, cells: Word) {
        self.0[0] ^= cells.0[0];
    }
}

impl<const N: usize> Default for Bits<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> CellSet for Bits<N> {
    #[inline(always)]
    fn empty(_cells: usize) -> Self {
        Self::EMPTY
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}

impl<const N: usize> BitAnd for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl<const N: usize> BitOr for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl<const N: usize> BitOrAssign for Bits<N> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> BitXor for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }
}

impl<const N: usize> Sub for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

/// A set for a board of any size. Work on it goes cell by cell, because shifting the whole set
/// once for each step of a flood would take quadratic time.
#[derive(Clone, Debug, Default)]
pub struct Growable(Vec<u64>);

impl CellSet for Growable {
    fn empty(cells: usize) -> Self {
        Growable(vec![0; cells.div_ceil(64)])
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}
