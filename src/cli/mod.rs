//! The command line: one file a subcommand, which parses flags, calls the library and prints.
//! It is public only so that the binary can reach it.

mod flags;
mod messages;
mod output;
mod progress;
mod show;
mod solve;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::batch::{Failure, Question};

/// Decides whether a grid with walls has a self-avoiding path from start to target of an exact
/// length (HDU 1010), or under a repeating stride pattern (SCAU 17973).
#[derive(Parser)]
#[command(
    name = "exactpath",
    version,
    max_term_width = 100,
    after_help = "\
Example:
  exactpath solve --path suite.txt

Exit status: 0 done; 1 a check found a difference; 2 bad usage, bad input or failed I/O;
3 done, but some case is undecided."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print one verdict a case
    #[command(
        after_help = "Examples:\n  exactpath solve < judge-input.txt\n  exactpath solve --length 12 --path maze.txt"
    )]
    Solve(solve::WithPath),
    /// Print the longest length of each case, or BEST..BOUND past a limit
    #[command(after_help = "Example:\n  exactpath longest --path --time-limit 10s maze.txt")]
    Longest(solve::WithPath),
    /// Print every feasible length of each case
    #[command(after_help = "Example:\n  exactpath lengths --strides 1,2 maze.txt")]
    Lengths(solve::Args),
    /// Print the exact number of paths of each case, or of those of one --length
    #[command(after_help = "Example:\n  exactpath count --length 48 open-7x7.txt")]
    Count(solve::Args),
    /// Check a file of answers: each verdict, and each path given
    #[command(after_help = "Example:\n  exactpath verify suite.txt answers.txt")]
    Verify(verify::Args),
    /// Draw boards, with a path or the distance map, in the terminal or as SVG
    #[command(
        after_help = "Examples:\n  exactpath show --distances maze.txt\n  exactpath show --path --case 2 --svg case2.svg suite.txt"
    )]
    Show(show::Args),
}

/// How a command ended, if it did not fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done,
    Differs,
    Undecided,
}

impl Status {
    fn of(differences: u64, undecided: u64) -> Status {
        match (differences, undecided) {
            (0, 0) => Status::Done,
            (0, _) => Status::Undecided,
            _ => Status::Differs,
        }
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Solve(args) => solve::run(Question::Solve, &args.rest, args.path),
        Command::Longest(args) => solve::run(Question::Longest, &args.rest, args.path),
        Command::Lengths(args) => solve::run(Question::Lengths, &args, false),
        Command::Count(args) => solve::run(Question::Count(args.read.length), &args, false),
        Command::Show(args) => show::run(&args),
        Command::Verify(args) => verify::run(&args),
    };
    ExitCode::from(match result {
        Ok(Status::Done) | Err(Failure::OutputClosed) => 0,
        Ok(Status::Differs) => 1,
        Ok(Status::Undecided) => 3,
        Err(failure) => {
            messages::error(&failure);
            2
        }
    })
}
