//! Tables for a paper, in LaTeX with booktabs.

use std::fmt::Write;

use super::table::Table;
use crate::draw::figure::printable;

pub fn tables(tables: impl IntoIterator<Item = Table>) -> String {
    tables
        .into_iter()
        .fold("% These tables need \\usepackage{booktabs}.\n".into(), |all, one| all + &table(&one))
}

/// In a box, so that a table wider than the text is centered all the same.
fn table(table: &Table) -> String {
    let row =
        |cells: &Vec<String>| cells.iter().map(|cell| text(cell)).collect::<Vec<_>>().join(" & ") + " \\\\\n";
    let align = |column| match table.is_numeric(column) {
        true => "r",
        false if column < table.labels => "l",
        false => "p{0.3\\linewidth}",
    };
    format!(
        "\\begin{{table}}[htbp]\n\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n\\caption{{{}}}\n\
         \\makebox[\\linewidth]{{\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}}}\n\\end{{table}}\n",
        text(&table.title),
        (0..table.header.len()).map(align).collect::<String>(),
        row(&table.header),
        table.rows.iter().map(row).collect::<String>(),
    )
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
