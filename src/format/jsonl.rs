//! The `jsonl` format: one object a line.

use serde::Deserialize;
use serde_json::{Number, Value};

use super::alphabet::Legend;
use super::draft::{Draft, cell_count};
use super::line::tidy;
use super::{Case, Format, InputError, Line, ReadOptions};
use crate::model::Rule;

#[derive(Deserialize)]
#[serde(expecting = "an object such as {\"board\": [\"S.\", \".D\"], \"length\": 2}")]
struct Fields {
    board: Vec<String>,
    strides: Option<Vec<Number>>,
    length: Option<Number>,
    name: Option<Value>,
}

pub(super) fn parse(line: &Line, legend: &Legend, options: &ReadOptions) -> Result<Case, InputError> {
    if line.text().trim_start().starts_with('[') {
        return Err(line.error(line.indent(), "expected one object a line, found an array"));
    }
    // The line as written comes first, so that a name keeps its characters.
    let fields: Fields = serde_json::from_str(line.raw().trim_start_matches('\u{FEFF}'))
        .or_else(|error| serde_json::from_str(&line.text().replace(['“', '”'], "\"")).map_err(|_| error))
        .map_err(|error| json_error(line, &error))?;
    let key = |name: &str| line.text().find(&format!("\"{name}\"")).unwrap_or(0);
    let whole = |name: &str, number: &Number| {
        // Data frames write whole numbers as 5.0. The cast saturates, past any board's size.
        let float = number.as_f64().filter(|float| *float >= 0.0 && float.fract() == 0.0);
        number.as_u64().or(float.map(|float| float as u64)).ok_or_else(|| {
            line.error(key(name), format!("`{name}` takes whole numbers of 0 or more, not {number}"))
        })
    };
    let length = fields.length.map(|length| whole("length", &length)).transpose()?;
    let pattern = fields.strides.map(|strides| {
        let stride = |number| Ok(u32::try_from(whole("strides", number)?).unwrap_or(u32::MAX));
        let strides = strides.iter().map(stride).collect::<Result<Vec<u32>, InputError>>()?;
        Rule::pattern(&strides).map_err(|error| line.error(key("strides"), error.to_string()))
    });

    let mut from = key("board");
    let mut draft = Draft::new(line, from, None, options);
    for (index, row) in fields.board.iter().enumerate() {
        let is_several = row.trim().contains(['\n', '\r']);
        let row = tidy(row);
        let mut words = row.split_whitespace();
        if is_several || (words.clone().count() > 1 && words.any(|word| cell_count(word) > 1)) {
            return Err(line.error(
                key("board"),
                format!("board row {index} is in several pieces: expected one string for each row"),
            ));
        }
        let found = line.text()[from..].strip_prefix('"').and_then(|rest| rest.find(&format!("\"{row}\"")));
        let row_offset = found.map(|at| from + at + 2);
        draft.push_row(&row, legend).map_err(|(at, message)| {
            line.error(
                row_offset.map_or(from, |offset| offset + at),
                format!("in board row {index}, {message}"),
            )
        })?;
        // A row written with escapes is not found: later errors then point at the end of the line.
        from = row_offset.map_or(line.text().len(), |offset| offset + row.len());
    }
    let mut case = draft.finish(Format::Jsonl, (pattern.transpose()?, length), legend, options)?;
    case.name = fields.name.map(|name| name.as_str().map_or_else(|| name.to_string(), String::from));
    Ok(case)
}

/// A JSON error at its place in `line`.
pub(crate) fn json_error(line: &Line, error: &serde_json::Error) -> InputError {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let lead = if error.is_data() { "" } else { "expected one whole JSON object on this line: " };
    line.raw_error(error.column().saturating_sub(1), format!("{lead}{cause:.200}"))
}
