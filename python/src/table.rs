//! Records as flat dicts. Most fields seldom change, so each dict is a copy of the one before with
//! some edits, and those are found without the GIL.

use std::collections::HashMap;
use std::ops::Range;

use exactpath::{Field, Record, Tags};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};

use crate::values::{self, Object, value_error};

/// Some consecutive records.
#[derive(Default)]
pub struct Edits {
    list: Vec<Edit>,
    text: String,
}

/// Columns go by their index.
enum Edit {
    AddColumn(&'static str),
    Set(usize, Option<Field<'static>>),
    /// To this part of [`Edits::text`].
    SetText(usize, Range<usize>),
    EndRecord,
}

/// Finds the edits.
#[derive(Default)]
pub struct Editor {
    last: Vec<Option<Field<'static>>>,
    edits: Edits,
}

impl Editor {
    pub fn add(&mut self, record: &Record) {
        let Editor { last, edits: Edits { list, text } } = self;
        if last.is_empty() {
            list.extend(record.fields().map(|(name, _)| Edit::AddColumn(name)));
            last.resize(list.len(), None);
        }
        record.fields().enumerate().for_each(|(column, (_, field))| {
            let last = &mut last[column];
            if *last == field {
                return;
            }
            *last = match field {
                Some(Field::Text(new)) => {
                    list.push(Edit::SetText(column, text.len()..text.len() + new.len()));
                    text.push_str(&new);
                    match last {
                        Some(Field::Text(old)) => return (*new).clone_into(old.to_mut()),
                        _ => Some(Field::Text(new.into_owned().into())),
                    }
                }
                field => {
                    let field = field.map(owned);
                    list.push(Edit::Set(column, field.clone()));
                    field
                }
            };
        });
        list.push(Edit::EndRecord);
    }

    pub fn take(&mut self) -> Edits {
        let (list, text) =
            (Vec::with_capacity(self.edits.list.len()), String::with_capacity(self.edits.text.len()));
        std::mem::replace(&mut self.edits, Edits { list, text })
    }
}

fn owned(field: Field) -> Field<'static> {
    match field {
        Field::Integer(integer) => Field::Integer(integer),
        Field::Float(float) => Field::Float(float),
        Field::Boolean(boolean) => Field::Boolean(boolean),
        Field::Text(text) => Field::Text(text.into_owned().into()),
        Field::List(list) => Field::List(list),
    }
}

/// How a column's values become Python's.
#[derive(Clone, Copy)]
enum Kind {
    Plain,
    /// One of few, so that many records share an object.
    Word,
    /// Shared too: the collector stops tracking a tuple that it has seen, and then the dicts that hold it.
    Strides,
    Count,
    ByLength,
    Tags,
}

/// Makes the dicts.
pub struct Table {
    pub dicts: Py<PyList>,
    /// The record being edited.
    draft: Py<PyDict>,
    columns: Vec<(Py<PyString>, Kind)>,
    tags: Tags,
    words: Vec<(String, Py<PyAny>)>,
    strides: HashMap<Vec<u64>, Py<PyAny>>,
}

impl Table {
    pub fn new(py: Python) -> Table {
        let (columns, tags, words, strides) = Default::default();
        Table {
            dicts: PyList::empty(py).unbind(),
            draft: PyDict::new(py).unbind(),
            columns,
            tags,
            words,
            strides,
        }
    }

    pub fn extend(&mut self, py: Python, edits: &Edits) -> PyResult<()> {
        edits.list.iter().try_for_each(|edit| match edit {
            Edit::AddColumn(name) => self.add_column(py, name),
            Edit::Set(column, field) => self.set(py, *column, field.as_ref()),
            Edit::SetText(column, part) => {
                self.set(py, *column, Some(&Field::Text(edits.text[part.clone()].into())))
            }
            Edit::EndRecord => self.dicts.bind(py).append(self.draft.bind(py).copy()?),
        })
    }

    fn add_column(&mut self, py: Python, name: &str) -> PyResult<()> {
        let kind = match name {
            "verdict" | "reason" | "off" | "question" | "free" => Kind::Word,
            "strides" => Kind::Strides,
            "count" => Kind::Count,
            "by_length" => Kind::ByLength,
            "tags" => Kind::Tags,
            _ => Kind::Plain,
        };
        self.columns.push((PyString::intern(py, name).unbind(), kind));
        self.set(py, self.columns.len() - 1, None)
    }

    fn set(&mut self, py: Python, column: usize, field: Option<&Field>) -> PyResult<()> {
        let ((key, kind), fresh) = (&self.columns[column], || values::field(py, field));
        let value: Object = match (kind, field) {
            (Kind::Tags, _) => return self.set_tags(py, field),
            (Kind::ByLength, _) => values::by_length(py, field)?,
            (Kind::Count, _) => values::count(py, field)?,
            (Kind::Word, Some(Field::Text(text))) => match self.words.iter().find(|(word, _)| word == text) {
                Some((_, word)) => word.bind(py).clone(),
                None => fresh().inspect(|word| self.words.push((text.to_string(), word.clone().unbind())))?,
            },
            (Kind::Strides, Some(Field::List(strides))) => {
                self.strides.entry(strides.clone()).or_insert(fresh()?.unbind()).bind(py).clone()
            }
            _ => fresh()?,
        };
        self.draft.bind(py).set_item(key, value)
    }

    /// Each tag is a key of its own.
    fn set_tags(&mut self, py: Python, json: Option<&Field>) -> PyResult<()> {
        let new = match json {
            Some(Field::Text(json)) => serde_json::from_str(json).map_err(value_error)?,
            _ => Tags::default(),
        };
        let (old, draft) = (std::mem::replace(&mut self.tags, new), self.draft.bind(py));
        let key = |name| PyString::intern(py, &format!("tags.{name}"));
        let mut dropped = old.iter().filter(|(name, _)| self.tags.get(name).is_none());
        dropped.try_for_each(|(name, _)| draft.del_item(key(name)))?;
        self.tags.iter().try_for_each(|(name, value)| draft.set_item(key(name), values::json(py, value)?))
    }
}
