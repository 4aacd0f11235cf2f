//! A record for programs: its columns as typed values.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::columns::{self, Column, Values};
use super::{Answered, Numbered, fields};
use crate::engine::Stats;
use crate::format::Case;
use crate::solver::{Answer, Question};

/// The result of one case. It serializes as a line of JSON Lines results, and its fields are the
/// columns of CSV results.
///
/// ```
/// use exactpath::{Case, Field, Question, Record, Rule, Solver};
///
/// let (case, mut solver) = (Case::from(("S.D".parse()?, Rule::exact(2))), Solver::default());
/// let answer = Question::Solve.ask(&mut solver, &case);
/// let record = Record::new(1, case, Question::Solve, &answer, solver.stats(), Default::default());
/// assert_eq!(record.get("moves"), Some(Field::Text("RR".into())));
/// assert_eq!(record.fields().next(), Some(("case", Some(Field::Integer(1)))));
/// # Ok::<(), exactpath::Error>(())
/// ```
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Record(pub(crate) fields::Record);

/// One value of a [`Record`].
#[derive(Clone, Debug, PartialEq)]
pub enum Field<'a> {
    /// A whole number.
    Integer(u64),
    /// A time or a rate.
    Float(f64),
    /// True or false.
    Boolean(bool),
    /// Words, moves, a count of paths in decimal digits, or the tags or the counts by length as JSON.
    Text(Cow<'a, str>),
    /// Strides or lengths.
    List(Vec<u64>),
}

impl Record {
    /// The record of case `number`, whose `answer` to `question` took `stats` and `time`.
    pub fn new(
        number: u64,
        case: Case,
        question: Question,
        answer: &Answer,
        stats: &Stats,
        time: Duration,
    ) -> Record {
        let (item, nanos) = (&Numbered { number, case }, time.as_nanos() as u64);
        Record(fields::Record::new(&Answered { item, question, answer, stats, nanos }))
    }

    /// The question that it answers. It does not tell the kinds of count apart.
    pub fn question(&self) -> Question {
        self.0.question()
    }

    /// Each field's name, and its value if it has one. All records of one question have the same names.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, Option<Field<'_>>)> {
        columns::of(self.0.question(), self.0.config.is_some())
            .map(|column| (column.name.as_str(), self.value(column)))
    }

    /// The value of the field with this name, if it has one.
    pub fn get(&self, name: &str) -> Option<Field<'_>> {
        self.value(columns::all().find(|column| column.name == name)?)
    }

    /// The nodes that the technique or the prune of your own with this name cut.
    pub fn cuts(&self, name: &str) -> u64 {
        self.0.stats.pruned.get(name).copied().unwrap_or(0)
    }

    #[inline]
    fn value(&self, column: &Column) -> Option<Field<'_>> {
        match &column.values {
            Values::Integer(get) => get(&self.0).map(Field::Integer),
            Values::Float(get) => get(&self.0).map(Field::Float),
            Values::Boolean(get) => get(&self.0).map(Field::Boolean),
            Values::Text(get) => get(&self.0).map(Field::Text),
            Values::List(get) => get(&self.0).map(Field::List),
            Values::Json(get) => get(&self.0).map(|json| Field::Text(json.into())),
        }
    }
}
