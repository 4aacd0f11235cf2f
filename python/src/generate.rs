//! `generate`.

use exactpath::{Skew, SuiteRequest, Swept, parse};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString};

use crate::case::{case_list, tags_of};
use crate::gil::{detached, run_error, should_stop};
use crate::keywords::{Dict, Keywords, parsed, spelled};
use crate::values::{Object, value_error};

/// Makes a list of random cases: those of `exactpath generate` with the same flags.
///
/// Suite: `count`, `seed`, `judge`, `format`, `tags` (a dict), `jobs` and `node_limit`.
/// Boards: `size` ("8x8", "2-6x2-6" or a pair), `kind` ("scatter", "rooms" or "maze"), `walls` (a
/// percentage, or a pair for a range) and `loops`.
/// Rule: `strides`, `revisit_start`, `loop`, `start`, `target` and `lengths` ("random", "hard", "all",
/// "none", 12, "10-20" or "70-100%").
/// Puzzles: `puzzle` ("order" or "steps"), `fences` and `rising`. See each case's `tags["difficulty"]`.
/// Choosing: `yes_share`, `distinct`, `one_path`, `favor_long`, `hard_for`, `climb_steps` and `climb_nodes`.
///
/// `sweep={"walls": range(0, 45, 5), "strides": [1, (1, 2)]}` makes `count` cases at each combination of
/// values, with those in their tags. It takes `size`, `rows`, `cols`, `kind`, `walls`, `loops`, `strides`
/// and `lengths`. The boards that were rejected are logged to "exactpath" at level INFO.
#[pyfunction]
#[pyo3(signature = (**options))]
pub fn generate<'py>(py: Python<'py>, options: Option<&Dict<'py>>) -> PyResult<Bound<'py, PyList>> {
    let mut keywords = Keywords::new("generate", options)?;
    let (request, jobs) = (request(&mut keywords)?, keywords.jobs()?);
    let axes = keywords.take("sweep").map_or(Ok(Vec::new()), |sweep| axes(&sweep))?;
    keywords.finish()?;
    let (mut cases, mut skew) = (Vec::new(), Skew::default());
    for point in request.swept(&axes).map_err(value_error)? {
        skew += detached(py, || point.run(jobs, should_stop, |case| cases.push(case)))?.map_err(run_error)?;
    }
    if skew != Skew::default() {
        let logger = py.import("logging")?.call_method1("getLogger", ("exactpath",))?;
        logger.call_method1("info", (format!("not a fair sample of the sizes and walls: {skew}"),))?;
    }
    case_list(py, cases)
}

/// What joins the items of a sequence that is the value of `name`, at each depth.
fn joints(name: &str) -> &'static [&'static str] {
    match name {
        "size" => &["x", "-"],
        "strides" | "start" | "target" => &[","],
        _ => &["-"],
    }
}

fn request(keywords: &mut Keywords) -> PyResult<SuiteRequest> {
    let mut request = SuiteRequest::default();
    for option in parse::REQUEST_OPTIONS {
        let others = if option.names == ["tag"] { &["tags"][..] } else { &[] };
        for name in option.names.iter().chain(others).map(|name| name.replace('-', "_")) {
            let Some(value) = keywords.take(&name) else { continue };
            let texts = match (spelled(&value, joints(&name))?, option.bare) {
                // A dict keeps the types of its values, which text would lose.
                _ if !others.is_empty() && value.cast::<PyMapping>().is_ok() => {
                    request.tags = tags_of(&value)?;
                    continue;
                }
                _ if !others.is_empty() => flag_texts(&value)?,
                (text, Some(bare)) if text == "True" => vec![bare.into()],
                (text, Some(_)) if text == "False" => vec![],
                (text, _) => vec![text],
            };
            for text in texts {
                parsed(&name, &value, &text, |text, notify| option.set(&mut request, text, notify))?;
            }
        }
    }
    Ok(request)
}

/// One or several of what a repeatable flag takes.
fn flag_texts(value: &Object) -> PyResult<Vec<String>> {
    if value.is_instance_of::<PyString>() { Ok(vec![value.to_string()]) } else { value.extract() }
}

fn axes(sweep: &Object) -> PyResult<Vec<Vec<Swept>>> {
    let text = |(name, values): (Object, Object)| {
        let name = name.to_string();
        let between = if name == "strides" { "/" } else { "," };
        Ok(format!("{name}={}", spelled(&values, &[&[between], joints(&name)].concat())?))
    };
    let texts = match sweep.cast::<PyDict>() {
        Ok(axes) => axes.iter().map(text).collect::<PyResult<_>>()?,
        Err(_) => flag_texts(sweep)?,
    };
    texts.iter().map(|text| parsed("sweep", sweep, text, parse::sweep)).collect()
}
