//! `show`: draws boards.

use std::path::{Path, PathBuf};

use super::flags::{ReadFlags, SolverFlags};
use super::output::{ForceFlag, Output};
use super::select::SelectFlags;
use super::{Status, messages};
use crate::batch::{Failure, Input, Numbered, SuiteFeed};
use crate::draw::figure::Figure;
use crate::draw::gallery::{self, Overlay};
use crate::draw::pages::Pages;
use crate::draw::sheet::Sheet;
use crate::draw::terminal;
use crate::format::ReadOptions;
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
    /// Write pages to print: each board under what to do, or with --path the answer key
    #[arg(long, value_name = "FILE", conflicts_with_all = ["svg", "longest", "distances"])]
    html: Option<PathBuf>,
    #[command(flatten)]
    draw: DrawFlags,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

#[derive(clap::Args)]
pub struct DrawFlags {
    /// Draw into this SVG file, and not in the terminal
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    select: SelectFlags,
}

impl DrawFlags {
    /// The cases to draw, and where. The last is the output for `pages`.
    pub fn open(
        &self,
        files: &[PathBuf],
        read: ReadOptions,
        pages: Option<&Path>,
    ) -> Result<(SuiteFeed, Easel, Option<Output>), Failure> {
        let inputs = Input::all(files)?;
        let mut outputs = self.force.outputs(&inputs).reading(read.clone());
        let (svg, pages) = (outputs.file(self.svg.as_deref(), "svg")?, outputs.file(pages, "html")?);
        let easel = svg.map_or(Easel::Terminal { gap: "" }, |svg| Easel::Svg(svg, Sheet::default()));
        Ok((SuiteFeed::new(inputs, read, messages::remark).select(&self.select.selection()), easel, pages))
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let (feed, mut easel, html) =
        args.draw.open(&args.files, args.read.options(false), args.html.as_deref())?;
    if args.longest {
        args.read.note_unused_length("--longest, which considers every length");
    }
    let mut solver = Solver::new(args.solver.config, args.solver.budget.limits());
    let overlay = Overlay { path: args.path, longest: args.longest, distances: args.distances };
    let mut pages = html.map(|output| (output, Pages::new(args.path)));
    let undecided = feed.each(|Numbered { number, case }| {
        if args.distances && case.board.fixed_target().is_none() {
            return Err(format!("case {number} has no target to draw the distances to").into());
        }
        let (figure, is_undecided) = gallery::figure(&mut solver, number, &case, overlay);
        match &mut pages {
            Some((_, pages)) => pages.add(number, &case, &figure, is_undecided),
            None => easel.draw(&figure)?,
        }
        Ok(is_undecided)
    })?;
    pages.map_or(Ok(()), |(output, pages)| output.save(pages.finish()))?;
    easel.finish().map(|()| Status::of(0, undecided))
}

/// Where figures go: into one SVG file, or to the terminal as they come.
pub enum Easel {
    Svg(Output, Sheet),
    Terminal { gap: &'static str },
}

impl Easel {
    pub fn draw(&mut self, figure: &Figure) -> Result<(), Failure> {
        match self {
            Easel::Svg(_, sheet) => sheet.add(figure),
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
            Easel::Svg(output, sheet) => output.save(sheet.finish()),
            Easel::Terminal { .. } => Ok(()),
        }
    }
}
