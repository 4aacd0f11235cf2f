//! Working some cases only: those that are listed, and those that a run left undecided.

use std::time::Duration;

use crate::common::{Scratch, endless_case, records, timeless, wait_until};

const SOLVE: &str = "solve suites/stride8-edge.in --config full";

fn but_times(text: &str) -> String {
    let is_time = |field: &&str| field.contains('.');
    text.split(',').filter(|field| !is_time(field)).collect()
}

fn files_in(scratch: &Scratch) -> Vec<String> {
    let names = std::fs::read_dir(scratch.path("")).unwrap().map(|file| file.unwrap().file_name());
    let mut names: Vec<String> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_retry_works_only_the_undecided_cases_in_any_form() {
    for name in ["r.txt", "r.csv", "r.jsonl"] {
        let scratch = Scratch::new();
        scratch.run(&format!("{SOLVE} --out {name}")).ok();
        let whole = scratch.read(name);
        assert_eq!(files_in(&scratch), [name, "suites"]);

        assert_eq!(scratch.run(&format!("{SOLVE} --node-limit 8 --out {name}")).code, 3);
        scratch.run(&format!("{SOLVE} --out {name} --resume")).fails_saying("--retry");
        scratch.run(&format!("{SOLVE} --length 5 --out {name} --retry")).fails_saying("length");
        for (limit, code) in [("--node-limit 20", 3), ("", 0), ("", 0)] {
            let undecided = scratch.read(name).to_lowercase().matches("unknown").count();
            assert_eq!(scratch.run(&format!("{SOLVE} {limit} --out {name} --retry --stats s")).code, code);
            assert_eq!(
                serde_json::from_str::<serde_json::Value>(&scratch.read("s")).unwrap()["cases"],
                undecided
            );
        }
        assert!(but_times(&scratch.read(name)) == but_times(&whole), "{name}");
        scratch.run(&format!("{SOLVE} --node-limit 8 --out {name} --resume")).ok();
        assert_eq!(files_in(&scratch), [name, &format!("{name}.meta"), "s", "suites"]);
    }
}

#[test]
fn shards_are_retried_one_by_one_or_after_their_merge_with_their_proofs() {
    let scratch = Scratch::new();
    let shard = |part, flags| {
        scratch
            .run(&format!("{SOLVE} --case 1-200 --shard {part}/2 --out {part}.jsonl --proof p{part} {flags}"))
            .code
    };
    assert_eq!([shard(1, "--node-limit 8"), shard(2, "--node-limit 8"), shard(1, "--retry")], [3, 3, 0]);
    assert_eq!(scratch.run("merge 1.jsonl 2.jsonl --out all.jsonl").code, 3);
    scratch.run("merge p1 p2 --out proofs").ok();
    scratch.run("solve suites/exact8.in --out all.jsonl --retry").fails_saying("another suite");
    scratch.run("longest suites/stride8-edge.in --out all.jsonl --retry").fails_saying("or question");
    // The merged file has no `.meta`, and lacks the later cases.
    scratch.run(&format!("{SOLVE} --out all.jsonl --proof proofs --retry")).ok();
    let verified = scratch.run("verify suites/stride8-edge.in all.jsonl --proof proofs").ok();
    assert_eq!(verified, "1000 cases: 1000 right, 0 wrong\n");
}

#[test]
fn a_kill_during_a_retry_keeps_the_old_results_and_the_new() {
    let scratch = Scratch::new();
    scratch.write("suite", format!("{}{}", endless_case(), "3 3 8\nS..\n...\n..D\n".repeat(2)));
    let solve = "solve suite --config none --jobs 2 --out r";
    assert_eq!(scratch.run(&format!("{solve} --node-limit 1")).code, 3);
    let mut child = scratch.command(&format!("{solve} --retry")).spawn().unwrap();
    wait_until(|| {
        std::fs::read_to_string(scratch.path("r.meta-retry")).is_ok_and(|log| log.matches("YES").count() == 2)
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(scratch.read("r"), "UNKNOWN\n".repeat(3));
    scratch.run(solve).fails_saying("unfinished");
    // One node decides nothing, so the answers are those of the killed run.
    assert_eq!(scratch.run(&format!("{solve} --retry --node-limit 1")).code, 3);
    assert_eq!(scratch.read("r"), "UNKNOWN\nYES\nYES\n");
}

#[test]
fn a_retry_that_is_killed_again_and_again_ends_as_one_run_does() {
    let scratch = Scratch::new();
    let solve = "solve suites/exact8.in --config textbook+order --output jsonl --node-limit";
    assert_eq!(scratch.run(&format!("{solve} 50 --out r")).code, 3);
    let mut rng = fastrand::Rng::with_seed(5);
    for round in 0.. {
        let mut child = scratch.command(&format!("{solve} 10k --out r --retry")).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(rng.u64(..100 + 40 * round)));
        child.kill().unwrap();
        let code = child.wait().unwrap().code();
        assert_eq!(scratch.read("r").lines().count(), 2000);
        if let Some(code) = code {
            assert_eq!(code, 3);
            break;
        }
    }
    assert!(timeless(&scratch.read("r")) == timeless(&scratch.run(&format!("{solve} 10k")).out));
}

#[test]
fn a_smaller_limit_does_not_lose_the_best_path() {
    let scratch = Scratch::new();
    scratch.write("suite", endless_case());
    for name in ["r.txt", "r.csv"] {
        scratch.run(&format!("longest suite --config none --node-limit 50k --out {name}"));
        let before = scratch.read(name);
        assert_eq!(
            scratch.run(&format!("longest suite --config none --node-limit 1 --out {name} --retry")).code,
            3
        );
        assert_eq!(scratch.read(name), before);
    }
}

#[test]
fn listed_cases_keep_their_numbers() {
    let scratch = Scratch::new();
    let numbers = |flags: &str| -> Vec<u64> {
        let text = scratch.run(&format!("{SOLVE} --output jsonl {flags}")).ok();
        records(&text).iter().map(|record| record["case"].as_u64().unwrap()).collect()
    };
    assert_eq!(numbers("--case 12,3,10-13,999-"), [3, 10, 11, 12, 13, 999, 1000]);
    assert_eq!(numbers("--case 3,10-20 --shard 3/4"), [3, 11, 15, 19]);
    scratch.run(&format!("{SOLVE} --case 5,1001")).fails_saying("no case 1001: the input has 1000");
    for bad in ["0", "5-3", "1,,2"] {
        scratch.run(&format!("{SOLVE} --case {bad}")).fails_saying("3,10-20");
    }
    for command in ["show", "explain"] {
        let text = scratch.run(&format!("{command} suites/judge.in --case 2,4-5 --shard 2/2")).ok();
        assert_eq!([2, 4, 5].map(|case| text.contains(&format!("case {case}:"))), [true, true, false]);
    }
    scratch.run(&format!("{SOLVE} --case 3,10-20 --out some.jsonl --resume")).ok();
    scratch.run(&format!("{SOLVE} --case 3,10-21 --out some.jsonl --resume")).fails_saying("case 3,10-20");
    assert!(
        scratch
            .run("verify suites/stride8-edge.in some.jsonl --case 3,10-20")
            .ok()
            .starts_with("12 cases: 12 right")
    );

    // In the retry of a whole file, they say which cases to work again.
    scratch.write("suite", "3 3 8\nS..\n...\n..D\n".repeat(3));
    scratch.run("solve suite --config none --node-limit 1 --out r");
    assert_eq!(scratch.run("solve suite --config none --out r --retry --case 2").code, 3);
    assert_eq!(scratch.read("r"), "UNKNOWN\nYES\nUNKNOWN\n");
}
