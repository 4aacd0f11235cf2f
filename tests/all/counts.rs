//! The ways to count, as a user would run them.

use crate::common::{Scratch, records, root, run};
use serde_json::Value;

const SMALL: &str = "S..\n...\n..D\n";
const ESTIMATE: &str = "count --estimate --start 0,0 --target=-1,-1 --node-limit 1500k";

fn open(side: usize) -> String {
    (".".repeat(side) + "\n").repeat(side)
}

#[test]
fn a_count_that_stops_is_a_lower_bound() {
    assert_eq!(
        ["2", "12", "13"].map(|most| run(&format!("count --at-most {most}"), SMALL).ok()),
        ["2+\n", "12+\n", "12\n"]
    );
    assert_eq!(run("count --at-most 5 --length any", "3 3 8\nS..\n...\n..D\n").ok(), "5+\n");
    let record = &records(&run("count --at-most 2 --output jsonl", SMALL).ok())[0];
    assert!(record["count"].is_null() && record["at_least"] == 2 && record["verdict"] == "yes", "{record}");
    run("count --at-most 2 --by-length", SMALL).fails_saying("cannot be used with");
    run("count --seed 1", SMALL).fails_saying("--estimate");
}

#[test]
fn counts_by_length_are_those_of_the_suites() {
    assert_eq!(run("count --by-length", "3 3 4\nS..\n...\n..D\n1 3 2\nSXD\n").ok(), "4:6 6:4 8:2\nnone\n");
    assert_eq!(run("count --by-length --unit cells", SMALL).ok(), "5:6 7:4 9:2\n");
    let suite = std::fs::read_to_string(root().join("suites/clues.jsonl")).unwrap();
    let found = records(&run("count --by-length --output jsonl", &suite).ok());
    assert_eq!(found.len(), 300);
    for (case, record) in records(&suite).iter().zip(found) {
        let counts = case["by_length"].as_object().unwrap().iter();
        let counts: Value = counts.map(|(length, count)| (length.clone(), count.to_string())).collect();
        assert_eq!(record["by_length"], counts, "{case}");
    }
}

#[test]
fn an_estimate_never_passes_for_a_count() {
    assert_eq!(run("count --estimate", SMALL).ok(), "12\n");
    let scratch = Scratch::new();
    scratch.write("board", open(12));
    let text = scratch.run(&format!("{ESTIMATE} board")).ok();
    assert!(
        text.contains("e29 ±") && text != scratch.run(&format!("{ESTIMATE} board --seed 1")).ok(),
        "{text}"
    );
    scratch.run(&format!("{ESTIMATE} board --cache kept --out found.jsonl")).ok();
    let record = &records(&scratch.read("found.jsonl"))[0];
    // OEIS A007764.
    let off = record["estimate_log10"].as_f64().unwrap() - 1.824_132_9e29f64.log10();
    assert!(
        record["count"].is_null() && off.abs() < 2.0 * record["relative_error"].as_f64().unwrap(),
        "{record}"
    );
    let ends = "--start 0,0 --target=-1,-1";
    assert_eq!(scratch.run(&format!("count board {ends} --cache kept --node-limit 1")).out, "UNKNOWN\n");
    scratch.run(&format!("verify board found.jsonl --question count {ends}")).fails_saying("an estimate");
}

#[test]
fn a_case_that_cannot_be_estimated_is_told_why() {
    let ran = run("count --estimate --start 0,0 --target=-1,-1 --strides 1,2 --node-limit 20k", open(16));
    assert!(ran.out == "UNKNOWN\n" && ran.err.contains("single steps"), "{}", ran.err);
}

#[test]
fn each_way_to_count_resumes_its_own_files_alone() {
    let scratch = Scratch::new();
    for (number, mode) in ["--at-most 2", "--by-length", "--estimate --node-limit 1500k"].iter().enumerate() {
        scratch.write("board", open(if mode.contains("estimate") { 12 } else { 4 }));
        for form in ["txt", "csv", "jsonl"] {
            let (out, plain) =
                (format!("{number}.{form}"), "count board --start 0,0 --target=-1,-1 --resume --out");
            scratch.run(&format!("{plain} {out} {mode}")).ok();
            let first = scratch.read(&out);
            scratch.run(&format!("{plain} {out} {mode}")).ok();
            scratch.run(&format!("{plain} {out}")).fails_saying("count mode");
            assert_eq!(scratch.read(&out), first);
        }
    }
}
