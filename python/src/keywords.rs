//! Keyword arguments. Each value is spelled as its flag would be, and the library parses that.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use exactpath::{Cache, Config, CountOf, Format, Limits, Question, ReadOptions, parse};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString};

use crate::reading::{json_text, listed};
use crate::values::{Object, value_error, warn};

/// More than any keyword takes, so that an endless iterable is refused.
const MOST_ITEMS: usize = 100_000;
const MOST_CLUES: usize = 4_000_000;
const MOST_JOBS: u64 = 1024;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

pub type Dict<'py> = Bound<'py, PyDict>;

/// Told of a value that may be meant another way.
type Notify<'a> = &'a mut dyn FnMut(&str);

/// The keywords of one call that have not been taken yet. `None` stands for the default.
pub struct Keywords<'py> {
    function: &'static str,
    left: Vec<(PyBackedStr, Object<'py>)>,
}

/// What the keywords say of every case.
#[derive(Default)]
pub struct Overrides {
    pub options: ReadOptions,
    pub is_empty: bool,
    /// Whether `length` is "any".
    any_length: bool,
}

impl Overrides {
    /// A count passes over the length by itself, and so its record keeps the id of the case as given.
    pub fn for_question(mut self, question: Question) -> Overrides {
        self.options.any_length &= question != Question::Count(CountOf::AllLengths);
        self
    }
}

impl<'py> Keywords<'py> {
    pub fn new(function: &'static str, kwargs: Option<&Dict<'py>>) -> PyResult<Keywords<'py>> {
        let left = kwargs.into_iter().flatten().map(|(name, value)| Ok((name.extract()?, value)));
        Ok(Keywords { function, left: left.collect::<PyResult<_>>()? })
    }

    /// Refuses those that were not taken.
    pub fn finish(self) -> PyResult<()> {
        self.left.first().map_or(Ok(()), |(name, _)| {
            Err(PyTypeError::new_err(format!(
                "{}() got an unexpected keyword argument '{name}'",
                self.function
            )))
        })
    }

    pub fn take(&mut self, name: &str) -> Option<Object<'py>> {
        let index = self.left.iter().position(|(given, _)| **given == *name)?;
        Some(self.left.remove(index).1).filter(|value| !value.is_none())
    }

    /// The value of `name`. The items of a sequence are first joined by `joints`, one for each depth.
    pub fn noting<T, E: Display>(
        &mut self,
        name: &str,
        joints: &[&str],
        parse: impl FnOnce(&str, Notify) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        self.take(name).map(|value| parsed(name, &value, &spelled(&value, joints)?, parse)).transpose()
    }

    pub fn get<T, E: Display>(
        &mut self,
        name: &str,
        joints: &[&str],
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        self.noting(name, joints, |text, _| parse(text))
    }

    /// The values of a flag that may be given several times.
    pub fn each(&mut self, name: &str) -> PyResult<Vec<String>> {
        self.take(name).map_or(Ok(Vec::new()), |values| items(&values))
    }

    pub fn amount(&mut self, name: &str) -> PyResult<Option<u64>> {
        self.get(name, &[], amount)
    }

    pub fn within(&mut self, name: &str, least: u64, most: u64) -> PyResult<Option<u64>> {
        self.get(name, &[], |text| {
            let number = amount(text).ok().filter(|number| (least..=most).contains(number));
            number.ok_or_else(|| format!("expected a whole number from {least} to {most}"))
        })
    }

    pub fn switch(&mut self, name: &str) -> PyResult<bool> {
        let switch = |text: &str| match text {
            "True" | "1" => Ok(true),
            "False" | "0" => Ok(false),
            _ => Err("expected True or False"),
        };
        Ok(self.get(name, &[], switch)?.unwrap_or(false))
    }

    /// The one of `choices` that the value names.
    pub fn choice<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> PyResult<Option<T>> {
        self.get(name, &[], |text| {
            let chosen = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(text));
            let names = || choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
            chosen.map(|&(_, choice)| choice).ok_or_else(|| format!("expected one of {}", names()))
        })
    }

    /// The count that the keywords ask for.
    pub fn count_question(&mut self, overrides: &Overrides) -> PyResult<Question> {
        let (at_most, seed) = (self.within("at_most", 1, u64::MAX)?, self.amount("seed")?);
        Ok(Question::Count(match (at_most, self.switch("by_length")?, self.switch("estimate")?, seed) {
            (None, false, false, None) if overrides.any_length => CountOf::AllLengths,
            (None, false, false, None) => CountOf::OwnLength,
            (Some(most), false, false, None) => CountOf::AtMost(most),
            (None, true, false, None) => CountOf::ByLength,
            (None, false, true, seed) => CountOf::Estimate { seed: seed.unwrap_or(0) },
            (.., false, Some(_)) => {
                return Err(value_error("seed is that of an estimate: give estimate=True too"));
            }
            _ => return Err(value_error("give only one of at_most, by_length and estimate")),
        }))
    }

    pub fn format(&mut self) -> PyResult<Option<Format>> {
        use Format::{Grid, Jsonl, Length, Map, Stride};
        self.choice(
            "format",
            &[("length", Length), ("stride", Stride), ("grid", Grid), ("jsonl", Jsonl), ("map", Map)],
        )
    }

    /// Those that say how a board is read, and where its ends are.
    pub fn board_options(&mut self) -> PyResult<ReadOptions> {
        let mut options = ReadOptions::default();
        options.format = self.format()?;
        options.symbols = self.get("symbols", &[","], str::parse)?;
        options.start_at = self.get("start", &[","], str::parse)?;
        options.target_at = self.get("target", &[","], str::parse)?;
        Ok(options)
    }

    /// Those of the board and of the rule.
    pub fn overrides(&mut self) -> PyResult<Overrides> {
        let given = self.left.len();
        // The usual keyword goes first, which leaves the others nothing to look through.
        let length = self.get("length", &[], |text| match text {
            "all" | "any" | "own" => Ok((None, text == "all", text == "any")),
            _ => parse::length(whole(text))
                .map(|length| (Some(length), false, false))
                .map_err(|_| r#"expected a whole number of 0 or more, "all", "any" or "own""#),
        })?;
        let mut options = self.board_options()?;
        options.pattern = self.get("strides", &[","], parse::strides)?;
        options.revisit_start = self.switch("revisit_start")?;
        options.looping = self.switch("loop")?;
        options.numbers = self.get("numbers", &[], str::parse)?;
        for name in ["fences", "one_way", "via", "in_order", "at"] {
            let Some(value) = self.take(name) else { continue };
            let text = match listed(&value)?.try_iter().ok().filter(|_| !value.is_instance_of::<PyString>()) {
                Some(items) => {
                    let items = items.take(MOST_CLUES + 1).collect::<PyResult<Vec<_>>>()?;
                    if items.len() > MOST_CLUES {
                        return Err(value_error(format!("{name}: expected at most {MOST_CLUES} clues")));
                    }
                    json_text(PyList::new(value.py(), items)?.as_any())?
                }
                None => json_text(&value)?,
            };
            parsed(name, &value, &text, |text, _| {
                options.add_clues(name, &serde_json::from_str(text).map_err(|error| error.to_string())?)
            })?;
        }
        options.unit = self.get("unit", &[], str::parse)?.unwrap_or_default();
        (options.length, options.all_cells, options.any_length) = length.unwrap_or_default();
        Ok(Overrides { any_length: options.any_length, is_empty: self.left.len() == given, options })
    }

    pub fn jobs(&mut self) -> PyResult<usize> {
        Ok(self.within("jobs", 1, MOST_JOBS)?.map_or_else(|| *CORES, |jobs| jobs as usize))
    }

    pub fn config(&mut self) -> PyResult<Config> {
        Ok(self.get("config", &[], str::parse)?.unwrap_or_default())
    }

    pub fn limits(&mut self) -> PyResult<Limits> {
        let mut limits = Limits::default();
        limits.threads = self.jobs()?;
        limits.nodes = self.amount("node_limit")?;
        limits.time = self.get("time_limit", &[], parse::duration)?;
        limits.memory = self.get("memory_limit", &[], bytes)?.unwrap_or(limits.memory);
        limits.memo = self.get("memo_size", &[], bytes)?.unwrap_or(limits.memo);
        Ok(limits)
    }

    pub fn cache(&mut self) -> PyResult<CacheFolder> {
        let folder: Option<PathBuf> = self.take("cache").map(|folder| folder.extract()).transpose()?;
        Ok(CacheFolder(folder.filter(|folder| !folder.as_os_str().is_empty())))
    }
}

/// The cache is open only during a call, since SQLite's connections do not survive `fork`.
pub struct CacheFolder(Option<PathBuf>);

impl CacheFolder {
    /// What `work` gives, and a warning if it had to do without the cache.
    pub fn with<T>(&self, work: impl FnOnce(Option<&Arc<Cache>>) -> T) -> (T, Option<String>) {
        let opened = self.0.as_ref().map(|folder| Cache::open(folder).map(Arc::new)).transpose();
        let result = work(opened.as_ref().ok().and_then(Option::as_ref));
        let fault = opened.as_ref().map_or_else(Some, |cache| cache.as_ref()?.fault());
        (result, fault.map(|fault| format!("{fault}; going on without it")))
    }
}

/// Parses `text`, which spells the `value` of the keyword `name`.
pub fn parsed<T, E: Display>(
    name: &str,
    value: &Object,
    text: &str,
    parse: impl FnOnce(&str, Notify) -> Result<T, E>,
) -> PyResult<T> {
    let mut notices = Vec::new();
    let parsed = parse(text, &mut |notice| notices.push(format!("{name}: {notice}")));
    notices.iter().try_for_each(|notice| warn(value.py(), notice))?;
    parsed.map_err(|why| value_error(format!("{name}={:.80}: {why}", format!("{value:?}"))))
}

/// `value` as a flag would spell it.
pub fn spelled(value: &Object, joints: &[&str]) -> PyResult<String> {
    if let Some(number) = value.cast_exact::<PyInt>().ok().and_then(|number| number.extract::<i64>().ok()) {
        return Ok(number.to_string());
    }
    if value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyInt>()
        || value.is_instance_of::<PyFloat>()
    {
        return Ok(value.str()?.to_str()?.to_owned());
    }
    if let Ok(roles) = value.cast::<PyDict>() {
        let role =
            |(role, symbols)| Ok(format!("{role}={}", spelled(&symbols, &[""])?.replace(' ', "space")));
        return Ok(roles.iter().map(role).collect::<PyResult<Vec<_>>>()?.join(","));
    }
    if let ([joint, inner @ ..], Ok(items)) = (joints, value.try_iter()) {
        let items = items.take(MOST_ITEMS).map(|item| spelled(&item?, inner));
        return Ok(items.collect::<PyResult<Vec<_>>>()?.join(joint));
    }
    match value.getattr_opt("total_seconds")? {
        Some(seconds) => Ok(format!("{}s", seconds.call0()?.extract::<f64>()?)),
        None => Ok(value.str()?.to_string()),
    }
}

/// The words of a list, or of a string with commas between them.
pub fn items(values: &Object) -> PyResult<Vec<String>> {
    let list = spelled(values, &[","])?;
    Ok(list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect())
}

/// Data frames, and `1e6`, give whole numbers as floats.
pub fn whole(text: &str) -> &str {
    text.strip_suffix(".0").unwrap_or(text)
}

fn amount(text: &str) -> Result<u64, &'static str> {
    parse::amount(whole(text))
}

/// In Python a size such as `2**30` is bytes. Below a MiB, a bare number has more likely lost its unit.
pub fn bytes(text: &str) -> Result<usize, String> {
    whole(text).parse().ok().filter(|&bytes| bytes >= 1 << 20).map_or_else(|| parse::bytes(text), Ok)
}
