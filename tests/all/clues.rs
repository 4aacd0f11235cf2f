//! Clues under every question and in every command, and the puzzles that `generate` makes.

use std::collections::{BTreeMap, BTreeSet};

use crate::common::{Scratch, records, root, run};
use exactpath::{Case, Numbers, ReadOptions, Reader, Solver, SuiteRequest, Verdict, check_path};
use serde_json::{Value, json};

fn read(text: &str, numbers: Option<Numbers>) -> Vec<Case> {
    let mut options = ReadOptions::default();
    options.numbers = numbers;
    Reader::new(text.as_bytes(), options).map(Result::unwrap).collect()
}

fn suite(name: &str) -> Vec<(Case, Value)> {
    let text = std::fs::read_to_string(root().join(format!("suites/{name}.jsonl"))).unwrap();
    read(&text, None).into_iter().zip(records(&text)).collect()
}

fn difficulties(text: &str) -> Vec<u64> {
    records(text).iter().map(|case| case["tags"]["difficulty"].as_u64().unwrap()).collect()
}

#[test]
fn every_question_gives_the_certified_lengths() {
    let (cases, mut solver) = (suite("clues"), Solver::default());
    assert_eq!(cases.len(), 300);
    for (Case { board, rule, .. }, line) in cases {
        let truth: BTreeMap<usize, u64> = serde_json::from_value(line["by_length"].clone()).unwrap();
        let (lengths, longest) = (Vec::from_iter(truth.keys().copied()), truth.keys().last().copied());
        assert_eq!(solver.solve(&board, &rule).path.is_some(), longest.is_some(), "{line}");
        assert_eq!(solver.longest(&board, &rule).path.map(|path| path.len()), longest, "{line}");
        assert_eq!(solver.lengths(&board, &rule).lengths, Some(lengths), "{line}");
        assert_eq!(solver.count(&board, &rule).count, Some(truth.values().sum::<u64>().into()), "{line}");
        for length in 1..=longest.unwrap_or(0) + 2 {
            let (rule, count) = (rule.clone().with_length(Some(length as u64)), truth.get(&length));
            let verdict = if count.is_some() { Verdict::Yes } else { Verdict::No };
            assert_eq!(solver.solve(&board, &rule).verdict(), verdict, "{length}: {line}");
            assert_eq!(
                solver.count(&board, &rule).count,
                Some((*count.unwrap_or(&0)).into()),
                "{length}: {line}"
            );
        }
        let (mut listed, mut seen) = (BTreeMap::new(), BTreeSet::new());
        for path in solver.paths(&board, &rule).map(Result::unwrap) {
            assert!(
                check_path(&board, &rule, &path).is_ok() && seen.insert(path.to_string()),
                "{path}: {line}"
            );
            *listed.entry(path.len()).or_insert(0) += 1;
        }
        assert_eq!(listed, truth, "{line}");
    }
}

fn assert_answers(name: &str, cases: usize) {
    let truths =
        Vec::from_iter(suite(name).into_iter().map(|(_, line)| line["answer"].as_str().unwrap().to_owned()));
    assert_eq!(truths.len(), cases);
    assert_eq!(
        Vec::from_iter(run(&format!("solve suites/{name}.jsonl --time-limit 120s"), "").ok().lines()),
        truths
    );
}

#[test]
fn small_puzzles_have_their_answers() {
    assert_answers("puzzles-small", 60);
}

#[test]
fn large_puzzles_have_their_answers() {
    assert_answers("puzzles-large", 30);
}

#[test]
fn a_seed_gives_the_same_puzzles_everywhere() {
    for (name, numbers) in [("order", Numbers::Order), ("steps", Numbers::Steps)] {
        let args = format!(
            "generate --puzzle {name} --size 4x4 --walls 0-10 --fences 2 --seed 5 --count 6 --rising"
        );
        let text = run(&format!("{args} --jobs 1"), "").ok();
        assert_eq!(text, run(&format!("{args} --jobs 3"), "").ok());
        let mut request = SuiteRequest::default();
        (request.puzzle, request.rows, request.cols, request.walls) =
            (Some(numbers), 4..=4, 4..=4, Some(0..=10));
        (request.fences, request.seed, request.count, request.rising) = (2, 5, 6, true);
        let cases = read(&text, None);
        assert_eq!(request.cases().unwrap().collect::<Result<Vec<_>, _>>().unwrap(), cases);

        let grid = run(&format!("{args} --format grid"), "");
        assert!(grid.err.contains(&format!("--numbers {name}")), "{grid:?}");
        let solutions = run(&format!("paths --numbers {name}"), grid.ok()).ok();
        assert_eq!((solutions.lines().count(), &solutions), (6, &run("paths", &text).ok()));
    }
    let first = |name| run(&format!("generate --puzzle {name} --size 4x5 --count 1 --format grid"), "").ok();
    assert_eq!(
        [first("order"), first("steps")],
        [
            ". 2 . . 4\n. . . 5 .\n. 3 . . .\n. . . 1 6\n",
            " .  .  .  . 15\n .  . 12  .  .\n 5  .  .  .  .\n .  .  .  1 20\n"
        ]
    );
}

#[test]
fn rising_suites_begin_easy_and_spread() {
    let levels = "--length all --one-path --size 6x6 --walls 5";
    let kinds = [
        "--puzzle order --size 5x5 --fences 3".into(),
        levels.into(),
        format!("{levels} --start any --target any"),
        format!("{levels} --loop --start any"),
    ];
    for kind in kinds {
        let rated = difficulties(&run(&format!("generate {kind} --count 12 --rising"), "").ok());
        assert!(
            rated.len() == 12 && rated.is_sorted() && rated[0] == 1 && rated[11] >= 3,
            "{kind}: {rated:?}"
        );
    }
    // Two rows leave no choice anywhere.
    for ends in ["--start 0,0 --target 1,0", "--loop", "--target any", "--start any --target any"] {
        let args = format!("generate --length all --one-path --size 2x6 --count 5 --format jsonl {ends}");
        assert_eq!(difficulties(&run(&args, "").ok()), [1; 5], "{ends}");
    }
}

#[test]
fn generate_refuses_what_no_puzzle_has() {
    for (flags, words) in [
        ("--fences 2", "only a puzzle has fences"),
        ("--rising", "a difficulty to rise in"),
        ("--puzzle order --strides 1,2", "single steps"),
        ("--puzzle order --loop", "no loop"),
        ("--puzzle steps --length 9", "every open cell"),
        ("--puzzle steps --kind maze", "no rooms or mazes"),
        ("--puzzle steps --yes-share 0.5", "every puzzle is a yes"),
        ("--puzzle steps --hard-for full", "cannot be climbed"),
        ("--puzzle steps --judge hdu1010", "can hold a puzzle"),
        ("--puzzle order --start any", "only one of steps has free ends"),
        ("--puzzle order --size 30x30", "at most 400 cells"),
        ("--puzzle order --tag difficulty=easy", "another name"),
        ("--puzzle order --node-limit 5", "out of reach"),
    ] {
        run(&format!("generate {flags}"), "").fails_saying(words);
    }
}

/// Of its two paths over all cells, `RRDLLDRR` meets the cells in order, and `DDRUURDD` does not.
const ZIP: &str = r#"{"board":["S..","...","..D"],"length":"all","via":[[0,2],[2,0]],"in_order":true}"#;

#[test]
fn judges_hold_a_path_to_the_clues() {
    let scratch = Scratch::new();
    scratch.write("zip.jsonl", format!("{ZIP}\n"));
    scratch.write("right", "YES RRDLLDRR\n");
    for (answer, is_right) in [("YES RRDLLDRR\n", true), ("YES DDRUURDD\n", false), ("NO\n", false)] {
        scratch.write("answer", answer);
        for command in ["verify zip.jsonl answer", "checker zip.jsonl answer right"] {
            let ran = scratch.run(command);
            assert_eq!(ran.code, i32::from(!is_right), "{command}: {answer} {ran:?}");
        }
    }
    let validate = |case: String| run("validate --format jsonl", case + "\n");
    validate(ZIP.into()).ok();
    validate(ZIP.replace(r#""in_order":true"#, r#""fences":[[0,0,"D"],[[1,1],[2,1]]],"at":[[1,0,1]]"#)).ok();
    for (from, to, words) in [
        ("[2,0]", "[3,0]", "3,0"),
        ("S..", "S.X", "wall"),
        (r#""in_order":true"#, r#""fences":[[[0,0],[1,1]]]"#, "side by side"),
        (r#""in_order":true"#, r#""one_way":[[0,0,"up"]]"#, "expected a side"),
        (r#""length":"all""#, r#""loop":true"#, "loop"),
    ] {
        let ran = validate(ZIP.replace(from, to));
        assert!(ran.code != 0 && (ran.out.clone() + &ran.err).contains(words), "{ran:?}");
    }
    // It draws its own boards, on which a clue would have no place.
    scratch.run("stress --via 0,1 -- true").fails_saying("--via");
}

#[test]
fn every_configuration_of_a_study_heeds_the_clues() {
    let args = "compare suites/clues.jsonl --case 1-60 --config textbook --config full --config auto --cases each.jsonl";
    let scratch = Scratch::new();
    scratch.run(args).ok();
    let (results, truths) = (records(&scratch.read("each.jsonl")), suite("clues"));
    assert_eq!(results.len(), 180);
    for result in results {
        let (_, line) = &truths[result["case"].as_u64().unwrap() as usize - 1];
        assert_eq!(result["verdict"] == "yes", line["by_length"] != json!({}), "{result}");
    }
}

/// The case with its rows and columns swapped, and then upside down.
fn turned(line: &Value) -> Value {
    let rows: Vec<&str> = line["board"].as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect();
    let cols = rows[0].len();
    let mut image = line.clone();
    image["board"] =
        (0..cols).rev().map(|col| String::from_iter(rows.iter().map(|row| &row[col..=col]))).collect();
    let turn = |item: &mut Value, row: usize| {
        (item[row], item[row + 1]) =
            (json!(cols as u64 - 1 - item[row + 1].as_u64().unwrap()), item[row].clone());
        if let Some(way) = item[2].as_str() {
            item[2] = json!(["L", "R", "D", "U"]["UDLR".find(way).unwrap()]);
        }
    };
    for (key, value) in image.as_object_mut().unwrap().iter_mut().filter(|(_, value)| value.is_array()) {
        match key.as_str() {
            "start" | "target" => turn(value, 0),
            "fences" | "one_way" | "via" | "at" => {
                value.as_array_mut().unwrap().iter_mut().for_each(|item| turn(item, usize::from(key == "at")))
            }
            _ => {}
        }
    }
    image
}

#[test]
fn the_cache_keeps_clues_apart_and_knows_them_turned() {
    let (scratch, lines) =
        (Scratch::new(), Vec::from_iter(suite("clues").into_iter().take(80).map(|(_, line)| line)));
    let bare = |line: &Value| {
        let mut line = line.clone();
        line.as_object_mut()
            .unwrap()
            .retain(|key, _| !["fences", "one_way", "via", "in_order", "at"].contains(&&**key));
        line
    };
    let text = |form: &dyn Fn(&Value) -> Value| {
        String::from_iter(lines.iter().map(|line| format!("{}\n", form(line))))
    };
    scratch.write("stored.jsonl", text(&bare) + &text(&Value::clone));
    scratch.write("turned.jsonl", text(&turned));
    scratch.run("precompute stored.jsonl --cache cache").ok();
    assert!(scratch.run("precompute turned.jsonl --cache cache").ok().ends_with("80 already there\n"));
    for question in ["lengths", "longest"] {
        scratch
            .run(&format!("{question} turned.jsonl --cache cache --output jsonl --out {question}.jsonl"))
            .ok();
        scratch.run(&format!("verify turned.jsonl {question}.jsonl --question {question}")).ok();
        let results = records(&scratch.read(&format!("{question}.jsonl")));
        assert!(results.iter().filter(|result| result["reason"] == "cache").count() > 40, "{question}");
        for (result, line) in results.iter().zip(&lines) {
            assert_eq!(result["verdict"] == "yes", line["by_length"] != json!({}), "{line}");
        }
    }
}

#[test]
fn a_trace_takes_clues_free_ends_and_loops() {
    let board = "S....\n..X..\n.....\n.X..D\n";
    let (mut pauses, mut searches) = (0, 0);
    for flags in [
        "--via 0,3 --via 3,0 --in-order",
        "--length 11 --fence 0,0:R --at 4:2,2",
        "--length 13 --target any --via 3,0",
        "--length 17 --start any --target any",
        "--length 12 --loop --start any",
        "--length all --revisit-start",
    ] {
        let args = format!("{flags} --config none --output jsonl");
        let (solved, mut path) = (records(&run(&format!("solve {args}"), board).ok()).remove(0), Vec::new());
        for event in records(&run(&format!("trace {args}"), board).ok()) {
            match event["event"].as_str().unwrap() {
                "enter" => {
                    assert_eq!(event["depth"], path.len(), "{flags}");
                    searches += u32::from(event["target"].is_array());
                    path.push(event);
                }
                "back" => drop(path.pop()),
                "pause" => (pauses, path) = (pauses + 1, Vec::new()),
                _ => {}
            }
        }
        let moves = solved["moves"].as_str().map(|moves| moves.matches(['U', 'D', 'L', 'R']).count());
        let cells = moves.map_or(0, |moves| if flags.contains("--loop") { moves - 1 } else { moves + 1 });
        assert_eq!(path.len(), cells, "{flags}");
    }
    assert!(pauses > 0 && searches > pauses);
}
