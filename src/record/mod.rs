//! One result as text, JSON Lines, CSV or Parquet, written and read back.

mod answered;
pub mod columns;
pub mod csv;
pub mod fields;
pub mod flat;
pub mod foreign;
#[cfg(feature = "parquet")]
pub mod parquet;
mod schema;
pub mod text;

pub use self::answered::{Answered, Numbered};
pub use self::schema::Schema;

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
}

/// Appends `value` as one line of JSON.
pub fn json_line(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    serde_json::to_writer(&mut *out, value).expect("records have string keys, and memory takes any write");
    out.push(b'\n');
}
