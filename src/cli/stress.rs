//! `stress`: tests another program, and reports the smallest input found that it gets wrong.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output::{self, Output};
use super::signals::Signals;
use super::{Status, flags, messages};
use crate::batch::{Failure, Input, beside, guard_inputs};
use crate::format::write_suite;
use crate::lab::Judge;
use crate::lab::stress::{Counterexample, Fault, Program, Stress};
use crate::model::Outcome;
use crate::report::figure::printable;

/// Lines of the program's own output that are shown.
const SHOWN_LINES: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// The judge whose problem the program solves
    #[arg(long, default_value = "hdu1010", ignore_case = true)]
    judge: Judge,
    /// Expect the answers of a program that lets a path step on the start once more
    #[arg(long)]
    revisit_start: bool,
    /// The same seed gives the same cases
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
    /// The program and its arguments; no shell reads them
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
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
    if let Some(path) = &args.out {
        let program_files: Vec<Input> =
            args.command.iter().map(|argument| Input::File(argument.into())).collect();
        guard_inputs(&program_files, &[Some(path), Some(&answers_path(path))])?;
    }
    let signals = Signals::catch()?;
    let program = Program { command: args.command.clone(), signal: signals.caught.clone() };
    let mut stress = Stress::new(program, args.judge, args.revisit_start, args.seed, args.timeout);
    let found = stress
        .hunt(args.runs, args.time)
        .and_then(|found| found.map(|found| stress.shrink(found, args.time)).transpose());
    if let Some(status) = signals.status() {
        return Ok(status);
    }
    let Some(found) = found? else {
        let Stress { runs, cases, .. } = stress;
        return Output::stdout()
            .write(format!("No failure on {cases} {} cases in {runs} runs.\n", args.judge.name()))
            .map(|()| Status::Done);
    };

    let input = String::from_utf8_lossy(&write_suite(&found.cases)).into_owned();
    let answer = |truth: &Outcome| {
        let moves = truth.path.as_ref().map(|path| format!(" {path}")).unwrap_or_default();
        format!("{}{moves}\n", args.judge.format().word(truth.verdict()))
    };
    let answers: String = found.truths.iter().map(answer).collect();
    let mut report = format!(
        "{}\n\nInput:\n{input}\nRight answers, each yes with a path:\n{answers}",
        headline(&found, args)
    );
    report += &excerpt("The program's output", &found.stdout);
    if !found.stderr.trim().is_empty() {
        report += &excerpt("Its standard error", &found.stderr);
    }
    let shown = Output::stdout().write(report);
    let path = args.out.clone().unwrap_or_else(free_name);
    output::save(&path, input)?;
    output::save(&answers_path(&path), answers)?;
    messages::notice(&format!("saved as {} and {}", path.display(), answers_path(&path).display()));
    Status::Differs.unless_failed(shown)
}

fn headline(found: &Counterexample, args: &Args) -> String {
    let cases = found.cases.len();
    let mut headline = match &found.fault {
        Fault::WrongAnswer(index) if *index == cases => {
            "Wrong answer: there is more output than one verdict a case.".into()
        }
        Fault::WrongAnswer(index) => {
            let given = found
                .stdout
                .split_whitespace()
                .nth(*index)
                .map_or("nothing".into(), |word| format!("{:.40}", printable(word)));
            let expected = args.judge.format().word(found.truths[*index].verdict());
            format!("Wrong answer on case {} of {cases}: expected {expected}, got {given}.", index + 1)
        }
        Fault::Crash(status) => format!("Crash: the program ended with {status}."),
        Fault::TimeOut => format!("Time-out: the program was still running after {:?}.", args.timeout),
        Fault::Flood => "Endless output: the program was stopped.".into(),
    };
    if cases > 1 && found.fault != Fault::TimeOut {
        headline += "\nIt took more than one case to show this: look for state or unread input left over between cases.";
    }
    headline + &format!("\nThe rules are those of {}; --judge names the other.", args.judge.name())
}

fn excerpt(title: &str, text: &str) -> String {
    let mut lines: Vec<String> =
        text.lines().take(SHOWN_LINES + 1).map(|line| format!("{:.200}\n", printable(line))).collect();
    lines.get_mut(SHOWN_LINES).into_iter().for_each(|line| *line = "...\n".into());
    format!("\n{title}:\n{}", if lines.is_empty() { "(none)\n".into() } else { lines.concat() })
}
