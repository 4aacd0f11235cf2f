//! A comparison as tables, JSON Lines and CSV.

use serde_json::{Value, json};

use super::table::{Table, amount, cost, counted, percent, ratio, time, wrapped};
use super::{findings, latex};
use crate::batch::run_stats;
use crate::budget::Limits;
use crate::engine::Technique;
use crate::record::{csv, json_line};
use crate::study::groups::Group;
use crate::study::paired::{Cost, Estimate};
use crate::study::rows::{Fields, Row, estimates, figures, flat_fields, group_fields, rows};
use crate::study::{Comparison, Tally, depths};

pub fn describe_limits(limits: Limits) -> String {
    let nodes = limits.nodes.map(|nodes| format!("node limit {nodes}"));
    let seconds = limits.time.map(|limit| format!("time limit {}", time(limit.as_secs_f64() * 1e6)));
    nodes.into_iter().chain(seconds).collect::<Vec<_>>().join(" and ") + " a case"
}

/// One table, and the findings on the two entrants of `pair`.
pub fn text(comparison: &Comparison, budget: &str, pair: [usize; 2]) -> String {
    let table = tables(comparison, Room::Screen).remove(0);
    let needed = table.header.iter().position(|name| name == "PAR-2").map_or(0, |column| column + 1);
    let findings = findings::all(comparison, pair);
    let findings: String = findings.iter().map(|finding| wrapped(finding, "  ")).collect();
    let cases = wrapped(&format!("{}, {budget}", counted(comparison.cases(), "case")), "");
    format!("{cases}\n{}\n{findings}", table.fitted(needed).text())
}

pub fn latex(comparison: &Comparison) -> String {
    latex::tables(&tables(comparison, Room::Paper))
}

/// Where a table goes, from the least room for columns to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Room {
    Paper,
    Screen,
    Web,
}

/// A heading, the least room in which it is shown, and its cell in a row.
type Column = (&'static str, Room, fn(Row) -> Option<String>);

/// A screen that is too narrow loses the last.
const COLUMNS: [Column; 10] = [
    ("config", Room::Paper, |row| Some(row.entrant().name.clone())),
    ("decided", Room::Paper, |row| Some(row.score().decided().to_string())),
    ("node ratio", Room::Paper, |row| against_baseline(row, row.ratio(Cost::Nodes))),
    ("time ratio", Room::Paper, |row| against_baseline(row, row.ratio(Cost::Nanos))),
    ("speed-up", Room::Web, |row| against_baseline(row, row.speedup(Cost::Nanos))),
    ("PAR-2", Room::Paper, |row| {
        let unit = row.comparison.limited_cost();
        row.par2(unit).map(|mean| cost(unit, mean))
    }),
    ("nodes", Room::Paper, |row| row.if_own(amount(row.score().stats().nodes() as f64))),
    ("time", Room::Screen, |row| Some(time(row.score().totals.nanos as f64 / 1e3))),
    ("memo hits", Room::Screen, |row| {
        Some(row.score().stats().memo()).filter(|memo| memo.probes > 0).map(|memo| percent(memo.hit_rate()))
    }),
    ("cuts by technique", Room::Web, |row| {
        let cuts =
            row.score().cuts().into_iter().map(|(name, cuts)| format!("{name} {}", amount(cuts as f64)));
        Some(cuts.collect::<Vec<_>>().join(", "))
    }),
];

fn against_baseline(row: Row, estimate: Option<Estimate>) -> Option<String> {
    estimate.map(|estimate| if row.entrant().baseline == row.index { "1×".into() } else { ratio(estimate) })
}

/// What the figures are, for the title of a table.
fn meaning(comparison: &Comparison, room: Room) -> String {
    let baseline = match comparison.entrants().iter().all(|entrant| entrant.baseline == comparison.baseline) {
        true => comparison.entrants()[comparison.baseline].name(),
        false => "the same configuration with its smallest memo",
    };
    let unit = ["nodes", "time"][comparison.limited_cost() as usize];
    let mut meaning = format!(
        "A ratio is the cost of {baseline} over this one's: the geometric mean, with its 95% interval. \
         PAR-2 is the mean {unit}, with an undecided case at twice the limit."
    );
    if room == Room::Paper {
        meaning += " In a ratio, such a case counts with what was spent on it.";
        meaning.extend(findings::start_up(comparison).map(|note| format!(" {note}")));
    }
    meaning
}

/// That of the groups, if any, and one each for all cases, the yes cases and the no cases.
pub fn tables(comparison: &Comparison, room: Room) -> Vec<Table> {
    let Comparison { whole, by, groups, .. } = comparison;
    let columns = || COLUMNS.iter().filter(move |column| column.1 <= room);
    let header: Vec<String> = columns().map(|column| column.0.into()).collect();
    let cells = |row| Vec::from_iter(columns().map(|column| column.2(row).unwrap_or_else(|| "-".into())));
    let (meaning, ends_in_words) = (meaning(comparison, room), room == Room::Web);
    let mut tables = Vec::new();
    if !by.is_empty() {
        let keys = by.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
        let in_group = |mut cells: Vec<String>, [group, cases, yes]: [String; 3]| {
            cells.insert(0, group);
            cells.splice(2..2, [cases, yes]);
            cells
        };
        let mut rows = Vec::new();
        for (group, tally @ Tally { splits: [all, yes, _], .. }) in groups {
            let own = [group.to_string(), all.cases.to_string(), yes.cases.to_string()];
            rows.extend(Row::each(comparison, tally, 0).map(|row| in_group(cells(row), own.clone())));
        }
        let title = format!("By {keys}. {meaning}");
        let header = in_group(header.clone(), [keys, "cases".into(), "yes".into()]);
        tables.push(Table { title, header, rows, labels: 2, ends_in_words });
    }
    for (split, (which, cases)) in ["All", "Yes", "No"].into_iter().zip(&whole.splits).enumerate() {
        let mut title = format!("{which} cases: {}. {meaning}", cases.cases);
        if room == Room::Web {
            title += &format!(" Speed-up is the time ratio on the {} that all decided.", cases.decided.cases);
        }
        let rows = Row::each(comparison, whole, split).map(cells).collect();
        let table = Table { title, header: header.clone(), rows, labels: 1, ends_in_words };
        tables.extend((split == 0 || cases.cases > 0).then_some(table));
    }
    tables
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
        let (entrant, stats) = (row.entrant(), row.score().stats());
        (object["yes"], object["no"]) = (yes, no);
        object["config"] = json!(entrant.name);
        object["baseline"] = json!(row.baseline().name);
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
    let any_row = Row { comparison, tally: &comparison.whole, split: 0, index: 0 };
    let header = flat_fields(group_fields(comparison, &Group::default()), any_row, limits, &[]);
    csv_of(header, rows(comparison).map(|(group, row)| flat_fields(group, row, limits, &[])))
}

pub fn depths_csv(comparison: &Comparison) -> Vec<u8> {
    csv_of(depths::fields("", &[1], 0, Default::default()), comparison.memo_by_depth())
}

/// `any_row` gives the header.
pub fn csv_of(any_row: Fields, rows: impl Iterator<Item = Fields>) -> Vec<u8> {
    let mut out = Vec::new();
    csv::write_row(any_row.into_iter().map(|(name, _)| name), &mut out);
    rows.for_each(|row| csv::write_row(row.iter().map(|(_, value)| csv::field(value)), &mut out));
    out
}
