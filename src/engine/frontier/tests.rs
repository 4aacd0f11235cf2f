use std::time::Duration;

use num_bigint::BigUint;
use proptest::prelude::*;

use super::dense::Strip;
use super::*;
use crate::budget::{Account, Limits};
use crate::check::check_path;
use crate::check::reference::paths_by_length;
use crate::grid::field::Field;
use crate::grid::reduction::Reduction;
use crate::model::{Board, Cell, Direction, Rule, Side};
use crate::testing::{self, reduce};

/// Spreads the slots evenly over a state of `slots`, so that pieces join across all its words.
fn spread(plan: &mut Plan, slots: usize) {
    let (gap, last) = ((slots / plan.slots.max(1)).max(1) as u8, slots.max(plan.slots) as u8 - 1);
    for step in &mut plan.steps {
        let exits = step.exits[..step.exit_count.into()].iter_mut().map(|exit| &mut exit.slot);
        step.entries[..step.entry_count.into()]
            .iter_mut()
            .chain(exits)
            .for_each(|slot| *slot = last - *slot * gap);
    }
    plan.slots = usize::from(last) + 1;
}

proptest! {
    #![proptest_config(testing::seeded(600))]

    #[test]
    fn the_bounds_hold_and_the_sweep_is_exact(board in testing::board(200), mirrored: bool, slots in prop::sample::select(&[1, State::<2>::SLOTS, State::<WIDE>::SLOTS][..])) {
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
                spread(&mut plan, slots);
                prop_assert_eq!(plan.count(usize::MAX, meter).unwrap().unwrap().remove(&length).unwrap_or_default(), counts.get(&length).copied().unwrap_or(0).into());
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
}

fn meter_with(limits: Limits) -> Meter {
    Meter::new(limits, Account::new(limits.memory))
}

/// The reduction of a board with walls, fences and its endpoints anywhere.
fn fenced(rows: usize, cols: usize, seed: u64, meter: &mut Meter) -> Option<Reduction> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (walls, start, gap) =
        (rng.u8(..20).saturating_sub(5), rng.usize(..rows * cols), rng.usize(1..rows * cols));
    let [start, target] =
        [start, (start + gap) % (rows * cols)].map(|index| Cell::new(index / cols, index % cols));
    let board = Board::new(rows, cols, start, target, |cell| {
        cell == start || cell == target || rng.u8(..100) >= walls
    });
    let fence = |_| {
        let cell = Cell::new(rng.usize(..rows - 1), rng.usize(..cols - 1));
        Side::new(cell, if rng.bool() { Direction::Down } else { Direction::Right })
    };
    let fences: Vec<Side> = (0..seed % 5).map(fence).collect();
    let field = Field::of(&board.unwrap(), &fences, meter).unwrap();
    let shortest = field.shortest(meter).unwrap()?;
    Some(Reduction::new(Chain::new(field, shortest, None, meter).unwrap(), meter).unwrap())
}

fn open_square(side: usize, ends: [(usize, usize); 2]) -> Board {
    let [start, target] = ends.map(|(row, col)| Cell::new(row, col));
    Board::new(side, side, start, target, |_| true).unwrap()
}

proptest! {
    #![proptest_config(testing::seeded(150))]

    #[test]
    fn the_dense_count_equals_the_hashed_count(rows in 3..=8usize, cols in 3..=8usize, seed: u64, share in 0..=100usize) {
        let meter = &mut Meter::unlimited();
        let Some(Reduction { chain, bound, .. }) = &fenced(rows, cols, seed, meter) else { return Ok(()) };
        let shortest = chain.shortest.len() - 1;
        let [some, longest] = [share, 100].map(|share| shortest + (bound.longest() - shortest) * share / 200 * 2);
        for (costs, length) in [(Costs::Free, 0), (Costs::Length, some), (Costs::Waste(bound), some), (Costs::Waste(bound), longest)] {
            let Some(mut strip) = Strip::new(chain, costs, length, meter).unwrap() else { return Ok(()) };
            strip.keeps_cheaper = true;
            let mut plan = Plan::for_count(chain, costs, length, share % 2 == 1, meter).unwrap().unwrap();
            if matches!(costs, Costs::Length) && share % 3 == 0 {
                spread(&mut plan, State::<EXTRA_WIDE>::SLOTS);
            }
            let mut counts = plan.count(usize::MAX, meter).unwrap().unwrap();
            prop_assert_eq!(&strip.count(meter).unwrap(), &counts);
            strip.keeps_cheaper = false;
            counts.retain(|&own, _| own == length);
            prop_assert_eq!(strip.count(meter), Ok(counts));
        }
    }
}

#[test]
fn dense_counts_grow_past_every_fixed_number_of_limbs() {
    let (board, meter) =
        (Board::new(150, 5, Cell::new(9, 2), Cell::new(140, 1), |_| true), &mut Meter::unlimited());
    let chain = &reduce(&board.unwrap(), None, meter).unwrap().chain;
    let count = Strip::new(chain, Costs::Free, 0, meter).unwrap().unwrap().count(meter).unwrap();
    assert!(count[&0].bits() > 6 * 64);
    let plan = Plan::new(chain, Costs::Free, 0, false, meter).unwrap().unwrap();
    assert_eq!(plan.count(usize::MAX, meter), Ok(Some(count)));
}

#[test]
fn threads_change_neither_a_count_nor_its_nodes_nor_its_limits() {
    let reduced = reduce(&open_square(10, [(0, 0), (9, 9)]), None, &mut Meter::unlimited()).unwrap();
    let strip = Strip::new(&reduced.chain, Costs::Free, 0, &mut Meter::unlimited()).unwrap().unwrap();
    let run = |limits: Limits| {
        let meter = &mut meter_with(limits);
        (strip.count(meter), meter.finish())
    };
    let (count, nodes) = run(Limits::default());
    // OEIS A007764.
    assert_eq!(count, Ok([(0, 41_044_208_702_632_496_804u128.into())].into()));
    let limits = Limits { threads: 3, ..Limits::default() };
    assert_eq!(run(Limits { nodes: Some(nodes), memory: strip.bytes, ..limits }), (count, nodes));
    assert_eq!(run(Limits { nodes: Some(nodes / 2), ..limits }), (Err(Stop::Nodes), nodes / 2));
    assert_eq!(run(Limits { memory: strip.bytes - 1, ..limits }).0, Err(Stop::Memory));
    assert_eq!(run(Limits { time: Some(Duration::ZERO), ..limits }).0, Err(Stop::Time));
    let meter = &mut meter_with(limits);
    meter.handle.stop();
    assert_eq!(strip.count(meter), Err(Stop::Interrupted));
}

#[test]
fn paths_over_all_cells_take_fewer_states_than_all_paths() {
    let meter = &mut Meter::unlimited();
    let Reduction { chain, bound, .. } = &reduce(&open_square(9, [(0, 0), (8, 8)]), None, meter).unwrap();
    let run = |costs| {
        let meter = &mut Meter::unlimited();
        (Strip::new(chain, costs, 80, meter).unwrap().unwrap().count(meter).unwrap(), meter.finish())
    };
    let ((count, nodes), (_, all_nodes)) = (run(Costs::Waste(bound)), run(Costs::Free));
    // OEIS A001184.
    assert_eq!(count[&80], 2_688_307_514u64.into());
    assert!(2 * nodes < all_nodes, "{nodes} of {all_nodes}");
}

#[test]
fn a_length_near_the_shortest_leaves_few_states_on_a_wide_board() {
    let meter = &mut Meter::unlimited();
    let chain = &reduce(&open_square(40, [(0, 0), (39, 39)]), None, meter).unwrap().chain;
    let mut count = |length, is_wave, most_states| {
        let plan = Plan::for_count(chain, Costs::Length, length, is_wave, meter).unwrap().unwrap();
        assert_eq!(plan.slots > State::<WIDE>::SLOTS, is_wave);
        plan.count(most_states, meter).unwrap().and_then(|mut counts| counts.remove(&length))
    };
    let monotone = (1..=39u32).fold(BigUint::from(1u8), |ways, taken| ways * (79 - taken) / taken);
    assert_eq!(count(78, false, 50), Some(monotone.clone()));
    assert_eq!(count(78, true, 100), Some(monotone));
    assert!(count(80, true, 1000).is_some());
    assert_eq!(count(80, false, 1000), None);
}

#[test]
fn a_path_is_recovered_when_most_layers_were_not_kept() {
    let board =
        Board::new(6, 60, Cell::new(0, 0), Cell::new(5, 59), |cell| cell != Cell::new(2, 31)).unwrap();
    let nodes_with = |memory| {
        let meter = &mut meter_with(Limits { memory, ..Limits::default() });
        let reduced = reduce(&board, None, meter).unwrap();
        let plan = Plan::new(&reduced.chain, Costs::Length, 300, false, meter).unwrap().unwrap();
        let route = plan.find(Wanted::AtCap, usize::MAX, meter).unwrap().found.unwrap();
        assert_eq!(check_path(&board, &Rule::exact(300), &reduced.chain.field.path(&route)), Ok(()));
        meter.finish()
    };
    assert!(nodes_with(1 << 20) > nodes_with(1 << 30));
}
