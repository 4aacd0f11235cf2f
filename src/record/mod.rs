//! One result as text, JSON Lines, CSV or Parquet, written and read back.

mod answered;
pub mod columns;
pub mod csv;
pub mod fields;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod text;

pub use self::answered::{Answered, Numbered};
use self::fields::Record;
use crate::solver::Question;

/// The forms that results take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Text { with_path: bool },
    Jsonl,
    Csv,
}

impl Form {
    pub fn name(self) -> &'static str {
        match self {
            Form::Text { .. } => "text",
            Form::Jsonl => "jsonl",
            Form::Csv => "csv",
        }
    }

    /// What comes before the first result.
    pub fn header(self, question: Question) -> Vec<u8> {
        if self == Form::Csv { csv::header(columns::of(question, false)) } else { Vec::new() }
    }

    /// Appends one result.
    #[inline]
    pub fn write(self, answered: &Answered, out: &mut Vec<u8>) {
        match self {
            Form::Text { with_path } => text::write(answered, with_path, out),
            Form::Jsonl => json_line(&Record::new(answered), out),
            Form::Csv => csv::write(&Record::new(answered), columns::of(answered.question, false), out),
        }
    }
}

/// Appends `value` as one line of JSON.
pub fn json_line(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(&mut *out, value).expect("records have string keys, and memory takes any write");
    out.push(b'\n');
}
