//! The command line: one file a subcommand, which parses flags, calls the library and prints.
//! It is public only so that the binary can reach it.

mod cache;
mod checker;
mod compare;
mod completions;
mod contest_flags;
mod explain;
mod flags;
mod generate;
mod help;
mod machine;
mod man;
mod merge;
mod messages;
mod output;
mod paths;
mod precompute;
mod progress_line;
mod report;
mod select;
mod show;
mod signals;
mod solve;
mod stats;
mod stress;
mod trace;
mod validate;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::signals::Signals;
use crate::batch::{Failure, Remedy};
use crate::solver::Question;

/// Decides whether a grid with walls has a self-avoiding path from start to target of an exact
/// length (HDU 1010), or under a repeating stride pattern (SCAU 17973). It also takes paths over
/// every cell, free ends and loops.
#[derive(Parser)]
#[command(
    name = "exactpath",
    version,
    max_term_width = help::WIDEST,
    after_help = "\
Example:
  exactpath solve --path suite.txt

`exactpath help COMMAND` gives the flags of a command.

Exit status: 0 done; 1 a check found a difference; 2 bad usage, bad input or failed I/O;
3 done, but some case is undecided."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Deferred, because building the flags of every subcommand takes as long as a small suite.
#[derive(Subcommand)]
#[command(defer = true)]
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
    /// Print the exact number of paths of each case, of its length if it has one
    #[command(after_help = "Example:\n  exactpath count --length 48 open-7x7.txt")]
    Count(solve::CountArgs),
    /// Print every path of each case as CASE PATH, or a uniform sample of them
    #[command(
        after_help = "Examples:\n  exactpath paths --length all --limit 10 level.txt\n  exactpath paths --sample 1000 --seed 1 open-12x12.txt\n\nA case with no length has its paths of all lengths. A limit on nodes or time holds for all the paths of one case together."
    )]
    Paths(paths::Args),
    /// Check a file of answers to any question, and each path given
    #[command(
        after_help = "Examples:\n  exactpath verify suite.txt answers.txt\n  exactpath verify --question longest suite.txt longest.txt\n  exactpath verify suite.txt answers.txt --proof proofs.txt"
    )]
    Verify(verify::Args),
    /// Draw boards, with a path or the distance map, in the terminal, as SVG or on pages to print
    #[command(
        after_help = "Examples:\n  exactpath show --distances maze.txt\n  exactpath show --path --case 2 --svg case2.svg suite.txt\n  exactpath show --html puzzles.html puzzles.jsonl"
    )]
    Show(show::Args),
    /// Say why each case has its answer, over the board with the evidence marked
    #[command(
        after_help = "Examples:\n  exactpath explain --length 24 board.txt\n  exactpath explain --longest --case 2 --svg why.svg suite.txt"
    )]
    Explain(explain::Args),
    /// Print the search on one case event by event, or write a page that replays it
    #[command(
        after_help = "Examples:\n  exactpath trace --config textbook --output jsonl board.txt\n  exactpath trace --config textbook --config full --html replay.html board.txt"
    )]
    Trace(trace::Args),
    /// Write a suite of random cases
    #[command(
        after_help = "Examples:\n  exactpath generate --count 1000 --size 8x8 --lengths hard --seed 1\n  exactpath generate --size 2-6x2-6 --yes-share 0.5 --out 1.in --answers 1.ans\n  exactpath generate --size 7x7 --length all --target any --one-path"
    )]
    Generate(generate::Args),
    /// Run several configurations on one suite; with no limit given, each case gets 100k nodes
    #[command(
        after_help = "Examples:\n  exactpath compare suite.txt --report report.html\n  exactpath compare suite.txt --config full --config full-blocks\n  exactpath compare sweep.jsonl --by tags.walls --plots plots\n  exactpath compare suite.txt --config auto --solver 'mine=./solution'"
    )]
    Compare(compare::Args),
    /// Summarize saved JSON Lines results, draw them, or convert them to CSV or Parquet
    #[command(
        after_help = "Examples:\n  exactpath stats results.jsonl --by verdict\n  exactpath stats results.jsonl --out results.parquet\n  exactpath stats shard-*.jsonl --report report.html"
    )]
    Stats(stats::Args),
    /// Test another program on generated cases, and shrink the first that it gets wrong
    #[command(
        after_help = "Examples:\n  exactpath stress -- ./solution\n  exactpath stress --judge scau17973 -- python3 solution.py\n  exactpath stress --size 1-12x1-12 --strides 1,2 --question longest -- ./solution\n\nWith no limits given, they are those of hdu1010."
    )]
    Stress(stress::Args),
    /// Check a file strictly against a contest's format and limits
    #[command(
        after_help = "Examples:\n  exactpath validate --judge hdu1010 1.in\n  exactpath validate --size 1-12x1-12 --strides 1,2 --max-cases 20 1.in\n\nWith no limits given, each file's first line picks a judge."
    )]
    Validate(validate::Args),
    /// Judge a contestant's output by the jury's answers, as a testlib checker does
    #[command(
        after_help = "Example:\n  exactpath checker --require-path 1.in 1.out 1.ans\n\nExit status: 0 accepted; 1 wrong answer; 2 presentation error; 3 a fault of the jury or the set-up."
    )]
    Checker(checker::Args),
    /// Fill the cache with every feasible length of a suite's boards, with paths
    #[command(after_help = "Example:\n  exactpath precompute --cache work suite.txt")]
    Precompute(precompute::Args),
    /// Look after a cache
    #[command(after_help = "Example:\n  exactpath cache info --cache work")]
    Cache(cache::Args),
    /// Join the JSON Lines or CSV results of shards, in case order
    #[command(after_help = "Example:\n  exactpath merge shard-1.jsonl shard-2.jsonl --out results.jsonl")]
    Merge(merge::Args),
    /// Print shell completions
    #[command(
        after_help = "Example:\n  exactpath completions bash > ~/.local/share/bash-completion/completions/exactpath"
    )]
    Completions(completions::Args),
    /// Print the manual page
    #[command(after_help = "Example:\n  exactpath man > ~/.local/share/man/man1/exactpath.1")]
    Man,
}

/// How a command ended, if it did not fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done,
    Differs,
    Undecided,
    /// The checker has statuses of its own.
    Graded(u8),
    /// Stopped by this signal.
    Signaled(u8),
}

impl Status {
    /// This status, unless the report of it failed. A difference stays one when nobody reads of it.
    fn unless_failed(self, reported: Result<(), Failure>) -> Result<Status, Failure> {
        match reported {
            Err(Failure::OutputClosed) if self == Status::Differs => Ok(self),
            reported => reported.map(|()| self),
        }
    }

    fn of(differences: u64, undecided: u64) -> Status {
        match (differences, undecided) {
            (0, 0) => Status::Done,
            (0, _) => Status::Undecided,
            _ => Status::Differs,
        }
    }
}

fn run(command: Command) -> Result<Status, Failure> {
    match command {
        Command::Solve(args) => solve::run(Question::Solve, &args.rest, args.path, args.proof.as_deref()),
        Command::Longest(args) => solve::run(Question::Longest, &args.rest, args.path, args.proof.as_deref()),
        Command::Lengths(args) => solve::run(Question::Lengths, &args, false, None),
        Command::Count(args) => solve::run(args.question(), &args.rest, false, None),
        Command::Paths(args) => paths::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Trace(args) => trace::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Stats(args) => stats::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::Validate(args) => validate::run(&args),
        Command::Precompute(args) => precompute::run(&args),
        Command::Cache(args) => cache::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Completions(args) => completions::run(&args),
        Command::Man => man::run(),
        Command::Verify(args) => verify::run(&args),
        Command::Checker(args) => Ok(checker::run(&args)),
    }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let result = match Cli::try_parse() {
        Ok(cli) => run(cli.command),
        Err(error)
            if error.use_stderr() && std::env::args_os().nth(1).is_some_and(|word| word == "checker") =>
        {
            Ok(checker::bad_usage(&error))
        }
        // Only now is the help worth laying out.
        Err(error) => help::command(None).try_get_matches().err().unwrap_or(error).exit(),
    };
    let code = match result {
        Ok(Status::Done) | Err(Failure::OutputClosed) => 0,
        Ok(Status::Differs) => 1,
        Ok(Status::Undecided) => 3,
        Ok(Status::Graded(code)) => code,
        Ok(Status::Signaled(signal)) => 128 + signal,
        Err(failure) => {
            messages::error(&with_remedy(failure));
            2
        }
    };
    // A signal counts even if the command got to its end, or failed, before it could act on it.
    match Signals::default().status() {
        Some(Status::Signaled(signal)) => signals::end_by(signal.into()),
        _ => ExitCode::from(code),
    }
}

/// Says which flags mend a failure.
fn with_remedy(failure: Failure) -> Failure {
    let Failure::Mendable(fault, remedy) = failure else { return failure };
    let advice = match remedy {
        Remedy::AnotherOutput => "remove it, or name another --out",
        Remedy::ShardsInFiles => "write each shard with --shard K/N --out FILE",
        Remedy::ShardsAsRecords => "write each shard with --output jsonl or csv",
        Remedy::Resume => "run it again with --resume",
        Remedy::ResumeOrForce => "go on with it by --resume, or start afresh by --force",
        Remedy::Force => "name another file for the output, or give --force",
        Remedy::Retry => "to go on under other limits, use --retry",
        Remedy::AnotherProofFile => "give each run its own --proof, or remove this one",
        Remedy::AnotherQuestion => "if these answer another question, name it with --question",
    };
    format!("{fault}; {advice}").into()
}
