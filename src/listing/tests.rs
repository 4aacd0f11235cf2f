use std::collections::{HashMap, HashSet};

use num_bigint::BigUint;
use proptest::prelude::*;

use super::Paths;
use super::all::{Listing, Patience};
use crate::budget::{Limits, Meter};
use crate::check::check_path;
use crate::check::reference::{all_paths, paths_by_length};
use crate::engine::ranks::Unrank;
use crate::engine::{Config, Entry, cores, frontier, relax, reroute, search, separators};
use crate::model::{Board, Cell, Path, Reason, Rule};
use crate::solver::Solver;
use crate::testing::{self, seeded};

fn open(rows: usize, cols: usize) -> Board {
    Board::new(rows, cols, Cell::new(0, 0), Cell::new(rows - 1, cols - 1), |_| true).unwrap()
}

fn solver_with(change: impl FnOnce(&mut Limits)) -> Solver {
    let mut limits = Limits::default();
    change(&mut limits);
    Solver::new(Config::default(), limits)
}

fn whole(paths: Paths) -> Vec<Path> {
    paths.map(Result::unwrap).collect()
}

fn sorted(paths: Vec<Path>) -> Vec<String> {
    let mut texts: Vec<String> = paths.iter().map(Path::to_string).collect();
    texts.sort();
    texts
}

/// Any kind of case: with no length, over all cells, or at a length that mostly has paths.
fn any_case(most_cells: usize, most_with_free_ends: usize) -> impl Strategy<Value = (Board, Rule)> {
    let plain = (testing::board(most_cells), testing::rule());
    (
        prop_oneof![plain, testing::free_case(most_with_free_ends), testing::clue_case(most_cells.min(30))],
        0..8u8,
        any::<usize>(),
    )
        .prop_map(|((board, rule), kind, pick)| {
            let lengths: Vec<usize> = paths_by_length(&board, &rule).into_keys().collect();
            let rule = match kind {
                0..3 => rule,
                3 => rule.with_all_cells(),
                5.. if !lengths.is_empty() => rule.with_length(Some(lengths[pick % lengths.len()] as u64)),
                _ => rule.with_length(Some(pick as u64 % 16)),
            };
            (board, rule)
        })
}

fn listed_with(patience: Patience, engines: &'static [Entry], board: &Board, rule: &Rule) -> Vec<String> {
    let (mut solver, mut paths) = (Solver::default(), Vec::new());
    let mut listing = Listing::new(&mut solver, board, rule, None).unwrap();
    (listing.patience, solver.engines) = (patience, engines);
    let mut found = Vec::new();
    while listing.refill(&mut solver, &mut found).unwrap() {
        paths.append(&mut found);
    }
    sorted(paths)
}

/// Pearson's statistic lies within five standard deviations of its mean, on either side.
#[track_caller]
fn assert_uniform(solver: &Solver, board: &Board, rule: &Rule, draws: u64) {
    let mut times: HashMap<Path, f64> = all_paths(board, rule).into_iter().map(|path| (path, 0.0)).collect();
    for path in solver.sample(board, rule, draws, 1) {
        *times.get_mut(&path.unwrap()).expect("it is a path of the case") += 1.0;
    }
    assert_eq!(times.values().sum::<f64>(), draws as f64);
    let (expected, freedom) = (draws as f64 / times.len() as f64, times.len() as f64 - 1.0);
    assert!(expected >= 5.0 && freedom >= 5.0, "{} paths say too little", times.len());
    let statistic: f64 = times.values().map(|seen| (seen - expected).powi(2) / expected).sum();
    assert!(
        (statistic - freedom).abs() < 5.0 * (2.0 * freedom).sqrt(),
        "{statistic} for {freedom}: {rule:?}"
    );
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_listing_has_each_path_of_the_reference_once((board, rule) in any_case(300, 12)) {
        let listed = whole(Solver::default().paths(&board, &rule));
        prop_assert_eq!(sorted(listed), sorted(all_paths(&board, &rule)));
    }

    /// The search is cut off anywhere, branches wait, and each engine meets problems in mid-pattern.
    #[test]
    fn so_has_one_with_no_patience(
        (board, rule) in any_case(24, 10),
        search_nodes in prop_oneof![Just(0), 1..30u64],
        waiting in 1..4usize,
        engines in 0..4usize,
    ) {
        const TABLES: [&[Entry]; 4] = [
            crate::engine::ENGINES,
            &[relax::ENGINE, search::ENGINE],
            &[reroute::ENGINE, cores::ENGINE, search::ENGINE],
            &[search::ENGINE],
        ];
        let patience = Patience { search_nodes, nodes_per_cell: 1, waiting };
        prop_assert_eq!(listed_with(patience, TABLES[engines], &board, &rule), sorted(all_paths(&board, &rule)));
    }

    #[test]
    fn the_ranks_of_a_case_are_its_paths((board, rule) in any_case(24, 10), alone in any::<usize>()) {
        let mut paths = Solver::default().sample(&board, &rule, 1, 0);
        let drawn = paths.next().map(Result::unwrap);
        let truth = all_paths(&board, &rule);
        prop_assert_eq!(drawn.is_none(), truth.is_empty());
        if drawn.is_some() {
            let case = super::Feasible { board: &paths.board, rule: &paths.rule };
            let mut urn = super::sampling::Urn::of(&mut paths.solver, case, 0).unwrap();
            let ranks: Vec<BigUint> = (0..truth.len()).map(BigUint::from).collect();
            let ranked = urn.paths_at(&ranks, &mut paths.solver, case).unwrap();
            let alone = alone % ranks.len();
            let one = urn.paths_at(&ranks[alone..=alone], &mut paths.solver, case).unwrap();
            prop_assert_eq!(&one[..], &ranked[alone..=alone]);
            prop_assert_eq!(sorted(ranked), sorted(truth));
        }
    }

    #[test]
    fn so_are_the_ranks_of_one_sweep_for_all_ends((board, rule) in any_case(2, 12)) {
        if let Some(sweep) = frontier::FreeCount::of(&board, &rule) {
            let truth = all_paths(&board, &rule);
            let ranks: Vec<BigUint> = (0..truth.len()).map(BigUint::from).collect();
            prop_assert_eq!(sweep.unrank(&ranks, &mut Meter::unlimited()).unwrap().map(sorted), Some(sorted(truth)));
        }
    }

    #[test]
    fn so_are_the_ranks_of_each_engine(board in testing::board(30), pick in prop::option::of(any::<usize>())) {
        let (lengths, meter) = (paths_by_length(&board, &Rule::default()), &mut Meter::unlimited());
        prop_assume!(!lengths.is_empty());
        let length = pick.and_then(|pick| lengths.keys().nth(pick % lengths.len()).copied());
        let truth = all_paths(&board, &Rule::default().with_length(length.map(|length| length as u64)));
        let ranks: Vec<BigUint> = (0..truth.len()).map(BigUint::from).collect();
        let reduction = testing::reduce(&board, length, meter).unwrap();
        for unrank in [frontier::unrank as Unrank, separators::unrank] {
            let ranked = unrank(&reduction, length, &ranks, meter).unwrap().unwrap();
            prop_assert_eq!(sorted(ranked), sorted(truth.clone()));
        }
    }
}

#[test]
fn samples_of_the_open_4x4_pass_a_chi_square_test() {
    assert_uniform(&Solver::default(), &open(4, 4), &Rule::default(), 100_000);
}

#[test]
fn samples_are_uniform_under_every_question() {
    let (solver, board) = (Solver::default(), open(4, 4));
    let (from_corner, free) = (
        board.clone().with_ends(board.fixed_start(), None).unwrap(),
        board.clone().with_ends(None, None).unwrap(),
    );
    let cases = [
        (&board, Rule::exact(10)),
        (&board, Rule::default().with_revisit_start(true)),
        (&open(4, 5), Rule::pattern(&[1, 1, 1]).unwrap()),
        (&open(6, 6), Rule::pattern(&[1, 2]).unwrap()),
        (&from_corner, Rule::exact(7)),
        (&from_corner, Rule::looping()),
        (&free, Rule::default().with_all_cells()),
        (&free, Rule::pattern(&[1, 2]).unwrap()),
        (&free, Rule::looping()),
    ];
    for (board, rule) in cases {
        assert_uniform(&solver, board, &rule, 20_000);
    }
}

/// A mirror swaps the paths that begin with each move, so half begin with each.
#[test]
fn ranks_past_a_word_are_even_at_both_ends_of_a_path() {
    let board = Board::new(70, 5, Cell::new(0, 2), Cell::new(69, 2), |_| true).unwrap();
    assert!(Solver::default().count(&board, &Rule::default()).count.unwrap().bits() > 128);
    let texts = sorted(whole(Solver::default().sample(&board, &Rule::default(), 2000, 7)));
    assert_eq!(texts.iter().collect::<HashSet<_>>().len(), 2000);
    for end in [|text: &str, step| text.starts_with(step), |text: &str, step| text.ends_with(step)] {
        let [left, right] = ['L', 'R'].map(|step| texts.iter().filter(|text| end(text, step)).count() as f64);
        assert!(left > 400.0 && (left - right).abs() < 4.0 * (left + right).sqrt(), "{left} and {right}");
    }
}

#[test]
fn draws_depend_on_the_seed_and_not_on_their_number_or_the_batches() {
    for (board, rule) in [(open(6, 6), Rule::exact(20)), (open(6, 6), Rule::pattern(&[1, 2]).unwrap())] {
        let many = whole(Solver::default().sample(&board, &rule, 300, 5));
        assert_eq!(whole(Solver::default().sample(&board, &rule, 3, 5)), many[..3]);
        assert_eq!(whole(solver_with(|limits| limits.memory = 1 << 20).sample(&board, &rule, 300, 5)), many);
        assert_ne!(whole(Solver::default().sample(&board, &rule, 3, 6)), many[..3]);
    }
}

#[test]
fn whatever_memory_lets_a_count_end_gives_samples() {
    let (board, rule) = (open(8, 8), Rule::default());
    let roomy = whole(Solver::default().sample(&board, &rule, 4, 1));
    let (mut same, mut descended) = (0, 0);
    for kibibytes in [96, 128, 192, 256, 384, 512, 768] {
        let mut solver = solver_with(|limits| limits.memory = kibibytes << 10);
        if solver.count(&board, &rule).count.is_some() {
            let drawn = whole(solver.sample(&board, &rule, 4, 1));
            assert_eq!(drawn.len(), 4);
            *if drawn == roomy { &mut same } else { &mut descended } += 1;
        }
    }
    assert!(same > 0 && descended > 0, "{same} and {descended}");
}

#[test]
fn short_memory_makes_a_sample_take_more_sweeps_but_not_a_count_for_each_move() {
    let (board, rule) = (open(9, 9), Rule::exact(48));
    let solver = solver_with(|limits| (limits.memory, limits.nodes) = (4 << 20, Some(30_000_000)));
    let drawn = whole(solver.sample(&board, &rule, 200, 1));
    assert_eq!(drawn.iter().filter(|path| check_path(&board, &rule, path).is_ok()).count(), 200);
}

#[test]
fn the_first_paths_of_a_large_case_take_few_nodes() {
    let board = open(41, 41);
    let free_target = board.clone().with_ends(board.fixed_start(), None).unwrap();
    let cases = [
        (&board, Rule::default()),
        (&board, Rule::exact(800)),
        (&board, Rule::default().with_all_cells()),
        (&board, Rule::pattern(&[1, 2]).unwrap()),
        (&free_target, Rule::default().with_all_cells()),
        (&free_target, Rule::looping().with_length(Some(1680))),
    ];
    for (board, rule) in cases {
        let paths = solver_with(|limits| limits.nodes = Some(2_000_000)).paths(board, &rule);
        let first: Result<HashSet<Path>, Reason> = paths.take(50).collect();
        assert_eq!(first.map(|paths| paths.len()), Ok(50), "{rule:?}");
    }
}

#[test]
fn a_limit_is_the_last_item_and_holds_for_all_paths_together() {
    let (board, rule) = (open(7, 7), Rule::default());
    let mut paths = solver_with(|limits| limits.nodes = Some(50_000)).paths(&board, &rule);
    let items: Vec<_> = paths.by_ref().collect();
    let (last, before) = items.split_last().unwrap();
    assert_eq!((last, paths.next(), paths.stats().nodes()), (&Err(Reason::NodeLimit), None, 50_000));
    let unlimited = Solver::default().paths(&board, &rule).take(before.len());
    assert!(before.len() > 1000 && unlimited.eq(before.iter().cloned()));

    let hasty = solver_with(|limits| limits.time = Some(std::time::Duration::from_millis(20)));
    assert_eq!(hasty.paths(&board, &rule).last(), Some(Err(Reason::TimeLimit)));
    assert_eq!(hasty.sample(&board, &rule, u64::MAX, 0).last(), Some(Err(Reason::TimeLimit)));
}

#[test]
fn a_listing_outlives_its_solver_on_another_thread_and_heeds_its_handle() {
    let solver = Solver::default();
    let (handle, mut paths) = (solver.handle(), solver.paths(&open(9, 9), &Rule::default()));
    drop(solver);
    assert!(paths.by_ref().take(100).all(|path| path.is_ok()));
    handle.stop();
    assert_eq!(std::thread::spawn(move || paths.last()).join().unwrap(), Some(Err(Reason::Interrupted)));
}
