//! `paths`.

use std::sync::{Mutex, TryLockError};

use exactpath::{Config, Reason};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::case::case_of;
use crate::gil::{self, detached};
use crate::keywords::{Dict, Keywords};
use crate::values::{Object, value_error};

pyo3::create_exception!(exactpath, LimitError, PyRuntimeError, "A limit cut the paths of a case short.");

/// The iterator that `paths` returns.
#[pyclass(module = "exactpath", frozen)]
pub struct Paths(Mutex<Progress>);

struct Progress {
    paths: exactpath::Paths,
    given: u64,
    most: u64,
    /// What cut it short. It is raised at each later call, so that the end never looks like a true one.
    cut: Option<Reason>,
}

#[pymethods]
impl Paths {
    fn __iter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<String>> {
        // A loop in C, such as that of `list`, runs no signal handlers.
        py.check_signals()?;
        let mut progress = self.0.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => value_error("another thread is taking a path from this iterator"),
            TryLockError::Poisoned(_) => PyRuntimeError::new_err("a panic ended these paths"),
        })?;
        let Progress { paths, given, most, cut } = &mut *progress;
        if cut.is_none() && given < most {
            let next = match paths.size_hint() {
                (0, _) => detached(py, || paths.next()).inspect_err(|_| *cut = Some(Reason::Interrupted))?,
                _ => paths.next(),
            };
            match next.transpose() {
                Ok(path) => return Ok(path.inspect(|_| *given += 1).map(|path| path.to_string())),
                Err(limit) => *cut = Some(limit),
            }
        }
        cut.map_or(Ok(None), |limit| {
            Err(LimitError::new_err(format!("the paths were cut short after {given} ({limit})")))
        })
    }
}

/// Yields each path that obeys the rule, as it is found, written as `Outcome.moves` is.
///
/// `limit=N` stops after N. `sample=N` draws N instead, each uniform over all the paths, with repeats;
/// `seed` fixes the draws. The other keywords are those of the board, the rule and the limits. Where
/// one of those limits is reached, the iterator raises `LimitError`.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn paths<'py>(board: &Object<'py>, options: Option<&Dict<'py>>) -> PyResult<Paths> {
    let mut keywords = Keywords::new("paths", options)?;
    let (overrides, limits) = (keywords.overrides()?, keywords.limits()?);
    let most = keywords.amount("limit")?.unwrap_or(u64::MAX);
    let (draws, seed) = (keywords.amount("sample")?, keywords.amount("seed")?);
    keywords.finish()?;
    let (case, solver) = (case_of(board, &overrides)?, gil::solver(Config::default(), limits));
    let paths = match (draws, seed) {
        (Some(draws), _) => solver.sample(&case.board, &case.rule, draws.min(most), seed.unwrap_or(0)),
        (None, None) => solver.paths(&case.board, &case.rule),
        (None, Some(_)) => return Err(value_error("seed fixes the draws of a sample: give sample=N too")),
    };
    Ok(Paths(Mutex::new(Progress { paths, given: 0, most, cut: None })))
}
