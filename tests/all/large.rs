//! Boards past the search: size, counts, the memory limit, and pictures.

use crate::common::{Scratch, records, run};
use exactpath::{Board, Cell, Rule, Solver, Verdict};

fn open_board(side: usize) -> Board {
    Board::new(side, side, Cell::new(0, 0), Cell::new(side - 1, side - 1), |_| true).unwrap()
}

#[test]
fn long_paths_need_no_deep_stack() {
    let side = 401;
    let is_open = |Cell { row, col }| row % 2 == 0 || col == if row % 4 == 1 { side - 1 } else { 0 };
    let corridor = Board::new(side, side, Cell::new(0, 0), Cell::new(side - 1, side - 1), is_open).unwrap();
    let (through, all) = (201 * 401 + 200 - 1, 401 * 401 - 1);
    let table = [
        ("auto", corridor.clone(), through, Verdict::Yes),
        ("auto", corridor.clone(), through - 2, Verdict::No),
        ("textbook+distance", corridor, through, Verdict::Yes),
        ("auto", open_board(side), 802, Verdict::Yes),
        ("auto", open_board(side), all / 2, Verdict::Yes),
        ("auto", open_board(side), all - 2, Verdict::Yes),
        ("auto", open_board(side), all, Verdict::Yes),
    ];
    let solve_all = move || {
        for (config, board, length, verdict) in table {
            let mut solver = Solver::new(config.parse().unwrap(), Default::default());
            assert_eq!(solver.solve(&board, &Rule::exact(length)).verdict(), verdict, "{config} {length}");
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(solve_all).unwrap().join().unwrap();
}

#[test]
fn a_count_past_128_bits_is_exact() {
    // OEIS A007764.
    assert_eq!(run("count", open_board(14).to_string()).ok(), "69450664761521361664274701548907358996488\n");
    // A ladder from corner to corner: each rung but the last is a free choice.
    let ladder = Board::new(2, 2000, Cell::new(0, 0), Cell::new(1, 1999), |_| true).unwrap();
    assert_eq!(
        Solver::default().count(&ladder, &Rule::default()).count,
        Some(exactpath::BigUint::from(1u8) << 1999)
    );
}

#[test]
fn count_heeds_a_length_in_the_input_unless_told_otherwise() {
    let board = "3 3 4\nS..\n...\n..D\n";
    assert_eq!(
        [run("count --length any", board).ok(), run("count", board).ok(), run("lengths", board).ok()],
        ["12\n", "6\n", "4 6 8\n"]
    );
}

#[test]
fn past_the_memory_limit_a_case_is_unknown_and_the_run_goes_on() {
    let suite = format!("{}\n\n{}\n", open_board(15), open_board(3));
    let ran = run("count --memory-limit 1MiB --output jsonl --jobs 2", suite);
    let records = records(&ran.out);
    assert_eq!(
        (ran.code, records[0]["reason"].as_str(), records[1]["count"].as_str()),
        (3, Some("memory-limit"), Some("12"))
    );
}

#[test]
fn a_stopped_longest_gives_its_best_path_and_its_bound() {
    let ran = run("longest --path --node-limit 5", open_board(30).to_string());
    let (range, moves) = ran.out.trim().split_once(' ').unwrap();
    assert_eq!((ran.code, range, moves.len()), (3, "58..898", 58));
    assert_eq!(run("longest --node-limit 0 --config full", "S.\n.D\n").out, "none..2\n");
    assert_eq!(run("lengths --node-limit 5", open_board(30).to_string()).out, "UNKNOWN\n");
}

#[test]
fn show_draws_distances_and_paths() {
    let board = "S.X.\n..X.\n..XD\n....\n";
    assert_eq!(run("show --distances", board).ok(), "case 1: 4×4\n7 6 X 2\n6 5 X 1\n5 4 X 0\n4 3 2 1\n");
    assert_eq!(
        run("show --path --length 3", "S.X\nX.D\n").ok(),
        "case 1: 2×3, length 3: YES\nS─┐ X\nX └─D\n"
    );
    run("show --case 2", board).fails_saying("no case 2");
}

#[test]
fn a_name_stays_text_in_a_picture() {
    let scratch = Scratch::new();
    scratch.write("suite", r#"{"board": ["SD"], "name": "<script>&\u001b[2J"}"#);
    assert!(!scratch.run("show suite").ok().contains('\u{1B}'));
    scratch.run("show suite --path --svg out.svg").ok();
    assert!(scratch.read("out.svg").contains("&lt;script&gt;&amp;\u{FFFD}[2J"));
}

#[test]
fn a_pattern_that_repeats_or_shares_a_factor_costs_what_the_plain_case_does() {
    let mut solver = Solver::default();
    let mut work = |side, strides: &[u32], length| {
        let (board, rule) = (open_board(side), Rule::pattern(strides).unwrap().with_length(length));
        let count = (solver.count(&board, &rule).count, solver.stats().nodes());
        (count, solver.longest(&board, &rule).bound / strides[0] as usize, solver.stats().nodes())
    };
    assert_eq!(work(7, &[1, 1], None), work(7, &[1], None));
    assert_eq!(work(15, &[2], None), work(8, &[1], None));
    assert_eq!(work(13, &[2], Some(60)), work(7, &[1], Some(30)));
    assert_eq!(run("solve --strides 2 --length 62 --node-limit 1", open_board(13).to_string()).ok(), "NO\n");
    assert_eq!(
        run("solve --strides 1,2 --length 120 --node-limit 30000", open_board(20).to_string()).ok(),
        "YES\n"
    );
}

#[test]
fn a_case_that_loses_the_shared_memory_runs_again_alone() {
    let suite = format!("{}\n\n", open_board(12)).repeat(8);
    let alone = run("count --memory-limit 2MiB -j1", &suite);
    assert_eq!(run("count --memory-limit 2MiB -j8", &suite).ok(), alone.ok());
    assert_eq!(run("count --memory-limit 512KiB -j8", &suite).out, "UNKNOWN\n".repeat(8));
}

#[test]
fn a_wrong_parity_needs_no_table() {
    let mut limits = exactpath::Limits::default();
    limits.memory = 0;
    let rule = Rule::pattern(&[1, 2]).unwrap().with_length(Some(999));
    assert_eq!(
        Solver::new(Default::default(), limits).solve(&open_board(300), &rule).reason,
        exactpath::Reason::Parity
    );
}

fn scattered(side: usize, walls_in_100: u64) -> Board {
    let (start, target, mut state) = (Cell::new(0, 0), Cell::new(side - 1, side - 1), 1u64);
    let is_open = |Cell { row, col }| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        row.max(col) < 3 || row.min(col) + 4 > side || (state >> 33) % 100 >= walls_in_100
    };
    Board::new(side, side, start, target, is_open).unwrap()
}

#[test]
fn a_stop_on_a_large_board_keeps_a_long_path() {
    let mut limits = exactpath::Limits::default();
    limits.nodes = Some(4_000_000);
    let longest = Solver::new(Default::default(), limits).longest(&scattered(400, 15), &Rule::default());
    assert_eq!(longest.verdict(), Verdict::Unknown);
    assert!(100 * longest.path.unwrap().len() > 98 * longest.bound);
}

#[test]
fn an_engine_that_runs_out_of_memory_leaves_the_case_to_the_others() {
    let mut limits = exactpath::Limits::default();
    limits.memory = 1 << 10;
    let rule = Rule::pattern(&[1, 2]).unwrap().with_length(Some(36));
    assert_eq!(Solver::new(Default::default(), limits).solve(&open_board(16), &rule).verdict(), Verdict::Yes);
}
