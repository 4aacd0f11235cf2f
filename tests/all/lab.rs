//! `generate`, `compare` and `stats`.

use crate::common::{Scratch, records, run};
use exactpath::{
    BoardKind, LengthChoice, Limits, Lineup, Node, ReadOptions, Reader, RunError, Solver, SuiteRequest,
};
use serde_json::Value;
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

/// The records that `generate` writes, and its notices.
fn generated(options: &str) -> (Vec<Value>, String) {
    let ran = run(&format!("generate --count 200 --seed 70 --format jsonl {options}"), "");
    let notices = ran.err.clone();
    (records(&ran.ok()), notices)
}

fn boards(cases: &[Value]) -> Vec<&Value> {
    cases.iter().map(|case| &case["board"]).collect()
}

#[test]
fn a_share_of_the_cells_takes_the_nearest_length_and_keeps_every_board() {
    for (options, period) in [
        ("--size 8x8 --walls 15 --strides 1,2", 3),
        ("--size 6x6 --walls 0", 1),
        ("--size 2-9x2-9 --strides 2,3", 5),
    ] {
        let (plain, _) = generated(&format!("{options} --lengths none"));
        for percent in [0, 60, 70, 99] {
            let (cases, notices) = generated(&format!("{options} --lengths {percent}%"));
            assert_eq!((boards(&cases), notices.as_str()), (boards(&plain), ""), "{options} {percent}%");
            for case in cases {
                let board: exactpath::Board = serde_json::from_value(case["board"].clone()).unwrap();
                let open = board.to_string().matches(['.', 'S', 'D']).count();
                let (start, target) = (board.start(), board.target());
                let mut fitting = (period..).step_by(period);
                let fits = |length: &usize| {
                    (length + start.row + start.col + target.row + target.col).is_multiple_of(2)
                };
                let least = fitting.find(fits).unwrap();
                let nearest = (least..open.max(least + 1))
                    .step_by(2 * period)
                    .min_by_key(|length| (100 * length).abs_diff(percent * open));
                assert_eq!(case["length"], nearest.unwrap(), "{percent}% of {case}");
            }
        }
    }
}

#[test]
fn a_choice_either_keeps_the_boards_or_says_how_many_it_rejected() {
    let (plain, _) = generated("--size 4x4 --lengths none");
    let keeping = [
        "--lengths random",
        "--length 7",
        "--lengths 3-9",
        "--lengths 50-52%",
        "--strides 2",
        "--answers /dev/null",
    ];
    for options in keeping {
        let (cases, notices) = generated(&format!("--size 4x4 {options}"));
        assert_eq!((boards(&cases), notices.as_str()), (boards(&plain), ""), "{options}");
    }
    for (options, cause) in [
        ("--lengths hard", "with no path"),
        ("--strides 1,1 --lengths 50%", "allows no length"),
        ("--length 7 --yes-share 1", "allows no length"),
        ("--yes-share 0.5", "with the other answer"),
        ("--yes-share 0", "counting cells"),
        ("--one-path", "without exactly one path"),
        ("--distinct", "repeated an earlier board"),
        ("--hard-for textbook --climb-steps 5", "changed by the climb"),
    ] {
        let (cases, notices) = generated(&format!("--size 4x4 --jobs 3 {options}"));
        assert_eq!(notices, generated(&format!("--size 4x4 --jobs 1 {options}")).1);
        let changed =
            boards(&cases).into_iter().zip(boards(&plain)).filter(|(own, plain)| own != plain).count();
        let number_before = |word| notices.split_once(word)?.0.rsplit(' ').next()?.parse::<usize>().ok();
        let (rejected, climbed) =
            (number_before(" rejected").unwrap(), number_before(" changed").unwrap_or(0));
        assert!(
            notices.contains(cause) && (1..=rejected + climbed).contains(&changed),
            "{changed}: {notices}"
        );
        assert_eq!(number_before(" drawn"), Some(200 + rejected));
    }
    assert!(generated("--size 1-2x1-2").1.contains("fewer than two open cells"));
    assert!(generated("--walls 0.4%").1.contains("0.4% is taken as 0%"));
}

#[test]
fn tags_and_each_swept_value_go_into_the_cases() {
    let tags = "--tag set=a=b --tag level=3 --tag code=007 --tag hard=true";
    let sweeps = "--sweep rows=3:5:2 --sweep cols=4-6 --sweep kind=maze,rooms --sweep strides=1/1,2";
    let cases = records(&run(&format!("generate --count 2 {tags} {sweeps}"), "").ok());
    assert_eq!(cases.len(), 16);
    let last = r#"{"set":"a=b","level":3,"code":"007","hard":true,"rows":5,"cols":"4-6","kind":"rooms","strides":"1,2"}"#;
    assert_eq!(cases[15]["tags"], last.parse::<Value>().unwrap());
    let plain =
        records(&run("generate --count 2 --size 5x4-6 --kind rooms --strides 1,2 --tag a=1", "").ok());
    assert_eq!((boards(&cases[14..]), &cases[15]["strides"]), (boards(&plain), &plain[1]["strides"]));
    for (flags, says) in [
        ("--tag level", "a name and a value"),
        ("--tag a=1 --tag a=2", "twice"),
        ("--tag walls=1 --sweep walls=1,2", "twice"),
        ("--tag a=1 --format length", "only the jsonl format"),
        ("--sweep rows=3x4", "a side"),
        ("--sweep size=3,4 --sweep rows=5", "not both"),
        ("--sweep loops=0,10", "only mazes"),
    ] {
        run(&format!("generate {flags}"), "").fails_saying(says);
    }
}

#[test]
fn the_library_generates_what_the_command_line_does() {
    let mut request = SuiteRequest::default();
    (request.rows, request.cols, request.kind, request.seed) = (5..=7, 7..=7, BoardKind::Maze, 3);
    (request.lengths, request.yes_share, request.distinct) = (Some(LengthChoice::Hard), Some(0.5), true);
    let ran = run("generate --size 5-7x7 --kind maze --seed 3 --lengths hard --yes-share 0.5 --distinct", "");
    let mut cases = request.cases().unwrap();
    let written = Reader::new(ran.out.as_bytes(), ReadOptions::default()).map(Result::unwrap);
    assert!(cases.by_ref().map(Result::unwrap).eq(written));
    assert!(ran.err.contains(&cases.skew().to_string()));

    (request.rows, request.cols, request.yes_share) = (1..=1, 3..=3, None);
    let made: Vec<bool> = request.cases().unwrap().map(|case| case.is_ok()).collect();
    assert_eq!(made, [true, true, true, false]);
    let flaws: [fn(&mut SuiteRequest); 5] = [
        |request| request.rows = 0..=u64::MAX,
        |request| request.walls = Some(0..=101),
        |request| request.lengths = Some(LengthChoice::Share(0..=u64::MAX)),
        |request| request.yes_share = Some(f64::NAN),
        |request| request.strides = Some(vec![0]),
    ];
    for flaw in flaws {
        let mut request = SuiteRequest::default();
        flaw(&mut request);
        assert!(request.cases().is_err(), "{request:?}");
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
fn the_library_compares_as_the_command_line_does() {
    let suite = run("generate --count 60 --size 6x6 --lengths 70-100%", "").ok();
    let printed =
        records(&run("compare --config full,textbook --node-limit 500 --output jsonl", &suite).ok());
    let mut limits = Limits::default();
    limits.nodes = Some(500);
    let solver = |config: &str| Solver::new(config.parse().unwrap(), limits);
    let lineup = Lineup::new("full", solver("full")).with("textbook", solver("textbook")).jobs(3);
    let read = |text: String| Reader::new(std::io::Cursor::new(text), ReadOptions::default());
    let comparison = lineup.try_run(read(suite)).unwrap();
    assert_eq!(comparison.entrants().len(), 2);
    for (entrant, printed) in comparison.entrants().iter().zip(printed) {
        let score = entrant.score();
        assert!(
            printed["config"] == entrant.name() && printed["node_speedup"] == score.node_speedup().unwrap()
        );
        assert_eq!([&printed["nodes"], &printed["decided"]], [score.stats().nodes(), score.decided()]);
        assert_eq!(printed["yes"]["cases"], entrant.score_on_yes().cases());
        assert_eq!(printed["no"]["cases"], entrant.score_on_no().cases());
    }
    assert!(matches!(lineup.try_run(read("1 3 2\nS?D\n".into())), Err(RunError::Cases(_))));
}

#[test]
fn an_own_prune_is_counted_by_name_and_caught_when_it_cuts_a_path() {
    let board: exactpath::Board = "S..\n...\n..D".parse().unwrap();
    let textbook = Solver::new("textbook".parse().unwrap(), Limits::default());
    let comparison = Lineup::new("plain", textbook.clone())
        .with("shallow", textbook.with_prune("depth", |node: &Node| node.depth() > 4))
        .jobs(2)
        .run((3..=8).map(move |length| (board.clone(), exactpath::Rule::exact(length))))
        .unwrap();
    let is_cut_by =
        |index: usize, name| comparison.entrants()[index].score().cuts().iter().any(|cut| cut.0 == name);
    assert!(is_cut_by(1, "depth") && is_cut_by(1, "parity") && !is_cut_by(0, "depth"));
    let lost: Vec<_> = comparison.disagreements().iter().map(|lost| (lost.number, lost.path.len())).collect();
    assert_eq!(lost, [(4, 6), (6, 8)]);
    for lost in comparison.disagreements() {
        assert_eq!(exactpath::check_path(&lost.case.board, &lost.case.rule, &lost.path), Ok(()));
        assert!(lost.found_by == "plain" && lost.denied_by == ["shallow"]);
    }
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
    scratch.run("stats suites/judge.ans").fails_saying("JSON Lines");
}

#[test]
fn fill_levels_that_are_too_rare_to_draw_are_given_up_on() {
    // The first runs out of nodes, and the second out of draws that need no search.
    for flags in ["--strides 1,2 --node-limit 1M", "--kind rooms"] {
        let args = format!("generate --size 12x12 --length all --target any --count 1 {flags}");
        let error = run(&args, "").fails_saying("few random boards have a path over every cell").err;
        let rejected: u64 = error.split(' ').find_map(|word| word.parse().ok()).unwrap();
        assert!(rejected < 5_000, "{error}");
        assert_eq!(run(&format!("{args} --jobs 1"), "").err, error);
    }
}
