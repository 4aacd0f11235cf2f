//! One question about many cases, answered as flat dicts.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use exactpath::{CountOf, Question, Reason, Record, RunError, Runner, Solved, Solver};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::case::Cases;
use crate::gil::{attached, detached, run_error, should_stop};
use crate::keywords::{Dict, Keywords};
use crate::table::{Editor, Edits, Table};
use crate::values::{Object, warn};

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
        ("count", overrides.count_question()),
        ("count-own", Question::Count(CountOf::OwnLength)),
    ];
    let question = keywords.choice("question", &questions)?.unwrap_or(Question::Solve);
    keywords.finish()?;
    let cases = Cases::new(cases, &overrides.for_question(question))?;

    let (mut table, is_stopped) = (Table::new(py), Arc::new(AtomicBool::new(false)));
    let stop = is_stopped.clone();
    let solver = Solver::new(config, limits).stop_if(move || is_stopped.load(Relaxed));
    // Only one thread can make dicts, so another does all else that takes the answers in order.
    let (ended, fault) = detached(py, || {
        thread::scope(|scope| {
            let (sender, batches) = sync_channel(BATCHES_AHEAD);
            let run = scope.spawn(|| {
                cache.with(|cache| {
                    let runner = Runner::new(question, &solver).jobs(limits.threads);
                    answer(cache.cloned().into_iter().fold(runner, Runner::cache), question, &cases, sender)
                })
            });
            while !should_stop() {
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
    let panic = ended
        .map_err(run_error)?
        .map(|case| format!("case {case} is left unknown by a panic, which is a bug in exactpath"));
    fault.into_iter().chain(panic).try_for_each(|warning| warn(py, &warning))?;
    let dicts = table.dicts.into_bound(py);
    if matches!(question, Question::Count(_)) {
        keep_counts_exact(&dicts)?;
    }
    Ok(dicts)
}

/// Sends the records of `cases`. Returns the first case that panicked, if any did.
fn answer(
    runner: Runner,
    question: Question,
    cases: &Cases,
    sender: SyncSender<Edits>,
) -> Result<Option<u64>, RunError> {
    let (mut editor, mut first_panic) = (Editor::default(), None);
    // A send fails only once the run is being stopped.
    runner.run(cases.stream(), |Solved { number, case, answer, stats, time, .. }| {
        first_panic = first_panic.or((answer.reason() == Reason::Panic).then_some(number));
        editor.add(&Record::new(number, case, question, &answer, &stats, time));
        if number.is_multiple_of(BATCH) {
            _ = sender.send(editor.take());
        }
    })?;
    _ = sender.send(editor.take());
    Ok(first_panic)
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
