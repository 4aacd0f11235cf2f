//! A problem of single steps as clauses, whose solutions are exactly its paths.
//!
//! Each cell that is used has two edges, where being an end counts as one, and `rings` keeps them from
//! closing. An order adds to each cell the stretch between two waypoints that it lies on. A step clue, or a
//! length that leaves cells over, adds the step at which it is reached.

use super::formula::{FALSE, Formula, Literal, TRUE};
use super::learner::Learner;
use super::rings::Rings;
use crate::budget::{Lease, Meter, Stop};
use crate::grid::field::{Field, each_way};
use crate::model::{Cell, Clues, Direction, Path, Problem};

/// About what a variable takes, with its share of the clauses.
const BYTES_PER_VARIABLE: usize = 400;

pub struct Puzzle {
    learner: Learner,
    field: Field,
    edges: Vec<[(Literal, u32); 4]>,
    starts: Vec<Literal>,
    names_start: bool,
}

/// The variables of each cell, which are constants where the problem leaves no choice.
struct Writer<'a> {
    formula: Formula,
    field: &'a Field,
    clues: &'a Clues,
    cells: Vec<usize>,
    edges: Vec<[(Literal, u32); 4]>,
    used: Vec<Literal>,
    ends: [Vec<Literal>; 2],
    lease: Lease,
}

impl Puzzle {
    /// Without a `length`, there must be no step clue.
    pub fn new(
        Problem { board, rule, .. }: &Problem,
        length: Option<usize>,
        meter: &mut Meter,
    ) -> Result<Puzzle, Stop> {
        let clues @ Clues { fences, one_way, via, in_order, at } = rule.clues();
        let field = Field::of(board, fences, meter)?.with_clues(clues, meter)?;
        let cells: Vec<usize> = (0..field.size()).filter(|&cell| board.is_open(field.place(cell))).collect();
        let (mut formula, mut lease) = (Formula::default(), meter.lease());
        lease.grow(3 * cells.len() * BYTES_PER_VARIABLE)?;
        let mut edges = vec![[(FALSE, 0); 4]; field.size()];
        for &cell in &cells {
            for way in each_way(field.links[cell]).filter(|&way| field.beside(cell, way) > cell) {
                let (edge, next) = (formula.variable(), field.beside(cell, way));
                (edges[cell][way as usize], edges[next][way.opposite() as usize]) =
                    ((edge, next as u32), (edge, cell as u32));
            }
        }
        let uses_all = length == Some(cells.len() - 1);
        let joined =
            (uses_all && board.has_fixed_ends()).then_some(([field.start, field.target], cells.len()));
        let rings = Rings::new(edges.clone(), formula.variables as usize, joined);
        let mut of_cells = |known: &dyn Fn(usize) -> Option<bool>| {
            let mut literals = vec![FALSE; field.size()];
            cells.iter().for_each(|&cell| {
                literals[cell] = known(cell).map_or_else(|| formula.variable(), Literal::constant)
            });
            literals
        };
        let used =
            of_cells(&|cell| (uses_all || field.is_end(cell) || field.is_required(cell)).then_some(true));
        let ends = [field.start, field.target]
            .map(|end| of_cells(&|cell| (end < field.size()).then_some(cell == end)));
        let mut writer = Writer { formula, field: &field, clues, cells, edges, used, ends, lease };

        writer.degrees();
        let steps = length.filter(|_| !uses_all || !at.is_empty());
        let order = if *in_order { &via[..] } else { &[] };
        let arcs = writer.arcs(|cell| {
            !one_way.is_empty() && steps.is_none()
                || !order.is_empty() && (field.is_required(cell) || steps.is_some())
        });
        if !order.is_empty() {
            writer.stretches(order, &arcs, meter)?;
        }
        if let Some(length) = steps {
            writer.steps(length, meter)?;
        }
        let Writer { formula, edges, ends: [starts, _], lease, .. } = writer;
        Ok(Puzzle {
            learner: Learner::new(formula, rings, lease),
            field,
            edges,
            starts,
            names_start: board.fixed_start().is_none(),
        })
    }

    /// About the nodes that setting it up is worth.
    pub fn size(problem: &Problem, length: Option<usize>) -> u64 {
        let Clues { via, in_order, at, .. } = problem.rule.clues();
        let steps = length.filter(|&length| length != problem.free_cells() || !at.is_empty());
        let layers = steps.map_or(0, |steps| steps / (1 + at.len())) + if *in_order { via.len() } else { 0 };
        problem.board.open_count() as u64 * (4 + layers as u64)
    }

    /// A path that it has not given before, if there is one. It can stop anywhere, and go on.
    pub fn next_path(&mut self, meter: &mut Meter) -> Result<Option<Path>, Stop> {
        meter.activity.engine = "deduction";
        Ok(self.learner.solve(meter)?.then(|| self.take_path()))
    }

    /// The trials that have failed so far.
    pub fn trials(&self) -> u64 {
        self.learner.conflicts
    }

    fn take_path(&mut self) -> Path {
        let start =
            self.starts.iter().position(|&start| self.learner.holds(start)).expect("a solution has a start");
        let (mut cell, mut literals, mut path) = (start, vec![self.starts[start]], Path::default());
        let onward = |cell: usize, literals: &[Literal]| {
            self.edges[cell]
                .iter()
                .position(|(edge, _)| self.learner.holds(*edge) && literals.last() != Some(edge))
        };
        while let Some(way) = onward(cell, &literals) {
            literals.push(self.edges[cell][way].0);
            path.push(Direction::from_bits(way));
            cell = self.edges[cell][way].1 as usize;
        }
        // A longer path that begins with this one is another.
        literals
            .extend(self.edges[cell].iter().map(|&(edge, _)| !edge).filter(|&edge| self.learner.holds(edge)));
        self.learner.forbid(literals.into_iter());
        path.with_start(self.names_start.then(|| self.field.place(start)))
    }
}

impl Writer<'_> {
    fn degrees(&mut self) {
        let Writer { formula, cells, edges, used, ends: [starts, targets], .. } = self;
        let mut own = Vec::new();
        for &cell in cells.iter() {
            own.clear();
            own.extend(
                edges[cell]
                    .iter()
                    .map(|&(edge, _)| edge)
                    .chain([starts[cell], targets[cell]])
                    .filter(|&it| it != FALSE),
            );
            formula.any([!starts[cell], !targets[cell]]);
            formula.any(own.iter().copied().chain([!used[cell]]));
            for (index, &first) in own.iter().enumerate() {
                formula.any([!first, used[cell]]);
                formula.any(own[..index].iter().chain(&own[index + 1..]).copied().chain([!used[cell]]));
                for (place, &second) in own[..index].iter().enumerate() {
                    own[..place].iter().for_each(|&third| formula.any([!first, !second, !third]));
                }
            }
        }
        for ends in [starts, targets] {
            formula.one_if(TRUE, ends.iter().copied());
        }
    }

    /// For each cell, the step out of it in each direction. Only those to or from a directed cell are told apart.
    fn arcs(&mut self, is_directed: impl Fn(usize) -> bool) -> Vec<[Literal; 4]> {
        let mut arcs = vec![[FALSE; 4]; self.field.size()];
        for &cell in &self.cells {
            for way in each_way(self.field.links[cell]) {
                let (edge, next) = (self.edges[cell][way as usize].0, self.field.beside(cell, way));
                if next > cell && (is_directed(cell) || is_directed(next)) {
                    let both = [(cell, way), (next, way.opposite())];
                    for (from, way) in both {
                        arcs[from][way as usize] =
                            if self.field.may_step(from, way) { self.formula.variable() } else { FALSE };
                    }
                    self.formula.one_if(edge, both.iter().map(|&(from, way)| arcs[from][way as usize]));
                }
            }
        }
        for &cell in self.cells.iter().filter(|&&cell| is_directed(cell)) {
            let inward = each_way(self.field.links[cell])
                .map(|way| arcs[self.field.beside(cell, way)][way.opposite() as usize]);
            self.formula.one_if(self.used[cell], inward.chain([self.ends[0][cell]]));
            self.formula.one_if(self.used[cell], arcs[cell].into_iter().chain([self.ends[1][cell]]));
        }
        arcs
    }

    /// The stretch of a cell is the number of waypoints that the path has met once it is there.
    fn stretches(&mut self, order: &[Cell], arcs: &[[Literal; 4]], meter: &mut Meter) -> Result<(), Stop> {
        let (field, count) = (self.field, order.len() + 1);
        self.lease.grow(field.size() * count * BYTES_PER_VARIABLE)?;
        let mut rank = vec![0; field.size()];
        (1..).zip(order).for_each(|(met, &cell)| rank[field.number(cell)] = met);
        let is_end = |end: usize, met| rank.get(end) == Some(&met);
        let possible =
            usize::from(is_end(field.start, 1))..count - usize::from(is_end(field.target, order.len()));
        let mut table = vec![FALSE; field.size() * count];
        for &cell in &self.cells {
            let own = &mut table[cell * count..][..count];
            match rank[cell] {
                0 => own[possible.clone()].fill_with(|| self.formula.variable()),
                met => own[met] = TRUE,
            }
            self.formula.one_if(self.used[cell], own.iter().copied());
        }
        let on = |cell: usize, stretch: usize| table[cell * count + stretch];
        for &cell in &self.cells {
            meter.tick(count)?;
            self.formula.any([!self.ends[0][cell], on(cell, usize::from(rank[cell] > 0))]);
            self.formula.any([!self.ends[1][cell], on(cell, count - 1)]);
            for way in each_way(field.links[cell]) {
                let (edge, next, arc) =
                    (self.edges[cell][way as usize].0, field.beside(cell, way), arcs[cell][way as usize]);
                match (rank[cell], rank[next]) {
                    (0, 0) => possible
                        .clone()
                        .for_each(|stretch| self.formula.any([!edge, !on(cell, stretch), on(next, stretch)])),
                    (met, 0) => self.formula.any([!arc, on(next, met)]),
                    (_, met) => self.formula.any([!arc, on(cell, met - 1)]),
                }
            }
        }
        Ok(())
    }

    /// For each step, the cells that some walk through the step clues is on.
    fn layers(&mut self, length: usize, meter: &mut Meter) -> Result<Vec<Vec<usize>>, Stop> {
        let field = self.field;
        let (mut step_of, mut cell_at) = (vec![None; field.size()], vec![None; length + 1]);
        let ends =
            [(0, field.start), (length, field.target)].into_iter().filter(|&(_, end)| end < field.size());
        for (step, cell) in
            ends.chain(self.clues.at.iter().map(|&(step, cell)| (step as usize, field.number(cell))))
        {
            if step > length
                || *step_of[cell].get_or_insert(step) != step
                || *cell_at[step].get_or_insert(cell) != cell
            {
                return Ok(vec![Vec::new(); length + 1]);
            }
        }
        let fits =
            |cell: usize, step: usize| step_of[cell].map_or(cell_at[step].is_none(), |own| own == step);
        let onward = |cell: usize| each_way(field.exits(cell)).map(move |way| field.beside(cell, way));
        let (mut layers, mut last_step) = (vec![self.cells.clone()], vec![usize::MAX; field.size()]);
        layers[0].retain(|&cell| fits(cell, 0));
        for step in 1..=length {
            meter.tick(layers[step - 1].len())?;
            let next = layers[step - 1].iter().flat_map(|&cell| onward(cell));
            let layer = next
                .filter(|&cell| fits(cell, step) && std::mem::replace(&mut last_step[cell], step) != step)
                .collect();
            layers.push(layer);
        }
        last_step.fill(usize::MAX);
        for step in (1..=length).rev() {
            layers[step].iter().for_each(|&cell| last_step[cell] = step);
            layers[step - 1].retain(|&cell| onward(cell).any(|next| last_step[next] == step));
        }
        Ok(layers)
    }

    fn steps(&mut self, length: usize, meter: &mut Meter) -> Result<(), Stop> {
        let field = self.field;
        self.lease.grow(field.size() * (length + 3) * (size_of::<Literal>() + size_of::<usize>()))?;
        let layers = self.layers(length, meter)?;
        self.lease.grow(layers.iter().map(Vec::len).sum::<usize>() * BYTES_PER_VARIABLE)?;
        // Each cell has a row, with room for a step before the first and one after the last.
        let mut table = vec![FALSE; field.size() * (length + 3)];
        let index = |cell: usize, step: usize| cell * (length + 3) + step.wrapping_add(1);
        for (step, layer) in layers.iter().enumerate() {
            layer.iter().for_each(|&cell| {
                table[index(cell, step)] = if layer.len() > 1 { self.formula.variable() } else { TRUE }
            });
            self.formula.one_if(TRUE, layer.iter().map(|&cell| table[index(cell, step)]));
        }
        let at = |cell, step| table[index(cell, step)];
        for &cell in &self.cells {
            self.formula.one_if(self.used[cell], table[index(cell, 0)..=index(cell, length)].iter().copied());
            self.formula.any([!self.ends[0][cell], at(cell, 0)]);
            self.formula.any([!self.ends[1][cell], at(cell, length)]);
        }
        for (step, layer) in layers.iter().enumerate() {
            meter.tick(8 * layer.len())?;
            for &cell in layer {
                let (here, mut before, mut after) = (at(cell, step), [FALSE; 4], [FALSE; 4]);
                for way in each_way(field.links[cell]) {
                    let (index, next) = (way as usize, field.beside(cell, way));
                    before[index] = if field.may_step(next, way.opposite()) {
                        at(next, step.wrapping_sub(1))
                    } else {
                        FALSE
                    };
                    after[index] = if field.may_step(cell, way) { at(next, step + 1) } else { FALSE };
                    self.formula.any([!here, !after[index], self.edges[cell][index].0]);
                    self.formula.any([!here, !self.edges[cell][index].0, before[index], after[index]]);
                }
                self.formula.any(before.into_iter().chain([!here, Literal::constant(step == 0)]));
                self.formula.any(after.into_iter().chain([!here, Literal::constant(step == length)]));
            }
        }
        Ok(())
    }
}
