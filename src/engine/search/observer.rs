//! Who looks on while the search runs, and the prunes that users bring.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use super::technique::Technique;
use crate::model::{Board, Cell, Rule};

/// A node of the depth-first search, as a [`Prune`] sees it.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub(super) board: &'a Board,
    pub(super) rule: &'a Rule,
    pub(super) cell: usize,
    pub(super) phase: usize,
    pub(super) depth: usize,
    pub(super) left: Option<usize>,
    pub(super) free: &'a [u64],
    pub(super) usable: &'a [u64],
}

impl<'a> Node<'a> {
    /// The board being searched.
    pub fn board(&self) -> &'a Board {
        self.board
    }

    /// The stride pattern.
    pub fn strides(&self) -> &'a [u32] {
        self.rule.strides()
    }

    /// The cell where the path so far ends.
    pub fn position(&self) -> Cell {
        self.board.cell_at(self.cell as u32)
    }

    /// The index of the next move's stride.
    pub fn phase(&self) -> usize {
        self.phase
    }

    /// The moves made.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The cells still to be stepped on, when the search is for an exact length.
    pub fn length_left(&self) -> Option<usize> {
        self.left
    }

    /// Whether the path may still step on `cell`. The target is free.
    pub fn is_free(&self, cell: Cell) -> bool {
        self.board.is_open(cell) && self.holds(cell.row * self.board.cols() + cell.col)
    }

    /// The free cells, row by row.
    pub fn free_cells(&self) -> impl Iterator<Item = Cell> + use<'a> {
        let node = *self;
        (0..node.board.cells())
            .filter(move |&index| node.holds(index))
            .map(move |index| node.board.cell_at(index as u32))
    }

    /// The free cells that are not usable, one bit each. It is stale until the node has been narrowed.
    pub(crate) fn ruled_out(&self) -> impl Iterator<Item = u64> {
        self.free.iter().zip(self.usable).map(|(free, usable)| free & !usable)
    }

    fn holds(&self, index: usize) -> bool {
        self.free[index / 64] >> (index % 64) & 1 == 1
    }
}

/// A test of your own that ends a branch of the search. See [`Solver::with_prune`](crate::Solver::with_prune).
///
/// Every `Fn(&Node) -> bool` is one.
pub trait Prune: Send + Sync {
    /// True if no path goes on from `node`. A prune that is wrong about this loses paths.
    fn cuts(&self, node: &Node) -> bool;
}

impl<F: Fn(&Node) -> bool + Send + Sync> Prune for F {
    fn cuts(&self, node: &Node) -> bool {
        self(node)
    }
}

/// Sees each step of a search. Every node is entered, and later left.
pub trait Observer {
    fn entered(&mut self, _node: &Node) {}

    /// Asked of each node before all else, and so of one on the target too.
    fn admits(&mut self, _node: &Node) -> bool {
        true
    }

    /// Asked of each node that no technique cuts.
    fn cuts(&mut self, _node: &Node) -> bool {
        false
    }

    fn cut(&mut self, _node: &Node, _technique: Technique) {}

    fn found(&mut self, _node: &Node) {}

    fn left(&mut self, _node: &Node) {}
}

/// Nobody looks on, which costs nothing.
pub struct Unobserved;

impl Observer for Unobserved {}

/// Users' prunes, each with its name and the nodes that it has cut.
#[derive(Clone, Default)]
pub struct OwnPrunes(Vec<(Arc<str>, SharedPrune, u64)>);

/// A solver may be used across `catch_unwind`, whatever its prunes are.
type SharedPrune = Arc<AssertUnwindSafe<Box<dyn Prune>>>;

impl OwnPrunes {
    pub fn add(&mut self, name: &str, prune: Box<dyn Prune>) {
        self.0.push((name.into(), Arc::new(AssertUnwindSafe(prune)), 0));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, ..)| &**name)
    }

    /// The cuts since the last call.
    pub fn take_cuts(&mut self) -> impl Iterator<Item = (&Arc<str>, u64)> {
        self.0.iter_mut().map(|(name, _, cuts)| (&*name, std::mem::take(cuts)))
    }
}

impl Observer for OwnPrunes {
    fn cuts(&mut self, node: &Node) -> bool {
        self.0.iter_mut().find(|(_, prune, _)| prune.cuts(node)).map(|(.., cuts)| *cuts += 1).is_some()
    }
}
