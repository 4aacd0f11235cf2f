//! A board with what is to be drawn on it.

use std::sync::Arc;

use fxhash::FxHashMap;

use super::legend::Legend;
use super::marks::Marks;
use crate::grid::distance::DistanceMap;
use crate::model::{Board, Cell, Path, Rule};

/// The letters in a line of a figure's sentences.
const LINE_WIDTH: usize = 80;

pub struct Figure {
    pub caption: String,
    pub board: Board,
    pub legend: Arc<Legend>,
    pub path: Option<Path>,
    pub distances: Option<DistanceMap>,
    pub sentences: Vec<String>,
    pub marks: Marks,
    /// The board is not drawn, since an earlier figure has it.
    pub is_words_only: bool,
}

impl Figure {
    /// `board`, with the clues of `rule`.
    pub fn new(caption: String, board: Board, rule: &Rule) -> Figure {
        // To a loop, the target is an ordinary cell.
        let (start, target) = (board.fixed_start(), board.fixed_target().filter(|_| !rule.is_loop()));
        let board = board.with_ends(start, target).expect("the ends are the board's own");
        Figure::with_legend(caption, Legend::new(&board, rule).into(), board)
    }

    /// A figure for a part of this one's case.
    pub fn part(&self, caption: String, board: Board) -> Figure {
        Figure::with_legend(caption, self.legend.clone(), board)
    }

    fn with_legend(caption: String, legend: Arc<Legend>, board: Board) -> Figure {
        Figure {
            caption,
            board,
            legend,
            path: None,
            distances: None,
            sentences: Vec::new(),
            marks: Marks::default(),
            is_words_only: false,
        }
    }

    pub fn say(&mut self, sentence: impl Into<String>) {
        self.sentences.push(sentence.into());
    }

    /// The sentences, each from a new line.
    pub fn lines(&self) -> Vec<String> {
        self.sentences.iter().flat_map(|sentence| wrapped(sentence, " ", LINE_WIDTH)).collect()
    }

    /// Whether the ends bear their letters even where they have numbers, since words speak of them.
    pub fn names_its_ends(&self) -> bool {
        !self.sentences.is_empty()
    }

    /// On a board of numbered steps, the number of each cell of the path.
    pub fn filled_in(&self) -> FxHashMap<Cell, String> {
        let mut numbers = FxHashMap::<_, String>::default();
        for (number, cell) in (1..).zip(self.path_cells()).take_while(|_| !self.legend.numbers.is_empty()) {
            *numbers.entry(cell).and_modify(|text| text.push('+')).or_default() += &format!("{number}");
        }
        numbers
    }

    /// The cells of the path, from its first.
    pub fn path_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.path.iter().flat_map(|path| path.cells(path.first_cell(&self.board)))
    }

    /// Whether the path returns to its first cell.
    pub fn has_loop(&self) -> bool {
        self.path_cells().skip(1).last().is_some_and(|last| self.path_cells().next() == Some(last))
    }

    /// Where the path begins and ends, for each of those that the board leaves free. A loop has neither.
    pub fn chosen_ends(&self) -> [Option<Cell>; 2] {
        let ends = [
            (self.board.fixed_start(), self.path_cells().next()),
            (self.board.fixed_target(), self.path_cells().last()),
        ];
        ends.map(|(fixed, chosen)| chosen.filter(|_| fixed.is_none() && !self.has_loop()))
    }

    /// The shortest walk from `cell` that begins with the pattern's first stride.
    pub fn distance(&self, cell: Cell) -> Option<u32> {
        self.distances.as_ref()?.get(cell.row * self.board.cols() + cell.col, 0)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.board.cols();
        (0..self.board.rows()).flat_map(move |row| (0..cols).map(move |col| Cell::new(row, col)))
    }

    pub fn farthest(&self) -> u32 {
        self.cells().filter_map(|cell| self.distance(cell)).max().unwrap_or(0)
    }
}

/// `text`, broken after each `gap` where a line would pass `width` letters.
pub fn wrapped(text: &str, gap: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in text.split_inclusive(gap).map(str::trim_end) {
        match lines.last_mut().filter(|line| line.chars().count() + piece.chars().count() < width) {
            Some(line) => *line += &format!(" {piece}"),
            None => lines.push(piece.into()),
        }
    }
    lines
}

/// `1 step`, `2 steps`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A user's text without the characters that a terminal would obey or that XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(|symbol: char| symbol.is_control() || matches!(symbol, '\u{FFFE}' | '\u{FFFF}'), "\u{FFFD}")
}

/// A user's text, safe inside HTML or SVG.
pub fn markup_text(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into_owned()
}
