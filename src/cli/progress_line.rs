//! The progress bar of a long run, on a terminal only.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::output::Output;
use super::signals::Signals;
use crate::batch::Failure;
use crate::budget::{Handle, Progress};
use crate::solver::Solver;

/// A run or a case shorter than this is not shown.
const LONG: Duration = Duration::from_millis(500);

/// Shows how far a run is, and what its slowest case is doing. Dropping it clears the display and
/// stops the solvers.
pub struct ProgressLine {
    handles: Vec<Handle>,
    started: Instant,
    is_terminal: bool,
    bar: Option<ProgressBar>,
}

impl ProgressLine {
    pub fn new<'a>(solvers: impl IntoIterator<Item = &'a Solver>) -> ProgressLine {
        let handles = solvers.into_iter().map(Solver::handle).collect();
        ProgressLine { handles, started: Instant::now(), is_terminal: io::stderr().is_terminal(), bar: None }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn show(&mut self, done: u64, expected: Option<u64>) {
        if !self.is_terminal || self.started.elapsed() < LONG {
            return;
        }
        let slowest = self.slowest_case();
        // Someone may be typing the input, and a bar would be in the way.
        if expected.is_none() && slowest.is_none() && io::stdin().is_terminal() {
            return self.clear();
        }
        let bar = self.bar.get_or_insert_with(|| {
            let template = match expected {
                Some(_) => "{elapsed:>3} [{bar:16}] {human_pos}/{human_len} {wide_msg}",
                None => "{elapsed:>3} {spinner} {human_pos} done {wide_msg}",
            };
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::no_length()
                .with_style(style.progress_chars("=> "))
                .with_elapsed(self.started.elapsed())
        });
        bar.set_length(expected.unwrap_or(0).max(done));
        bar.set_position(done);
        bar.set_message(slowest.map(describe).unwrap_or_default());
        bar.tick();
    }

    fn slowest_case(&self) -> Option<Progress> {
        self.handles
            .iter()
            .filter_map(Handle::progress)
            .filter(|case| case.elapsed >= LONG)
            .max_by_key(|case| case.elapsed)
    }

    /// Writes results without tearing the bar.
    pub fn write(&self, output: &mut Output, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        match &self.bar {
            Some(bar) if output.is_terminal() => bar.suspend(|| output.write(bytes)),
            _ => output.write(bytes),
        }
    }

    /// False once a signal has come, and then the solvers are told to stop too.
    pub fn goes_on(&self, signals: &Signals) -> bool {
        signals.status().inspect(|_| self.interrupt_solvers()).is_none()
    }

    fn interrupt_solvers(&self) {
        self.handles.iter().for_each(Handle::stop);
    }

    fn clear(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.clear();
        self.interrupt_solvers();
    }
}

fn describe(activity: Progress) -> String {
    let best = activity.best.map(|best| format!(", best {best}")).unwrap_or_default();
    let bound = activity.bound.map(|bound| format!(", bound {bound}")).unwrap_or_default();
    format!("{}{best}{bound}, {} nodes", activity.engine, HumanCount(activity.nodes))
}
