//! What a judging system may ask of a testlib validator beside its verdict, in testlib's forms.

use super::Contest;
use super::validate::Valid;
use crate::generate::LengthChoice;

/// Whether some case reaches each end of each limit, so that a system can warn of those never tested.
pub fn overview(contest: &Contest, cases: &[Valid]) -> String {
    let lengths = match &contest.lengths {
        Some(LengthChoice::Between(range)) => Some(range),
        _ => None,
    };
    let [rows, cols] = [0, 1].map(|axis| contest.size.as_ref().map(|size| &size[axis]));
    let limits = [("rows", rows), ("cols", cols), ("T", lengths)].into_iter().enumerate();
    let lines = limits.filter_map(|(index, (name, range))| {
        let reaches = |end: &u64| cases.iter().any(|case| case.numbers[index] == Some(*end));
        let least = if reaches(range?.start()) { " min-value-hit" } else { "" };
        let most = if reaches(range?.end()) { " max-value-hit" } else { "" };
        Some(format!("\"{name}\":{least}{most}\n"))
    });
    lines.collect()
}

/// The file with a tag before each case, by which a statement shades its examples.
pub fn markup(text: &[u8], cases: &[Valid]) -> Vec<u8> {
    let (mut marked, mut cases) = (b"MU\xF3\x01".to_vec(), (1..).zip(cases).peekable());
    for (at, &byte) in text.iter().enumerate() {
        if let Some((number, _)) = cases.next_if(|(_, case)| case.bytes.start == at) {
            marked.extend(format!("!c{number};").bytes());
        }
        marked.extend(matches!(byte, b'\\' | b'!').then_some(b'\\').into_iter().chain([byte]));
    }
    marked
}
