//! Unit propagation, with two watched literals a clause.

use super::Flaw;
use crate::budget::{Lease, Meter};

const BYTES_PER_VARIABLE: usize = 128;
const BYTES_PER_CLAUSE: usize = 96;

/// Clauses that every path obeys. Inside, literal `v` is `2v` and its negative is `2v + 1`.
pub struct Formula {
    /// The first two literals are watched. A forgotten clause is empty.
    clauses: Vec<Box<[u32]>>,
    /// The clauses that `forget` drops.
    lemmas: Vec<usize>,
    /// For each literal, the clauses that watch it, each with another of its literals.
    watches: Vec<Vec<(usize, u32)>>,
    is_true: Vec<bool>,
    trail: Vec<u32>,
    /// No path is left.
    pub is_contradictory: bool,
    lease: Lease,
    lemmas_lease: Lease,
}

impl Formula {
    pub fn new(variables: usize, meter: &Meter) -> Result<Formula, Flaw> {
        let mut lease = meter.lease();
        lease.grow(variables * BYTES_PER_VARIABLE)?;
        Ok(Formula {
            clauses: Vec::new(),
            lemmas: Vec::new(),
            watches: vec![Vec::new(); 2 * variables + 2],
            is_true: vec![false; 2 * variables + 2],
            trail: Vec::new(),
            is_contradictory: false,
            lease,
            lemmas_lease: meter.lease(),
        })
    }

    pub fn new_variable(&mut self) -> Result<i64, Flaw> {
        self.lease.grow(BYTES_PER_VARIABLE)?;
        self.watches.extend([Vec::new(), Vec::new()]);
        self.is_true.extend([false; 2]);
        Ok(self.is_true.len() as i64 / 2 - 1)
    }

    fn inner(&self, literal: i64) -> Result<u32, Flaw> {
        let inner = u32::try_from(2 * literal.abs() + i64::from(literal < 0)).ok();
        let known = inner.filter(|&inner| (2..self.is_true.len()).contains(&(inner as usize)));
        known.ok_or(Flaw::Invalid("a literal has no variable"))
    }

    /// Adds a clause for good.
    pub fn keep(&mut self, clause: &[i64], meter: &mut Meter) -> Result<(), Flaw> {
        self.lease.grow(BYTES_PER_CLAUSE + 4 * clause.len())?;
        self.add(clause, meter)
    }

    /// Adds a clause until `forget`.
    pub fn note(&mut self, clause: &[i64], meter: &mut Meter) -> Result<(), Flaw> {
        self.lease.grow(BYTES_PER_CLAUSE)?;
        self.lemmas_lease.grow(4 * clause.len())?;
        let first = self.clauses.len();
        self.add(clause, meter)?;
        self.lemmas.extend(first..self.clauses.len());
        Ok(())
    }

    pub fn forget(&mut self) {
        self.lemmas.drain(..).for_each(|lemma| self.clauses[lemma] = Box::default());
        self.lemmas_lease = self.lease.sibling();
    }

    fn add(&mut self, clause: &[i64], meter: &mut Meter) -> Result<(), Flaw> {
        meter.tick(1)?;
        let mut literals = Vec::with_capacity(clause.len());
        clause.iter().try_for_each(|&literal| self.inner(literal).map(|inner| literals.push(inner)))?;
        literals.sort_unstable();
        literals.dedup();
        literals.retain(|&literal| !self.is_true[literal as usize ^ 1]);
        match literals[..] {
            _ if literals.iter().any(|&literal| self.is_true[literal as usize]) => {}
            [] => self.is_contradictory = true,
            [unit] => self.is_contradictory |= self.conflicts(unit, meter)?,
            [first, second, ..] => {
                self.watches[first as usize].push((self.clauses.len(), second));
                self.watches[second as usize].push((self.clauses.len(), first));
                self.clauses.push(literals.into());
            }
        }
        Ok(())
    }

    /// Whether making each literal of `clause` false leads to a conflict.
    pub fn implies(&mut self, clause: &[i64], meter: &mut Meter) -> Result<bool, Flaw> {
        let (known, mut holds) = (self.trail.len(), self.is_contradictory);
        for &literal in clause {
            let denied = self.inner(literal)? ^ 1;
            holds = holds || self.conflicts(denied, meter)?;
        }
        self.trail.drain(known..).for_each(|literal| self.is_true[literal as usize] = false);
        Ok(holds)
    }

    /// Makes `assumed` true, and all that follows. True if some clause is then false.
    fn conflicts(&mut self, assumed: u32, meter: &mut Meter) -> Result<bool, Flaw> {
        let Formula { clauses, watches, is_true, trail, .. } = self;
        if is_true[assumed as usize] || is_true[assumed as usize ^ 1] {
            return Ok(!is_true[assumed as usize]);
        }
        let (mut done, mut is_conflict) = (trail.len(), false);
        is_true[assumed as usize] = true;
        trail.push(assumed);
        while done < trail.len() && !is_conflict {
            let falsified = trail[done] ^ 1;
            done += 1;
            let mut watching = std::mem::take(&mut watches[falsified as usize]);
            let mut work = 1 + watching.len();
            watching.retain(|&(index, other)| {
                if is_conflict || is_true[other as usize] {
                    return true;
                }
                let [first, second, rest @ ..] = &mut clauses[index][..] else { return false };
                if *first == falsified {
                    std::mem::swap(first, second);
                }
                if is_true[*first as usize] {
                    return true;
                }
                work += rest.len() / 8;
                if let Some(open) = rest.iter_mut().find(|literal| !is_true[**literal as usize ^ 1]) {
                    std::mem::swap(second, open);
                    watches[*second as usize].push((index, *first));
                    return false;
                }
                // Every literal but the first is false.
                is_conflict = is_true[*first as usize ^ 1];
                if !is_conflict {
                    is_true[*first as usize] = true;
                    trail.push(*first);
                }
                true
            });
            watches[falsified as usize] = watching;
            meter.tick(work)?;
        }
        Ok(is_conflict)
    }
}
