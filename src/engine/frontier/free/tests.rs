use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::check::check_path;
use crate::check::reference::paths_by_length;
use crate::engine::frontier::Plan;
use crate::engine::frontier::dense::Strip;
use crate::engine::frontier::unrank::route;
use crate::model::Cell;
use crate::testing::{self, reduce};

/// The count of the hashed sweep, which the dense one must match wherever it is quick. So must its draws.
fn by_both_sweeps(board: &Board, rule: &Rule) -> BigUint {
    let whole = FreeCount::of(board, rule).unwrap();
    let sum = whole.sum(&mut Meter::unlimited(), |chain, costs, length, _, meter| {
        let mut counts =
            Plan::for_count(chain, costs, length, false, meter)?.unwrap().count(usize::MAX, meter)?.unwrap();
        counts.retain(|&own, _| own == length);
        if let Some(strip) = Strip::new(chain, costs, length, meter)?.filter(|strip| strip.work < 2e6) {
            assert_eq!(strip.count(meter)?, counts, "{board:?} {rule:?}");
            let ranks =
                Vec::from_iter((0..40u8).map(BigUint::from).take_while(|rank| *rank < counts.values().sum()));
            let draws = if ranks.is_empty() { Vec::new() } else { strip.draw(&ranks, meter)? };
            assert_eq!(
                HashSet::<_>::from_iter(draws.iter().map(|draw| (&draw.edges, draw.free_end))).len(),
                ranks.len()
            );
            for draw in draws {
                let path = whole.path(&chain.field, route(&chain.field, &draw.edges, draw.free_end), false);
                assert_eq!(check_path(board, rule, &path), Ok(()), "{board:?} {rule:?}");
            }
        }
        Ok(Attempt::Counted(counts))
    });
    let Ok(Attempt::Counted(counts)) = sum else { panic!("no count for {board:?}") };
    counts.values().sum()
}

/// The board with a free target, a free start, or both; or with its loops, which ignore a target.
fn freed(board: Board, kind: u8) -> (Board, Rule) {
    let start = board.fixed_start().filter(|_| kind == 0);
    let target = board.fixed_target().filter(|_| kind % 2 == 1);
    (board.with_ends(start, target).unwrap(), if kind == 3 { Rule::looping() } else { Rule::default() })
}

fn sum_over_fixed_ends(board: &Board, length: Option<usize>) -> BigUint {
    let cells = |end: Option<Cell>| {
        let all = (0..board.cells() as u32).map(|index| board.cell_at(index));
        all.filter(move |&cell| end.is_none_or(|end| end == cell))
    };
    let count = |ends: (Cell, Cell)| {
        let (board, meter) =
            (board.clone().with_ends(Some(ends.0), Some(ends.1)).ok()?, &mut Meter::unlimited());
        let reduced = reduce(&board, None, meter)?;
        let costs = match length {
            None => Costs::Free,
            Some(length) if (length + reduced.chain.shortest.len()).is_multiple_of(2) => return None,
            Some(length) if length > reduced.bound.longest() => return None,
            Some(_) => Costs::Waste(&reduced.bound),
        };
        let plan = Plan::new(&reduced.chain, costs, length.unwrap_or(0), false, meter).unwrap().unwrap();
        plan.count(usize::MAX, meter).unwrap()?.remove(&length.unwrap_or(0))
    };
    let pairs = cells(board.fixed_start())
        .flat_map(|start| cells(board.fixed_target()).map(move |target| (start, target)));
    pairs.filter_map(count).sum()
}

proptest! {
    #![proptest_config(testing::seeded(120))]

    #[test]
    fn both_sweeps_equal_the_reference_at_every_length(board in testing::board(24), kind in 0..4u8) {
        let (board, rule) = freed(board, kind);
        let counts = paths_by_length(&board, &rule);
        prop_assert_eq!(by_both_sweeps(&board, &rule), counts.values().sum::<u64>().into());
        for length in 0..board.open_count() + 2 {
            let count = by_both_sweeps(&board, &rule.clone().with_length(Some(length as u64)));
            prop_assert_eq!(count, counts.get(&length).copied().unwrap_or(0).into(), "at {}", length);
        }
    }
}

proptest! {
    #![proptest_config(testing::seeded(24))]

    #[test]
    fn both_sweeps_equal_the_sum_over_fixed_ends(board in testing::larger_board(4..=7), kind in 0..3u8, short_by in prop::option::weighted(0.8, 1..16usize), flips: bool) {
        // Both ends take a count for each pair of cells, which only a small board can afford.
        let kind = if board.open_count() > 26 { kind % 2 } else { kind };
        let length = short_by.map(|cells| if flips { cells + 4 } else { board.open_count().saturating_sub(cells) });
        let (board, rule) = freed(board, kind);
        let count = by_both_sweeps(&board, &rule.with_length(length.map(|length| length as u64)));
        prop_assert_eq!(count, sum_over_fixed_ends(&board, length));
    }
}

#[test]
fn a_count_with_a_free_end_outgrows_a_limb() {
    let board =
        Board::without_ends(48, 3, |_| true).unwrap().with_ends(Some(Cell::new(20, 1)), None).unwrap();
    let both_free = board.clone().with_ends(None, None).unwrap();
    assert_eq!(by_both_sweeps(&board, &Rule::default()), sum_over_fixed_ends(&board, None));
    let from_each_start = (0..board.cells() as u32).map(|start| {
        by_both_sweeps(&board.clone().with_ends(Some(board.cell_at(start)), None).unwrap(), &Rule::default())
    });
    let count = by_both_sweeps(&both_free, &Rule::default());
    assert!(count.bits() > 64);
    assert_eq!(count, from_each_start.sum());
}

#[test]
fn open_squares_have_their_published_counts() {
    let count = |side, rule| by_both_sweeps(&Board::without_ends(side, side, |_| true).unwrap(), &rule);
    // OEIS A096969, A003763 and A140517.
    assert_eq!(count(7, Rule::default().with_all_cells()), 27_070_560u32.into());
    assert_eq!(count(8, Rule::looping().with_all_cells()), 4_638_576u32.into());
    assert_eq!(count(8, Rule::looping()), 603_841_648_931u64.into());
}

#[test]
fn a_sweep_says_when_it_does_not_apply_or_would_not_pay() {
    let open = |side| Board::without_ends(side, side, |_| true).unwrap();
    let (rule, meter) = (Rule::default(), &mut Meter::unlimited());
    let mut attempt = |side, allowance| FreeCount::of(&open(side), &rule).unwrap().attempt(allowance, meter);
    assert!(matches!(attempt(6, 1e6), Ok(Attempt::Counted(_))));
    assert!(matches!(attempt(16, 1e6), Ok(Attempt::NotYet)));
    assert!(matches!(attempt(70, f64::INFINITY), Ok(Attempt::TooLarge)));
    assert!(FreeCount::of(&open(4), &Rule::ONE_TWO).is_none());
    assert!(FreeCount::of(&open(4), &rule.with_revisit_start(true)).is_none());
}
