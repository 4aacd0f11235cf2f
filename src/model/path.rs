//! Paths, as one direction for each cell stepped on.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Board, Cell, Error};

/// One step to a neighboring cell. It serializes as one of `UDLR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// To the row before.
    #[serde(rename = "U")]
    Up,
    /// To the row after.
    #[serde(rename = "D")]
    Down,
    /// To the column before.
    #[serde(rename = "L")]
    Left,
    /// To the column after.
    #[serde(rename = "R")]
    Right,
}

impl Direction {
    pub(crate) const ALL: [Direction; 4] =
        [Direction::Up, Direction::Down, Direction::Left, Direction::Right];

    /// As `ALL.map`, which is not always inlined and then costs a call for each.
    #[inline(always)]
    pub(crate) fn each<T>(of: impl Fn(Direction) -> T) -> [T; 4] {
        [of(Direction::Up), of(Direction::Down), of(Direction::Left), of(Direction::Right)]
    }

    /// The direction whose number is the low two bits of `bits`.
    #[inline]
    pub(crate) fn from_bits(bits: usize) -> Direction {
        match bits & 3 {
            0 => Direction::Up,
            1 => Direction::Down,
            2 => Direction::Left,
            _ => Direction::Right,
        }
    }

    #[inline]
    pub(crate) fn opposite(self) -> Direction {
        Direction::from_bits(self as usize ^ 1)
    }

    /// The neighbor of `cell`. Past the top or left edge it wraps to a cell that no board has.
    #[inline]
    pub(crate) fn from(self, Cell { row, col }: Cell) -> Cell {
        // A table, because a branch on the steps of a path would not be predicted.
        let (down, right) = const { [(-1, 0), (1, 0), (0, -1), (0, 1)] }[self as usize];
        Cell::new(row.wrapping_add_signed(down), col.wrapping_add_signed(right))
    }

    pub(crate) fn letter(self) -> u8 {
        b"UDLR"[self as usize]
    }
}

const STEPS_PER_WORD: usize = 32;
const INLINE_WORDS: usize = 2;

/// A sequence of steps. It parses from, prints as and serializes as one of `UDLR` a step.
///
/// On a board whose start is free, a path says where it begins, and is written `ROW,COL:MOVES`.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Path {
    len: usize,
    start: Option<[u16; 2]>,
    /// Two bits a step. A path on a board of up to 64 cells never allocates.
    head: [u64; INLINE_WORDS],
    tail: Vec<u64>,
}

impl Path {
    /// The number of cells stepped on.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the path has no steps.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The first cell, if the path names it.
    #[inline]
    pub fn start(&self) -> Option<Cell> {
        self.start.map(|[row, col]| Cell::new(row.into(), col.into()))
    }

    /// The same steps, naming this first cell or none. A place past 65,535 is held as that.
    #[must_use]
    pub fn with_start(self, start: Option<Cell>) -> Path {
        let narrow = |Cell { row, col }| [row, col].map(|place| u16::try_from(place).unwrap_or(u16::MAX));
        Path { start: start.map(narrow), ..self }
    }

    /// Where it begins on `board`.
    #[inline]
    pub(crate) fn first_cell(&self, board: &Board) -> Cell {
        self.start().unwrap_or_else(|| board.start())
    }

    /// The steps, in order.
    #[inline]
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = Direction> + ExactSizeIterator + '_ {
        (0..self.len).map(|index| {
            let word = match index / STEPS_PER_WORD {
                word if word < INLINE_WORDS => self.head[word],
                word => self.tail[word - INLINE_WORDS],
            };
            Direction::from_bits((word >> (index % STEPS_PER_WORD * 2)) as usize)
        })
    }

    /// The cells of the path from `start`, which comes first.
    ///
    /// ```
    /// use exactpath::{Cell, Path};
    ///
    /// let path: Path = "RD".parse()?;
    /// assert!(path.cells(Cell::new(0, 0)).eq([Cell::new(0, 0), Cell::new(0, 1), Cell::new(1, 1)]));
    /// # Ok::<(), exactpath::Error>(())
    /// ```
    pub fn cells(&self, start: Cell) -> impl Iterator<Item = Cell> + '_ {
        let mut steps = self.steps();
        std::iter::successors(Some(start), move |&cell| steps.next().map(|step| step.from(cell)))
    }

    /// A path of up to 64 steps, two bits each from the lowest. Higher bits must be 0.
    #[inline]
    pub(crate) fn from_bits(len: usize, bits: u128) -> Path {
        debug_assert!(len <= 64 && bits.unbounded_shr(2 * len as u32) == 0);
        Path { len, start: None, head: [bits as u64, (bits >> 64) as u64], tail: Vec::new() }
    }

    #[inline]
    pub(crate) fn push(&mut self, step: Direction) {
        self.push_bits(step as u64, 1);
    }

    /// Adds steps that fit in the rest of the last word.
    #[inline]
    fn push_bits(&mut self, bits: u64, steps: usize) {
        let bits = bits << (self.len % STEPS_PER_WORD * 2);
        match self.len / STEPS_PER_WORD {
            word if word < INLINE_WORDS => self.head[word] |= bits,
            word if word - INLINE_WORDS < self.tail.len() => self.tail[word - INLINE_WORDS] |= bits,
            _ => self.tail.push(bits),
        }
        self.len += steps;
    }

    /// This path, and then the steps of `rest`.
    pub(crate) fn followed_by(mut self, rest: &Path) -> Path {
        let (room, len) = (STEPS_PER_WORD - self.len % STEPS_PER_WORD, self.len + rest.len);
        for &word in rest.head.iter().chain(&rest.tail).take(rest.len.div_ceil(STEPS_PER_WORD)) {
            let steps = STEPS_PER_WORD.min(len - self.len);
            self.push_bits(word, steps.min(room));
            if steps > room {
                self.push_bits(word >> (2 * room), steps - room);
            }
        }
        self
    }

    /// The same cells, walked from the other end, which it does not name.
    pub(crate) fn reversed(&self) -> Path {
        self.steps().rev().map(Direction::opposite).collect()
    }
}

impl FromIterator<Direction> for Path {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Direction>>(steps: I) -> Path {
        let mut path = Path::default();
        // Each word is filled in a register.
        let (bits, count) = steps.into_iter().fold((0, 0), |(bits, count), step| {
            let bits = bits | (step as u64) << (2 * count);
            if count + 1 < STEPS_PER_WORD {
                return (bits, count + 1);
            }
            path.push_bits(bits, STEPS_PER_WORD);
            (0, 0)
        });
        if count > 0 {
            path.push_bits(bits, count);
        }
        path
    }
}

impl FromStr for Path {
    type Err = Error;

    fn from_str(text: &str) -> Result<Path, Error> {
        let step = |letter: char| {
            let matches = |step: &Direction| char::from(step.letter()).eq_ignore_ascii_case(&letter);
            Direction::ALL.into_iter().find(matches).ok_or(Error::Move(letter))
        };
        let cell = |place: &str| {
            let (row, col) = place.split_once(',')?;
            Some(Cell::new(row.trim().parse().ok()?, col.trim().parse().ok()?))
        };
        let (start, moves) = match text.split_once(':') {
            Some((place, moves)) => (Some(cell(place).ok_or_else(|| Error::PathStart(place.into()))?), moves),
            None => (None, text),
        };
        Ok(moves.chars().map(step).collect::<Result<Path, Error>>()?.with_start(start))
    }
}

impl TryFrom<String> for Path {
    type Error = Error;

    fn try_from(text: String) -> Result<Path, Error> {
        text.parse()
    }
}

impl From<Path> for String {
    fn from(path: Path) -> String {
        path.to_string()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.start().map_or_else(Vec::new, |start| format!("{start}:").into_bytes());
        text.extend(self.steps().map(Direction::letter));
        f.pad(str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Path({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::Path;

    #[test]
    fn paths_join_at_every_place_in_a_word() {
        let text = "URDDLRULLDR".repeat(13);
        let path = |text: &str| text.parse::<Path>().unwrap();
        for end in 0..=text.len() {
            for middle in 0..=end {
                let joined = path(&text[..middle]).followed_by(&path(&text[middle..end]));
                assert_eq!((joined.to_string(), joined), (text[..end].into(), path(&text[..end])));
            }
        }
    }
}
