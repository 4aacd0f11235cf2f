//! Boards drawn in text.

use anstyle::{AnsiColor, Style};

use super::figure::{Figure, printable};
use super::legend::Gate;
use super::marks::Tint;
use crate::grid::field::{Ways, way};
use crate::model::Direction::{Down, Left, Right};
use crate::model::{Cell, Direction, Path, Role};

/// The line through a cell, by its set of ways.
const LINES: [&str; 16] = ["·", "╵", "╷", "│", "╴", "┘", "┐", "┤", "╶", "└", "┌", "├", "─", "┴", "┬", "┼"];
const ARROWS: [&str; 4] = ["^", "v", "<", ">"];
const LINE_STYLE: Style = AnsiColor::Cyan.on_default();

/// The tints that have a symbol, with their names in the key.
const SYMBOLS: [(Tint, &str, &str); 4] = [
    (Tint::Dark, "■", "dark"),
    (Tint::Light, "□", "light"),
    (Tint::StruckOut, "/", "struck out"),
    (Tint::Starred, "★", "starred"),
];

struct Pen<'a> {
    figure: &'a Figure,
    has_color: bool,
}

pub fn draw(figure: &Figure, has_color: bool) -> String {
    let mut out = printable(&figure.caption) + "\n";
    if !figure.sentences.is_empty() {
        out += &(figure.lines().join("\n") + if figure.is_words_only { "\n" } else { "\n\n" });
    }
    if figure.is_words_only {
        return out;
    }
    let (pen, has_marks) = (Pen { figure, has_color }, !figure.marks.is_empty());
    let is_plain = figure.path.is_some() || figure.distances.is_none() && !has_marks;
    let boards = [
        has_marks.then(|| pen.marks()),
        is_plain.then(|| pen.board()),
        figure.distances.is_some().then(|| pen.distances()),
    ];
    out + &boards.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn style_of(role: Role) -> Style {
    match role {
        Role::Start => AnsiColor::Green.on_default().bold(),
        Role::Target => AnsiColor::Yellow.on_default().bold(),
        Role::Wall => Style::new().dimmed(),
        Role::Open => Style::new(),
    }
}

impl Pen<'_> {
    fn paint(&self, style: Style, text: &str) -> String {
        if self.has_color && !text.is_empty() { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    /// Whether numbers of several kinds may stand side by side, so that those of clues need signs.
    fn is_crowded(&self) -> bool {
        let legend = &self.figure.legend;
        self.figure.names_its_ends() || !legend.ranks.is_empty() && !legend.numbers.is_empty()
    }

    /// The letter of an end, and the clues on the cell.
    fn clue(&self, cell: Cell) -> String {
        let Figure { board, legend, .. } = self.figure;
        let sign = |text: Option<String>, before: &str, after: &str| match text {
            Some(text) if self.is_crowded() => format!("{before}{text}{after}"),
            text => text.unwrap_or_default(),
        };
        let numbers = sign(legend.rank(cell), "[", "]") + &sign(legend.number(cell), "{", "}");
        let letter =
            if numbers.is_empty() || self.figure.names_its_ends() { board.role(cell) } else { Role::Open };
        let waypoint = if legend.waypoints().binary_search(&cell).is_ok() { "◆" } else { "" };
        format!("{}{waypoint}{numbers}", ["S", "D", "", ""][letter as usize])
    }

    fn key(&self, mut key: Vec<String>) -> String {
        let (legend, is_crowded) = (&self.figure.legend, self.is_crowded());
        let entries = [
            (!legend.waypoints().is_empty(), "◆ waypoint"),
            (!legend.ranks.is_empty() && is_crowded, "[2] met in this order"),
            (!legend.numbers.is_empty() && is_crowded, "{2} the path's 2nd cell"),
        ];
        key.extend(entries.into_iter().filter(|entry| entry.0).map(|entry| entry.1.into()));
        if key.is_empty() { String::new() } else { format!("key: {}\n", key.join(", ")) }
    }

    fn board(&self) -> String {
        let (figure @ Figure { board, .. }, filled_in) = (self.figure, self.figure.filled_in());
        let (mut ways, index) = (vec![0; board.cells()], |cell: Cell| cell.row * board.cols() + cell.col);
        let steps = figure.path_cells().zip(figure.path.iter().flat_map(Path::steps));
        // Numbers show the way without a line.
        for (cell, step) in steps.take_while(|_| filled_in.is_empty()) {
            ways[index(cell)] |= way(step);
            ways[index(step.from(cell))] |= way(step.opposite());
        }
        let [first, last] = figure.chosen_ends();
        let text = |cell| match (self.clue(cell), filled_in.get(&cell), board.role(cell)) {
            (clue, Some(number), _) if clue.is_empty() => (LINE_STYLE, number.clone()),
            (_, Some(number), role) => (style_of(role).bold(), number.clone()),
            (clue, _, role) if !clue.is_empty() => (style_of(role).bold(), clue),
            _ if first == Some(cell) => (style_of(Role::Start), "s".into()),
            _ if last == Some(cell) => (style_of(Role::Target), "d".into()),
            (.., Role::Wall) => (style_of(Role::Wall), "X".into()),
            _ if ways[index(cell)] != 0 => (LINE_STYLE, LINES[usize::from(ways[index(cell)])].into()),
            _ => (Style::new(), ".".into()),
        };
        let has_key = filled_in.is_empty() && figure.marks.is_empty();
        self.lay_out(text, |cell| ways[index(cell)], false)
            + &if has_key { self.key(Vec::new()) } else { "".into() }
    }

    fn marks(&self) -> String {
        let Figure { board, marks, .. } = self.figure;
        let text = |cell| {
            let (tint, mut text) = (marks.tint(board, cell), self.clue(cell) + marks.text(cell));
            match SYMBOLS.iter().find(|(own, ..)| Some(*own) == tint) {
                Some((_, symbol, _)) if text.is_empty() || tint == Some(Tint::StruckOut) => text += symbol,
                None if text.is_empty() => text += if board.is_open(cell) { "." } else { "X" },
                _ => {}
            }
            let style = match (board.role(cell), tint) {
                (Role::Open, Some(Tint::Starred)) => AnsiColor::Magenta.on_default().bold(),
                (Role::Open, Some(Tint::Noted)) => AnsiColor::Cyan.on_default().bold(),
                (role, _) => style_of(role),
            };
            (style, if marks.circled.contains(&cell) { format!("({text})") } else { text })
        };
        let drawn = SYMBOLS
            .iter()
            .filter(|(tint, ..)| self.figure.cells().any(|cell| marks.tint(board, cell) == Some(*tint)));
        let mut key: Vec<_> = drawn.map(|(_, symbol, name)| format!("{symbol} {name}")).collect();
        key.extend((!marks.circled.is_empty()).then(|| "( ) circled".into()));
        self.lay_out(text, |_| 0, !marks.circled.is_empty()) + &self.key(key)
    }

    fn distances(&self) -> String {
        let text = |cell| {
            let role = self.figure.board.role(cell);
            let blank = if role == Role::Wall { "X" } else { "-" };
            (style_of(role), self.figure.distance(cell).map_or(blank.into(), |distance| distance.to_string()))
        };
        self.lay_out(text, |_| 0, false)
    }

    /// The cells in columns, joined by a line along their `ways`. Where sides bear clues, those are drawn between them.
    fn lay_out(
        &self,
        text: impl Fn(Cell) -> (Style, String),
        ways: impl Fn(Cell) -> Ways,
        is_centered: bool,
    ) -> String {
        let Figure { board, legend, .. } = self.figure;
        let rim = usize::from(legend.has_sides());
        let inner = self.figure.cells().map(|cell| text(cell).1.chars().count()).max().unwrap_or(1);
        let width = inner + 2 * rim;
        let indent = |letters: usize| rim + (inner - letters) / (1 + usize::from(is_centered));
        let goes = |cell, direction| ways(cell) & way(direction) != 0;
        let filler = |is_line, letters| {
            if is_line { self.paint(LINE_STYLE, &"─".repeat(letters)) } else { " ".repeat(letters) }
        };
        let gate = |cell, direction: Direction| match direction.from(cell) {
            _ if rim == 0 => Gate::Open,
            next if next.row == board.rows() || next.col == board.cols() => Gate::Fence,
            _ => legend.gate(cell, direction),
        };
        let mut out = format!("+{}\n", ("-".repeat(width) + "+").repeat(board.cols())).repeat(rim);
        for row in 0..board.rows() {
            let (mut line, mut below) = ("|".repeat(rim), "+".to_owned());
            for cell in (0..board.cols()).map(|col| Cell::new(row, col)) {
                let (style, text) = text(cell);
                let letters = text.chars().count();
                line += &filler(goes(cell, Left), indent(letters));
                line += &self.paint(style, &text);
                line += &filler(goes(cell, Right), width - letters - indent(letters));
                line += &match gate(cell, Right) {
                    Gate::Open => filler(goes(cell, Right), 1),
                    Gate::Fence => "|".into(),
                    Gate::OneWay(direction) => ARROWS[direction as usize].into(),
                };
                let around =
                    |sign: &str| " ".repeat(indent(1)) + sign + &" ".repeat(width - 1 - indent(1)) + "+";
                below += &match gate(cell, Down) {
                    _ if rim == 0 => continue,
                    Gate::Open if goes(cell, Down) => around(&self.paint(LINE_STYLE, "│")),
                    Gate::Open => around(" "),
                    Gate::Fence => "-".repeat(width) + "+",
                    Gate::OneWay(direction) => around(ARROWS[direction as usize]),
                };
            }
            out += &format!("{}\n{}", line.trim_end(), (below + "\n").repeat(rim));
        }
        out
    }
}
