//! Other programs as entrants: each is run once for each case.

use std::ffi::OsString;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use super::score::Trial;
use crate::batch::Failure;
use crate::contest::stress::{Ended, Finished, Program};
use crate::format::{Case, write_suite};
use crate::model::Verdict;

#[derive(Clone, Debug)]
pub struct Outside {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    pub time_limit: Duration,
}

/// Keeps the programs from outliving the comparison, whose threads nobody waits for.
#[derive(Clone, Default)]
pub(super) struct Leash {
    is_pulled: Arc<AtomicUsize>,
    running: Arc<RwLock<()>>,
}

impl Leash {
    /// Returns once no program runs, and none will be started.
    pub fn pull(&self) {
        self.is_pulled.store(1, Relaxed);
        drop(self.running.write());
    }
}

impl Outside {
    /// The trial, and the reason for its record. A case with no verdict costs the whole time limit,
    /// or a program would gain by crashing.
    pub(super) fn run(&self, case: &Case, leash: &Leash) -> Result<(Trial, &'static str), Failure> {
        let _running = leash.running.read();
        if leash.is_pulled.load(Relaxed) != 0 {
            return Err("the comparison has ended".into());
        }
        let program = Program { command: self.command.clone(), signal: leash.is_pulled.clone() };
        let ran = program.run(&write_suite(std::slice::from_ref(case))?, self.time_limit);
        let Finished { ended, stdout, took, .. } =
            ran.map_err(|error| Failure::io("run", self.command[0].as_ref(), error))?;
        let word = stdout.split_whitespace().next().unwrap_or_default();
        let undecided = |reason, fault| (Verdict::Unknown, self.time_limit, reason, fault);
        let (verdict, time, reason, fault) = match (ended, Verdict::named(word)) {
            (Ended::TimedOut, _) => undecided("time-limit", None),
            (Ended::Flooded, _) => undecided("no-verdict", Some("it printed without end".into())),
            (Ended::Exited(status), _) if !status.success() => {
                undecided("crash", Some(format!("it ended with {status}")))
            }
            _ if took > self.time_limit => undecided("time-limit", None),
            (_, None) => undecided("no-verdict", Some(format!("it printed `{word:.40}`, not yes or no"))),
            (_, Some(Verdict::Unknown)) => undecided("no-verdict", None),
            (_, Some(verdict)) => (verdict, took, "outside", None),
        };
        let nanos = u64::try_from(time.as_nanos()).unwrap_or(u64::MAX);
        Ok((Trial { verdict, nanos, stats: None, depths: Default::default(), fault }, reason))
    }
}
