//! Results as CSV.

use std::borrow::Cow;

use serde_json::{Value, json};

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

/// The record that `write` made this row of.
pub fn read<'a>(row: &[u8], columns: impl Iterator<Item = &'a Column>) -> Option<Record> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).buffer_capacity(256).from_reader(row);
    let (fields, mut record) = (reader.records().next()?.ok()?, json!({"stats": {"pruned": {}}}));
    for (Column { name, values, .. }, field) in columns.zip(&fields) {
        let words = || field.split_whitespace();
        let value = match values {
            _ if name == "off" => words().collect(),
            // Where there is no path, the list of lengths is empty and not unknown.
            _ if field.is_empty() && (name != "lengths" || record["verdict"] != "no") => Value::Null,
            Values::Text(_) => {
                field.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(field).into()
            }
            Values::List(_) => words().map(str::parse::<u64>).collect::<Result<_, _>>().ok()?,
            _ => serde_json::from_str(field).ok()?,
        };
        match name.split_once('_') {
            _ if value.is_null() && (name == "tags" || name == "start") => {}
            None if ["nodes", "micros", "cached", "off"].contains(&&**name) => record["stats"][name] = value,
            Some(("pruned", _)) if value == 0 => {}
            Some((group @ ("pruned" | "memo"), key)) if key != "size" => record["stats"][group][key] = value,
            _ => record[name] = value,
        }
    }
    serde_json::from_str(&record.to_string()).ok()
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
    if is_formula(&field) { format!("'{field}") } else { field.into_owned() }
}

fn is_formula(field: &str) -> bool {
    field.starts_with(['\t', '\r', '\n']) || field.trim_start().starts_with(['=', '+', '-', '@'])
}

pub fn write_row(fields: impl IntoIterator<Item = impl AsRef<[u8]>>, out: &mut Vec<u8>) {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(out);
    writer.write_record(fields).expect("memory takes any write");
}
