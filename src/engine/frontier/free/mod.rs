//! Counts the paths with a free end, or the loops, in a sweep or two for the whole board.
//!
//! A length fixes the colors of the ends, up to a choice or two. Each choice gets its own sweep, so
//! that a state still fixes its cost up to whole steps, and the cells that a path skips are known
//! for each color.

use num_bigint::BigUint;

use super::counting::{Attempt, attempt};
use super::states_for_ends;
use super::unrank::paths_at;
use crate::budget::{Meter, Stop};
use crate::engine::ranks::Dealer;
use crate::grid::bound::{Bound, Costs};
use crate::grid::chain::Chain;
use crate::grid::field::{Field, Route};
use crate::grid::free_ends::{BLACK, Colors, FreeEnds, WHITE};
use crate::model::{Board, Clues, Features, Path, Rule};

/// About what planning a sweep takes for each cell, in states.
const PLANNING_STATES: f64 = 16.0;

/// A case that a sweep can count as a whole.
pub struct FreeCount<'a> {
    board: &'a Board,
    clues: &'a Clues,
    length: Option<usize>,
    /// At any length.
    ends: FreeEnds,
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
        applies.then_some(FreeCount { board, clues, length, ends })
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
            attempt(chain, costs, length, allowance / sweeps as f64, |_| true, meter)
        })
    }

    /// As an [`Unrank`](crate::engine::ranks::Unrank), for ranks that rise.
    pub fn unrank(&self, ranks: &[BigUint], meter: &mut Meter) -> Result<Option<Vec<Path>>, Stop> {
        let (mut dealer, mut paths) = (Dealer::of(ranks), Vec::new());
        self.sum(meter, |chain, costs, length, _, meter| {
            let counted = attempt(chain, costs, length, f64::INFINITY, |_| true, meter)?;
            let Attempt::Counted(count) = &counted else { return Ok(counted) };
            for is_reversed in [false, true] {
                if is_reversed && chain.field.free_ends.colors != [BLACK, WHITE] {
                    break;
                }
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
            return Ok(Attempt::Counted(BigUint::ZERO));
        }
        let Some(length) = self.length else { return sweep(&chain, Costs::Free, 0, 1, meter) };
        let choices: &[[Colors; 2]] = match self.ends.count() {
            0 => &[[0, 0]],
            1 => &[[BLACK, 0], [WHITE, 0]],
            _ => &[[BLACK, BLACK], [BLACK, WHITE], [WHITE, WHITE]],
        };
        let choices: Vec<_> =
            choices.iter().filter_map(|&colors| Some((colors, skipped(&chain, colors, length)?))).collect();
        let mut sum = BigUint::ZERO;
        for &(colors, skipped) in &choices {
            chain.field.free_ends.colors = colors;
            let bound = Bound::of_colors(&chain, skipped, length, meter)?;
            let costs = if 2 * length < chain.cells() { Costs::Length } else { Costs::Waste(&bound) };
            match sweep(&chain, costs, length, choices.len(), meter)? {
                // The paths from white to black are the reverses of these.
                Attempt::Counted(count) if colors == [BLACK, WHITE] => sum += count * 2u8,
                Attempt::Counted(count) => sum += count,
                failed => return Ok(failed),
            }
        }
        Ok(Attempt::Counted(sum))
    }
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
