//! Answers as text, word by word. Only a list of lengths heeds lines: it ends with its own.

use super::{Claim, Statement};
use crate::format::Case;
use crate::model::Verdict;
use crate::solver::Question;

pub(super) struct Word<'a> {
    pub text: &'a str,
    pub begins_line: bool,
}

pub(super) trait Words {
    type Error;

    /// The next word, if there is one that the answer in hand could have.
    fn peek(&mut self) -> Result<Option<Word<'_>>, Self::Error>;

    /// Passes the word that `peek` gave.
    fn pass(&mut self);

    /// The error for what `peek` gave.
    fn unexpected(&self, expected: &str) -> Self::Error;
}

#[derive(Clone, Copy)]
pub struct Grammar {
    pub question: Question,
    /// Allows no path after an answer.
    pub is_bare: bool,
}

impl Grammar {
    pub fn of(question: Question) -> Grammar {
        Grammar { question, is_bare: false }
    }

    /// Whether a path may follow an answer.
    pub fn takes_paths(self) -> bool {
        matches!(self.question, Question::Solve | Question::Longest) && !self.is_bare
    }

    /// Reads the answer to `case`, or one that is surplus.
    pub(super) fn read<W: Words>(self, words: &mut W, case: Option<&Case>) -> Result<Claim, W::Error> {
        let spelled = |text: &str| text.starts_with(char::is_alphabetic).then(|| text.to_owned());
        let first = words.peek()?.and_then(|word| Some((self.statement(word.text)?, spelled(word.text))));
        let Some((mut statement, word)) = first else {
            return Err(words.unexpected(self.expected()));
        };
        words.pass();
        if let Statement::Lengths(lengths) = &mut statement
            && !lengths.is_empty()
        {
            while let Some(word) = words.peek()?.filter(|word| !word.begins_line) {
                let Some(length) = number(word.text) else { return Err(words.unexpected("a length")) };
                // A list of more lengths than cells is wrong whatever follows, so no more is kept.
                if lengths.len() <= case.map_or(0, |case| case.board.cells()) {
                    lengths.push(length);
                }
                words.pass();
            }
        }
        let mut moves = None;
        if self.takes_paths() {
            moves = words.peek()?.filter(|word| self.is_path(word)).map(|word| word.text.to_owned());
            moves.iter().for_each(|_| words.pass());
        }
        Ok(Claim { statement, word, moves, ..Claim::default() })
    }

    /// What an answer that begins with `word` says so far.
    pub(super) fn statement(self, word: &str) -> Option<Statement> {
        let is_none = |word: &str| word.eq_ignore_ascii_case("none");
        let longest = |word: &str| if is_none(word) { Some(None) } else { number(word).map(Some) };
        match (self.question, Verdict::named(word)) {
            (Question::Solve, verdict) => verdict.map(Statement::from),
            (_, Some(Verdict::Unknown)) => Some(Statement::Unknown),
            (Question::Longest, _) => match word.split_once("..") {
                Some((best, bound)) => Some(Statement::LongestWithin(longest(best)?, number(bound)?)),
                None => longest(word).map(Statement::Longest),
            },
            (Question::Lengths, _) => longest(word).map(|first| Statement::Lengths(Vec::from_iter(first))),
            (Question::Count(_), _) => is_number(word).then(|| Statement::Count(word.into())),
        }
    }

    pub(super) fn expected(self) -> &'static str {
        match self.question {
            Question::Solve => "YES or NO",
            Question::Longest => "a length or `none`",
            Question::Lengths => "lengths or `none`",
            Question::Count(_) => "a count",
        }
    }

    /// Beside an answer, any word but the next answer is meant for its path, however badly spelled.
    fn is_path(self, word: &Word) -> bool {
        is_moves(word.text)
            || names_start(word.text)
            || (!word.begins_line && self.statement(word.text).is_none())
    }
}

pub(super) fn is_moves(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|letter| b"UDLRudlr".contains(&letter))
}

/// Whether `word` begins as `ROW,COL:MOVES` does.
pub(super) fn names_start(word: &str) -> bool {
    let place = word.split_once(':').and_then(|(place, _)| place.split_once(','));
    place.is_some_and(|(row, col)| [row, col].iter().all(|number| number.parse::<u64>().is_ok()))
}

fn is_number(word: &str) -> bool {
    matches!(word.as_bytes(), b"0" | [b'1'..=b'9', ..]) && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A number too large to hold is past every board, like the largest that can be held.
fn number(word: &str) -> Option<u64> {
    is_number(word).then(|| word.parse().unwrap_or(u64::MAX))
}
