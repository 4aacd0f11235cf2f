//! `FILE.meta`: what a result file was made from, so that it can be resumed or merged safely.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3Default;

use super::{Failure, Shard, beside, replace_file};

const FORMAT: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Meta {
    format: u64,
    /// The release that wrote it. Any later one may go on with it.
    version: String,
    /// The fingerprint of the input's bytes.
    suite: String,
    pub options: Value,
    pub shard: Shard,
    pub finished: bool,
    /// The cases of the whole suite, once the run has finished.
    pub cases: Option<u64>,
    /// The results that the file held when this was saved, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seal: Option<Seal>,
    /// Results by case number that were finished at a signal, but were not next in order.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ahead: BTreeMap<u64, String>,
}

/// Tells a file's first results from others, such as those that a shell redirect has put there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seal {
    pub results: u64,
    hash: String,
}

impl Seal {
    /// `hasher` has had the bytes of that many results, and of no header.
    pub fn new(results: u64, hasher: &Xxh3Default) -> Seal {
        Seal { results, hash: format!("{:016x}", hasher.digest()) }
    }
}

impl Meta {
    pub fn new(suite: String, options: Value, shard: Shard) -> Meta {
        let version = env!("CARGO_PKG_VERSION").into();
        Meta {
            format: FORMAT,
            version,
            suite,
            options,
            shard,
            finished: false,
            cases: None,
            seal: None,
            ahead: BTreeMap::new(),
        }
    }

    pub fn path_for(results: &Path) -> PathBuf {
        beside(results, ".meta")
    }

    pub fn load(results: &Path) -> Result<Option<Meta>, Failure> {
        let path = Meta::path_for(results);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| Failure::io("read", &path, error))?,
        };
        let damaged = |error| Failure::from(format!("{} is damaged: {error}", path.display()));
        if serde_json::from_slice::<Value>(&bytes).map_err(damaged)?["format"].as_u64() > Some(FORMAT) {
            return Err(format!("{} was written by a newer exactpath than this one", path.display()).into());
        }
        serde_json::from_slice(&bytes).map(Some).map_err(damaged)
    }

    pub fn save(&self, results: &Path) -> Result<(), Failure> {
        let (path, text) = (Meta::path_for(results), format!("{:#}\n", serde_json::json!(self)));
        replace_file(&path, |file| {
            file.write_all(text.as_bytes()).map_err(|error| Failure::io("write", &path, error))
        })
    }

    /// How this run differs from `other` in its suite or its options, if it does. An option that
    /// one of them lacks comes from a later release, and matches only while it is not in use.
    pub fn difference(&self, other: &Meta) -> Option<String> {
        if self.suite != other.suite {
            return Some("another suite".into());
        }
        let mut names = [self, other]
            .into_iter()
            .filter_map(|meta| meta.options.as_object())
            .flat_map(|options| options.keys());
        let name = names.find(|&name| self.options[name] != other.options[name])?;
        Some(format!("other options ({name} is {}, not {})", self.options[name], other.options[name]))
    }
}
