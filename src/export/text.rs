//! Results as text: one line a case, in the judges' own words.

use crate::batch::{Answer, Answered};
use crate::model::{Count, Lengths, Longest, Verdict};

#[inline]
pub fn write(answered: &Answered, with_path: bool, out: &mut Vec<u8>) {
    match answered.answer {
        Answer::Solve(outcome) => out.extend(answered.item.case.format.word(outcome.verdict()).as_bytes()),
        Answer::Longest(longest) => out.extend(longest_text(longest).as_bytes()),
        Answer::Lengths(Lengths { lengths: Some(lengths), .. }) if lengths.is_empty() => out.extend(b"none"),
        Answer::Lengths(Lengths { lengths: Some(lengths), .. }) => out.extend(spaced(lengths).as_bytes()),
        Answer::Count(Count { count: Some(count), .. }) => out.extend(count.to_string().as_bytes()),
        Answer::Lengths(_) | Answer::Count(_) => out.extend(b"UNKNOWN"),
    }
    if with_path && let Some(path) = answered.answer.path() {
        out.push(b' ');
        out.extend(path.steps().map(|step| step.letter()));
    }
    out.push(b'\n');
}

pub fn longest_text(longest: &Longest) -> String {
    let best = longest.path.as_ref().map_or("none".into(), |path| path.len().to_string());
    if longest.verdict() == Verdict::Unknown { format!("{best}..{}", longest.bound) } else { best }
}

/// The items with a space between each two.
pub fn spaced<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(" ")
}
