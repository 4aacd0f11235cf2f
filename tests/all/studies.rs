//! Sweeps, grouped comparisons, outside solvers, and reports from saved results.

use crate::common::{Scratch, records, run, wait_until};
use serde_json::{Value, json};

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
        ("seed=1,2", "walls, loops, strides or lengths"),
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

/// A folder with `suite`: 12 cases at each of 0, 10 and 20% walls.
fn with_sweep() -> Scratch {
    let scratch = Scratch::new();
    scratch.run("generate --count 12 --size 5x5 --lengths 60-90% --sweep walls=0:20:10 --out suite").ok();
    scratch
}

fn column<'a>(records: &'a [Value], name: &str) -> Vec<&'a Value> {
    records.iter().map(|record| &record[name]).collect()
}

fn from<'a>(text: &'a str, start: &str) -> &'a str {
    &text[text.find(start).unwrap()..]
}

#[test]
fn records_carry_open_cells_walls_and_tags() {
    let case = |tags: &str| format!(r#"{{"board": ["S.X", "X.D"], "length": 3, "tags": {tags}}}"#);
    let tagged = case(r#"{"n": 5, "p": 0.5, "ok": true, "s": "=1,\"x\"", "list": [1]}"#);
    let record = &records(&run("solve --output jsonl", &tagged).ok())[0];
    let tags = json!({"n": 5, "p": 0.5, "ok": true, "s": "=1,\"x\"", "list": "[1]"});
    assert_eq!([&record["open"], &record["walls"], &record["tags"]], [&json!(4), &json!(2), &tags]);
    let csv = run("solve --output csv", &tagged).ok();
    let row = csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap();
    assert!(
        csv.contains("memo_hit_rate,open,walls,tags")
            && row.iter().any(|field| field.parse::<Value>().is_ok_and(|read| read == tags))
    );

    let untagged = run("solve --output jsonl", case(r#"["a"]"#));
    assert!(untagged.err.contains("`tags` is ignored"));
    let untagged = &records(&untagged.ok())[0];
    assert!(untagged.get("tags").is_none() && untagged["id"] == record["id"]);
}

#[test]
fn groups_are_in_the_order_of_their_numbers_and_keep_their_types() {
    let values = ["10", "\"10x10\"", "9.0", "\"a\"", "null", "\"9x9\"", "9", "-1", "true"];
    let record =
        |value| format!(r#"{{"case": 1, "verdict": "no", "seconds": 1, "tags": {{"k": {value}}}}}"#) + "\n";
    let saved: String = values.map(record).concat();
    let groups = records(&run("stats --by tags.k --output jsonl", &saved).ok());
    assert_eq!(json!(column(&groups, "tags.k")), json!([-1, 9.0, "9x9", 10, "10x10", "a", true, null]));
    assert!(run("stats --by tags.q", &saved).err.contains("no case has `tags.q`"));
    run("stats --by colour", "").fails_saying("tags.NAME");
    let many: String = (0..20_001)
        .map(|value| format!(r#"{{"case":1,"verdict":"no","ms":1,"open":{value}}}"#) + "\n")
        .collect();
    run("stats --by open", many).fails_saying("more than 20000 rows");
}

#[test]
fn ratios_are_geometric_means_over_the_cases_of_each_group() {
    let scratch = with_sweep();
    let compare = "compare suite --config textbook,full --node-limit 60 --by tags.walls --output jsonl";
    let rows = records(&scratch.run(&format!("{compare} --cases cases --plots plots --repeat 2")).ok());
    assert_eq!(column(&rows, "tags.walls"), [0, 0, 10, 10, 20, 20]);
    let cases = records(&scratch.read("cases"));
    assert!(cases.iter().any(|case| case["verdict"] == "unknown"));
    for (rows, cases) in rows.chunks(2).zip(cases.chunks(24)) {
        let log = |case: &Value| case["stats"]["nodes"].as_f64().unwrap().max(1.0).ln();
        let mean = (cases.chunks(2).map(|pair| log(&pair[0]) - log(&pair[1])).sum::<f64>() / 12.0).exp();
        let [low, ratio, high] =
            ["_low", "", "_high"].map(|end| rows[1][format!("node_ratio{end}")].as_f64().unwrap());
        assert!((ratio / mean - 1.0).abs() < 1e-9 && low < ratio && ratio < high);
        assert_eq!(
            rows[1]["yes"]["cases"],
            cases.chunks(2).filter(|pair| pair.iter().any(|case| case["verdict"] == "yes")).count()
        );
    }
    let again = records(&scratch.run(&format!("{compare} --jobs 1")).ok());
    ["nodes", "node_ratio_low"].iter().for_each(|name| assert_eq!(column(&again, name), column(&rows, name)));
    assert!(
        scratch.read("plots/sweep.svg").contains("Share of yes")
            && !scratch.path("plots/heat-map.svg").exists()
    );

    scratch.run("compare suite --config full --by walls,length --plots plots").ok();
    assert!(scratch.read("plots/heat-map.svg").contains("Nodes of full"));
}

/// The records of a program that takes these seconds on cases 1, 2 and so on, last case first.
fn foreign(seconds: impl DoubleEndedIterator<Item = f64> + ExactSizeIterator) -> String {
    let record = |(index, seconds): (usize, f64)| {
        format!("{}\n", json!({"case": index + 1, "verdict": "NO", "seconds": seconds}))
    };
    seconds.enumerate().rev().map(record).collect()
}

#[test]
fn a_difference_is_a_finding_only_if_its_interval_supports_it() {
    let scratch = Scratch::new();
    let report = |other: Vec<f64>| {
        scratch.write("a.jsonl", foreign(other.iter().map(|_| 1.0)));
        scratch.write("b.jsonl", foreign(other.into_iter()));
        scratch.run("stats a.jsonl b.jsonl --report report").ok();
        scratch.read("report")
    };
    // One slow case doubles the total.
    assert!(report([vec![21.0], vec![1.0; 19]].concat()).contains("too few cases differ in time"));
    assert!(report([0.5, 2.0].repeat(10)).contains("may lie on either side of 1"));
    assert!(report([0.2, 0.3125].repeat(10)).contains("b takes 4× ("));
    assert!(report(vec![2.0; 10]).contains("b takes 2× (1.68–2.38) more time than a"));
    assert!(report(vec![2.0; 9]).contains("0.5× (too few cases)"));
}

#[test]
fn shards_drawn_afterwards_give_the_report_of_the_whole_run() {
    let scratch = with_sweep();
    let compare = "compare suite --config textbook,full --memo-size 1KiB,1MiB --by tags.walls";
    scratch.run(&format!("{compare} --cases whole --report run.html --plots run")).ok();
    scratch.run("stats whole --by tags.walls --report saved.html").ok();
    let [direct, saved] = ["run.html", "saved.html"].map(|name| scratch.read(name));
    assert_eq!(from(&direct, "<h2>Tables"), from(&saved, "<h2>Tables"));

    for part in 1..=3 {
        scratch.run(&format!("{compare} --shard {part}/3 --cases s{part}")).ok();
    }
    assert_eq!(scratch.run("stats s3 s1 s2 --by tags.walls --plots shards").err, "");
    for plot in ["sweep", "memo-hits", "memo", "scatter"] {
        assert_eq!(
            scratch.read(&format!("shards/{plot}.svg")),
            scratch.read(&format!("run/{plot}.svg")),
            "{plot}"
        );
    }
    assert!(scratch.run("stats s1 s3 --plots shards").err.contains("a shard may be missing"));
    scratch.run("stats s1 s1 --plots shards").fails_saying("two records of case 1");
}

#[test]
fn each_memo_size_runs_as_it_would_alone() {
    let suite = run("generate --count 10 --size 6x6 --walls 10 --lengths 80-100%", "").ok();
    let compare = |sizes| {
        records(
            &run(
                &format!("compare --config classic --node-limit 5k --memo-size {sizes} --output jsonl"),
                &suite,
            )
            .ok(),
        )
    };
    let both = compare("1MiB,256B");
    assert_eq!(column(&both, "config"), ["classic@256B", "classic@1MiB"]);
    assert_eq!(column(&both, "memo"), [&compare("256B")[0]["memo"], &compare("1MiB")[0]["memo"]]);
    assert!(both[0]["memo_hit_rate"].as_f64() < both[1]["memo_hit_rate"].as_f64());
}

#[test]
fn the_memo_is_measured_against_none_and_by_depth_under_each_pattern() {
    let scratch = Scratch::new();
    scratch
        .run("generate --count 40 --size 6x6 --walls 5 --lengths 70-100% --sweep strides=1/1,2 --out suite")
        .ok();
    let compare = "compare suite --memo-size 0,1MiB --node-limit 5k --by strides --output jsonl";
    let rows = records(&scratch.run(&format!("{compare} --cases cases --depths run.csv --plots plots")).ok());
    assert_eq!(column(&rows, "strides"), [["1"; 4], ["1,2"; 4]].concat());
    assert_eq!(column(&rows[..4], "baseline"), ["classic@0B", "classic@0B", "full@0B", "full@0B"]);
    let without = records(
        &scratch
            .run("compare suite --config classic-memo,full-memo --node-limit 5k --by strides --output jsonl")
            .ok(),
    );
    assert!(rows.iter().step_by(2).map(|row| &row["nodes"]).eq(column(&without, "nodes")));
    assert!(scratch.read("plots/memo-size.svg").contains("Time, as a ratio to no memo"));
    assert!(
        ["classic@1MiB, phase 0", "classic@1MiB, phase 1"]
            .iter()
            .all(|line| scratch.read("plots/memo.svg").contains(line))
    );

    let depths = scratch.read("run.csv");
    type Depth = (String, String, u64, u64, u64, u64, u64, f64);
    let depths: Vec<Depth> =
        csv::Reader::from_reader(depths.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert!(depths.iter().all(|at| at.3 == at.2 % at.1.split(',').count() as u64));
    for row in rows {
        let own = depths.iter().filter(|at| row["config"] == at.0 && row["strides"] == at.1);
        let [probes, hits] = own.fold([0, 0], |[probes, hits], at| [probes + at.5, hits + at.6]);
        assert_eq!([&row["memo"]["probes"], &row["memo"]["hits"]], [probes, hits]);
    }
    scratch.run("stats cases --depths saved.csv").ok();
    assert_eq!(scratch.read("saved.csv"), scratch.read("run.csv"));
    scratch.run("compare suite --memo-size 1KiB,1GiB").fails_saying("classic@1GiB needs a memory limit");
}

#[test]
fn par_2_is_in_the_unit_of_the_limit_and_the_table_fits_a_screen() {
    let scratch = Scratch::new();
    scratch.run("generate --count 30 --size 7x7 --lengths 70-100% --out suite").ok();
    let text = scratch.run("compare suite --node-limit 2k").ok();
    assert!(text.lines().count() <= 45 && text.lines().all(|line| line.chars().count() <= 100), "{text}");
    assert!(text.replace('\n', " ").contains("PAR-2 is the mean nodes"));

    let none = &records(&scratch.run("compare suite --config none --node-limit 2k --output jsonl").ok())[0];
    let undecided = 30 - none["decided"].as_u64().unwrap();
    assert!(undecided > 0 && none["par2_micros"].is_null());
    assert_eq!(none["par2_nodes"], (none["nodes"].as_u64().unwrap() + 2000 * undecided) as f64 / 30.0);

    let hopeless = "9 9 79\nS........\n".to_owned() + &".........\n".repeat(7) + "........D\n";
    let timed = &records(&run("compare --config none --time-limit 5ms --output jsonl", hopeless).ok())[0];
    assert!(timed["par2_micros"] == 10_000.0 && timed["par2_nodes"].is_null(), "{timed}");
    assert!(timed["micros"].as_f64() > Some(4900.0), "the limit is one of CPU time: {timed}");
}

#[test]
fn a_latex_table_longer_than_a_page_can_break() {
    let scratch = with_sweep();
    let latex = |flags| scratch.run(&format!("compare suite --node-limit 100 --output latex {flags}")).ok();
    assert!(!latex("").contains("longtable"));
    let long = latex("--by tags.walls");
    let table = long.split("{longtable}").nth(1).unwrap();
    assert!(long.starts_with("% These tables need \\usepackage{booktabs,longtable}"));
    assert_eq!(from(table, "\\endhead").matches("\\\\\n").count(), 3 * 23);
}

#[test]
fn cases_are_grouped_by_their_suite_and_results_by_their_file() {
    let scratch = Scratch::new();
    for (name, cases) in [("a", 2), ("empty", 0), ("b", 3)] {
        scratch.write(name, "1 2 1\nSD\n".repeat(cases) + "0 0 0\n");
        scratch.run(&format!("solve {name} --out {name}.jsonl")).ok();
    }
    for (command, files) in [
        ("compare a empty b --config full --cases cases", ["a", "b"]),
        ("stats cases", ["a", "b"]),
        ("stats a.jsonl b.jsonl", ["a.jsonl", "b.jsonl"]),
    ] {
        let rows = records(&scratch.run(&format!("{command} --by file --output jsonl")).ok());
        assert!(column(&rows, "file") == files && column(&rows, "cases") == [2, 3], "{rows:?}");
    }
}

#[test]
fn outside_programs_are_timed_and_cross_checked() {
    let scratch = Scratch::new();
    scratch.write("suite", "1 2 1\nSD\n1 2 2\nSD\n0 0 0\n");
    let compare = |flags: &str| {
        scratch.shell(&format!("exactpath compare suite --config full --output jsonl --cases cases {flags}"))
    };
    let rows = records(&compare("--solver 'self=exactpath solve --path' --report report").ok());
    assert!(rows[1]["config"] == "self" && rows[1]["decided"] == 2 && rows[1]["nodes"].is_null());
    assert!(scratch.read("report").contains("The times of self include start-up"));
    scratch.run("stats cases --report saved").ok();
    assert_eq!(from(&scratch.read("report"), "<h2>Tables"), from(&scratch.read("saved"), "<h2>Tables"));

    let hopeful = compare("--solver 'hope=echo Yes; touch ran' --solver 'sure=echo yes'");
    assert!(
        hopeful.code == 1 && hopeful.err.contains("case 2: sure says yes, and full says no"),
        "{hopeful:?}"
    );
    assert!(hopeful.err.contains("it printed `Yes;`") && !scratch.path("ran").exists());
    assert_eq!(records(&hopeful.out)[0]["no"]["cases"], 1);
    assert_eq!(scratch.run("stats cases --report saved").code, 1);

    let slow = records(&compare("--solver 'slow=sleep 60' --time-limit 50ms").ok());
    assert!(slow[1]["decided"] == 0 && slow[1]["par2_micros"] == 100_000.0);
    let crashed = compare("--solver bad=false");
    assert!(
        crashed.err.contains("bad gave no verdict on 2 cases") && records(&crashed.out)[1]["micros"] == 2e7
    );
    compare("--solver gone=./none").fails_saying("cannot run ./none");
    compare("--solver full=true").fails_saying("two solvers");
    compare("--solver true").fails_saying("NAME=COMMAND");
}

#[test]
fn repeat_takes_the_median_time() {
    let scratch = Scratch::new();
    scratch.write("suite", "1 2 1\nSD\n");
    // Only its first run gives no verdict, and so costs the whole limit.
    scratch.write("program", "echo >> runs; [ $(wc -l < runs) = 1 ] || echo yes");
    let script = "exactpath compare suite --config full --solver 'p=sh program' --time-limit 1h --repeat 3 --output jsonl";
    let row = &records(&scratch.shell(script).ok())[1];
    assert!(
        scratch.read("runs") == "\n\n\n" && row["decided"] == 1 && row["micros"].as_f64() < Some(6e8),
        "{row}"
    );
}

#[test]
fn a_signal_ends_the_outside_program_too() {
    let scratch = Scratch::new();
    scratch.write("suite", "1 2 1\nSD\n");
    scratch.write("program", "echo $$ > pid.new; mv pid.new pid; exec sleep 60");
    let mut command = scratch.command("compare suite --config full --time-limit 60s");
    let mut child = command.args(["--solver", "p=sh program"]).spawn().unwrap();
    wait_until(|| scratch.path("pid").exists());
    scratch.shell(&format!("kill {}", child.id())).ok();
    assert!(!child.wait().unwrap().success());
    wait_until(|| scratch.shell("kill -0 $(cat pid)").code != 0);
}

#[test]
fn the_records_of_another_program_join_ours_by_case() {
    let scratch = with_sweep();
    for part in 1..=2 {
        scratch.run(&format!("solve suite --config full --output jsonl --shard {part}/2 --out s{part}")).ok();
    }
    let ours = records(&scratch.run("merge s1 s2").ok());
    let theirs = ours
        .iter()
        .skip(1)
        .map(|ours| format!("{}\n", json!({"case": ours["case"], "verdict": ours["verdict"], "micros": 7})));
    scratch.write("theirs.jsonl", theirs.collect::<String>());
    let ran = scratch.run("stats theirs.jsonl s1 s2 --by tags.walls --report report");
    assert!(ran.code == 0 && ran.err.contains("no record of 1 case"), "{ran:?}");
    let report = scratch.read("report");
    assert!(
        report.contains("<tr><td>20</td><td>theirs</td><td class='number'>12</td>")
            && report.contains("<td>full</td>")
    );
    let summary = &records(&scratch.run("stats theirs.jsonl --output jsonl").ok())[0];
    assert!(summary["micros"] == 245.0 && summary["nodes"].is_null());

    run("stats", r#"{"case": 1, "verdict": "yes"}"#).fails_saying("needs a time");
    run("stats", r#"{"case": 1, "verdict": "sat", "ms": 1}"#).fails_saying("yes, no or unknown");
    scratch.write("huge", foreign([1e300, 1.0].into_iter()));
    scratch.run("stats huge --report report").fails_saying("too large");
}

#[test]
fn names_and_tags_stay_text_in_every_output() {
    let scratch = Scratch::new();
    let tags = json!({"<k>": "=<i>&$\\x_%\u{1b}中", "b": "[a]"});
    scratch.write("suite", json!({"board": ["SD"], "length": 1, "tags": tags}).to_string());
    let compare = "exactpath compare suite --config full --solver '@<u>#1=echo yes' --by 'tags.<k>,tags.b'";
    let latex = scratch.shell(&format!("{compare} --output latex --report report --cases cases")).ok();
    let group = r"=\textless{}i\textgreater{}\&\$\textbackslash{}x\_\%{[}U+FFFD]{[}U+4E2D] {[}a] & ";
    assert!(
        latex.contains(&format!(r"{group}@\textless{{}}u\textgreater{{}}\#1 &")) && latex.is_ascii(),
        "{latex}"
    );
    assert!(scratch.run("stats cases --by tags.<k>,tags.b --output latex").ok().contains(group));
    let report = scratch.read("report");
    assert!(
        report.contains("&lt;i&gt;")
            && ["<i>", "<u>", "<k>", "\u{1b}"].iter().all(|raw| !report.contains(raw))
    );
    let csv = scratch.shell(&format!("{compare} --output csv")).ok();
    assert!(csv.contains(",'=<i>") && csv.contains(",'@<u>#1,"), "{csv}");
    assert!(!scratch.shell(compare).ok().contains('\u{1b}'));
}

#[test]
fn no_cases_give_empty_plots() {
    let scratch = Scratch::new();
    for command in ["compare --memo-size 1KiB,2KiB", "stats"] {
        scratch.run(&format!("{command} --by size,open --report report")).ok();
        assert!(
            scratch.read("report").contains("Share of yes: nothing to show")
                && !scratch.read("report").contains("NaN")
        );
    }
}
