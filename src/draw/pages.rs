//! Boards on pages to print: puzzles under what to do, or their solutions as an answer key.

use serde_json::Value;

use super::figure::{Figure, counted, markup_text};
use super::legend::Legend;
use super::svg;
use crate::format::{Case, Unit};
use crate::model::Clues;

/// The pixels round a board, for its frame.
const RIM: usize = 4;

/// In millimeters. A page is 186 wide and 252 high, which both A4 and Letter have room for.
struct Layout {
    /// The columns of six that a board takes, with the width and the height that it may have there.
    slots: &'static [(usize, [f64; 2])],
    /// The least side of a cell, short of which it takes the next slot, and the greatest.
    cell: [f64; 2],
}

const PUZZLES: Layout =
    Layout { slots: &[(3, [86.0, 62.0]), (6, [184.0, 100.0]), (6, [184.0, 215.0])], cell: [6.5, 11.0] };
const KEY: Layout =
    Layout { slots: &[(2, [54.0, 50.0]), (3, [86.0, 108.0]), (6, [184.0, 225.0])], cell: [4.5, 8.0] };

const STYLE: &str = "
@page { margin: 12mm; @bottom-center { content: counter(page); font: 9pt sans-serif; color: #555 } }
body { font: 9.5pt/1.25 sans-serif; color: #222; background: white; max-width: 186mm; margin: 0 auto }
@media screen { body { margin: 12mm auto } }
main { display: grid; grid-template-columns: repeat(6, 1fr); gap: 4mm 8mm }
figure { margin: 0; min-width: 0; display: flex; flex-direction: column; justify-content: space-between; break-inside: avoid }
figcaption { margin-bottom: 1mm; overflow-wrap: anywhere } figcaption b { font-size: 11pt } figcaption i { float: right }
figcaption p { margin: 0 } svg { display: block; max-width: 100%; height: auto; width: var(--width) }
";

pub struct Pages {
    is_key: bool,
    figures: String,
}

impl Pages {
    pub fn new(is_key: bool) -> Pages {
        Pages { is_key, figures: String::new() }
    }

    /// `is_undecided` says that a limit kept something from the figure.
    pub fn add(&mut self, number: u64, case: &Case, figure: &Figure, is_undecided: bool) {
        let Layout { slots, cell: [least, greatest] } = if self.is_key { KEY } else { PUZZLES };
        let (rows, cols, scale) = (case.board.rows(), case.board.cols(), svg::scale(figure));
        let fitted = |&(span, [width, height]): &(usize, [f64; 2])| {
            (span, (width / cols as f64).min(height / rows as f64))
        };
        let roomy = slots.iter().map(fitted).find(|&(_, cell)| cell >= least);
        let (span, cell) = roomy.unwrap_or_else(|| fitted(&slots[slots.len() - 1]));
        let body = format!("<g transform='translate({RIM} {RIM})'>{}</g>\n", svg::board(figure, scale));
        let picture = svg::document([cols, rows].map(|side| side * scale + 2 * RIM), &body);

        let title = format!("{}{number}", if self.is_key { "Answer " } else { "Puzzle " });
        let name = case.name.as_ref().map(|name| format!(" {}", markup_text(name))).unwrap_or_default();
        let difficulty = match case.tags.get("difficulty") {
            None | Some(Value::Null) => String::new(),
            Some(level) => {
                format!("<i>difficulty {}</i>", markup_text(level.as_str().unwrap_or(&level.to_string())))
            }
        };
        let words = match (self.is_key, &figure.path) {
            (true, _) if is_undecided => "A limit was reached before this was settled.".into(),
            (true, None) => "There is no solution.".into(),
            (true, Some(_)) => String::new(),
            (false, _) => task(case, &figure.legend),
        };
        self.figures += &format!(
            "<figure style='grid-column: span {span}; --width: {:.1}mm'>\n\
             <figcaption>{difficulty}<b>{title}</b>{name}<p>{words}</p></figcaption>\n{picture}</figure>\n",
            cell.min(greatest) * cols as f64
        );
    }

    pub fn finish(self) -> String {
        let Pages { is_key, figures } = self;
        format!(
            "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n\
             <meta name='viewport' content='width=device-width, initial-scale=1'>\n\
             <title>{}</title>\n<style>{STYLE}</style>\n</head>\n<body>\n<main>\n{figures}</main>\n</body>\n</html>\n",
            if is_key { "Answer key" } else { "Puzzles" }
        )
    }
}

/// What a solver with a pencil is to do.
fn task(Case { board, rule, unit, .. }: &Case, legend: &Legend) -> String {
    let (Clues { fences, one_way, via, in_order, at }, rule) = (rule.clues(), rule.clone().on(board));
    let is_full =
        rule.length().is_some() && rule.length() == rule.clone().with_all_cells().on(board).length();
    let [from, to] = [(board.fixed_start(), "S"), (board.fixed_target(), "D")].map(|(end, letter)| {
        end.map(|cell| legend.number(cell).or(legend.rank(cell)).unwrap_or(letter.into()))
    });
    let ends = match (from, to) {
        (Some(start), _) if rule.is_loop() => format!("one loop through {start}"),
        _ if rule.is_loop() => "one loop".into(),
        (Some(start), Some(target)) => format!("a path from {start} to {target}"),
        (Some(start), None) => format!("a path from {start}"),
        (None, Some(target)) => format!("a path to {target}"),
        (None, None) => "a path".into(),
    };
    let extent = match rule.length() {
        _ if rule.uses_all_cells() || is_full => "visits every open cell once".into(),
        Some(steps) => {
            let length = counted(
                steps.saturating_add(unit.surplus(rule.is_loop())),
                if *unit == Unit::Cells { "cell" } else { "step" },
            );
            format!("has exactly {length} and visits no cell twice")
        }
        None => "visits no cell twice".into(),
    };
    let fills_in = rule.length().filter(|_| !at.is_empty() && rule.is_unit() && !rule.revisit_start());
    let strides: Vec<String> = rule.strides().iter().map(u32::to_string).collect();
    let sentences = [
        (
            true,
            match fills_in {
                Some(steps) => format!(
                    "Fill in the numbers 1 to {}, each beside the one before it.",
                    steps.saturating_add(1)
                ),
                None => format!("Draw {ends} that {extent}."),
            },
        ),
        (rule.revisit_start(), "It may come back to its start once.".into()),
        (!at.is_empty() && fills_in.is_none(), "Bold numbers count its cells, from 1.".into()),
        (*in_order && at.is_empty(), "Meet the numbers in order.".into()),
        (*in_order && !at.is_empty(), "Meet the discs in their order.".into()),
        (!in_order && !via.is_empty(), "Visit every diamond.".into()),
        (!fences.is_empty(), "Cross no thick line.".into()),
        (!one_way.is_empty(), "Never go against an arrow.".into()),
        (
            !rule.is_unit(),
            format!(
                "Move in straight runs of length {}, over and over, and end on a full round.",
                strides.join(", then ")
            ),
        ),
        (rule.is_unit(), "No diagonals.".into()),
    ];
    sentences
        .into_iter()
        .filter(|sentence| sentence.0)
        .map(|sentence| sentence.1)
        .collect::<Vec<String>>()
        .join(" ")
}
