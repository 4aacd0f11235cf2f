//! Results as CSV.

use std::borrow::Cow;

use serde_json::Value;

use super::columns::{Column, Values};
use super::fields::Record;
use super::text::spaced;

pub fn header<'a>(columns: impl Iterator<Item = &'a Column>) -> Vec<u8> {
    let mut out = Vec::new();
    write_row(columns.map(|column| &column.name), &mut out);
    out
}

pub fn write<'a>(record: &Record, columns: impl Iterator<Item = &'a Column>, out: &mut Vec<u8>) {
    let fields = columns.map(|column| match &column.values {
        Values::Integer(get) => get(record).map(|integer| integer.to_string()),
        // With its decimal point, a column of whole values is still read as floats.
        Values::Float(get) => get(record).map(|float| format!("{float:?}")),
        Values::Boolean(get) => get(record).map(|boolean| boolean.to_string()),
        Values::Text(get) => get(record).map(as_text),
        Values::List(get) => get(record).map(|list| spaced(&list)),
        Values::Json(get) => get(record),
    });
    write_row(fields.map(Option::unwrap_or_default), out);
}

/// A JSON value as one field. Null is empty.
pub fn field(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => as_text(text.into()),
        other => other.to_string(),
    }
}

/// A spreadsheet runs a field that begins like a formula. An apostrophe keeps it text.
fn as_text(field: Cow<str>) -> String {
    let is_formula =
        field.starts_with(['\t', '\r', '\n']) || field.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{field}") } else { field.into_owned() }
}

pub fn write_row(fields: impl IntoIterator<Item = impl AsRef<[u8]>>, out: &mut Vec<u8>) {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(out);
    writer.write_record(fields).expect("memory takes any write");
}
