//! `show`: draws boards.

use std::path::{Path, PathBuf};

use super::flags::{self, ReadFlags, SolverFlags};
use super::output::{self, Output};
use super::{Status, messages};
use crate::batch::{Failure, Input, SuiteFeed, guard_inputs};
use crate::draw::figure::Figure;
use crate::draw::gallery::{self, Overlay};
use crate::draw::svg::Drawing;
use crate::draw::terminal;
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
    #[command(flatten)]
    draw: DrawFlags,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

#[derive(clap::Args)]
pub struct DrawFlags {
    /// Draw only this case, counted from 1
    #[arg(long, value_name = "N", value_parser = flags::positive_amount)]
    pub case: Option<u64>,
    /// Draw into this SVG file, and not in the terminal
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let inputs = Input::all(&args.files)?;
    guard_inputs(&inputs, &[args.draw.svg.as_deref()])?;
    if args.longest {
        args.read.note_unused_length("--longest, which considers every length");
    } else if !args.path {
        args.read.note_unused_length("`show` without --path");
    }
    let feed = SuiteFeed::new(inputs, args.read.options(false), messages::remark);
    let mut solver = Solver::new(args.solver.config, args.solver.budget.limits());
    let overlay = Overlay { path: args.path, longest: args.longest, distances: args.distances };
    let mut easel = Easel::new(args.draw.svg.as_deref());
    let undecided =
        gallery::figures(feed, args.draw.case, overlay, &mut solver, |figure| easel.draw(figure))?;
    easel.finish().map(|()| Status::of(0, undecided))
}

/// Where figures go: into one SVG file, or to the terminal as they come.
pub enum Easel<'a> {
    Svg(&'a Path, Drawing),
    Terminal { gap: &'static str },
}

impl Easel<'_> {
    pub fn new(svg: Option<&Path>) -> Easel<'_> {
        svg.map_or(Easel::Terminal { gap: "" }, |path| Easel::Svg(path, Drawing::default()))
    }

    pub fn draw(&mut self, figure: &Figure) -> Result<(), Failure> {
        match self {
            Easel::Svg(_, drawing) => drawing.add(figure),
            Easel::Terminal { gap } => {
                let has_color =
                    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
                Output::stdout()
                    .write(std::mem::replace(gap, "\n").to_owned() + &terminal::draw(figure, has_color))?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Failure> {
        match self {
            Easel::Svg(path, drawing) => output::save(path, drawing.finish()),
            Easel::Terminal { .. } => Ok(()),
        }
    }
}
