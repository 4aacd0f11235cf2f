//! The bytes of keys and values, in format version 1. Stored caches depend on every detail.
//!
//! Decoding trusts nothing: it checks each size against the board, and each path against the rule.

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::facts::Facts;
use crate::check::check_path;
use crate::model::{Board, Cell, Clues, Direction, Path, Problem, Rule, RuleParts, Transform, canonical};

/// Larger values are neither stored nor decoded.
pub const MOST_BYTES: usize = 128 << 20;
/// The limit is on the decoded size, which is at most eight times the stored one.
const CONFIG: Configuration<LittleEndian, Varint, Limit<{ 8 * MOST_BYTES }>> =
    bincode::config::standard().with_limit();

/// A board in canonical form, and its rule without a length.
pub struct Key {
    pub board: Board,
    pub rule: Rule,
    pub bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct StoredKey {
    rows: u32,
    cols: u32,
    /// An index, or `u32::MAX` for a free end.
    start: u32,
    target: u32,
    open: Vec<u64>,
    /// Empty for loops.
    strides: Vec<u32>,
    revisit_start: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredValue {
    /// Each distance plus one, or 0.
    distances: Vec<u32>,
    /// A length, and four steps a byte. Where the start is free, its index follows in four bytes.
    paths: Vec<(u32, Vec<u8>)>,
    feasible: Vec<u64>,
    infeasible: Vec<u64>,
    bound: Option<u32>,
    /// A length or none, and a count with its lowest byte first.
    counts: Vec<(Option<u32>, Vec<u8>)>,
}

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, CONFIG).expect("plain numbers and lists always encode")
}

fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, used) =
        bincode::serde::decode_from_slice(bytes.get(..MOST_BYTES).unwrap_or(bytes), CONFIG).ok()?;
    (used == bytes.len()).then_some(value)
}

/// It covers the key too, so that a damaged index cannot lead to another board's value.
pub fn checksum(key: &[u8], value: &[u8]) -> i64 {
    xxh3_64_with_seed(value, xxh3_64(key)) as i64
}

impl Key {
    /// The key of a case, and the symmetry that takes its board to the key's. A case with a clue on no
    /// open cell has none.
    pub fn of(board: &Board, rule: &Rule) -> Option<(Key, Transform)> {
        let (Problem { board, rule, .. }, symmetry) = canonical(board, &rule.clone().with_length(None))?;
        // A part of the rule that the key left out would give one rule the answers of another. Only
        // the length stays out, since an entry serves every length.
        let RuleParts { strides, extent: _, revisit_start, is_loop, clues } = rule.parts();
        let mut bytes = to_bytes(&StoredKey {
            rows: board.rows() as u32,
            cols: board.cols() as u32,
            start: board.start_index() as u32,
            target: board.target_index() as u32,
            open: board.words().to_vec(),
            strides: if is_loop { Vec::new() } else { strides.to_vec() },
            revisit_start,
        });
        if rule.has_clues() {
            bytes.extend(to_bytes(clues));
        }
        Some((Key { board, rule, bytes }, symmetry))
    }

    /// The entries of its distance map. Only a path between fixed ends, with no clues, has one.
    pub fn distances(&self) -> usize {
        if self.rule.is_plain_on(&self.board) && !self.rule.has_clues() {
            self.board.cells() * self.rule.strides().len()
        } else {
            0
        }
    }

    pub fn decode(bytes: &[u8]) -> Option<Key> {
        let (key, used) = bincode::serde::decode_from_slice(bytes, CONFIG).ok()?;
        let StoredKey { rows, cols, start, target, open, strides, revisit_start } = key;
        let clues = if used < bytes.len() { from_bytes(&bytes[used..])? } else { Clues::default() };
        let is_whole = open.len() as u64 == (u64::from(rows) * u64::from(cols)).div_ceil(64);
        let walls =
            Board::from_words_without_ends(rows as usize, cols as usize, is_whole.then_some(open)?).ok()?;
        let [start, target] = [start, target].map(|index| (index != u32::MAX).then(|| walls.cell_at(index)));
        let rule = if strides.is_empty() { Rule::looping() } else { Rule::pattern(&strides).ok()? };
        let (key, _) = Key::of(
            &walls.with_ends(start, target).ok()?,
            &rule.with_revisit_start(revisit_start).with_clues(clues).ok()?,
        )?;
        (key.bytes == bytes).then_some(key)
    }
}

pub fn encode(key: &Key, facts: &Facts) -> Vec<u8> {
    let pack = |path: &Path| {
        let mut bytes = vec![0; path.len().div_ceil(4)];
        path.steps()
            .enumerate()
            .for_each(|(index, step)| bytes[index / 4] |= (step as u8) << (index % 4 * 2));
        if let Some(Cell { row, col }) = path.start() {
            bytes.extend(((row * key.board.cols() + col) as u32).to_le_bytes());
        }
        (path.len() as u32, bytes)
    };
    to_bytes(&StoredValue {
        distances: facts
            .distances
            .iter()
            .map(|distance| distance.map_or(0, |distance| distance + 1))
            .collect(),
        paths: facts.paths.values().map(pack).collect(),
        feasible: facts.feasible.to_u64_digits(),
        infeasible: facts.infeasible.to_u64_digits(),
        bound: facts.bound.map(|bound| bound as u32),
        counts: facts
            .counts
            .iter()
            .map(|(length, count)| (length.map(|length| length as u32), count.to_bytes_le()))
            .collect(),
    })
}

/// `None` if the bytes are not a sound value for `key`.
pub fn decode(key: &Key, bytes: &[u8]) -> Option<Facts> {
    let stored: StoredValue = from_bytes(bytes)?;
    let cells = key.board.cells();
    let unpack = |(length, bytes): (u32, Vec<u8>)| {
        let (bytes, start) = match key.board.fixed_start() {
            Some(_) => (&bytes[..], None),
            None => bytes
                .split_last_chunk()
                .map(|(steps, &index)| (steps, Some(key.board.cell_at(u32::from_le_bytes(index)))))?,
        };
        let length = Some(length as usize).filter(|length| length.div_ceil(4) == bytes.len())?;
        let path: Path = (0..length)
            .map(|index| Direction::from_bits(usize::from(bytes[index / 4] >> (index % 4 * 2))))
            .collect();
        let path = path.with_start(start);
        check_path(&key.board, &key.rule, &path).ok().map(|()| (length, path))
    };
    let lengths = |words: Vec<u64>| {
        (words.len() <= cells / 64 + 1).then(|| {
            BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
        })
    };
    let distances: Vec<Option<u32>> =
        stored.distances.into_iter().map(|distance| distance.checked_sub(1)).collect();
    let facts = Facts {
        shortest_walk: distances.get(key.board.start_index()).copied(),
        distances,
        paths: stored.paths.into_iter().map(unpack).collect::<Option<_>>()?,
        feasible: lengths(stored.feasible)?,
        infeasible: lengths(stored.infeasible)?,
        bound: stored.bound.map(|bound| bound as usize),
        counts: stored
            .counts
            .into_iter()
            .map(|(length, count)| (length.map(|length| length as usize), BigUint::from_bytes_le(&count)))
            .collect(),
    };
    let fits = [0, key.distances()].contains(&facts.distances.len())
        && facts.bound.is_none_or(|bound| bound <= cells);
    (fits && !facts.contradicts_itself()).then_some(facts)
}
