//! Joins the JSON Lines or CSV results of shards, in case order.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3Default;

use super::saved::{SavedRecords, restored};
use super::{Failure, Input, Meta, Remedy, Seal, Selection};
use crate::model::Verdict;
use crate::record::{Form, Schema};

/// Missing shards that a message lists.
const MOST_NAMED: usize = 20;

/// A whole set of finished shards of one run, in order.
pub struct Shards {
    files: Vec<ShardFile>,
    /// The cases that they have between them, and the last case of the suite.
    selection: Selection,
    cases: u64,
}

struct ShardFile {
    name: String,
    records: Records,
    /// The last record read, with its line end.
    record: Vec<u8>,
    seal: Option<Seal>,
    hasher: Xxh3Default,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each shard")]
enum Records {
    Jsonl(SavedRecords),
    Csv(BufReader<File>, Schema),
}

impl ShardFile {
    fn open(path: &Path, meta: Meta) -> Result<ShardFile, Failure> {
        let (name, mut record) = (path.display().to_string(), Vec::new());
        let records = if meta.options["output"] == Form::Csv.name() {
            let failed = |error| Failure::io("read", path, error);
            let mut input = BufReader::new(File::open(path).map_err(failed)?);
            read_row(&mut input, &mut record).map_err(failed)?;
            let schema = Schema::of_header(record.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&record))
                .ok_or_else(|| format!("{name} has a damaged header, or that of a newer exactpath; a shard must stay as it was written"))?;
            Records::Csv(input, schema)
        } else {
            Records::Jsonl(SavedRecords::open(
                &restored(path, &meta).unwrap_or_else(|| Input::File(path.into())),
            )?)
        };
        Ok(ShardFile { name, records, record, seal: meta.seal, hasher: Xxh3Default::new() })
    }

    fn schema(&self) -> Option<&Schema> {
        if let Records::Csv(_, schema) = &self.records { Some(schema) } else { None }
    }

    /// Reads the next record. Its verdict is `None` unless it is a sound one of case `number`.
    fn next(&mut self, number: u64) -> Result<Option<Option<Verdict>>, Failure> {
        Ok(match &mut self.records {
            Records::Jsonl(file) => file.next()?.map(|record| {
                self.record.clone_from(&file.line);
                self.record.push(b'\n');
                (record.case == number).then_some(record.verdict)
            }),
            Records::Csv(input, schema) => {
                let read = read_row(input, &mut self.record);
                let is_whole = read.map_err(|error| Failure::io("read", self.name.as_ref(), error))?;
                let verdict = schema.verdict_of(&self.record, number);
                // Only the seal can tell a row that lost its line end from one that lost more.
                (is_whole || (verdict.is_some() && self.seal.is_some())).then_some(verdict)
            }
        })
    }
}

/// Reads the next CSV row that is not blank, and gives it a line feed for its end. False if it had no end.
fn read_row(input: &mut BufReader<File>, row: &mut Vec<u8>) -> io::Result<bool> {
    let mut is_whole = Form::Csv.read_result(input, row)?;
    while is_whole && row.trim_ascii().is_empty() {
        is_whole = Form::Csv.read_result(input, row)?;
    }
    row.truncate(row.trim_ascii_end().len());
    row.push(b'\n');
    Ok(is_whole)
}

impl Shards {
    pub fn open(paths: &[PathBuf]) -> Result<Shards, Failure> {
        let mut by_part: BTreeMap<u64, (&Path, Meta)> = BTreeMap::new();
        // A pattern such as shard-* also matches the `.meta` files.
        for path in paths.iter().filter(|&path| {
            !paths
                .iter()
                .any(|results| [Meta::path_for(results), Meta::retry_path_for(results)].contains(path))
        }) {
            let refuse = |why: String| Failure::from(format!("{} {why}", path.display()));
            let advise = |why: &str, remedy| Failure::Mendable(format!("{} {why}", path.display()), remedy);
            Input::one(path)?;
            let meta = Meta::load(path)?.ok_or_else(|| advise("has no .meta file", Remedy::ShardsInFiles))?;
            if ![Form::Jsonl, Form::Csv].iter().any(|form| meta.options["output"] == form.name()) {
                return Err(advise("is not JSON Lines or CSV", Remedy::ShardsAsRecords));
            }
            if let Some((first_path, first)) = by_part.values().next() {
                if let Some(difference) = meta.difference(first) {
                    return Err(refuse(format!(
                        "does not match {}: it was made from {difference}",
                        first_path.display()
                    )));
                }
                if meta.shard.of != first.shard.of {
                    return Err(refuse(format!(
                        "is shard {}, but {} is shard {}",
                        meta.shard,
                        first_path.display(),
                        first.shard
                    )));
                }
            }
            if !meta.finished || Meta::is_unfinished(path) {
                return Err(advise(&format!("(shard {}) is not finished", meta.shard), Remedy::Resume));
            }
            if let Some((other, meta)) = by_part.insert(meta.shard.part, (path, meta)) {
                return Err(refuse(format!("and {} are both shard {}", other.display(), meta.shard)));
            }
        }
        let (_, first) = by_part.values().next().ok_or("no shard is named")?;
        let (of, cases) = (first.shard.of, first.cases.unwrap_or(0));
        let list = first.options["case"].as_str().map(str::parse).transpose()?;
        let selection = Selection { cases: list, ..Selection::ALL };
        let missing = (1..=of)
            .filter(|part| !by_part.contains_key(part))
            .take(MOST_NAMED)
            .map(|part| format!("{part}/{of}"));
        match missing.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => {}
            missing => {
                return Err(format!("{} of {of} shards missing: {missing}", of - by_part.len() as u64).into());
            }
        }
        let files = by_part.into_values().map(|(path, meta)| ShardFile::open(path, meta));
        Ok(Shards { files: files.collect::<Result<_, _>>()?, selection, cases })
    }

    pub fn form(&self) -> Form {
        self.files.first().and_then(ShardFile::schema).map_or(Form::Jsonl, |schema| schema.form)
    }

    /// Hands the records on in `form`, some at a time. Returns how many are undecided. In their own form
    /// they are unchanged, but that a CSV shard of an earlier release gets the columns that it lacks, empty.
    pub fn join(
        mut self,
        form: Form,
        mut write: impl FnMut(&[u8]) -> Result<(), Failure>,
    ) -> Result<u64, Failure> {
        let schemas = self.files.iter().filter_map(ShardFile::schema).cloned();
        let (widest, is_converted) = (schemas.reduce(|all, schema| all.union(&schema)), form != self.form());
        let header = widest.as_ref().filter(|_| !is_converted).map(Schema::header);
        let (mut bytes, mut undecided, mut converted) = (header.unwrap_or_default(), 0, None);
        let of = self.files.len() as u64;
        for number in self.selection.numbers().take_while(|&number| number <= self.cases) {
            let file = &mut self.files[((number - 1) % of) as usize];
            let verdict = file
                .next(number)?
                .ok_or_else(|| format!("{} is cut short: case {number} is missing", file.name))?
                .ok_or_else(|| format!("{} has another record where case {number} belongs", file.name))?;
            undecided += u64::from(verdict == Verdict::Unknown);
            file.hasher.update(&file.record);
            match file.schema().zip(widest.as_ref()) {
                _ if is_converted => {
                    let record = match file.schema() {
                        Some(schema) => schema.record(&file.record),
                        None => serde_json::from_slice(&file.record).ok(),
                    };
                    let record =
                        record.ok_or_else(|| format!("{} is damaged at case {number}", file.name))?;
                    let schema = converted.get_or_insert_with(|| {
                        let schema = Schema::new(form, record.question());
                        bytes.extend(schema.header());
                        schema
                    });
                    schema.write_record(&record, &mut bytes);
                }
                Some((schema, widest)) => schema.widen(&file.record, widest, &mut bytes),
                None => bytes.extend(&file.record),
            }
            if bytes.len() >= 1 << 16 {
                write(&std::mem::take(&mut bytes))?;
            }
        }
        for file in &mut self.files {
            if file.next(0)?.is_some() {
                return Err(format!("{} has a surplus record at its end", file.name).into());
            }
            if file.seal.as_ref().is_some_and(|seal| *seal != Seal::new(seal.results, &file.hasher)) {
                return Err(format!(
                    "{} does not hold the records that its .meta file was saved with",
                    file.name
                )
                .into());
            }
        }
        write(&bytes).map(|()| undecided)
    }
}
