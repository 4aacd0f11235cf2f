//! A plot as plain data.

use super::axis::Axis;
use crate::study::paired::Estimate;

pub const HEIGHT: f64 = 340.0;
/// The Okabe–Ito colors, which the color-blind can tell apart, without the yellow.
pub const COLORS: [(u8, u8, u8); 7] =
    [(0, 114, 178), (213, 94, 0), (0, 158, 115), (0, 0, 0), (204, 121, 167), (230, 159, 0), (86, 180, 233)];
const SHAPES: [Shape; 3] = [Shape::Circle, Shape::Cross, Shape::Triangle];
/// As many as there are pens that look different.
pub const MOST_LINES: usize = COLORS.len() * SHAPES.len();
/// On a line with more points, their dots and error bars would hide it.
const MOST_DOTS: usize = 64;

pub type Point = (f64, f64);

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
    /// Small text at this height, in a column to the right of the plot.
    Aside(f64, String),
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
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub height: f64,
    pub marks: Vec<(Pen, Mark)>,
    pub legend: Vec<(Pen, String)>,
    pub has_lines: bool,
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
}
