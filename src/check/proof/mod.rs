//! The checker of proofs. docs/proofs.md has the format, and says why each rule is sound.
//!
//! It keeps a stack of positions that are still to be refuted, at first the case alone. Each line
//! trims the top one, closes it, or replaces it by its parts. The checker works out those parts
//! itself, so that none can be left out. It makes no choices.

mod blocks;
mod clauses;
mod clues;
mod cores;
mod lines;
mod loops;
mod paths;
mod position;
mod prices;
mod propagation;

use std::collections::HashSet;
use std::io::{BufRead, BufReader};

pub(crate) use self::lines::Lines;
use self::loops::Loops;
use self::paths::Paths;
use self::position::Position;
use self::prices::Waste;
use crate::budget::{Account, Limits, Meter, Stop};
use crate::format::Decoded;
use crate::model::evidence::Statement;
use crate::model::{Board, Clues, Extent, Reason, Rule, RuleParts};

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

const STILL_OPEN: Flaw = Flaw::Invalid("the proof ends with a position still open");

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
    let mut lines = Lines::new(BufReader::new(Decoded::new(proof)));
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

/// Something that is still to be refuted.
enum Open {
    Fixed(Position),
    Paths(Paths),
    /// Paths from one start, whose every position is to be listed.
    Walk(Paths),
    Loops(Loops),
}

/// What `statement` denies, and the words with which its proof must begin. Unless it `heeds_clues`, that
/// is more paths, and so a stronger statement.
fn denied(
    board: &Board,
    rule: &Rule,
    statement: Statement,
    heeds_clues: bool,
) -> (Vec<Open>, Vec<&'static str>) {
    let RuleParts { strides, extent, revisit_start, is_loop, clues } = rule.parts();
    let clues = if heeds_clues { clues } else { Clues::NONE };
    let [start, target] = board.ends().map(|end| end.map(|cell| cell.row * board.cols() + cell.col));
    let part = |least, most, may_revisit| {
        let live = Position::without_ends(board, strides, clues, least, most);
        let set = |end: Option<usize>| {
            (0..board.cells()).map(|cell| end.map_or(live.is_live(cell), |end| end == cell)).collect()
        };
        match (start, target) {
            _ if is_loop => Open::Loops(Loops::new(live, start)),
            (Some(start), Some(target)) => Open::Fixed(live.with_ends(start, target, may_revisit)),
            _ => Open::Paths(Paths::new(live.clone(), [set(start), set(target)], may_revisit)),
        }
    };
    let exactly = |length: u64, may_revisit| part(length.into(), Some(length), may_revisit);
    let cells = board.open_count() as u64;
    let parts = match (statement, extent) {
        (Statement::NoneLonger(length), _) => vec![part(length as u128 + 1, None, revisit_start)],
        (Statement::NoPath, Extent::Any) => vec![part(1, None, revisit_start)],
        (Statement::NoPath, Extent::Exactly(length)) => vec![exactly(length, revisit_start)],
        (Statement::NoPath, Extent::AllCells) if is_loop => vec![exactly(cells, false)],
        // A path steps on every cell but its start, and on that too if it revisits it.
        (Statement::NoPath, Extent::AllCells) => {
            let revisiting = revisit_start.then(|| exactly(cells, true));
            [exactly(cells.saturating_sub(1), false)].into_iter().chain(revisiting).collect()
        }
    };
    let kind = match parts[0] {
        Open::Fixed(_) => None,
        Open::Paths(_) | Open::Walk(_) => Some("free"),
        Open::Loops(_) => Some("loop"),
    };
    let words = (parts.len() > 1).then_some("all").into_iter().chain(kind).collect();
    (parts, words)
}

fn check(
    board: &Board,
    rule: &Rule,
    statement: Statement,
    lines: &mut Lines<impl BufRead>,
    meter: &mut Meter,
) -> Result<(), Flaw> {
    let (mut parts, words) = denied(board, rule, statement, lines.skips("clues", meter)?);
    for word in words {
        let (first, numbers) = lines.step(meter)?;
        require(first == word && numbers.is_empty(), "the proof is about a question with other ends")?;
    }
    let mut open = Vec::new();
    loop {
        for part in parts.into_iter().rev() {
            let mut lease = meter.lease();
            if !matches!(part, Open::Fixed(_)) {
                lease.grow(2 * size_of::<Open>() + 3 * board.cells() + 32 * rule.clues().cells().count())?;
            }
            open.push((part, lease));
        }
        meter.tick(board.cells())?;
        parts = match open.pop() {
            Some((Open::Fixed(first), _)) => check_fixed(first, lines, meter).map(|()| Vec::new())?,
            Some((Open::Paths(paths), _lease)) => paths.after(lines.step(meter)?, meter)?,
            Some((Open::Walk(paths), _lease)) => paths.walk(lines, meter).map(|()| Vec::new())?,
            Some((Open::Loops(loops), _lease)) => loops.after(lines.step(meter)?, meter)?,
            None => break,
        };
    }
    require(matches!(lines.step(meter)?, ("end", [])), "expected `end`, since every position is closed")
}

/// Reads lines until a position with both of its ends is closed.
fn check_fixed(mut first: Position, lines: &mut Lines<impl BufRead>, meter: &mut Meter) -> Result<(), Flaw> {
    if lines.skips("backward", meter)? {
        first.turn_round()?;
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
            ("none", []) => require(position.has_lost_a_clue(), "every cell that a clue asks for is left")?,
            ("leg", &mut [from, to]) => {
                let is_end = |end: usize, cell| cell == [position.head, position.target][end];
                clues::check_leg(&position, is_end, [from, to], meter)?;
            }
            ("colors", []) => require(position.lacks_a_color(), "both colors have enough cells")?,
            ("reach", pairs) => {
                position.check_reach(
                    [position.head].into_iter(),
                    |cell| cell == position.target,
                    pairs,
                    meter,
                )?;
            }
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
                    lease.grow((2 + next.len()) * position.bytes())?;
                    branched.insert(position);
                }
                open.extend(next.into_iter().rev());
            }
            ("end", _) => return Err(STILL_OPEN),
            _ => return Err(Flaw::Invalid("expected a rule that trims, closes or splits a position")),
        }
    }
    Ok(())
}
