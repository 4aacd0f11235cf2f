//! Takes down the reasoning behind the cores, for a proof.

use std::cell::RefCell;
use std::rc::Rc;

use super::Literal;
use super::clauses::{Clauses, PLAIN};
use crate::budget::{Lease, Stop};
use crate::grid::field::Field;
use crate::model::Cell;
use crate::model::evidence::{Core, Inference};

/// What a window's solver has found since it was last asked, in its own literals and sites.
pub enum Lemma {
    Ring(Vec<usize>),
    Learned(Vec<batsat::Lit>),
}

pub type SharedLog = Rc<RefCell<Log>>;

pub struct Log {
    pub inferences: Vec<Inference>,
    pub cores: Vec<Core>,
    /// The inferences that no end of a window can make useless.
    settled: usize,
    /// A proof numbers the cells of the board, whose rows are narrower than the field's may be.
    cols: usize,
    width: usize,
    size: usize,
    steps_per_cell: usize,
    /// For each variable of a count, its core.
    counted: Vec<usize>,
    lease: Lease,
    unsettled_lease: Lease,
}

impl Log {
    pub fn new(clauses: Clauses, cols: usize, lease: Lease) -> Log {
        let Field { width, .. } = clauses.chain.field;
        let size = clauses.chain.field.size();
        let (inferences, cores, counted) = Default::default();
        let (steps_per_cell, unsettled_lease) = (clauses.variables() / size - PLAIN, lease.sibling());
        Log {
            inferences,
            cores,
            settled: 0,
            cols,
            width,
            size,
            steps_per_cell,
            counted,
            lease,
            unsettled_lease,
        }
    }

    fn place(&self, cell: usize) -> Cell {
        Cell::new(cell / self.width, cell % self.width)
    }

    fn number(&self, literal: Literal) -> i32 {
        let on_board = |cell: usize| cell / self.width * self.cols + cell % self.width;
        let (mut variable, mut number) = (literal.variable(), 1);
        for per_cell in [PLAIN, self.steps_per_cell] {
            let passed = variable.min(per_cell * self.size);
            number +=
                passed.checked_div(per_cell).map_or(0, |cell| on_board(cell) * per_cell + passed % per_cell);
            variable -= passed;
        }
        (number + variable) as i32 * if literal.is_negated() { -1 } else { 1 }
    }

    pub fn ring(&mut self, cells: impl Iterator<Item = usize>) -> Result<(), Stop> {
        let inference = Inference::Ring(cells.map(|cell| self.place(cell)).collect());
        self.push(inference)
    }

    pub fn learn(&mut self, clause: impl Iterator<Item = Literal>) -> Result<(), Stop> {
        let inference = Inference::Learn(clause.map(|literal| self.number(literal)).collect());
        self.push(inference)
    }

    fn push(&mut self, inference: Inference) -> Result<(), Stop> {
        self.unsettled_lease.grow(inference.bytes())?;
        self.inferences.push(inference);
        Ok(())
    }

    pub fn core(&mut self, waste: u32, wishes: &[Literal]) -> Result<(), Stop> {
        let mut cells = Vec::new();
        for variable in wishes.iter().map(|wish| wish.variable()) {
            match variable.checked_sub((PLAIN + self.steps_per_cell) * self.size) {
                Some(count) => cells.extend(&self.cores[self.counted[count]].cells),
                None => cells.extend(
                    [0, [0, self.width, 1][variable % PLAIN]].map(|to| self.place(variable / PLAIN + to)),
                ),
            }
        }
        cells.sort_unstable_by_key(|cell| (cell.row, cell.col));
        cells.dedup();
        self.inferences
            .push(Inference::Core { waste, wishes: wishes.iter().map(|&wish| self.number(wish)).collect() });
        self.unsettled_lease = self.lease.sibling();
        self.lease.grow(
            size_of_val(&cells[..])
                + self.inferences[self.settled..].iter().map(Inference::bytes).sum::<usize>(),
        )?;
        self.cores.push(Core { cells, waste });
        self.settled = self.inferences.len();
        Ok(())
    }

    /// Comes straight after a core.
    pub fn count(&mut self, core: usize, from: usize, to: usize, failures: usize) {
        self.counted.push(core);
        self.inferences.push(Inference::Count { core, from, to, failures });
        self.settled += 1;
    }

    /// What a window learned after its last core was in vain.
    pub fn end_window(&mut self) {
        self.inferences.truncate(self.settled);
        self.unsettled_lease = self.lease.sibling();
        if !matches!(self.inferences.last(), None | Some(Inference::Forget)) {
            self.inferences.push(Inference::Forget);
            self.settled += 1;
        }
    }
}
