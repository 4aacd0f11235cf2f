//! Finds the longest path of every board of a suite, on all cores:
//! `cargo run --release --example batch suites/exact-mid.in`.

use std::fs::File;
use std::time::Duration;

use exactpath::{Config, Limits, Question, ReadOptions, Reader, Runner, Solver};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: batch SUITE")?;
    let cases = Reader::new(File::open(path)?, ReadOptions::default());

    let mut limits = Limits::default();
    limits.time = Some(Duration::from_secs(1));
    let solver = Solver::new(Config::default(), limits);

    Runner::new(Question::Longest, &solver).try_run(cases, |solved| {
        let steps = solved.answer.path().map_or(0, |path| path.len());
        let (reason, nodes) = (solved.answer.reason(), solved.stats.nodes());
        println!("case {}: {steps} steps ({reason}), {nodes} nodes in {:.1?}", solved.number, solved.time);
    })?;
    Ok(())
}
