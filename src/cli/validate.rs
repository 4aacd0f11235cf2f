//! `validate`: checks a file strictly against a contest's format and limits.

use std::io::BufReader;
use std::path::PathBuf;

use super::contest_flags::ContestFlags;
use super::output::Output;
use super::{Status, messages};
use crate::batch::{Failure, Input};
use crate::contest::validate;
use crate::report::table::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Files to check, each on its own [default: standard input]
    files: Vec<PathBuf>,
    #[command(flatten)]
    limits: ContestFlags,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let contest = args.limits.contest()?;
    let (mut invalid, mut report) = (0, String::new());
    for input in Input::all(&args.files)? {
        let name = input.name();
        match validate(BufReader::new(input.open()?), contest.as_ref())
            .map_err(|error| Failure::io("read", name.as_ref(), error))?
        {
            (contest, Ok(cases)) => {
                report += &format!("{name}: valid for {contest}, {}\n", counted(cases, "case"))
            }
            (assumed, Err(fault)) => {
                report += &format!("{name}: not valid at line {}\n", fault.line());
                messages::error(&Failure::Input(name, fault));
                if contest.is_none() {
                    messages::notice(&format!(
                        "with no limits given, the format and limits of {assumed} were assumed; for others, give \
                         flags such as --format jsonl, --format grid or --size 1-12x1-12"
                    ));
                }
                invalid += 1;
            }
        }
    }
    Status::of(invalid, 0).unless_failed(Output::stdout().write(report))
}
