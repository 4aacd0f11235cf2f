//! `checker`, and the questions and limits that `verify`, `validate`, `stress` and `generate` take.

use crate::common::{BINARY, Scratch, records, run};

/// Paths of lengths 3 and 5; two of length 2; and none.
const SUITE: &str = "2 3 3\nS..\n..D\n2 2 4\nS.\n.D\n1 3 2\nSXD\n0 0 0\n";
const QUESTIONS: [&str; 4] = ["solve", "longest", "lengths", "count"];

fn with_suite() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in", SUITE);
    scratch
}

/// Each row is an output, and the status and the start of the message that it gets.
#[track_caller]
fn assert_graded(flags: &str, jury: &str, table: &[(&str, i32, &str)]) {
    let scratch = with_suite();
    scratch.write("ans", jury);
    for &(output, code, says) in table {
        scratch.write("out", output);
        let ran = scratch.run(&format!("checker {flags} in out ans"));
        assert!(ran.code == code && ran.err.starts_with(says) && ran.out.is_empty(), "{output:?}: {ran:?}");
    }
}

#[test]
fn the_checker_judges_verdicts_and_paths_by_token() {
    let table = [
        ("YES\nNO\nNO\n", 0, "ok 3 cases"),
        ("\u{FEFF}yes\r\n\r\n\tdrr No\x0Cno", 0, "ok"),
        ("NO NO NO", 1, "wrong answer case 1: expected YES, got NO"),
        ("YES YES NO", 1, "wrong answer case 2: expected NO, got YES"),
        ("YES RRR NO NO", 1, "wrong answer case 1: bad path: step 3 leaves"),
        ("YES DRURD NO NO", 1, "wrong answer case 1: bad path: the path has length 5"),
        ("YES NO RD NO", 1, "wrong answer case 2: the answer is no, yet"),
        ("YES R-D NO NO", 2, "wrong output format case 1: bad path"),
        ("YES NO", 2, "wrong output format case 3: expected YES or NO, got nothing"),
        ("YES NO NO NO", 2, "wrong output format expected the end of the output, got NO"),
        ("YES NO UNKNOWN", 2, "wrong output format case 3"),
        ("debug: YES\nNO\nNO\n", 2, "wrong output format case 1"),
        ("```\nYES\nNO\nNO\n", 2, "wrong output format case 1"),
    ];
    assert_graded("", "YES RRD\nNO\nNO\n", &table);
    let table =
        [("YES\nRDR\nNO\nNO\n", 0, "ok"), ("YES NO NO", 2, "wrong output format case 1: expected a path")];
    assert_graded("--require-path", "YES\nNO\nNO\n", &table);
    let labeled = "Case #1: YES\nCase #2: NO\nCase #3: NO\n";
    assert_graded("", labeled, &[(labeled, 0, "ok"), ("YES NO NO", 2, "wrong output format case 1")]);
}

#[test]
fn the_checker_judges_the_other_questions() {
    let table = [
        ("5\nDRURD\n2 none", 0, "ok"),
        ("3 RRD 2 none", 1, "wrong answer case 1: the answer is 3, but the longest path has length 5"),
        ("5 RRD 2 none", 1, "wrong answer case 1: bad path"),
        ("99999999999999999999999 2 none", 1, "wrong answer case 1"),
        ("5 2 2", 1, "wrong answer case 3: the answer is 2, but there is no path"),
        ("3..5 2 none", 2, "wrong output format case 1"),
        ("05 2 none", 2, "wrong output format case 1"),
    ];
    assert_graded("--question longest", "5\n2\nnone\n", &table);
    let table = [
        ("3 5\n\n2\nNONE", 0, "ok"),
        ("3\n5 2\nnone\n", 1, "wrong answer case 1: the answer leaves out the length 5"),
        ("3 4 5\n2\nnone\n", 1, "wrong answer case 1: the answer lists 4"),
        ("5 3\n2\nnone\n", 1, "wrong answer case 1: the lengths must rise"),
        ("3, 5\n2\nnone\n", 2, "wrong output format case 1"),
    ];
    assert_graded("--question lengths", "3 5\n2\nnone\n", &table);
    // The checker does not solve, so it takes the jury's word for a count.
    let table = [
        ("123456789012345678901234567890 2 0", 0, "ok"),
        ("123456789012345678901234567891 2 0", 1, "wrong answer case 1"),
        ("1.2e29 2 0", 2, "wrong output format case 1"),
    ];
    assert_graded("--question count", "123456789012345678901234567890\n2\n0\n", &table);
}

#[test]
fn no_output_crashes_the_checker_or_fills_its_memory() {
    let scratch = with_suite();
    let noise: Vec<u8> =
        (0..50_000u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    let outputs =
        [Vec::new(), noise, b"\x1F\x8B\0\0".into(), "3 ".repeat(100_000).into(), vec![b'9'; 1 << 20]];
    for question in QUESTIONS {
        scratch.run(&format!("{question} in --out ans")).ok();
        for output in &outputs {
            scratch.write("out", output);
            let ran = scratch.run(&format!("checker --question {question} in out ans"));
            assert!([1, 2].contains(&ran.code) && ran.err.len() < 600, "{question}: {ran:?}");
        }
    }
    assert_eq!(scratch.run("checker --question count in /dev/zero ans").code, 2);
    assert_eq!(scratch.run("checker --question count in absent ans").code, 2);
}

#[test]
fn a_fault_of_the_jury_or_the_set_up_is_status_3() {
    let refuted = "FAIL case 1: the jury says that there is no path, yet this path is valid: RRD";
    assert_graded("", "NO\nNO\nNO\n", &[("YES RRD NO NO", 3, refuted), ("YES NO NO", 1, "wrong")]);
    let table = [("5 DRURD 2 none", 3, "FAIL case 1"), ("5 2 none", 1, "wrong")];
    assert_graded("--question longest", "3\n2\nnone\n", &table);
    for jury in
        ["YES\nNO\n", "YES\nNO\nNO\nNO\n", "YES\nNO\nUNKNOWN\n", "YES RRR\nNO\nNO\n", "YES\nNO\nperhaps\n"]
    {
        assert_graded("", jury, &[("YES NO NO", 3, "FAIL"), ("?", 3, "FAIL")]);
    }
    let scratch = with_suite();
    scratch.write("ans", "YES\nNO\nNO\n");
    scratch.write("empty", "");
    for args in [
        "",
        "in ans",
        "in ans ans report -xml",
        "in ans ans --no-such-flag",
        "in ans ans --question which",
        "in ans ans --question count --require-path",
        "absent ans ans",
        "ans ans ans",
        "empty empty empty",
        "in ans absent",
        "in - -",
        "in ans ans ans",
        "in ans ans no/report",
    ] {
        let ran = scratch.run(&format!("checker {args}"));
        assert!(ran.code == 3 && ran.err.starts_with("FAIL "), "{args}: {ran:?}");
    }
    scratch.run("checker --testset tests --group 1 in ans ans").ok();
}

#[test]
fn the_report_is_plain_or_xml() {
    let scratch = with_suite();
    scratch.write("ans", "YES\nNO\nNO\n");
    scratch.write("out", "<b>&\u{1}");
    scratch.run("checker in ans ans report").ok();
    assert_eq!(scratch.read("report"), "3 cases\n");
    assert_eq!(scratch.run("checker in out ans report -appes").code, 2);
    assert_eq!(
        scratch.read("report"),
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"presentation-error\">\
         case 1: expected YES or NO, got &#60;b&#62;&#38;?</result>\n"
    );
}

#[test]
fn every_form_of_every_answer_is_generated_verified_and_accepted() {
    let scratch = Scratch::new();
    let commands =
        QUESTIONS.map(|name| (name, name)).into_iter().chain([("count-own", "count --length own")]);
    for (question, command) in commands {
        scratch
            .run(&format!("generate --count 30 --size 2-4x2-4 --question {question} --out in --answers ans"))
            .ok();
        assert_eq!(scratch.read("ans"), scratch.run(&format!("{command} in")).ok());
        let with_path = if ["solve", "longest"].contains(&question) { "--path" } else { "" };
        scratch.run(&format!("{command} in {with_path} --out out")).ok();
        scratch.run(&format!("{command} in --output jsonl --out records")).ok();
        for answers in ["ans", "out", "records"] {
            let verified = scratch.run(&format!("verify --question {question} in {answers}")).ok();
            assert_eq!(verified, "30 cases: 30 right, 0 wrong\n");
            scratch.run(&format!("checker --question {question} in out {answers}")).ok();
        }
    }
    scratch.run("verify in ans").fails_saying("--question");
    scratch.run("verify --question lengths in records").fails_saying("found one of `count`");
    scratch.run("generate --question count").fails_saying("--answers");
}

#[test]
fn verify_finds_a_wrong_answer_to_each_question() {
    let scratch = with_suite();
    for (flags, answers, code, says) in [
        (
            "longest",
            "3 RRD\n2\nnone\n",
            1,
            "case 1: the answer is 3, but the longest path has length 5: DRURD",
        ),
        ("longest", "3..5 RRD\n2\nnone\n", 3, "1 undecided"),
        ("longest", "3..5 RRR\n2\nnone\n", 1, "bad path"),
        ("lengths", "3 5\n2 4\nnone\n", 1, "case 2: the answer lists 4"),
        ("count --length any", "4\n2\n1\n", 1, "case 3: the answer is 1, but the count is 0"),
        ("count", "3\n0\n0\n", 0, "3 right"),
        ("count --length any", "{\"count\": 4}\n{\"count\": null}\n0\n", 3, "2 right"),
        ("count --length any", "{\"count\": \"4\", \"verdict\": \"no\"}\n2\n0\n", 1, "verdict is no"),
    ] {
        scratch.write("ans", answers);
        let ran = scratch.run(&format!("verify in ans --question {flags}"));
        assert!(ran.code == code && ran.out.contains(says), "{answers:?}: {ran:?}");
    }
}

#[test]
fn validate_holds_each_format_to_a_contests_own_limits() {
    for rule in ["--strides 1,2", "--lengths 5-300", "--format grid", "--strides 2,1 --lengths 6-9"] {
        let suite = run(&format!("generate --count 9 --size 10-12x250 {rule}"), "").ok();
        let valid = run(&format!("validate --size 10-12x250 --max-cases 9 {rule}"), &suite).ok();
        assert_eq!(valid, "<stdin>: valid for the contest, 9 cases\n");
        for (limits, text, says) in [
            ("--max-cases 8", suite.clone(), "at most 8 cases"),
            ("--size 1-11x250", suite.clone(), "rows from 1 to 11, found 12"),
            ("--size 10-12x12", suite.clone(), "cols to be 12, found 250"),
            ("", suite.replace('\n', "\r\n"), "carriage return"),
            ("", suite.replacen(['X', '#'], "?", 1), "found `?`"),
            ("", format!("{suite}\n"), "expected"),
        ] {
            let ran = run(&format!("validate {limits} {rule}"), text);
            assert!(ran.code == 1 && ran.err.contains(says), "{limits} {rule}: {ran:?}");
        }
    }
    let json = "{\"board\": [\"S.D\"], \"strides\": [2], \"length\": 2}\n";
    for (limits, text, says) in [
        ("--lengths 1-9", "1 2 10\nSD\n0 0 0\n", "T from 1 to 9"),
        ("--lengths 1-9", "1 2\nst\n", "one space"),
        ("--strides 1,2", "1 2 1\nSD\n0 0 0\n", "a line feed"),
        ("--strides 1,2", json, "strides [1, 2]"),
        ("--lengths 3-4", json, "from 3 to 4"),
        ("--lengths none", json, "no length"),
        ("--format jsonl", &json.replace('D', "."), "no target"),
        ("--format jsonl", &json.replace("length", "lenght"), "unknown field"),
    ] {
        let ran = run(&format!("validate {limits}"), text);
        assert!(ran.code == 1 && ran.err.contains(says), "{limits}: {ran:?}");
    }
    run("validate --judge hdu1010 --size 9x9", "").fails_saying("HDU 1010 allows only rows from 2 to 6");
    run("validate --format stride --lengths 1-9", "").fails_saying("cannot hold");
}

#[test]
fn stress_asks_any_question_within_a_contests_own_limits() {
    let scratch = Scratch::new();
    let patient = "stress --runs 12 --time 60s --timeout 60s --max-cases 3 --size 3-4x4-5";
    for (flags, command) in [
        ("--strides 1,2 --require-path", "solve --path"),
        ("--strides 2,1 --lengths 3-9", "solve"),
        ("--question longest --format grid", "longest --path"),
        ("--question lengths", "lengths"),
        ("--question count-own --lengths 4-7", "count --length own"),
    ] {
        // The script also holds each input to the limits.
        let limits =
            flags.split("--").filter(|flag| !flag.starts_with(['q', 'r'])).collect::<Vec<_>>().join("--");
        let script = format!("cat > in; {BINARY} validate in --max-cases 3 --size 3-4x4-5 {limits} >&2");
        scratch.write("right.sh", format!("{script} && {BINARY} {command} in"));
        assert!(scratch.run(&format!("{patient} {flags} -- sh right.sh")).ok().contains("in 12 runs"));
    }
    let ran =
        scratch.run(&format!("{patient} --question count --out found -- {BINARY} count --revisit-start"));
    assert!(ran.code == 1 && ran.out.contains("but the count is"), "{ran:?}");
    scratch.run("validate --size 3-4x4-5 found").ok();
    scratch.run("verify --question count found found.ans").ok();
    let ran = scratch.run(&format!("{patient} --require-path -- {BINARY} solve"));
    assert!(ran.code == 1 && ran.out.contains("expected a path"), "{ran:?}");
    let ran = scratch.run(&format!("{patient} --question count --node-limit 40 -- {BINARY} count"));
    assert!(ran.code == 0 && ran.err.contains("left out"), "{ran:?}");
}

#[test]
fn favoring_long_paths_keeps_them_unique() {
    for rule in ["--lengths random", "--strides 1,2"] {
        let median = |favor: &str| {
            let ran = run(&format!("generate --count 9 --size 6x6 --one-path {rule} {favor}"), "");
            assert_eq!(ran.err.contains("one long path"), !favor.is_empty());
            assert_eq!(run("count --length own", &ran.out).ok(), "1\n".repeat(9));
            let solved = records(&run("solve --output jsonl", ran.ok()).ok());
            let mut lengths: Vec<u64> = solved.iter().map(|case| case["length"].as_u64().unwrap()).collect();
            lengths.sort_unstable();
            lengths[4]
        };
        assert!(median("--favor-long 300") >= 2 * median(""), "{rule}");
    }
}

#[test]
fn a_climb_says_how_many_nodes_it_reached() {
    let climb = "generate --count 4 --size 4x4 --hard-for textbook --climb-steps 60 --distinct --climb-nodes";
    let ran = run(&format!("{climb} 1M"), "");
    let solved = records(&run("solve --config textbook --output jsonl", &ran.out).ok());
    let nodes = || solved.iter().map(|case| case["stats"]["nodes"].as_u64().unwrap());
    let reached = format!("{} to {} nodes under textbook", nodes().min().unwrap(), nodes().max().unwrap());
    assert!(ran.err.contains(&reached) && ran.err.contains("4 of 4 fell short of 1000000"), "{ran:?}");
    let ran = run(&format!("{climb} 5"), "");
    assert!(ran.err.contains("every case reached 5 nodes") && !ran.err.contains("short"), "{ran:?}");
}

#[test]
fn exact_case_is_the_jurys_and_a_known_judge_compares_words() {
    let table = [
        ("YES RRD NO NO", 0, "ok"),
        ("yes NO NO", 1, "wrong answer case 1: expected YES, got yes"),
        ("YES rrd NO NO", 1, "wrong answer case 1: expected RRD, got rrd"),
    ];
    assert_graded("--exact-case", "YES\nNO\nNO\n", &table);
    assert_graded("--exact-case", "{\"verdict\":\"yes\"}\nNO\nNO\n", &table);
    let jury = "Case 1: Yes\nCase 2: No\nCase 3: No\n";
    let table =
        [(jury, 0, "ok"), (&jury.to_uppercase(), 1, "wrong answer case 1: expected Case 1:, got CASE 1:")];
    assert_graded("--exact-case", jury, &table);
    assert_graded(
        "--exact-case --question longest",
        "5\n2\nnone\n",
        &[("5 2 NONE", 1, "wrong answer case 3")],
    );
    let table =
        [("YES NO NO", 0, "ok"), ("Yes No No", 1, "wrong answer"), ("YES RRD NO NO", 2, "wrong output")];
    assert_graded("--judge hdu1010", "YES RRD\nNO\nNO\n", &table);
    assert_graded("--judge scau17973", "YES\nNO\nNO\n", &[("YES NO NO", 3, "FAIL")]);
}

#[test]
fn a_judge_sets_limits_that_flags_may_only_tighten() {
    for (judge, flags, cases) in [
        ("hdu1010", "--size 2-6x2-6 --lengths 1-49", "100 cases"),
        ("scau17973", "--size 1-8x1-8 --format stride --count 20", "20 cases"),
    ] {
        let suite = run(&format!("generate --judge {judge}"), "").ok();
        assert_eq!(suite, run(&format!("generate {flags}"), "").ok());
        assert!(run(&format!("validate --judge {judge}"), &suite).ok().contains(cases));
        for tighter in ["--size 1-4x3", "--start 0,0"] {
            let limits = format!("--judge {judge} {tighter}");
            assert_eq!(run(&format!("validate {limits}"), &suite).code, 1, "{limits}");
            let own = run(&format!("generate {limits}"), "").ok();
            run(&format!("validate {limits}"), &own).ok();
            run(&format!("validate --judge {judge}"), &own).ok();
        }
        assert_eq!(run(&format!("validate --judge {judge} --max-cases 19"), &suite).code, 1);
        for looser in
            ["--size 2-9", "--lengths 1-50", "--format grid", "--strides 2", "--loop", "--target any"]
        {
            for command in ["generate", "validate"] {
                assert_eq!(run(&format!("{command} --judge {judge} {looser}"), &suite).code, 2, "{looser}");
            }
        }
    }
    run("generate --judge scau17973 --count 21", "").fails_saying("only 20 cases");
}

#[test]
fn validate_takes_the_arguments_of_a_testlib_validator() {
    let scratch = with_suite();
    let validate = "validate --size 1-2x1-3 --lengths 1-9 --testset tests --group 1";
    scratch.run(&format!("{validate} in --testOverviewLogFileName log --testMarkupFileName marked")).ok();
    assert_eq!(
        scratch.read("log"),
        "\"rows\": min-value-hit max-value-hit\n\"cols\": max-value-hit\n\"T\":\n"
    );
    assert_eq!(
        std::fs::read(scratch.path("marked")).unwrap(),
        b"MU\xF3\x01!c1;2 3 3\nS..\n..D\n!c2;2 2 4\nS.\n.D\n!c3;1 3 2\nSXD\n0 0 0\n"
    );
    assert_eq!(run(&format!("{validate} --testCase 2"), SUITE).ok(), "2 2 4\nS.\n.D\n");
    assert_eq!(run(&format!("{validate} --testCase 3 --testCaseFileName stderr"), SUITE).err, "1 3 2\nSXD\n");
    scratch.run(&format!("{validate} in --testCase 1 --testCaseFileName in")).fails_saying("also an input");
}

#[test]
fn a_climb_against_a_search_with_no_parity_prune_takes_the_wrong_parity() {
    for flags in
        ["", "--lengths 10-18", "--lengths 15", "--lengths hard", "--lengths 70-100%", "--yes-share 0"]
    {
        let climb = "generate --count 6 --size 5x5 --hard-for textbook-parity --climb-nodes 5k";
        let suite = run(&format!("{climb} {flags}"), "").ok();
        let solved = records(&run("solve --config textbook --output jsonl", suite).ok());
        assert!(solved.iter().filter(|record| record["reason"] == "parity").count() >= 4, "{flags}");
    }
    let mixed = run("generate --count 6 --size 4x4 --hard-for textbook-parity --yes-share 0.5", "").ok();
    assert_eq!(run("solve", mixed).ok().matches("YES").count(), 3);
}
