//! Results as CSV.

use std::borrow::Cow;

use super::columns::{self, Values};
use super::record::Record;
use crate::batch::Question;

pub fn header(question: Question) -> Vec<u8> {
    let mut out = Vec::new();
    write_row(columns::of(question).map(|column| &column.name), &mut out);
    out
}

pub fn write(record: &Record, question: Question, out: &mut Vec<u8>) {
    let fields = columns::of(question).map(|column| match &column.values {
        Values::Integer(get) => get(record).map(|integer| integer.to_string()),
        // With its decimal point, a column of whole values is still read as floats.
        Values::Float(get) => get(record).map(|float| format!("{float:?}")),
        Values::Boolean(get) => get(record).map(|boolean| boolean.to_string()),
        Values::Text(get) => get(record).map(as_text),
    });
    write_row(fields.map(Option::unwrap_or_default), out);
}

/// A spreadsheet runs a field that begins like a formula. An apostrophe keeps it text.
pub fn as_text(field: Cow<str>) -> String {
    let is_formula =
        field.starts_with(['\t', '\r', '\n']) || field.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{field}") } else { field.into_owned() }
}

pub fn write_row(fields: impl IntoIterator<Item = impl AsRef<[u8]>>, out: &mut Vec<u8>) {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(out);
    writer.write_record(fields).expect("memory takes any write");
}
