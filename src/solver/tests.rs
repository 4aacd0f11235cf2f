use proptest::prelude::*;

use super::*;
use crate::check::reference::paths_by_length;
use crate::engine::Technique;
use crate::model::Verdict;
use crate::testing;

/// `auto`, the presets, each technique alone, each left out, and any set at all.
fn config() -> impl Strategy<Value = Config> {
    let technique = || prop::sample::select(&Technique::ALL[..]);
    let name = prop_oneof![
        3 => Just("auto".to_owned()),
        1 => prop::sample::select(&["none", "textbook", "classic", "full"][..]).prop_map(String::from),
        2 => technique().prop_map(|technique| format!("none+{technique}")),
        2 => technique().prop_map(|technique| format!("full-{technique}")),
        2 => prop::collection::vec(technique(), 1..12).prop_map(|set| set.iter().fold("none".into(), |name, technique| format!("{name}+{technique}"))),
    ];
    name.prop_map(|name: String| name.parse().unwrap())
}

/// A memo that is off, one that evicts all the time, and one that seldom does.
fn solver() -> impl Strategy<Value = Solver> {
    (config(), prop::sample::select(&[0, 100, 1 << 16][..]))
        .prop_map(|(config, memo)| Solver::new(config, Limits { memo, ..Limits::default() }))
}

fn assert_solves(solver: &mut Solver, board: &Board, rule: &Rule, is_feasible: bool) {
    let outcome = solver.solve(board, rule);
    assert_eq!(
        outcome.verdict(),
        if is_feasible { Verdict::Yes } else { Verdict::No },
        "{rule:?} {outcome:?}"
    );
    assert_eq!(outcome.path.iter().try_for_each(|path| check_path(board, rule, path)), Ok(()));
}

proptest! {
    #![proptest_config(testing::seeded(1500))]

    #[test]
    fn every_verdict_equals_the_reference(board in testing::board(300), rule in testing::rule(), mut solver in solver()) {
        let counts = paths_by_length(&board, &rule);
        assert_solves(&mut solver, &board, &rule, !counts.is_empty());
        for length in 0..=board.open_count() + 1 {
            assert_solves(&mut solver, &board, &rule.clone().with_length(Some(length as u64)), counts.contains_key(&length));
        }
    }

    #[test]
    fn longest_lengths_and_counts_equal_the_reference(board in testing::board(300), rule in testing::rule(), mut solver in solver(), pick in 0..30usize) {
        let counts = paths_by_length(&board, &rule);
        let longest = solver.longest(&board, &rule);
        prop_assert_eq!(longest.path.as_ref().map(|path| path.len()), counts.keys().last().copied());
        prop_assert_eq!(longest.bound, counts.keys().last().copied().unwrap_or(0));
        prop_assert_eq!(longest.path.iter().try_for_each(|path| check_path(&board, &rule, path)), Ok(()));
        prop_assert_eq!(solver.lengths(&board, &rule).lengths, Some(counts.keys().copied().collect()));
        prop_assert_eq!(solver.count(&board, &rule).count, Some(counts.values().sum::<u64>().into()));
        let length = counts.keys().nth(pick % (counts.len() + 1)).copied().unwrap_or(pick);
        let count = solver.count(&board, &rule.with_length(Some(length as u64))).count;
        prop_assert_eq!(count, Some(counts.get(&length).copied().unwrap_or(0).into()));
    }

    #[test]
    fn the_eight_symmetries_agree(board in testing::board(64), rule in testing::rule(), length in prop::option::of(0..24usize), mut solver in solver()) {
        let counts = paths_by_length(&board, &rule);
        let is_feasible = length.map_or(!counts.is_empty(), |length| counts.contains_key(&length));
        for image in testing::images(&board) {
            assert_solves(&mut solver, &image, &rule.clone().with_length(length.map(|length| length as u64)), is_feasible);
        }
    }

    #[test]
    fn the_growable_set_gives_the_same_counts(board in testing::board(64), rule in testing::rule(), length in prop::option::of(0..24u64), config in config()) {
        let counts = paths_by_length(&board, &rule);
        let rule = rule.with_length(length);
        let query = Query { count_up_to: Some(u64::MAX), memo_entries: 64, ..Query::new(&board, &rule, config.techniques().unwrap_or(Techniques::FULL)) };
        let mut found = Found::default();
        Searcher::default().run_growable(query, &mut found, &mut Meter::unlimited(), &mut Stats::default()).unwrap();
        let wanted = counts.iter().filter(|&(&other, _)| length.is_none_or(|length| length == other as u64));
        prop_assert_eq!(found.count, wanted.map(|(_, count)| count).sum::<u64>());
    }

    #[test]
    fn a_node_limit_gives_unknown_or_the_truth(board in testing::board(100), rule in testing::rule(), length in 0..24usize, config in config(), nodes in 0..60u64) {
        let counts = paths_by_length(&board, &rule);
        let mut solver = Solver::new(config, Limits { nodes: Some(nodes), memo: 1 << 12, ..Limits::default() });
        let outcome = solver.solve(&board, &rule.clone().with_length(Some(length as u64)));
        prop_assert!(solver.stats().nodes() <= nodes);
        prop_assert_ne!(outcome.verdict(), if counts.contains_key(&length) { Verdict::No } else { Verdict::Yes });
        let (longest, truth) = (solver.longest(&board, &rule), counts.keys().last().copied().unwrap_or(0));
        prop_assert!(longest.bound >= truth);
        prop_assert!(longest.verdict() == Verdict::Unknown || longest.path.map_or(0, |path| path.len()) == truth);
        prop_assert!(solver.lengths(&board, &rule).lengths.is_none_or(|lengths| lengths.iter().eq(counts.keys())));
    }
}

#[test]
fn a_free_start_allows_length_64_on_64_cells() {
    let board: Board = format!("S....... {} ......D.", "........ ".repeat(6)).parse().unwrap();
    let rule = Rule::exact(64).with_revisit_start(true);
    let board_with_even_ends: Board = format!(".S...... {} ......D.", "........ ".repeat(6)).parse().unwrap();
    for config in ["auto", "full"] {
        let mut solver = Solver::new(config.parse().unwrap(), Limits::default());
        assert_solves(&mut solver, &board, &rule, false);
        assert_solves(&mut solver, &board_with_even_ends, &rule, true);
    }
}

#[test]
fn techniques_that_need_a_length_are_reported_off() {
    let mut solver = Solver::new("full-memo".parse().unwrap(), Limits::default());
    solver.solve(&"S..D".parse().unwrap(), &Rule::ONE_TWO);
    let off: Vec<&str> = solver.stats().techniques_off().map(Technique::name).collect();
    assert_eq!(off, ["parity", "cells", "manhattan", "color", "region"]);
}
