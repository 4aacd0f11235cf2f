//! `compare`, with prunes written in Python.

use std::sync::Arc;

use exactpath::{Cell, Comparison, Config, Limits, Lineup, Record, Solver};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyTuple};
use serde_json::Value;

use crate::board::{Board, cell_at};
use crate::case::Cases;
use crate::gil::{self, attached, detached, run_error};
use crate::keywords::{Dict, Keywords, bytes, items};
use crate::table::{Editor, Table};
use crate::values::{self, Object, pair, value_error, warn};

/// Joins a line-up in which everyone has a prune, so that a lost path still shows. It has no row.
const REFEREE: &str = "the default solver";
const MOST_REPEATS: u64 = 1000;

/// What each row is of, beside a configuration.
#[derive(Clone, Copy, PartialEq)]
enum Per {
    Group,
    Case,
    Depth,
}

/// A node of the search, as a prune sees it. It is a copy, and may be kept.
#[pyclass(module = "exactpath", frozen)]
pub struct Node {
    /// The `(row, col)` where the path so far ends.
    #[pyo3(get)]
    position: (usize, usize),
    /// The index of the next move's stride.
    #[pyo3(get)]
    phase: usize,
    /// The moves made.
    #[pyo3(get)]
    depth: usize,
    /// The cells still to be stepped on, or None if any length will do.
    #[pyo3(get)]
    length_left: Option<usize>,
    board: exactpath::Board,
    strides: Vec<u32>,
    /// Row by row.
    free: Vec<Cell>,
}

impl From<&exactpath::Node<'_>> for Node {
    fn from(node: &exactpath::Node) -> Node {
        Node {
            position: pair(node.position()),
            phase: node.phase(),
            depth: node.depth(),
            length_left: node.length_left(),
            board: node.board().clone(),
            strides: node.strides().to_vec(),
            free: node.free_cells().collect(),
        }
    }
}

#[pymethods]
impl Node {
    /// The board being searched. It has a start and a target, even where the case has free ends.
    #[getter]
    fn board(&self) -> Board {
        Board(self.board.clone())
    }

    /// The `(row, col)` where the path must end.
    #[getter]
    fn target(&self) -> (usize, usize) {
        pair(self.board.target())
    }

    /// The stride pattern.
    #[getter]
    fn strides<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.strides)
    }

    /// The `(row, col)` of each cell that the path may still step on. The target is one.
    #[getter]
    fn free_cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyFrozenSet>> {
        PyFrozenSet::new(py, self.free.iter().copied().map(pair))
    }

    /// Whether `(row, col)` is one of the free cells. It is quicker than building their set.
    fn is_free(&self, cell: [i64; 2]) -> bool {
        self.free.binary_search_by_key(&pair(cell_at(cell)), |&free| pair(free)).is_ok()
    }

    fn __repr__(&self) -> String {
        let Node { position, phase, depth, length_left, .. } = self;
        let left = length_left.map_or("None".into(), |left| left.to_string());
        format!("Node(position={position:?}, phase={phase}, depth={depth}, length_left={left})")
    }
}

type Prunes = Vec<(String, Arc<Py<PyAny>>)>;

fn prunes_of(prunes: Option<&Dict>) -> PyResult<Prunes> {
    let prune = |(name, prune): (Object, Object)| {
        let name: String = name.extract()?;
        if name.trim().is_empty() || name.contains(['+', ',']) {
            Err(value_error(format!("prunes: {name:?} cannot be a name in a configuration")))
        } else if format!("none+{name}").parse::<Config>().is_ok() {
            Err(value_error(format!("prunes: `{name}` is the name of a built-in technique")))
        } else if !prune.is_callable() {
            Err(PyTypeError::new_err(format!("prunes: `{name}` is not callable")))
        } else {
            Ok((name, Arc::new(prune.unbind())))
        }
    };
    prunes.into_iter().flatten().map(prune).collect()
}

/// The solver that `name` spells, with the name that it goes by and whether it has one of `prunes`.
fn entrant(name: &str, prunes: &Prunes, limits: Limits) -> PyResult<(String, Solver, bool)> {
    let (mut parts, mut own) = (name.split('+'), Vec::new());
    let mut built_in = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_named =
            |name: &str| part.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
        match prunes.iter().filter(|(name, _)| is_named(name)).max_by_key(|(name, _)| name.len()) {
            Some(prune) => {
                built_in += &part[prune.0.len()..];
                own.push(prune.clone());
            }
            None => built_in += &format!("+{part}"),
        }
    }
    let config: Config = built_in.parse().map_err(|error| {
        let names: String = prunes.iter().map(|(name, _)| format!(", or your prune {name}")).collect();
        value_error(format!("configs: in `{name}`, {error}{names}"))
    })?;
    let has_prunes = !own.is_empty();
    let solver = own.into_iter().fold(gil::solver(config, limits), |solver, (name, prune)| {
        // Once it has raised, cutting everything is the quickest way out.
        let cuts = move |node: &exactpath::Node| {
            attached(|py| prune.bind(py).call1((Node::from(node),))?.is_truthy()).unwrap_or(true)
        };
        solver.with_prune(&name, cuts)
    });
    Ok((name.into(), solver, has_prunes))
}

/// The line-up that the keywords ask for.
fn lineup(mut names: Vec<String>, prunes: &Prunes, keywords: &mut Keywords) -> PyResult<Lineup> {
    let memo_sizes = keywords
        .get("memo_size", &[","], |list| list.split(',').map(bytes).collect::<Result<Vec<_>, _>>())?
        .unwrap_or_default();
    let mut limits = keywords.limits()?;
    if limits.time.is_none() {
        limits.nodes.get_or_insert(Lineup::USUAL_NODE_LIMIT);
    }
    if names.is_empty() && prunes.is_empty() {
        names = Lineup::usual_configs(memo_sizes.len() > 1).iter().map(Config::to_string).collect();
    } else if names.is_empty() {
        names = ["full".into()]
            .into_iter()
            .chain(prunes.iter().map(|(name, _)| format!("full+{name}")))
            .collect();
    }
    let entrants = names.iter().map(|name| entrant(name, prunes, limits)).collect::<PyResult<Vec<_>>>()?;
    let with_prunes = entrants.iter().filter(|(.., has_prunes)| *has_prunes).count();
    let first = Lineup::new(&entrants[0].0, entrants[0].1.clone());
    let mut lineup = entrants[1..]
        .iter()
        .fold(first, |lineup, (name, solver, _)| lineup.with(name, solver.clone()))
        .memo_sizes(&memo_sizes);
    if with_prunes == entrants.len() {
        lineup = lineup.with(REFEREE, Solver::new(Config::default(), limits));
    }
    for key in keywords.each("by")? {
        lineup = lineup.by(&key).map_err(|why| value_error(format!("by='{key}': {why}")))?;
    }
    // Prunes run on the calling thread, where `attached` and a debugger work. The GIL allows no more.
    let jobs = if with_prunes > 0 { 1 } else { limits.threads };
    Ok(lineup.jobs(jobs).repeat(keywords.within("repeat", 1, MOST_REPEATS)?.unwrap_or(1) as usize))
}

/// Solves `cases` under each of `configs`, and returns a flat dict for each configuration.
///
/// `prunes` maps names to functions that take a `Node`, and return True if no path goes on from it.
/// A configuration such as "full+mine" then uses one. If one says no to a case that has a path, a
/// warning names the case, and the dict's `disagreements` lists all such by their numbers from 1.
///
/// The other keys are the columns of `compare --output csv`. The keywords are those of the board, the
/// rule and the limits, and `by` and `repeat`; `memo_size` may be a list. With no limit given, each case
/// gets 100,000 nodes.
///
/// With `per="case"` there is a dict for each case and configuration, as in `compare --cases`, and with
/// `per="depth"` the memo's figures of `compare --depths`.
#[pyfunction]
#[pyo3(signature = (cases, configs = None, prunes = None, **options))]
pub fn compare<'py>(
    cases: &Object<'py>,
    configs: Option<&Object>,
    prunes: Option<&Dict>,
    options: Option<&Dict<'py>>,
) -> PyResult<Vec<Object<'py>>> {
    let py = cases.py();
    let mut keywords = Keywords::new("compare", options)?;
    let names = [configs.map_or(Ok(Vec::new()), items)?, keywords.each("config")?].concat();
    let (overrides, prunes) = (keywords.overrides()?, prunes_of(prunes)?);
    let lineup = lineup(names, &prunes, &mut keywords)?;
    let choices = [("config", Per::Group), ("case", Per::Case), ("depth", Per::Depth)];
    let per = keywords.choice("per", &choices)?.unwrap_or(Per::Group);
    keywords.finish()?;
    let cases = Cases::new(cases, &overrides)?;

    let (comparison, records) = detached(py, || match per {
        Per::Case => lineup.run_with_records(cases.stream()),
        _ => lineup.run(cases.stream()).map(|comparison| (comparison, Vec::new())),
    })?
    .map_err(run_error)?;
    warn_of_disagreement(py, &comparison)?;
    let dict =
        |fields: Vec<(String, Value)>| values::dict(py, fields.iter().map(|(name, value)| (name, value)));
    let rows: PyResult<Vec<_>> = match per {
        Per::Group => lineup.summary(&comparison).into_iter().map(dict).collect(),
        Per::Depth => comparison.memo_by_depth().map(dict).collect(),
        Per::Case => case_rows(py, &records, &prunes),
    };
    let mut shown = Vec::new();
    for row in rows?.into_iter().map(Bound::into_any) {
        let name: String = row.get_item("config")?.extract()?;
        if per == Per::Group {
            let lost = comparison.disagreements().iter().filter(|case| case.denied_by.contains(&name));
            row.set_item(
                "disagreements",
                PyTuple::new(py, lost.map(|case| case.number).collect::<Vec<_>>())?,
            )?;
        }
        shown.extend((name != REFEREE).then_some(row));
    }
    Ok(shown)
}

/// The rows of `solve_many`, with the cuts of each of `prunes`.
fn case_rows<'py>(py: Python<'py>, records: &[Record], prunes: &Prunes) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let (mut editor, mut table) = (Editor::default(), Table::new(py));
    records.iter().for_each(|record| editor.add(record));
    table.extend(py, &editor.take())?;
    let rows: Vec<Bound<PyDict>> = table.dicts.extract(py)?;
    for (row, record) in rows.iter().zip(records) {
        prunes.iter().try_for_each(|(name, _)| row.set_item(format!("pruned_{name}"), record.cuts(name)))?;
    }
    Ok(rows)
}

fn warn_of_disagreement(py: Python, comparison: &Comparison) -> PyResult<()> {
    let [first, others @ ..] = comparison.disagreements() else { return Ok(()) };
    let more =
        if others.is_empty() { String::new() } else { format!(" They disagree on {} more.", others.len()) };
    warn(py, &format!("{first} The path is {}.{more}", first.path))
}
