//! `Board`.

use exactpath::{Cell, End, ReadOptions, Rule};
use pyo3::prelude::*;

use crate::keywords::{Dict, Keywords, parsed, spelled};
use crate::reading::{self, applied, listed};
use crate::values::{Object, Pickled, board_svg, is_shown, pair, value_error};

/// A grid with walls, a start and a target. It never changes.
///
/// `rows` is one string, a list of strings, or a nested list or array of symbols: `S` (start), `D`
/// (target), `X` (wall) and `.` (open), or whatever else the command line reads. The keywords are
/// `start`, `target`, `symbols` and `format`.
#[pyclass(module = "exactpath", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Board(pub exactpath::Board);

/// The case that `value` stands for, unless it is a `Case`.
pub fn case_of_board(value: &Object, options: &ReadOptions) -> PyResult<exactpath::Case> {
    match value.cast::<Board>() {
        Ok(board) => applied(options, (board.get().0.clone(), Rule::default()).into()),
        Err(_) => reading::one_case(value, options),
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (rows, **options))]
    fn new(rows: &Object, options: Option<&Dict>) -> PyResult<Board> {
        let mut keywords = Keywords::new("Board", options)?;
        let options = keywords.board_options()?;
        keywords.finish()?;
        let of_case = rows.getattr_opt("board")?.filter(|board| board.is_instance_of::<Board>());
        let case = case_of_board(of_case.as_ref().unwrap_or(rows), &options)?;
        if case.rule.has_clues() {
            return Err(value_error("a Board cannot hold clues, such as thin walls or arrows: use Case"));
        }
        Ok(Board(case.board))
    }

    /// The board whose walls are the true or nonzero cells of a 2-D array or nested list.
    ///
    /// `start` and `target` are `(row, col)`, where -1 is the last. One that is left out is free.
    #[staticmethod]
    #[pyo3(signature = (walls, start = None, target = None))]
    fn from_walls(walls: &Object, start: Option<&Object>, target: Option<&Object>) -> PyResult<Board> {
        let end = |name, value: Option<&Object>| {
            value.map_or(Ok(End::Any), |value| {
                parsed(name, value, &spelled(value, &[","])?, |text, _| text.parse())
            })
        };
        let mut options = ReadOptions::default();
        (options.start_at, options.target_at) = (Some(end("start", start)?), Some(end("target", target)?));
        let walls = wall_rows(walls)?;
        let board = exactpath::Board::without_ends(walls.len(), walls.first().map_or(0, Vec::len), |cell| {
            !walls[cell.row][cell.col]
        });
        Ok(Board(applied(&options, (board.map_err(value_error)?, Rule::default()).into())?.board))
    }

    /// The number of rows.
    #[getter]
    fn rows(&self) -> usize {
        self.0.rows()
    }

    /// The number of columns.
    #[getter]
    fn cols(&self) -> usize {
        self.0.cols()
    }

    /// The `(row, col)` where paths begin, or None if that may be any open cell.
    #[getter]
    fn start(&self) -> Option<(usize, usize)> {
        self.0.fixed_start().map(pair)
    }

    /// The `(row, col)` where paths end, or None if that may be any open cell.
    #[getter]
    fn target(&self) -> Option<(usize, usize)> {
        self.0.fixed_target().map(pair)
    }

    /// A list for each row, with True for each wall.
    #[getter]
    fn walls(&self) -> Vec<Vec<bool>> {
        let row = |row| (0..self.0.cols()).map(|col| !self.0.is_open(Cell::new(row, col))).collect();
        (0..self.0.rows()).map(row).collect()
    }

    /// Whether `(row, col)` is on the board and not a wall. A negative index is off the board.
    fn is_open(&self, cell: [i64; 2]) -> bool {
        self.0.is_open(cell_at(cell))
    }

    /// The board as an SVG document.
    fn svg(&self) -> String {
        board_svg(&self.0, &exactpath::Rule::default(), "", None)
    }

    fn _repr_svg_(&self) -> Option<String> {
        is_shown(&self.0).then(|| self.svg())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    pub fn __repr__(&self) -> String {
        let words = Vec::from(self.0.clone());
        let (rows, free_ends) = words.split_at(self.0.rows());
        let free_ends: String =
            free_ends.iter().map(|end| format!(", {}", end.replace("any", "'any'"))).collect();
        format!("Board(['{}']{free_ends})", rows.join("', '"))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Pickled<'py> {
        (py.get_type::<Board>().into_any(), (self.0.to_string(),))
    }
}

/// A negative index gives a cell that no board has.
pub fn cell_at([row, col]: [i64; 2]) -> Cell {
    Cell::new(row as usize, col as usize)
}

fn wall_rows(walls: &Object) -> PyResult<Vec<Vec<bool>>> {
    const MOST: usize = exactpath::Board::MAX_SIDE + 1;
    let items =
        |value| listed(&value)?.try_iter().map_err(|_| value_error("expected walls in two dimensions"));
    let mut rows: Vec<Vec<bool>> = Vec::new();
    for (row, cells) in items(walls.clone())?.take(MOST).enumerate() {
        let is_wall = |(col, cell): (usize, PyResult<Object>)| {
            let cell = cell?;
            let number = cell.extract::<f64>().ok().filter(|number| !number.is_nan());
            number.map(|number| number != 0.0).ok_or_else(|| {
                value_error(format!("row {row}, column {col}: expected a boolean or a number, not {cell:?}"))
            })
        };
        rows.push(items(cells?)?.take(MOST).enumerate().map(is_wall).collect::<PyResult<_>>()?);
        if rows[row].len() != rows[0].len() {
            return Err(value_error(exactpath::Error::RaggedRow(row)));
        }
    }
    Ok(rows)
}
