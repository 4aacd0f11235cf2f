//! Records as Parquet, a bounded group of rows at a time.

use std::fs::File;
use std::io;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;

use super::columns::{Column, Values};
use super::fields::Record;

/// A group of rows is written once its records take about this much memory.
const GROUP_BYTES: usize = 16 << 20;

pub struct ParquetWriter {
    writer: SerializedFileWriter<File>,
    columns: Vec<&'static Column>,
    group: Vec<Record>,
    group_bytes: usize,
}

impl ParquetWriter {
    pub fn new(file: File, columns: Vec<&'static Column>) -> io::Result<ParquetWriter> {
        let field = |Column { name, values, .. }: &&Column| match values {
            Values::Integer(_) => format!("optional int64 {name};"),
            Values::Float(_) => format!("optional double {name};"),
            Values::Boolean(_) => format!("optional boolean {name};"),
            Values::Text(_) => format!("optional binary {name} (STRING);"),
            Values::Json(_) => format!("optional binary {name} (JSON);"),
            Values::List(_) => format!(
                "optional group {name} (LIST) {{ repeated group list {{ required int64 element; }} }}"
            ),
        };
        let schema = parse_message_type(&format!(
            "message record {{ {} }}",
            columns.iter().map(field).collect::<String>()
        ))?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let writer =
            SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties)).map_err(cause)?;
        Ok(ParquetWriter { writer, columns, group: Vec::new(), group_bytes: 0 })
    }

    /// `line_bytes` is the size of the record's JSON, as a measure of its memory.
    pub fn add(&mut self, record: Record, line_bytes: usize) -> io::Result<()> {
        self.group.push(record);
        self.group_bytes += size_of::<Record>() + 2 * line_bytes;
        if self.group_bytes < GROUP_BYTES { Ok(()) } else { self.write_group().map_err(cause) }
    }

    /// After a failure of `add`, this only says that the file is broken, and not why.
    pub fn finish(mut self) -> io::Result<()> {
        if !self.group.is_empty() {
            self.write_group().map_err(cause)?;
        }
        self.writer.close().map(drop).map_err(cause)
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.writer.next_row_group()?;
        for column in &self.columns {
            let Some(mut out) = group.next_column()? else { break };
            let records = self.group.iter();
            match &column.values {
                Values::Integer(get) => {
                    write::<Int64Type>(&mut out, records.map(|record| get(record).map(signed)))
                }
                Values::Float(get) => write::<DoubleType>(&mut out, records.map(get)),
                Values::Boolean(get) => write::<BoolType>(&mut out, records.map(get)),
                Values::Text(get) => write::<ByteArrayType>(
                    &mut out,
                    records.map(|record| get(record).map(|text| ByteArray::from(&*text))),
                ),
                Values::Json(get) => write::<ByteArrayType>(
                    &mut out,
                    records.map(|record| get(record).map(|json| json.into_bytes().into())),
                ),
                Values::List(get) => write_lists(&mut out, records.map(get)),
            }?;
            out.close()?;
        }
        self.group.clear();
        self.group_bytes = 0;
        group.close().map(drop)
    }
}

/// The system's own error, such as a full disk, if that is what failed.
fn cause(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(inner) => inner.downcast().map_or_else(io::Error::other, |error| *error),
        other => other.into(),
    }
}

/// Only a length asked for can be this large, and it is past every board either way.
fn signed(integer: u64) -> i64 {
    i64::try_from(integer).unwrap_or(i64::MAX)
}

fn write<T: DataType>(
    out: &mut SerializedColumnWriter,
    values: impl Iterator<Item = Option<T::T>>,
) -> Result<usize> {
    let mut levels = Vec::new();
    let values: Vec<T::T> =
        values.inspect(|value| levels.push(i16::from(value.is_some()))).flatten().collect();
    out.typed::<T>().write_batch(&values, Some(&levels), None)
}

/// Definition level 0 is no list, 1 an empty one and 2 an element. Repetition level 0 begins a row.
fn write_lists(
    out: &mut SerializedColumnWriter,
    lists: impl Iterator<Item = Option<Vec<u64>>>,
) -> Result<usize> {
    let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
    for list in lists {
        let entries = list.as_ref().map_or(1, |list| list.len().max(1));
        definitions.extend(std::iter::repeat_n(
            list.as_ref().map_or(0, |list| if list.is_empty() { 1 } else { 2 }),
            entries,
        ));
        repetitions.extend((0..entries).map(|entry| i16::from(entry > 0)));
        values.extend(list.into_iter().flatten().map(signed));
    }
    out.typed::<Int64Type>().write_batch(&values, Some(&definitions), Some(&repetitions))
}
