//! The matching bound, as cells of one color that compete for too few neighbors.
//!
//! Every step has one end of each color, so the steps can be counted at either. The count below holds
//! for any choice of competing cells. With those of price 0, it is no more than the prices' bound.

use fxhash::{FxHashMap, FxHashSet};

use super::arguments::color_name;
use super::counted;
use crate::draw::figure::Figure;
use crate::draw::marks::{Tint, is_dark};
use crate::model::evidence::Prices;
use crate::model::{Cell, Direction, Side};

/// The start and the target, where they are fixed and have just one step.
type Ends = [Option<Cell>; 2];

struct Count {
    is_dark: bool,
    competing: FxHashSet<Cell>,
    /// Each of their neighbors, with the steps to them that it has room for.
    rooms: FxHashMap<Cell, usize>,
    /// Steps that every path takes, and that use up some of that room.
    bridges: Vec<(Cell, Cell)>,
    /// The other cells of their color, and the most steps at those.
    others: usize,
    steps_at_others: usize,
}

impl Count {
    fn new(figure: &Figure, prices: &Prices, ends: Ends, dark: bool) -> Count {
        let board = &figure.board;
        let priced: FxHashSet<Cell> = prices.of_cells.iter().map(|&(cell, _)| cell).collect();
        let stages: FxHashMap<Cell, u32> = prices.stages.iter().copied().collect();
        let is_usable =
            |cell: &Cell| board.is_open(*cell) && figure.marks.tints.get(cell) != Some(&Tint::StruckOut);
        let beside = |cell| {
            let ways = Direction::ALL
                .into_iter()
                .filter(move |&way| !figure.legend.clues().has_fence(Side::new(cell, way)));
            ways.map(move |way| way.from(cell)).filter(is_usable)
        };
        let most_steps = |cell| if ends.contains(&Some(cell)) { 1 } else { 2 };

        let (own, other): (Vec<_>, Vec<_>) =
            figure.cells().filter(is_usable).partition(|&cell| is_dark(board, cell) == dark);
        let (others, competing): (FxHashSet<_>, FxHashSet<_>) =
            own.iter().partition(|cell| priced.contains(cell));
        let (mut rooms, mut bridges) = (FxHashMap::default(), Vec::new());
        for cell in other {
            let touched = beside(cell).filter(|next| competing.contains(next)).count();
            let mut left: usize = most_steps(cell);
            for next in
                beside(cell).filter(|next| others.contains(next) && stages.get(next) != stages.get(&cell))
            {
                left -= 1;
                bridges.extend((left < touched).then_some((cell, next)));
            }
            rooms.extend((touched > 0).then_some((cell, touched.min(left))));
        }
        let steps_at_others = others.iter().map(|&cell| most_steps(cell)).sum();
        Count { is_dark: dark, competing, rooms, bridges, others: others.len(), steps_at_others }
    }

    fn room(&self) -> usize {
        self.rooms.values().sum()
    }

    fn longest(&self) -> usize {
        self.room() + self.steps_at_others
    }
}

/// The board must be checkered, and its pockets struck out.
pub fn tell(figure: &mut Figure, prices: &Prices, least: u64, ends: Ends, what: &str) {
    let [dark, light] = [true, false].map(|dark| Count::new(figure, prices, ends, dark));
    let count =
        std::cmp::min_by_key(dark, light, |count| (count.longest() as u64 >= least, count.competing.len()));
    assert!((count.longest() as u64) < least, "the prices do not bound the length");
    let color = color_name(count.is_dark);
    let letters: Vec<_> =
        ["S", "D"].into_iter().zip(ends).filter_map(|(letter, end)| end.and(Some(letter))).collect();
    let (is_end, at_end) = match letters.join(" or ") {
        letters if letters.is_empty() => Default::default(),
        letters => (format!("is {letters} or "), format!(", or 1 at {letters}")),
    };
    figure.marks.tints.extend(count.competing.iter().map(|&cell| (cell, Tint::Starred)));
    count.rooms.iter().for_each(|(&cell, room)| figure.marks.note(cell, room));

    figure.say(format!("Every step has exactly one {color} end, so count the steps at {color} cells."));
    figure.say(format!(
        "The starred ones, {} in all, compete for {}. Each neighbor's number is the steps that it can share \
         with them: 2, or 1 if it {is_end}touches only one star.",
        count.competing.len(),
        counted(count.rooms.len(), "neighbor")
    ));
    if !count.bridges.is_empty() {
        let bridges: Vec<_> = count.bridges.iter().map(|(from, to)| format!("{from} and {to}")).collect();
        figure.say(format!(
            "A neighbor has one fewer for a step elsewhere that every path must take: between {}.",
            bridges.join("; ")
        ));
    }
    figure.say(format!(
        "The numbers add up to {}. The other {color} cells, {} in all, have at most 2 steps each{at_end}, \
         which makes {}.",
        count.room(),
        count.others,
        count.steps_at_others
    ));
    figure.say(format!(
        "So no {what} has more than {} + {} = {}, which is fewer than {least}.",
        count.room(),
        count.steps_at_others,
        counted(count.longest(), "step")
    ));
}
