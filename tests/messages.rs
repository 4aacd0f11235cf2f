//! What the commands say beside their results: notices, advice and help.

mod common;

use common::{Scratch, run};

#[test]
fn a_length_flag_that_has_no_effect_gets_one_notice() {
    let scratch = Scratch::new();
    scratch.write("two.txt", "S..\n..D\n\nS.D\n");
    scratch.write("longest.txt", "5\n2\n");
    for (command, notices) in [
        ("longest two.txt", 1),
        ("lengths two.txt", 1),
        ("show two.txt", 1),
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
