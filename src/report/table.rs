//! Tables for people to read, and the numbers in them.

use comfy_table::{CellAlignment, presets};

use crate::draw::figure::{markup_text, printable};
use crate::study::paired::{Cost, Estimate};

pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// How many of the first columns are words.
    pub labels: usize,
    /// Whether the last column is words too. The others are numbers.
    pub ends_in_words: bool,
}

impl Table {
    pub fn is_numeric(&self, column: usize) -> bool {
        column >= self.labels && !(self.ends_in_words && column + 1 == self.header.len())
    }

    pub fn text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_header(self.header.iter().map(|cell| printable(cell)));
        table.add_rows(self.rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            column.set_cell_alignment(if self.is_numeric(index) {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        format!("{}\n{}\n", printable(&self.title), table.trim_fmt())
    }

    pub fn html(&self) -> String {
        let row = |cells: &[String], tag: &str| {
            let cell = |(index, text): (usize, &String)| {
                format!(
                    "<{tag}{}>{}</{tag}>",
                    if self.is_numeric(index) { " class='number'" } else { "" },
                    markup_text(text)
                )
            };
            format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
        };
        let body: String = self.rows.iter().map(|cells| row(cells, "td")).collect();
        format!(
            "<h3>{}</h3>\n<div class='wide'><table>\n{}{body}</table></div>\n",
            markup_text(&self.title),
            row(&self.header, "th")
        )
    }
}

/// About three significant digits, with no needless zeros.
pub fn rounded(value: f64) -> String {
    let decimals = if value > 0.0 { (2 - value.log10().floor() as i32).clamp(0, 6) as usize } else { 0 };
    let text = format!("{value:.decimals$}");
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

fn scaled(value: f64, units: &[&str]) -> String {
    let power = (0..units.len() - 1).take_while(|&power| value >= 999.5 * 1e3f64.powi(power as i32)).count();
    rounded(value / 1e3f64.powi(power as i32)) + units[power]
}

/// As in `12.3k`.
pub fn amount(value: f64) -> String {
    scaled(value, &["", "k", "M", "G", "T"])
}

/// As in `4.56 ms`.
pub fn time(micros: f64) -> String {
    scaled(micros * 1e3, &[" ns", " µs", " ms", " s"])
}

pub fn cost(cost: Cost, value: f64) -> String {
    match cost {
        Cost::Nodes => amount(value),
        Cost::Nanos => time(value / 1e3),
    }
}

/// As in `12.3× (9.8–15.1)`.
pub fn ratio(Estimate { value, interval }: Estimate) -> String {
    let interval = interval.filter(|[low, high]| low < high);
    let interval = interval.map(|[low, high]| format!(" ({}–{})", rounded(low), rounded(high)));
    format!("{}×{}", rounded(value), interval.unwrap_or_default())
}

/// As in `1 case` and `2 cases`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

#[test]
fn numbers_keep_three_digits() {
    assert_eq!([0.0, 7.0, 100.0, 999.7, 12_345.0, 2e9].map(amount), ["0", "7", "100", "1k", "12.3k", "2G"]);
    assert_eq!([0.0421, 1500.0, 6e9].map(time), ["42.1 ns", "1.5 ms", "6000 s"]);
}
