//! Holds the search to the clues that are no part of the board's shape: one-way sides, waypoints and steps.
//!
//! A path that meets a clue's cell before it is due ends there. So the free cells say which clues are left,
//! and still fix the whole future of the search, as the memo needs.

use super::Query;
use super::observer::{Node, Observer};
use super::technique::Technique;
use crate::model::{Cell, Clues, Direction, Side};

/// How far a node's path has come.
#[derive(Clone, Copy)]
struct Progress {
    cell: Cell,
    steps: u64,
    /// The `via` and the `at` clues that it has met.
    via: usize,
    at: usize,
}

pub struct Guard<'a> {
    query: Query<'a>,
    clues: &'a Clues,
    /// The cells of `via`, and those of `at`, one bit each.
    marked: [Vec<u64>; 2],
    /// For each cell of an ordered `via`, the Manhattan distance from it through the later ones to the target.
    tours: Vec<usize>,
    stack: Vec<Progress>,
    inner: &'a mut dyn Observer,
}

impl<'a> Guard<'a> {
    pub fn new(query: Query<'a>, inner: &'a mut dyn Observer) -> Guard<'a> {
        let (board, clues @ Clues { fences: _, one_way: _, via, in_order, at }) =
            (query.board, query.rule.clues());
        let mark = |cells: &mut dyn Iterator<Item = Cell>| {
            let mut words = vec![0; board.words().len()];
            let indexes =
                cells.filter(|&cell| board.is_open(cell)).map(|cell| cell.row * board.cols() + cell.col);
            indexes.for_each(|index| words[index / 64] |= 1 << (index % 64));
            words
        };
        let marked = [mark(&mut via.iter().copied()), mark(&mut at.iter().map(|&(_, cell)| cell))];
        let onward =
            via.iter().rev().filter(|_| *in_order).scan((0, board.target()), |(sum, next), &cell| {
                (*sum, *next) = (*sum + cell.distance(*next), cell);
                Some(*sum)
            });
        let mut tours: Vec<usize> = onward.collect();
        tours.reverse();
        Guard { query, clues, marked, tours, stack: Vec::new(), inner }
    }

    /// Meets the clues of the cell just stepped on. False if that breaks one.
    fn arrive(&self, progress: &mut Progress) -> bool {
        let (Clues { via, in_order, at, .. }, Progress { cell, steps, .. }) = (self.clues, *progress);
        let index = cell.row * self.query.board.cols() + cell.col;
        let [is_via, is_numbered] =
            self.marked.each_ref().map(|words| words[index / 64] >> (index % 64) & 1 == 1);
        let is_return = steps > 0 && index == self.query.board.start_index();
        let meets_via = is_via && if *in_order { via.get(progress.via) == Some(&cell) } else { !is_return };
        let meets_step = at.get(progress.at) == Some(&(steps, cell));
        progress.via += usize::from(meets_via);
        progress.at += usize::from(meets_step);
        let is_early = is_via && *in_order && via[progress.via..].contains(&cell)
            || is_numbered && at[progress.at..].iter().any(|&(_, later)| later == cell);
        let may_return = steps == 0 && self.query.rule.revisit_start();
        (may_return || !is_early) && at.get(progress.at).is_none_or(|&(step, _)| step > steps)
    }

    fn follow(&self, node: &Node) -> Option<Progress> {
        let here = node.position();
        let Some(mut progress) = self.stack.last().copied() else {
            let mut root = Progress { cell: here, steps: 0, via: 0, at: 0 };
            return self.arrive(&mut root).then_some(root);
        };
        let is_vertical = here.row != progress.cell.row;
        let way = Direction::from_bits(2 * usize::from(!is_vertical) + usize::from(here > progress.cell));
        while progress.cell != here {
            (progress.cell, progress.steps) = (way.from(progress.cell), progress.steps + 1);
            let is_against =
                self.clues.one_way.binary_search(&Side::new(progress.cell, way.opposite())).is_ok();
            if is_against || !self.arrive(&mut progress) {
                return None;
            }
        }
        Some(progress)
    }
}

impl Observer for Guard<'_> {
    fn admits(&mut self, node: &Node) -> bool {
        self.stack.truncate(node.depth);
        let Some(progress @ Progress { cell, steps, via, at }) = self.follow(node) else { return false };
        self.stack.push(progress);
        if node.cell == self.query.board.target_index() {
            return (via, at) == (self.clues.via.len(), self.clues.at.len());
        }
        // No path is shorter than the Manhattan distance.
        let tour = self.tours.get(via).map(|tour| cell.distance(self.clues.via[via]) + tour);
        self.clues.at.get(at).is_none_or(|&(step, next)| cell.distance(next) as u64 <= step - steps)
            && tour.zip(node.left).is_none_or(|(tour, left)| tour <= left)
    }

    /// The rest of a path steps on usable cells alone. A start that is free may have had its turn.
    fn cuts(&mut self, node: &Node) -> bool {
        let ([via, at], start) = (&self.marked, self.query.board.start_index());
        let lost = node.ruled_out().zip(via.iter().zip(at)).map(|(lost, (via, at))| lost & (via | at));
        let is_lost =
            |(word, lost): (usize, u64)| lost & !(u64::from(word == start / 64) << (start % 64)) != 0;
        lost.enumerate().any(is_lost) || self.inner.cuts(node)
    }

    fn entered(&mut self, node: &Node) {
        self.inner.entered(node);
    }

    fn cut(&mut self, node: &Node, technique: Technique) {
        self.inner.cut(node, technique);
    }

    fn found(&mut self, node: &Node) {
        self.inner.found(node);
    }

    fn left(&mut self, node: &Node) {
        self.inner.left(node);
    }
}
