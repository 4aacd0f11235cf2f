//! A comparison as tables, JSON Lines and CSV.

use serde_json::{Value, json};

use super::table::{Table, amount, counted, percent, ratio, time};
use super::{findings, latex};
use crate::batch::run_stats;
use crate::budget::Limits;
use crate::draw::figure::printable;
use crate::engine::Technique;
use crate::record::{csv, json_line};
use crate::study::groups::Group;
use crate::study::paired::Cost;
use crate::study::rows::{Row, estimates, figures, flat_fields, group_fields, rows};
use crate::study::{Comparison, SPLITS};

pub fn describe_limits(limits: Limits) -> String {
    let nodes = limits.nodes.map(|nodes| format!("node limit {nodes}"));
    let seconds = limits.time.map(|limit| format!("time limit {}", time(limit.as_secs_f64() * 1e6)));
    nodes.into_iter().chain(seconds).collect::<Vec<_>>().join(" and ") + " a case"
}

/// The tables, and the findings on the two entrants of `pair`.
pub fn text(comparison: &Comparison, budget: &str, pair: [usize; 2]) -> String {
    let tables: String = tables(comparison, Room::Screen).map(|table| table.text() + "\n").collect();
    let findings: String =
        findings::all(comparison, pair).iter().map(|finding| printable(finding) + "\n").collect();
    format!("{}, {budget}\n\n{tables}{findings}", counted(comparison.cases(), "case"))
}

pub fn latex(comparison: &Comparison) -> String {
    latex::tables(tables(comparison, Room::Page))
}

/// Where a table goes. A page has room for fewer columns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Room {
    Page,
    Screen,
}

/// A heading, the least room in which it is shown, and its cell in a row.
type Column = (&'static str, Room, fn(Row) -> Option<String>);

const COLUMNS: [Column; 10] = [
    ("config", Room::Page, |row| Some(row.tally.entrants[row.entrant].name.clone())),
    ("decided", Room::Page, |row| Some(row.score().decided.to_string())),
    ("node ratio", Room::Page, |row| row.ratio(Cost::Nodes).map(ratio)),
    ("time ratio", Room::Page, |row| row.ratio(Cost::Nanos).map(ratio)),
    ("speed-up", Room::Screen, |row| row.speedup(Cost::Nanos).map(ratio)),
    ("nodes", Room::Page, |row| row.if_own(amount(row.score().stats.nodes() as f64))),
    ("time", Room::Screen, |row| Some(time(row.score().nanos as f64 / 1e3))),
    ("PAR-2", Room::Page, |row| Some(time(row.score().par2_micros()))),
    ("memo hits", Room::Screen, |row| {
        Some(row.score().stats.memo()).filter(|memo| memo.probes > 0).map(|memo| percent(memo.hit_rate()))
    }),
    ("cuts by technique", Room::Screen, |row| {
        let cuts =
            row.score().cuts().into_iter().map(|(name, cuts)| format!("{name} {}", amount(cuts as f64)));
        Some(cuts.collect::<Vec<_>>().join(", "))
    }),
];

/// One table each for all cases, the yes cases and the no cases, and one of the groups if any.
pub fn tables(comparison: &Comparison, room: Room) -> impl Iterator<Item = Table> + '_ {
    let Comparison { whole, by, groups, .. } = comparison;
    let columns = |room| COLUMNS.iter().filter(move |column| column.1 <= room);
    let header = move |room| columns(room).map(|column| column.0.to_owned());
    let cells = move |row, room| columns(room).map(move |column| column.2(row).unwrap_or_else(|| "-".into()));
    let baseline = whole.entrants[comparison.baseline].name();
    let mut meaning = format!(
        "A ratio is the cost of {baseline} over this one's: the geometric mean, with its 95% interval."
    );
    if room == Room::Page {
        meaning += " A case at the limit counts with what was spent on it.";
        meaning += findings::start_up(comparison).map(|note| format!(" {note}")).as_deref().unwrap_or("");
    }
    let keys = by.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    let grouped = (!by.is_empty()).then(|| {
        let rows = groups.iter().flat_map(|(group, tally)| {
            let [all, yes, _] = tally.splits.each_ref().map(|split| split.cases);
            Row::each(comparison, tally, 0).map(move |row| {
                let mut cells: Vec<String> =
                    [group.to_string()].into_iter().chain(cells(row, Room::Page)).collect();
                cells.splice(2..2, [all, yes].map(|cases| cases.to_string()));
                cells
            })
        });
        let mut header: Vec<String> = [keys.clone()].into_iter().chain(header(Room::Page)).collect();
        header.splice(2..2, ["cases", "yes"].map(String::from));
        Table {
            title: format!("By {keys}. {meaning}"),
            header,
            rows: rows.collect(),
            labels: 2,
            ends_in_words: false,
        }
    });
    let splits = (0..SPLITS.len()).filter(|&split| split == 0 || whole.splits[split].cases > 0);
    let split_tables = splits.map(move |split| {
        let (which, cases) = (["All cases", "Yes cases", "No cases"][split], &whole.splits[split]);
        let mut title = format!("{which}: {}. {meaning}", cases.cases);
        if room == Room::Screen {
            title += &format!(" Speed-up is the time ratio on the {} that all decided.", cases.decided.cases);
        }
        Table {
            title,
            header: header(room).collect(),
            rows: Row::each(comparison, whole, split).map(|row| cells(row, room).collect()).collect(),
            labels: 1,
            ends_in_words: room == Room::Screen,
        }
    });
    split_tables.chain(grouped)
}

pub fn jsonl(comparison: &Comparison, limits: Limits) -> Vec<u8> {
    let mut out = Vec::new();
    for (group, row) in rows(comparison) {
        let [mut object, yes, no] = row.splits().map(|row| {
            let figures = figures(row).map(|(name, value)| (name.to_owned(), value));
            let mut object: Value = figures.into_iter().chain(estimates(row)).collect();
            object["pruned"] = row.score().cuts().into_iter().collect();
            object
        });
        let (entrant, stats) = (&row.tally.entrants[row.entrant], row.score().stats());
        (object["yes"], object["no"]) = (yes, no);
        object["config"] = json!(entrant.name);
        object["baseline"] = json!(row.tally.entrants[row.baseline].name);
        object["node_limit"] = json!(row.if_own(limits.nodes));
        object["memo_size"] = json!(row.if_own(entrant.memo_size.unwrap_or(limits.memo as u64)));
        object["off"] = stats.techniques_off().map(Technique::name).collect();
        object["memo"] = run_stats::memo(stats);
        if !group.is_empty() {
            object["memo"]["by_depth"] = Value::Null;
        }
        group.into_iter().for_each(|(name, value)| object[name] = value);
        json_line(&object, &mut out);
    }
    out
}

pub fn csv(comparison: &Comparison, limits: Limits) -> Vec<u8> {
    let mut out = Vec::new();
    let any_row = Row { tally: &comparison.whole, split: 0, entrant: 0, baseline: 0 };
    let header = flat_fields(group_fields(comparison, &Group::default()), any_row, limits, &[]);
    csv::write_row(header.into_iter().map(|(name, _)| name), &mut out);
    for (group, row) in rows(comparison) {
        csv::write_row(
            flat_fields(group, row, limits, &[]).iter().map(|(_, value)| csv::field(value)),
            &mut out,
        );
    }
    out
}
