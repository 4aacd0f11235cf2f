//! The paths that `unrank` is recovering, indexed so that one pass over a layer moves them all.

use num_bigint::BigUint;

use super::sweep::Scope;
use crate::engine::limbs::falls_within;
use crate::model::hash;

/// Ends a chain of draws.
const END: u32 = u32::MAX;

/// What is known of a path.
#[derive(Clone, Default)]
pub struct Trace {
    pub corridors: Vec<u32>,
    /// The junction of the first free end.
    pub free_end: Option<u32>,
}

/// A way from a row of one layer to a state of the next.
pub struct Way<'a> {
    pub from: &'a [u64],
    pub least: u32,
    pub counts: &'a [u64],
    pub to: &'a [u64],
    pub cost: u32,
}

/// Each path is known from some layer on, and has a state, a cost and a rank there.
pub struct Draws {
    pub scope: Scope,
    limbs: usize,
    state_words: usize,
    states: Vec<u64>,
    costs: Vec<u32>,
    ranks: Vec<u64>,
    traces: Vec<Trace>,
    /// Chains of the draws that wait for a row, by the hash of their state. The last chain has the
    /// unplaced ones, whose paths are whole at an earlier step.
    heads: Vec<u32>,
    links: Vec<u32>,
    /// Those in the chains but the last.
    waiting: usize,
    /// Those that have found their row in this layer.
    moved: Vec<u32>,
}

impl Draws {
    pub fn new(ranks: &[BigUint], limbs: usize, state_words: usize, scope: Scope) -> Draws {
        let count = ranks.len();
        let padded =
            ranks.iter().flat_map(|rank| rank.iter_u64_digits().chain(std::iter::repeat(0)).take(limbs));
        let mut draws = Draws {
            scope,
            limbs,
            state_words,
            states: vec![0; count * state_words],
            costs: vec![scope.cap; count],
            ranks: padded.collect(),
            traces: vec![Trace::default(); count],
            heads: vec![END; 16 * count + 1024],
            links: vec![END; count],
            waiting: 0,
            moved: Vec::new(),
        };
        (0..count as u32).for_each(|draw| draws.link(draws.unplaced_chain(), draw));
        draws
    }

    #[inline(always)]
    pub fn unplaced_chain(&self) -> usize {
        self.heads.len() - 1
    }

    #[inline(always)]
    pub fn has_any(&self, chain: usize) -> bool {
        self.heads[chain] != END
    }

    #[inline(always)]
    pub fn are_all_moved(&self) -> bool {
        self.moved.len() == self.len()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.costs.len()
    }

    #[inline(always)]
    pub fn chain_of(&self, state: &[u64]) -> usize {
        hash::slot(state, None, self.unplaced_chain())
    }

    fn state(&self, draw: usize) -> &[u64] {
        &self.states[draw * self.state_words..][..self.state_words]
    }

    fn link(&mut self, chain: usize, draw: u32) {
        self.links[draw as usize] = std::mem::replace(&mut self.heads[chain], draw);
    }

    /// Moves back along `way` each draw of `chain` whose path came by it, and `note`s that.
    pub fn offer(&mut self, chain: usize, way: &Way, note: &dyn Fn(&mut Trace)) {
        let mut next = std::mem::replace(&mut self.heads[chain], END);
        while next != END {
            let draw = next as usize;
            next = self.links[draw];
            if self.came_by(draw, way) {
                self.states[draw * self.state_words..][..self.state_words].copy_from_slice(way.from);
                self.costs[draw] -= way.cost;
                note(&mut self.traces[draw]);
                self.moved.push(draw as u32);
                self.waiting -= usize::from(chain != self.unplaced_chain());
            } else {
                self.link(chain, draw as u32);
            }
        }
    }

    /// If not, its rank falls by the number of paths that did.
    fn came_by(&mut self, draw: usize, way: &Way) -> bool {
        let step_log2 = self.scope.step_log2;
        let is_held = |&cost: &u32| cost >= way.least && (cost ^ way.least).trailing_zeros() >= step_log2;
        let cost = self.costs[draw].checked_sub(way.cost).filter(is_held);
        let Some(cost) = cost.filter(|_| self.state(draw) == way.to) else { return false };
        let count = &way.counts[(cost >> step_log2) as usize * self.limbs..][..self.limbs];
        falls_within(&mut self.ranks[draw * self.limbs..][..self.limbs], count)
    }

    pub fn next_layer(&mut self) {
        assert_eq!(self.waiting, 0, "each count of a layer is a sum of counts of the layer before");
        self.waiting = self.moved.len();
        while let Some(draw) = self.moved.pop() {
            self.link(self.chain_of(self.state(draw as usize)), draw);
        }
    }

    pub fn finish(self) -> Vec<Trace> {
        assert!(!self.has_any(self.unplaced_chain()), "each rank is below the count");
        self.traces
    }
}
