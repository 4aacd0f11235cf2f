//! How the strands that cross a row are joined above it, as words of brackets.
//!
//! Pieces of a path never cross, so the two strands of a piece are a matching pair of brackets. A
//! piece that leads to the start or the target has one strand, with a symbol of its own. A word
//! does not say in which columns its strands lie, so one numbering serves all such choices.

use std::sync::OnceLock;

use super::MAX_WIDTH;

// Two bits a strand, the leftmost lowest.
const OPEN: u64 = 1;
const CLOSE: u64 = 2;
const END: u64 = 3;
/// A whole loop, as a word with no strands. No brackets spell it.
const LOOP: u64 = CLOSE;

/// What a cell does to a word, at the place of the cell's first strand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    /// A piece begins, with two strands.
    Begin,
    /// Two strands meet.
    Join,
    /// A strand leaves an endpoint.
    Leave,
    /// A strand ends at an endpoint.
    Arrive,
}

impl Edit {
    const COUNT: usize = 4;

    /// The endpoints passed and the strands after this edit, given those before.
    #[inline]
    pub fn shape_after(self, ends: usize, strands: usize) -> (usize, usize) {
        match self {
            Edit::Begin => (ends, strands + 2),
            Edit::Join => (ends, strands - 2),
            Edit::Leave => (ends + 1, strands + 1),
            Edit::Arrive => (ends + 1, strands - 1),
        }
    }

    /// `None` if it closes a cycle with other strands left.
    fn apply(self, word: u64, place: usize) -> Option<u64> {
        let (before, after) = (word & ((1 << (2 * place)) - 1), word >> (2 * place));
        match self {
            Edit::Begin => Some(before | (after << 4 | CLOSE << 2 | OPEN) << (2 * place)),
            Edit::Leave => Some(before | (after << 2 | END) << (2 * place)),
            Edit::Arrive => Edit::Join.apply(Edit::Leave.apply(word, place)?, place),
            Edit::Join => {
                let joined = match (after & 3, after >> 2 & 3) {
                    (OPEN, CLOSE) => return (word == CLOSE << 2 | OPEN).then_some(LOOP),
                    (CLOSE, OPEN) | (END, END) => word,
                    (first @ END, _) | (first @ OPEN, OPEN) => with_partner(word, place + 1, first),
                    (_, second) => with_partner(word, place, second),
                };
                Some(joined & ((1 << (2 * place)) - 1) | joined >> (2 * place + 4) << (2 * place))
            }
        }
    }
}

/// `word` with `symbol` for the bracket that matches the one at `place`.
fn with_partner(word: u64, mut place: usize, symbol: u64) -> u64 {
    let (bracket, mut depth) = (word >> (2 * place) & 3, 1);
    while depth > 0 {
        place = if bracket == OPEN { place + 1 } else { place - 1 };
        let other = word >> (2 * place) & 3;
        depth += i32::from(other == bracket) - i32::from(other == bracket ^ 3);
    }
    word & !(3 << (2 * place)) | symbol << (2 * place)
}

/// For each endpoint in the order of the sweep, the most pieces that can arch over it. With 0, as
/// on the border, there are far fewer words. A free end comes first, and has no such bound.
#[derive(Clone, Copy)]
pub struct Arches(pub [usize; 2]);

impl Arches {
    /// The symbols that may come next, at `depth` and with the set `due` of endpoints still to be
    /// placed. Each has the depth and the set that it leaves.
    fn next(self, depth: usize, due: usize) -> impl Iterator<Item = (u64, usize, usize)> {
        // A word does not say which endpoint is which, so the one with less room is placed first.
        let fits = (0..2).filter(|&end| due >> end & 1 == 1 && depth <= self.0[end]);
        let end = fits.min_by_key(|&end| self.0[end]).map(|end| (END, depth, due ^ 1 << end));
        let close = depth.checked_sub(1).map(|depth| (CLOSE, depth, due));
        [Some((OPEN, depth + 1, due)), close, end].into_iter().flatten()
    }

    /// How many words there are, by the endpoints passed and the strands, up to `width` of them.
    pub fn word_counts(self, width: usize) -> [[u64; MAX_WIDTH + 1]; 3] {
        let mut counts = [[0; MAX_WIDTH + 1]; 3];
        // The ways to finish a word from each depth and set.
        let mut ways = [[0; 4]; MAX_WIDTH / 2 + 2];
        ways[0][0] = 1;
        for strands in 0..=width {
            for (ends, by_strands) in counts.iter_mut().enumerate() {
                by_strands[strands] = ways[0][(1 << ends) - 1];
            }
            let shorter = ways;
            for (depth, due) in (0..=width / 2).flat_map(|depth| (0..4).map(move |due| (depth, due))) {
                ways[depth][due] = self.next(depth, due).map(|(_, depth, due)| shorter[depth][due]).sum();
            }
        }
        counts[2][0] = 1;
        counts
    }

    /// Lists each way to end `word` with the strands at `places`.
    fn spell(self, word: u64, places: (usize, usize), depth: usize, due: usize, words: &mut Vec<u64>) {
        let (place, end) = places;
        if depth + due.count_ones() as usize > end - place {
            return;
        }
        if place == end {
            return words.push(word);
        }
        for (symbol, depth, due) in self.next(depth, due) {
            self.spell(word | symbol << (2 * place), (place + 1, end), depth, due, words);
        }
    }
}

/// For each word that survives an edit, its number and that of the result.
pub type Map = [(u32, u32)];

/// The words in numbered order, and what each edit does to their numbers.
pub struct Words {
    /// By the endpoints passed and the strands.
    lists: [Vec<Vec<u64>>; 3],
    /// The lengths of the lists, which every move asks for.
    counts: [[usize; MAX_WIDTH + 1]; 3],
    places: usize,
    maps: Vec<OnceLock<Box<Map>>>,
}

impl Words {
    /// The bytes that each word of so many strands may take, with its entries in the maps.
    pub fn bytes_each(strands: usize) -> usize {
        size_of::<u64>() + Edit::COUNT * (strands + 1) * size_of::<(u32, u32)>()
    }

    /// The words of up to `widest[ends]` strands, when `ends` endpoints have been passed.
    pub fn new(arches: Arches, widest: [usize; 3], is_loop: bool) -> Words {
        let list = |ends: usize, strands: usize| {
            let mut words = Vec::new();
            if strands % 2 == ends % 2 && strands <= widest[ends] {
                arches.spell(0, (0, strands), 0, (1 << ends) - 1, &mut words);
            }
            words.sort_unstable();
            words
        };
        let places = widest.into_iter().fold(0, usize::max) + 1;
        let mut lists = [0, 1, 2].map(|ends| Vec::from_iter((0..places).map(|strands| list(ends, strands))));
        // The whole path. No other word without ends is listed here, so nothing may lie beside it.
        lists[2][0].push(0);
        lists[0][0].extend(is_loop.then_some(LOOP));
        let counts = lists
            .each_ref()
            .map(|lists| std::array::from_fn(|strands| lists.get(strands).map_or(0, Vec::len)));
        Words { lists, counts, places, maps: vec![OnceLock::new(); 3 * Edit::COUNT * places * places] }
    }

    #[inline]
    pub fn count(&self, ends: usize, strands: usize) -> usize {
        self.counts[ends][strands]
    }

    #[inline]
    pub fn map(&self, edit: Edit, ends: usize, strands: usize, place: usize) -> &Map {
        let index = ((ends * Edit::COUNT + edit as usize) * self.places + strands) * self.places + place;
        self.maps[index].get_or_init(|| {
            let (ends_after, strands_after) = edit.shape_after(ends, strands);
            let results = &self.lists[ends_after][strands_after];
            let result = |word| Some(results.binary_search(&edit.apply(word, place)?).ok()? as u32);
            (0..)
                .zip(&self.lists[ends][strands])
                .filter_map(|(own, &word)| Some((own, result(word)?)))
                .collect()
        })
    }
}
