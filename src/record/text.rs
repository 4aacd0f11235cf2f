//! Results as text: one line a case, in the judges' own words.

use super::Answered;
use crate::format::{Case, Format};
use crate::model::{Count, Lengths, Verdict};
use crate::solver::Answer;

#[inline]
pub fn write(answered: &Answered, with_path: bool, out: &mut Vec<u8>) {
    match answered.answer {
        Answer::Solve(outcome) if !with_path => {
            write_verdict(answered.item.case.format, outcome.verdict(), out)
        }
        answer => write_answer(&answered.item.case, answer, with_path, out),
    }
}

#[inline(always)]
pub fn write_verdict(format: Format, verdict: Verdict, out: &mut Vec<u8>) {
    // A copy of fixed size, cut back, has no branch on the verdict to mispredict.
    let (line, len) = &LINES[usize::from(format == Format::Stride)][verdict as usize];
    let end = out.len() + len;
    out.extend_from_slice(line);
    out.truncate(end);
}

/// The line of each verdict and its length: in the other formats, and in `stride`.
const LINES: [[([u8; 8], usize); 3]; 2] = [lines(Format::Length), lines(Format::Stride)];

const fn lines(format: Format) -> [([u8; 8], usize); 3] {
    const fn line(word: &str) -> ([u8; 8], usize) {
        let mut line = [b'\n'; 8];
        line.split_at_mut(word.len()).0.copy_from_slice(word.as_bytes());
        (line, word.len() + 1)
    }
    [line(format.word(Verdict::Yes)), line(format.word(Verdict::No)), line(format.word(Verdict::Unknown))]
}

pub fn write_answer(case: &Case, answer: &Answer, with_path: bool, out: &mut Vec<u8>) {
    match answer {
        Answer::Solve(outcome) => out.extend(case.format.word(outcome.verdict()).as_bytes()),
        Answer::Longest(longest) => out.extend(case.longest_text(longest).as_bytes()),
        Answer::Lengths(Lengths { lengths: Some(lengths), .. }) if lengths.is_empty() => out.extend(b"none"),
        Answer::Lengths(Lengths { lengths: Some(lengths), .. }) => {
            let written: Vec<u64> = lengths.iter().map(|&steps| case.written_length(steps as u64)).collect();
            out.extend(spaced(&written).as_bytes());
        }
        Answer::Count(Count { by_length: Some(counts), .. }) if counts.is_empty() => out.extend(b"none"),
        Answer::Count(Count { by_length: Some(counts), .. }) => {
            let pair = |(&steps, count)| format!("{}:{count}", case.written_length(steps as u64));
            out.extend(spaced(&Vec::from_iter(counts.iter().map(pair))).as_bytes());
        }
        Answer::Count(Count { at_least: Some(least), .. }) => out.extend(format!("{least}+").as_bytes()),
        Answer::Count(Count { estimate: Some(estimate), .. }) => out.extend(estimate.to_string().as_bytes()),
        Answer::Count(Count { count: Some(count), .. }) => out.extend(count.to_string().as_bytes()),
        Answer::Lengths(_) | Answer::Count(_) => out.extend(b"UNKNOWN"),
    }
    if with_path && let Some(path) = answer.path() {
        out.push(b' ');
        if let Some(start) = path.start() {
            out.extend(format!("{start}:").as_bytes());
        }
        out.extend(path.steps().map(|step| step.letter()));
    }
    out.push(b'\n');
}

/// The items with a space between each two.
pub fn spaced<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(" ")
}
