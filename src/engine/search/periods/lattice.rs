//! The board as two bitboards, one for each color.
//!
//! Every step changes the color, so a layer of a flood has only one, and takes half the words. The
//! cells are numbered along the board's shorter side, in rows of an odd width. A cell's color is then
//! the lowest bit of its number, and the other bits are its place in that color's bitboard.

use super::flood::{self, Stage, each};
use crate::grid::{Bits, CellSet};
use crate::model::{Cell, Direction, Path, Problem};

/// Within a long pattern there are more nodes than one a period, at least this many steps apart.
const LEG_STEPS: usize = 3;

/// The end of a path so far, with the cells that the rest may use.
#[derive(Clone, Copy)]
pub struct Spot<const N: usize> {
    pub cells: [Bits<N>; 2],
    pub cell: u16,
    /// The stage of the next step.
    pub stage: u16,
    pub walked: u16,
    /// The moves since the last node: two bits each, the last one lowest, below a marker bit.
    pub ways: u16,
}

impl<const N: usize> Spot<N> {
    /// The most steps that the cells allow, as colors alternate.
    #[inline(always)]
    pub fn longest_rest(&self) -> usize {
        let own = usize::from(self.cell % 2);
        (2 * self.cells[1 - own].len()).min(2 * self.cells[own].len() + 1)
    }
}

pub struct Lattice<const N: usize> {
    pub root: Spot<N>,
    pub width: usize,
    is_transposed: bool,
    pub target: usize,
    stages: Vec<Stage<N>>,
    /// The stage that can end a path.
    last_stage: usize,
    /// For each color and way, the cells that a step may enter. No step leaves the target.
    entries: [[Bits<N>; 4]; 2],
}

impl<const N: usize> Lattice<N> {
    /// `None` if the board or the pattern does not fit, or the colors allow no path.
    pub fn of(problem: &Problem) -> Option<Lattice<N>> {
        let Problem { board, rule, first_phase } = problem;
        let (is_transposed, period) = (board.cols() > board.rows(), rule.period() as usize);
        let width = board.cols().min(board.rows()).max(2) | 1;
        if width * board.cols().max(board.rows()) > 128 * N || period > board.cells() {
            return None;
        }
        let number = |Cell { row, col }| if is_transposed { col * width + row } else { row * width + col };
        let way = |direction: Direction| direction as usize ^ (2 * usize::from(is_transposed));
        let (start, target) = (number(board.start()), number(board.target()));
        let (mut cells, mut entries) = ([Bits::EMPTY; 2], [[Bits::EMPTY; 4]; 2]);
        for cell in
            (0..board.cells() as u32).map(|index| board.cell_at(index)).filter(|&cell| board.is_open(cell))
        {
            let (color, place) = (number(cell) % 2, number(cell) / 2);
            cells[color].insert(place);
            for direction in Direction::ALL {
                let from = direction.opposite().from(cell);
                if board.is_open(from) && from != board.target() {
                    entries[color][way(direction)].insert(place);
                }
            }
        }
        for fence in rule.clues().fences.iter().filter(|fence| fence.is_passage_on(board)) {
            let (cell, direction) = (fence.cell(), fence.direction());
            for (entered, by) in
                [(number(cell), direction.opposite()), (number(direction.from(cell)), direction)]
            {
                entries[entered % 2][way(by)].remove(entered / 2);
            }
        }
        cells[start % 2].remove(start / 2);

        let (mut stages, mut since_node, empty) = (Vec::new(), 0, [Bits::EMPTY; 4]);
        for step in rule.strides().iter().flat_map(|&stride| 0..stride) {
            let is_spaced = since_node >= LEG_STEPS && period - stages.len() >= LEG_STEPS;
            let begins_node = stages.is_empty() || step == 0 && is_spaced;
            since_node = if begins_node { 1 } else { since_node + 1 };
            stages.push(Stage { begins_move: step == 0, begins_node, live: empty, unseen: empty });
        }
        let mut stages = stages.repeat(1 + period % 2);
        // A turn by one gives the first step the color that the start does not have.
        let first_step = rule.strides()[..*first_phase].iter().sum::<u32>() as usize;
        let turned = (first_step + start + 1) % 2;
        stages.rotate_right(turned);
        let [stage, last, last_again] =
            [first_step, period - 1, 2 * period - 1].map(|step| (step + turned) % stages.len());
        let last_stage = [last, last_again].into_iter().find(|stage| stage % 2 == target % 2)?;
        let root = Spot { cells, cell: start as u16, stage: stage as u16, walked: 0, ways: 1 };
        Some(Lattice { root, width, is_transposed, target, stages, last_stage, entries })
    }

    #[inline(always)]
    pub fn is_target(&self, spot: &Spot<N>) -> bool {
        usize::from(spot.cell) == self.target
    }

    /// Keeps of the spot's cells those on a walk to the target that never turns straight back, and
    /// within `steps` of both ends. False if there is no such walk.
    ///
    /// Sound because the rest of a path of up to `steps` steps is such a walk.
    #[inline(always)]
    pub fn narrow(&mut self, spot: &mut Spot<N>, steps: usize) -> bool {
        let entries = [
            each(|way| self.entries[0][way] & spot.cells[0]),
            each(|way| self.entries[1][way] & spot.cells[1]),
        ];
        let ends = [(usize::from(spot.cell), usize::from(spot.stage)), (self.target, self.last_stage)];
        spot.cells = flood::between(self.stages.as_chunks_mut().0, self.width, &entries, ends, steps);
        !(spot.cells[0] | spot.cells[1]).is_empty()
    }

    /// Adds the nodes of length up to `most` that follow the spot last narrowed. It recurses once
    /// for each move between two nodes: at most five times.
    pub fn add_children(&self, from: &Spot<N>, most: usize, children: &mut Vec<Spot<N>>) {
        let offsets = [self.width.wrapping_neg(), self.width, usize::MAX, 1];
        'ways: for (way, offset) in offsets.into_iter().enumerate() {
            let (mut cell, mut stage) = (usize::from(from.cell), usize::from(from.stage));
            let (mut cells, mut walked) = (from.cells, from.walked);
            loop {
                cell = cell.wrapping_add(offset);
                let place = cell / 2;
                if place >= 64 * N
                    || !(self.stages[stage].live[way].contains(place) & cells[cell % 2].contains(place))
                {
                    continue 'ways;
                }
                cells[cell % 2].remove(place);
                (stage, walked) = (if stage + 1 == self.stages.len() { 0 } else { stage + 1 }, walked + 1);
                if self.stages[stage].begins_move {
                    break;
                }
            }
            let spot = Spot {
                cells,
                cell: cell as u16,
                stage: stage as u16,
                walked,
                ways: from.ways << 2 | way as u16,
            };
            if !self.stages[stage].begins_node {
                self.add_children(&spot, most, children);
            } else if usize::from(walked) <= most {
                children.push(spot);
            }
        }
    }

    /// The path from the root through `nodes`.
    pub fn path<'a>(&self, nodes: impl Iterator<Item = &'a Spot<N>>) -> Path {
        let moves = nodes.flat_map(|spot| (0..spot.ways.ilog2() / 2).rev().map(|age| spot.ways >> (2 * age)));
        let mut stages = self.stages.iter().cycle().skip(usize::from(self.root.stage) + 1);
        let mut path = Path::default();
        for way in moves {
            let direction = Direction::from_bits(usize::from(way) ^ (2 * usize::from(self.is_transposed)));
            path.push(direction);
            stages.by_ref().take_while(|stage| !stage.begins_move).for_each(|_| path.push(direction));
        }
        path
    }
}
