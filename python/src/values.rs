//! The library's values as Python's.

use std::collections::BTreeMap;
use std::ffi::CString;

use exactpath::{BigUint, Cell, Field, Picture};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PyTuple};
use serde_json::Value;

/// The SVG of a larger board would bloat a notebook that did not ask for it.
const MOST_CELLS_SHOWN: usize = 512 * 512;

pub type Object<'py> = Bound<'py, PyAny>;

/// What `__reduce__` returns: a callable, and the text from which it makes the object again.
pub type Pickled<'py> = (Object<'py>, (String,));

pub fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn warn(py: Python, message: &str) -> PyResult<()> {
    let message = CString::new(message.replace('\0', "\u{FFFD}"))?;
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1)
}

pub fn pair(cell: Cell) -> (usize, usize) {
    (cell.row, cell.col)
}

pub fn field<'py>(py: Python<'py>, field: Option<&Field>) -> PyResult<Object<'py>> {
    match field {
        None => Ok(py.None().into_bound(py)),
        Some(Field::Integer(integer)) => integer.into_bound_py_any(py),
        Some(Field::Float(float)) => float.into_bound_py_any(py),
        Some(Field::Boolean(boolean)) => boolean.into_bound_py_any(py),
        Some(Field::Text(text)) => text.into_bound_py_any(py),
        Some(Field::List(list)) => PyTuple::new(py, list).map(Bound::into_any),
    }
}

/// A count, from its decimal digits. `int` itself refuses more than 4,300 of them.
pub fn count<'py>(py: Python<'py>, digits: Option<&Field>) -> PyResult<Object<'py>> {
    let Some(Field::Text(digits)) = digits else { return field(py, None) };
    if let Ok(small) = digits.parse::<u64>() {
        return small.into_bound_py_any(py);
    }
    let bytes = digits.parse::<BigUint>().map_err(value_error)?.to_bytes_le();
    py.get_type::<PyInt>().call_method1("from_bytes", (PyBytes::new(py, &bytes), "little"))
}

/// A dict of counts by length, from a record's JSON.
pub fn by_length<'py>(py: Python<'py>, json: Option<&Field>) -> PyResult<Object<'py>> {
    let Some(Field::Text(json)) = json else { return field(py, None) };
    let dict = PyDict::new(py);
    for (length, digits) in serde_json::from_str::<BTreeMap<u64, &str>>(json).map_err(value_error)? {
        dict.set_item(length, count(py, Some(&Field::Text(digits.into())))?)?;
    }
    Ok(dict.into_any())
}

pub fn json<'py>(py: Python<'py>, value: &Value) -> PyResult<Object<'py>> {
    match value {
        Value::Null => field(py, None),
        Value::Bool(boolean) => boolean.into_bound_py_any(py),
        Value::Number(number) => match number.as_i128() {
            Some(integer) => integer.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            items.iter().map(|item| json(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Object(items) => dict(py, items).map(Bound::into_any),
    }
}

pub fn dict<'a, 'py>(
    py: Python<'py>,
    items: impl IntoIterator<Item = (impl AsRef<str>, &'a Value)>,
) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    items.into_iter().try_for_each(|(name, value)| dict.set_item(name.as_ref(), json(py, value)?))?;
    Ok(dict)
}

/// Whether a notebook draws `board` unasked.
pub fn is_shown(board: &exactpath::Board) -> bool {
    board.rows() * board.cols() <= MOST_CELLS_SHOWN
}

/// A board with the clues of `rule`, under its size and `details`.
pub fn board_svg(
    board: &exactpath::Board,
    rule: &exactpath::Rule,
    details: &str,
    path: Option<exactpath::Path>,
) -> String {
    Picture::with_clues(&format!("{}×{}{details}", board.rows(), board.cols()), board.clone(), rule, path)
        .svg()
}
