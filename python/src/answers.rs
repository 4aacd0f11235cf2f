//! The answers to the four questions: each is a view of one record.

use std::hash::{Hash, Hasher};

use exactpath::{Field, Path, Question, Record};
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde_json::json;

use crate::case::{Case, rule_keywords};
use crate::values::{self, Object, Pickled, board_svg, is_shown, pair, value_error};

/// A caption sums up an answer that is longer.
const MOST_LETTERS: usize = 60;

/// What all answers have. One is true for yes and false for no, and `bool` refuses an unknown one.
#[pyclass(module = "exactpath", frozen, subclass, eq, hash)]
pub struct Answer {
    case: Case,
    record: Record,
}

/// The answer of `solve`.
#[pyclass(module = "exactpath", frozen, extends = Answer)]
pub struct Outcome;

/// The answer of `longest`. Past a limit, it has the best path so far and the verdict "unknown".
#[pyclass(module = "exactpath", frozen, extends = Answer)]
pub struct Longest;

/// The answer of `lengths`.
#[pyclass(module = "exactpath", frozen, extends = Answer)]
pub struct Lengths;

/// The answer of `count`.
#[pyclass(module = "exactpath", frozen, extends = Answer)]
pub struct Count;

impl Answer {
    /// An object of the class that answers the record's question.
    pub fn object(py: Python, case: Case, record: Record) -> PyResult<Object> {
        let (question, answer) = (record.question(), PyClassInitializer::from(Answer { case, record }));
        Ok(match question {
            Question::Longest => Bound::new(py, answer.add_subclass(Longest))?.into_any(),
            Question::Lengths => Bound::new(py, answer.add_subclass(Lengths))?.into_any(),
            Question::Count(_) => Bound::new(py, answer.add_subclass(Count))?.into_any(),
            _ => Bound::new(py, answer.add_subclass(Outcome))?.into_any(),
        })
    }

    fn field<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
        values::field(py, self.record.get(name).as_ref())
    }

    fn text(&self, name: &str) -> Option<String> {
        Some(match self.record.get(name)? {
            Field::Text(text) => text.into(),
            Field::Integer(integer) => integer.to_string(),
            Field::List(list) => format!("{list:?}"),
            Field::Float(float) => float.to_string(),
            Field::Boolean(boolean) => boolean.to_string(),
        })
    }

    fn path(&self) -> Option<Path> {
        self.text("moves")?.parse().ok()
    }

    fn cells(&self) -> Option<Vec<(usize, usize)>> {
        let path = self.path()?;
        Some(path.cells(path.start().or(self.case.0.board.fixed_start())?).map(pair).collect())
    }

    /// The attribute that holds the answer, and its value.
    fn gist(&self) -> (&'static str, Option<String>) {
        match self.record.question() {
            Question::Longest => ("length", self.text("longest")),
            Question::Lengths => ("lengths", self.text("lengths")),
            Question::Count(_) => {
                let inexact =
                    ["at_least", "estimate_log10"].into_iter().find(|name| self.record.get(name).is_some());
                let name = inexact.unwrap_or("count");
                (name, self.text(name))
            }
            _ => ("moves", self.text("moves").map(|moves| format!("'{moves}'"))),
        }
    }
}

/// The work that it took makes no difference.
impl PartialEq for Answer {
    fn eq(&self, other: &Answer) -> bool {
        let agree = |name| self.record.get(name) == other.record.get(name);
        self.case == other.case
            && self.gist() == other.gist()
            && ["verdict", "length", "moves", "bound", "by_length"].into_iter().all(agree)
    }
}

impl Hash for Answer {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.case.hash(hasher);
    }
}

#[pymethods]
impl Answer {
    /// "yes", "no", or "unknown" if a limit was reached first.
    #[getter]
    fn verdict(&self) -> String {
        self.text("verdict").unwrap_or_default()
    }

    /// What settled the case, or the limit that left it open.
    #[getter]
    fn reason(&self) -> String {
        self.text("reason").unwrap_or_default()
    }

    /// The work done, as a dict of `nodes`, `micros`, `cached`, `pruned` and `memo`.
    #[getter]
    fn stats<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::json(py, &json!(self.record)["stats"])
    }

    /// The case that was asked about.
    #[getter]
    fn case(&self) -> Case {
        Case(self.case.0.clone())
    }

    /// The board with the path, under the answer, as an SVG document.
    fn svg(&self) -> String {
        let exactpath::Case { board, rule, .. } = &self.case.0;
        let heeds_length = self.record.get("length").is_some() || rule.uses_all_cells();
        let rule = match self.record.question() {
            Question::Solve | Question::Count(_) if heeds_length => rule.clone(),
            _ => rule.clone().with_length(None),
        };
        let said = match (self.gist(), self.verdict().as_str()) {
            (("length", Some(best)), "unknown") => {
                format!("longest {best} to {} ({})", self.text("bound").unwrap_or_default(), self.reason())
            }
            (("length", Some(length)), _) => format!("longest {length}"),
            (("moves", _), "yes") => "yes".into(),
            (("lengths", Some(list)), _) if list.len() > MOST_LETTERS => {
                let lengths: Vec<&str> = list.trim_matches(['[', ']']).split(", ").collect();
                format!("{} lengths, from {} to {}", lengths.len(), lengths[0], lengths[lengths.len() - 1])
            }
            (("count", Some(digits)), _) if digits.len() > MOST_LETTERS => {
                format!("a count of {} digits", digits.len())
            }
            ((name, Some(value)), _) => format!("{name} {value}"),
            ((_, None), verdict) => format!("{verdict} ({})", self.reason()),
        };
        board_svg(board, &rule, &format!("{}: {said}", rule_keywords(&rule)), self.path())
    }

    fn _repr_svg_(&self) -> Option<String> {
        is_shown(&self.case.0.board).then(|| self.svg())
    }

    fn __bool__(&self) -> PyResult<bool> {
        is_yes(&self.verdict())
    }

    fn __repr__(this: &Bound<Answer>) -> PyResult<String> {
        let (answer, class, (name, value)) = (this.get(), this.get_type().name()?, this.get().gist());
        let value = value.as_deref().unwrap_or("None");
        Ok(format!("{class}(verdict='{}', {name}={value}, reason='{}')", answer.verdict(), answer.reason()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Pickled<'py>> {
        Ok((
            py.get_type::<Answer>().getattr("_restore")?,
            (json!([self.case.state(), self.record]).to_string(),),
        ))
    }

    #[classmethod]
    fn _restore<'py>(class: &Bound<'py, PyType>, state: &str) -> PyResult<Object<'py>> {
        let (case, record) = serde_json::from_str(state).map_err(value_error)?;
        Answer::object(class.py(), Case::from_state(case).map_err(value_error)?, record)
    }
}

/// An unknown verdict must not pass for a no.
fn is_yes(verdict: &str) -> PyResult<bool> {
    match verdict {
        "unknown" => {
            Err(value_error("a limit was reached, so the answer is neither true nor false: use .verdict"))
        }
        verdict => Ok(verdict == "yes"),
    }
}

#[pymethods]
impl Outcome {
    /// The path as one of UDLR a step, after `ROW,COL:` where the start is free; or None.
    #[getter]
    fn moves(this: &Bound<Self>) -> Option<String> {
        this.as_super().get().text("moves")
    }

    /// The `(row, col)` of each cell of the path, from its start; or None.
    #[getter]
    fn cells(this: &Bound<Self>) -> Option<Vec<(usize, usize)>> {
        this.as_super().get().cells()
    }

    /// The length asked for, or else that of the path; or None.
    #[getter]
    fn length<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        this.as_super().get().field(this.py(), "length")
    }
}

#[pymethods]
impl Longest {
    /// The length of the longest path found, or None.
    #[getter]
    fn length<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        this.as_super().get().field(this.py(), "longest")
    }

    /// No path is longer than this. None if there is no path.
    #[getter]
    fn bound<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        this.as_super().get().field(this.py(), "bound")
    }

    /// As `Outcome.moves`.
    #[getter]
    fn moves(this: &Bound<Self>) -> Option<String> {
        this.as_super().get().text("moves")
    }

    /// As `Outcome.cells`.
    #[getter]
    fn cells(this: &Bound<Self>) -> Option<Vec<(usize, usize)>> {
        this.as_super().get().cells()
    }
}

#[pymethods]
impl Lengths {
    /// Every length that some path has, rising; or None past a limit.
    #[getter]
    fn lengths(this: &Bound<Self>) -> Option<Vec<u64>> {
        if let Field::List(lengths) = this.as_super().get().record.get("lengths")? {
            Some(lengths)
        } else {
            None
        }
    }
}

#[pymethods]
impl Count {
    /// The exact number of paths, or None: past a limit, and beside a lower bound or an estimate.
    #[getter]
    fn count<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        values::count(this.py(), this.as_super().get().record.get("count").as_ref())
    }

    /// With `by_length`, the number of paths of each length that has any; or None.
    #[getter]
    fn by_length<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        values::by_length(this.py(), this.as_super().get().record.get("by_length").as_ref())
    }

    /// Where `at_most` stopped it, there are this many paths or more; or None.
    #[getter]
    fn at_least<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        this.as_super().get().field(this.py(), "at_least")
    }

    /// The logarithm of an estimate, or None.
    #[getter]
    fn estimate_log10<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        this.as_super().get().field(this.py(), "estimate_log10")
    }

    /// The standard error of an estimate, as a fraction of it; or None.
    #[getter]
    fn relative_error<'py>(this: &Bound<'py, Self>) -> PyResult<Object<'py>> {
        this.as_super().get().field(this.py(), "relative_error")
    }
}
