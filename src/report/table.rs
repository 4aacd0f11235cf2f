//! Tables for people to read, and the numbers in them.

use unicode_width::UnicodeWidthStr;

use crate::draw::figure::{markup_text, printable};
use crate::study::paired::{Cost, Estimate};

/// The columns of a terminal.
pub const SCREEN: usize = 100;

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

    fn widths(&self) -> Vec<usize> {
        let rows = || self.rows.iter().chain([&self.header]);
        (0..self.header.len())
            .map(|column| rows().map(|row| printable(&row[column]).width()).max().unwrap_or(0))
            .collect()
    }

    /// Without as many of its last columns as go past the screen, but with the first `needed`.
    pub fn fitted(mut self, needed: usize) -> Table {
        let ends = self.widths().into_iter().scan(0, |end, width| {
            *end += width + 2;
            Some(*end - 2)
        });
        let columns = ends.take_while(|&end| end <= SCREEN).count().max(needed);
        self.rows.iter_mut().chain([&mut self.header]).for_each(|row| row.truncate(columns));
        self
    }

    pub fn text(&self) -> String {
        let widths = self.widths();
        let line = |row: &Vec<String>| {
            let cells = row.iter().map(|cell| printable(cell)).enumerate().map(|(column, cell)| {
                let gap = " ".repeat(widths[column] - cell.width());
                if self.is_numeric(column) { gap + &cell } else { cell + &gap }
            });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
        };
        wrapped(&self.title, "") + &[&self.header].into_iter().chain(&self.rows).map(line).collect::<String>()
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

/// As whole lines that fit the screen, all but the first after `indent`.
pub fn wrapped(text: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + word.width() < SCREEN => line.extend([" ", word]),
            Some(_) => lines.push(format!("{indent}{word}")),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n") + "\n"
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
    let interval = interval.map(|[low, high]| format!("{}–{}", rounded(low), rounded(high)));
    format!("{}× ({})", rounded(value), interval.as_deref().unwrap_or("too few cases"))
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
