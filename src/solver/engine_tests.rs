//! Each engine on its own, since in `auto` the cheap stages would answer these boards first.

use fastrand::Rng;
use proptest::prelude::*;

use super::schedule::Task;
use super::*;
use crate::check::check_path;
use crate::check::reference::paths_by_length;
use crate::engine::{
    Engine, Goal, Job, Standing, Turn, construct, cores, deduce, frontier, relax, reroute, rooms, search,
    separators,
};
use crate::model::{Cell, Clues, Direction, Features, Path, Side, Verdict};
use crate::testing::{self, larger_board};

/// Whether an engine alone must settle a goal, on a problem that it honors.
type Duty = fn(Goal, Features) -> bool;

const ALONE: &[(&str, &[Entry], Duty)] = &[
    ("construct", &[construct::ENGINE, IDLE], |_, _| false),
    ("cores", &[cores::ENGINE], |goal, _| goal == Goal::Longest),
    ("deduce", &[deduce::ENGINE], |goal, features| {
        !features.take_any_route()
            && (goal == Goal::Any
                || !features.can_be_swept() && matches!(goal, Goal::Exactly(_) | Goal::Longest))
    }),
    ("tours", &[deduce::OF_ANY_LENGTH, construct::ENGINE, IDLE], |_, _| false),
    ("reroute", &[relax::ENGINE, reroute::ENGINE, IDLE], |_, _| false),
    ("frontier", &[frontier::ENGINE], |goal, features| {
        goal != Goal::Lengths && (goal != Goal::Any || features.take_any_route())
    }),
    ("separators", &[separators::AT_ONCE], |_, _| true),
    ("rooms", &[rooms::AT_ONCE, IDLE], |_, _| false),
    ("relax", &[relax::ENGINE], |goal, _| goal == Goal::Any),
    ("search", &[search::ENGINE], |goal, features| {
        goal != Goal::Lengths && (goal != Goal::Count(None) || !features.can_be_swept())
    }),
    ("all", ENGINES, |goal, _| goal != Goal::Lengths),
];

const IDLE: Entry = Entry { start: idle, ..search::ENGINE };

/// Keeps the rounds going beside an engine that refutes nothing, and does nothing itself.
fn idle(_: &Job) -> Option<Box<dyn Engine>> {
    struct Idle;
    impl Engine for Idle {
        fn turn(&mut self, job: &mut Job) -> Result<Turn, Stop> {
            job.meter.spend(1).map(|()| if job.round < 4 { Turn::Paused } else { Turn::Retired })
        }
    }
    Some(Box::new(Idle))
}

fn solver_with(engines: &'static [Entry], nodes: Option<u64>) -> Solver {
    Solver { engines, ..Solver::new(Config::default(), Limits { nodes, ..Limits::default() }) }
}

fn parts(board: &Board, rule: &Rule, goal: Goal) -> Vec<Part> {
    let (mut solver, rule) =
        (Solver::default(), rule.clone().with_length(goal.length().map(|length| length as u64)));
    let mut queue = Queue::new(&mut solver, board, &rule, Repeats::Kept).unwrap();
    std::iter::from_fn(|| queue.next(&mut solver.meter).unwrap()).collect()
}

/// Holds what one engine finds for `goal` to the number of paths of each length.
fn assert_true_to(
    solver: &mut Solver,
    board: &Board,
    rule: &Rule,
    goal: Goal,
    truth: &[(usize, u64)],
) -> bool {
    let parts = parts(board, rule, goal);
    let own = |part: &Part| match goal {
        Goal::Exactly(length) => Goal::Exactly(part.own_length(length)),
        Goal::Count(length) => Goal::Count(length.map(|length| part.own_length(length))),
        goal => goal,
    };
    let mut tasks: Vec<Task> = parts.iter().map(|part| Task::new(&part.problem, own(part))).collect();
    let is_settled = solver
        .measure(|solver| {
            parts.iter().zip(&mut tasks).try_for_each(|(part, task)| solver.schedule(part, task))
        })
        .is_ok();
    let is_wanted = |length: &usize| goal.length().is_none_or(|wanted| wanted == *length);
    let (mut best, mut bound, mut count, mut lengths) = (Vec::new(), 0, 0, Vec::new());
    for (part, task) in parts.iter().zip(&tasks) {
        let Standing { best: path, bound: own_bound, count: own_count, lengths: own_lengths, .. } =
            &task.standing;
        let completes_pattern = |path: &Path| (path.len() as u64).is_multiple_of(rule.period());
        if let Some(path) = path.clone().map(|path| part.path(path)).filter(completes_pattern) {
            assert_eq!(check_path(board, rule, &path), Ok(()));
            best.push(path.len());
        }
        bound = bound.max(part.length(board.cells().min(*own_bound)));
        count += u64::try_from(own_count).unwrap();
        lengths.extend(own_lengths.iter().map(|&length| part.length(length)));
    }
    let wanted: Vec<(usize, u64)> = truth.iter().copied().filter(|(length, _)| is_wanted(length)).collect();
    assert!(wanted.iter().all(|&(length, _)| length <= bound), "{goal:?}: bound {bound}");
    lengths.sort_unstable();
    lengths.dedup();
    match goal {
        _ if !is_settled => {}
        Goal::Any | Goal::Exactly(_) => {
            assert_eq!(best.iter().any(is_wanted), !wanted.is_empty(), "{goal:?}")
        }
        Goal::Longest => assert_eq!(best.iter().max(), wanted.last().map(|(length, _)| length)),
        Goal::Lengths => assert!(lengths.iter().eq(wanted.iter().map(|(length, _)| length))),
        Goal::Count(_) => assert_eq!(count, wanted.iter().map(|(_, count)| count).sum::<u64>(), "{goal:?}"),
    }
    is_settled
}

proptest! {
    #![proptest_config(testing::seeded(2000))]

    #[test]
    fn each_engine_alone_equals_the_reference((board, rule) in prop_oneof![2 => (testing::board(200), testing::rule()), 1 => testing::clue_case(200)], engine in 0..ALONE.len()) {
        prop_assume!(rule.is_plain_on(&board));
        let (name, engines, duty) = ALONE[engine];
        let truth: Vec<(usize, u64)> = paths_by_length(&board, &rule).into_iter().collect();
        let lengths = (0..=board.open_count()).step_by(rule.period() as usize);
        let goals = [Goal::Any, Goal::Longest, Goal::Lengths, Goal::Count(None)];
        for goal in goals.into_iter().chain(lengths.flat_map(|length| [Goal::Exactly(length), Goal::Count(Some(length))])) {
            let is_honored = |features: Features| engines.iter().any(|entry| features.are_within(entry.honors));
            let is_due = parts(&board, &rule, goal).iter().map(|part| part.problem.features()).all(|features| is_honored(features) && duty(goal, features));
            let is_settled = assert_true_to(&mut solver_with(engines, (!is_due).then_some(5000)), &board, &rule, goal, &truth);
            prop_assert!(is_settled || !is_due, "{name}: {goal:?}");
        }
    }
}

proptest! {
    #![proptest_config(testing::seeded(100))]

    #[test]
    fn each_engine_alone_equals_the_sweep_on_larger_boards(board in larger_board(5..=9), engine in 0..ALONE.len(), shortfall in 0..4usize) {
        let (rule, mut sweep) = (Rule::default(), solver_with(&[frontier::ENGINE], None));
        let longest = sweep.longest(&board, &rule).bound;
        let lengths = [longest.saturating_sub(2 * shortfall), longest, longest + 2];
        let count = |length| u64::try_from(sweep.count(&board, &Rule::exact(length as u64)).count.unwrap()).unwrap();
        let truth: Vec<(usize, u64)> = lengths.into_iter().zip(lengths.map(count)).skip(usize::from(shortfall == 0)).filter(|&(_, count)| count > 0).collect();
        for goal in [Goal::Longest, Goal::Exactly(lengths[0]), Goal::Exactly(lengths[2]), Goal::Count(Some(lengths[0]))] {
            assert_true_to(&mut solver_with(ALONE[engine].1, Some(50_000)), &board, &rule, goal, &truth);
        }
    }

    /// Boards of one, two and four words a color, narrow enough for the plain search to list.
    #[test]
    fn the_search_by_periods_equals_the_listing_search(board in prop_oneof![larger_board(5..=8), larger_board(9..=21)], rule in testing::rule(), periods in 1..8u64) {
        let mut listing = Solver::new(Config::search(Techniques::LIGHT), Limits { nodes: Some(3000), ..Limits::default() });
        let mut by_periods = solver_with(&[search::ENGINE], None);
        let short = crate::model::Ladder::of(&board, &rule).map(|ladder| ladder.least as u64 + periods * ladder.step as u64);
        for rule in [rule.clone().with_length(None), rule.clone().with_length(short)] {
            if let Some(count) = listing.count(&board, &rule).count.filter(|_| rule.strides().windows(2).any(|pair| pair[0] != pair[1])) {
                prop_assert_eq!(by_periods.count(&board, &rule).count, Some(count));
                if rule.length().is_none() {
                    prop_assert_eq!(by_periods.longest(&board, &rule).bound, listing.longest(&board, &rule).bound);
                }
            }
        }
    }

    #[test]
    fn the_cores_equal_the_sweep_on_boards_of_many_windows(board in larger_board(9..=12)) {
        let rule = Rule::default();
        let longest = solver_with(&[frontier::ENGINE], None).longest(&board, &rule).bound;
        prop_assert_eq!(solver_with(&[cores::ENGINE], None).longest(&board, &rule).bound, longest);
    }

    #[test]
    fn the_cores_equal_the_search_under_patterns(board in larger_board(7..=9), strides in prop::sample::select(vec![&[1u32, 2][..], &[2, 1], &[2, 1, 1], &[1, 3], &[2, 3], &[1, 2, 3]]), revisit: bool) {
        let rule = Rule::pattern(strides).unwrap().with_revisit_start(revisit);
        let searched = Solver::new(Config::search(Techniques::LIGHT), Limits { nodes: Some(200_000), ..Limits::default() }).longest(&board, &rule);
        let longest = solver_with(&[cores::ENGINE], None).longest(&board, &rule);
        prop_assert_ne!(longest.verdict(), Verdict::Unknown);
        prop_assert!((searched.path.map_or(0, |path| path.len())..=searched.bound).contains(&longest.bound));
    }

    #[test]
    fn rerouting_fills_most_of_an_open_board_under_a_pattern(side in 12..=24usize, share in 20..=75usize) {
        let board = Board::new(side, side, Cell::new(0, 0), Cell::new(side - 1, side - 1), |_| true).unwrap();
        let rule = Rule::ONE_TWO.with_length(Some(((side * side * share / 100).max(3 * side) / 6 * 6) as u64));
        let outcome = solver_with(&[relax::ENGINE, reroute::ENGINE, IDLE], None).solve(&board, &rule);
        prop_assert_eq!(outcome.verdict(), Verdict::Yes);
    }

    #[test]
    fn lengths_by_descent_equal_those_of_one_sweep(board in larger_board(4..=9)) {
        let (mut solver, rule) = (Solver::default(), Rule::default());
        let mut census = Census::new(&board, &rule, true);
        solver.take_census(&mut census).unwrap();
        let mut is_feasible = |length: &usize| solver.count(&board, &Rule::exact(*length as u64)).verdict() == Verdict::Yes;
        let counted: Vec<usize> = (1..=board.open_count()).filter(|length| is_feasible(length)).collect();
        prop_assert!((1..=census.bound()).filter(|&length| census.has(length)).eq(counted.clone()));
        prop_assert_eq!(solver.lengths(&board, &rule).lengths, Some(counted));
    }

    /// The linear passes and the first two rounds of turns grow with the board alone.
    #[test]
    fn auto_decides_what_a_preset_does_within_a_multiple_of_its_nodes(board in larger_board(9..=20), rule in testing::rule(), share in 10..90usize) {
        let Some(crate::model::Ladder { least, .. }) = crate::model::Ladder::of(&board, &rule) else { return Ok(()) };
        let rule = rule.clone().with_length(Some((least + board.open_count() * share / 100 / rule.length_step() * rule.length_step()) as u64));
        // On a board too large for a bitboard, each node of `full` is itself a linear pass.
        for (name, preset) in Techniques::PRESETS.into_iter().filter(|&(name, _)| name != "full" || board.cells() <= 256) {
            let mut search = Solver::new(Config::search(preset), Limits { nodes: Some(5000), ..Limits::default() });
            let verdict = search.solve(&board, &rule).verdict();
            if verdict != Verdict::Unknown {
                // A node of `full` takes a dozen times as long as most, so it gets fewer of them.
                let nodes = if name == "full" { 256 } else { 64 } * search.stats().nodes() + 100 * board.cells() as u64;
                prop_assert_eq!(solver_with(ENGINES, Some(nodes)).solve(&board, &rule).verdict(), verdict);
            }
        }
    }
}

proptest! {
    #![proptest_config(testing::seeded(12))]

    /// Here a count has several limbs, a set of lengths several words, and a join several turns.
    #[test]
    fn separators_equal_the_sweep_on_long_boards(board in testing::long_board(), share in 0..100usize) {
        let rule = Rule::default();
        let (mut sweep, mut tables) = (solver_with(&[frontier::ENGINE], None), solver_with(&[separators::AT_ONCE], None));
        prop_assert_eq!(tables.count(&board, &rule).count, sweep.count(&board, &rule).count);
        let lengths = sweep.lengths(&board, &rule).lengths.unwrap();
        prop_assert_eq!(tables.lengths(&board, &rule).lengths, Some(lengths.clone()));
        prop_assert_eq!(tables.longest(&board, &rule).path.map(|path| path.len()), lengths.last().copied());
        if let Some(&length) = lengths.get(lengths.len() * share / 100) {
            let rule = Rule::exact(length as u64);
            prop_assert_eq!(tables.solve(&board, &rule).path.map(|path| path.len()), Some(length));
            prop_assert_eq!(tables.count(&board, &rule).count, sweep.count(&board, &rule).count);
        }
    }
}

/// Up to three by four small rooms with doors, a few more walls and fences, and the ends anywhere.
fn small_rooms(rng: &mut Rng) -> (Board, Rule) {
    let [height, width] = [(); 2].map(|()| rng.usize(4..=5));
    let (rows, cols) = (height * rng.usize(2..=4) - 1, width * rng.usize(2..=3) - 1);
    let mut place = || Cell::new(rng.usize(..rows), rng.usize(..cols));
    let (start, cells) = (place(), [(); 4].map(|()| place()));
    let target = std::iter::repeat_with(place).find(|&cell| cell != start).unwrap();
    let is_wall = |Cell { row, col }| row % height == height - 1 || col % width == width - 1;
    let is_open =
        |cell| cell == start || cell == target || rng.u8(..100) >= if is_wall(cell) { 72 } else { 2 };
    let board = Board::new(rows, cols, start, target, is_open).unwrap();
    let fences =
        cells[rng.usize(..=4)..].iter().map(|&cell| Side::new(cell, Direction::from_bits(rng.usize(..4))));
    let fences = fences.filter(|fence| fence.is_passage_on(&board)).collect();
    (board, Rule::default().with_clues(Clues { fences, ..Clues::default() }).unwrap())
}

#[test]
fn the_tables_of_rooms_equal_the_sweep() {
    let (mut rng, boards) = (Rng::with_seed(1010), testing::seeded(300).cases);
    let mut settled_by_tables = 0;
    for _ in 0..boards {
        let (board, rule) = small_rooms(&mut rng);
        let longest = solver_with(&[frontier::ENGINE], None).longest(&board, &rule).bound;
        let mut tables = solver_with(&[rooms::AT_ONCE, IDLE], Some(200_000));
        let truth = [(longest, 1)];
        for goal in [Goal::Longest, Goal::Exactly(longest), Goal::Exactly(longest + 2)] {
            assert_true_to(&mut tables, &board, &rule, goal, &truth[..usize::from(longest > 0)]);
        }
        settled_by_tables += u32::from(tables.longest(&board, &rule).reason == Reason::Separators);
    }
    assert!(12 * settled_by_tables > boards, "{settled_by_tables} of {boards}");
}

/// Seven by seven rooms of five by five cells, with a door in each wall.
fn rooms() -> Board {
    let is_door = |along: usize, wall: usize| along % 6 == (along / 6 * 3 + wall / 6 * (along / 6 + 2)) % 5;
    let is_open = |Cell { row, col }| match (row % 6, col % 6) {
        (5, _) => is_door(col, row),
        (_, 5) => is_door(row, col),
        _ => true,
    };
    Board::new(41, 41, Cell::new(0, 0), Cell::new(40, 40), is_open).unwrap()
}

#[test]
fn auto_settles_rooms_in_few_nodes_and_little_memory() {
    let limits = Limits { nodes: Some(20_000_000), memory: 32 << 20, ..Limits::default() };
    let (mut solver, board) = (Solver::new(Config::default(), limits), rooms());
    let longest = solver.longest(&board, &Rule::default());
    assert_eq!(longest.verdict(), Verdict::Yes);
    let mut count = |length: usize| solver.count(&board, &Rule::exact(length as u64)).verdict();
    assert_eq!([count(longest.bound), count(longest.bound + 2)], [Verdict::Yes, Verdict::No]);
    assert_eq!(solver.count(&board, &Rule::default()).reason, Reason::Separators);
}

#[test]
fn separators_retire_when_their_tables_do_not_fit() {
    let limits = Limits { memory: 1 << 20, ..Limits::default() };
    let mut solver = Solver { engines: &[separators::ENGINE], ..Solver::new(Config::default(), limits) };
    assert_eq!(solver.longest(&rooms(), &Rule::default()).reason, Reason::MemoryLimit);
}
