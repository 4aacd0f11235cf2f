//! What someone says the answer to a case is. `verify`, the checker and `stress` all read claims by
//! one `grammar`, from a `saved` file or from what a program `printed`, and `judge` them alike.

mod grammar;
mod judge;
mod printed;
mod saved;

use std::fmt;

pub use self::grammar::Grammar;
pub use self::judge::{Agreement, Flaw};
pub use self::printed::{Misprint, PrintedClaims};
pub use self::saved::SavedClaims;
use crate::format::Case;
use crate::model::{Cell, Count, Lengths, Reason, Verdict};
use crate::solver::Answer;

/// An answer to one of the four questions. Its lengths are in the unit of its case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Statement {
    #[default]
    Unknown,
    HasPath(bool),
    /// `None` if there is no path.
    Longest(Option<u64>),
    /// The best length found and a bound, from a search that reached its limit.
    LongestWithin(Option<u64>, u64),
    Lengths(Vec<u64>),
    /// Digits with no leading zero. To parse millions of them would take quadratic time.
    Count(String),
}

#[derive(Debug, Default)]
pub struct Claim {
    pub statement: Statement,
    /// The answer as it was written, if it is a word such as `Yes` or `none`.
    pub word: Option<String>,
    /// The path, as it was written.
    pub moves: Option<String>,
    /// What stands before the answer, as in `Case #1:`.
    pub label: Option<String>,
    case: Option<u64>,
    /// What a record says beside its answer.
    id: Option<String>,
    length: Option<u64>,
    start: Option<Cell>,
    verdict: Option<Verdict>,
    /// Only in the solver's own answers.
    reason: Option<Reason>,
}

impl Statement {
    /// This statement of steps, in the unit of `case`.
    fn written_for(self, case: &Case) -> Statement {
        let written = |steps| case.written_length(steps);
        match self {
            Statement::Longest(best) => Statement::Longest(best.map(written)),
            Statement::LongestWithin(best, bound) => {
                Statement::LongestWithin(best.map(written), written(bound))
            }
            Statement::Lengths(lengths) => Statement::Lengths(lengths.into_iter().map(written).collect()),
            other => other,
        }
    }

    pub fn verdict(&self) -> Verdict {
        let has_path = match self {
            Statement::Unknown | Statement::LongestWithin(..) => return Verdict::Unknown,
            Statement::HasPath(has_path) => *has_path,
            Statement::Longest(length) => length.is_some(),
            Statement::Lengths(lengths) => !lengths.is_empty(),
            Statement::Count(digits) => digits != "0",
        };
        if has_path { Verdict::Yes } else { Verdict::No }
    }
}

impl From<Verdict> for Statement {
    fn from(verdict: Verdict) -> Statement {
        match verdict {
            Verdict::Unknown => Statement::Unknown,
            decided => Statement::HasPath(decided == Verdict::Yes),
        }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Statement::Unknown | Statement::HasPath(_) => self.verdict().fmt(f),
            Statement::Longest(None) => f.write_str("none"),
            Statement::Longest(Some(length)) => length.fmt(f),
            Statement::LongestWithin(best, bound) => write!(f, "{}..{bound}", Statement::Longest(*best)),
            Statement::Lengths(lengths) if lengths.is_empty() => f.write_str("none"),
            Statement::Lengths(lengths) => write!(f, "a list of {}", lengths.len()),
            Statement::Count(digits) => f.write_str(&clipped(digits, 60)),
        }
    }
}

impl Claim {
    /// The solver's `answer` to `case`.
    pub fn of(answer: &Answer, case: &Case) -> Claim {
        let best = answer.path().map(|path| path.len() as u64);
        let statement = match answer {
            Answer::Solve(outcome) => outcome.verdict().into(),
            Answer::Longest(longest) if longest.verdict() == Verdict::Unknown => {
                Statement::LongestWithin(best, longest.bound as u64)
            }
            Answer::Longest(_) => Statement::Longest(best),
            Answer::Lengths(Lengths { lengths: Some(lengths), .. }) => {
                Statement::Lengths(lengths.iter().map(|&length| length as u64).collect())
            }
            Answer::Count(Count { count: Some(count), .. }) => Statement::Count(count.to_string()),
            Answer::Lengths(_) | Answer::Count(_) => Statement::Unknown,
        };
        let moves = answer.path().map(ToString::to_string);
        Claim {
            statement: statement.written_for(case),
            moves,
            reason: Some(answer.reason()),
            ..Claim::default()
        }
    }
}

/// At most `most` characters of `text`, with dots in place of the rest.
pub fn clipped(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]))
}
