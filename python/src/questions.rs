//! One question about one case, on the calling thread.

use std::cell::Cell;
use std::time::Instant;

use exactpath::{Question, Record, Solver};
use pyo3::prelude::*;

use crate::answers::Answer;
use crate::case::{Case, case_of};
use crate::gil::{self, detached};
use crate::keywords::{Dict, Keywords, Overrides};
use crate::values::{Object, warn};

thread_local! {
    /// The solver of the last call that ended well, with its tables.
    static SPARE: Cell<Option<Box<Solver>>> = const { Cell::new(None) };
}

fn ask<'py>(
    function: &'static str,
    question: fn(&mut Keywords<'py>, &Overrides) -> PyResult<Question>,
    board: &Object<'py>,
    options: Option<&Dict<'py>>,
) -> PyResult<Object<'py>> {
    let py = board.py();
    let mut keywords = Keywords::new(function, options)?;
    let (overrides, config, limits, cache) =
        (keywords.overrides()?, keywords.config()?, keywords.limits()?, keywords.cache()?);
    let question = question(&mut keywords, &overrides)?;
    keywords.finish()?;
    let case = case_of(board, &overrides.for_question(question))?;

    let spare = SPARE.take().filter(|solver| solver.config() == config);
    let mut solver = spare.unwrap_or_else(|| Box::new(gil::solver(config, limits)));
    solver.set_limits(limits);
    let (record, fault) = detached(py, || {
        cache.with(|cache| {
            let started = Instant::now();
            let answer = match cache {
                Some(cache) => cache.answer(question, &mut solver, &case.board, &case.rule),
                None => question.ask(&mut solver, &case),
            };
            Record::new(1, case.clone(), question, &answer, solver.stats(), started.elapsed())
        })
    })?;
    SPARE.set(Some(solver));
    fault.map_or(Ok(()), |fault| warn(py, &fault))?;
    Answer::object(py, Case(case), record)
}

/// Decides whether `board` has a path that obeys the rule, and finds one. With no length, any will do.
///
/// `help(exactpath)` lists the kinds of board, and the keywords.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn solve<'py>(board: &Object<'py>, options: Option<&Dict<'py>>) -> PyResult<Object<'py>> {
    ask("solve", |_, _| Ok(Question::Solve), board, options)
}

/// Finds the longest path, whatever length the case has. It takes the keywords of `solve`.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn longest<'py>(board: &Object<'py>, options: Option<&Dict<'py>>) -> PyResult<Object<'py>> {
    ask("longest", |_, _| Ok(Question::Longest), board, options)
}

/// Finds every length that some path has. It takes the keywords of `solve`.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn lengths<'py>(board: &Object<'py>, options: Option<&Dict<'py>>) -> PyResult<Object<'py>> {
    ask("lengths", |_, _| Ok(Question::Lengths), board, options)
}

/// Counts the paths of the case's length, or all if it has none. It takes the keywords of `solve`.
///
/// `length="any"` counts all, whatever length a `Case` has. One of these may be given:
///
/// - `at_most=N` stops at N paths, and then gives `at_least`.
/// - `by_length=True` counts the paths of each length.
/// - `estimate=True`, with a `seed`, gives `estimate_log10` and `relative_error` where the count does not come
///   within `time_limit` (here 10 s by default) or `node_limit`.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn count<'py>(board: &Object<'py>, options: Option<&Dict<'py>>) -> PyResult<Object<'py>> {
    ask("count", Keywords::count_question, board, options)
}
