//! The checker of proofs. docs/proofs.md has the format, and says why each rule is sound.
//!
//! It keeps a stack of positions that are still to be refuted, at first the case alone. Each line
//! trims the top one, closes it, or replaces it by those after its moves. It makes no choices.

mod clauses;
mod cores;
mod lines;
mod position;
mod prices;
mod propagation;

use std::collections::HashSet;
use std::io::BufRead;

pub(crate) use self::lines::Lines;
use self::position::Position;
use self::prices::Waste;
use crate::budget::{Account, Limits, Meter, Stop};
use crate::model::evidence::Statement;
use crate::model::{Board, Reason, Rule};

/// Why a proof was not accepted. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// This line is damaged, or does not follow.
    #[error("line {0}: {1}")]
    Invalid(u64, &'static str),
    /// Checking reached this limit at this line.
    #[error("line {0}: checking stopped at the {1}")]
    Limit(u64, Reason),
    /// The proof could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// A [`ProofError`] that does not know its line yet.
enum Flaw {
    Invalid(&'static str),
    Limit(Stop),
    Io(std::io::Error),
}

impl From<Stop> for Flaw {
    fn from(stop: Stop) -> Flaw {
        Flaw::Limit(stop)
    }
}

impl Flaw {
    fn at(self, line: u64) -> ProofError {
        match self {
            Flaw::Invalid(what) => ProofError::Invalid(line, what),
            Flaw::Limit(stop) => ProofError::Limit(line, stop.into()),
            Flaw::Io(error) => ProofError::Io(error),
        }
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw::Invalid(otherwise)) }
}

/// Checks that `proof` shows `statement` of `board` and `rule`. It reads up to the proof's last
/// line, within the limits on time and memory, and shares no code with the solver.
///
/// ```
/// use exactpath::{Limits, Rule, Solver, Statement, check_proof};
///
/// let board = "S.X.
///              ..X.
///              ...D".parse()?;
/// let proof = Solver::default().prove(&board, &Rule::exact(9), Statement::NoPath).unwrap();
///
/// let check = |rule| check_proof(&board, &rule, Statement::NoPath, proof.as_bytes(), Limits::default());
/// assert!(check(Rule::exact(9)).is_ok());
/// assert!(check(Rule::exact(7)).is_err());
/// # Ok::<(), exactpath::Error>(())
/// ```
pub fn check_proof(
    board: &Board,
    rule: &Rule,
    statement: Statement,
    proof: impl BufRead,
    limits: Limits,
) -> Result<(), ProofError> {
    let mut meter = Meter::new(limits, Account::new(limits.memory));
    let mut lines = Lines::new(proof);
    lines.fit(board, &meter);
    lines.header()?;
    lines.moves()?;
    check_steps(board, rule, statement, &mut lines, &mut meter)
}

/// The same for the lines after the header and the path, with a fresh budget.
pub(crate) fn check_steps(
    board: &Board,
    rule: &Rule,
    statement: Statement,
    lines: &mut Lines<impl BufRead>,
    meter: &mut Meter,
) -> Result<(), ProofError> {
    let checked =
        meter.begin().map_err(Flaw::Limit).and_then(|()| check(board, rule, statement, lines, meter));
    meter.finish();
    checked.map_err(|flaw| flaw.at(lines.number))
}

fn check(
    board: &Board,
    rule: &Rule,
    statement: Statement,
    lines: &mut Lines<impl BufRead>,
    meter: &mut Meter,
) -> Result<(), Flaw> {
    let reversed: Vec<u32> = rule.strides().iter().rev().copied().collect();
    let mut first = Position::first(board, rule, statement);
    if lines.step(meter)?.0 == "backward" {
        first.turn_round(&reversed)?;
    } else {
        lines.put_back();
    }

    let (mut open, mut branched, mut stages) = (vec![first], HashSet::new(), Vec::new());
    let mut lease = meter.lease();
    while let Some(mut position) = open.pop() {
        meter.tick(position.cells())?;
        match lines.step(meter)? {
            ("pocket", cells) => {
                position.close_pocket(cells)?;
                open.push(position);
            }
            ("stages", pairs) => {
                lease.reserve(&mut stages, pairs.len())?;
                stages.extend_from_slice(pairs);
                open.push(position);
            }
            ("parity", []) => require(position.wants_no_length(), "parity and the pattern allow the length")?,
            ("colors", []) => require(position.lacks_a_color(), "both colors have enough cells")?,
            ("reach", pairs) => position.check_reach(pairs, meter)?,
            ("prices", pairs) => {
                let waste = Waste::new(&position, pairs, &stages, meter)?;
                require(waste.affordable < 0, "the prices allow the length")?;
                stages.clear();
            }
            ("cores", pairs) => {
                let waste = Waste::new(&position, pairs, &stages, meter)?;
                cores::check(&position, waste, lines, meter)?;
                stages.clear();
            }
            // Every move takes a cell, so an equal position is not above this one: it is refuted.
            ("again", []) => require(branched.contains(&position), "this position has not come up before")?,
            ("moves", []) => {
                let next = position.after_each_move()?;
                if next.len() > 1 {
                    lease.grow((2 + next.len()) * (size_of::<Position>() + position.cells() / 8))?;
                    branched.insert(position);
                }
                open.extend(next.into_iter().rev());
            }
            ("end", _) => return Err(Flaw::Invalid("the proof ends with a position still open")),
            _ => return Err(Flaw::Invalid("expected a rule that trims, closes or splits a position")),
        }
    }
    require(matches!(lines.step(meter)?, ("end", [])), "expected `end`, since every position is closed")
}
