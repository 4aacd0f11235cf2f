//! Shards, merging, and runs that are killed and resumed.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::Duration;

use crate::common::{Scratch, endless_case, timeless, wait_until};
use serde_json::Value;

const SUITE: &str = "suites/stride8-edge.in --output jsonl";

fn edit_meta(scratch: &Scratch, results: &str, edit: impl FnOnce(&mut Value)) {
    let name = format!("{results}.meta");
    let mut meta: Value = serde_json::from_str(&scratch.read(&name)).unwrap();
    edit(&mut meta);
    scratch.write(&name, meta.to_string());
}

/// The fields of these columns in each row.
fn columns(csv: &str, names: &[&str]) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let rows = reader.deserialize::<std::collections::HashMap<String, String>>().map(Result::unwrap);
    rows.map(|row| names.iter().map(|&name| row[name].as_str()).collect::<Vec<_>>().join("|")).collect()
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
        ("config", "config does not match s1: it was made from other options (with config"),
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
    scratch.run(&format!("solve {SUITE} --out r --resume")).fails_saying("with node limit 5");
    scratch.run(&format!("longest {SUITE} --node-limit 5 --out r --resume")).fails_saying("command");
    scratch
        .run(&format!("solve {SUITE} --node-limit 5 --shard 1/2 --out r --resume"))
        .fails_saying("shard 1/1");
    let piped = crate::common::finish(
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
fn damage_is_refused_or_mended_in_a_finished_file_and_in_a_killed_run() {
    let scratch = Scratch::new();
    let verdicts = |form: &str, text: &str| match form {
        "csv" => columns(text, &["case", "verdict", "reason"]),
        "jsonl" => timeless(text).iter().map(Value::to_string).collect(),
        _ => text.lines().map(String::from).collect(),
    };
    for form in ["text", "csv", "jsonl"] {
        let solve = format!("solve suites/stride8.in --output {form} --out {form} --resume");
        scratch.run(&solve).ok();
        let (whole, finished) = (scratch.read(form), scratch.read(&format!("{form}.meta")));
        let lines: Vec<&str> = whole.split_inclusive('\n').collect();
        let zeroed = |at: usize, len: usize| [&whole[..at], &"\0".repeat(len), &whole[at + len..]].concat();
        let mut damaged = vec![
            lines[1..].concat(),
            [&lines[..2000], &lines[2001..]].concat().concat(),
            [&lines[..2000], &lines[1999..]].concat().concat(),
            [&whole, lines[7], lines[8]].concat(),
            whole.replace('\n', "\r\n"),
            zeroed(whole.len() - 3, 2),
        ];
        damaged.extend((0..4).map(|shift| zeroed(whole.len() / 2 + shift, 4096)));
        for (index, damaged) in damaged.iter().enumerate() {
            for is_killed in [false, true] {
                scratch.write(form, damaged);
                scratch.write(&format!("{form}.meta"), &finished);
                if is_killed {
                    edit_meta(&scratch, form, |meta| {
                        (meta["finished"], meta["seal"]) = (false.into(), Value::Null);
                        meta["checkpoints"] = Value::Array(Vec::new());
                    });
                }
                let (ran, now) = (scratch.run(&solve), scratch.read(form));
                let is_refused = ran.code == 2 && ran.err.contains("cannot resume") && now == *damaged;
                let is_mended = || ran.code == 0 && verdicts(form, &now) == verdicts(form, &whole);
                assert!(is_refused || is_mended(), "{form} {index} {is_killed}: {ran:?}");
            }
        }
    }
}

#[test]
fn a_text_run_seals_as_it_goes_and_keeps_other_runs_out() {
    let scratch = Scratch::new();
    scratch.write("suite", format!("1 2 1\nSD\n1 2 2\nSD\n{}", endless_case()));
    scratch.run("solve suite --output jsonl --shard 1/1 --out shard").ok();
    for flag in ["", "--resume"] {
        let solve = format!("solve suite --config none --out r{flag} {flag}");
        let (name, mut child) = (&format!("r{flag}"), scratch.command(&solve).spawn().unwrap());
        wait_until(|| std::fs::read(scratch.path(name)).is_ok_and(|bytes| bytes == b"YES\nNO\n"));
        let others = ["solve suite", "solve suite --resume", "generate", "merge shard", "stats shard"];
        let others = others.map(|other| scratch.run(&format!("{other} --out {name}")));
        wait_until(|| flag.is_empty() || scratch.read("r--resume.meta").contains("\"results\": 2"));
        child.kill().and_then(|()| child.wait()).unwrap();
        others.into_iter().for_each(|other| drop(other.fails_saying("being written by another run")));
        assert_eq!(scratch.read(name), "YES\nNO\n");
    }
    edit_meta(&scratch, "r--resume", |meta| meta["ahead"] = serde_json::json!({"3": "NO\n"}));
    scratch.run("solve suite --config none --out r--resume --resume --stats stats").ok();
    assert!(scratch.read("stats").contains("\"resumed\": 2"));
}

#[test]
fn any_time_limit_resumes_its_own_file() {
    let scratch = Scratch::new();
    scratch.write("suite", "1 2 1\nSD\n");
    for limit in ["1.14s", "1.14", "1140ms"] {
        scratch.run(&format!("solve suite --time-limit {limit} --out r --resume")).ok();
    }
    scratch.run("solve suite --time-limit 1.140000001s --out r --resume").fails_saying("with time limit");
}

#[test]
fn merge_writes_through_a_link_and_keeps_the_mode() {
    let scratch = Scratch::new();
    scratch.run(&format!("solve {SUITE} --shard 1/1 --out shard")).ok();
    scratch.write("old", "old");
    std::fs::set_permissions(scratch.path("old"), PermissionsExt::from_mode(0o600)).unwrap();
    for target in ["old", "absent"] {
        symlink(target, scratch.path(&format!("to-{target}"))).unwrap();
        scratch.run(&format!("merge shard --out to-{target}")).ok();
        assert!(
            scratch.path(&format!("to-{target}")).is_symlink()
                && scratch.read(target) == scratch.read("shard")
        );
    }
    assert_eq!(scratch.path("old").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn merge_takes_more_shards_than_the_soft_limit_on_open_files() {
    let script = "for k in $(seq 24); do exactpath solve suites/stride8-edge.in --output csv --shard $k/24 --out s$k; done
        ulimit -Sn 16; exactpath merge s[0-9]*";
    let cases = columns(&Scratch::new().shell(script).ok(), &["case"]);
    assert!(cases.into_iter().eq((1..=1000).map(|case| case.to_string())));
}

/// The files of tests/data/results-v1, which version 0.1.0 wrote.
fn released_files() -> Scratch {
    let scratch = Scratch::new();
    for entry in
        std::fs::read_dir(crate::common::root().join("tests/data/results-v1")).unwrap().map(Result::unwrap)
    {
        std::fs::copy(entry.path(), scratch.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    scratch
}

/// Resumes `file`, which must keep all its `held` results.
#[track_caller]
fn resume_whole(scratch: &Scratch, command: &str, file: &str, held: u64) -> String {
    let before = scratch.read(file);
    let ran = scratch.run(&format!("{command} --out {file} --resume --stats stats"));
    let stats: Value = serde_json::from_str(&scratch.read("stats")).unwrap();
    assert!([0, 3].contains(&ran.code) && stats["options"]["resumed"] == held, "{file}: {ran:?}");
    assert!(scratch.read(file).starts_with(&before));
    scratch.read(file)
}

const SLOW: &str = "solve slow.jsonl --config none --time-limit 1.14s";

#[test]
fn released_json_lines_can_be_resumed_and_merged() {
    let scratch = released_files();
    resume_whole(&scratch, "solve suite.in --output jsonl --shard 2/2", "shard-2.jsonl", 1);
    scratch.run("merge shard-1.jsonl shard-2.jsonl --out all").ok();
    assert!(scratch.run("verify suite.in all").ok().contains("6 right"));
    scratch.run("stats all").ok();
}

#[test]
fn released_text_can_be_resumed() {
    let scratch = released_files();
    for file in ["stopped.txt", "killed.txt", "plain.txt"] {
        assert_eq!(resume_whole(&scratch, SLOW, file, 2), "YES\nNO\nUNKNOWN\nYES\nNO\nYES\n");
    }
    for (command, flag) in [("solve", "--path"), ("longest", ""), ("lengths", ""), ("count", "--length any")]
    {
        let text =
            resume_whole(&scratch, &format!("{command} suite.in {flag}"), &format!("{command}.txt"), 6);
        assert_eq!(text.lines().count(), 6);
    }
}

#[test]
fn released_csv_can_be_resumed_and_merged() {
    let scratch = released_files();
    scratch.run("count suite.in --out count.csv --resume").fails_saying("--length any");
    for (command, flag) in [("longest", ""), ("lengths", ""), ("count", "--length any")] {
        let csv = resume_whole(
            &scratch,
            &format!("{command} suite.in {flag} --output csv"),
            &format!("{command}.csv"),
            6,
        );
        assert_eq!(scratch.run(&format!("merge {command}.csv")).ok(), csv);
    }
    resume_whole(&scratch, &format!("{SLOW} --output csv --shard 1/2"), "shard-1.csv", 1);
    assert_eq!(
        columns(&scratch.run("merge shard-1.csv shard-2.csv").out, &["case", "name", "verdict"]),
        ["1|two\nlines, \"quoted\"|yes", "2||no", "3|slow|unknown", "4|'=1+1|yes", "5||no", "6||yes"]
    );
}

#[test]
fn a_csv_that_lacks_the_latest_columns_goes_on_without_them_and_merges_with_one_that_has_them() {
    let scratch = Scratch::new();
    let solve = |part| format!("solve suites/stride8-edge.in --output csv --shard {part}/2");
    [1, 2].into_iter().for_each(|part| drop(scratch.run(&format!("{} --out s{part}", solve(part))).ok()));
    let whole = scratch.read("s1");
    let (header, latest) = whole.lines().next().unwrap().rsplit_once(',').unwrap();
    let older = whole.lines().take(101).map(|row| format!("{}\n", row.rsplit_once(',').unwrap().0));
    scratch.write("s1", older.collect::<String>());
    edit_meta(&scratch, "s1", |meta| (meta["finished"], meta["seal"]) = (false.into(), Value::Null));

    let resumed = resume_whole(&scratch, &solve(1), "s1", 100);
    assert_eq!(columns(&resumed, &["case", "moves"]), columns(&whole, &["case", "moves"]));
    let merged = scratch.run("merge s1 s2").ok();
    assert!(merged.starts_with(&format!("{header},{latest}\n")));
    let latest = |csv: &str| columns(csv, &[latest]);
    let expected: Vec<String> =
        latest(&scratch.read("s2")).into_iter().flat_map(|own| [String::new(), own]).collect();
    assert_eq!(latest(&merged), expected);
}
