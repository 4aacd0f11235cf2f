//! A record flattened into typed columns, for CSV and Parquet.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::fields::Record;
use super::text::spaced;
use crate::engine::Technique;
use crate::solver::Question;

type Get<T> = Box<dyn Fn(&Record) -> Option<T> + Send + Sync>;

/// A column's type, and how to get its value.
pub enum Values {
    Integer(Get<u64>),
    Float(Get<f64>),
    Boolean(Get<bool>),
    Text(for<'a> fn(&'a Record) -> Option<Cow<'a, str>>),
    List(fn(&Record) -> Option<Vec<u64>>),
    /// An object, as JSON text.
    Json(fn(&Record) -> Option<String>),
}

pub struct Column {
    pub name: String,
    pub values: Values,
    /// The one command that has this column, if not all do.
    only_for: Option<&'static str>,
}

/// The columns of the results of `question`, with the configuration for the rows of `compare`.
pub fn of(question: Question, has_config: bool) -> impl Iterator<Item = &'static Column> {
    let has = move |name| name == question.name() || (name == "compare" && has_config);
    COLUMNS.iter().filter(move |column| column.only_for.is_none_or(has))
}

/// The columns of all commands, in their order. A new one goes last.
pub fn all() -> impl Iterator<Item = &'static Column> {
    COLUMNS.iter()
}

static COLUMNS: LazyLock<Vec<Column>> = LazyLock::new(|| {
    use Values::{Boolean, Float, Json, List, Text};
    // Where the nodes are not known, no other count is.
    let count = |get: fn(&Record) -> u64| {
        Values::Integer(Box::new(move |record| record.stats.nodes.map(|_| get(record))))
    };
    let optional = |get: fn(&Record) -> Option<u64>| Values::Integer(Box::new(get));
    let all = |name: &str, values| Column { name: name.into(), values, only_for: None };
    let only = |command, name: &str, values| Column { only_for: Some(command), ..all(name, values) };
    let mut columns = vec![
        only("compare", "config", Text(|record| record.config.as_deref().map(Cow::from))),
        all("case", optional(|record| Some(record.case))),
        all("id", Text(|record| record.id.as_deref().map(Cow::from))),
        all("name", Text(|record| record.name.as_deref().map(Cow::from))),
        all("rows", optional(|record| record.rows)),
        all("cols", optional(|record| record.cols)),
        all("strides", List(|record| Some(record.strides.iter().map(|&stride| stride.into()).collect()))),
        all("verdict", Text(|record| Some(record.verdict.name().into()))),
        all("length", optional(|record| record.length)),
        all("moves", Text(|record| record.moves.as_deref().map(Cow::from))),
        all("reason", Text(|record| record.reason.as_deref().map(Cow::from))),
        only("longest", "longest", optional(|record| record.longest?)),
        only("longest", "bound", optional(|record| record.bound?)),
        only(
            "lengths",
            "lengths",
            List(|record| {
                Some(record.lengths.as_ref()?.as_ref()?.iter().map(|&length| length as u64).collect())
            }),
        ),
        only("count", "count", Text(|record| record.count.as_ref()?.as_deref().map(Cow::from))),
        all("nodes", optional(|record| record.stats.nodes)),
        all("micros", Float(Box::new(|record| Some(record.stats.micros)))),
        all("cached", Boolean(Box::new(|record| Some(record.stats.cached)))),
    ];
    columns.extend(Technique::CUTTING.iter().map(|technique| {
        let cuts = |record: &Record| {
            record.stats.nodes.map(|_| record.stats.pruned.get(technique.name()).copied().unwrap_or(0))
        };
        all(&format!("pruned_{technique}"), Values::Integer(Box::new(cuts)))
    }));
    columns.extend([
        all("off", Text(|record| (!record.stats.off.is_empty()).then(|| spaced(&record.stats.off).into()))),
        all("memo_probes", count(|record| record.stats.memo.probes)),
        all("memo_hits", count(|record| record.stats.memo.hits)),
        all("memo_stores", count(|record| record.stats.memo.stores)),
        all("memo_evictions", count(|record| record.stats.memo.evictions)),
        all(
            "memo_hit_rate",
            Float(Box::new(|record| record.stats.nodes.map(|_| record.stats.memo.hit_rate))),
        ),
        all("open", optional(|record| record.open)),
        all("walls", optional(|record| record.walls)),
        all("tags", Json(|record| (!record.tags.is_empty()).then(|| record.tags.to_string()))),
        only("compare", "memo_size", optional(|record| record.memo_size)),
        all("start", List(|record| record.start?.map(Vec::from))),
        all("question", Text(|record| Some(record.question().name().into()))),
        all("free", Text(|record| record.free.as_deref().map(Cow::from))),
        all("loop", Boolean(Box::new(|record| record.is_loop))),
        only("compare", "file", Text(|record| record.file.as_deref().map(Cow::from))),
        only(
            "compare",
            "memo_probes_by_depth",
            List(|record| Some(record.stats.memo.probes_by_depth.clone())),
        ),
        only("compare", "memo_hits_by_depth", List(|record| Some(record.stats.memo.hits_by_depth.clone()))),
        only("count", "by_length", Json(|record| serde_json::to_string(record.by_length.as_ref()?).ok())),
        only("count", "at_least", optional(|record| record.at_least)),
        only("count", "estimate_log10", Float(Box::new(|record| record.estimate_log10))),
        only("count", "relative_error", Float(Box::new(|record| record.relative_error))),
    ]);
    columns
});
