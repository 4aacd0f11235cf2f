//! Tests another program on seeded cases within a judge's limits, and shrinks the first failure.

mod cases;
mod child;
mod shrink;

use std::time::{Duration, Instant};

use self::cases::CaseSource;
pub use self::child::Program;
use self::child::{Ended, Finished};
use super::Judge;
use crate::batch::Failure;
use crate::format::{Case, write_suite};
use crate::model::Outcome;
use crate::solver::Solver;

/// Cases in one file, where the judge sets no limit.
const CASES_PER_FILE: u64 = 50;
/// Of every few runs one is a file of many cases, which finds state left over between cases.
const RUNS_PER_FILE: u64 = 3;
/// The first runs have the smallest boards, and each side grows by one after this many.
const RUNS_PER_SIZE: u64 = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Misbehavior {
    /// The index of the first word of the output that is wrong, missing or surplus.
    WrongAnswer(usize),
    /// How the program ended.
    Crash(String),
    TimeOut,
    Flood,
}

/// An input on which the program fails.
pub struct Counterexample {
    pub cases: Vec<Case>,
    pub truths: Vec<Outcome>,
    pub fault: Misbehavior,
    pub stdout: String,
    pub stderr: String,
}

pub struct Stress {
    program: Program,
    judge: Judge,
    timeout: Duration,
    source: CaseSource,
    solver: Solver,
    /// The longest that a run which passed has taken.
    slowest_pass: Duration,
    pub runs: u64,
    pub cases: u64,
}

impl Stress {
    pub fn new(program: Program, judge: Judge, revisit_start: bool, seed: u64, timeout: Duration) -> Stress {
        let source = CaseSource::new(judge, revisit_start, seed);
        Stress {
            program,
            judge,
            timeout,
            source,
            solver: Solver::default(),
            slowest_pass: Duration::ZERO,
            runs: 0,
            cases: 0,
        }
    }

    /// Runs the program until it fails, has had `most_runs` runs, or `time` is up.
    pub fn hunt(&mut self, most_runs: u64, time: Duration) -> Result<Option<Counterexample>, Failure> {
        let started = Instant::now();
        while self.runs < most_runs && (self.runs == 0 || started.elapsed() < time) {
            // A slow program gets few runs, so its boards must grow with the clock.
            let by_clock = (started.elapsed().as_secs_f64() / time.as_secs_f64().max(1e-3) * 16.0) as u64;
            let by_runs = self.runs / RUNS_PER_SIZE.min(most_runs / 12).max(1);
            let side = (3 + by_runs.max(by_clock)).min(*self.judge.sides().end());
            let is_file = self.runs % RUNS_PER_FILE == 1;
            let count = if is_file { self.judge.most_cases().unwrap_or(CASES_PER_FILE) } else { 1 };
            let cases =
                (0..count).map(|_| self.source.draw(side, side)).collect::<Result<Vec<Case>, Failure>>()?;
            self.runs += 1;
            self.cases += count;
            if let Some(found) = self.try_cases(cases, self.timeout)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn try_cases(&mut self, cases: Vec<Case>, timeout: Duration) -> Result<Option<Counterexample>, Failure> {
        let ran = self.program.run(&write_suite(&cases), timeout);
        let Finished { ended, stdout, stderr, took } =
            ran.map_err(|error| Failure::io("run", self.program.command[0].as_ref(), error))?;
        let truths: Vec<Outcome> =
            cases.iter().map(|case| self.solver.solve(&case.board, &case.rule)).collect();
        let fault = match ended {
            Ended::TimedOut => Misbehavior::TimeOut,
            Ended::Flooded => Misbehavior::Flood,
            Ended::Exited(status) if !status.success() => Misbehavior::Crash(status.to_string()),
            Ended::Exited(_) => {
                let mut words = stdout.split_whitespace();
                let expected = truths.iter().map(|truth| Some(self.judge.format().word(truth.verdict())));
                let Some(index) = expected.chain([None]).position(|expected| words.next() != expected) else {
                    self.slowest_pass = self.slowest_pass.max(took);
                    return Ok(None);
                };
                Misbehavior::WrongAnswer(index)
            }
        };
        Ok(Some(Counterexample { cases, truths, fault, stdout, stderr }))
    }
}
