//! `explain`: says why each case has its answer.

use std::path::PathBuf;

use super::Status;
use super::flags::{BudgetFlags, ReadFlags};
use super::show::DrawFlags;
use crate::batch::Failure;
use crate::draw::explain::explain;
use crate::engine::Config;
use crate::model::Verdict;
use crate::solver::Solver;

#[derive(clap::Args)]
pub struct Args {
    /// Suites to read, in order [default: standard input]
    files: Vec<PathBuf>,
    /// Explain the longest length, and ignore the case's own
    #[arg(long)]
    longest: bool,
    #[command(flatten)]
    draw: DrawFlags,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    budget: BudgetFlags,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let (feed, mut easel, _) = args.draw.open(&args.files, args.read.options(!args.longest), None)?;
    if args.longest {
        args.read.note_unused_length("--longest, which considers every length");
    }
    let mut solver = Solver::new(Config::default(), args.budget.limits());
    let undecided = feed.each(|item| {
        let explanation = explain(&mut solver, item.number, &item.case, args.longest);
        explanation.figures.iter().try_for_each(|figure| easel.draw(figure))?;
        Ok(explanation.verdict == Verdict::Unknown)
    })?;
    easel.finish().map(|()| Status::of(0, undecided))
}
