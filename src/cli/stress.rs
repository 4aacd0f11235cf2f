//! `stress`: tests another program, and reports the smallest input found that it gets wrong.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::contest_flags::{ContestFlags, QuestionFlag};
use super::output::{ForceFlag, Output, Replaces};
use super::signals::Signals;
use super::{Status, flags, messages};
use crate::batch::{Failure, Input, beside};
use crate::contest::Contest;
use crate::contest::stress::{Program, Stress, Task};
use crate::format::write_suite;
use crate::generate::Judge;
use crate::report::counterexample;
use crate::report::table::counted;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    question: QuestionFlag,
    /// Demand a path with each yes, and with each longest length
    #[arg(long)]
    require_path: bool,
    /// Expect the answers of a program that lets a path step on the start once more
    #[arg(long, conflicts_with = "looping")]
    revisit_start: bool,
    /// The same seed gives the same cases, so long as the program keeps up with the clock
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Run the program at most this many times while looking for a failure
    #[arg(long, value_name = "N", default_value = "1500", value_parser = flags::positive_amount)]
    runs: u64,
    /// Look for a failure for this long, and shrink it for as long again
    #[arg(long, value_name = "TIME", default_value = "3s", value_parser = flags::duration)]
    time: Duration,
    /// A run that takes longer is a time-out
    #[arg(long, visible_alias = "time-limit", value_name = "TIME", default_value = "2s", value_parser = flags::duration)]
    timeout: Duration,
    /// Save the failing input here, and its answers in FILE.ans [default: stress-failure.txt, or
    /// the next free number]
    #[arg(long, visible_alias = "save", value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    /// Nodes for the right answer to each case; a case that needs more is left out
    #[arg(long, value_name = "N", default_value = "2M", value_parser = flags::amount)]
    node_limit: u64,
    /// The program and its arguments; no shell reads them
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    #[command(flatten)]
    limits: ContestFlags,
}

fn answers_path(input: &Path) -> PathBuf {
    beside(input, ".ans")
}

fn free_name() -> PathBuf {
    let name = |number| {
        PathBuf::from(if number == 1 {
            "stress-failure.txt".into()
        } else {
            format!("stress-failure-{number}.txt")
        })
    };
    (1..u32::MAX).map(name).find(|path| !path.exists() && !answers_path(path).exists()).unwrap_or_default()
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let program_files: Vec<Input> =
        args.command.iter().map(|argument| Input::File(argument.into())).collect();
    let claim = |path: &Path| -> Result<[Output; 2], Failure> {
        let mut outputs = args.force.outputs(&program_files);
        // A suite with its answers under that name is the failure that an earlier run saved.
        let replaces = if answers_path(path).exists() { Replaces::Suite } else { Replaces::NothingDear };
        Ok([outputs.claim(Some(path), replaces)?, outputs.or_stdout(Some(&answers_path(path)), "text")?])
    };
    let named = args.out.as_deref().map(claim).transpose()?;
    let contest = args.limits.contest()?.unwrap_or_else(|| Contest::of(Judge::Hdu1010));
    let question = args.question.question;
    let Args { revisit_start, require_path: requires_path, timeout, .. } = *args;
    let task = Task { contest, question, revisit_start, requires_path, timeout };
    let signals = Signals::catch()?;
    let program = Program { command: args.command.clone(), signal: signals.caught.clone() };
    let mut stress = Stress::new(program, &task, args.seed, args.node_limit)?;
    let found = stress
        .hunt(args.runs, args.time)
        .and_then(|found| found.map(|found| stress.shrink(found, args.time)).transpose());
    if let Some(status) = signals.status() {
        return Ok(status);
    }
    let judge = task.contest.judge.map(Judge::name);
    let Some(found) = found? else {
        let Stress { runs, cases, left_out, .. } = stress;
        if left_out > 0 {
            let more = counted(left_out, "case");
            messages::notice(&format!("left out {more} whose right answer needs more than --node-limit"));
        }
        let kind = judge.map(|name| format!(" {name}")).unwrap_or_default();
        return Output::stdout()
            .write(format!("No failure on {cases}{kind} cases in {runs} runs.\n"))
            .map(|()| Status::Done);
    };

    let rules = judge.map(|name| format!("The rules are those of {name}; --judge names the other.\n"));
    let report = format!(
        "{}\n{}\n{}",
        counterexample::headline(&found, args.timeout),
        rules.unwrap_or_default(),
        counterexample::evidence(&found),
    );
    let shown = Output::stdout().write(report);
    let path = args.out.clone().unwrap_or_else(free_name);
    let [suite, answers] = named.map_or_else(|| claim(&path), Ok)?;
    suite.save(write_suite(&found.cases)?)?;
    answers.save(counterexample::answers(&found))?;
    messages::notice(&format!("saved as {} and {}", path.display(), answers_path(&path).display()));
    Status::Differs.unless_failed(shown)
}
