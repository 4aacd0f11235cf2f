//! `show`: draws boards.

use std::path::PathBuf;

use super::flags::{self, ReadFlags, SolverFlags};
use super::output::{self, Output};
use super::{Status, messages};
use crate::batch::{Failure, Input, SuiteFeed, guard_inputs};
use crate::report::gallery::{self, Overlay};
use crate::report::svg::Drawing;
use crate::report::terminal;
use crate::solver::Solver;

#[derive(clap::Args)]
pub struct Args {
    /// Suites to read, in order [default: standard input]
    files: Vec<PathBuf>,
    /// Draw a path that obeys the case's rule
    #[arg(long)]
    path: bool,
    /// Draw the longest path
    #[arg(long, conflicts_with = "path")]
    longest: bool,
    /// Draw each cell's distance to the target; - marks a cell with none
    #[arg(long)]
    distances: bool,
    /// Draw only this case, counted from 1
    #[arg(long, value_name = "N", value_parser = flags::positive_amount)]
    case: Option<u64>,
    /// Draw into this SVG file, and not in the terminal
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let inputs = Input::all(&args.files)?;
    guard_inputs(&inputs, &[args.svg.as_deref()])?;
    let feed = SuiteFeed::new(inputs, args.read.options(false), messages::remark);
    let mut solver = Solver::new(args.solver.config, args.solver.budget.limits());
    let (mut output, mut drawing) = (Output::stdout(), Drawing::default());
    let has_color = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    let (overlay, mut gap) =
        (Overlay { path: args.path, longest: args.longest, distances: args.distances }, "");
    let undecided = gallery::figures(feed, args.case, overlay, &mut solver, |figure| {
        match args.svg {
            Some(_) => drawing.add(figure),
            None => output
                .write(std::mem::replace(&mut gap, "\n").to_owned() + &terminal::draw(figure, has_color))?,
        }
        Ok(())
    })?;
    args.svg.as_ref().map_or(Ok(()), |path| output::save(path, drawing.finish()))?;
    Ok(Status::of(0, undecided))
}
