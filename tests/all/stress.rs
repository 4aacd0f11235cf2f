//! `stress` against programs with the faults seen in public solutions, and `validate`.

use std::process::Command;

use crate::common::{Scratch, run};
use exactpath::{ReadOptions, Reader};

fn with_faulty_program() -> Scratch {
    let scratch = Scratch::new();
    let source = crate::common::root().join("tests/data/faulty.c");
    assert!(
        Command::new("cc")
            .args(["-O2", "-o"])
            .arg(scratch.path("faulty"))
            .arg(source)
            .status()
            .unwrap()
            .success()
    );
    scratch
}

#[test]
fn each_fault_is_found_and_shrunk_to_a_handful_of_cells() {
    let scratch = with_faulty_program();
    let table = [
        ("hdu1010", "not-restored", 1),
        ("hdu1010", "minus-one", 1),
        ("hdu1010", "walls-not-reset", 2),
        ("hdu1010", "rows-unread", 2),
        ("hdu1010", "start-not-marked", 1),
        ("hdu1010", "off-by-one", 1),
        ("hdu1010", "crash", 1),
        ("scau17973", "start-not-marked strided", 1),
        ("scau17973", "minus-one strided", 1),
    ];
    for (judge, fault, case_count) in table {
        // The time is raised only so that a busy machine makes the same runs.
        let ran = scratch.run(&format!("stress --judge {judge} --time 60s --out found -- ./faulty {fault}"));
        assert_eq!(ran.code, 1, "{fault}: {ran:?}");
        assert_eq!(ran.out.starts_with("Crash"), fault == "crash");
        let found = scratch.read("found");
        let boards: Vec<_> =
            Reader::new(found.as_bytes(), ReadOptions::default()).map(|case| case.unwrap().board).collect();
        assert!(
            boards.len() == case_count && boards.iter().all(|board| board.rows() * board.cols() <= 9),
            "{fault}: {found}"
        );
        assert!(ran.out.contains(&found) && ran.out.contains(&scratch.read("found.ans")));
        scratch.run(&format!("validate --judge {judge} found")).ok();
        scratch.run("verify found found.ans").ok();
    }
}

#[test]
fn a_right_program_passes_and_a_missing_one_is_an_error() {
    let scratch = with_faulty_program();
    assert!(
        scratch.run("stress --runs 90 --time 60s --timeout 60s -- ./faulty none").ok().contains("in 90 runs")
    );
    scratch.run("stress --judge scau17973 --revisit-start --runs 20 --timeout 60s -- ./faulty start-not-marked strided").ok();
    scratch.run("stress -- ./absent").fails_saying("cannot run ./absent");
    scratch.run("stress --out faulty -- ./faulty none").fails_saying("also an input");
    scratch.write("1.in", "1 2 1\nSD\n0 0 0\n");
    scratch.run("stress --out 1.in -- ./faulty crash").fails_saying("holds a suite");
}

#[test]
fn a_time_out_ends_the_program_and_its_children() {
    let scratch = Scratch::new();
    scratch.write("hang.sh", "sleep 600 &\necho $! >> children\nwait\n");
    let ran = scratch.run("stress --timeout 300ms --time 500ms -- sh hang.sh");
    assert!(
        ran.code == 1 && ran.out.starts_with("Time-out") && scratch.path("stress-failure.txt").exists(),
        "{ran:?}"
    );
    for child in scratch.read("children").lines() {
        let state = Command::new("ps").args(["-o", "stat=", "-p", child]).output().unwrap().stdout;
        assert!(state.is_empty() || state.starts_with(b"Z"), "{child} lives on");
    }
    assert!(scratch.run("stress --time 200ms -- yes").out.starts_with("Endless output"));
}

#[test]
fn validate_forgives_nothing() {
    let hdu = "2 2 2\nS.\n.D\n0 0 0\n";
    assert!(run("validate --judge hdu1010 suites/judge.in", "").ok().contains("10000 cases"));
    run("validate", "1 2\nst\n\n".repeat(19) + "1 2\nst\n").ok();
    let table = [
        (hdu.replace('\n', "\r\n"), "1:6: expected a line feed, found a carriage return"),
        (format!("\u{FEFF}{hdu}"), "byte-order mark"),
        (hdu.replace("S.", "S. "), "2:3"),
        (hdu.replace("2 2 2", "2  2 2"), "1:3"),
        (hdu.replace("2 2 2", "2 2 02"), "found 02"),
        (hdu.replace("2 2 2", "2 2 50"), "T from 1 to 49"),
        (hdu.replace("2 2 2", "2 7 2"), "cols from 2 to 6"),
        (hdu.replace("S.", "s."), "2:1"),
        (hdu.replace("S.", "SS"), "second start"),
        (hdu.replace('D', "."), "no target"),
        (hdu.replace("0 0 0\n", ""), "terminator"),
        (hdu.trim_end().into(), "end of the file"),
        (format!("{hdu}\n"), "5:1"),
        (String::new(), "1:1"),
        ("1 2\nst\n\n".repeat(21), "at most 20 cases"),
        ("1 9\ns*******t\n".into(), "cols from 1 to 8"),
        ("1 2\nst\n\n1 2\nst\n1 2\nst\n".into(), "a blank line"),
    ];
    for (text, says) in table {
        let ran = run("validate", &text);
        assert!(ran.code == 1 && ran.err.contains(says), "{text:?}: {ran:?}");
    }
}
