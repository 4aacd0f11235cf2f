//! Boards drawn as SVG, one below another. A cell is one unit of its board's own coordinates.

use super::figure::{Figure, markup_text};
use super::marks::Tint;
use crate::model::{Cell, Role};

const MARGIN: f64 = 12.0;
const CAPTION_HEIGHT: f64 = 24.0;
const LINE_HEIGHT: f64 = 19.0;
const CAPTION_LETTER_WIDTH: f64 = 8.0;
/// Below this many pixels a cell, numbers and grid lines would be a blur.
const LEGIBLE: f64 = 16.0;
/// Below this many, so would a checkerboard.
const FINEST_CHECKS: f64 = 6.0;
/// Distances are shaded in this many steps.
const SHADES: u32 = 16;
// From the Okabe–Ito palette, which the color-blind can tell apart.
const PATH_COLOR: &str = "#0072b2";
const START_COLOR: &str = "#009e73";
const TARGET_COLOR: &str = "#d55e00";
const WALL_COLOR: &str = "#3d4450";
/// By [`Tint`]. Each but the checkerboard's also has a sign.
const TINT_COLORS: [&str; 5] = ["#e6c65c", "white", "#c4c9d1", "#e3a3c7", "#bfe1f6"];

#[derive(Default)]
pub struct Drawing {
    body: String,
    width: f64,
    height: f64,
}

impl Drawing {
    pub fn add(&mut self, figure: &Figure) {
        let (rows, cols) = (figure.board.rows(), figure.board.cols());
        let scale = (900 / rows.max(cols)).clamp(1, 32) as f64;
        let (out, mut lines) = (&mut self.body, figure.lines());
        lines
            .extend(figure.marks.is_checkered.then(|| "(Dark cells are gold, and light ones white.)".into()));
        let (mut top, mut letters) = (self.height + MARGIN + CAPTION_HEIGHT - LINE_HEIGHT, 0);
        for (index, line) in [&figure.caption].into_iter().chain(&lines).enumerate() {
            let weight = if index == 0 && !lines.is_empty() { " font-weight='bold'" } else { "" };
            top += LINE_HEIGHT;
            letters = letters.max(line.chars().count());
            *out += &format!(
                "<text x='{MARGIN}' y='{}' font-size='14'{weight}>{}</text>\n",
                top - 10.0,
                markup_text(line)
            );
        }
        self.width = self.width.max(letters as f64 * CAPTION_LETTER_WIDTH);
        self.height = top;
        if figure.is_words_only {
            return;
        }
        *out += &format!("<g transform='translate({MARGIN} {top}) scale({scale})' text-anchor='middle'>\n");
        draw_cells(figure, scale, out);
        draw_strokes(figure, out);
        draw_path(figure, out);
        draw_labels(figure, scale, out);
        *out += "</g>\n";
        self.width = self.width.max(cols as f64 * scale);
        self.height += rows as f64 * scale;
    }

    pub fn finish(self) -> String {
        let (width, height) = (self.width + 2.0 * MARGIN, self.height + MARGIN);
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}' \
             font-family='sans-serif' fill='#222'>\n<rect width='100%' height='100%' fill='white'/>\n{}</svg>\n",
            self.body
        )
    }
}

/// Fills the cells, a run of equal ones at a time, so that a large board stays a small file.
fn draw_cells(figure: &Figure, scale: f64, out: &mut String) {
    let (rows, cols) = (figure.board.rows(), figure.board.cols());
    let farthest = u64::from(figure.farthest()) + 1;
    let mut colors: Vec<_> =
        (0..SHADES).map(|shade| format!("rgb(255,{},{})", 190 + 4 * shade, 90 + 10 * shade)).collect();
    colors.extend([WALL_COLOR].into_iter().chain(TINT_COLORS).map(String::from));
    let shade = |cell: Cell| match (figure.distance(cell), figure.marks.tint(&figure.board, cell)) {
        (Some(distance), _) => Some((u64::from(distance) * u64::from(SHADES) / farthest) as usize),
        (_, Some(Tint::Light)) => None,
        (_, Some(Tint::Dark)) if scale < FINEST_CHECKS => None,
        (_, Some(tint)) => Some(SHADES as usize + 1 + tint as usize),
        (None, None) => (!figure.board.is_open(cell)).then_some(SHADES as usize),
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
    for (color, shape) in colors.iter().zip(shapes).filter(|(_, shape)| !shape.is_empty()) {
        *out += &format!("<path fill='{color}' shape-rendering='crispEdges' d='{shape}'/>\n");
    }
    if scale >= LEGIBLE {
        let lines: String = (1..rows)
            .map(|row| format!("M0 {row}h{cols}"))
            .chain((1..cols).map(|col| format!("M{col} 0v{rows}")))
            .collect();
        *out += &format!("<path stroke='#8888' stroke-width='.02' d='{lines}'/>\n");
    }
    *out += &format!(
        "<rect width='{cols}' height='{rows}' fill='none' stroke='{WALL_COLOR}' stroke-width='{}'/>\n",
        1.5 / scale
    );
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
    if !shape.is_empty() {
        *out += &format!("<path fill='none' stroke='#222' stroke-width='.06' d='{shape}'/>\n");
    }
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
    let opacity = if figure.distances.is_some() || !figure.marks.labels.is_empty() { 0.35 } else { 1.0 };
    *out += &format!(
        "<path fill='none' stroke='{PATH_COLOR}' stroke-opacity='{opacity}' stroke-width='.28' stroke-linejoin='round' d='M{}.5 {}.5{legs}{close}'/>\n",
        start.col, start.row
    );
}

fn draw_labels(figure: &Figure, scale: f64, out: &mut String) {
    let radius = (6.0 / scale).max(0.42);
    let fixed = [figure.board.fixed_start(), figure.board.fixed_target()];
    for ((fixed, chosen), color) in
        fixed.into_iter().zip(figure.chosen_ends()).zip([START_COLOR, TARGET_COLOR])
    {
        let Some(Cell { row, col }) = fixed.or(chosen) else { continue };
        // An end that the path chose is a ring.
        let look = match fixed {
            Some(_) => format!("r='{radius}' fill='{color}'"),
            None => format!(
                "r='{:.2}' fill='white' stroke='{color}' stroke-width='{:.2}'",
                0.7 * radius,
                0.4 * radius
            ),
        };
        *out += &format!("<circle cx='{col}.5' cy='{row}.5' {look}/>\n");
    }
    if scale < LEGIBLE {
        return;
    }
    for cell in figure.cells() {
        let style = match figure.board.role(cell) {
            Role::Start | Role::Target => " fill='white' font-weight='bold'",
            Role::Wall | Role::Open => "",
        };
        let label = figure
            .distance(cell)
            .map_or_else(|| figure.marks.text(&figure.board, cell), |distance| distance.to_string());
        if !label.is_empty() {
            let room = if style.is_empty() || figure.distances.is_some() { 1.3 } else { 0.8 };
            let size = (room / label.chars().count() as f64).min(0.5);
            let baseline = cell.row as f64 + 0.5 + 0.36 * size;
            *out += &format!(
                "<text x='{}.5' y='{baseline:.2}' font-size='{size:.2}'{style}>{label}</text>\n",
                cell.col
            );
        }
    }
}
