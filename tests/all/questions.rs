//! All cells, free ends, loops and places counted from the far side, through the binary.

use std::collections::{BTreeMap, HashSet};

use crate::common::{Scratch, records, run};
use exactpath::{Board, Cell, Path, Rule, check_path};
use serde_json::{Value, json};

/// A line of `suites/questions.jsonl`.
struct Asked {
    line: Value,
    by_length: BTreeMap<u64, u64>,
    board: Board,
    rule: Rule,
}

fn asked_by_flags() -> BTreeMap<String, Vec<Asked>> {
    let mut by_flags: BTreeMap<String, Vec<Asked>> = BTreeMap::new();
    for line in
        records(&std::fs::read_to_string(crate::common::root().join("suites/questions.jsonl")).unwrap())
    {
        let flags = line["flags"].as_str().unwrap().to_owned();
        let marked: Board = serde_json::from_value(line["board"].clone()).unwrap();
        let start = marked.fixed_start().filter(|_| !flags.contains("--start"));
        let target = marked.fixed_target().filter(|_| flags == "--start any");
        let strides: Vec<u32> = serde_json::from_value(line["strides"].clone()).unwrap();
        let rule = if flags.contains("--loop") { Rule::looping() } else { Rule::pattern(&strides).unwrap() };
        let by_length = serde_json::from_value(line["by_length"].clone()).unwrap();
        let board = marked.with_ends(start, target).unwrap();
        by_flags.entry(flags).or_default().push(Asked { line, by_length, board, rule });
    }
    assert_eq!(by_flags.values().map(Vec::len).sum::<usize>(), 200);
    by_flags
}

impl Asked {
    fn open(&self) -> u64 {
        self.line["board"].to_string().matches(['S', 'D', '.']).count() as u64
    }

    fn paths_of(&self, length: u64) -> u64 {
        self.by_length.get(&length).copied().unwrap_or(0)
    }

    #[track_caller]
    fn check(&self, record: &Value, length: Option<u64>) {
        let path = record["moves"].as_str().map(|moves| moves.parse::<Path>().unwrap());
        assert_eq!(
            (path.is_some(), record["verdict"] == "yes"),
            (length.is_some(), length.is_some()),
            "{}",
            self.line
        );
        let start = path.as_ref().and_then(Path::start).map(|Cell { row, col }| [row, col]);
        assert_eq!(record.get("start"), self.board.fixed_start().is_none().then_some(&json!(start)));
        if let Some(path) = path {
            assert_eq!(
                check_path(&self.board, &self.rule.clone().with_length(length), &path),
                Ok(()),
                "{}",
                self.line
            );
        }
    }
}

#[test]
fn every_question_has_the_answers_of_an_enumeration() {
    for (flags, cases) in asked_by_flags() {
        let ask = |command: &str, suite: &str| {
            records(&run(&format!("{command} {flags} --output jsonl"), suite).ok())
        };
        let suite: String = cases.iter().map(|case| format!("{}\n", case.line)).collect();
        let commands = ["count", "lengths", "longest", "count --length all", "solve --length all"];
        let [count, lengths, longest, fills, fill] = commands.map(|command| ask(command, &suite));
        for (index, case) in cases.iter().enumerate() {
            let all = case.open() - u64::from(!case.rule.is_loop());
            assert_eq!(
                count[index]["count"],
                case.by_length.values().sum::<u64>().to_string(),
                "{}",
                case.line
            );
            assert_eq!(
                lengths[index]["lengths"],
                json!(Vec::from_iter(case.by_length.keys())),
                "{}",
                case.line
            );
            assert_eq!(fills[index]["count"], case.paths_of(all).to_string(), "{}", case.line);
            case.check(&longest[index], case.by_length.keys().last().copied());
            case.check(&fill[index], Some(all).filter(|&all| case.paths_of(all) > 0));
        }

        let each_length =
            || cases.iter().flat_map(|case| (0..=case.open() + 1).map(move |length| (case, length)));
        let line = |(case, length): (&Asked, u64)| {
            format!(
                "{}\n",
                json!({"board": case.line["board"], "strides": case.line["strides"], "length": length})
            )
        };
        let suite: String = each_length().map(line).collect();
        let [count, solve] = ["count --length own", "solve"].map(|command| ask(command, &suite));
        for (index, (case, length)) in each_length().enumerate() {
            assert_eq!(count[index]["count"], case.paths_of(length).to_string(), "{length} {}", case.line);
            case.check(&solve[index], Some(length).filter(|&length| case.paths_of(length) > 0));
        }
    }
}

#[test]
fn keys_flags_and_every_format_ask_the_same() {
    let id = |flags: &str, input: &str| {
        records(&run(&format!("solve --output jsonl {flags}"), input).ok())[0]["id"].to_string()
    };
    let boards =
        ["2 3 1\nS..\n..D\n", "2 3\ns**\n**t\n", "S..\n..D\n", r#"{"board": ["S..", "..D"], "length": 1}"#];
    let table = [
        ("--length all", r#""length": "all""#),
        ("--length all --target any", r#""length": "ALL", "target": "any""#),
        ("--length all --start any", r#""length": 5, "start": "ａｎｙ", "target": """#),
        ("--length 5 --start ANY --target any", r#""length": "all", "start": "any", "target": "any""#),
        ("--length 5 --start -1,0 --target=0,-1", r#""length": 5, "start": [1.0, -3], "target": "-2,2""#),
        ("--length all --loop", r#""length": 6, "loop": true, "target": [0, 1]"#),
        ("--length 5 --loop", r#""length": 5, "loop": true, "start": {"row": 0, "col": 0}"#),
        ("--length all --loop --start any", r#""length": "all", "loop": true, "start": "any""#),
    ];
    let mut ids = HashSet::new();
    for (flags, keys) in table {
        let by_keys = id("", &format!(r#"{{"board": ["S..", "..D"], {keys}}}"#));
        for board in boards {
            // The second case of a judge's format takes the fast path.
            let twice = records(
                &run(&format!("solve --output jsonl --strides 1 {flags}"), format!("{board}\n{board}")).ok(),
            );
            assert_eq!(
                [twice[0]["id"].to_string(), twice[1]["id"].to_string()],
                [&*by_keys; 2],
                "{flags} {board}"
            );
        }
        assert!(ids.insert(by_keys), "{flags}");
    }
    assert_eq!(id("--length all", boards[2]), id("--length 5", boards[2]));
    assert_eq!(
        id("--length 3 --target 1,2", r#"{"board": ["S..", "..."], "length": "all", "target": "any"}"#),
        id("--length 3", boards[2])
    );
    assert_eq!(run("count --loop", "type octile\nheight 2\nwidth 3\nmap\n...\n...\n").ok(), "3\n");
}

#[test]
fn a_free_end_needs_no_mark_and_may_have_many() {
    let boards = "X\n\n.\n\nXX\nXX\n\nX.\nXX\n\n..\n\nSS\nDD\n";
    for (command, answers) in [
        ("count", "0 0 0 0 2 24"),
        ("longest", "none none none none 1 3"),
        ("solve --length all", "NO NO NO NO YES YES"),
    ] {
        let out = run(&format!("{command} --start any --target any"), boards).ok();
        assert_eq!(out.trim().replace('\n', " "), answers);
    }
    assert_eq!(run("solve --loop --start any", boards).ok(), "NO\nNO\nNO\nNO\nNO\nYES\n");
    assert_eq!(run("count --target any", "D.ST\n").ok(), "3\n");
    assert_eq!(run("count --target any", "D..T\n.XSX\n").ok(), "5\n");
    assert_eq!(run("count --length all --revisit-start --target any", ".S.\n").ok(), "2\n");
    run("count --loop", "SS\n..\n").fails_saying("a second start");
}

#[test]
fn what_cannot_be_asked_says_why() {
    run("solve --loop", "2 2\ns*\n*t\n")
        .fails_saying("a loop takes single steps")
        .fails_saying("--strides 1");
    run("solve --loop --strides 1,1", "..\n..\n").fails_saying("a loop takes single steps");
    run("solve --loop --revisit-start", "").fails_saying("--revisit-start");
    run("solve --revisit-start", r#"{"board": ["S.D"], "loop": true}"#).fails_saying("cannot revisit");
    run("solve --length all", "S..\n").fails_saying("--target any");
    run("solve --target any", "S..\n").fails_saying("--length all");
    run("count --start -2,0", "S.D\n").fails_saying("-2,0 is outside the board");
    run("count --start 0,-1", "S.D\n").fails_saying("are both 0,2");
    run("count --start corner", "").fails_saying("`any`, or ROW,COL");
    run("count", r#"{"board": ["S.D"], "start": [1]}"#).fails_saying(":1:20: in `start`, expected");
    run("count", r#"{"board": ["S.D"], "length": "most"}"#).fails_saying("in `length`, expected");
    run("show --distances --loop", "..\n..\n").fails_saying("case 1 has no target");
    assert!(run("count --loop", ".,.\n,,\n.,.\n").err.contains("the blank line 2 ends a board"));
    assert!(run("count --loop --target 0,0", "..\n..\n").err.contains("a loop has no target"));
}

#[test]
fn saved_runs_keep_the_start_and_tell_the_questions_apart() {
    let scratch = Scratch::new();
    scratch.write("suite", "X.D\n\nD.X\nX..\n\nD..\n...\n");
    let solve = |more: &str| scratch.run(&format!("solve suite --length all --output csv {more}"));
    solve("--start any --shard 1/2 --out a").ok();
    solve("--start any --shard 2/2 --out b").ok();
    let merged = scratch.run("merge a b").ok();
    scratch.write("a", format!("\u{FEFF}{}\r\n", scratch.read("a").replace('\n', "\r\n")));
    scratch.write("b", scratch.read("b").trim_end());
    assert_eq!(scratch.run("merge a b").ok(), merged);
    let from_end = merged.lines().next().unwrap().rsplit(',').position(|name| name == "start").unwrap();
    let starts: Vec<&str> =
        merged.lines().take(3).map(|row| row.rsplit(',').nth(from_end).unwrap()).collect();
    assert_eq!(starts, ["start", "0 1", "1 2"]);
    solve("--start any --loop --shard 1/2 --out a --resume").fails_saying("(without asking for loops)");
    solve("--start -1,-2 --shard 1/2 --out a --resume").fails_saying("(with start any, not -1,-2)");
    scratch.run("solve suite --length all --start any --output jsonl --out saved").ok();
    scratch.run("stats saved --output csv --out flat.csv").ok();
    assert!(scratch.read("flat.csv").contains("\"1,2:LUL\""), "{}", scratch.read("flat.csv"));
    assert!(scratch.run("verify suite saved --length all --start any").ok().contains("3 right"));
}

#[test]
fn answers_are_judged_whatever_their_first_cell() {
    let scratch = Scratch::new();
    let judged = |flags: &str, jury: &str, output: &str| {
        scratch.write("jury", jury);
        scratch.write("output", output);
        [format!("checker suite output jury {flags}"), format!("verify suite output {flags}")]
            .map(|args| scratch.run(&args).code)
    };
    scratch.write("suite", "S..\n...\n");
    let table = [
        ("--loop", "YES", "YES RDLU", [0, 0]),
        ("--loop", "YES", "YES\n1,1:LURD", [0, 0]),
        ("--loop", "YES", "YES 0,1:RDLU", [1, 1]),
        ("--loop", "YES", "YES RL", [1, 1]),
        ("--loop --start any", "Case 1: YES 0,0:RDLU", "Case 1: YES 0,1:RDLU", [0, 0]),
        ("--loop --start any", "YES", "YES RDLU", [2, 1]),
        ("--loop --length all", "YES", "YES RDLU", [1, 1]),
        ("--loop --question longest", "6", "6 1,2:ULLDRR", [0, 0]),
        ("--loop --question lengths", "4 6", "4", [1, 1]),
        ("--loop --start any --question count", "3", "3", [0, 0]),
        ("--target any --length all --question count", "3", "3", [0, 0]),
        ("--target any --length all --revisit-start", "YES", "YES RLDRRU", [0, 0]),
        ("--target any --length all --revisit-start", "YES", "YES RLDRR", [1, 1]),
        ("--target any --length 2", "YES", "YES 0,1:RD", [1, 1]),
        ("--start any --target any --length 2", "YES", "YES 9,9:RD", [1, 1]),
        ("--start any --target any --length 2", "NO", "YES 0,1:RD", [3, 0]),
    ];
    for (flags, jury, output, statuses) in table {
        assert_eq!(judged(flags, jury, output), statuses, "{flags}: {output}");
    }
    let record = |moves: &str| json!({"verdict": "yes", "moves": moves, "start": [0, 1]}).to_string();
    assert_eq!(judged("--loop --start any", "YES", &record("RDLU"))[1], 0);
    assert_eq!(judged("--loop --start any", "YES", &record("0,0:RDLU"))[1], 1);
}

#[test]
fn pictures_show_the_ends_that_a_path_chose() {
    assert_eq!(
        run("show --path --length all --target any", "S.\nX.\n").ok(),
        "case 1: 2×2, any target, length 2: YES\nS─┐\nX d\n"
    );
    assert_eq!(
        run("show --longest --start any --distances", "..\nXD\n").ok(),
        "case 1: 2×2, any start, longest 2\ns─┐\nX D\n\n2 1\nX 0\n"
    );
    assert_eq!(run("show --path --loop", "..\n..\n").ok(), "case 1: 2×2, loop, length 4: YES\n┌─┐\n└─┘\n");
    let svg = |flags: &str| run(&format!("show --longest --svg /dev/stdout {flags}"), "..\n..\n").ok();
    assert_eq!(
        ["--loop", "--loop --start 0,0", "--start any --target any"]
            .map(|flags| svg(flags).matches("<circle").count()),
        [0, 1, 2]
    );
}

#[test]
fn contests_may_ask_them() {
    let table = [
        ("--target any --lengths all", "2 2 2\nS.\nX.\n0 0 0\n", ""),
        ("--target any --lengths all", "2 2 3\nS.\nX.\n0 0 0\n", "expected the length 2"),
        ("--target any", "..\n..\n", "no start"),
        ("--loop --lengths all --size 1-500x1-500", "..\n..\n", ""),
        ("--start -1,0 --target any", "..\nX.\n", "1,0 is a wall"),
        (
            "--format jsonl",
            "{\"board\":[\"..\"],\"start\":\"any\",\"target\":[0,-1],\"length\":\"all\"}\n",
            "",
        ),
        ("--start 0,0", "{\"board\":[\".D\"],\"start\":\"any\"}\n", "expected the start 0,0"),
        ("--format jsonl", "{\"board\":[\"..\"],\"loop\":true,\"strides\":[2]}\n", "single steps"),
    ];
    for (flags, input, fault) in table {
        let ran = run(&format!("validate {flags}"), input);
        assert!(ran.code == i32::from(!fault.is_empty()) && ran.err.contains(fault), "{flags}: {ran:?}");
    }
    let scratch = Scratch::new();
    let stress = |args: &str| {
        scratch.shell(&format!("exactpath stress --size 1-4x1-4 --timeout 1m --time 1m --out bad {args}"))
    };
    stress("--lengths all --target any --require-path --runs 4 -- exactpath solve --path --target any").ok();
    stress("--loop --start any --question count --runs 4 -- exactpath count --loop --start any").ok();
    assert_eq!(stress("--loop --lengths all -- echo NO").code, 1);
    assert!(scratch.read("bad").starts_with("2 2 4\n"), "{}", scratch.read("bad"));
    assert_eq!(stress("--start -1,0 --target any --lengths all -- echo NO").code, 1);
    assert!(
        ["1 2 1\nS.\n0 0 0\n", "2 1 1\n.\nS\n0 0 0\n"].contains(&&*scratch.read("bad")),
        "{}",
        scratch.read("bad")
    );

    scratch.write("suite", "{\"board\": [\"..\", \"..\"], \"loop\": true}\n{\"board\": [\"X..\"], \"length\": 2, \"start\": \"any\", \"target\": \"any\"}");
    scratch
        .shell("exactpath compare suite --config auto,full,none --solver 'own=exactpath solve' --cases rows")
        .ok();
    let verdicts: Vec<Value> =
        records(&scratch.read("rows")).iter().map(|row| row["verdict"].clone()).collect();
    assert_eq!(verdicts, [["yes"; 4], ["no"; 4]].concat());
    scratch.run("precompute suite --cache work").ok();
    assert_eq!(scratch.run("lengths suite --cache work").ok(), "4\n1\n");
}

/// Each way to ask, with the paths that one solution is.
const KINDS: [(&str, &str); 9] = [
    ("", "1"),
    ("--target any", "1"),
    ("--start any", "1"),
    ("--start any --target any", "2"),
    ("--loop", "1"),
    ("--loop --start any", "1"),
    ("--start 0,0 --target -1,-1", "1"),
    ("--start any --target 1,1", "1"),
    ("--loop --start -1,0", "1"),
];

#[test]
fn a_generated_level_with_one_solution_has_one() {
    for (flags, paths) in KINDS {
        let generate =
            format!("generate --length all --one-path --size 2-7x1-7 --walls 0 --count 30 {flags}");
        let counts = run("count --length own", run(&generate, "").ok()).ok();
        assert_eq!(counts, format!("{paths}\n").repeat(30), "{flags}");
        let generate = format!("generate --lengths hard --one-path --size 3x3 --count 5 {flags}");
        assert_eq!(
            run("count --length own", run(&generate, "").ok()).ok(),
            format!("{paths}\n").repeat(5),
            "{flags}"
        );
    }
}

#[test]
fn generated_levels_are_open_varied_and_the_same_every_time() {
    let levels = run(
        "generate --length all --one-path --target any --size 10x10 --walls 0 --count 6 --format grid",
        "",
    );
    assert!(
        levels.err.contains("with --length all --target any") && levels.err.contains("6 with more walls")
    );
    let boards: HashSet<&str> = levels.out.split("\n\n").collect();
    assert!(
        boards.len() == 6 && boards.iter().all(|board| board.matches('X').count() < 25),
        "{}",
        levels.out
    );
    let pinned = |flags: &str| {
        run(&format!("generate --length all --size 4x6 --walls 15 --count 1 --format grid {flags}"), "").ok()
    };
    assert_eq!(
        ["--one-path --target any", "--loop", "--yes-share 0"].map(pinned),
        [
            "X...XS\n......\n.X....\n..X...\n",
            "......\n..X...\nS.....\n...XXX\n",
            "X..X..\n....SD\n......\nX....X\n"
        ]
    );
}

#[test]
fn generated_levels_have_the_walls_and_the_answers_asked_for() {
    let scratch = Scratch::new();
    for (flags, _) in KINDS {
        for walls in [0, 20, 50] {
            let suite =
                run(&format!("generate --length all --size 6x5 --walls {walls} --count 5 {flags}"), "").ok();
            for record in records(&run("solve --output jsonl", suite).ok()) {
                assert_eq!(record["verdict"], "yes", "{flags}");
                assert!(
                    record["walls"].as_u64().unwrap().abs_diff(30 * walls / 100) <= 1,
                    "{flags}: {record}"
                );
            }
        }
        for lengths in ["all", "random", "70-100%"] {
            scratch.run(&format!("generate --length {lengths} --size 5x5 --count 8 --yes-share 0.5 --distinct --out suite --answers answers {flags}")).ok();
            assert_eq!(scratch.read("answers").matches("YES").count(), 4, "{lengths} {flags}");
            assert_eq!(scratch.run("solve suite").ok(), scratch.read("answers"));
        }
    }
    let patterned = run("generate --length all --strides 1,2 --target any --size 2-3x2-4 --count 5", "").ok();
    assert_eq!(run("solve", patterned).ok(), "YES\n".repeat(5));
    run("generate --loop --strides 1,2", "").fails_saying("single steps");
    run("generate --loop --size 1x9", "").fails_saying("two rows");
    run("generate --start 8,0", "").fails_saying("outside every board");
    run("generate --length all --size 101x100", "").fails_saying("10,000 cells");
}

#[test]
fn a_case_that_asks_for_all_cells_is_counted_over_all_cells() {
    let scratch = Scratch::new();
    scratch.write("suite", "{\"board\": [\"S..\", \"..D\"], \"length\": \"all\"}\n");
    for flags in ["", "--length own", "--cache c", "--revisit-start"] {
        let counted = scratch.run(&format!("count suite {flags}"));
        assert_eq!((counted.err.clone(), counted.ok()), (String::new(), "1\n".into()), "{flags}");
    }
    let request = "generate --size 5x5 --length all --target any --one-path --count 2";
    scratch.run(&format!("{request} --question count --answers answers --out levels")).ok();
    assert_eq!(scratch.run("count levels").ok(), "1\n1\n");
    scratch.run("verify --question count levels answers").ok();
}
