//! A board's cells as they were read, and the one step from there to a case.

use super::alphabet::Legend;
use super::line::Place;
use super::{Case, Format, InputError, ReadOptions, Remark, Setting};
use crate::model::{Board, Cell, Error, Role, Rule};

#[derive(Clone)]
pub(super) struct Terrain {
    pub rows: usize,
    pub cols: usize,
    open: Vec<u64>,
    /// The start and the target that the input gives.
    pub endpoints: [Option<Cell>; 2],
}

/// What the input asks of a board.
#[derive(Default)]
pub(super) struct Asked {
    pub pattern: Option<Rule>,
    pub length: Option<u64>,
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
        Ok(Terrain { rows, cols, open, endpoints })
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
        let Terrain { rows, cols, open, endpoints } = self;
        let endpoint = |role: Role, given: Option<Cell>, setting: Setting| {
            given.or(endpoints[role as usize]).ok_or_else(|| {
                let (name, symbols) = (role.name(), legend.name(role));
                let mark = if symbols.is_empty() { symbols } else { format!(": expected one {symbols}") };
                let remark = Remark::from(format!("this board has no {name}{mark}"));
                origin.error(remark.with_remedy("to give its place", setting))
            })
        };
        let start = endpoint(Role::Start, options.start, Setting::Start)?;
        let target = endpoint(Role::Target, options.target, Setting::Target)?;
        let board = Board::from_words(rows, cols, start, target, open)
            .map_err(|error| origin.error(format!("in this {rows}×{cols} board, {error}")))?;
        let rule = options.rule(asked.pattern, asked.length).ok_or_else(|| {
            origin.error(
                Remark::from("this case asks nothing")
                    .with_remedy("for a length", Setting::Length)
                    .with_remedy("for a pattern", Setting::Pattern(&[1, 2]))
                    .with_remedy("to ask whether the target can be reached", Setting::Pattern(&[1])),
            )
        })?;
        Ok(Case::new(board, rule, format))
    }
}
