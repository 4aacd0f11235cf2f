//! The certified answers. With `EXACTPATH_SUITES` set to a folder, every case of the suites in it
//! is solved; otherwise a sample of those in `suites/`.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;

use exactpath::{Case, Config, Limits, ReadOptions, Reader, Rule, Solver, Verdict, check_path};
use serde_json::Value;

/// The file, and the step between the cases to solve.
fn locate(file: &str, sample_step: usize) -> (PathBuf, usize) {
    // The slowest boards are bred against this solver, so only this repository has them.
    match std::env::var_os("EXACTPATH_SUITES").filter(|_| !file.starts_with("slowest-")) {
        Some(folder) => (PathBuf::from(folder).join(file), 1),
        None => (crate::common::root().join("suites").join(file), sample_step),
    }
}

fn assert_suite(name: &str, config: &str, sample_step: usize) {
    let (path, step) = locate(&format!("{name}.in"), sample_step);
    let answers = fs::read_to_string(path.with_extension("ans")).unwrap();
    let cases: Vec<_> =
        Reader::new(File::open(path).unwrap(), ReadOptions::default()).map(Result::unwrap).collect();
    assert_eq!(cases.len(), answers.lines().count());
    // Only so that a fault ends in a failure and not in a hang.
    let mut limits = Limits::default();
    limits.time = Some(Duration::from_secs(120));
    let mut solver = Solver::new(config.parse::<Config>().unwrap(), limits);
    for (number, (case, answer)) in (1..).zip(cases.iter().zip(answers.lines())).step_by(step) {
        let outcome = solver.solve(&case.board, &case.rule);
        let expected = if answer.eq_ignore_ascii_case("yes") { Verdict::Yes } else { Verdict::No };
        assert_eq!(outcome.verdict(), expected, "{name} case {number}: {}", outcome.reason);
        assert_eq!(outcome.path.map_or(Ok(()), |path| check_path(&case.board, &case.rule, &path)), Ok(()));
    }
}

#[test]
fn small_boards() {
    for name in
        ["judge", "exact8", "exact64-edge", "stride8", "stride8-edge", "slowest-length", "slowest-stride"]
    {
        assert_suite(name, "auto", 1);
        assert_suite(name, "full", 7);
    }
}

#[test]
fn larger_boards() {
    for name in ["exact-mid", "exact-tight", "exact-maze", "exact-large", "stride-large"] {
        assert_suite(name, "auto", 3);
    }
}

/// The cases of a JSON Lines suite, each with its line's fields.
fn with_truths(file: &str, sample_step: usize) -> impl Iterator<Item = (Case, Value)> {
    let (path, step) = locate(file, sample_step);
    let truths = crate::common::records(&fs::read_to_string(&path).unwrap());
    Reader::new(File::open(path).unwrap(), ReadOptions::default())
        .map(Result::unwrap)
        .zip(truths)
        .step_by(step)
}

fn solver_with(nodes: u64) -> Solver {
    let mut limits = Limits::default();
    limits.nodes = Some(nodes);
    Solver::new(Config::default(), limits)
}

#[test]
fn patterns_at_a_length() {
    for (case, truth) in with_truths("stride-length.jsonl", 5) {
        let verdict = solver_with(50_000_000).solve(&case.board, &case.rule).verdict();
        assert_eq!(verdict.to_string().to_uppercase(), truth["answer"], "{truth}");
    }
}

#[test]
fn counts_under_a_pattern_and_on_a_sparse_board() {
    for (case, truth) in with_truths("stride-count.jsonl", 4) {
        assert_eq!(
            Solver::default().count(&case.board, &case.rule).count.unwrap().to_string(),
            truth["count"]
        );
    }
    let sparse = fs::read_to_string(locate("count-sparse.txt", 1).0).unwrap();
    let paths = "48396869621729332547858053316151037862624979045607821312\n";
    assert_eq!(crate::common::run("count --memory-limit 32MiB", sparse).ok(), paths);
}

#[test]
fn the_longest_path_and_its_bound_agree_with_what_is_known() {
    for (case, truth) in with_truths("longest-wide.jsonl", 5).chain(with_truths("longest-stride.jsonl", 5)) {
        let longest = solver_with(3_000_000).longest(&case.board, &case.rule);
        let (best, known) =
            (longest.path.unwrap().len() as u64, |field: &str| truth[field].as_u64().unwrap());
        assert!(best <= known("bound") && known("best") <= longest.bound as u64, "{}", truth["name"]);
        assert!(5 * best >= 4 * known("best"), "{}: {best}", truth["name"]);
    }
}

#[test]
fn the_longest_path_through_large_rooms_is_proved() {
    for (case, truth) in with_truths("longest-rooms.jsonl", 1) {
        let longest = solver_with(2_000_000).longest(&case.board, &case.rule);
        assert_eq!(longest.verdict(), Verdict::Yes, "{}", truth["name"]);
        let known = |field: &str| truth[field].as_u64().unwrap() as usize;
        assert!((known("best")..=known("bound")).contains(&longest.bound), "{}", truth["name"]);
        for (length, verdict) in [(longest.bound - 2, Verdict::Yes), (longest.bound + 2, Verdict::No)] {
            let outcome = solver_with(2_000_000).solve(&case.board, &Rule::exact(length as u64));
            assert_eq!(outcome.verdict(), verdict, "{} at {length}", truth["name"]);
        }
    }
}

#[test]
fn census() {
    let mut solver = Solver::default();
    for (case, truth) in with_truths("census.jsonl", 3) {
        let lengths: Vec<usize> = serde_json::from_value(truth["lengths"].clone()).unwrap();
        assert_eq!(
            solver.longest(&case.board, &case.rule).path.map(|path| path.len()),
            lengths.last().copied(),
            "{truth}"
        );
        assert_eq!(solver.lengths(&case.board, &case.rule).lengths, Some(lengths), "{truth}");
        assert_eq!(
            solver.count(&case.board, &case.rule).count.unwrap().to_string(),
            truth["count"],
            "{truth}"
        );
    }
}

/// Update a figure here only for a change to the search that is meant, and measured.
#[test]
fn node_counts_change_only_on_purpose() {
    let pinned = [
        ("judge", "auto", 30_030),
        ("exact64-edge", "auto", 98_947),
        ("exact-mid", "auto", 413_521),
        ("stride8", "auto", 43_852),
        ("stride-large", "auto", 32_526),
        ("exact8", "textbook", 3_470_187),
        ("exact8", "classic", 3_452_471),
        ("exact8", "full", 124_630),
        ("stride8", "classic", 795_935),
        ("stride8", "full", 80_317),
    ];
    let measured = pinned.map(|(name, config, _)| {
        let mut limits = Limits::default();
        limits.nodes = (config != "auto").then_some(2000);
        let mut solver = Solver::new(config.parse().unwrap(), limits);
        let cases = Reader::new(
            File::open(crate::common::root().join(format!("suites/{name}.in"))).unwrap(),
            ReadOptions::default(),
        );
        let nodes = cases.map(Result::unwrap).map(|case| {
            solver.solve(&case.board, &case.rule);
            solver.stats().nodes()
        });
        (name, config, nodes.sum::<u64>())
    });
    assert_eq!(measured, pinned);
}
