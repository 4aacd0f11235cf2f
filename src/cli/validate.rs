//! `validate`: checks a file strictly against a contest's format and limits.

use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::contest_flags::ContestFlags;
use super::output::{ForceFlag, Output, Replaces};
use super::{Status, flags, messages};
use crate::batch::{Failure, Input};
use crate::contest::{testlib, validate};
use crate::report::table::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Files to check, each on its own [default: standard input]
    files: Vec<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    limits: ContestFlags,
    #[command(flatten)]
    testlib: TestlibFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "As for a testlib validator, where FILE may be stdout or stderr")]
struct TestlibFlags {
    /// Ignored: the limits are the same for every test
    #[arg(long = "testset", visible_alias = "group", value_name = "NAME", allow_hyphen_values = true)]
    _test_names: Vec<String>,
    /// Write which ends of the limits some case reaches
    #[arg(long = "testOverviewLogFileName", value_name = "FILE")]
    overview: Option<PathBuf>,
    /// Write the test with a tag before each case
    #[arg(long = "testMarkupFileName", value_name = "FILE")]
    markup: Option<PathBuf>,
    /// Write this case alone
    #[arg(long = "testCase", value_name = "N", value_parser = flags::positive_amount)]
    case: Option<u64>,
    /// Where to write that case
    #[arg(long = "testCaseFileName", value_name = "FILE", default_value = "stdout")]
    case_file: PathBuf,
}

/// Where a text that a judging system asks for goes.
enum Extra {
    Output(Output),
    Stderr,
}

pub fn run(args: &Args) -> Result<Status, Failure> {
    let (contest, inputs) = (args.limits.contest()?, Input::all(&args.files)?);
    let TestlibFlags { overview, markup, case, case_file, .. } = &args.testlib;
    let paths = [overview.as_deref(), markup.as_deref(), case.map(|_| case_file.as_path())];
    let keeps_text = paths.iter().any(Option::is_some);
    if keeps_text && inputs.len() > 1 {
        return Err("an overview, a markup or a case is written for one test: give one file".into());
    }
    let mut outputs = args.force.outputs(&inputs);
    let mut claim = |path: &Path| match path.to_str() {
        Some("stdout") => Ok(Extra::Output(Output::stdout())),
        Some("stderr") => Ok(Extra::Stderr),
        _ => outputs.claim(Some(path), Replaces::NothingDear).map(Extra::Output),
    };
    let [overview, markup, excerpt] = paths.map(|path| path.map(&mut claim).transpose());
    let mut extras = [overview?, markup?, excerpt?];
    let is_stdout_taken = paths.contains(&Some(Path::new("stdout")));
    let (mut invalid, mut report) = (0, String::new());
    for input in inputs {
        let (name, mut text, mut cases) = (input.name(), Vec::new(), Vec::new());
        let failed = |error: io::Error| Failure::io("read", name.as_ref(), error);
        let mut bytes = BufReader::new(input.open()?);
        let validated = if keeps_text {
            bytes
                .read_to_end(&mut text)
                .and_then(|_| validate(&text[..], contest.as_ref(), |case| cases.push(case)))
        } else {
            validate(bytes, contest.as_ref(), drop)
        };
        match validated.map_err(failed)? {
            (contest, Ok(count)) => {
                report += &format!("{name}: valid for {}, {}\n", contest.name(), counted(count, "case"));
                // As in testlib, a case past the last is no fault of the test.
                let chosen = case.and_then(|number| cases.get(number as usize - 1));
                let excerpt = chosen.map(|case| text[case.bytes.clone()].into()).unwrap_or_default();
                let texts =
                    [testlib::overview(&contest, &cases).into(), testlib::markup(&text, &cases), excerpt];
                for (extra, text) in extras.iter_mut().zip(texts) {
                    match extra.take() {
                        Some(Extra::Output(output)) => output.save(text)?,
                        Some(Extra::Stderr) => _ = io::stderr().write_all(&text),
                        None => {}
                    }
                }
            }
            (assumed, Err(fault)) => {
                report += &format!("{name}: not valid at line {}\n", fault.line());
                messages::error(&Failure::Input(name, fault));
                if contest.is_none() {
                    messages::notice(&format!(
                        "with no limits given, the format and limits of {} were assumed; for others, give \
                         flags such as --format jsonl, --format grid or --size 1-12x1-12",
                        assumed.name()
                    ));
                }
                invalid += 1;
            }
        }
    }
    Status::of(invalid, 0).unless_failed(if is_stdout_taken {
        Ok(())
    } else {
        Output::stdout().write(report)
    })
}
