//! Each engine and each bound on its own against the reference search, since in `auto` the cheap
//! stages would answer these small boards first.

use fastrand::Rng;
use proptest::prelude::*;

use super::unit::{Reduced, survey};
use super::*;
use crate::check::reference::paths_by_length;
use crate::engine::construct::pushes_in;
use crate::engine::frontier::dense::Strip;
use crate::engine::frontier::{Plan, Wanted};
use crate::engine::relax::{Relaxation, Relaxed};
use crate::grid::bound::Costs;
use crate::grid::chain::Chain;
use crate::model::{Cell, Verdict};
use crate::testing;

fn reduce(board: &Board, longest: Option<usize>, meter: &mut Meter) -> Option<Reduced> {
    let (field, shortest) = survey(board, meter).unwrap()?;
    Some(Reduced::new(Chain::new(field, shortest, longest, meter).unwrap(), meter).unwrap())
}

/// A board too large for the reference search, with the start on top and the target at the bottom.
fn larger_board() -> impl Strategy<Value = Board> {
    (4..=9usize, 4..=9usize, 0..25u8, any::<u64>()).prop_map(|(rows, cols, walls, seed)| {
        let mut rng = Rng::with_seed(seed);
        let (start, target) = (Cell::new(0, rng.usize(..cols)), Cell::new(rows - 1, rng.usize(..cols)));
        Board::new(rows, cols, start, target, |cell| {
            cell == start || cell == target || rng.u8(..100) >= walls
        })
        .unwrap()
    })
}

proptest! {
    #![proptest_config(testing::seeded(600))]

    #[test]
    fn the_bounds_hold_and_the_sweep_is_exact(board in testing::board(200), mirrored: bool, slots in prop::sample::select(&[0, 20, 40][..])) {
        let (counts, meter) = (paths_by_length(&board, &Rule::default()), &mut Meter::unlimited());
        let Some(reduced) = reduce(&board, None, meter) else { prop_assert!(counts.is_empty()); return Ok(()) };
        let (chain, longest) = (&reduced.chain, *counts.keys().last().unwrap());
        prop_assert_eq!(chain.shortest.len() - 1, *counts.keys().next().unwrap());
        prop_assert!(longest <= chain.color_bound() && longest <= reduced.bound.longest());
        for length in (chain.shortest.len() - 1..=reduced.bound.longest()).step_by(2) {
            let near = reduce(&board, Some(length), meter).unwrap();
            for (chain, costs) in [(chain, Costs::Waste(&reduced.bound)), (&near.chain, Costs::Length)] {
                let mut plan = Plan::new(chain, costs, length, mirrored, meter).unwrap().unwrap();
                // Wider states than the frontier needs must give the same answers.
                plan.slots = plan.slots.max(slots);
                prop_assert_eq!(plan.count(meter).unwrap(), counts.get(&length).copied().unwrap_or(0).into());
                for beam in [1, 3, usize::MAX] {
                    let swept = plan.find(Wanted::AtCap, beam, meter).unwrap();
                    prop_assert!(swept.is_exact || beam < usize::MAX);
                    match swept.found {
                        Some(route) => prop_assert_eq!(check_path(&board, &Rule::exact(length as u64), &chain.field.path(&route)), Ok(())),
                        None => prop_assert!(!swept.is_exact || !counts.contains_key(&length)),
                    }
                }
            }
        }
    }

    #[test]
    fn every_route_built_is_a_path(board in prop_oneof![testing::board(200), larger_board()], seed: u64, share in 0..=100usize) {
        let meter = &mut Meter::unlimited();
        let Some(reduced) = reduce(&board, None, meter) else { return Ok(()) };
        let shortest = reduced.chain.shortest.len() - 1;
        let length = shortest + (reduced.bound.longest() - shortest) * share / 200 * 2;
        let path = reduced.chain.field.path(&reduced.construct(length, 0, &mut Rng::with_seed(seed), meter).unwrap());
        prop_assert_eq!(check_path(&board, &Rule::default(), &path), Ok(()));
        let fewest = Rule::exact((path.len() - 2 * pushes_in(&path)) as u64);
        prop_assert_eq!(Solver::default().solve(&board, &fewest).verdict(), Verdict::Yes);
    }

    #[test]
    fn the_portfolios_equal_the_reference_without_the_brief_stage(board in testing::board(200), rule in testing::rule()) {
        let (mut engines, meter) = (Engines::default(), &mut Meter::unlimited());
        let counts = paths_by_length(&board, &rule);
        for length in (0..=board.open_count() as u64).map(Some).chain([None]) {
            let outcome = engines.solve_at_length(&board, &rule.clone().with_length(length), meter).unwrap();
            prop_assert_eq!(outcome.path.is_some(), length.map_or(!counts.is_empty(), |length| counts.contains_key(&(length as usize))));
        }
    }

    #[test]
    fn the_relaxation_alone_decides(board in testing::board(200), rule in testing::rule()) {
        let meter = &mut Meter::unlimited();
        match Relaxation::new(&board, &rule, meter).unwrap().run(meter).unwrap() {
            Relaxed::Path(path) => prop_assert_eq!(check_path(&board, &rule, &path), Ok(())),
            Relaxed::NoWalk => prop_assert!(paths_by_length(&board, &rule).is_empty()),
            Relaxed::Stuck => prop_assert!(false, "no list can fill on a board this small"),
        }
    }
}

proptest! {
    #![proptest_config(testing::seeded(100))]

    #[test]
    fn the_dense_count_equals_the_hashed_count(board in larger_board(), image in 0..8usize) {
        let meter = &mut Meter::unlimited();
        let Some(reduced) = reduce(&testing::images(&board)[image], None, meter) else { return Ok(()) };
        let Some(strip) = Strip::of(&reduced.chain) else { return Ok(()) };
        let plan = Plan::new(&reduced.chain, Costs::Free, 0, false, meter).unwrap().unwrap();
        prop_assert_eq!(strip.count(meter), plan.count(meter));
    }

    #[test]
    fn lengths_by_construction_equal_those_of_one_sweep(board in larger_board()) {
        let meter = &mut Meter::unlimited();
        let Some(reduced) = reduce(&board, None, meter) else { return Ok(()) };
        let plan = Plan::new(&reduced.chain, Costs::Waste(&reduced.bound), reduced.chain.shortest.len() - 1, false, meter);
        let swept = plan.unwrap().unwrap().lengths(meter).unwrap();
        prop_assert_eq!(Engines::default().lengths_by_paths(&board, &reduced, meter).unwrap().0, swept);
    }
}

#[test]
fn a_path_is_recovered_when_most_layers_were_not_kept() {
    let board =
        Board::new(6, 60, Cell::new(0, 0), Cell::new(5, 59), |cell| cell != Cell::new(2, 31)).unwrap();
    let nodes_with = |memory| {
        let limits = Limits { memory, ..Limits::default() };
        let meter = &mut Meter::new(limits, MemoryPool::new(memory));
        let reduced = reduce(&board, None, meter).unwrap();
        let plan = Plan::new(&reduced.chain, Costs::Length, 300, false, meter).unwrap().unwrap();
        let route = plan.find(Wanted::AtCap, usize::MAX, meter).unwrap().found.unwrap();
        assert_eq!(check_path(&board, &Rule::exact(300), &reduced.chain.field.path(&route)), Ok(()));
        meter.finish()
    };
    assert!(nodes_with(1 << 20) > nodes_with(1 << 30));
}
