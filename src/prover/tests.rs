//! The prover against the reference search, and the checker against forgers.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;

use crate::budget::{Account, Meter, Stop};
use crate::check::reference::paths_by_length;
use crate::testing::{board, larger_board, rule, seeded};
use crate::{Board, Cell, Limits, ProofError, Reason, Rule, Solver, Statement, check_proof};

const WORDS: [&str; 10] =
    ["moves", "again", "colors", "parity", "paid", "backward", "none", "blocks", "fixed", "trim"];

pub fn check(board: &Board, rule: &Rule, statement: Statement, proof: &str) -> Result<(), ProofError> {
    check_proof(board, rule, statement, proof.as_bytes(), Limits::default())
}

pub fn proved(board: &Board, rule: &Rule, statement: Statement) -> String {
    let proof = Solver::default().prove(board, rule, statement).unwrap();
    check(board, rule, statement, &proof).unwrap_or_else(|error| panic!("{error}\n{proof}"));
    proof
}

/// Goes on changing the proof, mostly at the line that is refused, in the hope of getting it through.
pub fn forge(board: &Board, rule: &Rule, statement: Statement, proof: &str, rng: &mut Rng) {
    let mut lines: Vec<Vec<String>> =
        proof.lines().map(|line| line.split(' ').map(Into::into).collect()).collect();
    for _ in 0..12 {
        let text: String = lines.iter().map(|words| words.join(" ") + "\n").collect();
        let Err(ProofError::Invalid(refused, _)) = check(board, rule, statement, &text) else {
            panic!("{statement:?} of {board:?} under {rule:?} is false, but this was not refused:\n{text}");
        };
        let any = rng.usize(1..lines.len());
        let at = if rng.bool() { any } else { (refused as usize - 1).clamp(1, lines.len() - 1) };
        let (word, cell) = (rng.usize(..lines[at].len()), rng.usize(..board.cells()).to_string());
        match (rng.u8(..8), lines[at][word].parse::<i64>()) {
            (0, _) if lines.len() > 2 => drop(lines.remove(at)),
            (1, _) => lines.insert(at, lines[any].clone()),
            (2, _) => lines[at] = vec![WORDS[rng.usize(..WORDS.len())].into()],
            (3, _) => lines[at].extend([cell, rng.u8(..3).to_string()]),
            (4, Ok(_)) => drop(lines[at].remove(word)),
            (5, Ok(number)) => lines[at][word] = (-number).to_string(),
            (_, Ok(number)) => lines[at][word] = (number + rng.i64(-2..=2)).to_string(),
            (_, Err(_)) => lines.swap(at, any),
        }
    }
}

/// The board with one wall opened, and with the target moved.
fn neighbors(board: &Board, rng: &mut Rng) -> Vec<Board> {
    let mut cells: Vec<Cell> = (0..board.cells() as u32).map(|index| board.cell_at(index)).collect();
    rng.shuffle(&mut cells);
    let wall = cells.iter().copied().find(|&cell| !board.is_open(cell));
    let changed = |target, opened| {
        Board::new(board.rows(), board.cols(), board.start(), target, |cell| {
            board.is_open(cell) || Some(cell) == opened
        })
    };
    [changed(board.target(), wall), changed(cells[0], None)].into_iter().flatten().collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn just_the_true_statements_are_proved_and_no_proof_serves_a_false_one(
        board in board(40), rule in rule(), other_rule in rule(), seed: u64,
    ) {
        let rng = &mut Rng::with_seed(seed);
        let lengths: BTreeSet<usize> = paths_by_length(&board, &rule).into_keys().collect();
        let longest = lengths.last().copied().unwrap_or(0);
        let with = |length: usize| rule.clone().with_length(Some(length as u64));
        let mut proofs = vec![(rule.clone(), proved(&board, &rule, Statement::NoneLonger(longest)))];
        for rule in (0..longest + 4).map(with).chain([rule.clone()]) {
            if rule.length().map_or(longest > 0, |length| lengths.contains(&(length as usize))) {
                prop_assert_eq!(Solver::default().prove(&board, &rule, Statement::NoPath), Err(Reason::Path));
            } else {
                proofs.push((rule.clone(), proved(&board, &rule, Statement::NoPath)));
            }
        }
        proofs.dedup_by(|a, b| a.1 == b.1);
        proofs.sort_by_key(|(_, proof)| std::cmp::Reverse(proof.len()));
        for (own, proof) in proofs.iter().take(3) {
            let wanted = own.length().map_or(longest, |length| length as usize);
            if let Some(&nearest) = lengths.iter().min_by_key(|length| length.abs_diff(wanted)) {
                forge(&board, &with(nearest), Statement::NoPath, proof, rng);
                forge(&board, &rule, Statement::NoneLonger(longest - 1), proof, rng);
            }
            let rules = [own.clone().with_revisit_start(true), other_rule.clone().with_length(own.length())];
            let boards = neighbors(&board, rng).into_iter().map(|board| (board, own.clone()));
            for (board, rule) in boards.chain(rules.map(|rule| (board.clone(), rule))) {
                if Solver::default().solve(&board, &rule).path.is_some() {
                    forge(&board, &rule, Statement::NoPath, proof, rng);
                }
            }
        }
    }

    /// If the checker's own clauses denied a path, its edges would lead to a conflict.
    #[test]
    fn the_clauses_allow_every_path(board in board(40), rule in rule()) {
        let rule = rule.with_revisit_start(false);
        for length in paths_by_length(&board, &rule).into_keys() {
            let rule = rule.clone().with_length(Some(length as u64));
            let path = Solver::default().solve(&board, &rule).path.unwrap();
            let cells: Vec<usize> = path.cells(board.start()).map(|cell| cell.row * board.cols() + cell.col).collect();
            let edge = |pair: &[usize]| 3 * pair[0].min(pair[1]) + if pair[0].abs_diff(pair[1]) == board.cols() { 2 } else { 3 };
            let denial: String = cells.windows(2).map(|pair| format!(" -{}", edge(pair))).collect();
            let checked = check(&board, &rule, Statement::NoPath, &format!("exactpath-proof 1\ncores\nlearn{denial}\n"));
            prop_assert!(matches!(checked, Err(ProofError::Invalid(3, why)) if why.contains("does not follow")));
        }
    }
}

#[test]
fn cores_prove_longest_lengths_and_nothing_shorter() {
    let words = std::cell::RefCell::new(BTreeSet::new());
    proptest!(seeded(60), |(board in larger_board(6..=10), is_unit: bool, seed: u64)| {
        let (rule, rng) = (if is_unit || board.cells() > 56 { Rule::default() } else { Rule::ONE_TWO }, &mut Rng::with_seed(seed));
        let longest = Solver::default().longest(&board, &rule).bound;
        let proof = proved(&board, &rule, Statement::NoneLonger(longest));
        words.borrow_mut().extend(proof.lines().filter_map(|line| line.split(' ').next().map(str::to_owned)));
        if longest > 0 {
            forge(&board, &rule, Statement::NoneLonger(longest - 1), &proof, rng);
        }
        for board in neighbors(&board, rng) {
            if Solver::default().longest(&board, &rule).bound > longest {
                forge(&board, &rule, Statement::NoneLonger(longest), &proof, rng);
            }
        }
    });
    for word in ["pocket", "stages", "prices", "cores", "ring", "learn", "core", "count", "forget"] {
        assert!(words.borrow().contains(word), "no proof has `{word}`");
    }
}

/// Each of these cases has a path, and each forgery breaks one condition of one rule.
#[test]
fn each_condition_of_each_rule_is_checked() {
    let (square, line, hook) = ("S.. ... ..D", "S.D", ".SD");
    let revisit = Rule::exact(3).with_revisit_start(true);
    let table = [
        (square, Rule::exact(8), "parity", "allow the length"),
        (square, Rule::exact(8), "colors", "enough cells"),
        (square, Rule::exact(8), "again", "not come up"),
        (square, Rule::exact(8), "pocket 1", "more than one neighbor"),
        (square, Rule::exact(8), "pocket 9", "off the board"),
        (line, Rule::exact(2), "pocket 2", "an end"),
        (hook, revisit.clone(), "pocket 0", "must wait"),
        (hook, revisit.clone(), "prices", "must wait"),
        (hook, revisit, "backward", "must wait"),
        (line, Rule::exact(2), "reach", "not listed"),
        (line, Rule::exact(2), "reach 0 2", "not listed"),
        (line, Rule::exact(2), "reach 0 0", "out of the list"),
        (line, Rule::exact(2), "reach 0 0 1 2", "out of the list"),
        (line, Rule::exact(2), "reach 0 0 1 1 2 2", "reaches the target"),
        (line, Rule::exact(2), "reach 0", "pairs"),
        (line, Rule::exact(2), "moves; moves", "completes a path"),
        (square, Rule::exact(8), "moves; end", "still open"),
        (square, Rule::exact(8), "moves; backward", "expected a rule"),
        (square, Rule::exact(8), "prices 1 2 3 2 5 2 7 2", "allow the length"),
        (square, Rule::exact(8), "prices 4 -9", "out of range"),
        (square, Rule::exact(8), "stages 8 2; prices", "skips a stage"),
        (square, Rule::exact(4), "stages 2 1; cores; learn 6", "does not follow"),
        (square, Rule::exact(4), "stages 8 1; cores; learn 17", "does not follow"),
        ("SD.", Rule::exact(1), "stages 2 1; cores; learn 6", "does not follow"),
        (square, Rule::exact(8), "cores; learn", "does not follow"),
        (square, Rule::exact(8), "cores; learn 28", "no variable"),
        (square, Rule::exact(8), "cores; learn 0", "no variable"),
        (square, Rule::exact(8), "cores; ring 0 1 2 3 4 5 6 7 8", "an end"),
        (square, Rule::exact(8), "cores; core 2 2", "does not follow"),
        (square, Rule::exact(8), "cores; core 3 2 3", "less weight"),
        (square, Rule::exact(8), "cores; core 2 2 3; core 2 2 3", "less weight"),
        (square, Rule::exact(8), "cores; core -2 2 3", "negative"),
        (square, Rule::exact(8), "cores; core 2 2 3; count 1 0 2 2", "no core"),
        (square, Rule::exact(8), "cores; core 2 2 3; count 0 0 2 0", "cannot fail"),
        (square, Rule::exact(8), "cores; core 2 2 3; count 0 0 2 2; count 0 0 2 2", "already"),
        (square, Rule::exact(8), "cores; core 2 2 3; count 0 0 2 1; core 2 -28", "less weight"),
        (square, Rule::exact(8), "cores; core 2 2 3; paid", "allows the length"),
        (square, Rule::exact(8), "cores; learn 99999999999", "32 bits"),
    ];
    for (board, rule, steps, says) in table {
        let board = board.parse().unwrap();
        assert!(Solver::default().solve(&board, &rule).path.is_some());
        let proof = format!("exactpath-proof 1\n{}\nend\n", steps.replace("; ", "\n"));
        let error = check(&board, &rule, Statement::NoPath, &proof).unwrap_err().to_string();
        assert!(error.contains(says), "{steps}: {error}");
    }
}

#[test]
fn an_endless_proof_is_stopped_by_a_limit() {
    struct Endless(std::iter::Cycle<std::str::Bytes<'static>>);

    impl std::io::Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            Ok(buffer.iter_mut().zip(&mut self.0).map(|(slot, byte)| *slot = byte).count())
        }
    }

    let (board, rule) = ("S.. ... ..D".parse().unwrap(), Rule::exact(8));
    let time = Some(std::time::Duration::from_millis(20));
    let table = [
        ("", "1 ", None, "too long"),
        ("cores\n", "ring 4\n", None, "memory-limit"),
        ("cores\n", "core 0 2 3\n", None, "memory-limit"),
        ("", "stages 1 1\n", None, "memory-limit"),
        ("", "pocket\n", time, "time-limit"),
    ];
    for (first, repeated, time, says) in table {
        let start = format!("exactpath-proof 1\n{first}");
        let proof = std::io::BufReader::new(std::io::Read::chain(
            start.as_bytes(),
            Endless(repeated.bytes().cycle()),
        ));
        let limits = Limits { time, memory: 1 << 20, ..Limits::default() };
        let error = check_proof(&board, &rule, Statement::NoPath, proof, limits).unwrap_err().to_string();
        assert!(error.contains(says), "{repeated}: {error}");
    }
}

#[test]
fn lengths_and_strides_too_large_for_any_board_are_refuted() {
    let board = "S.. ... ..D".parse().unwrap();
    let long_strides = Rule::pattern(&[u32::MAX; Rule::MAX_STRIDES]).unwrap();
    for rule in [Rule::exact(u64::MAX), Rule::exact(u64::MAX - 1), long_strides.clone()] {
        proved(&board, &rule, Statement::NoPath);
    }
    proved(&board, &long_strides, Statement::NoneLonger(usize::MAX));
}

#[test]
fn a_hopeless_search_is_given_up_long_before_memory_ends() {
    let suite = std::fs::File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/suites/exact-maze.in")).unwrap();
    let case = crate::Reader::new(suite, Default::default()).nth(1).unwrap().unwrap();
    let limits = Limits { memory: 8 << 20, ..Limits::default() };
    let account = Account::new(limits.memory);
    // To ask for any of this half would be to find the pool crowded.
    let mut neighbor = account.sibling().lease();
    neighbor.grow(limits.memory / 2).unwrap();
    let halt =
        super::refute_case(&case.board, &case.rule, Statement::NoPath, &mut Meter::new(limits, account));
    assert!(matches!(halt, Err(super::Halt::Limit(Stop::Memory))));
}
