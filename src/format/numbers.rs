//! Boards of numbers, as Zip, Numbrix and their kin are printed.

use std::fmt;
use std::str::FromStr;

use super::{Case, End, drawing};
use crate::model::{Cell, Clues};

/// What the numbers on a board mean. The path uses every cell, unless a length is given.
///
/// ```
/// use exactpath::{Numbers, ReadOptions, Reader};
///
/// let mut options = ReadOptions::default();
/// options.numbers = Some(Numbers::Steps);
/// let case = Reader::new(&b"1,,\n,,4"[..], options).next().unwrap()?;
/// assert_eq!(Numbers::Steps.board_of(&case).unwrap(), "1 . .\n. . 4\n");
/// # Ok::<(), exactpath::InputError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Numbers {
    /// The path meets them in rising order, and the lowest and the highest are its ends.
    Order,
    /// The cell with number *k* is the path's *k*th. An end is free unless its number is there.
    Steps,
}

impl Numbers {
    /// Turns `numbers` into clues, and into the ends that are neither `given` nor `marked`. `last` is
    /// the number of a path's last cell.
    pub(super) fn apply(
        self,
        mut numbers: Vec<(u64, Cell)>,
        last: Option<u64>,
        given: &mut [Option<End>; 2],
        marked: &mut [Option<Cell>; 2],
        clues: &mut Clues,
    ) {
        numbers.sort_unstable_by_key(|&(number, _)| number);
        let [needs_start, needs_target] = [0, 1].map(|end| given[end].is_none() && marked[end].is_none());
        let mut numbers = &numbers[..];
        if needs_start && numbers.first().is_some_and(|&(number, _)| self == Numbers::Order || number == 1) {
            marked[0] = numbers.split_off_first().map(|&(_, cell)| cell);
        }
        if self == Numbers::Order {
            if needs_target {
                marked[1] = numbers.split_off_last().map(|&(_, cell)| cell);
            }
            (clues.via, clues.in_order) = (numbers.iter().map(|&(_, cell)| cell).collect(), true);
            return;
        }
        // The last number stays a clue too, since it holds under questions that take no length.
        clues.at = numbers.iter().map(|&(number, cell)| (number - 1, cell)).collect();
        if needs_target {
            marked[1] = numbers.iter().find(|&&(number, _)| Some(number) == last).map(|&(_, cell)| cell);
        }
        for (given, marked) in given.iter_mut().zip(marked) {
            *given = given.or(marked.is_none().then_some(End::Any));
        }
    }

    /// `case` as a board of numbers, which reads back as a case with the same paths. Fences are drawn
    /// between its cells. `None` if such a board cannot say all that the case does.
    pub fn board_of(self, Case { board, rule, .. }: &Case) -> Option<String> {
        let Clues { fences, one_way, via, in_order, at } = rule.clues();
        let is_plain = one_way.is_empty() && rule.is_unit() && !rule.is_loop() && !rule.revisit_start();
        (is_plain && rule.uses_all_cells()).then_some(())?;
        let (start, target) = (board.fixed_start(), board.fixed_target());
        let mut numbers: Vec<(u64, Cell)> = match self {
            Numbers::Order if at.is_empty() && (*in_order || via.len() < 2) => {
                let mut cells = [&[start?], &via[..], &[target?]].concat();
                cells.dedup();
                (1..).zip(cells).collect()
            }
            Numbers::Steps if via.is_empty() => {
                let ends =
                    [start.map(|cell| (1, cell)), target.map(|cell| (board.open_count() as u64, cell))];
                at.iter()
                    .map(|&(step, cell)| (step.saturating_add(1), cell))
                    .chain(ends.into_iter().flatten())
                    .collect()
            }
            _ => return None,
        };
        numbers.sort_unstable();
        numbers.dedup();
        let mut cells = vec![0; board.cells()];
        for (index, &(number, cell)) in numbers.iter().enumerate() {
            let taken = std::mem::replace(cells.get_mut(cell.row * board.cols() + cell.col)?, number);
            (board.is_open(cell) && taken == 0 && (index == 0 || numbers[index - 1].0 != number))
                .then_some(())?;
        }
        let width = numbers.last().map_or(1, |(number, _)| number.to_string().len());
        let text = |cell: Cell| match cells[cell.row * board.cols() + cell.col] {
            0 => format!("{:>width$}", if board.is_open(cell) { '.' } else { 'X' }),
            number => format!("{number:>width$}"),
        };
        // In one column, nothing else would keep the digits of a number together.
        if !fences.is_empty() || board.cols() == 1 {
            return drawing::draw(board, rule.clues(), width, text);
        }
        let row =
            |row| (0..board.cols()).map(|col| text(Cell::new(row, col))).collect::<Vec<_>>().join(" ") + "\n";
        Some((0..board.rows()).map(row).collect())
    }
}

impl FromStr for Numbers {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Numbers, &'static str> {
        let is_named = |numbers: &Numbers| numbers.to_string().eq_ignore_ascii_case(text);
        [Numbers::Order, Numbers::Steps].into_iter().find(is_named).ok_or("expected `order` or `steps`")
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["order", "steps"][*self as usize])
    }
}
