//! `Case`, and the cases that arguments stand for.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use exactpath::{Rule, Side, Tags};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString, PyTuple, PyType};
use serde_json::{Value, json};

use crate::board::{Board, case_of_board};
use crate::keywords::{Dict, Keywords, Overrides};
use crate::reading::{self, applied, json_text};
use crate::values::{self, Object, Pickled, board_svg, is_shown, pair, value_error};

/// A board with its rule, and perhaps a name and tags. It never changes.
///
/// The keywords are those of the board and the rule: see `help(exactpath)`. `tags` is a flat dict,
/// which records repeat as `tags.NAME`.
#[pyclass(module = "exactpath", frozen, eq, hash)]
pub struct Case(pub exactpath::Case);

/// The format that a case was read in makes no difference here.
impl PartialEq for Case {
    fn eq(&self, Case(other): &Case) -> bool {
        let exactpath::Case { board, rule, name, tags, .. } = &self.0;
        (board, rule, name, tags) == (&other.board, &other.rule, &other.name, &other.tags)
    }
}

impl Hash for Case {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.id().hash(hasher);
    }
}

#[pymethods]
impl Case {
    #[new]
    #[pyo3(signature = (board, *, name = None, tags = None, **options))]
    fn new(
        board: &Object,
        name: Option<String>,
        tags: Option<&Bound<PyMapping>>,
        options: Option<&Dict>,
    ) -> PyResult<Case> {
        let mut keywords = Keywords::new("Case", options)?;
        let overrides = keywords.overrides()?;
        keywords.finish()?;
        let mut case = case_of(board, &overrides)?;
        case.name = name.or(case.name);
        if let Some(tags) = tags {
            case.tags = tags_of(tags)?;
        }
        Ok(Case(case))
    }

    /// The board.
    #[getter]
    fn board(&self) -> Board {
        Board(self.0.board.clone())
    }

    /// The stride pattern.
    #[getter]
    fn strides<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.rule.strides())
    }

    /// The exact length in steps, or None. It is "all" only with `revisit_start`, where no one number says that.
    #[getter]
    fn length<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        match self.0.rule.length() {
            None if self.0.rule.uses_all_cells() => "all".into_bound_py_any(py),
            length => length.into_bound_py_any(py),
        }
    }

    /// Whether a path may step on the start once more.
    #[getter]
    fn revisit_start(&self) -> bool {
        self.0.rule.revisit_start()
    }

    /// Whether it asks for loops.
    #[getter]
    #[pyo3(name = "loop")]
    fn is_loop(&self) -> bool {
        self.0.rule.is_loop()
    }

    /// The sides that the path does not cross, as `(row, col, "R")`.
    #[getter]
    fn fences(&self) -> Vec<(usize, usize, char)> {
        self.0.rule.clues().fences.iter().map(triple).collect()
    }

    /// The sides that it crosses only in their direction.
    #[getter]
    fn one_way(&self) -> Vec<(usize, usize, char)> {
        self.0.rule.clues().one_way.iter().map(triple).collect()
    }

    /// The cells that it steps on.
    #[getter]
    fn via(&self) -> Vec<(usize, usize)> {
        self.0.rule.clues().via.iter().copied().map(pair).collect()
    }

    /// Whether it meets the `via` cells in their order.
    #[getter]
    fn in_order(&self) -> bool {
        self.0.rule.clues().in_order
    }

    /// Where it is after so many steps, as `(step, row, col)`.
    #[getter]
    fn at(&self) -> Vec<(u64, usize, usize)> {
        self.0.rule.clues().at.iter().map(|&(step, cell)| (step, cell.row, cell.col)).collect()
    }

    /// The name, or None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The tags, as a dict that refuses changes.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        py.import("exactpath._tags")?.call_method1("Tags", (values::dict(py, self.0.tags.iter())?,))
    }

    /// The fingerprint of the board and rule that its records have.
    #[getter]
    fn id(&self) -> String {
        format!("{:016x}", self.0.id())
    }

    /// The board under its rule, as an SVG document.
    fn svg(&self) -> String {
        board_svg(&self.0.board, &self.0.rule, &rule_keywords(&self.0.rule), None)
    }

    fn _repr_svg_(&self) -> Option<String> {
        is_shown(&self.0.board).then(|| self.svg())
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let name =
            self.name().map(|name| format!(", name={:?}", PyString::new(py, name))).unwrap_or_default();
        let tags = if self.0.tags.is_empty() { String::new() } else { format!(", tags={}", self.tags(py)?) };
        let (board, rule, clues) =
            (self.board().__repr__(), rule_keywords(&self.0.rule), self.clue_keywords());
        Ok(format!("Case({board}{rule}{clues}{name}{tags})"))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py>> {
        Ok((py.get_type::<Case>().getattr("_restore")?, (self.state().to_string(),)))
    }

    #[classmethod]
    fn _restore(_class: &Bound<PyType>, state: &str) -> PyResult<Case> {
        serde_json::from_str(state).and_then(Case::from_state).map_err(value_error)
    }
}

fn triple(side: &Side) -> (usize, usize, char) {
    (side.cell().row, side.cell().col, ['U', 'D', 'L', 'R'][side.direction() as usize])
}

impl Case {
    /// The keywords that give its clues, each after a comma. Rust and Python write these lists alike.
    fn clue_keywords(&self) -> String {
        let keywords = [
            format!(", fences={:?}", self.fences()),
            format!(", one_way={:?}", self.one_way()),
            format!(", via={:?}", self.via()),
            if self.in_order() { ", in_order=True".into() } else { String::new() },
            format!(", at={:?}", self.at()),
        ];
        keywords.into_iter().filter(|keyword| !keyword.ends_with("[]")).collect()
    }

    pub fn state(&self) -> Value {
        json!([self.0.board, self.0.rule, self.0.name, self.0.tags])
    }

    pub fn from_state(state: Value) -> serde_json::Result<Case> {
        let (board, rule, name, tags) = serde_json::from_value(state)?;
        let mut case = exactpath::Case::from((board, rule));
        (case.name, case.tags) = (name, tags);
        Ok(Case(case))
    }
}

pub fn tags_of(mapping: &Object) -> PyResult<Tags> {
    let text = json_text(&mapping.py().get_type::<PyDict>().call1((mapping,))?)?;
    let tags = serde_json::from_str(&text).map_err(|error| value_error(format!("tags: {error}")))?;
    Tags::within_limits(tags).map_err(value_error)
}

/// The keywords that give `rule` but for its clues, each after a comma.
pub fn rule_keywords(rule: &Rule) -> String {
    let keywords = [
        (rule.strides() != [1]).then(|| format!(", strides={:?}", rule.strides())),
        rule.length().filter(|_| !rule.uses_all_cells()).map(|length| format!(", length={length}")),
        rule.uses_all_cells().then(|| ", length='all'".into()),
        rule.revisit_start().then(|| ", revisit_start=True".into()),
        rule.is_loop().then(|| ", loop=True".into()),
    ];
    keywords.into_iter().flatten().collect()
}

/// The case that a `board` argument stands for.
pub fn case_of(value: &Object, overrides: &Overrides) -> PyResult<exactpath::Case> {
    match value.cast::<Case>() {
        Ok(case) => applied(&overrides.options, case.get().0.clone()),
        Err(_) => case_of_board(value, &overrides.options),
    }
}

/// What a `cases` argument stands for. The caller keeps it, so no worker is the last to hold an object.
pub struct Cases(Arc<Vec<Py<Case>>>);

impl Cases {
    pub fn new(values: &Object, overrides: &Overrides) -> PyResult<Cases> {
        let py = values.py();
        let values = values
            .try_iter()
            .ok()
            .filter(|_| !values.is_instance_of::<PyString>() && !values.is_instance_of::<PyDict>());
        let values = values.ok_or_else(|| {
            PyTypeError::new_err("expected a list of cases or boards, such as read() and generate() give")
        })?;
        let case = |(number, value): (u64, PyResult<Object>)| {
            py.check_signals()?;
            let value = value?;
            match value.cast::<Case>() {
                Ok(case) if overrides.is_empty => Ok(case.clone().unbind()),
                _ => Py::new(
                    py,
                    Case(case_of(&value, overrides).map_err(|error| numbered(py, number, error))?),
                ),
            }
        };
        Ok(Cases(Arc::new((1..).zip(values).map(case).collect::<PyResult<_>>()?)))
    }

    pub fn iter(&self) -> impl Iterator<Item = &exactpath::Case> {
        self.0.iter().map(|case| &case.get().0)
    }

    /// Copies, for other threads to draw.
    pub fn stream(&self) -> impl Iterator<Item = exactpath::Case> + Send + use<> {
        let cases = self.0.clone();
        (0..cases.len()).map(move |index| cases[index].get().0.clone())
    }
}

fn numbered(py: Python, number: u64, error: PyErr) -> PyErr {
    let class = error.get_type(py);
    if class.is(py.get_type::<PyValueError>()) || class.is(py.get_type::<PyTypeError>()) {
        return PyErr::from_type(class, format!("case {number}: {}", error.value(py)));
    }
    error
}

pub fn case_list(py: Python, cases: Vec<exactpath::Case>) -> PyResult<Bound<PyList>> {
    let list = PyList::empty(py);
    cases.into_iter().try_for_each(|case| py.check_signals().and_then(|()| list.append(Case(case))))?;
    Ok(list)
}

/// The cases of a suite, in any format that the command line reads.
///
/// `source` is a path, an open file, or the suite itself as a string of several lines. The keywords
/// are those of the board and the rule, and override what the suite says.
#[pyfunction]
#[pyo3(signature = (source, **options))]
pub fn read<'py>(
    py: Python<'py>,
    source: &Object,
    options: Option<&Dict<'py>>,
) -> PyResult<Bound<'py, PyList>> {
    let mut keywords = Keywords::new("read", options)?;
    let overrides = keywords.overrides()?;
    keywords.finish()?;
    case_list(py, reading::suite(source, overrides.options)?)
}
