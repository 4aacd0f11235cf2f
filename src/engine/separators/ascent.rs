//! Fills the tables from the junctions up to the whole graph, in passes that can pause anywhere.
//!
//! Only the paths that cost at most a cap are wanted, and the cap never rises. Each part has a
//! *floor*, the least that such a path spends within it. So a row can go once its cost and the
//! floors of the parts around it exceed the cap. A pass with a beam drops more, but each table
//! knows the cost below which it is whole, so its floor still holds, and the next pass keeps the
//! tables that are whole as far as matters.

use super::join::{Join, Scope, find_pair};
use super::pairing::Seam;
use super::table::Table;
use super::tally::Tally;
use crate::budget::{Lease, Meter, Stop};
use crate::grid::junctions::JunctionGraph;
use crate::grid::separators::Tree;

/// A part whose table is due.
struct Visit {
    part: usize,
    /// The floors of all other parts together.
    outside: u32,
    halves_done: usize,
}

pub struct Ascent {
    pub tree: Tree,
    /// No wanted path costs less.
    pub floor: u32,
    /// About the most pairs of rows that a join of this pass takes.
    pub beam: u64,
    /// A count has one pass and no path to trace, so at first it drops each table once it is joined.
    pub keeps_tables: bool,
    step_log2: u32,
    tables: Vec<Option<Table>>,
    floors: Vec<u32>,
    visits: Vec<Visit>,
    join: Option<Join>,
    _lease: Lease,
}

impl Ascent {
    pub fn new(
        graph: &JunctionGraph,
        tree: Tree,
        tally: Tally,
        step_log2: u32,
        beam: u64,
        meter: &mut Meter,
    ) -> Result<Ascent, Stop> {
        let mut lease = meter.lease();
        lease.grow(tree.parts.len() * size_of::<Option<Table>>())?;
        let (mut tables, mut floors) =
            (Vec::with_capacity(tree.parts.len()), lease.table(tree.parts.len(), 0)?);
        let mut extra = graph.outside_cost();
        for (junction, part) in tree.parts[..tree.root()].iter().enumerate() {
            meter.spend(16)?;
            let table = Table::of_junction(
                graph,
                junction,
                &part.boundary,
                std::mem::take(&mut extra),
                tally,
                meter,
            )?;
            floors[junction] = table.cheapest;
            tables.push(Some(table));
        }
        tables.resize_with(tree.parts.len(), || None);
        Ok(Ascent {
            tree,
            floor: 0,
            beam,
            keeps_tables: tally != Tally::Counts,
            step_log2,
            tables,
            floors,
            visits: Vec::new(),
            join: None,
            _lease: lease,
        })
    }

    /// Goes on with the pass, or begins the next, until the meter has counted `until` nodes. True
    /// once the pass is over or the floor is above the cap.
    pub fn advance(&mut self, cap: u32, until: u64, meter: &mut Meter) -> Result<bool, Stop> {
        if self.visits.is_empty() {
            self.visits.push(Visit { part: self.tree.root(), outside: 0, halves_done: 0 });
        }
        while let Some(visit) = self.visits.last_mut().filter(|_| self.floor <= cap) {
            let Visit { part, outside, halves_done } = *visit;
            let limit = cap.saturating_sub(outside);
            let is_due = self.tables[part].as_ref().is_none_or(|table| table.whole_below <= limit);
            match self.tree.parts[part].halves.filter(|_| is_due) {
                Some(halves) if halves_done < 2 => {
                    visit.halves_done += 1;
                    self.tables[part] = None;
                    let outside = outside.saturating_add(self.floors[halves[1 - halves_done]]);
                    self.visits.push(Visit { part: halves[halves_done], outside, halves_done: 0 });
                }
                Some(halves) => {
                    if !self.join(part, halves, limit, until, meter)? {
                        return Ok(false);
                    }
                    self.leave(part, outside);
                }
                None => self.leave(part, outside),
            }
        }
        Ok(true)
    }

    fn leave(&mut self, part: usize, outside: u32) {
        self.floor = self.floor.max(outside.saturating_add(self.floors[part]));
        self.visits.pop();
    }

    fn join(
        &mut self,
        part: usize,
        halves: [usize; 2],
        limit: u32,
        until: u64,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let mut join = match self.join.take() {
            Some(join) => join,
            None => {
                let seam = self.seam(part, halves);
                let inherited =
                    |[own, other]: [usize; 2]| self.table(own).whole_below.saturating_add(self.floors[other]);
                let whole_below = inherited(halves).min(inherited([halves[1], halves[0]]));
                let (tables, scope) = (
                    seam.halves.map(|half| self.table(half)),
                    Scope { limit, step_log2: self.step_log2, beam: self.beam },
                );
                Join::new(seam, tables, scope, whole_below, meter)?
            }
        };
        if !join.advance(join.seam.halves.map(|half| self.table(half)), until, meter)? {
            self.join = Some(join);
            return Ok(false);
        }
        let table = join.table;
        let of_halves = self.floors[halves[0]].saturating_add(self.floors[halves[1]]);
        self.floors[part] = self.floors[part].max(of_halves).max(table.cheapest.min(table.whole_below));
        if !self.keeps_tables {
            halves.into_iter().for_each(|half| self.tables[half] = None);
        }
        self.tables[part] = Some(table);
        Ok(true)
    }

    /// The half with the smaller table comes second, since that one is sorted.
    pub fn seam(&self, part: usize, mut halves: [usize; 2]) -> Seam {
        halves.sort_by_key(|&half| std::cmp::Reverse(self.table(half).len()));
        Seam::new(&self.tree, part, halves)
    }

    pub fn table(&self, part: usize) -> &Table {
        self.tables[part].as_ref().expect("a table is read only after its part's visit")
    }

    /// After a pass, the table of the whole graph. Its one row, if any, pairs start and target.
    pub fn top(&self) -> &Table {
        self.table(self.tree.root())
    }

    /// The corridors of a path whose cost the top row holds.
    pub fn trace(&self, cost: u32, meter: &mut Meter) -> Result<Vec<u32>, Stop> {
        let (mut taken, mut pending) = (Vec::new(), vec![(self.tree.root(), (self.top().pairings[0], cost))]);
        while let Some((part, choice)) = pending.pop() {
            let Some(halves) = self.tree.parts[part].halves else { continue };
            let seam = self.seam(part, halves);
            let tables = seam.halves.map(|half| self.table(half));
            let (choices, shared) = find_pair(&seam, tables, choice, self.step_log2, meter, |pair| {
                let occurs = |&own: &usize| pair.values[0].has(own) && pair.values[1].has(pair.steps - own);
                (0..=pair.steps).find(occurs).map(|own| (pair.choices(own), pair.shared))
            })?;
            taken.extend(seam.corridors_in(shared));
            pending.extend(seam.halves.into_iter().zip(choices));
        }
        Ok(taken)
    }
}
