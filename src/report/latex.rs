//! Tables for a paper, in LaTeX with booktabs.

use std::fmt::Write;

use super::table::Table;
use crate::draw::figure::printable;

/// A float with more lines would run off the page.
const MOST_LINES: usize = 40;
/// The characters in a line of a last column of words, at the least.
const WORDS_WIDTH: usize = 20;

pub fn tables(tables: &[Table]) -> String {
    let packages = if tables.iter().any(is_long) { "booktabs,longtable" } else { "booktabs" };
    format!(
        "% These tables need \\usepackage{{{packages}}}.\n{}",
        tables.iter().map(table).collect::<String>()
    )
}

fn is_long(table: &Table) -> bool {
    let words = |row: &Vec<String>| row.last().filter(|_| table.ends_in_words).map_or(0, String::len);
    table.rows.iter().map(|row| 1 + words(row) / WORDS_WIDTH).sum::<usize>() > MOST_LINES
}

/// Centered, even if it is wider than the text. A long one repeats its header on each page.
fn table(table: &Table) -> String {
    let row =
        |cells: &Vec<String>| cells.iter().map(|cell| text(cell)).collect::<Vec<_>>().join(" & ") + " \\\\\n";
    let align = |column| match table.is_numeric(column) {
        true => "r",
        false if column < table.labels => "l",
        false => "p{0.3\\linewidth}",
    };
    let (caption, columns) = (text(&table.title), (0..table.header.len()).map(align).collect::<String>());
    let head = format!("\\toprule\n{}\\midrule\n", row(&table.header));
    let body = table.rows.iter().map(row).collect::<String>() + "\\bottomrule\n";
    let small = "\\footnotesize\\setlength{\\tabcolsep}{4pt}";
    if is_long(table) {
        format!(
            "{{{small}\\setlength{{\\LTleft}}{{-20cm plus 1fill}}\\setlength{{\\LTright}}{{\\LTleft}}\n\
             \\begin{{longtable}}{{{columns}}}\n\\caption{{{caption}}}\\\\\n{head}\\endfirsthead\n{head}\\endhead\n\
             {body}\\end{{longtable}}}}\n"
        )
    } else {
        format!(
            "\\begin{{table}}[htbp]\n{small}\n\\caption{{{caption}}}\n\
             \\makebox[\\linewidth]{{\\begin{{tabular}}{{{columns}}}\n{head}{body}\\end{{tabular}}}}\n\\end{{table}}\n"
        )
    }
}

/// Text that pdflatex prints as it is. A character that its usual fonts lack is given by its code.
fn text(text: &str) -> String {
    let mut out = String::new();
    for symbol in printable(text).chars() {
        _ = match symbol {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => write!(out, "\\{symbol}"),
            // At the start of a row these would be arguments of the `\\` or the rule before it.
            '[' | '*' => write!(out, "{{{symbol}}}"),
            '-' | '\'' if out.ends_with(symbol) => write!(out, "{{}}{symbol}"),
            '\\' => out.write_str("\\textbackslash{}"),
            '^' => out.write_str("\\textasciicircum{}"),
            '~' => out.write_str("\\textasciitilde{}"),
            '`' => out.write_str("\\textasciigrave{}"),
            '<' => out.write_str("\\textless{}"),
            '>' => out.write_str("\\textgreater{}"),
            '|' => out.write_str("\\textbar{}"),
            '"' => out.write_str("\\texttt{\"}"),
            '×' => out.write_str("$\\times$"),
            'µ' => out.write_str("$\\mu$"),
            '–' => out.write_str("--"),
            ' '..='~' | 'À'..='ÿ' if !"ÐÞðþ".contains(symbol) => out.write_char(symbol),
            _ => write!(out, "{{[}}U+{:04X}]", u32::from(symbol)),
        };
    }
    out
}
