//! Boards whose walls are drawn between their cells: lines of posts and walls, with a line of cells
//! between each two.

use super::alphabet::{Legend, Note};
use super::line::Place;
use super::row::Row;
use super::{InputError, Line};
use crate::model::{Board, Cell, Clues, Direction, Role, Side};

/// A line of a drawing, and where it stands.
pub(super) type Stroke = (String, Place);

fn is_level(symbol: char) -> bool {
    matches!(symbol, '-' | '=' | '─' | '━' | '═' | '—' | '–')
}

fn is_upright(symbol: char) -> bool {
    matches!(symbol, '|' | '│' | '┃' | '║')
}

fn is_post(symbol: char) -> bool {
    matches!(symbol, '+' | 'o' | '|' | '─'..='╿') && !is_level(symbol)
}

fn is_rule(text: &str) -> bool {
    text.contains(is_post) && text.chars().all(|symbol| symbol == ' ' || is_post(symbol) || is_level(symbol))
}

/// The posts of `text` if it is the top of a drawing, and otherwise 0.
pub(super) fn top_posts(text: &str, legend: &Legend) -> usize {
    let is_corner = |symbol| is_post(symbol) && symbol != '|' && legend.role(symbol).is_none();
    let is_top = text.trim_start().starts_with(is_corner) && is_rule(text) && text.contains(is_level);
    if is_top { text.matches(is_post).count() } else { 0 }
}

/// Whether `text` belongs to the drawing that has these lines so far.
pub(super) fn goes_on(strokes: &[Stroke], text: &str) -> bool {
    let wants_rule = strokes.len().is_multiple_of(2);
    strokes.len() <= 2 * Board::MAX_SIDE + 2
        && (text.contains(is_upright) || wants_rule && !text.trim().is_empty())
}

/// The rows of a drawing, with their fences. It has none if it is a frame round a title.
pub(super) fn rows(strokes: &[Stroke], legend: &Legend) -> Result<Vec<(Row, Line)>, InputError> {
    let mut edges: Vec<usize> = Vec::new();
    for (text, place) in strokes.iter().step_by(2) {
        if !is_rule(text) || text.chars().all(|symbol| " |".contains(symbol)) {
            return Err(place.error("expected a line of posts and walls: where walls are drawn between cells, one follows each row"));
        }
        edges.extend(
            text.chars().enumerate().filter(|&(_, symbol)| is_post(symbol)).map(|(column, _)| column),
        );
        edges.sort_unstable();
        edges.dedup();
    }
    if let Some((_, place)) = strokes.last().filter(|_| strokes.len() < 3 || strokes.len().is_multiple_of(2))
    {
        return Err(place.error(
            "this drawing is cut short: expected rows of cells, each above a line of posts and walls",
        ));
    } else if strokes.len() == 3 && edges.len() <= 2 {
        return Ok(Vec::new());
    }
    let mut fences = fences(strokes, &edges);
    let rows = strokes.len() / 2;
    if fences.len() + rows + edges.len() - 1 == 2 * rows * (edges.len() - 1) {
        // A table that is ruled round every cell.
        fences.clear();
    } else if let Some(pitch) =
        edges.windows(2).map(|pair| pair[1] - pair[0]).min().filter(|&pitch| pitch > 1)
        && edges.iter().all(|edge| (edge - edges[0]).is_multiple_of(pitch))
    {
        // Where lines run through their posts, a column with no wall has none to show it.
        edges = (edges[0]..=edges[edges.len() - 1]).step_by(pitch).collect();
        fences = self::fences(strokes, &edges);
    }
    let mut fences = fences.into_iter().peekable();
    let row = |(index, (text, place)): (usize, &Stroke)| {
        let located = |(at, remark)| place.line.error(at, remark);
        let mut offsets: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
        offsets.resize(offsets.len().max(edges[edges.len() - 1] + 1) + 1, text.len());
        let is_stray = |&(column, symbol): &(usize, char)| match edges.binary_search(&column) {
            Ok(_) => symbol != ' ' && !is_upright(symbol),
            Err(after) => symbol != ' ' && (after == 0 || after == edges.len() || is_upright(symbol)),
        };
        if let Some((column, _)) = text.chars().enumerate().find(is_stray) {
            return Err(located((
                place.offset + offsets[column],
                "this is out of line: expected walls below the posts, and marks between them".into(),
            )));
        }
        let mut row = Row::enclosed();
        for (col, pair) in edges.windows(2).enumerate() {
            let (from, to) = (offsets[pair[0] + 1], offsets[pair[1]]);
            match text[from..to].trim() {
                "" => row.push(Some((Role::Open, None)), place.offset + from, 0),
                _ => row.push_field(&text[from..to], place.offset + from, legend),
            }
            .map_err(located)?;
            while let Some(fence) = fences.next_if(|fence| fence.cell() == Cell::new(index, col)) {
                row.notes.push((col, Note::Fence(fence.direction())));
            }
        }
        Ok((row, place.line.clone()))
    };
    strokes.iter().skip(1).step_by(2).enumerate().map(row).collect()
}

/// The walls between two cells, in reading order.
fn fences(strokes: &[Stroke], edges: &[usize]) -> Vec<Side> {
    let mut fences = Vec::new();
    for (row, lines) in strokes[1..].chunks(2).enumerate() {
        let [cells, below] = [0, 1].map(|index| lines[index].0.chars().collect::<Vec<char>>());
        for (col, pair) in edges.windows(2).enumerate() {
            let is_right = col + 2 < edges.len() && cells.get(pair[1]).copied().is_some_and(is_upright);
            let is_below = 2 * row + 3 < strokes.len()
                && (pair[0] + 1..pair[1]).any(|column| below.get(column).copied().is_some_and(is_level));
            let sides = [(is_right, Direction::Right), (is_below, Direction::Down)];
            fences.extend(
                sides
                    .iter()
                    .filter(|(is_wall, _)| *is_wall)
                    .map(|&(_, side)| Side::new(Cell::new(row, col), side)),
            );
        }
    }
    fences
}

/// A drawing of cells whose `text` is `width` wide. `None` if it would read as a table with no fences.
pub(super) fn draw(
    board: &Board,
    clues: &Clues,
    width: usize,
    text: impl Fn(Cell) -> String,
) -> Option<String> {
    let (wall, gap) = ("-".repeat(width + 2) + "+", " ".repeat(width + 2) + "+");
    let (mut drawing, mut has_passage) = (format!("+{}\n", wall.repeat(board.cols())), false);
    for row in 0..board.rows() {
        let (mut cells, mut below) = (String::from("|"), String::from("+"));
        for cell in (0..board.cols()).map(|col| Cell::new(row, col)) {
            let is_right = cell.col + 1 == board.cols() || clues.has_fence(Side::new(cell, Direction::Right));
            let is_below = row + 1 == board.rows() || clues.has_fence(Side::new(cell, Direction::Down));
            cells += &format!(" {} {}", text(cell), if is_right { '|' } else { ' ' });
            below += if is_below { &wall } else { &gap };
            has_passage |= !is_right || !is_below;
        }
        drawing += &format!("{cells}\n{below}\n");
    }
    has_passage.then_some(drawing)
}
