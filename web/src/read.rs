//! Cases from what people paste or open, and from the page's own JSON.

use std::fmt::{Display, Write};
use std::str::FromStr;

use exactpath::{Case, Format, InputError, ReadOptions, Reader, Setting};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::work::solver;

/// Past this many rows or columns, a cell is too small to see or to hit.
pub const MOST_SIDE: usize = 100;
/// Lengths, strides and steps stay far below what JavaScript would round.
const MOST_NUMBER: u64 = 1_000_000;
const FORMATS: [Format; 5] = [Format::Length, Format::Stride, Format::Grid, Format::Jsonl, Format::Map];

/// The fields of the Open dialog. An empty one says nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    case: String,
    format: String,
    numbers: String,
    symbols: String,
    start: String,
    target: String,
    unit: String,
}

impl Fields {
    fn options(&self) -> Result<ReadOptions, String> {
        let mut options = ReadOptions::default();
        options.format = FORMATS.into_iter().find(|format| format.to_string() == self.format);
        options.numbers = parsed("Numbers", &self.numbers)?;
        options.symbols = parsed("Symbols", &self.symbols)?;
        options.start_at = parsed("Start", &self.start)?;
        options.target_at = parsed("Target", &self.target)?;
        options.unit = parsed("Lengths count", &self.unit)?.unwrap_or_default();
        Ok(options)
    }
}

fn parsed<T: FromStr<Err: Display>>(label: &str, text: &str) -> Result<Option<T>, String> {
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    text.map(|text| text.parse().map_err(|error| format!("in “{label}”, {error}"))).transpose()
}

fn as_field(setting: Setting) -> String {
    match setting {
        Setting::Format(format) => format!("“Format”: {format}"),
        Setting::Pattern(strides) => {
            format!("“Strides”: {}", strides.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
        }
        Setting::Length => "“Length”".into(),
        Setting::Start => "“Start”: ROW,COL, or any to leave it free".into(),
        Setting::Target => "“Target”: ROW,COL, or any to leave it free".into(),
        Setting::Symbols(example) => format!("“Symbols”: {example}"),
        Setting::Numbers => "“Numbers”: order or steps".into(),
        _ => "the command line".into(),
    }
}

/// The message, and under it the line with a mark at the fault.
fn located(error: &InputError) -> String {
    let (message, (text, fault)) = (error.remark().worded(as_field), error.excerpt());
    format!("line {}, column {}: {message}\n{text}\n{:fault$}^", error.line(), error.column(), "")
}

pub fn check_size(rows: usize, cols: usize) -> Result<(), String> {
    if rows.max(cols) > MOST_SIDE {
        return Err(format!(
            "this board is {rows}×{cols}, and the page takes up to {MOST_SIDE}×{MOST_SIDE}: use the command line"
        ));
    }
    Ok(())
}

fn within_limits(case: Case) -> Result<Case, String> {
    let Case { board, rule, .. } = &case;
    check_size(board.rows(), board.cols())?;
    let strides = rule.strides().iter().map(|&stride| u64::from(stride));
    let steps = rule.clues().at.iter().map(|&(step, _)| step);
    if strides.chain(steps).chain(rule.length()).any(|number| number > MOST_NUMBER) {
        return Err(format!("the page takes lengths, strides and numbers up to {MOST_NUMBER}"));
    }
    Ok(case)
}

/// As an object of JSON Lines.
pub fn written(case: &Case) -> Result<Value, String> {
    serde_json::from_str(&Format::Jsonl.suite([case])?).map_err(|error| error.to_string())
}

/// The case of a `Question`: a line of JSON Lines, and the one thing that it cannot say.
pub fn case_of(question: &str) -> Result<Case, String> {
    let (line, revisit_start): (String, bool) =
        serde_json::from_str(question).map_err(|error| error.to_string())?;
    let mut options = ReadOptions::default();
    (options.format, options.revisit_start) = (Some(Format::Jsonl), revisit_start);
    let case = Reader::new(line.as_bytes(), options).next().ok_or("there is no board")?;
    within_limits(case.map_err(|error| error.remark().worded(as_field))?)
}

/// One case of a suite in any form, as an `Opened`.
#[wasm_bindgen]
pub fn open(suite: &[u8], fields: &str) -> Result<String, String> {
    let fields: Fields = serde_json::from_str(fields).map_err(|error| error.to_string())?;
    let wanted: u64 = parsed("Case", &fields.case)?.unwrap_or(1);
    let (mut reader, mut found, mut cases) = (Reader::new(suite, fields.options()?), None, 0);
    let mut notices = Vec::new();
    for case in reader.by_ref() {
        match case {
            Ok(case) => {
                cases += 1;
                found = found.or((cases == wanted).then_some(case));
            }
            Err(error) if found.is_none() => return Err(located(&error)),
            Err(error) => notices.push(format!("the rest cannot be read: {}", located(&error))),
        }
    }
    notices.extend(reader.take_remarks().iter().map(|remark| remark.worded(as_field)));
    let case = found.ok_or_else(|| format!("there is no case {wanted}: this input has {cases}"))?;
    let case = written(&within_limits(case)?)?;
    Ok(json!({ "case": case, "number": wanted, "cases": cases, "notices": notices }).to_string())
}

/// A verdict for each case of a suite, one a line. It holds this build to the suites' answers, and times it.
#[wasm_bindgen]
pub fn verdicts(suite: &[u8]) -> Result<String, String> {
    let (mut solver, mut lines) = (solver(), String::new());
    for case in Reader::new(suite, ReadOptions::default()) {
        let Case { board, rule, .. } = case.map_err(|error| located(&error))?;
        _ = writeln!(lines, "{}", solver.solve(&board, &rule).verdict());
    }
    Ok(lines)
}
