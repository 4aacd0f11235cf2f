//! `solve --proof`, `longest --proof` and `verify --proof`, as a user runs them.

use crate::common::{Ran, Scratch};
use exactpath::{Case, Limits, ReadOptions, Reader, Solver, Statement, check_proof};
use serde_json::json;

/// A yes, a no by parity, a no by colors, and a no in the gap between 2 and 6.
const SUITE: &str = "2 3 3\nS..\n..D\n2 3 4\nS..\n..D\n2 3 7\nS..\n..D\n3 3 4\nS.D\n.X.\n...\n";

fn solved() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("suite", SUITE);
    scratch.run("solve suite --out answers --proof proofs").ok();
    scratch
}

#[track_caller]
fn refused(ran: Ran, words: &str) {
    assert!(ran.code == 1 && ran.out.contains(words), "expected {words:?} in {ran:?}");
}

#[test]
fn every_answer_to_these_suites_is_proved_and_accepted_without_solving() {
    let scratch = Scratch::new();
    let suites =
        ["judge", "exact8", "exact64-edge", "stride8", "stride8-edge", "exact-tight", "stride-large"];
    for suite in suites {
        scratch.run(&format!("solve suites/{suite}.in --proof proofs")).ok();
        let report = scratch
            .run(&format!("verify suites/{suite}.in suites/{suite}.ans --proof proofs --node-limit 0"));
        assert!(report.ok().ends_with(" right, 0 wrong\n"), "{suite}");
    }
}

#[test]
fn free_ends_loops_and_all_cells_are_proved_and_no_proof_serves_a_freer_question() {
    let scratch = solved();
    let ends = ["--target any", "--start any", "--start any --target any", "--loop", "--loop --start any"];
    let others = ["--revisit-start", "--target any --revisit-start", "--start any --strides 1,2"];
    for flags in ends.into_iter().chain(others) {
        for (question, length) in [("solve", ""), ("solve", "--length all"), ("longest", "")] {
            scratch.run(&format!("{question} suite {flags} {length} --out told --proof proved")).ok();
            let verify = format!("verify suite told {flags} {length} --question {question} --proof proved");
            assert_eq!(scratch.run(&verify).ok(), "4 cases: 4 right, 0 wrong\n", "{verify}");
        }
    }
    scratch.write("board", "S..\n..D\n");
    scratch.write("no", "NO\n");
    scratch.run("solve board --length 4 --target any --proof honest").ok();
    let header = scratch.read("honest").lines().next().unwrap().to_owned();
    for (steps, says) in [("parity", "other ends"), ("free\ntargets 5\nfixed\nparity", "still open")] {
        scratch.write("forged", format!("{header}\n{steps}\nend\n"));
        refused(scratch.run("verify board no --length 4 --target any --proof forged"), says);
    }
}

/// The files are as a release wrote them, and never change.
#[test]
fn the_proofs_of_an_earlier_release_are_accepted() {
    let folder = "tests/data/proofs-v1";
    let files = format!("{folder}/suite.jsonl {folder}/longest.txt --proof {folder}/proofs.txt");
    let report = crate::common::run(&format!("verify --question longest {files}"), "");
    assert_eq!(report.ok(), "10 cases: 10 right, 0 wrong\n");
}

#[test]
fn a_longest_length_needs_its_path_and_its_bound() {
    let scratch = solved();
    let verify = || scratch.run("verify suite longest --question longest --proof proofs");
    for flags in ["--output jsonl", "--path", ""] {
        scratch.run(&format!("longest suite --out longest --proof proofs {flags}")).ok();
        assert_eq!(verify().ok(), "4 cases: 4 right, 0 wrong\n");
    }
    for (answers, says) in
        [("5\n5\n5\n8\n", "length 6, not 8"), ("5\n5\n5\n2 RR\n", "bad proof"), ("5\n5\n5\nnone\n", "a path")]
    {
        scratch.write("longest", answers);
        refused(verify(), says);
    }
    scratch.write("longest", "5\n5\n5\n8\n");
    scratch.shell("sed -i.old /^path/d proofs").ok();
    refused(verify(), "case 4: the answer is 8, but its proof has no path");
    scratch.run("verify suite longest --question count --proof proofs").fails_saying("only for");
}

#[test]
fn a_missing_wrong_or_damaged_proof_is_named_and_the_others_still_count() {
    let scratch = solved();
    let proofs = scratch.read("proofs");
    let [_, _, third, fourth] =
        [1, 2, 3, 4].map(|case| proofs.find(&format!("exactpath-proof 1 case {case}")).unwrap());
    let table = [
        (
            format!("{}{}", &proofs[..third], &proofs[fourth..]),
            "case 3: the answer is no, but it has no proof",
        ),
        (
            proofs.replacen("parity", "colors", 1),
            "case 2: bad proof: proofs, line 4: both colors have enough",
        ),
        (proofs.replacen("parity\nend\n", "", 1), "cut short"),
        (proofs[..proofs.len() - 4].into(), "cut short"),
        (proofs.replacen("parity", "parity x", 1), "whole numbers"),
        (proofs.replacen("parity", &"1 ".repeat(1 << 20), 1), "too long"),
        (proofs.replacen("case 2 ", "case 2 1", 1), "another board"),
        (proofs.replacen("path R", "path U", 1).replacen("path D", "path U", 1), "bad path"),
    ];
    for (damaged, says) in table {
        scratch.write("proofs", damaged);
        let ran = scratch.run("verify suite answers --proof proofs");
        assert!(ran.out.ends_with("4 cases: 3 right, 1 wrong\n"), "{ran:?}");
        refused(ran, says);
    }
    let later = proofs.replace("proof 1", "proof 2");
    for (other, says) in
        [(later.as_bytes(), "version 1"), (b"\xC3(\n", "UTF-8"), (b"NO\n", "begins with"), (b"", "no proof")]
    {
        scratch.write("proofs", other);
        refused(scratch.run("verify suite answers --proof proofs"), says);
    }
    scratch.write("proofs", format!("\u{feff}{}", proofs.replace('\n', " \r\n\r\n")));
    scratch.run("verify suite answers --proof proofs").ok();
    scratch.write("answers", "NO\nNO\nNO\nNO\n");
    refused(scratch.run("verify suite answers --proof proofs"), "case 1:");
}

#[test]
fn a_proof_bound_to_a_case_that_has_a_path_is_refused() {
    let scratch = solved();
    let proofs = scratch.read("proofs");
    scratch.write("suite", SUITE.replace(".X.", "..."));
    scratch.run("solve suite --proof honest").ok();
    let last_header =
        |text: &str| text.lines().rfind(|line| line.starts_with("exactpath")).unwrap().to_owned();
    scratch.write("proofs", proofs.replace(&last_header(&proofs), &last_header(&scratch.read("honest"))));
    refused(scratch.run("verify suite answers --proof proofs"), "case 4: bad proof");
}

#[test]
fn a_cached_answer_is_proved_afresh_or_named() {
    let scratch = Scratch::new();
    let solve = "solve suites/exact-tight.in --cache cache";
    let answers = scratch.run(solve).ok();
    let ran = scratch.run(&format!("{solve} --proof proofs --node-limit 0"));
    assert_eq!((ran.code, &ran.out), (3, &answers));
    assert!(ran.err.contains("no proof was found (node-limit)"), "{ran:?}");
    scratch.run(&format!("{solve} --proof proofs")).ok();
    scratch.run("verify suites/exact-tight.in suites/exact-tight.ans --proof proofs").ok();
}

#[test]
fn proofs_change_no_record_and_do_not_depend_on_threads_or_shards() {
    let scratch = Scratch::new();
    let solve =
        |flags: &str| scratch.run(&format!("solve suites/exact64-edge.in --output jsonl {flags}")).ok();
    assert_eq!(crate::common::timeless(&solve("--jobs 1 --proof one")), crate::common::timeless(&solve("")));
    solve("--jobs 3 --proof three");
    assert_eq!(scratch.read("one"), scratch.read("three"));
    solve("--shard 1/2 --proof first");
    solve("--shard 2/2 --proof second");
    scratch.run("verify suites/exact64-edge.in suites/exact64-edge.ans --proof first --proof second").ok();
}

#[test]
fn proofs_replace_no_other_file() {
    let scratch = solved();
    scratch.run("solve suite --proof suite").fails_saying("also an input");
    scratch.run("solve suite --out answers --proof answers").fails_saying("two outputs");
    scratch.run("solve suite --proof -").fails_saying("of its own");
    scratch.run("verify suite answers --proof nowhere").fails_saying("cannot read nowhere");
    scratch.run("verify suite answers --proof proofs").ok();
}

#[test]
fn a_resumed_run_keeps_the_proofs_of_the_results_that_it_keeps() {
    let scratch = solved();
    let (proofs, solve) = (scratch.read("proofs"), "solve suite --output jsonl --out results --resume");
    scratch.run(&format!("{solve} --proof proofs")).ok();
    let (results, mut meta) = (
        scratch.read("results"),
        crate::common::records(&scratch.read("results.meta").replace('\n', "")).remove(0),
    );
    let third = proofs.find("exactpath-proof 1 case 3").unwrap();
    // As a run leaves its files when it is killed after two results, with a later one that it had saved.
    (meta["finished"], meta["seal"], meta["checkpoints"]) = (json!(false), json!(null), json!([]));
    meta["ahead"] = json!({"4": results.split_inclusive('\n').nth(3)});
    let resume = |left: &str, name: &str| {
        scratch.write("results", results.split_inclusive('\n').take(2).collect::<String>());
        scratch.write("results.meta", meta.to_string());
        scratch.write("proofs", left);
        scratch.run(&format!("{solve} --proof {name}"))
    };
    for left in [&proofs[..third], &proofs[..third + 9], &proofs[..proofs.len() - 6], &proofs] {
        resume(left, "proofs").ok();
        assert_eq!(scratch.read("proofs"), proofs);
    }
    let ran = resume(&proofs[proofs.find("exactpath-proof 1 case 2").unwrap()..], "proofs");
    assert!(ran.code == 3 && ran.err.contains("no proof for 1 of the answers"), "{ran:?}");
    resume(&proofs, "elsewhere").fails_saying("no file elsewhere");
    resume("notes\n", "proofs").fails_saying("does not hold its proofs");
    assert_eq!(scratch.read("proofs"), "notes\n");
}

#[test]
fn every_no_under_clues_is_proved() {
    let suite = std::fs::read_to_string(crate::common::root().join("suites/clues.jsonl")).unwrap();
    let mut proved = 0;
    for (case, line) in
        Reader::new(suite.as_bytes(), ReadOptions::default()).zip(crate::common::records(&suite))
    {
        let Case { board, rule, .. } = case.unwrap();
        let lengths: Vec<u64> =
            line["by_length"].as_object().unwrap().keys().map(|key| key.parse().unwrap()).collect();
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let missing = (1..=longest + 2).filter(|length| !lengths.contains(length)).map(Some);
        let denied =
            missing.chain(lengths.is_empty().then_some(None)).map(|length| (length, Statement::NoPath));
        for (length, statement) in denied.chain([(None, Statement::NoneLonger(longest as usize))]) {
            let rule = rule.clone().with_length(length);
            let proof = Solver::default().prove(&board, &rule, statement).unwrap();
            let checked = check_proof(&board, &rule, statement, proof.as_bytes(), Limits::default());
            assert!(checked.is_ok(), "{line}, {length:?}: {checked:?}\n{proof}");
            proved += 1;
        }
    }
    assert!(proved > 1000);
}

#[test]
fn a_proof_under_clues_serves_only_a_case_that_has_them() {
    let scratch = Scratch::new();
    scratch.write("board", "S..\n...\n..D\n");
    let flags = "--via 2,0 --via 0,2 --in-order --one-way 1,1:D --one-way 1,1:L --at 4:1,1";
    assert_eq!(scratch.run(&format!("solve board {flags} --proof proofs")).ok(), "NO\n");
    scratch.write("no", "NO\n");
    scratch.run(&format!("verify board no {flags} --proof proofs")).ok();
    let looser = flags.replace("--in-order", "");
    scratch.run(&format!("solve board {looser} --proof honest")).ok();
    let header = scratch.read("honest").lines().next().unwrap().to_owned();
    scratch.write("forged", format!("{header}\n{}", scratch.read("proofs").split_once('\n').unwrap().1));
    refused(scratch.run(&format!("verify board no {looser} --proof forged")), "bad proof");
}
