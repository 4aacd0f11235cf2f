//! The prover and the checker, under clues.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;

use super::free_tests::{grope, statements};
use super::tests::{check, forge, proved};
use crate::check::reference::all_paths;
use crate::model::{Clues, Direction, Side};
use crate::testing::{clue_case, seeded};
use crate::{Board, Cell, Reason, Rule, Solver, Statement};

/// The rule with one of its clues dropped, for each of them.
fn loosened(rule: &Rule) -> Vec<Rule> {
    let Clues { fences, one_way, via, in_order: _, at } = rule.clues();
    type Loosen = fn(&mut Clues, usize);
    let drops: [(usize, Loosen); 5] = [
        (fences.len(), |clues, index| _ = clues.fences.remove(index)),
        (one_way.len(), |clues, index| _ = clues.one_way.remove(index)),
        (via.len(), |clues, index| _ = clues.via.remove(index)),
        (at.len(), |clues, index| _ = clues.at.remove(index)),
        (1, |clues, _| clues.in_order = false),
    ];
    let each = drops.into_iter().flat_map(|(count, drop)| (0..count).map(move |index| (drop, index)));
    each.map(|(drop, index)| {
        let mut clues = rule.clues().clone();
        drop(&mut clues, index);
        rule.clone().with_clues(clues).unwrap()
    })
    .collect()
}

#[test]
fn just_the_true_statements_are_proved_and_no_proof_serves_a_false_one() {
    let words = std::cell::RefCell::new(BTreeSet::new());
    proptest!(seeded(200), |((board, rule) in clue_case(24), seed: u64)| {
        let (rng, [truths, lies]) = (&mut Rng::with_seed(seed), statements(&board, &rule));
        let mut proofs: Vec<_> = truths.iter().map(|(rule, statement)| proved(&board, rule, *statement)).collect();
        words.borrow_mut().extend(proofs.iter().flat_map(|proof| proof.split_whitespace().map(str::to_owned)));
        for looser in loosened(&rule) {
            for (own, statement) in &statements(&board, &looser)[1] {
                prop_assert!(proofs.iter().all(|proof| check(&board, own, *statement, proof).is_err()));
            }
        }
        proofs.sort_by_key(|proof| std::cmp::Reverse(proof.len()));
        for (rule, statement) in &lies {
            prop_assert_eq!(Solver::default().prove(&board, rule, *statement), Err(Reason::Path));
        }
        for (rule, statement) in lies.iter().take(2).chain(lies.last()) {
            forge(&board, rule, *statement, &proofs[0], rng);
        }
    });
    for word in ["leg", "none", "moves", "pocket", "through", "starts", "prices"] {
        assert!(words.borrow().contains(word), "no proof has `{word}`");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_leg_and_no_other_line_closes_a_position_that_has_a_path((board, rule) in clue_case(20), seed: u64) {
        let (rng, [_, lies]) = (&mut Rng::with_seed(seed), statements(&board, &rule));
        let posts: Vec<_> = rule.clues().cells().map(|cell| (cell.row * board.cols() + cell.col) as i64).chain([-1]).collect();
        let kind = if board.has_fixed_ends() { "" } else { "free\n" };
        for (rule, statement) in &lies {
            for (from, to) in posts.iter().flat_map(|from| posts.iter().map(move |to| (from, to))) {
                let proof = format!("exactpath-proof 1\nclues\n{kind}leg {from} {to}\nend\n");
                prop_assert!(check(&board, rule, *statement, &proof).is_err(), "{}", proof);
            }
        }
        if let Some((rule, statement)) = rng.choice(&lies) {
            grope(&board, rule, *statement, rng);
        }
    }

    #[test]
    fn a_proof_without_the_clues_holds_with_them((board, rule) in clue_case(16), seed: u64) {
        let [truths, _] = statements(&board, &rule.clone().without_clues());
        let (bare, statement) = Rng::with_seed(seed).choice(truths).unwrap();
        let proof = proved(&board, &bare, statement);
        prop_assert!(check(&board, &bare.with_clues(rule.clues().clone()).unwrap(), statement, &proof).is_ok());
    }
}

/// Each of these cases has a path, and each forgery breaks one condition of one rule.
#[test]
fn each_condition_of_each_rule_is_checked() {
    let (square, any) = ("S.. ... ..D", "... start=any target=any");
    let rightward = r#"{"one_way": [[0, 0, "R"], [0, 1, "R"]]}"#;
    let (via, at) = (r#"{"via": [{"row": 1, "col": 1}]}"#, r#"{"at": [[2, {"row": 1, "col": 1}]]}"#);
    let table = [
        (square, via, "none", "is left"),
        (square, via, "leg -1 3", "no clue asks"),
        (square, via, "leg -1 -1", "one end at least"),
        (square, via, "leg 4 4", "only once"),
        (square, at, "leg 4 4", "only once"),
        (square, at, "leg -1 4", "a way leads"),
        (square, at, "leg 4 -1", "a way leads"),
        ("S.D", rightward, "backward; reach 2 0", "out of the list"),
        (any, rightward, "free; backward; reach 0 0 1 0 2 0", "reaches the target"),
        // The one path ends on the cell whose starts are refuted, and cannot be read backward.
        (any, rightward, "free; starts 2; reach 2 0; targets 2; none", "are left"),
    ];
    for (board, clues, steps, says) in table {
        let board: Board = board.parse().unwrap();
        let rule = Rule::default().with_clues(serde_json::from_str(clues).unwrap()).unwrap();
        assert!(!all_paths(&board, &rule).is_empty(), "{steps}");
        let proof = format!("exactpath-proof 1\nclues\n{}\nend\n", steps.replace("; ", "\n"));
        let error = check(&board, &rule, Statement::NoPath, &proof).unwrap_err().to_string();
        assert!(error.contains(says), "{steps}: {error}");
    }
}

#[test]
fn a_large_maze_of_thin_walls_needs_no_search() {
    const SIDE: usize = 100;
    let board = Board::new(SIDE, SIDE, Cell::new(0, 0), Cell::new(SIDE - 1, 0), |_| true).unwrap();
    // Each cell opens either up or to the left, so there is one way between any two.
    let mut rng = Rng::with_seed(7);
    let inner = (1..SIDE).flat_map(|row| (1..SIDE).map(move |col| Cell::new(row, col)));
    let fences = inner.map(|cell| Side::new(cell, if rng.bool() { Direction::Up } else { Direction::Left }));
    let maze = Clues { fences: fences.collect(), ..Clues::default() };
    let mut shut = maze.clone();
    shut.fences.push(Side::new(Cell::new(50, 0), Direction::Down));
    let astray = Clues { via: vec![Cell::new(60, 60)], ..maze.clone() };
    let table = [
        (maze.clone(), Statement::NoneLonger(SIDE - 1), "colors"),
        (shut, Statement::NoPath, "reach"),
        (astray, Statement::NoPath, "none"),
    ];
    for (clues, statement, word) in table {
        let proof = proved(&board, &Rule::default().with_clues(clues).unwrap(), statement);
        let words = proof.lines().filter_map(|line| line.split(' ').next());
        assert_eq!(
            words.filter(|&word| word != "pocket").collect::<Vec<_>>(),
            ["exactpath-proof", "clues", word, "end"]
        );
    }
}

#[test]
fn clues_that_no_board_can_hold_are_refuted() {
    let (wall, outside) = (Cell::new(0, 1), Cell::new(7, 7));
    for board in ["SX. ... ..D", "SX. ... target=any"] {
        for (step, cell) in [(1, wall), (1, outside), (u64::MAX, Cell::new(1, 1))] {
            let rule = Rule::default().with_clues(Clues { at: vec![(step, cell)], ..Clues::default() });
            proved(&board.parse().unwrap(), &rule.unwrap(), Statement::NoPath);
        }
    }
}
