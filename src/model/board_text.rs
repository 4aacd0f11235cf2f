//! A board as rows of symbols, and back.

use std::fmt;
use std::str::FromStr;

use super::{Board, Cell, Error, Role, Symbols};

const ANY_START: &str = "start=any";
const ANY_TARGET: &str = "target=any";

impl Board {
    fn from_rows<'a>(rows: impl Iterator<Item = &'a str>) -> Result<Board, Error> {
        let mut rows: Vec<&str> = rows.collect();
        let [is_target_free, is_start_free] =
            [ANY_TARGET, ANY_START].map(|word| rows.pop_if(|last| *last == word).is_some());
        let cols = rows.first().map_or(0, |row| row.chars().count());
        Board::check_size(rows.len(), cols)?;
        let (mut start, mut target) = (None, None);
        let mut open = Vec::new();
        for (row, text) in rows.iter().enumerate() {
            if text.chars().count() != cols {
                return Err(Error::RaggedRow(row));
            }
            for (col, symbol) in text.chars().enumerate() {
                let cell = Cell::new(row, col);
                let role = Symbols::GRID.role(symbol).ok_or(Error::Symbol(symbol, cell))?;
                let earlier = match role {
                    Role::Start => start.replace(cell),
                    Role::Target => target.replace(cell),
                    Role::Wall | Role::Open => None,
                };
                if earlier.is_some() {
                    return Err(Error::EndpointCount);
                }
                open.push(role != Role::Wall);
            }
        }
        if !open.contains(&false)
            && ['.', '*'].iter().all(|&floor| rows.iter().any(|row| row.contains(floor)))
        {
            let message =
                "this board has both `.` and `*` and no wall: write its walls as `X`, and its floor as `.`";
            return Err(Error::Symbols(message.into()));
        }
        let end = |marked: Option<Cell>, is_free| {
            if is_free { Ok(None) } else { marked.map(Some).ok_or(Error::EndpointCount) }
        };
        Board::without_ends(rows.len(), cols, |cell| open[cell.row * cols + cell.col])?
            .with_ends(end(start, is_start_free)?, end(target, is_target_free)?)
    }
}

impl FromStr for Board {
    type Err = Error;

    /// Parses rows separated by white space.
    fn from_str(text: &str) -> Result<Board, Error> {
        Board::from_rows(text.split_whitespace())
    }
}

impl TryFrom<Vec<String>> for Board {
    type Error = Error;

    fn try_from(rows: Vec<String>) -> Result<Board, Error> {
        Board::from_rows(rows.iter().map(String::as_str))
    }
}

impl From<Board> for Vec<String> {
    fn from(board: Board) -> Vec<String> {
        let ends = [(board.fixed_start(), ANY_START), (board.fixed_target(), ANY_TARGET)];
        let free_ends = ends.into_iter().filter(|(end, _)| end.is_none()).map(|(_, word)| word.to_owned());
        (0..board.rows()).map(|row| board.row_text(row, Symbols::GRID)).chain(free_ends).collect()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from(self.clone()).join("\n"))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({})", Vec::from(self.clone()).join(" "))
    }
}
