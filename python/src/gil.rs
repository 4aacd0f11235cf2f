//! Work without the GIL that Ctrl-C can stop.
//!
//! Python runs signal handlers on its own thread, so the work itself asks for them now and then. No
//! thread is kept between calls, which makes `fork` safe.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use exactpath::{Config, Limits, RunError, Solver};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// Taking the GIL from a busy thread costs 5 ms.
const BETWEEN_CHECKS: Duration = Duration::from_millis(100);

thread_local! {
    /// When signals are next checked. `None` on a thread that Python did not call from.
    static NEXT_CHECK: Cell<Option<Instant>> = const { Cell::new(None) };
    /// What Python raised during the work in hand.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// Runs `work` without the GIL. It fails with what was raised in [`attached`], or on a panic.
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    NEXT_CHECK.set(NEXT_CHECK.get().or_else(|| Some(Instant::now())));
    let result = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    if let Some(raised) = RAISED.take() {
        return Err(raised);
    }
    // PyO3's own `PanicException` passes `except Exception`, and so ends a pool's worker.
    result.map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        PyRuntimeError::new_err(format!(
            "a panic, which is a bug in exactpath: {}",
            message.unwrap_or("no message")
        ))
    })
}

/// Calls Python from the thread that called [`detached`]. `None` if this or an earlier call raised.
pub fn attached<T>(call: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
    if has_raised() {
        return None;
    }
    // A daemon thread may be at work while the interpreter ends, and then has only to stop.
    let called =
        Python::try_attach(call).unwrap_or_else(|| Err(PyRuntimeError::new_err("Python is exiting")));
    called.map_err(|raised| RAISED.set(Some(raised))).ok()
}

fn has_raised() -> bool {
    RAISED.with_borrow(Option::is_some)
}

/// Whether Python has raised something, such as `KeyboardInterrupt`.
pub fn should_stop() -> bool {
    if NEXT_CHECK.get().is_some_and(|due| Instant::now() >= due) {
        attached(|py| py.check_signals());
        NEXT_CHECK.set(Some(Instant::now() + BETWEEN_CHECKS));
    }
    has_raised()
}

/// A solver that Ctrl-C stops, for good.
pub fn solver(config: Config, limits: Limits) -> Solver {
    Solver::new(config, limits).stop_if(should_stop)
}

pub fn run_error<E: std::error::Error>(error: RunError<E>) -> PyErr {
    match error {
        RunError::Cases(error) => PyValueError::new_err(error.to_string()),
        error => PyRuntimeError::new_err(error.to_string()),
    }
}

/// Panics as a solver might, so that the tests can see what comes of it.
#[pyfunction]
pub fn _panic(py: Python) -> PyResult<()> {
    detached(py, || panic!("on purpose"))
}
