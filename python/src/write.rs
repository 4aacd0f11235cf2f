//! `write`.

use std::io::ErrorKind;
use std::path::PathBuf;

use exactpath::Format;
use pyo3::exceptions::PyFileExistsError;
use pyo3::prelude::*;

use crate::case::Cases;
use crate::gil::detached;
use crate::keywords::{Dict, Keywords};
use crate::values::{Object, value_error, warn};

/// Saves cases as a suite that the command line and `read` take.
///
/// `destination` is a path, or a file that is open for text. A path is written whole or not at all, and
/// one that holds anything else is replaced only with `force=True`. `format` is "jsonl" by default, which
/// alone keeps names and tags; a format that cannot hold a case's rule is refused. The other keywords are
/// those of the board and the rule, and override what a case says.
#[pyfunction]
#[pyo3(signature = (cases, destination, **options))]
pub fn write(cases: &Object, destination: &Object, options: Option<&Dict>) -> PyResult<()> {
    let (py, mut keywords) = (cases.py(), Keywords::new("write", options)?);
    let (format, force) = (keywords.format()?.unwrap_or(Format::Jsonl), keywords.switch("force")?);
    let overrides = keywords.overrides()?;
    keywords.finish()?;
    let cases = Cases::new(cases, &overrides)?;
    let suite = detached(py, || format.suite(cases.iter()))?.map_err(value_error)?;
    if cases.iter().any(|case| case.rule.revisit_start()) {
        warn(py, "a suite does not hold revisit_start: read this one with it, or with --revisit-start")?;
    }
    if destination.hasattr("write")? {
        return destination.call_method1("write", (suite,)).map(drop);
    }
    let path: PathBuf = destination.extract()?;
    detached(py, || Format::save(&suite, &path, force))?.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            PyFileExistsError::new_err(format!("{error}: name another file, or give force=True"))
        }
        _ => error.into(),
    })
}
