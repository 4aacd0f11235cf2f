//! The keys of a case in JSON, and their values as people and data frames write them.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::asked::Asked;
use super::line::tidy;
use super::parsed::Parsed;
use super::{End, Tags};
use crate::model::Rule;

/// What the keys of a case say.
#[derive(Default)]
pub(super) struct Fields<'a> {
    /// Its key and its value.
    pub board: Option<(&'a RawValue, &'a RawValue)>,
    pub asked: Asked,
    pub name: Option<String>,
    pub tags: Tags,
    has_other_tags: bool,
}

/// Takes a value that is not null. An error says what the key takes.
type Take = fn(&Value, &mut Fields) -> Result<(), String>;

const BOARD: &str = "board";

/// Every key of a case.
const KEYS: &[(&str, Take)] = &[
    (BOARD, |_, _| Ok(())),
    ("strides", |value, fields| {
        let stride = |item: &Value| Some(u32::try_from(whole(item)?).unwrap_or(u32::MAX));
        let strides: Option<Vec<u32>> = items(value).iter().map(stride).collect();
        let strides = strides.ok_or_else(|| takes("whole numbers, as in [1, 2]", value))?;
        fields.asked.pattern = Some(Rule::pattern(&strides).map_err(|error| error.to_string())?);
        Ok(())
    }),
    ("length", |value, Fields { asked, .. }| {
        (asked.length, asked.all_cells) = (whole(value), is_word(value, "all"));
        let is_known = asked.length.is_some() || asked.all_cells || is_word(value, "any");
        is_known.then_some(()).ok_or_else(|| takes("whole numbers of 0 or more, or \"all\"", value))
    }),
    ("start", |value, fields| end(value).map(|end| fields.asked.ends[0] = Some(end))),
    ("target", |value, fields| end(value).map(|end| fields.asked.ends[1] = Some(end))),
    ("loop", |value, fields| switch(value).map(|is_on| fields.asked.looping = is_on)),
    ("name", |value, fields| {
        fields.name = Some(value.as_str().map_or_else(|| value.to_string(), String::from));
        Ok(())
    }),
    ("tags", |value, fields| {
        fields.has_other_tags = !value.is_object();
        fields.tags = Tags::from_iter(value.as_object().cloned().unwrap_or_default()).within_limits()?;
        Ok(())
    }),
];

/// What records, and suites with their answers, keep beside a board.
const ANSWER_KEYS: &str = "answer best bound by_length case cols config count estimate_log10 flags free id lengths \
                           longest memo_size moves open question reason relative_error rows stats verdict walls";
const MOST_NOTED_KEYS: usize = 20;

/// The keys and the values of an object, each as a slice of its text.
pub(super) struct Entries<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Entries<'a> {
    /// An error comes with the key at fault.
    pub fn fields(&self, out: &mut Parsed) -> Result<Fields<'a>, (&'a RawValue, String)> {
        let (mut fields, mut seen) = (Fields::default(), [false; KEYS.len()]);
        for &(key, raw) in &self.0 {
            let written: String = serde_json::from_str(key.get()).unwrap_or_default();
            let Some(index) = KEYS.iter().position(|(name, _)| letters(name).eq(letters(&written))) else {
                other_key(&written, raw, out).map_err(|message| (key, message))?;
                continue;
            };
            let (name, take) = KEYS[index];
            if std::mem::replace(&mut seen[index], true) {
                return Err((key, format!("`{name}` is given twice")));
            } else if name == BOARD {
                fields.board = Some((key, raw));
                continue;
            }
            let taken = match serde_json::from_str(raw.get()) {
                // A table has these where a case lacks a key.
                Ok(Value::Null) => Ok(()),
                Ok(value) if value == "" && name != "name" => Ok(()),
                Ok(value) => take(&value, &mut fields),
                Err(error) => Err(error.to_string()),
            };
            taken.map_err(|why| (key, format!("in `{name}`, {why}")))?;
        }
        if fields.has_other_tags {
            out.notice("tags", r#"`tags` is ignored where it is not an object such as {"walls": 20}"#);
        }
        Ok(fields)
    }
}

/// What tells one key from another: `In Order` and `inOrder` are `in_order`.
fn letters(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|symbol| !"_- ".contains(*symbol)).map(|letter| letter.to_ascii_lowercase())
}

/// Refuses a slip of the pen, since to drop it would answer another question.
fn other_key(written: &str, value: &RawValue, out: &mut Parsed) -> Result<(), String> {
    let noted = &mut out.options.noted_keys;
    let key: String = letters(written).take(40).collect();
    let is_one_length = key == "lengths" && !value.get().starts_with(['[', 'n']);
    if !is_one_length && ANSWER_KEYS.split(' ').any(|name| letters(name).eq(key.chars()))
        || noted.contains(&key)
    {
        return Ok(());
    }
    // Words that differ in their first letter, as `game` and `name` do, are seldom slips.
    let is_close = |name: &str| {
        let slips = strsim::osa_distance(&String::from_iter(letters(name)), &key);
        key.starts_with(&name[..1]) && slips <= (name.len() / 3).min(2)
    };
    let shown: String = written.chars().take(40).flat_map(char::escape_debug).collect();
    if let Some((name, _)) = KEYS.iter().find(|(name, _)| is_close(name)) {
        return Err(format!(
            "unknown key `{shown}`: write `{name}`, or move it into `tags` if it means something else"
        ));
    }
    if noted.len() < MOST_NOTED_KEYS {
        noted.push(key);
        out.notices
            .push(format!("the key `{shown}` is ignored; what is in `tags` goes into the records").into());
    }
    Ok(())
}

fn takes(what: &str, value: &Value) -> String {
    format!("expected {what}, not {:.40}", value.to_string())
}

fn is_word(value: &Value, word: &str) -> bool {
    value.as_str().is_some_and(|text| tidy(text).trim().eq_ignore_ascii_case(word))
}

/// The items of a list, or of a string such as `"1,2"` or `"(0, 3)"`. Any other value is one item.
fn items(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.clone(),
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

fn whole(value: &Value) -> Option<u64> {
    integer(value).filter(|&number| number >= 0).map(|number| u64::try_from(number).unwrap_or(u64::MAX))
}

fn switch(value: &Value) -> Result<bool, String> {
    let means = |is_on: bool| {
        *value == is_on || is_word(value, &is_on.to_string()) || whole(value) == Some(is_on.into())
    };
    [true, false].into_iter().find(|&is_on| means(is_on)).ok_or_else(|| takes("true or false", value))
}

fn end(value: &Value) -> Result<End, String> {
    let place = |value| i64::try_from(integer(value)?).ok();
    let end = match &items(value)[..] {
        [word] if is_word(word, "any") => Some(End::Any),
        [row, col] => place(row).zip(place(col)).map(|(row, col)| End::At(row, col)),
        _ => None,
    };
    end.ok_or_else(|| takes("\"any\" or [row, col]", value))
}

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Entries<'a>, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Entries<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Entries<'a>, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
