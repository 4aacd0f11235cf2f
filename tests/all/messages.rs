//! What the commands say beside their results: notices, advice and help.

use crate::common::{Scratch, run};

#[test]
fn a_length_flag_that_has_no_effect_gets_one_notice() {
    let scratch = Scratch::new();
    scratch.write("two.txt", "S..\n..D\n\nS.D\n");
    scratch.write("longest.txt", "5\n2\n");
    for (command, notices) in [
        ("longest two.txt", 1),
        ("lengths two.txt", 1),
        ("show two.txt", 0),
        ("show --longest two.txt", 1),
        ("explain --longest two.txt", 1),
        ("verify --question longest two.txt longest.txt", 1),
        ("solve two.txt", 0),
        ("count two.txt", 0),
        ("show --path two.txt", 0),
    ] {
        for length in ["3", "all"] {
            let ran = scratch.run(&format!("{command} --length {length}"));
            assert_eq!(ran.err.matches("--length has no effect").count(), notices, "{command}: {ran:?}");
            if notices > 0 {
                let without = scratch.run(command);
                assert_eq!((&without.err[..], &without.out), ("", &ran.ok()), "{command}");
            }
        }
    }
    assert!(scratch.run("precompute --cache work --length 3 two.txt").err.contains("--length has no effect"));
}

#[test]
fn loops_outside_a_maze_get_a_notice() {
    let ran = run("generate --count 2 --loops 30", "");
    assert!(ran.err.contains("without --kind maze") && ran.err.contains("use --loop\n"), "{ran:?}");
    assert_eq!(ran.ok(), run("generate --count 2", "").ok());
    assert_eq!(run("generate --count 2 --loops 30 --kind maze", "").err, "");
}

#[test]
fn validate_says_which_limits_it_assumed() {
    let jsonl = "{\"board\":[\"S.D\"],\"length\":2}\n";
    let ran = run("validate", jsonl);
    assert!(
        ran.code == 1 && ran.err.contains("HDU 1010 were assumed") && ran.err.contains("--format jsonl"),
        "{ran:?}"
    );
    run("validate --format jsonl", jsonl).ok();
    assert!(run("validate", "9 9\n").err.contains("SCAU 17973 were assumed"));
    assert!(!run("validate --judge hdu1010", jsonl).err.contains("assumed"));
}

#[test]
fn verify_shows_the_form_of_a_path_whose_start_is_misspelled() {
    let scratch = Scratch::new();
    scratch.write("board.txt", "..\n..\n");
    let verify = |answer: &str| {
        scratch.write("answer.txt", answer);
        scratch.run("verify --loop board.txt answer.txt")
    };
    for answer in ["YES (0,0):RDLU", "YES [0, 0]: RDLU", "YES (0,0) RDLU", "YES 0,0: RDLU", "YES 0;0:RDLU"] {
        verify(answer).fails_saying("ROW,COL:MOVES");
    }
    verify("YES 0,0:RDLU").ok();
    assert!(!verify("Case 1: maybe").fails_saying("YES or NO").err.contains("MOVES"));
}

#[test]
fn help_offers_only_what_its_command_does() {
    let help = |command| run(&format!("{command} --help"), "").ok();
    for command in ["solve", "longest", "lengths", "count", "paths", "show", "explain", "trace", "compare"] {
        let help = help(command);
        assert_eq!(help.contains("`own`"), command == "count", "{help}");
        assert!(help.contains("--loop") && help.contains("`any` open cell"), "{help}");
        assert!(help.contains("--start") && !help.contains("UNKNOWN"), "{help}");
    }
}
