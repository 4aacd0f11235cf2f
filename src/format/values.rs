//! The values of keys and of clue flags, as people and data frames write them. An error says what was
//! expected.

use serde_json::Value;

use super::End;
use super::line::tidy;
use crate::model::{Cell, Direction, Side};

pub(super) fn takes(what: &str, value: &Value) -> String {
    format!("expected {what}, not {:.40}", value.to_string())
}

pub(super) fn is_word(value: &Value, word: &str) -> bool {
    value.as_str().is_some_and(|text| tidy(text).trim().eq_ignore_ascii_case(word))
}

/// The numbers and words in a list, or in a string such as `"1,2"` or `"(0, 3)"`.
pub(super) fn items(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(list) => list.iter().flat_map(items).collect(),
        Value::String(text) => {
            tidy(text).trim().trim_matches(['(', ')', '[', ']']).split([',', ':']).map(Value::from).collect()
        }
        Value::Object(cell) => ["row", "col"].iter().filter_map(|key| cell.get(*key).cloned()).collect(),
        other => vec![other.clone()],
    }
}

/// A whole number, which may be written `5.0` or `"5"`. One too large saturates, past any board's size.
fn integer(value: &Value) -> Option<i128> {
    let float = || value.as_f64().or_else(|| tidy(value.as_str()?).trim().parse().ok());
    value.as_u64().map(i128::from).or_else(|| Some(float().filter(|float| float.fract() == 0.0)? as i128))
}

pub(super) fn whole(value: &Value) -> Option<u64> {
    integer(value).filter(|&number| number >= 0).map(|number| u64::try_from(number).unwrap_or(u64::MAX))
}

pub(super) fn switch(value: &Value) -> Result<bool, String> {
    let means = |is_on: bool| {
        *value == is_on || is_word(value, &is_on.to_string()) || whole(value) == Some(is_on.into())
    };
    [true, false].into_iter().find(|&is_on| means(is_on)).ok_or_else(|| takes("true or false", value))
}

pub(super) fn end(value: &Value) -> Result<End, String> {
    let place = |value| i64::try_from(integer(value)?).ok();
    let end = match &items(value)[..] {
        [word] if is_word(word, "any") => Some(End::Any),
        [row, col] => place(row).zip(place(col)).map(|(row, col)| End::At(row, col)),
        _ => None,
    };
    end.ok_or_else(|| takes("\"any\" or [row, col]", value))
}

/// The items of a list, each read by `read`. One on its own needs no list round it.
pub(super) fn list<T>(value: &Value, read: fn(&Value) -> Result<T, String>) -> Result<Vec<T>, String> {
    match value.as_array().filter(|items| items.first().is_none_or(|first| integer(first).is_none())) {
        Some(items) => items.iter().map(read).collect(),
        None => read(value).map(|item| vec![item]),
    }
}

fn cell_of(row: &Value, col: &Value) -> Option<Cell> {
    let place = |value| usize::try_from(whole(value)?).ok();
    Some(Cell::new(place(row)?, place(col)?))
}

pub(crate) fn cell(value: &Value) -> Result<Cell, String> {
    let cell = if let [row, col] = &items(value)[..] { cell_of(row, col) } else { None };
    cell.ok_or_else(|| takes("a row and a column from 0, as in 1,2", value))
}

pub(crate) fn side(value: &Value) -> Result<Side, String> {
    let is_named = |way: &Direction, word: &Value| {
        is_word(word, &format!("{way:?}")) || is_word(word, &char::from(way.letter()).to_string())
    };
    let side = || match &items(value)[..] {
        [row, col, word] => {
            Some(Side::new(cell_of(row, col)?, Direction::ALL.into_iter().find(|way| is_named(way, word))?))
        }
        [row, col, next_row, next_col] => Side::between(cell_of(row, col)?, cell_of(next_row, next_col)?),
        _ => None,
    };
    side().ok_or_else(|| {
        takes("a row and a column from 0 with one of UDLR, as in 1,2:R, or two cells side by side", value)
    })
}

pub(crate) fn step(value: &Value) -> Result<(u64, Cell), String> {
    let step =
        if let [step, row, col] = &items(value)[..] { whole(step).zip(cell_of(row, col)) } else { None };
    step.ok_or_else(|| takes("a step, a row and a column, each from 0, as in 5:1,2", value))
}
