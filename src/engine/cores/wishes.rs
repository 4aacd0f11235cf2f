//! The waste of a path, as what is paid already and weighted wishes for the rest.
//!
//! Paying for a core takes its least weight off each of its wishes, and adds the wish that no more
//! than one of them fails. When that is in a core too, it gives way to no more than two, and so on.
//! The sum stays equal to the waste of every path, and no weight is negative.

use std::collections::BTreeMap;
use std::ops::Range;

use super::clauses::{Clauses, PLAIN, taken, used};
use super::log::SharedLog;
use super::window::Window;
use super::{Area, Literal};
use crate::budget::{Lease, Meter, Stop};
use crate::grid::bound::Costs;
use crate::grid::field::{Field, each_way, way};
use crate::model::Direction::{Down, Right};

/// A tree that counts failed wishes, only as far as has been asked.
struct Counter {
    /// The literal at index *k* holds if more than *k* of the wishes fail.
    more_than: Vec<Literal>,
    /// Which of its core's wishes it counts.
    wishes: Range<usize>,
    halves: Option<Box<[Counter; 2]>>,
}

/// The wish that a counter finds no more than `most` failures.
#[derive(Clone, Copy)]
struct Limit {
    counter: usize,
    most: usize,
    area: Area,
    weight: u32,
}

pub struct Wishes {
    /// What every path wastes.
    pub paid: u32,
    /// The weight of each literal of the plain variables.
    plain: Vec<u8>,
    limits: BTreeMap<Literal, Limit>,
    counters: Vec<Counter>,
    variables: usize,
    /// The clauses of the cores and counters, each group with the cells that it is about.
    clauses: Vec<Vec<Literal>>,
    groups: Vec<(Area, Range<usize>)>,
    pub log: Option<SharedLog>,
    lease: Lease,
}

impl Wishes {
    pub fn new(clauses: Clauses, costs: Costs, meter: &Meter) -> Result<Wishes, Stop> {
        let (field, mut lease) = (&clauses.chain.field, meter.lease());
        let mut plain = lease.table(2 * PLAIN * field.size(), 0)?;
        for cell in field.cells() {
            plain[used(cell).0 as usize] = costs.of_skipping(cell) as u8;
            for direction in each_way(field.links[cell] & (way(Down) | way(Right))) {
                let (edge, (taking, skipping)) =
                    (taken(field, cell, direction), costs.of_edge(clauses.chain, cell, direction));
                (plain[edge.0 as usize], plain[(!edge).0 as usize]) = (skipping as u8, taking as u8);
            }
        }
        let (limits, counters, stored, groups) = Default::default();
        Ok(Wishes {
            paid: 0,
            plain,
            limits,
            counters,
            variables: clauses.variables(),
            clauses: stored,
            groups,
            log: None,
            lease,
        })
    }

    /// Gives a new window the clauses that lie within it.
    pub fn furnish(&self, window: &mut Window, area: Area) {
        let groups = self.groups.iter().filter(|(about, _)| area.holds(*about));
        groups.flat_map(|(_, clauses)| &self.clauses[clauses.clone()]).for_each(|clause| window.add(clause));
    }

    /// The wishes about `area` alone that still have a weight.
    pub fn within(&self, area: Area, field: &Field) -> Vec<Literal> {
        let literals = area.cells(field).flat_map(|cell| used(cell).0..used(cell + 1).0);
        let limits = self.limits.iter().filter(|(_, limit)| limit.weight > 0 && area.holds(limit.area));
        limits
            .map(|(&wish, _)| wish)
            .chain(literals.filter(|&wish| self.plain[wish as usize] > 0).map(Literal))
            .collect()
    }

    /// Pays for a core, and tells `window` of the new clauses.
    pub fn pay(&mut self, core: &mut [Literal], field: &Field, window: &mut Window) -> Result<(), Stop> {
        let weight_and_area = |wish: &Literal| match self.limits.get(wish) {
            Some(limit) => (limit.weight, limit.area),
            None => (self.plain[wish.0 as usize].into(), Area::at(field.place(wish.variable() / PLAIN))),
        };
        // Neighbors go together in the counter's tree.
        core.sort_unstable();
        let Some((weight, area)) =
            core.iter().map(weight_and_area).reduce(|a, b| (a.0.min(b.0), a.1.joined(b.1)))
        else {
            return self.log.iter().try_for_each(|log| log.borrow_mut().core(0, &[]));
        };
        self.log.iter().try_for_each(|log| log.borrow_mut().core(weight, core))?;
        let first = self.clauses.len();
        self.paid += weight;
        self.clauses.push(core.iter().map(|&wish| !wish).collect());
        self.groups.push((area, first..first + 1));
        for wish in core.iter() {
            match self.limits.get_mut(wish) {
                Some(limit) => {
                    limit.weight -= weight;
                    let next = Limit { most: limit.most + 1, weight, ..*limit };
                    self.wish_for(next);
                }
                None => self.plain[wish.0 as usize] -= weight as u8,
            }
        }
        self.counters.push(Counter::over(core, 0..core.len()));
        self.wish_for(Limit { counter: self.counters.len() - 1, most: 1, area, weight });
        self.clauses[first..].iter().for_each(|clause| window.add(clause));
        self.lease.grow((self.clauses.len() - first + core.len()) * 96)
    }

    fn wish_for(&mut self, limit: Limit) {
        let (counter, first) = (&mut self.counters[limit.counter], self.clauses.len());
        if limit.most < counter.wishes.len() {
            let named = &mut |wishes: &Range<usize>, failures| {
                self.log.iter().for_each(|log| {
                    log.borrow_mut().count(limit.counter, wishes.start, wishes.end, failures)
                });
                self.variables += 1;
                Literal::of(self.variables - 1)
            };
            counter.count_to(limit.most + 1, named, &mut self.clauses);
            self.groups.push((limit.area, first..self.clauses.len()));
            self.limits
                .entry(!counter.more_than[limit.most])
                .or_insert(Limit { weight: 0, ..limit })
                .weight += limit.weight;
        }
    }
}

impl Counter {
    fn over(core: &[Literal], wishes: Range<usize>) -> Counter {
        let middle = wishes.start.midpoint(wishes.end);
        let halves = [wishes.start..middle, middle..wishes.end];
        match core[wishes.clone()] {
            [wish] => Counter { more_than: vec![!wish], wishes, halves: None },
            _ => Counter {
                more_than: Vec::new(),
                wishes,
                halves: Some(Box::new(halves.map(|half| Counter::over(core, half)))),
            },
        }
    }

    /// `named` gives a new variable for so many failures among some wishes.
    fn count_to(
        &mut self,
        failures: usize,
        named: &mut impl FnMut(&Range<usize>, usize) -> Literal,
        clauses: &mut Vec<Vec<Literal>>,
    ) {
        let Some([left, right]) = self.halves.as_deref_mut() else { return };
        left.count_to(failures, named, clauses);
        right.count_to(failures, named, clauses);
        for total in self.more_than.len() + 1..=failures.min(self.wishes.len()) {
            let reached = named(&self.wishes, total);
            self.more_than.push(reached);
            for on_left in total.saturating_sub(right.wishes.len())..=total.min(left.wishes.len()) {
                let at_least =
                    |half: &Counter, count: usize| count.checked_sub(1).map(|below| !half.more_than[below]);
                clauses.push(
                    [at_least(left, on_left), at_least(right, total - on_left), Some(reached)]
                        .into_iter()
                        .flatten()
                        .collect(),
                );
            }
        }
    }
}
