//! Boards drawn in text.

use anstyle::{AnsiColor, Style};

use super::figure::{Figure, printable};
use crate::grid::field::way;
use crate::model::{Direction, Path, Role};

/// The line through a cell, by its set of ways.
const LINES: [&str; 16] = ["·", "╵", "╷", "│", "╴", "┘", "┐", "┤", "╶", "└", "┌", "├", "─", "┴", "┬", "┼"];

pub fn draw(figure: &Figure, has_color: bool) -> String {
    let paint = |style: Style, text: &str| {
        if has_color { format!("{style}{text}{style:#}") } else { text.to_owned() }
    };
    let mut out = printable(&figure.caption) + "\n";
    if figure.path.is_some() || figure.distances.is_none() {
        draw_board(figure, paint, &mut out);
    }
    if figure.distances.is_some() {
        out += if figure.path.is_some() { "\n" } else { "" };
        draw_distances(figure, paint, &mut out);
    }
    out
}

fn style_of(role: Role) -> Style {
    match role {
        Role::Start => AnsiColor::Green.on_default().bold(),
        Role::Target => AnsiColor::Yellow.on_default().bold(),
        Role::Wall => Style::new().dimmed(),
        Role::Open => Style::new(),
    }
}

fn draw_board(figure: &Figure, paint: impl Fn(Style, &str) -> String, out: &mut String) {
    let (board, line_style) = (&figure.board, AnsiColor::Cyan.on_default());
    let mut ways = vec![0; board.cells()];
    for (cell, step) in figure.path_cells().zip(figure.path.iter().flat_map(Path::steps)) {
        let next = step.from(cell);
        ways[cell.row * board.cols() + cell.col] |= way(step);
        ways[next.row * board.cols() + next.col] |= way(step.opposite());
    }
    for (cell, ways) in figure.cells().zip(ways) {
        *out += &match board.role(cell) {
            Role::Open if ways != 0 => paint(line_style, LINES[usize::from(ways)]),
            role => paint(style_of(role), ["S", "D", "X", "."][role as usize]),
        };
        *out += &match ways & way(Direction::Right) {
            _ if cell.col + 1 == board.cols() => "\n".into(),
            0 => " ".into(),
            _ => paint(line_style, "─"),
        };
    }
}

fn draw_distances(figure: &Figure, paint: impl Fn(Style, &str) -> String, out: &mut String) {
    let width = figure.farthest().to_string().len();
    for cell in figure.cells() {
        let role = figure.board.role(cell);
        let blank = if role == Role::Wall { "X" } else { "-" };
        let text = figure.distance(cell).map_or(blank.into(), |distance| distance.to_string());
        *out += &paint(style_of(role), &format!("{text:>width$}"));
        out.push(if cell.col + 1 == figure.board.cols() { '\n' } else { ' ' });
    }
}
