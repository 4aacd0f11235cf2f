//! `checker`: judges a contestant's output, with the arguments, messages and statuses of testlib.

use std::io::{self, BufReader, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use super::contest_flags::QuestionFlag;
use super::flags::ReadFlags;
use super::output::{ForceFlag, Replaces};
use super::{Status, messages, with_remedy};
use crate::batch::{Failure, Input};
use crate::contest::checker::{Checker, Rejected};
use crate::contest::claim::{Grammar, SavedClaims, clipped};
use crate::draw::figure::printable;
use crate::format::Reader;
use crate::generate::Judge;
use crate::report::table::counted;

/// A message may quote a path of millions of moves.
const LONGEST_MESSAGE: usize = 500;

#[derive(clap::Args)]
pub struct Args {
    /// The test
    input: PathBuf,
    /// What the contestant printed, or - for standard input
    output: PathBuf,
    /// The jury's answers, as text or JSON Lines
    answer: PathBuf,
    /// Write the message here too
    report: Option<PathBuf>,
    /// Write that report as XML
    #[arg(value_name = "-appes", value_parser = ["-appes", "-APPES"], allow_hyphen_values = true, hide_possible_values = true)]
    appes: Option<String>,
    #[command(flatten)]
    question: QuestionFlag,
    /// Demand a path with each yes, and with each longest length
    #[arg(long)]
    require_path: bool,
    /// Demand the letter case of the jury's answers, so that `yes` is not `YES`
    #[arg(long)]
    exact_case: bool,
    /// Judge as this one does: read the test in its format, and compare words in their exact case
    #[arg(long, ignore_case = true, conflicts_with_all = ["format", "strides", "looping"])]
    judge: Option<Judge>,
    /// Judges pass these to any checker
    #[arg(long = "testset", alias = "group", hide = true)]
    _test_names: Vec<String>,
    #[command(flatten)]
    force: ForceFlag,
    #[command(flatten)]
    read: ReadFlags,
}

/// In the order of their exit statuses.
#[derive(Clone, Copy)]
enum Grade {
    Accepted,
    WrongAnswer,
    PresentationError,
    Fail,
}

impl Grade {
    /// Says it on standard error, where a judge looks for it.
    fn announce(self, message: &str) -> Status {
        let words = ["ok", "wrong answer", "wrong output format", "FAIL"][self as usize];
        _ = writeln!(io::stderr(), "{words} {message}");
        Status::Graded(self as u8)
    }

    /// The declared encoding is testlib's. The text is ASCII, so it holds in any.
    fn xml(self, message: &str) -> String {
        let outcome = ["accepted", "wrong-answer", "presentation-error", "fail"][self as usize];
        let escaped = |symbol: char| match symbol {
            '&' | '<' | '>' | '\u{7F}'.. => format!("&#{};", u32::from(symbol)),
            _ => symbol.into(),
        };
        let text: String = message.chars().map(escaped).collect();
        format!(
            "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{outcome}\">{text}</result>\n"
        )
    }
}

/// Bad usage must not pass for a presentation error, which has the status that it has elsewhere.
pub fn bad_usage(error: &clap::Error) -> Status {
    Grade::Fail.announce(error.to_string().trim_start_matches("error: ").trim_end())
}

pub fn run(args: &Args) -> Status {
    let files = [&args.input, &args.output, &args.answer].map(|path| Input::File(path.clone()));
    // A judge picks the report's name, so its ending says nothing.
    let claim = |path| args.force.outputs(&files).claim(Some(path), Replaces::NothingDear);
    let output = match args.report.as_deref().map(claim).transpose() {
        Ok(output) => output,
        Err(failure) => return Grade::Fail.announce(&with_remedy(failure).to_string()),
    };
    let checked = catch_unwind(AssertUnwindSafe(|| check(args)))
        .unwrap_or_else(|_| Err("a panic, which is a bug in exactpath".into()));
    let (grade, message) = match checked {
        Ok(Ok(cases)) => (Grade::Accepted, counted(cases, "case")),
        Ok(Err(Rejected { is_misprint, case, why })) => (
            if is_misprint { Grade::PresentationError } else { Grade::WrongAnswer },
            case.map(|number| format!("case {number}: ")).unwrap_or_default() + &why,
        ),
        Err(failure) => (Grade::Fail, messages::title(&with_remedy(failure))),
    };
    let message = printable(&clipped(&message, LONGEST_MESSAGE));
    let report = if args.appes.is_some() { grade.xml(&message) } else { format!("{message}\n") };
    match output.map_or(Ok(()), |output| output.save(report)) {
        Ok(()) => grade.announce(&message),
        Err(failure) => Grade::Fail.announce(&failure.to_string()),
    }
}

fn check(args: &Args) -> Result<Result<u64, Rejected>, Failure> {
    let question = args.question.on(&args.read);
    let checker = Checker::new(Grammar::of(question), args.require_path)?;
    let checker = match args.judge {
        Some(_) => checker.of_known_judge(),
        None if args.exact_case => checker.with_exact_case(),
        None => checker,
    };
    if [&args.input, &args.output, &args.answer].iter().filter(|path| path.as_os_str() == "-").count() > 1 {
        return Err("only one of the files can be standard input".into());
    }
    let (input, answer) = (Input::one(&args.input)?, Input::one(&args.answer)?);
    let mut options = args.read.options_for(question);
    options.format = args.judge.map(Judge::format).or(options.format);
    options.folder = Some(input.folder());
    let cases = Reader::new(input.open()?, options)
        .map(|case| case.map_err(|error| Failure::Input(input.name(), error)));
    let jury = SavedClaims::new(answer.name(), answer.open()?, question);
    // As in testlib, it is the contestant's fault if there is no output file.
    let is_absent = args.output.as_os_str() != "-" && matches!(args.output.try_exists(), Ok(false));
    let output: Box<dyn Read> =
        if is_absent { Box::new(io::empty()) } else { Input::one(&args.output)?.open()? };
    let mut checked = checker.check_by_file(cases, jury, BufReader::new(output))?;
    if is_absent && let Err(rejected) = &mut checked {
        (rejected.case, rejected.why) = (None, format!("there is no file {}", args.output.display()));
    }
    Ok(checked)
}
