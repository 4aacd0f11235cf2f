//! The prover and the checker, for free ends, loops and paths over all cells.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;

use super::tests::{check, forge, proved};
use crate::check::reference::{all_paths, paths_by_length};
use crate::testing::{board, free_case, larger_board, rule, seeded};
use crate::{Board, Cell, ProofError, Reason, Rule, Solver, Statement};

/// The statements of a case that are true, and those that are false.
pub fn statements(board: &Board, rule: &Rule) -> [Vec<(Rule, Statement)>; 2] {
    let lengths: BTreeSet<usize> = paths_by_length(board, rule).into_keys().collect();
    let longest = lengths.last().copied().unwrap_or(0);
    let cover = rule.clone().with_all_cells();
    let mut sides = [vec![(rule.clone(), Statement::NoneLonger(longest))], Vec::new()];
    sides[1].extend(longest.checked_sub(1).map(|less| (rule.clone(), Statement::NoneLonger(less))));
    sides[usize::from(longest > 0)].push((rule.clone(), Statement::NoPath));
    sides[usize::from(!all_paths(board, &cover).is_empty())].push((cover, Statement::NoPath));
    for length in 0..longest + 4 {
        let exact = rule.clone().with_length(Some(length as u64));
        sides[usize::from(lengths.contains(&length))].push((exact, Statement::NoPath));
    }
    sides
}

fn any_cell(board: &Board, rng: &mut Rng) -> Cell {
    board.cell_at(rng.u32(..board.cells() as u32))
}

/// Adds random lines to a proof, and keeps those that the checker lets pass.
pub fn grope(board: &Board, rule: &Rule, statement: Statement, rng: &mut Rng) {
    let mut proof = format!("exactpath-proof 1\n{}", if rule.has_clues() { "clues\n" } else { "" });
    let closing = ["all", "free", "loop", "none", "parity", "colors", "blocks", "fixed", "again"];
    for _ in 0..40 {
        let mut cells = |most: usize, price: bool| {
            let cells: Vec<_> =
                (0..rng.usize(1..=most)).map(|_| (any_cell(board, rng), rng.u8(..3))).collect();
            let open = cells.into_iter().filter(|&(cell, _)| board.is_open(cell));
            open.map(|(Cell { row, col }, own)| {
                format!(" {}{}", row * board.cols() + col, if price { format!(" {own}") } else { "".into() })
            })
            .collect::<String>()
        };
        let mut others = [
            format!("starts{}", cells(board.cells(), false)),
            format!("targets{}", cells(board.cells(), false)),
            format!("through{}", cells(1, false)),
            format!("pocket{}", cells(2, false)),
            format!("prices{}", cells(3 * board.cells(), true)),
            format!("leg -1{}", cells(1, false)),
            format!("leg{} -1", cells(1, false)),
            format!("leg{}", cells(2, false)),
            "backward".into(),
            "trim".into(),
            "walk".into(),
            "moves".into(),
        ];
        rng.shuffle(&mut others);
        for line in closing.into_iter().chain(others.iter().map(String::as_str)) {
            let longer = format!("{proof}{line}\n");
            match check(board, rule, statement, &format!("{longer}end\n")) {
                Err(ProofError::Invalid(at, _)) if at as usize <= longer.lines().count() => continue,
                Err(_) => proof = longer,
                Ok(()) => panic!("{statement:?} of {board:?} under {rule:?} is false:\n{longer}"),
            }
            break;
        }
    }
}

fn fixed_case(most_cells: usize) -> impl Strategy<Value = (Board, Rule)> {
    (board(most_cells), rule())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn just_the_true_statements_are_proved_and_no_proof_serves_a_false_one(
        (board, rule) in prop_oneof![6 => free_case(20), 1 => fixed_case(12)], seed: u64,
    ) {
        let (rng, [truths, lies]) = (&mut Rng::with_seed(seed), statements(&board, &rule));
        let mut proofs: Vec<_> = truths.iter().map(|(rule, statement)| proved(&board, rule, *statement)).collect();
        proofs.sort_by_key(|proof| std::cmp::Reverse(proof.len()));
        for (rule, statement) in &lies {
            prop_assert_eq!(Solver::default().prove(&board, rule, *statement), Err(Reason::Path));
            prop_assert!(proofs.iter().all(|proof| check(&board, rule, *statement, proof).is_err()));
        }
        for (rule, statement) in lies.iter().take(3).chain(lies.last()) {
            forge(&board, rule, *statement, &proofs[0], rng);
        }
    }

    #[test]
    fn no_line_closes_a_position_that_has_a_path((board, rule) in free_case(12), seed: u64) {
        let (rng, [_, lies]) = (&mut Rng::with_seed(seed), statements(&board, &rule));
        for (rule, statement) in lies.first().into_iter().chain(rng.choice(&lies)) {
            grope(&board, rule, *statement, rng);
        }
    }

    /// Not as it is, even if the freer statement is true too; and not in disguise, if that is false.
    #[test]
    fn the_proof_of_a_narrower_question_does_not_serve_a_freer_one((board, rule) in fixed_case(12), seed: u64) {
        let (rng, start, target) = (&mut Rng::with_seed(seed), board.fixed_start(), board.fixed_target());
        let [truths, _] = statements(&board, &rule);
        let (rule, statement) = rng.choice(truths).unwrap();
        let proof = proved(&board, &rule, statement);
        let steps = proof.split_once('\n').unwrap().1;
        for (start, target) in [(start, None), (None, target), (None, None)] {
            let freer = board.clone().with_ends(start, target).unwrap();
            prop_assert!(check(&freer, &rule, statement, &proof).is_err());
            if statements(&freer, &rule.clone().with_length(None))[1].contains(&(rule.clone(), statement)) {
                let ends = format!("starts {}\ntargets {}\nfixed\n", board.start_index(), board.target_index());
                for disguise in ["", "fixed\n", &ends] {
                    forge(&freer, &rule, statement, &format!("exactpath-proof 1\nfree\n{disguise}{steps}"), rng);
                }
            }
        }
    }
}

/// Each of these cases has a path, and each forgery breaks one condition of one rule.
#[test]
fn each_condition_of_each_rule_is_checked() {
    let (square, hook, any) = ("S.. ... ... target=any", ".S. target=any", "... ... start=any target=any");
    let (one_two, revisit) = (Rule::ONE_TWO, Rule::exact(3).with_revisit_start(true));
    let (fill, ring) = (Rule::default().with_all_cells(), Rule::looping());
    let table = [
        (square, &fill, "colors", "other ends"),
        (square, &fill, "loop; colors", "other ends"),
        (square, &ring, "free; colors", "other ends"),
        (".SD", &revisit.clone().with_all_cells(), "moves", "other ends"),
        (".SD", &revisit.clone().with_all_cells(), "all; parity", "still open"),
        (square, &fill, "free; none", "are left"),
        (square, &fill, "free; parity", "allow the length"),
        (square, &fill, "free; colors", "enough cells"),
        (square, &fill, "free; blocks", "allows the length"),
        (square, &fill, "free; prices 1 2 3 2 5 2 7 2", "allow the length"),
        (square, &fill, "free; fixed", "just one"),
        (square, &fill, "free; moves", "expected a rule"),
        (any, &fill, "free; walk", "just one start"),
        (hook, &Rule::exact(1), "free; walk; moves; moves; moves", "completes a path"),
        (hook, &revisit, "free; walk; moves; moves; moves", "completes a path"),
        (square, &fill, "free; walk; moves; pocket 8", "expected `moves`"),
        (square, &fill, "free; targets 1; fixed; parity", "still open"),
        (square, &fill, "free; targets 9", "off the board"),
        (square, &fill, "free; targets 1 3 5 7; parity; parity", "allow the length"),
        (square, &fill, "free; targets 8; pocket 1", "more than one neighbor"),
        (hook, &Rule::exact(1), "free; pocket 0", "an end"),
        (hook, &Rule::exact(1), "free; reach 1 0 0 1 2 1", "reaches the target"),
        (any, &one_two, "free; reach 0 0", "not listed"),
        (hook, &Rule::exact(1), "free; within 1 0 0 1", "out of the list"),
        ("S... target=any", &one_two, "free; within 0 0 3 1 6 3 5 4; colors", "enough cells"),
        (hook, &revisit, "free; targets 2; pocket 0", "must wait"),
        (hook, &revisit, "free; backward", "must wait"),
        (hook, &revisit, "free; blocks", "allows the length"),
        (hook, &revisit.clone().with_length(Some(1)), "free; blocks", "one step"),
        (square, &fill, "free; targets 0; none; none", "are left"),
        ("... start=any target=any", &revisit, "free; starts 0 2; colors; none", "are left"),
        // The one path ends on the cell whose starts are refuted, and cannot be read backward.
        (
            "... .XX start=any target=any",
            &one_two,
            "free; starts 2; reach 4 0 3 1; targets 2; none",
            "are left",
        ),
        (square, &ring, "loop; none", "not used up"),
        (square, &ring, "loop; parity", "can have"),
        (square, &ring, "loop; colors", "enough cells"),
        (square, &ring, "loop; trim; blocks", "allows the length"),
        (square, &ring, "loop; prices", "allow the length"),
        (square, &ring, "loop; through 0; blocks", "allows the length"),
        ("S.. ..X target=any", &ring, "loop; through 2; none", "still open"),
        (square, &ring, "loop; starts 0", "expected a rule"),
    ];
    for (board, rule, steps, says) in table {
        let board = board.parse().unwrap();
        assert!(!all_paths(&board, rule).is_empty(), "{steps}");
        let proof = format!("exactpath-proof 1\n{}\nend\n", steps.replace("; ", "\n"));
        let error = check(&board, rule, Statement::NoPath, &proof).unwrap_err().to_string();
        assert!(error.contains(says), "{steps}: {error}");
    }
}

#[test]
fn the_common_reasons_take_one_rule_on_a_large_board() {
    const SIDE: usize = 40;
    let (fill, tour) = (Rule::default().with_all_cells(), Rule::looping().with_all_cells());
    let last = SIDE - 1;
    let wall_with_doors =
        |doors: &[usize]| (0..SIDE).filter(|row| !doors.contains(row)).map(|row| (row, 20)).collect();
    let two_corners = vec![(0, 0), (last, last)];
    let three_dead_ends = vec![(0, 1), (0, last - 1), (last, 1)];
    // Each half has more of one color than its two doors can make up for.
    let mut lopsided: Vec<_> = wall_with_doors(&[3, 4]);
    lopsided.extend([10, 20, 30].into_iter().flat_map(|row| [(row, 4), (row, 8), (row, 25), (row, 29)]));
    let table = [
        (vec![], Rule::exact(1600), "colors"),
        (vec![(0, 0)], tour.clone(), "parity"),
        (two_corners.clone(), fill.clone(), "colors"),
        (two_corners, tour.clone(), "colors"),
        (wall_with_doors(&[]), Rule::exact(800), "blocks"),
        (three_dead_ends, fill.clone(), "blocks"),
        (vec![(0, 1), (5, 5)], tour.clone(), "blocks"),
        (wall_with_doors(&[7]), Rule::looping().with_length(Some(802)), "blocks"),
        (lopsided.clone(), fill, "prices"),
        (lopsided, tour, "prices"),
    ];
    for (walls, rule, word) in table {
        let board = Board::without_ends(SIDE, SIDE, |cell| !walls.contains(&(cell.row, cell.col))).unwrap();
        let end = Some(Cell::new(12, 12));
        for (start, target) in [(None, None), (end, None), (None, end)] {
            let proof = proved(&board.clone().with_ends(start, target).unwrap(), &rule, Statement::NoPath);
            let words: Vec<_> = proof.lines().skip(2).filter_map(|line| line.split(' ').next()).collect();
            assert!(
                words == [word, "end"] || start.or(target).is_some() && words.len() == 2,
                "{word}: {words:?}"
            );
        }
    }
}

#[test]
fn cells_that_no_move_passes_are_dismissed_for_every_end_at_once() {
    let rule = Rule::pattern(&[2]).unwrap().with_all_cells();
    let (board, corner) = (Board::without_ends(21, 21, |_| true).unwrap(), Some(Cell::new(0, 0)));
    for (start, target, lines) in [(corner, None, 5), (None, corner, 7)] {
        let proof = proved(&board.clone().with_ends(start, target).unwrap(), &rule, Statement::NoPath);
        assert_eq!(proof.lines().count(), lines, "{proof}");
    }
}

#[test]
fn a_walk_proves_longest_lengths_under_a_pattern_and_nothing_shorter() {
    let walks = std::cell::Cell::new(0);
    proptest!(seeded(20), |(board in larger_board(5..=6), is_backward: bool, may_revisit: bool, seed: u64)| {
        let ends = (board.fixed_start().filter(|_| !is_backward), board.fixed_target().filter(|_| is_backward));
        let (board, rule) = (board.with_ends(ends.0, ends.1).unwrap(), Rule::ONE_TWO.with_revisit_start(may_revisit));
        let longest = paths_by_length(&board, &rule).into_keys().last().unwrap_or(0);
        let proof = proved(&board, &rule, Statement::NoneLonger(longest));
        walks.set(walks.get() + usize::from(proof.contains("walk")));
        if let Some(less) = longest.checked_sub(1).map(Statement::NoneLonger) {
            prop_assert_eq!(Solver::default().prove(&board, &rule, less), Err(Reason::Path));
            forge(&board, &rule, less, &proof, &mut Rng::with_seed(seed));
        }
    });
    assert!(walks.get() >= 5, "{walks:?}");
}

#[test]
fn lengths_and_strides_too_large_for_any_board_are_refuted() {
    let long_strides = Rule::pattern(&[u32::MAX; Rule::MAX_STRIDES]).unwrap();
    for board in ["S.. ... target=any", "X start=any target=any", ". start=any target=any", "S target=any"] {
        for rule in
            [Rule::default(), Rule::ONE_TWO.with_revisit_start(true), Rule::looping(), long_strides.clone()]
        {
            let board = board.parse().unwrap();
            proved(&board, &rule, Statement::NoneLonger(usize::MAX));
            for length in [0, u64::MAX - 1, u64::MAX] {
                proved(&board, &rule.clone().with_length(Some(length)), Statement::NoPath);
            }
        }
    }
}
