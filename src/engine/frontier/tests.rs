use proptest::prelude::*;

use super::dense::Strip;
use super::*;
use crate::budget::{Account, Limits};
use crate::check::check_path;
use crate::check::reference::paths_by_length;
use crate::model::{Board, Cell, Rule};
use crate::testing::{self, larger_board, reduce};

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
}

proptest! {
    #![proptest_config(testing::seeded(100))]

    #[test]
    fn the_dense_count_equals_the_hashed_count(board in larger_board(4..=9), image in 0..8usize) {
        let meter = &mut Meter::unlimited();
        let Some(reduced) = reduce(&testing::images(&board)[image], None, meter) else { return Ok(()) };
        let Some(strip) = Strip::of(&reduced.chain) else { return Ok(()) };
        let plan = Plan::new(&reduced.chain, Costs::Free, 0, false, meter).unwrap().unwrap();
        prop_assert_eq!(strip.count(meter), plan.count(meter));
    }
}

#[test]
fn a_path_is_recovered_when_most_layers_were_not_kept() {
    let board =
        Board::new(6, 60, Cell::new(0, 0), Cell::new(5, 59), |cell| cell != Cell::new(2, 31)).unwrap();
    let nodes_with = |memory| {
        let limits = Limits { memory, ..Limits::default() };
        let meter = &mut Meter::new(limits, Account::new(memory));
        let reduced = reduce(&board, None, meter).unwrap();
        let plan = Plan::new(&reduced.chain, Costs::Length, 300, false, meter).unwrap().unwrap();
        let route = plan.find(Wanted::AtCap, usize::MAX, meter).unwrap().found.unwrap();
        assert_eq!(check_path(&board, &Rule::exact(300), &reduced.chain.field.path(&route)), Ok(()));
        meter.finish()
    };
    assert!(nodes_with(1 << 20) > nodes_with(1 << 30));
}
