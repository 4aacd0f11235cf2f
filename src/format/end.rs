//! A start or a target that is given beside a board, and not marked on it.

use std::fmt;
use std::str::FromStr;

use crate::model::{Cell, Error};

/// Where paths begin, or where they end. It parses from and prints as `any` or `ROW,COL`.
///
/// ```
/// use exactpath::{Cell, End};
///
/// assert_eq!("-1,0".parse::<End>()?.on(3, 4)?, Some(Cell::new(2, 0)));
/// assert_eq!("any".parse::<End>()?.on(3, 4)?, None);
/// # Ok::<(), exactpath::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum End {
    /// At any open cell.
    Any,
    /// At this row and column. A negative one counts from the far side, where -1 is the last.
    At(i64, i64),
}

impl End {
    /// Its cell on a board of this size, or `None` if it is free. It fails outside the board.
    pub fn on(self, rows: usize, cols: usize) -> Result<Option<Cell>, Error> {
        let End::At(row, col) = self else { return Ok(None) };
        let index = |place: i64, side: usize| {
            let from = if place < 0 { side } else { 0 };
            from.checked_add_signed(place.try_into().ok()?).filter(|&index| index < side)
        };
        match index(row, rows).zip(index(col, cols)) {
            Some((row, col)) => Ok(Some(Cell::new(row, col))),
            None => Err(Error::End(format!("{self} is outside the board"))),
        }
    }
}

impl From<Cell> for End {
    fn from(cell: Cell) -> End {
        let [row, col] = [cell.row, cell.col].map(|place| i64::try_from(place).unwrap_or(i64::MAX));
        End::At(row, col)
    }
}

impl FromStr for End {
    type Err = Error;

    fn from_str(text: &str) -> Result<End, Error> {
        if text.trim().eq_ignore_ascii_case("any") {
            return Ok(End::Any);
        }
        let place =
            |(row, col): (&str, &str)| Some(End::At(row.trim().parse().ok()?, col.trim().parse().ok()?));
        text.split_once(',').and_then(place).ok_or_else(|| {
            Error::End(
                "expected `any`, or ROW,COL, counted from 0 or back from -1, as in 0,3 or -1,-1".into(),
            )
        })
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            End::Any => f.write_str("any"),
            End::At(row, col) => write!(f, "{row},{col}"),
        }
    }
}
