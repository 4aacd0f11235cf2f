//! `validate`: checks a file strictly against a judge's format and limits.

use std::io::BufReader;
use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::output::Output;
use super::{Status, messages};
use crate::batch::{Failure, Input};
use crate::lab::{Judge, validate};
use crate::report::table::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Files to check, each on its own [default: standard input]
    files: Vec<PathBuf>,
    /// The judge [default: by each file's first line]
    #[arg(long, ignore_case = true)]
    judge: Option<Judge>,
}

impl ValueEnum for Judge {
    fn value_variants<'a>() -> &'a [Judge] {
        &[Judge::Hdu1010, Judge::Scau17973]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Judge::Hdu1010 => {
                PossibleValue::new("hdu1010").help("An exact length: 2 to 6 a side, 0 < T < 50")
            }
            Judge::Scau17973 => {
                PossibleValue::new("scau17973").help("Strides 1,2: 1 to 8 a side, at most 20 cases")
            }
        })
    }
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let (mut invalid, mut report) = (0, String::new());
    for input in Input::all(&args.files)? {
        let name = input.name();
        match validate(BufReader::new(input.open()?), args.judge)
            .map_err(|error| Failure::io("read", name.as_ref(), error))?
        {
            Ok((judge, cases)) => {
                report += &format!("{name}: valid for {}, {}\n", judge.name(), counted(cases, "case"))
            }
            Err(fault) => {
                report += &format!("{name}: not valid at line {}\n", fault.line());
                messages::error(&Failure::Input(name, fault));
                invalid += 1;
            }
        }
    }
    Status::of(invalid, 0).unless_failed(Output::stdout().write(report))
}
