//! Shards, merging, and runs that are killed and resumed.

mod common;

use std::process::Command;
use std::time::Duration;

use common::{Scratch, timeless};
use serde_json::Value;

const SUITE: &str = "suites/stride8-edge.in --output jsonl";

fn wait_until(is_ready: impl Fn() -> bool) {
    let waited = (0..6000).take_while(|_| !is_ready()).map(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(waited.count() < 6000, "it never happened");
}

#[test]
fn merged_shards_equal_one_run_and_bad_sets_are_refused_by_name() {
    let scratch = Scratch::new();
    let shard = |name: &str, options: &str| scratch.run(&format!("solve {options} --out {name}")).ok();
    for part in 1..=3 {
        shard(&format!("s{part}"), &format!("{SUITE} --shard {part}/3"));
    }
    scratch.run("merge s3 s1 s1.meta s2 --out all").ok();
    assert!(timeless(&scratch.read("all")) == timeless(&scratch.run(&format!("solve {SUITE}")).ok()));

    shard("config", &format!("{SUITE} --shard 3/3 --config full"));
    shard("suite", "suites/exact8.in --output jsonl --shard 3/3");
    shard("quarter", &format!("{SUITE} --shard 3/4"));
    shard("text", "suites/stride8-edge.in --shard 3/3");
    for (name, text, meta) in [("cut", 100, "true"), ("open", 333, "false")] {
        scratch.write(name, scratch.read("s3").split_inclusive('\n').take(text).collect::<String>());
        scratch.write(
            &format!("{name}.meta"),
            scratch.read("s3.meta").replace("\"finished\": true", &format!("\"finished\": {meta}")),
        );
    }
    let table = [
        ("", "missing: 3/3"),
        ("s3 ./s2", "./s2 and s2 are both shard 2/3"),
        ("config", "config does not match s1: it was made from other options (config"),
        ("suite", "suite does not match s1: it was made from another suite"),
        ("quarter", "quarter is shard 3/4"),
        ("text", "text is not JSON Lines"),
        ("all", "all has no .meta"),
        ("cut", "cut is cut short: case 303"),
        ("open", "open (shard 3/3) is not finished"),
    ];
    for (third, says) in table {
        scratch.run(&format!("merge s1 s2 {third} --out bad")).fails_saying(says);
        assert!(!scratch.path("bad").exists());
    }
}

#[test]
fn resume_drops_a_torn_result_at_any_byte_in_any_form() {
    let scratch = Scratch::new();
    scratch.write("suite", "{\"board\": [\"S.D\"], \"name\": \"a\\n\\\"b\", \"length\": 2}\n".repeat(3));
    for form in ["text", "csv", "jsonl"] {
        let solve = format!("solve suite --path --output {form} --out {form} --resume");
        let but_times = |text: String| text.replace(|symbol: char| symbol.is_ascii_digit(), "");
        scratch.run(&solve).ok();
        let whole = scratch.read(form);
        for cut in (0..=whole.len()).rev().step_by(if form == "text" { 1 } else { 11 }) {
            scratch.write(form, &whole[..cut]);
            scratch.run(&solve).ok();
            assert_eq!(but_times(scratch.read(form)), but_times(whole.clone()), "{form} cut at {cut}");
        }
    }
}

#[test]
fn resume_refuses_another_run_and_leaves_its_file_alone() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run(&format!("solve {SUITE} --node-limit 5 --out r --resume")).code, 3);
    let before = scratch.read("r");
    scratch
        .run("solve suites/stride8.in --output jsonl --node-limit 5 --out r --resume")
        .fails_saying("another suite");
    scratch.run(&format!("solve {SUITE} --out r --resume")).fails_saying("node_limit is 5");
    scratch.run(&format!("longest {SUITE} --node-limit 5 --out r --resume")).fails_saying("command");
    scratch
        .run(&format!("solve {SUITE} --node-limit 5 --shard 1/2 --out r --resume"))
        .fails_saying("shard 1/1");
    let piped = common::finish(
        &mut scratch.command("solve --output jsonl --node-limit 5 --out r --resume"),
        scratch.read("suites/stride8-edge.in"),
    );
    assert!(piped.code == 3 && scratch.read("r") == before);

    scratch.run("solve suites/judge.in --out r").ok();
    scratch.run(&format!("solve {SUITE} --node-limit 5 --out r --resume")).fails_saying("no .meta");
}

#[test]
fn a_file_that_was_overwritten_beside_its_meta_is_neither_resumed_nor_merged() {
    let scratch = Scratch::new();
    for form in ["text", "csv", "jsonl"] {
        let solve = format!("solve suites/exact64-edge.in --output {form} --shard 1/1");
        scratch.run(&format!("{solve} --out r")).ok();
        let other = scratch.run(&format!("{solve} --length 3")).ok();
        scratch.write("r", &other);
        scratch.run(&format!("{solve} --out r --resume")).fails_saying("not those that its .meta");
        assert_eq!(scratch.read("r"), other);
    }
    scratch.run("merge r --out all").fails_saying("r does not hold the records");
    assert!(!scratch.path("all").exists());
}

#[test]
fn sigkill_at_random_moments_loses_and_doubles_nothing() {
    let scratch = Scratch::new();
    let solve = "solve suites/exact8.in --config textbook+order --node-limit 30k --output jsonl";
    let (mut rng, mut written, mut interruptions) = (fastrand::Rng::with_seed(3), String::new(), 0);
    loop {
        let mut child = scratch.command(&format!("{solve} --out r --resume --cache c")).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(rng.u64(..120 + 10 * interruptions)));
        child.kill().unwrap();
        let finished = child.wait().unwrap().code();
        let now = std::fs::read_to_string(scratch.path("r")).unwrap_or_default();
        assert!(now.starts_with(&written));
        written = now[..now.rfind('\n').map_or(0, |end| end + 1)].to_owned();
        if let Some(code) = finished {
            assert_eq!(code, 3);
            break;
        }
        interruptions += 1;
    }
    assert!(interruptions > 0);
    let verified = scratch.run("verify suites/exact8.in r");
    assert!(
        verified.code == 3 && verified.out.starts_with("2000 cases") && verified.out.contains(" 0 wrong"),
        "{verified:?}"
    );
    scratch.run("cache check --cache c").ok();
}

#[test]
fn a_signal_saves_the_results_that_wait_behind_a_slow_case() {
    let endless = format!("8 8 62\nS.......\n.X......\n{}.......D\n", "........\n".repeat(5));
    for (signal, status, flag) in [("-TERM", 143, "--resume"), ("-INT", 130, "")] {
        let scratch = Scratch::new();
        scratch.write("suite", format!("1 2 1\nSD\n{endless}1 2 1\nSD\n1 2 2\nSD\n"));
        let mut child =
            scratch.command(&format!("solve suite --config none --jobs 2 --out r {flag}")).spawn().unwrap();
        wait_until(|| std::fs::read(scratch.path("r")).is_ok_and(|bytes| bytes == b"YES\n"));
        std::thread::sleep(Duration::from_millis(500));
        Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(status));
        let meta: Value = serde_json::from_str(&scratch.read("r.meta")).unwrap();
        assert_eq!(
            (scratch.read("r"), &meta["ahead"]),
            ("YES\n".into(), &serde_json::json!({"3": "YES\n", "4": "NO\n"}))
        );

        // As if the slow case had been answered. The mark shows that case 3 is not solved again.
        scratch.write("r", "YES\nNO\n");
        scratch.write("r.meta", scratch.read("r.meta").replace("YES\\n", "YES R\\n"));
        scratch.run("solve suite --config none --out r --resume").ok();
        assert_eq!(scratch.read("r"), "YES\nNO\nYES R\nNO\n");
    }
}

#[test]
fn result_files_of_format_1_can_still_be_resumed_and_merged() {
    let scratch = Scratch::new();
    for entry in std::fs::read_dir(common::root().join("tests/data/results-v1")).unwrap().map(Result::unwrap)
    {
        std::fs::copy(entry.path(), scratch.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    let begun = scratch.read("shard-2.jsonl");
    scratch.run("solve suite.in --output jsonl --shard 2/2 --out shard-2.jsonl --resume").ok();
    assert!(scratch.read("shard-2.jsonl").starts_with(&begun));
    scratch.run("merge shard-1.jsonl shard-2.jsonl --out all").ok();
    assert!(scratch.run("verify suite.in all").ok().contains("6 right"));
    scratch.run("stats all").ok();
}
