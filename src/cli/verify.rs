//! `verify`: checks a file of answers.

use std::path::PathBuf;
use std::sync::Arc;

use super::contest_flags::QuestionFlag;
use super::flags::{ReadFlags, SolverFlags};
use super::output::Output;
use super::progress_line::ProgressLine;
use super::select::SelectFlags;
use super::{Status, messages};
use crate::batch::pipeline::{self, Outlet, Run, Sink};
use crate::batch::{Failure, Input, SuiteFeed, SuiteGauge};
use crate::contest::proved;
use crate::contest::verify::{ClaimFeed, Finding, judge};
use crate::report::table::counted;
use crate::solver::Question;

#[derive(clap::Args)]
pub struct Args {
    /// The suite, or - for standard input
    suite: PathBuf,
    /// One answer a case, as text or JSON Lines, or - for standard input
    answers: PathBuf,
    /// Never solve: accept an answer only by its path, or its proof in this file. Repeat it for shards
    #[arg(long, value_name = "FILE")]
    proof: Vec<PathBuf>,
    #[command(flatten)]
    question: QuestionFlag,
    #[command(flatten)]
    select: SelectFlags,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

#[derive(Default)]
struct Tally {
    right: u64,
    wrong: u64,
    undecided: u64,
    missing: u64,
    surplus: u64,
}

struct Reporter {
    tally: Tally,
    output: Output,
    progress: ProgressLine,
    gauge: Arc<SuiteGauge>,
}

impl Sink<Vec<Finding>> for Reporter {
    fn write(&mut self, run: Run<Vec<Finding>>) -> Result<(), Failure> {
        let mut report = String::new();
        for finding in run.piece {
            *match finding {
                Finding::Right => &mut self.tally.right,
                Finding::Undecided => &mut self.tally.undecided,
                Finding::MissingAnswer => &mut self.tally.missing,
                Finding::SurplusAnswer => &mut self.tally.surplus,
                Finding::Wrong(message) => {
                    report += &(message + "\n");
                    &mut self.tally.wrong
                }
            } += 1;
        }
        self.progress.write(&mut self.output, report)
    }

    fn tick(&mut self) -> Result<bool, Failure> {
        self.progress
            .show(self.tally.right + self.tally.wrong + self.tally.undecided, self.gauge.expected_cases());
        Ok(true)
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let (suite, answers) = (Input::one(&args.suite)?, Input::one(&args.answers)?);
    if matches!((&suite, &answers), (Input::Stdin, Input::Stdin)) {
        return Err("the suite and the answers cannot both be standard input".into());
    }
    let question = args.question.on(&args.read);
    let proofs = args.proof.iter().map(|path| Input::one(path)).collect::<Result<Vec<_>, _>>()?;
    if proofs.iter().chain([&suite, &answers]).filter(|input| matches!(input, Input::Stdin)).count() > 1 {
        return Err("only one of the suite, the answers and the proofs can be standard input".into());
    }
    if !proofs.is_empty() && !matches!(question, Question::Solve | Question::Longest) {
        return Err("--proof is only for the answers of `solve` and `longest`".into());
    }
    args.read.note_length_unused_by(question);
    let suite = SuiteFeed::new(vec![suite], args.read.options_for(question), messages::remark)
        .select(&args.select.selection());
    let solvers = args.solver.solvers();
    let mut reporter = Reporter {
        tally: Tally::default(),
        output: Output::stdout(),
        progress: ProgressLine::new(&solvers),
        gauge: suite.gauge(),
    };
    let limits = solvers[0].limits();
    let workers = solvers.into_iter().map(|mut solver| {
        move |item: &_, outlet: Outlet<Vec<Finding>>| {
            let finding = judge(&mut solver, question, item);
            outlet.put(|findings| findings.push(finding));
        }
    });
    let feed = ClaimFeed::new(suite, &answers, question)?;
    let ending = if proofs.is_empty() {
        pipeline::run(feed, workers.collect(), &mut reporter).map(drop)
    } else {
        proved::verify(feed, question, &proofs, limits, &mut reporter)
    };

    let Reporter { tally: Tally { right, wrong, undecided, missing, surplus }, mut output, progress, .. } =
        reporter;
    drop(progress);
    let mut summary =
        format!("{}: {right} right, {wrong} wrong", counted(right + wrong + undecided + missing, "case"));
    for (count, what) in
        [(undecided, "undecided"), (missing, "with the answer missing"), (surplus, "surplus at the end")]
    {
        if count > 0 {
            summary += &format!(", {count} {what}");
        }
    }
    Status::of(wrong + missing + surplus, undecided)
        .unless_failed(ending.and_then(|()| output.write(summary + "\n")))
}
