//! A plot as plain data, and how it is drawn. Only this file and `axis` call the plotting library.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axis, shortened};
use crate::study::paired::Estimate;

const WIDTH: u32 = 560;
pub const HEIGHT: u32 = 400;
const LEGEND_ROW: u32 = 19;
/// The Okabe–Ito colors, which the color-blind can tell apart, without the yellow.
const COLORS: [(u8, u8, u8); 7] =
    [(0, 114, 178), (213, 94, 0), (0, 158, 115), (0, 0, 0), (204, 121, 167), (230, 159, 0), (86, 180, 233)];
const SHAPES: [Shape; 3] = [Shape::Circle, Shape::Cross, Shape::Triangle];
/// As many as there are pens that look different.
pub const MOST_LINES: usize = COLORS.len() * SHAPES.len();
/// On a line with more points, their dots and error bars would hide it.
const MOST_DOTS: usize = 64;
const GRID: RGBColor = RGBColor(225, 225, 225);
const FONT: (&str, u32) = ("sans-serif", 15);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
type Point = (f64, f64);
type Pixel = (i32, i32);

/// The shape of a dot. Lines through crosses are dashed, and through triangles dotted.
#[derive(Clone, Copy)]
pub enum Shape {
    Circle,
    Cross,
    Triangle,
    Square,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub color: (u8, u8, u8),
    pub shape: Shape,
}

impl Pen {
    pub const BLACK: Pen = Pen { color: (0, 0, 0), shape: Shape::Circle };

    pub fn nth(index: usize) -> Pen {
        Pen { color: COLORS[index % COLORS.len()], shape: SHAPES[index / COLORS.len() % SHAPES.len()] }
    }

    /// Mixed with white, so that this share of its color is left.
    pub fn faded(self, share: f64) -> Pen {
        let color = <[u8; 3]>::from(self.color).map(|part| 255 - (f64::from(255 - part) * share) as u8);
        Pen { color: color.into(), ..self }
    }

    fn rgb(self) -> RGBColor {
        RGBColor(self.color.0, self.color.1, self.color.2)
    }

    fn line(self, area: &Area, pixels: Vec<Pixel>, width: u32) -> Drawn {
        let style = self.rgb().stroke_width(width);
        match self.shape {
            Shape::Circle | Shape::Square => area.draw(&PathElement::new(pixels, style)),
            Shape::Cross => area.draw(&DashedPathElement::new(pixels, 7, 4, style)),
            Shape::Triangle => area.draw(&DashedPathElement::new(pixels, 2, 3, style)),
        }
    }

    fn dot(self, area: &Area, (x, y): Pixel, size: i32, opacity: f64) -> Drawn {
        let color = self.rgb().mix(opacity);
        match self.shape {
            Shape::Circle => area.draw(&Circle::new((x, y), size, color.filled())),
            Shape::Cross => area.draw(&Cross::new((x, y), size, color.stroke_width(1))),
            Shape::Triangle => area.draw(&TriangleMarker::new((x, y), size + 1, color.filled())),
            Shape::Square => area.draw(&Rectangle::new([(x - 8, y - 5), (x + 8, y + 5)], color.filled())),
        }
    }
}

pub enum Mark {
    Line(Vec<Point>),
    /// A thin line, for reference.
    Rule([Point; 2]),
    Dot(Point),
    /// A small, faint dot, one of many.
    Speck(Point),
    ErrorBar([Point; 2]),
    Block([Point; 2]),
    /// Small text to the right of a point.
    Beside(Point, String),
    /// Small text centered on a point.
    Over(Point, String),
}

/// One line of a plot.
pub struct Series {
    /// Empty for a line that needs no legend.
    pub name: String,
    pub pen: Pen,
    pub points: Vec<(f64, Estimate)>,
}

impl Series {
    /// Every height that the `series` reach, with their error bars.
    pub fn heights(series: &[Series]) -> impl Iterator<Item = f64> {
        let estimates = series.iter().flat_map(|series| &series.points).map(|(_, estimate)| estimate);
        estimates.flat_map(|estimate| estimate.interval.into_iter().flatten().chain([estimate.value]))
    }
}

pub struct Panel {
    title: String,
    x: Axis,
    y: Axis,
    pub height: u32,
    pub marks: Vec<(Pen, Mark)>,
    pub legend: Vec<(Pen, String)>,
    has_lines: bool,
}

impl Panel {
    pub fn new(title: &str, x: Axis, y: Axis) -> Panel {
        let (marks, legend) = Default::default();
        Panel { title: title.into(), x: x.lying(), y, height: HEIGHT, marks, legend, has_lines: false }
    }

    pub fn of_lines(title: &str, x: Axis, y: Axis, series: Vec<Series>) -> Panel {
        let mut panel = Panel { has_lines: true, ..Panel::new(title, x, y) };
        for Series { name, pen, points } in series.into_iter().filter(|series| !series.points.is_empty()) {
            panel.marks.push((pen, Mark::Line(points.iter().map(|&(x, y)| (x, y.value)).collect())));
            for &(x, Estimate { value, interval }) in points.iter().filter(|_| points.len() <= MOST_DOTS) {
                panel.marks.extend(interval.map(|ends| (pen, Mark::ErrorBar(ends.map(|y| (x, y))))));
                panel.marks.push((pen, Mark::Dot((x, value))));
            }
            panel.legend.extend((!name.is_empty()).then_some((pen, name)));
        }
        panel
    }

    /// The columns of the legend, which stands below so that it hides nothing, and their width.
    fn legend_columns(&self) -> (u32, u32) {
        let longest = self.legend.iter().map(|(_, name)| name.chars().count().min(32)).max().unwrap_or(0);
        let width = 50 + 13 * longest as u32 / 2;
        (((WIDTH - 40) / width).min(self.legend.len() as u32).max(1), width)
    }

    fn full_height(&self) -> u32 {
        self.height + LEGEND_ROW * (self.legend.len() as u32).div_ceil(self.legend_columns().0) + 4
    }

    fn draw(&self, page: &Area, left: u32) -> Drawn {
        let area = page.clone().shrink((left, 0), (WIDTH, self.height));
        let title = shortened(&self.title, 52) + if self.marks.is_empty() { ": nothing to show" } else { "" };
        let y = self.y.clone().thinned((self.height as usize - 90) / 15);
        let label_width =
            8 + 13 * y.widest_label().max(3) as u32 / 2 + if y.title.is_empty() { 0 } else { 30 };
        let mut chart = ChartBuilder::on(&area)
            .caption(title, ("sans-serif", 19))
            .margin(10)
            .margin_right(24)
            .x_label_area_size(46)
            .y_label_area_size(label_width)
            .build_cartesian_2d(self.x.clone(), y)?;
        chart
            .configure_mesh()
            .x_desc(shortened(&self.x.title, 64))
            .y_desc(shortened(&self.y.title, 50))
            .label_style(FONT)
            .axis_desc_style(FONT)
            .bold_line_style(GRID)
            .draw()?;
        self.marks
            .iter()
            .try_for_each(|(pen, mark)| draw_mark(page, *pen, mark, &|point| chart.backend_coord(&point)))?;
        let (columns, width) = self.legend_columns();
        for (index, (pen, name)) in (0..).zip(&self.legend) {
            let x = (left + (WIDTH + 30 - columns * width) / 2 + index % columns * width) as i32;
            let y = (self.height + 6 + index / columns * LEGEND_ROW) as i32;
            if self.has_lines {
                pen.line(page, vec![(x, y), (x + 28, y)], 2)?;
            }
            pen.dot(page, (x + 14, y), 3, 1.0)?;
            let style = TextStyle::from(FONT).pos(Pos::new(HPos::Left, VPos::Center));
            page.draw_text(&shortened(name, 32), &style, (x + 34, y))?;
        }
        Ok(())
    }
}

fn draw_mark(page: &Area, pen: Pen, mark: &Mark, pixel: &dyn Fn(Point) -> Pixel) -> Drawn {
    let color = pen.rgb();
    let small =
        |anchor| TextStyle::from(("sans-serif", 12)).color(&color).pos(Pos::new(anchor, VPos::Center));
    match mark {
        Mark::Line(points) => pen.line(page, points.iter().copied().map(pixel).collect(), 2),
        Mark::Rule(ends) => pen.line(page, ends.map(pixel).into(), 1),
        Mark::Dot(point) => pen.dot(page, pixel(*point), 3, 1.0),
        Mark::Speck(point) => pen.dot(page, pixel(*point), 2, 0.55),
        Mark::ErrorBar(ends) => {
            let [from, to] = ends.map(pixel);
            let (dx, dy) = if ends[0].1 == ends[1].1 && ends[0].0 != ends[1].0 { (0, 3) } else { (3, 0) };
            let cap = |(x, y): Pixel| [(x, y), (x - dx, y - dy), (x + dx, y + dy), (x, y)];
            page.draw(&PathElement::new([cap(from), cap(to)].concat(), color))
        }
        Mark::Block(corners) => page.draw(&Rectangle::new(corners.map(pixel), color.filled())),
        Mark::Beside(point, text) => {
            page.draw_text(text, &small(HPos::Left), (pixel(*point).0 + 4, pixel(*point).1))
        }
        Mark::Over(point, text) => page.draw_text(text, &small(HPos::Center), pixel(*point)),
    }
}

/// A whole SVG document, with the `panels` side by side.
pub fn svg(panels: &[Panel]) -> Result<String, String> {
    let mut svg = String::new();
    let size = (WIDTH * panels.len() as u32, panels.iter().map(Panel::full_height).max().unwrap_or(HEIGHT));
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    let draw = || (0..).zip(panels).try_for_each(|(index, panel)| panel.draw(&page, index * WIDTH));
    let drawn = page.fill(&WHITE).and_then(|()| draw()).and_then(|()| page.present());
    drop(page);
    drawn.map(|()| svg).map_err(|error| error.to_string())
}
