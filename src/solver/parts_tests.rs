use proptest::prelude::*;

use crate::budget::Limits;
use crate::check::reference::{all_paths, paths_by_length};
use crate::engine::Config;
use crate::model::{Board, Cell, Path, Rule, Verdict};
use crate::solver::{Queue, Repeats, Solver};
use crate::testing;

fn solver() -> impl Strategy<Value = Solver> {
    prop::sample::select(&["auto", "auto", "textbook", "full"][..])
        .prop_map(|name| Solver::new(name.parse().unwrap(), Limits::default()))
}

fn within(nodes: u64) -> Solver {
    Solver::new(Config::default(), Limits { nodes: Some(nodes), ..Limits::default() })
}

/// Each cell as the start and each other as the target, as far as the board leaves them free.
fn pairs(board: &Board) -> Vec<Board> {
    let cells = |end: Option<Cell>| {
        (0..board.cells() as u32)
            .map(|index| board.cell_at(index))
            .filter(move |&cell| end.is_none_or(|end| end == cell))
    };
    let pairs = cells(board.fixed_start())
        .flat_map(|start| cells(board.fixed_target()).map(move |target| (start, target)));
    pairs.filter_map(|(start, target)| board.clone().with_ends(Some(start), Some(target)).ok()).collect()
}

proptest! {
    #![proptest_config(testing::seeded(400))]

    #[test]
    fn every_question_agrees_with_the_reference((board, rule) in prop_oneof![testing::free_case(16), testing::clue_case(40)], mut solver in solver()) {
        let truth = paths_by_length(&board, &rule);
        let lengths: Vec<usize> = truth.keys().copied().collect();
        prop_assert_eq!(solver.solve(&board, &rule).path.is_some(), !truth.is_empty());
        prop_assert_eq!(solver.count(&board, &rule).count, Some(truth.values().sum::<u64>().into()));
        prop_assert_eq!(solver.count_by_length(&board, &rule).by_length, Some(truth.iter().map(|(&length, &count)| (length, count.into())).collect()));
        prop_assert_eq!(&solver.lengths(&board, &rule).lengths.unwrap(), &lengths);
        let (longest, greatest) = (solver.longest(&board, &rule), lengths.last().copied());
        prop_assert_eq!((longest.path.as_ref().map(Path::len), longest.bound), (greatest, greatest.unwrap_or(0)));
        let by_length = (0..=board.open_count() + 1).map(|length| {
            (rule.clone().with_length(Some(length as u64)), truth.get(&length).copied().unwrap_or(0))
        });
        let all_cells = rule.clone().with_all_cells();
        for (rule, count) in by_length.chain([(all_cells.clone(), all_paths(&board, &all_cells).len() as u64)]) {
            prop_assert_eq!(solver.solve(&board, &rule).verdict(), if count > 0 { Verdict::Yes } else { Verdict::No }, "{:?}", rule);
            let capped = solver.count_at_most(&board, &rule, 3);
            prop_assert_eq!((capped.count, capped.at_least), if count < 3 { (Some(count.into()), None) } else { (None, Some(3)) }, "{:?}", rule);
            prop_assert_eq!(solver.count(&board, &rule).count, Some(count.into()), "{:?}", rule);
        }
    }

    #[test]
    fn all_cells_between_fixed_ends_agrees_with_the_reference(board in testing::board(12), rule in testing::rule()) {
        let (rule, mut solver) = (rule.with_all_cells(), Solver::default());
        let count = all_paths(&board, &rule).len();
        prop_assert_eq!(solver.solve(&board, &rule).path.is_some(), count > 0);
        prop_assert_eq!(solver.count(&board, &rule).count, Some(count.into()));
    }

    #[test]
    fn each_path_belongs_to_one_part((board, rule) in prop_oneof![testing::free_case(14), testing::clue_case(14)], length in prop::option::of(0..10u64)) {
        // The reference search always begins with the first stride.
        let rule = rule.clone().with_length(length).with_revisit_start(rule.revisit_start() && rule.strides().len() == 1);
        let mut solver = Solver::default();
        let (mut queue, mut paths) = (Queue::new(&mut solver, &board, &rule, Repeats::ByLength).unwrap(), Vec::new());
        while let Some(part) = queue.next(&mut solver.meter).unwrap() {
            paths.extend(all_paths(&part.problem.board, &part.problem.rule).into_iter().map(|own| part.path(own)));
        }
        let sorted = |paths: Vec<Path>| { let mut texts: Vec<String> = paths.into_iter().map(String::from).collect(); texts.sort(); texts };
        prop_assert_eq!(sorted(paths), sorted(all_paths(&board, &rule)));
    }

    #[test]
    fn a_limit_leaves_a_true_bound((board, rule) in prop_oneof![testing::free_case(20), testing::clue_case(30)], nodes in 0..300u64) {
        let greatest = paths_by_length(&board, &rule).into_keys().last().unwrap_or(0);
        let longest = within(nodes).longest(&board, &rule);
        prop_assert!(longest.bound >= greatest);
        prop_assert!(longest.verdict() == Verdict::Unknown || longest.path.map_or(0, |path| path.len()) == greatest);
    }
}

proptest! {
    #![proptest_config(testing::seeded(12))]

    /// Here turns run out, and candidates wait.
    #[test]
    fn on_larger_boards_a_free_end_is_the_best_of_the_fixed_ones(board in testing::larger_board(5..=6), strides in 1..3u32) {
        let (start, rule) = (board.fixed_start(), Rule::pattern(&[1, 2][..strides as usize]).unwrap());
        let (board, mut solver) = (board.with_ends(start, None).unwrap(), Solver::default());
        let greatest = pairs(&board).iter().map(|pair| solver.longest(pair, &rule).bound).max().unwrap();
        prop_assert_eq!(solver.longest(&board, &rule).bound, greatest);
        prop_assert_eq!(solver.solve(&board, &rule.clone().with_length(Some(greatest as u64))).path.is_some(), greatest > 0);
        prop_assert_eq!(solver.solve(&board, &rule.clone().with_length(Some(greatest as u64 + rule.period()))).verdict(), Verdict::No);
    }
}

#[test]
fn boards_with_hardly_a_cell_have_no_path() {
    for board in [
        "X start=any target=any",
        ". start=any target=any",
        "SX target=any",
        "XD start=any",
        "X. .X start=any target=any",
    ] {
        let (board, mut solver): (Board, _) = (board.parse().unwrap(), Solver::default());
        for rule in [Rule::default(), Rule::default().with_revisit_start(true), Rule::looping()] {
            for rule in [rule.clone(), rule.clone().with_length(Some(u64::MAX)), rule.with_all_cells()] {
                assert_eq!(solver.solve(&board, &rule).verdict(), Verdict::No);
                assert_eq!(solver.longest(&board, &rule).verdict(), Verdict::No);
                assert_eq!(solver.lengths(&board, &rule).verdict(), Verdict::No);
                assert_eq!(solver.count(&board, &rule).verdict(), Verdict::No);
            }
        }
    }
}

#[test]
fn a_large_board_is_settled_by_a_few_candidates() {
    let open = Board::without_ends(100, 100, |_| true).unwrap();
    let cornerless =
        Board::without_ends(100, 100, |cell| cell != Cell::new(0, 0) && cell != Cell::new(99, 99)).unwrap();
    for rule in [Rule::default(), Rule::looping()] {
        let rule = rule.with_all_cells();
        assert_eq!(within(200_000).solve(&open, &rule).verdict(), Verdict::Yes);
        assert_eq!(within(200_000).longest(&open, &rule).verdict(), Verdict::Yes);
        assert_eq!(within(0).solve(&cornerless, &rule).verdict(), Verdict::No);
    }
}

#[test]
fn hard_candidates_hide_neither_an_easy_one_nor_a_slow_one() {
    let board = Board::without_ends(8, 8, |_| true).unwrap();
    // The rank of the one candidate that can be settled, and the nodes that it takes.
    for (rank, needed) in [(1, 10), (300, 10), (0, 1_000_000), (20, 50_000)] {
        let (mut solver, rule) = (within(100_000_000), Rule::default().with_all_cells());
        let mut turns = Queue::new(&mut solver, &board, &rule, Repeats::Kept).unwrap();
        let (mut seen, mut is_found) = (Vec::new(), false);
        while !is_found {
            let played = turns.play(&mut solver, |solver, part| {
                if !seen.contains(&part.problem.board) {
                    seen.push(part.problem.board.clone());
                }
                solver.meter.spend(if seen.get(rank) == Some(&part.problem.board) {
                    needed
                } else {
                    usize::MAX
                })?;
                is_found = true;
                Ok(())
            });
            assert_eq!(played, Ok(true), "rank {rank}");
        }
    }
}
