//! A board's cells as they were read, and the one step from there to a case.

use super::alphabet::{Legend, Note};
use super::asked::Asked;
use super::line::Place;
use super::{Case, Format, InputError, ReadOptions, Remark, Setting};
use crate::model::{Board, Cell, Clues, Direction, Error, Role, Side};

/// How an error begins when the board itself was read, and an end or a clue does not fit it.
pub(super) const MISPLACED: &str = "in this";

#[derive(Clone)]
pub(super) struct Terrain {
    pub rows: usize,
    pub cols: usize,
    open: Vec<u64>,
    /// The start and the target that the input gives.
    pub endpoints: [Option<Cell>; 2],
    clues: Clues,
    numbers: Vec<(u64, Cell)>,
}

impl Terrain {
    /// `roles` has `rows` × `cols` items, row by row.
    pub fn new(rows: usize, cols: usize, roles: impl Iterator<Item = Role>) -> Result<Terrain, Error> {
        Board::check_size(rows, cols)?;
        let (mut open, mut endpoints) = (vec![0; (rows * cols).div_ceil(64)], [None; 2]);
        roles.enumerate().for_each(|(index, role)| {
            open[index / 64] |= u64::from(role != Role::Wall) << (index % 64);
            if let Role::Start | Role::Target = role {
                endpoints[role as usize] = Some(Cell::new(index / cols, index % cols));
            }
        });
        Ok(Terrain { rows, cols, open, endpoints, clues: Clues::default(), numbers: Vec::new() })
    }

    pub fn note(&mut self, cell: Cell, note: Note) {
        match note {
            // Its other sides lead only into it.
            Note::Arrow(way) => {
                let sides =
                    Direction::ALL.into_iter().filter(|&side| side != way).map(|side| Side::new(cell, side));
                let inner =
                    sides.filter(|side| side.beyond().row < self.rows && side.beyond().col < self.cols);
                self.clues.one_way.extend(inner.map(Side::flipped));
            }
            Note::Fence(side) => self.clues.fences.push(Side::new(cell, side)),
            Note::Number(number) => self.numbers.push((number, cell)),
            Note::Empty => {}
        }
    }

    /// Stands in for ends that no board can have, by a start that has no open neighbor. True if
    /// it had to: one is a wall, or both are the same.
    pub fn set_any_ends(&mut self, start: Cell, target: Cell) -> bool {
        self.endpoints = [Some(start), Some(target)];
        let index = |cell: Cell| cell.row * self.cols + cell.col;
        let is_inside = |cell: Cell| cell.row < self.rows && cell.col < self.cols;
        let is_open = |cell: Cell| self.open[index(cell) / 64] >> (index(cell) % 64) & 1 == 1;
        if !is_inside(start) || !is_inside(target) || start != target && is_open(start) && is_open(target) {
            return false;
        }
        let near = (start.row.saturating_sub(1)..start.row + 2)
            .flat_map(|row| (start.col.saturating_sub(1)..start.col + 2).map(move |col| Cell::new(row, col)));
        for cell in near.filter(|&cell| is_inside(cell) && start.distance(cell) < 2).chain([target]) {
            let (word, bit) = (&mut self.open[index(cell) / 64], 1 << (index(cell) % 64));
            *word = if start.distance(cell) == 1 { *word & !bit } else { *word | bit };
        }
        self.endpoints[1] = Some(target).filter(|&target| start.distance(target) > 1);
        true
    }

    /// The case that begins at `origin`, with the options applied.
    pub fn into_case(
        self,
        origin: &Place,
        format: Format,
        asked: Asked,
        legend: &Legend,
        options: &ReadOptions,
    ) -> Result<Case, InputError> {
        let Terrain { rows, cols, open, mut endpoints, mut clues, numbers } = self;
        let mut asked = asked.under(options);
        if let Some(meaning) = options.numbers {
            if numbers.is_empty() && endpoints == [None; 2] {
                return Err(origin.error("this board has no number"));
            }
            asked.all_cells |= asked.length.is_none() && !options.any_length;
            let open_cells = open.iter().map(|word| u64::from(word.count_ones())).sum();
            let last =
                asked.length.map(|length| length.saturating_add(1)).or(asked.all_cells.then_some(open_cells));
            meaning.apply(numbers, last, &mut asked.ends, &mut endpoints, &mut clues);
        }
        asked.clues = clues.joined(&asked.clues);
        let misplaced = |error| origin.error(format!("{MISPLACED} {rows}×{cols} board, {error}"));
        let end = |role: Role, setting: Setting| match (asked.ends[role as usize], endpoints[role as usize]) {
            (Some(given), _) => given.on(rows, cols).map_err(misplaced),
            (None, None) if !asked.looping => {
                let (name, symbols) = (role.name(), legend.name(role));
                let mark = if symbols.is_empty() { symbols } else { format!(": expected one {symbols}") };
                let remark = Remark::from(format!("this board has no {name}{mark}"));
                Err(origin.error(remark.with_remedy("to give its place", setting)))
            }
            (None, marked) => Ok(marked),
        };
        let (start, target) = (end(Role::Start, Setting::Start)?, end(Role::Target, Setting::Target)?);
        let board = Board::from_words_without_ends(rows, cols, open)
            .and_then(|walls| walls.with_ends(start, target))
            .map_err(misplaced)?;
        asked.clues.check_on(&board).map_err(misplaced)?;
        let rule = asked.rule(options).map_err(|remark| origin.error(remark))?.on(&board);
        Ok(Case { unit: options.unit, ..Case::new(board, rule, format) })
    }
}
