//! `paths`, as a user would run it.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use crate::common::{Scratch, command, endless_case, run};

fn open(side: usize) -> String {
    let row = ".".repeat(side - 1);
    format!("S{row}\n{}{row}D\n", format!("{row}.\n").repeat(side - 2))
}

fn sorted(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines
}

/// A run that has been given `input` and waits for more, with its lines.
fn start(args: &str, input: &str) -> (Child, impl Iterator<Item = String> + use<>) {
    let mut child = command(args).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    (child, lines)
}

#[test]
fn each_case_has_its_number_and_its_own_length() {
    let suite = "2 2 2\nS.\n.D\n2 2 3\nS.\n.D\n2 3 4\nS.D\n...\n";
    assert_eq!(sorted(&run("paths", suite).ok()), ["1 DR", "1 RD", "3 DRRU", "3 DRUR", "3 RDRU"]);
    assert_eq!(sorted(&run("paths --length 2 --case 3", suite).ok()), ["3 RR"]);
    assert_eq!(sorted(&run("paths", "S.D\n...\n").ok()), ["1 DRRU", "1 DRUR", "1 RDRU", "1 RR"]);

    let scratch = Scratch::new();
    scratch.write("suite", suite);
    assert_eq!(scratch.run("paths suite suite --limit 1 --out found").ok(), "");
    let found = scratch.read("found");
    assert!(found.lines().map(|line| &line[..2]).eq(["1 ", "3 ", "4 ", "6 "]), "{found}");
    scratch.run("paths suite --out suite").fails_saying("suite");
    assert_eq!(scratch.read("suite"), suite);
}

#[test]
fn a_free_start_is_named_and_a_loop_comes_once() {
    assert_eq!(sorted(&run("paths --start any --target any", "..\n").ok()), ["1 0,0:R", "1 0,1:L"]);
    assert_eq!(sorted(&run("paths --loop", "...\n...\n").ok()), ["1 0,0:RDLU", "1 0,0:RRDLLU", "1 0,1:RDLU"]);
    assert_eq!(run("paths --loop --length all", "...\n..S\n").ok(), "1 ULLDRR\n");
}

#[test]
fn the_lines_are_as_many_as_count_says_and_samples_are_among_them() {
    let questions = [
        "",
        "--length 12",
        "--length all --target any",
        "--length 5 --start any",
        "--strides 1,2 --start any --target any",
        "--strides 2 --revisit-start",
        "--loop --start any",
    ];
    for flags in questions {
        let listed = run(&format!("paths {flags}"), open(5)).ok();
        let distinct: HashSet<&str> = listed.lines().collect();
        let count: usize = run(&format!("count {flags}"), open(5)).ok().trim().parse().unwrap();
        assert_eq!((listed.lines().count(), distinct.len()), (count, count), "{flags}");
        let drawn = run(&format!("paths --sample 40 {flags}"), open(5)).ok();
        assert_eq!(drawn.lines().filter(|line| distinct.contains(line)).count(), 40, "{flags}");
    }
}

#[test]
fn draws_depend_on_the_seed_and_the_case_alone() {
    let alone = run("paths --sample 3 --seed 1 --jobs 1", open(4)).ok();
    assert_eq!(alone, "1 RRRDLLLDRRRD\n1 RDDRRD\n1 RRDDLLDRRR\n", "a seed gives the same on every machine");
    let second = run("paths --sample 9 --limit 3 --seed 1 --jobs 3", format!("SXD\n\n{}", open(4))).ok();
    assert_eq!(second, alone.replace('1', "2"));
    assert_ne!(run("paths --sample 3 --seed 2", open(4)).ok(), alone);
    assert_eq!(run("paths --sample 0", open(4)).ok() + &run("paths --limit 0", open(4)).ok(), "");
    run("paths --seed 1", open(4)).fails_saying("--sample");
}

#[test]
fn a_limit_names_its_case_and_the_run_goes_on() {
    let suite = format!("{}\nSD\n", open(9));
    let ran = run("paths --node-limit 20k", &suite);
    let printed = ran.out.lines().filter(|line| line.starts_with("1 ")).count();
    assert!(ran.code == 3 && printed > 100 && ran.out.ends_with("\n2 R\n"), "{}", ran.err);
    assert!(
        ran.err.contains(&format!("case 1 was cut short after {printed} paths (node-limit)")),
        "{}",
        ran.err
    );

    let ran = run("paths --sample 1 --node-limit 2k", &suite);
    assert!(ran.code == 3 && ran.out == "2 R\n" && ran.err.contains("case 1 "), "{ran:?}");
    assert_eq!(run("paths --node-limit 20k --limit 100", &suite).ok().lines().count(), 101);
}

#[test]
fn a_case_with_no_path_prints_nothing_and_needs_no_search() {
    assert_eq!(run("paths --node-limit 1k", endless_case()).ok(), "");
    assert_eq!(run("paths --node-limit 1k --sample 5", endless_case()).ok(), "");
}

#[test]
fn paths_come_before_the_input_ends_and_a_closed_pipe_ends_the_run_quietly() {
    let (mut child, mut lines) = start("paths", "1 2 1\nSD\n");
    assert_eq!(lines.next().unwrap(), "1 R");
    write!(child.stdin.take().unwrap(), "12 12 60\n{}", open(12)).unwrap();
    assert_eq!(lines.take(5000).filter(|line| line.len() == 62).count(), 5000);
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_ends_the_run() {
    let scratch = Scratch::new();
    scratch.write("board", open(12));
    let script = "env --default-signal exactpath paths board > found &
                  until [ -s found ]; do sleep 0.01; done
                  kill -s INT $!; wait $!";
    assert_eq!(scratch.shell(script).code, 130);
    assert!(scratch.read("found").starts_with("1 "));
}
