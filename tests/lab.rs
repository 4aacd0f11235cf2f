//! `generate`, `compare` and `stats`.

mod common;

use common::{Scratch, records, run};
use xxhash_rust::xxh3::xxh3_64;

/// Users rely on these bytes in every later release: never change a fingerprint.
const PINNED: [(&str, u64); 10] = [
    ("--count 5000", 0x7ab1b6d2ccdc858a),
    ("--count 300 --size 2-6x2-6 --yes-share 0.5 --distinct", 0x3cf8a7bcb8d28cea),
    ("--format stride --size 1-8x1-8", 0x729efaec172e568a),
    ("--count 20 --size 9-30x9-70 --kind rooms --walls 0-5 --lengths 70-100%", 0xb81fe61c41089800),
    ("--count 20 --size 5-41x5-41 --kind maze --loops 20 --format grid", 0x959557553c7da146),
    ("--count 20 --size 12x12 --walls 0.2 --length 10-40", 0x1015cda13f28957d),
    ("--count 30 --size 7x7 --lengths hard", 0xaa07f16df019ff9c),
    (
        "--count 20 --size 5x5 --strides 2,1,1 --lengths random --revisit-start --yes-share 0.5",
        0xb46c6f010879c3c3,
    ),
    ("--count 20 --size 5x5 --one-path", 0x10925c478728b17b),
    ("--count 5 --size 5x5 --hard-for textbook --climb-steps 50", 0x3402a22a2051e797),
];

#[test]
fn a_seed_gives_the_same_bytes_with_any_threads_in_every_release() {
    for (options, fingerprint) in PINNED {
        for jobs in [1, 3] {
            let suite = run(&format!("generate --seed 7 --jobs {jobs} {options}"), "").ok();
            assert_eq!(xxh3_64(suite.as_bytes()), fingerprint, "{options}");
        }
    }
}

#[test]
fn the_yes_share_is_exact_and_parity_settles_nothing() {
    let scratch = Scratch::new();
    scratch
        .run("generate --count 200 --size 2-6x2-6 --yes-share 30% --distinct --out suite --answers answers")
        .ok();
    scratch.run("validate --judge hdu1010 suite").ok();
    scratch.run("verify suite answers").ok();
    assert_eq!(scratch.read("answers").matches("YES").count(), 60);
    assert!(
        !scratch.run("solve suite --config none+parity --node-limit 1 --output jsonl").out.contains("parity")
    );
}

#[test]
fn each_choice_holds_for_every_case() {
    let unique = run("generate --count 30 --size 5x5 --strides 1,2 --one-path", "").ok();
    assert_eq!(run("count", unique).ok(), "1\n".repeat(30));

    let hard = run("generate --count 30 --size 7-9x7-9 --kind rooms --lengths hard", "").ok();
    for (case, longest) in
        records(&run("solve --output jsonl", &hard).ok()).iter().zip(run("longest", &hard).ok().lines())
    {
        assert!(case["length"].as_u64().unwrap().abs_diff(longest.parse().unwrap()) <= 2);
    }

    let nodes = |options: &str| -> u64 {
        let suite = run(&format!("generate --count 10 --size 5x5 {options}"), "").ok();
        records(&run("compare --config textbook --output jsonl", suite).ok())[0]["nodes"].as_u64().unwrap()
    };
    assert!(nodes("--hard-for textbook") > 10 * nodes(""));
}

#[test]
fn a_request_that_cannot_be_met_ends_with_a_message() {
    // The target is beside the start or across from it.
    run("generate --count 3 --size 2x2 --walls 0 --distinct", "").fails_saying("only 2 distinct boards");
    run("generate --size 2x2 --length 9 --yes-share 1", "").fails_saying("the answer yes");
    run("generate --size 3x3 --walls 0 --lengths none --one-path", "").fails_saying("exactly one path");
    run("generate --size 9x9 --lengths hard --node-limit 3", "").fails_saying("node-limit");
    run("generate --size 1x1", "").fails_saying("two cells");
    run("generate --size 6-2x3", "").fails_saying("2-6x2-6");
    run("generate --format grid --lengths hard", "").fails_saying("cannot hold");
    assert!(run("generate --format grid --strides 2,1", "").err.contains("--strides 2,1"));
}

#[test]
fn compare_runs_every_ablation_and_writes_its_files() {
    let scratch = Scratch::new();
    scratch.run("generate --count 40 --size 6x6 --lengths 70-100% --out <b>.in").ok();
    let ran =
        scratch.run("compare <b>.in --output jsonl --report report.html --plots plots --cases cases.jsonl");
    assert!(ran.err.contains("node limit 100000"));
    let configs = records(&ran.ok());
    let names: Vec<&str> = configs.iter().map(|config| config["config"].as_str().unwrap()).collect();
    assert!(
        names.len() == 23
            && ["none", "textbook+color+blocks", "textbook+memo+region", "full-order"]
                .iter()
                .all(|name| names.contains(name))
    );

    let full = records(&scratch.run("solve <b>.in --config full --output jsonl").ok());
    let nodes: u64 = full.iter().map(|record| record["stats"]["nodes"].as_u64().unwrap()).sum();
    assert!(configs[3]["nodes"] == nodes && configs[3]["decided"] == 40);
    assert_eq!(configs[3]["yes"]["cases"], full.iter().filter(|record| record["verdict"] == "yes").count());
    assert_eq!(records(&scratch.run("stats cases.jsonl --by config --output jsonl").ok()).len(), 23);

    let report = scratch.read("report.html");
    assert!(report.contains("&lt;b&gt;.in") && !report.contains("<b>") && !report.contains("src="));
    for plot in ["cactus", "scatter", "added", "left-out", "memo"] {
        assert!(report.contains(&scratch.read(&format!("plots/{plot}.svg"))));
    }
    scratch.run("compare - --config auto --report report.html --output csv").ok();
}

#[test]
fn full_visits_a_hundred_times_fewer_nodes_than_textbook() {
    let configs = records(&run("compare suites/exact8.in --config textbook,full --output jsonl", "").ok());
    assert!(configs[0]["nodes"].as_u64().unwrap() > 100 * configs[1]["nodes"].as_u64().unwrap());
}

#[test]
fn stats_summarizes_and_converts() {
    let scratch = Scratch::new();
    scratch.run("lengths suites/stride8-edge.in --strides 1,2,3 --output jsonl --out saved").ok();
    let mut nodes: Vec<u64> = records(&scratch.read("saved"))
        .iter()
        .map(|record| record["stats"]["nodes"].as_u64().unwrap())
        .collect();
    nodes.sort_unstable();
    let all = &records(&scratch.run("stats saved --output jsonl").ok())[0];
    assert_eq!(
        [&all["cases"], &all["nodes"], &all["nodes_p90"], &all["nodes_max"]],
        [1000, nodes.iter().sum(), nodes[899], nodes[999]]
    );
    let groups = records(&scratch.run("stats saved --by size,verdict --output jsonl").ok());
    assert_eq!(groups.iter().map(|group| group["cases"].as_u64().unwrap()).sum::<u64>(), 1000);

    let but_times =
        |csv: String| csv.lines().map(|row| row.split(',').take(12).collect::<String>()).collect::<Vec<_>>();
    let direct = scratch.run("lengths suites/stride8-edge.in --strides 1,2,3 --output csv").ok();
    assert_eq!(but_times(scratch.run("stats saved --output csv").ok()), but_times(direct));
    scratch.run("stats suites/judge.ans").fails_saying("--output jsonl");
}
