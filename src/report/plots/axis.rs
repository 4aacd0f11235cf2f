//! The scale of a plot, with its ticks.

use std::ops::Range;

use crate::draw::figure::printable;

/// The characters of tick labels that fit along a panel.
const LABEL_ROOM: usize = 48;

#[derive(Clone)]
pub struct Axis {
    pub title: String,
    range: Range<f64>,
    is_log: bool,
    pub ticks: Vec<(f64, String)>,
}

/// A user's text, cut in the middle to at most `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    let mut symbols: Vec<char> = printable(text).chars().collect();
    if symbols.len() > most {
        symbols.splice(most / 2..symbols.len() + 1 - most.div_ceil(2), ['…']);
    }
    symbols.into_iter().collect()
}

fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Some five to ten round numbers from `least` to `most`.
fn round_numbers(least: f64, most: f64) -> Vec<f64> {
    let decade = 10f64.powf(((most - least) / 10.0).log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|step| step * decade);
    let step = steps.into_iter().find(|step| (most - least) / step < 10.0).unwrap_or(10.0 * decade);
    ((least / step).ceil() as i64..=(most / step + 1e-9).floor() as i64)
        .map(|index| index as f64 * step)
        .collect()
}

impl Axis {
    /// One with room for `values`.
    pub fn linear(title: &str, values: impl IntoIterator<Item = f64>, label: impl Fn(f64) -> String) -> Axis {
        let (least, most) = extent(values).unwrap_or((0.0, 1.0));
        let (ticks, margin) = match most - least > 1e-9 * most.abs().max(1.0) {
            true => (round_numbers(least, most), (most - least) * 0.03),
            false => (vec![least], 1.0),
        };
        let ticks = ticks.into_iter().map(|tick| (tick, label(tick))).collect();
        Axis { title: title.into(), range: least - margin..most + margin, is_log: false, ticks }
    }

    /// One with room for `values`, which are above 0.
    pub fn log(title: &str, values: impl IntoIterator<Item = f64>, label: impl Fn(f64) -> String) -> Axis {
        let (least, most) = extent(values).unwrap_or((1.0, 10.0));
        let margin = (most / least).powf(0.04).max((1.25 * least / most).sqrt());
        let range = least / margin..most * margin;
        let decades = range.start.log10().floor() as i32..=range.end.log10().ceil() as i32;
        let steps: &[f64] = if most / least < 300.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let ticks = decades.flat_map(|decade| steps.iter().map(move |step| step * 10f64.powi(decade)));
        let mut ticks: Vec<f64> = ticks.filter(|tick| range.contains(tick)).collect();
        if ticks.len() < 3 {
            ticks = round_numbers(range.start, range.end);
        }
        let ticks = ticks.into_iter().map(|tick| (tick, label(tick))).collect();
        Axis { title: format!("{title} (log scale)"), range, is_log: true, ticks }
    }

    /// One with these names at 0, 1, 2 and so on.
    pub fn named(title: &str, names: impl IntoIterator<Item = String>) -> Axis {
        let ticks: Vec<_> =
            (0..).map(f64::from).zip(names.into_iter().map(|name| shortened(&name, 30))).collect();
        Axis { title: title.into(), range: -0.5..ticks.len().max(1) as f64 - 0.5, is_log: false, ticks }
    }

    pub fn widest_label(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }

    /// With no more than `most` ticks.
    pub fn thinned(self, most: usize) -> Axis {
        let step = self.ticks.len().div_ceil(most.max(1)).max(1);
        Axis { ticks: self.ticks.into_iter().step_by(step).collect(), ..self }
    }

    /// With as many ticks as have room for their labels side by side.
    pub fn lying(self) -> Axis {
        let most = LABEL_ROOM / (self.widest_label() + 1);
        self.thinned(most)
    }

    /// Where `value` lies if the axis runs from the pixel `from` to `to`.
    pub fn place(&self, value: f64, [from, to]: [f64; 2]) -> f64 {
        let [value, start, end] = [value, self.range.start, self.range.end]
            .map(|value| if self.is_log { value.ln() } else { value });
        from + (value - start) / (end - start) * (to - from)
    }
}
