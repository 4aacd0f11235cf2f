//! Counts the paths with a free end, or the loops, in a sweep or two for the whole board.
//!
//! A length fixes the colors of the ends, up to a choice or two. Each choice gets its own sweep, so
//! that a state still fixes its cost up to whole steps, and the cells that a path skips are known
//! for each color.

use num_bigint::BigUint;

use super::counting::{Attempt, Lengths, attempt};
use super::estimate::Thinned;
use super::states_for_ends;
use super::unrank::paths_at;
use crate::budget::{Meter, Stop};
use crate::engine::ranks::Dealer;
use crate::grid::bound::{Bound, Costs};
use crate::grid::chain::Chain;
use crate::grid::field::{Field, Route};
use crate::grid::free_ends::{BLACK, Colors, FreeEnds, WHITE};
use crate::model::{Board, ByLength, Clues, Features, Path, Rule};

/// About what planning a sweep takes for each cell, in states.
const PLANNING_STATES: f64 = 16.0;

/// A case that a sweep can count as a whole.
pub struct FreeCount<'a> {
    board: &'a Board,
    clues: &'a Clues,
    length: Option<usize>,
    /// At any length.
    ends: FreeEnds,
    /// With no length: whether the lengths are told apart.
    pub is_by_length: bool,
}

impl<'a> FreeCount<'a> {
    /// `None` unless the case is of single steps with a free end, or of loops with a free start.
    pub fn of(board: &'a Board, rule: &'a Rule) -> Option<FreeCount<'a>> {
        let colors = match (board.fixed_start(), board.fixed_target(), rule.is_loop()) {
            (None, _, true) => [0, 0],
            (None, None, false) => [BLACK | WHITE; 2],
            (None, Some(_), false) | (Some(_), None, false) => [BLACK | WHITE, 0],
            (Some(_), _, true) | (Some(_), Some(_), false) => return None,
        };
        let (clues, rule) = (rule.clues(), rule.clone().on(board));
        let length = rule.length().map(|length| length.min(board.cells() as u64 + 1) as usize);
        let ends = FreeEnds { colors, is_loop: rule.is_loop() };
        let applies =
            Features::of(board, &rule).can_be_swept_freely() && clues.cells().all(|cell| board.is_open(cell));
        applies.then_some(FreeCount { board, clues, length, ends, is_by_length: false })
    }

    /// The sweep takes about as long as this many counts with fixed ends, so fewer are not worth it.
    pub fn least_candidates(&self) -> usize {
        states_for_ends(self.ends)
    }

    /// The count, if it promises to take no more than `allowance` states.
    pub fn attempt(&self, allowance: f64, meter: &mut Meter) -> Result<Attempt, Stop> {
        if allowance < PLANNING_STATES * self.board.cells() as f64 {
            return Ok(Attempt::NotYet);
        }
        self.sum(meter, |chain, costs, length, sweeps, meter| {
            let lengths = if self.is_by_length { Lengths::AsFarAs(length) } else { Lengths::Only(length) };
            attempt(chain, costs, lengths, allowance / sweeps as f64, |_| true, meter)
        })
    }

    /// The sweeps whose estimates add up to one of the count. `None` if they are too wide.
    pub fn thinned(&self, meter: &mut Meter) -> Result<Option<Vec<Thinned>>, Stop> {
        let mut sweeps = Vec::new();
        let planned = self.sum(meter, |chain, costs, length, _, meter| {
            let Some(mut sweep) = Thinned::new(chain, costs, length, meter)? else {
                return Ok(Attempt::TooLarge);
            };
            sweep.copies = copies(chain);
            sweeps.push(sweep);
            Ok(Attempt::Counted(ByLength::new()))
        })?;
        Ok(matches!(planned, Attempt::Counted(_)).then_some(sweeps))
    }

    /// As an [`Unrank`](crate::engine::ranks::Unrank), for ranks that rise.
    pub fn unrank(&self, ranks: &[BigUint], meter: &mut Meter) -> Result<Option<Vec<Path>>, Stop> {
        let (mut dealer, mut paths) = (Dealer::of(ranks), Vec::new());
        self.sum(meter, |chain, costs, length, _, meter| {
            let counted = attempt(chain, costs, Lengths::Only(length), f64::INFINITY, |_| true, meter)?;
            let Attempt::Counted(counts) = &counted else { return Ok(counted) };
            let count = &counts.values().sum();
            for is_reversed in (0..copies(chain)).map(|copy| copy > 0) {
                let (ranks, path) = (dealer.deal(count), |route| self.path(&chain.field, route, is_reversed));
                if !ranks.is_empty() {
                    paths.extend(paths_at(chain, costs, length, &ranks, &path, meter)?.unwrap_or_default());
                }
            }
            Ok(counted)
        })?;
        Ok(Some(paths).filter(|paths| paths.len() == ranks.len()))
    }

    fn path(&self, field: &Field, mut route: Route, is_reversed: bool) -> Path {
        if self.ends.is_loop {
            route.push(route[0]);
        }
        // A loop is followed down from its first cell, but is written as setting off to the right.
        if is_reversed || self.ends.is_loop {
            route.reverse();
        }
        let start = self.board.fixed_start().is_none().then(|| field.place(route[0] as usize));
        field.path(&route).with_start(start)
    }

    /// Adds up what `sweep` counts for each choice of colors. It is told the length, and the number
    /// of choices.
    fn sum(
        &self,
        meter: &mut Meter,
        mut sweep: impl FnMut(&Chain, Costs, usize, usize, &mut Meter) -> Result<Attempt, Stop>,
    ) -> Result<Attempt, Stop> {
        let field = Field::of(self.board, &self.clues.fences, meter)?
            .with_clues(self.clues, meter)?
            .with_free_ends(self.ends);
        let mut chain = Chain::of_pieces(field, self.length, meter)?;
        if chain.cells() == 0 || chain.field.lacks_required() {
            return Ok(Attempt::Counted(ByLength::new()));
        }
        if self.length.is_none() && !self.is_by_length {
            return sweep(&chain, Costs::Free, 0, 1, meter);
        }
        let choices: &[[Colors; 2]] = match self.ends.count() {
            0 => &[[0, 0]],
            1 => &[[BLACK, 0], [WHITE, 0]],
            _ => &[[BLACK, BLACK], [BLACK, WHITE], [WHITE, WHITE]],
        };
        // By length, each choice goes as far as the longest path that its colors allow.
        let lengths = self.length.map_or(1..=chain.cells(), |length| length..=length);
        let longest = |&colors| {
            lengths.clone().rev().find_map(|length| Some((colors, length, skipped(&chain, colors, length)?)))
        };
        let choices: Vec<_> = choices.iter().filter_map(longest).collect();
        let mut sum = ByLength::new();
        for &(colors, length, skipped) in &choices {
            chain.field.free_ends.colors = colors;
            let bound = Bound::of_colors(&chain, skipped, length, meter)?;
            let costs = if self.is_by_length || 2 * length < chain.cells() {
                Costs::Length
            } else {
                Costs::Waste(&bound)
            };
            match sweep(&chain, costs, length, choices.len(), meter)? {
                Attempt::Counted(counts) => counts
                    .into_iter()
                    .for_each(|(length, count)| *sum.entry(length).or_default() += count * copies(&chain)),
                failed => return Ok(failed),
            }
        }
        Ok(Attempt::Counted(sum))
    }
}

/// How many paths each that is swept stands for. Those from white to black are the reverses of others.
fn copies(chain: &Chain) -> u8 {
    1 + u8::from(chain.field.free_ends.colors == [BLACK, WHITE])
}

/// The cells of each color that a path of `length` skips, if its free ends can have `colors`.
fn skipped(chain: &Chain, colors: [Colors; 2], length: usize) -> Option<[usize; 2]> {
    let [black, white] = [0, 1].map(|color| {
        let fixed = chain.field.fixed_ends().filter(|end| end % 2 == color).count();
        let ends = fixed + colors.iter().filter(|&&colors| colors == 1 << color).count();
        // Each step has one cell of this color, and each such cell has two steps unless it is an end.
        chain.colors[color].checked_sub((length + ends) / 2).filter(|_| (length + ends).is_multiple_of(2))
    });
    Some([black?, white?])
}

#[cfg(test)]
mod tests;
