//! Sweeps, grouped comparisons, outside solvers, and reports from saved results.

mod common;

use common::{records, run};
use serde_json::json;

#[test]
fn each_point_of_a_sweep_has_the_cases_of_its_own_flags() {
    let swept =
        records(&run("generate --count 3 --seed 4 --sweep size=4:6:2,3x5 --sweep walls=0:25:10", "").ok());
    let points = ["4x4", "6x6", "3x5"].into_iter().flat_map(|size| [0, 10, 20].map(|walls| (size, walls)));
    assert_eq!(swept.len(), 27);
    for (cases, (size, walls)) in swept.chunks(3).zip(points) {
        let flags = format!("generate --count 3 --seed 4 --format jsonl --size {size} --walls {walls}");
        let mut plain = records(&run(&flags, "").ok());
        plain.iter_mut().for_each(|case| case["tags"] = json!({"size": size, "walls": walls}));
        assert_eq!(cases, plain);
    }
    let mazes =
        run("generate --count 1 --kind maze --sweep loops=5 --sweep lengths=50:60:10%,7,hard", "").ok();
    let tags: Vec<_> = records(&mazes).iter().map(|case| case["tags"].clone()).collect();
    let lengths = [json!("50%"), json!("60%"), json!(7), json!("hard")];
    assert_eq!(tags, lengths.map(|lengths| json!({"lengths": lengths, "loops": 5})));
}

#[test]
fn a_bad_sweep_is_refused_before_any_case_is_written() {
    for (flags, cause) in [
        ("seed=1,2", "size, walls, loops or lengths"),
        ("walls=40:0:5", "FROM:TO:STEP"),
        ("walls=0:40:0", "FROM:TO:STEP"),
        ("walls=90:110:10", "`110`"),
        ("walls=", "percentage"),
        ("size=4x4,1x1", "two cells"),
        ("loops=1,2", "mazes"),
        ("walls=1 --sweep walls=2", "twice"),
        ("walls=1 --format grid", "jsonl"),
        ("lengths=1:99999999999:1", "at most 10000 points"),
    ] {
        assert_eq!(run(&format!("generate --sweep {flags}"), "").fails_saying(cause).out, "");
    }
}

#[test]
fn a_size_with_no_unit_is_never_silently_bytes() {
    run("solve --memory-limit 100", "").fails_saying("100MiB");
    run("solve --memo-size 100", "").fails_saying("100MiB");
    assert!(run("solve --memo-size 4096", "1 2 1\nSD\n").err.contains("4.0 KiB"));
    assert_eq!(run("solve --memo-size 0 --memory-limit 1MB", "1 2 1\nSD\n").err, "");
}
