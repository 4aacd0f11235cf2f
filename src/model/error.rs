//! What can be wrong with a value given to the library.

use super::Cell;

/// A board, rule, path or configuration that cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A side is 0, or longer than [`Board::MAX_SIDE`](super::Board::MAX_SIDE).
    #[error("a board has 1 to 4,096 rows and columns, not {0}×{1}")]
    Size(usize, usize),
    /// The row with this index is not as long as the first.
    #[error("row {0} is not as long as the first row")]
    RaggedRow(usize),
    /// A character that is not a board symbol.
    #[error("unknown symbol {0:?} at {1}")]
    Symbol(char, Cell),
    /// No start or no target, or several.
    #[error("a board needs exactly one start and one target")]
    EndpointCount,
    /// An endpoint lies outside the board.
    #[error("{0} is outside the board")]
    EndpointOutside(Cell),
    /// An endpoint lies on a wall.
    #[error("{0} is a wall, so a path cannot start or end there")]
    EndpointOnWall(Cell),
    /// The start is the target.
    #[error("the start and the target are both {0}")]
    SameEndpoints(Cell),
    /// A stride is 0.
    #[error("a stride of 0 goes nowhere: each stride is at least 1")]
    ZeroStride,
    /// A pattern is empty, or longer than [`Rule::MAX_STRIDES`](super::Rule::MAX_STRIDES).
    #[error("a pattern has 1 to 64 strides, not {0}")]
    StrideCount(usize),
    /// A character that is not a move.
    #[error("unknown move {0:?}: a path is written with U, D, L and R")]
    Move(char),
    /// What stands before the colon of a path is not a cell.
    #[error("{0:?} is no cell of a board: a path with its start is written ROW,COL:MOVES")]
    PathStart(String),
    /// A loop with a stride pattern, or with a start to revisit.
    #[error("a loop takes single steps, and cannot revisit its start")]
    Loop,
    /// A loop with a clue that needs a direction or a first cell.
    #[error("a loop has no direction: it takes `via` and fences, but no one-way side, order or step")]
    LoopClue,
    /// A clue of this kind lies outside the board.
    #[error("the {0} clue at {1} is outside the board")]
    ClueOutside(&'static str, Cell),
    /// A clue of this kind asks a path to step on a wall.
    #[error("the {0} clue at {1} is on a wall")]
    ClueOnWall(&'static str, Cell),
    /// An [`End`](crate::End) that cannot be parsed, or that is outside the board.
    #[error("{0}")]
    End(String),
    /// A configuration that cannot be parsed.
    #[error("{0}")]
    Config(String),
    /// An alphabet that cannot be parsed.
    #[error("{0}")]
    Symbols(String),
}
