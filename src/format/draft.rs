//! A board that is being read, row by row.

use super::alphabet::Legend;
use super::{Case, Format, InputError, Line, ReadOptions, Remark, Setting};
use crate::model::{Board, Cell, Role, Rule};

/// A fault in a row: its offset in the row's text, and the message.
pub(super) type Fault = (usize, String);

pub(super) const DIGITS_HINT: &str =
    "if digits are the board's symbols, name them, as in --symbols start=1,target=2,wall=3,open=0";

pub(super) struct Draft {
    /// The line and offset at which the case begins.
    origin: (Line, usize),
    /// The width, from the header or the first row.
    pub cols: Option<usize>,
    /// Rows read so far.
    pub rows: usize,
    open: Vec<u64>,
    /// The start and the target, each with whether an option set it.
    endpoints: [(Option<Cell>, bool); 2],
}

impl Draft {
    pub fn new(line: &Line, offset: usize, cols: Option<usize>, options: &ReadOptions) -> Draft {
        let endpoints = [options.start, options.target].map(|cell| (cell, cell.is_some()));
        Draft { origin: (line.clone(), offset), cols, rows: 0, open: Vec::new(), endpoints }
    }

    /// An error that points at the case as a whole.
    pub fn error(&self, message: impl Into<Remark>) -> InputError {
        self.origin.0.error(self.origin.1, message)
    }

    /// Adds the row that `text` holds, with or without spaces between its cells.
    pub fn push_row(&mut self, text: &str, legend: &Legend) -> Result<(), Fault> {
        let first_cell = text.len() - text.trim_start().len();
        if self.rows == Board::MAX_SIDE {
            return Err((first_cell, "this board has more than the limit of 4,096 rows".into()));
        }
        let width = self.cols.unwrap_or(Board::MAX_SIDE);
        let row_start = self.rows * width;
        self.open.resize((row_start + width).div_ceil(64), 0);
        let mut col = 0;
        for (offset, symbol) in text.char_indices().filter(|&(_, symbol)| symbol != ' ') {
            let role = legend.role(symbol).ok_or_else(|| (offset, unknown_symbol(symbol, legend)))?;
            if col == width {
                return Err((offset, self.wrong_width(text)));
            }
            if let Role::Start | Role::Target = role {
                self.mark(role, Cell::new(self.rows, col)).map_err(|message| (offset, message))?;
            }
            let index = row_start + col;
            self.open[index / 64] |= u64::from(role != Role::Wall) << (index % 64);
            col += 1;
        }
        if col != *self.cols.get_or_insert(col) {
            return Err((text.trim_end().len(), self.wrong_width(text)));
        }
        self.rows += 1;
        Ok(())
    }

    fn wrong_width(&self, text: &str) -> String {
        let found = cell_count(text);
        match self.cols {
            Some(cols) if found < cols && text.trim().chars().count() == cols => {
                format!("short row: expected {cols} cells, found {found}; a space is not a cell")
            }
            Some(cols) if found < cols => format!("short row: expected {cols} cells, found {found}"),
            Some(cols) => format!("long row: expected {cols} cells, found {found}"),
            None => format!("this row has {found} cells, more than the limit of 4,096 columns"),
        }
    }

    fn mark(&mut self, role: Role, cell: Cell) -> Result<(), String> {
        match &mut self.endpoints[role as usize] {
            (_, true) => {}
            (Some(first), _) => {
                return Err(format!(
                    "a second {0}: expected one {0}, and there is one at {first}",
                    role.name()
                ));
            }
            (endpoint, _) => *endpoint = Some(cell),
        }
        Ok(())
    }

    /// The finished case, under the pattern and length that its input gives.
    pub fn finish(
        mut self,
        format: Format,
        (pattern, length): (Option<Rule>, Option<u64>),
        legend: &Legend,
        options: &ReadOptions,
    ) -> Result<Case, InputError> {
        let endpoint = |role: Role| {
            self.endpoints[role as usize].0.ok_or_else(|| {
                let (name, symbols) = (role.name(), legend.name(role));
                let mark = if symbols.is_empty() { symbols } else { format!(": expected one {symbols}") };
                let setting = if role == Role::Start { Setting::Start } else { Setting::Target };
                self.error(
                    Remark::from(format!("this board has no {name}{mark}"))
                        .with_remedy("to give its place", setting),
                )
            })
        };
        let (start, target) = (endpoint(Role::Start)?, endpoint(Role::Target)?);
        let (open, cols) = (std::mem::take(&mut self.open), self.cols.unwrap_or(0));
        let board = Board::from_words(self.rows, cols, start, target, open)
            .map_err(|error| self.error(format!("in this {}×{cols} board, {error}", self.rows)))?;
        let rule = options.rule(pattern, length).ok_or_else(|| {
            self.error(
                "this case asks nothing: give --length T or --strides 1,2 \
                 (--strides 1 asks whether the target can be reached)",
            )
        })?;
        Ok(Case::new(board, rule, format))
    }
}

pub(super) fn cell_count(text: &str) -> usize {
    text.chars().filter(|&symbol| symbol != ' ').count()
}

fn unknown_symbol(symbol: char, legend: &Legend) -> String {
    let hint = match symbol.is_ascii_digit() {
        true if legend.has_digits() => "a file whose alphabet has digits has no headers",
        true => DIGITS_HINT,
        false => "--symbols names other symbols",
    };
    format!("unknown symbol `{}`: expected {}; {hint}", symbol.escape_debug(), legend.describe())
}
