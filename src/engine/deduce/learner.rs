//! Propagation, trial, and a clause learned from each contradiction.
//!
//! A general SAT solver takes longer to be given a small puzzle than this takes to solve it.

use super::formula::{FALSE, Formula, Lists, Literal, TRUE};
use super::rings::Rings;
use crate::budget::{Lease, Meter, Stop};

const NONE: u32 = u32::MAX;
/// Assignments that count as one node.
const NODE_WORK: usize = 4;
const RESTART_CONFLICTS: u64 = 64;
/// The learned clauses that it keeps at first.
const FIRST_CLAUSES: usize = 1000;
/// How much less each contradiction counts than the next.
const DECAY: f32 = 0.9;
/// How far back a literal of a lemma is traced, to see whether the others imply it.
const MOST_DEPTH: usize = 3;

/// Why a literal is true.
#[derive(Clone, Copy)]
enum Cause {
    /// These two are false. A trial has no other cause than `[FALSE; 2]`.
    Short([Literal; 2]),
    Long(u32),
    /// It is an edge that would close a ring.
    Ring,
}

#[derive(Clone, Copy)]
struct Variable {
    cause: Cause,
    level: u32,
    /// Its index in the heap.
    place: u32,
    activity: f32,
    was_true: bool,
    is_seen: bool,
}

/// What holds so far.
struct Trail {
    /// For each literal: 1 if it is true, -1 if it is false, or 0.
    values: Vec<i8>,
    variables: Vec<Variable>,
    literals: Vec<Literal>,
    /// Where each level of trial begins.
    levels: Vec<usize>,
}

impl Trail {
    #[inline(always)]
    fn value(&self, literal: Literal) -> i8 {
        self.values[literal.index()]
    }

    /// False if it is false already.
    #[inline(always)]
    fn assign(&mut self, literal: Literal, cause: Cause) -> bool {
        if self.value(literal) == 0 {
            (self.values[literal.index()], self.values[(!literal).index()]) = (1, -1);
            let variable = &mut self.variables[literal.variable()];
            (variable.cause, variable.level) = (cause, self.levels.len() as u32);
            self.literals.push(literal);
        }
        self.value(literal) > 0
    }
}

/// A clause that is watched by its first two literals.
#[derive(Clone, Copy)]
struct Clause {
    first: u32,
    len: u32,
    /// The levels among its literals when it was learned. It is kept for good if this is 0.
    spread: u32,
}

pub struct Learner {
    trail: Trail,
    propagated: usize,
    /// For each literal, the other two of each short clause that it is in.
    short: Lists<[Literal; 2]>,
    rivals: Lists<Literal>,
    rivalries: Lists<u32>,
    clauses: Vec<Clause>,
    store: Vec<Literal>,
    /// For each literal, the clauses that it watches, each with a literal that may show it to be true.
    watches: Vec<Vec<(u32, Literal)>>,
    rings: Rings,
    /// The variables by activity, as a binary heap.
    heap: Vec<u32>,
    bump: f32,
    lemma: Vec<Literal>,
    seen: Vec<Literal>,
    /// The trials that have failed.
    pub conflicts: u64,
    most_clauses: usize,
    is_refuted: bool,
    lease: Lease,
}

impl Learner {
    pub fn new(formula: Formula, rings: Rings, lease: Lease) -> Learner {
        let Formula { variables, units, short, long, rivals, .. } = formula;
        let (count, literals) = (variables as usize + 1, 2 * variables as usize + 2);
        let blank = Variable {
            cause: Cause::Ring,
            level: 0,
            place: 0,
            activity: 0.0,
            was_true: false,
            is_seen: false,
        };
        let trail = Trail {
            values: vec![0; literals],
            variables: (0..count as u32).map(|place| Variable { place, ..blank }).collect(),
            literals: Vec::with_capacity(count),
            levels: Vec::new(),
        };
        let others =
            |&[a, b, c]: &[Literal; 3]| [(a.index(), [b, c]), (b.index(), [a, c]), (c.index(), [a, b])];
        let members = |group| rivals.get(group).iter().map(move |literal| (literal.index(), group as u32));
        let mut learner = Learner {
            trail,
            propagated: 0,
            short: Lists::by_key(literals, [FALSE; 2], || short.iter().flat_map(others)),
            rivalries: Lists::by_key(literals, 0, || (0..rivals.len()).flat_map(members)),
            rivals,
            clauses: Vec::new(),
            store: Vec::new(),
            watches: vec![Vec::new(); literals],
            rings,
            heap: (0..count as u32).collect(),
            bump: 1.0,
            lemma: Vec::new(),
            seen: Vec::new(),
            conflicts: 0,
            most_clauses: long.len() + FIRST_CLAUSES,
            is_refuted: false,
            lease,
        };
        for clause in 0..long.len() {
            learner.watch(long.get(clause), 0);
        }
        learner.is_refuted =
            ![TRUE].iter().chain(&units).all(|&unit| learner.trail.assign(unit, Cause::Short([FALSE; 2])));
        learner
    }

    pub fn holds(&self, literal: Literal) -> bool {
        self.trail.value(literal) > 0
    }

    /// Goes on until all variables have values, or it is shown that they cannot. It can stop anywhere.
    pub fn solve(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        while !self.is_refuted {
            let before = self.propagated;
            let conflict = self.propagate();
            let work = self.trail.literals.len() - before;
            if let Some((literal, cause)) = conflict {
                self.lemma.clear();
                self.lemma.push(literal);
                self.explain(literal, cause);
                self.learn();
                self.lease.reserve(&mut self.store, self.trail.variables.len())?;
                self.lease.reserve(&mut self.clauses, 1)?;
            } else if let Some(literal) = self.most_active() {
                self.trail.levels.push(self.trail.literals.len());
                self.trail.assign(literal, Cause::Short([FALSE; 2]));
            } else {
                return Ok(true);
            }
            meter.spend(1 + work / NODE_WORK)?;
        }
        Ok(false)
    }

    /// Rules out the values in hand, which make all of `literals` true.
    pub fn forbid(&mut self, literals: impl Iterator<Item = Literal>) {
        self.backtrack(0);
        let open: Vec<Literal> =
            literals.filter(|&literal| !self.holds(literal)).map(|literal| !literal).collect();
        match open[..] {
            [] => self.is_refuted = true,
            [unit] => drop(self.trail.assign(unit, Cause::Short([FALSE; 2]))),
            _ => drop(self.watch(&open, 0)),
        }
    }

    fn watch(&mut self, literals: &[Literal], spread: u32) -> u32 {
        let clause = self.clauses.len() as u32;
        self.clauses.push(Clause { first: self.store.len() as u32, len: literals.len() as u32, spread });
        self.store.extend_from_slice(literals);
        self.watches[literals[0].index()].push((clause, literals[1]));
        self.watches[literals[1].index()].push((clause, literals[0]));
        clause
    }

    /// A literal that is false and yet has a cause, if it comes to one.
    fn propagate(&mut self) -> Option<(Literal, Cause)> {
        while let Some(&literal) = self.trail.literals.get(self.propagated) {
            let trail = &mut self.trail;
            self.propagated += 1;
            for &[a, b] in self.short.get((!literal).index()) {
                let [value_a, value_b] = [trail.value(a), trail.value(b)];
                if value_a + value_b < 0 {
                    let (implied, other) = if value_a < 0 { (b, a) } else { (a, b) };
                    if !trail.assign(implied, Cause::Short([!literal, other])) {
                        return Some((implied, Cause::Short([!literal, other])));
                    }
                }
            }
            for &group in self.rivalries.get(literal.index()) {
                let cause = Cause::Short([!literal, FALSE]);
                for &rival in self.rivals.get(group as usize) {
                    if trail.value(rival) >= 0 && rival != literal && !trail.assign(!rival, cause) {
                        return Some((!rival, cause));
                    }
                }
            }
            if let Some(closing) = self.rings.take(literal, self.propagated)
                && !trail.assign(!closing, Cause::Ring)
            {
                return Some((!closing, Cause::Ring));
            }
            if let Some(clause) = self.visit_watches(!literal) {
                return Some((self.store[self.clauses[clause as usize].first as usize], Cause::Long(clause)));
            }
        }
        None
    }

    /// Finds each clause that `fallen` watches another watch. Gives one that is all false, if any is.
    #[inline(always)]
    fn visit_watches(&mut self, fallen: Literal) -> Option<u32> {
        let mut index = 0;
        while let Some(&(clause, witness)) = self.watches[fallen.index()].get(index) {
            index += 1;
            if self.trail.value(witness) > 0 {
                continue;
            }
            let Clause { first, len, .. } = self.clauses[clause as usize];
            let literals = &mut self.store[first as usize..][..len as usize];
            let other = Literal(literals[0].0 ^ literals[1].0 ^ fallen.0);
            self.watches[fallen.index()][index - 1].1 = other;
            if self.trail.value(other) > 0 {
                continue;
            }
            (literals[0], literals[1]) = (other, fallen);
            if let Some(place) = literals[2..].iter().position(|&literal| self.trail.value(literal) >= 0) {
                literals.swap(1, place + 2);
                self.watches[literals[1].index()].push((clause, other));
                index -= 1;
                self.watches[fallen.index()].swap_remove(index);
            } else if !self.trail.assign(other, Cause::Long(clause)) {
                return Some(clause);
            }
        }
        None
    }

    /// Adds to the lemma the false literals that left `implied` no choice.
    #[inline(always)]
    fn explain(&mut self, implied: Literal, cause: Cause) {
        match cause {
            Cause::Short(others) => self.lemma.extend(others),
            Cause::Long(clause) => {
                let Clause { first, len, .. } = self.clauses[clause as usize];
                self.lemma.extend_from_slice(&self.store[first as usize + 1..][..len as usize - 1]);
            }
            Cause::Ring => self.rings.piece_closed_by(!implied, &mut self.lemma),
        }
    }

    /// Resolves the lemma, which is all false, until one literal of the last level is left, and goes back to
    /// where that is implied.
    fn learn(&mut self) {
        let level = self.trail.levels.len() as u32;
        if level == 0 {
            self.is_refuted = true;
            return;
        }
        let (mut kept, mut open, mut time) = (0, 0, self.trail.literals.len());
        let last = loop {
            let unsorted = kept..self.lemma.len();
            for index in unsorted {
                let literal = self.lemma[index];
                let variable = &mut self.trail.variables[literal.variable()];
                if variable.level > 0 && !std::mem::replace(&mut variable.is_seen, true) {
                    if variable.level == level {
                        open += 1;
                    } else {
                        self.lemma[kept] = literal;
                        kept += 1;
                    }
                    self.seen.push(literal);
                    self.raise(literal.variable());
                }
            }
            self.lemma.truncate(kept);
            time = self.trail.literals[..time]
                .iter()
                .rposition(|literal| self.trail.variables[literal.variable()].is_seen)
                .expect("a contradiction has a literal of its level");
            let literal = self.trail.literals[time];
            open -= 1;
            if open == 0 {
                break !literal;
            }
            self.explain(literal, self.trail.variables[literal.variable()].cause);
        };
        let mut lemma = std::mem::take(&mut self.lemma);
        lemma.retain(|&literal| !self.is_implied(literal, 0));
        self.seen.drain(..).for_each(|literal| self.trail.variables[literal.variable()].is_seen = false);

        let level_of = |literal: &Literal| self.trail.variables[literal.variable()].level;
        lemma.push(last);
        lemma.sort_unstable_by_key(|literal| std::cmp::Reverse(level_of(literal)));
        let spread = lemma.chunk_by(|a, b| level_of(a) == level_of(b)).count() as u32;
        self.backtrack(lemma.get(1).map_or(0, level_of) as usize);
        let cause =
            if lemma.len() > 1 { Cause::Long(self.watch(&lemma, spread)) } else { Cause::Short([FALSE; 2]) };
        self.trail.assign(last, cause);
        self.lemma = lemma;

        self.conflicts += 1;
        self.bump /= DECAY;
        if self.bump > 1e20 {
            self.trail.variables.iter_mut().for_each(|variable| variable.activity /= 1e20);
            self.bump /= 1e20;
        }
        if self.conflicts.is_multiple_of(RESTART_CONFLICTS) {
            self.backtrack(0);
            if self.clauses.len() > self.most_clauses {
                self.forget();
            }
        }
    }

    /// Whether a false literal of the lemma is false because others of it are.
    fn is_implied(&mut self, literal: Literal, depth: usize) -> bool {
        let (first, len, short) = match self.trail.variables[literal.variable()].cause {
            Cause::Short([FALSE, FALSE]) | Cause::Ring => return false,
            Cause::Short(others) => (0, 2, Some(others)),
            Cause::Long(clause) => (
                self.clauses[clause as usize].first as usize + 1,
                self.clauses[clause as usize].len as usize - 1,
                None,
            ),
        };
        (0..len).all(|index| {
            let other = short.map_or_else(|| self.store[first + index], |others| others[index]);
            let Variable { level, is_seen, .. } = self.trail.variables[other.variable()];
            level == 0
                || is_seen
                || depth < MOST_DEPTH && self.is_implied(other, depth + 1) && {
                    self.trail.variables[other.variable()].is_seen = true;
                    self.seen.push(other);
                    true
                }
        })
    }

    /// Drops the half of the learned clauses that span the most levels. No trial may be open.
    fn forget(&mut self) {
        let (mut clauses, store) = (std::mem::take(&mut self.clauses), self.store.clone());
        clauses.sort_by_key(|clause| (clause.spread, !clause.first));
        let lasting = clauses.partition_point(|clause| clause.spread <= 2);
        self.clauses.reserve_exact(clauses.capacity());
        self.store.clear();
        self.watches.iter_mut().for_each(Vec::clear);
        for Clause { first, len, spread } in &clauses[..(lasting + clauses.len()) / 2] {
            self.watch(&store[*first as usize..][..*len as usize], *spread);
        }
        self.most_clauses = self.most_clauses.max(self.clauses.len() + FIRST_CLAUSES) + FIRST_CLAUSES / 8;
    }

    fn backtrack(&mut self, level: usize) {
        let Some(time) = self.trail.levels.drain(level..).next() else { return };
        while let Some(literal) = self.trail.literals.get(time).and(self.trail.literals.last().copied()) {
            self.trail.literals.pop();
            (self.trail.values[literal.index()], self.trail.values[(!literal).index()]) = (0, 0);
            let variable = &mut self.trail.variables[literal.variable()];
            variable.was_true = literal.0 % 2 == 0;
            if variable.place == NONE {
                self.heap.push(literal.variable() as u32);
                self.lift(self.heap.len() - 1);
            }
        }
        self.propagated = self.propagated.min(time);
        self.rings.go_back_to(time);
    }

    #[inline(always)]
    fn raise(&mut self, variable: usize) {
        let Variable { activity, place, .. } = &mut self.trail.variables[variable];
        *activity += self.bump;
        let place = *place;
        if place != NONE {
            self.lift(place as usize);
        }
    }

    fn lift(&mut self, mut place: usize) {
        let (variables, rising) = (&mut self.trail.variables, self.heap[place]);
        while place > 0
            && variables[self.heap[(place - 1) / 2] as usize].activity < variables[rising as usize].activity
        {
            self.heap[place] = self.heap[(place - 1) / 2];
            variables[self.heap[place] as usize].place = place as u32;
            place = (place - 1) / 2;
        }
        (self.heap[place], variables[rising as usize].place) = (rising, place as u32);
    }

    /// The variable with no value that was most in the latest contradictions, as it was last.
    fn most_active(&mut self) -> Option<Literal> {
        while self.trail.literals.len() < self.trail.variables.len() {
            let (variables, top, mut place) = (&mut self.trail.variables, self.heap.swap_remove(0), 0);
            while let Some(&sinking) = self.heap.get(place) {
                let activity = |place: usize| {
                    self.heap.get(place).map_or(-1.0, |&variable| variables[variable as usize].activity)
                };
                let child = 2 * place + 1 + usize::from(activity(2 * place + 2) > activity(2 * place + 1));
                if activity(child) <= activity(place) {
                    variables[sinking as usize].place = place as u32;
                    break;
                }
                self.heap.swap(place, child);
                variables[self.heap[place] as usize].place = place as u32;
                place = child;
            }
            variables[top as usize].place = NONE;
            let literal = Literal(2 * top + u32::from(!variables[top as usize].was_true));
            if self.trail.value(literal) == 0 {
                return Some(literal);
            }
        }
        None
    }
}
