//! A SAT solver that holds the clauses of one part of the board.

use std::rc::Rc;

use batsat::{Lit, Solver, SolverInterface, SolverOpts, lbool};
use fxhash::FxHashMap;

use super::clauses::{Clauses, taken, used};
use super::log::{Lemma, SharedLog};
use super::rings::{Gauges, NoRings, Pieces, Site, Watcher};
use super::{Area, Literal};
use crate::budget::{Lease, Meter, Stop};
use crate::grid::field::each_way;
use crate::model::Direction::{Down, Right};

/// Generous shares of the solver's tables.
const BYTES_PER_LITERAL: usize = 32;
/// Conflicts for each try to do without one wish of a core.
const SHRINKING_CONFLICTS: u64 = 20;

pub enum Reply {
    Model,
    /// These assumptions cannot all hold.
    Core(Vec<Literal>),
    GaveUp,
}

pub struct Window {
    solver: Solver<Watcher>,
    gauges: Rc<Gauges>,
    pieces: Pieces,
    /// The solver's own literal for each variable, and the variable of each of its own.
    inner: FxHashMap<usize, Lit>,
    outer: Vec<usize>,
    clause: Vec<Lit>,
    /// The cell of each site.
    cells: Vec<usize>,
    log: Option<SharedLog>,
    /// The literals of the clauses given, and how many of them, with the learned ones, are paid for.
    literals: usize,
    paid: usize,
    lease: Lease,
}

impl Window {
    pub fn new(
        clauses: Clauses,
        area: Area,
        log: Option<SharedLog>,
        meter: &mut Meter,
    ) -> Result<Window, Stop> {
        let field = &clauses.chain.field;
        let gauges =
            Rc::new(Gauges { lemmas: log.as_ref().map(|_| Default::default()), ..Gauges::default() });
        let mut window = Window {
            solver: Solver::new(
                SolverOpts { var_decay: 0.9, ..SolverOpts::default() },
                Watcher(Rc::clone(&gauges)),
            ),
            gauges,
            pieces: Pieces::default(),
            inner: FxHashMap::default(),
            outer: Vec::new(),
            clause: Vec::new(),
            cells: Vec::new(),
            log,
            literals: 0,
            paid: 0,
            lease: meter.lease(),
        };
        let cells: Vec<usize> = area.cells(field).collect();
        let mut sites = Vec::with_capacity(cells.len());
        for &cell in &cells {
            let mut site = Site { used: window.literal(used(cell)), edges: Vec::with_capacity(4) };
            clauses.of_cell(cell, &mut |clause| window.add(clause));
            for direction in each_way(field.links[cell]) {
                let other = cells.binary_search(&field.beside(cell, direction)).ok();
                site.edges
                    .push((window.literal(taken(field, cell, direction)), other.map(|other| other as u32)));
                if other.is_none() || matches!(direction, Down | Right) {
                    clauses.of_edge(cell, direction, &mut |clause| window.add(clause));
                }
            }
            sites.push(site);
            meter.tick(64)?;
            pay_for(window.literals, &mut window.paid, &mut window.lease)?;
        }
        window.pieces = Pieces::new(sites, window.outer.len());
        window.cells = cells;
        Ok(window)
    }

    fn literal(&mut self, literal: Literal) -> Lit {
        let positive = *self.inner.entry(literal.variable()).or_insert_with(|| {
            self.outer.push(literal.variable());
            Lit::new(self.solver.new_var_default(), true)
        });
        if literal.is_negated() { !positive } else { positive }
    }

    fn outer(&self, inner: Lit) -> Literal {
        let positive = Literal::of(self.outer[inner.var().idx() as usize]);
        if inner.sign() { positive } else { !positive }
    }

    fn log_lemmas(&self) -> Result<(), Stop> {
        let (Some(log), Some(lemmas)) = (&self.log, &self.gauges.lemmas) else { return Ok(()) };
        lemmas.take().into_iter().try_for_each(|lemma| match lemma {
            Lemma::Ring(sites) => log.borrow_mut().ring(sites.into_iter().map(|site| self.cells[site])),
            Lemma::Learned(clause) => {
                log.borrow_mut().learn(clause.into_iter().map(|inner| self.outer(inner)))
            }
        })
    }

    pub fn add(&mut self, clause: &[Literal]) {
        let mut inner = std::mem::take(&mut self.clause);
        inner.clear();
        inner.extend(clause.iter().map(|&literal| self.literal(literal)));
        self.solver.add_clause_reuse(&mut inner);
        self.clause = inner;
        self.literals += clause.len();
        self.gauges.unpaid_work.set(self.gauges.unpaid_work.get() + clause.len());
    }

    pub fn ask(&mut self, assumed: &[Literal], conflicts: u64, meter: &mut Meter) -> Result<Reply, Stop> {
        let assumed: Vec<Lit> = assumed.iter().map(|&literal| self.literal(literal)).collect();
        let Window { solver, gauges, pieces, literals, paid, lease, .. } = self;
        gauges.conflicts_left.set(conflicts);
        let pay = &mut |meter: &mut Meter, nodes, learned| {
            meter.spend(nodes).and(pay_for(*literals + learned, paid, lease))
        };
        let mut theory = NoRings { pieces, gauges, pay, meter, stop: None };
        let result = solver.solve_limited_th(&mut theory, &assumed);
        let stop = theory.stop;
        self.log_lemmas()?;
        stop.map_or(Ok(()), Err)?;
        Ok(if !self.solver.is_ok() {
            Reply::Core(Vec::new())
        } else if result == lbool::TRUE {
            Reply::Model
        } else if result == lbool::FALSE {
            Reply::Core(self.solver.unsat_core().iter().map(|&failed| !self.outer(failed)).collect())
        } else {
            Reply::GaveUp
        })
    }

    /// Drops the wishes of `core` that are soon seen not to be needed. It is a core at every point.
    pub fn shrink(&mut self, core: &mut Vec<Literal>, meter: &mut Meter) -> Result<(), Stop> {
        let mut needed = 0;
        while needed < core.len() && core.len() > 1 {
            match self.ask(&[&core[..needed], &core[needed + 1..]].concat(), SHRINKING_CONFLICTS, meter)? {
                Reply::Core(smaller) => {
                    needed = core[..needed].iter().filter(|wish| smaller.contains(wish)).count();
                    core.retain(|wish| smaller.contains(wish));
                }
                Reply::Model | Reply::GaveUp => needed += 1,
            }
        }
        Ok(())
    }

    /// Whether the last model makes a variable true.
    pub fn holds(&self, literal: Literal) -> bool {
        self.inner.get(&literal.variable()).is_some_and(|&inner| self.solver.value_lit(inner) == lbool::TRUE)
    }
}

fn pay_for(literals: usize, paid: &mut usize, lease: &mut Lease) -> Result<(), Stop> {
    if literals > *paid {
        lease.grow((literals + 1024 - *paid) * BYTES_PER_LITERAL)?;
        *paid = literals + 1024;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Board, Cell};

    #[test]
    fn the_lemmas_of_rings_are_counted() {
        let meter = &mut Meter::unlimited();
        let board = Board::new(5, 5, Cell::new(0, 0), Cell::new(0, 1), |_| true).unwrap();
        let chain = &crate::testing::reduce(&board, None, meter).unwrap().chain;
        let whole = Area::at(Cell::new(2, 2)).widened(2);
        let mut window = Window::new(Clauses { chain, steps: None }, whole, None, meter).unwrap();
        // Round the middle cell: 12 edges lead outward, and 4 inward.
        let sides =
            [(6, Right), (7, Right), (6, Down), (11, Down), (8, Down), (13, Down), (16, Right), (17, Right)];
        sides.into_iter().for_each(|(cell, side)| window.add(&[taken(&chain.field, cell, side)]));
        assert!(matches!(window.ask(&[], 100, meter), Ok(Reply::Core(_))));
        assert_eq!(window.gauges.learned.get(), 16 + 1);
    }
}
