//! Forbids cycles while the SAT solver searches, and keeps it to the budget.
//!
//! When taken edges close a ring, the lemma is that a path which uses a cell of the ring also takes
//! an edge out of it. Sound because a ring holds neither end of the path.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use batsat::{Callbacks, ClauseKind, Lit, Theory, TheoryArg, lbool};

use super::log::Lemma;
use crate::budget::{Meter, Stop};

/// The work of a conflict, and that which counts as one node, both in assignments.
const CONFLICT_WORK: usize = 100;
const NODE_WORK: usize = 4;
const OUTSIDE: u32 = u32::MAX;

/// A cell whose clauses are in the window.
pub struct Site {
    pub used: Lit,
    /// Its edges, each with the site at the other end.
    pub edges: Vec<(Lit, Option<u32>)>,
}

/// The pieces of path that the solver's assignment holds so far.
#[derive(Default)]
pub struct Pieces {
    sites: Vec<Site>,
    /// For each variable of an edge between two sites, those sites.
    ends: Vec<[u32; 2]>,
    /// For each end of a piece, its other end. An untouched site is its own.
    mate: Vec<u32>,
    undo: Vec<(u32, u32)>,
    /// The assignments seen, and what that and `undo` were as each level began.
    seen: usize,
    levels: Vec<(usize, usize)>,
    is_in_ring: Vec<bool>,
}

impl Pieces {
    pub fn new(sites: Vec<Site>, variables: usize) -> Pieces {
        let mut ends = vec![[OUTSIDE; 2]; variables];
        for (site, Site { edges, .. }) in (0..).zip(&sites) {
            for (edge, other) in edges.iter().filter_map(|&(edge, other)| Some((edge, other?))) {
                ends[edge.var().idx() as usize] = [site, other];
            }
        }
        Pieces {
            mate: (0..sites.len() as u32).collect(),
            is_in_ring: vec![false; sites.len()],
            sites,
            ends,
            ..Pieces::default()
        }
    }

    /// Joins the pieces at both ends of an edge. False if they are one piece.
    fn join(&mut self, [a, b]: [u32; 2]) -> bool {
        let [far_a, far_b] = [a, b].map(|site| self.mate[site as usize]);
        if far_a == b {
            return false;
        }
        for (end, other) in [(far_a, far_b), (far_b, far_a)] {
            self.undo.push((end, std::mem::replace(&mut self.mate[end as usize], other)));
        }
        true
    }

    fn lemma(&mut self, first: u32, solver: &TheoryArg, gauges: &Gauges) -> Vec<Lit> {
        let mut ring = Vec::new();
        let mut next = Some(first);
        while let Some(site) = next {
            ring.push(site as usize);
            self.is_in_ring[site as usize] = true;
            let taken = self.sites[site as usize]
                .edges
                .iter()
                .filter(|(edge, _)| solver.value(edge.var()) == lbool::TRUE);
            next = taken.filter_map(|&(_, other)| other).find(|&other| !self.is_in_ring[other as usize]);
        }
        let edges = ring.iter().flat_map(|&site| &self.sites[site].edges);
        let leaving = edges.filter(|(_, other)| other.is_none_or(|other| !self.is_in_ring[other as usize]));
        let lemma: Vec<Lit> =
            leaving.map(|&(edge, _)| edge).chain([!self.sites[first as usize].used]).collect();
        ring.iter().for_each(|&site| self.is_in_ring[site] = false);
        // The solver keeps it for good without a word to its callbacks, and a proof keeps the ring too.
        let noted = if gauges.lemmas.is_some() { ring.len() } else { 0 };
        gauges.learned.set(gauges.learned.get() + lemma.len() + noted);
        gauges.note(|| Lemma::Ring(ring));
        lemma
    }
}

/// What the solver's callbacks and its theory tell each other.
#[derive(Default)]
pub struct Gauges {
    pub conflicts_left: Cell<u64>,
    pub unpaid_work: Cell<usize>,
    /// The literals of the clauses that it has learned and still holds, the lemmas of rings included.
    pub learned: Cell<usize>,
    /// Only for a proof.
    pub lemmas: Option<RefCell<Vec<Lemma>>>,
}

impl Gauges {
    fn note(&self, lemma: impl FnOnce() -> Lemma) {
        if let Some(lemmas) = &self.lemmas {
            lemmas.borrow_mut().push(lemma());
        }
    }
}

pub struct Watcher(pub Rc<Gauges>);

impl Callbacks for Watcher {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        let Gauges { conflicts_left, unpaid_work, learned, .. } = &*self.0;
        self.0.note(|| Lemma::Learned(clause.to_vec()));
        // The solver would search on after an empty lemma.
        conflicts_left.set(if clause.is_empty() { 0 } else { conflicts_left.get().saturating_sub(1) });
        unpaid_work.set(unpaid_work.get() + CONFLICT_WORK + 2 * clause.len());
        learned.set(learned.get() + clause.len());
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        // A proof holds on to it.
        if self.0.lemmas.is_none() {
            self.0.learned.set(self.0.learned.get().saturating_sub(clause.len()));
        }
    }

    fn stop(&self) -> bool {
        self.0.conflicts_left.get() == 0
    }
}

pub struct NoRings<'a> {
    pub pieces: &'a mut Pieces,
    pub gauges: &'a Gauges,
    /// Pays for nodes, and for so many learned literals.
    pub pay: &'a mut dyn FnMut(&mut Meter, usize, usize) -> Result<(), Stop>,
    pub meter: &'a mut Meter,
    pub stop: Option<Stop>,
}

impl Theory for NoRings<'_> {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        let NoRings { pieces, gauges, .. } = self;
        let work = gauges.unpaid_work.get() + solver.model().len() - pieces.seen;
        gauges.unpaid_work.set(work % NODE_WORK);
        if let Err(stop) = (self.pay)(self.meter, work / NODE_WORK, gauges.learned.get()) {
            self.stop.get_or_insert(stop);
            gauges.conflicts_left.set(0);
        }
        while let Some(&literal) = solver.model().get(pieces.seen) {
            let ends = pieces
                .ends
                .get(literal.var().idx() as usize)
                .filter(|ends| literal.sign() && ends[0] != OUTSIDE);
            if let Some(&ends) = ends
                && !pieces.join(ends)
            {
                let lemma = pieces.lemma(ends[0], solver, gauges);
                return solver.raise_conflict(&lemma, true);
            }
            pieces.seen += 1;
        }
    }

    fn final_check(&mut self, solver: &mut TheoryArg) {
        self.partial_check(solver);
    }

    fn create_level(&mut self) {
        self.pieces.levels.push((self.pieces.seen, self.pieces.undo.len()));
    }

    fn pop_levels(&mut self, count: usize) {
        let Pieces { mate, undo, seen, levels, .. } = self.pieces;
        if let Some((seen_then, undo_then)) = levels.drain(levels.len() - count..).next() {
            undo.drain(undo_then..).rev().for_each(|(site, old)| mate[site as usize] = old);
            *seen = seen_then;
        }
    }

    fn n_levels(&self) -> usize {
        self.pieces.levels.len()
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("this theory only raises conflicts")
    }
}
