//! Rules out most candidates in a few linear passes, and ranks the rest.
//!
//! Each pass bounds the length for every cell at once. A candidate is dropped only if no wanted
//! length of the right parity lies between its distance and its bound.

use std::collections::BinaryHeap;

use super::Pick;
use crate::budget::{Lease, Meter, Stop};
use crate::grid::block_tree::{BlockTree, Colors, most_steps};
use crate::grid::bound::Bound;
use crate::grid::chain::Chain;
use crate::grid::distance::DistanceMap;
use crate::grid::field::{Field, way, way_count};
use crate::grid::matching::Matching;
use crate::model::{Board, Cell, Clues, Direction, Ladder, Problem, Rule, Transform};
use crate::solver::misfit::misfit;

pub struct Sieve {
    pub board: Board,
    pub rule: Rule,
    /// The wanted lengths.
    pub least: usize,
    most: usize,
    /// Whether a candidate's board may be only a window of the whole.
    may_crop: bool,
}

/// Cells, each with a bound on the length. The greatest bound comes first, and then the greatest merit.
pub struct Ranking {
    heap: BinaryHeap<(u32, u64, [u16; 2])>,
    lease: Lease,
}

impl Ranking {
    pub fn empty(meter: &Meter) -> Ranking {
        Ranking { heap: BinaryHeap::new(), lease: meter.lease() }
    }

    fn of(cells: impl Iterator<Item = (Cell, usize, u64)>, meter: &mut Meter) -> Result<Ranking, Stop> {
        let (mut ranking, mut entries) = (Ranking::empty(meter), Vec::new());
        for (cell, bound, merit) in cells {
            meter.tick(1)?;
            ranking.lease.reserve(&mut entries, 1)?;
            // Among equals, the first in reading order.
            entries.push((bound as u32, merit, [!(cell.row as u16), !(cell.col as u16)]));
        }
        Ok(Ranking { heap: entries.into(), ..ranking })
    }

    pub fn bound(&self) -> usize {
        self.heap.peek().map_or(0, |&(bound, ..)| bound as usize)
    }

    /// The next cell and its bound, if that is at least `least`.
    pub fn pop(&mut self, least: usize) -> Option<(Cell, usize)> {
        let (bound, _, [row, col]) = self.heap.pop().filter(|&(bound, ..)| bound as usize >= least)?;
        Some((Cell::new(usize::from(!row), usize::from(!col)), bound as usize))
    }
}

/// A field, its blocks, and the prices of its matching bound where they are worth their time.
struct Survey {
    chain: Chain,
    tree: BlockTree,
    prices: Option<Bound>,
}

impl Survey {
    /// The prices hold whatever the ends, and an end has one edge less to pay its price for.
    fn matching_bound(&self, free_end: Option<usize>) -> usize {
        self.prices.as_ref().map_or(usize::MAX, |prices| prices.longest_to(free_end))
    }

    /// A cell with few neighbors is awkward to pass through, and so makes a good end.
    fn merit_as_end(&self, cell: usize, blocks_bound: i32) -> u64 {
        (blocks_bound as u64) << 2 | u64::from(4 - way_count(self.chain.field.links[cell]))
    }
}

impl Sieve {
    pub fn new(board: &Board, rule: &Rule, may_crop: bool) -> Sieve {
        let (rule, open) = (rule.clone().on(board), board.open_count());
        let (least, most) = match rule.length() {
            Some(length) => (length as usize, open.min(length as usize)),
            None if rule.uses_all_cells() => (open.saturating_sub(1), open),
            None => (0, open),
        };
        let least = least.max(if rule.is_loop() { 4 } else { 1 });
        Sieve { board: board.clone(), rule, least, most, may_crop }
    }

    pub fn is_hopeless(&self) -> bool {
        self.least > self.most || misfit(&self.board, &self.rule).is_some()
    }

    /// The steps that a candidate's board must have room for.
    pub fn reach(&self) -> usize {
        if self.may_crop { self.most } else { usize::MAX }
    }

    /// The greatest wanted length up to `bound` that is a whole number of patterns, of this parity if
    /// one is given. It does not look at `least`, which rises, so a ranking comes out the same each time.
    fn greatest(&self, bound: usize, parity: Option<usize>) -> Option<usize> {
        Some(Ladder::of_parity(&self.rule, parity)?.at_most(bound.min(self.most)))
    }

    fn is_wanted(&self, length: &usize) -> bool {
        *length >= self.least
    }

    /// The walls and the fences in `window`, which holds `target`. Leaving the other clues out only adds paths.
    fn cropped(&self, window: Transform, target: Option<Cell>) -> Problem {
        let fences = Clues { fences: self.rule.clues().fences.clone(), ..Clues::default() };
        let rule = Rule::default().with_clues(fences).ok();
        rule.and_then(|rule| window.onto(window.walls(&self.board, |_| true), [None, target], &rule, 0))
            .expect("any window takes fences")
    }

    /// Of the piece that holds the board's one fixed end, or of all.
    fn survey(&self, Problem { board, rule, .. }: &Problem, meter: &mut Meter) -> Result<Survey, Stop> {
        meter.activity.engine = "reduction";
        let chain = Chain::of_pieces(Field::of(board, &rule.clues().fences, meter)?, None, meter)?;
        let field = &chain.field;
        let neighbor =
            |cell: usize, side| (field.links[cell] & way(side) != 0).then(|| field.beside(cell, side));
        let roots = field.fixed_ends().chain(field.cells());
        let tree = BlockTree::new((field.width, field.size()), roots, neighbor, meter)?;
        // Far below the number of cells, the matching bound rules out nothing.
        let is_tight = 2 * self.most >= chain.cells() && !self.rule.revisit_start();
        let prices = match is_tight {
            true => Some(Bound::new(&chain, &Matching::grow(&chain, &[], meter)?, meter)?),
            false => None,
        };
        Ok(Survey { chain, tree, prices })
    }

    /// The other ends of the paths with one end at `origin`, without the first `skipped` of them.
    pub fn partners(&self, origin: Cell, skipped: usize, meter: &mut Meter) -> Result<Ranking, Stop> {
        let window = Transform::around(&self.board, origin, self.most);
        let near = self.cropped(window, Some(origin));
        let (board, survey) = (&near.board, self.survey(&near, meter)?);
        let (field, mut lease) = (&survey.chain.field, meter.lease());
        let by_blocks = survey.tree.farthest([field.target].into_iter(), most_steps, &mut lease, meter)?;
        let distances = field.distances(field.target, None, &mut lease, meter)?;
        // A path from the origin is one toward it under the pattern read backward, if it never comes back.
        let is_start = self.board.fixed_target().is_none();
        let walks = match (self.rule.is_unit(), is_start, self.rule.revisit_start()) {
            (true, ..) | (_, true, true) => None,
            (_, true, false) => Some(DistanceMap::of(board, self.rule.reversed().strides(), meter)?),
            (_, false, _) => Some(DistanceMap::of(board, self.rule.strides(), meter)?),
        };
        let ranked = field.cells().filter(|&cell| cell != field.target).filter_map(|cell| {
            let place = field.place(cell);
            let distance = match &walks {
                Some(walks) => walks.get(place.row * board.cols() + place.col, 0)?,
                None => distances[cell],
            };
            // A path that revisits its start is not simple, so only the number of cells bounds it.
            let simple = survey.matching_bound(Some(cell)).min(by_blocks[cell] as usize);
            let bound = if self.rule.revisit_start() { survey.chain.cells() } else { simple };
            let length =
                self.greatest(bound, Some(cell + field.target)).filter(|length| self.is_wanted(length))?;
            // A shortest walk is the easiest path to find, and the less it must wind, the better.
            let detour = length.checked_sub(distance as usize)?;
            let merit = u64::from(detour == 0) << 63
                | survey.merit_as_end(cell, by_blocks[cell]) << 32
                | u64::from(distance);
            Some((window.source(place), length, merit))
        });
        let mut ranking = Ranking::of(ranked, meter)?;
        for _ in 0..skipped {
            ranking.pop(0);
        }
        Ok(ranking)
    }

    /// The starts, where both ends are free.
    pub fn starts(&self, meter: &mut Meter) -> Result<Ranking, Stop> {
        let survey = self.survey(&Problem::new(&self.board, &self.rule), meter)?;
        let (Survey { chain: Chain { field, .. }, tree, .. }, mut lease) = (&survey, meter.lease());
        let by_any_colors =
            |colors: Colors, from| most_steps(colors, from, 0).max(most_steps(colors, from, 1));
        let across = |colors, _, _| by_any_colors(colors, 0).max(by_any_colors(colors, 1));
        let by_blocks = tree.farthest(field.cells(), across, &mut lease, meter)?;
        let ranked = field.cells().filter_map(|cell| {
            let colors = tree.pieces[tree.piece_of(cell)];
            let by_colors = by_any_colors(colors, cell).min(by_blocks[cell] as u32);
            let simple = survey.matching_bound(Some(cell)).min(by_colors as usize);
            let bound = if self.rule.revisit_start() { (colors[0] + colors[1]) as usize } else { simple };
            let length = self.greatest(bound, None).filter(|length| self.is_wanted(length))?;
            Some((field.place(cell), length, survey.merit_as_end(cell, by_blocks[cell])))
        });
        Ranking::of(ranked, meter)
    }

    /// A loop has as many cells of each color, and they lie in one block.
    fn loop_length(&self, survey: &Survey, [black, white]: Colors) -> Option<usize> {
        let bound = survey.matching_bound(None).min(2 * black.min(white) as usize);
        self.greatest(bound, Some(0)).filter(|length| self.is_wanted(length))
    }

    /// One for each pair of neighbors that a loop through `start` could use.
    pub fn loops_through(&self, start: Cell, meter: &mut Meter) -> Result<Vec<Pick>, Stop> {
        let window = Transform::between(&self.board, [start; 2], self.most);
        let survey = self.survey(&self.cropped(window, None), meter)?;
        let (Survey { chain: Chain { field, .. }, tree, .. }, inner) =
            (&survey, window.cell(start).unwrap_or(start));
        let cell = inner.row * field.width + inner.col;
        let mut neighbors: Vec<usize> = field.neighbors(cell).collect();
        neighbors.sort_unstable();
        let pairs = neighbors.iter().flat_map(|&first| neighbors.iter().map(move |&last| [first, last]));
        let pick = |ends: [usize; 2]| {
            let [block, same] = ends.map(|end| tree.block_of_edge(cell, end));
            let bound = self.loop_length(&survey, tree.colors[block]).filter(|_| block == same)?;
            Some(Pick { ends: ends.map(|end| window.source(field.place(end))), pivot: Some(start), bound })
        };
        Ok(pairs.filter(|[first, last]| first < last).filter_map(pick).collect())
    }

    /// The cells that could come first, in reading order, on a loop.
    pub fn first_cells_of_loops(&self, meter: &mut Meter) -> Result<Ranking, Stop> {
        let walls = self.board.clone().with_ends(None, None).expect("free ends fit any board");
        let survey = self.survey(&Problem::new(&walls, &self.rule), meter)?;
        let (Survey { chain: Chain { field, .. }, tree, .. }, mut lease) = (&survey, meter.lease());
        // The cells of each block from the one in hand on, but for its head.
        let mut later = lease.table(tree.colors.len(), [0; 2])?;
        let ranked = (0..field.size()).rev().filter_map(|cell| {
            tree.block_of(cell).into_iter().for_each(|block| later[block][cell % 2] += 1);
            let onward = |direction| {
                (field.links[cell] & way(direction) != 0)
                    .then(|| tree.block_of_edge(cell, field.beside(cell, direction)))
            };
            let block = onward(Direction::Right).filter(|&block| onward(Direction::Down) == Some(block))?;
            let (mut colors, head) = (later[block], tree.head(block));
            colors[head % 2] += u32::from(head >= cell);
            Some((field.place(cell), self.loop_length(&survey, colors)?, 0))
        });
        Ranking::of(ranked, meter)
    }
}
