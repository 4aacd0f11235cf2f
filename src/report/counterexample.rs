//! An input that another program gets wrong, in words.

use std::time::Duration;

use crate::contest::checker::Rejected;
use crate::contest::claim::clipped;
use crate::contest::stress::{Counterexample, Misbehavior};
use crate::draw::figure::printable;
use crate::format::write_suite;
use crate::record::text;

/// Lines of the program's own output that are shown.
const SHOWN_LINES: usize = 12;

/// The right answers, each with its path if it has one.
pub fn answers(found: &Counterexample) -> Vec<u8> {
    let mut out = Vec::new();
    for (case, truth) in found.cases.iter().zip(&found.truths) {
        text::write_answer(case, truth, true, &mut out);
    }
    out
}

/// The input, the right answers, and what the program printed.
pub fn evidence(found: &Counterexample) -> String {
    let texts = [write_suite(&found.cases).expect("the program was given these cases"), answers(found)];
    let [input, answers] = texts.each_ref().map(|text| String::from_utf8_lossy(text));
    let mut report = format!("Input:\n{input}\nRight answers:\n{answers}");
    report += &excerpt("The program's output", &found.stdout);
    if !found.stderr.trim().is_empty() {
        report += &excerpt("Its standard error", &found.stderr);
    }
    report
}

/// What went wrong.
pub fn headline(found: &Counterexample, timeout: Duration) -> String {
    let cases = found.cases.len();
    let mut headline = match &found.fault {
        Misbehavior::WrongAnswer(Rejected { case: None, .. }) => {
            "Wrong answer: there is more output than one answer a case.".into()
        }
        Misbehavior::WrongAnswer(Rejected { case: Some(number), why, .. }) => {
            format!("Wrong answer on case {number} of {cases}: {}.", clipped(why, 200))
        }
        Misbehavior::Crash(status) => format!("Crash: the program ended with {status}."),
        Misbehavior::TimeOut => format!("Time-out: the program was still running after {timeout:?}."),
        Misbehavior::Flood => "Endless output: the program was stopped.".into(),
    };
    if cases > 1 && !found.is_time_out() {
        headline += "\nIt took more than one case to show this: look for state or unread input left over between cases.";
    }
    headline
}

fn excerpt(title: &str, text: &str) -> String {
    let mut lines: Vec<String> =
        text.lines().take(SHOWN_LINES + 1).map(|line| format!("{:.200}\n", printable(line))).collect();
    lines.get_mut(SHOWN_LINES).into_iter().for_each(|line| *line = "...\n".into());
    format!("\n{title}:\n{}", if lines.is_empty() { "(none)\n".into() } else { lines.concat() })
}
