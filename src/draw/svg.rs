//! One board drawn as SVG.
//!
//! It is a group of class `board`, in which a cell is one unit square and the top left corner is the origin.
//! Colors are plain attributes, which every viewer knows. Each shape also has a class, by which a page can
//! recolor it: `paper`, `wall`, `shade`, `dark`, `struck`, `starred`, `noted`, `given`, `start`, `target`,
//! `waypoint`, `arrow`, `rank`, `inverse` and `filled-in` set a fill; `grid`, `frame`, `fence`, `stroke`, `path`,
//! `free-start` and `free-target` a stroke. Other text has the fill of the document, whose class is `exactpath`.

use super::figure::Figure;
use super::legend::Gate;
use super::marks::Tint;
use crate::model::{Cell, Direction, Role};

/// Below this many pixels a cell, numbers and grid lines would be a blur.
const LEGIBLE: f64 = 16.0;
/// Below this many, so would a checkerboard.
const FINEST_CHECKS: f64 = 6.0;
/// A board of numbers stays legible up to this side, however large that makes it.
const MOST_NUMBERED: usize = 256;
/// Distances are shaded in this many steps.
const SHADES: u32 = 16;
// From the Okabe–Ito palette, which the color-blind can tell apart.
const PATH_COLOR: &str = "#0072b2";
const ENDS: [(&str, &str); 2] = [("start", "#009e73"), ("target", "#d55e00")];
const WAYPOINT_COLOR: &str = "#a8447c";
const WALL_COLOR: &str = "#3d4450";
const INK: &str = "#222";
/// Classes and colors: by [`Tint`], and then for walls and numbered cells. Each tint but the checkerboard's also has a sign.
const FILLS: [(&str, &str); 7] = [
    ("dark", "#e6c65c"),
    ("paper", "white"),
    ("struck", "#c4c9d1"),
    ("starred", "#e3a3c7"),
    ("noted", "#bfe1f6"),
    ("wall", WALL_COLOR),
    ("given", "#e8ebef"),
];
const WALL: usize = 5;
const GIVEN: usize = 6;

pub fn document([width, height]: [usize; 2], body: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' class='exactpath' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' font-family='sans-serif' fill='{INK}'>\n\
         <rect class='paper' width='100%' height='100%' fill='white'/>\n{body}</svg>\n"
    )
}

/// The pixels of a cell.
pub fn scale(Figure { board, legend, .. }: &Figure) -> usize {
    let (side, has_numbers) = (board.rows().max(board.cols()), legend.ranks.len() + legend.numbers.len() > 0);
    let least =
        if has_numbers && side <= MOST_NUMBERED { 28 } else { 1 + 2 * usize::from(legend.has_sides()) };
    (900 / side).clamp(least, if legend.clues().cells().next().is_some() { 40 } else { 32 })
}

/// What the colors and signs mean, for those who read an explanation.
pub fn key(Figure { marks, legend, .. }: &Figure) -> impl Iterator<Item = String> {
    let entries = [
        (marks.is_checkered, "(Dark cells are gold, and light ones white.)"),
        (!legend.waypoints().is_empty(), "(A diamond is a waypoint.)"),
        (!legend.ranks.is_empty(), "(Numbers on discs are met in their order.)"),
        (!legend.numbers.is_empty(), "(Bold numbers count the cells of the path, from 1.)"),
    ];
    entries.into_iter().filter(|entry| entry.0).map(|entry| entry.1.into())
}

pub fn board(figure: &Figure, scale: usize) -> String {
    let (rows, cols) = (figure.board.rows(), figure.board.cols());
    let mut out = format!(
        "<g class='board' data-rows='{rows}' data-cols='{cols}' transform='scale({scale})' text-anchor='middle'>\n"
    );
    draw_cells(figure, scale as f64, &mut out);
    draw_strokes(figure, &mut out);
    draw_path(figure, &mut out);
    draw_sides(figure, scale as f64, &mut out);
    draw_signs(figure, scale as f64, &mut out);
    out + "</g>"
}

/// Nothing if there is no shape.
fn add_shape(out: &mut String, class: &str, look: &str, shape: &str) {
    if !shape.is_empty() {
        *out += &format!("<path class='{class}' {look} d='{shape}'/>\n");
    }
}

/// Fills the cells, a run of equal ones at a time, so that a large board stays a small file.
fn draw_cells(figure: &Figure, scale: f64, out: &mut String) {
    let (rows, cols) = (figure.board.rows(), figure.board.cols());
    let farthest = u64::from(figure.farthest()) + 1;
    let shades =
        (0..SHADES).map(|shade| ("shade", format!("rgb(255,{},{})", 190 + 4 * shade, 90 + 10 * shade)));
    let colors: Vec<_> =
        FILLS.into_iter().map(|(class, color)| (class, color.into())).chain(shades).collect();
    let shade = |cell: Cell| match (figure.distance(cell), figure.marks.tint(&figure.board, cell)) {
        (Some(distance), _) => {
            Some(FILLS.len() + (u64::from(distance) * u64::from(SHADES) / farthest) as usize)
        }
        (_, Some(Tint::Light)) => None,
        (_, Some(Tint::Dark)) if scale < FINEST_CHECKS => None,
        (_, Some(tint)) => Some(tint as usize),
        _ if !figure.board.is_open(cell) => Some(WALL),
        _ => figure.legend.numbers.contains_key(&cell).then_some(GIVEN),
    };
    let mut shapes = vec![String::new(); colors.len()];
    for row in 0..rows {
        let shades: Vec<_> = (0..cols).map(|col| shade(Cell::new(row, col))).collect();
        let mut col = 0;
        for run in shades.chunk_by(|a, b| a == b) {
            if let Some(shade) = run[0] {
                shapes[shade] += &format!("M{col} {row}h{0}v1h-{0}z", run.len());
            }
            col += run.len();
        }
    }
    for ((class, color), shape) in colors.iter().zip(shapes) {
        add_shape(out, class, &format!("fill='{color}' shape-rendering='crispEdges'"), &shape);
    }
    if scale >= LEGIBLE {
        let lines: String = (1..rows)
            .map(|row| format!("M0 {row}h{cols}"))
            .chain((1..cols).map(|col| format!("M{col} 0v{rows}")))
            .collect();
        add_shape(out, "grid", "stroke='#888' stroke-opacity='.6' stroke-width='.02'", &lines);
    }
    let width = if figure.legend.has_sides() { fence_width(scale) } else { 1.5 / scale };
    let look = format!("fill='none' stroke='{WALL_COLOR}' stroke-width='{width:.3}'");
    add_shape(out, "frame", &look, &format!("M0 0h{cols}v{rows}H0z"));
}

fn fence_width(scale: f64) -> f64 {
    (1.0 / scale).max(0.12)
}

fn draw_sides(figure: &Figure, scale: f64, out: &mut String) {
    let (mut fences, mut arrows) = (String::new(), String::new());
    for cell @ Cell { row, col } in figure.cells().take_while(|_| figure.legend.has_sides()) {
        let sides = [
            (Direction::Down, row + 1 < figure.board.rows(), [col, row + 1], "h1", "m.5 0"),
            (Direction::Right, col + 1 < figure.board.cols(), [col + 1, row], "v1", "m0 .5"),
        ];
        for (way, _, [x, y], along, to_middle) in sides.into_iter().filter(|side| side.1) {
            match figure.legend.gate(cell, way) {
                Gate::Open => {}
                Gate::Fence => fences += &format!("M{x} {y}{along}"),
                Gate::OneWay(way) => {
                    let heads = [
                        "0-.17l.22 .3h-.44",
                        "0 .17l.22-.3h-.44",
                        "-.17 0l.3 .22v-.44",
                        ".17 0l-.3 .22v-.44",
                    ];
                    arrows += &format!("M{x} {y}{to_middle}m{}z", heads[way as usize]);
                }
            }
        }
    }
    let look =
        format!("stroke='{WALL_COLOR}' stroke-width='{:.3}' stroke-linecap='square'", fence_width(scale));
    add_shape(out, "fence", &look, &fences);
    add_shape(out, "arrow", &format!("fill='{INK}'"), &arrows);
}

/// Strikes out and circles the cells that are marked so.
fn draw_strokes(figure: &Figure, out: &mut String) {
    let mut shape = String::new();
    for cell @ Cell { row, col } in figure.cells().filter(|_| !figure.marks.is_empty()) {
        if figure.marks.tints.get(&cell) == Some(&Tint::StruckOut) {
            shape += &format!("M{} {row}l-1 1", col + 1);
        } else if figure.marks.circled.contains(&cell) {
            shape += &format!("M{col}.03 {row}.5a.47 .47 0 0 0 .94 0a.47 .47 0 0 0-.94 0");
        }
    }
    add_shape(out, "stroke", &format!("fill='none' stroke='{INK}' stroke-width='.06'"), &shape);
}

fn draw_path(figure: &Figure, out: &mut String) {
    let Some(path) = &figure.path else { return };
    let (start, steps) = (path.first_cell(&figure.board), path.steps().collect::<Vec<_>>());
    let legs: String = steps
        .chunk_by(|a, b| a == b)
        .map(|leg| format!("{}{}", ["v-", "v", "h-", "h"][leg[0] as usize], leg.len()))
        .collect();
    let close = if figure.has_loop() { "z" } else { "" };
    // The numbers must stay legible on top of the line.
    let is_written_on =
        figure.distances.is_some() || !figure.marks.labels.is_empty() || !figure.legend.numbers.is_empty();
    let look = format!(
        "fill='none' stroke='{PATH_COLOR}' stroke-opacity='{}' stroke-width='.28' stroke-linejoin='round'",
        if is_written_on { 0.22 } else { 1.0 }
    );
    add_shape(out, "path", &look, &format!("M{}.5 {}.5{legs}{close}", start.col, start.row));
}

/// The middle of a sign, and its size in cells.
#[derive(Clone, Copy)]
struct Spot {
    x: f64,
    y: f64,
    size: f64,
}

impl Spot {
    fn disc(self, radius: f64, look: &str) -> String {
        format!("<circle cx='{:.2}' cy='{:.2}' r='{:.2}' {look}/>\n", self.x, self.y, radius * self.size)
    }

    /// `room` is what all its letters may take, in sizes of its font.
    fn text(self, text: &str, room: f64, look: &str) -> String {
        let size = (room / text.chars().count() as f64).min(0.5) * self.size;
        format!(
            "<text x='{:.2}' y='{:.2}' font-size='{size:.2}'{look}>{text}</text>\n",
            self.x,
            self.y + 0.36 * size
        )
    }
}

/// What stands on a cell.
enum Sign {
    /// The start for 0 and the target for 1, with a letter or a number.
    End(usize, String),
    /// An end that the path chose.
    FreeEnd(usize),
    Label(String),
    Number(String),
    FilledIn(String),
    Rank(String),
    Waypoint,
}

/// The first sign of a cell stands in its middle, and the others in its corners.
fn draw_signs(figure: &Figure, scale: f64, out: &mut String) {
    let (Figure { board, legend, marks, .. }, chosen) = (figure, figure.chosen_ends());
    let mut filled_in = figure.filled_in();
    for cell in figure.cells() {
        let (mut rank, number, mut filled) =
            (legend.rank(cell), legend.number(cell), filled_in.remove(&cell));
        let distance = figure.distance(cell).map(|distance| distance.to_string());
        let mut label =
            distance.or_else(|| Some(marks.text(cell).to_owned()).filter(|text| !text.is_empty()));
        let end = match board.role(cell) {
            _ if number.is_some() && !figure.names_its_ends() => None,
            role @ (Role::Start | Role::Target) => {
                let letter = ["S", "D"][role as usize];
                let text = match label.take() {
                    Some(distance) if figure.distances.is_some() => distance,
                    Some(label) => letter.to_owned() + &label,
                    None if figure.names_its_ends() => letter.into(),
                    None => filled.take().or_else(|| rank.take()).unwrap_or(letter.into()),
                };
                Some(Sign::End(role as usize, text))
            }
            _ if rank.is_some() || filled.is_some() => None,
            _ => chosen.iter().position(|&end| end == Some(cell)).map(Sign::FreeEnd),
        };
        let (star, label) = if label.as_deref() == Some("★") { (label, None) } else { (None, label) };
        let signs = [
            end,
            label.map(Sign::Label),
            number.map(Sign::Number).or(filled.map(Sign::FilledIn)),
            rank.map(Sign::Rank),
            legend.waypoints().binary_search(&cell).is_ok().then_some(Sign::Waypoint),
            star.map(Sign::Label),
        ];
        let places =
            [(0.5, 0.5, 1.0), (0.22, 0.2, 0.55), (0.78, 0.2, 0.55), (0.22, 0.8, 0.55), (0.78, 0.8, 0.55)];
        for (sign, (x, y, size)) in signs.into_iter().flatten().zip(places) {
            draw_sign(sign, Spot { x: cell.col as f64 + x, y: cell.row as f64 + y, size }, scale, out);
        }
    }
}

fn draw_sign(sign: Sign, spot: Spot, scale: f64, out: &mut String) {
    const INVERSE: &str = " class='inverse' fill='white' font-weight='bold'";
    // An end can be found on any board.
    let radius = (6.0 / scale).max(0.4);
    let text = |text: &str, room, look: &str| {
        if scale < LEGIBLE { String::new() } else { spot.text(text, room, look) }
    };
    *out += &match sign {
        Sign::End(end, name) => {
            let (class, color) = ENDS[end];
            spot.disc(radius, &format!("class='{class}' fill='{color}'")) + &text(&name, 0.9, INVERSE)
        }
        Sign::FreeEnd(end) => {
            let ((class, color), width) = (ENDS[end], 0.4 * radius);
            let look =
                format!("class='paper free-{class}' fill='white' stroke='{color}' stroke-width='{width:.2}'");
            spot.disc(0.7 * radius, &look)
        }
        Sign::Label(label) => text(&label, 1.3, ""),
        Sign::Number(number) => text(&number, 1.2, " font-weight='bold'"),
        Sign::FilledIn(number) => text(&number, 1.2, " class='filled-in' fill='#005a8c'"),
        Sign::Rank(rank) => {
            spot.disc(0.38, &format!("class='rank' fill='{INK}'")) + &text(&rank, 0.9, INVERSE)
        }
        Sign::Waypoint => {
            let half = 0.8 * radius * spot.size;
            format!(
                "<path class='waypoint' fill='{WAYPOINT_COLOR}' d='M{:.2} {:.2}l{half:.2} {half:.2}-{half:.2} {half:.2}-{half:.2}-{half:.2}z'/>\n",
                spot.x,
                spot.y - half
            )
        }
    };
}
