//! A file is replaced only when there is something to put in it, and never by a slip.

use crate::common::{Scratch, records, timeless};

const SUITE: &str = "1 2 1\nSD\n1 2 2\nSD\n2 2 2\nS.\n.D\n0 0 0\n";

/// Every output flag, at the end of a command that reads the suite `b`.
const FLAGS: [&str; 19] = [
    "solve b --out",
    "solve b --shard 1/2 --out",
    "solve b --proof",
    "longest b --stats",
    "count b --output csv --out",
    "paths b --out",
    "show b --svg",
    "show b --html",
    "explain b --svg",
    "trace b --out",
    "trace b --output jsonl --out",
    "trace b --html",
    "compare b --config none --out",
    "compare b --config none --cases",
    "compare b --config none,full --report",
    "stats shard --out",
    "stats shard --report",
    "merge shard --out",
    "generate --count 1 --answers",
];

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("b", SUITE);
    scratch.run("solve b --shard 1/1 --output jsonl --out shard").ok();
    scratch
}

#[test]
fn only_force_lets_an_output_replace_a_suite() {
    let scratch = scratch();
    for flag in FLAGS {
        scratch.write("a", SUITE);
        scratch.run(&format!("{flag} a")).fails_saying("--force");
        assert_eq!(scratch.read("a"), SUITE, "{flag}");
        scratch.run(&format!("{flag} a --force")).ok();
        assert_ne!(scratch.read("a"), SUITE, "{flag}");
        // What a command wrote is not taken for a suite.
        scratch.run(&format!("{flag} a")).ok();
    }
    for (name, suite, flags) in [
        ("grid", "..#\n...\n", ""),
        ("json", "{\"board\": [\"S.D\"]}\n", ""),
        ("digits", "100\n002\n", "--symbols start=1,target=2,open=0"),
        ("zip", "1 . .\n. 3 2\n", ""),
        ("table", "1,,\n,12,\n,,\n,,\n", ""),
        ("matrix", "0 1 0\n0 0 0\n2 0 -1\n", ""),
        ("typo.in", "2 2 2\nS.\n.\n", ""),
    ] {
        scratch.write(name, suite);
        scratch.run(&format!("solve {flags} --proof {name} b")).fails_saying("holds a suite");
    }
    for counts in ["12\n10\n", "184\n184\n184\n", "4 6\n5 7\n"] {
        scratch.write("counts", counts);
        scratch.run("count b --out counts").ok();
    }
    scratch.run("generate --count 1 --out grid").ok();
    scratch.run("solve b --out b --force").fails_saying("also an input");
}

#[test]
fn an_unfinished_run_is_kept_from_every_output() {
    let scratch = scratch();
    scratch.run("solve b --out r --resume").ok();
    scratch.write("r.meta", scratch.read("r.meta").replace("\"finished\": true", "\"finished\": false"));
    for flag in FLAGS.into_iter().chain(["generate --out"]) {
        let ran = scratch.run(&format!("{flag} r")).fails_saying("--resume");
        assert!(ran.err.contains("--force") && scratch.read("r") == "YES\nNO\nYES\n", "{flag}");
    }
    scratch.run("paths b --out r --force").ok();
    assert!(!scratch.path("r.meta").exists());
}

#[test]
fn a_run_that_fails_before_its_first_result_leaves_the_old_files() {
    let scratch = scratch();
    let failing = FLAGS.iter().filter(|flag| flag.contains(" b ")).flat_map(|flag| {
        ["--start 9,9", "--case 999"].map(|fault| flag.replace(" b ", &format!(" b {fault} ")))
    });
    let others = ["generate --size 2x2 --length 99 --yes-share 1 --out", "stats b --output csv --out"];
    for flag in failing.chain(others.map(String::from)) {
        scratch.write("old", "old");
        assert_eq!(
            [scratch.run(&format!("{flag} old")).code, scratch.run(&format!("{flag} new")).code],
            [2, 2]
        );
        assert!(scratch.read("old") == "old" && !scratch.path("new").exists(), "{flag}");
    }
    scratch.write("old.csv", "old");
    scratch.run("compare b --start 9,9 --cases old.csv").fails_saying("9,9");
    assert_eq!(scratch.read("old.csv"), "old");
    scratch.run("solve b --start 9,9 --shard 1/1 --output jsonl --out shard").fails_saying("9,9");
    assert_eq!(records(&scratch.run("merge shard").ok()).len(), 3);
    // That there is no path is a result.
    scratch.run("paths b --case 2 --out old").ok();
    assert_eq!(scratch.read("old"), "");
}

#[test]
fn the_ending_picks_the_form() {
    let scratch = scratch();
    for (command, begins) in [
        ("solve b --out x.csv", "case,id,"),
        ("count b --out x.JSONL", "{\"case\":1"),
        ("solve b --output text --out y.csv", "YES"),
        ("solve b --out x.ans", "YES"),
        ("merge shard --out m.csv", "case,id,"),
        ("trace b --out x.jsonl", "{"),
        ("compare b --config none --out z.csv", "config,"),
        ("generate --count 1 --out g.jsonl", "{\"board\""),
    ] {
        scratch.run(command).ok();
        assert!(scratch.read(command.rsplit(' ').next().unwrap()).starts_with(begins), "{command}");
    }
    for flag in FLAGS.into_iter().filter(|flag| !flag.contains("--output")).chain(["generate --out"]) {
        scratch.run(&format!("{flag} x.pdf")).fails_saying("cannot write x.pdf as .pdf");
    }
    scratch.run("show b --svg x.csv").fails_saying("end its name in .svg");
    scratch.run("solve b --out x.parquet").fails_saying(".jsonl or .csv");
    assert_eq!(scratch.read("m.csv"), scratch.run("stats shard --output csv").ok());
    scratch.run("solve b --shard 1/1 --out s.csv").ok();
    scratch.run("merge s.csv --out m.jsonl").ok();
    assert_eq!(timeless(&scratch.read("m.jsonl")), timeless(&scratch.read("shard")));
    // A file that is gone on with keeps its form.
    scratch.run("solve b --output text --out t.csv --resume").ok();
    scratch.run("solve b --out t.csv --resume").ok();
    assert_eq!(scratch.read("t.csv"), "YES\nNO\nYES\n");
}

#[test]
fn the_proofs_of_another_suite_or_shard_are_not_resumed() {
    let scratch = scratch();
    scratch.write("other", SUITE.replace("2 2 2", "2 2 4"));
    scratch.run("solve other --proof theirs").ok();
    let theirs = scratch.read("theirs");
    scratch.run("solve b --out r --resume --proof theirs").fails_saying("another suite");
    scratch.run("solve b --out r --resume --proof ours").ok();
    scratch.run("solve b --out r --resume --proof theirs").fails_saying("does not hold its proofs");
    assert_eq!(scratch.read("theirs"), theirs);

    scratch.run("solve b --shard 1/2 --out s1 --proof p1").ok();
    scratch.run("solve b --shard 2/2 --out s2 --proof p1").fails_saying("another suite or shard");
    scratch.run("solve b --shard 2/2 --out s2 --proof p2").ok();
    assert_eq!(scratch.run("merge p2 p1").ok(), scratch.read("ours"));
    scratch.run("merge ours theirs").fails_saying("case 3");
}

#[test]
fn a_record_says_what_was_asked() {
    let scratch = Scratch::new();
    scratch.write("b", "S.\n.D\n");
    for (command, expected) in [
        ("solve b --length 2", "solve,,"),
        ("longest b --target any", "longest,target,"),
        ("lengths b --start any", "lengths,start,"),
        ("count b --start any --target any", "count,both,"),
        ("solve b --loop", "solve,,true"),
    ] {
        let csv = scratch.run(&format!("{command} --output csv")).ok();
        assert!(csv.contains(",start,question,free,loop") && csv.contains(&format!(",{expected}")), "{csv}");
        let record = &records(&scratch.run(&format!("{command} --output jsonl")).ok())[0];
        let said = ["question", "free", "loop"]
            .map(|key| record.get(key).map(ToString::to_string).unwrap_or_default());
        assert_eq!(said.join(",").replace('"', ""), expected);
    }
}

#[test]
fn records_are_read_as_other_tools_save_them() {
    let scratch = scratch();
    let (all, csv) = (records(&scratch.read("shard")), scratch.run("stats shard --output csv").ok());
    let floats = scratch.read("shard").replace("\"case\":1,", "\"case\":1.0,").replace("[1]", "[1.0]");
    for saved in [floats, serde_json::to_string(&all).unwrap(), serde_json::to_string_pretty(&all).unwrap()] {
        scratch.write("saved", saved);
        assert_eq!(scratch.run("stats saved --output csv").ok(), csv);
        scratch.write("saved.meta", scratch.read("shard.meta"));
        assert_eq!(scratch.run("merge saved").ok(), scratch.read("shard"));
        scratch.run("solve b --out saved --resume").ok();
        assert_eq!(scratch.read("saved"), scratch.read("shard"));
    }
    scratch.write("saved", scratch.read("shard").replace("\"case\":2,", "\"case\":2.5,"));
    scratch.run("stats saved").fails_saying("saved:2:");
}
