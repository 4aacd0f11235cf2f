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
/// The options that a retry may change.
const LIMITS: [&str; 4] = ["node_limit", "time_limit_seconds", "memory_limit", "memo_size"];
/// With those, the options that leave a case as it is. All others show in its id.
const ASKED: [&str; 6] = ["command", "count_mode", "config", "output", "path", "case"];
/// Past this many checkpoints, the older ones are thinned out.
const MOST_CHECKPOINTS: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Meta {
    format: u64,
    /// The release that wrote it. Any later one may go on with it.
    version: String,
    /// The fingerprint of the input's bytes. Without one, only the records' ids tell the suite.
    suite: String,
    pub options: Value,
    pub shard: Shard,
    pub finished: bool,
    /// The cases of the whole suite, once the run has finished.
    pub cases: Option<u64>,
    /// The results that the file held when this was saved, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seal: Option<Seal>,
    /// Earlier seals, oldest first, which vouch for a file that was cut short. `None` if the run
    /// sealed its results only when it stopped.
    #[serde(default)]
    pub checkpoints: Option<Vec<Seal>>,
    /// Results by case number that were finished at a signal, but were not next in order.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub ahead: BTreeMap<u64, String>,
    /// Whether it has been retried, so that the limits in `options` are only the latest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retried: bool,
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
            checkpoints: Some(Vec::new()),
            ahead: BTreeMap::new(),
            retried: false,
        }
    }

    /// What stands in for the `.meta` of a file that has none.
    pub fn vouching_for_nothing(&self) -> Meta {
        Meta { suite: String::new(), checkpoints: None, ..self.clone() }
    }

    pub fn knows_suite(&self) -> bool {
        !self.suite.is_empty()
    }

    pub fn has_limits_of(&self, other: &Meta) -> bool {
        LIMITS.iter().all(|&name| self.options[name] == other.options[name])
    }

    /// The seals, each of which covers more results than the one before.
    pub fn seals(&self) -> impl Iterator<Item = &Seal> {
        let mut covered = 0;
        let all = self.checkpoints.iter().flatten().chain(&self.seal);
        all.filter(move |seal| {
            let is_later = seal.results > covered;
            covered = covered.max(seal.results);
            is_later
        })
    }

    /// Makes `seal` the latest, and the one before it a checkpoint.
    pub fn reseal(&mut self, seal: Seal) {
        let covered = seal.results;
        let checkpoints = self.checkpoints.get_or_insert_default();
        checkpoints.extend(self.seal.replace(seal).filter(|old| (1..covered).contains(&old.results)));
        if checkpoints.len() > MOST_CHECKPOINTS {
            // The one whose loss leaves the smallest gap, for its distance from the end.
            let gap = |index: &usize| {
                let (from, to) = (checkpoints[index - 1].results, checkpoints[index + 1].results);
                u128::from(to - from) * u128::from(u32::MAX) / u128::from(covered - from)
            };
            let spare = (1..checkpoints.len() - 1).min_by_key(gap);
            checkpoints.remove(spare.unwrap_or(0));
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
        .map(drop)
    }

    /// Where a retry keeps its results until they are in the file.
    pub fn retry_path_for(results: &Path) -> PathBuf {
        beside(results, ".meta-retry")
    }

    /// Whether replacing `results` would lose work that a run could go on with.
    pub fn is_unfinished(results: &Path) -> bool {
        let Ok(Some(meta)) = Meta::load(results) else { return false };
        let has_results = !meta.ahead.is_empty() || fs::metadata(results).is_ok_and(|file| file.len() > 0);
        (!meta.finished && has_results) || Meta::retry_path_for(results).exists()
    }

    /// Removes what a run said of `results`, and no other file of such a name.
    pub fn remove(results: &Path) -> Result<(), Failure> {
        let Ok(Some(_)) = Meta::load(results) else { return Ok(()) };
        let own = [Meta::retry_path_for(results), Meta::path_for(results)];
        own.iter()
            .filter(|path| path.exists())
            .try_for_each(|path| fs::remove_file(path).map_err(|error| Failure::io("remove", path, error)))
    }

    /// How this run differs from `other` in its suite or its options, if it does. An option that
    /// one of them lacks comes from a later release, and matches only while it is not in use.
    pub fn difference(&self, other: &Meta) -> Option<String> {
        let is_by_ids = !(self.knows_suite() && other.knows_suite());
        let counts = |name: &str| match LIMITS.contains(&name) {
            true => !self.retried && !other.retried,
            false => !is_by_ids || ASKED.contains(&name),
        };
        if self.suite != other.suite && !is_by_ids {
            return Some("another suite".into());
        }
        let mut names = [self, other]
            .into_iter()
            .filter_map(|meta| meta.options.as_object())
            .flat_map(|options| options.keys());
        let name = names.find(|&name| counts(name) && self.options[name] != other.options[name])?;
        Some(format!("other options ({})", contrast(name, &self.options[name], &other.options[name])))
    }
}

/// How a run that had `own` for the option `name` stands to one that had `other`.
fn contrast(name: &str, own: &Value, other: &Value) -> String {
    let what = match name {
        "loop" => "asking for loops".into(),
        "path" => "the moves of each path".into(),
        "revisit_start" => "revisits of the start".into(),
        "time_limit_seconds" => "time limit".into(),
        _ => name.replace('_', " "),
    };
    let unit = match name {
        "time_limit_seconds" => "s",
        "memory_limit" | "memo_size" => " bytes",
        _ => "",
    };
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        _ => value.to_string().replace(['[', ']'], "") + unit,
    };
    match (own, other) {
        (Value::Null, _) if name == "length" && other == "own" => {
            "for all lengths: a count of those takes --length any".into()
        }
        (Value::Bool(true), _) => format!("with {what}"),
        (_, Value::Bool(true)) => format!("without {what}"),
        (Value::Null, _) => format!("without {what} {}", text(other)),
        (_, Value::Null) => format!("with {what} {}", text(own)),
        _ => format!("with {what} {}, not {}", text(own), text(other)),
    }
}

#[test]
fn options_are_contrasted_in_words() {
    use serde_json::json;
    for (name, own, other, words) in [
        ("loop", json!(null), json!(true), "without asking for loops"),
        ("revisit_start", json!(true), json!(false), "with revisits of the start"),
        ("start", json!("any"), json!(null), "with start any"),
        ("node_limit", json!(null), json!(500), "without node limit 500"),
        ("strides", json!([1, 2]), json!([3]), "with strides 1,2, not 3"),
        ("time_limit_seconds", json!(2.5), json!(0.5), "with time limit 2.5s, not 0.5s"),
    ] {
        assert_eq!(contrast(name, &own, &other), words);
    }
}

#[test]
fn checkpoints_stay_few_and_a_cut_costs_about_as_much_again() {
    let mut meta = Meta::new(String::new(), Value::Null, Shard::WHOLE);
    (0..=10_000).for_each(|results| meta.reseal(Seal::new(results, &Xxh3Default::new())));
    assert_eq!(meta.seals().count(), MOST_CHECKPOINTS + 1);
    for left in 1..10_000 {
        let kept = meta.seals().map(|seal| seal.results).filter(|&results| results <= left).max().unwrap();
        assert!(left - kept <= 10_000 - left, "{left} {kept}");
    }
}
