//! `generate`.

use exactpath::{BoardKind, RunError, Skew, SuiteRequest, Swept, parse};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::case::case_list;
use crate::gil::{detached, run_error, should_stop};
use crate::keywords::{Dict, Keywords, parsed, spelled, whole};
use crate::values::{Object, value_error};

/// The draws of `favor_long=True`, as of the bare flag.
const USUAL_DRAWS: u64 = 1000;

/// Makes a list of random cases: those of `exactpath generate` with the same flags.
///
/// Boards: `count`, `seed`, `size` ("8x8", "2-6x2-6" or a pair), `kind` ("scatter", "rooms" or "maze"),
/// `walls` (a percentage, or a pair for a range) and `loops`.
/// Rule: `strides`, `revisit_start`, `loop`, `start`, `target`, `format` and `lengths` ("random", "hard",
/// "all", "none", 12, "10-20" or "70-100%").
/// Choosing: `yes_share`, `distinct`, `one_path`, `favor_long`, `hard_for`, `climb_steps` and `climb_nodes`.
/// Work: `jobs` and `node_limit`.
///
/// `sweep={"walls": range(0, 45, 5)}` makes `count` cases at each value of `size`, `walls`, `loops` or
/// `lengths`, with the value in their tags. Several names make a grid.
#[pyfunction]
#[pyo3(signature = (**options))]
pub fn generate<'py>(py: Python<'py>, options: Option<&Dict<'py>>) -> PyResult<Bound<'py, PyList>> {
    let mut keywords = Keywords::new("generate", options)?;
    let (request, jobs) = (request(&mut keywords)?, keywords.jobs()?);
    let axes = keywords.take("sweep").map_or(Ok(Vec::new()), |sweep| axes(&sweep))?;
    keywords.finish()?;
    let requests = request.swept(&axes).map_err(value_error)?;
    requests.iter().try_for_each(|request| request.cases().map(drop)).map_err(value_error)?;

    let (mut cases, mut skew) = (Vec::new(), Skew::default());
    for request in &requests {
        skew +=
            detached(py, || request.run(jobs, should_stop, |case| cases.push(case)))?.map_err(|error| {
                match error {
                    RunError::Cases(why) if !request.tags.is_empty() => {
                        value_error(format!("at {}: {why}", request.tags))
                    }
                    error => run_error(error),
                }
            })?;
    }
    if skew != Skew::default() {
        let logger = py.import("logging")?.call_method1("getLogger", ("exactpath",))?;
        logger.call_method1("info", (format!("not a fair sample of the sizes and walls: {skew}"),))?;
    }
    case_list(py, cases)
}

fn request(keywords: &mut Keywords) -> PyResult<SuiteRequest> {
    let mut request = SuiteRequest::default();
    for (name, field) in [
        ("count", &mut request.count),
        ("seed", &mut request.seed),
        ("loops", &mut request.loops),
        ("climb_steps", &mut request.climb_steps),
        ("climb_nodes", &mut request.climb_nodes),
        ("node_limit", &mut request.node_limit),
    ] {
        *field = keywords.amount(name)?.unwrap_or(*field);
    }
    if let Some(size) = keywords.get("size", &["x", "-"], parse::size)? {
        [request.rows, request.cols] = size;
    }
    let kinds = [("scatter", BoardKind::Scatter), ("rooms", BoardKind::Rooms), ("maze", BoardKind::Maze)];
    request.kind = keywords.choice("kind", &kinds)?.unwrap_or_default();
    request.walls = keywords.noting("walls", &["-"], parse::percents)?;
    request.strides =
        keywords.get("strides", &[","], parse::strides)?.map(|pattern| pattern.strides().to_vec());
    request.revisit_start = keywords.switch("revisit_start")?;
    request.looping = keywords.switch("loop")?;
    request.start = keywords.get("start", &[","], str::parse)?;
    request.target = keywords.get("target", &[","], str::parse)?;
    for name in ["length", "lengths"] {
        request.lengths = keywords.noting(name, &["-"], parse::lengths)?.or(request.lengths);
    }
    request.format = keywords.format()?;
    request.yes_share = keywords.get("yes_share", &[], parse::share)?;
    request.distinct = keywords.switch("distinct")?;
    request.one_path = keywords.switch("one_path")?;
    let draws = |text: &str| match text {
        "True" => Ok(USUAL_DRAWS),
        "False" => Ok(0),
        _ => parse::amount(whole(text)),
    };
    request.favor_long = keywords.get("favor_long", &[], draws)?.unwrap_or(0);
    request.hard_for = keywords.get("hard_for", &[], str::parse)?;
    Ok(request)
}

/// From a dict of names and values, or from one or several of what the flag takes.
fn axes(sweep: &Object) -> PyResult<Vec<Vec<Swept>>> {
    let texts: Vec<String> = if let Ok(axes) = sweep.cast::<PyDict>() {
        let text = |(name, values): (Object, Object)| {
            let joints: &[&str] = if name.eq("size")? { &[",", "x", "-"] } else { &[",", "-"] };
            Ok(format!("{name}={}", spelled(&values, joints)?))
        };
        axes.iter().map(text).collect::<PyResult<_>>()?
    } else if sweep.is_instance_of::<PyString>() {
        vec![sweep.to_string()]
    } else {
        sweep.extract()?
    };
    texts.iter().map(|text| parsed("sweep", sweep, text, parse::sweep)).collect()
}
