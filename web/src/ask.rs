//! The questions, and making a puzzle.

use std::time::Duration;

use exactpath::{Case, Count, Longest, Path, Picture, Reason, Solver, SuiteRequest, Verdict};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_time::Instant;

use crate::read::{case_of, check_size, written};
use crate::work::{report_early, solver};

/// How long the first try at a longest path takes. Each next one has four times as long.
const FIRST_TRY: Duration = Duration::from_millis(250);
/// What an explanation may take, besides finding the answer again.
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(5);

fn drawn(picture: &Picture) -> Value {
    json!({ "panels": picture.panels(), "svg": picture.svg() })
}

fn picture(case: &Case, path: Option<&Path>) -> Picture {
    Picture::with_clues(case.name.as_deref().unwrap_or(""), case.board.clone(), &case.rule, path.cloned())
}

/// The board and its clues, as a `Picture`. It is also how the page learns that a question cannot be asked.
#[wasm_bindgen]
pub fn draw(question: &str) -> Result<String, String> {
    Ok(drawn(&picture(&case_of(question)?, None)).to_string())
}

fn answer(case: &Case, verdict: Verdict, reason: Reason, path: Option<&Path>) -> Value {
    json!({
        "verdict": verdict,
        "reason": reason,
        "length": path.map(Path::len),
        "moves": path.map(Path::to_string),
        "picture": drawn(&picture(case, path)),
    })
}

fn set_time(solver: &mut Solver, time: Option<Duration>) {
    let mut limits = solver.limits();
    limits.time = time;
    solver.set_limits(limits);
}

/// It shows the best path of each try, so that stopping it leaves one.
fn longest(solver: &mut Solver, case: &Case) -> Longest {
    let mut time = FIRST_TRY;
    loop {
        set_time(solver, Some(time));
        let longest = solver.longest(&case.board, &case.rule);
        if longest.reason != Reason::TimeLimit {
            set_time(solver, None);
            return longest;
        }
        let mut best = answer(case, Verdict::Unknown, longest.reason, longest.path.as_ref());
        best["bound"] = longest.bound.into();
        report_early(&best);
        time *= 4;
    }
}

/// An `Answer` with a path, or with why there is none. `skipped` paths are passed over, round and round.
#[wasm_bindgen]
pub fn find(question: &str, is_longest: bool, skipped: usize) -> Result<String, String> {
    let (mut case, mut solver, began) = (case_of(question)?, solver(), Instant::now());
    let (verdict, reason, path, bound) = if is_longest {
        case.rule = case.rule.with_length(None);
        let longest = longest(&mut solver, &case);
        (longest.verdict(), longest.reason, longest.path, Some(longest.bound))
    } else {
        let outcome = solver.solve(&case.board, &case.rule);
        (outcome.verdict(), outcome.reason, outcome.path, None)
    };
    let mut found = answer(&case, verdict, reason, path.as_ref());
    found["bound"] = bound.into();
    match (verdict, path) {
        (Verdict::Yes, Some(first)) if skipped > 0 => {
            let rule = match is_longest {
                true => case.rule.clone().with_length(Some(first.len() as u64)),
                false => case.rule.clone(),
            };
            let others = solver.paths(&case.board, &rule).filter(|path| path.as_ref() != Ok(&first));
            let others: Result<Vec<Path>, _> = others.take(skipped).collect();
            let mut paths = others.map_err(|limit| format!("no other path was found ({limit})"))?;
            paths.insert(0, first);
            found = answer(&case, verdict, reason, Some(&paths[skipped % paths.len()]));
            found["total"] = (paths.len() <= skipped).then_some(paths.len()).into();
        }
        (Verdict::Unknown, _) => {}
        (Verdict::Yes, _) if !is_longest => {}
        _ => {
            report_early(&found);
            set_time(&mut solver, Some(2 * began.elapsed() + TIME_TO_EXPLAIN));
            let explain = if is_longest { Picture::explain_longest } else { Picture::explain };
            let (again, why) = explain(&mut solver, case);
            if again == verdict {
                found["picture"] = drawn(&why);
            }
        }
    }
    Ok(found.to_string())
}

fn unfinished(count: &Count) -> String {
    format!("the count could not be finished: this board is too much for the page ({}).", count.reason)
}

/// The `Counts`: the paths of each length.
#[wasm_bindgen]
pub fn count(question: &str) -> Result<String, String> {
    let Case { board, rule, .. } = case_of(question)?;
    let count = solver().count_by_length(&board, &rule.with_length(None));
    let failure = || unfinished(&count) + " The command line has more memory, and `count --estimate`.";
    let by_length = count.by_length.as_ref().ok_or_else(failure)?;
    Ok(Value::from_iter(by_length.iter().map(|(length, paths)| json!([length, paths.to_string()])))
        .to_string())
}

/// The number of paths, or 2 if there are more.
#[wasm_bindgen]
pub fn solutions(question: &str) -> Result<String, String> {
    let Case { board, rule, .. } = case_of(question)?;
    let count = solver().count_at_most(&board, &rule, 2);
    let at_least = count.at_least.map(|least| least.to_string());
    count.count.as_ref().map(ToString::to_string).or(at_least).ok_or_else(|| unfinished(&count))
}

/// A `Case` with exactly one solution: the first that `generate --puzzle` makes from this seed.
#[wasm_bindgen]
pub fn make(kind: &str, rows: usize, cols: usize, fences: u32, seed: u32) -> Result<String, String> {
    check_size(rows, cols)?;
    let mut request = SuiteRequest::default();
    (request.puzzle, request.fences, request.seed) = (Some(kind.parse()?), fences.into(), seed.into());
    (request.rows, request.cols) = (rows as u64..=rows as u64, cols as u64..=cols as u64);
    let case = request.cases().and_then(|mut cases| cases.next().transpose());
    let case = case.map_err(|error| error.to_string())?.ok_or("no puzzle was made")?;
    Ok(written(&case)?.to_string())
}
