//! Saved results in another form, record by record.

use super::rematch::Rematch;
use crate::batch::saved::SavedRecords;
use crate::batch::{Failure, Input, Meta, Output};
use crate::record::columns::{self, Column};
use crate::record::csv;
use crate::record::fields::Record;
use crate::solver::Question;

/// A record, and the length of its line.
type Saved = Result<(Record, usize), Failure>;

/// The records of several files, each with the length of its line.
pub struct Records<'a> {
    inputs: std::vec::IntoIter<Input>,
    /// With the name of the entrant whose records it holds, if they do not say.
    current: Option<(SavedRecords, String)>,
    /// Is handed each record too.
    rematch: Option<&'a mut Rematch>,
}

impl Iterator for Records<'_> {
    type Item = Saved;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

/// The name of the file without its ending. The shards of one run share that of its configuration.
fn entrant_of(input: &Input) -> String {
    let Input::File(path) = input else { return input.name() };
    let shard = Meta::load(path).ok().flatten().filter(|meta| meta.shard.of > 1);
    let config = shard.and_then(|meta| meta.options["config"].as_str().map(String::from));
    config.unwrap_or_else(|| path.with_extension("").display().to_string())
}

impl<'a> Records<'a> {
    pub fn new(inputs: Vec<Input>, rematch: Option<&'a mut Rematch>) -> Records<'a> {
        Records { inputs: inputs.into_iter(), current: None, rematch }
    }

    /// The file of the last record.
    pub fn file(&self) -> Option<&str> {
        self.current.as_ref().map(|(file, _)| file.name.as_str())
    }

    fn read(&mut self) -> Result<Option<(Record, usize)>, Failure> {
        loop {
            if let Some((file, entrant)) = &mut self.current
                && let Some(record) = file.next_of_any_program()?
            {
                self.rematch.iter_mut().try_for_each(|rematch| rematch.add(&record, &file.name, entrant))?;
                return Ok(Some((record, file.line.len())));
            }
            let Some(input) = self.inputs.next() else { return Ok(None) };
            self.current = Some((SavedRecords::open(&input)?, entrant_of(&input)));
        }
    }

    /// The columns of the first record, and the records for as long as they have those.
    pub fn into_rows(mut self) -> Result<Rows<impl Iterator<Item = Saved>>, Failure> {
        let first = self.next().transpose()?;
        let shape = |record: &Record| (record.question(), record.config.is_some());
        let (question, has_config) =
            first.as_ref().map_or((Question::Solve, false), |(record, _)| shape(record));
        let columns: Vec<&Column> = columns::of(question, has_config).collect();
        let records = first.map(Ok).into_iter().chain(self).map(move |record| match record? {
            (record, _) if shape(&record) != (question, has_config) => Err(format!(
                "case {} comes from another command than the records before it, and has other columns",
                record.case
            )
            .into()),
            record => Ok(record),
        });
        Ok(Rows { columns, records })
    }
}

pub struct Rows<I> {
    columns: Vec<&'static Column>,
    records: I,
}

/// The rows before a bad record are written too.
impl<I: Iterator<Item = Saved>> Rows<I> {
    pub fn write_csv(self, mut write: impl FnMut(Vec<u8>) -> Result<(), Failure>) -> Result<(), Failure> {
        let Rows { columns, mut records } = self;
        let mut bytes = csv::header(columns.iter().copied());
        let converted = records.try_for_each(|record| {
            csv::write(&record?.0, columns.iter().copied(), &mut bytes);
            if bytes.len() < 1 << 16 { Ok(()) } else { write(std::mem::take(&mut bytes)) }
        });
        write(bytes).and(converted)
    }

    #[cfg(feature = "parquet")]
    pub fn write_parquet(self, output: Output) -> Result<(), Failure> {
        let Rows { columns, mut records } = self;
        let path = output.path().map(ToOwned::to_owned).unwrap_or_default();
        let failed = |error| Failure::io("write", &path, error);
        let mut writer =
            crate::record::parquet::ParquetWriter::new(output.into_file()?, columns).map_err(failed)?;
        let converted = records.try_for_each(|record| {
            record.and_then(|(record, bytes)| writer.add(record, bytes).map_err(failed))
        });
        converted.and(writer.finish().map_err(failed))
    }

    #[cfg(not(feature = "parquet"))]
    pub fn write_parquet(self, _: Output) -> Result<(), Failure> {
        Err("this build has no Parquet support: install it with the `parquet` feature".into())
    }
}
