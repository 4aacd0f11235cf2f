//! Seeded random boards and rules for the property tests.

use std::ops::RangeInclusive;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::budget::Meter;
use crate::check::reference::all_paths;
use crate::grid::chain::Chain;
use crate::grid::field::Field;
use crate::grid::reduction::Reduction;
use crate::model::{Board, Cell, Clues, Direction, Rule, Side};

pub fn seeded(cases: u32) -> ProptestConfig {
    let cases =
        cases * std::env::var("EXACTPATH_TEST_SCALE").ok().and_then(|scale| scale.parse().ok()).unwrap_or(1);
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1010),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A board of any shape of up to `most_cells` cells. Its open cells are few enough, or narrow
/// enough, for the reference search to list every path.
pub fn board(most_cells: usize) -> impl Strategy<Value = Board> {
    let shape = prop_oneof![4 => (2..=6usize, 2..=6usize), 2 => (1..=12usize, 1..=12usize), 1 => (1..=2usize, 1..=most_cells)];
    let shape = (shape, any::<bool>()).prop_map(move |((short, long), turned)| {
        let long = long.min(most_cells / short).max(2);
        if turned { (long, short) } else { (short, long) }
    });
    (shape, 0..40u8).prop_flat_map(|((rows, cols), walls)| {
        let cells = rows * cols;
        (prop::collection::vec(0..100u8, cells), 0..cells, 1..cells).prop_map(move |(draws, start, gap)| {
            let cell = |index: usize| Cell::new(index % cells / cols, index % cols);
            let (start, target) = (cell(start), cell(start + gap));
            // The cells nearest the start stay open, so that a large board is not all fragments.
            let mut open: Vec<Cell> = (0..cells).filter(|&index| draws[index] >= walls).map(cell).collect();
            open.sort_by_key(|&cell| cell.distance(start) + cell.distance(target));
            open.truncate(if rows.min(cols) == 1 { cells } else { 27 });
            Board::new(rows, cols, start, target, |cell| {
                cell == start || cell == target || open.contains(&cell)
            })
            .unwrap()
        })
    })
}

/// A board too large for the reference search, with the start on top and the target at the bottom.
pub fn larger_board(sides: RangeInclusive<usize>) -> impl Strategy<Value = Board> {
    (sides.clone(), sides, 0..25u8, any::<u64>()).prop_map(|(rows, cols, walls, seed)| {
        let mut rng = Rng::with_seed(seed);
        let (start, target) = (Cell::new(0, rng.usize(..cols)), Cell::new(rows - 1, rng.usize(..cols)));
        Board::new(rows, cols, start, target, |cell| {
            cell == start || cell == target || rng.u8(..100) >= walls
        })
        .unwrap()
    })
}

/// A narrow board with a few walls and as a rule more than 2⁶⁴ paths, from its top row to its bottom row.
pub fn long_board() -> impl Strategy<Value = Board> {
    (60..90usize, 4..=5usize, any::<u64>()).prop_map(|(rows, cols, seed)| {
        let mut rng = Rng::with_seed(seed);
        let (start, target) = (Cell::new(0, rng.usize(..cols)), Cell::new(rows - 1, rng.usize(..cols)));
        Board::new(rows, cols, start, target, |cell| cell == start || cell == target || rng.u8(..100) >= 6)
            .unwrap()
    })
}

/// The reduction of `board` for paths of up to `longest` steps, if it has a path.
pub fn reduce(board: &Board, longest: Option<usize>, meter: &mut Meter) -> Option<Reduction> {
    let field = Field::of(board, &[], meter).unwrap();
    let shortest = field.shortest(meter).unwrap()?;
    Some(Reduction::new(Chain::new(field, shortest, longest, meter).unwrap(), meter).unwrap())
}

/// A pattern, with or without a free start, and no length.
pub fn rule() -> impl Strategy<Value = Rule> {
    let lowered =
        prop::sample::select(vec![&[2u32][..], &[3], &[1, 1], &[1, 1, 1], &[2, 2], &[2, 4], &[1, 2, 1, 2]]);
    let strides = prop_oneof![
        3 => Just(vec![1]),
        2 => Just(vec![1, 2]),
        2 => prop::collection::vec(prop_oneof![3 => Just(1), 1 => 2..4u32], 1..5),
        1 => lowered.prop_map(Vec::from),
    ];
    (strides, prop::bool::weighted(0.25))
        .prop_map(|(strides, revisit)| Rule::pattern(&strides).unwrap().with_revisit_start(revisit))
}

/// A case with a free end, or one that asks for loops, and no length. It has up to `most_cells` cells.
pub fn free_case(most_cells: usize) -> impl Strategy<Value = (Board, Rule)> {
    (board(most_cells), rule(), 0..5u8).prop_map(|(board, rule, kind)| {
        let (start, target) = (board.fixed_start(), board.fixed_target());
        let (start, target, rule) = match kind {
            0 => (start, None, rule),
            1 => (None, target, rule),
            2 => (None, None, rule),
            3 => (start, None, Rule::looping()),
            _ => (None, None, Rule::looping()),
        };
        (board.with_ends(start, target).unwrap(), rule)
    })
}

/// A case of any kind with clues of any kinds, and no length. Most clues hold for one of its paths.
pub fn clue_case(most_cells: usize) -> impl Strategy<Value = (Board, Rule)> {
    let case = prop_oneof![2 => (board(most_cells), rule()), 1 => free_case(most_cells.min(14))];
    (case, any::<u64>()).prop_map(|((board, rule), seed)| {
        let mut rng = Rng::with_seed(seed);
        let paths = all_paths(&board, &rule);
        let path = paths.get(rng.usize(..paths.len().max(1))).cloned().unwrap_or_default();
        let open: Vec<Cell> = (0..board.cells() as u32)
            .map(|index| board.cell_at(index))
            .filter(|&cell| board.is_open(cell))
            .collect();
        let cells: Vec<Cell> =
            if path.is_empty() { open.clone() } else { path.cells(path.first_cell(&board)).collect() };
        let side =
            |rng: &mut Rng| Side::new(open[rng.usize(..open.len())], Direction::from_bits(rng.usize(..4)));
        let stop = |rng: &mut Rng| {
            let step = rng.usize(..cells.len());
            (step as u64, if rng.u8(..12) == 0 { open[rng.usize(..open.len())] } else { cells[step] })
        };
        let mut number = |most, for_loops| {
            if rng.bool() && (for_loops || !rule.is_loop()) { rng.usize(1..=most) } else { 0 }
        };
        let [fences, one_way, via, in_order, at] =
            [number(3, true), number(4, false), number(4, true), number(1, false), number(3, false)];
        let mut via: Vec<_> = (0..via).map(|_| stop(&mut rng)).collect();
        via.sort_unstable();
        let clues = Clues {
            fences: (0..fences).map(|_| side(&mut rng)).collect(),
            one_way: (0..one_way).map(|_| side(&mut rng)).collect(),
            via: via.into_iter().map(|(_, cell)| cell).collect(),
            in_order: in_order > 0,
            at: (0..at).map(|_| stop(&mut rng)).collect(),
        };
        (board, rule.with_clues(clues).unwrap())
    })
}
