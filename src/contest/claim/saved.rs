//! A file of answers as people keep it: text, with labels or without, or JSON Lines.

use std::io::Read;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::grammar::{Word, Words, is_moves, names_start};
use super::{Claim, Grammar, Statement};
use crate::batch::{Failure, Remedy};
use crate::format::{Case, InputError, JsonValues, Line, Source, json_error, parsed_record};
use crate::model::{Cell, Verdict};
use crate::record::fields::{Own, present};
use crate::solver::{CountOf, Question};

pub struct SavedClaims<R> {
    name: String,
    grammar: Grammar,
    source: Source<R>,
    line: Line,
    /// How much of the line has been read.
    at: usize,
    /// The rest of the file, once it has begun an array of records.
    array: Option<JsonValues>,
}

/// The fields of a record that claim something.
#[derive(Deserialize)]
struct Fields {
    verdict: Option<Verdict>,
    moves: Option<String>,
    start: Option<[usize; 2]>,
    length: Option<u64>,
    case: Option<u64>,
    id: Option<String>,
    bound: Option<u64>,
    #[serde(default, deserialize_with = "present")]
    longest: Own<u64>,
    #[serde(default, deserialize_with = "present")]
    lengths: Own<Vec<u64>>,
    /// A string, or a number of any size.
    #[serde(default, deserialize_with = "present")]
    count: Own<Box<RawValue>>,
    at_least: Option<u64>,
    estimate_log10: Option<f64>,
}

impl<R: Read> SavedClaims<R> {
    pub fn new(name: String, input: R, question: Question) -> SavedClaims<R> {
        let (grammar, source) = (Grammar::of(question), Source::new(input));
        SavedClaims { name, grammar, source, line: Line::new(1, ""), at: 0, array: None }
    }

    /// The answer to `case`, or one that is surplus. `None` at the end of the file.
    pub fn next(&mut self, case: Option<&Case>) -> Result<Option<Claim>, Failure> {
        if !self.reach_word()? {
            return Ok(None);
        }
        if self.is_at_record() {
            self.at = self.line.text().len();
            let mut claim = self.record()?;
            claim.statement = case.into_iter().fold(claim.statement, Statement::written_for);
            return Ok(Some(claim));
        }
        let label = self.label().map(str::to_owned);
        self.at += label.as_ref().map_or(0, String::len);
        let digits = label.as_ref().map(|label| label.trim_matches(|symbol: char| !symbol.is_ascii_digit()));
        let number = digits.and_then(|digits| digits.parse().ok());
        Ok(Some(Claim { label, case: number, ..self.grammar.read(self, case)? }))
    }

    fn word(&self) -> Option<(usize, &str)> {
        self.line.words(self.at).next()
    }

    /// Goes to the next line if this one is used up. False at the end of the file.
    fn reach_word(&mut self) -> Result<bool, Failure> {
        if self.word().is_none() {
            let next = self.next_line().map_err(|error| self.located(error))?;
            let Some(line) = next else { return Ok(false) };
            (self.line, self.at) = (line, 0);
        }
        Ok(true)
    }

    fn next_line(&mut self) -> Result<Option<Line>, InputError> {
        if let Some(array) = &mut self.array {
            return array.next(&mut self.source);
        }
        let line = self.source.next_filled_line()?;
        let is_array = |line: &&Line| line.text().trim() == "[" || line.text().trim_start().starts_with("[{");
        self.array = line.as_ref().filter(is_array).map(JsonValues::from_line);
        if self.array.is_some() { self.next_line() } else { Ok(line) }
    }

    fn is_at_record(&self) -> bool {
        self.at == 0 && self.line.text().trim_start().starts_with('{')
    }

    /// The front of an unread line, up to its first colon, unless that is a path's.
    fn label(&self) -> Option<&str> {
        let text = (self.at == 0).then(|| self.line.text())?;
        let label = text.find(':').map(|colon| &text[..=colon]);
        label.filter(|label| !label.rsplit(' ').next().is_some_and(names_start))
    }

    fn record(&self) -> Result<Claim, Failure> {
        let fault = |message: &str| self.located(self.line.error(0, message));
        let Fields {
            verdict,
            moves,
            start,
            length,
            case,
            id,
            bound,
            longest,
            lengths,
            count,
            at_least,
            estimate_log10,
        } = parsed_record(self.line.text()).map_err(|error| self.located(json_error(&self.line, &error)))?;
        let (question, statement) = match (longest, lengths, count) {
            (Some(best), ..) if verdict == Some(Verdict::Unknown) => {
                (Question::Longest, Statement::LongestWithin(best, bound.unwrap_or(u64::MAX)))
            }
            (Some(best), ..) => (Question::Longest, Statement::Longest(best)),
            (_, Some(lengths), _) => (Question::Lengths, lengths.map(Statement::Lengths).unwrap_or_default()),
            (_, _, Some(None)) if at_least.is_some() || estimate_log10.is_some() => {
                return Err(fault("expected an exact count, found a lower bound or an estimate"));
            }
            (_, _, Some(count)) => {
                let question = Question::Count(CountOf::AllLengths);
                let word = count.as_ref().map_or("unknown", |count| count.get().trim_matches('"'));
                let word = word.strip_suffix(".0").unwrap_or(word);
                let statement = Grammar::of(question).statement(word);
                (question, statement.ok_or_else(|| fault("expected a whole number in `count`"))?)
            }
            _ => (Question::Solve, verdict.ok_or_else(|| fault("this record has no `verdict`"))?.into()),
        };
        let (asked, answered) = (self.grammar.question.name(), question.name());
        if asked != answered {
            return Err(
                self.of_another_question(0, &format!("a result of `{asked}`, found one of `{answered}`"))
            );
        }
        let start = start.map(|[row, col]| Cell::new(row, col));
        Ok(Claim { statement, moves, start, case, id, length, verdict, ..Claim::default() })
    }

    fn of_another_question(&self, offset: usize, expected: &str) -> Failure {
        let error = self.line.error(offset, "");
        let message = format!("{}:{}:{}: expected {expected}", self.name, error.line(), error.column());
        Failure::Mendable(message, Remedy::AnotherQuestion)
    }

    fn located(&self, error: InputError) -> Failure {
        Failure::Input(self.name.clone(), error)
    }
}

impl<R: Read> Words for SavedClaims<R> {
    type Error = Failure;

    fn peek(&mut self) -> Result<Option<Word<'_>>, Failure> {
        if !self.reach_word()? || self.is_at_record() || self.label().is_some() {
            return Ok(None);
        }
        Ok(self.word().map(|(_, text)| Word { text, begins_line: self.at == 0 }))
    }

    fn pass(&mut self) {
        self.at = self.word().map_or(self.at, |(offset, word)| offset + word.len());
    }

    fn unexpected(&self, expected: &str) -> Failure {
        let (offset, word) = self.word().unwrap_or((self.at, ""));
        let begins_answer = |question| Grammar::of(question).statement(word).is_some();
        if !begins_answer(self.grammar.question)
            && [Question::Solve, Question::Longest].into_iter().any(begins_answer)
        {
            return self.of_another_question(offset, &format!("{expected}, found {word:.24}"));
        }
        let or_record = if self.at == 0 { ", or a JSON record alone on its line" } else { "" };
        // Whatever stood before these moves was taken for a label or a path, and may be meant for their start.
        let has_stray_moves = self.grammar.takes_paths()
            && self.at > 0
            && self.line.words(self.at).any(|(_, word)| word.rsplit(':').next().is_some_and(is_moves));
        let form = match has_stray_moves {
            true => "; a path follows its answer as one word, MOVES or ROW,COL:MOVES, as in 0,0:RDLU",
            false => "",
        };
        self.located(self.line.error(offset, format!("expected {expected}{or_record}{form}")))
    }
}
