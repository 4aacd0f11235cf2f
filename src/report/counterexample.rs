//! An input that another program gets wrong, in words.

use std::time::Duration;

use super::figure::printable;
use crate::format::write_suite;
use crate::lab::Judge;
use crate::lab::stress::{Counterexample, Misbehavior};
use crate::model::Outcome;

/// Lines of the program's own output that are shown.
const SHOWN_LINES: usize = 12;

/// The right answers, each yes with a path.
pub fn answers(found: &Counterexample, judge: Judge) -> String {
    let answer = |truth: &Outcome| {
        let moves = truth.path.as_ref().map(|path| format!(" {path}")).unwrap_or_default();
        format!("{}{moves}\n", judge.format().word(truth.verdict()))
    };
    found.truths.iter().map(answer).collect()
}

/// The input, the right answers, and what the program printed.
pub fn evidence(found: &Counterexample, judge: Judge) -> String {
    let (input, answers) = (write_suite(&found.cases), answers(found, judge));
    let input = String::from_utf8_lossy(&input);
    let mut report = format!("Input:\n{input}\nRight answers, each yes with a path:\n{answers}");
    report += &excerpt("The program's output", &found.stdout);
    if !found.stderr.trim().is_empty() {
        report += &excerpt("Its standard error", &found.stderr);
    }
    report
}

/// What went wrong.
pub fn headline(found: &Counterexample, judge: Judge, timeout: Duration) -> String {
    let cases = found.cases.len();
    let mut headline = match &found.fault {
        Misbehavior::WrongAnswer(index) if *index == cases => {
            "Wrong answer: there is more output than one verdict a case.".into()
        }
        Misbehavior::WrongAnswer(index) => {
            let given = found
                .stdout
                .split_whitespace()
                .nth(*index)
                .map_or("nothing".into(), |word| format!("{:.40}", printable(word)));
            let expected = judge.format().word(found.truths[*index].verdict());
            format!("Wrong answer on case {} of {cases}: expected {expected}, got {given}.", index + 1)
        }
        Misbehavior::Crash(status) => format!("Crash: the program ended with {status}."),
        Misbehavior::TimeOut => format!("Time-out: the program was still running after {timeout:?}."),
        Misbehavior::Flood => "Endless output: the program was stopped.".into(),
    };
    if cases > 1 && found.fault != Misbehavior::TimeOut {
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
