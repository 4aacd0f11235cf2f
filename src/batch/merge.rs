//! Joins the JSON Lines results of shards, in case order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3Default;

use super::saved::SavedRecords;
use super::{Failure, Input, Meta, Seal};
use crate::model::Verdict;

/// Missing shards that a message lists.
const MOST_NAMED: usize = 20;

/// A whole set of finished shards of one run, in order.
pub struct Shards {
    files: Vec<ShardFile>,
    cases: u64,
}

struct ShardFile {
    records: SavedRecords,
    seal: Option<Seal>,
    hasher: Xxh3Default,
}

impl Shards {
    pub fn open(paths: &[PathBuf]) -> Result<Shards, Failure> {
        let mut by_part: BTreeMap<u64, (&Path, Meta)> = BTreeMap::new();
        // A pattern such as shard-* also matches the `.meta` files.
        for path in paths.iter().filter(|&path| !paths.iter().any(|results| Meta::path_for(results) == *path))
        {
            let refuse = |why: String| Failure::from(format!("{} {why}", path.display()));
            Input::one(path)?;
            let meta = Meta::load(path)?.ok_or_else(|| {
                refuse("has no .meta file: write each shard with --shard K/N --out FILE".into())
            })?;
            if meta.options["output"] != "jsonl" {
                return Err(refuse("is not JSON Lines: write each shard with --output jsonl".into()));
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
            if !meta.finished {
                return Err(refuse(format!(
                    "(shard {}) is not finished: run it again with --resume",
                    meta.shard
                )));
            }
            if let Some((other, meta)) = by_part.insert(meta.shard.part, (path, meta)) {
                return Err(refuse(format!("and {} are both shard {}", other.display(), meta.shard)));
            }
        }
        let (_, first) = by_part.values().next().ok_or("no shard is named")?;
        let (of, cases) = (first.shard.of, first.cases.unwrap_or(0));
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
        let open = |(path, meta): (&Path, Meta)| {
            let records = SavedRecords::open(&Input::File(path.into()))?;
            Ok(ShardFile { records, seal: meta.seal, hasher: Xxh3Default::new() })
        };
        let files = by_part.into_values().map(open).collect::<Result<_, Failure>>()?;
        Ok(Shards { files, cases })
    }

    /// Hands the records on unchanged, some at a time. Returns how many are undecided.
    pub fn join(mut self, mut write: impl FnMut(&[u8]) -> Result<(), Failure>) -> Result<u64, Failure> {
        let (mut bytes, mut undecided) = (Vec::new(), 0);
        for (number, index) in (1..=self.cases).zip((0..self.files.len()).cycle()) {
            let ShardFile { records: file, hasher, .. } = &mut self.files[index];
            match file.next()? {
                Some(record) if record.case == number => {
                    undecided += u64::from(record.verdict == Verdict::Unknown)
                }
                Some(record) => {
                    return Err(format!(
                        "{} has case {} where case {number} belongs",
                        file.name, record.case
                    )
                    .into());
                }
                None => return Err(format!("{} is cut short: case {number} is missing", file.name).into()),
            }
            file.line.push(b'\n');
            hasher.update(&file.line);
            bytes.extend(&file.line);
            if bytes.len() >= 1 << 16 {
                write(&std::mem::take(&mut bytes))?;
            }
        }
        for ShardFile { records: file, seal, hasher } in &mut self.files {
            if let Some(record) = file.next()? {
                return Err(format!("{} has a surplus record, for case {}", file.name, record.case).into());
            }
            if seal.as_ref().is_some_and(|seal| *seal != Seal::new(seal.results, hasher)) {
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
