//! `explain`.

use exactpath::{Config, Picture};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::case::case_of;
use crate::gil::{self, detached};
use crate::keywords::{Dict, Keywords};
use crate::values::{Object, is_shown};

/// Why a case has its answer. `print` shows the sentences over the marked board, and a notebook draws it.
#[pyclass(module = "exactpath", frozen, eq)]
#[derive(PartialEq)]
pub struct Explanation {
    /// "yes", "no", or "unknown" if a limit was reached first.
    #[pyo3(get)]
    verdict: String,
    /// The argument, in words.
    #[pyo3(get)]
    sentences: Vec<String>,
    text: String,
    svg: String,
    is_shown: bool,
}

type State = (String, Vec<String>, String, String, bool);

#[pymethods]
impl Explanation {
    /// The sentences and the marked board, as an SVG document.
    fn svg(&self) -> &str {
        &self.svg
    }

    fn _repr_svg_(&self) -> Option<&str> {
        self.is_shown.then_some(&self.svg)
    }

    fn __str__(&self) -> &str {
        &self.text
    }

    fn __repr__(&self) -> &str {
        self.text.trim_end()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (State,))> {
        let state = (
            self.verdict.clone(),
            self.sentences.clone(),
            self.text.clone(),
            self.svg.clone(),
            self.is_shown,
        );
        Ok((py.get_type::<Explanation>().getattr("_restore")?, (state,)))
    }

    #[classmethod]
    fn _restore(_class: &Bound<PyType>, state: State) -> Explanation {
        let (verdict, sentences, text, svg, is_shown) = state;
        Explanation { verdict, sentences, text, svg, is_shown }
    }
}

/// Says why `board` has its verdict or, with `longest=True`, why no path is longer than the longest.
///
/// The other keywords are those of the board, the rule and the limits.
#[pyfunction]
#[pyo3(signature = (board, **options))]
pub fn explain<'py>(board: &Object<'py>, options: Option<&Dict<'py>>) -> PyResult<Explanation> {
    let mut keywords = Keywords::new("explain", options)?;
    let (overrides, limits) = (keywords.overrides()?, keywords.limits()?);
    let explain = if keywords.switch("longest")? { Picture::explain_longest } else { Picture::explain };
    keywords.finish()?;
    let case = case_of(board, &overrides)?;
    detached(board.py(), || {
        let is_shown = is_shown(&case.board);
        let (verdict, picture) = explain(&mut gil::solver(Config::default(), limits), case);
        // Drawing a large board takes long, and nobody waits for it after Ctrl-C.
        let (text, svg) =
            if gil::should_stop() { Default::default() } else { (picture.to_string(), picture.svg()) };
        Explanation {
            verdict: verdict.to_string(),
            sentences: picture.sentences().map(String::from).collect(),
            text,
            svg,
            is_shown,
        }
    })
}
