use proptest::prelude::*;

use super::*;
use crate::check::check_path;
use crate::check::reference::paths_by_length;
use crate::engine::Node;
use crate::engine::Technique;
use crate::engine::construct::{spare_pushes, without_pushes};
use crate::engine::search::observer::{Observer, Unobserved};
use crate::engine::search::{Found, Ledger, Query, Workspaces};
use crate::model::{Cell, Path, Problem, Transform, Verdict};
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

#[derive(Default)]
struct Tally {
    entered: u64,
    left: u64,
    found: u64,
    stats: Stats,
}

impl Observer for Tally {
    fn entered(&mut self, _: &Node) {
        self.entered += 1;
    }

    fn cut(&mut self, _: &Node, technique: Technique) {
        self.stats.cut(technique);
    }

    fn found(&mut self, _: &Node) {
        self.found += 1;
    }

    fn left(&mut self, _: &Node) {
        self.left += 1;
    }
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
    fn strides_with_a_common_factor_equal_the_reference(board in testing::larger_board(3..=9), strides in prop::sample::select(vec![&[2u32][..], &[3], &[2, 2], &[2, 4], &[2, 2, 2]]), revisit: bool) {
        // The target moves to where such strides can end.
        let (start, factor) = (board.start(), strides[0] as usize);
        let target = Cell::new((board.rows() - 1) / factor * factor, start.col % factor);
        let Ok(board) = Board::new(board.rows(), board.cols(), start, target, |cell| cell == target || board.is_open(cell)) else { return Ok(()) };
        let (rule, mut solver) = (Rule::pattern(strides).unwrap().with_revisit_start(revisit), Solver::default());
        let counts = paths_by_length(&board, &rule);
        prop_assert_eq!(solver.longest(&board, &rule).bound, counts.keys().last().copied().unwrap_or(0));
        prop_assert_eq!(solver.lengths(&board, &rule).lengths, Some(counts.keys().copied().collect()));
        prop_assert_eq!(solver.count(&board, &rule).count, Some(counts.values().sum::<u64>().into()));
        assert_solves(&mut solver, &board, &rule, !counts.is_empty());
        for length in 0..board.cells() {
            assert_solves(&mut solver, &board, &rule.clone().with_length(Some(length as u64)), counts.contains_key(&length));
        }
    }

    #[test]
    fn the_eight_symmetries_agree(board in testing::board(64), rule in testing::rule(), length in prop::option::of(0..24usize), mut solver in solver()) {
        let counts = paths_by_length(&board, &rule);
        let is_feasible = length.map_or(!counts.is_empty(), |length| counts.contains_key(&length));
        for image in Transform::symmetries(&board).map(|turn| turn.apply(&Problem::new(&board, &rule)).unwrap().board) {
            assert_solves(&mut solver, &image, &rule.clone().with_length(length.map(|length| length as u64)), is_feasible);
        }
    }

    #[test]
    fn the_growable_set_gives_the_same_counts(board in testing::board(64), rule in testing::rule(), length in prop::option::of(0..24u64), config in config()) {
        let counts = paths_by_length(&board, &rule);
        let rule = rule.with_length(length);
        let query = Query { count_up_to: Some(u64::MAX), memo_entries: 64, ..Query::new(&board, &rule, config.techniques().unwrap_or(Techniques::FULL)) };
        let mut found = Found::default();
        let ledger = Ledger { found: &mut found, meter: &mut Meter::unlimited(), stats: &mut Stats::default(), observer: &mut Unobserved };
        Workspaces::default().run_growable(query, ledger).unwrap();
        let wanted = counts.iter().filter(|&(&other, _)| length.is_none_or(|length| length == other as u64));
        prop_assert_eq!(found.count, wanted.map(|(_, count)| count).sum::<u64>());
    }

    #[test]
    fn the_observer_sees_every_node_and_cut(board in testing::board(100), rule in testing::rule(), length in prop::option::of(0..24u64), config in config()) {
        let rule = rule.with_length(length);
        let query = Query { count_up_to: Some(u64::MAX), memo_entries: 64, ..Query::new(&board, &rule, config.techniques().unwrap_or(Techniques::FULL)) };
        let (mut found, mut meter, mut stats, mut seen) = (Found::default(), Meter::unlimited(), Stats::default(), Tally::default());
        Workspaces::default().run(query, Ledger { found: &mut found, meter: &mut meter, stats: &mut stats, observer: &mut seen }).unwrap();
        let nodes = meter.finish();
        prop_assert_eq!([seen.entered, seen.left, seen.found], [nodes, nodes, found.count]);
        prop_assert!(seen.stats.cuts().eq(stats.cuts()));
    }

    #[test]
    fn a_prune_of_ones_own_equals_the_technique_that_it_copies(board in testing::board(300), rule in testing::rule(), length in 0..24u64) {
        let (rule, limits) = (rule.with_length(Some(length)), Limits::default());
        let cells = |node: &Node| node.length_left().is_some_and(|left| node.free_cells().count() < left);
        let mut own = Solver::new("none".parse().unwrap(), limits).with_prune("mine", cells).clone();
        let mut built_in = Solver::new("none+cells".parse().unwrap(), limits);
        prop_assert_eq!(own.count(&board, &rule), built_in.count(&board, &rule));
        prop_assert_eq!(own.stats().nodes(), built_in.stats().nodes());
        prop_assert!(own.stats().own_cuts().eq(built_in.stats().cuts().map(|(_, cuts)| ("mine", cuts))));
    }

    /// A technique given as the reason must cut the root, helped only by those that come before it.
    #[test]
    fn a_reason_is_true(board in prop_oneof![testing::board(300), testing::larger_board(4..=11)], rule in testing::rule(), share in prop::option::of(0..=100usize)) {
        let rule = rule.with_length(share.map(|share| (board.open_count() * (100 - share * share / 100) / 100) as u64));
        let limits = Limits { nodes: Some(2000), ..Limits::default() };
        let outcome = Solver::new(Config::default(), limits).solve(&board, &rule);
        let (enough, too_few) = match outcome.reason {
            Reason::Parity => ("none+parity", None),
            Reason::Cells => ("none+cells", None),
            Reason::Distance => ("none+distance", None),
            Reason::Reach => ("none+reach", None),
            Reason::Color => ("none+reach+color", None),
            Reason::Deadend => ("none+reach+color+deadend", Some("none+reach+color")),
            Reason::Blocks => ("none+color+blocks", Some("none+color")),
            _ => return Ok(()),
        };
        let cuts_root = |config: &str| {
            let limits = Limits { nodes: Some(1), ..limits };
            Solver::new(config.parse().unwrap(), limits).solve(&board, &rule).verdict() == Verdict::No
        };
        prop_assert!(cuts_root(enough) && !too_few.is_some_and(cuts_root), "{}", outcome.reason);
    }

    #[test]
    fn a_census_has_a_path_or_a_refutation_for_each_length(
        (board, rule) in prop_oneof![(testing::board(100), testing::rule()), testing::free_case(12), testing::clue_case(30)],
        nodes in prop::option::of(0..400u64),
    ) {
        let (counts, mut census) = (paths_by_length(&board, &rule), Census::new(&board, &rule, true));
        let is_complete = Solver::new(Config::default(), Limits { nodes, ..Limits::default() }).take_census(&mut census).is_ok();
        prop_assert!(counts.keys().all(|&length| length <= census.unsettled || census.has(length)));
        prop_assert!(is_complete == (census.unsettled == 0) || nodes.is_some());
        let stands_for = |path: &Path, length: usize| {
            let undone = spare_pushes(path, &board, &rule).min(path.len().saturating_sub(length) / 2);
            check_path(&board, &rule.clone().with_length(Some(length as u64)), &without_pushes(path, undone)).is_ok()
        };
        for length in 1..=census.bound() {
            prop_assert_eq!(census.paths.iter().flatten().any(|path| stands_for(path, length)), census.has(length));
        }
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

#[test]
fn a_reason_names_what_was_needed() {
    let mut solver = Solver::default();
    let board = "..XX. ..... S...X ..... D..X.".parse().unwrap();
    assert_eq!(solver.solve(&board, &Rule::exact(18)).reason, Reason::Deadend);
    let longest = solver.longest(&"SD".parse().unwrap(), &Rule::default().with_revisit_start(true));
    assert_eq!((longest.verdict(), longest.reason), (Verdict::Yes, Reason::Split));
}
