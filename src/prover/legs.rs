//! The stretches between two clues, each taken by itself.
//!
//! Whatever its pattern, a path is one of single steps. Between two clues it passes no cell that belongs
//! before the first or after the second, and the steps that it has for that may be known.

use fxhash::FxHashSet;

use super::rooms::{color, number};
use super::scope::Wanted;
use crate::budget::{Meter, Stop};
use crate::grid::distance::{DistanceMap, Walks};
use crate::model::evidence::{End, Fault, Leg};
use crate::model::{Board, Cell, Clues, Direction, Side};

type Posts = [Option<Cell>; 2];

/// Paths that meet no cell twice.
pub struct Legs<'a> {
    /// If it has ends, no way leads onto its start or on from its target.
    pub board: &'a Board,
    /// The starts and the targets.
    pub ends: [&'a [u32]; 2],
    /// For the fences and the one-way sides.
    pub sides: &'a Clues,
    /// The cells still to be stepped on, which must all be open.
    pub due: &'a Clues,
    pub wanted: Wanted,
}

/// What the clues say of one leg.
struct Terms {
    posts: Posts,
    steps: [Option<u64>; 2],
    ranks: [Option<usize>; 2],
    is_ordered: bool,
}

impl Legs<'_> {
    /// The first leg that no path can make.
    pub fn broken(&self, meter: &mut Meter) -> Result<Option<Leg>, Stop> {
        let in_a_row = |cells: Vec<Cell>| {
            let (posts, mut seen) = (|| cells.iter().copied().map(Some), FxHashSet::default());
            let repeated = posts().find(|&cell| !seen.insert(cell)).map(|cell| [cell; 2]);
            let pairs = [None].into_iter().chain(posts()).zip(posts().chain([None])).map(Posts::from);
            repeated.into_iter().chain(pairs).filter(|posts| *posts != [None; 2]).collect::<Vec<_>>()
        };
        let mut legs = in_a_row(self.due.at.iter().map(|&(_, cell)| cell).collect());
        legs.extend(if self.due.in_order { in_a_row(self.due.via.clone()) } else { self.suspects(meter)? });
        // Clues that clash come first: other legs may fail only for that.
        let legs: Vec<Terms> = legs.into_iter().map(|posts| self.terms(posts)).collect();
        let clash = legs.iter().find_map(|terms| Some(terms.leg(self.clash(terms)?)));
        for terms in legs.iter().filter(|_| clash.is_none()) {
            if let Some(fault) = self.detour(terms, meter)? {
                return Ok(Some(terms.leg(fault)));
            }
        }
        Ok(clash)
    }

    /// The cells for `end` that leave a way to or from the nearest clue, and the leg that fails for the others.
    pub fn fitting(&self, end: End, meter: &mut Meter) -> Result<Option<(Vec<u32>, Leg)>, Stop> {
        let mut at = self.due.at.iter().map(|&(_, cell)| cell);
        let Some(cell) = (if end == End::Start { at.next() } else { at.next_back() }) else {
            return Ok(None);
        };
        let terms = self.terms(if end == End::Start { [None, Some(cell)] } else { [Some(cell), None] });
        let map = self.flood(&terms, end.other(), |_| false, meter)?;
        let is_near = |steps: u32| self.room(&terms).is_none_or(|room| u64::from(steps) <= room);
        let kept = self.cells(&terms, end).filter(|&cell| map.get(cell, 0).is_some_and(is_near));
        Ok(Some((kept.map(|cell| cell as u32).collect(), terms.leg(Fault::Closed(Vec::new())))))
    }

    /// Of the legs of waypoints in no order, the few that three floods leave in doubt.
    fn suspects(&self, meter: &mut Meter) -> Result<Vec<Posts>, Stop> {
        let (via, mut legs) = (&self.due.via, Vec::new());
        let Some(&first) = via.first() else { return Ok(legs) };
        for (origin, from) in [(None, End::Start), (None, End::Target), (Some(first), End::Start)] {
            let terms = Terms {
                posts: [origin; 2],
                steps: [None; 2],
                ranks: [None; 2],
                is_ordered: origin.is_none(),
            };
            let map = self.flood(&terms, from, |_| false, meter)?;
            let steps = |cell: Cell| map.get(number(self.board, cell) as usize, 0);
            let lost =
                via.iter().find(|&&cell| steps(cell).is_none_or(|steps| !self.wanted.allows(steps.into())));
            legs.extend(
                lost.map(|&cell| if from == End::Start { [origin, Some(cell)] } else { [Some(cell), None] }),
            );
        }
        Ok(legs)
    }

    fn terms(&self, posts @ [from, to]: Posts) -> Terms {
        let steps_to =
            |post| self.due.at.iter().filter(move |&&(_, cell)| cell == post).map(|&(steps, _)| steps);
        let length = self.wanted.most.filter(|&most| most == self.wanted.least);
        let steps = [
            from.map_or(Some(0), |cell| steps_to(cell).min()),
            to.map_or(length, |cell| steps_to(cell).max()),
        ];
        let order =
            || self.due.via.iter().take(if self.due.in_order { usize::MAX } else { 0 }).copied().map(Some);
        let ranks = [order().position(|cell| cell == from), order().rposition(|cell| cell == to)];
        let is_ordered = posts.contains(&None)
            || ranks[0].zip(ranks[1]).is_some_and(|(first, last)| first < last)
            || steps[0]
                .zip(steps[1])
                .is_some_and(|(first, last)| first < last || first == last && from != to);
        Terms { posts, steps, ranks, is_ordered }
    }

    /// The most steps of a leg whose clues do not clash.
    fn room(&self, terms: &Terms) -> Option<u64> {
        let [first, last] = terms.steps.map(|steps| steps.filter(|_| terms.is_ordered));
        last.or(self.wanted.most).map(|last| last.saturating_sub(first.unwrap_or(0)))
    }

    /// The cells where a leg can begin or end, with the right color if its steps are known.
    fn cells(&self, terms: &Terms, end: End) -> impl Iterator<Item = usize> {
        let [own, other] =
            [end, end.other()].map(|end| terms.posts[end as usize].map(|cell| number(self.board, cell)));
        let gap =
            terms.steps[0].zip(terms.steps[1]).filter(|_| terms.is_ordered).map(|(first, last)| first ^ last);
        let wanted = other.zip(gap).map(|(other, gap)| color(self.board, other) ^ (gap % 2) as usize);
        let cells =
            own.into_iter().chain(self.ends[end as usize].iter().copied().take_while(move |_| own.is_none()));
        cells
            .filter(move |&cell| wanted.is_none_or(|own| color(self.board, cell) == own))
            .map(|cell| cell as usize)
    }

    /// A fault that takes no look at the walls.
    fn clash(&self, terms @ &Terms { posts: [from, to], steps: [first, last], .. }: &Terms) -> Option<Fault> {
        let target = self.board.fixed_target();
        let is_post =
            |end: End, cell: Cell| self.cells(terms, end).any(|own| own == number(self.board, cell) as usize);
        let can_be_one = from.is_some_and(|cell| is_post(End::Target, cell))
            || to.is_some_and(|cell| is_post(End::Start, cell));
        match (first, last.or(self.wanted.most)) {
            _ if !terms.is_ordered => None,
            _ if from == to => Some(Fault::Twice),
            _ if target.is_some() && to == target && last.is_some_and(|last| last < self.wanted.least) => {
                Some(Fault::Early)
            }
            (Some(first), Some(latest)) if first > latest || first == latest && !can_be_one => {
                Some(Fault::NoTime { latest })
            }
            _ if target.is_some() && from == target && to.is_some() => Some(Fault::PastTarget),
            _ => [End::Start, End::Target]
                .into_iter()
                .any(|end| self.cells(terms, end).next().is_none())
                .then_some(Fault::Color),
        }
    }

    fn detour(&self, terms: &Terms, meter: &mut Meter) -> Result<Option<Fault>, Stop> {
        let goal = terms.posts[1].map(|cell| number(self.board, cell) as usize);
        let map = self.flood(terms, End::Start, |cell| Some(cell) == goal, meter)?;
        let shortest =
            self.cells(terms, End::Target).filter_map(|cell| map.get(cell, 0)).min().map(u64::from);
        Ok(match (shortest, self.room(terms)) {
            (None, _) => {
                Some(Fault::Closed(map.reached().map(|(cell, ..)| self.board.cell_at(cell as u32)).collect()))
            }
            (Some(shortest), Some(most)) if shortest > most => Some(Fault::Far { shortest, most }),
            _ => None,
        })
    }

    /// The steps from one end of a leg to each cell, until one `is_last`.
    fn flood(
        &self,
        terms @ &Terms { steps: [first, last], ranks, is_ordered, .. }: &Terms,
        from: End,
        is_last: impl Fn(usize) -> bool,
        meter: &mut Meter,
    ) -> Result<DistanceMap, Stop> {
        let (board, mut lease, mut map) = (self.board, meter.lease(), DistanceMap::default());
        lease.grow(DistanceMap::bytes(board.cells(), 1))?;
        let mut is_elsewhere = lease.table(board.cells(), false)?;
        let (via, at) = if is_ordered { (&self.due.via[..], &self.due.at[..]) } else { (&[][..], &[][..]) };
        let outside = via[..ranks[0].unwrap_or(0)].iter().chain(&via[ranks[1].unwrap_or(via.len())..]);
        let is_outside =
            |steps| first.is_some_and(|first| steps < first) || last.is_some_and(|last| steps > last);
        for &cell in outside.chain(at.iter().filter(|&&(steps, _)| is_outside(steps)).map(|(_, cell)| cell)) {
            is_elsewhere[number(board, cell) as usize] = true;
        }
        let (start, target) = (board.fixed_start(), board.fixed_target());
        let landing = |cell: usize, _, way: Direction| {
            let side = Side::new(board.cell_at(cell as u32), way);
            let next = Some(side.beyond()).filter(|&next| board.is_open(next))?;
            let step = if from == End::Start { side } else { side.flipped() };
            let is_barred = match is_ordered {
                true => self.sides.bars(step) || Some(step.cell()) == target,
                false => self.sides.has_fence(step),
            };
            (!is_barred && Some(step.beyond()) != start).then(|| number(board, next) as usize)
        };
        let mut has_arrived = false;
        let goes_on = |cell: usize, _| {
            has_arrived |= is_last(cell);
            !has_arrived && !is_elsewhere[cell]
        };
        let walks = Walks { places: board.cells(), strides: &[1], phase: 0, is_backward: false };
        map.flood(walks, self.cells(terms, from), landing, goes_on, meter).map(|()| map)
    }
}

impl Terms {
    fn leg(&self, fault: Fault) -> Leg {
        let Terms { posts, steps, is_ordered, .. } = *self;
        Leg { posts, is_ordered, steps: steps.map(|steps| steps.filter(|_| is_ordered)), fault }
    }
}
