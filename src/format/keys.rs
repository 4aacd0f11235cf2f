//! The keys of a case in JSON.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::asked::Asked;
use super::parsed::Parsed;
use super::values::{self, end, is_word, items, list, switch, takes, whole};
use super::{ReadOptions, Tags};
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
        let is_known = asked.length.is_some() || asked.all_cells;
        is_known.then_some(()).ok_or_else(|| takes("whole numbers of 0 or more, or \"all\"", value))
    }),
    ("start", |value, fields| end(value).map(|end| fields.asked.ends[0] = Some(end))),
    ("target", |value, fields| end(value).map(|end| fields.asked.ends[1] = Some(end))),
    ("loop", |value, fields| switch(value).map(|is_on| fields.asked.looping = is_on)),
    ("fences", |value, fields| list(value, values::side).map(|sides| fields.asked.clues.fences = sides)),
    ("one_way", |value, fields| list(value, values::side).map(|sides| fields.asked.clues.one_way = sides)),
    ("via", |value, fields| list(value, values::cell).map(|cells| fields.asked.clues.via = cells)),
    ("in_order", |value, fields| switch(value).map(|is_on| fields.asked.clues.in_order = is_on)),
    ("at", |value, fields| list(value, values::step).map(|steps| fields.asked.clues.at = steps)),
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

impl ReadOptions {
    /// Adds the clues that this key of a JSON case would give: `fences`, `one_way`, `via`, `in_order`
    /// or `at`. An error says what was expected.
    pub fn add_clues(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let (_, take) = KEYS.iter().find(|(name, _)| *name == key).ok_or("expected the key of a clue")?;
        let mut fields = Fields::default();
        take(value, &mut fields)
            .map(|()| self.clues = std::mem::take(&mut self.clues).joined(&fields.asked.clues))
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
    // In a record, `lengths` is a list and `walls` is a number.
    let is_list = value.get().starts_with('[');
    let is_misused = value.get() != "null" && (key == "lengths" && !is_list || key == "walls" && is_list);
    if !is_misused && ANSWER_KEYS.split(' ').any(|name| letters(name).eq(key.chars())) || noted.contains(&key)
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
