//! Panels as SVG.

use super::axis::shortened;
use super::panel::{Mark, Panel, Pen, Point, Shape};
use crate::draw::figure::markup_text;

/// Narrow enough to be read on a phone.
const WIDTH: f64 = 480.0;
const LEGEND_ROW: f64 = 18.0;
/// The width of an average character.
const LETTER: f64 = 7.2;
const GRID: Pen = Pen { color: (225, 225, 225), shape: Shape::Circle };

/// A whole document, with the `panels` side by side.
pub fn document(panels: &[Panel]) -> String {
    let (mut body, mut height) = (String::new(), 0f64);
    for (left, panel) in (0..).map(|index| f64::from(index) * WIDTH).zip(panels) {
        let mut canvas = Canvas::default();
        height = height.max(canvas.panel(panel));
        body += &format!("<g transform='translate({left})'>\n{}</g>\n", canvas.0);
    }
    let width = WIDTH * panels.len() as f64;
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}' \
         font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n{body}</svg>\n"
    )
}

fn color(Pen { color: (red, green, blue), .. }: Pen) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Elements, placed in pixels.
#[derive(Default)]
struct Canvas(String);

impl Canvas {
    fn text(&mut self, (x, y): Point, anchor: &str, style: &str, text: &str) {
        let (y, text) = (y + 4.0, markup_text(text));
        self.0 += &format!("<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}'{style}>{text}</text>\n");
    }

    fn line(&mut self, pen: Pen, width: u32, points: &[Point]) {
        let points: String = points.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
        let dashes = ["none", "7 4", "2 3", "none"][pen.shape as usize];
        self.0 += &format!(
            "<polyline points='{points}' fill='none' stroke='{}' stroke-width='{width}' stroke-dasharray='{dashes}'/>\n",
            color(pen)
        );
    }

    fn block(&mut self, pen: Pen, [(left, top), (right, bottom)]: [Point; 2]) {
        self.0 += &format!(
            "<path d='M{left:.1},{top:.1}H{right:.1}V{bottom:.1}H{left:.1}z' fill='{}'/>\n",
            color(pen)
        );
    }

    fn dot(&mut self, pen: Pen, (x, y): Point, size: f64, opacity: f64) {
        let (left, top, side) = (x - size, y - size, 2.0 * size);
        let shape = match pen.shape {
            Shape::Circle => format!("circle cx='{x:.1}' cy='{y:.1}' r='{size}' fill"),
            Shape::Cross => {
                format!("path d='M{left:.1},{top:.1}l{side},{side}m0,-{side}l-{side},{side}' stroke")
            }
            Shape::Triangle => format!("path d='M{x:.1},{top:.1}l{size},{side}h-{side}z' fill"),
            Shape::Square => return self.block(pen, [(x - 8.0, y - 5.0), (x + 8.0, y + 5.0)]),
        };
        self.0 += &format!("<{shape}='{}' opacity='{opacity}'/>\n", color(pen));
    }

    /// Returns its height.
    fn panel(&mut self, panel: &Panel) -> f64 {
        let Panel { x, marks, height, .. } = panel;
        let y = panel.y.clone().thinned((*height as usize - 80) / 15);
        let left = LETTER * y.widest_label().max(3) as f64 + if y.title.is_empty() { 12.0 } else { 36.0 };
        let has_column = marks.iter().any(|(_, mark)| matches!(mark, Mark::Aside(..)));
        let (right, top, bottom) = (WIDTH - if has_column { 48.0 } else { 22.0 }, 32.0, height - 50.0);
        let (across, up) = (|value| x.place(value, [left, right]), |value| y.place(value, [bottom, top]));
        let pixel = |(x, y): Point| (across(x), up(y));

        let title = shortened(&panel.title, 52) + if marks.is_empty() { ": nothing to show" } else { "" };
        self.text((WIDTH / 2.0, 14.0), "middle", " font-size='15'", &title);
        self.text(((left + right) / 2.0, bottom + 35.0), "middle", "", &shortened(&x.title, 64));
        self.text(
            (-(top + bottom) / 2.0, 12.0),
            "middle",
            " transform='rotate(-90)'",
            &shortened(&y.title, 46),
        );
        for (tick, label) in &x.ticks {
            self.line(GRID, 1, &[(across(*tick), top), (across(*tick), bottom + 4.0)]);
            self.text((across(*tick), bottom + 14.0), "middle", "", label);
        }
        for (tick, label) in &y.ticks {
            self.line(GRID, 1, &[(left - 4.0, up(*tick)), (right, up(*tick))]);
            self.text((left - 7.0, up(*tick)), "end", "", label);
        }
        self.line(Pen::BLACK, 1, &[(left, top), (left, bottom), (right, bottom)]);
        for &(pen, ref mark) in marks {
            let small = || format!(" font-size='11' fill='{}'", color(pen));
            match mark {
                Mark::Line(points) => self.line(pen, 2, &Vec::from_iter(points.iter().copied().map(pixel))),
                Mark::Rule(ends) => self.line(pen, 1, &ends.map(pixel)),
                Mark::Dot(point) => self.dot(pen, pixel(*point), 3.0, 1.0),
                Mark::Speck(point) => self.dot(pen, pixel(*point), 2.0, 0.55),
                Mark::ErrorBar(ends) => {
                    let (dx, dy) = if ends[0].0 == ends[1].0 { (3.0, 0.0) } else { (0.0, 3.0) };
                    let caps =
                        ends.map(pixel).map(|(x, y)| [(x, y), (x - dx, y - dy), (x + dx, y + dy), (x, y)]);
                    self.line(Pen { shape: Shape::Circle, ..pen }, 1, caps.as_flattened());
                }
                Mark::Block(corners) => self.block(pen, corners.map(pixel)),
                Mark::Aside(y, text) => self.text((WIDTH - 4.0, up(*y)), "end", &small(), text),
                Mark::Over(point, text) => self.text(pixel(*point), "middle", &small(), text),
            }
        }
        height + self.legend(panel)
    }

    /// It stands below the plot, so that it hides nothing. Returns its height.
    fn legend(&mut self, Panel { legend, height, has_lines, .. }: &Panel) -> f64 {
        let longest = legend.iter().map(|(_, name)| name.chars().count().min(50)).max().unwrap_or(0);
        let width = 44.0 + (LETTER - 0.5) * longest as f64;
        let columns = ((WIDTH / width) as usize).min(legend.len()).max(1);
        for (index, (pen, name)) in legend.iter().enumerate() {
            let x = (WIDTH + 10.0 - columns as f64 * width) / 2.0 + (index % columns) as f64 * width;
            let y = height + 6.0 + (index / columns) as f64 * LEGEND_ROW;
            if *has_lines {
                self.line(*pen, 2, &[(x, y), (x + 28.0, y)]);
            }
            self.dot(*pen, (x + 14.0, y), 3.0, 1.0);
            self.text((x + 32.0, y), "start", "", &shortened(name, 50));
        }
        LEGEND_ROW * legend.len().div_ceil(columns) as f64 + 4.0
    }
}
