//! `solve` and `verify`: pipes, records, limits and exit statuses.

use std::io::{BufRead, BufReader, Write};

use crate::common::{Scratch, command, records, run, timeless};
use serde_json::{Value, json};

const SAMPLE: &str = "4 4 5\nS.X.\n..X.\n..XD\n....\n2 3 3\nS.X\nX.D\n";

#[test]
fn each_answer_comes_while_the_pipe_is_still_open() {
    for (case, answer) in
        [("1 2 1\nSD\n", "YES"), ("1 2\r\nst\r\n", "No"), ("{\"board\": [\"SD\"], \"length\": 1}\n", "YES")]
    {
        let mut child = command("solve --jobs 2").spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for _ in 0..3 {
            child.stdin.as_mut().unwrap().write_all(case.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), answer);
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_output_ends_the_run_quietly_though_the_input_stays_open() {
    let mut child = command("solve --jobs 2").spawn().unwrap();
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(SAMPLE.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn a_record_has_the_documented_fields_and_a_stable_id() {
    let record = &timeless(&run("solve --output jsonl --config classic", SAMPLE).ok())[1];
    let memo = json!({"probes": 0, "hits": 0, "stores": 0, "evictions": 0, "hit_rate": 0.0});
    let expected = json!({
        "case": 2, "id": "d71c4ae0f77ea9b5", "rows": 2, "cols": 3, "strides": [1], "verdict": "yes", "length": 3,
        "moves": "RDR", "reason": "path", "stats": {"nodes": 4, "micros": null, "cached": false, "pruned": {}, "memo": memo},
        "open": 4, "walls": 2, "question": "solve",
    });
    assert_eq!(*record, expected);
}

#[test]
fn records_do_not_depend_on_the_threads() {
    let with = |jobs| {
        timeless(
            &run(
                &format!("solve --output jsonl --jobs {jobs} suites/exact64-edge.in suites/stride8-edge.in"),
                "",
            )
            .ok(),
        )
    };
    let alone = with(1);
    assert!(alone.iter().zip(1..).all(|(record, number)| record["case"] == number) && alone.len() == 2221);
    assert!(alone == with(5));
}

/// Bare verdicts take shortcuts that results with a path do not: no thread at first, no claims after.
#[test]
fn bare_verdicts_equal_those_with_paths_wherever_a_hard_case_falls() {
    let scratch = Scratch::new();
    scratch.write("bad.in", format!("{SAMPLE}2 2 1\nS?\n"));
    for suites in [
        "suites/judge.in suites/exact8.in suites/stride8.in bad.in",
        "suites/exact64-edge.in suites/judge.in",
        "suites/stride8-edge.in bad.in",
    ] {
        for flags in ["-j1", "-j3", "-j2 --shard 2/3", "-j2 --node-limit 9", "-j2 --cache cache"] {
            let [bare, full] =
                ["", "--path"].map(|path| scratch.run(&format!("solve {path} {flags} {suites}")));
            let verdicts = full.out.lines().map(|line| line.split(' ').next().unwrap());
            assert!(bare.out.len() > 1000 && bare.out.lines().eq(verdicts), "{flags} {suites}");
            assert_eq!((bare.code, bare.err), (full.code, full.err), "{flags} {suites}");
        }
    }
}

#[test]
fn a_name_stays_text_in_csv() {
    let csv = run("solve --output csv", r#"{"board": ["SD"], "length": 1, "name": "=1+1,\"x\""}"#).ok();
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let row: std::collections::HashMap<String, String> = reader.deserialize().next().unwrap().unwrap();
    assert_eq!(
        [&row["name"], &row["verdict"], &row["moves"], &row["memo_hit_rate"]],
        ["'=1+1,\"x\"", "yes", "R", "0.0"]
    );
}

#[test]
fn limits_give_unknown_and_status_3() {
    let hard = format!("8 8 62\nS.......\n{}.......D\n1 2 1\nSD\n", "........\n".repeat(6)).replacen(
        "S.......\n........",
        "S.......\n.X......",
        1,
    );
    for (limit, reason) in [("--node-limit 1k", "node-limit"), ("--time-limit 20ms", "time-limit")] {
        let ran = run(&format!("solve --config textbook --output jsonl {limit}"), &hard);
        let records = records(&ran.out);
        assert_eq!(
            (ran.code, &records[0]["verdict"], &records[0]["reason"]),
            (3, &json!("unknown"), &json!(reason))
        );
        assert_eq!(records[1]["verdict"], "yes");
    }
}

#[test]
fn the_stats_file_sums_the_records() {
    let scratch = Scratch::new();
    let records = records(&scratch.run("solve --config classic --memo-size 1KiB --output jsonl --stats s.json suites/stride8-edge.in --node-limit 2000").out);
    let stats: Value = serde_json::from_str(&scratch.read("s.json")).unwrap();
    for field in
        ["/nodes", "/pruned/distance", "/pruned/memo", "/memo/hits", "/memo/stores", "/memo/evictions"]
    {
        let sum: u64 = records.iter().filter_map(|record| record["stats"].pointer(field)?.as_u64()).sum();
        assert!(sum > 0 && *stats.pointer(field).unwrap() == sum, "{field}");
    }
    let by_depth: u64 =
        stats["memo"]["by_depth"].as_array().unwrap().iter().map(|row| row["probes"].as_u64().unwrap()).sum();
    assert_eq!(
        (&stats["memo"]["probes"], &stats["options"]["config"]),
        (&json!(by_depth), &json!("classic"))
    );
}

#[test]
fn an_output_never_replaces_an_input_or_a_result_when_the_run_cannot_start() {
    let scratch = Scratch::new();
    scratch.write("suite", SAMPLE);
    scratch.write("old", "kept");
    std::fs::hard_link(scratch.path("suite"), scratch.path("link")).unwrap();
    scratch.run("solve suite --out ./link").fails_saying("also an input");
    scratch.run("solve suite --stats suite").fails_saying("also an input");
    scratch.run("solve suite --out new --stats ./new").fails_saying("two outputs");
    scratch.run("solve old --out suite --output csv --force").fails_saying("no board");
    assert_eq!(scratch.run("solve suite --out - --shard 2/2").ok(), "YES\n");
    scratch.run("solve absent --out old").fails_saying("cannot read absent");
    assert_eq!(
        scratch.run("solve suite --out old --stats no/such").fails_saying("cannot write no/such").out,
        ""
    );
    assert_eq!([scratch.read("suite"), scratch.read("old")], [SAMPLE, "kept"]);
    assert!(!scratch.path("new").exists());
}

#[test]
fn verify_finds_each_kind_of_difference() {
    let scratch = Scratch::new();
    scratch.write("suite", SAMPLE);
    let jsonl = scratch.run("solve suite --output jsonl").ok();
    let table = [
        ("no\r\nYES RDR\r\n", 0, "2 right"),
        (&jsonl, 0, "2 right"),
        ("YES\nYES\n", 1, "case 1: the answer is yes, but there is no path"),
        ("NO\nNO\n", 1, "case 2: the answer is no, but there is a path: RDR"),
        ("NO\nYES RRD\n", 1, "step 2 enters the wall at 0,2"),
        ("Case #1: NO\nCase #3: YES\n", 1, "is for case 3"),
        ("NO\n", 1, "1 with the answer missing"),
        ("NO\nYES\nNO\n", 1, "1 surplus"),
        (&jsonl.replace("\"id\":\"", "\"id\":\"1"), 1, "another board"),
        (&jsonl.replace("\"length\":3", "\"length\":5"), 1, "length is 5, not 3"),
        ("UNKNOWN\nYES\n", 3, "1 undecided"),
        ("NO\nperhaps\n", 2, "answers:2:1"),
    ];
    for (answers, code, says) in table {
        scratch.write("answers", answers);
        let ran = scratch.run("verify suite answers");
        assert!(
            ran.code == code && (ran.out.contains(says) || ran.err.contains(says)),
            "{answers:?}: {ran:?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named_with_the_file_that_met_it() {
    let scratch = Scratch::new();
    scratch.run("solve suites/judge.in suites/judge.in suites/judge.in --output jsonl --out many").ok();
    scratch.write("few", scratch.read("many").lines().next().unwrap());
    for results in ["many", "few"].into_iter().filter(|_| cfg!(feature = "parquet")) {
        let convert = format!("stats {results} --output parquet --out /dev/full");
        scratch.run(&convert).fails_saying("cannot write /dev/full: No space left");
    }
    // A limit on the size of files stands in for the disk.
    let piped = "trap '' XFSZ; ulimit -f 8; cat suites/judge.in | TMPDIR=. exactpath solve --out r --resume";
    scratch.shell(piped).fails_saying("cannot keep a copy of <stdin> in .: File too large");
    assert!(!scratch.path("r").exists());
}

#[test]
fn the_manual_page_does_not_show_the_environment() {
    let page = crate::common::finish(command("man").env("EXACTPATH_CACHE", "/home/secret"), "").ok();
    assert!(page.contains("EXACTPATH_CACHE") && page == run("man", "").ok());
}
