//! Tests another program on seeded cases within a contest's limits, and shrinks the first failure.

mod cases;
mod child;
mod shrink;

use std::time::{Duration, Instant};

use self::cases::CaseSource;
pub use self::child::{Ended, Finished, Program};
use super::Contest;
use super::checker::{Checker, Rejected};
use super::claim::{Claim, Grammar};
use crate::batch::{Failure, Numbered};
use crate::budget::Limits;
use crate::engine::Config;
use crate::format::{Case, write_suite};
use crate::model::Verdict;
use crate::solver::{Answer, Question, Solver};

/// The most cases in one file...
const CASES_PER_FILE: u64 = 50;
/// ...and the most cells, if it has several.
const CELLS_PER_FILE: u64 = 100_000;
/// Of every few runs one is a file of many cases, which finds state left over between cases.
const RUNS_PER_FILE: u64 = 3;
/// The first runs have the smallest boards, and each side grows by one after this many.
const RUNS_PER_SIZE: u64 = 6;

#[derive(Debug)]
pub enum Misbehavior {
    WrongAnswer(Rejected),
    /// How the program ended.
    Crash(String),
    TimeOut,
    Flood,
}

/// An input on which the program fails.
pub struct Counterexample {
    pub cases: Vec<Case>,
    pub truths: Vec<Answer>,
    pub fault: Misbehavior,
    pub stdout: String,
    pub stderr: String,
}

impl Counterexample {
    pub fn is_time_out(&self) -> bool {
        matches!(self.fault, Misbehavior::TimeOut)
    }
}

/// What the program must do.
pub struct Task {
    pub contest: Contest,
    pub question: Question,
    pub revisit_start: bool,
    pub requires_path: bool,
    pub timeout: Duration,
}

pub struct Stress {
    program: Program,
    checker: Checker,
    timeout: Duration,
    most_cases: u64,
    source: CaseSource,
    solver: Solver,
    /// The longest that a run which passed has taken.
    slowest_pass: Duration,
    pub runs: u64,
    pub cases: u64,
    /// Cases that were drawn and not used, since their own answers passed the node limit.
    pub left_out: u64,
}

impl Stress {
    pub fn new(program: Program, task: &Task, seed: u64, node_limit: u64) -> Result<Stress, Failure> {
        let Task { ref contest, question, revisit_start, requires_path, timeout } = *task;
        let mut recipe = contest.recipe()?.within_reach()?;
        recipe.pattern = recipe.pattern.with_revisit_start(revisit_start);
        let checker = Checker::new(Grammar::of(question), requires_path)?;
        let solver = Solver::new(Config::default(), Limits { nodes: Some(node_limit), ..Limits::default() });
        Ok(Stress {
            program,
            checker: if contest.judge.is_some() { checker.of_known_judge() } else { checker },
            timeout,
            most_cases: contest.most_cases.map_or(CASES_PER_FILE, |most| most.min(CASES_PER_FILE)),
            source: CaseSource::new(recipe, solver.clone(), seed),
            solver,
            slowest_pass: Duration::ZERO,
            runs: 0,
            cases: 0,
            left_out: 0,
        })
    }

    /// Runs the program until it fails, has had `most_runs` runs, or `time` is up.
    pub fn hunt(&mut self, most_runs: u64, time: Duration) -> Result<Option<Counterexample>, Failure> {
        let started = Instant::now();
        let longest_side = self.source.nearest_size(u64::MAX, u64::MAX).into_iter().fold(8, u64::max);
        while self.runs < most_runs && (self.runs + self.left_out == 0 || started.elapsed() < time) {
            // With few runs or a slow program, the boards must still be full-sized half way through.
            let share = started.elapsed().as_secs_f64() / time.as_secs_f64().max(1e-3);
            let by_share = share.max(self.runs as f64 / most_runs as f64) * 2.0 * longest_side as f64;
            let by_runs = self.runs / RUNS_PER_SIZE.min(most_runs / 12).max(1);
            let side = by_runs.max(by_share as u64).saturating_add(3);
            let [rows, cols] = self.source.nearest_size(side, side);
            let is_file = self.runs % RUNS_PER_FILE == 1;
            let count = if is_file { (CELLS_PER_FILE / (rows * cols)).clamp(1, self.most_cases) } else { 1 };
            let (mut cases, mut truths) = (Vec::new(), Vec::new());
            for _ in (0..count).take_while(|&drawn| drawn == 0 || started.elapsed() < time) {
                let case = self.source.draw(rows, cols)?;
                let Some(truth) = self.truth(&case) else {
                    self.left_out += 1;
                    continue;
                };
                cases.push(case);
                truths.push(truth);
            }
            if cases.is_empty() {
                continue;
            }
            self.runs += 1;
            self.cases += cases.len() as u64;
            if let Some(found) = self.try_cases(cases, truths, self.timeout)? {
                return Ok(Some(found));
            }
        }
        if self.runs == 0 {
            return Err("the answer to each case drawn is out of reach: raise the node limit or the time, \
                        or allow smaller boards"
                .into());
        }
        Ok(None)
    }

    /// `None` if it is out of reach.
    fn truth(&mut self, case: &Case) -> Option<Answer> {
        let answer = self.checker.question().ask(&mut self.solver, case);
        (answer.verdict() != Verdict::Unknown).then_some(answer)
    }

    fn try_cases(
        &mut self,
        cases: Vec<Case>,
        truths: Vec<Answer>,
        timeout: Duration,
    ) -> Result<Option<Counterexample>, Failure> {
        let ran = self.program.run(&write_suite(&cases)?, timeout);
        let Finished { ended, stdout, stderr, took } =
            ran.map_err(|error| Failure::io("run", self.program.command[0].as_ref(), error))?;
        let fault = match ended {
            Ended::TimedOut => Misbehavior::TimeOut,
            Ended::Flooded => Misbehavior::Flood,
            Ended::Exited(status) if !status.success() => Misbehavior::Crash(status.to_string()),
            Ended::Exited(_) => {
                let items = (1..).zip(&cases).map(|(number, case)| Numbered { number, case: case.clone() });
                let answered =
                    items.zip(truths.iter().zip(&cases).map(|(truth, case)| Claim::of(truth, case))).map(Ok);
                let Some(rejected) = self.checker.check(answered, stdout.as_bytes())? else {
                    self.slowest_pass = self.slowest_pass.max(took);
                    return Ok(None);
                };
                Misbehavior::WrongAnswer(rejected)
            }
        };
        Ok(Some(Counterexample { cases, truths, fault, stdout, stderr }))
    }
}
