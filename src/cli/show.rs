//! `show`: draws boards.

use std::path::PathBuf;

use super::flags::{self, ReadFlags, SolverFlags};
use super::output::{self, Output};
use super::{Status, messages};
use crate::batch::pipeline::Feed;
use crate::batch::{Failure, Input, Numbered, SuiteFeed, guard_inputs};
use crate::model::Verdict;
use crate::record::text;
use crate::report::figure::Figure;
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

/// The figure of a case, and whether a limit left something out of it.
fn figure(args: &Args, solver: &mut Solver, Numbered { number, case }: Numbered) -> (Figure, bool) {
    let name = case.name.map(|name| format!(" ({name})")).unwrap_or_default();
    let mut caption = format!("case {number}{name}: {}×{}", case.board.rows(), case.board.cols());
    if !case.rule.is_unit() {
        caption += &format!(", strides {}", flags::strides_text(&case.rule));
    }
    let (mut path, mut verdict) = (None, Verdict::Yes);
    if args.longest {
        let longest = solver.longest(&case.board, &case.rule);
        caption += &format!(", longest {}", text::longest_text(&longest));
        (verdict, path) = (longest.verdict(), longest.path);
    } else if args.path {
        let outcome = solver.solve(&case.board, &case.rule);
        let length = case.rule.length().or(outcome.path.as_ref().map(|path| path.len() as u64));
        caption += &length.map(|length| format!(", length {length}")).unwrap_or_default();
        caption += &format!(": {}", case.format.word(outcome.verdict()));
        if outcome.path.is_none() {
            caption += &format!(" ({})", outcome.reason);
        }
        (verdict, path) = (outcome.verdict(), outcome.path);
    }
    let distances = args.distances.then(|| solver.distance_map(&case.board, &case.rule)).transpose();
    if let Err(limit) = distances {
        caption += &format!(", no distances ({limit})");
    }
    let is_undecided = verdict == Verdict::Unknown || distances.is_err();
    (Figure { caption, board: case.board, path, distances: distances.ok().flatten() }, is_undecided)
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let inputs = Input::all(&args.files)?;
    guard_inputs(&inputs, &[args.svg.as_deref()])?;
    let mut feed = SuiteFeed::new(inputs, args.read.options(false), messages::remark);
    let mut solver = Solver::new(args.solver.config, args.solver.budget.limits());
    let (mut output, mut drawing) = (Output::stdout(), Drawing::default());
    let has_color = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    let (mut batch, mut read, mut drawn, mut undecided) = (Vec::new(), 0, 0, 0);
    while args.case.is_none_or(|wanted| read < wanted) {
        feed.fill(&mut batch)?;
        let Some(last) = batch.last() else { break };
        read = last.number;
        for item in batch.drain(..).filter(|item| args.case.is_none_or(|wanted| item.number == wanted)) {
            let (figure, is_undecided) = figure(args, &mut solver, item);
            match args.svg {
                Some(_) => drawing.add(&figure),
                None => output.write(
                    if drawn > 0 { "\n" } else { "" }.to_owned() + &terminal::draw(&figure, has_color),
                )?,
            }
            drawn += 1;
            undecided += u64::from(is_undecided);
        }
    }
    if let Some(wanted) = args.case.filter(|_| drawn == 0) {
        return Err(format!("there is no case {wanted}: the input has {read}").into());
    }
    args.svg.as_ref().map_or(Ok(()), |path| output::save(path, drawing.finish()))?;
    Ok(Status::of(0, undecided))
}
