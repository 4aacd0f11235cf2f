//! Boards drawn in text.

use anstyle::{AnsiColor, Style};

use super::figure::{Figure, printable};
use super::marks::Tint;
use crate::grid::field::way;
use crate::model::{Direction, Path, Role};

/// The line through a cell, by its set of ways.
const LINES: [&str; 16] = ["·", "╵", "╷", "│", "╴", "┘", "┐", "┤", "╶", "└", "┌", "├", "─", "┴", "┬", "┼"];

/// The tints that have a symbol, with their names in the key.
const SYMBOLS: [(Tint, &str, &str); 4] = [
    (Tint::Dark, "■", "dark"),
    (Tint::Light, "□", "light"),
    (Tint::StruckOut, "/", "struck out"),
    (Tint::Starred, "★", "starred"),
];

pub fn draw(figure: &Figure, has_color: bool) -> String {
    let paint = |style: Style, text: &str| {
        if has_color { format!("{style}{text}{style:#}") } else { text.to_owned() }
    };
    let mut out = printable(&figure.caption) + "\n";
    if !figure.sentences.is_empty() {
        out += &(figure.lines().join("\n") + if figure.is_words_only { "\n" } else { "\n\n" });
    }
    if figure.is_words_only {
        return out;
    }
    if !figure.marks.is_empty() {
        draw_marks(figure, paint, &mut out);
        out += if figure.path.is_some() { "\n" } else { "" };
    }
    if figure.path.is_some() || figure.distances.is_none() && figure.marks.is_empty() {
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
    let [first, last] = figure.chosen_ends();
    for (cell, ways) in figure.cells().zip(ways) {
        *out += &match board.role(cell) {
            _ if first == Some(cell) => paint(style_of(Role::Start), "s"),
            _ if last == Some(cell) => paint(style_of(Role::Target), "d"),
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

fn draw_marks(figure: &Figure, paint: impl Fn(Style, &str) -> String, out: &mut String) {
    let Figure { board, marks, .. } = figure;
    let text_of = |cell| {
        let symbol = SYMBOLS.iter().find(|(tint, ..)| Some(*tint) == marks.tint(board, cell));
        let mut text = marks.text(board, cell);
        if text.is_empty() {
            text += symbol.map_or(if board.is_open(cell) { "." } else { "X" }, |(_, symbol, _)| symbol);
        }
        match marks.circled.contains(&cell) {
            true => format!("({text})"),
            false => text,
        }
    };
    let width = figure.cells().map(|cell| text_of(cell).chars().count()).max().unwrap_or(1);
    let mut is_drawn = [false; SYMBOLS.len()];
    for cell in figure.cells() {
        let style = match (board.role(cell), marks.tint(board, cell)) {
            (Role::Open, Some(Tint::Starred)) => AnsiColor::Magenta.on_default().bold(),
            (Role::Open, Some(Tint::Noted)) => AnsiColor::Cyan.on_default().bold(),
            (role, _) => style_of(role),
        };
        let text = text_of(cell);
        is_drawn
            .iter_mut()
            .zip(SYMBOLS)
            .for_each(|(is_drawn, (tint, ..))| *is_drawn |= marks.tint(board, cell) == Some(tint));
        *out += &paint(
            style,
            &if marks.circled.is_empty() { format!("{text:>width$}") } else { format!("{text:^width$}") },
        );
        if cell.col + 1 == board.cols() {
            out.truncate(out.trim_end_matches(' ').len());
        }
        out.push(if cell.col + 1 == board.cols() { '\n' } else { ' ' });
    }
    let drawn = SYMBOLS.iter().zip(is_drawn).filter(|(_, is_drawn)| *is_drawn);
    let mut key: Vec<_> = drawn.map(|((_, symbol, name), _)| format!("{symbol} {name}")).collect();
    key.extend((!marks.circled.is_empty()).then(|| "( ) circled".into()));
    if !key.is_empty() {
        *out += &format!("key: {}\n", key.join(", "));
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
