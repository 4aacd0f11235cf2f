//! A stride pattern with no length, by a relaxation that is tightened only where it must be.
//!
//! A walk never turns straight back, and remembers only some of the cells that it has used: at each
//! cell where it stops, those on that cell's list. Every path is such a walk, so no walk means no
//! path. If the walk found reuses a cell, the stops between the two visits put that cell on their
//! lists, which rules that loop out, and the search for a walk begins again.

mod memory;
mod turns;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use self::memory::Lists;
pub use self::turns::ENGINE;
use crate::budget::{Lease, Meter, Stop};
use crate::grid::distance::DistanceMap;
use crate::grid::{CellSet, Growable, Shape};
use crate::model::{Direction, Path, Problem, Rule};

/// The walk need not be the shortest, and leaning toward the target finds one far sooner.
const GREED: u64 = 2;
const NO_LABEL: u32 = 0;

enum Relaxed {
    Path(Path),
    NoWalk,
    /// A list is full: the relaxation cannot be tightened further.
    Stuck,
}

/// A walk, as its last move and the walk before that.
#[derive(Clone, Copy)]
struct Label {
    /// Which cells on the list of `cell` the walk has used.
    used: u64,
    cell: u32,
    parent: u32,
    /// The label before it at the same cell and phase.
    sibling: u32,
    length: u32,
    phase: u8,
    direction: Direction,
    /// The way that it may not go next.
    barred: Option<Direction>,
}

/// It keeps its lists when its turn ends, and goes on from them in the next.
struct Relaxation {
    shape: Shape<Growable>,
    free: Growable,
    rule: Rule,
    first_phase: usize,
    start: usize,
    target: usize,
    distances: DistanceMap,
    lists: Lists,
    /// The last label at each cell and phase. Label 0 is the start's, which no walk comes back to.
    last_label: Vec<u32>,
    labels: Vec<Label>,
    lease: Lease,
}

impl Relaxation {
    fn new(problem: &Problem, meter: &mut Meter) -> Result<Relaxation, Stop> {
        let Problem { board, rule, first_phase } = problem;
        let (cells, phases) = (board.cells(), rule.strides().len());
        let (start, target) = (board.start_index(), board.target_index());
        let mut lease = meter.lease();
        lease.grow(cells + DistanceMap::bytes(cells, phases))?;
        let last_label = lease.table(cells * phases, NO_LABEL)?;
        let (shape, mut free) =
            (Shape::of(board).fenced(board, &rule.clues().fences), Growable::from_words(board.words()));
        free.remove(start);
        let mut distances = DistanceMap::default();
        distances.fill_by_cells(&shape, rule.strides(), &free, (start, target), meter)?;
        let (rule, lists) = (rule.clone(), Lists::new(cells, meter)?);
        Ok(Relaxation {
            shape,
            free,
            rule,
            first_phase: *first_phase,
            start,
            target,
            distances,
            lists,
            last_label,
            labels: Vec::new(),
            lease,
        })
    }

    fn run(&mut self, meter: &mut Meter) -> Result<Relaxed, Stop> {
        meter.activity.engine = "relaxation";
        loop {
            let Some(last) = self.find_walk(meter)? else { return Ok(Relaxed::NoWalk) };
            let before =
                |label: &Label| (label.parent != NO_LABEL).then(|| self.labels[label.parent as usize]);
            let mut moves: Vec<Label> = std::iter::successors(Some(last), before).collect();
            moves.reverse();
            let strides = self.rule.strides().iter().cycle().skip(self.first_phase);
            let steps =
                moves.iter().zip(strides).enumerate().flat_map(|(number, (label, &stride))| {
                    (0..stride).map(move |_| (number, label.direction))
                });

            let (mut cell, mut last_visit, mut is_simple) = (self.start, fxhash::FxHashMap::default(), true);
            for (number, direction) in steps.clone() {
                cell = self.shape.beside(cell, direction);
                if let Some(earlier) = last_visit.insert(cell, number) {
                    is_simple = false;
                    meter.tick(number - earlier)?;
                    if !self
                        .lists
                        .add(cell, moves[earlier..number].iter().map(|label| label.cell as usize))?
                    {
                        return Ok(Relaxed::Stuck);
                    }
                }
            }
            if is_simple {
                return Ok(Relaxed::Path(steps.map(|(_, direction)| direction).collect()));
            }
        }
    }

    /// The last label of a walk to the target, by best-first search.
    fn find_walk(&mut self, meter: &mut Meter) -> Result<Option<Label>, Stop> {
        let Relaxation { shape, free, rule, target, distances, lists, last_label, labels, lease, .. } = self;
        let (strides, cells) = (rule.strides(), shape.cells);
        labels
            .drain(..)
            .for_each(|label| last_label[usize::from(label.phase) * cells + label.cell as usize] = NO_LABEL);
        lease.reserve(labels, 1)?;
        labels.push(Label {
            used: 0,
            cell: self.start as u32,
            parent: NO_LABEL,
            sibling: NO_LABEL,
            length: 0,
            phase: self.first_phase as u8,
            direction: Direction::Up,
            barred: None,
        });
        let mut open = BinaryHeap::from([Reverse((0, 0u32))]);
        let mut open_lease = meter.lease();
        while let Some(Reverse((_, index))) = open.pop() {
            meter.spend(1)?;
            lease.reserve(labels, 4)?;
            if open.capacity() < open.len() + 4 {
                open_lease.grow((open.len() + 16) * size_of::<(u64, u32)>())?;
                open.reserve_exact(open.len() + 16);
            }
            let label = labels[index as usize];
            let (from, stride) = (label.cell as usize, strides[usize::from(label.phase)]);
            let phase = (usize::from(label.phase) + 1) % strides.len();
            for direction in Direction::ALL.into_iter().filter(|&direction| Some(direction) != label.barred) {
                let Some(to) =
                    shape.slide(from, direction, stride, |cell| cell != *target && free.contains(cell))
                else {
                    continue;
                };
                let Some(distance) = distances.get(to, phase).filter(|_| free.contains(to)) else { continue };
                let stepped = std::iter::successors(Some(from), |&cell| Some(shape.beside(cell, direction)))
                    .skip(1)
                    .take(stride as usize);
                let Some(used) = lists.carry(from, label.used, stepped, to) else { continue };
                let barred = Some(direction.opposite());
                let head = &mut last_label[phase * cells + to];
                let length = label.length.saturating_add(stride);
                let next = Label {
                    used,
                    cell: to as u32,
                    parent: index,
                    sibling: *head,
                    length,
                    phase: phase as u8,
                    direction,
                    barred,
                };
                if to == *target {
                    return Ok(Some(next));
                }
                if !is_dominated(labels, next, meter)? {
                    *head = u32::try_from(labels.len()).map_err(|_| Stop::Memory)?;
                    open.push(Reverse((u64::from(length) + GREED * u64::from(distance), *head)));
                    labels.push(next);
                }
            }
        }
        Ok(None)
    }
}

/// Whether a walk with no more cells used can go wherever `label` can, so that it adds nothing.
fn is_dominated(labels: &[Label], label: Label, meter: &mut Meter) -> Result<bool, Stop> {
    let (mut sibling, mut compared) = (label.sibling, 0);
    while sibling != NO_LABEL {
        let other = &labels[sibling as usize];
        if other.barred == label.barred && other.used & !label.used == 0 {
            break;
        }
        (sibling, compared) = (other.sibling, compared + 1);
    }
    meter.spend(compared / 16)?;
    Ok(sibling != NO_LABEL)
}
