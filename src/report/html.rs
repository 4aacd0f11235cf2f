//! The report of a comparison: one HTML file that needs no other.

use super::comparison::Room;
use super::plots::Plot;
use super::{comparison, findings};
use crate::draw::figure::markup_text;
use crate::study::Comparison;

const STYLE: &str = "
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2026; background: white; max-width: 1060px; margin: 24px auto; padding: 0 16px }
h1 { font-size: 26px; margin-bottom: 4px } h2 { font-size: 20px; margin: 24px 0 8px } h3 { font-size: 15px }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 14px; margin: 8px 0 } dt { color: #59616b } dd { margin: 0; overflow-wrap: anywhere }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr)); gap: 16px }
figure { margin: 0 } figure.plots { grid-column: 1 / -1; row-gap: 4px } svg { width: 100%; max-width: 560px; height: auto }
figcaption { grid-column: 1 / -1 } figcaption, .note { color: #59616b; font-size: 13px } li { overflow-wrap: anywhere }
.wide { overflow-x: auto } table { border-collapse: collapse; font-size: 13px; width: 100% }
th, td { padding: 3px 8px; text-align: left; border-bottom: 1px solid #e3e6ea } th { background: #f2f4f7 }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums } td:first-child { white-space: nowrap }
";

const DEFINITIONS: &str = "A ratio covers every case, and one at the limit counts with what was spent on it. Nodes and time \
are totals. A case is a yes or no case if any configuration decided it so. A cut is credited to the first technique that makes it.";

/// `facts` are the names and values of what made the report.
pub fn report(compared: &Comparison, plots: &[Plot], pair: [usize; 2], facts: &[(&str, String)]) -> String {
    let facts: String = facts
        .iter()
        .map(|(name, value)| format!("<dt>{name}</dt><dd>{}</dd>\n", markup_text(value)))
        .collect();
    let findings = findings::warnings(compared).into_iter().chain(findings::all(compared, pair));
    let findings: String = findings.map(|finding| format!("<li>{}</li>\n", markup_text(&finding))).collect();
    let findings =
        if findings.is_empty() { findings } else { format!("<h2>Findings</h2>\n<ul>\n{findings}</ul>\n") };
    let figure = |plot: &Plot| {
        let panels = plot.svg_panels();
        let class = if panels.len() > 1 { " class='plots'" } else { "" };
        format!(
            "<figure{class}>{}<figcaption>{}</figcaption></figure>\n",
            panels.concat(),
            markup_text(&plot.caption)
        )
    };
    let figures: String = plots.iter().map(figure).collect();
    let tables: String =
        comparison::tables(compared, Room::Web).into_iter().map(|table| table.html()).collect();
    format!(
        "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n\
         <meta name='viewport' content='width=device-width, initial-scale=1'>\n\
         <title>Pruning techniques compared</title>\n<style>{STYLE}</style>\n</head>\n<body>\n\
         <h1>Pruning techniques compared</h1>\n<dl>\n{facts}</dl>\n\
         {findings}<div class='plots'>\n{figures}</div>\n\
         <h2>Tables</h2>\n<p class='note'>{DEFINITIONS}</p>\n{tables}</body>\n</html>\n"
    )
}
