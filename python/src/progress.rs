//! How far a long call is, told to a function or shown on standard error.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyBool;

use crate::values::Object;

/// A call shorter than this shows nothing unasked.
const LONG: Duration = Duration::from_millis(500);
const BETWEEN_REPORTS: Duration = Duration::from_millis(200);

/// Set by the thread that takes the answers, and read by the one that may call Python.
#[derive(Default)]
pub struct Gauge {
    done: AtomicU64,
    total: AtomicU64,
}

impl Gauge {
    pub fn set(&self, done: u64, total: u64) {
        self.total.store(total, Relaxed);
        self.done.store(done, Relaxed);
    }
}

enum Audience {
    Nobody,
    Function(Py<PyAny>),
    Stream(Py<PyAny>),
}

pub struct Progress {
    audience: Audience,
    started: Instant,
    first_report: Duration,
    next_report: Duration,
}

impl Progress {
    /// With no `keyword`, it is shown only where someone watches: on a terminal, or in a notebook.
    pub fn new(py: Python, keyword: Option<Object>) -> PyResult<Progress> {
        let sys = py.import("sys")?;
        let (stderr, next_report) =
            (sys.getattr("stderr")?, if keyword.is_some() { Duration::ZERO } else { LONG });
        let is_shown = match &keyword {
            Some(function) if function.is_callable() => false,
            Some(switch) if switch.is_instance_of::<PyBool>() => switch.is_truthy()?,
            Some(_) => {
                return Err(PyTypeError::new_err("progress is True, False or a function of (done, total)"));
            }
            None => {
                stderr
                    .call_method0("isatty")
                    .is_ok_and(|is_terminal| is_terminal.is_truthy().unwrap_or(false))
                    || sys.getattr("modules")?.contains("ipykernel")?
            }
        };
        let audience = match keyword.filter(|keyword| keyword.is_callable()) {
            Some(function) => Audience::Function(function.unbind()),
            None if is_shown && !stderr.is_none() => Audience::Stream(stderr.unbind()),
            None => Audience::Nobody,
        };
        Ok(Progress { audience, started: Instant::now(), first_report: next_report, next_report })
    }

    pub fn is_due(&self) -> bool {
        !matches!(self.audience, Audience::Nobody) && self.started.elapsed() >= self.next_report
    }

    pub fn report(&mut self, py: Python, gauge: &Gauge) -> PyResult<()> {
        self.next_report = self.started.elapsed() + BETWEEN_REPORTS;
        self.tell(py, gauge, "")
    }

    /// Tells where the call ended, unless it was too short to be shown.
    pub fn finish(&self, py: Python, gauge: &Gauge) -> PyResult<()> {
        if matches!(self.audience, Audience::Stream(_)) && self.started.elapsed() < self.first_report {
            Ok(())
        } else {
            self.tell(py, gauge, "\n")
        }
    }

    fn tell(&self, py: Python, gauge: &Gauge, end: &str) -> PyResult<()> {
        let (done, total) = (gauge.done.load(Relaxed), gauge.total.load(Relaxed));
        match &self.audience {
            Audience::Nobody => Ok(()),
            // Until a file has been looked through, the total is not known.
            _ if total == 0 && end.is_empty() => Ok(()),
            Audience::Function(function) => function.call1(py, (done, total)).map(drop),
            Audience::Stream(stream) => {
                let seconds = self.started.elapsed().as_secs();
                stream.call_method1(py, "write", (format!("\r{done}/{total} cases, {seconds} s{end}"),))?;
                stream.call_method0(py, "flush").map(drop)
            }
        }
    }
}
