//! One question about many cases, answered as flat dicts.

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use exactpath::{CountOf, FileError, Question, Reason, Record, Runner, Solved, Solver, Start};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::case::Cases;
use crate::gil::{attached, detached, run_error, should_stop};
use crate::keywords::{Dict, Keywords};
use crate::progress::{Gauge, Progress};
use crate::table::{Editor, Edits, Table};
use crate::values::{Object, value_error, warn};

/// Records that become dicts in one turn with the GIL: a few milliseconds' worth.
const BATCH: u64 = 2048;
const BATCHES_AHEAD: usize = 8;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// A float holds every whole number up to this one.
const MOST_EXACT_FLOAT: u64 = 1 << 53;

/// Answers each of `cases` on `jobs` threads, and returns a flat dict for each, in their order.
///
/// The keys are the columns of `--output csv`, with a `tags.NAME` for each tag. `question` is "solve",
/// "longest", "lengths" or "count", and the other keywords are those of `solve`.
///
/// With `out`, each result is saved at once to that `.jsonl` or `.csv` file, which the command line can
/// go on with too. `resume=True` keeps the results that are there, `retry=True` also works the undecided
/// ones again under other limits, and `force=True` replaces an unfinished run. The dicts are then those
/// of the whole file. `progress` is True, False or a function of (done, total); by default, a long
/// call shows it on a terminal and in a notebook.
#[pyfunction]
#[pyo3(signature = (cases, **options))]
pub fn solve_many<'py>(cases: &Object<'py>, options: Option<&Dict<'py>>) -> PyResult<Bound<'py, PyList>> {
    let py = cases.py();
    let mut keywords = Keywords::new("solve_many", options)?;
    let (overrides, config, limits, cache) =
        (keywords.overrides()?, keywords.config()?, keywords.limits()?, keywords.cache()?);
    let questions = [
        ("solve", Question::Solve),
        ("longest", Question::Longest),
        ("lengths", Question::Lengths),
        ("count", Question::Count(CountOf::AllLengths)),
        ("count-own", Question::Count(CountOf::OwnLength)),
    ];
    let question = match keywords.choice("question", &questions)? {
        Some(Question::Count(CountOf::AllLengths)) => keywords.count_question(&overrides)?,
        question => question.unwrap_or(Question::Solve),
    };
    let (file, mut progress) = (file(&mut keywords)?, Progress::new(py, keywords.take("progress"))?);
    keywords.finish()?;
    let cases = Cases::new(cases, &overrides.for_question(question))?;

    let (mut table, is_stopped) = (Table::new(py), Arc::new(AtomicBool::new(false)));
    let (stop, gauge) = (is_stopped.clone(), Gauge::default());
    let solver = Solver::new(config, limits).stop_if(move || is_stopped.load(Relaxed));
    // Only one thread can make dicts, so another does all else that takes the answers in order.
    let (ended, fault) = detached(py, || {
        thread::scope(|scope| {
            let (sender, batches) = sync_channel(BATCHES_AHEAD);
            let run = scope.spawn(|| {
                cache.with(|cache| {
                    let runner = Runner::new(question, &solver).jobs(limits.threads);
                    let runner = runner.stop_if(|| stop.load(Relaxed));
                    let runner = cache.cloned().into_iter().fold(runner, Runner::cache);
                    let mut courier =
                        Courier { editor: Editor::default(), sender, records: 0, first_panic: None };
                    match &file {
                        Some(file) => answer_into(file, runner, &cases, &gauge, &mut courier),
                        None => answer(runner, question, &cases, &gauge, &mut courier),
                    }?;
                    courier.send();
                    PyResult::Ok(courier.first_panic)
                })
            });
            while !should_stop() {
                if progress.is_due() {
                    attached(|py| progress.report(py, &gauge));
                }
                match batches.recv_timeout(BETWEEN_LOOKS) {
                    Ok(edits) => _ = attached(|py| table.extend(py, &edits)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
            stop.store(true, Relaxed);
            drop(batches);
            run.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    })?;
    let panic =
        ended?.map(|case| format!("case {case} is left unknown by a panic, which is a bug in exactpath"));
    progress.finish(py, &gauge)?;
    fault.into_iter().chain(panic).try_for_each(|warning| warn(py, &warning))?;
    let dicts = table.dicts.into_bound(py);
    if matches!(question, Question::Count(_)) {
        keep_counts_exact(&dicts)?;
    }
    Ok(dicts)
}

/// The file that the keywords name, and how to start on it.
fn file(keywords: &mut Keywords) -> PyResult<Option<(PathBuf, Start)>> {
    let out: Option<PathBuf> = keywords.take("out").map(|out| out.extract()).transpose()?;
    let start = match (keywords.switch("retry")?, keywords.switch("resume")?, keywords.switch("force")?) {
        (true, ..) => Start::Retry,
        (_, true, _) => Start::Resume,
        (.., true) => Start::Forced,
        _ => Start::Afresh,
    };
    if out.is_none() && start != Start::Afresh {
        return Err(value_error("resume, retry and force need a file: give out="));
    }
    Ok(out.map(|out| (out, start)))
}

/// Takes records to the thread that makes the dicts.
struct Courier {
    editor: Editor,
    sender: SyncSender<Edits>,
    records: u64,
    first_panic: Option<u64>,
}

impl Courier {
    /// False once nobody waits for more.
    fn add(&mut self, record: &Record, is_panic: bool) -> bool {
        self.records += 1;
        self.first_panic = self.first_panic.or(is_panic.then_some(self.records));
        self.editor.add(record);
        !self.records.is_multiple_of(BATCH) || self.send()
    }

    fn send(&mut self) -> bool {
        self.sender.send(self.editor.take()).is_ok()
    }
}

fn answer(
    runner: Runner,
    question: Question,
    cases: &Cases,
    gauge: &Gauge,
    courier: &mut Courier,
) -> PyResult<()> {
    let total = cases.iter().count() as u64;
    gauge.set(0, total);
    let ran = runner.run(cases.stream(), |Solved { number, case, answer, stats, time, .. }| {
        courier.add(
            &Record::new(number, case, question, &answer, &stats, time),
            answer.reason() == Reason::Panic,
        );
        gauge.set(number, total);
    });
    ran.map_err(run_error)
}

fn answer_into(
    (path, start): &(PathBuf, Start),
    runner: Runner,
    cases: &Cases,
    gauge: &Gauge,
    courier: &mut Courier,
) -> PyResult<()> {
    let panic = Some(exactpath::Field::Text(Reason::Panic.to_string().into()));
    for record in runner
        .run_to_file(cases.stream(), path, *start, |done, total| gauge.set(done, total))
        .map_err(file_error)?
    {
        let record = record.map_err(file_error)?;
        if !courier.add(&record, record.get("reason") == panic) {
            break;
        }
    }
    Ok(())
}

fn file_error(error: FileError) -> PyErr {
    let keywords = error.remedies.iter().map(|start| match start {
        Start::Resume => "resume=True to go on with it",
        Start::Retry => "retry=True to go on under other limits",
        Start::Forced | Start::Afresh => "only force=True to replace it",
    });
    match keywords.collect::<Vec<_>>().join(", or ") {
        _ if !error.is_refusal => PyOSError::new_err(error.to_string()),
        none if none.is_empty() => value_error(error),
        advice => value_error(format!("{error}; give {advice}")),
    }
}

/// pandas makes floats of a column of ints that has a None, but not of one that has its own `NA`.
fn keep_counts_exact(dicts: &Bound<PyList>) -> PyResult<()> {
    let (mut unknown, mut would_round) = (Vec::new(), false);
    for dict in dicts {
        match dict.get_item("count")? {
            count if count.is_none() => unknown.push(dict),
            count => would_round |= count.gt(MOST_EXACT_FLOAT)?,
        }
    }
    if would_round
        && !unknown.is_empty()
        && let Ok(pandas) = dicts.py().import("pandas")
    {
        unknown.iter().try_for_each(|dict| dict.set_item("count", pandas.getattr("NA")?))?;
    }
    Ok(())
}
